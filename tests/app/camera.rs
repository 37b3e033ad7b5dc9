//! The camera fits the mass, moves smoothly, and holds still when it should.

use warpweft::app::Pointer;
use warpweft::app::action::{CameraAction, PointerAction};
use warpweft::draw::{Camera, Detail};
use warpweft::flow::Point;

use crate::rig::{Rig, TWO_BLOBS};

fn camera(rig: &Rig) -> Camera {
    rig.app.state().layout(Detail::Moving).camera_of(0)
}

fn rest(rig: &mut Rig) {
    (0..30).for_each(|_| _ = rig.frame(0.1));
}

#[test]
fn the_mass_is_in_view_at_every_layer_under_one_camera() {
    let mut rig = Rig::fitted("spirals");
    rig.set_time(0.0);
    let first = camera(&rig);
    for time in 0..rig.duration() as usize {
        rig.set_time(time as f64 + 0.5);
        let layout = rig.app.state().layout(Detail::Moving);
        let instant = layout.subplot(0).pane().unwrap().instant;
        let mut samples = instant.base.even_samples().to_vec();
        instant.carry(&mut samples);
        let seen = samples.iter().filter(|&&sample| first.sees(first.to_pixel(sample), 0.0)).count();
        assert!(camera(&rig) == first && seen * 100 >= samples.len() * 97, "{seen} at {time}");
    }
}

#[test]
fn after_the_last_layer_the_camera_closes_in_without_a_jump_and_comes_to_rest() {
    let mut rig = Rig::fitted("moons");
    rig.set_time(rig.duration() - 0.5);
    rig.press("play", "");
    let scales: Vec<f64> = (0..200).map(|_| (rig.frame(1.0 / 60.0), camera(&rig).scale).1).collect();
    assert!(scales.windows(2).all(|pair| (1.0..1.2).contains(&(pair[1] / pair[0]))));
    assert!(scales[199] > 1.5 * scales[0] && !rig.app.needs_frame());
}

#[test]
fn it_holds_still_under_a_drag_and_then_makes_room_only_if_it_must() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let before = camera(&rig);
    rig.drag(&[[1.0, 0.0], [0.5, 0.2]]);
    rest(&mut rig);
    rig.hold(&[[0.5, 0.2], [0.5, 3.0]]);
    rest(&mut rig);
    assert_eq!(camera(&rig), before);
    rig.act(PointerAction::Up);
    rest(&mut rig);
    assert!(
        !before.sees(before.to_pixel(Point::new(0.5, 3.5)), 0.0)
            && camera(&rig).sees(rig.pixel([0.5, 3.5]), 0.0)
    );
}

#[test]
fn a_viewer_takes_it_over_without_a_jump_until_the_view_is_reset() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let (before, at) = (camera(&rig), rig.pixel([0.7, 0.3]));
    rig.act(CameraAction::Pinch { from: at, to: at, factor: 1.1 });
    let aimed = camera(&rig);
    assert!(rig.pixel([0.7, 0.3]).distance(at) < 0.5 && (aimed.scale / before.scale - 1.1).abs() < 1e-9);
    rig.set_time(3.0);
    assert_eq!(camera(&rig), aimed);
    rig.set_time(8.0);
    rig.press("reset-view", "");
    assert_eq!(camera(&rig), before);
}

#[test]
fn a_click_on_empty_ground_deselects_and_adds_nothing() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.drag(&[[1.0, 0.0]]);
    assert!(rig.is_present("has-selection"));
    rig.drag(&[[0.0, 0.9]]);
    assert!(!rig.is_present("has-selection") && rig.shapes().len() == 2);
}

#[test]
fn one_finger_on_empty_ground_leaves_the_camera_alone() {
    let mut rig = Rig::new(TWO_BLOBS);
    let (before, [from, to]) =
        (camera(&rig), [[0.0, 0.9], [0.0, -0.9]].map(|at| Pointer { coarse: true, ..rig.pointer(at) }));
    rig.act(PointerAction::Down(from));
    assert!(!rig.app.state().editor.has_hold());
    rig.act(PointerAction::Move(to));
    rig.act(PointerAction::Up);
    assert_eq!(camera(&rig), before);
}

#[test]
fn only_the_bare_page_opens_shallow_and_another_target_gets_the_default_depth() {
    let opened = |attribute: &str, is_page: bool| {
        if is_page { Rig::page(attribute, &Default::default()) } else { Rig::new(attribute) }
    };
    let depth = |rig: &Rig| rig.save().model.couplings;
    assert_eq!(
        [opened("", true), opened("", false), opened("#moons", true)].map(|rig| depth(&rig)),
        [5, 16, 16]
    );
    for (chosen, wanted) in [(None, 24), (Some("4"), 4), (Some("32"), 32)] {
        let mut rig = opened("", true);
        rig.drag(&[[1.5, 0.0], [1.7, 0.3]]);
        chosen.into_iter().for_each(|couplings| rig.press("couplings", couplings));
        rig.press("preset", "spirals");
        assert_eq!(depth(&rig), wanted);
    }
}

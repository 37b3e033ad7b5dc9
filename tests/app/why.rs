//! The short track: its built flow can always be seen, and it carries the viewer's own target.

use warpweft::app::action::{HostAction, SceneAction};
use warpweft::draw::{Colour, Detail, Theme};
use warpweft::exhibit::StageContext;
use warpweft::scene::{presets, track_of};

use crate::rig::{Rig, SharedStorage, TWO_BLOBS, words};

fn advance(rig: &mut Rig) {
    rig.press("advance", "");
    (0..30).for_each(|_| _ = rig.app.update(HostAction::Tick(0.5)));
}

/// The share of the main pane that its tiles colour, with black tiles on white paper.
fn inked(rig: &Rig, time: f64) -> f64 {
    let theme = Theme { paper: Colour([255; 4]), tiles: [Colour([0, 0, 0, 255]); 4], ..Theme::default() };
    let (state, exhibit) = (rig.app.state(), rig.app.state().derived.exhibit());
    let stage = StageContext { time, theme: &theme, detail: Detail::Moving, ..state.context() };
    let layout =
        exhibit.layout(&StageContext { framing: exhibit.framing(&stage, state.camera.target()), ..stage });
    let heat = layout.heat_maps(1e5, 1.0).remove(0).unwrap();
    heat.pixels.iter().filter(|pixel| pixel[0] < 200).count() as f64 / heat.pixels.len() as f64
}

#[test]
fn no_instant_of_the_built_flow_is_blank_on_any_preset_at_any_number_of_strips() {
    for preset in presets().iter().filter(|preset| !preset.shapes.is_empty()) {
        for strips in [4, 6, 23, 256] {
            let (name, model) = (&preset.name, format!(r#"{{"method": "construct", "strips": {strips}}}"#));
            let rig =
                Rig::new(&format!(r#"{{"version": 3, "target": {{"preset": "{name}"}}, "model": {model}}}"#));
            for time in (0..=20).map(|fifths| f64::from(fifths) / 5.0) {
                let share = inked(&rig, time);
                assert!(share > 0.004, "{name} at {strips} strips and time {time}: {share}");
            }
        }
    }
}

#[test]
fn the_bound_falls_with_each_doubling_of_the_strips_on_every_preset() {
    for preset in presets().iter().filter(|preset| !preset.shapes.is_empty()) {
        let mut rig = Rig::new("more-strips");
        rig.press("preset", &preset.name);
        let bounds = Vec::from_iter((2..=8).map(|doublings| {
            rig.press("parameter:0", &doublings.to_string());
            rig.metric("Distance β")
        }));
        assert!(
            bounds.is_sorted_by(|a, b| a > b) && bounds[6] < bounds[0] / 10.0,
            "{}: {bounds:?}",
            preset.name
        );
    }
}

#[test]
fn the_viewers_target_goes_through_every_step_and_survives_a_reload() {
    let storage = SharedStorage::default();
    let mut rig = Rig::page(TWO_BLOBS, &storage);
    let own = rig.shapes();
    rig.press("why-universal", "");
    assert_eq!((rig.save().lesson.as_str(), rig.shapes()), ("why-universal", own.clone()));

    rig.press("lesson", "any-target");
    rig.set_time(4.0);
    rig.drag(&[[1.0, 0.0], [1.0, 0.5], [1.0, 1.0]]);
    let dragged = rig.shapes();
    assert_ne!(dragged, own);
    rig.press("undo", "");
    rig.press("redo", "");
    rig.reload();
    for index in 0..track_of("why-universal").unwrap().steps.len() {
        rig.press("step", &index.to_string());
        assert_eq!(rig.shapes(), dragged, "step {index}");
        assert!(!rig.is_present("has-way-back"));
    }
    // Neither the other tracks nor the person's own scene take it.
    rig.press("lesson", "what-is-a-flow");
    assert_ne!(rig.shapes(), dragged);
    rig.press("leave", "");
    assert_eq!(rig.shapes(), own);
}

#[test]
fn a_build_deepens_the_model_without_counting_as_work() {
    let mut rig = Rig::new("too-weak");
    let depth = |rig: &Rig| rig.save().model.couplings;
    advance(&mut rig);
    rig.settle();
    assert_eq!(
        (depth(&rig), rig.text("explanation").as_str()),
        (1, "shifted and stretched, but still one bell")
    );
    advance(&mut rig);
    assert!(depth(&rig) == 2 && rig.time() == rig.duration() && !rig.is_present("has-way-back"));
    rig.press("retrace", "");
    assert_eq!(depth(&rig), 1);
}

#[test]
fn the_opened_bend_writes_out_its_couplings_and_its_error_vanishes() {
    let mut rig = Rig::new("the-bend");
    assert!(words(&rig.stage()).contains("y ← y + δ·x"));
    let rough = rig.metric("Sup error");
    (0..5).for_each(|_| advance(&mut rig));
    assert!(rough > 0.1 && rig.metric("Sup error") < rough / 50.0, "{rough} {:?}", rig.metrics());
}

#[test]
fn a_target_from_outside_sets_aside_one_that_was_shaped_in_the_track_and_no_other() {
    let copies = |rig: &mut Rig| {
        rig.press("show-gallery", "true");
        rig.markup("yours-list").matches("<span>Your target (earlier version)").count()
    };
    let mut linked = Rig::new("any-target");
    linked.press("preset", "rings");
    let link = linked.save().to_json();
    for is_link in [false, true] {
        let mut rig = Rig::page(TWO_BLOBS, &SharedStorage::default());
        let own = rig.shapes();
        let arrive = |rig: &mut Rig| {
            rig.press("leave", "");
            if is_link {
                _ = rig.act(SceneAction::Open(link.clone()))
            } else {
                rig.press("why-universal", "")
            }
        };
        rig.press("why-universal", "");
        arrive(&mut rig);
        assert_eq!(copies(&mut rig), 0);

        rig.press("leave", "");
        rig.press("why-universal", "");
        rig.press("lesson", "any-target");
        rig.set_time(4.0);
        rig.drag(&[[1.0, 0.0], [1.0, 0.5], [1.0, 1.0]]);
        rig.reload();
        arrive(&mut rig);
        assert_eq!((copies(&mut rig), rig.shapes()), (1, if is_link { linked.shapes() } else { own }));
    }
}

#[test]
fn the_words_on_one_coupling_say_what_that_coupling_can_do() {
    let words = |model: &str| {
        let scene = format!(
            r#"{{"version": 3, "extends": "moons", "exhibit": {{"name": "slice"}}, "model": {model}}}"#
        );
        Rig::fitted(&scene).text("explanation")
    };
    assert_eq!(words(r#"{"couplings": 1, "family": "additive"}"#), "shifted, but still one bell");
    assert_eq!(words(r#"{"couplings": 1, "family": "spline"}"#), "trained to fit the target");
}

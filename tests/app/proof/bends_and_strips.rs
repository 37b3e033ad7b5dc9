//! The scenes in which layers bend one coordinate.

use warpweft::app::Pointer;
use warpweft::app::action::PointerAction;
use warpweft::draw::Detail;
use warpweft::flow::Point;

use super::showing;
use crate::rig::Rig;

/// Two metrics at each position of a dial.
fn along(rig: &mut Rig, parameter: &str, positions: &[&str], labels: [&str; 2]) -> Vec<[f64; 2]> {
    let read = |position: &&str| {
        rig.press(parameter, position);
        labels.map(|label| rig.metric(label))
    };
    positions.iter().map(read).collect()
}

#[test]
fn a_tenth_of_delta_gives_a_tenth_of_the_error_and_ten_times_the_norm() {
    let found = along(&mut showing("bend"), "parameter:0", &["-2", "-3", "-4"], ["Sup", "Layers"]);
    for pair in found.windows(2) {
        let ratios = [pair[0][0] / pair[1][0], pair[1][1] / pair[0][1]];
        assert!(ratios.iter().all(|ratio| (9.0..11.0).contains(ratio)), "{found:?}");
    }
}

#[test]
fn a_handle_of_the_curve_pushes_its_neighbours_and_can_be_undone() {
    let mut rig = showing("bend");
    let before = rig.metric("Sup");
    // Over the graph, the app's camera is the graph's. The middle handle starts at its origin.
    let pointer = |at| Pointer { at, coarse: false, shift: false };
    rig.act(PointerAction::Move(pointer(rig.app.pixel_at([0.8, 0.3]))));
    let camera = rig.app.state().layout(Detail::Moving).camera_of(rig.app.state().editor.subplot);
    let [from, to] = [0.0, -3.0].map(|y| pointer(camera.to_pixel(Point::new(0.0, y))));
    rig.act(PointerAction::Down(from));
    rig.act(PointerAction::Move(to));
    rig.act(PointerAction::Up);
    let points = rig.save().exhibit.points;
    assert!(points[0][1] == -1.5 && points.windows(2).all(|pair| pair[0][1] < pair[1][1]), "{points:?}");
    assert!(rig.metric("Sup") > before);
    rig.press("undo", "");
    assert_eq!(rig.metric("Sup"), before);
}

#[test]
fn more_strips_shrink_the_mean_error_and_not_the_worst() {
    let found = along(&mut showing("staircase"), "parameter:0", &["2", "4", "6"], ["L¹", "Sup"]);
    assert!(found.windows(2).all(|pair| pair[1][0] < pair[0][0] / 3.5), "{found:?}");
    assert!(found.iter().all(|[_, worst]| *worst > 0.35), "{found:?}");
}

#[test]
fn a_chain_keeps_within_a_bound_that_vanishes() {
    let mut rig = showing("composition");
    let found = along(&mut rig, "parameter:0", &["-1", "-2.5", "-4"], ["Sup", "Bound"]);
    assert!(found.iter().all(|[whole, bound]| whole < bound) && found[2][1] < 0.003, "{found:?}");
    assert_eq!(rig.metric("Bound"), rig.metric("Second") + rig.metric("Lipschitz") * rig.metric("First"));
}

#[test]
fn both_richer_families_converge_in_the_sup_norm() {
    for (family, measure, largest, error) in
        [("sigmoidal", "Sigmoids", 128.0, 1e-3), ("squares", "Degree", 12.0, 1e-6)]
    {
        let mut rig = showing("sup-norm");
        rig.press("parameter:0", family);
        let found = along(&mut rig, "parameter:1", &["1", "3", "5", "7"], ["Sup", measure]);
        assert!(found.windows(2).all(|pair| pair[1][0] < pair[0][0]), "{found:?}");
        assert!(found[3][0] < error && found[3][1] == largest, "{found:?}");
    }
}

#[test]
fn padded_points_miss_home_by_what_leaked() {
    let mut rig = showing("padding");
    for (epsilon, outcome) in [(0.0, "home"), (0.1, "miss"), (0.3, "miss")] {
        rig.press("parameter:0", &epsilon.to_string());
        assert!(["Leak", "Round-trip"].iter().all(|label| (rig.metric(label) - epsilon).abs() < 1e-12));
        assert!(rig.metric("In the whole plane") < 1e-14 && rig.text("caption").contains(outcome));
    }
}

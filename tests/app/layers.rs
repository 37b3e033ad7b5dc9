//! What the stage draws over one layer, checked against the layer itself.

use warpweft::app::Sizes;
use warpweft::app::action::{HostAction, PointerAction};
use warpweft::draw::{Colour, Detail, Mark, Path, Theme, signed};
use warpweft::flow::{Layer, Point};

use crate::rig::{Rig, TWO_BLOBS, marks, words};

const INK: Colour = Colour([1, 1, 1, 255]);
const WEFT: Colour = Colour([2, 2, 2, 255]);

fn fitted(model: &str) -> Rig {
    let mut rig = Rig::new(&TWO_BLOBS.replace(r#""couplings": 4"#, model).replace("[1, 0]", "[1, 1]"));
    rig.app.update(HostAction::Resize(Sizes { stage: [1000.0, 580.0], ratio: 1.0, ..Sizes::default() }));
    rig.app.update(HostAction::Theme(Theme { ink: INK, weft: WEFT, ..Theme::default() }));
    rig.settle();
    rig
}

/// The paths that are drawn in this colour and have a number of points in this range.
fn paths(rig: &Rig, wanted: Colour, points: std::ops::RangeInclusive<usize>) -> Vec<Path> {
    let of = |(_, mark): (_, &Mark)| match mark {
        Mark::Lines { paths, colour, .. } if *colour == wanted => paths.clone(),
        _ => Vec::new(),
    };
    marks(&rig.stage()).into_iter().flat_map(of).filter(|path| points.contains(&path.len())).collect()
}

fn plane(rig: &Rig, path: &Path) -> Vec<Point> {
    let camera = rig.app.state().layout(Detail::Still).camera_of(0);
    path.iter().map(|&at| camera.to_plane(at)).collect()
}

fn layer(rig: &Rig, index: usize) -> Layer {
    rig.app.state().document.stack().layers[index].clone()
}

#[test]
fn each_arrow_runs_from_a_point_to_its_image_along_the_axis_that_the_caption_names() {
    let mut rig = fitted(r#""couplings": 3"#);
    for (index, explanation) in [(0, "x stays; each vertical"), (2, "y stays; each horizontal")] {
        let own = |point: Point| if index == 0 { point } else { point.yx() };
        rig.set_time(index as f64 + 1.0);
        assert!(rig.text("explanation").starts_with(explanation));
        let arrows = paths(&rig, INK, 2..=2);
        assert!(arrows.len() >= 4, "{} arrows", arrows.len());
        for arrow in arrows {
            let [from, to] = plane(&rig, &arrow)[..] else { unreachable!() };
            let mut image = [own(from)];
            layer(&rig, index).forward(&mut image, 1.0);
            assert!((image[0] - own(to)).norm() < 1e-6 && (own(from).x - own(to).x).abs() < 1e-9);
        }
    }
}

#[test]
fn s_and_t_lie_along_the_axis_that_they_depend_on_at_the_stages_scale() {
    let mut rig = fitted(r#""couplings": 3"#);
    for (index, axis, names) in [(0, 0, ["s(x)", "t(x)"]), (2, 1, ["s(y)", "t(y)"])] {
        rig.set_time(index as f64 + 0.5);
        let strip = rig.app.state().layout(Detail::Still).subplot(0).strip.unwrap();
        for (curve, colour) in [WEFT, INK].into_iter().enumerate() {
            assert!(words(&rig.stage()).contains(names[curve]));
            let path = paths(&rig, colour, 100..=200).pop().unwrap();
            for (at, point) in path.iter().zip(plane(&rig, &path)) {
                let wanted = layer(&rig, index).coupling().unwrap().curves(point[axis])[curve];
                assert!((strip.read(*at)[1] - wanted).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn pointing_at_a_rail_gives_its_numbers_and_the_jacobian_with_its_zero() {
    let mut rig = fitted(r#""couplings": 3"#);
    for (time, rail, staying_row) in [(1.0, 0.7, "Jacobian\n1\n0\n"), (3.0, 0.4, "\n0\n1\n")] {
        rig.set_time(time);
        rig.act(PointerAction::Move(rig.pointer([0.7, 0.4])));
        let ([s, t], shown) =
            (layer(&rig, time as usize - 1).coupling().unwrap().curves(rail), words(&rig.stage()));
        for wanted in
            [format!("s = {}", signed(s)), format!("t = {}", signed(t)), format!("\n{:.2}\n", s.exp())]
        {
            assert!(shown.contains(&wanted) && shown.contains(staying_row), "{wanted} in {shown}");
        }
    }
}

#[test]
fn a_dragged_curve_passes_under_the_pointer_on_either_axis() {
    for index in [0, 2] {
        let mut rig = fitted(r#""couplings": 3"#);
        rig.set_time(index as f64 + 1.0);
        let curves = |rig: &Rig| layer(rig, index).coupling().unwrap().curves(0.5);
        let [s, t] = curves(&rig);
        rig.act(PointerAction::Down(rig.on_curves(0.5, t)));
        rig.act(PointerAction::Move(rig.on_curves(0.5, t + 0.4)));
        rig.act(PointerAction::Up);
        assert!((curves(&rig)[1] - t - 0.4).abs() < 0.02 && (curves(&rig)[0] - s).abs() < 0.01);
        rig.press("undo", "");
        assert_eq!(curves(&rig), [s, t]);
    }
}

#[test]
fn a_layer_alone_bends_a_fresh_square_grid_even_at_the_end() {
    let mut rig = fitted(r#""couplings": 3"#);
    rig.press("alone", "");
    (0..40).for_each(|_| _ = rig.frame(0.1));
    // The curve t is the one other long line in this colour.
    let mut lines = paths(&rig, INK, 10..=5000);
    lines.pop();
    assert!(lines.len() >= 10);
    for line in lines {
        let mut inputs = plane(&rig, &line);
        layer(&rig, 4).inverse(&mut inputs, 1.0);
        assert!(inputs.iter().all(|input| (input.y - inputs[0].y).abs() < 1e-6));
    }
}

#[test]
fn other_families_show_the_curve_of_a_rail_and_a_spline_has_knots_where_its_pieces_join() {
    let mut rig = Rig::new(&TWO_BLOBS.replace(r#""couplings": 4"#, r#""couplings": 2, "family": "spline""#));
    rig.app.update(HostAction::Resize(Sizes { stage: [1000.0, 580.0], ratio: 1.0, ..Sizes::default() }));
    rig.settle();
    rig.set_time(2.0);
    rig.act(PointerAction::Move(rig.pointer([0.7, 0.4])));
    let shown = words(&rig.stage());
    assert!(shown.contains("y after, at x = +0.70") && shown.contains("knots"), "{shown}");

    // A rational-quadratic spline is smooth but for its second derivative, which jumps at each knot.
    let spline = layer(&rig, 1);
    let slope = |y: f64| spline.jacobian(Point::new(0.7, y), 1.0).m22;
    let jump = |y: f64| ((slope(y + 1e-4) - 2.0 * slope(y) + slope(y - 1e-4)) / 1e-4).abs();
    let knots = spline.coupling().unwrap().knots(0.7);
    assert!(knots.len() == 7 && knots.iter().all(|&knot| jump(knot) > 10.0 * jump(knot + 0.01)));
}

#[test]
fn one_play_follows_one_convention_for_swaps() {
    for (couplings, swaps, turns) in
        [(2, "first", 1), (5, "first", 0), (16, "first", 0), (5, "all", 4), (2, "folded", 0)]
    {
        let mut rig = Rig::new(TWO_BLOBS);
        rig.press("couplings", &couplings.to_string());
        rig.press("swaps", swaps);
        let (mut cards, mut swings) = (0, 0);
        for layer in 1..rig.duration() as usize {
            rig.set_time(layer as f64 + 0.3);
            cards += usize::from(rig.text("caption").contains("turns over"));
            swings += usize::from(words(&rig.stage()).contains("swap\n"));
        }
        assert_eq!((cards, swings), (turns, couplings - 1 - turns), "{couplings} {swaps}");
    }
}

#[test]
fn a_turning_card_has_edges_and_named_axes_and_is_edge_on_only_for_a_moment() {
    let mut rig = fitted(r#""couplings": 2"#);
    let areas = (6..95).map(|percent| {
        rig.set_time(2.0 + f64::from(percent) / 100.0);
        assert!(words(&rig.stage()).contains("x\ny\n"));
        let edge = paths(&rig, INK, 5..=5).pop().unwrap();
        (edge[2] - edge[0]).perp(&(edge[3] - edge[1])) / 2.0
    });
    let areas: Vec<f64> = areas.collect();
    let is_thin = |area: &f64| area.abs() < 0.25 * areas[0].abs();
    assert!(areas.iter().filter(|area| is_thin(area)).count() <= 6 && !is_thin(&areas[50 - 6]));
}

#[test]
fn a_number_stands_only_beside_the_picture_that_it_describes() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    for (exhibit, number) in [("", "has-kl"), ("same-density", "has-score")] {
        rig.press("exhibit", exhibit);
        for (share, is_shown) in [(1.0, true), (0.5, false), (0.0, false)] {
            rig.set_time(share * rig.duration());
            let export = words(&rig.app.snapshot().picture(320.0, false));
            assert_eq!(rig.is_present(number), is_shown);
            assert_eq!(export.contains("KL ") || export.contains("Mean distance"), is_shown);
        }
    }
}

#[test]
fn typing_in_a_bypassed_layer_is_refused_and_keeps_its_weights() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let trained = rig.save().weights;
    rig.press("bypass", "");
    assert!(rig.refusal("term:1", "(").contains("bypassed"));
    rig.press("bypass", "");
    assert_eq!(rig.save().weights, trained);
}

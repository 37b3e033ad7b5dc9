//! Flows that are known only by samples of their layers, and scenes that a program writes without opening any.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use warpweft::app::Source;
use warpweft::app::action::{HostAction, SceneAction};
use warpweft::density::Base;
use warpweft::draw::{Detail, TimedMap, Trace};
use warpweft::flow::{Point, Stack};
use warpweft::scene::Scene;

use crate::rig::{Rig, words};

/// Written by the Python package: a bend in units of 100 about (1000, 0), then a permutation. Never regenerate it.
const SAVED: &str = include_str!("../scenes/version-2-sampled.json");

type Map = fn(f64, f64) -> [f64; 2];

const BEND: Map = |x, y| [x, y * (0.3 * x.sin()).exp() + (1.5 * x).cos()];
const SWIRL: Map = |x, y| {
    let (sin, cos) = (2.8 + 0.5 * (-(x * x + y * y) / 4.0).exp()).sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
};
const MIRROR: Map = |x, y| [0.3 * y.sin() - x, y];
/// Its slope jumps forty times within one cell, where an interpolating cubic would fold.
const CLIFF: Map = |x, y| [x, 0.2 * y + (y / 0.03).tanh()];

fn packed(values: impl IntoIterator<Item = f64>) -> String {
    BASE64_STANDARD.encode(Vec::from_iter(values.into_iter().flat_map(|value| (value as f32).to_le_bytes())))
}

fn scene_of(maps: &[Map]) -> Value {
    let at = |place: usize| place as f64 / 8.0 - 4.0;
    let layer = |map: &Map| {
        let images = packed((0..65 * 65).flat_map(|node| map(at(node % 65), at(node / 65))));
        json!({"corners": [[-4, -4], [4, 4]], "images": images})
    };
    let sampled = json!({"layers": Vec::from_iter(maps.iter().map(layer)), "held_out": packed([0.0; 5])});
    json!({"version": 2, "sampled": sampled})
}

fn stack_of(maps: &[Map]) -> Stack {
    Scene::open(&scene_of(maps).to_string()).unwrap().sampled.unwrap().stack().clone()
}

#[test]
fn samples_stand_for_their_map() {
    for map in [BEND, SWIRL, MIRROR] {
        let stack = stack_of(&[map]);
        for &start in Base::Gaussian.even_samples() {
            let mut point = [start];
            stack.forward::<f64>(&mut point, stack.duration());
            assert!((point[0] - Point::from(map(start.x, start.y))).norm() < 1e-3, "at {start}");
        }
    }
}

#[test]
fn every_instant_has_an_inverse_and_its_jacobian_determinant() {
    let stack = stack_of(&[BEND, SWIRL, MIRROR, CLIFF]);
    for time in [0.4, 1.0, 1.5, 3.0, 3.7, 4.5, 5.0] {
        let mut rough_misses = 0;
        for &start in Base::Gaussian.even_samples() {
            let mut end = [start];
            stack.forward::<f64>(&mut end, time);
            let mut back = end;
            stack.inverse::<f64>(&mut back, time);
            assert!((back[0] - start).norm() < 1e-7, "{start} at {time}");

            let mut near = [[1e-6, 0.0], [0.0, 1e-6]].map(|step| start + Point::from(step).coords);
            stack.forward::<f64>(&mut near, time);
            let area = (near[0] - end[0]).perp(&(near[1] - end[0])) / 1e-12;
            assert_eq!(area < 0.0, stack.is_swapped(time), "{start} at {time}");
            let expected = Base::Gaussian.log_density(start.x, start.y) - area.abs().ln();
            assert!((Base::Gaussian.pushed::<f64>(&stack, time, &end)[0] - expected).abs() < 1e-3);
            rough_misses +=
                usize::from((stack.log_density(Base::Gaussian, &end, time)[0] - expected).abs() > 0.1);
        }
        // The table that pictures are drawn from blurs only the cliff's edges.
        assert!(rough_misses <= if time > 4.0 { 30 } else { 0 }, "{rough_misses} at {time}");
    }
}

#[test]
fn a_faulty_layer_is_refused_by_number() {
    let faults: [(Map, &str); 3] = [
        (|x, y| [x * x, y], "layer 2 folds"),
        (|x, y| [x.sqrt(), y], "layer 2 returns NaN"),
        (|x, _| [x, x], "layer 2 flattens"),
    ];
    let refusal = |scene: Value| Scene::open(&scene.to_string()).unwrap_err();
    for (map, cause) in faults {
        assert!(refusal(scene_of(&[BEND, map])).contains(cause), "{cause}");
    }
    let mut solid = scene_of(&[BEND]);
    solid["sampled"]["layers"][0]["images"] = packed([1.0; 12]).into();
    assert!(refusal(solid).contains("layer 1 needs a 2D point"));
    assert!(refusal(scene_of(&[BEND; 72])).contains("layer 72 takes the flow past the limit"));
}

#[test]
fn a_saved_flow_keeps_its_own_units_everywhere() {
    let mut rig = Rig::new(SAVED);
    let [x, y] = BEND(0.5, -1.0);
    let (start, end) = (Point::new(0.5, -1.0), Point::new(100.0 * y, 1000.0 + 100.0 * x));
    let log_density = Base::Gaussian.log_density(0.5, -1.0) - 0.3 * 0.5_f64.sin() - 1e4_f64.ln();
    let (mut there, mut back) = ([start], [end]);
    rig.app.forward(&mut there);
    rig.app.inverse(&mut back);
    assert!((there[0] - end).norm() < 0.5 && (back[0] - start).norm() < 0.01, "{there:?} {back:?}");
    assert!((rig.app.log_density(&[end])[0] - log_density).abs() < 0.01);
    assert!(rig.metric("Median error of log-density") < 0.01);

    let layout = rig.app.state().layout(Detail::Still);
    let trace = Trace::of(&layout.subplot(0).pane().unwrap().instant, start);
    assert!((trace.log_base - trace.log_det() - log_density).abs() < 0.01);
    drop(layout);
    assert!(words(&rig.stage()).contains("1000"));
    rig.set_time(0.5);
    assert_eq!((rig.duration(), rig.text("explanation").as_str()), (1.0, "bend, sampled"));
    rig.set_time(0.0);
    assert!(!words(&rig.stage()).contains("1000"));
}

#[test]
fn exported_samples_are_in_the_flows_units_with_or_without_its_data() {
    let mut bare: Value = SAVED.parse().unwrap();
    bare.as_object_mut().unwrap().shift_remove("points");
    let [with_data, without] = [SAVED, &bare.to_string()].map(|scene| {
        let csv = Rig::new(scene).app.snapshot().samples(0..200);
        Vec::from_iter(csv.lines().skip(1).map(|row| row.split_once(',').unwrap().1.parse::<f64>().unwrap()))
    });
    assert!((without.iter().sum::<f64>() / 200.0 - 1000.0).abs() < 25.0);
    assert!(with_data.iter().zip(without).all(|(one, other)| (one - other).abs() < 0.01));
}

#[test]
fn a_sampled_flow_is_kept_and_never_trained_until_another_model_replaces_it() {
    let mut rig = Rig::fitted(SAVED);
    let saved = rig.save();
    assert!(rig.app.apply(Source::Program, HostAction::Train(None)).is_err());
    assert_eq!((rig.app.stats().steps, saved.version()), (0, 2));
    rig.act(SceneAction::Load(saved.to_json()));
    assert_eq!(rig.save(), saved);
    assert!(saved.link().len() < 20_000);

    rig.press("family", "additive");
    assert!(rig.save().sampled.is_none() && rig.app.stats().training);
    rig.press("undo", "");
    assert_eq!((rig.save().sampled, rig.duration()), (saved.sampled, 1.0));
}

#[test]
fn a_scene_extends_a_preset_or_a_link() {
    let extended = |name: &str, couplings: usize| {
        Scene::open(&json!({"version": 2, "extends": name, "model": {"couplings": couplings}}).to_string())
    };
    let scene = extended("spirals", 3).unwrap();
    assert_eq!((scene.target.preset(), scene.model.couplings), (Some("spirals"), 3));
    let link = Scene { weights: Some(scene.fresh_stack()), seed: 9, ..scene }.link();
    assert!(extended(&link, 3).unwrap().weights.is_some());
    assert_eq!(extended(&link, 4).map(|scene| (scene.seed, scene.weights)), Ok((9, None)));
    assert!(extended("spiral", 3).unwrap_err().contains("is not a scene"));
    assert!(extended(r#"{"version": 1}"#, 3).is_err());
}

#[test]
fn raw_points_become_a_table() {
    let open = |y: &[f64]| {
        let points = json!({"x": [10, 20.5, 41], "y": y, "columns": ["mass", "price"]});
        Scene::open(&json!({"version": 2, "points": points}).to_string())
    };
    assert_eq!(open(&[1.0, 5.2, 2.7]).unwrap().target.shapes[0].noun(), "table");
    assert!(open(&[1.0, 1.0, 1.0]).unwrap_err().contains("“price” is 1 in every row"));
    assert!(open(&[1.0]).unwrap_err().contains("3 of x and 1 of y"));
}

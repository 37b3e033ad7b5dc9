//! Flows that are built by hand, and the named models.

use rand::RngExt;
use warpweft::app::action::PointerAction;
use warpweft::app::{Action, Shown, Source};
use warpweft::density::seeded;
use warpweft::flow::{Layer, NAMED_MODELS, Point};
use warpweft::scene::SavedScene;

use crate::rig::{Rig, TWO_BLOBS};

const BUILT: &str = include_str!("../scenes/version-2-layers.json");

fn layers(rig: &Rig) -> Vec<Layer> {
    rig.save().stack().layers
}

fn image(rig: &Rig, [x, y]: [f64; 2]) -> Point {
    let mut point = [Point::new(x, y)];
    rig.app.flow().unwrap().forward(&mut point);
    point[0]
}

fn field(rig: &Rig, name: &str) -> String {
    let value =
        |(key, shown)| if let Shown::Value(value) = shown { (key == name).then_some(value) } else { None };
    rig.app.readout().0.into_iter().find_map(value).unwrap()
}

fn one_coupling() -> Rig {
    Rig::new(&TWO_BLOBS.replace(r#""couplings": 4"#, r#""couplings": 1"#))
}

#[test]
fn a_listed_flow_is_what_its_formulas_say_and_survives_every_way_of_saving() {
    let mut rig = Rig::new(BUILT);
    assert!(rig.work().is_none());
    let x: f64 = 0.5625;
    let y = 2.0 * 0.25 + (2.0 * x).sin();
    let (across, up) = (y, x + y * y / 4.0);
    let expected =
        Point::new(across * 0.5f64.cos() - up * 0.5f64.sin(), across * 0.5f64.sin() + up * 0.5f64.cos());
    let scene = rig.save();
    assert_eq!(scene.model.couplings, 3);
    for text in [scene.to_json(), scene.link(), scene.short_link()] {
        let mut copy = Rig::new(&text);
        assert!((image(&copy, [x, 0.25]) - expected).norm() < 3e-3 && copy.work().is_none());
        copy.press("choose-layer", "0");
        assert!(
            field(&copy, "term:1").starts_with("sin(2") && copy.save().scene().has_same_model(&scene.scene())
        );
    }
}

#[test]
fn a_list_that_cannot_be_built_is_refused_with_its_cause() {
    let many = |layer: &str, count| vec![layer; count].join(",");
    for (list, cause) in [
        (String::new(), "at least one layer"),
        (many(r#"{"kind":"coupling"}"#, 65), "65 couplings"),
        (many(r#"{"kind":"swap"}"#, 193), "193 layers"),
        (r#"{"kind":"twist"}"#.into(), "layers[0].kind"),
        (r#"{"kind":"rotation","angle":1e30}"#.into(), "angle"),
        (r#"{"kind":"coupling","family":"additive","s":"x"}"#.into(), "Only an affine"),
        (r#"{"kind":"coupling","t":"1/x"}"#.into(), "no finite value at x = 0.00"),
        (r#"{"kind":"coupling","t":"x*y"}"#.into(), "not both"),
        (r#"{"kind":"coupling","t":"2z"}"#.into(), "“z”"),
        (format!(r#"{{"kind":"coupling","t":"{}"}}"#, "(".repeat(9999)), "1000 characters"),
        (r#"{"kind":"coupling","s":"-51"}"#.into(), "s is −51, but it must stay within ±50"),
        (r#"{"kind":"coupling","t":"x^3"}"#.into(), "At −4.50, t is −91.1, but it must stay within ±50."),
        (r#"{"kind":"coupling","s":"-5","t":"1"}"#.into(), "within ±50·eˢ, and s is −5 there"),
    ] {
        let refusal = SavedScene::open(&format!(r#"{{"version":3,"layers":[{list}]}}"#)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn adding_moving_and_removing_keep_the_other_layers_and_can_be_undone() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let (before, end) = (layers(&rig), image(&rig, [0.3, 0.4]));
    rig.press("choose-layer", "3");
    rig.press("add-layer", "");
    assert!(rig.work().is_none() && (image(&rig, [0.3, 0.4]) - end).norm() < 1e-9);
    rig.press("move-layer", "1");
    assert_eq!((&layers(&rig)[..5], &layers(&rig)[6..]), (&before[..5], &before[5..]));
    rig.press("remove-layer", "");
    assert_eq!((layers(&rig), rig.save().layers), (before.clone(), None));
    rig.press("choose-layer", "2");
    rig.press("remove-layer", "");
    assert_eq!(layers(&rig)[2], before[3]);
    (0..4).for_each(|_| rig.press("undo", ""));
    assert_eq!((layers(&rig), rig.save().training.paused), (before, false));
}

#[test]
fn a_formula_is_shown_while_the_weights_follow_it_and_a_fault_loses_nothing() {
    let mut rig = one_coupling();
    let model = rig.save();
    rig.press("term:1", "2·sin(πx)");
    let typed = layers(&rig);
    assert!((image(&rig, [0.5625, 0.0]).y - 2.0 * (0.5625 * std::f64::consts::PI).sin()).abs() < 1e-5);
    rig.press("term:1", "2·sin(πx");
    assert_eq!((layers(&rig), field(&rig, "term:1")), (typed, "2·sin(πx".into()));
    assert!(!rig.text("term-fault").is_empty() && rig.save().scene().has_same_model(&model.scene()));
    rig.press("raise-s", "0.3");
    assert_eq!([field(&rig, "term:0"), field(&rig, "term:1")], ["", "2·sin(πx)"]);
    rig.press("bypass", "");
    assert_eq!(image(&rig, [0.5, 0.5]), Point::new(0.5, 0.5));
}

#[test]
fn a_typed_curve_is_applied_as_it_reads_or_refused() {
    let mut rig = one_coupling();
    let height = |rig: &Rig, x| image(rig, [x, 1.0]).y;
    rig.press("term:0", "−5");
    assert!((height(&rig, 0.0).ln() + 5.0).abs() < 1e-6 && rig.text("term-fault").is_empty());
    rig.press("term:1", "0.25");
    assert!((height(&rig, 0.0) - 0.25 - (-5f64).exp()).abs() < 1e-6);
    let before = layers(&rig);
    rig.press("term:1", "1");
    assert!(rig.text("term-fault").contains("t is 1, but") && layers(&rig) == before);
    // A drag of t leaves s as it was typed.
    rig.press("raise-t", "-0.1");
    assert_eq!([field(&rig, "term:0"), field(&rig, "term:1")], ["−5", ""]);
    // With t = 0.25 this s would be refused, but the layer has left that formula behind.
    rig.press("bypass", "");
    let mut flat = rig.save();
    flat.bypassed.clear();
    let mut rig = Rig::new(&flat.to_json());
    rig.press("term:0", "-9");
    assert!((height(&rig, 0.0).ln() + 9.0).abs() < 1e-6, "{}", rig.text("term-fault"));
}

#[test]
fn a_formula_that_the_knots_cannot_follow_gets_a_note() {
    let mut rig = one_coupling();
    for (formula, is_followed) in [("2sin(3x)", true), ("sin(40x)", false), ("x²", true), ("floor(x)", false)]
    {
        rig.press("term:1", formula);
        assert_eq!(rig.text("term-note").contains("too fast for 65 knots"), !is_followed, "{formula}");
    }
}

#[test]
fn settings_and_the_depth_keep_a_hand_made_map() {
    for mixing in ["swap", "none", "rotation", "linear"] {
        let mut rig = Rig::new(TWO_BLOBS);
        rig.press("mixing", mixing);
        rig.press("choose-layer", "1");
        rig.press("term:1", "x^2");
        rig.press("choose-layer", "3");
        rig.press("raise-s", "0.5");
        let end = image(&rig, [0.3, 0.4]);
        for (name, value) in [
            ("couplings", "1"),
            ("couplings", "7"),
            ("rate", "0.1"),
            ("seed", "5"),
            ("base", "square"),
            ("couplings", "4"),
        ] {
            rig.press(name, value);
            assert!(value == "1" || (image(&rig, [0.3, 0.4]) - end).norm() < 1e-6, "{mixing} {name} {value}");
            assert!(name != "couplings" || rig.save().stack().couplings().count().to_string() == value);
        }
    }
}

#[test]
fn a_frozen_layer_keeps_its_weights_through_training_and_reset() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("choose-layer", "3");
    rig.press("raise-t", "0.3");
    rig.press("freeze", "");
    let (before, kl) = (layers(&rig), rig.kl().unwrap());
    rig.press("train", "");
    rig.settle();
    assert!(layers(&rig)[3] == before[3] && layers(&rig)[5] != before[5]);
    assert!(rig.kl().unwrap() < kl / 2.0, "{:?} from {kl}", rig.kl());
    rig.press("reset", "");
    assert_eq!(layers(&rig), before);
}

#[test]
fn an_odd_swap_does_not_spoil_a_fit() {
    let scene = r#"{"version": 2, "layers": [{"kind": "coupling"}, {"kind": "swap"}, {"kind": "coupling"}],
        "target": {"shapes": [{"kind": "blob", "mean": [1, 0], "sd": [1, 0.3]}]}}"#;
    assert!(Rig::fitted(scene).kl().unwrap() < 0.02);
}

#[test]
fn a_pause_is_shared_by_either_link() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    rig.press("train", "");
    rig.press("train", "");
    let mut copy = Rig::new(&rig.save().link());
    copy.drag(&[[1.0, 0.0], [1.5, 1.0]]);
    assert!(copy.work().is_none() && copy.text("train") == "Resume");
    assert!(SavedScene::open(&rig.save().short_link()).unwrap().training.paused);
}

#[test]
fn any_list_of_layers_can_be_drawn_trained_and_saved() {
    let (mut rig, mut random) = (one_coupling(), seeded(3));
    let names = [
        "add-layer",
        "add-layer",
        "remove-layer",
        "remove-layer",
        "choose-layer",
        "move-layer",
        "freeze",
        "bypass",
        "term:0",
        "undo",
        "train-step",
        "alone",
        "couplings",
    ];
    for _ in 0..400 {
        rig.press("new-layer", &random.random_range(0..14).min(random.random_range(5..10)).to_string());
        let (name, value) =
            (names[random.random_range(0..names.len())], random.random_range(0..3).to_string());
        let _ = rig.app.apply(Source::Person, Action::parse(name, &value).unwrap());
        rig.settle();
        let time = rig.time();
        rig.set_time(f64::from(random.random_range(0..=2 * rig.duration() as u32)) / 2.0);
        rig.frame(0.0);
        rig.app.readout();
        rig.set_time(time);
        assert_eq!(rig.app.state().playback.timeline().stills().last().unwrap().0, rig.duration());
        assert_eq!(SavedScene::open(&rig.save().to_json()).unwrap().stack(), rig.save().stack());
    }
}

#[test]
fn a_target_of_many_shapes_gets_more_couplings_unless_a_depth_has_been_chosen() {
    let mut rig = Rig::new("stars");
    assert_eq!(rig.save().model.couplings, 48, "a preset has the same depth by its name");
    rig.press("preset", "moons");
    rig.press("preset", "stars");
    let fitted = Rig::fitted(&rig.save().to_json());
    assert!(fitted.kl().unwrap() < 0.15, "{:?}", fitted.kl());
    for (name, value, depth) in
        [("preset", "moons", 16), ("preset", "stars", 48), ("couplings", "9", 9), ("preset", "moons", 9)]
    {
        rig.press(name, value);
        assert_eq!(rig.save().model.couplings, depth);
    }
}

#[test]
fn each_named_model_is_recognised_and_replaces_a_list() {
    let mut rig = Rig::new(BUILT);
    assert_eq!(field(&rig, "named"), "own");
    for named in &NAMED_MODELS {
        rig.press("named", named.name);
        let copy = Rig::new(&rig.save().link());
        assert_eq!((field(&copy, "named"), copy.text("named-note")), (named.name.into(), named.note.into()));
    }
}

#[test]
fn the_probe_shows_a_triangular_jacobian_for_a_layer_and_the_product_for_the_stack() {
    let mut rig = Rig::new(
        r#"{"version": 2, "training": {"paused": true}, "view": {"swaps": "folded"}, "layers": [{"kind": "swap"},
        {"kind": "coupling", "t": "0.5x"}, {"kind": "swap"}, {"kind": "coupling", "t": "-2x"}]}"#,
    );
    rig.press("tool", "probe");
    rig.act(PointerAction::Move(rig.pointer([0.3, 0.2])));
    let entries = |rig: &Rig, name| -> Vec<f64> {
        rig.text(name).replace('−', "-").split_whitespace().map(|entry| entry.parse().unwrap()).collect()
    };
    assert_eq!(entries(&rig, "layer-jacobian"), [1.0, 0.0, -2.0, 1.0]);
    assert_eq!(entries(&rig, "stack-jacobian"), [1.0, 0.5, -2.0, 0.0]);
    rig.set_time(2.0);
    assert_eq!(entries(&rig, "layer-jacobian"), [1.0, 0.5, 0.0, 1.0]);
}

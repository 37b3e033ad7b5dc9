//! The crate as another crate sees it. Later releases must keep these calls working.

use warpweft::{Scene, Shape};

mod example {
    include!("../../examples/train.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn a_flow_learns_a_target_and_is_saved_with_its_weights() {
    let mut scene = Scene::open(r#"{"version": 1, "model": {"couplings": 4}}"#).unwrap();
    scene.set_target(&[Shape::blob(1.0, [1.0, -0.5], [0.5, 0.8])]).unwrap();
    let peak = -(std::f64::consts::TAU * 0.5 * 0.8).ln();
    assert!((scene.target_log_density(&[[1.0, -0.5]]).unwrap()[0] - peak).abs() < 1e-9);

    scene.train(2000).unwrap();
    assert!((scene.log_density(&[[1.0, -0.5]])[0] - peak).abs() < 0.2);
    let samples = scene.sample(4000, 1);
    for points in [&samples, &scene.sample_target(4000, 1).unwrap()] {
        assert!((mean(points.iter().map(|[x, _]| *x)) - 1.0).abs() < 0.1);
        assert!((mean(points.iter().map(|[_, y]| (y + 0.5).powi(2))).sqrt() - 0.8).abs() < 0.1);
    }

    assert_eq!(Scene::open(&scene.to_json()).unwrap().sample(4000, 1), samples);
    assert_ne!(scene.sample(4000, 2), samples);
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    assert!(Scene::open("no such preset").unwrap_err().to_string().contains("preset"));
    let constructed = r#"{"version": 1, "model": {"method": "construct"}}"#;
    assert!(Scene::open(constructed).unwrap_err().to_string().contains("construction"));
    let mut scene = Scene::default();
    for shape in [Shape::blob(1.0, [f64::NAN, 0.0], [1.0, 1.0]), Shape::stroke(1.0, &[], 0.1)] {
        assert!(scene.set_target(&[shape]).unwrap_err().to_string().contains("Shape 1"));
        assert_eq!(scene.to_json(), Scene::default().to_json());
    }
    scene.set_target(&[]).unwrap();
    assert!(scene.train(1).is_err() && scene.sample_target(1, 1).is_err());
    assert_eq!(scene.sample(3, 1).len(), 3);
}

//! Splines that were saved without an affine part keep their meaning, and their version.

use warpweft::flow::Point;
use warpweft::scene::Scene;

#[test]
fn a_spline_is_saved_with_its_affine_part_only_while_that_is_in_use() {
    let table = format!(r#""table":{:?}"#, [[0.0, 0.5, 1.0, 0.5, 0.0]; 17]);
    let mlp = format!(r#""mlp":[[1,0],[1,0],{:?}],"knots":5"#, [0.5; 34]);
    for (conditioner, weights) in [("table", table), ("mlp", mlp)] {
        let mut scene = Scene::open(&format!(
            r#"{{"version":1,"model":{{"family":"spline","couplings":1,"knots":5,"width":1,"conditioner":"{conditioner}"}},
            "weights":[{{"kind":"coupling","family":"spline",{weights}}}]}}"#
        ))
        .unwrap();
        for (version, outputs) in [(1, 17), (2, 19)] {
            let mut stack = scene.stack();
            let saved = &serde_json::to_value(&stack).unwrap()[0];
            let found = saved["table"]
                .as_array()
                .map_or_else(|| saved["mlp"][2].as_array().unwrap().len() / 2, Vec::len);
            assert_eq!((scene.version(), found), (version, outputs));
            assert_eq!(Scene::open(&scene.to_json()).unwrap().stack(), stack);
            let linked = Scene::open(&scene.link()).unwrap().stack().rows().concat();
            assert!(linked.iter().zip(stack.rows().concat()).all(|(a, b)| (a - b).abs() < 1e-3));
            let mut far = [Point::new(3.0, 6.0)];
            stack.forward::<f64>(&mut far, 1.0);
            assert_eq!((far[0].y - 6.0).abs() < 1e-9, version == 1);

            let mut rows = stack.rows();
            rows.last_mut().unwrap().iter_mut().rev().take(2).for_each(|weight| *weight = 0.25);
            stack.set_rows(&rows);
            scene.weights = Some(stack);
        }
    }
}

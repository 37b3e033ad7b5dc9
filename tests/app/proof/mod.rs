//! The scenes of the proof: the numbers that their words rely on, and their drags.

mod bends_and_strips;
mod densities;
mod diffeomorphisms;

use warpweft::app::ClipFrame;

use crate::rig::{Rig, TWO_BLOBS};

fn showing(name: &str) -> Rig {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("exhibit", name);
    rig
}

/// Sets a slider that counts in powers of two.
fn set_count(rig: &mut Rig, parameter: &str, count: f64) {
    rig.press(parameter, &count.log2().to_string());
}

#[test]
fn any_list_of_points_gives_finite_metrics_and_pictures() {
    let falling: Vec<[f64; 2]> = (0..1024).map(|index| [4.0 - f64::from(index % 9); 2]).collect();
    let sliver = [[-4.0, -4.0], [4.0, 4.0], [4.0, 3.9999]];
    for points in [&[[4.0, -4.0]][..], &[[0.0; 2]; 5], &[[4.0; 2]; 2], &sliver, &falling] {
        for name in ["bend", "affine"] {
            let rig = Rig::new(&format!(
                r#"{{"version": 1, "exhibit": {{"name": "{name}", "points": {points:?}}}}}"#
            ));
            assert!(rig.metrics().iter().all(|metric| metric.value.is_finite()), "{name}");
            for share in [0.3, 0.7, 1.0] {
                let picture =
                    format!("{:?}", rig.app.snapshot().frame(ClipFrame::at(share * rig.duration()), 320.0));
                assert!(!picture.contains("NaN") && !picture.contains("inf"), "{name} at {share}");
            }
        }
    }
}

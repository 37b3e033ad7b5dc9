//! The scenes that lead from maps to densities.

use super::{set_count, showing};
use crate::rig::{Rig, TWO_BLOBS};

#[test]
fn a_twist_changes_the_map_and_not_the_density_whatever_the_scenes_base() {
    for base in ["gaussian", "square"] {
        let mut rig = Rig::new(&TWO_BLOBS.replacen('{', &format!(r#"{{"base": "{base}", "#), 1));
        rig.press("exhibit", "same-density");
        assert!(rig.metric("Mean distance") > 0.5 && rig.metric("Total variation") < 1e-12);
        rig.press("parameter:0", "0");
        assert_eq!(rig.metric("Mean distance"), 0.0);
    }
}

#[test]
fn less_noise_moves_the_points_less_and_within_the_bound() {
    let mut rig = showing("blur");
    for points in [4.0, 128.0] {
        set_count(&mut rig, "parameter:1", points);
        let mut before = f64::INFINITY;
        for noise in [0.6, 0.2, 0.04] {
            rig.press("parameter:0", &noise.to_string());
            let [lower, upper, bound] =
                ["β on a grid, at least", "β on a grid, at most", "Bound"].map(|label| rig.metric(label));
            assert!((bound / noise - 1.2533).abs() < 1e-4);
            assert!(0.0 < lower && lower <= upper && upper < before.min(bound), "{lower} {upper} {bound}");
            before = upper;
        }
    }
}

#[test]
fn a_finer_table_brings_the_triangular_map_to_the_target_even_after_a_drag() {
    let mut rig = showing("triangular");
    let errors = [8.0, 27.0, 256.0].map(|cells| {
        set_count(&mut rig, "parameter:0", cells);
        rig.metric("Total variation")
    });
    assert!(errors[0] > 2.0 * errors[1] && errors[1] > 4.0 * errors[2], "{errors:?}");
    let before = rig.shapes();
    rig.drag(&[[1.0, 0.0], [1.0, 0.5], [1.0, 1.0]]);
    assert!(rig.shapes() != before && rig.metric("Total variation") < 0.03);
}

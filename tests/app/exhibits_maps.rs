//! The numbers that the words of the scenes about maps rely on.

use crate::rig::{Rig, TWO_BLOBS};

fn showing(name: &str) -> Rig {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("exhibit", name);
    rig
}

/// Sets a slider that counts in powers of two.
fn set_count(rig: &mut Rig, dial: &str, count: f64) {
    rig.press(dial, &count.log2().to_string());
}

#[test]
fn a_twist_changes_the_map_and_not_the_density_whatever_the_scenes_base() {
    for base in ["gaussian", "square"] {
        let mut rig = Rig::new(&TWO_BLOBS.replacen('{', &format!(r#"{{"base": "{base}", "#), 1));
        rig.press("exhibit", "same-density");
        assert!(rig.figure("Mean distance") > 0.5 && rig.figure("Total variation") < 1e-12);
        rig.press("dial-1", "0");
        assert_eq!(rig.figure("Mean distance"), 0.0);
    }
}

#[test]
fn less_noise_moves_the_points_less_and_within_the_bound() {
    let mut rig = showing("blur");
    for points in [4.0, 128.0] {
        set_count(&mut rig, "dial-2", points);
        let mut before = f64::INFINITY;
        for noise in [0.6, 0.2, 0.04] {
            rig.press("dial-1", &noise.to_string());
            let [lower, upper, bound] =
                ["β on a grid, at least", "β on a grid, at most", "Bound"].map(|label| rig.figure(label));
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
        set_count(&mut rig, "dial-1", cells);
        rig.figure("Total variation")
    });
    assert!(errors[0] > 2.0 * errors[1] && errors[1] > 4.0 * errors[2], "{errors:?}");
    let before = rig.shapes();
    rig.drag(&[[1.0, 0.0], [1.0, 0.5], [1.0, 1.0]]);
    assert!(rig.shapes() != before && rig.figure("Total variation") < 0.03);
}

#[test]
fn the_compactly_supported_map_agrees_on_the_disc_and_does_not_fold() {
    let mut rig = showing("compact");
    assert!(rig.figure("Worst error") < 2e-6 && rig.figure("Least determinant") > 0.1);
    rig.press("dial-1", "2");
    assert!((2e-4..4e-4).contains(&rig.figure("Worst error")));
}

#[test]
fn too_few_pieces_fold_and_enough_are_sure_to_factor() {
    let mut rig = showing("pieces");
    for (angle, pieces, is_near, folds) in [
        (90, 7, true, false),
        (90, 4, false, false),
        (90, 3, false, true),
        (180, 6, false, true),
        (180, 14, true, false),
    ] {
        rig.press("dial-1", &pieces.to_string());
        rig.press("dial-2", &angle.to_string());
        assert_eq!(rig.figure("Largest ‖Df − I‖") < 1.0, is_near);
        assert_eq!(rig.text("remark").contains("sure to factor"), is_near);
        assert_eq!(rig.figure("Least ∂f₂/∂y") < 0.0, folds);
        assert_eq!(rig.figure("Error of the factoring") > 1e-9, folds);
        assert_eq!(rig.app.duration(), if folds { 1.0 } else { 2.0 * f64::from(pieces) });
    }
}

#[test]
fn more_strips_shrink_the_twists_mean_error_and_not_its_worst() {
    let mut rig = showing("twist");
    assert_eq!(rig.app.timeline().stills().len(), 15);
    for (strips, mean) in [(8.0, 0.12), (128.0, 0.0066)] {
        set_count(&mut rig, "dial-1", strips);
        assert!((rig.figure("Mean error") / mean - 1.0).abs() < 0.1);
        assert!(rig.figure("Worst error") > 1.0 && rig.figure("Largest layer norm") > 1e6);
        assert_eq!(rig.figure("Couplings"), 74.0);
    }
}

//! The scenes that take a diffeomorphism apart.

use super::{set_count, showing};
use crate::rig::Rig;

fn caption_at(rig: &mut Rig, time: f64) -> String {
    rig.set_time(time);
    rig.text("caption")
}

#[test]
fn the_compactly_supported_map_agrees_on_the_disc_and_does_not_fold() {
    let mut rig = showing("compact");
    assert!(rig.metric("Sup error") < 2e-6 && rig.metric("Least det") > 0.1);
    rig.press("parameter:0", "2");
    assert!((2e-4..4e-4).contains(&rig.metric("Sup error")));
}

#[test]
fn a_parallelogram_takes_a_swap_only_when_it_is_inside_out() {
    let mut rig = showing("affine");
    assert_eq!([rig.metric("Couplings"), rig.metric("Swaps")], [2.0, 0.0]);
    assert_eq!(caption_at(&mut rig, 2.0), "x′ = 1.4x + 0.6y + 0.1");
    let mut corner = [-0.7, 1.6];
    for (to, swaps) in [([-1.0, -2.2], 1.0), ([2.0, -2.2], 1.0), ([2.0, 1.0], 0.0), ([-2.3, -1.8], 1.0)] {
        rig.drag(&[corner, to]);
        corner = to;
        assert_eq!(rig.save().exhibit.points[2], to);
        assert_eq!((rig.metric("Swaps"), rig.metric("Jacobian") < 0.0), (swaps, swaps == 1.0));
        assert!(rig.metric("Couplings") <= 4.0 && rig.metric("Residual") < 1e-13);
    }
    rig.drag(&[corner, [-0.5, -1.45]]);
    assert!(rig.text("caption").starts_with("Flat"));

    rig.press("parameter:0", "flip");
    assert_eq!(["Couplings", "Swaps", "Jacobian"].map(|label| rig.metric(label)), [3.0, 3.0, -1.0]);
    assert!(rig.metric("Residual") < 1e-15);
    assert_eq!(caption_at(&mut rig, 4.0), "y′ = y − x");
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
        rig.press("parameter:0", &pieces.to_string());
        rig.press("parameter:1", &angle.to_string());
        assert_eq!(rig.metric("Largest ‖Df − I‖") < 1.0, is_near);
        assert_eq!(rig.text("remark").contains("sure to factor"), is_near);
        assert_eq!(rig.metric("Least ∂f₂/∂y") < 0.0, folds);
        assert_eq!(rig.metric("Error of the factoring") > 1e-9, folds);
        assert_eq!(rig.duration(), if folds { 1.0 } else { 2.0 * f64::from(pieces) });
    }
}

#[test]
fn more_strips_shrink_the_twists_mean_error_and_not_its_worst() {
    let mut rig = showing("twist");
    assert_eq!(rig.app.state().playback.timeline().stills().len(), 15);
    for (strips, mean) in [(8.0, 0.12), (128.0, 0.0066)] {
        set_count(&mut rig, "parameter:0", strips);
        assert!((rig.metric("L¹ error") / mean - 1.0).abs() < 0.1);
        assert!(rig.metric("Sup error") > 1.0 && rig.metric("Layers’ Lipschitz") > 1e6);
        assert_eq!(rig.metric("Couplings"), 74.0);
    }
}

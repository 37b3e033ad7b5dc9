//! Curves, bends and strips: Lemmas 11, 13 and 14, and what is built from curves alone.

use std::sync::Arc;

use warpweft::construct::*;
use warpweft::flow::Point;

use super::{Case, assert_about, couplings, sinh_bend, whole};
use crate::support::{assert_close, scatter};

#[test]
fn the_reference_vectors_are_matched() {
    let case = Case::named("D_table_curve");
    let (curve, inputs) = (TableCurve::new(&case.numbers("rows"), 4), case.numbers("z"));
    case.check("v", inputs.iter().map(|&z| curve.at(z).value));
    case.check("v_slope", inputs.iter().map(|&z| curve.at(z).slope));
    case.check("P", inputs.iter().map(|&z| curve.inverse(z).value));

    let case = Case::named("D_lemma14");
    case.check_layers(&sinh_bend(case.number("delta")).merged());

    let case = Case::named("D_lemma13");
    case.check_map("exact", Staircase::exact);
    case.check_layers(&Staircase(case.strips()).couplings());
}

#[test]
fn a_hand_curve_meets_its_points_and_increases_wherever_they_are_dragged() {
    for seed in 0..50 {
        let curve = HandCurve::through(&scatter(2 + seed % 5, seed as u64));
        for p in curve.points() {
            assert_close(curve.at(p.x).value, p.y, 1e-12);
            assert_close(curve.at(p.x - 1e-13).slope, curve.at(p.x + 1e-13).slope, 1e-6);
        }
        for y in scatter(40, 1).iter().map(|p| p.x) {
            assert!(curve.at(y).slope > 0.0);
            assert_close(curve.inverse(curve.at(y).value).value, y, 1e-9);
        }
    }
    let tidy = [Point::new(-1.0, -1.0), Point::new(0.0, 0.5), Point::new(1.0, 1.0)];
    assert_eq!(HandCurve::through(&tidy).points(), tidy);
}

#[test]
fn a_bend_buys_accuracy_with_layer_norm_until_rounding_wins() {
    for (delta, error, norm) in
        [(1e-1, 0.39, 35.0), (1e-2, 0.039, 284.0), (1e-4, 3.9e-4, 2.8e4), (1e-6, 3.9e-6, 2.8e6)]
    {
        let bend = sinh_bend(delta);
        assert_about(bend.error(), error, 0.03);
        assert_about(bend.norms().layer, norm, 0.03);
        assert!(delta > 0.01 || (3.7..4.0).contains(&bend.norms().stack));
        let (merged, apart, p) = (bend.merged(), bend.apart(), Point::new(0.7, -0.6));
        assert_eq!([couplings(&merged), couplings(&apart)], [3, 4]);
        assert!((whole(&merged)(p) - whole(&apart)(p)).norm() < 1e-9);
    }
    assert!(sinh_bend(1e-10).error() > 10.0 * sinh_bend(1e-8).error());
}

#[test]
fn the_mean_error_of_strips_vanishes_and_the_worst_does_not() {
    for (count, l1) in [(4, 0.078), (16, 0.019), (64, 0.0046), (256, 0.0012)] {
        let errors = Staircase(Strips::new(count)).errors();

        assert_about(errors.l1, l1, 0.06);
        assert!(errors.sup > 0.35, "{errors:?}");
    }
}

#[test]
fn a_composition_stays_within_its_bound() {
    for (delta, error, bound) in [(1e-2, 0.033, 0.23), (1e-3, 0.0033, 0.022), (1e-4, 0.00033, 0.0022)] {
        let errors = Composition(sinh_bend(delta)).errors();
        assert_about(errors.whole, error, 0.05);
        assert_about(errors.bound, bound, 0.05);
    }
}

#[test]
fn sigmoids_and_squares_converge_in_the_sup_norm() {
    for (degree, error) in [(2, 7.9e-3), (4, 1.2e-3), (8, 1.6e-5), (12, 3.8e-7)] {
        assert_about(Approximant::sum_of_squares(&Sinh, degree).error(&Sinh), error, 0.05);
    }
    for (units, error) in [(8, 0.047), (32, 0.018), (128, 5.1e-4), (512, 2.9e-5)] {
        assert_about(Approximant::sigmoidal(&Sinh, units).error(&Sinh), error, 0.05);
    }
    let steep = HandCurve::through(&[Point::new(-1.0, 0.0), Point::new(0.0, 0.0), Point::new(0.0, 3.0)]);
    for size in [1, 512] {
        assert!(Approximant::sigmoidal(&steep, size).at(4.0).value.is_finite());
        assert!(Approximant::sum_of_squares(&steep, size - 1).at(4.0).value.is_finite());
    }
}

#[test]
fn what_leaks_into_the_padding_is_lost_on_the_way_back() {
    for epsilon in [0.0, 0.01, 0.1] {
        let padding = Padding { curve: Arc::new(Sinh), epsilon };
        assert_close(padding.leak(), epsilon, 1e-12);
        assert_close(padding.round_trip_error(), epsilon, 1e-12);
    }
}

//! From diffeomorphisms to couplings: Lemmas 6 to 10 and 18.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use warpweft::construct::*;
use warpweft::flow::{Jacobian, Point, Vector};

use super::{Case, assert_about, couplings, whole};
use crate::support::scatter;

fn quarter_turn(pieces: usize) -> CutTwist {
    CutTwist { angle: FRAC_PI_2, pieces }
}

#[test]
fn the_compactly_supported_map_matches_the_reference_and_converges() {
    let (case, h) = (Case::named("B_extension"), CompactSupport { steps: 16 });
    case.check_map("h", |p| h.flow(p, 1.0));
    case.check_map("W_of_h", |p| CompactSupport::affine(h.flow(p, 1.0), 1.0));
    case.check_map("velocity_at_half", |p| CompactSupport::velocity(p, 0.5).into());
    for (steps, error) in [(2, 2.7e-4), (4, 2.1e-5), (8, 1.4e-6), (16, 9.1e-8), (32, 5.8e-9)] {
        assert_about(CompactSupport { steps }.error(), error, 0.05);
    }
    assert_about(h.least_determinant(), 0.113, 0.05);
    assert_eq!(h.flow(Point::new(6.4, 0.0), 1.0), Point::new(6.4, 0.0));
    // Where the logarithm is singular, and where the velocity is 0/0.
    assert_eq!(CompactSupport::velocity(Point::new(-2.0, 0.0), 0.5), Vector::zeros());
    for time in [0.0, 1e-300, 1e-9, 1e-4] {
        assert!((h.flow(Point::new(0.5, 0.5), time) - Point::new(0.5, 0.5)).norm() <= time);
    }
}

#[test]
fn the_twist_and_its_factors_match_the_reference() {
    let (case, cut) = (Case::named("C_twist"), quarter_turn(7));
    case.check_map("whole", |p| twist(p, cut.angle));
    case.check_map("whole", |p| cut.factored(p, cut.duration()));
    case.check_map("one_piece", |p| cut.piece(p));
    case.check_map("first_factor", |p| cut.move_y(p));
    case.check_map("first_factor_inverse", |p| cut.restore_y(p));
    case.check_map("second_factor", |p| cut.move_x(p));

    let case = Case::named("C_margins");
    case.check("sup_norm_Df_minus_I", (1..=8).map(|pieces| quarter_turn(pieces).distance_from_identity()));
    case.check("min_df2_dy", (1..=8).map(|pieces| quarter_turn(pieces).least_slope()));

    let case = Case::named("CD_twist");
    case.check_map("output", whole(&cut.couplings(case.strips())));
}

#[test]
fn pieces_factor_exactly_unless_they_fold() {
    for (angle, factors, is_near) in [(FRAC_PI_2, 4, 7), (PI, 7, 14), (TAU, 13, 27)] {
        let cut = |pieces| CutTwist { angle, pieces };
        assert!(cut(factors - 1).least_slope() < 0.0 && cut(factors).least_slope() > 0.0);
        assert!(
            cut(is_near - 1).distance_from_identity() > 1.0 && cut(is_near).distance_from_identity() < 1.0
        );
        assert!(cut(factors).factor_error() < 1e-11 && cut(factors / 2).factor_error() > 0.3);
        for p in scatter(500, 1) {
            assert!((cut(1).move_y(cut(1).restore_y(p)) - p).norm() < 1e-9, "a root even on a fold");
        }
    }
}

#[test]
fn couplings_alone_approach_the_twist() {
    for (count, mean) in [(8, 0.12), (32, 0.027), (128, 0.0066)] {
        let built = quarter_turn(7).couplings(Strips::new(count));
        assert_eq!(couplings(&built), 74);
        assert_about(quarter_turn(7).errors(built.stack()).l1, mean, 0.1);
    }
}

#[test]
fn affine_maps_take_the_layers_of_the_reference() {
    for case in Case::named("E_affine").0.as_array().unwrap().iter().cloned().map(Case) {
        let matrix = Jacobian::from_row_slice(&case.numbers("matrix"));
        let built = AffineMap { matrix, shift: Vector::from_vec(case.numbers("shift")) }.couplings().unwrap();
        case.check_map("output", whole(&built));
        let expected = case.0["layers"].as_array().unwrap().iter().filter(|layer| layer.is_object());
        assert_eq!(couplings(&built), expected.clone().count());
        for (exact, layer) in built.stack().layers.iter().filter_map(|layer| layer.exact()).zip(expected) {
            let (terms, layer) = ((exact.conditioner)(0.0), Case(layer.clone()));
            layer.check("scale", [terms.scale.value]);
            layer.check("slope", [terms.shift.slope]);
            layer.check("shift", [terms.shift.value]);
        }
    }
    assert_eq!(whole(&sign_flip())(Point::new(3.0, 5.0)), Point::new(-3.0, 5.0));
}

#[test]
fn every_small_integer_matrix_is_four_couplings_at_most_or_is_singular() {
    for code in 0..625 {
        let [a, b, c, d] = [1, 5, 25, 125].map(|place| f64::from(code / place % 5 - 2));
        let map = AffineMap { matrix: Jacobian::new(a, b, c, d), shift: Vector::new(0.5, -0.25) };
        assert_eq!(map.couplings().is_none(), a * d == b * c);
        assert!(
            map.couplings().is_none_or(|built| couplings(&built) <= 4 && map.residual(built.stack()) < 1e-13)
        );
    }
}

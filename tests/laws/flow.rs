use warpweft::density::Base;
use warpweft::flow::{Architecture, Family, Lane, Mixing, Point, Quad, Stack, Vector, WEIGHT_LIMIT, pack};

use crate::support::{assert_close, every_architecture, lattice, scatter, wavy, wavy_stack};

/// Checks every architecture at the start, part-way through both kinds of layer, and at the end.
fn for_every_flow(check: impl Fn(&Stack, f64, &str)) {
    for (seed, architecture) in (0..).zip(every_architecture()) {
        let stack = wavy(&architecture, seed);
        for time in [0.0, 1.4, 2.7, stack.duration()] {
            check(&stack, time, &format!("{architecture:?} at {time}"));
        }
    }
}

#[test]
fn inverse_undoes_forward_at_any_time() {
    let start = scatter(101, 2);
    for_every_flow(|stack, time, name| {
        let (mut exact, mut fast) = (start.clone(), start.clone());
        stack.forward::<f64>(&mut exact, time);
        stack.forward::<Quad>(&mut fast, time);
        let agree = |(a, b): (&Point, &Point)| (a - b).norm() < 2e-4 * (1.0 + a.coords.norm());
        assert!(exact.iter().zip(&fast).all(agree), "lanes disagree: {name}");
        stack.inverse::<f64>(&mut exact, time);
        assert!(exact.iter().zip(&start).all(|(a, b)| (a - b).norm() < 1e-10), "no round trip: {name}");
    });
}

#[test]
fn jacobian_and_log_determinant_match_finite_differences() {
    for_every_flow(|stack, time, name| {
        for start in scatter(20, 4) {
            let jacobian = stack.jacobian(start, time);
            for (column, nudge) in [Vector::x() * 1e-7, Vector::y() * 1e-7].into_iter().enumerate() {
                let mut ends = [start + nudge, start - nudge];
                stack.forward::<f64>(&mut ends, time);
                let miss = ((ends[0] - ends[1]) / 2e-7 - jacobian.column(column)).norm();
                assert!(miss < 1e-5 * (1.0 + jacobian.norm()), "{name}");
            }
            let mut mapped = pack::<f64>(&[start]);
            stack.to_target(&mut mapped, time);
            assert_close(mapped[0].log_det, jacobian.determinant().abs().ln(), 1e-9);
            stack.to_base(&mut mapped, time);
            assert_close(mapped[0].log_det, 0.0, 1e-9);
        }
    });
}

#[test]
fn the_model_has_unit_mass_at_any_time() {
    let (points, area) = lattice(14.0, 300);
    for_every_flow(|stack, time, name| {
        for base in [Base::Gaussian, Base::Square] {
            let mass: f64 =
                base.pushed::<Quad>(stack, time, &points).iter().map(|log| log.exp() * area).sum();
            assert!((mass - 1.0).abs() < 3e-3, "{name}: {mass}");
        }
    });
}

#[test]
fn layers_play_without_a_jump_at_either_end() {
    for architecture in every_architecture() {
        for layer in wavy(&architecture, 1).layers.iter().filter(|layer| !layer.is_swap()) {
            let at = |fraction: f64| {
                let mut point = pack::<f64>(&[Point::new(0.7, -1.1)]);
                layer.to_target(&mut point, fraction);
                Point::new(point[0].x, point[0].y)
            };
            assert!((at(1e-9) - Point::new(0.7, -1.1)).norm() + (at(1.0 - 1e-9) - at(1.0)).norm() < 1e-7);
        }
    }
}

#[test]
fn far_points_stay_finite_through_the_deepest_stacks() {
    let far = [Point::new(1e6, -1e6), Point::new(-300.0, 2.0), Point::new(0.0, 1e12), Point::new(40.0, 40.0)];
    for architecture in every_architecture() {
        let stack = wavy(&Architecture { couplings: 64, ..architecture }, 7);
        let mut points = far;
        stack.forward::<Quad>(&mut points, stack.duration());
        assert!(points.iter().all(|point| point.coords.norm().is_finite()), "{architecture:?}");
        let logs = Base::Gaussian.pushed::<Quad>(&stack, stack.duration(), &far);
        assert!(logs.iter().all(|log| log.is_finite()), "{architecture:?}");
    }
}

#[test]
fn numerical_inverses_hold_for_steep_and_flat_curves() {
    for family in [Family::Sigmoidal, Family::Polynomial, Family::Spline] {
        let mut stack = wavy(&Architecture { family, couplings: 1, ..Architecture::default() }, 3);
        let harsh = |row: &Vec<f32>| row.iter().map(|weight| 15.0 * weight).collect();
        stack.set_rows(&stack.rows().iter().map(harsh).collect::<Vec<_>>());
        for time in [0.5, 1.0] {
            let start: Vec<Point> = scatter(500, 5).iter().map(|point| point * point.x * point.x).collect();
            let mut points = start.clone();
            stack.forward::<f64>(&mut points, time);
            stack.inverse::<f64>(&mut points, time);
            assert!(points.iter().zip(&start).all(|(a, b)| (a - b).norm() < 1e-7), "{family:?} at {time}");
        }
    }
}

#[test]
fn a_fresh_stack_of_any_depth_is_the_identity() {
    for (couplings, mixing) in [1, 2, 3, 16, 63, 64].into_iter().flat_map(|n| Mixing::ALL.map(|m| (n, m))) {
        let stack = Architecture { couplings, mixing, ..Architecture::default() }.fresh(1);
        let mut points = [Point::new(0.5, -2.0)];
        stack.forward::<f64>(&mut points, stack.duration());
        assert!((points[0] - Point::new(0.5, -2.0)).norm() < 1e-4 && stack.couplings().count() == couplings);
    }
}

#[test]
fn weights_survive_saving_and_fit_only_their_own_architecture() {
    let all = every_architecture();
    for architecture in &all {
        let stack = wavy(architecture, 1);
        assert_eq!(serde_json::from_str::<Stack>(&serde_json::to_string(&stack).unwrap()).unwrap(), stack);
        assert!(all.iter().all(|other| other.check(&stack).is_ok() == (other == architecture)));
        let (mut copy, mut rows) = (architecture.fresh(2), stack.rows());
        copy.set_rows(&rows);
        assert_eq!(copy, stack);
        for wild in [f32::NAN, 2.0 * WEIGHT_LIMIT] {
            rows[0][0] = wild;
            copy.set_rows(&rows);
            assert!(architecture.check(&copy).unwrap_err().contains("weight"));
        }
    }
}

#[test]
fn an_affine_table_is_saved_as_its_two_rows_and_misshapen_couplings_are_refused() {
    let saved =
        r#"[{"kind":"swap"},{"kind":"coupling","table":[[0.0,0.5,1.0,0.0,0.0],[1.0,2.0,3.0,4.0,5.0]]}]"#;
    let stack: Stack = serde_json::from_str(saved).unwrap();
    assert_eq!(serde_json::to_string(&stack).unwrap(), saved);
    assert_eq!(stack.rows(), [[0.0, 0.5, 1.0, 0.0, 0.0], [1.0, 2.0, 3.0, 4.0, 5.0]]);
    let [s, t] = stack.layers[1].coupling().unwrap().curves(0.0);
    assert_close(s, -1.0, 1e-12);
    assert_close(t, -3.0 / 1f64.exp(), 1e-12);
    for rest in ["", r#","table":[[],[]]"#, r#","table":[[0,0,0,0,0]]"#, r#","mlp":[[],[],[]],"knots":5"#] {
        assert!(serde_json::from_str::<Stack>(&format!(r#"[{{"kind":"coupling"{rest}}}]"#)).is_err());
    }
}

#[test]
fn the_fast_logarithm_is_accurate() {
    for x in (-8000..8000).map(|step| f64::from(step) / 100.0) {
        assert_close(Lane::ln(Quad::of(x.exp())).get(0), x, 3e-7);
    }
}

#[test]
fn the_fast_exponential_is_accurate_and_saturates() {
    for x in (-2000..2000).map(|step| f64::from(step) / 128.0) {
        assert_close(Lane::exp(Quad::of(x)).get(0) / x.exp(), 1.0, 1e-6);
    }
    assert!([1e9, -1e9].iter().all(|&x| Lane::exp(Quad::of(x)).get(0).is_normal()));
}

#[test]
fn points_that_are_not_finite_do_not_panic() {
    let stack = wavy_stack(4, 6);
    let points = [Point::new(f64::NAN, 0.0), Point::new(f64::INFINITY, -1e300), Point::origin()];
    assert!(Base::Gaussian.pushed::<Quad>(&stack, 8.0, &points)[2].is_finite());
    assert!(Base::Gaussian.pushed::<f64>(&stack, 8.0, &points)[2].is_finite());
}

//! Laws that every constructed stack obeys, and the reading of the reference vectors.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use serde_json::Value;
use warpweft::construct::*;
use warpweft::density::Base;
use warpweft::flow::{Jacobian, Layer, Mapped, Point, Quad, STRIPS, Stack, Vector, pack};

use crate::support::{assert_close, preset, scatter};

/// One case of the reference vectors.
pub struct Case(pub Value);

impl Case {
    pub fn named(name: &str) -> Self {
        let all: Value = serde_json::from_str(include_str!("../reference/constructions.json")).unwrap();
        Self(all[name].clone())
    }

    /// All the numbers under a key, however they are nested.
    pub fn numbers(&self, key: &str) -> Vec<f64> {
        fn flat(value: &Value) -> Vec<f64> {
            value
                .as_array()
                .map_or_else(|| vec![value.as_f64().unwrap()], |all| all.iter().flat_map(flat).collect())
        }
        flat(&self.0[key])
    }

    pub fn number(&self, key: &str) -> f64 {
        self.numbers(key)[0]
    }

    pub fn points(&self) -> Vec<Point> {
        self.numbers("points").chunks(2).map(Point::from_slice).collect()
    }

    pub fn strips(&self) -> Strips {
        Strips { count: self.number("n") as usize, ramp: self.number("width"), delta: self.number("delta") }
    }

    #[track_caller]
    pub fn check(&self, key: &str, found: impl IntoIterator<Item = f64>) {
        let (found, expected) = (Vec::from_iter(found), self.numbers(key));
        assert_eq!(found.len(), expected.len(), "{key}");
        for (found, expected) in found.into_iter().zip(expected) {
            assert_close(found, expected, self.0["tolerance"].as_f64().unwrap_or(1e-9));
        }
    }

    #[track_caller]
    pub fn check_map(&self, key: &str, map: impl Fn(Point) -> Point) {
        self.check(key, self.points().into_iter().map(map).flat_map(|p| [p.x, p.y]));
    }

    /// The points after each coupling, with the swaps folded away, and the final log-determinants.
    #[track_caller]
    pub fn check_layers(&self, built: &Construction) {
        let (mut points, mut found) = (pack::<f64>(&self.points()), Vec::new());
        for (index, layer) in built.stack().layers.iter().enumerate() {
            layer.to_target(&mut points, 1.0);
            if layer.is_coupling() {
                let swapped = built.stack().is_swapped(index as f64);
                found.extend(points.iter().flat_map(|p| if swapped { [p.y, p.x] } else { [p.x, p.y] }));
            }
        }
        self.check("after_each_layer", found);
        self.check("log_det", points.iter().map(|p| p.log_det));
    }
}

pub fn image(stack: &Stack, p: Point, time: f64) -> Point {
    let mut points = [p];
    stack.forward::<f64>(&mut points, time);
    points[0]
}

pub fn whole(built: &Construction) -> impl Fn(Point) -> Point {
    |p| image(built.stack(), p, built.stack().duration())
}

pub fn couplings(built: &Construction) -> usize {
    built.stack().layers.iter().filter(|layer| layer.is_coupling()).count()
}

pub fn sinh_bend(delta: f64) -> Bend {
    Bend { curve: Arc::new(Sinh), delta }
}

/// Published figures have two digits, and were taken at other points than ours.
#[track_caller]
pub fn assert_about(found: f64, published: f64, share: f64) {
    assert!((found / published - 1.0).abs() <= share, "found {found}, published {published}");
}

/// The central difference of a map.
pub fn differences(map: impl Fn(Point) -> Point, p: Point, step: f64) -> Jacobian {
    let rate = |axis: Vector| (map(p + axis * step) - map(p - axis * step)) / (2.0 * step);
    Jacobian::from_columns(&[rate(Vector::x()), rate(Vector::y())])
}

fn every_construction(strips: Strips) -> Vec<Construction> {
    let points = [[-1.0, -1.5], [-0.2, -1.0], [0.1, 0.9], [1.0, 1.1]].map(Point::from);
    let by_hand = Bend { curve: Arc::new(HandCurve::through(&points)), delta: strips.delta };
    let affine = AffineMap { matrix: Jacobian::new(-2.0, 0.5, 1.0, 0.75), shift: Vector::new(0.5, 1.0) };
    vec![
        sinh_bend(strips.delta).merged(),
        by_hand.apart(),
        Padding { curve: by_hand.curve.clone(), epsilon: 0.1 }.couplings(),
        Composition(by_hand).couplings(),
        Staircase(strips).couplings(),
        CutTwist { angle: FRAC_PI_2 / 4.0, pieces: 1 }.couplings(strips),
        untrained(
            &MassTable::from_masses(Case::named("AD_small_table").numbers("masses"), 0.0),
            Base::Square,
            strips,
        ),
        affine.couplings().unwrap(),
        sign_flip(),
    ]
}

#[test]
fn inverses_jacobians_and_log_determinants_agree_whole_and_part_way() {
    // A mild δ, since differences and the determinant of a product both lose a factor of 1/δ.
    for built in every_construction(Strips { count: 5, ramp: 0.5, delta: 0.02 }) {
        let stack = built.stack();
        assert!(stack.is_exact() && stack.rows().is_empty());
        assert!(!stack.layers.windows(2).any(|pair| pair.iter().all(Layer::is_swap)));
        for time in (1..=2 * stack.layers.len()).map(|halves| halves as f64 / 2.0) {
            for start in scatter(6, 1).into_iter().map(|p| p / 4.0) {
                let mut at = pack::<f64>(&[start]);
                stack.to_target(&mut at, time);
                let jacobian = stack.jacobian(start, time);
                assert_close(at[0].log_det, jacobian.determinant().abs().ln(), 1e-6);
                let measured = differences(|p| image(stack, p, time), start, 1e-8);
                assert!((measured - jacobian).norm() < 1e-3 * jacobian.norm(), "{stack:?} at {time}");
                stack.to_base(&mut at, time);
                let Mapped { x, y, log_det } = at[0];
                assert!((Point::new(x, y) - start).norm() < 1e-7 && log_det.abs() < 1e-5, "{stack:?}");
            }
        }
    }
}

#[test]
fn every_extreme_is_finite_in_both_directions() {
    let mut points = scatter(20, 2);
    points.extend([[0.0, 0.0], [4.0, -4.0], [1.0, 1.0], [-60.0, 35.0]].map(Point::from));
    let table = MassTable::hasty(&preset("stars"));
    let rough = Strips { count: 2, ramp: 1.0, delta: 1.0 };
    for strips in [rough, Strips::new(*STRIPS.start()), Strips { delta: 1e-12, ..Strips::new(*STRIPS.end()) }]
    {
        let mut all = every_construction(strips);
        all.push(untrained(&table, Base::Gaussian, strips));
        all.push(CutTwist { angle: 6.3, pieces: 1 }.couplings(Strips { count: 4, ..strips }));
        for stack in all.iter().map(Construction::stack) {
            for time in (0..=2 * stack.layers.len()).map(|halves| halves as f64 / 2.0) {
                let densities = Base::Gaussian.pushed::<f64>(stack, time, &points);
                assert!(densities.iter().all(|log| log.is_finite()), "{stack:?} at {time}");
                assert!(points.iter().all(|&p| image(stack, p, time).coords.norm().is_finite()));
            }
            assert!(stack.norms(&points).layer.is_finite());
        }
    }
}

#[test]
fn an_exact_layer_holds_its_formula_and_is_never_saved() {
    let built = sinh_bend(0.1).merged();
    let terms = (built.stack().layers[1].exact().unwrap().conditioner)(0.5);
    assert_close(terms.scale.value, 1f64.cosh(), 1e-12);
    assert_close(terms.shift.value, (1f64.sinh() / 2.0 - 0.5) / 0.1, 1e-12);
    assert!(serde_json::to_string(built.stack()).is_err() && !Stack::identity(2).is_exact());

    let starts = scatter(7, 3).iter().map(|p| p / 4.0).collect::<Vec<_>>();
    let mut singles = starts.clone();
    built.stack().forward::<Quad>(&mut singles, built.stack().duration());
    assert!(starts.iter().zip(singles).all(|(&p, single)| (whole(&built)(p) - single).norm() < 1e-4));
}

//! Reads the reference vectors, and checks constructions against them.

use serde_json::Value;
use warpweft::construct::{Construction, Strips};
use warpweft::flow::{Point, pack};

use crate::support::assert_close;

/// One case of the reference vectors.
pub struct Case(pub Value);

impl Case {
    pub fn named(name: &str) -> Self {
        let all: Value = serde_json::from_str(include_str!("../../reference/constructions.json")).unwrap();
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

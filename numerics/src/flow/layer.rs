//! The layers of a stack, whole or part-way through.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::linear::multiply;
use super::saved::SavedLayer;
use super::{
    Coupling, Elementwise, Exact, Family, Form, Jacobian, Lane, Linear, Mapped, Mlp, Point, Sampled, pack,
    unpack,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", try_from = "SavedLayer")]
pub enum Layer {
    Coupling(Coupling),
    /// Exchanges x and y. No motion within the plane reaches a reflection, so a swap has done
    /// nothing until it is complete.
    Swap,
    /// Turns the plane anticlockwise by an angle in radians, which training leaves alone.
    Rotation {
        angle: f32,
    },
    Linear(Linear),
    Scale(Elementwise),
    Affine(Elementwise),
    /// A scene saves the recipe of a constructed flow, and never its layers.
    #[serde(skip)]
    Exact(Exact),
    /// A scene saves these in a field of their own.
    #[serde(skip)]
    Sampled(Arc<Sampled>),
}

impl From<Elementwise> for Layer {
    fn from(layer: Elementwise) -> Self {
        match layer.form {
            Form::Scale => Self::Scale(layer),
            Form::Affine => Self::Affine(layer),
        }
    }
}

impl Layer {
    pub fn is_swap(&self) -> bool {
        matches!(self, Self::Swap)
    }

    /// Whether this is a coupling, trained or exact.
    pub fn is_coupling(&self) -> bool {
        matches!(self, Self::Coupling(_) | Self::Exact(_))
    }

    pub fn sampled(&self) -> Option<&Sampled> {
        if let Self::Sampled(sampled) = self { Some(sampled) } else { None }
    }

    pub fn exact(&self) -> Option<&Exact> {
        if let Self::Exact(exact) = self { Some(exact) } else { None }
    }

    /// The layer, if it is a trained coupling.
    pub fn coupling(&self) -> Option<&Coupling> {
        if let Self::Coupling(coupling) = self { Some(coupling) } else { None }
    }

    /// Whether the two differ in nothing but their trained weights.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |c: &Coupling| (c.family, c.conditioner.knots(), c.conditioner.mlp().map(Mlp::width));
        match (self, other) {
            (Self::Coupling(a), Self::Coupling(b)) => shape(a) == shape(b),
            (Self::Rotation { angle: a }, Self::Rotation { angle: b }) => (a - b).abs() < 1e-4,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// What the layer does as played, in a few symbols.
    pub fn formula(&self) -> &'static str {
        match self {
            Self::Coupling(coupling) => coupling.family().profile().formula,
            Self::Exact(_) => Family::Affine.profile().formula,
            Self::Sampled(_) => "(x′, y′) = g(x, y)",
            Self::Swap => "(x′, y′) = (y, x)",
            Self::Rotation { .. } => "(x′, y′) = R·(x, y)",
            Self::Linear(_) => "(x′, y′) = W·(x, y)",
            Self::Scale(_) => "(x′, y′) = (x·eᵃ, y·eᵇ)",
            Self::Affine(_) => "x′ = x·eᵃ + b",
        }
    }

    /// Plays `fraction` of the layer, from 0 to 1.
    pub fn to_target<L: Lane>(&self, points: &mut [Mapped<L>], fraction: f64) {
        match self {
            Self::Coupling(coupling) => coupling.to_target(points, fraction),
            Self::Exact(exact) => exact.carry(points, fraction, false),
            Self::Sampled(sampled) => sampled.to_target(points, fraction),
            Self::Swap => swap(points, fraction),
            Self::Rotation { angle } => multiply(points, Linear::rotation(*angle).matrix(fraction)),
            Self::Linear(linear) => multiply(points, linear.matrix(fraction)),
            Self::Scale(layer) | Self::Affine(layer) => layer.carry(points, fraction, false),
        }
    }

    /// Undoes [`Layer::to_target`].
    pub fn to_base<L: Lane>(&self, points: &mut [Mapped<L>], fraction: f64) {
        match self {
            Self::Coupling(coupling) => coupling.to_base(points, fraction),
            Self::Exact(exact) => exact.carry(points, fraction, true),
            Self::Sampled(sampled) => sampled.to_base(points, fraction),
            Self::Swap => swap(points, fraction),
            Self::Rotation { angle } => multiply(points, Linear::rotation(*angle).inverse(fraction)),
            Self::Linear(linear) => multiply(points, linear.inverse(fraction)),
            Self::Scale(layer) | Self::Affine(layer) => layer.carry(points, fraction, true),
        }
    }

    /// [`Layer::to_target`] for plain points.
    pub fn forward(&self, points: &mut [Point], fraction: f64) {
        let mut lanes = pack::<f64>(points);
        self.to_target(&mut lanes, fraction);
        unpack(&lanes, points);
    }

    /// [`Layer::to_base`] for plain points.
    pub fn inverse(&self, points: &mut [Point], fraction: f64) {
        let mut lanes = pack::<f64>(points);
        self.to_base(&mut lanes, fraction);
        unpack(&lanes, points);
    }

    /// The derivative of [`Layer::to_target`] at a point.
    pub fn jacobian(&self, at: Point, fraction: f64) -> Jacobian {
        match self {
            Self::Coupling(coupling) => coupling.jacobian(at, fraction),
            Self::Exact(exact) => exact.jacobian(at, fraction),
            Self::Sampled(sampled) => sampled.jacobian(at, fraction),
            Self::Swap if fraction == 1.0 => Jacobian::new(0.0, 1.0, 1.0, 0.0),
            Self::Swap => Jacobian::identity(),
            Self::Rotation { angle } => Linear::rotation(*angle).matrix(fraction).0,
            Self::Linear(linear) => linear.matrix(fraction).0,
            Self::Scale(layer) | Self::Affine(layer) => layer.jacobian(fraction),
        }
    }

    /// The trained weights, in rows of numbers of a like size.
    pub fn rows(&self) -> Vec<Vec<f32>> {
        match self {
            Self::Coupling(Coupling { conditioner, constants, .. }) => {
                let mut rows = conditioner.rows();
                rows.extend((!constants.is_empty()).then(|| constants.clone()));
                rows
            }
            Self::Linear(linear) => vec![linear.weights.to_vec()],
            Self::Scale(layer) | Self::Affine(layer) => vec![layer.weights.to_vec()],
            Self::Swap | Self::Rotation { .. } | Self::Exact(_) | Self::Sampled(_) => Vec::new(),
        }
    }

    /// The shape of [`Layer::rows`], which costs no copy of a coupling's weights.
    pub(super) fn row_lengths(&self) -> Vec<usize> {
        let Self::Coupling(Coupling { conditioner, constants, .. }) = self else {
            return self.rows().iter().map(Vec::len).collect();
        };
        let mut lengths = conditioner.row_lengths();
        lengths.extend((!constants.is_empty()).then_some(constants.len()));
        lengths
    }

    /// Takes rows of the shape that [`Layer::rows`] gives.
    pub fn set_rows(&mut self, rows: &[Vec<f32>]) {
        match self {
            Self::Coupling(Coupling { conditioner, constants, .. }) if constants.is_empty() => {
                conditioner.set_rows(rows);
            }
            Self::Coupling(Coupling { conditioner, constants, .. }) => {
                conditioner.set_rows(&rows[..rows.len() - 1]);
                constants.clone_from(&rows[rows.len() - 1]);
            }
            Self::Linear(linear) => linear.weights.copy_from_slice(&rows[0]),
            Self::Scale(layer) | Self::Affine(layer) => layer.weights.copy_from_slice(&rows[0]),
            Self::Swap | Self::Rotation { .. } | Self::Exact(_) | Self::Sampled(_) => (),
        }
    }
}

fn swap<L: Lane>(points: &mut [Mapped<L>], fraction: f64) {
    if fraction == 1.0 {
        points.iter_mut().for_each(|point| std::mem::swap(&mut point.x, &mut point.y));
    }
}

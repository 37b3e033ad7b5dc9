//! The textbook conditioner: a ReLU network with two hidden layers, as in RealNVP.
//!
//! Its input is one number, so it is evaluated at a table's knots once and not at every sample.
//! Activations are stored unit by unit, four knots to a register.

use rand::{Rng, RngExt};

use super::{Lane, Quad, Table, splat};

pub const MAX_WIDTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Mlp {
    width: usize,
    /// For each unit of each layer in turn, its weights and then its bias.
    pub(crate) layers: [Vec<f32>; 3],
}

impl Mlp {
    /// Random hidden layers under an output layer of zeros, so that the outputs are `start` everywhere.
    pub(super) fn fresh(width: usize, start: &[f32], random: &mut impl Rng) -> Self {
        let mut layers = [Vec::new(), Vec::new(), Vec::new()];
        let he_bound = (6.0 / width as f32).sqrt();
        for unit in 0..width {
            // The first layer's kinks are spread over where the data lie, and face each way in turn.
            let kink = 6.0 * (unit as f32 + random.random::<f32>()) / width as f32 - 3.0;
            let weight = if unit % 2 == 0 { 1.0 } else { -1.0 };
            layers[0].extend([weight, -weight * kink]);
            layers[1].extend((0..=width).map(|_| he_bound * (2.0 * random.random::<f32>() - 1.0)));
        }
        for &bias in start {
            layers[2].extend(std::iter::repeat_n(0.0, width).chain([bias]));
        }
        Self { width, layers }
    }

    pub(super) fn from_rows(rows: Vec<Vec<f32>>, outputs: usize) -> Option<Self> {
        let layers: [Vec<f32>; 3] = rows.try_into().ok()?;
        let width = Some(layers[0].len() / 2).filter(|width| (1..=MAX_WIDTH).contains(width))?;
        let sizes = [2 * width, width * (width + 1), outputs * (width + 1)];
        layers.iter().map(Vec::len).eq(sizes).then_some(Self { width, layers })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub(super) fn outputs(&self) -> usize {
        self.layers[2].len() / (self.width + 1)
    }

    pub(super) fn at_knots(&self, table: &Table) -> Vec<Quad> {
        dense(&self.layers[2], &self.inputs(table)[2], table.knots().div_ceil(4))
    }

    /// What each layer takes in. The last unit of each is a constant 1, which carries the bias.
    fn inputs(&self, table: &Table) -> [Vec<Quad>; 3] {
        let stride = table.knots().div_ceil(4);
        let with_bias = |mut units: Vec<Quad>| {
            units.resize(units.len() + stride, Quad::ONE);
            units
        };
        let hidden = |weights: &[f32], inputs: &[Quad]| {
            let mut units = dense(weights, inputs, stride);
            units.iter_mut().for_each(|unit| *unit = unit.fast_max(Quad::ZERO));
            with_bias(units)
        };
        let knots =
            with_bias((0..stride).map(|quad| Quad::from_fn(|i| table.position(4 * quad + i))).collect());
        let first = hidden(&self.layers[0], &knots);
        let second = hidden(&self.layers[1], &first);
        [knots, first, second]
    }

    /// Backpropagates the gradients that were summed in the tables. The result is laid out as the layers are.
    pub(crate) fn pull_back(&self, table_gradients: &[Table]) -> [Vec<f32>; 3] {
        let stride = table_gradients[0].knots().div_ceil(4);
        let mut by_units = vec![Quad::ZERO; 2 * table_gradients.len() * stride];
        for (table, pair) in table_gradients.iter().zip(by_units.chunks_mut(2 * stride)) {
            let pair: &mut [f32] = bytemuck::cast_slice_mut(pair);
            table.knot_gradients(|knot, [a, b]| (pair[knot], pair[4 * stride + knot]) = (a, b));
        }
        let mut gradient = self.layers.clone();
        for (layer, inputs) in gradient.iter_mut().zip(&self.inputs(&table_gradients[0])).rev() {
            let mut by_inputs = vec![Quad::ZERO; inputs.len()];
            let fan_in = inputs.len() / stride;
            for (weights, by_unit) in layer.chunks_mut(fan_in).zip(by_units.chunks(stride)) {
                for (from, weight) in weights.iter_mut().enumerate() {
                    let input = &inputs[from * stride..][..by_unit.len()];
                    let by_input = &mut by_inputs[from * stride..][..by_unit.len()];
                    let (spread, mut by_weight) = (splat(*weight), Quad::ZERO);
                    for quad in 0..by_unit.len() {
                        by_weight += by_unit[quad] * input[quad];
                        by_input[quad] += by_unit[quad] * spread;
                    }
                    *weight = by_weight.reduce_add();
                }
            }
            for (by_input, &input) in by_inputs.iter_mut().zip(inputs) {
                *by_input = Quad::ZERO.if_below(input, *by_input, Quad::ZERO);
            }
            by_units = by_inputs;
        }
        gradient
    }
}

fn dense(weights: &[f32], inputs: &[Quad], stride: usize) -> Vec<Quad> {
    let fan_in = inputs.len() / stride;
    let mut units = vec![Quad::ZERO; weights.len() / fan_in * stride];
    for (unit, weights) in units.chunks_mut(stride).zip(weights.chunks(fan_in)) {
        for (from, &weight) in weights.iter().enumerate() {
            let input = &inputs[from * stride..][..unit.len()];
            for quad in 0..unit.len() {
                unit[quad] += input[quad] * splat(weight);
            }
        }
    }
    units
}

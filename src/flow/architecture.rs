//! The choices that fix a stack's shape, apart from its weights.

use std::f32::consts::{PI, TAU};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::{
    Conditioner, Coupling, Family, KNOT_COUNTS, KNOTS, Layer, Linear, MAX_WIDTH, Mlp, Stack, WEIGHT_LIMIT,
};

pub const MAX_COUPLINGS: usize = 64;
/// The numbers of strips that a constructed flow may have. With more, rounding spoils what they would gain.
pub const STRIPS: std::ops::RangeInclusive<usize> = 4..=256;
const DEFAULT_STRIPS: usize = 128;
/// The angle between couplings. It is the golden section of a half turn, so that no two couplings slide along
/// the same line.
const TURN: f32 = 0.381_966 * PI;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Architecture {
    pub family: Family,
    pub couplings: usize,
    pub mixing: Mixing,
    pub conditioner: Conditioning,
    pub knots: usize,
    /// Units in each of an MLP's two hidden layers.
    pub width: usize,
    #[serde(skip_serializing_if = "Method::is_default")]
    pub method: Method,
    /// How many strips the constructed flow has.
    #[serde(skip_serializing_if = "is_default_strips")]
    pub strips: usize,
}

/// Whether the flow is trained or constructed. The other choices always describe the trained one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Train,
    Construct,
}

impl Method {
    fn is_default(&self) -> bool {
        *self == Self::Train
    }
}

fn is_default_strips(strips: &usize) -> bool {
    *strips == DEFAULT_STRIPS
}

/// What stands between couplings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mixing {
    #[default]
    Swap,
    None,
    Rotation,
    Linear,
}

/// The kind of function that each conditioner is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conditioning {
    #[default]
    Table,
    Mlp,
}

impl Mixing {
    pub const ALL: [Self; 4] = [Self::Swap, Self::None, Self::Rotation, Self::Linear];

    /// The layer before coupling `index` of `count`. The one at the base undoes all the others, so that a
    /// fresh stack is neither mirrored nor turned.
    fn before(self, index: usize, count: usize) -> Option<Layer> {
        let all_others = TURN * (count - 1) as f32;
        let angle = if index > 0 { TURN } else { (all_others / TAU).round() * TAU - all_others };
        match self {
            Self::Swap => (index > 0 || count.is_multiple_of(2)).then_some(Layer::Swap),
            Self::None => None,
            Self::Rotation => (count > 1).then_some(Layer::Rotation { angle }),
            Self::Linear => Some(Layer::Linear(Linear::rotation(angle))),
        }
    }
}

impl Default for Architecture {
    fn default() -> Self {
        let family = Family::default();
        let (mixing, conditioner) = Default::default();
        Self {
            family,
            couplings: family.profile().default_couplings,
            mixing,
            conditioner,
            knots: KNOTS,
            width: 16,
            method: Method::Train,
            strips: DEFAULT_STRIPS,
        }
    }
}

impl Architecture {
    /// Refuses sizes that cannot be built.
    pub fn validate(&self) -> Result<(), String> {
        let between = |count: usize, noun: &str, max: usize| {
            let refusal = || format!("The model asks for {count} {noun}. Choose between 1 and {max}.");
            (1..=max).contains(&count).then_some(()).ok_or_else(refusal)
        };
        between(self.couplings, "couplings", MAX_COUPLINGS)?;
        between(self.width, "hidden units", MAX_WIDTH)?;
        if !STRIPS.contains(&self.strips) {
            return Err(format!("The model asks for {} strips. Choose between 4 and 256.", self.strips));
        }
        if !KNOT_COUNTS.contains(&self.knots) {
            return Err(format!("The model asks for {} knots. Choose 5, 9, 17, 33, 65 or 129.", self.knots));
        }
        Ok(())
    }

    /// An untrained stack of a valid architecture: the identity, or close to it where a family's units
    /// have to differ. The seed decides the hidden layers of MLPs.
    pub fn fresh(&self, seed: u64) -> Stack {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut layers = Vec::new();
        for index in 0..self.couplings {
            layers.extend(self.mixing.before(index, self.couplings));
            layers.push(Layer::Coupling(match self.conditioner {
                Conditioning::Table => Coupling::with_tables(self.family, self.knots),
                Conditioning::Mlp => {
                    let mlp = Mlp::fresh(self.width, self.family.profile().start, &mut random);
                    Coupling::with(self.family, Conditioner::from_mlp(mlp, self.knots))
                }
            }));
        }
        Stack { layers }
    }

    /// Whether loaded weights belong to this architecture and are safe to use.
    pub fn check(&self, stack: &Stack) -> Result<(), String> {
        self.validate()?;
        let expected = self.fresh(0).layers;
        if stack.layers.len() != expected.len() {
            let (found, expected) = (stack.layers.len(), expected.len());
            return Err(format!("The weights have {found} layers, but this model has {expected}."));
        }
        for (number, (layer, expected)) in (1..).zip(stack.layers.iter().zip(&expected)) {
            if !same_shape(layer, expected) {
                return Err(format!(
                    "Layer {number} of the weights does not match the model's family, mixing or conditioner."
                ));
            }
            if !layer.rows().iter().flatten().all(|weight| weight.abs() <= WEIGHT_LIMIT) {
                let limit = WEIGHT_LIMIT as u32;
                return Err(format!("Layer {number} has a weight that is not between −{limit} and {limit}."));
            }
        }
        Ok(())
    }
}

fn same_shape(layer: &Layer, other: &Layer) -> bool {
    let shape = |c: &Coupling| (c.family, c.conditioner.knots(), c.conditioner.mlp().map(Mlp::width));
    match (layer, other) {
        (Layer::Coupling(a), Layer::Coupling(b)) => shape(a) == shape(b),
        (Layer::Rotation { angle: a }, Layer::Rotation { angle: b }) => (a - b).abs() < 1e-4,
        (Layer::Swap, Layer::Swap) | (Layer::Linear(_), Layer::Linear(_)) => true,
        _ => false,
    }
}

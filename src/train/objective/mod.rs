//! What a stack is trained to do.
//!
//! Every objective carries a batch of points x from the target's side to the base, z = f(x), and minimises the
//! mean of ℓ(z) + c·log |det Df(x)|. It chooses the points, the loss ℓ of each, and the constant c. A new one
//! is a file that implements [`Objective`], and a line below.

mod likelihood;
mod map_distance;
mod reverse_kl;

pub use likelihood::{FiniteLikelihood, Likelihood};
pub use map_distance::MapDistance;
pub use reverse_kl::ReverseKl;

use super::Penalties;
use crate::density::{BATCH, QUADS, Random};
use crate::flow::{Lane, Point, Quad, Stack};

/// The points of one step, as a column of x and a column of y.
pub type Batch = [[Quad; QUADS]; 2];

fn batch_of(points: &[Point]) -> Batch {
    [0, 1].map(|axis| std::array::from_fn(|quad| Quad::from_fn(|lane| points[4 * quad + lane][axis])))
}

/// The loss ℓ of four points at the base, and its derivatives by their two coordinates.
#[derive(Clone, Copy)]
pub struct Loss {
    pub value: Quad,
    pub gradient: [Quad; 2],
}

pub trait Objective {
    /// Chooses the points of the next step, and keeps whatever [`Self::loss`] must know about each. They may
    /// depend on the stack as it stands. `noise` is the sd of the blur that the schedule asks for.
    fn next_batch(&mut self, stack: &Stack, random: &mut Random, noise: f64) -> Batch;

    /// The loss of the latest batch's quad with this index, which the stack has carried to `z`.
    fn loss(&self, index: usize, z: [Quad; 2]) -> Loss;

    /// The constant c, by which each point's log-determinant counts.
    fn log_det_weight(&self) -> f32;

    /// The schedule's penalties, adapted to this objective.
    fn adapt(&self, penalties: Penalties) -> Penalties {
        penalties
    }
}

//! Distributions with exact samples and exact log-densities. Callers supply the randomness.

mod base;
mod cells;
mod ink;
mod lattice;
mod log_sum;
mod sampler;
mod saved;
mod shape;
mod slab;
mod source;
mod target;

pub use base::Base;
pub use cells::Cells;
pub use lattice::{POINTS as BATCH, QUADS};
pub use shape::Shape;
pub use source::{Dots, Source};
pub use target::Target;

/// The generator behind every sample. Its stream is the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    rand::SeedableRng::seed_from_u64(seed)
}

/// Shapes stay within the working square [−BOUND, BOUND]².
pub const BOUND: f64 = 4.0;

/// log √(2π)
const LOG_ROOT_TAU: f64 = 0.918_938_533_204_672_8;

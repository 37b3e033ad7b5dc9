//! Fitting a stack to a density or to a map. No clock and no threads: callers ask for steps.

mod gradient;
mod guard;
mod objective;
mod optimiser;
mod schedule;
mod tape;
mod trainer;
mod weights;

pub use crate::density::BATCH;
pub use gradient::Gradient;
pub use objective::*;
pub use schedule::{DEFAULT_RATE, Schedule, Settings};
pub use trainer::Trainer;
pub use weights::Weights;

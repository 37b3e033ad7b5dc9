//! How far a model is from its target.

mod bracket;
mod cells;
mod evaluator;
mod floors;
mod grid;
mod maps;
mod sampled;

pub use bracket::Bracket;
pub use cells::{cell_area, cell_centre, lattice};
pub use evaluator::{Distances, Evaluator, stretch};
pub use floors::Floors;
pub use grid::MassLattice;
pub use maps::MapErrors;
pub use sampled::{Estimate, HeldOutSamples, shortfall};

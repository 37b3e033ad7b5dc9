//! How far a model is from its target.

mod bracket;
mod cells;
mod floors;
mod grid;
mod maps;
mod sampled;
mod survey;

pub use bracket::Bracket;
pub use cells::{cell_area, cell_centre, lattice};
pub use floors::Floors;
pub use grid::MassGrid;
pub use maps::MapErrors;
pub use sampled::{Estimate, Yardstick, shortfall};
pub use survey::{Distances, Survey, stretch};

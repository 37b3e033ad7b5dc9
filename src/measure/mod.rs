//! How far a model is from its target.

mod bracket;
mod floors;
mod grid;
mod kl;
mod maps;
mod survey;

pub use bracket::Bracket;
pub use floors::Floors;
pub use grid::MassGrid;
pub use kl::{Estimate, Yardstick};
pub use maps::{MapErrors, lattice};
pub use survey::{Distances, Survey, stretch};

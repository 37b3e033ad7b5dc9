//! The proof, carried out: the flow that it builds, and each of its parts as a scene. docs/mathematics.md states them.

pub mod affine;
pub mod argument;
pub mod bend;
pub mod blur;
pub mod compact;
pub mod composition;
mod following;
mod overlays;
pub mod padding;
pub mod pieces;
pub mod staircase;
pub mod sup_norm;

pub mod triangular;
pub mod twist;
pub mod untrained;

const GROUP: &str = "The proof";

//! The proof, carried out: the flow that it builds, and each of its parts as a scene. docs/mathematics.md states them.

pub mod argument;
pub mod blur;
pub mod compact;
mod following;
pub mod pieces;
pub mod triangular;
pub mod twist;
pub mod untrained;

const GROUP: &str = "The proof";

//! The proof, carried out: the flow that it builds, and each of its parts as a scene. docs/mathematics.md states them.

pub mod argument;
mod following;
pub mod untrained;

const GROUP: &str = "The proof";

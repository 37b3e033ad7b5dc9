//! Small normalizing flows of the plane, trained fast enough to follow a hand.
//!
//! The crate is the inside of the `<warp-weft>` element. Its modules are public for its tests, and
//! are not yet a stable interface. docs/architecture.md says how they fit together.

pub mod app;
pub mod construct;
pub mod density;
pub mod draw;
pub mod exhibit;
pub mod flow;
pub mod measure;
pub mod scene;
pub mod train;
#[cfg(target_arch = "wasm32")]
mod web;

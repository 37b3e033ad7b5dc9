//! Small normalizing flows of the plane, trained fast enough to follow a hand.
//!
//! ```
//! let mut scene = warpweft::Scene::open("moons")?;
//! scene.train(500)?;
//! let samples = scene.sample(100, 1);
//! assert!(scene.log_density(&samples).iter().all(|value| value.is_finite()));
//! # Ok::<(), warpweft::Error>(())
//! ```
//!
//! [`Scene`], [`Shape`] and [`Error`] will keep working in later releases, though the weights that a seed
//! leads to may change. The hidden modules are the inside of the `<warp-weft>` element. They are public only
//! for its tests, and may change in any release. docs/architecture.md says how they fit together.

mod api;
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod construct;
#[doc(hidden)]
pub mod density;
#[doc(hidden)]
pub mod draw;
#[doc(hidden)]
pub mod exhibit;
#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod measure;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod train;
#[cfg(target_arch = "wasm32")]
mod web;

pub use api::{Error, Scene, Shape};

//! Charts, for the stage and the side panel.
//!
//! A [`Chart`] is plain data: two [`Axis`] values and some series. [`Chart::picture`] grows the axes to hold the
//! series, and has plotters draw it all into a [`super::Picture`].

mod axis;
mod backend;
mod chart;
mod panel;
mod plot;

pub use axis::Axis;
pub use chart::{Chart, Style};

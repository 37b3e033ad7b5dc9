//! Scene and time → a [`Picture`], which is plain data that canvas, SVG and PDF all paint. Nothing here keeps
//! a clock, or any state but spare memory.
//!
//! A [`TimedMap`] is a map of the plane that depends on time, paced by a [`Timeline`]. Stopped at one time it is a
//! [`MapAtTime`], and seen through a [`Camera`] it is a [`Pane`]. A [`StageLayout`] places panes and [`charts`] in
//! [`Subplot`]s of the stage, and draws them all.
//!
//! Sizes are given in two units that grow with the picture: [`Camera::pen`] for lines and dots, and [`Camera::em`]
//! for text.

pub mod charts;
mod marks;
mod numerals;
mod output;
mod paint;
mod stage;
pub mod ticks;
mod time;

pub use marks::grid::{GRID_REACH, square_grid_lines};
pub use marks::handles;
pub use marks::handles::{Handle, ShapeHandles};
pub use marks::heat::HeatMap;
pub use marks::layer;
pub use marks::outline::Outlines;
pub use marks::plane_axes::{Beside, PlaneAxes};
pub use marks::probe::Trace;
pub use marks::regions::draw_region;
pub use marks::tiles;
pub use numerals::rounded;
pub use output::qr::Qr;
pub use paint::curves::{arrow, circle, on_circle, sampled};
pub use paint::picture::{Align, Colour, Mark, Path, Picture, Raster};
pub use paint::text::{FONT, fitted, has_every_letter, text_width, wrapped};
pub use paint::theme::Theme;
pub use stage::area::Area;
pub use stage::camera::{Camera, Pixel};
pub use stage::filmstrip;
pub use stage::framing::{Framing, bulk_of_every_layer};
pub use stage::layout::{HeatMaps, Interaction, StageLayout, Subplot};
pub use stage::pane::{Detail, Pane};
pub use ticks::signed;
pub use time::instant::{BASE_CAPTION, MapAtTime, PlayedStack, SWAP_CAPTION, coupling_caption};
pub use time::timed::{TimedMap, UNMOVED};
pub use time::timeline::{Segment, Timeline, coupling_seconds};

//! Pictures and tables become ink. The browser decodes files; nothing here touches it.

mod binning;
mod column;
mod doubts;
mod layout;
mod picture;
mod reader;
mod records;
mod rounding;
mod table;

pub use picture::{Picture, ToneCurve};
pub use reader::TableReader;
pub use table::{Imported, Table};

/// The longer side of a newly imported shape.
const SPAN: f64 = 5.6;

/// The value that would stand at `rank` if these were sorted.
fn ranked(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

//! Pictures and tables become ink. The browser decodes files; nothing here touches it.
//!
//! A [`TableReader`] splits text into [records](records), works out their [layout](layout) from the first lines, and
//! keeps every number in a [`Table`]. Which of them make the target is a separate value, the [`Choices`]. The table
//! suggests some, and a person can change each of them without the file being read again.

mod arff;
mod background;
mod binning;
mod body;
mod choices;
mod column;
mod doubts;
mod json;
mod labels;
mod layout;
mod picture;
mod points;
mod printout;
mod reader;
mod records;
mod rounding;
mod sets;
mod table;

pub use choices::{Choices, Comma};
pub use picture::{Picture, PictureChoices};
pub(super) use points::Points;
pub use reader::TableReader;
pub use records::Record;
pub use sets::Set;
pub use table::{Imported, Table};

/// The longer side of a newly imported shape.
const SPAN: f64 = 5.6;

/// The value that would stand at `rank` if these were sorted.
fn ranked(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

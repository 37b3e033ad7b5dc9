//! Which of a table's numbers make the target, and what its names and values suggest.

use serde::{Deserialize, Serialize};

use super::column::Column;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    /// The line that names the columns.
    pub header: Option<usize>,
    /// The line on which the rows start.
    pub first_line: usize,
    /// The columns across and up, by their places in [`Table::names`](super::Table::names).
    pub columns: [usize; 2],
    /// One of [`Table::sets`](super::Table::sets), or `None` for every row.
    pub set: Option<usize>,
    /// Whether a unit is as long on both axes. Otherwise the points are stretched to fill a square.
    pub one_scale: bool,
    pub keep_outliers: bool,
    /// What the comma in `1,234` marks, where the table gives nothing to go by.
    pub comma: Option<Comma>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comma {
    Decimals,
    Thousands,
}

/// The names of the coordinate across and of the one up.
const AXES: [[&[&str]; 2]; 3] = [
    [&["longitude", "lon", "long", "lng", "decimallongitude"], &["latitude", "lat", "decimallatitude"]],
    [&["easting"], &["northing"]],
    [&["x"], &["y"]],
];

/// What a numeric column seems to hold, from the best for an axis to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Measurement,
    Label,
    Identifier,
    Constant,
}

fn words(name: &str) -> Vec<String> {
    name.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn role(column: &Column, name: &str) -> Role {
    let is_named_so = matches!(name, "" | "#" | "Unnamed: 0")
        || words(name).last().is_some_and(|word| ["id", "index", "row", "rownames"].contains(&word.as_str()));
    if !column.varies() {
        Role::Constant
    } else if column.groups().is_some() {
        Role::Label
    } else if column.counts_rows() || is_named_so && column.is_whole() {
        Role::Identifier
    } else {
        Role::Measurement
    }
}

/// The two columns that are named as coordinates, as in `lat` or `x (m)`, with the one across first.
fn named_axes(names: &[&str]) -> Option<[usize; 2]> {
    let find = |known: &[&str]| {
        let is_axis = |name: &&str| matches!(&words(name.split(['(', '[']).next().unwrap_or(name))[..], [word] if known.contains(&word.as_str()));
        names.iter().position(is_axis)
    };
    AXES.iter().find_map(|[across, up]| Some([find(across)?, find(up)?]))
}

/// The columns named as coordinates, or else the two that look most like measurements, in the table's order.
pub(super) fn suggested_columns(columns: &[&Column], names: &[&str]) -> [usize; 2] {
    named_axes(names).unwrap_or_else(|| {
        let mut places: Vec<usize> = (0..columns.len()).collect();
        places.sort_by_cached_key(|&place| role(columns[place], names[place]));
        [places[0].min(places[1]), places[0].max(places[1])]
    })
}

/// Whether two columns seem to be coordinates in one unit.
pub(super) fn are_coordinates(columns: [&Column; 2], names: [&str; 2]) -> bool {
    // The span of a column is not known until its commas have a meaning.
    columns.iter().all(|column| column.first_doubtful.is_none())
        && have_one_unit(names, columns.map(Column::span))
}

/// Whether columns are named as coordinates, or only by number as `x1` and `x2` are, and neither spans eight times as
/// much as the other.
pub(super) fn have_one_unit(names: [&str; 2], [width, height]: [f64; 2]) -> bool {
    let [across, up] = names.map(|name| name.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    (named_axes(&names).is_some() || across == up) && width.max(height) < 8.0 * width.min(height)
}

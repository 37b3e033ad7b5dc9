//! Several named sets of points in one table: one under another with a label, or side by side under their names.

use super::Record;
use super::column::Column;

#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub name: String,
    pub(super) members: Members,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Members {
    /// The rows that have one label in the column at this position.
    Rows { position: usize, label: usize },
    /// Two of the numeric columns.
    Columns([usize; 2]),
}

/// A set for each label of each column that groups the rows.
pub(super) fn by_label(columns: &[Column]) -> impl Iterator<Item = Set> {
    let labelled =
        columns.iter().enumerate().filter_map(|(position, column)| Some((position, column.groups()?)));
    labelled.flat_map(|(position, labels)| {
        let set = move |(label, name): (usize, &String)| Set {
            name: name.clone(),
            members: Members::Rows { position, label },
        };
        labels.recurring().map(set)
    })
}

/// The name of the set over each column, if the header repeats its names and the line above tells them apart.
pub(super) fn headings<'a>(above: &'a Record, header: &Record) -> Option<Vec<&'a str>> {
    // A spreadsheet writes a merged cell once, and leaves the rest of it empty.
    let mut heading = "";
    let fill = |position: usize| {
        heading = above.fields.get(position).filter(|cell| !cell.is_empty()).map_or(heading, String::as_str);
        heading
    };
    let headings: Vec<&str> = (0..header.fields.len()).map(fill).collect();
    let names = &header.fields;
    let repeats =
        |at: usize| (0..at).any(|earlier| names[earlier] == names[at] && headings[earlier] != headings[at]);
    (0..names.len()).any(|at| !names[at].is_empty() && repeats(at)).then_some(headings)
}

/// A set for each heading over two numeric columns or more. `numeric` holds those columns' positions.
pub(super) fn by_heading(headings: &[&str], numeric: &[usize]) -> Vec<Set> {
    let heading = |index: usize| headings.get(*numeric.get(index)?).copied();
    let set = |index: usize| {
        let name = heading(index).filter(|name| !name.is_empty())?;
        let is_first = index == 0 || heading(index - 1) != Some(name);
        (is_first && heading(index + 1) == Some(name))
            .then(|| Set { name: name.into(), members: Members::Columns([index, index + 1]) })
    };
    (0..numeric.len()).filter_map(set).collect()
}

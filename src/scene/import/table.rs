//! A table's numeric columns, of which any two make a target.

use super::binning::{Range, binned};
use super::column::Column;
use crate::density::Shape;

pub struct Table {
    columns: Vec<Column>,
    lines: Vec<u32>,
    default_columns: [usize; 2],
    /// What the user should know of how it was read.
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Imported {
    pub shape: Shape,
    pub columns: [String; 2],
    /// How many rows the shape holds.
    pub rows: usize,
    /// Rows without a number in both columns.
    pub skipped: usize,
    pub first_skipped: Option<usize>,
    /// Rows left out because they lie so far away that the rest would shrink to a dot.
    pub outliers: usize,
    pub first_outlier: Option<usize>,
}

impl Table {
    pub(super) fn new(mut columns: Vec<Column>, lines: Vec<u32>, warnings: Vec<String>) -> Self {
        let indices = columns[..columns.len() - 2].iter().take_while(|column| column.is_index()).count();
        for (index, column) in columns.iter_mut().enumerate().filter(|(_, column)| column.name.is_empty()) {
            column.name = format!("column {}", index + 1);
        }
        let mut varying = (indices..columns.len()).filter(|&index| columns[index].varies());
        let default_columns = varying.next().zip(varying.next()).map_or([indices, indices + 1], Into::into);
        Self { columns, lines, default_columns, warnings }
    }

    /// The names of the numeric columns.
    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The first two numeric columns, ignoring a row index, and a constant column if two others vary.
    pub fn default_columns(&self) -> [usize; 2] {
        self.default_columns
    }

    /// The target made from two columns, given by their places in [`Table::names`].
    pub fn ink(&self, columns: [usize; 2]) -> Result<Imported, String> {
        let [Some(x), Some(y)] = columns.map(|index| self.columns.get(index)) else {
            return Err(format!("The table has only {} numeric columns.", self.columns.len()));
        };
        if let Some(doubt) = x.doubt.as_ref().or(y.doubt.as_ref()) {
            return Err(doubt.clone());
        }
        let point = |row: usize| [x, y].map(|column| column.values.get(row).copied().unwrap_or(f64::NAN));
        let (complete, skipped): (Vec<usize>, Vec<usize>) =
            (0..self.lines.len()).partition(|&row| !point(row).iter().any(|value| value.is_nan()));
        let bulk = |column: &Column| {
            Range::around_bulk(complete.iter().map(|&row| column.values[row]).collect(), &column.name)
        };
        let ranges = [bulk(x)?, bulk(y)?];
        let (kept, outliers): (Vec<usize>, Vec<usize>) = complete
            .iter()
            .partition(|&&row| ranges[0].holds(x.values[row]) && ranges[1].holds(y.values[row]));
        let columns = [x.name.clone(), y.name.clone()];
        let first_line = |rows: &[usize]| rows.first().map(|&row| self.lines[row] as usize);
        Ok(Imported {
            shape: binned(kept.iter().map(|&row| point(row)).collect(), ranges, columns.clone())?,
            columns,
            rows: kept.len(),
            skipped: skipped.len(),
            first_skipped: first_line(&skipped),
            outliers: outliers.len(),
            first_outlier: first_line(&outliers),
        })
    }
}

//! What the first lines tell of a table: its delimiter, its header and where its data start.

use super::column::{is_missing, is_number};
use super::doubts::{is_header_of_years, one_column};
use super::records::{Record, Splitter, comment};

/// Commas come last, because they also turn up inside the numbers of the other formats.
const DELIMITERS: [u8; 5] = *b"\t;| ,";

pub(super) struct Layout {
    pub delimiter: u8,
    pub names: Vec<String>,
    pub first_line: usize,
    pub warning: Option<String>,
}

fn numbers(record: &Record) -> usize {
    record.fields.iter().filter(|field| is_number(field)).count()
}

/// Whether a comma-separated row was cut at another delimiter inside one of its text cells.
fn is_misread_csv(record: &Record, delimiter: u8) -> bool {
    let is_stray = |field: &String| field.contains(',') && !field.contains(' ') && !is_number(field);
    numbers(record) >= 2
        && record
            .fields
            .iter()
            .any(|field| delimiter != b',' && field.contains(",\"") || delimiter == b' ' && is_stray(field))
}

impl Layout {
    pub fn of(lines: &[(usize, String)]) -> Result<Self, String> {
        let readings = DELIMITERS.map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let records = lines.iter().filter_map(|(line, text)| splitter.split(*line, text));
            (delimiter, records.filter(|record| !is_misread_csv(record, delimiter)).collect::<Vec<_>>())
        });
        let is_data = |record: &&Record| numbers(record) >= 2;
        let score = |records: &[Record]| records.iter().filter(is_data).count();
        let best = readings.iter().map(|(_, records)| score(records)).max().unwrap_or(0);
        let (delimiter, records) =
            readings.iter().find(|(_, records)| 2 * score(records) > best).ok_or(TOO_FEW_COLUMNS)?;

        let rows = || records.iter().filter(is_data);
        let typical = rows().nth(score(records) / 2).ok_or(TOO_FEW_COLUMNS)?;
        // pandas heads unnamed columns with their positions.
        let counts_columns = |record: &Record| {
            record.fields[0].is_empty()
                && !typical.fields[0].is_empty()
                && record.fields[1..].iter().zip(0..).all(|(name, index)| name.parse() == Ok(index))
        };
        let is_row = |record: &Record| {
            // Titles may hold numbers too, but not in just the places where the data do.
            let fits = |(cell, typical): (&String, &String)| {
                !is_number(typical) || is_number(cell) || is_missing(cell)
            };
            numbers(record) >= 2
                && !counts_columns(record)
                && record.fields.iter().zip(&typical.fields).all(fits)
        };
        let first = records.iter().find(|record| is_row(record)).unwrap_or(typical);
        let is_header = |record: &Record| {
            let words =
                record.fields.iter().filter(|cell| !is_missing(cell) && !cell.starts_with(['(', '[']));
            let is_flawed_row =
                numbers(record) > 0 && !counts_columns(record) && numbers(record) + 1 >= numbers(typical);
            words.count() >= 2 && !is_flawed_row
        };
        let mut header = records.iter().rfind(|record| record.line < first.line && is_header(record));
        let below_header = |record: &&Record| header.is_none_or(|header| header.line < record.line);
        let wide: Vec<&Record> = rows().filter(below_header).collect();
        let top = wide.iter().position(|record| record.fields.len() >= typical.width()).unwrap_or(0);
        if let [top, later @ ..] = &wide[top..]
            && header.is_none_or(|header| header.width() != top.width())
            && is_header_of_years(top, later)?
        {
            header = Some(top);
        }
        let first = records
            .iter()
            .find(|record| is_row(record) && header.is_none_or(|header| header.line < record.line))
            .unwrap_or(first);
        let commented = || {
            let (line, text) =
                lines.iter().rfind(|(line, text)| *line < first.line && comment(text).is_some())?;
            let record = Splitter::new(*delimiter).split(*line, comment(text)?)?;
            (record.fields.len() == typical.fields.len()).then_some(record.fields)
        };
        let mut names = header.map(|header| header.fields.clone()).or_else(commented).unwrap_or_default();

        let warning = if *delimiter == b',' && names.is_empty() {
            one_column(records, lines, first.line)?
        } else {
            None
        };

        // R leaves its column of row names out of the header.
        let has_row_names = !is_number(&first.fields[0]) || first.fields[0] == "1";
        if names.len() + 1 == typical.width() && has_row_names {
            names.insert(0, String::new());
        }
        if *delimiter == b',' && header.is_some() && names.len() < typical.width() {
            return Err(format!(
                "Line {} has {} fields but the header has {}. If commas mark decimals, put semicolons between the columns.",
                typical.line,
                typical.width(),
                names.len()
            ));
        }
        if names.is_empty() || *delimiter == b' ' && names.len() != typical.fields.len() {
            names = (1..=typical.fields.len()).map(|column| format!("column {column}")).collect();
        }
        let after_header = header.map_or(0, |header| header.line);
        let opening = records.iter().find(|record| {
            record.line > after_header && numbers(record) > 0 && record.fields.len() >= typical.width()
        });
        Ok(Self { delimiter: *delimiter, names, first_line: opening.unwrap_or(first).line, warning })
    }
}

pub(super) const TOO_FEW_COLUMNS: &str = "The table needs two columns of numbers, with one point a row. \
    Separate the columns by commas, semicolons, tabs or spaces, and keep units out of the cells.";

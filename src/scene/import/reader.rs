//! Reads a table a piece at a time, so that the page can respond between pieces.

use std::mem::take;

use super::Table;
use super::column::{Column, is_number};
use super::layout::{Layout, TOO_FEW_COLUMNS};
use super::records::{Record, Splitter};

const MAX_ROWS: usize = 1_000_000;
/// At ten bytes a cell, a million rows of these take 320 MB.
const MAX_COLUMNS: usize = 32;
/// How many lines are held back to work out the layout.
const HEAD_LINES: usize = 500;
/// Split into fields, text takes many times its size, so neither a row nor the lines held back may grow freely.
const MAX_ROW_BYTES: usize = 1_000_000;
const HEAD_BYTES: usize = 3 * MAX_ROW_BYTES;

#[derive(Default)]
pub struct TableReader {
    only_counts: bool,
    partial_line: String,
    after_return: bool,
    lines_read: usize,
    head: Vec<(usize, String)>,
    head_bytes: usize,
    body: Option<Body>,
}

struct Body {
    only_counts: bool,
    splitter: Splitter,
    /// The size of the row that is being read, which may take several lines.
    row_bytes: usize,
    rows: usize,
    columns: Vec<Column>,
    columns_with_numbers: usize,
    /// The line on which each row starts.
    lines: Vec<u32>,
    warning: Option<String>,
}

impl TableReader {
    /// A reader that keeps no rows. Fed the text first, it refuses too long a table quickly and in little memory.
    pub fn counting() -> Self {
        Self { only_counts: true, ..Self::default() }
    }

    /// Takes the next piece of the text, cut anywhere.
    pub fn feed(&mut self, mut text: &str) -> Result<(), String> {
        while !text.is_empty() {
            if take(&mut self.after_return) {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
            let end = text.bytes().position(|byte| matches!(byte, b'\r' | b'\n'));
            let (content, rest) = text.split_at(end.unwrap_or(text.len()));
            if self.partial_line.len() + content.len() > MAX_ROW_BYTES {
                let line = self.lines_read + 1;
                return Err(format!(
                    "Line {line} is longer than the limit of 1 MB. A table has one point a row."
                ));
            }
            self.partial_line.push_str(content);
            let Some(next) = rest.get(1..) else { break };
            self.after_return = rest.starts_with('\r');
            text = next;
            self.end_line()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Table, String> {
        self.end_line()?;
        let Body { splitter, mut columns, lines, warning, .. } =
            self.body.map_or_else(|| Body::new(&self.head, self.only_counts), Ok)?;
        if let Some(record) = splitter.unfinished {
            return Err(never_closed(&record));
        }
        let left_out = columns.iter().find(|column| column.is_left_out).map(|Column { name, .. }| {
            format!(
                "Only the first {MAX_COLUMNS} columns of numbers can be chosen. \
                 To use “{name:.40}” or a later one, move it further left."
            )
        });
        columns.retain(Column::is_numeric);
        if columns.len() < 2 {
            return Err(TOO_FEW_COLUMNS.into());
        }
        let marks = [0, 1].map(|mark| columns.iter().any(|column| column.marks[mark]));
        columns.iter_mut().for_each(|column| column.settle(marks, &lines));
        Ok(Table::new(columns, lines, warning.into_iter().chain(left_out).collect()))
    }

    fn end_line(&mut self) -> Result<(), String> {
        let mut line = take(&mut self.partial_line);
        line.push('\n');
        // Control-Z ends some old text files.
        self.read_line(line.trim_start_matches(['\u{feff}', '\u{1a}']))?;
        line.clear();
        self.partial_line = line;
        Ok(())
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        self.lines_read += 1;
        if let Some(body) = &mut self.body {
            return body.read(self.lines_read, line);
        }
        if line.contains(|letter| letter < '\t') {
            return Err("This looks like a workbook or another file that is not UTF-8 text. \
                        Save the sheet as “CSV UTF-8”, or copy its cells and paste them here."
                .into());
        }
        self.head.push((self.lines_read, line.to_owned()));
        self.head_bytes += line.len();
        let is_full = self.head.len() > 16 * HEAD_LINES || self.head_bytes > HEAD_BYTES;
        if self.head.len() >= HEAD_LINES && self.head.len().is_power_of_two() || is_full {
            // A long preamble may hold no data yet, so a failure waits for more lines.
            match Body::new(&self.head, self.only_counts) {
                Err(message) if is_full => return Err(message),
                body => self.body = body.ok(),
            }
        }
        Ok(())
    }
}

fn never_closed(record: &Record) -> String {
    format!("A quotation mark on line {} is never closed. Close it or remove it.", record.line)
}

impl Body {
    fn new(head: &[(usize, String)], only_counts: bool) -> Result<Self, String> {
        let Layout { delimiter, names, first_line, warning } = Layout::of(head)?;
        let mut body = Self {
            only_counts,
            splitter: Splitter::new(delimiter),
            row_bytes: 0,
            rows: 0,
            columns: names.into_iter().map(Column::named).collect(),
            columns_with_numbers: 0,
            lines: Vec::new(),
            warning,
        };
        head.iter()
            .filter(|(line, _)| *line >= first_line)
            .try_for_each(|(line, text)| body.read(*line, text))?;
        Ok(body)
    }

    fn read(&mut self, line: usize, text: &str) -> Result<(), String> {
        if self.only_counts {
            self.rows += usize::from(self.splitter.ends_record(line, text));
        } else if let Some(record) = self.splitter.split(line, text) {
            self.keep(&record);
            self.rows += 1;
        }
        self.row_bytes = if self.splitter.unfinished.is_some() { self.row_bytes + text.len() } else { 0 };
        match &self.splitter.unfinished {
            Some(record) if self.row_bytes > MAX_ROW_BYTES => Err(never_closed(record)),
            _ if self.rows > MAX_ROWS => {
                Err("The table has more than 1,000,000 rows. Import a sample of them.".into())
            }
            _ => Ok(()),
        }
    }

    fn keep(&mut self, record: &Record) {
        self.lines.push(record.line as u32);
        // With a field too many or too few, no cell is sure to be in its column, so the row is skipped.
        let is_shifted = match self.splitter.delimiter {
            b' ' => record.fields.iter().take_while(|field| *field != "#").count() != self.columns.len(),
            b',' => record.width() > self.columns.len(),
            _ => false,
        };
        if is_shifted {
            return;
        }
        for (column, cell) in self.columns.iter_mut().zip(&record.fields) {
            let was_empty = column.values.is_empty();
            if !was_empty || self.columns_with_numbers < MAX_COLUMNS {
                column.read(self.rows, cell);
                self.columns_with_numbers += usize::from(was_empty && !column.values.is_empty());
            } else if !column.is_left_out {
                column.is_left_out = is_number(cell);
            }
        }
    }
}

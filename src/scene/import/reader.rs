//! Reads a table a piece at a time, so that the page can respond between pieces.

use std::mem::take;

use super::body::{Body, MAX_ROW_BYTES};
use super::{Table, json};

/// How many lines, and how many bytes of them, are held back to work out the layout.
const HEAD_LINES: usize = 500;
const HEAD_BYTES: usize = 3 * MAX_ROW_BYTES;

#[derive(Default)]
pub struct TableReader {
    only_counts: bool,
    opening: Opening,
    /// The first line in which the decoder met bytes that were not UTF-8.
    garbled_line: Option<usize>,
    partial_line: String,
    after_return: bool,
    lines_read: usize,
    head: Vec<(usize, String)>,
    head_bytes: usize,
    body: Option<Body>,
}

/// What the text's first letter says of its kind.
#[derive(Default)]
enum Opening {
    #[default]
    Unknown,
    /// It opens with a bracket or a code fence, and is held back whole in case it is JSON.
    Bracket(String),
    Lines,
}

impl TableReader {
    /// A reader that keeps no rows. Fed the text first, it refuses too long a table quickly and in little memory.
    pub fn counting() -> Self {
        Self { only_counts: true, ..Self::default() }
    }

    /// Takes the next piece of the text, cut anywhere.
    pub fn feed(&mut self, text: &str) -> Result<(), String> {
        let content = text.trim_start_matches('\u{feff}').trim_start();
        match &mut self.opening {
            Opening::Unknown if content.starts_with(['[', '{', '`']) => {
                self.opening = Opening::Bracket(String::new());
                let (blank, content) = text.split_at(text.len() - content.len());
                self.feed_lines(blank)?;
                self.feed(content)
            }
            Opening::Bracket(held) if held.len() + text.len() <= json::MAX_BYTES => {
                held.push_str(text);
                Ok(())
            }
            Opening::Bracket(held) => {
                let held = take(held) + text;
                if json::holds_objects(&held) {
                    return Err("This JSON is larger than the limit of 4 MB. Save its points as CSV.".into());
                }
                self.opening = Opening::Lines;
                self.feed_lines(&held)
            }
            _ => {
                if !content.is_empty() {
                    self.opening = Opening::Lines;
                }
                self.feed_lines(text)
            }
        }
    }

    fn feed_lines(&mut self, mut text: &str) -> Result<(), String> {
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
        if let Opening::Bracket(held) = take(&mut self.opening) {
            match json::rows(&held)? {
                Some(rows) => return Self::of_rows(rows)?.finish(),
                None => self.feed_lines(&held)?,
            }
        }
        self.end_line()?;
        let body = self.body.map_or_else(|| Body::new(&self.head, self.only_counts), Ok)?;
        let mut table = match body.transposed(&self.head) {
            Some(rows) => {
                let mut table = Self::of_rows(rows)?.finish()?;
                table.warnings.push(
                    "The file has a few long rows, so each of its columns was read as one point.".into(),
                );
                table
            }
            None => body.finish()?,
        };
        table.warnings.extend(self.garbled_line.map(|line| {
            format!(
                "Line {line} has characters that are not UTF-8, which show as \u{fffd}. \
                 Save the file as “CSV UTF-8” to keep them."
            )
        }));
        Ok(table)
    }

    /// A reader that has been fed these rows of cells.
    fn of_rows(rows: Vec<Vec<String>>) -> Result<Self, String> {
        let mut reader = Self::default();
        let quoted =
            |cell: &String| format!("\"{}\"", cell.replace(char::is_control, " ").replace('"', "\"\""));
        for row in rows {
            reader.feed_lines(&(row.iter().map(quoted).collect::<Vec<_>>().join("\t") + "\n"))?;
        }
        Ok(reader)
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
        if self.garbled_line.is_none() && !line.is_ascii() && line.contains(char::REPLACEMENT_CHARACTER) {
            self.garbled_line = Some(self.lines_read);
        }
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

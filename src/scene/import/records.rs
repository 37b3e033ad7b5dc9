//! Lines of text become records of fields.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

pub(super) struct Record {
    pub line: usize,
    pub fields: Vec<String>,
}

pub(super) struct Splitter {
    /// A space stands for any run of white space.
    pub delimiter: u8,
    csv: Reader,
    field: Vec<u8>,
    /// A record whose quoted field runs on past the end of a line.
    pub unfinished: Option<Record>,
}

/// The words of a `#` comment. A spreadsheet's `#N/A` or `#DIV/0!` is a cell.
pub(super) fn comment(line: &str) -> Option<&str> {
    let rest = line.trim_start().trim_start_matches('"').strip_prefix('#')?;
    let errors = ["N/A", "DIV/0", "VALUE!", "REF!", "NUM!", "NAME?"];
    (!errors.iter().any(|error| rest.starts_with(error))).then_some(rest)
}

fn is_ignored(line: &str) -> bool {
    line.starts_with("```") || line.trim().is_empty() || comment(line).is_some()
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let csv = ReaderBuilder::new().delimiter(delimiter).build();
        Self { delimiter, csv, field: Vec::new(), unfinished: None }
    }

    /// Whether this line ends a record. Unless a quotation runs on, that is seen without splitting it.
    pub fn ends_record(&mut self, line: usize, text: &str) -> bool {
        let is_balanced =
            || !text.contains('"') || text.bytes().filter(|&byte| byte == b'"').count() % 2 == 0;
        if self.unfinished.is_none() && text.bytes().any(|byte| byte.is_ascii_digit()) && is_balanced() {
            return !is_ignored(text);
        }
        self.split(line, text).is_some()
    }

    /// The record that this line ends, unless it is a comment or empty. `text` ends in a newline.
    pub fn split(&mut self, line: usize, text: &str) -> Option<Record> {
        if self.unfinished.is_none() && is_ignored(text) {
            return None;
        }
        let mut record = self.unfinished.take().unwrap_or(Record { line, fields: Vec::new() });
        let spaced =
            (self.delimiter == b' ').then(|| text.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
        let (mut input, mut output) = (spaced.as_deref().unwrap_or(text).as_bytes(), [0; 64]);
        while !input.is_empty() {
            let (result, read, written) = self.csv.read_field(input, &mut output);
            input = &input[read..];
            self.field.extend(&output[..written]);
            if let ReadFieldResult::Field { record_end } = result {
                record.fields.push(String::from_utf8_lossy(&self.field).trim().trim_matches('"').to_owned());
                self.field.clear();
                if record_end {
                    return (record.width() > 0).then_some(record);
                }
            }
        }
        self.unfinished = Some(record);
        None
    }
}

impl Record {
    /// How many fields there are, up to the last that holds anything.
    pub fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }
}

//! Points in JSON: a list of rows, one row a line, or an object of columns.

use serde_json::{Deserializer, Value};

/// Parsed, JSON takes many times the room of its text, and it cannot be read a piece at a time.
pub(super) const MAX_BYTES: usize = 4_000_000;
/// An object with more fields than this is no row of a table.
const MAX_NAMES: usize = 256;

const NO_POINTS: &str = "This JSON holds neither a scene, which has \"version\": 1, nor a list of points. \
    Write points as [[1, 2], [3, 4]] or [{\"x\": 1, \"y\": 2}, …], or save them as CSV.";

/// Whether the text starts with an object or a list of them, which no other kind of table does.
pub(super) fn holds_objects(text: &str) -> bool {
    text.trim_start_matches(|letter: char| letter == '[' || letter.is_whitespace()).starts_with('{')
}

/// The rows of cells, with any names first. `None` if the text is not JSON and may be another kind of table.
pub(super) fn rows(text: &str) -> Result<Option<Vec<Vec<String>>>, String> {
    // Text that is copied from a chat may come in a code fence.
    let fenced = text.strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    let text = fenced.map_or(text, |(_, code)| code.trim_end().trim_end_matches('`'));
    let values: Vec<Value> = match Deserializer::from_str(text).into_iter().collect() {
        Ok(values) => values,
        Err(error) if holds_objects(text) => return Err(format!("This is not valid JSON: {error}.")),
        Err(_) => return Ok(None),
    };
    let rows = match &values[..] {
        [Value::Array(rows)] => from_rows(rows),
        [Value::Object(columns)] => from_columns(columns),
        lines => from_rows(lines),
    };
    rows.map(Some).ok_or_else(|| NO_POINTS.into())
}

/// A list or an object within a row is no cell.
fn cell(value: Option<&Value>) -> String {
    match value {
        Some(Value::String(text)) => text.clone(),
        Some(value @ (Value::Number(_) | Value::Bool(_))) => value.to_string(),
        _ => "null".into(),
    }
}

fn from_rows(rows: &[Value]) -> Option<Vec<Vec<String>>> {
    if rows.first()?.is_array() {
        let cells = |row: &Value| Some(row.as_array()?.iter().map(Some).map(cell).collect());
        return rows.iter().map(cells).collect();
    }
    // The names are those of the fullest row, since a missing value may be left out with its name.
    let fullest = rows.iter().rev().filter_map(Value::as_object).max_by_key(|row| row.len())?;
    let names: Vec<String> = fullest.keys().cloned().collect();
    let cells = |row: &Value| names.iter().map(|name| cell(row.get(name))).collect();
    let fits = names.len() <= MAX_NAMES && names.len() * rows.len() <= MAX_BYTES;
    fits.then(|| [names.clone()].into_iter().chain(rows.iter().map(cells)).collect())
}

/// A column is a list, or an object by row as pandas writes it.
fn from_columns(fields: &serde_json::Map<String, Value>) -> Option<Vec<Vec<String>>> {
    fn items(value: &Value) -> Option<Vec<&Value>> {
        let by_row = || value.as_object().map(|rows| rows.values().collect());
        value.as_array().map(|items| items.iter().collect()).or_else(by_row)
    }
    let (names, columns): (Vec<String>, Vec<Vec<&Value>>) =
        fields.iter().filter_map(|(name, value)| Some((name.clone(), items(value)?))).unzip();
    if let [only] = &names[..] {
        return from_rows(fields[only].as_array()?);
    }
    let length = columns.first()?.len();
    let row = |index: usize| columns.iter().map(|column| cell(Some(column[index]))).collect();
    let is_table = columns.iter().all(|column| column.len() == length);
    is_table.then(|| [names].into_iter().chain((0..length).map(row)).collect())
}

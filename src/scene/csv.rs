//! Rows of CSV that a spreadsheet cannot take for formulas.

use csv_core::{Terminator, WriterBuilder};

/// One line of CSV, with its ending. Text that starts as a formula does gets an apostrophe before it.
pub fn csv_row(cells: &[impl AsRef<str>]) -> String {
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).build();
    let cells: Vec<String> = cells.iter().map(|cell| defused(cell.as_ref())).collect();
    // Quoting at most doubles a cell, and adds two quotes and a separator.
    let mut line = vec![0; cells.iter().map(|cell| 2 * cell.len() + 3).sum::<usize>() + 4];
    let mut end = 0;
    for (place, cell) in cells.iter().enumerate() {
        if place > 0 {
            end += writer.delimiter(&mut line[end..]).1;
        }
        end += writer.field(cell.as_bytes(), &mut line[end..]).2;
    }
    end += writer.terminator(&mut line[end..]).1;
    String::from_utf8_lossy(&line[..end]).into()
}

/// Some spreadsheets split at semicolons, tabs or line breaks whatever the quotes say, so each part is guarded.
fn defused(cell: &str) -> String {
    if cell.parse::<f64>().is_ok_and(f64::is_finite) {
        return cell.into();
    }
    let guard = |part: &str| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive([';', ',', '\t', '\n', '\r']).map(guard).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_be_a_formula() {
        let row = super::csv_row(&["=1+1", " @x", "a;=b", "-1.5", "Ng, \"Al\"", ""]);
        assert_eq!(row, "'=1+1,' @x,a;'=b,-1.5,\"Ng, \"\"Al\"\"\",\r\n");
    }
}

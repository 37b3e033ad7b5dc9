//! First lines that can be read in two ways: years as names, and commas that may mark decimals.

use super::column::is_number;
use super::records::Record;

fn year(cell: &str) -> Option<i32> {
    cell.parse().ok().filter(|year| (1800..=2100).contains(year))
}

/// Whether the numbers in `first` are years that name its columns, as in `country,2019,2020`.
pub(super) fn is_header_of_years(first: &Record, later: &[&Record]) -> Result<bool, String> {
    let places: Vec<usize> = (0..first.fields.len()).filter(|&at| is_number(&first.fields[at])).collect();
    let year_at = |record: &Record, at: usize| year(record.fields.get(at)?);
    let gap = |pair: &[usize]| Some(year_at(first, pair[1])? - year_at(first, pair[0])?);
    let runs =
        |way: i32| places.windows(2).all(|pair| gap(pair).is_some_and(|gap| (1..=50).contains(&(way * gap))));
    let is_column_of_years =
        |&at: &usize| 10 * later.iter().filter_map(|row| year_at(row, at)).count() >= 9 * later.len();
    if !(runs(1) || runs(-1)) || places.iter().any(is_column_of_years) {
        return Ok(false);
    }
    let alike = later.iter().filter(|row| places.iter().all(|&at| year_at(row, at).is_some())).count();
    if 10 * alike <= later.len() {
        return Ok(true);
    }
    Err(format!(
        "Line {} could be a header of years or a row of data. Give the columns names with a letter in them.",
        first.line
    ))
}

/// For comma-separated records without a header, whose rows start on `first_line`: if every row could be one
/// number, either a refusal or, where nothing else points that way, a warning.
pub(super) fn one_column(
    records: &[Record],
    lines: &[(usize, String)],
    first_line: usize,
) -> Result<Option<String>, String> {
    let text = |record: &Record| lines[record.line - 1].1.trim();
    let (above, rows) = records.split_at(records.partition_point(|record| record.line < first_line));
    let (cut, whole): (Vec<&Record>, Vec<&Record>) = rows.iter().partition(|row| row.fields.len() > 1);
    let Some(example) = cut.first().filter(|_| cut.iter().all(|row| is_number(text(row)))) else {
        return Ok(None);
    };
    let is_padded = |cell: &str| cell.len() > 1 && cell.starts_with('0');
    let has_fraction = |row: &&Record| row.fields[0] == "-0" || is_padded(&row.fields[1]);
    let has_one_name = above.last().is_some_and(|record| record.fields.len() == 1);
    let lone = whole.iter().filter(|row| is_number(text(row))).count();
    let doubt = format!("“{:.40}” on line {} could be one number or two.", text(example), example.line);
    if has_one_name || cut.iter().any(has_fraction) || 20 * lone > cut.len() {
        return Err(format!(
            "{doubt} If the comma marks decimals or thousands, the table needs a second column. \
             If it parts two columns, put a header such as “x,y” above them."
        ));
    }
    Ok(Some(format!("{doubt} Such commas were taken to part two columns, not to mark decimals.")))
}

//! First lines that can be read in two ways: numbers as names, and commas that may mark decimals.

use super::column::is_number;
use super::records::Record;

/// What was doubtful about a table's layout, in words for the user.
#[derive(Default)]
pub(super) struct Doubts {
    /// Readings that are probably right.
    pub warnings: Vec<String>,
    /// A reading that is as likely to be wrong.
    pub question: Option<String>,
}

fn year(cell: &str) -> Option<i32> {
    cell.parse().ok().filter(|year| (1800..=2100).contains(year))
}

impl Doubts {
    /// Whether the numbers in `first` are years that name its columns, as in `country,2019,2020`.
    pub fn is_header_of_years(&mut self, first: &Record, later: &[&Record]) -> bool {
        let places: Vec<usize> = (0..first.fields.len()).filter(|&at| is_number(&first.fields[at])).collect();
        let year_at = |record: &Record, at: usize| year(record.fields.get(at)?);
        let gap = |pair: &[usize]| Some(year_at(first, pair[1])? - year_at(first, pair[0])?);
        let runs = |way: i32| {
            places.windows(2).all(|pair| gap(pair).is_some_and(|gap| (1..=50).contains(&(way * gap))))
        };
        let is_column_of_years =
            |&at: &usize| 10 * later.iter().filter_map(|row| year_at(row, at)).count() >= 9 * later.len();
        if !(runs(1) || runs(-1)) || places.iter().any(is_column_of_years) {
            return false;
        }
        let alike = later.iter().filter(|row| places.iter().all(|&at| year_at(row, at).is_some())).count();
        if 10 * alike > later.len() {
            self.question = Some(format!("Line {} could be a header of years or a row of data.", first.line));
        }
        self.question.is_none()
    }

    /// Whether `first` is the header `0,1,…` that pandas gives unnamed columns. It is taken for one above decimals.
    pub fn is_header_of_positions(&mut self, first: &Record, later: &[&Record]) -> bool {
        if !first.counts_from(0) {
            return false;
        }
        let has_decimals =
            |row: &&&Record| row.fields.iter().filter(|cell| cell.contains(['.', ','])).count() >= 2;
        let is_header = 2 * later.iter().filter(has_decimals).count() > later.len();
        self.warnings.push(format!(
            "Line {} counts from 0, as the header of unnamed columns does in pandas. It was taken for {}.",
            first.line,
            if is_header { "a header" } else { "a row" }
        ));
        is_header
    }

    /// For comma-separated rows with more fields than the line above has: if no number has a decimal point, the
    /// commas may have cut numbers in two.
    pub fn check_for_cut_numbers(&mut self, above: &Record, rows: Vec<&Record>) {
        let has_point = |row: &&Record| row.fields.iter().any(|cell| cell.contains('.') && is_number(cell));
        if let Some(row) = rows.iter().find(|row| row.width() > above.fields.len())
            && !rows.iter().any(has_point)
        {
            self.question = Some(format!(
                "Line {} has {} fields but line {} has {}. If commas mark decimals, put semicolons between the columns.",
                row.line,
                row.width(),
                above.line,
                above.fields.len()
            ));
        }
    }

    /// For comma-separated records without a header, whose rows start on `first_line`: if every row could be one
    /// number, asks about it or, where nothing else points that way, warns of it.
    pub fn check_for_one_column(&mut self, records: &[Record], lines: &[&str], first_line: usize) {
        let text = |record: &Record| lines[record.line - 1].trim();
        let (above, rows) = records.split_at(records.partition_point(|record| record.line < first_line));
        let (cut, whole): (Vec<&Record>, Vec<&Record>) = rows.iter().partition(|row| row.fields.len() > 1);
        let Some(example) = cut.first().filter(|_| cut.iter().all(|row| is_number(text(row)))) else {
            return;
        };
        let is_padded = |cell: &str| cell.len() > 1 && cell.starts_with('0');
        let has_fraction = |row: &&Record| row.fields[0] == "-0" || is_padded(&row.fields[1]);
        let has_one_name = above.last().is_some_and(|record| record.fields.len() == 1);
        let lone = whole.iter().filter(|row| is_number(text(row))).count();
        let doubt = format!("“{:.40}” on line {} could be one number or two.", text(example), example.line);
        if has_one_name || cut.iter().any(has_fraction) || 20 * lone > cut.len() {
            self.question = Some(format!(
                "{doubt} If the comma marks decimals or thousands, the table needs a second column."
            ));
        } else {
            self.warnings
                .push(format!("{doubt} Such commas were taken to part two columns, not to mark decimals."));
        }
    }
}

//! Cells become numbers. Whether `1,234` is above a thousand is settled by the numbers around it.

/// Which of the point and the comma have been seen as an undoubted decimal mark.
pub(super) type Marks = [bool; 2];
const MARKS: [char; 2] = ['.', ','];

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    Decimal(u8),
    /// One mark before three digits, read for now as a decimal mark.
    Doubtful(u8),
}

pub(super) fn is_number(cell: &str) -> bool {
    parse(cell).is_some()
}

pub(super) fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

fn parse_finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn parse(cell: &str) -> Option<(f64, Spelling)> {
    let cell = cell.trim_matches(['$', '€', '£', '%', ' ', '\u{a0}']);
    if let Some(rest) = cell.strip_prefix('−') {
        return parse(rest.strip_prefix('−').map_or(rest, |_| ""))
            .map(|(value, spelling)| (-value, spelling));
    }
    let ungrouped = |whole: &str, marks: &[char]| is_grouped(whole, marks).then(|| whole.replace(marks, ""));
    let spaces = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
    let Some(at) = cell.rfind(MARKS) else {
        return Some((
            parse_finite(cell).or_else(|| parse_finite(&ungrouped(cell, &spaces)?))?,
            Spelling::Plain,
        ));
    };
    let (whole, fraction, mark) = (&cell[..at], &cell[at + 1..], u8::from(cell[at..].starts_with(',')));
    let [this, other] = [mark, 1 - mark].map(|mark| [MARKS[usize::from(mark)]]);
    let joined =
        |whole: &str| parse_finite(&[whole, ".", fraction].concat()).filter(|_| !fraction.is_empty());
    if let Some(value) = parse_finite(cell).or_else(|| joined(whole)) {
        return Some((
            value,
            if is_grouped(cell, &this) { Spelling::Doubtful(mark) } else { Spelling::Decimal(mark) },
        ));
    }
    match ungrouped(cell, &this) {
        Some(digits) => Some((parse_finite(&digits)?, Spelling::Decimal(1 - mark))),
        None => Some((
            joined(&ungrouped(whole, &other).or_else(|| ungrouped(whole, &spaces))?)?,
            Spelling::Decimal(mark),
        )),
    }
}

/// Whether the text is digits set off in thousands.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(marks);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|lead| (1..=3).contains(&lead.len()) && !lead.starts_with('0') && digits(lead))
        && groups.all(|group| group.len() == 3 && digits(group))
}

#[derive(Default)]
pub(super) struct Column {
    pub name: String,
    /// NaN where a row holds no number. Rows after the last number are not stored.
    pub values: Vec<f64>,
    spellings: Vec<Spelling>,
    pub marks: Marks,
    words: usize,
    /// It holds numbers, but there was no room for them.
    pub is_left_out: bool,
    /// Why the column cannot be read safely.
    pub doubt: Option<String>,
}

impl Column {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn read(&mut self, row: usize, cell: &str) {
        let Some((value, spelling)) = parse(cell) else {
            self.words += usize::from(!is_missing(cell));
            return;
        };
        if let Spelling::Decimal(mark) = spelling {
            self.marks[usize::from(mark)] = true;
        }
        self.values.resize(row, f64::NAN);
        self.values.push(value);
        self.spellings.resize(row, Spelling::Plain);
        self.spellings.push(spelling);
    }

    /// Decides the doubtful cells by this column's decimal mark, or failing that by the table's.
    pub fn settle(&mut self, table: Marks, lines: &[u32]) {
        let marks = if self.marks == [false; 2] { table } else { self.marks };
        for ((value, spelling), line) in self.values.iter_mut().zip(&self.spellings).zip(lines) {
            match (spelling, marks) {
                (Spelling::Doubtful(0), [false, true]) | (Spelling::Doubtful(1), [true, false]) => {
                    *value = (*value * 1000.0).round();
                }
                (Spelling::Doubtful(1), [false, false] | [true, true]) => {
                    self.doubt = Some(format!(
                        "On line {line}, the comma in “{}” of “{}” could mark decimals or thousands. \
                         Save the table with decimal points and no thousands separators.",
                        format!("{value:.3}").replace('.', ","),
                        self.name
                    ));
                    return;
                }
                _ => {}
            }
        }
    }

    fn numbers(&self) -> impl Iterator<Item = &f64> {
        self.values.iter().filter(|value| !value.is_nan())
    }

    pub fn is_numeric(&self) -> bool {
        self.numbers().count() >= self.words.max(1)
    }

    /// Whether it counts the rows from 0 or 1, or holds whole numbers under an index's name.
    pub fn is_index(&self) -> bool {
        let named = ["", "#", "id", "index", "row", "rownames", "unnamed: 0"]
            .contains(&&*self.name.to_ascii_lowercase());
        let counts_from = |first: usize| {
            self.values.iter().zip(first..).all(|(&value, row)| value.is_nan() || value == row as f64)
        };
        counts_from(0) || counts_from(1) || named && self.numbers().all(|value| value.fract() == 0.0)
    }

    pub fn varies(&self) -> bool {
        self.numbers().zip(self.numbers().skip(1)).any(|(one, next)| one != next)
    }
}

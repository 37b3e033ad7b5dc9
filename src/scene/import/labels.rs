//! The few different values of a column that sorts rows into groups.

/// A column with more different values than this does not sort its rows into groups.
const MAX_NAMES: usize = 32;
/// A longer cell is a remark rather than a name.
const MAX_NAME_BYTES: usize = 80;
const NO_LABEL: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Labels {
    pub names: Vec<String>,
    /// Each row's place in `names`.
    by_row: Vec<u8>,
}

impl Labels {
    /// Adds a row's cell. Gives `None` once the column has turned out to hold no labels.
    pub fn with(mut self, row: usize, cell: &str) -> Option<Self> {
        let place = self.names.iter().position(|name| name == cell).unwrap_or(self.names.len());
        if place == MAX_NAMES || cell.len() > MAX_NAME_BYTES {
            return None;
        }
        if place == self.names.len() {
            self.names.push(cell.to_owned());
        }
        self.by_row.resize(row, NO_LABEL);
        self.by_row.push(place as u8);
        Some(self)
    }

    /// Whether there are several labels, with three rows or more to each on average.
    pub fn form_groups(&self) -> bool {
        self.names.len() >= 2 && self.by_row.len() >= 3 * self.names.len()
    }

    /// The labels that several rows have, with their places. One that stands alone is more likely a slip.
    pub fn recurring(&self) -> impl Iterator<Item = (usize, &String)> {
        let recurs =
            |place: usize| self.by_row.iter().filter(|&&own| usize::from(own) == place).nth(1).is_some();
        self.names.iter().enumerate().filter(move |&(place, _)| recurs(place))
    }

    pub fn of(&self, row: usize) -> Option<usize> {
        self.by_row.get(row).filter(|&&place| place != NO_LABEL).map(|&place| place.into())
    }
}

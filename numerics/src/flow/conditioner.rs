//! A conditioner is the function θ(x) that gives a transformer its parameters.

use super::{Lane, Mlp, Table, WEIGHT_LIMIT, unroll};

/// Parameters are always read from tables, two to a table. The tables are either the weights
/// themselves, or an MLP's outputs at the knots.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditioner {
    outputs: usize,
    pub(crate) tables: Vec<Table>,
    pub(crate) mlp: Option<Mlp>,
}

impl Conditioner {
    /// Builds the tables from one row of knots for each output.
    pub(super) fn from_knots(rows: &[Vec<f32>]) -> Self {
        let tables = vec![Table::new(rows[0].len()); rows.len().div_ceil(2)];
        let mut conditioner = Self { outputs: rows.len(), tables, mlp: None };
        conditioner.set_rows(rows);
        conditioner
    }

    pub(super) fn from_mlp(mlp: Mlp, knots: usize) -> Self {
        let mut conditioner = Self::from_knots(&vec![vec![0.0; knots]; mlp.outputs()]);
        conditioner.mlp = Some(mlp);
        conditioner.tabulate();
        conditioner
    }

    pub fn knots(&self) -> usize {
        self.tables[0].knots()
    }

    /// The inputs at which the knots stand.
    pub fn inputs(&self) -> Vec<f64> {
        (0..self.knots()).map(|knot| self.tables[0].position(knot)).collect()
    }

    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    pub fn mlp(&self) -> Option<&Mlp> {
        self.mlp.as_ref()
    }

    /// The weights: a row of knots for each output, or a row for each layer of the MLP.
    pub(super) fn rows(&self) -> Vec<Vec<f32>> {
        let row =
            |output: usize| (0..self.knots()).map(|k| self.tables[output / 2].knot(k)[output % 2]).collect();
        self.mlp.as_ref().map_or_else(|| (0..self.outputs).map(row).collect(), |mlp| mlp.layers.to_vec())
    }

    pub(super) fn row_lengths(&self) -> Vec<usize> {
        match &self.mlp {
            Some(mlp) => mlp.layers.iter().map(Vec::len).collect(),
            None => vec![self.knots(); self.outputs],
        }
    }

    /// Takes rows of the shape that [`Conditioner::rows`] gives.
    pub(super) fn set_rows(&mut self, rows: &[Vec<f32>]) {
        if let Some(mlp) = &mut self.mlp {
            mlp.layers.clone_from_slice(rows);
            return self.tabulate();
        }
        for (table, pair) in self.tables.iter_mut().zip(rows.chunks(2)) {
            table.set_knots(|knot| [pair[0][knot], pair.get(1).map_or(0.0, |row| row[knot])]);
        }
    }

    /// Brings the tables up to date with the MLP, if there is one.
    pub(crate) fn tabulate(&mut self) {
        let Some(mlp) = &mut self.mlp else { return };
        let (values, knots) = (mlp.at_knots(&self.tables[0]), self.tables[0].knots());
        let at = |output: usize, knot: usize| {
            values.get(knots * output + knot).map_or(0.0, |value| value.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT))
        };
        for (pair, table) in self.tables.iter_mut().enumerate() {
            table.set_knots(|knot| [at(2 * pair, knot), at(2 * pair + 1, knot)]);
        }
    }
}

/// All `N` outputs of a conditioner's tables at one place, and their slopes per segment.
#[inline(always)]
pub fn read<L: Lane, const N: usize>(tables: &[Table], place: L::Place) -> ([L; N], [L; N]) {
    let (mut values, mut slopes) = const { ([L::ZERO; N], [L::ZERO; N]) };
    unroll!(L, pair < N.div_ceil(2), {
        let (value, slope) = L::read(&tables[pair], place);
        (values[2 * pair], slopes[2 * pair]) = (value[0], slope[0]);
        if 2 * pair + 1 < N {
            (values[2 * pair + 1], slopes[2 * pair + 1]) = (value[1], slope[1]);
        }
    });
    (values, slopes)
}

//! An imported picture or table, kept so that it can be read again in another way.

use std::rc::Rc;

use serde::Serialize;

use crate::density::Shape;
use crate::exhibit::grouped;
use crate::scene::import::{Picture, Table, ToneCurve};
use crate::scene::{Mixture, Refusal};

/// A file, with the choices that say how it is read.
#[derive(Clone)]
pub enum ImportedFile {
    Picture(Rc<Picture>, ToneCurve),
    /// With the indices of the columns that go across and up.
    Table(Rc<Table>, [usize; 2]),
}

#[derive(Clone, Serialize)]
pub struct Counts {
    pub rows: usize,
    pub skipped: usize,
    pub columns: [String; 2],
}

#[derive(Clone)]
pub struct Import {
    pub file: ImportedFile,
    /// As it was read, before any edit.
    pub shape: Shape,
    /// `None` for a picture.
    pub counts: Option<Counts>,
    /// What was read and what was left out, in words.
    pub report: String,
}

impl ImportedFile {
    pub fn picture(rgba: &[u8], width: usize) -> Result<Self, Refusal> {
        Ok(Self::Picture(Rc::new(Picture::new(rgba, width)?), ToneCurve::default()))
    }

    pub fn table(table: Table) -> Self {
        let columns = table.default_columns();
        Self::Table(Rc::new(table), columns)
    }
}

impl Import {
    pub fn read(file: ImportedFile) -> Result<Self, Refusal> {
        let (read, warnings) = match &file {
            ImportedFile::Table(table, columns) => (table.ink(*columns)?, &table.warnings),
            ImportedFile::Picture(picture, tone_curve) => {
                let shape = picture.ink(*tone_curve, None)?;
                return Ok(Self { file, shape, counts: None, report: String::new() });
            }
        };
        let left_out = |count: usize, first: Option<usize>, why: &str| {
            first.map_or(String::new(), |line| {
                format!(" Skipped {} {why}, the first on line {line}.", grouped(count))
            })
        };
        let mut report = format!(
            "Read {} rows.{}{}",
            grouped(read.rows),
            left_out(read.skipped, read.first_skipped, "without a number in both columns"),
            left_out(read.outliers, read.first_outlier, "far away from all the rest"),
        );
        warnings.iter().for_each(|warning| report.extend([" ", warning]));
        let counts = Counts { rows: read.rows, skipped: read.skipped + read.outliers, columns: read.columns };
        Ok(Self { file, shape: read.shape, counts: Some(counts), report })
    }

    pub fn target(&self) -> Mixture {
        Mixture { shapes: vec![self.shape.clone()], blur: 0.0 }
    }

    /// Whether `shape` is the imported one, wherever it has been moved. It is known by its cells.
    pub fn made(&self, shape: &Shape) -> bool {
        shape.cells() == self.shape.cells()
    }

    /// The report, if it holds anything that the user should not miss.
    pub fn warning(&self) -> Option<&str> {
        let ImportedFile::Table(table, _) = &self.file else { return None };
        (!table.warnings.is_empty() || self.counts.as_ref()?.skipped > 0).then_some(&self.report)
    }
}

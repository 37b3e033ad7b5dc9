//! An imported picture or table, kept so that it can be read again in another way.

use std::rc::Rc;

use serde::Serialize;

use crate::density::Shape;
use crate::exhibit::grouped;
use crate::scene::import::{Choices, Picture, PictureChoices, Table};
use crate::scene::{Mixture, Refusal};

/// A file, with the choices that say how it is read.
#[derive(Clone)]
pub enum ImportedFile {
    Picture(Rc<Picture>, PictureChoices),
    Table(Rc<Table>, Choices),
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
    /// Whether some rows were left out for lying far from the rest.
    pub has_outliers: bool,
    /// What was read and what was left out, in words.
    pub report: String,
}

impl Import {
    pub fn read(file: ImportedFile) -> Result<Self, Refusal> {
        let read = match &file {
            ImportedFile::Table(table, choices) => table.ink(choices)?,
            ImportedFile::Picture(picture, choices) => {
                let shape = picture.ink(*choices, None)?;
                return Ok(Self { file, shape, counts: None, has_outliers: false, report: String::new() });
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
        if read.in_other_sets > 0 {
            report += &format!(" Left out {} of other sets.", grouped(read.in_other_sets));
        }
        let counts = Counts { rows: read.rows, skipped: read.skipped + read.outliers, columns: read.columns };
        Ok(Self { file, shape: read.shape, counts: Some(counts), has_outliers: read.outliers > 0, report })
    }

    pub fn target(&self) -> Mixture {
        Mixture { shapes: vec![self.shape.clone()], blur: 0.0 }
    }

    /// Whether `shape` is the imported one, wherever it has been moved. It is known by its cells.
    pub fn made(&self, shape: &Shape) -> bool {
        shape.cells() == self.shape.cells()
    }

    /// The report and the table's warnings, if they hold anything that the user should not miss.
    pub fn warning(&self) -> Option<String> {
        let ImportedFile::Table(table, choices) = &self.file else { return None };
        let is_partial = self.counts.as_ref()?.skipped > 0 || choices.set.is_some();
        let sentences: Vec<&str> =
            [&self.report].into_iter().chain(&table.warnings).map(String::as_str).collect();
        (is_partial || !table.warnings.is_empty()).then(|| sentences.join(" "))
    }
}

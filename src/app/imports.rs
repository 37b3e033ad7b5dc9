//! Pictures, tables and typed text as targets.

use std::rc::Rc;

use serde::Serialize;

use super::readout::grouped;
use super::{App, Tab};
use crate::density::{Shape, Source};
use crate::scene::import::{Picture, Table, ToneCurve};
use crate::scene::{BoundingBox, Mixture, Refusal};

/// The file behind the imported shape, kept so that it can be read in another way.
#[derive(Clone)]
pub(super) enum Original {
    Picture(Rc<Picture>, ToneCurve),
    Table(Rc<Table>, [usize; 2]),
}

#[derive(Clone)]
pub(super) struct Import {
    pub original: Original,
    /// As it was last made. It is known among the target's shapes by its cells.
    shape: Shape,
    pub report: String,
}

#[derive(Serialize)]
pub struct Counts {
    pub rows: usize,
    pub skipped: usize,
    pub columns: [String; 2],
}

impl Original {
    fn with(mut self, setting: &str, value: f64) -> Self {
        match (&mut self, setting) {
            (Self::Picture(_, tone_curve), "invert") => tone_curve.invert ^= true,
            (Self::Picture(_, tone_curve), _) => tone_curve.contrast = value,
            (Self::Table(_, columns), _) => {
                let axis = usize::from(setting == "column-y");
                let before = std::mem::replace(&mut columns[axis], value as usize);
                // Picking the other axis's column exchanges the two.
                if columns[0] == columns[1] {
                    columns[1 - axis] = before;
                }
            }
        }
        self
    }

    fn read(&self) -> Result<(Shape, Option<Counts>, String), Refusal> {
        let (made, warnings) = match self {
            Self::Picture(picture, tone_curve) => {
                return Ok((picture.ink(*tone_curve, None)?, None, String::new()));
            }
            Self::Table(table, columns) => (table.ink(*columns)?, &table.warnings),
        };
        let left_out = |count: usize, first: Option<usize>, why: &str| {
            first.map_or(String::new(), |line| {
                format!(" Skipped {} {why}, the first on line {line}.", grouped(count as u32))
            })
        };
        let mut report = format!(
            "Read {} rows.{}{}",
            grouped(made.rows as u32),
            left_out(made.skipped, made.first_skipped, "without a number in both columns"),
            left_out(made.outliers, made.first_outlier, "far away from all the rest"),
        );
        warnings.iter().for_each(|warning| report.extend([" ", warning]));
        let counts = Counts { rows: made.rows, skipped: made.skipped + made.outliers, columns: made.columns };
        Ok((made.shape, Some(counts), report))
    }
}

impl App {
    pub fn import_picture(&mut self, rgba: &[u8], width: usize) -> Result<(), Refusal> {
        self.import(Original::Picture(Rc::new(Picture::new(rgba, width)?), ToneCurve::default())).map(|_| ())
    }

    pub fn import_table(&mut self, table: Table) -> Result<Option<Counts>, Refusal> {
        let columns = table.default_columns();
        self.import(Original::Table(Rc::new(table), columns))
    }

    fn import(&mut self, original: Original) -> Result<Option<Counts>, Refusal> {
        let (shape, counts, report) = original.read()?;
        self.replace_target(Mixture { shapes: vec![shape.clone()], blur: 0.0 });
        let has_warnings = matches!(&original, Original::Table(table, _) if !table.warnings.is_empty());
        if has_warnings || counts.as_ref().is_some_and(|counts| counts.skipped > 0) {
            self.notify(&report);
        }
        self.history.forget_files();
        (self.import, self.tab) = (Some(Import { original, shape, report }), Tab::Target);
        Ok(counts)
    }

    /// Where the imported shape is among the target's, if it still is.
    pub(super) fn imported(&self) -> Option<usize> {
        let made = self.import.as_ref()?.shape.cells()?;
        self.shapes().iter().position(|shape| shape.cells() == Some(made))
    }

    /// Reads the imported file again with one setting changed. If that is refused, nothing changes.
    pub(super) fn reimport(&mut self, setting: &str, value: f64) -> Result<(), Refusal> {
        let (Some(index), Some(import)) = (self.imported(), &self.import) else { return Ok(()) };
        let original = import.original.clone().with(setting, value);
        let (shape, _, report) = original.read()?;
        let (mut ink, blur) = (shape.clone(), self.shapes()[index].softness());
        if blur != import.shape.softness() {
            ink.set_softness(blur);
        }
        self.hand.selected = Some(index);
        self.reink(ink, setting)?;
        self.import = Some(Import { original, shape, report });
        Ok(())
    }

    pub(super) fn has_text_selected(&self) -> bool {
        matches!(self.selected().and_then(|(_, shape)| shape.source()), Some(Source::Text(_)))
    }

    /// Adds typed text, from a picture of it, or retypes the text that is selected.
    pub fn import_text(&mut self, text: &str, rgba: &[u8], width: usize) -> Result<(), Refusal> {
        let mut shape = Picture::new(rgba, width)?.ink(ToneCurve::default(), Some(text.into()))?;
        if self.has_text_selected() {
            self.history.close();
            return self.reink(shape, "retype");
        }
        shape.set_weight(self.usual_weight());
        self.add(shape, "add")
    }

    /// Puts new ink where the selected ink stands, as long as it and with its weight.
    fn reink(&mut self, mut ink: Shape, kind: &str) -> Result<(), Refusal> {
        let Some((_, old)) = self.selected() else { return Ok(()) };
        let (place, half) = (BoundingBox::of(old), BoundingBox::of(&ink).half);
        ink.set_weight(old.weight());
        let placed = BoundingBox { half: half * (place.half.max() / half.max()), ..place }.refit(&ink);
        self.replace_selected(placed.unwrap_or(ink), kind)?;
        self.refit();
        Ok(())
    }
}

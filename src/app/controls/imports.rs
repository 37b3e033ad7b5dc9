//! Pictures, tables and typed text as targets.

use serde::Deserialize;

use super::readout::{Readout, options};
use super::shapes::{add, change_selected, default_weight, selected};
use crate::app::document::{Import, ImportedFile, UndoStep};
use crate::app::state::State;
use crate::app::view::{Selection, Tab};
use crate::density::{Shape, Source};
use crate::scene::import::{Picture, ToneCurve};
use crate::scene::{BoundingBox, Refusal, View};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImportAction {
    #[serde(skip)]
    File(ImportedFile),
    /// Adds typed text, from a picture of it, or retypes the text that is selected.
    #[serde(skip)]
    Text(String, Picture),
    Invert,
    Contrast(f64),
    ColumnX(usize),
    ColumnY(usize),
}

impl ImportAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::File(file) => {
                state.document.start_from(Import::read(file)?)?;
                state.document.change_view(View::reset_camera);
                state.tab = Tab::Target;
                Ok(())
            }
            Self::Text(text, picture) => {
                let mut shape = picture.ink(ToneCurve::default(), Some(text))?;
                if has_text_selected(state) {
                    return replace_ink(state, UndoStep::Single, shape);
                }
                shape.set_weight(default_weight(state));
                add(state, UndoStep::Single, shape)
            }
            setting => setting.read_again(state),
        }
    }

    /// Reads the imported file again with this one setting changed. If that is refused, nothing changes.
    fn read_again(self, state: &mut State) -> Result<(), Refusal> {
        let Some((old, index)) = state.document.import() else { return Ok(()) };
        let step = if let Self::Contrast(_) = self { UndoStep::Joined("contrast") } else { UndoStep::Single };
        let mut file = old.file.clone();
        match (self, &mut file) {
            (Self::Invert, ImportedFile::Picture(_, tones)) => tones.invert ^= true,
            (Self::Contrast(contrast), ImportedFile::Picture(_, tones)) => tones.contrast = contrast,
            (Self::ColumnX(column), ImportedFile::Table(_, columns)) => choose_column(columns, 0, column),
            (Self::ColumnY(column), ImportedFile::Table(_, columns)) => choose_column(columns, 1, column),
            _ => return Ok(()),
        }
        let import = Import::read(file)?;
        let (mut ink, blur) = (import.shape.clone(), state.document.shapes()[index].softness());
        if blur != old.shape.softness() {
            ink.set_softness(blur);
        }
        state.editor.selection = Selection::Shape(index);
        replace_ink(state, step, ink)?;
        state.document.set_import(import);
        Ok(())
    }
}

/// Picking the other axis's column exchanges the two.
fn choose_column(columns: &mut [usize; 2], axis: usize, column: usize) {
    if columns[1 - axis] == column { columns.reverse() } else { columns[axis] = column }
}

fn has_text_selected(state: &State) -> bool {
    matches!(selected(state).and_then(|(_, shape)| shape.source()), Some(Source::Text(_)))
}

/// Puts new ink where the selected ink stands, as long as it and with its weight.
fn replace_ink(state: &mut State, step: UndoStep, mut ink: Shape) -> Result<(), Refusal> {
    change_selected(state, step, |old| {
        let (place, half) = (BoundingBox::of(old), BoundingBox::of(&ink).half);
        ink.set_weight(old.weight());
        *old =
            BoundingBox { half: half * (place.half.max() / half.max()), ..place }.refit(&ink).unwrap_or(ink);
    })?;
    state.document.refit();
    Ok(())
}

pub fn read(state: &State, out: &mut Readout) {
    let import = state.document.import().map(|(import, _)| import);
    let (tones, names, columns) = match import.map(|import| &import.file) {
        Some(ImportedFile::Picture(_, tones)) => (Some(*tones), Vec::new(), None),
        Some(ImportedFile::Table(table, columns)) => (None, table.names(), Some(*columns)),
        None => (None, Vec::new(), None),
    };
    out.text("add-word", if has_text_selected(state) { "Retype" } else { "Add" });
    out.present("is-picture", tones.is_some());
    out.pressed("invert", tones.unwrap_or_default().invert);
    out.value("contrast", tones.unwrap_or_default().contrast);
    out.present("is-table", columns.is_some());
    let indices: Vec<String> = (0..names.len()).map(|index| index.to_string()).collect();
    out.markup("columns", options(indices.iter().zip(names).map(|(index, name)| ("", &**index, name))));
    out.value("column-x", columns.unwrap_or_default()[0]);
    out.value("column-y", columns.unwrap_or_default()[1]);
    out.text("report", import.map_or("", |import| &import.report));
}

//! Pictures and typed text as targets, and how any import takes its place in the scene.

use std::rc::Rc;

use serde::Deserialize;

use super::readout::Readout;
use super::shapes::{add, change_selected, default_weight, selected};
use crate::app::document::{Import, ImportedFile, UndoStep};
use crate::app::state::State;
use crate::app::view::{Selection, Tab};
use crate::density::{Shape, Source};
use crate::scene::import::{Picture, PictureChoices};
use crate::scene::{BoundingBox, Mixture, Refusal, View};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImportAction {
    #[serde(skip)]
    Picture(Picture),
    /// Typed text, with a picture of it. It retypes the text that is selected, or replaces an untouched preset,
    /// or else joins the shapes that are there.
    #[serde(skip)]
    Text(String, Picture),
    /// Typed text that joins the shapes that are there, whatever they are.
    #[serde(skip)]
    MoreText(String, Picture),
    Invert,
    Contrast(f64),
    Silhouette,
}

impl ImportAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let lettering = |text, picture: Picture| picture.ink(PictureChoices::default(), Some(text));
        match self {
            Self::Picture(picture) => start_from(
                state,
                Import::read(ImportedFile::Picture(Rc::new(picture), PictureChoices::default()))?,
            ),
            Self::Text(text, picture) if has_text_selected(state) => {
                replace_ink(state, UndoStep::Single, lettering(text, picture)?)
            }
            Self::Text(text, picture) if has_untouched_preset(state) => {
                let target = Mixture { shapes: vec![lettering(text, picture)?], blur: 0.0 };
                state.document.start_afresh(|scene| scene.target = target)?;
                state.editor.selection = Selection::Shape(0);
                Ok(())
            }
            Self::Text(text, picture) | Self::MoreText(text, picture) => {
                let mut shape = lettering(text, picture)?;
                shape.set_weight(default_weight(state));
                add(state, UndoStep::Single, shape)
            }
            Self::Invert => choose(state, UndoStep::Single, |choices| choices.invert ^= true),
            Self::Contrast(contrast) => {
                choose(state, UndoStep::Joined("contrast"), |choices| choices.contrast = contrast)
            }
            Self::Silhouette => choose(state, UndoStep::Single, |choices| choices.silhouette ^= true),
        }
    }
}

/// Makes a file the whole target.
pub fn start_from(state: &mut State, import: Import) -> Result<(), Refusal> {
    state.document.start_from(import)?;
    state.document.change_view(View::reset_camera);
    state.tab = Tab::Target;
    Ok(())
}

/// Puts another reading of the imported file in place of the present one. A blur that was set by hand stays.
pub fn replace_import(state: &mut State, step: UndoStep, import: Import) -> Result<(), Refusal> {
    let Some((old, index)) = state.document.import() else { return Ok(()) };
    let (mut ink, blur) = (import.shape.clone(), state.document.shapes()[index].softness());
    if blur != old.shape.softness() {
        ink.set_softness(blur);
    }
    state.editor.selection = Selection::Shape(index);
    replace_ink(state, step, ink)?;
    state.document.set_import(import);
    Ok(())
}

fn picture(state: &State) -> Option<(&Rc<Picture>, PictureChoices)> {
    let ImportedFile::Picture(picture, choices) = &state.document.import()?.0.file else { return None };
    Some((picture, *choices))
}

/// Reads the imported picture again with one choice changed. If that is refused, nothing changes.
fn choose(
    state: &mut State,
    step: UndoStep,
    change: impl FnOnce(&mut PictureChoices),
) -> Result<(), Refusal> {
    let Some((picture, mut choices)) = picture(state) else { return Ok(()) };
    change(&mut choices);
    let import = Import::read(ImportedFile::Picture(picture.clone(), choices))?;
    replace_import(state, step, import)
}

fn has_text_selected(state: &State) -> bool {
    matches!(selected(state).and_then(|(_, shape)| shape.source()), Some(Source::Text(_)))
}

fn has_untouched_preset(state: &State) -> bool {
    let target = &state.document.scene().target;
    !target.shapes.is_empty() && target.blur == 0.0 && target.preset().is_some()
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
    let choices = picture(state).map(|(_, choices)| choices).unwrap_or_default();
    out.text("add-word", if has_text_selected(state) { "Retype" } else { "Add" });
    out.present("replaces-preset", has_untouched_preset(state) && !has_text_selected(state));
    out.present("is-picture", picture(state).is_some());
    out.pressed("invert", choices.invert);
    out.value("contrast", choices.contrast);
    out.present("is-badge", picture(state).is_some_and(|(picture, _)| picture.is_badge()));
    out.pressed("silhouette", choices.silhouette);
    out.present("is-table", import.is_some_and(|import| import.counts.is_some()));
}

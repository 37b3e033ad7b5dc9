//! Edits of the target's shapes, shared by the pointer, the keys and the panel.

use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::app::view::Selection;
use crate::density::Shape;
use crate::flow::Point;
use crate::scene::{BoundingBox, Refusal};

pub fn selected(state: &State) -> Option<(usize, &Shape)> {
    state.editor.selected(state.document.shapes())
}

/// A new shape weighs as much as the others do on average.
pub fn default_weight(state: &State) -> f64 {
    let shapes = state.document.shapes();
    if shapes.is_empty() { 1.0 } else { shapes.iter().map(Shape::weight).sum::<f64>() / shapes.len() as f64 }
}

/// Adds a shape and selects it. If the playground is shown because the scene's exhibit needs a target, the scene
/// becomes the playground's.
pub fn add(state: &mut State, step: UndoStep, shape: Shape) -> Result<(), Refusal> {
    let is_playground = state.derived.is_playground();
    state.document.edit(step, |scene| {
        scene.target.shapes.push(shape);
        if is_playground {
            scene.subject = crate::scene::Subject::default();
        }
    })?;
    state.editor.selection = Selection::Shape(state.document.shapes().len() - 1);
    Ok(())
}

pub fn change_selected(
    state: &mut State,
    step: UndoStep,
    change: impl FnOnce(&mut Shape),
) -> Result<(), Refusal> {
    let Some((index, _)) = selected(state) else { return Ok(()) };
    state.document.edit(step, |scene| change(&mut scene.target.shapes[index]))
}

/// Changes the selected shape by its bounding box. A shape that would not fit stays as it is.
pub fn transform_selected(
    state: &mut State,
    step: UndoStep,
    change: impl FnOnce(BoundingBox) -> BoundingBox,
) -> Result<(), Refusal> {
    change_selected(state, step, |shape| {
        if let Some(changed) = change(BoundingBox::of(shape)).refit(shape) {
            *shape = changed;
        }
    })
}

/// Where a shape goes that is added by keyboard.
pub fn middle_of_view(state: &State) -> Point {
    state.context().framing.extent.map_or(state.document.view().centre.into(), |extent| extent.centre)
}

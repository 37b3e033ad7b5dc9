//! The tools, the presets, undo, and the Target tab's controls for the selected shape.

use serde::Deserialize;

use super::readout::Readout;
use super::shapes::{add, change_selected, default_weight, middle_of_view, selected, transform_selected};
use super::writing::WritingAction;
use crate::app::document::UndoStep::{Joined, Single};
use crate::app::state::State;
use crate::app::training::Speed;
use crate::app::view::{Selection, Tool};
use crate::density::Shape;
use crate::flow::Vector;
use crate::scene::{BLURS, BoundingBox, Lock, Refusal, Scene, View, tidy};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetAction {
    Tool(Tool),
    Preset(String),
    /// Selects the shape this many places on, going round.
    Select(isize),
    /// Adds the tool's shape in the middle of the view.
    Add,
    Remove,
    Duplicate,
    Move([f64; 2]),
    Resize([f64; 2]),
    /// By so many degrees.
    Turn(f64),
    /// The base 10 logarithm of the weight, since the slider is logarithmic.
    Weight(f64),
    /// The base 10 logarithm of the blur.
    Blur(f64),
    BlurAll(f64),
    Undo,
    Redo,
    /// A slider has been let go, which ends its undo step.
    Commit,
}

impl TargetAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            // A drag writes to the selected shape, so the selection holds until it ends.
            Self::Select(_) | Self::Add | Self::Duplicate if state.editor.is_dragging() => {}
            Self::Tool(tool) => {
                state.editor.tool = tool;
                state.editor.deselect();
                state.editor.probe_is_pinned = false;
                state.document.change_view(|view| view.probe = None);
            }
            Self::Preset(name) => {
                let target = Scene::open(&name)?.target;
                state.editor.tool = if target.shapes.is_empty() { Tool::Stroke } else { Tool::Select };
                state.editor.deselect();
                state.document.change_view(View::reset_camera);
                state.document.start_afresh(|scene| scene.target = target)?;
            }
            Self::Select(by) => {
                let next = cycled(selected(state).map(|(index, _)| index), by, state.document.shapes().len());
                state.editor.selection = next.map_or(Selection::Nothing, Selection::Shape);
                state.editor.tool = Tool::Select;
                state.document.close_step();
            }
            Self::Add => {
                add(state, Single, state.editor.tool.shape(&[middle_of_view(state)], default_weight(state)))?;
                state.editor.tool = Tool::Select;
            }
            Self::Remove => {
                let Some((index, _)) = selected(state) else { return Ok(()) };
                state.document.edit(Single, |scene| _ = scene.target.shapes.remove(index))?;
                state.editor.deselect();
            }
            Self::Duplicate => {
                let Some((_, shape)) = selected(state) else { return Ok(()) };
                let bounds = BoundingBox::of(shape);
                // The copy goes towards the middle, where there is always room.
                let centre =
                    bounds.centre + bounds.centre.coords.map(|coordinate| 0.4_f64.copysign(-coordinate));
                add(
                    state,
                    Single,
                    BoundingBox { centre, ..bounds }.refit(shape).unwrap_or_else(|| shape.clone()),
                )?;
            }
            Self::Move(by) => transform_selected(state, Joined("move"), |bounds| BoundingBox {
                centre: bounds.centre + Vector::from(by),
                ..bounds
            })?,
            Self::Resize(by) => transform_selected(state, Joined("resize"), |bounds| BoundingBox {
                half: bounds.half.component_mul(&Vector::from(by)),
                ..bounds
            })?,
            Self::Turn(degrees) => transform_selected(state, Joined("turn"), |bounds| BoundingBox {
                angle: bounds.angle + degrees.to_radians(),
                ..bounds
            })?,
            Self::Weight(power) => adjust(state, "weight", power, Shape::set_weight)?,
            Self::Blur(power) => adjust(state, "blur", power, Shape::set_softness)?,
            Self::BlurAll(blur) => {
                let blur = blur.clamp(*BLURS.start(), *BLURS.end());
                state.document.edit(Joined("blur-all"), |scene| scene.target.blur = blur)?;
            }
            // Beyond the scene's own history lies that of the lecture that is being written.
            Self::Undo if !state.document.can_undo() => WritingAction::UndoWriting.apply(state)?,
            Self::Redo if !state.document.can_redo() => WritingAction::RedoWriting.apply(state)?,
            Self::Undo => state.document.undo(),
            Self::Redo => state.document.redo(),
            Self::Commit => state.document.close_step(),
        }
        Ok(())
    }
}

/// The index `by` places on among `count`, going round. From none, the next is the first and the previous the last.
pub fn cycled(present: Option<usize>, by: isize, count: usize) -> Option<usize> {
    let next = present.map_or(by.min(0), |index| index as isize + by);
    next.checked_rem_euclid(count as isize).map(|index| index as usize)
}

/// The shape that the weight and blur sliders belong to: the selected one, or the only one.
fn adjusted(state: &State) -> Option<usize> {
    selected(state).map(|(index, _)| index).or((state.document.shapes().len() == 1).then_some(0))
}

fn adjust(
    state: &mut State,
    slider: &'static str,
    power: f64,
    set: fn(&mut Shape, f64),
) -> Result<(), Refusal> {
    state.editor.selection = adjusted(state).map_or(Selection::Nothing, Selection::Shape);
    change_selected(state, Joined(slider), |shape| set(shape, tidy(10_f64.powf(power))))
}

fn hint(state: &State) -> &'static str {
    let State { editor, training, document, derived, .. } = state;
    match editor.tool {
        Tool::Select if !derived.is_playground() => derived.exhibit().hint(),
        Tool::Select if document.is_locked(Lock::Target) => "",
        _ if editor.pen.is_some() => "The arrows steer the pen. A lifts it, or puts it down.",
        _ if document.shapes().is_empty() => "Draw a target here, or drop a picture or a table.",
        Tool::Blob | Tool::Ring => "Drag outwards from the centre.",
        Tool::Box => "Drag from corner to corner.",
        Tool::Stroke => "Draw freehand, or press A for a pen that the arrows steer.",
        Tool::Probe if editor.probe_is_pinned => "Play the layers to ride along. Click to let go.",
        Tool::Probe => "Point anywhere. Click to pin the probe.",
        _ if training.speed == Speed::Slow && !training.has_job() => {
            "Slow motion is on. Press Reset to watch it learn."
        }
        _ if training.is_paused(document) => "Training is paused.",
        _ if !editor.has_edited && state.is_at_end() => "Drag a shape, and the flow follows.",
        _ => "",
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let State { document, editor, .. } = state;
    let (target, shapes) = (&document.scene().target, document.shapes());
    out.value("tool", editor.tool);
    out.attribute("stage", "data-cursor", editor.cursor());
    out.present("has-history", document.can_undo() || document.can_redo());
    out.attribute("undo", "aria-disabled", !document.can_undo());
    out.attribute("redo", "aria-disabled", !document.can_redo());
    out.text("hint", hint(state));
    out.value("preset", target.preset().unwrap_or_default());
    out.value("blur-all", target.blur);
    out.text("blur-all", format!("{:.2}", target.blur));

    let spoken = selected(state).filter(|_| !editor.is_dragging()).map(|(index, shape)| {
        let (centre, count, noun) = (BoundingBox::of(shape).centre, shapes.len(), shape.noun());
        format!("Selected shape {} of {count}: {noun} at {:.1}, {:.1}.", index + 1, centre.x, centre.y)
    });
    out.present("has-selection", selected(state).is_some());
    out.text("selection", spoken.unwrap_or_default());

    let shape = adjusted(state).map(|index| &shapes[index]);
    let total: f64 = shapes.iter().map(Shape::weight).sum();
    let (weight, blur) = shape.map_or((1.0, 1.0), |shape| (shape.weight(), shape.softness()));
    out.present("has-shape", shape.is_some());
    out.present("has-no-shape", shape.is_none());
    out.text("noun", shape.map_or("", Shape::noun));
    out.value("weight", weight.log10());
    out.text("weight", format!("{:.0}%", 100.0 * weight / total.max(weight)));
    out.value("blur", blur.log10());
    out.text("blur", format!("{blur:.2}"));
}

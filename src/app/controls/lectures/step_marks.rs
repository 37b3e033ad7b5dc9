//! Putting arrows, labels and spotlights on the step that is being written.

use serde::Deserialize;

use super::writing::edit_step;
use crate::app::controls::html::html;
use crate::app::controls::readout::Readout;
use crate::app::controls::stage::shapes::middle_of_view;
use crate::app::document::UndoStep::{Joined, Single};
use crate::app::state::State;
use crate::app::view::Tool;
use crate::draw::{Detail, Pane, Pixel, StageLayout};
use crate::flow::{Point, Vector};
use crate::scene::{Annotation, AnnotationKind, Build, MARK_REACH, MAX_LABEL, Refusal, tidy};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepMarkAction {
    /// Adds the tool's mark in the middle of the view, for the keyboard.
    AddMark,
    /// These act on the mark with this index.
    MarkText(usize, String),
    MarkRides(usize, String),
    /// Has a build of its own reveal it, or has it there from the start.
    MarkWaits(usize, String),
    RemoveMark(usize, String),
}

impl StepMarkAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::AddMark => {
                let Some(kind) = state.editor.tool.mark() else { return Ok(()) };
                let camera = state.layout(Detail::Moving).camera_of(state.editor.subplot);
                add(state, kind, &[camera.to_pixel(middle_of_view(state))])?;
                state.editor.tool = Tool::Select;
                Ok(())
            }
            Self::MarkText(index, text) => edit_step(state, Joined("mark"), |step| {
                step.marks.get_mut(index).into_iter().for_each(|mark| mark.text.clone_from(&text));
            }),
            Self::MarkRides(index, _) => {
                let Some(mark) = changed(state, index, |pane, mark| {
                    let at = pane.ends_of(&mark)[0];
                    placed(pane, Annotation { rides: !mark.rides, ..mark }, at)
                }) else {
                    return Err("This picture has no flow that a mark could ride with.".into());
                };
                edit_step(state, Single, |step| step.marks[index] = mark)
            }
            Self::MarkWaits(index, _) => edit_step(state, Single, |step| {
                if step.builds.iter().any(|build| build.mark == Some(index)) {
                    step.change_revealed(|mark| Some(mark).filter(|&mark| mark != index));
                } else {
                    step.builds.push(Build { mark: Some(index), ..Build::default() });
                }
            }),
            Self::RemoveMark(index, _) => edit_step(state, Single, |step| {
                if index < step.marks.len() {
                    step.marks.remove(index);
                    step.change_revealed(|mark| (mark != index).then(|| mark - usize::from(mark > index)));
                }
            }),
        }
    }
}

fn saved(vector: Vector) -> [f64; 2] {
    vector.map(|part| tidy(part.clamp(-MARK_REACH, MARK_REACH))).into()
}

/// The mark, moved so that the picture shows its point here. `None` if it is to ride on a map that has no inverse.
fn placed(pane: &Pane, mark: Annotation, at: Point) -> Option<Annotation> {
    let origin = || pane.instant.origins(&mut [at]).pop().map(|z| Point::new(z.x, z.y));
    let at = if mark.rides { origin().filter(|z| (z.x + z.y).is_finite())? } else { at };
    Some(Annotation { at: saved(at.coords), ..mark })
}

/// A mark of the step, as `change` would have it, given the pane that it is on.
fn changed(
    state: &State,
    index: usize,
    change: impl FnOnce(&Pane, Annotation) -> Option<Annotation>,
) -> Option<Annotation> {
    let (mark, layout) = (state.session.shown()?.step.marks.get(index)?, state.layout(Detail::Moving));
    change(layout.subplots.get(mark.panel)?.pane()?, mark.clone())
}

/// The mark that a trail on the stage makes. An arrow is drawn from its tail, and a spotlight from its centre.
pub fn along(state: &State, kind: AnnotationKind, trail: &[Pixel]) -> Annotation {
    let (layout, panel) = (state.layout(Detail::Moving), state.editor.subplot);
    let (camera, [first, last]) = (layout.camera_of(panel), [trail[0], trail[trail.len() - 1]]);
    let is_press = first.distance(last) < layout.em;
    let [at, end] = match kind {
        AnnotationKind::Label => [last; 2],
        _ if is_press => [first, first + Vector::new(3.0, -3.0) * layout.em],
        AnnotationKind::Arrow => [last, first],
        AnnotationKind::Spotlight => [first, last],
    }
    .map(|end| camera.to_plane(end));
    let text = if kind == AnnotationKind::Label { "Label" } else { "" }.into();
    Annotation { kind, at: saved(at.coords), offset: saved(end - at), text, rides: false, panel }
}

pub fn add(state: &mut State, kind: AnnotationKind, trail: &[Pixel]) -> Result<(), Refusal> {
    let mark = along(state, kind, trail);
    edit_step(state, Single, |step| step.marks.push(mark))
}

/// Where the author can take hold of each mark: its index, which of its two ends, and that end's position.
pub fn grips(state: &State, layout: &StageLayout) -> Vec<(usize, usize, Pixel)> {
    let can_move = state.session.mode.is_writing() && state.editor.tool == Tool::Select;
    let mut grips = Vec::new();
    for (index, mark) in state.builds.marks.iter().enumerate().filter(|_| can_move) {
        let Some(pane) = layout.subplots.get(mark.panel).and_then(|subplot| subplot.pane()) else { continue };
        let ends = layout.camera_of(mark.panel).path(&pane.ends_of(mark));
        let count = if mark.kind == AnnotationKind::Label { 1 } else { 2 };
        grips.extend((0..count).map(|end| (index, end, ends[end])));
    }
    grips
}

/// The mark and its end that a press at this position would move.
pub fn grip_at(state: &State, layout: &StageLayout, at: Pixel, slack: f64) -> Option<(usize, usize)> {
    let is_near = |grip: &(usize, usize, Pixel)| grip.2.distance(at) <= 0.7 * layout.em + slack;
    grips(state, layout).into_iter().rfind(is_near).map(|(index, end, _)| (index, end))
}

pub fn drag(state: &mut State, index: usize, end: usize, to: Pixel) -> Result<(), Refusal> {
    let moved = changed(state, index, |pane, mark| {
        let to = state.layout(Detail::Moving).camera_of(mark.panel).to_plane(to);
        match end {
            0 => placed(pane, mark, to),
            _ => Some(Annotation { offset: saved(to - pane.ends_of(&mark)[0]), ..mark }),
        }
    });
    moved.map_or(Ok(()), |mark| edit_step(state, Joined("move mark"), |step| step.marks[index] = mark))
}

/// What the editor's lists call a mark.
pub fn name(mark: &Annotation, index: usize) -> String {
    let kind = match mark.kind {
        AnnotationKind::Arrow => "Arrow",
        AnnotationKind::Label => "Label",
        AnnotationKind::Spotlight => "Spotlight",
    };
    format!("{kind} {}", index + 1)
}

pub fn read(state: &State, out: &mut Readout) {
    let step = state.session.written().map(|shown| shown.step);
    let (marks, builds) = step.map_or((&[][..], &[][..]), |step| (&step.marks, &step.builds));
    let row = |(index, mark): (usize, &Annotation)| {
        let name = name(mark, index);
        html!(
            "<div class=row role=group aria-label=\"{name}\">\
             <input type=text maxlength={longest} data-do=\"mark-text:{index}\" placeholder=\"{name}\" aria-label=\"Words of {name}\">\
             <button data-do=\"mark-rides:{index}\" title=\"Ride with the flow, and not stay on the plane\">Rides</button>\
             <button data-do=\"mark-waits:{index}\" title=\"Appear at a press of the clicker\">Waits</button>\
             <button data-do=\"remove-mark:{index}\" class=icon aria-label=\"Remove {name}\">×</button></div>",
            name,
            index,
            longest = MAX_LABEL
        )
    };
    out.markup("mark-list", marks.iter().enumerate().map(row).collect());
    for (index, mark) in marks.iter().enumerate() {
        out.value(&format!("mark-text:{index}"), &mark.text);
        out.pressed(&format!("mark-rides:{index}"), mark.rides);
        out.pressed(&format!("mark-waits:{index}"), builds.iter().any(|build| build.mark == Some(index)));
    }
}

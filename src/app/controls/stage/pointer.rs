//! Gestures on the stage. Mouse, touch and pen all arrive as the same plain data.

use super::camera::{CameraAction, camera, place_probe};
use super::carried::add_region;
use super::shapes::{add, change_selected, default_weight, selected};
use crate::app::controls::exhibit::{adopt, set_points};
use crate::app::controls::flow::layer;
use crate::app::controls::lectures::{present, step_marks};
use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::app::view::{Gesture, Hover, PEN_STEP, Selection, Tool};
use crate::density::{BOUND, Shape};
use crate::draw::layer::CurveStrip;
use crate::draw::{Camera, Detail, Handle, Interaction, Pixel, ShapeHandles, StageLayout, Subplot};
use crate::flow::Vector;
use crate::scene::{BoundingBox, Lock, Refusal};

const GESTURE: UndoStep = UndoStep::Joined("gesture");
/// The trail of a region keeps no positions closer together than this many pixels, and no more than so many.
const TRAIL_STEP: f64 = 4.0;
const MAX_TRAIL: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: Pixel,
    /// A finger needs larger targets than a mouse or pen.
    pub coarse: bool,
    /// Keeps proportions in a resize, and snaps a turn.
    pub shift: bool,
}

impl Pointer {
    /// How many pixels it may miss by, or move without dragging.
    fn slack(self) -> f64 {
        if self.coarse { 14.0 } else { 5.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum PointerAction {
    Down(Pointer),
    Move(Pointer),
    Up,
    /// The system or the user has called the gesture off, so its edit is taken back.
    Cancel,
    /// A finger leaves whenever it lifts, so the rail that it touched stays marked.
    Leave(Pointer),
}

impl PointerAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        if let Self::Down(pointer) | Self::Move(pointer) = self {
            state.editor.pointer = Some(pointer.at);
        }
        match self {
            Self::Down(pointer) => press(state, pointer),
            Self::Move(pointer) => return drag(state, pointer),
            Self::Up => return release(state),
            Self::Cancel => {
                if state.editor.is_dragging() || matches!(state.editor.gesture, Gesture::DraggingCurve(_)) {
                    state.document.abandon_step();
                }
                state.editor.gesture = Gesture::Idle;
            }
            Self::Leave(pointer) => {
                state.editor.pointer.take_if(|_| !pointer.coarse);
                if probe_follows_pointer(state) {
                    state.document.change_view(|view| view.probe = None);
                }
                state.editor.hover = Hover::Ground;
            }
        }
        Ok(())
    }
}

/// The selected shape's handles. A stroke keeps no angle, so while it turns they come from the gesture.
pub fn shape_handles(state: &State, layout: &StageLayout) -> Option<ShapeHandles> {
    let (editor, (_, shape)) = (&state.editor, selected(state)?);
    let bounds = match editor.gesture {
        Gesture::DraggingShape { handle: Handle::Turn, bounds, .. } => bounds,
        _ => BoundingBox::of(shape),
    };
    let is_editable =
        editor.tool == Tool::Select && layout.subplot(editor.subplot).interaction == Interaction::Target;
    // The caption and the buttons lie over the top and the foot of the stage.
    let (camera, em) = (layout.camera_of(editor.subplot), layout.em);
    let room = state.context().area().inset(0.8 * em, 0.8 * em, 0.8 * em, 0.8 * em);
    is_editable.then(|| ShapeHandles::new(shape, bounds, camera, room))
}

/// A handle of the selected shape, or else the smallest shape under the pointer.
fn shape_under(
    state: &State,
    layout: &StageLayout,
    camera: &Camera,
    pointer: Pointer,
) -> Option<(usize, Handle)> {
    let is_near =
        |&(_, at): &(Handle, Pixel)| at.distance(pointer.at) <= 7.0 * camera.pen() + pointer.slack();
    let handle = shape_handles(state, layout).and_then(|handles| handles.grips().into_iter().find(is_near));
    let covering = |slack: f64| {
        let shapes = state.document.shapes().iter().enumerate().rev();
        let size = |shape: &Shape| BoundingBox::of(shape).half.sum();
        let hits =
            shapes.filter(|(_, shape)| shape.covers(camera.to_plane(pointer.at), slack / camera.scale));
        hits.min_by(|a, b| size(a.1).total_cmp(&size(b.1))).map(|(index, _)| (index, Handle::Body))
    };
    let held = selected(state).zip(handle).map(|((index, _), (handle, _))| (index, handle));
    held.or_else(|| covering(0.0)).or_else(|| covering(pointer.slack()))
}

/// The drag of the exhibit's points that a press would begin.
fn point_drag(state: &State, camera: &Camera, pointer: Pointer) -> Option<Gesture> {
    let exhibit = state.derived.shared_exhibit()?;
    let gaps = exhibit.handles().into_iter().map(|handle| camera.to_pixel(handle).distance(pointer.at));
    let near = gaps.enumerate().filter(|(_, gap)| *gap <= 10.0 * camera.pen() + pointer.slack());
    let (point, from) =
        (near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|near| near.0), camera.to_plane(pointer.at));
    exhibit.dragged(point, from, from).map(|_| Gesture::DraggingPoint { exhibit, point, from })
}

/// The staying coordinate and the value at a position, by the scales of the coupling's curves, and those curves' place.
fn on_curves(layout: &StageLayout, at: Pixel) -> Option<([f64; 2], CurveStrip, bool)> {
    let Subplot { area, strip, .. } = layout.subplot(0);
    let at = at + Vector::new(-area.x, -area.y);
    strip.map(|strip| (strip.read(at), strip, strip.band.contains(at)))
}

/// The drag of the nearer curve that a press would begin.
fn curve_drag(state: &State, layout: &StageLayout, at: Pixel) -> Option<(Hover, Gesture)> {
    let ([x, value], strip, true) = on_curves(layout, at)? else { return None };
    let (drag, _) =
        layer::hold(state, x, strip.tick, |[s, t]| usize::from((t - value).abs() <= (s - value).abs()))?;
    Some((Hover::Curves(usize::from(!strip.band.is_wide())), Gesture::DraggingCurve(drag)))
}

/// Notes what the pointer is over, and gives the gesture that a press would begin there.
fn hit_test(state: &mut State, pointer: Pointer) -> Gesture {
    let (layout, at) = (state.layout(Detail::Moving), pointer.at);
    let subplot = layout.pane_at(at);
    let interaction = subplot.map(|subplot| layout.subplot(subplot).interaction);
    // The base beside the stage has no shapes, so the camera of the editor stays with the stage.
    let tool = state.editor.tool;
    let draws_trail = tool.draws_trails()
        && subplot
            .and_then(|subplot| layout.subplot(subplot).pane())
            .is_some_and(|pane| pane.regions.is_some() || !tool.draws_regions());
    let subplot = subplot
        .filter(|_| draws_trail || interaction != Some(Interaction::Base))
        .unwrap_or(state.editor.subplot);
    let camera = layout.camera_of(subplot);
    let is_free = !state.document.is_locked(Lock::Target);
    let on_stage = || match (interaction, tool) {
        (None, _) => (Hover::Nothing, Gesture::Idle),
        _ if draws_trail => (Hover::Ground, Gesture::Marking(vec![at])),
        (Some(Interaction::Nothing), _) => (Hover::Nothing, Gesture::Panning(at)),
        (Some(Interaction::Points), _) => point_drag(state, &camera, pointer)
            .map_or((Hover::Nothing, Gesture::Panning(at)), |gesture| (Hover::Point, gesture)),
        (Some(Interaction::Trial(trial)), _) => (Hover::Trial, Gesture::PressingTrial(at, trial)),
        (Some(Interaction::Base), _) | (_, Tool::Probe) => (Hover::Ground, Gesture::Probing),
        (Some(Interaction::Probe), _) | (_, Tool::Lasso | Tool::Brush) => {
            (Hover::Nothing, Gesture::Panning(at))
        }
        (_, Tool::Select) if is_free && state.document.shapes().is_empty() => {
            (Hover::Blank, Gesture::Pressing(at))
        }
        (_, tool) => {
            match shape_under(state, &layout, &camera, pointer).filter(|_| tool == Tool::Select && is_free) {
                Some((index, handle)) => {
                    let original = Box::new(state.document.shapes()[index].clone());
                    let (from, bounds) = (camera.to_plane(at), BoundingBox::of(&original));
                    (Hover::Shape(index, handle), Gesture::DraggingShape { handle, from, original, bounds })
                }
                None => (Hover::Ground, Gesture::Pressing(at)),
            }
        }
    };
    let (hover, gesture) = step_marks::grip_at(state, &layout, at, pointer.slack())
        .map(|(index, end)| (Hover::Point, Gesture::DraggingMark(index, end)))
        .or_else(|| curve_drag(state, &layout, at).filter(|_| !draws_trail))
        .unwrap_or_else(on_stage);
    drop(layout);
    state.editor.subplot = subplot;
    state.editor.hover = hover;
    gesture
}

fn press(state: &mut State, pointer: Pointer) {
    state.document.close_step();
    state.editor.pen = None;
    state.editor.keyed = Selection::Nothing;
    state.editor.gesture = hit_test(state, pointer);
    if let Hover::Shape(index, _) = state.editor.hover {
        state.editor.selection = Selection::Shape(index);
    }
    if matches!(state.editor.gesture, Gesture::DraggingCurve(_) | Gesture::Marking(_))
        && state.editor.tool != Tool::Ink
    {
        state.playback.pause();
    }
    if let Gesture::Probing = state.editor.gesture {
        state.editor.probe_is_pinned = pointer.coarse || !state.editor.probe_is_pinned;
        place_probe(state, pointer.at);
    }
}

fn drag(state: &mut State, pointer: Pointer) -> Result<(), Refusal> {
    let (camera, tool) = (camera(state), state.editor.tool);
    let to = camera.to_plane(pointer.at);
    match &mut state.editor.gesture {
        Gesture::Idle => {
            hit_test(state, pointer);
            if probe_follows_pointer(state) {
                place_probe(state, pointer.at);
            }
        }
        Gesture::Probing => place_probe(state, pointer.at),
        Gesture::Pressing(at) | Gesture::PressingTrial(at, _)
            if at.distance(pointer.at) <= pointer.slack() => {}
        &mut Gesture::DraggingMark(index, end) => step_marks::drag(state, index, end, pointer.at)?,
        Gesture::Marking(trail) => {
            let has_moved = trail[trail.len() - 1].distance(pointer.at) >= TRAIL_STEP;
            trail.extend((has_moved && trail.len() < MAX_TRAIL).then_some(pointer.at));
        }
        Gesture::Pressing(_) if tool == Tool::Select && state.editor.hover == Hover::Blank => {
            state.editor.tool = Tool::Stroke;
            drag(state, pointer)?;
        }
        &mut Gesture::Pressing(at) if tool != Tool::Select => {
            let (trail, weight) = (vec![camera.to_plane(at), to], default_weight(state));
            state.editor.gesture = Gesture::Idle;
            add(state, GESTURE, tool.shape(&trail, weight))?;
            state.editor.gesture = Gesture::Drawing { trail, weight };
        }
        // One finger scrolls the page, and it takes two to pan.
        Gesture::Pressing(_) | Gesture::PressingTrial(..) | Gesture::Panning(_) if pointer.coarse => {
            state.editor.gesture = Gesture::Idle;
        }
        &mut (Gesture::Pressing(from) | Gesture::PressingTrial(from, _) | Gesture::Panning(from)) => {
            state.editor.gesture = Gesture::Panning(pointer.at);
            CameraAction::Pinch { from, to: pointer.at, factor: 1.0 }.apply(state);
        }
        Gesture::Drawing { trail, .. }
            if tool == Tool::Stroke && (to - trail[trail.len() - 1]).norm() < PEN_STEP => {}
        Gesture::Drawing { trail, weight } => {
            trail.push(to);
            let drawn = tool.shape(trail, *weight);
            change_selected(state, GESTURE, |shape| *shape = drawn)?;
        }
        Gesture::DraggingShape { handle, from, original, bounds } => {
            let moved = handle.dragged(BoundingBox::of(original), *from, to, pointer.shift);
            if let Some(changed) = moved.refit(original).filter(|_| moved != *bounds) {
                *bounds = moved;
                change_selected(state, GESTURE, |shape| *shape = changed)?;
            }
        }
        Gesture::DraggingPoint { exhibit, point, from } => {
            let held = point.map_or(*from, |point| exhibit.handles()[point]);
            let points =
                exhibit.dragged(*point, held, (held + (to - *from)).map(|at| at.clamp(-BOUND, BOUND)));
            set_points(
                state,
                &points.ok_or("That is as far as this can be shaped. Undo, or choose it afresh.")?,
            )?;
        }
        Gesture::DraggingCurve(drag) => {
            let drag = drag.clone();
            let place = on_curves(&state.layout(Detail::Moving), pointer.at);
            if let Some(([x, value], ..)) = place {
                layer::bend(state, &drag, x, value);
            }
        }
    }
    Ok(())
}

fn release(state: &mut State) -> Result<(), Refusal> {
    let tool = state.editor.tool;
    match std::mem::take(&mut state.editor.gesture) {
        Gesture::Pressing(_) if tool == Tool::Select => state.editor.deselect(),
        Gesture::Pressing(at) => {
            add(state, UndoStep::Single, tool.shape(&[camera(state).to_plane(at)], default_weight(state)))?;
        }
        Gesture::PressingTrial(_, trial) => adopt(state, trial)?,
        Gesture::Drawing { .. } => state.document.refit(),
        Gesture::Marking(trail) => match tool.mark() {
            Some(kind) => step_marks::add(state, kind, &trail)?,
            None if tool == Tool::Ink => present::add_ink(state, &trail),
            None => add_region(state, &trail)?,
        },
        Gesture::DraggingMark(..) => {
            state.session.shown_mut().into_iter().for_each(|(open, _)| open.close_step())
        }
        _ => {}
    }
    state.document.close_step();
    // A drawing takes many strokes, but any other new shape is next moved or resized.
    match tool {
        Tool::Stroke => state.editor.selection = Selection::Nothing,
        _ if tool.inspects() => {}
        _ => state.editor.tool = Tool::Select,
    }
    Ok(())
}

fn probe_follows_pointer(state: &State) -> bool {
    (state.editor.tool == Tool::Probe || state.document.view().pair) && !state.editor.probe_is_pinned
}

//! Pointer gestures on the stage. Mouse, touch and pen all arrive as the same plain data.

use std::rc::Rc;

use super::App;
use super::grips::dragged;
use super::tinker::Bend;
use super::tools::{PEN_STEP, Tool};
use crate::density::{BOUND, Shape};
use crate::draw::{Handle, Interaction, Pixel};
use crate::exhibit::Exhibit;
use crate::flow::Point;
use crate::scene::{BoundingBox, Refusal};

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: Pixel,
    /// A finger needs larger targets than a mouse or pen.
    pub coarse: bool,
    /// Keeps proportions in a resize, and snaps a turn.
    pub shift: bool,
}

impl Pointer {
    pub(super) fn slack(self) -> f64 {
        if self.coarse { 14.0 } else { 5.0 }
    }
}

#[derive(Default)]
pub(super) struct Hand {
    pub selected: Option<usize>,
    pub hovered: Option<(usize, Handle)>,
    /// The pane that the pointer was last over.
    pub subplot: usize,
    /// The CSS cursor, where the target is not what a press would edit.
    pub cursor: Option<&'static str>,
    /// The exhibit's handle that the arrows move.
    pub handle: Option<usize>,
    pub has_edited: bool,
    pub tool: Tool,
    pub probe_is_pinned: bool,
    pub bend: Option<Bend>,
    pub gesture: Gesture,
}

#[derive(Default)]
pub(super) enum Gesture {
    #[default]
    Idle,
    /// Down on empty ground: a click, unless it moves.
    Pressing(Pixel),
    Panning(Pixel),
    Probing,
    /// Down on a trial's picture: a click, unless it moves.
    Picking(Pixel, usize),
    /// Moving the points of `exhibit`, which is as it was when the drag began.
    Shaping {
        exhibit: Rc<dyn Exhibit>,
        handle: Option<usize>,
        from: Point,
    },
    /// Drawing a new shape, which is the selected one.
    Making {
        trail: Vec<Point>,
        weight: f64,
    },
    /// `frame` is where the hand has taken `original`, by `grip`, from the point `from`.
    Holding {
        grip: Handle,
        from: Point,
        original: Box<Shape>,
        frame: BoundingBox,
    },
}

impl Hand {
    pub fn is_busy(&self) -> bool {
        matches!(self.gesture, Gesture::Holding { .. } | Gesture::Making { .. } | Gesture::Shaping { .. })
    }

    pub fn is_active(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle)
    }

    pub fn let_go(&mut self) {
        (self.selected, self.hovered, self.gesture, self.bend) = (None, None, Gesture::Idle, None);
        self.handle = None;
    }
}

impl App {
    /// Turns to the pane under the pointer, and says what a press does there.
    fn enter(&mut self, pointer: Pointer) -> Option<Interaction> {
        let (subplot, interaction) = self.subplot_at(pointer.at)?;
        if interaction != Interaction::Base && std::mem::replace(&mut self.hand.subplot, subplot) != subplot {
            self.screen.overlay_changed();
        }
        Some(interaction)
    }

    pub fn pointer_down(&mut self, pointer: Pointer) {
        self.history.close();
        self.keep_stand_in();
        let Some(interaction) = self.enter(pointer) else { return };
        let from = self.camera().to_plane(pointer.at);
        self.hand.gesture = match (interaction, self.hand.tool, self.under(pointer)) {
            (Interaction::Nothing, ..) => Gesture::Panning(pointer.at),
            (Interaction::Points, ..) => self.shaping(pointer).unwrap_or(Gesture::Panning(pointer.at)),
            (Interaction::Trial(trial), ..) => Gesture::Picking(pointer.at, trial),
            (Interaction::Base, ..) | (_, Tool::Probe, _) => Gesture::Probing,
            (_, Tool::Select, Some((index, grip))) => {
                self.hand.selected = Some(index);
                let original = Box::new(self.shapes()[index].clone());
                Gesture::Holding { grip, from, frame: BoundingBox::of(&original), original }
            }
            _ => Gesture::Pressing(pointer.at),
        };
        if matches!(self.hand.gesture, Gesture::Probing) {
            self.hand.probe_is_pinned = pointer.coarse || !self.hand.probe_is_pinned;
            self.probe_at(pointer.at);
        }
        self.screen.overlay_changed();
    }

    pub fn pointer_move(&mut self, pointer: Pointer) -> Result<(), Refusal> {
        let (camera, tool) = (self.camera(), self.hand.tool);
        let to = camera.to_plane(pointer.at);
        match &mut self.hand.gesture {
            Gesture::Idle => {
                if self.probe_follows_pointer() {
                    self.probe_at(pointer.at);
                }
                let interaction = self.enter(pointer);
                self.hand.cursor = match interaction {
                    Some(Interaction::Target | Interaction::Base) => None,
                    Some(Interaction::Trial(_)) => Some("pointer"),
                    Some(Interaction::Points) if self.shaping(pointer).is_some() => Some("grab"),
                    _ => Some("default"),
                };
                self.hover(
                    self.under(pointer)
                        .filter(|_| tool == Tool::Select && interaction == Some(Interaction::Target)),
                );
            }
            Gesture::Picking(at, _) if at.distance(pointer.at) <= pointer.slack() => {}
            &mut Gesture::Picking(at, _) => self.hand.gesture = Gesture::Panning(at),
            Gesture::Shaping { exhibit, handle, from } => {
                let held = handle.map_or(*from, |handle| exhibit.handles()[handle]);
                let to = (held + (to - *from)).map(|at| at.clamp(-BOUND, BOUND));
                let points = exhibit.dragged(*handle, held, to);
                self.set_points(
                    &points.ok_or("That is as far as this can be shaped. Undo, or choose it afresh.")?,
                );
            }
            Gesture::Probing => self.probe_at(pointer.at),
            Gesture::Pressing(at) if at.distance(pointer.at) <= pointer.slack() => {}
            &mut Gesture::Pressing(at) if tool == Tool::Select => {
                self.hand.gesture = Gesture::Panning(at);
                return self.pointer_move(pointer);
            }
            &mut Gesture::Pressing(at) => {
                let (trail, weight) = (vec![camera.to_plane(at), to], self.usual_weight());
                self.hand.gesture = Gesture::Idle;
                self.add(tool.shape(&trail, weight), "gesture")?;
                self.hand.gesture = Gesture::Making { trail, weight };
            }
            Gesture::Panning(last) => {
                let from = std::mem::replace(last, pointer.at);
                self.zoom(from, pointer.at, 1.0);
            }
            Gesture::Making { trail, .. }
                if tool == Tool::Stroke && (to - trail[trail.len() - 1]).norm() < PEN_STEP => {}
            Gesture::Making { trail, weight } => {
                trail.push(to);
                let shape = tool.shape(trail, *weight);
                self.replace_selected(shape, "gesture")?;
            }
            Gesture::Holding { grip, from, original, frame } => {
                let moved = dragged(BoundingBox::of(original), *grip, *from, to, pointer.shift);
                if let Some(shape) = moved.refit(original).filter(|_| moved != *frame) {
                    *frame = moved;
                    self.replace_selected(shape, "gesture")?;
                }
            }
        }
        Ok(())
    }

    pub fn pointer_up(&mut self) -> Result<(), Refusal> {
        let tool = self.hand.tool;
        let gesture = self.end_gesture();
        match gesture {
            Gesture::Pressing(at) => {
                self.add(tool.shape(&[self.camera().to_plane(at)], self.usual_weight()), "add")?
            }
            Gesture::Making { .. } => self.refit(),
            Gesture::Probing => self.revision += 1,
            Gesture::Picking(_, trial) => self.adopt(trial),
            _ => {}
        }
        self.history.close();
        // A drawing takes many strokes, but any other new shape is next moved or resized.
        match tool {
            Tool::Stroke => self.hand.selected = None,
            Tool::Probe => {}
            _ => self.hand.tool = Tool::Select,
        }
        Ok(())
    }

    /// The system or the user has called the gesture off: the target goes back.
    pub fn pointer_cancel(&mut self) {
        let was_editing = self.hand.is_busy();
        self.end_gesture();
        if was_editing {
            self.abandon_edit();
        }
    }

    fn end_gesture(&mut self) -> Gesture {
        let gesture = std::mem::take(&mut self.hand.gesture);
        if self.fit.is_coarse() {
            self.target_changed();
        } else if matches!(gesture, Gesture::Shaping { .. }) {
            self.restage();
        }
        self.screen.overlay_changed();
        gesture
    }

    pub fn pointer_leave(&mut self) {
        if self.probe_follows_pointer() {
            self.scene.view.probe = None;
            self.screen.overlay_changed();
        }
        self.hover(None);
    }

    fn probe_follows_pointer(&self) -> bool {
        (self.hand.tool == Tool::Probe || self.scene.view.pair) && !self.hand.probe_is_pinned
    }

    fn hover(&mut self, over: Option<(usize, Handle)>) {
        if std::mem::replace(&mut self.hand.hovered, over) != over {
            self.screen.overlay_changed();
        }
    }
}

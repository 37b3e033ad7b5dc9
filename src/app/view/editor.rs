//! The tool in use, the selection, and the gesture under way.

use std::rc::Rc;

use super::tools::Tool;
use crate::density::Shape;
use crate::draw::{Handle, Pixel};
use crate::exhibit::Exhibit;
use crate::flow::{Layer, Point};
use crate::scene::BoundingBox;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Shape(usize),
    /// One of the exhibit's own points.
    Point(usize),
}

/// What the pointer is over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hover {
    /// Empty ground, where the tool would act.
    #[default]
    Ground,
    /// Ground with no target on it, where a drag would draw one.
    Blank,
    Shape(usize, Handle),
    /// Something of the exhibit's that can be dragged.
    Point,
    Trial,
    /// The band of a coupling's curves, which depend on this axis.
    Curves(usize),
    /// A place where a press would only pan.
    Nothing,
}

/// The pen that the arrow keys steer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub at: Point,
    pub is_down: bool,
}

/// A drag of a coupling's curve.
#[derive(Clone)]
pub struct CurveDrag {
    pub layer: usize,
    /// 0 for s, 1 for t.
    pub curve: usize,
    pub original: Layer,
    /// The curves' scale, which holds still during the drag.
    pub tick: f64,
}

/// What is being typed for one of a layer's terms. It is shown for as long as the layer stays as it left it.
pub struct TypedTerm {
    pub index: usize,
    pub field: usize,
    pub text: String,
    /// Why the text cannot be read, or nothing.
    pub fault: String,
    pub layer: Layer,
}

#[derive(Default)]
pub enum Gesture {
    #[default]
    Idle,
    /// Down on empty ground: a click, unless the pointer moves.
    Pressing(Pixel),
    /// Down on a trial's picture: a click, unless the pointer moves.
    PressingTrial(Pixel, usize),
    Panning(Pixel),
    Probing,
    /// Moving the point of the step's mark with this index, for 0, or the end of its offset, for 1.
    DraggingMark(usize, usize),
    /// Drawing a region, a mark or ink, along this trail on the stage.
    Marking(Vec<Pixel>),
    /// Drawing a new shape, which is the selected one.
    Drawing {
        trail: Vec<Point>,
        weight: f64,
    },
    /// `bounds` is where the drag of `handle`, which began at `from`, has taken `original`.
    DraggingShape {
        handle: Handle,
        from: Point,
        original: Box<Shape>,
        bounds: BoundingBox,
    },
    /// Moving the points of `exhibit`, which is as it was when the drag began.
    DraggingPoint {
        exhibit: Rc<dyn Exhibit>,
        point: Option<usize>,
        from: Point,
    },
    DraggingCurve(CurveDrag),
}

#[derive(Default)]
pub struct Editor {
    pub tool: Tool,
    pub selection: Selection,
    /// What the keyboard has selected. The arrows move only that, and otherwise go through the layers.
    pub keyed: Selection,
    pub hover: Hover,
    /// The subplot that the pointer was last over.
    pub subplot: usize,
    /// Where the pointer is over the stage, or where a finger last was.
    pub pointer: Option<Pixel>,
    pub gesture: Gesture,
    pub pen: Option<Pen>,
    /// The layer that was last picked from the list.
    pub layer: Option<usize>,
    /// The index in its menu of the kind of layer to add.
    pub new_layer: usize,
    pub draft: Option<TypedTerm>,
    pub probe_is_pinned: bool,
    /// Whether a picture that has just become the target is offered for the base instead.
    pub offers_picture: bool,
    /// Whether the target has ever been edited, after which the hint on dragging goes.
    pub has_edited: bool,
}

impl Editor {
    /// Whether a drag is editing the target or the exhibit.
    pub fn is_dragging(&self) -> bool {
        matches!(
            self.gesture,
            Gesture::DraggingShape { .. } | Gesture::Drawing { .. } | Gesture::DraggingPoint { .. }
        )
    }

    /// Whether a press has taken hold of something, or will draw. If not, a finger is free to scroll the page.
    pub fn has_hold(&self) -> bool {
        match self.gesture {
            Gesture::Idle | Gesture::Panning(_) | Gesture::PressingTrial(..) => false,
            Gesture::Pressing(_) => self.tool != Tool::Select || self.hover == Hover::Blank,
            _ => true,
        }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.gesture, Gesture::Idle)
    }

    pub fn selected<'a>(&self, shapes: &'a [Shape]) -> Option<(usize, &'a Shape)> {
        let Selection::Shape(index) = self.selection else { return None };
        Some((index, shapes.get(index)?))
    }

    /// Drops the selection and any gesture.
    pub fn deselect(&mut self) {
        self.selection = Selection::Nothing;
        self.hover = Hover::Ground;
        self.pen = None;
        self.draft = None;
        self.gesture = Gesture::Idle;
    }

    /// All of it that shows on the stage, so that a change can be noticed.
    pub fn appearance(&self) -> impl PartialEq + use<> {
        (
            self.tool,
            self.selection,
            self.hover,
            self.subplot,
            self.pointer,
            self.pen,
            self.offers_picture,
            std::mem::discriminant(&self.gesture),
        )
    }

    /// The name of the CSS cursor that says what a press would do.
    pub fn cursor(&self) -> &'static str {
        match (&self.gesture, self.hover) {
            (Gesture::DraggingShape { .. } | Gesture::Panning(_) | Gesture::DraggingPoint { .. }, _) => {
                "grabbing"
            }
            (_, Hover::Shape(_, Handle::Corner(signs))) if signs.x == signs.y => "nesw-resize",
            (_, Hover::Shape(_, Handle::Corner(_))) => "nwse-resize",
            (_, Hover::Shape(..) | Hover::Point) => "grab",
            (_, Hover::Blank) => "crosshair",
            (_, Hover::Trial) => "pointer",
            (_, Hover::Curves(axis)) => ["ns-resize", "ew-resize"][axis],
            (_, Hover::Ground) if self.tool != Tool::Select => "crosshair",
            (_, Hover::Ground | Hover::Nothing) => "default",
        }
    }
}

//! What a pointer can take hold of: a shape, the grips of its frame, or an exhibit's points.

use super::App;
use super::gesture::{Gesture, Pointer};
use super::tools::Tool;
use crate::density::Shape;
use crate::draw::{Detail, Handle, Interaction, Pixel, ShapeHandles};
use crate::flow::{Point, Vector};
use crate::scene::BoundingBox;

/// No shape is resized to less than this either side of its centre.
const MIN_HALF: f64 = 0.04;

/// `frame` once its `grip` has been taken from one point to another.
pub(super) fn dragged(frame: BoundingBox, grip: Handle, from: Point, to: Point, shift: bool) -> BoundingBox {
    match grip {
        Handle::Body => BoundingBox { centre: frame.centre + (to - from), ..frame },
        Handle::Corner(signs) => {
            let mut half = frame.half + (frame.local(to) - frame.local(from)).component_mul(&signs);
            if shift {
                half = frame.half * (half.sum() / frame.half.sum().max(MIN_HALF));
            }
            BoundingBox { half: half.sup(&frame.half.inf(&Vector::repeat(MIN_HALF))), ..frame }
        }
        Handle::Turn => {
            let (from, to) = (from - frame.centre, to - frame.centre);
            let (angle, notch) = (frame.angle + from.perp(&to).atan2(from.dot(&to)), 15_f64.to_radians());
            BoundingBox { angle: if shift { (angle / notch).round() * notch } else { angle }, ..frame }
        }
    }
}

impl App {
    /// The selected shape's handles. A stroke keeps no angle, so while it turns they come from the gesture.
    pub(super) fn handles(&self) -> Option<ShapeHandles> {
        let (_, shape) = self.selected().filter(|_| self.hand.tool == Tool::Select)?;
        let frame = match self.hand.gesture {
            Gesture::Holding { grip: Handle::Turn, frame, .. } => frame,
            _ => BoundingBox::of(shape),
        };
        let is_editable =
            self.layout(Detail::Moving).subplot(self.hand.subplot).interaction == Interaction::Target;
        is_editable.then(|| ShapeHandles::new(shape, frame, self.camera()))
    }

    /// A grip of the selected shape, or else the smallest shape under the pointer.
    pub(super) fn under(&self, pointer: Pointer) -> Option<(usize, Handle)> {
        let camera = self.camera();
        let near =
            |&(_, at): &(Handle, Pixel)| at.distance(pointer.at) <= 7.0 * camera.pen() + pointer.slack();
        let grip = self.handles().and_then(|handles| handles.grips().into_iter().find(near));
        let covering = |slack: f64| {
            let shapes = self.shapes().iter().enumerate().rev();
            let size = |shape: &Shape| BoundingBox::of(shape).half.sum();
            let hits =
                shapes.filter(|(_, shape)| shape.covers(camera.to_plane(pointer.at), slack / camera.scale));
            hits.min_by(|a, b| size(a.1).total_cmp(&size(b.1))).map(|(index, _)| (index, Handle::Body))
        };
        self.hand
            .selected
            .zip(grip.map(|grip| grip.0))
            .or_else(|| covering(0.0))
            .or_else(|| covering(pointer.slack()))
    }

    /// The drag of the exhibit's points that a press would begin.
    pub(super) fn shaping(&self, pointer: Pointer) -> Option<Gesture> {
        let (camera, exhibit) = (self.camera(), self.staged.exhibit.clone());
        let gaps = exhibit.handles().into_iter().map(|handle| camera.to_pixel(handle).distance(pointer.at));
        let near = gaps.enumerate().filter(|(_, gap)| *gap <= 10.0 * camera.pen() + pointer.slack());
        let (handle, from) =
            (near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|near| near.0), camera.to_plane(pointer.at));
        exhibit.dragged(handle, from, from).map(|_| Gesture::Shaping { exhibit, handle, from })
    }

    /// The name of the CSS cursor that says what a press would do.
    pub(super) fn cursor(&self) -> &'static str {
        match self.hand.hovered {
            _ if matches!(
                self.hand.gesture,
                Gesture::Holding { .. } | Gesture::Panning(_) | Gesture::Shaping { .. }
            ) =>
            {
                "grabbing"
            }
            Some((_, Handle::Corner(signs))) if signs.x == signs.y => "nesw-resize",
            Some((_, Handle::Corner(_))) => "nwse-resize",
            Some(_) => "grab",
            None => self.hand.cursor.unwrap_or("crosshair"),
        }
    }
}

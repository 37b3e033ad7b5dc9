//! Changes to the target.

use super::tools::Tool;
use super::{App, Autoplay};
use crate::density::Shape;
use crate::flow::{Point, Vector};
use crate::scene::{BoundingBox, Mixture, Refusal, check_shapes};

impl App {
    pub(super) fn shapes(&self) -> &[Shape] {
        &self.scene.target.shapes
    }

    pub fn selected(&self) -> Option<(usize, &Shape)> {
        self.hand.selected.and_then(|index| Some((index, self.shapes().get(index)?)))
    }

    /// Adds a shape and selects it. Further changes of the same `kind` join its undo step.
    pub(super) fn add(&mut self, shape: Shape, kind: &str) -> Result<(), Refusal> {
        let shapes = [self.shapes(), &[shape]].concat();
        check_shapes(&shapes)?;
        self.history.close();
        self.remember_once(kind);
        self.hand.selected = Some(shapes.len() - 1);
        self.scene.target.shapes = shapes;
        self.edited();
        self.refit();
        Ok(())
    }

    /// Adds what a click with this tool would, in the middle of the view.
    pub(super) fn add_usual(&mut self, tool: Tool) -> Result<(), Refusal> {
        let centre: Point = self.scene.view.centre.into();
        let trail = if tool == Tool::Stroke {
            vec![centre - Vector::x(), centre + Vector::x()]
        } else {
            vec![centre]
        };
        self.add(tool.shape(&trail, self.usual_weight()), "add")
    }

    /// A new shape weighs as much as the others do on average.
    pub(super) fn usual_weight(&self) -> f64 {
        let count = self.shapes().len();
        if count == 0 { 1.0 } else { self.shapes().iter().map(Shape::weight).sum::<f64>() / count as f64 }
    }

    pub(super) fn duplicate_selected(&mut self) -> Result<(), Refusal> {
        let Some((_, shape)) = self.selected() else { return Ok(()) };
        let frame = BoundingBox::of(shape);
        // Towards the middle, where there is always room.
        let aside = frame.centre.coords.map(|coordinate| 0.4_f64.copysign(-coordinate));
        let copy = BoundingBox { centre: frame.centre + aside, ..frame }
            .refit(shape)
            .unwrap_or_else(|| shape.clone());
        self.add(copy, "add")
    }

    pub(super) fn remove_selected(&mut self) {
        if let Some((index, _)) = self.selected() {
            self.remember();
            self.scene.target.shapes.remove(index);
            self.hand.let_go();
            self.edited();
            self.refit();
        }
    }

    /// Starts afresh on another target.
    pub(super) fn replace_target(&mut self, target: Mixture) {
        self.remember();
        self.scene.target = target;
        (self.scene.view.centre, self.scene.view.zoom) = ([0.0; 2], 1.0);
        self.hand.let_go();
        self.edited();
        self.reset();
    }

    /// Puts a changed shape in place of the selected one, and has the model follow.
    pub(super) fn replace_selected(&mut self, shape: Shape, kind: &str) -> Result<(), Refusal> {
        let Some((index, _)) = self.selected().filter(|(_, old)| **old != shape) else { return Ok(()) };
        let mut shapes = self.shapes().to_vec();
        shapes[index] = shape;
        check_shapes(&shapes)?;
        self.remember_once(kind);
        self.scene.target.shapes = shapes;
        self.edited();
        self.follow();
        Ok(())
    }

    pub(super) fn change_selected(&mut self, kind: &str, change: &dyn Fn(&mut Shape)) -> Result<(), Refusal> {
        let Some(mut shape) = self.selected().map(|(_, shape)| shape.clone()) else { return Ok(()) };
        change(&mut shape);
        self.replace_selected(shape, kind)
    }

    pub(super) fn reframe_selected(
        &mut self,
        kind: &str,
        change: &dyn Fn(BoundingBox) -> BoundingBox,
    ) -> Result<(), Refusal> {
        let shape = self.selected().and_then(|(_, shape)| change(BoundingBox::of(shape)).refit(shape));
        shape.map_or(Ok(()), |shape| self.replace_selected(shape, kind))
    }

    pub(super) fn edited(&mut self) {
        // Whoever interrupts the opening film wants to see the fit, not wait for it.
        if std::mem::take(&mut self.autoplay) == Autoplay::Playing {
            self.set_time(self.duration());
        }
        self.hand.has_edited = true;
        self.revision += 1;
        self.notice.clear();
        self.target_changed();
    }

    pub(super) fn target_changed(&mut self) {
        self.outlines.update(&self.scene.target.blurred());
        self.fit.retarget(self.scene.target.distribution(), self.hand.is_busy());
        self.restage();
    }
}

//! The automatic camera. It glides to what the exhibit wants framed, and holds still under a hand.

use crate::draw::Framing;
use crate::flow::{Point, Vector};
use crate::scene::BoundingBox;

/// What is framed while there is no target, which leaves room to draw one.
const EMPTY: BoundingBox =
    BoundingBox { centre: Point::new(0.0, 0.0), half: Vector::new(3.0, 3.0), angle: 0.0 };
/// The seconds in which the camera covers all but 1/e of its way.
const EASING: f64 = 0.13;
/// Within this distance of its goal, the camera has arrived.
const ARRIVED: f64 = 0.004;

#[derive(Clone, Debug, Default)]
pub struct AutoCamera {
    /// `None` for an empty target.
    target: Option<BoundingBox>,
    goal: Framing,
    /// `None` after a cut, until there is a goal to jump to.
    shown: Option<Framing>,
}

impl AutoCamera {
    /// The part of the plane that is kept in view for the target.
    pub fn target(&self) -> BoundingBox {
        self.target.unwrap_or(EMPTY)
    }

    pub fn fit_target(&mut self, extent: Option<BoundingBox>) {
        self.target = extent;
    }

    /// Makes room for an edited target. The camera never closes in after an edit, since the shape that a person
    /// would take next should stay where they saw it.
    pub fn widen_to(&mut self, extent: BoundingBox) {
        self.target = Some(self.target().holding(extent.corners()));
    }

    pub fn framing(&self) -> Framing {
        self.shown.unwrap_or(self.goal)
    }

    pub fn is_moving(&self) -> bool {
        self.framing() != self.goal
    }

    pub fn aim(&mut self, goal: Framing) {
        self.goal = goal;
        self.shown = Some(self.framing().towards(goal, 0.0));
    }

    /// Has the camera jump to its next goal.
    pub fn cut(&mut self) {
        self.shown = None;
    }

    /// Stops the camera where it is.
    pub fn hold(&mut self) {
        self.goal = self.framing();
    }

    pub fn tick(&mut self, seconds: f64) {
        let next = self.framing().towards(self.goal, -(-seconds / EASING).exp_m1());
        self.shown = Some(if next.distance(self.goal) < ARRIVED { self.goal } else { next });
    }
}

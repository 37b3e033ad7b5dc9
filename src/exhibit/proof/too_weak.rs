//! The scene's trained flow with one line marked. A single affine coupling leaves one bell along every such line.

use std::rc::Rc;

use super::slice::Slice;
use crate::density::Base;
use crate::draw::{Framing, MapAtTime, Subplot, Timeline};
use crate::exhibit::{Exhibit, ExhibitInfo, Parameter, RunState, StageContext, counted};
use crate::flow::{Family, Layer};
use crate::scene::BoundingBox;

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "slice",
    title: "A coupling seems too weak",
    about: "One affine coupling can only shift and stretch each vertical line, so the bell along the line stays a \
            bell. Add couplings, and see how many it takes to match the target there.",
    presets: true,
    parameters: &[&Parameter::COUPLINGS],
    details: &[],
    build: |_, evaluator| Some(Rc::new(TooWeak(Slice::hardest(evaluator?)))),
    objective: None,
};

struct TooWeak(Slice);

impl Exhibit for TooWeak {
    fn timeline(&self, stage: &StageContext) -> Timeline {
        stage.played_stack().timeline()
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time == stage.stack.duration() {
            true => counted(stage.stack.couplings().count(), "coupling"),
            false => stage.played_stack().caption(stage.time),
        }
    }

    fn explanation(&self, stage: &StageContext) -> String {
        let is_gaussian = stage.scene.base == Base::Gaussian;
        let only_family = match &stage.stack.layers[..] {
            [Layer::Coupling(coupling)] if is_gaussian => Some(coupling.family()),
            _ => None,
        };
        match (stage.time, only_family) {
            (0.0, _) if is_gaussian => "one bell along every line",
            (_, Some(Family::Affine)) => "shifted and stretched, but still one bell",
            (_, Some(Family::Additive)) => "shifted, but still one bell",
            (time, _) if time == stage.stack.duration() && stage.run == RunState::Finished => {
                "trained to fit the target"
            }
            _ => "",
        }
        .into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        vec![self.0.subplot(stage, MapAtTime::new(stage.played_stack(), stage.scene.base, stage.time), 0.0)]
    }

    fn framing(&self, stage: &StageContext, target: BoundingBox) -> Framing {
        stage.base_and_target(target, f64::INFINITY)
    }

    fn hint(&self) -> &'static str {
        "Drag a shape, and the flow follows."
    }

    fn shows_model(&self) -> bool {
        true
    }
}

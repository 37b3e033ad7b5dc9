//! How well the model fits, now and over the steps so far. Each measure is computed when first needed.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::density::{Base, Target};
use crate::flow::Stack;
use crate::measure::{Distances, Estimate, Evaluator, Floors};
use crate::scene::Scene;

/// The chart looks back this many steps.
const MEMORY: u32 = 40_000;

#[derive(Default)]
pub struct Fit {
    /// `None` while the target is empty.
    pub evaluator: Option<Rc<Evaluator>>,
    kl: OnceCell<Estimate>,
    distances: OnceCell<Distances>,
    pub history: Vec<(u32, f64)>,
}

impl Fit {
    pub fn retarget(&mut self, target: Option<Target>, coarse: bool) {
        let evaluator = target.map(|target| Rc::new(Evaluator::new(target, coarse)));
        *self = Self { evaluator, history: std::mem::take(&mut self.history), ..Self::default() };
    }

    pub fn forget_weights(&mut self) {
        (self.kl, self.distances) = Default::default();
    }

    pub fn is_coarse(&self) -> bool {
        self.evaluator.as_ref().is_some_and(|evaluator| evaluator.coarse)
    }

    /// For a model with a floor it is integrated, since the noise of samples could take it below.
    pub fn kl(&self, scene: &Scene, stack: &Stack) -> Option<Estimate> {
        let measure = if Floors::are_proved(scene.base, &scene.model) {
            Evaluator::integrated_kl
        } else {
            Evaluator::sampled_kl
        };
        self.evaluator
            .as_ref()
            .map(|evaluator| *self.kl.get_or_init(|| measure(evaluator, scene.base, stack)))
    }

    pub fn distances(&self, base: Base, stack: &Stack) -> Option<Distances> {
        self.evaluator
            .as_ref()
            .map(|evaluator| *self.distances.get_or_init(|| evaluator.distances(base, stack)))
    }

    pub fn record(&mut self, steps: u32, kl: f64) {
        self.history.retain(|&(earlier, _)| earlier < steps && earlier + MEMORY >= steps);
        self.history.push((steps, kl));
    }
}

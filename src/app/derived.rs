//! What is computed from the document and kept until the document changes.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::app::changes::Changes;
use crate::app::document::Document;
use crate::density::Dataset;
use crate::draw::Outlines;
use crate::exhibit::{Exhibit, ExhibitInfo, Playground};
use crate::flow::{Point, Stack};
use crate::measure::{Distances, Estimate, Evaluator, Floors};
use crate::scene::Scene;

#[derive(Clone, Default)]
pub struct Derived {
    /// `None` while the target is empty.
    evaluator: Option<Rc<Evaluator>>,
    outlines: Outlines,
    /// `None` unless training is on finite data.
    dataset: Option<Rc<Dataset>>,
    /// `None` for the playground, whether it was chosen or stands in for an exhibit that needs a target.
    exhibit: Option<Rc<dyn Exhibit>>,
    kl: OnceCell<Option<Estimate>>,
    distances: OnceCell<Option<Distances>>,
}

impl Derived {
    /// The changes after which the exhibit is built again.
    pub const REBUILDS: Changes = Changes::TARGET.union(Changes::MODEL).union(Changes::EXHIBIT);

    /// During a drag the target is measured coarsely, and it is measured again at the end.
    pub fn follow(&mut self, changes: Changes, document: &Document, is_dragging: bool) {
        let scene = document.scene();
        let changes = changes | Changes::TARGET.when(self.is_coarse() && !is_dragging);
        if changes.contains(Changes::TARGET) {
            self.outlines.update(&scene.target.blurred());
            self.evaluator =
                scene.target.distribution().map(|target| Rc::new(Evaluator::new(target, is_dragging)));
        }
        if changes.intersects(Self::REBUILDS) {
            self.dataset = scene.dataset().map(Rc::new);
            let info = ExhibitInfo::of(scene);
            self.exhibit = (info.build)(scene, self.evaluator.as_ref()).filter(|_| !info.name.is_empty());
        }
        if changes.intersects(Self::REBUILDS | Changes::WEIGHTS | Changes::TRAINED) {
            self.kl.take();
            self.distances.take();
        }
    }

    pub fn evaluator(&self) -> Option<&Evaluator> {
        self.evaluator.as_deref()
    }

    /// Takes one long measurement of the target that an exhibit will need, and says whether one was left to take.
    pub fn prepare(&self) -> bool {
        !self.is_playground() && self.evaluator().is_some_and(Evaluator::prepare)
    }

    /// Whether the target is measured coarsely, because it is being dragged.
    pub fn is_coarse(&self) -> bool {
        self.evaluator().is_some_and(|evaluator| evaluator.coarse)
    }

    pub fn dataset(&self) -> Option<&Dataset> {
        self.dataset.as_deref()
    }

    pub fn outlines(&self) -> &Outlines {
        &self.outlines
    }

    pub fn exhibit(&self) -> &(dyn Exhibit + 'static) {
        self.exhibit.as_deref().unwrap_or(&Playground)
    }

    /// The exhibit as it is now, for a drag that outlasts it.
    pub fn shared_exhibit(&self) -> Option<Rc<dyn Exhibit>> {
        self.exhibit.clone()
    }

    pub fn is_playground(&self) -> bool {
        self.exhibit.is_none()
    }

    /// The flow of `forward`, `inverse` and `logDensity`.
    pub fn flow<'a>(&'a self, document: &'a Document) -> &'a Stack {
        self.exhibit().flow().unwrap_or(document.stack())
    }

    /// Carries points of the base through the exhibit's own flow, or else through the scene's `stack`.
    pub fn forward(&self, stack: &Stack, points: &mut [Point]) {
        let stack = self.exhibit().flow().unwrap_or(stack);
        match self.exhibit().continuous_flow() {
            Some(flow) => flow.forward(points),
            None => stack.forward::<f64>(points, stack.duration()),
        }
    }

    pub fn kl(&self, document: &Document) -> Option<Estimate> {
        *self.kl.get_or_init(|| match self.exhibit().continuous_flow() {
            Some(flow) => Some(flow.kl()),
            None => self.kl_of(document, self.flow(document)),
        })
    }

    /// The KL of the scene's own model, whatever the exhibit shows.
    pub fn model_kl(&self, document: &Document) -> Option<Estimate> {
        if self.is_playground() { self.kl(document) } else { self.kl_of(document, document.stack()) }
    }

    pub fn kl_of(&self, document: &Document, stack: &Stack) -> Option<Estimate> {
        Some(kl_of(self.evaluator()?, document.scene(), stack))
    }

    pub fn distances(&self, document: &Document) -> Option<Distances> {
        let measure = || {
            let evaluator = self.evaluator()?;
            Some(match self.exhibit().continuous_flow() {
                // Its density at the end is the target's own.
                Some(_) => evaluator.distances_from(&evaluator.masses()),
                None => evaluator.distances(document.scene().base, self.flow(document)),
            })
        };
        *self.distances.get_or_init(measure)
    }
}

/// For a model with a proven lower bound the KL is integrated, since the noise of samples could take it below.
pub fn kl_of(evaluator: &Evaluator, scene: &Scene, stack: &Stack) -> Estimate {
    match Floors::are_proved(scene.base, &scene.model) {
        true => evaluator.integrated_kl(scene.base, stack),
        false => evaluator.sampled_kl(scene.base, stack),
    }
}

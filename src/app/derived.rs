//! What is computed from the document and kept until the document changes.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::app::changes::Changes;
use crate::app::document::Document;
use crate::density::Dataset;
use crate::draw::Outlines;
use crate::exhibit::{Exhibit, ExhibitInfo, Playground, ShownFlow};
use crate::flow::Stack;
use crate::measure::{Distances, Estimate, Evaluator, Floors};
use crate::scene::{Refusal, Scene};

#[derive(Clone, Default)]
pub struct Derived {
    /// `None` while the target is empty.
    evaluator: Option<Rc<Evaluator>>,
    outlines: Outlines,
    /// `None` unless training is on finite data.
    dataset: Option<Rc<Dataset>>,
    /// `None` for the playground, whether it was chosen or stands in for an exhibit that needs a target.
    exhibit: Option<Rc<dyn Exhibit>>,
    /// The earlier weights that stand in for the model's while training is rewound.
    rewound: Option<Rc<Stack>>,
    kl: OnceCell<Option<Estimate>>,
    distances: OnceCell<Option<Distances>>,
}

impl Derived {
    /// The changes after which the exhibit is built again.
    pub const REBUILDS: Changes = Changes::TARGET.union(Changes::MODEL).union(Changes::EXHIBIT);

    /// For a document that is not on the stage, and so needs no fine measurements.
    pub fn coarse(document: &Document) -> Self {
        let mut derived = Self::default();
        derived.follow(Changes::TARGET, document, true);
        derived
    }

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
            self.dataset = scene.training.dataset(&scene.target, scene.seed).map(Rc::new);
            self.rebuild(scene);
        }
        if changes.intersects(Self::REBUILDS | Changes::WEIGHTS | Changes::TRAINED) {
            self.kl.take();
            self.distances.take();
        }
    }

    /// Builds the exhibit again, for a scene with the same target.
    pub fn rebuild(&mut self, scene: &Scene) {
        let info = ExhibitInfo::of(scene);
        self.exhibit = (info.build)(scene, self.evaluator.as_ref()).filter(|_| !info.name.is_empty());
    }

    /// Shows earlier weights in the model's place, or with `None` the model itself.
    pub fn rewind(&mut self, rows: Option<Vec<Vec<f32>>>, model: &Stack) {
        self.rewound = rows.map(|rows| {
            let mut stack = model.clone();
            stack.set_rows(&rows);
            Rc::new(stack)
        });
        self.kl.take();
        self.distances.take();
    }

    /// The model as the stage shows it.
    pub fn shown<'a>(&'a self, model: &'a Stack) -> &'a Stack {
        self.rewound.as_deref().unwrap_or(model)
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

    /// The flow on the stage, if there is exactly one.
    pub fn flow<'a>(&'a self, model: &'a Stack) -> Result<ShownFlow<'a>, Refusal> {
        self.exhibit().flow(self.shown(model)).ok_or_else(|| ShownFlow::NONE.into())
    }

    pub fn kl(&self, document: &Document) -> Option<Estimate> {
        *self.kl.get_or_init(|| match self.flow(document.stack()).ok()? {
            ShownFlow::Layers(stack) => self.kl_of(document, stack),
            ShownFlow::Continuous(flow) => Some(flow.kl()),
        })
    }

    pub fn kl_of(&self, document: &Document, stack: &Stack) -> Option<Estimate> {
        Some(kl_of(self.evaluator()?, document.scene(), stack))
    }

    pub fn distances(&self, document: &Document) -> Option<Distances> {
        let measure = || {
            let evaluator = self.evaluator()?;
            Some(match self.flow(document.stack()).ok()? {
                ShownFlow::Layers(stack) => evaluator.distances(document.scene().base, stack),
                // Its density at the end is the target's own.
                ShownFlow::Continuous(_) => evaluator.distances_from(&evaluator.masses()),
            })
        };
        *self.distances.get_or_init(measure)
    }
}

/// For a model with a proven lower bound the KL is integrated, since the noise of samples could take it below.
pub fn kl_of(evaluator: &Evaluator, scene: &Scene, stack: &Stack) -> Estimate {
    match scene.model.architecture().is_some_and(|model| Floors::are_proved(scene.base, model)) {
        true => evaluator.integrated_kl(scene.base, stack),
        false => evaluator.sampled_kl(scene.base, stack),
    }
}

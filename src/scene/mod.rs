//! A scene is the document: one serialisable value, with its limits and links. docs/scene-format.md specifies it.

mod check;
mod csv;
mod exhibit_config;
mod extends;
pub mod import;
mod layers;
mod lecture;
mod link;
pub mod markdown;
mod opened;
mod pasted;
mod presets;
mod read;
mod read_lecture;
mod sampled;
mod snippet;
mod tracks;
mod version;
mod view;

use serde::{Deserialize, Serialize};

pub(crate) use check::{BLURS, MAX_TITLE, POINTS, RATES};
pub use check::{check_shapes, size as check_size};
pub use csv::csv_row;
pub use exhibit_config::{ExhibitConfig, ParameterValue};
pub use lecture::{CONTROLS, Goal, Lecture, Lock, MAX_STEPS, Step, StepScene};
pub use opened::SceneOrLecture;
pub use pasted::{is_scene, links_in};
pub use presets::{Preset, presets};
pub use read::check_json_size;
pub use sampled::SampledFlow;
pub use snippet::escape_markup;
pub use tracks::{steps, tracks};
pub use version::VERSION;
pub use view::{Field, GridKind, Swaps, ThemeName, View, ZOOM};

pub use crate::density::BoundingBox;
use crate::density::{Base, Dataset, Shape, Target};
pub(crate) use crate::density::{inside, tidy};
use crate::flow::{Architecture, Layer, LayerSpec, Stack};
use crate::train::{DEFAULT_RATE, FiniteLikelihood, Likelihood, Objective, ReverseKl, Trainer};

/// Why something was not done, in words for the user.
pub type Refusal = String;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub seed: u32,
    pub base: Base,
    pub target: Mixture,
    pub model: Architecture,
    /// The layers of a flow that is built by hand. The model then gives only their conditioners.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<LayerSpec>>,
    /// The learning rate, which the schedules scale.
    pub rate: f64,
    #[serde(skip_serializing_if = "Training::is_default")]
    pub training: Training,
    pub view: View,
    #[serde(skip_serializing_if = "ExhibitConfig::is_playground")]
    pub exhibit: ExhibitConfig,
    /// The name of the lesson's step that goes with the scene.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub lesson: String,
    /// The trained flow. Without it, a scene starts afresh from its seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Stack>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bypassed: Vec<Bypass>,
    /// A flow that was made elsewhere, which is shown in place of the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampled: Option<SampledFlow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    pub shapes: Vec<Shape>,
    /// The sd of Gaussian noise added to the whole mixture: the mollification of the paper's Lemma 5.
    #[serde(default)]
    pub blur: f64,
}

/// Which KL divergence training lowers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Divergence {
    /// KL(target ‖ model), by maximum likelihood on the target's samples.
    Likelihood,
    /// KL(model ‖ target), from the target's density.
    ReverseKl,
}

impl Divergence {
    fn is_default(&self) -> bool {
        *self == Self::Likelihood
    }
}

/// Choices about training, other than the rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Training {
    #[serde(skip_serializing_if = "Divergence::is_default")]
    pub objective: Divergence,
    /// How many points maximum likelihood sees. Without it, every step has fresh samples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<usize>,
    /// Whether the penalties that keep the map tidy are added to the loss.
    pub penalties: bool,
    /// The weights were saved while they were being trained, so whoever opens the scene trains them on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    /// A person has paused training or set weights by hand, so nothing trains until it is asked to.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// How many steps of training the weights have had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<u32>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            objective: Divergence::Likelihood,
            points: None,
            penalties: true,
            unfinished: false,
            paused: false,
            steps: None,
        }
    }
}

impl Training {
    /// The number of points, if training uses any. Reverse KL has no data.
    pub fn finite_points(&self) -> Option<usize> {
        self.points.filter(|_| self.objective == Divergence::Likelihood)
    }

    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// A coupling's own weights, set aside while the identity stands in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bypass {
    pub index: usize,
    pub layer: Layer,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            title: String::new(),
            seed: 1,
            base: Base::default(),
            target: Mixture { shapes: presets()[0].shapes.clone(), blur: 0.0 },
            model: Architecture::default(),
            layers: None,
            rate: DEFAULT_RATE,
            training: Training::default(),
            view: View::default(),
            exhibit: ExhibitConfig::default(),
            lesson: String::new(),
            weights: None,
            bypassed: Vec::new(),
            sampled: None,
        }
    }
}

impl Mixture {
    /// The distribution of these shapes, or `None` if there are none.
    pub fn distribution(&self) -> Option<Target> {
        Target::new(&self.blurred())
    }

    /// The shapes with the whole mixture's blur worked into each.
    pub fn blurred(&self) -> Vec<Shape> {
        self.shapes.iter().map(|shape| shape.mollified(self.blur)).collect()
    }
}

impl Scene {
    pub fn to_json(&self) -> String {
        version::versioned(self.version(), self)
    }

    /// The seed of a run that follows so many steps. Counting them in keeps samples fresh from run to run.
    pub fn seed_after(&self, steps: u32) -> u64 {
        u64::from(steps) << 32 | u64::from(self.seed)
    }

    /// The finite data that this scene trains on, if it has any.
    pub fn dataset(&self) -> Option<Dataset> {
        let count = self.training.finite_points()?;
        Dataset::of(&self.target.blurred(), count, self.seed)
    }

    /// The objective of fitting this scene's target, or `None` if that is empty.
    pub fn objective(&self) -> Option<Box<dyn Objective>> {
        let (base, Training { objective, penalties, .. }) = (self.base, self.training);
        Some(match (objective, self.dataset()) {
            (_, Some(data)) => {
                Box::new(FiniteLikelihood { base, points: data.training, is_blurred: penalties })
            }
            (Divergence::Likelihood, None) => {
                Box::new(Likelihood { base, target: self.target.distribution()? })
            }
            (Divergence::ReverseKl, None) => Box::new(ReverseKl::new(base, self.target.distribution()?)),
        })
    }

    /// A trainer that starts from this scene's flow, with its settings for training.
    pub fn trainer(&self, objective: Box<dyn Objective>, seed: u64) -> Trainer {
        Trainer::towards(self.stack(), objective, seed, self.rate)
            .with_penalties(self.training.penalties)
            .with_frozen(&self.frozen())
    }

    /// The untrained flow.
    pub fn fresh_stack(&self) -> Stack {
        Stack::fresh(&self.specs(), &self.model, self.seed.into())
    }

    /// The flow that this scene holds.
    pub fn stack(&self) -> Stack {
        self.weights.clone().unwrap_or_else(|| self.fresh_stack())
    }
}

//! The saved form of a scene, as files, links and storage hold it. docs/reference/format.md specifies it.
//!
//! Only the newest version is written. Older ones are brought up to date by [`migrate`] as they are read.

mod extends;
mod ignored;
mod lecture;
mod link;
mod markdown;
mod migrate;
mod opened;
mod pasted;
mod read;
mod rounded_rows;
mod snippet;

use serde::{Deserialize, Serialize, Serializer};

pub use lecture::SavedLecture;
pub use markdown::markdown_to_json;
pub use opened::SceneOrLecture;
pub use pasted::{is_markdown_lecture, is_scene, links_in};
pub use snippet::{escape_markup, scene_name};

use super::{
    CONSTRUCTED, Carried, Divergence, ExhibitConfig, Mixture, Model, ParameterValue, STRIPS, SampledFlow,
    Scene, Subject, Training, View,
};
use crate::density::Base;
use crate::flow::{
    Architecture, Conditioning, Family, Layer, LayerSpec, Mixing, Placement, Stack, is_default,
};

/// The version that is written, which is the highest that can be read.
pub const VERSION: u32 = 3;

/// A field that is written as [`VERSION`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Newest;

impl Serialize for Newest {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(VERSION)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedScene {
    #[serde(skip_deserializing)]
    pub version: Newest,
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    pub seed: u32,
    pub base: Base,
    pub target: Mixture,
    pub model: SavedModel,
    /// The layers of a flow that is built by hand. The model then gives only their conditioners.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: Option<Vec<LayerSpec>>,
    pub rate: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub training: SavedTraining,
    pub view: View,
    #[serde(skip_serializing_if = "is_default")]
    pub carried: Carried,
    #[serde(skip_serializing_if = "is_default")]
    pub exhibit: ExhibitConfig,
    /// The name of the built-in step whose words go with the scene.
    #[serde(skip_serializing_if = "is_default")]
    pub lesson: String,
    /// The trained flow. Without it, a scene starts afresh from its seed.
    #[serde(skip_serializing_if = "is_default")]
    pub weights: Option<Stack>,
    #[serde(skip_serializing_if = "is_default")]
    pub bypassed: Vec<Bypass>,
    #[serde(skip_serializing_if = "is_default")]
    pub sampled: Option<SampledFlow>,
}

/// An [`Architecture`], and the two settings of the constructed flow that the format keeps beside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedModel {
    pub family: Family,
    pub couplings: usize,
    pub mixing: Mixing,
    #[serde(skip_serializing_if = "is_default")]
    pub elementwise: Placement,
    pub conditioner: Conditioning,
    pub knots: usize,
    pub width: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub method: Method,
    #[serde(skip_serializing_if = "is_default")]
    pub strips: Option<usize>,
}

/// Whether the flow on the stage is trained or constructed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Train,
    Construct,
}

/// The choices of [`Training`], and how far the weights have come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedTraining {
    #[serde(skip_serializing_if = "is_default")]
    pub objective: Divergence,
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<usize>,
    pub penalties: bool,
    /// The weights were saved while they were being trained, so whoever opens the scene trains them on.
    #[serde(skip_serializing_if = "is_default")]
    pub unfinished: bool,
    /// A person has paused training or set weights by hand, so nothing trains until it is asked to.
    #[serde(skip_serializing_if = "is_default")]
    pub paused: bool,
    /// Why training ended short of its schedule, if it did. It starts again at the next edit.
    #[serde(skip_serializing_if = "is_default")]
    pub stopped: Option<StopReason>,
    /// How many steps of training the weights have had.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StopReason {
    Early,
    Diverged,
}

/// A coupling's own weights, set aside while the identity stands in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bypass {
    pub index: usize,
    pub layer: Layer,
}

impl From<Architecture> for SavedModel {
    fn from(architecture: Architecture) -> Self {
        let Architecture { family, couplings, mixing, elementwise, conditioner, knots, width } = architecture;
        let (method, strips) = Default::default();
        Self { family, couplings, mixing, elementwise, conditioner, knots, width, method, strips }
    }
}

impl SavedModel {
    pub fn architecture(self) -> Architecture {
        let Self { family, couplings, mixing, elementwise, conditioner, knots, width, .. } = self;
        Architecture { family, couplings, mixing, elementwise, conditioner, knots, width }
    }
}

impl From<Training> for SavedTraining {
    fn from(Training { objective, points, penalties }: Training) -> Self {
        Self { objective, points, penalties, unfinished: false, paused: false, stopped: None, steps: None }
    }
}

impl Default for SavedModel {
    fn default() -> Self {
        Architecture::default().into()
    }
}

impl Default for SavedTraining {
    fn default() -> Self {
        Training::default().into()
    }
}

impl Default for SavedScene {
    fn default() -> Self {
        Scene::default().into()
    }
}

/// A scene without weights.
impl From<Scene> for SavedScene {
    fn from(scene: Scene) -> Self {
        let Scene { title, seed, base, target, model, rate, training, view, carried, subject } = scene;
        let (mut exhibit, sampled) = match subject {
            Subject::Exhibit(exhibit) => (exhibit, None),
            Subject::Sampled(flow) => (ExhibitConfig::default(), Some(flow)),
        };
        let mut saved_model = SavedModel::from(model.regular());
        if exhibit.name == CONSTRUCTED {
            saved_model.method = Method::Construct;
            if let Some(&ParameterValue::Number(strips)) = exhibit.parameters.get("strips") {
                exhibit.parameters.remove("strips");
                saved_model.strips = Some(strips.round() as usize).filter(|&strips| strips != STRIPS[1]);
            }
        }
        Self {
            version: Newest,
            title,
            seed,
            base,
            target,
            model: saved_model,
            layers: model.listed().map(Vec::from),
            rate,
            training: training.into(),
            view,
            carried,
            exhibit,
            lesson: String::new(),
            weights: None,
            bypassed: Vec::new(),
            sampled,
        }
    }
}

impl SavedScene {
    /// The live scene, which leaves the weights and the time to their owners.
    pub fn scene(&self) -> Scene {
        let SavedTraining { objective, points, penalties, .. } = self.training;
        Scene {
            title: self.title.clone(),
            seed: self.seed,
            base: self.base,
            target: self.target.clone(),
            model: self.live_model(),
            rate: self.rate,
            training: Training { objective, points, penalties },
            view: View { time: None, ..self.view },
            carried: self.carried.clone(),
            subject: self.subject(),
        }
    }

    fn live_model(&self) -> Model {
        let architecture = self.model.architecture();
        self.layers
            .clone()
            .map_or(Model::Regular(architecture), |layers| Model::of_layers(layers, architecture))
    }

    fn subject(&self) -> Subject {
        if let Some(flow) = &self.sampled {
            return Subject::Sampled(flow.clone());
        }
        let mut exhibit = self.exhibit.clone();
        if self.model.method == Method::Construct {
            exhibit.name = CONSTRUCTED.into();
        }
        if let Some(strips) = self.model.strips.filter(|_| exhibit.name == CONSTRUCTED) {
            exhibit.parameters.set("strips", ParameterValue::Number(strips as f64));
        }
        Subject::Exhibit(exhibit)
    }

    /// The untrained flow.
    pub fn fresh_stack(&self) -> Stack {
        self.live_model().fresh(self.seed)
    }

    /// The flow that this scene holds.
    pub fn stack(&self) -> Stack {
        self.weights.clone().unwrap_or_else(|| self.fresh_stack())
    }

    /// The scene without its weights, so that whoever opens it trains the flow again.
    pub fn untrained(&self) -> Self {
        Self { view: self.view, lesson: self.lesson.clone(), ..self.scene().into() }
    }

    /// The scene without its weights if whoever opens it would come to such a flow again, and otherwise as it is.
    pub fn without_reproducible_weights(&self) -> Self {
        let SavedTraining { paused, unfinished, stopped, steps, .. } = self.training;
        let mut bare = self.untrained();
        bare.training.paused = paused;
        let is_trained = (unfinished || steps.is_some()) && stopped.is_none() && !paused;
        let is_reproducible =
            self.stack() == self.fresh_stack() || (is_trained && !self.live_model().frozen().contains(&true));
        if is_reproducible && self.bypassed.is_empty() { bare } else { self.clone() }
    }

    /// The scene as an exercise starts. Only frozen layers keep their weights and formulas, and nothing trains until
    /// the student changes something or asks.
    pub fn unsolved(&self) -> Self {
        let mut scene = self.scene();
        let mut layers = scene.model.specs();
        for layer in layers.iter_mut().filter(|layer| !layer.frozen) {
            layer.s.clear();
            layer.t.clear();
        }
        scene.model = Model::of_layers(layers, scene.model.regular());
        let mut weights = scene.fresh_stack();
        let written = self.stack().layers.into_iter().zip(scene.model.frozen());
        for (layer, (written, is_frozen)) in weights.layers.iter_mut().zip(written) {
            if is_frozen {
                *layer = written;
            }
        }
        Self { view: self.view, weights: Some(weights), ..scene.into() }
    }

    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises")
}

//! Scenes and lectures: what is on the stage, what a trainer is given, and what files and links hold.
//!
//! A [`Scene`] is live, and has no weights. A [`TrainingJob`] is the part of one that a trainer needs, with weights.
//! A [`SavedScene`] is the file format, which docs/reference/format.md specifies.

mod carried;
mod check;
mod csv;
pub mod import;
mod job;
mod lecture;
pub mod markdown;
mod model;
mod presets;
mod sampled;
mod saved;
mod subject;
mod table_units;
mod view;

use serde::{Deserialize, Serialize};

pub use carried::{Carried, Image, Mipmap, Region};
pub(crate) use check::{BLURS, MAX_TITLE, POINTS, RATES};
pub use check::{check_file_size, check_shapes};
pub use csv::csv_row;
pub use job::TrainingJob;
pub use lecture::{
    Annotation, AnnotationKind, Build, CONTROLS, END_OF_TIME, Goal, HandIn, Layout, Lecture, Lock,
    MARK_REACH, MAX_LABEL, MAX_STEPS, MAX_TEXT, Pictures, SHORT_TRACK, Step, Work, digest, steps, track_of,
    tracks,
};
pub use model::Model;
pub use presets::{Preset, is_preset_depth, presets};
pub use sampled::SampledFlow;
pub use saved::{
    Bypass, Method, SavedLecture, SavedModel, SavedScene, SavedTraining, SceneOrLecture, StopReason, VERSION,
    escape_markup, is_markdown_lecture, is_scene, links_in, markdown_to_json, scene_name,
};
pub use subject::{CONSTRUCTED, ExhibitConfig, ParameterValue, Parameters, STRIPS, Subject};
pub use table_units::TableUnits;
pub use view::{Field, GridKind, Swaps, ThemeName, View, ZOOM};

pub use crate::density::BoundingBox;
use crate::density::{Base, Dataset, Shape, Source, Target};
pub(crate) use crate::density::{inside, tidy};
use crate::flow::Stack;
use crate::train::DEFAULT_RATE;

/// Why something was not done, in words for the user.
pub type Refusal = String;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub title: String,
    pub seed: u32,
    pub base: Base,
    pub target: Mixture,
    pub model: Model,
    /// The learning rate, which the schedules scale.
    pub rate: f64,
    pub training: Training,
    pub view: View,
    pub carried: Carried,
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    pub shapes: Vec<Shape>,
    /// The sd of Gaussian noise added to the whole mixture: the mollification of the paper's Lemma 5.
    #[serde(default)]
    pub blur: f64,
}

/// Which KL divergence training lowers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Divergence {
    /// KL(target ‖ model), by maximum likelihood on the target's samples.
    #[default]
    Likelihood,
    /// KL(model ‖ target), from the target's density.
    ReverseKl,
}

/// Choices about training, other than the rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub objective: Divergence,
    /// How many points maximum likelihood sees. Without it, every step has fresh samples.
    pub points: Option<usize>,
    /// Whether the penalties that keep the map tidy are added to the loss.
    pub penalties: bool,
}

impl Default for Training {
    fn default() -> Self {
        Self { objective: Divergence::Likelihood, points: None, penalties: true }
    }
}

impl Training {
    /// The finite data that is drawn from a target, if training uses any. Reverse KL has no data.
    pub fn dataset(&self, target: &Mixture, seed: u32) -> Option<Dataset> {
        let count = self.points.filter(|_| self.objective == Divergence::Likelihood)?;
        Dataset::of(&target.blurred(), count, seed)
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            title: String::new(),
            seed: 1,
            base: Base::default(),
            target: presets()[0].target(),
            model: Model::default(),
            rate: DEFAULT_RATE,
            training: Training::default(),
            view: View::default(),
            carried: Carried::default(),
            subject: Subject::default(),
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

    /// Whether any shape keeps rows of an imported table, which then travel with the scene.
    pub fn holds_rows(&self) -> bool {
        let has_rows = |shape: &Shape| matches!(shape, Shape::Ink(ink) if matches!(ink.source, Some(Source::Table { .. })));
        self.shapes.iter().any(has_rows)
    }
}

impl Scene {
    /// The untrained flow.
    pub fn fresh_stack(&self) -> Stack {
        self.model.fresh(self.seed)
    }

    /// Whether the two have the same base and layers, frozen alike. Weights and formulas may differ.
    pub fn has_same_model(&self, other: &Self) -> bool {
        self.base == other.base
            && self.model.frozen() == other.model.frozen()
            && self.fresh_stack().check(&other.fresh_stack()).is_ok()
    }
}

//! A lecture is a list of steps, each a scene with words. A step with a goal is an exercise.
//!
//! A [`Lecture`] holds only what its author wrote. What a viewer does to its scenes is their [`Work`].

mod annotation;
mod build;
mod hand_in;
mod ids;
mod notes;
mod pictures;
mod tracks;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use annotation::{Annotation, AnnotationKind, MARK_REACH, MAX_LABEL};
pub use build::{Build, END_OF_TIME};
pub use hand_in::HandIn;
pub use ids::digest;
pub use pictures::Pictures;
pub use tracks::{SHORT_TRACK, steps, track_of, tracks};

use super::check::{MAX_TITLE, at_most};
use super::markdown::Definitions;
use super::{Refusal, SavedScene};
use crate::density::within;
use crate::flow::{MAX_COUPLINGS, is_default};

pub const MAX_STEPS: usize = 300;
pub const MAX_TEXT: usize = 20_000;

/// The parts of the panel that a step can show under its words: each one's saved name, and its label.
pub const CONTROLS: &[(&str, &str)] = &[
    ("presets", "Targets"),
    ("word", "Word or picture"),
    ("couplings", "Depth"),
    ("curves", "s and t"),
    ("layers", "Layers"),
    ("diagram", "Diagram"),
    ("named", "Models"),
    ("objective", "Objective"),
    ("training", "Training"),
    ("family", "Family"),
];

/// A viewer's scenes, by the ids of the steps that they were made on.
pub type Work = BTreeMap<String, Arc<SavedScene>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lecture {
    pub id: String,
    pub title: String,
    /// When it was last edited in the page, in milliseconds since 1970. It tells a corrected copy from an old one.
    #[serde(skip_serializing_if = "is_default")]
    pub revised: u64,
    /// What the rest of the lecture defines, if this is one slide of it.
    #[serde(rename = "glossary", skip_serializing_if = "is_default")]
    pub definitions: Option<Definitions>,
    /// There is at least one. They are shared, so that undo keeps only those that differ.
    pub steps: Vec<Arc<Step>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    pub id: String,
    /// What a link to the step calls it.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Its heading in the menu.
    #[serde(skip_serializing_if = "is_default")]
    pub chapter: String,
    pub title: String,
    /// Markdown, with LaTeX and live values.
    pub text: String,
    /// The speaker's notes, written as the text is. The class is not shown them.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Layout,
    #[serde(skip_serializing_if = "is_default")]
    pub builds: Vec<Build>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Annotation>,
    /// Names from [`CONTROLS`].
    #[serde(skip_serializing_if = "is_default")]
    pub controls: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub locks: Vec<Lock>,
    #[serde(skip_serializing_if = "is_default")]
    pub goal: Option<Goal>,
    #[serde(skip_serializing_if = "is_default")]
    pub pictures: Pictures,
    pub scene: Arc<SavedScene>,
}

/// Whether a step has a picture, words or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Both,
    Picture,
    Words,
}

/// What a step keeps a viewer from changing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    Target,
    /// The base and the choice of layers. Their weights stay free.
    Model,
    Training,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The greatest KL that meets it.
    pub kl: f64,
    /// The most coupling layers that it allows.
    #[serde(default, alias = "couplings", skip_serializing_if = "Option::is_none")]
    pub layers: Option<usize>,
}

impl Goal {
    pub fn is_met(self, kl: f64, layers: usize) -> bool {
        kl <= self.kl && self.layers.is_none_or(|most| layers <= most)
    }
}

impl Step {
    /// Refuses words or a goal beyond their limits.
    pub fn check(&self) -> Result<(), Refusal> {
        for words in [&self.name, &self.chapter, &self.title] {
            at_most(words.chars().count(), MAX_TITLE, "characters in a title")?;
        }
        at_most(self.text.chars().count(), MAX_TEXT, "characters in a step’s text")?;
        at_most(self.notes.chars().count(), MAX_TEXT, "characters in a step’s notes")?;
        at_most(self.marks.len(), annotation::MAX_MARKS, "marks in a step")?;
        self.marks.iter().try_for_each(Annotation::check)?;
        self.pictures.check()?;
        self.check_builds()?;
        if let Some(name) = self.controls.iter().find(|name| CONTROLS.iter().all(|known| known.0 != *name)) {
            let names: Vec<&str> = CONTROLS.iter().map(|known| known.0).collect();
            return Err(format!("There is no control “{name:.30}”. The controls are {}.", names.join(", ")));
        }
        let Some(Goal { kl, layers }) = self.goal else { return Ok(()) };
        within("A goal’s KL", &[kl], 0.0..=100.0)?;
        within("A goal’s number of layers", &[layers.unwrap_or(1) as f64], 1.0..=MAX_COUPLINGS as f64)
    }
}

impl Lecture {
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id)
    }

    pub fn step(&self, id: &str) -> Option<&Arc<Step>> {
        self.steps.iter().find(|step| step.id == id)
    }

    pub fn step_mut(&mut self, id: &str) -> Option<&mut Step> {
        self.steps.iter_mut().find(|step| step.id == id).map(Arc::make_mut)
    }

    /// Whether the two are copies of one edition. Links round weights or leave them out, and training adds them.
    pub fn is_same_edition(&self, other: &Self) -> bool {
        let untrained =
            |step: &Arc<Step>| Step { scene: Arc::new(step.scene.untrained()), ..Step::clone(step) };
        let is_dated_alike = self.revised > 0 && (self.revised, &self.title) == (other.revised, &other.title);
        self == other
            || (is_dated_alike && self.steps.iter().map(untrained).eq(other.steps.iter().map(untrained)))
    }

    /// What a viewer's work on a step is called apart from the lecture.
    pub fn work_title(&self, step: &str) -> String {
        self.index_of(step)
            .map_or(self.name().into(), |index| format!("{}: {}", self.name(), self.heading(index)))
    }

    /// The title, or a description if it has none.
    pub fn name(&self) -> &str {
        if self.title.trim().is_empty() { "Untitled lecture" } else { &self.title }
    }

    /// A step's title, or its number if it has none.
    pub fn heading(&self, index: usize) -> String {
        let title = self.steps[index].title.trim();
        if title.is_empty() { format!("Step {}", index + 1) } else { title.into() }
    }

    /// The index of the step that a link names: by its name, its title with hyphens for spaces, or its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_named = |step: &Arc<Step>| {
            [step.name.clone(), step.title.trim().replace(' ', "-")]
                .iter()
                .any(|own| !own.is_empty() && own.to_lowercase() == name.to_lowercase())
        };
        let numbered =
            || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.steps.len());
        numbered().or_else(|| self.steps.iter().position(is_named))
    }

    /// The macros and the numbers of equations, as they stand where the step at this index begins.
    pub fn definitions_at(&self, index: usize) -> Definitions {
        if let Some(carried) = &self.definitions {
            return carried.clone();
        }
        let texts = Vec::from_iter(self.steps.iter().map(|step| step.text.as_str()));
        let mut definitions = Definitions::at_start(&texts);
        for text in texts.iter().take(index) {
            definitions.pass(text);
        }
        definitions
    }

    /// The steps that have a goal, with their indices.
    pub fn exercises(&self) -> impl Iterator<Item = (usize, &Arc<Step>)> {
        self.steps.iter().enumerate().filter(|(_, step)| step.goal.is_some())
    }
}

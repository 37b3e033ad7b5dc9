//! A lecture is a list of steps, each a scene with words. A step with a goal is an exercise.

use std::sync::Arc;

use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::check::{MAX_TITLE, at_most};
use super::version::versioned;
use super::{Refusal, Scene};
use crate::density::within;
use crate::flow::MAX_COUPLINGS;

pub const MAX_STEPS: usize = 300;
pub const MAX_TEXT: usize = 20_000;

/// The parts of the panel that a step can show under its words: each one's saved name, and its label.
pub const CONTROLS: &[(&str, &str)] = &[
    ("presets", "Targets"),
    ("couplings", "Depth"),
    ("curves", "s and t"),
    ("layers", "Layers"),
    ("diagram", "Diagram"),
    ("named", "Models"),
    ("objective", "Objective"),
    ("training", "Training"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lecture {
    pub title: String,
    /// There is at least one. They are shared, so that undo keeps only those that differ.
    pub steps: Vec<Arc<Step>>,
    /// The place of the step on show, from 0.
    pub place: usize,
    /// Whose work it is, if it is a hand-in.
    pub student: String,
}

/// `S` is a scene, or while a lecture is being read, its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "S: Deserialize<'de> + Default"))]
pub struct Step<S = StepScene> {
    /// What a link to the step calls it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its heading in the menu.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub chapter: String,
    pub title: String,
    /// Markdown, with LaTeX and live values.
    pub text: String,
    /// Names from [`CONTROLS`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locks: Vec<Lock>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// As it stands, with any work that a viewer has done on it.
    pub scene: S,
    /// As it was written, if a viewer has worked on it since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<S>,
}

/// A scene that is written with its own version, so that it can be cut out of a lecture and opened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepScene(pub Scene);

impl Serialize for StepScene {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_json()).map_err(S::Error::custom)?.serialize(out)
    }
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
    /// The scene as its lecturer wrote it.
    pub fn written(&self) -> &Scene {
        &self.start.as_ref().unwrap_or(&self.scene).0
    }

    /// Puts a viewer's work in place of the scene, and keeps the one that was written.
    pub fn set_work(&mut self, scene: Scene) {
        let before = std::mem::replace(&mut self.scene, StepScene(scene));
        self.start.get_or_insert(before);
    }

    pub fn clear_work(&mut self) {
        if let Some(start) = self.start.take() {
            self.scene = start;
        }
    }

    pub fn scenes_mut(&mut self) -> impl Iterator<Item = &mut Scene> {
        [&mut self.scene].into_iter().chain(&mut self.start).map(|scene| &mut scene.0)
    }

    /// Refuses words or a goal beyond their limits.
    pub fn check(&self) -> Result<(), Refusal> {
        for words in [&self.name, &self.chapter, &self.title] {
            at_most(words.chars().count(), MAX_TITLE, "characters in a title")?;
        }
        at_most(self.text.chars().count(), MAX_TEXT, "characters in a step’s text")?;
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
    pub fn step(&self) -> &Step {
        &self.steps[self.place]
    }

    pub fn step_mut(&mut self) -> &mut Step {
        Arc::make_mut(&mut self.steps[self.place])
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut().map(Arc::make_mut)
    }

    /// The title, or a description if it has none.
    pub fn name(&self) -> &str {
        if self.title.trim().is_empty() { "Untitled lecture" } else { &self.title }
    }

    /// A step's title, or its number if it has none.
    pub fn heading(&self, place: usize) -> String {
        let title = self.steps[place].title.trim();
        if title.is_empty() { format!("Step {}", place + 1) } else { title.into() }
    }

    /// The place of the step that a link names: by its name, its title with hyphens for spaces, or its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_named = |step: &Arc<Step>| {
            [step.name.clone(), step.title.trim().replace(' ', "-")]
                .iter()
                .any(|own| !own.is_empty() && own.to_lowercase() == name.to_lowercase())
        };
        let numbered =
            || name.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < self.steps.len());
        numbered().or_else(|| self.steps.iter().position(is_named))
    }

    /// The steps that have a goal, with their places.
    pub fn exercises(&self) -> impl Iterator<Item = (usize, &Step, Goal)> {
        self.steps.iter().enumerate().filter_map(|(place, step)| Some((place, &**step, step.goal?)))
    }

    /// The lecture of this step alone.
    pub fn excerpt(&self, place: usize) -> Self {
        Self { title: self.title.clone(), steps: vec![self.steps[place].clone()], ..Self::default() }
    }

    /// A student's work on the exercises, without the words or the scenes that they started from.
    pub fn hand_in(&self, student: &str) -> Self {
        let work = |(place, step, _): (usize, &Step, Goal)| {
            let is_attempted = step.start.is_some() || place == self.place;
            let title = self.heading(place);
            is_attempted.then(|| Step {
                title,
                text: String::new(),
                start: None,
                name: self.key(place),
                ..step.clone()
            })
        };
        let steps = self.exercises().filter_map(work).map(Arc::new).collect();
        Self { title: self.title.clone(), steps, place: 0, student: student.trim().into() }
    }

    /// What a hand-in calls an exercise: its name, or else its count among the exercises of the same title.
    pub fn key(&self, place: usize) -> String {
        let step = &self.steps[place];
        let namesakes = self.exercises().filter(|other| other.0 <= place && other.1.title == step.title);
        if step.name.is_empty() { namesakes.count().to_string() } else { step.name.clone() }
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Body<'a> {
            title: &'a str,
            steps: &'a [Arc<Step>],
        }
        #[derive(Serialize)]
        struct Saved<'a> {
            #[serde(skip_serializing_if = "str::is_empty")]
            student: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            step: Option<usize>,
            lecture: Body<'a>,
        }
        let lecture = Body { title: &self.title, steps: &self.steps };
        versioned(
            2,
            &Saved { student: &self.student, step: Some(self.place).filter(|&place| place > 0), lecture },
        )
    }
}

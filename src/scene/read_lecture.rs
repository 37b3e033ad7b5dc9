//! Reads a lecture from JSON. Its scenes are read one at a time, each within the limits of a scene.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::check::{MAX_TITLE, at_most};
use super::lecture::{MAX_STEPS, StepScene};
use super::read::{field, length, unreadable};
use super::{Lecture, Refusal, Scene, Step};

#[derive(Deserialize)]
struct Saved<'a> {
    #[serde(default)]
    student: String,
    #[serde(default)]
    step: f64,
    #[serde(borrow)]
    lecture: Body<'a>,
}

#[derive(Deserialize)]
struct Body<'a> {
    #[serde(default)]
    title: String,
    #[serde(borrow)]
    steps: Vec<Step<Option<&'a RawValue>>>,
}

impl Lecture {
    /// `body` is the `lecture` field of `json`.
    pub(super) fn from_json(json: &str, body: &RawValue) -> Result<Self, Refusal> {
        at_most(field(body, "steps").map_or(0, length), MAX_STEPS, "steps")?;
        let mut parser = serde_json::Deserializer::from_str(json);
        let Saved { student, step, lecture: Body { title, steps } } =
            serde_path_to_error::deserialize(&mut parser).map_err(unreadable)?;
        at_most(
            title.chars().count().max(student.chars().count()),
            MAX_TITLE,
            "characters in a title or a name",
        )?;
        if steps.is_empty() {
            return Err("A lecture needs at least one step.".into());
        }
        if step.fract() != 0.0 || !(0.0..steps.len() as f64).contains(&step) {
            return Err(format!("This lecture’s step must be a whole number from 0 to {}.", steps.len() - 1));
        }
        let read =
            |(number, step)| read_step(step).map(Arc::new).map_err(|cause| format!("Step {number}: {cause}"));
        let steps = (1..).zip(steps).map(read).collect::<Result<_, _>>()?;
        Ok(Self { title, steps, place: step as usize, student })
    }
}

fn read_step(saved: Step<Option<&RawValue>>) -> Result<Step, Refusal> {
    let Step { name, chapter, title, text, controls, locks, goal, scene, start } = saved;
    let scene = scene.map(read_scene).transpose()?.unwrap_or_default();
    let start = start.flatten().map(read_scene).transpose()?;
    let step = Step { name, chapter, title, text, controls, locks, goal, scene, start };
    step.check().map(|()| step)
}

/// A step's scene is an object, or the name of a preset or a built-in step.
fn read_scene(saved: &RawValue) -> Result<StepScene, Refusal> {
    let scene = match serde_json::from_str::<String>(saved.get()) {
        Ok(name) => Scene::named(&name)?,
        Err(_) => Scene::from_json(saved.get())?,
    };
    Ok(StepScene(Scene { lesson: String::new(), ..scene }))
}

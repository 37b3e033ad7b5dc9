//! The saved form of a lecture, with any work that goes along. Each scene is read within the limits of a scene.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::read::{Fields, check_scene_size, unreadable};
use super::{Newest, SavedScene, migrate, to_json};
use crate::flow::is_default;
use crate::scene::check::{MAX_TITLE, at_most};
use crate::scene::markdown::Definitions;
use crate::scene::{
    Annotation, Build, Goal, Layout, Lecture, Lock, MAX_STEPS, Pictures, Refusal, Step, Work,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SavedLecture {
    pub version: Newest,
    /// Whose work it is, if it is a [`HandIn`](crate::scene::HandIn).
    #[serde(skip_serializing_if = "is_default")]
    pub student: String,
    /// The index of the step that it opens at.
    #[serde(skip_serializing_if = "is_default")]
    pub step: usize,
    /// Whether it is one slide of a deck, which holds other steps only so that they can be handed in.
    #[serde(skip_serializing_if = "is_default")]
    pub slide: bool,
    pub lecture: Lecture,
    #[serde(skip_serializing_if = "is_default")]
    pub work: Work,
}

impl From<Lecture> for SavedLecture {
    fn from(lecture: Lecture) -> Self {
        Self { lecture, ..Self::default() }
    }
}

/// The document, with its large parts still as text.
#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(default)]
    student: String,
    #[serde(default)]
    step: f64,
    #[serde(default)]
    slide: bool,
    #[serde(borrow)]
    lecture: LectureOutline<'a>,
    #[serde(borrow)]
    work: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct LectureOutline<'a> {
    #[serde(default)]
    id: String,
    #[serde(default)]
    title: String,
    #[serde(default)]
    revised: u64,
    glossary: Option<Definitions>,
    #[serde(borrow)]
    steps: Vec<StepOutline<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StepOutline<'a> {
    id: String,
    name: String,
    chapter: String,
    title: String,
    text: String,
    notes: String,
    layout: Layout,
    builds: Vec<Build>,
    marks: Vec<Annotation>,
    controls: Vec<String>,
    locks: Vec<Lock>,
    goal: Option<Goal>,
    pictures: Pictures,
    #[serde(borrow)]
    scene: Option<&'a RawValue>,
    /// Only old versions have it.
    #[serde(borrow)]
    start: Option<&'a RawValue>,
}

impl SavedLecture {
    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// Reads JSON whose steps have been counted and measured.
    pub(super) fn from_json(json: &str, version: u32) -> Result<Self, Refusal> {
        let mut parser = serde_json::Deserializer::from_str(json);
        let Outline {
            student,
            step,
            slide,
            lecture: LectureOutline { id, title, revised, glossary, steps },
            work,
        } = serde_path_to_error::deserialize(&mut parser).map_err(unreadable)?;
        let longest = title.chars().count().max(student.chars().count());
        at_most(longest, MAX_TITLE, "characters in a title or a name")?;
        if steps.is_empty() {
            return Err("A lecture needs at least one step.".into());
        }
        if step.fract() != 0.0 || !(0.0..steps.len() as f64).contains(&step) {
            return Err(format!("This lecture’s step must be a whole number from 0 to {}.", steps.len() - 1));
        }
        let read = |(number, step): (usize, StepOutline)| {
            step.read(version).map_err(|cause| format!("Step {number}: {cause}"))
        };
        let (steps, old_work): (Vec<_>, Vec<_>) = (1..).zip(steps).map(read).collect::<Result<_, _>>()?;
        let mut lecture = Lecture { id, title, revised, definitions: glossary.filter(|_| slide), steps };
        lecture.settle_ids()?;
        if migrate::is_old(version) && !student.is_empty() {
            lecture.id = migrate::hand_in_id(&lecture.id);
        }
        let mut work = work.map_or(Ok(Work::new()), |work| read_work(work, &lecture, version))?;
        let old_work = lecture.steps.iter().zip(old_work);
        work.extend(old_work.filter_map(|(step, scene)| Some((step.id.clone(), scene?))));
        Ok(Self { version: Newest, student, step: step as usize, slide, lecture, work })
    }

    /// Calls `visit` with the index of each step and its work, if it has any, and then its written scene. Links hold
    /// weights in this order.
    pub fn visit_scenes(
        &mut self,
        mut visit: impl FnMut(usize, &mut SavedScene) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        for (index, step) in self.lecture.steps.iter_mut().map(Arc::make_mut).enumerate() {
            for scene in self.work.get_mut(&step.id).into_iter().chain([&mut step.scene]) {
                visit(index, Arc::make_mut(scene))?;
            }
        }
        Ok(())
    }
}

impl StepOutline<'_> {
    /// The step, and the work that an old version kept in it.
    fn read(self, version: u32) -> Result<(Arc<Step>, Option<Arc<SavedScene>>), Refusal> {
        let scene = read_scene(self.scene.map_or("{}", RawValue::get), version)?;
        let start =
            self.start.filter(|_| migrate::is_old(version)).map(|start| read_scene(start.get(), version));
        let (scene, work) = migrate::step(scene, start.transpose()?);
        let step = Step {
            id: self.id,
            name: self.name,
            chapter: self.chapter,
            title: self.title,
            text: self.text,
            notes: self.notes,
            layout: self.layout,
            builds: self.builds,
            marks: self.marks,
            controls: self.controls,
            locks: self.locks,
            goal: self.goal,
            pictures: self.pictures,
            scene,
        };
        step.check().map(|()| (Arc::new(step), work))
    }
}

fn read_work(work: &RawValue, lecture: &Lecture, version: u32) -> Result<Work, Refusal> {
    check_scene_size(work.get(), MAX_STEPS)?;
    let scenes: Fields =
        serde_json::from_str(work.get()).map_err(|_| "A lecture’s work is an object of scenes.")?;
    let read = |(id, scene): (String, &RawValue)| {
        let index =
            lecture.index_of(&id).ok_or_else(|| format!("There is work on no such step as “{id:.40}”."))?;
        let scene = read_scene(scene.get(), version);
        Ok((id, scene.map_err(|cause| format!("The work on step {}: {cause}", index + 1))?))
    };
    scenes.into_iter().map(read).collect()
}

/// A step's scene is an object, or the name of a preset or a built-in step.
fn read_scene(json: &str, version: u32) -> Result<Arc<SavedScene>, Refusal> {
    let scene = match serde_json::from_str::<String>(json) {
        Ok(name) => match migrate::preset(&name, version) {
            Some(old) => SavedScene::from_json(&old, version)?,
            None => SavedScene::named(&name)?,
        },
        Err(_) => SavedScene::from_json(json, version)?,
    };
    Ok(Arc::new(SavedScene { lesson: String::new(), ..scene }))
}

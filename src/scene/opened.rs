//! What a file, a link or a `scene` attribute holds: one scene, or a lecture of them.

use super::{Lecture, Refusal, Scene, Step, check, extends, link, presets};

#[derive(Clone, Debug, PartialEq)]
pub enum SceneOrLecture {
    Scene(Box<Scene>),
    Lecture(Lecture),
}

impl From<Scene> for SceneOrLecture {
    fn from(scene: Scene) -> Self {
        Self::Scene(Box::new(scene))
    }
}

impl SceneOrLecture {
    /// Reads JSON, a link, a link's fragment, or the name of a preset or a built-in step.
    pub fn open(text: &str) -> Result<Self, Refusal> {
        check::size(text.len())?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with(['{', '[']) {
            return Self::from_json(&extends::resolved(text)?);
        }
        let (written, fragment) = (text.rsplit('#').next().unwrap_or(text), link::fragment_of(text));
        if written.is_empty() {
            return Ok(Scene::default().into());
        }
        // A refusal quotes the text as it was written.
        link::read(&fragment)
            .unwrap_or_else(|| Ok(Scene::named(&fragment).or_else(|_| presets::named(written))?.into()))
    }

    pub fn into_scene(self) -> Result<Scene, Refusal> {
        match self {
            Self::Scene(scene) => Ok(*scene),
            Self::Lecture(_) => Err("This is a lecture, where one scene is wanted.".into()),
        }
    }

    pub fn to_json(&self) -> String {
        match self {
            Self::Scene(scene) => scene.to_json(),
            Self::Lecture(lecture) => lecture.to_json(),
        }
    }

    pub fn link(&self) -> String {
        match self {
            Self::Scene(scene) => scene.link(),
            Self::Lecture(lecture) => lecture.link(),
        }
    }

    pub fn short_link(&self) -> String {
        match self {
            Self::Scene(scene) => scene.short_link(),
            Self::Lecture(lecture) => lecture.short_link(),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Scene(scene) => scene.name(),
            Self::Lecture(lecture) => lecture.name(),
        }
    }
}

impl Scene {
    /// [`SceneOrLecture::open`], which refuses a lecture.
    pub fn open(text: &str) -> Result<Self, Refusal> {
        SceneOrLecture::open(text)?.into_scene()
    }

    /// The scene of a preset or of a built-in step.
    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        presets::named(name).or_else(|refusal| Step::named(name).map(Step::lesson_scene).ok_or(refusal))
    }
}

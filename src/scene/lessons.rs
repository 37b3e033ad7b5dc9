//! The steps of the lecture. They are data, in www/lessons.json, and docs/lessons.md says how to write one.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Scene, presets};

#[derive(Deserialize)]
pub struct Step {
    /// The step's name, which opens it as a scene or in a link.
    pub name: String,
    pub chapter: String,
    pub title: String,
    pub words: String,
    /// The formula, in MathML. It goes into the page as markup, which is why no scene can bring a step of its own.
    #[serde(default)]
    pub formula: String,
    #[serde(rename = "try")]
    pub suggestion: String,
    /// The parts of the playground's panel that go with it, with spaces between.
    #[serde(default)]
    pub shows: String,
    /// The preset whose shapes are the target, if the scene has none of its own.
    #[serde(default)]
    preset: String,
    scene: Scene,
}

pub fn steps() -> &'static [Step] {
    static ALL: LazyLock<Vec<Step>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../www/lessons.json")).expect("the lessons are valid")
    });
    &ALL
}

impl Step {
    pub fn named(name: &str) -> Option<&'static Self> {
        // Most scenes are no step, and need not wait for the lecture to be read.
        (!name.is_empty()).then(steps)?.iter().find(|step| step.name.eq_ignore_ascii_case(name))
    }

    pub fn scene(&self) -> Scene {
        let mut scene = Scene { lesson: self.name.clone(), ..self.scene.clone() };
        if let Some(preset) = presets().iter().find(|preset| preset.name == self.preset) {
            scene.target.shapes.clone_from(&preset.shapes);
        }
        scene
    }
}

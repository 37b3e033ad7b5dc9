//! The ready-made targets.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Mixture, Refusal, Scene};
use crate::density::Shape;
use crate::flow::{Architecture, MAX_COUPLINGS};

#[derive(Deserialize)]
pub struct Preset {
    pub name: String,
    pub shapes: Vec<Shape>,
}

pub fn presets() -> &'static [Preset] {
    static ALL: LazyLock<Vec<Preset>> =
        LazyLock::new(|| serde_json::from_str(include_str!("presets.json")).expect("the presets are valid"));
    &ALL
}

pub(super) fn named(name: &str) -> Result<Scene, Refusal> {
    let Some(preset) = presets().iter().find(|preset| preset.name.eq_ignore_ascii_case(name)) else {
        let names: Vec<&str> = presets().iter().map(|preset| preset.name.as_str()).collect();
        let start: String = name.chars().take(30).collect();
        return Err(format!(
            "“{start}” is not a scene, a link, a lesson or a preset. The presets are {}.",
            names.join(", ")
        ));
    };
    Ok(Scene { target: Mixture { shapes: preset.shapes.clone(), blur: 0.0 }, ..Scene::default() })
}

impl Scene {
    /// What the page shows when its address names nothing. It is shallow, so that each layer can be told apart.
    pub fn opening() -> Self {
        Self { model: Architecture { couplings: 5, ..Architecture::default() }, ..Self::default() }
    }
}

impl Mixture {
    /// The depth that this target gets when it is picked from the menu and none has been chosen. An affine coupling is linear along each line, so it
    /// cannot part modes there, and many modes need many couplings.
    pub fn usual_depth(&self) -> usize {
        (self.shapes.len() * 3 / 2)
            .next_multiple_of(8)
            .clamp(Architecture::default().couplings, MAX_COUPLINGS)
    }

    /// The name of the preset that this is, if it is one.
    pub fn preset(&self) -> Option<&'static str> {
        presets().iter().find(|preset| preset.shapes == self.shapes).map(|preset| preset.name.as_str())
    }
}

//! The ready-made targets.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Mixture, Model, Refusal, SavedScene, Scene};
use crate::density::Shape;
use crate::flow::Architecture;

#[derive(Deserialize)]
pub struct Preset {
    pub name: String,
    /// The depth that suits it. An affine coupling is linear along each line, so it cannot part modes there, and many
    /// modes need many couplings.
    pub couplings: usize,
    pub shapes: Vec<Shape>,
}

impl Preset {
    pub fn target(&self) -> Mixture {
        Mixture { shapes: self.shapes.clone(), blur: 0.0 }
    }
}

fn of_depth(couplings: usize) -> Model {
    Model::Regular(Architecture { couplings, ..Architecture::default() })
}

pub fn presets() -> &'static [Preset] {
    static ALL: LazyLock<Vec<Preset>> =
        LazyLock::new(|| serde_json::from_str(include_str!("presets.json")).expect("the presets are valid"));
    &ALL
}

pub(super) fn named(name: &str) -> Result<SavedScene, Refusal> {
    let Some(preset) = presets().iter().find(|preset| preset.name.eq_ignore_ascii_case(name)) else {
        let names: Vec<&str> = presets().iter().map(|preset| preset.name.as_str()).collect();
        let start: String = name.chars().take(30).collect();
        return Err(format!(
            "“{start}” is not a scene, a link, a lesson or a preset. The presets are {}.",
            names.join(", ")
        ));
    };
    Ok(Scene { target: preset.target(), model: of_depth(preset.couplings), ..Scene::default() }.into())
}

/// Whether some preset brings this depth.
pub fn is_preset_depth(couplings: usize) -> bool {
    presets().iter().any(|preset| preset.couplings == couplings)
}

impl SavedScene {
    /// What the page shows when its address names nothing. It is shallow, so that each layer can be told apart, and its
    /// shapes are fat enough to hold their tiles.
    pub fn opening() -> Self {
        named("cup").expect("it is one of the presets")
    }
}

impl Mixture {
    /// The depth that this target brings with it where none has been chosen.
    pub fn default_depth(&self) -> usize {
        self.as_preset().map_or(Architecture::default().couplings, |preset| preset.couplings)
    }

    /// The name of the preset that this is, if it is one.
    pub fn preset(&self) -> Option<&'static str> {
        self.as_preset().map(|preset| preset.name.as_str())
    }

    fn as_preset(&self) -> Option<&'static Preset> {
        presets().iter().find(|preset| preset.shapes == self.shapes)
    }
}

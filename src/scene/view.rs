//! How a scene is shown.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// Where the layer animation stands; at the target if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    pub density: bool,
    pub grid: bool,
    pub particles: bool,
    pub outlines: bool,
    pub lines: GridKind,
    pub swaps: Swaps,
    pub speed: f64,
    #[serde(rename = "loop")]
    pub looping: bool,
    /// The layers play from the target to the base, and the particles are samples of the target.
    pub backwards: bool,
    pub field: Field,
    /// A checkerboard on the base is carried along.
    pub checker: bool,
    pub marginals: bool,
    /// The base stands beside the stage.
    pub pair: bool,
    /// The base point whose way is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probe: Option<[f64; 2]>,
    pub centre: [f64; 2],
    pub zoom: f64,
}

pub const ZOOM: std::ops::RangeInclusive<f64> = 0.4..=20.0;

/// What the stage is coloured by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Model,
    Target,
    Difference,
    Determinant,
    Stretch,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GridKind {
    Square,
    Polar,
}

/// Which swaps are played as a turn of the sheet. The rest are folded away: the sheet stays put, and
/// the next coupling acts along the other axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Swaps {
    First,
    All,
    Folded,
}

impl View {
    pub fn reset_camera(&mut self) {
        self.centre = [0.0; 2];
        self.zoom = 1.0;
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            time: None,
            density: true,
            grid: true,
            particles: true,
            outlines: true,
            lines: GridKind::Square,
            swaps: Swaps::First,
            speed: 1.0,
            looping: false,
            backwards: false,
            field: Field::Model,
            checker: false,
            marginals: false,
            pair: false,
            probe: None,
            centre: [0.0; 2],
            zoom: 1.0,
        }
    }
}

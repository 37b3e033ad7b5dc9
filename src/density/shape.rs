//! The shapes that a target is mixed from, as they are saved.

use serde::{Deserialize, Serialize};

use super::saved::SavedShape;
use super::{Cells, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", try_from = "SavedShape")]
pub enum Shape {
    /// A Gaussian with `sd` along its rotated axes.
    Blob { weight: f64, mean: [f64; 2], sd: [f64; 2], angle: f64 },
    /// Uniform by arc length on a polyline, plus Gaussian noise of sd `blur`.
    Stroke { weight: f64, blur: f64, points: Vec<[f64; 2]> },
    /// Uniform on a rotated rectangle, plus Gaussian noise of sd `blur`.
    Box { weight: f64, blur: f64, centre: [f64; 2], size: [f64; 2], angle: f64 },
    /// A rotated rectangle of cells, each uniform with its own mass, plus Gaussian noise of sd `blur`.
    Ink {
        weight: f64,
        blur: f64,
        centre: [f64; 2],
        size: [f64; 2],
        angle: f64,
        cells: Cells,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<Source>,
    },
}

impl Shape {
    pub fn weight(&self) -> f64 {
        let (Self::Blob { weight, .. }
        | Self::Stroke { weight, .. }
        | Self::Box { weight, .. }
        | Self::Ink { weight, .. }) = self;
        *weight
    }

    /// The blur, or a blob's mean sd.
    pub fn softness(&self) -> f64 {
        match *self {
            Self::Blob { sd, .. } => (sd[0] * sd[1]).sqrt(),
            Self::Stroke { blur, .. } | Self::Box { blur, .. } | Self::Ink { blur, .. } => blur,
        }
    }

    pub fn set_softness(&mut self, to: f64) {
        let factor = to / self.softness();
        match self {
            Self::Blob { sd, .. } => *sd = sd.map(|sd| sd * factor),
            Self::Stroke { blur, .. } | Self::Box { blur, .. } | Self::Ink { blur, .. } => *blur = to,
        }
    }

    pub fn set_weight(&mut self, to: f64) {
        let (Self::Blob { weight, .. }
        | Self::Stroke { weight, .. }
        | Self::Box { weight, .. }
        | Self::Ink { weight, .. }) = self;
        *weight = to;
    }

    /// The word for this kind of shape.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Blob { .. } => "blob",
            Self::Stroke { .. } => "stroke",
            Self::Box { .. } => "box",
            Self::Ink { source: Some(Source::Text(_)), .. } => "text",
            Self::Ink { source: Some(Source::Table { .. }), .. } => "table",
            Self::Ink { source: None, .. } => "picture",
        }
    }

    /// This shape plus Gaussian noise of sd `t`: the mollification of the paper's Lemma 5.
    pub fn mollified(&self, t: f64) -> Self {
        let widen = |sd: &mut f64| *sd = (*sd * *sd + t * t).sqrt();
        let mut shape = self.clone();
        match &mut shape {
            Self::Blob { sd, .. } => sd.iter_mut().for_each(widen),
            Self::Stroke { blur, .. } | Self::Box { blur, .. } | Self::Ink { blur, .. } => widen(blur),
        }
        shape
    }
}

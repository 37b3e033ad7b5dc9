//! Versions of the format. A document is written in the oldest one whose readers would read it rightly.

use serde::Serialize;

use super::{Divergence, Scene};
use crate::flow::{Placement, Stack};

/// The newest version, which is the highest that can be read.
pub const VERSION: u32 = 2;

impl Scene {
    /// The version that this scene is written in.
    pub fn version(&self) -> u32 {
        // A reader of version 1 ignores a field that it does not know, so each of these would mislead it.
        let needs_version_2 = [
            // It would build other layers, or refuse their weights.
            self.layers.is_some() || self.model.elementwise != Placement::None,
            self.weights.as_ref().is_some_and(Stack::has_affine_splines),
            // It would start to train.
            self.weights.is_none() && self.training.paused,
            // It would train by maximum likelihood on fresh samples.
            self.training.objective != Divergence::Likelihood || self.training.points.is_some(),
            // It would train with penalties.
            self.weights.is_none() && !self.training.penalties,
            // It would train a flow of its own in place of the sampled one.
            self.sampled.is_some(),
        ];
        1 + u32::from(needs_version_2.contains(&true))
    }
}

/// The JSON of an object, with the version as its first field.
pub(super) fn versioned(version: u32, fields: &impl Serialize) -> String {
    let json = serde_json::to_string(fields).expect("plain data always serialises");
    json.replacen('{', &format!("{{\"version\":{version},"), 1)
}

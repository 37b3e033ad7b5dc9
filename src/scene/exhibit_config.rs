//! Which exhibit is on the stage, and how its parameters and points are set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExhibitConfig {
    /// The exhibit's name, which is empty for the playground.
    pub name: String,
    #[serde(rename = "dials", skip_serializing_if = "Parameters::is_empty")]
    pub parameters: Parameters,
    /// The points that the user has dragged, if any. Each exhibit says what they mean.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or a name")]
pub enum ParameterValue {
    Number(f64),
    Choice(String),
}

/// An exhibit's parameters by name. A parameter that is not among them has its default value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parameters(BTreeMap<String, ParameterValue>);

impl ExhibitConfig {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn is_playground(&self) -> bool {
        *self == Self::default()
    }
}

impl Parameters {
    pub fn get(&self, name: &str) -> Option<&ParameterValue> {
        self.0.get(name)
    }

    pub fn set(&mut self, name: &str, value: ParameterValue) {
        self.0.insert(name.into(), value);
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

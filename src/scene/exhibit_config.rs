//! Which exhibit is on the stage, and how its dials and points are set.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExhibitConfig {
    /// Empty for the playground.
    pub name: String,
    #[serde(rename = "dials", skip_serializing_if = "Dials::is_empty")]
    pub parameters: Dials,
    /// What the user has dragged, if anything. Each exhibit says what they mean.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ParameterValue {
    Number(f64),
    Choice(String),
}

/// Settings by name. A dial that is not among them stands at its usual one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dials(Vec<(String, ParameterValue)>);

impl ExhibitConfig {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn is_playground(&self) -> bool {
        *self == Self::default()
    }
}

impl Dials {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&ParameterValue> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn set(&mut self, name: &str, setting: ParameterValue) {
        // In the order of their names, as they are read.
        self.0.retain(|entry| entry.0 != name);
        self.0.insert(self.0.iter().filter(|entry| *entry.0 < *name).count(), (name.into(), setting));
    }
}

impl Serialize for Dials {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, setting)| (name, setting)))
    }
}

// A map type and an untagged enum would do all this, and bring 10 kB of code with them.
struct DialsVisitor;
struct SettingVisitor;

/// No exhibit has nearly so many, and each is looked for among all the others.
const MAX_DIALS: usize = 32;

impl<'de> Visitor<'de> for DialsVisitor {
    type Value = Dials;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "an object of at most {MAX_DIALS} dials")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Dials, M::Error> {
        let mut parameters = Dials::default();
        while let Some((name, setting)) = entries.next_entry::<String, ParameterValue>()? {
            if parameters.0.len() == MAX_DIALS {
                return Err(serde::de::Error::invalid_length(MAX_DIALS + 1, &self));
            }
            parameters.set(&name, setting);
        }
        Ok(parameters)
    }
}

impl Visitor<'_> for SettingVisitor {
    type Value = ParameterValue;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number or a name")
    }

    fn visit_f64<E>(self, number: f64) -> Result<ParameterValue, E> {
        Ok(ParameterValue::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<ParameterValue, E> {
        Ok(ParameterValue::Number(number as f64))
    }

    fn visit_str<E>(self, name: &str) -> Result<ParameterValue, E> {
        Ok(ParameterValue::Choice(name.into()))
    }
}

impl<'de> Deserialize<'de> for Dials {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(DialsVisitor)
    }
}

impl<'de> Deserialize<'de> for ParameterValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(SettingVisitor)
    }
}

//! The one way in and out of JSON. A refusal names the place, as in `target.shapes[2].sd`.
//!
//! `serde_json` splits the text a level at a time, and [`Json`] hands the pieces to the types. Left to itself,
//! `serde_json` compiles a copy of its parser into every type, which costs about 30 kB of the download.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error, Unexpected, Visitor};
use serde::{Deserialize, Serialize, forward_to_deserialize_any};
use serde_json::value::RawValue;

use super::parse_finite;

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises")
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Misfit> {
    T::deserialize(Json::parse(text).map_err(Misfit::custom)?)
}

/// Why a value is not of the type that was wanted. Boxed, since the code of every type passes it along.
#[derive(Debug)]
pub(crate) struct Misfit(Box<Fault>);

#[derive(Debug)]
struct Fault {
    path: String,
    cause: String,
}

impl Misfit {
    #[cold]
    fn in_field(mut self, name: &str) -> Self {
        self.0.path.insert_str(0, &format!(".{name}"));
        self
    }

    #[cold]
    fn in_item(mut self, index: usize) -> Self {
        self.0.path.insert_str(0, &format!("[{index}]"));
        self
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Fault { path, cause } = &*self.0;
        // A cause may quote a text of any length.
        write!(out, "{} cannot be read: {cause:.200}", path.strip_prefix('.').unwrap_or("JSON"))
    }
}

impl std::error::Error for Misfit {}

impl Error for Misfit {
    #[cold]
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Box::new(Fault { path: String::new(), cause: cause.to_string() }))
    }
}

/// The text of one well-formed value.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a RawValue);

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    /// How many items there are, if this is a list. It allocates nothing.
    pub fn count(self) -> usize {
        serde_json::from_str(self.0.get()).map_or(0, |items: Vec<de::IgnoredAny>| items.len())
    }

    /// The items, if this is a list.
    pub fn each(self) -> impl Iterator<Item = Self> {
        self.items(&"a list").map_or(Vec::new(), |items| items.all).into_iter().map(Self)
    }

    /// A field's value, if this is an object that has it.
    pub fn get(self, name: &str) -> Option<Self> {
        self.fields().ok()?.last(name).map(|field| field.1)
    }

    fn fields(self) -> Result<Fields<'a>, Misfit> {
        serde_json::from_str(self.0.get()).map_err(|_| self.is_not(&"an object"))
    }

    /// Only the fields of these names. Of one that is given twice, the last counts.
    #[inline(never)]
    fn fields_among(self, names: &[&str]) -> Result<Fields<'a>, Misfit> {
        let fields = self.fields()?;
        Ok(Fields { all: names.iter().filter_map(|name| fields.last(name).cloned()).collect(), taken: 0 })
    }

    fn items(self, wanted: &dyn de::Expected) -> Result<Items<'a>, Misfit> {
        Ok(Items { all: serde_json::from_str(self.0.get()).map_err(|_| self.is_not(wanted))?, taken: 0 })
    }

    fn string(self, wanted: &dyn de::Expected) -> Result<String, Misfit> {
        serde_json::from_str(self.0.get()).map_err(|_| self.is_not(wanted))
    }

    fn is_not(self, wanted: &dyn de::Expected) -> Misfit {
        Misfit::invalid_type(Unexpected::Other(&format!("{:.40}", self.0.get())), wanted)
    }
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Misfit;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let text = self.0.get();
        match text.as_bytes()[0] {
            b'{' => self.deserialize_map(visitor),
            b'[' => self.deserialize_seq(visitor),
            b'"' => self.deserialize_string(visitor),
            b'n' => visitor.visit_unit(),
            b't' | b'f' => visitor.visit_bool(text == "true"),
            _ => match text.parse() {
                Ok(whole) => visitor.visit_i64(whole),
                Err(_) => visitor.visit_f64(
                    parse_finite(text).ok_or_else(|| Misfit::custom("the number is out of range"))?,
                ),
            },
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.get() == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let string = self.string(&visitor)?;
        visitor.visit_string(string)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_string(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_string(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let items = self.items(&visitor)?;
        visitor.visit_seq(items)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Misfit> {
        match self.items(&visitor)? {
            items if items.all.len() == length => visitor.visit_seq(items),
            items => Err(Misfit::invalid_length(items.all.len(), &visitor)),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_map(&mut self.fields()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_map(&mut self.fields_among(names)?)
    }

    /// A variant is its name, or an object with that one field.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        if self.0.get().starts_with('{') {
            visitor.visit_enum(MapAccessDeserializer::new(&mut self.fields()?))
        } else {
            visitor.visit_enum(StrDeserializer::new(&self.string(&"a name")?))
        }
    }
}

struct Items<'a> {
    all: Vec<&'a RawValue>,
    taken: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        let index = self.taken;
        let Some(item) = self.all.get(index) else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(Json(item)).map(Some).map_err(|misfit| misfit.in_item(index))
    }
}

struct Fields<'a> {
    all: Vec<(String, Json<'a>)>,
    taken: usize,
}

impl<'a> Fields<'a> {
    fn last(&self, name: &str) -> Option<&(String, Json<'a>)> {
        self.all.iter().rfind(|field| field.0 == name)
    }

    #[inline(never)]
    fn take(&mut self) -> (&str, Json<'a>) {
        let (name, value) = &self.all[self.taken];
        self.taken += 1;
        (name, *value)
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        object.deserialize_map(Self { all: Vec::new(), taken: 0 })
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = object.next_entry()? {
            self.all.push((name, Json(value)));
        }
        Ok(self)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'de> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        self.all.get(self.taken).map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        let (name, value) = self.take();
        seed.deserialize(value).map_err(|misfit| misfit.in_field(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::{Architecture, Family, Mixing};
    use crate::scene::Scene;

    #[test]
    fn every_kind_of_shape_and_layer_comes_back_exactly() {
        let shapes = r#"[
            { "kind": "blob", "mean": [-1, 0.30000000000000004], "sd": [1e-1, 2], "note": [{}] },
            { "points": [[0, 0], [1, 1]], "kind": "stroke" },
            { "kind": "box", "centre": [0, 0], "size": [1, 1], "angle": -2 },
            { "kind": "ink", "centre": [0, 0], "size": [3, 1], "source": { "text": "\u00e9\"" },
              "cells": { "columns": 3, "rows": 1, "levels": "/wD/" } }]"#;
        let mut scene =
            Scene::open(&format!(r#"{{"version": 1, "target": {{"shapes": {shapes}}}}}"#)).unwrap();
        assert!(scene.to_json().contains("[-1.0,0.30000000000000004]"));
        for mixing in Mixing::ALL {
            scene.model = Architecture { family: Family::Sigmoidal, mixing, ..scene.model };
            scene.weights = Some(scene.fresh_stack());
            assert_eq!(from_json::<Scene>(&to_json(&scene)).unwrap(), scene);
        }
    }

    #[test]
    fn the_last_of_a_repeated_field_counts() {
        let scene = Scene::open(r#"{"version": 9, "seed": "a", "s\u0065ed": 7, "version": 1}"#).unwrap();
        assert_eq!(scene.seed, 7);
    }

    #[test]
    fn a_refusal_names_the_place_and_the_cause() {
        let shape = |fields: &str| format!(r#""target": {{"shapes": [{{"kind": "blob", {fields}}}]}}"#);
        for (fields, words) in [
            (shape(r#""mean": [0, "a"]"#), "target.shapes[0].mean[1] cannot be read: invalid type: string"),
            (shape(r#""mean": [0, 0, 0]"#), "target.shapes[0].mean cannot be read: invalid length 3"),
            (shape(r#""mean": [0, 0]"#), "target.shapes[0] cannot be read: missing field `sd`"),
            (shape(r#""angle": 1e999"#), "angle cannot be read: the number is out of range"),
            (
                r#""model": {"family": "cubic"}"#.into(),
                "model.family cannot be read: unknown variant `cubic`",
            ),
            (r#""model": []"#.into(), "model cannot be read: invalid type: [], expected an object"),
            (r#""seed": -1"#.into(), "seed cannot be read: invalid value: integer `-1`"),
            (
                r#""weights": [{"kind": "rotation"}]"#.into(),
                "weights[0] cannot be read: missing field `angle`",
            ),
            (r#""seed": 1,"#.into(), "not valid JSON"),
            (r#""title": "a"#.into(), "cut off"),
        ] {
            let refusal = Scene::open(&format!(r#"{{"version": 1, {fields}}}"#)).unwrap_err();
            assert!(refusal.contains(words), "{refusal}");
        }
    }
}

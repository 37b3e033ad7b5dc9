//! Reads a scene from JSON that anyone may have written. A refusal names the field, as in `target.shapes[2].sd`.
//!
//! Built, a list takes many times the room of its text, and WebAssembly never gives memory back. So sizes are
//! checked on the text, before anything is built.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::check::{self, MAX_SHAPES, MAX_STROKE_POINTS, at_most};
use super::import::Points;
use super::{Lecture, Refusal, SampledFlow, Scene, SceneOrLecture, View, presets};
use crate::density::Shape;
use crate::flow::{MAX_COUPLINGS, MAX_LAYERS};

/// Lists and objects in one scene. No scene within the other limits has nearly so many.
const MAX_CONTAINERS: usize = 10 * MAX_STROKE_POINTS;
/// Values of any kind in one scene. The largest model with every layer bypassed has about 700,000.
const MAX_VALUES: usize = 1_000_000;

/// The fields of a JSON object, still as text. Of a field that is given twice, the last counts.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

impl SceneOrLecture {
    pub(super) fn from_json(json: &str) -> Result<Self, Refusal> {
        check_json_size(json)?;
        let top = fields(serde_json::from_str(json).map_err(malformed)?).unwrap_or_default();
        check_version(&top)?;
        match top.get("lecture") {
            Some(body) => Lecture::from_json(json, body).map(Self::Lecture),
            None => Scene::from_json(json).map(Self::from),
        }
    }
}

impl Scene {
    /// Reads JSON whose size has been checked. Within a lecture, a scene need not give a version.
    pub(super) fn from_json(json: &str) -> Result<Self, Refusal> {
        let top =
            fields(serde_json::from_str(json).map_err(malformed)?).ok_or("A scene is a JSON object.")?;
        if top.contains_key("version") {
            check_version(&top)?;
        }
        check_sections(&top)?;
        check_lengths(&top)?;
        let mut parser = serde_json::Deserializer::from_str(json);
        let mut value: Value = serde_path_to_error::deserialize(&mut parser).map_err(unreadable)?;
        make_whole_numbers_integers(&mut value);
        if let Some(view) = value.get_mut("view").and_then(Value::as_object_mut) {
            View::complete(view);
        }
        let points = value.get_mut("points").map(Value::take);
        let preset = take_preset(&mut value)?;
        let mut scene: Self = serde_path_to_error::deserialize(value).map_err(unreadable)?;
        scene.target.shapes.extend(preset);
        scene.match_model_to_layers();
        if let Some(points) = points {
            let points =
                Points::deserialize(points).map_err(|error| cannot_read("points", &error.to_string()))?;
            scene.target.shapes = vec![points.shape(scene.sampled.as_ref().map(SampledFlow::last_frame))?];
        }
        check::scene(&scene)?;
        Ok(scene)
    }
}

/// The shapes of the preset that a target names in place of listing its own.
fn take_preset(scene: &mut Value) -> Result<Vec<Shape>, Refusal> {
    let Some(name) = scene["target"]["preset"].as_str().filter(|_| scene["target"]["shapes"].is_null())
    else {
        return Ok(Vec::new());
    };
    let shapes = presets::named(name)?.target.shapes;
    scene["target"]["shapes"] = Value::Array(Vec::new());
    Ok(shapes)
}

/// `None` unless the value is an object.
pub(super) fn fields(value: &RawValue) -> Option<Fields<'_>> {
    serde_json::from_str(value.get()).ok()
}

pub(super) fn field<'a>(object: &'a RawValue, name: &str) -> Option<&'a RawValue> {
    fields(object)?.remove(name)
}

/// The length of a list, found without allocating. Any other value counts as empty.
pub(super) fn length(list: &RawValue) -> usize {
    serde_json::from_str(list.get()).map_or(0, |items: Vec<IgnoredAny>| items.len())
}

/// Refuses a vast scene by its brackets and commas alone, which is much faster than parsing it.
pub fn check_json_size(json: &str) -> Result<(), Refusal> {
    check::size(json.len())?;
    let containers = json.bytes().filter(|byte| matches!(byte, b'[' | b'{')).count();
    let values = json.bytes().filter(|&byte| byte == b',').count();
    let excess = if containers > MAX_CONTAINERS {
        format!("{containers} points and lists")
    } else if values > MAX_VALUES {
        format!("{values} values")
    } else {
        return Ok(());
    };
    Err(format!(
        "This scene holds {excess}. The limits are {MAX_STROKE_POINTS} stroke points, {MAX_SHAPES} shapes \
         and {MAX_COUPLINGS} couplings."
    ))
}

/// Checks the version before any other field, since the rest of a newer scene may hold anything.
fn check_version(top: &Fields) -> Result<(), Refusal> {
    match top.get("version").and_then(|version| version.get().parse::<f64>().ok()) {
        Some(version @ 1.0..) if version.fract() == 0.0 => check::supported(version as u32),
        _ => Err("A scene is a JSON object with \"version\": 1 or 2, and this has no such version.".into()),
    }
}

/// Refuses a section that is not an object. Serde would take a list as the section's fields in order.
fn check_sections(top: &Fields) -> Result<(), Refusal> {
    for name in ["target", "model", "training", "view", "exhibit"] {
        if let Some(text) = top.get(name).map(|section| section.get()).filter(|text| !text.starts_with('{')) {
            return Err(cannot_read(name, &format!("invalid type: {text:.40}, expected an object")));
        }
    }
    Ok(())
}

/// Counts the shapes, their points and the layers.
fn check_lengths(top: &Fields) -> Result<(), Refusal> {
    if let Some(shapes) = top.get("target").and_then(|target| field(target, "shapes")) {
        at_most(length(shapes), MAX_SHAPES, "shapes")?;
        let shapes: Vec<&RawValue> = serde_json::from_str(shapes.get()).unwrap_or_default();
        let points = shapes.iter().filter_map(|shape| field(shape, "points")).map(length);
        at_most(points.sum(), MAX_STROKE_POINTS, "stroke points")?;
    }
    let layers = |name| top.get(name).map_or(0, |layers| length(layers));
    if layers("weights").max(layers("bypassed")) > MAX_LAYERS {
        return Err(format!("This scene has weights for more than the limit of {MAX_COUPLINGS} couplings."));
    }
    at_most(layers("layers"), MAX_LAYERS, "layers")
}

/// Turns `16.0` into `16`, which serde accepts for an integer and a float alike.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        _ => {
            // Comparing bits leaves −0.0 a float.
            if let Some(number) = value.as_f64()
                && f64::from(number as u32).to_bits() == number.to_bits()
            {
                *value = Value::from(number as u32);
            }
        }
    }
}

fn malformed(error: serde_json::Error) -> Refusal {
    if error.is_eof() {
        return "This scene is cut off: its JSON ends too soon.".into();
    }
    format!("This scene is not valid JSON: {error}.")
}

pub(super) fn unreadable(error: serde_path_to_error::Error<serde_json::Error>) -> Refusal {
    let path = error.path().to_string();
    let cause = error.inner().to_string().replace("number out of range", "the number is out of range");
    match cause.split_once(": ") {
        // A shape is buffered until its kind is known, so its error starts with the rest of the path.
        Some((rest, cause)) if rest.starts_with('.') => cannot_read(&(path + rest), cause),
        _ => cannot_read(&path, &cause),
    }
}

/// Both parts are shortened, since either may quote a text of any length.
fn cannot_read(path: &str, cause: &str) -> Refusal {
    format!("This scene’s {path:.100} cannot be read: {cause:.200}.")
}

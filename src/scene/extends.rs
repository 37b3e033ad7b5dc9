//! A scene that `extends` a preset, a step or a link, for a program that writes scenes and cannot open those itself.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::read::{check_json_size, fields};
use super::{Refusal, Scene};

/// The JSON of the scene that is extended, with this one's fields in place of its own, or else `json` as it is.
pub(super) fn resolved(json: &str) -> Result<Cow<'_, str>, Refusal> {
    if !json.contains("\"extends\"") {
        return Ok(json.into());
    }
    check_json_size(json)?;
    let top = serde_json::from_str(json).ok().and_then(fields).unwrap_or_default();
    let Some(name) = top.get("extends") else { return Ok(json.into()) };
    let name = match name.get().parse() {
        Ok(Value::String(name)) if !name.contains(['{', '[']) => name,
        _ => return Err("A scene extends the name of a preset or a step, or a link.".into()),
    };
    let object = |json: &str| if let Ok(Value::Object(fields)) = json.parse() { fields } else { Map::new() };
    let mut scene = object(&Scene::open(&name)?.to_json());
    let old_model = scene.get("model").cloned();
    let changes = object(json);
    let has_own_weights = changes.contains_key("weights");
    scene.shift_remove("version");
    for (name, change) in changes {
        match (scene.get_mut(&name), change) {
            (Some(Value::Object(section)), Value::Object(fields)) if name == "model" || name == "view" => {
                section.extend(fields);
            }
            (_, change) => drop(scene.insert(name, change)),
        }
    }
    // Weights suit only the model that they came with.
    if !has_own_weights && scene.get("model") != old_model.as_ref() {
        scene.shift_remove("weights");
        scene.shift_remove("bypassed");
    }
    Ok(Value::Object(scene).to_string().into())
}

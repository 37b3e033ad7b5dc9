//! Writes the app's readout into the markup. Users’ words go in as text or escaped.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ShadowRoot};

use super::refusal;
use crate::app::Shown;
use crate::scene::escape_markup;

pub struct Panels {
    root: ShadowRoot,
    shown: Vec<(&'static str, Shown)>,
}

impl Panels {
    pub fn new(root: ShadowRoot) -> Self {
        Self { root, shown: Vec::new() }
    }

    pub fn all(&self, selector: &str) -> Result<Vec<Element>, JsValue> {
        let nodes = self.root.query_selector_all(selector)?;
        Ok((0..nodes.length()).filter_map(|index| nodes.get(index)).map(JsCast::unchecked_into).collect())
    }

    pub fn part<T: JsCast>(&self, name: &str) -> Result<T, JsValue> {
        let part = self.root.query_selector(&format!("[data-part={name}]"))?;
        part.map(JsCast::unchecked_into).ok_or_else(|| refusal(format!("The markup has no {name}.")))
    }

    pub fn forget(&mut self) {
        self.shown.clear();
    }

    /// Touches only what has changed since last time. An empty readout is no news.
    pub fn show(&mut self, readout: Vec<(&'static str, Shown)>) -> Result<(), JsValue> {
        if readout.is_empty() {
            return Ok(());
        }
        // New markup may hold parts for the entries after it.
        let mut is_new = false;
        for (index, entry) in readout.iter().enumerate() {
            if is_new || self.shown.get(index) != Some(entry) {
                is_new |= matches!(entry.1, Shown::Markup(_));
                self.write(entry.0, &entry.1)?;
            }
        }
        self.shown = readout;
        Ok(())
    }

    fn write(&self, name: &str, shown: &Shown) -> Result<(), JsValue> {
        let marker = match shown {
            Shown::Text(_) => "text",
            Shown::On(_) | Shown::Value(_) | Shown::Choice(..) => "do",
            Shown::Present(_) => "if",
            Shown::Attribute(..) | Shown::Markup(_) => "part",
        };
        for part in self.all(&format!("[data-{marker}={name}]"))? {
            let press = |on: bool| part.set_attribute("aria-pressed", &on.to_string());
            match shown {
                Shown::Text(words) => part.set_text_content(Some(words)),
                Shown::Markup(markup) => part.set_inner_html(markup),
                Shown::On(on) => press(*on)?,
                Shown::Value(value) if part.tag_name() == "BUTTON" => {
                    press(part.get_attribute("value").as_ref() == Some(value))?
                }
                Shown::Value(value) => _ = Reflect::set(&part, &"value".into(), &value.into())?,
                Shown::Choice(names, chosen) => {
                    let option = |(index, name): (usize, &String)| {
                        format!(
                            "<option value={index}{}>{}",
                            if index == *chosen { " selected" } else { "" },
                            escape_markup(name)
                        )
                    };
                    part.set_inner_html(&names.iter().enumerate().map(option).collect::<String>());
                }
                Shown::Present(present) => _ = part.toggle_attribute_with_force("hidden", !present)?,
                Shown::Attribute(attribute, value) => part.set_attribute(attribute, value)?,
            }
        }
        Ok(())
    }
}

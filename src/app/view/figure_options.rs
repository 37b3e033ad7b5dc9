//! The choices that shape an exported picture, read from the options of `export()`.
//! docs/reference/exports.md lists them.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ChosenParts, Format, Sheet};
use crate::draw::Qr;
use crate::scene::Refusal;

const ASPECTS: RangeInclusive<f64> = 0.5..=16.0;

/// What moves in a clip.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Film {
    #[default]
    Layers,
    Training,
    Builds,
}

impl Film {
    pub const ALL: [Self; 3] = [Self::Layers, Self::Training, Self::Builds];

    pub fn label(self) -> &'static str {
        match self {
            Self::Layers => "The layers",
            Self::Training => "Training",
            Self::Builds => "The step’s builds",
        }
    }

    /// Why a stage has no such film.
    pub fn refusal(self) -> &'static str {
        match self {
            Self::Builds => {
                "There are no builds to film. Open a step that has some, and none that changes the depth. To film a replay, train first."
            }
            _ => "There is no training to film. The stage must show one model that was trained on this page.",
        }
    }
}

#[derive(Clone, Default)]
pub struct FigureOptions {
    pub format: Format,
    pub sheet: Sheet,
    pub film: Film,
    pub filmstrip: bool,
    /// The subplots that are kept, and the stills of a filmstrip. `None` keeps all.
    pub panels: Option<Vec<usize>>,
    pub layers: Option<Vec<usize>>,
    pub parts: ChosenParts,
    pub aspect: Option<f64>,
    pub crop: bool,
    pub transparent: bool,
    pub qr: Option<Qr>,
}

pub(super) fn wrong(name: &str, wanted: &str, value: &Value) -> Refusal {
    format!("{name} must be {wanted}, not {:.40}.", value.to_string())
}

fn switch(name: &str, value: &Value) -> Result<bool, Refusal> {
    value.as_bool().ok_or_else(|| wrong(name, "true or false", value))
}

pub(super) fn number(name: &str, value: &Value, range: RangeInclusive<f64>) -> Result<f64, Refusal> {
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    value.as_f64().filter(|number| range.contains(number)).ok_or_else(|| wrong(name, &wanted, value))
}

/// Some of the numbers below `count`, or `None` for all of them.
fn choice(name: &str, value: &Value, count: usize) -> Result<Option<Vec<usize>>, Refusal> {
    let is_known = |item: &Value| item.as_u64().is_some_and(|index| index < count as u64);
    let items = value.as_array().filter(|items| !items.is_empty() && items.iter().all(is_known));
    let items =
        items.ok_or_else(|| wrong(name, &format!("a list of numbers from 0 to {}", count - 1), value))?;
    let chosen: Vec<usize> = (0..count).filter(|&index| items.iter().any(|item| *item == index)).collect();
    Ok(Some(chosen).filter(|chosen| chosen.len() < count))
}

impl FigureOptions {
    /// Reads JSON, for a stage of so many panels and stills. Other options than its own are left to the shell.
    pub fn read(format: Format, json: &str, panels: usize, stills: usize) -> Result<Self, Refusal> {
        let given: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let mut options = Self { format, sheet: Sheet::read(format, &given)?, ..Self::default() };
        for (name, value) in given.as_object().into_iter().flatten() {
            match name.as_str() {
                "panels" => options.panels = choice(name, value, panels)?,
                "layers" => options.layers = choice(name, value, stills)?,
                "aspect" => options.aspect = Some(number(name, value, ASPECTS)?),
                "film" => {
                    let wanted = |_| wrong(name, "layers, training or builds", value);
                    options.film = Film::deserialize(value).map_err(wanted)?;
                }
                "filmstrip" => options.filmstrip = switch(name, value)?,
                "crop" => options.crop = switch(name, value)?,
                "transparent" => options.transparent = switch(name, value)?,
                "show" => {
                    for (part, value) in value.as_object().ok_or_else(|| wrong(name, "an object", value))? {
                        options.parts.choose(part, switch(part, value)?)?;
                    }
                }
                "qr" => {
                    let link = value.as_str().ok_or_else(|| wrong(name, "a link", value))?;
                    options.qr = Some(Qr::of(link).ok_or("This link is too long for a QR code.")?);
                }
                _ => {}
            }
        }
        // The frames of a clip are opaque, and all of one size.
        if format.rate().is_some() {
            options = Self { filmstrip: false, crop: false, transparent: false, ..options };
        }
        Ok(options)
    }

    /// Whether the picture is only as large as what it shows, with its words around that.
    pub fn is_cut_to_fit(&self) -> bool {
        self.format.rate().is_none() && (self.crop || self.panels.is_some() || self.sheet.is_printed)
    }
}

//! The parts of an exported picture that can be asked for or left out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::scene::{Refusal, View};

/// Each part's name in the option `show`, and its label in the Share dialog.
pub const PARTS: [(&str, &str); 13] = [
    ("tiles", "Tiles"),
    ("density", "Density"),
    ("grid", "Grid"),
    ("particles", "Particles"),
    ("outlines", "Outlines"),
    ("rails", "Rails"),
    ("marginals", "Marginals"),
    ("probe", "Probe"),
    ("colourBar", "Colour bar"),
    ("title", "Title"),
    ("caption", "Caption"),
    ("score", "Score"),
    ("legend", "Legend"),
];

/// The parts that are asked for or left out. The rest are as on the screen.
#[derive(Clone, Default, Serialize)]
pub struct ChosenParts(BTreeMap<&'static str, bool>);

impl ChosenParts {
    pub fn choose(&mut self, part: &str, is_shown: bool) -> Result<(), Refusal> {
        let names = PARTS.map(|part| part.0);
        let Some(name) = names.into_iter().find(|&name| name == part) else {
            return Err(format!("There is no “{part:.30}” to show. Choose among {}.", names.join(", ")));
        };
        self.0.insert(name, is_shown);
        Ok(())
    }

    /// Has a part be as on the screen again.
    pub fn forget(&mut self, part: &str) {
        self.0.remove(part);
    }

    /// Whether a part is shown, given whether it is on the screen.
    pub fn shows(&self, part: &str, is_on_screen: bool) -> bool {
        self.0.get(part).copied().unwrap_or(is_on_screen)
    }

    /// The screen's view, with the parts that are asked for or left out.
    pub fn view(&self, view: View) -> View {
        View {
            tiles: self.shows("tiles", view.tiles),
            // The density would cover the tiles.
            density: self.shows("density", view.density && !self.shows("tiles", false)),
            grid: self.shows("grid", view.grid),
            particles: self.shows("particles", view.particles),
            outlines: self.shows("outlines", view.outlines),
            rails: self.shows("rails", view.rails),
            marginals: self.shows("marginals", view.marginals),
            probe: view.probe.filter(|_| self.shows("probe", true)),
            ..view
        }
    }
}

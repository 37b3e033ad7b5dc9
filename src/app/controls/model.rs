//! The Model tab. Each of its controls starts training afresh.

use serde::Deserialize;

use super::readout::{Readout, options};
use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::density::Base;
use crate::flow::{Conditioning, Family, Mixing};
use crate::scene::{RATES, Refusal};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelAction {
    Couplings(usize),
    Family(Family),
    Mixing(Mixing),
    Conditioner(Conditioning),
    Knots(usize),
    Width(usize),
    Base(Base),
    Rate(f64),
    /// Whatever is typed is cut to a whole number that a seed can hold.
    Seed(f64),
}

impl ModelAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let step = match self {
            Self::Couplings(_) => UndoStep::Joined("couplings"),
            Self::Seed(_) => UndoStep::Joined("seed"),
            _ => UndoStep::Single,
        };
        state.document.edit(step, |scene| match self {
            Self::Couplings(couplings) => scene.model.couplings = couplings,
            Self::Family(family) => scene.model.family = family,
            Self::Mixing(mixing) => scene.model.mixing = mixing,
            Self::Conditioner(conditioner) => scene.model.conditioner = conditioner,
            Self::Knots(knots) => scene.model.knots = knots,
            Self::Width(width) => scene.model.width = width,
            Self::Base(base) => scene.base = base,
            Self::Rate(rate) => scene.rate = rate.clamp(*RATES.start(), *RATES.end()),
            Self::Seed(seed) => scene.seed = seed as u32,
        })
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let scene = state.document.scene();
    let model = &scene.model;
    out.markup(
        "families",
        options(Family::ALL.iter().map(|family| ("", family.profile().name, family.profile().title))),
    );
    out.value("couplings", model.couplings);
    out.text("couplings", model.couplings);
    out.value("family", model.family);
    out.value("mixing", model.mixing);
    out.attribute("app", "data-mixing", state.derived.is_playground().then_some(model.mixing));
    out.value("conditioner", model.conditioner);
    out.present("is-mlp", model.conditioner == Conditioning::Mlp);
    out.value("knots", model.knots);
    out.value("width", model.width);
    out.value("base", scene.base);
    out.value("rate", scene.rate);
    out.value("seed", scene.seed);
}

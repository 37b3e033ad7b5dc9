//! The Model tab. Each of its controls starts training afresh, unless the flow is hand-made and can be kept.

use serde::Deserialize;

use super::readout::{Readout, options};
use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::density::Base;
use crate::exhibit::counted;
use crate::flow::{Conditioning, Family, Mixing, NAMED_MODELS, NamedModel, Placement};
use crate::scene::{Divergence, POINTS, RATES, Refusal, Scene};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelAction {
    Named(String),
    Couplings(usize),
    Family(Family),
    Mixing(Mixing),
    Conditioner(Conditioning),
    Knots(usize),
    Width(usize),
    Base(Base),
    Objective(Divergence),
    /// How many points to train on, or 0 for fresh samples.
    Points(usize),
    Rate(f64),
    /// Whatever is typed is cut to a whole number that a seed can hold.
    Seed(f64),
}

impl ModelAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let step = match self {
            Self::Couplings(couplings) => {
                return state.document.set_depth(UndoStep::Joined("couplings"), couplings);
            }
            Self::Seed(_) => UndoStep::Joined("seed"),
            _ => UndoStep::Single,
        };
        state.document.edit(step, |scene| match self {
            Self::Named(name) => {
                if let Some(named) = NamedModel::called(&name) {
                    scene.model = named.sized_as(&scene.model);
                    scene.layers = None;
                }
            }
            Self::Couplings(_) => {}
            Self::Family(family) => scene.model.family = family,
            Self::Mixing(mixing) => scene.model.mixing = mixing,
            Self::Conditioner(conditioner) => scene.model.conditioner = conditioner,
            Self::Knots(knots) => scene.model.knots = knots,
            Self::Width(width) => scene.model.width = width,
            Self::Base(base) => scene.base = base,
            Self::Objective(objective) => scene.training.objective = objective,
            Self::Points(points) => scene.training.points = (points > 0).then(|| points.min(*POINTS.end())),
            Self::Rate(rate) => scene.rate = rate.clamp(*RATES.start(), *RATES.end()),
            Self::Seed(seed) => scene.seed = seed as u32,
        })
    }
}

fn note_on_own(scene: &Scene) -> &'static str {
    match scene.model.elementwise {
        _ if scene.layers.is_some() => "Built layer by layer. Choosing a named model replaces it.",
        Placement::None => {
            "A table is a ReLU network with one hidden layer and its bends fixed at the knots."
        }
        Placement::Scale => "One diagonal scale follows the couplings, as in NICE.",
        Placement::Before => "An affine map of x comes before each coupling, as in MAF.",
        Placement::After => "An affine map of x comes after each coupling, as in IAF.",
    }
}

/// The menu of data, which also holds whatever count a scene came with.
fn point_counts(chosen: Option<usize>) -> String {
    const COUNTS: [usize; 6] = [20, 50, 100, 200, 1000, 5000];
    let counts = COUNTS.into_iter().chain(chosen.filter(|count| !COUNTS.contains(count)));
    let entries: String =
        counts.map(|count| format!("<option value={count}>{}", counted(count, "point"))).collect();
    format!("<option value=0>Fresh samples{entries}")
}

pub fn read(state: &State, out: &mut Readout) {
    let scene = state.document.scene();
    let model = &scene.model;
    out.markup(
        "families",
        options(Family::ALL.iter().map(|family| ("", family.profile().name, family.profile().title))),
    );
    let named = NamedModel::of(model).filter(|_| scene.layers.is_none());
    let titles = options(NAMED_MODELS.iter().map(|named| ("", named.name, named.title)));
    out.markup("named-models", titles + "<option value=\"own\" disabled>Your own");
    out.value("named", named.map_or("own", |named| named.name));
    out.text("named-note", named.map_or_else(|| note_on_own(scene), |named| named.note));
    out.present("is-regular", scene.layers.is_none());
    out.value("couplings", model.couplings);
    out.text("couplings", state.document.stack().couplings().count());
    out.value("family", model.family);
    out.value("mixing", model.mixing);
    out.attribute(
        "app",
        "data-mixing",
        (state.derived.is_playground() && scene.layers.is_none()).then_some(model.mixing),
    );
    out.attribute("app", "data-elementwise", model.elementwise);
    out.value("conditioner", model.conditioner);
    out.present("is-mlp", model.conditioner == Conditioning::Mlp);
    out.value("knots", model.knots);
    out.value("width", model.width);
    out.value("base", scene.base);
    out.value("objective", scene.training.objective);
    out.present("uses-data", scene.training.objective == Divergence::Likelihood);
    out.markup("point-counts", point_counts(scene.training.points));
    out.value("points", scene.training.points.unwrap_or(0));
    out.value("rate", scene.rate);
    out.value("seed", scene.seed);
}

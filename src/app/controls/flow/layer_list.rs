//! The list of layers: choosing, adding, removing, moving and freezing one, and the diagram of a coupling.

use serde::Deserialize;

use super::layer::{current_layer, formula_in_picture};
use super::terms;
use crate::app::controls::html::{Html, html, options};
use crate::app::controls::readout::{Readout, saved_name};
use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::app::view::Playback;
use crate::flow::{Family, Layer, LayerKind, LayerSpec};
use crate::scene::Refusal;

/// The layers that are not couplings: each one's kind, its name in the menu, and its name in the list.
const OTHERS: [(LayerKind, &str, &str); 5] = [
    (LayerKind::Swap, "Permutation (swap)", "⇄"),
    (LayerKind::Rotation, "Fixed rotation", "↺"),
    (LayerKind::Linear, "Linear map", "W"),
    (LayerKind::Scale, "Diagonal scale", "D"),
    (LayerKind::Affine, "Affine map of one coordinate", "A"),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayerListAction {
    ChooseLayer(usize),
    /// Picks, by its index in the menu, the kind of layer to add.
    NewLayer(usize),
    /// Adds one after the chosen layer.
    AddLayer,
    RemoveLayer,
    /// Moves the chosen layer this many places towards the target.
    MoveLayer(isize),
    Freeze,
    /// What has been typed for one of the chosen layer's terms.
    Term(usize, String),
}

/// What can be added.
fn menu() -> Vec<LayerSpec> {
    let other = |&(kind, ..): &(LayerKind, _, _)| {
        let angle = if kind == LayerKind::Rotation { std::f32::consts::FRAC_PI_4 } else { 0.0 };
        LayerSpec { angle, ..LayerSpec::of(kind) }
    };
    Family::ALL.iter().copied().map(LayerSpec::coupling).chain(OTHERS.iter().map(other)).collect()
}

fn title(spec: &LayerSpec) -> String {
    let other = OTHERS.iter().find(|other| other.0 == spec.kind);
    other.map_or_else(|| format!("{} coupling", spec.family.profile().title), |other| other.1.into())
}

/// The layer that was picked from the list, until the stage moves on from its end. A hidden swap is never current.
fn chosen(state: &State) -> usize {
    let picked = state.editor.layer.filter(|&index| state.shown_time() == (index + 1) as f64);
    picked
        .filter(|&index| index < state.document.stack().layers.len())
        .unwrap_or_else(|| current_layer(state))
}

impl LayerListAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        if !state.derived.is_playground() {
            return Ok(());
        }
        let (index, last) = (chosen(state), state.document.stack().layers.len() - 1);
        let document = &mut state.document;
        let next = match self {
            Self::ChooseLayer(index) => {
                state.editor.layer = Some(index.min(last));
                state.playback.set_time(index.min(last) as f64 + 1.0);
                return Ok(());
            }
            Self::Freeze => return document.toggle_frozen(index),
            Self::Term(field, text) => return terms::set(state, index, field, text),
            Self::NewLayer(entry) => {
                state.editor.new_layer = entry;
                return Ok(());
            }
            Self::AddLayer => {
                let Some(spec) = menu().into_iter().nth(state.editor.new_layer) else { return Ok(()) };
                document.edit_layers(UndoStep::Single, |entries| entries.insert(index + 1, spec.into()))?;
                index + 1
            }
            Self::RemoveLayer => {
                document.edit_layers(UndoStep::Single, |entries| drop(entries.remove(index)))?;
                index.saturating_sub(1)
            }
            Self::MoveLayer(by) => {
                let Some(to) = index.checked_add_signed(by).filter(|&to| to <= last) else { return Ok(()) };
                document.edit_layers(UndoStep::Single, |entries| {
                    let entry = entries.remove(index);
                    entries.insert(to, entry);
                })?;
                to
            }
        };
        state.editor.layer = Some(next);
        state.playback = Playback::at(Some(next as f64 + 1.0));
        Ok(())
    }
}

/// A button for each layer. Couplings are numbered as in the filmstrip.
fn list(specs: &[LayerSpec]) -> Html {
    let mut number = 0;
    let button = |(index, spec): (usize, &LayerSpec)| {
        number += usize::from(spec.is_coupling());
        let other = OTHERS.iter().find(|other| other.0 == spec.kind);
        let sign = other.map_or_else(|| number.to_string(), |other| other.2.into());
        let place = other.map_or_else(|| sign.clone(), |_| format!("at place {}", index + 1));
        let name = format!("{} {place}{}", title(spec), if spec.frozen { ", frozen" } else { "" });
        html!(
            "<button data-do=\"choose-layer\" value=\"{index}\" data-kind={kind} data-frozen={frozen} title=\"{name}\" \
             aria-label=\"{name}\">{sign}</button>",
            index,
            name,
            sign,
            kind = saved_name(spec.kind),
            frozen = spec.frozen,
        )
    };
    specs.iter().enumerate().map(button).collect()
}

pub fn read(state: &State, out: &mut Readout) {
    let (specs, index) = (state.document.scene().model.specs(), chosen(state));
    let entries: Vec<_> =
        menu().iter().enumerate().map(|(index, spec)| (index.to_string(), title(spec))).collect();
    let entries = options(entries.iter().map(|(index, title)| ("", &**index, &**title)));
    out.markup("layer-menu", entries);
    out.value("new-layer", state.editor.new_layer);
    out.markup("layer-list", list(&specs));
    out.value("choose-layer", index);
    out.text("chosen-layer", title(&specs[index]));
    out.text("chosen-formula", formula_in_picture(state, index));
    out.present("can-freeze", !matches!(specs[index].kind, LayerKind::Swap | LayerKind::Rotation));
    out.pressed("freeze", specs[index].frozen);
    terms::read(state, index, &specs[index], out);
    read_diagram(state, index, out);
}

/// The diagram shows the chosen coupling, or the nearest one.
fn read_diagram(state: &State, chosen: usize, out: &mut Readout) {
    let layers = &state.document.stack().layers;
    let index =
        (chosen..layers.len()).chain((0..chosen).rev()).find(|&index| layers[index].coupling().is_some());
    let coupling = index.and_then(|index| layers[index].coupling());
    let is_mirrored = index.is_some_and(|index| state.context().played_stack().mirrors(index));
    let [stays, moves] = if is_mirrored { ["y", "x"] } else { ["x", "y"] };
    let profile = coupling.map(|coupling| coupling.family()).unwrap_or_default().profile();
    let number = layers[..index.unwrap_or(0)].iter().filter_map(Layer::coupling).count() + 1;
    out.present("has-diagram", coupling.is_some() && state.derived.is_playground());
    out.text("diagram-title", format!("Inside coupling {number}"));
    out.text("diagram-stays", stays);
    out.text("diagram-moves", moves);
    out.text("diagram-stayed", format!("{stays}′"));
    out.text("diagram-moved", format!("{moves}′"));
    out.text("diagram-path", if profile.triangular { "one fixed curve" } else { "unchanged" });
    let is_mlp = coupling.is_some_and(|coupling| coupling.conditioner().mlp().is_some());
    out.text("diagram-conditioner", if is_mlp { "ReLU network" } else { "piecewise linear" });
    let (outputs, transformer) = match profile.curves.len() {
        2 => ("s, t".into(), format!("{moves}·eˢ + t")),
        1 => ("t".into(), format!("{moves} + t")),
        _ => (format!("{} numbers", profile.start.len()), profile.name.into()),
    };
    out.text("diagram-outputs", outputs);
    out.text("diagram-transformer", transformer);
}

//! The current coupling: its name and formula, and editing it by hand.

use serde::Deserialize;

use crate::app::controls::readout::Readout;
use crate::app::state::State;
use crate::app::view::{CurveDrag, Rewind};
use crate::flow::{Coupling, Layer};

/// The sd of the bump that a drag raises in a curve.
const BUMP: f64 = 0.45;
/// A drag takes s no further from zero than this, or than it already was.
const MAX_LOG_SCALE: f64 = 3.0;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayerAction {
    Bypass,
    /// Raises the middle of s by so much, for the keyboard.
    RaiseS(f64),
    RaiseT(f64),
    /// Shows the coupling on a fresh grid, or stops.
    Alone,
}

impl LayerAction {
    pub fn apply(self, state: &mut State) {
        match self {
            Self::Alone => state.document.change_view(|view| {
                view.alone ^= true;
                view.rails |= view.alone;
            }),
            Self::Bypass if is_editable(state) => state.document.toggle_bypass(named_layer(state)),
            Self::Bypass => {}
            Self::RaiseS(by) | Self::RaiseT(by) => {
                let curve = usize::from(matches!(self, Self::RaiseT(_)));
                let Some((drag, now)) = hold(state, 0.0, 1.0, |_| curve) else { return };
                state.playback.pause();
                bend(state, &drag, 0.0, now + by);
            }
        }
    }
}

/// Takes hold of the curve that `choose` picks from the values of s and t at `x`, and gives its value there.
/// `None` if the coupling cannot be edited.
pub fn hold(
    state: &State,
    x: f64,
    tick: f64,
    choose: impl Fn([f64; 2]) -> usize,
) -> Option<(CurveDrag, f64)> {
    let layer = named_layer(state);
    let original = state.document.stack().layers[layer].clone();
    let coupling = original.coupling().filter(|_| is_editable(state) && !is_bypassed(state))?;
    let values = coupling.curves(x);
    let curve = if coupling.family().profile().curves.len() == 2 { choose(values) } else { 1 };
    Some((CurveDrag { layer, curve, original, tick }, values[curve]))
}

/// Bends the held curve to pass through (`x`, `value`).
pub fn bend(state: &mut State, drag: &CurveDrag, x: f64, value: f64) {
    state.document.edit_layer(drag.layer, bent(drag, x, value));
}

/// The layer as it was when the drag began, with a bump that takes its curve through (`x`, `value`).
fn bent(drag: &CurveDrag, x: f64, value: f64) -> Layer {
    let Some(coupling) = drag.original.coupling() else { return drag.original.clone() };
    let lift = value - coupling.curves(x)[drag.curve];
    let inputs = coupling.conditioner().inputs();
    Layer::Coupling(coupling.clone().with_curves(|knot| {
        let mut played = coupling.curves(inputs[knot]);
        let limit = played[0].abs().max(MAX_LOG_SCALE);
        played[drag.curve] += lift * (-0.5 * ((inputs[knot] - x) / BUMP).powi(2)).exp();
        played[0] = played[0].clamp(-limit, limit);
        played
    }))
}

/// Whether a coupling is all that its s and t curves say, and holds them in tables.
pub fn has_curves(coupling: &Coupling) -> bool {
    !coupling.family().profile().curves.is_empty() && coupling.conditioner().mlp().is_none()
}

fn is_editable(state: &State) -> bool {
    state.document.stack().layers[named_layer(state)].coupling().is_some_and(has_curves)
        && state.derived.is_playground()
        && state.rewind == Rewind::Present
}

fn is_bypassed(state: &State) -> bool {
    state.document.is_bypassed(named_layer(state))
}

/// Any other exhibit keeps a time of its own, and the model stands at its end.
pub fn current_layer(state: &State) -> usize {
    let time =
        if state.derived.is_playground() { state.shown_time() } else { state.document.stack().duration() };
    state.context().played_stack().current(time)
}

/// The coupling that is named and edited: the current layer, or the next that is one. If none is, the current layer.
fn named_layer(state: &State) -> usize {
    let (layers, current) = (&state.document.stack().layers, current_layer(state));
    (current..layers.len()).find(|&index| layers[index].is_coupling()).unwrap_or(current)
}

/// A layer's formula, with x and y exchanged where the picture has them so.
pub fn formula_in_picture(state: &State, index: usize) -> String {
    let layer = &state.document.stack().layers[index];
    let is_mirrored = state.context().played_stack().mirrors(index);
    let exchange = |letter| match letter {
        'x' => 'y',
        'y' => 'x',
        'ʸ' => 'ˣ',
        _ => letter,
    };
    match layer {
        Layer::Scale(_) if is_mirrored => "(x′, y′) = (x·eᵇ, y·eᵃ)".into(),
        Layer::Coupling(_) | Layer::Affine(_) if is_mirrored => {
            let parts =
                layer.formula().split("exp").map(|part| part.chars().map(exchange).collect::<String>());
            Vec::from_iter(parts).join("exp")
        }
        _ => layer.formula().into(),
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let (layers, current) = (&state.document.stack().layers, current_layer(state));
    let number = layers[..current].iter().filter(|layer| layer.is_coupling()).count() + 1;
    out.text(
        "layer",
        match &layers[current] {
            layer if layer.is_coupling() => format!("Coupling {number}"),
            _ if layers[named_layer(state)].is_coupling() => format!("Before coupling {number}"),
            _ => format!("Layer {} of {}", current + 1, layers.len()),
        },
    );
    let formula = formula_in_picture(state, current);
    out.attribute("formula", "data-is-long", formula.chars().count() > 24);
    out.text("formula", formula);
    let stays = if state.context().played_stack().mirrors(current) { "y" } else { "x" };
    let is_kept = layers[current].coupling().is_some_and(|coupling| !coupling.family().profile().triangular);
    out.text("kept-formula", if is_kept { format!("{stays}′ = {stays}") } else { String::new() });
    out.present("can-edit-layer", is_editable(state));
    out.present("is-playground", state.derived.is_playground());
    out.pressed("alone", state.document.view().alone);
    out.pressed("bypass", is_bypassed(state));
}

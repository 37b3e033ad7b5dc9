//! The current coupling: its name and formula, and editing it by hand.

use serde::Deserialize;

use super::readout::Readout;
use crate::app::state::State;
use crate::app::view::CurveDrag;
use crate::flow::{Conditioning, Layer, REACH, Stack, WEIGHT_LIMIT, affine};

/// The sd of the bump that a drag raises in a curve.
const BUMP: f64 = 0.45;
/// A drag may scale a layer by up to e to this power.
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
    let mut rows = drag.original.rows();
    let (knots, first) = (rows[0].len(), 2 - rows.len());
    for knot in 0..knots {
        let at = REACH * (2.0 * knot as f64 / (knots - 1) as f64 - 1.0);
        let mut played = coupling.curves(at);
        played[drag.curve] += lift * (-0.5 * ((at - x) / BUMP).powi(2)).exp();
        let stored = affine::reversed([played[0].clamp(-MAX_LOG_SCALE, MAX_LOG_SCALE), played[1]]);
        for (row, value) in rows.iter_mut().zip(&stored[first..]) {
            row[knot] = (*value as f32).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }
    let mut stack = Stack { layers: vec![drag.original.clone()] };
    stack.set_rows(&rows);
    stack.layers.remove(0)
}

/// Whether the layers are all that their s and t curves say, and a fresh one is exactly the identity.
fn is_editable(state: &State) -> bool {
    let model = &state.document.scene().model;
    !model.family.profile().curves.is_empty()
        && model.conditioner == Conditioning::Table
        && state.derived.is_playground()
}

fn is_bypassed(state: &State) -> bool {
    state.document.scene().bypassed.iter().any(|bypass| bypass.index == named_layer(state))
}

/// Any other exhibit keeps a time of its own, and the model stands at its end.
fn current_layer(state: &State) -> usize {
    let time =
        if state.derived.is_playground() { state.shown_time() } else { state.document.stack().duration() };
    state.context().played_stack().current(time)
}

/// The coupling that is named and edited: the current layer, or while mixing the one that comes next.
fn named_layer(state: &State) -> usize {
    let current = current_layer(state);
    current + usize::from(state.document.stack().layers[current].coupling().is_none())
}

pub fn read(state: &State, out: &mut Readout) {
    let (layers, named) = (&state.document.stack().layers, named_layer(state));
    let (current, is_mirrored) =
        (&layers[current_layer(state)], state.context().played_stack().mirrors(named));
    let in_picture_axes = |formula: &str| -> String {
        let exchange = |letter| match letter {
            'x' if is_mirrored => 'y',
            'y' if is_mirrored => 'x',
            'ʸ' if is_mirrored => 'ˣ',
            _ => letter,
        };
        formula.chars().map(exchange).collect()
    };
    let number = layers[..=named].iter().filter_map(Layer::coupling).count();
    let is_coupling = current.coupling().is_some();
    out.text("layer", format!("{} {number}", if is_coupling { "Coupling" } else { "Before coupling" }));
    out.text(
        "formula",
        if is_coupling { in_picture_axes(current.formula()) } else { current.formula().into() },
    );
    out.present("can-edit-layer", is_editable(state));
    out.present("is-playground", state.derived.is_playground());
    out.pressed("alone", state.document.view().alone);
    out.pressed("bypass", is_bypassed(state));
}

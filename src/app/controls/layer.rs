//! The current coupling: its name, formula and curves, and editing it by hand.

use serde::Deserialize;

use super::readout::Readout;
use crate::app::state::State;
use crate::app::view::{CurveDrag, Gesture};
use crate::draw::charts::Chart;
use crate::flow::{Conditioning, Layer, Plot, REACH, Stack, WEIGHT_LIMIT, affine};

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
    /// Takes hold of the curve nearest to a place on the chart, as [`Chart::read_curves`] gives it.
    GrabCurve([f64; 2]),
    /// Bends the held curve to pass through such a place.
    DragCurve([f64; 2]),
    ReleaseCurve,
}

impl LayerAction {
    pub fn apply(self, state: &mut State) {
        let index = charted_layer(state);
        let layer = state.document.stack().layers[index].clone();
        let Some(coupling) = layer.coupling().filter(|_| is_editable(state)) else { return };
        let has_s = coupling.family().profile().curves.len() == 2;
        let hold = |curve: usize, tick| CurveDrag {
            layer: index,
            curve: if has_s { curve } else { 1 },
            original: layer.clone(),
            tick,
        };
        match (self, &state.editor.gesture) {
            (Self::Bypass, _) => state.document.toggle_bypass(index),
            (Self::DragCurve([x, ticks]), Gesture::DraggingCurve(drag)) => {
                state.document.edit_layer(drag.layer, bent(drag, x, ticks * drag.tick));
            }
            (Self::ReleaseCurve, Gesture::DraggingCurve(_)) => state.editor.gesture = Gesture::Idle,
            (Self::DragCurve(_) | Self::ReleaseCurve, _) => {}
            _ if is_bypassed(state) => {}
            (Self::RaiseS(by) | Self::RaiseT(by), _) => {
                let drag = hold(usize::from(matches!(self, Self::RaiseT(_))), 1.0);
                state.playback.pause();
                state.document.edit_layer(index, bent(&drag, 0.0, coupling.curves(0.0)[drag.curve] + by));
            }
            (Self::GrabCurve([x, ticks]), _) => {
                let (tick, [s, t]) = (Chart::tick_for(&coupling.plot(&Chart::inputs())), coupling.curves(x));
                let nearer = usize::from((t - ticks * tick).abs() <= (s - ticks * tick).abs());
                state.playback.pause();
                state.document.close_step();
                state.editor.gesture = Gesture::DraggingCurve(hold(nearer, tick));
            }
        }
    }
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
    state.document.scene().bypassed.iter().any(|bypass| bypass.index == charted_layer(state))
}

/// Any other exhibit keeps a time of its own, and the model stands at its end.
fn current_layer(state: &State) -> usize {
    let time =
        if state.derived.is_playground() { state.shown_time() } else { state.document.stack().duration() };
    state.context().played_stack().current(time)
}

/// The coupling whose curves are shown: the current layer, or while mixing the one that comes next.
fn charted_layer(state: &State) -> usize {
    let current = current_layer(state);
    current + usize::from(state.document.stack().layers[current].coupling().is_none())
}

pub fn plot(state: &State, inputs: &[f64]) -> Plot {
    let coupling = state.document.stack().layers[charted_layer(state)].coupling();
    coupling.map_or(Plot { curves: Vec::new() }, |coupling| coupling.plot(inputs))
}

pub fn read(state: &State, out: &mut Readout) {
    let (layers, charted) = (&state.document.stack().layers, charted_layer(state));
    let (current, is_mirrored) =
        (&layers[current_layer(state)], state.context().played_stack().mirrors(charted));
    let in_picture_axes = |formula: &str| -> String {
        let exchange = |letter| match letter {
            'x' if is_mirrored => 'y',
            'y' if is_mirrored => 'x',
            'ʸ' if is_mirrored => 'ˣ',
            _ => letter,
        };
        formula.chars().map(exchange).collect()
    };
    let number = layers[..=charted].iter().filter_map(Layer::coupling).count();
    let is_coupling = current.coupling().is_some();
    out.text("layer", format!("{} {number}", if is_coupling { "Coupling" } else { "Then coupling" }));
    out.text(
        "formula",
        if is_coupling { in_picture_axes(current.formula()) } else { current.formula().into() },
    );
    let curves = plot(state, &[]).curves;
    out.markup(
        "curve-names",
        curves.iter().map(|curve| format!("<span>{}</span>", in_picture_axes(curve.0))).collect(),
    );
    out.present("can-edit-layer", is_editable(state));
    out.attribute("app", "data-curves", if is_editable(state) { "editable" } else { "fixed" });
    out.pressed("bypass", is_bypassed(state));
}

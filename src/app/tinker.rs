//! Editing the model by hand: bending a coupling's curves, and bypassing it.

use super::App;
use crate::draw::charts::Chart;
use crate::flow::{Conditioning, Layer, REACH, Stack, WEIGHT_LIMIT, affine};
use crate::scene::Bypass;

/// The sd of the bump that a drag raises in a curve.
const BUMP: f64 = 0.45;
/// A hand may scale a layer by up to e to this power.
const MAX_LOG_SCALE: f64 = 3.0;

/// A curve in the hand.
pub(super) struct Bend {
    layer: usize,
    /// 0 for s, 1 for t.
    curve: usize,
    original: Layer,
    /// The chart's scale, which holds still meanwhile.
    pub tick: f64,
}

impl App {
    /// Whether the layers are all that their s and t curves say, and a fresh one is exactly the identity.
    pub(super) fn can_tinker(&self) -> bool {
        !self.scene.model.family.profile().curves.is_empty()
            && self.staged.is_playground
            && self.scene.model.conditioner == Conditioning::Table
    }

    pub(super) fn is_bypassed(&self) -> bool {
        self.scene.bypassed.iter().any(|bypass| bypass.index == self.charted_layer())
    }

    /// Takes hold of the curve nearest to a place on the chart, as [`Chart::read_curves`] gives it.
    pub fn grab_curve(&mut self, [x, ticks]: [f64; 2]) {
        let Some(coupling) = self.stack.layers[self.charted_layer()].coupling() else { return };
        let (tick, [s, t]) = (Chart::tick_for(&coupling.plot(&Chart::inputs())), coupling.curves(x));
        self.history.close();
        self.hold_curve(usize::from((t - ticks * tick).abs() <= (s - ticks * tick).abs()), tick);
    }

    fn hold_curve(&mut self, curve: usize, tick: f64) {
        if self.can_tinker() && !self.is_bypassed() {
            let (layer, has_s) = (self.charted_layer(), self.scene.model.family.profile().curves.len() == 2);
            self.pause();
            self.hand.bend = Some(Bend {
                layer,
                curve: if has_s { curve } else { 1 },
                original: self.stack.layers[layer].clone(),
                tick,
            });
        }
    }

    /// Bends the held curve, from the form in which it was taken up, to pass through this place.
    pub fn drag_curve(&mut self, [x, ticks]: [f64; 2]) {
        let Some(Bend { layer, curve, original, tick }) = &self.hand.bend else { return };
        let (index, Some(coupling)) = (*layer, original.coupling()) else { return };
        let lift = ticks * tick - coupling.curves(x)[*curve];
        let mut rows = original.rows();
        let (knots, first) = (rows[0].len(), 2 - rows.len());
        for knot in 0..knots {
            let at = REACH * (2.0 * knot as f64 / (knots - 1) as f64 - 1.0);
            let mut played = coupling.curves(at);
            played[*curve] += lift * (-0.5 * ((at - x) / BUMP).powi(2)).exp();
            let stored = affine::reversed([played[0].clamp(-MAX_LOG_SCALE, MAX_LOG_SCALE), played[1]]);
            for (row, value) in rows.iter_mut().zip(&stored[first..]) {
                row[knot] = (*value as f32).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
        }
        let mut bent = Stack { layers: vec![original.clone()] };
        bent.set_rows(&rows);
        self.remember_once("bend");
        self.put_layer(index, bent.layers.remove(0));
    }

    pub fn release_curve(&mut self) {
        self.hand.bend = None;
        self.screen.overlay_changed();
    }

    /// Raises the middle of a curve, for the keyboard.
    pub(super) fn nudge_curve(&mut self, curve: usize, by: f64) {
        self.hold_curve(curve, 1.0);
        let middle = |bend: &Bend| Some(bend.original.coupling()?.curves(0.0)[bend.curve]);
        if let Some(middle) = self.hand.bend.as_ref().and_then(middle) {
            self.drag_curve([0.0, middle + by]);
        }
        self.release_curve();
    }

    pub(super) fn toggle_bypass(&mut self) {
        if !self.can_tinker() {
            return;
        }
        self.remember();
        let (index, bypassed) = (self.charted_layer(), self.scene.bypassed.iter());
        let layer = match bypassed.into_iter().position(|bypass| bypass.index == index) {
            Some(place) => self.scene.bypassed.remove(place).layer,
            None => {
                self.scene.bypassed.push(Bypass { index, layer: self.stack.layers[index].clone() });
                self.scene.fresh_stack().layers.swap_remove(index)
            }
        };
        self.put_layer(index, layer);
    }

    /// Training goes on with every layer in its place.
    pub(super) fn end_bypasses(&mut self) {
        for Bypass { index, layer } in std::mem::take(&mut self.scene.bypassed) {
            self.training.stop();
            self.stack.layers[index] = layer;
            self.weights_changed();
        }
    }

    fn put_layer(&mut self, index: usize, layer: Layer) {
        // Stopped as well as paused, so that no report on its way can overwrite the edit.
        self.training.stop();
        self.paused_for_hand |= !self.training.paused;
        self.training.pause();
        self.stack.layers[index] = layer;
        self.revision += 1;
        self.weights_changed();
    }
}

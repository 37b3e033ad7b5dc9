//! Edits of the list of layers. Every layer that stays keeps its weights.

use super::{Document, UndoStep, WeightsStatus};
use crate::app::changes::Changes;
use crate::flow::{Architecture, Family, Layer, LayerKind, LayerSpec, Mixing, Stack};
use crate::scene::{Bypass, Model, Refusal, Scene};

/// A layer of the list that is being edited.
pub struct Entry {
    pub spec: LayerSpec,
    /// Its index before the edit, or `None` for a new layer.
    origin: Option<usize>,
}

impl From<LayerSpec> for Entry {
    fn from(spec: LayerSpec) -> Self {
        Self { spec, origin: None }
    }
}

impl Document {
    /// Whether a person has built the flow or set its weights, so that a setting must not start it afresh.
    pub fn is_hand_made(&self) -> bool {
        self.scene.model.listed().is_some() || self.status() == WeightsStatus::HandEdited
    }

    /// Whether nobody has chosen the depth, so that a new target may bring its own.
    pub(super) fn has_default_depth(&self) -> bool {
        let defaults = [self.preset_depth, Some(self.scene.target.default_depth())];
        let model = self.scene.model.architecture();
        model.is_some_and(|model| {
            model.family == Family::default() && defaults.contains(&Some(model.couplings))
        })
    }

    /// Adds, removes, reorders or alters layers. Training then waits to be asked, so that the effect can be seen.
    pub fn edit_layers(
        &mut self,
        step: UndoStep,
        change: impl FnOnce(&mut Vec<Entry>),
    ) -> Result<(), Refusal> {
        self.relist(step, change)?;
        self.status = WeightsStatus::HandEdited;
        Ok(())
    }

    /// Freezes a layer or frees it. Training goes on if it was under way.
    pub fn toggle_frozen(&mut self, index: usize) -> Result<(), Refusal> {
        self.relist(UndoStep::Single, |entries| entries[index].spec.frozen ^= true)
    }

    /// Replaces a layer and its description at once.
    pub fn set_layer(
        &mut self,
        step: UndoStep,
        index: usize,
        spec: LayerSpec,
        layer: Layer,
    ) -> Result<(), Refusal> {
        self.edit_layers(step, |entries| entries[index] = spec.into())?;
        self.stack.layers[index] = layer;
        Ok(())
    }

    /// Sets the number of couplings. A hand-made flow gains or loses them at its base, so the rest of it stays.
    pub fn set_depth(&mut self, step: UndoStep, couplings: usize) -> Result<(), Refusal> {
        if !self.is_hand_made() {
            return self.edit(step, |scene| scene.model.change(|model| model.couplings = couplings));
        }
        Architecture { couplings, ..self.scene.model.regular() }.validate()?;
        // Each move of the slider starts from where its drag began, so going down and up again loses no layer.
        if self.history.joins(step) {
            self.abandon_step();
        }
        let model = self.scene.model.regular();
        self.relist(step, |entries| resize(entries, &model, couplings))?;
        self.unsettle();
        Ok(())
    }

    fn relist(&mut self, step: UndoStep, change: impl FnOnce(&mut Vec<Entry>)) -> Result<(), Refusal> {
        let listed = |(index, spec)| Entry { spec, origin: Some(index) };
        let mut entries = self.scene.model.specs().into_iter().enumerate().map(listed).collect();
        change(&mut entries);
        let (specs, origins): (_, Vec<_>) =
            entries.into_iter().map(|entry| (entry.spec, entry.origin)).unzip();
        let next = self.checked(|scene| scene.model = Model::of_layers(specs, scene.model.regular()))?;
        self.remember(step);
        let moved = |Bypass { index, layer }| {
            Some(Bypass { index: origins.iter().position(|&origin| origin == Some(index))?, layer })
        };
        self.bypassed = std::mem::take(&mut self.bypassed).into_iter().filter_map(moved).collect();
        self.stack = self.carried_into(&next, |index| origins[index]);
        self.replace_scene(next, Changes::MODEL | Changes::WEIGHTS);
        Ok(())
    }

    /// A scene's fresh stack, with each present layer that `origin` names for a place and that fits there.
    pub(super) fn carried_into(&self, scene: &Scene, origin: impl Fn(usize) -> Option<usize>) -> Stack {
        let mut stack = scene.fresh_stack();
        for (index, layer) in stack.layers.iter_mut().enumerate() {
            let kept = origin(index).and_then(|origin| self.stack.layers.get(origin));
            if let Some(kept) = kept.filter(|kept| kept.has_shape_of(layer)) {
                layer.clone_from(kept);
            }
        }
        stack
    }
}

/// New couplings are the identity and take turns with the axes, between swaps that cancel.
fn resize(entries: &mut Vec<Entry>, model: &Architecture, couplings: usize) {
    let is_swap =
        |entries: &[Entry], index| entries.get(index).is_some_and(|e: &Entry| e.spec.kind == LayerKind::Swap);
    let count = entries.iter().filter(|entry| entry.spec.is_coupling()).count();
    for _ in count..couplings {
        let (swap, coupling) = (LayerSpec::of(LayerKind::Swap), LayerSpec::coupling(model.family));
        let added = match is_swap(entries, 0) || model.mixing == Mixing::None {
            true => vec![coupling],
            false => vec![swap.clone(), coupling, swap],
        };
        entries.splice(..0, added.into_iter().map(Entry::from));
    }
    for _ in couplings..count {
        let Some(first) = entries.iter().position(|entry| entry.spec.is_coupling()) else { return };
        entries.remove(first);
        if first > 0 && is_swap(entries, first - 1) && is_swap(entries, first) {
            entries.drain(first - 1..=first);
        }
    }
}

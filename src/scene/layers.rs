//! The list of layers of a flow that is built by hand. It takes the place of the model's regular architecture.

use super::check::at_most;
use super::{Refusal, Scene};
use crate::flow::{Family, LayerSpec, MAX_COUPLINGS, MAX_LAYERS};

impl Scene {
    /// The flow's layers, whether they are listed or regular.
    pub fn specs(&self) -> Vec<LayerSpec> {
        self.layers.clone().unwrap_or_else(|| self.model.specs())
    }

    /// Whether each layer is frozen.
    pub fn frozen(&self) -> Vec<bool> {
        self.specs().iter().map(|spec| spec.frozen).collect()
    }

    /// Whether the two have the same base and layers, frozen alike. Weights and formulas may differ.
    pub fn has_same_model(&self, other: &Self) -> bool {
        self.base == other.base
            && self.frozen() == other.frozen()
            && self.fresh_stack().check(&other.fresh_stack()).is_ok()
    }

    /// Has `model` give the depth and family of a listed flow, which set the length of its training.
    /// A list that says no more than the model does is dropped.
    pub fn match_model_to_layers(&mut self) {
        let Some(layers) = &self.layers else { return };
        let couplings = || layers.iter().filter(|spec| spec.is_coupling());
        self.model.couplings = couplings().count().clamp(1, MAX_COUPLINGS);
        self.model.family = Family::costliest(couplings().map(|spec| spec.family));
        if *layers == self.model.specs() {
            self.layers = None;
        }
    }

    /// Refuses a model or a list of layers that cannot be built.
    pub fn check_model(&self) -> Result<(), Refusal> {
        self.model.validate()?;
        let Some(layers) = &self.layers else { return Ok(()) };
        if layers.is_empty() {
            return Err("A flow needs at least one layer.".into());
        }
        at_most(layers.len(), MAX_LAYERS, "layers")?;
        at_most(layers.iter().filter(|spec| spec.is_coupling()).count(), MAX_COUPLINGS, "couplings")?;
        (1..).zip(layers).try_for_each(|(number, spec)| {
            spec.validate(self.model.knots).map_err(|cause| format!("Layer {number}: {cause}"))
        })
    }
}

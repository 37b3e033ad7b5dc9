//! A stack of exact couplings and swaps, with what each layer is for.

use std::sync::Arc;

use crate::flow::{Exact, Layer, Stack, Terms};

/// A coordinate of the plane as it is with the swaps folded away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }
}

/// A run of layers with one purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    /// Carries the base, or the square that a map acts on, to the unit square.
    Normalise,
    Lift,
    Bend(Axis),
    Lower,
    /// An affine map, or one that is affine in y.
    #[default]
    Rescale,
}

/// A coordinate that a bend is using as storage, so that it is of the order of 1/δ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Borrowed {
    pub axis: Axis,
    /// What to multiply it by to keep it in view: δ while it is stored, and from or to 1 at the two ends.
    pub scale: f64,
}

/// Which coordinate holds a bend's intermediate value at one end of a layer, and the bend's δ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Storage {
    pub axis: Axis,
    pub delta: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Step {
    phase: Phase,
    before: Option<Storage>,
    after: Option<Storage>,
}

/// Times are the stack's: one unit a layer, swaps included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Construction {
    stack: Stack,
    /// One step for each layer.
    steps: Vec<Step>,
    /// What the next layer will be given.
    next: Step,
}

impl Construction {
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// What the layer with this index is part of.
    pub fn phase(&self, layer: usize) -> Phase {
        self.steps[layer].phase
    }

    pub fn borrowed(&self, time: f64) -> Option<Borrowed> {
        let (Storage { axis, delta }, stored, _) = self.storage(time)?;
        (stored > 0.0).then(|| Borrowed { axis, scale: delta / (delta + stored * (1.0 - delta)) })
    }

    /// The time to show when a steady clock reads `clock`. Scaled as [`Borrowed`] says, a layer that stores
    /// or restores a coordinate does all that can be seen within δ of one end; this spreads it evenly over
    /// the layer. Whole times and all other layers are left as they are.
    pub fn paced(&self, clock: f64) -> f64 {
        self.storage(clock).map_or(clock, |(Storage { delta, .. }, shown, rate)| {
            clock + rate * (shown * delta / (delta + (1.0 - shown) * (1.0 - delta)) - shown)
        })
    }

    /// The storage in use at `time`, the share of it that is stored, and that share's rate of change.
    fn storage(&self, time: f64) -> Option<(Storage, f64, f64)> {
        let Step { before, after, .. } = self.steps.get(time as usize)?;
        let [from, to] = [before, after].map(|storage| f64::from(u8::from(storage.is_some())));
        Some((before.or(*after)?, from + (to - from) * time.fract(), to - from))
    }

    pub(super) fn begin(&mut self, phase: Phase) {
        self.next.phase = phase;
    }

    /// Records what the next coupling leaves stored.
    pub(super) fn store_next(&mut self, storage: Option<Storage>) {
        self.next.after = storage;
    }

    /// Adds a swap, or takes away one that it would undo.
    pub(super) fn swap(&mut self) {
        if self.stack.layers.pop_if(|layer| layer.is_swap()).is_some() {
            self.steps.pop();
        } else {
            self.stack.layers.push(Layer::Swap);
            self.steps.push(Step { after: self.next.before, ..self.next });
        }
    }

    /// Adds a coupling that moves `axis`, and whose conditioner reads the other coordinate.
    pub(super) fn couple(&mut self, axis: Axis, conditioner: Arc<dyn Fn(f64) -> Terms + Send + Sync>) {
        if axis == Axis::X {
            self.swap();
        }
        self.stack.layers.push(Layer::Exact(Exact { conditioner }));
        self.steps.push(self.next);
        self.next.before = self.next.after;
        if axis == Axis::X {
            self.swap();
        }
    }

    /// `axis′ = scale·axis + slope·other + shift`
    pub(super) fn linear(&mut self, axis: Axis, [scale, slope, shift]: [f64; 3]) {
        let terms = move |other| Terms::shift(slope * other + shift, slope).scaled(scale, 0.0);
        self.couple(axis, Arc::new(terms));
    }

    /// Carries [−reach, reach]² to the unit square.
    pub(super) fn shrink(&mut self, reach: f64) {
        self.begin(Phase::Normalise);
        for axis in [Axis::Y, Axis::X] {
            self.linear(axis, [0.5 / reach, 0.0, 0.5]);
        }
    }

    /// Undoes [`Construction::shrink`].
    pub(super) fn enlarge(&mut self, reach: f64) {
        self.begin(Phase::Rescale);
        for axis in [Axis::Y, Axis::X] {
            self.linear(axis, [2.0 * reach, 0.0, -reach]);
        }
    }
}

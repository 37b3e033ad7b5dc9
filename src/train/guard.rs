//! Detects divergence, and keeps the last good weights to go back to.

use super::Weights;

/// Losses are judged in windows of this many steps, by their least: one wild batch proves nothing.
const WINDOW: u32 = 32;
/// A window this many nats above the best has diverged. Checking for NaN is not enough: a divergence can stay finite.
const RUNAWAY: f32 = 1.0;
/// A window within this many nats of the best is worth returning to.
const GOOD: f32 = 0.25;

pub struct Guard {
    pub good: Weights,
    best: Option<f32>,
    least: f32,
    seen: u32,
    /// The weights that the window began with: its losses say that those are good, and not that the latest are.
    candidate: Weights,
    /// The candidate's own loss. It must be low too, since training can recover from bad weights by luck.
    candidate_loss: f32,
}

impl Guard {
    pub fn new(weights: &Weights) -> Self {
        Self {
            good: weights.clone(),
            best: None,
            least: f32::INFINITY,
            seen: 0,
            candidate: weights.clone(),
            candidate_loss: f32::INFINITY,
        }
    }

    /// Starts the comparison afresh, because losses on different targets cannot be compared.
    pub fn forget_losses(&mut self) {
        self.best = None;
        self.least = f32::INFINITY;
        self.seen = 0;
    }

    /// Records the loss that `weights` gave on one batch, and says whether training may go on.
    pub fn approves(&mut self, loss: f32, weights: &Weights) -> bool {
        if !loss.is_finite() {
            self.seen = 0;
            return false;
        }
        let best = *self.best.get_or_insert(loss);
        if self.seen == 0 {
            self.candidate.clone_from(weights);
            self.candidate_loss = loss;
            self.least = f32::INFINITY;
        } else if self.seen >= WINDOW / 2 {
            self.least = self.least.min(loss);
        }
        self.seen = (self.seen + 1) % WINDOW;
        if self.seen > 0 {
            return true;
        }
        if self.least <= best + GOOD && self.candidate_loss <= best + RUNAWAY / 2.0 {
            std::mem::swap(&mut self.good, &mut self.candidate);
        }
        self.best = Some(best.min(self.least));
        // A large loss is also a noisy one, so the margin grows with it.
        self.least <= best + RUNAWAY.max(0.25 * best)
    }
}

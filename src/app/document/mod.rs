//! The scene being worked on, with its weights and its undo history.
//!
//! Every edit goes through a method here. So the scene is always within its limits, the weights always suit the
//! model, and no change goes unreported.

mod history;
mod import;
mod layers;

pub use history::{History, UndoStep};
pub use import::{Counts, Import, ImportedFile};

use crate::app::changes::Changes;
use crate::density::Shape;
use crate::exhibit::Losses;
use crate::flow::{Layer, Stack};
use crate::scene::{Bypass, Lock, MAX_TITLE, Refusal, Scene, View, check_shapes};

/// The chart of training looks back this many steps.
const CHARTED_STEPS: u32 = 40_000;

/// Whether the weights still need training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeightsStatus {
    /// They have finished training, or came with the scene.
    Settled,
    /// They have not caught up with the latest edit.
    Unfinished,
    /// A person has changed them, so training leaves them alone until it is asked.
    HandEdited,
}

/// How the weights came to be, since the last load or reset.
#[derive(Clone, Default)]
pub struct TrainingLog {
    pub steps: u32,
    /// The steps that the weights had had when they were loaded.
    earlier_steps: u32,
    /// KL against steps.
    pub curve: Vec<(u32, f64)>,
    /// The losses of the latest run on finite data.
    pub losses: Vec<Losses>,
    /// The KL that the last full run reached.
    pub fitted_kl: f64,
}

impl TrainingLog {
    pub fn all_steps(&self) -> u32 {
        self.earlier_steps.saturating_add(self.steps)
    }

    pub fn record(&mut self, kl: f64) {
        self.curve.retain(|&(earlier, _)| earlier < self.steps && earlier + CHARTED_STEPS >= self.steps);
        self.curve.push((self.steps, kl));
    }
}

/// All that undo brings back.
struct Checkpoint {
    scene: Scene,
    /// The weights as rows, which take an eighth of the room of their tables.
    rows: Vec<Vec<f32>>,
    status: WeightsStatus,
    log: TrainingLog,
    import: Option<Import>,
}

pub struct Document {
    /// Without its weights and time, which change too often to live there.
    scene: Scene,
    stack: Stack,
    status: WeightsStatus,
    pub log: TrainingLog,
    /// Whether the depth is still the opening scene's, which suits that target alone. A new target gets the usual one.
    pub has_opening_depth: bool,
    /// What the lecture's step keeps from being changed.
    locks: Vec<Lock>,
    /// Whether anyone has edited it or asked for training, since it was opened.
    is_touched: bool,
    import: Option<Import>,
    history: History<Checkpoint>,
    changes: Changes,
}

impl Document {
    /// A scene with weights is left as it is, unless it was saved in the middle of training.
    pub fn new(mut scene: Scene) -> Self {
        let stack = scene.stack();
        let is_unfinished = std::mem::take(&mut scene.training.unfinished) || scene.weights.is_none();
        let status = match std::mem::take(&mut scene.training.paused) {
            true => WeightsStatus::HandEdited,
            false if is_unfinished => WeightsStatus::Unfinished,
            false => WeightsStatus::Settled,
        };
        let earlier_steps = scene.training.steps.take().filter(|_| scene.weights.is_some()).unwrap_or(0);
        scene.match_model_to_layers();
        if scene.weights.take().is_none() {
            scene.bypassed.clear();
        }
        scene.view.time = None;
        let mut document = Self {
            scene,
            stack,
            status,
            log: TrainingLog { earlier_steps, ..TrainingLog::default() },
            has_opening_depth: false,
            locks: Vec::new(),
            is_touched: false,
            history: History::default(),
            import: None,
            changes: Changes::empty(),
        };
        document.report_loaded();
        document
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn view(&self) -> &View {
        &self.scene.view
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.scene.target.shapes
    }

    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    pub fn with_weights(&self) -> Scene {
        Scene { weights: Some(self.stack.clone()), ..self.scene.clone() }
    }

    pub fn status(&self) -> WeightsStatus {
        let is_held = !self.scene.bypassed.is_empty() || self.is_locked(Lock::Training);
        if is_held { WeightsStatus::HandEdited } else { self.status }
    }

    pub fn is_touched(&self) -> bool {
        self.is_touched
    }

    pub fn is_locked(&self, lock: Lock) -> bool {
        self.locks.contains(&lock)
    }

    /// Refuses what a lock forbids.
    pub fn check_unlocked(&self, lock: Lock) -> Result<(), Refusal> {
        match lock {
            _ if !self.is_locked(lock) => Ok(()),
            Lock::Target => Err("This step locks the target.".into()),
            Lock::Model => Err("This step locks the choice of layers.".into()),
            Lock::Training => Err("This step locks training. Shape the layers by hand.".into()),
        }
    }

    pub fn set_locks(&mut self, locks: Vec<Lock>) {
        let was_locked = self.is_locked(Lock::Training);
        self.locks = locks;
        self.changes |= Changes::REFIT.when(self.is_locked(Lock::Training) != was_locked);
    }

    pub fn has_fresh_weights(&self) -> bool {
        self.stack == self.scene.fresh_stack()
    }

    /// The last import and the index of its shape, if that is still in the target.
    pub fn import(&self) -> Option<(&Import, usize)> {
        let import = self.import.as_ref()?;
        Some((import, self.shapes().iter().position(|shape| import.made(shape))?))
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Reports a change to the lecture that this is a step of.
    pub fn report_lecture(&mut self) {
        self.changes |= Changes::LECTURE;
    }

    /// Reports every part as new, for a document that has just come on show.
    pub fn report_loaded(&mut self) {
        self.changes = Changes::RECORDED;
    }

    /// Changes the target, model or exhibit. An edit that would break a limit is refused and changes nothing.
    pub fn edit(&mut self, step: UndoStep, change: impl FnOnce(&mut Scene)) -> Result<(), Refusal> {
        let next = self.checked(change)?;
        let changes = Changes::between(&self.scene, &next);
        // A setting that leaves the layers' shapes alone, such as the rate, is no reason to lose a person's work.
        let keeps_weights = changes.contains(Changes::MODEL)
            && self.is_hand_made()
            && next.layers == self.scene.layers
            && next.fresh_stack().check(&self.stack).is_ok()
            && (next.seed == self.scene.seed || self.status() == WeightsStatus::HandEdited);
        if !changes.is_empty() {
            self.remember(step);
            self.replace_scene(next, changes);
        }
        // A fit is of no use once its whole target has gone.
        let has_lost_target = changes.contains(Changes::TARGET) && self.shapes().is_empty();
        if keeps_weights {
            self.unsettle();
            self.changes |= Changes::WEIGHTS;
        } else if changes.contains(Changes::MODEL)
            || (has_lost_target && self.status() != WeightsStatus::HandEdited)
        {
            self.reset_weights();
        } else if changes.contains(Changes::TARGET) {
            self.unsettle();
        }
        Ok(())
    }

    /// Like [`Document::edit`], but training starts again from the seed whatever has changed.
    pub fn start_afresh(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Refusal> {
        let mut next = self.checked(change)?;
        if self.has_usual_depth() && next.target != self.scene.target {
            let resized = self.checked(|scene| {
                scene.clone_from(&next);
                scene.model.couplings = scene.target.usual_depth();
            });
            next = resized.unwrap_or(next);
        }
        let changes = Changes::between(&self.scene, &next);
        self.remember(UndoStep::Single);
        self.replace_scene(next, changes);
        self.reset_weights();
        Ok(())
    }

    /// Makes a file the whole target.
    pub fn start_from(&mut self, import: Import) -> Result<(), Refusal> {
        self.start_afresh(|scene| scene.target = import.target())?;
        // A table can take hundreds of megabytes, so only the latest file is kept.
        self.history.past_mut().iter_mut().for_each(|checkpoint| checkpoint.import = None);
        self.import = Some(import);
        self.changes |= Changes::IMPORTED;
        Ok(())
    }

    /// Notes that the imported file is now read in another way.
    pub fn set_import(&mut self, import: Import) {
        self.import = Some(import);
    }

    /// Replaces the whole scene, as an edit that can be undone.
    pub fn open(&mut self, scene: Scene) {
        self.remember(UndoStep::Single);
        let (history, locks) = (std::mem::take(&mut self.history), std::mem::take(&mut self.locks));
        *self = Self { history, locks, is_touched: true, ..Self::new(scene) };
    }

    /// The view and the title are no part of undo.
    pub fn change_view(&mut self, change: impl FnOnce(&mut View)) {
        let before = self.scene.view;
        change(&mut self.scene.view);
        self.changes |= Changes::between_views(&before, &self.scene.view);
    }

    pub fn set_title(&mut self, title: &str) {
        self.scene.title = title.chars().take(MAX_TITLE).collect();
        self.changes |= Changes::VIEW;
    }

    /// Asks for a full training run from the present weights.
    pub fn refit(&mut self) {
        self.unsettle();
        self.changes |= Changes::REFIT;
    }

    /// Puts in weights that were trained elsewhere for the present model, as part of the last edit.
    pub fn adopt_weights(&mut self, stack: Stack, status: WeightsStatus) {
        self.reset_weights();
        self.stack = stack;
        self.status = status;
    }

    pub fn edit_layer(&mut self, index: usize, layer: Layer) {
        self.remember(UndoStep::Joined("layer"));
        self.stack.layers[index] = layer;
        self.status = WeightsStatus::HandEdited;
        self.changes |= Changes::WEIGHTS;
    }

    /// Puts the identity in a layer's place, or the layer back.
    pub fn toggle_bypass(&mut self, index: usize) {
        self.remember(UndoStep::Single);
        match self.scene.bypassed.iter().position(|bypass| bypass.index == index) {
            Some(place) => self.stack.layers[index] = self.scene.bypassed.remove(place).layer,
            None => {
                let Some(coupling) = self.stack.layers[index].coupling() else { return };
                let identity = Layer::Coupling(coupling.clone().with_curves(|_| [0.0; 2]));
                let layer = std::mem::replace(&mut self.stack.layers[index], identity);
                self.scene.bypassed.push(Bypass { index, layer });
            }
        }
        self.changes |= Changes::WEIGHTS;
    }

    /// Gives the weights back to training, with every bypassed layer in its place.
    pub fn release_to_training(&mut self) {
        self.is_touched = true;
        for Bypass { index, layer } in std::mem::take(&mut self.scene.bypassed) {
            self.stack.layers[index] = layer;
            self.changes |= Changes::TRAINED;
        }
        self.status = WeightsStatus::Unfinished;
    }

    pub fn set_trained_weights(&mut self, rows: &[Vec<f32>], steps: u32) {
        self.stack.set_rows(rows);
        self.log.steps = steps;
        self.changes |= Changes::TRAINED;
    }

    pub fn finish_training(&mut self) {
        self.status = WeightsStatus::Settled;
        self.changes |= Changes::FINISHED;
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        let earlier = self.history.undo(self.checkpoint());
        self.restore(earlier);
    }

    pub fn redo(&mut self) {
        let later = self.history.redo(self.checkpoint());
        self.restore(later);
    }

    /// Takes back the edit under way, as if it had never begun.
    pub fn abandon_step(&mut self) {
        let earlier = self.history.abandon();
        self.restore(earlier);
    }

    pub fn close_step(&mut self) {
        self.history.close();
    }

    fn checked(&self, change: impl FnOnce(&mut Scene)) -> Result<Scene, Refusal> {
        let mut next = self.scene.clone();
        change(&mut next);
        layers::reconcile(&self.scene, &mut next);
        // A sampled flow cannot follow another target or model, so one that can takes its place.
        if next.sampled.is_some()
            && Changes::between(&self.scene, &next).intersects(Changes::TARGET | Changes::MODEL)
        {
            next.sampled = None;
        }
        next.check_model()?;
        check_shapes(&next.target.shapes)?;
        if next.target != self.scene.target {
            self.check_unlocked(Lock::Target)?;
        }
        // The lock is looked at first, since comparing models builds both.
        if self.is_locked(Lock::Model) && !next.has_same_model(&self.scene) {
            self.check_unlocked(Lock::Model)?;
        }
        Ok(next)
    }

    fn replace_scene(&mut self, next: Scene, changes: Changes) {
        self.changes |= changes | Changes::between_views(&self.scene.view, &next.view);
        self.has_opening_depth &= next.model.couplings == self.scene.model.couplings;
        self.scene = next;
    }

    fn unsettle(&mut self) {
        if self.status == WeightsStatus::Settled {
            self.status = WeightsStatus::Unfinished;
        }
    }

    /// Frozen layers keep their weights.
    fn reset_weights(&mut self) {
        self.release_to_training();
        let frozen = self.scene.frozen();
        self.stack = self.carried_into(&self.scene, |index| frozen[index].then_some(index));
        self.log = TrainingLog::default();
        self.changes |= Changes::WEIGHTS | Changes::RESET;
    }

    fn checkpoint(&self) -> Checkpoint {
        let Self { scene, stack, status, log, import, .. } = self;
        Checkpoint {
            scene: scene.clone(),
            rows: stack.rows(),
            status: *status,
            log: log.clone(),
            import: import.clone(),
        }
    }

    fn remember(&mut self, step: UndoStep) {
        self.is_touched = true;
        if !self.history.joins(step) {
            self.history.begin(step, self.checkpoint());
        }
    }

    fn restore(&mut self, checkpoint: Option<Checkpoint>) {
        let Some(Checkpoint { scene, rows, status, log, import }) = checkpoint else { return };
        let changes = Changes::between(&self.scene, &scene) | Changes::WEIGHTS | Changes::RESTORED;
        self.replace_scene(
            Scene { view: self.scene.view, title: self.scene.title.clone(), ..scene },
            changes,
        );
        self.stack = self.scene.fresh_stack();
        self.stack.set_rows(&rows);
        self.status = status;
        self.log = log;
        self.import = import.or(self.import.take());
    }
}

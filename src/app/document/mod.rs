//! The scene being worked on, with its weights and its undo history.
//!
//! Every edit goes through a method here. So the scene is always within its limits, the weights always suit the
//! model, and no change goes unreported.

mod history;
mod import;
mod layers;
mod recording;

pub use history::{History, UndoStep};
pub use import::{Counts, Import, ImportedFile};
pub use recording::{RecordedWeights, Recording};

use crate::app::changes::Changes;
use crate::density::Shape;
use crate::exhibit::Losses;
use crate::flow::{Layer, Stack};
use crate::scene::{
    Bypass, Lock, MAX_TITLE, Parameters, Refusal, SavedScene, Scene, StopReason, Subject, View, check_shapes,
    is_preset_depth,
};

/// Undo brings back the recording of a run from so many steps ago. Each can take megabytes.
const UNDONE_RECORDINGS: usize = 3;

/// Whether the weights still need training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WeightsStatus {
    /// They have finished training, or came with the scene.
    Settled,
    /// They have not caught up with the latest edit.
    Unfinished,
    /// Their training has stopped short, and starts again at the next edit.
    Stopped(StopReason),
    /// A person has changed them, so training leaves them alone until it is asked.
    HandEdited,
}

/// How the weights came to be, since the last load or reset.
#[derive(Clone, Default)]
pub struct TrainingLog {
    pub steps: u32,
    /// The steps that the weights had had when they were loaded.
    earlier_steps: u32,
    pub recording: Recording,
    /// The losses of the latest run on finite data.
    pub losses: Vec<Losses>,
    /// The KL that the last full run reached.
    pub fitted_kl: f64,
}

impl TrainingLog {
    /// Forgets the recorded run, since another begins here.
    pub fn begin_run(&mut self) {
        self.recording = Recording::from_step(self.steps);
    }

    pub fn all_steps(&self) -> u32 {
        self.earlier_steps.saturating_add(self.steps)
    }
}

/// All that undo brings back.
struct Checkpoint {
    scene: Scene,
    /// The weights as rows, which take an eighth of the room of their tables.
    rows: Vec<Vec<f32>>,
    bypassed: Vec<Bypass>,
    status: WeightsStatus,
    log: TrainingLog,
    import: Option<Import>,
    is_modified: bool,
}

pub struct Document {
    scene: Scene,
    stack: Stack,
    bypassed: Vec<Bypass>,
    status: WeightsStatus,
    pub log: TrainingLog,
    /// The depth that the last preset brought. Any other has been chosen, and stays when the target is replaced.
    preset_depth: Option<usize>,
    /// What the lecture's step keeps from being changed.
    locks: Vec<Lock>,
    /// Whether it is someone's work, and no longer the scene that they were given.
    pub is_modified: bool,
    import: Option<Import>,
    history: History<Checkpoint>,
    changes: Changes,
}

impl Document {
    /// A scene with weights is left as it is, unless it was saved in the middle of training.
    pub fn new(saved: &SavedScene) -> Self {
        let has_weights = saved.weights.is_some();
        let status = match saved.training.paused {
            true => WeightsStatus::HandEdited,
            false if saved.training.unfinished || !has_weights => WeightsStatus::Unfinished,
            false => saved.training.stopped.map_or(WeightsStatus::Settled, WeightsStatus::Stopped),
        };
        let earlier_steps = saved.training.steps.filter(|_| has_weights).unwrap_or(0);
        let mut document = Self {
            scene: saved.scene(),
            stack: saved.stack(),
            bypassed: if has_weights { saved.bypassed.clone() } else { Vec::new() },
            status,
            log: TrainingLog { earlier_steps, ..TrainingLog::default() },
            preset_depth: Some(saved.model.couplings).filter(|&depth| is_preset_depth(depth)),
            locks: Vec::new(),
            is_modified: false,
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

    /// The saved form, with the weights and their count of steps.
    pub fn saved(&self) -> SavedScene {
        let mut saved = SavedScene::from(self.scene.clone());
        saved.weights = Some(self.stack.clone());
        saved.bypassed.clone_from(&self.bypassed);
        saved.training.steps = Some(self.log.all_steps()).filter(|&steps| steps > 0);
        saved
    }

    pub fn status(&self) -> WeightsStatus {
        if self.is_held() { WeightsStatus::HandEdited } else { self.status }
    }

    /// Whether a bypassed layer or a lock keeps training away, for as long as it lasts.
    pub fn is_held(&self) -> bool {
        !self.bypassed.is_empty() || self.is_locked(Lock::Training)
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

    /// The weights that training would start afresh from. Frozen layers keep theirs.
    pub fn starting_weights(&self) -> Stack {
        let frozen = self.scene.model.frozen();
        self.carried_into(&self.scene, |index| frozen[index].then_some(index))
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

    /// Reports a change to the lecture that this is a step of, or to what is stored.
    pub fn report_lecture(&mut self) {
        self.changes |= Changes::LECTURE;
    }

    /// Reports a change to what a step's builds and marks show.
    pub fn report_builds(&mut self) {
        self.changes |= Changes::BUILDS;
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
            && next.model.listed() == self.scene.model.listed()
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
        let is_replacement = next.target != self.scene.target;
        if self.has_default_depth() && is_replacement {
            let depth = *self.preset_depth.insert(next.target.default_depth());
            let resized = self.checked(|scene| {
                scene.clone_from(&next);
                scene.model.change(|model| model.couplings = depth);
            });
            next = resized.unwrap_or(next);
        }
        let changes = Changes::between(&self.scene, &next);
        self.remember(if is_replacement { UndoStep::Replacement } else { UndoStep::Single });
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
    pub fn open(&mut self, scene: &SavedScene) {
        self.remember(UndoStep::Single);
        let (history, locks) = (std::mem::take(&mut self.history), std::mem::take(&mut self.locks));
        *self = Self { history, locks, ..Self::new(scene) };
    }

    /// Has training leave the weights alone until it is asked.
    pub fn hold(&mut self) {
        self.status = WeightsStatus::HandEdited;
    }

    /// The view and the title are no part of undo.
    pub fn change_view(&mut self, change: impl FnOnce(&mut View)) {
        let before = self.scene.view;
        change(&mut self.scene.view);
        self.changes |= Changes::between_views(&before, &self.scene.view);
    }

    /// Sets the exhibit's parameters for a build. That is the author's doing, and so no edit and no part of undo.
    pub fn pose(&mut self, parameters: &Parameters) {
        let mut next = self.scene.clone();
        next.set_parameters(parameters);
        self.replace_scene(next.clone(), Changes::between(&self.scene, &next));
    }

    /// Sets the depth for a build, which is no edit either. A flow that was made by hand is left alone.
    pub fn pose_depth(&mut self, couplings: usize) {
        let change = |scene: &mut Scene| scene.model.change(|model| model.couplings = couplings);
        if let Some(next) =
            self.checked(change).ok().filter(|next| !self.is_hand_made() && *next != self.scene)
        {
            self.replace_scene(next.clone(), Changes::between(&self.scene, &next));
            let was_modified = self.is_modified;
            self.reset_weights();
            self.is_modified = was_modified;
        }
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
    pub fn adopt_weights(&mut self, stack: Stack, steps: u32, status: WeightsStatus) {
        self.reset_weights();
        self.log.earlier_steps = steps;
        self.stack = stack;
        self.status = status;
    }

    pub fn edit_layer(&mut self, index: usize, layer: Layer) {
        self.remember(UndoStep::Joined("layer"));
        self.stack.layers[index] = layer;
        self.status = WeightsStatus::HandEdited;
        self.changes |= Changes::WEIGHTS;
    }

    pub fn is_bypassed(&self, index: usize) -> bool {
        self.bypassed.iter().any(|bypass| bypass.index == index)
    }

    /// Puts the identity in a layer's place, or the layer back.
    pub fn toggle_bypass(&mut self, index: usize) {
        self.remember(UndoStep::Single);
        match self.bypassed.iter().position(|bypass| bypass.index == index) {
            Some(entry) => self.stack.layers[index] = self.bypassed.remove(entry).layer,
            None => {
                let Some(coupling) = self.stack.layers[index].coupling() else { return };
                let identity = Layer::Coupling(coupling.clone().with_curves(|_| [0.0; 2]));
                let layer = std::mem::replace(&mut self.stack.layers[index], identity);
                self.bypassed.push(Bypass { index, layer });
            }
        }
        self.changes |= Changes::WEIGHTS;
    }

    /// Gives the weights back to training, with every bypassed layer in its place.
    pub fn release_to_training(&mut self) {
        self.is_modified = true;
        for Bypass { index, layer } in std::mem::take(&mut self.bypassed) {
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

    pub fn end_training(&mut self, status: WeightsStatus) {
        self.status = status;
        self.changes |= Changes::FINISHED;
    }

    /// Whether the latest edit put another target in the place of the whole of the old one.
    pub fn has_just_replaced_target(&self) -> bool {
        self.history.latest() == Some(UndoStep::Replacement)
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.changes |= Changes::REPLACED.when(self.has_just_replaced_target());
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

    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    pub fn close_step(&mut self) {
        self.history.close();
    }

    fn checked(&self, change: impl FnOnce(&mut Scene)) -> Result<Scene, Refusal> {
        let mut next = self.scene.clone();
        change(&mut next);
        // A sampled flow cannot follow another target or model, so one that can takes its place.
        if next.sampled().is_some()
            && Changes::between(&self.scene, &next).intersects(Changes::TARGET | Changes::MODEL)
        {
            next.subject = Subject::default();
        }
        next.model.check()?;
        check_shapes(&next.target.shapes)?;
        if next.carried != self.scene.carried {
            next.carried.check()?;
        }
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
        self.scene = next;
    }

    fn unsettle(&mut self) {
        if self.status != WeightsStatus::HandEdited {
            self.status = WeightsStatus::Unfinished;
        }
    }

    fn reset_weights(&mut self) {
        self.release_to_training();
        self.stack = self.starting_weights();
        self.log = TrainingLog::default();
        self.changes |= Changes::WEIGHTS | Changes::RESET;
    }

    fn checkpoint(&self) -> Checkpoint {
        let Self { scene, stack, bypassed, status, log, import, is_modified, .. } = self;
        Checkpoint {
            scene: scene.clone(),
            rows: stack.rows(),
            bypassed: bypassed.clone(),
            is_modified: *is_modified,
            status: *status,
            log: log.clone(),
            import: import.clone(),
        }
    }

    fn remember(&mut self, step: UndoStep) {
        if !self.history.joins(step) {
            self.history.begin(step, self.checkpoint());
            self.history
                .past_mut()
                .iter_mut()
                .rev()
                .skip(UNDONE_RECORDINGS)
                .for_each(|old| old.log.begin_run());
        }
        self.is_modified = true;
    }

    fn restore(&mut self, checkpoint: Option<Checkpoint>) {
        let Some(Checkpoint { scene, rows, bypassed, status, log, import, is_modified }) = checkpoint else {
            return;
        };
        let changes = Changes::between(&self.scene, &scene) | Changes::WEIGHTS | Changes::RESTORED;
        self.replace_scene(
            Scene { view: self.scene.view, title: self.scene.title.clone(), ..scene },
            changes,
        );
        self.stack = self.scene.fresh_stack();
        self.stack.set_rows(&rows);
        self.bypassed = bypassed;
        self.is_modified = is_modified;
        self.status = status;
        self.log = log;
        self.import = import.or(self.import.take());
    }
}

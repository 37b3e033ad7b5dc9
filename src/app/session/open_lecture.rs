//! A lecture that has been opened: what its author wrote, with its undo history, and this viewer's work on it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::score::{Score, Scorer};
use super::track_target::TrackTarget;
use super::{Position, own};
use crate::app::document::{History, UndoStep};
use crate::app::storage::{Autosave, Cause, Header, Key, Kind, Store};
use crate::exhibit::{self, parameters_of};
use crate::scene::{
    END_OF_TIME, Lecture, Lock, Mixture, Refusal, SHORT_TRACK, SavedLecture, SavedScene, SceneOrLecture,
    Step, View, Work, digest, track_of,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    BuiltIn,
    /// It came from a link, a file or a program, and is as it came.
    Given,
    /// It has been written in here.
    Authored,
    /// It is the part of a lecture that a slide of a deck holds. Work on it is stored, but it is not.
    Slide,
    /// It is the exercises of a hand-in whose lecture is not in this browser.
    HandIn,
}

/// A viewer's scene for one step, which is `None` once it has been cleared.
struct StepWork {
    scene: Option<Arc<SavedScene>>,
    autosave: Autosave,
}

/// Texts as HTML, as they read at one index of these steps.
#[derive(Default)]
pub struct RenderedTexts {
    pub steps: Vec<Arc<Step>>,
    /// By the index of the step that a text belongs to, and the text.
    pub html: BTreeMap<(usize, String), String>,
}

pub struct OpenLecture {
    lecture: Lecture,
    pub origin: Origin,
    /// The `scene` attribute that it came from in this figure, if it came from one.
    pub address: Option<String>,
    /// The index of the step that was last on show.
    pub last_index: usize,
    /// Earlier states of the words and the steps, each with the index of the step that was being written.
    history: History<(Lecture, usize)>,
    autosave: Autosave,
    work: BTreeMap<String, StepWork>,
    /// Only the short track has one.
    track_target: Option<TrackTarget>,
    scorers: RefCell<BTreeMap<String, Scorer>>,
    pub rendered: RefCell<RenderedTexts>,
}

/// The lecture that is stored under an id. A copy takes the id of its key.
pub fn stored_lecture(store: &Store, id: &str) -> Result<Lecture, Refusal> {
    match exhibit::open_stored(
        &store.body(&Key::lecture(id)).ok_or("This browser’s storage does not have that lecture.")?,
    )? {
        SceneOrLecture::Lecture(saved) => Ok(Lecture { id: id.into(), ..saved.lecture }),
        SceneOrLecture::Scene(_) => Err("There is no such lecture.".into()),
    }
}

/// Gives a step another scene. An author moves the scene to make and to see the builds, so the opening build first takes
/// over any setting that it had left to the scene and that is about to change.
fn replace_scene(step: &mut Step, scene: Arc<SavedScene>) {
    if step.has_opening_build() {
        let [old, new] = [&step.scene, &scene].map(|scene| parameters_of(&scene.scene()));
        let opening = &mut step.builds[0].parameters;
        for (name, value) in old.iter() {
            if opening.get(name).is_none() && new.get(name).is_some_and(|new| new != value) {
                opening.set(name, value.clone());
            }
        }
    }
    step.scene = scene;
}

/// A step's scene as its opening build puts it.
fn opening_scene(step: &Step) -> SavedScene {
    let (opening, mut live) = (step.pose_after(0), step.scene.scene());
    live.set_parameters(&opening.parameters);
    let SavedScene { model, exhibit, .. } = live.into();
    let view = View { time: opening.time.filter(|&time| time < END_OF_TIME), ..step.scene.view };
    SavedScene { model, exhibit, view, ..SavedScene::clone(&step.scene) }
}

impl OpenLecture {
    /// A lecture with the work on it that is in storage.
    pub fn shared(store: &Store, lecture: Lecture, origin: Origin) -> Self {
        let autosave = Autosave::shared(store, Key::lecture(&lecture.id));
        let mut open = Self { autosave, ..Self::private(lecture, origin) };
        open.catch_up_on_work(store);
        open
    }

    /// A lecture that stays as it is given, whatever is in storage.
    pub fn private(lecture: Lecture, origin: Origin) -> Self {
        let autosave = Autosave::private(Key::lecture(&lecture.id));
        let (address, last_index, history, work, scorers, rendered) = Default::default();
        let track_target = (origin == Origin::BuiltIn && lecture.id == SHORT_TRACK).then(TrackTarget::new);
        Self {
            lecture,
            origin,
            address,
            last_index,
            history,
            autosave,
            work,
            track_target,
            scorers,
            rendered,
        }
    }

    /// A lecture that the person has just begun.
    pub(super) fn authored(store: &Store, lecture: Lecture) -> Self {
        let mut open = Self::shared(store, lecture.clone(), Origin::Authored);
        open.revise(store, lecture);
        open
    }

    pub fn lecture(&self) -> &Lecture {
        &self.lecture
    }

    pub fn position(&self, index: usize) -> Position {
        let step = &self.lecture.steps[index.min(self.lecture.steps.len() - 1)];
        Position { lecture: self.lecture.id.clone(), step: step.id.clone() }
    }

    /// Whether it is a whole lecture that is not built in, which can be written in and is passed on as a whole.
    pub fn is_editable(&self) -> bool {
        matches!(self.origin, Origin::Given | Origin::Authored)
    }

    /// Whether it has exercises, and is the whole lecture that a class would hand in for.
    pub fn can_mark(&self) -> bool {
        !matches!(self.origin, Origin::Slide | Origin::HandIn) && self.lecture.exercises().next().is_some()
    }

    pub fn is_kept(&self) -> bool {
        self.autosave.is_kept()
    }

    pub(super) fn is_shared(&self) -> bool {
        self.autosave.is_shared()
    }

    /// Has the lecture stored, unless it is there already or has no place there.
    pub fn keep(&mut self, store: &Store) {
        match store.header(self.autosave.key()) {
            None if self.is_editable() => self.autosave.on_change(Cause::Edit),
            Some(header) if header.deleted > 0 => store.undelete(self.autosave.key()),
            _ => {}
        }
    }

    /// Puts another edition in its place. Work on its steps stays.
    pub(super) fn replace(&mut self, lecture: Lecture) {
        self.set_lecture(lecture);
        self.origin = Origin::Given;
        self.history = History::default();
        self.autosave.on_change(Cause::Edit);
    }

    // What the author writes.

    /// Changes the words or the steps, as an edit that can be undone. A refusal changes nothing.
    pub fn edit(
        &mut self,
        store: &Store,
        step: UndoStep,
        change: impl FnOnce(&mut Lecture) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut next = self.lecture.clone();
        change(&mut next)?;
        if !self.history.joins(step) {
            self.history.begin(step, (self.lecture.clone(), self.last_index));
        }
        self.revise(store, next);
        Ok(())
    }

    pub fn history(&self) -> &History<(Lecture, usize)> {
        &self.history
    }

    pub fn close_step(&mut self) {
        self.history.close();
    }

    /// Undoes or redoes, and gives the step to show. Scenes stay as they are, since the stage has its own history,
    /// unless a step gains or loses its goal, which changed its scene too. A step that loses its opening build gets
    /// that build's settings back in its scene.
    pub fn undo_or_redo(&mut self, store: &Store, is_undo: bool) -> Option<Position> {
        let now = (self.lecture.clone(), self.last_index);
        let (mut other, index) = if is_undo { self.history.undo(now) } else { self.history.redo(now) }?;
        for step in &mut other.steps {
            if let Some(present) =
                self.lecture.step(&step.id).filter(|now| now.goal.is_some() == step.goal.is_some())
            {
                let loses_opening = present.has_opening_build() && !step.has_opening_build();
                let scene =
                    if loses_opening { Arc::new(opening_scene(present)) } else { present.scene.clone() };
                replace_scene(Arc::make_mut(step), scene);
            }
        }
        self.revise(store, other);
        Some(self.position(index))
    }

    /// Takes the stage as a step's scene. Of an exercise it takes no solution.
    pub(super) fn set_scene(&mut self, store: &Store, id: &str, stage: Arc<SavedScene>, cause: Cause) {
        let mut next = self.lecture.clone();
        let Some(step) = next.step_mut(id) else { return };
        let is_same_exercise = || {
            SavedScene { view: stage.view, title: stage.title.clone(), ..step.scene.unsolved() }
                == stage.unsolved()
        };
        let scene = match step.goal {
            None => stage,
            // An exercise that was written by hand keeps the weights that it starts from until its scene is edited.
            Some(_) if cause != Cause::Edit && is_same_exercise() => Arc::new(SavedScene {
                view: stage.view,
                title: stage.title.clone(),
                ..SavedScene::clone(&step.scene)
            }),
            Some(_) => Arc::new(stage.unsolved()),
        };
        replace_scene(step, scene);
        if cause >= Cause::View {
            self.revise(store, next);
        } else {
            self.lecture = next;
            self.autosave.on_change(cause);
        }
    }

    /// Work that had left its step's target alone gets the new one.
    fn set_lecture(&mut self, next: Lecture) {
        let old = std::mem::replace(&mut self.lecture, next);
        for step in &old.steps {
            if self.work(&step.id).is_some_and(|work| work.target == step.scene.target) {
                self.follow_target(&step.id);
            }
        }
    }

    fn revise(&mut self, store: &Store, next: Lecture) {
        self.set_lecture(Lecture { revised: store.after(self.lecture.revised), ..next });
        self.origin = Origin::Authored;
        self.autosave.on_change(Cause::Edit);
    }

    // What the viewer does.

    pub fn work(&self, step: &str) -> Option<&Arc<SavedScene>> {
        self.work.get(step)?.scene.as_ref()
    }

    pub fn all_work(&self) -> Work {
        let steps = self.lecture.steps.iter();
        steps.filter_map(|step| Some((step.id.clone(), self.work(&step.id)?.clone()))).collect()
    }

    /// Whether work on a step is kept. A built-in lesson always opens as it was written.
    pub fn keeps_work(&self, step: &str) -> bool {
        self.origin != Origin::BuiltIn || self.lecture.step(step).is_some_and(|step| step.goal.is_some())
    }

    /// Has every step of the short track show the target that the viewer has just made in one of them.
    pub(super) fn edit_target(&mut self, target: &Mixture) {
        if let Some(own) = self.target_to_replace(target) {
            own.edit(target);
            self.show_track_target();
        }
    }

    /// The same for a target from outside the track. It says whether work was set aside for that.
    pub fn adopt_target(&mut self, store: &Store, target: &Mixture, cause: Cause) -> bool {
        let replaces_work = self.target_to_replace(target).is_some_and(|own| own.adopt(store, target, cause));
        self.show_track_target();
        replaces_work
    }

    pub fn has_track_target(&self) -> bool {
        self.track_target.as_ref().is_some_and(|own| own.get().is_some())
    }

    fn target_to_replace(&mut self, next: &Mixture) -> Option<&mut TrackTarget> {
        let is_other = !next.shapes.is_empty() && self.lecture.steps[0].scene.target != *next;
        self.track_target.as_mut().filter(|_| is_other)
    }

    fn show_track_target(&mut self) {
        let first = &self.lecture.steps[0];
        if let Some(target) = self.track_target.as_ref().and_then(TrackTarget::get)
            && *target != first.scene.target
            && let Some(track) = track_of(&first.name)
        {
            self.lecture = track.with_target(target);
        }
    }

    /// Whether the viewer has worked on a step, even if they have cleared that work since.
    pub fn has_worked_on(&self, step: &str) -> bool {
        self.work.get(step).is_some_and(|work| work.autosave.is_kept())
    }

    /// Sets the work on a step, or clears it.
    pub fn set_work(&mut self, store: &Store, step: &str, scene: Option<Arc<SavedScene>>, cause: Cause) {
        if scene.is_none() && self.work(step).is_none() {
            return;
        }
        let is_kept = self.keeps_work(step);
        let work = self.work_mut(step);
        // Whatever a person first does to a step is work, even if it is only to start training.
        let is_first = cause >= Cause::View && (work.scene.is_none() || !work.autosave.is_kept());
        work.scene = scene;
        if is_kept {
            work.autosave.on_change(if is_first { Cause::Edit } else { cause });
            if cause >= Cause::View {
                self.keep(store);
            }
        }
    }

    /// Sets work that a program gives, which takes the place of no stored work.
    pub fn set_private_work(&mut self, step: &str, scene: Arc<SavedScene>) {
        let autosave = Autosave::private(Key::work(&self.lecture.id, step));
        self.work.insert(step.into(), StepWork { scene: Some(scene), autosave });
    }

    /// Gives the work on a step its author's target, if the viewer cannot have changed that. A slide knows no
    /// earlier edition to compare with.
    pub fn follow_locked_target(&mut self, id: &str) {
        if self.lecture.step(id).is_some_and(|step| step.locks.contains(&Lock::Target)) {
            self.follow_target(id);
        }
    }

    fn follow_target(&mut self, id: &str) {
        if let Some((step, StepWork { scene: Some(work), autosave })) =
            self.lecture.step(id).zip(self.work.get_mut(id))
            && work.target != step.scene.target
        {
            let work = Arc::make_mut(work);
            work.target = step.scene.target.clone();
            work.training.unfinished = work.weights.is_some() && !work.training.paused;
            autosave.on_change(Cause::Result);
        }
    }

    /// Keeps a copy of the work on a step under Yours, and says whether there was any that differs from `next`.
    pub fn set_work_aside(&self, store: &Store, step: &str, next: &SavedScene) -> bool {
        let differs = |work: &&Arc<SavedScene>| (&work.target, work.stack()) != (&next.target, next.stack());
        let Some(work) = self.work(step).filter(differs) else { return false };
        let header = Header::new(&self.lecture.work_title(step), store.now());
        store.add_copy(&Key::work(&self.lecture.id, step), header, &work.to_json());
        true
    }

    fn work_mut(&mut self, step: &str) -> &mut StepWork {
        let (key, is_shared) = (Key::work(&self.lecture.id, step), self.is_shared());
        let autosave = || if is_shared { Autosave::unread(key) } else { Autosave::private(key) };
        self.work.entry(step.into()).or_insert_with(|| StepWork { scene: None, autosave: autosave() })
    }

    /// How a scene does at an exercise. `None` if the step has no goal or no target.
    pub fn score(&self, step: &Arc<Step>, scene: &Arc<SavedScene>) -> Option<Score> {
        step.goal?;
        let mut scorers = self.scorers.borrow_mut();
        let scorer = scorers.entry(step.id.clone()).or_insert_with(|| Scorer::new(step));
        if !scorer.suits(step) {
            *scorer = Scorer::new(step);
        }
        scorer.score(scene)
    }

    // Storage.

    pub(super) fn is_save_due(&self) -> bool {
        self.autosave.is_due()
            || self.work.values().any(|work| work.autosave.is_due())
            || self.track_target.iter().any(TrackTarget::is_save_due)
    }

    pub(super) fn save(&mut self, store: &Store) {
        self.autosave.save(store, |header| {
            header.title = self.lecture.name().into();
            header.authored = self.origin == Origin::Authored;
            if !header.authored {
                header.received = self.lecture.revised;
            }
            if let Some(address) = &self.address {
                header.source = digest(address);
            }
            SavedLecture::from(self.lecture.clone()).to_json()
        });
        for (step, StepWork { scene, autosave }) in &mut self.work {
            autosave.save(store, |header| {
                header.title = self.lecture.work_title(step);
                scene.as_ref().map_or(Autosave::CLEARED.into(), |scene| scene.to_json())
            });
        }
        self.track_target.iter_mut().for_each(|target| target.save(store));
    }

    pub(super) fn catch_up(&mut self, store: &Store) {
        if self.is_editable()
            && self.autosave.catch_up(store)
            && let Ok(stored) = stored_lecture(store, &self.lecture.id)
            && (stored.revised > self.lecture.revised || stored.is_same_edition(&self.lecture))
        {
            // Undo would take back what was written in the other tab, unseen.
            if stored.revised != self.lecture.revised {
                self.history = History::default();
            }
            self.set_lecture(stored);
            self.origin = Origin::of_stored(store, &self.lecture.id);
        }
        self.catch_up_on_work(store);
    }

    fn catch_up_on_work(&mut self, store: &Store) {
        for key in store.keys(&Kind::Work.of_lecture(&self.lecture.id)) {
            if !self.keeps_work(key.name()) {
                continue;
            }
            let work = self.work_mut(key.name());
            if work.autosave.catch_up(store) {
                match own::read(store, &key) {
                    Ok(scene) => work.scene = scene,
                    Err(_) => work.autosave = Autosave::private(key),
                }
            }
        }
        self.track_target.iter_mut().for_each(|target| target.catch_up(store));
        self.show_track_target();
    }
}

impl Origin {
    pub(super) fn of_stored(store: &Store, id: &str) -> Self {
        if store.header(&Key::lecture(id)).is_some_and(|header| header.authored) {
            Self::Authored
        } else {
            Self::Given
        }
    }
}

//! All live state, and the one place where its parts are brought into line after an action.

use crate::app::changes::Changes;
use crate::app::derived::Derived;
use crate::app::document::Document;
use crate::app::session::{Autosave, Opening, Session, Visit};
use crate::app::training::Training;
use crate::app::view::{AutoCamera, Display, Editor, Gesture, Playback, Presence, Tab, TableView, Tool};
use crate::draw::{Detail, Pane, StageLayout};
use crate::exhibit::StageContext;
use crate::scene::{BoundingBox, Lecture, Scene, SceneOrLecture, StepScene};

/// Who an action comes from. Only a person's changes are autosaved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Person,
    /// The host page, the browser or a trainer.
    Program,
}

pub struct State {
    pub document: Document,
    pub derived: Derived,
    pub training: Training,
    pub playback: Playback,
    pub editor: Editor,
    pub camera: AutoCamera,
    pub session: Session,
    pub display: Display,
    pub tab: Tab,
    pub table_view: TableView,
    pub notice: String,
}

impl State {
    pub fn new(autosave: Autosave) -> Self {
        Self {
            document: Document::new(Scene::default()),
            derived: Derived::default(),
            training: Training::default(),
            playback: Playback::default(),
            editor: Editor::default(),
            camera: AutoCamera::default(),
            // Until a scene is opened, the document is a placeholder that no lesson should set aside.
            session: Session { autosave, visit: Some(Visit::default()), ..Session::default() },
            display: Display::default(),
            tab: Tab::default(),
            table_view: TableView::default(),
            notice: String::new(),
        }
    }

    /// Makes a change, brings every other part into line with it, and reports what is different now.
    pub fn change<T>(&mut self, source: Source, change: impl FnOnce(&mut Self) -> T) -> (T, Changes) {
        let playback = |state: &Self| (state.shown_time(), state.playback.is_playing());
        let editor = |state: &Self| (state.editor.appearance(), state.tab);
        let (playback_before, editor_before) = (playback(self), editor(self));
        let (was_dragging, was_pinned) = (self.editor.is_dragging(), self.editor.probe_is_pinned);
        let (sizes, theme, framing) = (self.display.sizes, self.display.theme.clone(), self.camera.framing());

        let result = change(self);

        let mut changes = self.document.take_changes() | self.training.take_changes();
        self.table_view.follow(changes, &self.document);
        self.update_editor(changes);
        let is_dragging = self.editor.is_dragging();
        changes |= Changes::DRAG.when(is_dragging != was_dragging);
        self.derived.follow(changes, &self.document, is_dragging);
        self.training.set_audience(&self.derived, self.display.presence == Presence::Visible);
        self.training.follow(changes, &self.document, &self.derived, is_dragging);
        self.update_playback(changes);

        let now = self.display.sizes;
        let stage_differs = (now.stage, now.still, now.ratio) != (sizes.stage, sizes.still, sizes.ratio);
        changes |= Changes::TIME.when(playback(self) != playback_before)
            | Changes::SELECTION.when(editor(self) != editor_before)
            | Changes::DISPLAY.when(stage_differs || self.display.theme != theme)
            | Changes::PANEL.when(now != sizes);
        self.update_camera(changes);
        changes |= Changes::FRAMING.when(self.camera.framing() != framing);
        // A probe that merely follows the pointer is not worth saving.
        let is_pinned = self.editor.probe_is_pinned;
        changes |=
            Changes::VIEW.when(is_pinned != was_pinned || (is_pinned && changes.contains(Changes::PROBE)));
        changes |= Changes::PLAYED.when(source == Source::Person && changes.contains(Changes::TIME));
        self.update_autosave(source, changes);
        (result, changes)
    }

    /// The time on the stage. A printer is shown where the layers will end up, by playing or by the clicker.
    pub fn shown_time(&self) -> f64 {
        match (self.display.presence, self.session.opening) {
            (Presence::Printing, Opening::Fragments) => self.playback.duration(),
            (Presence::Printing, _) => self.playback.resting_time(self.document.view().backwards),
            _ => self.playback.time(),
        }
    }

    /// Whether the stage shows the finished map, which is all that the KL and the exhibits' numbers describe.
    pub fn is_at_end(&self) -> bool {
        self.shown_time() == self.playback.duration()
    }

    /// What the exhibit needs in order to lay out the stage.
    pub fn context(&self) -> StageContext<'_> {
        StageContext {
            scene: self.document.scene(),
            view: *self.document.view(),
            stack: self.document.stack(),
            trials: self.training.trials(),
            dataset: self.derived.dataset(),
            losses: &self.document.log.losses,
            evaluator: self.derived.evaluator(),
            outlines: self.derived.outlines(),
            theme: &self.display.theme,
            size: self.display.sizes.stage.map(|side| side.max(1.0)),
            text_scale: 1.0,
            time: self.shown_time(),
            detail: Detail::Moving,
            framing: self.camera.framing().for_view(self.document.view()),
            is_in_filmstrip: false,
            pointer: self.editor.pointer.filter(|_| self.display.presence != Presence::Printing),
            held_tick: if let Gesture::DraggingCurve(drag) = &self.editor.gesture {
                Some(drag.tick)
            } else {
                None
            },
            has_selection: self.editor.selected(self.document.shapes()).is_some(),
            is_training: self.training.is_model_running(),
            legend: self.tab == Tab::Inspect,
        }
    }

    pub fn layout(&self, detail: Detail) -> StageLayout<'_> {
        self.derived.exhibit().layout(&StageContext { detail, ..self.context() })
    }

    /// The scene with its weights and time. A model that has waited off the stage from the start has none to keep.
    pub fn saved_scene(&self) -> Scene {
        let keeps_fresh_weights = self.derived.exhibit().shows_model();
        self.scene_of(&self.document, self.playback.position(), keeps_fresh_weights)
    }

    /// What `save` gives. A built-in step is saved as a scene that names it, as it was in version 1.
    pub fn saved(&self) -> SceneOrLecture {
        let is_own = self.session.lecture().is_some_and(|open| !open.is_built_in);
        self.lecture().filter(|_| is_own).map_or_else(|| self.saved_scene().into(), SceneOrLecture::Lecture)
    }

    /// The lecture on show, with its present step as it stands on the stage.
    pub fn lecture(&self) -> Option<Lecture> {
        let open = self.session.lecture()?;
        let mut lecture = open.lecture.clone();
        if self.session.guest().is_some() {
            return Some(lecture);
        }
        let (step, scene) = (lecture.step_mut(), Scene { lesson: String::new(), ..self.saved_scene() });
        match (open.is_writing, self.document.is_touched()) {
            (true, true) => (step.scene, step.start) = (StepScene(scene), None),
            (true, false) => *step.start.as_mut().unwrap_or(&mut step.scene) = StepScene(scene),
            (false, true) => step.set_work(scene),
            (false, false) => step.scene = StepScene(scene),
        }
        Some(lecture)
    }

    /// The user's own scene as autosave keeps it. Lectures are kept apart from it.
    pub fn own_scene(&self) -> Option<Scene> {
        let (document, time) = match &self.session.visit {
            None => (&self.document, self.playback.position().filter(|_| !self.playback.is_autoplaying())),
            Some(visit) => {
                visit.own.as_ref().filter(|_| self.session.autosave.has_work()).map(|own| (&own.0, own.1))?
            }
        };
        // A sampled flow cannot be edited, and would crowd real work out of storage.
        document.scene().sampled.is_none().then(|| self.scene_of(document, time, false))
    }

    fn scene_of(&self, document: &Document, time: Option<f64>, keeps_fresh_weights: bool) -> Scene {
        let mut scene = document.with_weights();
        scene.view.time = time;
        scene.view.theme = self.session.theme;
        scene.weights.take_if(|_| !keeps_fresh_weights && document.has_fresh_weights());
        scene.training.unfinished = scene.weights.is_some()
            && !document.shapes().is_empty()
            && self.training.would_continue(document);
        scene.training.steps = Some(document.log.all_steps()).filter(|&steps| steps > 0);
        scene.training.paused = self.training.is_paused(document);
        scene
    }

    fn update_editor(&mut self, changes: Changes) {
        let (editor, view) = (&mut self.editor, self.document.view());
        let holds_old_layer = changes.intersects(Changes::RESET | Changes::MODEL)
            && matches!(editor.gesture, Gesture::DraggingCurve(_));
        if changes.intersects(Changes::LOADED | Changes::RESTORED | Changes::IMPORTED) || holds_old_layer {
            editor.deselect();
        }
        if changes.contains(Changes::LOADED) {
            editor.probe_is_pinned = view.probe.is_some() && !view.pair;
            editor.tool = if editor.probe_is_pinned { Tool::Probe } else { Tool::Select };
        } else {
            editor.has_edited |= changes.contains(Changes::TARGET);
        }
        // A notice speaks of the target and model as they were.
        if changes.intersects(Changes::TARGET | Changes::MODEL | Changes::RESET | Changes::RESTORED) {
            let is_unseen =
                changes.contains(Changes::IMPORTED) && matches!(self.table_view, TableView::Closed);
            let import = self.document.import().filter(|_| is_unseen);
            self.notice = import.and_then(|(import, _)| import.warning()).unwrap_or_default();
        }
    }

    fn update_playback(&mut self, changes: Changes) {
        if changes.intersects(Derived::REBUILDS | Changes::VIEW | Changes::RESET) {
            let timeline = self.derived.exhibit().timeline(&self.context());
            self.playback.set_timeline(timeline);
        }
        if changes.contains(Changes::RESET) {
            self.playback.go_to_end();
        } else if changes.contains(Changes::TARGET) && !changes.contains(Changes::LOADED) {
            self.playback.interrupt_autoplay();
        }
    }

    fn update_camera(&mut self, changes: Changes) {
        if !self.editor.is_idle() {
            return self.camera.hold();
        }
        let is_new = changes.intersects(Changes::LOADED | Changes::RESET | Changes::IMPORTED);
        let was_reset = changes.contains(Changes::CAMERA) && !self.document.view().is_aimed();
        if is_new || was_reset {
            self.camera.fit_target(self.derived.outlines().extent());
        } else if changes.intersects(Changes::TARGET | Changes::DRAG)
            && let Some(extent) = self.derived.outlines().extent().filter(|&extent| !self.is_in_view(extent))
        {
            self.camera.widen_to(extent);
        }
        let is_seen = self.display.presence == Presence::Visible && !self.display.reduced_motion;
        if is_new || was_reset || changes.contains(Changes::EXHIBIT) || !is_seen {
            self.camera.cut();
        }
        self.camera.aim(self.derived.exhibit().framing(&self.context(), self.camera.target()));
    }

    /// Whether the main pane shows all of this extent, clear of its edges.
    fn is_in_view(&self, extent: BoundingBox) -> bool {
        let layout = self.layout(Detail::Moving);
        let Some(Pane { camera, em, .. }) = layout.subplot(0).pane() else { return true };
        extent.corners().iter().all(|&corner| camera.sees(camera.to_pixel(corner), -2.0 * em))
    }

    /// An action that loads a scene tells autosave of it directly, since what follows depends on where it came from.
    fn update_autosave(&mut self, source: Source, changes: Changes) {
        let session = &mut self.session;
        let autosave = match (session.visit.is_some(), session.guest()) {
            (false, _) => Some(&mut session.autosave),
            (true, None) => {
                session.lecture_mut().filter(|open| open.keeps_work()).map(|open| &mut open.autosave)
            }
            (true, Some(_)) => None,
        };
        let Some(autosave) = autosave else { return };
        match source {
            Source::Person if changes.contains(Changes::LECTURE) => autosave.on_edit(),
            _ if changes.contains(Changes::LOADED) => {}
            Source::Person if changes.intersects(Changes::EDITED) => autosave.on_edit(),
            Source::Person if changes.intersects(Changes::RECORDED | Changes::PLAYED) => {
                autosave.on_view_change()
            }
            _ if changes.contains(Changes::FINISHED) => autosave.on_training_finished(),
            _ => {}
        }
    }
}

//! All live state, and the one place where its parts are brought into line after an action.

mod builds;
mod code;
mod sharing;
mod staging;

use std::rc::Rc;

pub use builds::sweep_to;
pub use sharing::Included;
use staging::{Parked, Staged};

use crate::app::changes::Changes;
use crate::app::derived::Derived;
use crate::app::document::Document;
use crate::app::session::{Opening, Session};
use crate::app::storage::Storage;
use crate::app::training::Training;
use crate::app::view::{
    AutoCamera, BuildProgress, Display, Editor, Gesture, Playback, Presence, Presentation, Rewind,
    ShareDialog, Tab, TableView, Tool,
};
use crate::draw::{Camera, Detail, Pane, StageLayout};
use crate::exhibit::StageContext;
use crate::scene::{BoundingBox, Field, Layout, SavedScene};

/// The smallest text on the stage, in its ems.
const SMALLEST_TEXT: f64 = 0.8;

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
    pub rewind: Rewind,
    pub builds: BuildProgress,
    /// `None` unless the lecture on show is being presented.
    pub presentation: Option<Presentation>,
    pub editor: Editor,
    pub camera: AutoCamera,
    pub session: Session,
    pub staged: Staged,
    parked: Vec<Parked>,
    pub display: Display,
    pub tab: Tab,
    pub table_view: TableView,
    pub share: ShareDialog,
    pub shows_gallery: bool,
    pub notice: String,
    /// A notice of the action under way, which outlasts the clearing of old ones by a new scene.
    announcement: Option<String>,
}

impl State {
    pub fn new(storage: Rc<dyn Storage>) -> Self {
        Self {
            document: Document::new(&SavedScene::default()),
            derived: Derived::default(),
            training: Training::default(),
            playback: Playback::default(),
            rewind: Rewind::default(),
            builds: BuildProgress::default(),
            presentation: None,
            editor: Editor::default(),
            camera: AutoCamera::default(),
            session: Session::new(storage),
            staged: Staged::default(),
            parked: Vec::new(),
            display: Display::default(),
            tab: Tab::default(),
            table_view: TableView::default(),
            share: ShareDialog::default(),
            shows_gallery: false,
            notice: String::new(),
            announcement: None,
        }
    }

    /// Gives a notice that goes with a scene that the same action has opened.
    pub fn announce(&mut self, words: impl Into<String>) {
        self.announcement = Some(words.into());
    }

    /// Makes a change, brings every other part into line with it, and reports what is different now.
    pub fn change<T>(&mut self, source: Source, change: impl FnOnce(&mut Self) -> T) -> (T, Changes) {
        let playback = |state: &Self| (state.shown_time(), state.playback.is_playing());
        let editor = |state: &Self| (state.editor.appearance(), state.tab);
        let (playback_before, editor_before) = (playback(self), editor(self));
        let (was_dragging, was_pinned) = (self.editor.is_dragging(), self.editor.probe_is_pinned);
        let (sizes, theme, framing) = (self.display.sizes, self.display.theme.clone(), self.camera.framing());
        let rewind = self.rewind;

        let result = change(self);
        self.follow_session();

        let mut changes = self.document.take_changes() | self.training.take_changes() | self.update_marks();
        self.table_view.follow(changes, &self.document);
        self.update_editor(changes);
        let is_dragging = self.editor.is_dragging();
        changes |= Changes::DRAG.when(is_dragging != was_dragging);
        self.derived.follow(changes, &self.document, is_dragging);
        let has_picture = self.session.shown().is_none_or(|shown| shown.step.layout != Layout::Words);
        self.training.set_audience(&self.derived, has_picture && self.display.presence == Presence::Visible);
        self.training.follow(changes, &mut self.document, &self.derived, is_dragging);
        changes |= self.update_rewind(changes, rewind);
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
        self.write_back(source, changes);
        if changes.intersects(Changes::ANNOUNCED) {
            self.share.text.take();
        }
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

    /// Whether the screen has a colour bar for any field that it shows.
    pub fn has_colour_bar(&self) -> bool {
        self.tab == Tab::Inspect || self.document.view().field != Field::Model
    }

    /// What the exhibit needs in order to lay out the stage.
    pub fn context(&self) -> StageContext<'_> {
        StageContext {
            scene: self.document.scene(),
            view: *self.document.view(),
            stack: self.derived.shown(self.document.stack()),
            trials: self.training.trials(),
            dataset: self.derived.dataset(),
            losses: &self.document.log.losses,
            evaluator: self.derived.evaluator(),
            outlines: self.derived.outlines(),
            theme: &self.display.theme,
            size: self.display.sizes.stage.map(|side| side.max(1.0)),
            text_scale: self.text_scale(),
            time: self.shown_time(),
            detail: Detail::Moving,
            framing: self.camera.framing().for_view(self.document.view()),
            is_in_filmstrip: false,
            pointer: self
                .editor
                .pointer
                .filter(|_| self.display.presence != Presence::Printing && !self.editor.tool.draws_trails()),
            held_tick: if let Gesture::DraggingCurve(drag) = &self.editor.gesture {
                Some(drag.tick)
            } else {
                None
            },
            has_selection: self.editor.selected(self.document.shapes()).is_some(),
            run: (self.rewind.run_state(&self.document.log.recording))
                .unwrap_or_else(|| self.training.run_state(&self.document)),
            legend: self.tab == Tab::Inspect,
            marks: &self.builds.marks,
        }
    }

    /// In a talk, even the numbers on a chart are as tall as a thirty-second of the stage, which fills the screen.
    fn text_scale(&self) -> f64 {
        let [width, height] = self.display.sizes.stage;
        let least = height.min(width) / 32.0 / SMALLEST_TEXT;
        if self.presentation.is_some() { (least / Camera::new(width, height).em()).max(1.0) } else { 1.0 }
    }

    pub fn layout(&self, detail: Detail) -> StageLayout<'_> {
        self.derived.exhibit().layout(&StageContext { detail, ..self.context() })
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
            editor.tool = match editor.tool {
                Tool::Ink if self.presentation.is_some() => Tool::Ink,
                _ if editor.probe_is_pinned => Tool::Probe,
                _ => Tool::Select,
            };
        } else {
            editor.has_edited |= changes.contains(Changes::TARGET);
        }
        editor.offers_picture &= !changes.intersects(Changes::EDITED);
        if editor.tool.draws_regions() && changes.contains(Changes::EXHIBIT) {
            editor.tool = Tool::Select;
        }
        // A notice speaks of the target and model as they were.
        if changes.intersects(Changes::TARGET | Changes::MODEL | Changes::RESET | Changes::RESTORED) {
            let is_unseen =
                changes.contains(Changes::IMPORTED) && matches!(self.table_view, TableView::Closed);
            let import = self.document.import().filter(|_| is_unseen);
            self.notice = import.and_then(|(import, _)| import.warning()).unwrap_or_default();
        }
        if let Some(words) = self.announcement.take() {
            self.notice = words;
        }
    }

    /// Ends the look back once its run has been replaced, and has the stage show the weights that it chooses.
    fn update_rewind(&mut self, changes: Changes, before: Rewind) -> Changes {
        let recording = &self.document.log.recording;
        if recording.snapshots().is_empty() || changes.intersects(Changes::EXHIBIT | Changes::WEIGHTS) {
            self.rewind = Rewind::Present;
        }
        self.hold_training(changes);
        let has_moved =
            self.rewind != before || (changes.contains(Changes::LOADED) && self.rewind != Rewind::Present);
        if has_moved {
            self.derived.rewind(self.rewind.rows(&self.document.log.recording), self.document.stack());
        }
        Changes::REWOUND.when(has_moved)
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
        let is_new =
            changes.intersects(Changes::LOADED | Changes::RESET | Changes::IMPORTED | Changes::REPLACED);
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
}

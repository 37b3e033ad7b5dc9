//! Opening scenes, going through the lessons, and keeping the user's own work safe meanwhile.

use serde::Deserialize;

use super::readout::{Readout, options};
use crate::app::document::Document;
use crate::app::session::{Opening, Saved, Visit};
use crate::app::state::State;
use crate::app::training::Speed;
use crate::app::view::{Playback, Tab};
use crate::exhibit;
use crate::scene::{Refusal, Scene, Step, steps};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SceneAction {
    /// The `scene` attribute, which gives way to any work that was autosaved under it.
    #[serde(skip)]
    Start {
        attribute: String,
        scope: String,
        /// `Some` in the app's own page, with the attribute that it had before any lesson.
        page_start: Option<String>,
    },
    /// A program's scene. It is not saved, and cannot be undone.
    #[serde(skip)]
    Load(String),
    /// A person's file, as an edit that can be undone.
    #[serde(skip)]
    Open(String),
    /// Discards the autosave, and opens the scene that the figure began with.
    Restart,
    /// Writes the user's work to storage, with the time at which it stands.
    Save,
    Lessons,
    Lesson(String),
    /// Goes this many steps on, or back.
    TurnStep(isize),
    StepAgain,
    Leave,
}

impl SceneAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Start { attribute, scope, page_start } => {
                save(state);
                state.session.scope = scope;
                state.session.is_page = page_start.is_some();
                follow_attribute(state, attribute, page_start)?;
            }
            Self::Load(text) => {
                let scene = exhibit::open(&text)?;
                save(state);
                state.session.autosave.stand_back();
                state.session.origin = text;
                load(state, scene);
            }
            Self::Open(text) => {
                let scene = exhibit::open(&text)?;
                open(state, scene)?;
                if state.session.visit.is_none() {
                    state.session.autosave.on_edit();
                }
            }
            Self::Restart => {
                state.session.autosave.discard();
                open(state, starting_scene(state, &state.session.origin)?)?;
                begin_playback(state);
            }
            Self::Save => save(state),
            Self::Lessons => load(state, steps()[0].scene()),
            Self::Lesson(name) => {
                load(
                    state,
                    Step::named(&name).ok_or_else(|| format!("There is no lesson “{name}”."))?.scene(),
                );
            }
            Self::TurnStep(by) => {
                if let Some(step) =
                    step(state).and_then(|(place, _)| steps().get(place.checked_add_signed(by)?))
                {
                    load(state, step.scene());
                }
            }
            Self::StepAgain => {
                let Some(visit) = &state.session.visit else { return Ok(()) };
                Self::Lesson(visit.first_step.clone()).apply(state)?;
            }
            Self::Leave => leave(state)?,
        }
        Ok(())
    }
}

/// The present step of the lessons, and its place among them.
pub fn step(state: &State) -> Option<(usize, &'static Step)> {
    let name = &state.document.scene().lesson;
    (!name.is_empty()).then(steps)?.iter().enumerate().find(|(_, step)| step.name == *name)
}

/// Visits a step that the present one leads to, and keeps the way back.
pub fn digress(state: &mut State, step: &Step) {
    let first_step = state.session.visit.as_ref().map(|visit| visit.first_step.clone());
    load(state, step.scene());
    if let Some((visit, first_step)) = state.session.visit.as_mut().zip(first_step) {
        visit.first_step = first_step;
    }
}

/// Opens what the `scene` attribute now names. In the page, Back and Forward come here too.
fn follow_attribute(state: &mut State, attribute: String, page_start: Option<String>) -> Result<(), Refusal> {
    let own = state.session.visit.as_ref().map(|visit| visit.own.is_some());
    if own == Some(true) && attribute == state.session.own_start {
        return leave(state);
    }
    let scene = starting_scene(state, &attribute);
    let is_lesson = scene.as_ref().is_ok_and(|scene| !scene.lesson.is_empty());
    match page_start {
        // A page that is reloaded in a lesson has the user's own scene behind it again. If that cannot be read, the
        // lesson still opens.
        Some(own_start) if is_lesson && own == Some(false) => {
            _ = starting_scene(state, &own_start).and_then(|scene| start(state, own_start, scene));
        }
        // A figure whose very first scene is refused still needs one to show.
        _ if scene.is_err() && step(state).is_none() => leave(state)?,
        _ => {}
    }
    start(state, attribute, scene?)
}

/// The scene that a `scene` attribute stands for.
fn starting_scene(state: &State, attribute: &str) -> Result<Scene, Refusal> {
    if state.session.is_page && attribute.is_empty() {
        Ok(Scene::opening())
    } else {
        exhibit::open(attribute)
    }
}

fn save(state: &mut State) {
    let Some(scene) = state.own_scene() else { return };
    state.notice = match state.session.autosave.save(|| scene.to_json()) {
        Ok(Saved::Simply) => return,
        Ok(Saved::OverOlderWork) => {
            "This browser’s storage was full, so its oldest autosaved scene has made room for this one."
        }
        Err(_) => "This browser’s storage is full, so your work is not autosaved. Export it to keep it.",
    }
    .into();
}

/// Opens a `scene` attribute, or the user's work on it.
fn start(state: &mut State, attribute: String, scene: Scene) -> Result<(), Refusal> {
    let session = &mut state.session;
    let mut kept = None;
    let is_opening = session.is_page && attribute.is_empty();
    if scene.lesson.is_empty() {
        kept = session.autosave.open(&format!("{} {attribute}", session.scope)).map(exhibit::open);
        session.own_start.clone_from(&attribute);
        session.origin.clone_from(&attribute);
    }
    match kept.transpose() {
        Ok(Some(kept)) => load(state, kept),
        unreadable_or_none => {
            load(state, scene);
            begin_playback(state);
            unreadable_or_none?;
        }
    }
    state.session.address = attribute;
    state.document.has_opening_depth = is_opening && state.document.scene().model == Scene::opening().model;
    if state.session.opening == Opening::Fragments {
        begin_playback(state);
    }
    Ok(())
}

/// Has the layers start as the `autoplay` and `fragments` attributes say.
pub fn begin_playback(state: &mut State) {
    let opening = state.session.opening;
    state.playback.set_autoplay(opening == Opening::Autoplay && !state.display.reduced_motion);
    if opening == Opening::Fragments {
        state.playback.go_to_start();
    }
}

/// Replaces the document. The user's own is set aside if the new one is a lesson's.
fn load(state: &mut State, scene: Scene) {
    let (lesson, playback) = (scene.lesson.clone(), Playback::at(scene.view.time));
    state.session.theme = scene.view.theme.or(state.session.theme);
    state.session.address =
        if lesson.is_empty() { state.session.own_start.clone() } else { format!("#{lesson}") };
    let old = std::mem::replace(&mut state.document, Document::new(scene));
    let time = std::mem::replace(&mut state.playback, playback).position();
    let visit = state.session.visit.take();
    // Slow motion is the point of one step, and would only puzzle in the next.
    if visit.is_some() || !lesson.is_empty() {
        state.training.speed = Speed::Full;
    }
    if !lesson.is_empty() {
        let own = visit.map_or(Some((old, time)), |visit| visit.own);
        state.session.visit = Some(Visit { own, first_step: lesson });
        state.tab = Tab::Flow;
    }
}

/// Replaces the user's own scene, as an edit that can be undone.
fn open(state: &mut State, scene: Scene) -> Result<(), Refusal> {
    if !scene.lesson.is_empty() {
        load(state, scene);
        return Ok(());
    }
    leave(state)?;
    state.session.theme = scene.view.theme.or(state.session.theme);
    state.playback = Playback::at(scene.view.time);
    state.document.open(scene);
    Ok(())
}

/// Ends a visit to the lessons, and brings back the user's own scene.
fn leave(state: &mut State) -> Result<(), Refusal> {
    let Some(visit) = state.session.visit.take() else { return Ok(()) };
    state.training.speed = Speed::Full;
    let Some((mut document, time)) = visit.own else {
        let attribute = state.session.own_start.clone();
        let scene = starting_scene(state, &attribute)?;
        let outcome = start(state, attribute, scene);
        state.playback.set_autoplay(false);
        return outcome;
    };
    document.report_loaded();
    state.session.address.clone_from(&state.session.own_start);
    state.document = document;
    state.playback = Playback::at(time);
    Ok(())
}

pub fn read(state: &State, out: &mut Readout) {
    let (lesson, visit) = (step(state), state.session.visit.as_ref());
    let (place, count) = lesson.map_or((0, 0), |(place, _)| (place + 1, steps().len()));
    let name = &state.document.scene().lesson;
    out.present("can-restart", state.session.autosave.has_work() && visit.is_none());
    out.present("in-lesson", lesson.is_some());
    out.present("at-home", lesson.is_none());
    out.present(
        "has-strayed",
        visit.is_some_and(|visit| state.document.can_undo() || visit.first_step != *name),
    );
    let menu = || options(steps().iter().map(|step| (&*step.chapter, &*step.name, &*step.title)));
    out.markup("steps", lesson.map(|_| menu()).unwrap_or_default());
    out.value("lesson", name);
    out.text("place", format!("{place} of {count}"));
    out.attribute("previous-step", "aria-disabled", place == 1);
    out.attribute("next-step", "aria-disabled", place == count);
    out.text("suggestion", lesson.map_or("", |(_, step)| &step.suggestion));
    out.markup("mathematics", lesson.map_or(String::new(), |(_, step)| step.formula.clone()));
}

//! Opening scenes and lectures, and keeping the user's own work safe meanwhile.

use serde::Deserialize;
use serde_json::{Value, json};

use super::marking;
use super::readout::Readout;
use super::staging::{begin_playback, keep_step, leave_for, load, show_step};
use crate::app::session::{Opening, Saved, digest};
use crate::app::state::{Source, State};
use crate::app::view::Playback;
use crate::exhibit;
use crate::scene::{Lecture, Refusal, Scene, SceneOrLecture};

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
    /// A program's scene or lecture. It is not saved, and cannot be undone.
    #[serde(skip)]
    Load(String),
    /// A person's file. A scene is an edit that can be undone.
    #[serde(skip)]
    Open(String),
    /// Discards the autosave, and opens the scene that the figure began with.
    Restart,
    /// Writes the user's work to storage, with the time at which it stands.
    Save,
    /// Ends a visit to a lecture.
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
                let opened = exhibit::open_any(&text)?;
                save(state);
                match opened {
                    SceneOrLecture::Scene(scene) => {
                        state.session.autosave.stand_back();
                        state.session.origin = text;
                        load(state, *scene);
                    }
                    SceneOrLecture::Lecture(lecture) => add_lecture(state, lecture, Source::Program),
                }
            }
            Self::Open(text) => match exhibit::open_any(&text)? {
                SceneOrLecture::Lecture(lecture)
                    if !lecture.student.is_empty() && state.session.has_exercises() =>
                {
                    marking::add(state, "", Ok(text))?;
                }
                SceneOrLecture::Lecture(lecture) => add_lecture(state, lecture, Source::Person),
                SceneOrLecture::Scene(scene) => open(state, *scene)?,
            },
            Self::Restart => {
                let scene = starting_point(state, &state.session.origin)?.into_scene()?;
                open(state, scene)?;
                state.session.autosave.discard();
                begin_playback(state);
            }
            Self::Save => save(state),
            Self::Leave => leave(state)?,
        }
        Ok(())
    }
}

fn add_lecture(state: &mut State, lecture: Lecture, source: Source) {
    keep_step(state);
    let (session, place) = (&mut state.session, lecture.place);
    // A program may load any number of lectures. Each takes the place of the one before, unless a person used it.
    let unused = session.shelf().lectures.iter().position(|open| open.is_spare());
    let mut index = session.shelf.add(lecture, &session.autosave);
    if let Some(unused) = unused {
        session.shelf.lectures.swap_remove(unused);
        index = unused;
    }
    if source == Source::Person {
        session.shelf.lectures[index].autosave.on_edit();
    }
    show_step(state, index, place);
}

/// Opens what the `scene` attribute now names. In the page, Back and Forward come here too.
fn follow_attribute(state: &mut State, attribute: String, page_start: Option<String>) -> Result<(), Refusal> {
    let own = state.session.visit.as_ref().map(|visit| visit.own.is_some());
    if own == Some(true) && attribute == state.session.own_start {
        return leave(state);
    }
    let opened = starting_point(state, &attribute);
    let is_lesson = matches!(&opened, Ok(SceneOrLecture::Scene(scene)) if !scene.lesson.is_empty());
    match page_start {
        // A page that is reloaded in a lesson has the user's own scene behind it again. If that cannot be read, the
        // lesson still opens.
        Some(own_start) if is_lesson && own == Some(false) => {
            let scene = starting_point(state, &own_start).and_then(SceneOrLecture::into_scene);
            _ = scene.and_then(|scene| start(state, own_start, scene));
        }
        // A figure whose very first scene is refused still needs one to show.
        _ if opened.is_err() && state.session.lecture().is_none() => leave(state)?,
        _ => {}
    }
    let outcome = match opened? {
        SceneOrLecture::Scene(scene) => start(state, attribute, *scene),
        SceneOrLecture::Lecture(lecture) => {
            start_lecture(state, attribute, lecture);
            Ok(())
        }
    };
    if !is_lesson {
        follow_bookmark(state);
    }
    outcome
}

/// What a `scene` attribute stands for.
fn starting_point(state: &State, attribute: &str) -> Result<SceneOrLecture, Refusal> {
    if state.session.is_page && attribute.is_empty() {
        Ok(Scene::opening().into())
    } else {
        exhibit::open_any(attribute)
    }
}

fn save(state: &mut State) {
    keep_step(state);
    let own = state.own_scene();
    let session = &mut state.session;
    // Work on the user's own scene is later than any lecture that another tab has open here.
    if session.visit.is_none() && session.autosave.is_due() {
        session.bookmark().discard();
    }
    let shown = session.visit.as_ref().and_then(|visit| visit.lecture);
    // What is on show is saved last, so that a full storage gives up other work for it.
    let lectures = session.shelf.lectures.iter_mut().enumerate();
    let due = lectures.filter(|(index, open)| open.autosave.is_due() && shown != Some(*index));
    let mut outcomes: Vec<_> = due.map(|(_, open)| open.save()).collect();
    outcomes.extend(own.map(|scene| session.autosave.save(|| scene.to_json())));
    outcomes.extend(shown.map(|index| session.shelf.lectures[index].save()));
    if let Some(open) = session.lecture().filter(|open| !open.is_built_in && open.autosave.has_work()) {
        let mut bookmark = session.bookmark();
        bookmark.on_edit();
        outcomes.push(bookmark.save(|| json!({ "id": open.id, "writing": open.is_writing }).to_string()));
    }
    if outcomes.iter().any(Result::is_err) {
        state.notice =
            "This browser’s storage is full, so your work is not autosaved. Export it to keep it.".into();
    } else if outcomes.iter().any(|outcome| matches!(outcome, Ok(Saved::OverOlderWork))) {
        state.notice =
            "This browser’s storage was full, so its oldest autosaved scene has made room for this one."
                .into();
    }
}

/// Returns to the lecture that was on show at this address when the figure was last saved.
fn follow_bookmark(state: &mut State) {
    let Some(Ok(note)) = state.session.bookmark().stored().map(str::parse::<Value>) else { return };
    let Some(index) = state.session.shelf().find(note["id"].as_str().unwrap_or_default()) else { return };
    let address = state.session.address.clone();
    state.session.shelf.lectures[index].is_writing = note["writing"] == true;
    show_step(state, index, state.session.shelf.lectures[index].lecture.place);
    state.session.address = address;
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

/// Opens a `scene` attribute that is a lecture, or the user's work on it.
fn start_lecture(state: &mut State, attribute: String, lecture: Lecture) {
    keep_step(state);
    let session = &mut state.session;
    session.shelf();
    let index = session.shelf.find_or_add(digest(&attribute), lecture, &session.autosave);
    session.shelf.lectures[index].address = Some(attribute);
    show_step(state, index, state.session.shelf.lectures[index].lecture.place);
    if state.session.opening == Opening::Fragments {
        begin_playback(state);
    }
}

/// Replaces the user's own scene, or that of the step being written, as an edit that can be undone.
fn open(state: &mut State, mut scene: Scene) -> Result<(), Refusal> {
    if state.session.lecture().is_some_and(|open| open.is_writing) {
        scene.lesson.clear();
        state.playback = Playback::at(scene.view.time);
        state.document.open(scene);
        state.document.report_lecture();
        return Ok(());
    }
    if !scene.lesson.is_empty() {
        load(state, scene);
        return Ok(());
    }
    leave(state)?;
    state.session.theme = scene.view.theme.or(state.session.theme);
    state.playback = Playback::at(scene.view.time);
    state.document.open(scene);
    state.session.autosave.on_edit();
    Ok(())
}

/// Ends a visit to a lecture, and brings back the user's own scene.
pub fn leave(state: &mut State) -> Result<(), Refusal> {
    keep_step(state);
    if state.session.lecture().is_some() {
        state.session.bookmark().discard();
    }
    let Some(visit) = state.session.visit.take() else { return Ok(()) };
    let Some((document, time)) = visit.own else {
        let attribute = state.session.own_start.clone();
        let scene = starting_point(state, &attribute)?.into_scene()?;
        let outcome = start(state, attribute, scene);
        state.playback.set_autoplay(false);
        state.training.speed = Default::default();
        return outcome;
    };
    leave_for(state, document, time);
    Ok(())
}

pub fn read(state: &State, out: &mut Readout) {
    out.present("can-restart", state.session.autosave.has_work() && state.session.visit.is_none());
}

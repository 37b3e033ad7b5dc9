//! Puts a scene or a lecture's step on the stage, and keeps whatever was there before.

use crate::app::document::Document;
use crate::app::session::{Opening, Shelf, Visit};
use crate::app::state::State;
use crate::app::training::Speed;
use crate::app::view::{Playback, Tab};
use crate::scene::{Lock, Scene};

/// Has the layers start as the `autoplay` and `fragments` attributes say.
pub fn begin_playback(state: &mut State) {
    let opening = state.session.opening;
    state.playback.set_autoplay(opening == Opening::Autoplay && !state.display.reduced_motion);
    if opening == Opening::Fragments {
        state.playback.go_to_start();
    }
}

/// Writes the stage into its lecture, if it is being written or has been worked on.
pub fn keep_step(state: &mut State) {
    let is_touched = state.document.is_touched();
    let is_due =
        state.session.lecture().is_some_and(|open| open.is_writing || is_touched && open.keeps_work());
    if let Some((lecture, open)) = is_due.then(|| state.lecture()).flatten().zip(state.session.lecture_mut())
    {
        open.lecture = lecture;
    }
}

/// Replaces the document. A scene that names a built-in step is shown with that step's words.
pub fn load(state: &mut State, scene: Scene) {
    keep_step(state);
    match Some(&scene.lesson).filter(|name| !name.is_empty()).and_then(|name| Shelf::built_in(name)) {
        Some((index, place)) => {
            let step = &state.session.shelf().lectures[index].lecture.steps[place];
            let is_as_written = Scene { lesson: scene.lesson.clone(), ..step.written().clone() } == scene;
            if is_as_written { show_step(state, index, place) } else { visit(state, index, place, scene) }
        }
        None => {
            if state.session.visit.take().is_some() {
                state.training.speed = Speed::Full;
            }
            state.session.address.clone_from(&state.session.own_start);
            replace_document(state, scene);
        }
    }
}

/// Shows a step of the lecture at this place on the shelf. The caller has kept the step before it.
pub fn show_step(state: &mut State, index: usize, place: usize) {
    let open = &state.session.shelf().lectures[index];
    let step = &open.lecture.steps[place];
    let scene = match (open.is_built_in, open.is_writing) {
        (true, _) => step.lesson_scene(),
        (_, true) => step.written().clone(),
        _ => step.scene.0.clone(),
    };
    visit(state, index, place, scene);
}

/// Shows a scene under the words and the locks of a step. The user's own document is set aside.
pub fn visit(state: &mut State, index: usize, place: usize, scene: Scene) {
    let session = &mut state.session;
    let open = &mut session.shelf.lectures[index];
    open.lecture.place = place;
    session.address = match open.is_built_in {
        true => format!("#{}", open.lecture.step().name),
        false => open.address.as_ref().unwrap_or(&session.own_start).clone(),
    };
    let before = replace_document(state, scene);
    let own = state.session.visit.take().map_or(Some(before), |visit| visit.own);
    state.session.visit = Some(Visit { own, lecture: Some(index), came_from: None, guest: None });
    // Slow motion is the point of one step, and would only puzzle in the next.
    state.training.speed = Speed::Full;
    state.tab = Tab::Flow;
    apply_locks(state);
}

/// The writer of a step may change its target and its model. Training stays locked, or it would solve the exercise.
pub fn apply_locks(state: &mut State) {
    let Some(open) = state.session.lecture() else { return };
    let holds = |lock: &Lock| !open.is_writing || *lock == Lock::Training;
    state.document.set_locks(open.lecture.step().locks.iter().copied().filter(holds).collect());
}

/// Brings back the document that was set aside.
pub fn leave_for(state: &mut State, mut document: Document, time: Option<f64>) {
    document.report_loaded();
    state.training.speed = Speed::Full;
    state.session.address.clone_from(&state.session.own_start);
    state.document = document;
    state.playback = Playback::at(time);
}

/// Gives the document that was there, with its time.
fn replace_document(state: &mut State, scene: Scene) -> (Document, Option<f64>) {
    state.session.theme = scene.view.theme.or(state.session.theme);
    let time = std::mem::replace(&mut state.playback, Playback::at(scene.view.time)).position();
    (std::mem::replace(&mut state.document, Document::new(scene)), time)
}

//! Going through a lecture: its menus, and the words of its step.

use std::sync::Arc;

use serde::Deserialize;

use super::exercise::score_of_work;
use super::marking;
use crate::app::controls::files::scenes;
use crate::app::controls::html::{Html, options};
use crate::app::controls::readout::Readout;
use crate::app::session::{Mode, Origin, RenderedTexts, ShownStep};
use crate::app::state::State;
use crate::app::storage::Cause;
use crate::exhibit::ExhibitInfo;
use crate::scene::markdown::{Surroundings, has_fault, to_html};
use crate::scene::{Lecture, Lock, Refusal, Step, steps, tracks};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LectureAction {
    /// The lecture with this id.
    Lecture(String),
    /// The step that a link names, in the present lecture or else in a track.
    Lesson(String),
    /// The step at this index.
    Step(usize),
    /// Goes this many steps on, or back.
    TurnStep(isize),
    /// Comes back from a hand-in or another step's exhibit, or else puts the step back as it was written.
    StepAgain,
}

impl LectureAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let shown = state.session.shown();
        let (index, count) = shown.map_or((0, 0), |shown| (shown.index, shown.lecture.steps.len()));
        match self {
            Self::Lecture(id) => open(state, &id)?,
            Self::Lesson(name) => match shown.and_then(|shown| shown.lecture.find(&name)) {
                Some(index) => go_to(state, index),
                None => scenes::go_to_lesson(state, &name, None)?,
            },
            Self::Step(_) if count == 0 => return Err("There is no lecture, and so no step.".into()),
            Self::Step(index) if index < count => go_to(state, index),
            Self::Step(index) => {
                return Err(format!("The step must be from 0 to {}, not {index}.", count - 1));
            }
            Self::TurnStep(by) => {
                let next = index.checked_add_signed(by).filter(|&next| next < count);
                if let Some(next) = next.filter(|_| !is_slide(state)) {
                    go_to(state, next);
                }
            }
            Self::StepAgain => match state.session.mode.clone() {
                Mode::Viewing { came_from: Some(at), .. } | Mode::Reviewing { at, .. } => {
                    state.go(Mode::viewing(at))
                }
                Mode::Viewing { at, .. } => state.replace_work(&at, None, Cause::Edit),
                Mode::Own | Mode::Writing(_) => {}
            },
        }
        Ok(())
    }
}

/// Whether the step on show is a slide of a deck, which turns the steps itself.
pub fn is_slide(state: &State) -> bool {
    state.session.shown().is_some_and(|shown| shown.open.origin == Origin::Slide)
}

/// Shows a lecture where it was left. A track that has been finished starts again.
pub fn open(state: &mut State, id: &str) -> Result<(), Refusal> {
    state.save();
    state.session.catch_up();
    state.session.library.close_part(&state.session.store, id);
    let unfinished =
        |track: &Lecture| state.session.place_in(track).filter(|index| index + 1 < track.steps.len());
    let place = tracks().iter().find(|track| track.id == id).map(|track| unfinished(track).unwrap_or(0));
    let open = state.session.library.open(&state.session.store, id)?;
    if !open.has_track_target() {
        open.adopt_target(&state.session.store, &state.session.own.scene.target, Cause::Edit);
    }
    let at = open.position(place.unwrap_or(open.last_index));
    state.go(Mode::viewing(at));
    Ok(())
}

/// Goes to another step of the lecture on show, to write, view or review it as before.
fn go_to(state: &mut State, index: usize) {
    let Some(at) = state.session.shown().map(|shown| shown.open.position(index)) else { return };
    match state.session.mode.clone() {
        Mode::Writing(_) => state.go(Mode::Writing(at)),
        Mode::Reviewing { hand_in, .. } if marking::review(state, hand_in.clone(), Some(index)).is_ok() => {}
        _ => state.go(Mode::viewing(at)),
    }
}

/// Within a track, an exhibit comes with its words. Says whether there is such a step, which it then shows.
pub fn visit_exhibit(state: &mut State, exhibit: &str) -> bool {
    let Some(shown) = state.session.built_in_step() else {
        return false;
    };
    let mut candidates =
        shown.lecture.steps.iter().map(|step| &**step).chain(steps().map(|step| step as &Step));
    let Some(step) = candidates.find(|step| ExhibitInfo::of(&step.scene.scene()).name == exhibit) else {
        return false;
    };
    let came_from = match &state.session.mode {
        Mode::Viewing { came_from: Some(first), .. } => first.clone(),
        _ => shown.position(),
    };
    scenes::go_to_lesson(state, &step.name.clone(), Some(came_from)).is_ok()
}

/// A text of a step as HTML, such as its words or the speaker's notes. `value` gives the first content of each live value.
pub fn html_of(shown: ShownStep, text: &str, value: &dyn Fn(&str) -> String) -> String {
    let has_step = |name: &str| {
        (shown.open.origin != Origin::Slide && shown.lecture.find(name).is_some())
            || Step::named(name).is_some()
    };
    let (definitions, pictures) = (&shown.lecture.definitions_at(shown.index), &shown.step.pictures);
    to_html(text, &Surroundings { has_step: &has_step, value, definitions, pictures })
}

/// A notice of the steps whose text holds something that is not understood, if any does.
pub fn faults_in(lecture: &Lecture) -> Option<String> {
    let mut definitions = lecture.definitions_at(0);
    let mut faulty = Vec::new();
    for (number, step) in (1..).zip(&lecture.steps) {
        let (has_step, value) = (&|_: &str| false, &|_: &str| String::new());
        if has_fault(&to_html(
            &step.text,
            &Surroundings { has_step, value, definitions: &definitions, pictures: &step.pictures },
        )) {
            faulty.push(format!("{number}"));
        }
        definitions.pass(&step.text);
    }
    let steps = match &faulty[..] {
        [] => return None,
        [one] => format!("Step {one} holds"),
        [first @ .., last] if first.len() < 8 => format!("Steps {} and {last} hold", first.join(", ")),
        many => format!("Steps {} and {} more hold", many[..7].join(", "), many.len() - 7),
    };
    Some(format!("{steps} something that is not understood. Press Edit to see what it is."))
}

/// A text of a step, with its live values left for the panels to fill. It is kept until the words of any step
/// change, since those may define its macros, number its equations or be named by its links.
pub fn cached_html(shown: ShownStep, text: &str) -> Html {
    let is_alike = |(a, b): (&Arc<Step>, &Arc<Step>)| {
        Arc::ptr_eq(a, b)
            || (&a.text, &a.notes, &a.title, &a.name, &a.pictures)
                == (&b.text, &b.notes, &b.title, &b.name, &b.pictures)
    };
    let RenderedTexts { steps, html } = &mut *shown.open.rendered.borrow_mut();
    let now = &shown.lecture.steps;
    if steps.len() != now.len() || !steps.iter().zip(now).all(is_alike) {
        html.clear();
    }
    // Only this step and its neighbours stay, since a talk shows two at once and the HTML holds each picture again.
    html.retain(|(index, _), _| index.abs_diff(shown.index) <= 1);
    steps.clone_from(now);
    Html::trusted(
        html.entry((shown.index, text.into()))
            .or_insert_with(|| html_of(shown, text, &|_| String::new()))
            .clone(),
    )
}

/// A built-in step has its name for a value, and any other its number.
fn step_value(shown: ShownStep, index: usize) -> String {
    match shown.open.origin {
        Origin::BuiltIn => shown.lecture.steps[index].name.clone(),
        _ => (index + 1).to_string(),
    }
}

fn step_menu(shown: ShownStep) -> Html {
    options(shown.lecture.steps.iter().enumerate().map(|(index, step)| {
        let mark = if score_of_work(shown, step).is_some_and(|score| score.is_met) { "✓ " } else { "" };
        (step.chapter.as_str(), step_value(shown, index), mark.to_owned() + &shown.lecture.heading(index))
    }))
}

pub fn read(state: &State, out: &mut Readout) {
    let (session, shown) = (&state.session, state.session.shown());
    out.markup("words", shown.map(|shown| cached_html(shown, &shown.step.text)).unwrap_or_default());

    let (number, count) = match shown {
        Some(_) if is_slide(state) => (1, 1),
        Some(shown) => (shown.index + 1, shown.lecture.steps.len()),
        None => (0, 0),
    };
    let is_track = session.built_in_step().is_some();
    out.present("in-lesson", shown.is_some());
    out.present("in-track", is_track);
    out.present("in-own-lecture", shown.is_some_and(|shown| shown.open.is_editable()));
    out.present("has-own-steps", !is_track && count > 1);
    let has_way_back = match &session.mode {
        Mode::Viewing { came_from, .. } => came_from.is_some() || state.document.is_modified,
        Mode::Reviewing { .. } => shown.is_some_and(|shown| shown.open.origin != Origin::HandIn),
        Mode::Own | Mode::Writing(_) => false,
    };
    out.present("has-way-back", has_way_back);

    out.text("lecture-name", shown.map_or("", |shown| shown.lecture.name()));
    out.markup("steps", shown.map(step_menu).unwrap_or_default());
    out.value("lesson", shown.map(|shown| step_value(shown, shown.index)).unwrap_or_default());
    out.text("place", format!("{number} of {count}"));
    out.attribute("previous-step", "aria-disabled", number == 1);
    out.attribute("next-step", "aria-disabled", number == count);
    let locks = [(Lock::Target, "target"), (Lock::Model, "model"), (Lock::Training, "training")];
    let locked = locks.into_iter().filter(|lock| state.document.is_locked(lock.0)).map(|lock| lock.1);
    out.attribute("app", "data-in-lecture", shown.is_some());
    out.attribute("app", "data-locks", Vec::from_iter(locked).join(" "));
}

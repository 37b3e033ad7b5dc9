//! Going through a lecture: its menus, the words of its step, and how near an exercise is to its goal.

use serde::Deserialize;

use super::readout::{Readout, options};
use super::staging::{keep_step, load, show_step};
use crate::app::document::UndoStep;
use crate::app::session::{OpenLecture, Shelf};
use crate::app::state::State;
use crate::exhibit::{ExhibitInfo, counted};
use crate::scene::markdown::{Surroundings, to_html};
use crate::scene::{Goal, Lock, MAX_TITLE, Refusal, Step, steps};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LectureAction {
    /// Opens the lecture that the user was last writing, or else the first track.
    Lessons,
    /// The lecture at this place on the shelf.
    Lecture(usize),
    /// The step that a link names, in the present lecture or else in a track.
    Lesson(String),
    /// The step at this place.
    Step(usize),
    /// Goes this many steps on, or back.
    TurnStep(isize),
    /// Puts the step back as it was written.
    StepAgain,
    /// Puts every step back as it was written.
    ClearWork,
    /// The name that goes on a hand-in.
    Student(String),
    /// Takes up what other tabs have saved, so that work in this one adds to theirs.
    CatchUp,
}

impl LectureAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let lecture = state.session.lecture().map(|open| &open.lecture);
        match self {
            Self::Lessons => Self::Lecture(state.session.last_written.unwrap_or(0)).apply(state)?,
            Self::Lecture(index) => {
                keep_step(state);
                let open =
                    state.session.shelf().lectures.get_mut(index).ok_or("There is no such lecture.")?;
                open.refresh();
                let place = if open.is_built_in { 0 } else { open.lecture.place };
                show_step(state, index, place);
            }
            Self::Lesson(name) => match lecture.and_then(|lecture| lecture.find(&name)) {
                Some(place) => go_to(state, place),
                None => {
                    let step =
                        Step::named(&name).ok_or_else(|| format!("There is no lesson “{name:.60}”."))?;
                    load(state, step.lesson_scene());
                }
            },
            Self::Step(place) => match lecture.ok_or("There is no lecture, and so no step.")?.steps.len() {
                count if place < count => go_to(state, place),
                count => return Err(format!("The step must be from 0 to {}, not {place}.", count - 1)),
            },
            Self::TurnStep(by) => {
                let place = lecture.and_then(|lecture| {
                    lecture.place.checked_add_signed(by).filter(|&place| place < lecture.steps.len())
                });
                place.into_iter().for_each(|place| go_to(state, place));
            }
            Self::StepAgain => step_again(state),
            Self::ClearWork => clear_work(state, |_| true),
            Self::Student(name) => state.session.student = name.chars().take(MAX_TITLE).collect(),
            Self::CatchUp => catch_up(state),
        }
        Ok(())
    }
}

fn catch_up(state: &mut State) {
    let shown = state.session.visit.as_ref().and_then(|visit| visit.lecture);
    for index in 0..state.session.shelf.lectures.len() {
        if state.session.shelf.lectures[index].refresh() && shown == Some(index) {
            show_step(state, index, state.session.shelf.lectures[index].lecture.place);
        }
    }
}

fn go_to(state: &mut State, place: usize) {
    keep_step(state);
    let Some(index) = state.session.visit.as_ref().and_then(|visit| visit.lecture) else { return };
    state.session.shelf.lectures[index].history.close();
    show_step(state, index, place);
    let open = &mut state.session.shelf.lectures[index];
    if open.autosave.has_work() {
        open.autosave.on_view_change();
    }
}

/// Comes back from a hand-in or from a digression, or else clears the work on this step.
fn step_again(state: &mut State) {
    let Some((visit, open)) = state.session.visit.as_ref().zip(state.session.lecture()) else { return };
    match (visit.came_from, open.lecture.place) {
        (Some([index, place]), _) => show_step(state, index, place),
        (_, place) if visit.guest.is_some() => go_to(state, place),
        (_, place) => clear_work(state, |other| other == place),
    }
}

fn clear_work(state: &mut State, is_chosen: impl Fn(usize) -> bool) {
    keep_step(state);
    let Some(index) = state.session.visit.as_ref().and_then(|visit| visit.lecture) else { return };
    let open = &mut state.session.shelf.lectures[index];
    if open.keeps_work() {
        open.history.begin(UndoStep::Single, open.lecture.clone());
    }
    for (_, step) in open.lecture.steps_mut().enumerate().filter(|(place, _)| is_chosen(*place)) {
        step.clear_work();
    }
    let place = open.lecture.place;
    show_step(state, index, place);
    state.document.report_lecture();
}

/// Within a track, an exhibit comes with its words. Says whether there is such a step, which it then shows.
pub fn digress(state: &mut State, exhibit: &str) -> bool {
    let Some(open) = state.session.lecture().filter(|open| open.is_built_in) else { return false };
    let mut candidates =
        open.lecture.steps.iter().map(|step| &**step).chain(steps().map(|step| step as &Step));
    let Some(step) = candidates.find(|step| ExhibitInfo::of(&step.scene.0).name == exhibit) else {
        return false;
    };
    let (scene, place) = (step.lesson_scene(), open.lecture.place);
    let came_from =
        state.session.visit.as_ref().and_then(|visit| visit.came_from.or(Some([visit.lecture?, place])));
    load(state, scene);
    state.session.visit.iter_mut().for_each(|visit| visit.came_from = came_from);
    true
}

/// The step's text as HTML. `value` gives the first content of each live value.
pub fn text_of(open: &OpenLecture, value: &dyn Fn(&str) -> String) -> String {
    let has_step = |name: &str| open.lecture.find(name).is_some() || Shelf::built_in(name).is_some();
    to_html(&open.lecture.step().text, &Surroundings { has_step: &has_step, value })
}

/// The same, with its live values left for the panels to fill. It is kept until the text changes, or the steps
/// that its links can name.
fn cached_text(open: &OpenLecture) -> String {
    let titles = open.lecture.steps.iter().flat_map(|step| ["\n", &step.title]);
    let source = titles.fold(open.lecture.step().text.clone(), |source, title| source + title);
    let mut rendered = open.rendered.borrow_mut();
    if rendered.0 != source {
        *rendered = (source, text_of(open, &|_| String::new()));
    }
    rendered.1.clone()
}

pub fn goal_in_words(Goal { kl, layers }: Goal) -> String {
    let limit = layers.map_or(String::new(), |most| format!(" with at most {}", counted(most, "coupling")));
    format!("KL ≤ {kl}{limit}")
}

fn read_goal(state: &State, out: &mut Readout) {
    let step = state.session.lecture().map(|open| open.lecture.step());
    let goal = step.and_then(|step| step.goal);
    let kl =
        goal.and_then(|_| state.derived.model_kl(&state.document)).map_or(f64::INFINITY, |kl| kl.shown());
    let layers = state.document.stack().couplings().count();
    let is_writing = state.session.lecture().is_some_and(|open| open.is_writing);
    let has_moved =
        step.is_some_and(|step| !is_writing && step.written().target != state.document.scene().target);
    let is_met = goal.is_some_and(|goal| goal.is_met(kl, layers)) && !has_moved;
    let verdict = match goal {
        None => String::new(),
        Some(_) if has_moved => "The goal is for the target as it was. Undo your changes to it.".into(),
        Some(_) if is_met && is_writing => "It starts solved. Lock Training, then reset the flow.".into(),
        Some(_) if is_met => format!("✓ Goal met, at KL {kl:.3}."),
        Some(Goal { layers: Some(most), .. }) if layers > most => {
            format!("KL {:.3}, but with {} too many.", kl.min(999.0), counted(layers - most, "coupling"))
        }
        Some(_) => format!("KL {:.3} so far.", kl.min(999.0)),
    };
    // The bar is logarithmic, and is empty at 200 times the goal.
    let nearness = goal.map_or(0.0, |goal| 1.0 - (kl / goal.kl.max(1e-4)).ln() / 200_f64.ln());
    out.present("has-goal", goal.is_some());
    out.text("goal", goal.map(goal_in_words).unwrap_or_default());
    out.text("verdict", verdict);
    out.attribute("goal", "data-is-met", is_met && !is_writing);
    out.attribute("nearness", "value", format!("{:.2}", nearness.clamp(0.02, 1.0)));
    out.value("student", &state.session.student);
}

pub fn read(state: &State, out: &mut Readout) {
    let (session, open) = (&state.session, state.session.lecture());
    let lecture = open.map(|open| &open.lecture);
    // This comes before every other readout, since the text has places for some of them.
    out.markup("words", open.map(cached_text).unwrap_or_default());

    let (place, count) = lecture.map_or((0, 0), |lecture| (lecture.place + 1, lecture.steps.len()));
    out.present("in-lesson", open.is_some());
    out.present("at-home", open.is_none());
    out.present("in-track", open.is_some_and(|open| open.is_built_in));
    out.present("in-own-lecture", open.is_some_and(|open| !open.is_built_in));
    out.present("is-one-scene", open.is_none_or(|open| open.is_built_in));
    out.text("shared", if open.is_none_or(|open| open.is_built_in) { "scene" } else { "lecture" });
    out.present("has-own-steps", open.is_some_and(|open| !open.is_built_in) && count > 1);
    let is_viewing = open.is_some_and(|open| !open.is_writing);
    let has_work = |step: &Step| step.start.is_some();
    let is_touched = is_viewing && state.document.is_touched();
    let has_strayed = session.visit.as_ref().zip(lecture).is_some_and(|(visit, lecture)| {
        is_touched
            || visit.guest.is_some()
            || visit.came_from.is_some()
            || is_viewing && has_work(lecture.step())
    });
    out.present("has-strayed", has_strayed);
    let own = open.filter(|open| !open.is_built_in);
    out.present(
        "holds-work",
        own.is_some_and(|own| is_touched || own.lecture.steps.iter().any(|step| has_work(step))),
    );

    let shelved = session.shelf.lectures.iter().enumerate().filter(|_| open.is_some());
    let group = |open: &OpenLecture| if open.is_built_in { "" } else { "Yours" };
    out.markup(
        "lectures",
        options(shelved.map(|(index, open)| (group(open), index.to_string(), open.lecture.name()))),
    );
    out.value(
        "lecture",
        session.visit.as_ref().and_then(|visit| visit.lecture).map_or(String::new(), |at| at.to_string()),
    );
    // A built-in step has its name for a value, and any other its number.
    let value = |place: usize| match open.filter(|open| open.is_built_in) {
        Some(open) => open.lecture.steps[place].name.clone(),
        None => (place + 1).to_string(),
    };
    let entries = lecture.into_iter().flat_map(|lecture| {
        (0..count)
            .map(move |place| (lecture.steps[place].chapter.as_str(), value(place), lecture.heading(place)))
    });
    out.markup("steps", options(entries));
    out.value("lesson", place.checked_sub(1).map(value).unwrap_or_default());
    out.text("place", format!("{place} of {count}"));
    out.attribute("previous-step", "aria-disabled", place == 1);
    out.attribute("next-step", "aria-disabled", place == count);
    out.text("guest", session.guest().map_or(String::new(), |name| format!("Handed in by {name}")));
    let locks = [(Lock::Target, "target"), (Lock::Model, "model"), (Lock::Training, "training")];
    let locked = locks.into_iter().filter(|lock| state.document.is_locked(lock.0)).map(|lock| lock.1);
    out.attribute("app", "data-in-lecture", open.is_some());
    out.attribute("app", "data-locks", Vec::from_iter(locked).join(" "));
    read_goal(state, out);
}

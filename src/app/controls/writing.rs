//! Writing a lecture: its steps, their words and their rules, with an undo of its own.

use std::sync::Arc;

use serde::Deserialize;

use super::readout::Readout;
use super::scenes::leave;
use super::staging::{apply_locks, keep_step, show_step};
use crate::app::document::UndoStep::{self, Joined, Single};
use crate::app::session::OpenLecture;
use crate::app::state::State;
use crate::scene::{
    CONTROLS, Goal, Lecture, Lock, MAX_STEPS, MAX_TITLE, Refusal, Scene, Step, StepScene, check_json_size,
    escape_markup,
};

/// The goal of a step that has just been made an exercise.
const FIRST_GOAL: Goal = Goal { kl: 0.05, layers: None };

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WritingAction {
    /// Begins or ends writing in the lecture on show.
    Write,
    /// Adds the scene on the stage to the lecture last written in, or starts one. A built-in step brings its words.
    AddStep,
    /// Starts a lecture from the scene on the stage.
    NewLecture,
    /// Starts a lecture from a copy of the one on show.
    CopyLecture,
    /// Takes the lecture out of storage. It stays on the shelf until the page is closed.
    DeleteLecture,
    DuplicateStep,
    DeleteStep,
    /// By so many places.
    MoveStep(isize),
    LectureTitle(String),
    StepTitle(String),
    StepText(String),
    /// Shows or hides the control at this place of [`CONTROLS`].
    Control(usize, String),
    LockTarget,
    LockModel,
    LockTraining,
    HasGoal,
    GoalKl(f64),
    /// No limit if it is zero.
    GoalLayers(usize),
    UndoWriting,
    RedoWriting,
}

fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|other| *other == item) {
        Some(place) => drop(list.remove(place)),
        None => list.push(item),
    }
}

impl WritingAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Write => write(state),
            Self::AddStep => add_step(state)?,
            Self::NewLecture => {
                start(state, Lecture { steps: vec![present_step(state)], ..Lecture::default() })
            }
            Self::CopyLecture => {
                let Some(mut copy) = state.lecture() else { return Ok(()) };
                copy.steps_mut().for_each(Step::clear_work);
                let title = format!("{} (copy)", copy.name()).chars().take(MAX_TITLE).collect();
                start(state, Lecture { title, student: String::new(), ..copy });
            }
            Self::DeleteLecture => delete(state)?,
            Self::DuplicateStep => rearrange(state, |lecture| {
                let copy = Step { name: String::new(), ..lecture.step().clone() };
                insert(lecture, Arc::new(copy))
            })?,
            Self::DeleteStep => rearrange(state, |lecture| {
                if lecture.steps.len() == 1 {
                    return Err("A lecture needs at least one step.".into());
                }
                lecture.steps.remove(lecture.place);
                lecture.place = lecture.place.min(lecture.steps.len() - 1);
                Ok(())
            })?,
            Self::MoveStep(by) => edit(state, Single, |lecture| {
                let to = lecture.place.saturating_add_signed(by).min(lecture.steps.len() - 1);
                let step = lecture.steps.remove(lecture.place);
                lecture.steps.insert(to, step);
                lecture.place = to;
                Ok(())
            })?,
            Self::LectureTitle(title) => edit(state, Joined("lecture"), |lecture| {
                lecture.title = title.chars().take(MAX_TITLE).collect();
                Ok(())
            })?,
            Self::StepTitle(title) => edit_step(state, Joined("title"), |step| step.title = title)?,
            Self::StepText(text) => edit_step(state, Joined("text"), |step| step.text = text)?,
            Self::Control(place, _) => {
                let (name, _) = CONTROLS.get(place).ok_or("There is no such control.")?;
                edit_step(state, Single, |step| toggle(&mut step.controls, name.to_string()))?;
            }
            Self::LockTarget => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Target))?,
            Self::LockModel => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Model))?,
            Self::LockTraining => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Training))?,
            Self::HasGoal => edit_step(state, Single, |step| step.goal = step.goal.xor(Some(FIRST_GOAL)))?,
            Self::GoalKl(kl) => {
                edit_step(state, Joined("kl"), |step| step.goal = step.goal.map(|goal| Goal { kl, ..goal }))?
            }
            Self::GoalLayers(most) => edit_step(state, Joined("layers"), |step| {
                step.goal = step.goal.map(|goal| Goal { layers: (most > 0).then_some(most), ..goal });
            })?,
            Self::UndoWriting => travel(state, |open, now| open.history.undo(now)),
            Self::RedoWriting => travel(state, |open, now| open.history.redo(now)),
        }
        Ok(())
    }
}

fn shown(state: &State) -> Option<usize> {
    state.session.visit.as_ref()?.lecture
}

/// Shows the lecture's present step afresh, and reports the lecture as changed.
fn reopen(state: &mut State, index: usize) {
    show_step(state, index, state.session.shelf.lectures[index].lecture.place);
    state.document.report_lecture();
}

fn write(state: &mut State) {
    let Some(index) = shown(state).filter(|&index| !state.session.shelf.lectures[index].is_built_in) else {
        return;
    };
    let open = &state.session.shelf.lectures[index];
    // The stage is taken into the writing as it stands, unless it shows an answer or earlier work.
    let step = open.lecture.step();
    let takes_stage =
        !open.is_writing && step.goal.is_none() && (step.start.is_none() || state.document.is_touched());
    if !takes_stage {
        keep_step(state);
    }
    state.session.shelf.lectures[index].is_writing ^= true;
    if takes_stage {
        keep_step(state);
    }
    state.session.last_written = Some(index);
    state.session.shows_marks = false;
    reopen(state, index);
}

/// The scene on the stage as a step. That of a built-in step comes with its words and its rules.
fn present_step(state: &State) -> Arc<Step> {
    let scene = Scene { lesson: String::new(), ..state.saved_scene() };
    let step = match state.session.lecture().filter(|open| open.is_built_in) {
        Some(open) if open.lecture.step().goal.is_some() => {
            return Arc::new(Step {
                scene: StepScene(open.lecture.step().written().clone()),
                start: None,
                ..open.lecture.step().clone()
            });
        }
        Some(open) => Step { chapter: String::new(), ..open.lecture.step().clone() },
        None => Step { title: scene.title.clone(), ..Step::default() },
    };
    Arc::new(Step { scene: StepScene(scene), ..step })
}

fn start(state: &mut State, lecture: Lecture) {
    keep_step(state);
    let session = &mut state.session;
    session.shelf();
    let index = session.shelf.add(lecture, &session.autosave);
    session.shelf.lectures[index].is_writing = true;
    session.last_written = Some(index);
    reopen(state, index);
}

fn add_step(state: &mut State) -> Result<(), Refusal> {
    let step = present_step(state);
    keep_step(state);
    let session = &mut state.session;
    let latest =
        session.shelf().lectures.iter().rposition(|open| !open.is_built_in && open.autosave.has_work());
    let own = shown(state).filter(|&index| !state.session.shelf.lectures[index].is_built_in);
    let Some(index) = own.or(state.session.last_written).or(latest) else {
        start(state, Lecture { steps: vec![step], ..Lecture::default() });
        return Ok(());
    };
    let open = &mut state.session.shelf.lectures[index];
    if own.is_none() {
        open.refresh();
        open.lecture.place = open.lecture.steps.len() - 1;
    }
    change(open, Single, |lecture| insert(lecture, step))?;
    open.is_writing = true;
    state.session.last_written = Some(index);
    reopen(state, index);
    Ok(())
}

/// Puts a step after the present one, and goes to it. A lecture too large to be opened again is refused.
fn insert(lecture: &mut Lecture, step: Arc<Step>) -> Result<(), Refusal> {
    if lecture.steps.len() == MAX_STEPS {
        return Err(format!("A lecture has at most {MAX_STEPS} steps."));
    }
    lecture.place += 1;
    lecture.steps.insert(lecture.place, step);
    check_json_size(&lecture.to_json())
        .map_err(|_| "This lecture is as large as one can be. Start another.".into())
}

fn delete(state: &mut State) -> Result<(), Refusal> {
    let Some(index) = shown(state).filter(|&index| !state.session.shelf.lectures[index].is_built_in) else {
        return Ok(());
    };
    leave(state)?;
    let open = &mut state.session.shelf.lectures[index];
    open.autosave.discard();
    open.is_writing = false;
    state.session.last_written = None;
    Ok(())
}

fn change(
    open: &mut OpenLecture,
    step: UndoStep,
    change: impl FnOnce(&mut Lecture) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut next = open.lecture.clone();
    change(&mut next)?;
    next.step().check()?;
    let before = std::mem::replace(&mut open.lecture, next);
    if !open.history.joins(step) {
        open.history.begin(step, before);
    }
    Ok(())
}

/// Changes the lecture being written, and leaves the stage as it is.
fn edit(
    state: &mut State,
    step: UndoStep,
    edit: impl FnOnce(&mut Lecture) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    keep_step(state);
    let Some(open) = state.session.lecture_mut().filter(|open| open.is_writing) else { return Ok(()) };
    change(open, step, edit)?;
    apply_locks(state);
    state.document.report_lecture();
    Ok(())
}

fn edit_step(state: &mut State, step: UndoStep, change: impl FnOnce(&mut Step)) -> Result<(), Refusal> {
    edit(state, step, |lecture| {
        change(lecture.step_mut());
        Ok(())
    })
}

/// An edit after which another step is on the stage.
fn rearrange(
    state: &mut State,
    change: impl FnOnce(&mut Lecture) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let Some(index) = shown(state).filter(|&index| state.session.shelf.lectures[index].is_writing) else {
        return Ok(());
    };
    edit(state, Single, change)?;
    reopen(state, index);
    Ok(())
}

fn travel(state: &mut State, other: fn(&mut OpenLecture, Lecture) -> Option<Lecture>) {
    keep_step(state);
    let Some(index) = shown(state) else { return };
    let open = &mut state.session.shelf.lectures[index];
    if let Some(lecture) = other(open, open.lecture.clone()) {
        open.lecture = lecture;
        reopen(state, index);
    }
}

fn step_list(lecture: &Lecture) -> String {
    let item = |place: usize| {
        let mark = if lecture.steps[place].goal.is_some() { " <small>exercise</small>" } else { "" };
        format!(
            "<li><button data-do=\"step\" value=\"{place}\">{}{mark}</button>",
            escape_markup(&lecture.heading(place))
        )
    };
    (0..lecture.steps.len()).map(item).collect()
}

pub fn read(state: &State, out: &mut Readout) {
    let open = state.session.lecture().filter(|open| open.is_writing);
    let (lecture, blank) = (open.map(|open| &open.lecture), Step::default());
    let step = lecture.map_or(&blank, Lecture::step);
    out.present("is-writing", open.is_some() && !state.session.shows_marks);
    out.pressed("write", open.is_some());
    out.value("lecture-title", lecture.map_or("", |lecture| &lecture.title));
    out.markup("step-list", lecture.map(step_list).unwrap_or_default());
    out.value("step", lecture.map(|lecture| lecture.place));
    out.attribute("undo-writing", "aria-disabled", !open.is_some_and(|open| open.history.can_undo()));
    out.attribute("redo-writing", "aria-disabled", !open.is_some_and(|open| open.history.can_redo()));
    out.value("step-title", &step.title);
    out.value("step-text", &step.text);
    let button = |(place, (_, label)): (usize, &(&str, &str))| {
        format!("<button data-do=\"control:{place}\">{label}</button>")
    };
    out.markup("step-controls", CONTROLS.iter().enumerate().map(button).collect());
    for (place, (name, _)) in CONTROLS.iter().enumerate() {
        out.pressed(&format!("control:{place}"), step.controls.iter().any(|shown| shown == name));
    }
    for (name, lock) in
        [("lock-target", Lock::Target), ("lock-model", Lock::Model), ("lock-training", Lock::Training)]
    {
        out.pressed(name, step.locks.contains(&lock));
    }
    out.present("locks-training", step.locks.contains(&Lock::Training));
    out.pressed("has-goal", step.goal.is_some());
    out.value("goal-kl", step.goal.unwrap_or(FIRST_GOAL).kl);
    out.value("goal-layers", step.goal.and_then(|goal| goal.layers).unwrap_or(0));
}

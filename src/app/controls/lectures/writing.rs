//! Writing a lecture: its steps, their words and their rules, with an undo of its own.

use std::sync::Arc;

use serde::Deserialize;

use crate::app::controls::html::{Html, html};
use crate::app::controls::readout::Readout;
use crate::app::document::UndoStep::{self, Joined, Single};
use crate::app::session::{Mode, Position};
use crate::app::state::{Included, State};
use crate::scene::{CONTROLS, Goal, Layout, Lecture, Lock, MAX_STEPS, MAX_TITLE, Refusal, SavedScene, Step};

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
    DuplicateStep,
    DeleteStep,
    /// By so many places.
    MoveStep(isize),
    LectureTitle(String),
    StepTitle(String),
    StepText(String),
    StepNotes(String),
    StepLayout(Layout),
    /// Puts a picture in the step's text. `at` counts UTF-16 units, as a text field does.
    #[serde(skip)]
    AddPicture {
        data: String,
        words: String,
        at: usize,
    },
    /// Shows or hides the control at this index of [`CONTROLS`].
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
        Some(index) => drop(list.remove(index)),
        None => list.push(item),
    }
}

impl WritingAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let shown = state.session.shown();
        match self {
            Self::Write => match shown.filter(|shown| shown.open.is_editable()).map(|shown| shown.position())
            {
                Some(at) if state.session.mode.is_writing() => state.go(Mode::viewing(at)),
                Some(at) => state.go(Mode::Writing(at)),
                None => {}
            },
            Self::AddStep => add_step(state)?,
            Self::NewLecture => {
                let steps = vec![present_step(state)];
                start(state, Lecture { steps, ..Lecture::default() }, 0)
            }
            Self::CopyLecture => {
                let (Some(shown), Some(copy)) =
                    (shown, state.shared_lecture(Included { work: false, notes: true }))
                else {
                    return Ok(());
                };
                let title = format!("{} (copy)", copy.lecture.name()).chars().take(MAX_TITLE).collect();
                start(state, Lecture { title, ..copy.lecture }, shown.index);
            }
            Self::DuplicateStep => {
                let Some(shown) = state.session.written() else { return Ok(()) };
                let copy =
                    Step { id: state.session.store.new_id(), name: String::new(), ..Step::clone(shown.step) };
                insert(state, &shown.lecture.id.clone(), shown.index + 1, Arc::new(copy))?;
            }
            Self::DeleteStep => edit(state, Single, |lecture, index| {
                if lecture.steps.len() == 1 {
                    return Err("A lecture needs at least one step.".into());
                }
                lecture.steps.remove(index);
                Ok(())
            })?,
            Self::MoveStep(by) => edit(state, Single, |lecture, index| {
                let step = lecture.steps.remove(index);
                lecture.steps.insert(index.saturating_add_signed(by).min(lecture.steps.len()), step);
                Ok(())
            })?,
            Self::LectureTitle(title) => edit(state, Joined("lecture"), |lecture, _| {
                lecture.title = title.chars().take(MAX_TITLE).collect();
                Ok(())
            })?,
            Self::StepTitle(title) => edit_step(state, Joined("title"), |step| step.title = title)?,
            Self::StepText(text) => edit_step(state, Joined("text"), |step| step.text = text)?,
            Self::StepNotes(notes) => edit_step(state, Joined("notes"), |step| step.notes = notes)?,
            Self::StepLayout(layout) => edit_step(state, Single, |step| step.layout = layout)?,
            Self::AddPicture { data, words, at } => {
                state.session.written().ok_or("Press Edit to put a picture in a step’s text.")?;
                edit_step(state, Single, |step| add_picture(step, &data, &words, at))?
            }
            Self::Control(index, _) => {
                let (name, _) = CONTROLS.get(index).ok_or("There is no such control.")?;
                edit_step(state, Single, |step| toggle(&mut step.controls, name.to_string()))?;
            }
            Self::LockTarget => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Target))?,
            Self::LockModel => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Model))?,
            Self::LockTraining => edit_step(state, Single, |step| toggle(&mut step.locks, Lock::Training))?,
            Self::HasGoal => edit_step(state, Single, |step| {
                step.goal = step.goal.xor(Some(FIRST_GOAL));
                if step.goal.is_some() {
                    step.scene = Arc::new(step.scene.unsolved());
                }
            })?,
            Self::GoalKl(kl) => {
                edit_step(state, Joined("kl"), |step| step.goal = step.goal.map(|goal| Goal { kl, ..goal }))?
            }
            Self::GoalLayers(most) => edit_step(state, Joined("layers"), |step| {
                step.goal = step.goal.map(|goal| Goal { layers: (most > 0).then_some(most), ..goal });
            })?,
            Self::UndoWriting => undo_or_redo(state, true),
            Self::RedoWriting => undo_or_redo(state, false),
        }
        Ok(())
    }
}

fn add_picture(step: &mut Step, data: &str, words: &str, at: usize) {
    step.pictures.keep_named(&[&step.text, &step.notes]);
    let words = words.replace(|letter: char| !letter.is_alphanumeric(), " ");
    let picture = format!("![{:.60}]({})", words.trim(), step.pictures.add(data));
    // It goes after the cursor's line, so that it parts no word or formula in it.
    let cursor = String::from_utf16_lossy(&Vec::from_iter(step.text.encode_utf16().take(at))).len();
    let mut breaks = step.text.match_indices('\n').map(|(index, _)| index);
    let (before, after) = step.text.split_at(breaks.find(|&end| end >= cursor).unwrap_or(step.text.len()));
    let parts = [before.trim_end(), &picture, after.trim_start_matches('\n')];
    step.text = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n");
}

/// The scene on the stage as a new step. That of a built-in step comes with its words and its rules.
fn present_step(state: &mut State) -> Arc<Step> {
    // Its builds come along too, and start from the scene, so the stage goes back to where they start.
    if state.session.built_in_step().is_some_and(|shown| shown.step.goal.is_none()) {
        state.go_to_press(0, true);
    }
    // The stage of an exercise may hold its solution.
    let is_exercise = state.session.shown().is_some_and(|shown| shown.step.goal.is_some());
    let scene = SavedScene { lesson: String::new(), ..state.saved_scene() };
    let scene = Arc::new(if is_exercise { scene.unsolved() } else { scene });
    let step = match state.session.built_in_step() {
        Some(shown) if shown.step.goal.is_some() => Step::clone(shown.step),
        Some(shown) => Step { chapter: String::new(), scene, ..Step::clone(shown.step) },
        None => Step { title: scene.title.clone(), scene, ..Step::default() },
    };
    Arc::new(Step { id: state.session.store.new_id(), ..step })
}

/// Begins to write a new lecture, at the step with this index.
fn start(state: &mut State, lecture: Lecture, index: usize) {
    let at = state.session.library.add(&state.session.store, lecture).position(index);
    state.go(Mode::Writing(at));
}

/// Adds the stage after the step on show, or else at the end of the lecture that was last written in.
fn add_step(state: &mut State) -> Result<(), Refusal> {
    let step = present_step(state);
    if let Some(shown) = state.session.shown().filter(|shown| shown.open.is_editable()) {
        return insert(state, &shown.lecture.id.clone(), shown.index + 1, step);
    }
    state.save();
    state.session.catch_up();
    let (library, store) = (&mut state.session.library, &state.session.store);
    let authored = store.lectures().into_iter().filter(|listed| listed.header.authored);
    let mut ids = authored.map(|listed| listed.key.name().to_owned());
    match ids.find(|id| library.open(store, id).is_ok_and(|open| open.is_editable())) {
        Some(id) => insert(state, &id, MAX_STEPS, step)?,
        None => start(state, Lecture { steps: vec![step], ..Lecture::default() }, 0),
    }
    Ok(())
}

/// Puts a step at an index of a lecture, or at its end, and goes there to write it.
fn insert(state: &mut State, lecture: &str, index: usize, step: Arc<Step>) -> Result<(), Refusal> {
    let (at, store) = (Position { lecture: lecture.into(), step: step.id.clone() }, &state.session.store);
    state.session.library.open(store, lecture)?.edit(store, Single, |lecture| {
        if lecture.steps.len() == MAX_STEPS {
            return Err(format!("A lecture has at most {MAX_STEPS} steps."));
        }
        lecture.steps.insert(index.min(lecture.steps.len()), step);
        Ok(())
    })?;
    state.go(Mode::Writing(at));
    Ok(())
}

/// Changes the lecture being written. `change` is given the index of the step on show.
fn edit(
    state: &mut State,
    step: UndoStep,
    change: impl FnOnce(&mut Lecture, usize) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let Some((open, store)) = state.session.written_mut() else { return Ok(()) };
    let index = open.last_index;
    open.edit(store, step, |lecture| change(lecture, index))?;
    state.document.report_lecture();
    Ok(())
}

pub fn edit_step(state: &mut State, step: UndoStep, change: impl FnOnce(&mut Step)) -> Result<(), Refusal> {
    edit(state, step, |lecture, index| {
        change(Arc::make_mut(&mut lecture.steps[index]));
        lecture.steps[index].check()
    })
}

/// Undoes or redoes in the lecture being written, and shows the step that this changes.
fn undo_or_redo(state: &mut State, is_undo: bool) {
    let Some(mode) = state
        .session
        .written_mut()
        .and_then(|(open, store)| open.undo_or_redo(store, is_undo))
        .map(Mode::Writing)
    else {
        return;
    };
    if mode != state.session.mode {
        state.go(mode);
    }
    state.document.report_lecture();
}

fn step_list(lecture: &Lecture) -> Html {
    let item = |index: usize| {
        let mark = lecture.steps[index].goal.map(|_| html!(" <small>exercise</small>")).unwrap_or_default();
        let heading = lecture.heading(index);
        html!("<li><button data-do=\"step\" value=\"{index}\">{heading}{mark}</button>", index, heading, mark)
    };
    (0..lecture.steps.len()).map(item).collect()
}

pub fn read(state: &State, out: &mut Readout) {
    let (shown, blank) = (state.session.written(), Step::default());
    let (open, lecture) = shown.map(|shown| (shown.open, shown.lecture)).unzip();
    let step = shown.map_or(&blank, |shown| shown.step);
    out.present("is-writing", open.is_some());
    out.pressed("write", open.is_some());
    out.value("lecture-title", lecture.map_or("", |lecture| &lecture.title));
    out.markup("step-list", lecture.map(step_list).unwrap_or_default());
    out.value("step", shown.map(|shown| shown.index));
    out.attribute("undo-writing", "aria-disabled", !open.is_some_and(|open| open.history().can_undo()));
    out.attribute("redo-writing", "aria-disabled", !open.is_some_and(|open| open.history().can_redo()));
    out.value("step-title", &step.title);
    out.value("step-text", &step.text);
    out.value("step-notes", &step.notes);
    out.value("step-layout", step.layout);
    let button = |(index, (_, label)): (usize, &(&str, &str))| {
        html!("<button data-do=\"control:{index}\">{label}</button>", index, label)
    };
    out.markup("step-controls", CONTROLS.iter().enumerate().map(button).collect());
    for (index, (name, _)) in CONTROLS.iter().enumerate() {
        out.pressed(&format!("control:{index}"), step.controls.iter().any(|shown| shown == name));
    }
    for (name, lock) in
        [("lock-target", Lock::Target), ("lock-model", Lock::Model), ("lock-training", Lock::Training)]
    {
        out.pressed(name, step.locks.contains(&lock));
    }
    out.pressed("has-goal", step.goal.is_some());
    out.value("goal-kl", step.goal.unwrap_or(FIRST_GOAL).kl);
    out.value("goal-layers", step.goal.and_then(|goal| goal.layers).unwrap_or(0));
}

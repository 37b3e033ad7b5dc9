//! An exercise as its student sees it: how near the goal is, and handing in.

use std::sync::Arc;

use serde::Deserialize;

use crate::app::controls::html::{Html, html};
use crate::app::controls::readout::Readout;
use crate::app::derived::Derived;
use crate::app::document::Document;
use crate::app::session::{Mode, Position, Score, ShownStep};
use crate::app::state::State;
use crate::app::storage::Cause;
use crate::app::training::Speed;
use crate::exhibit::{self, counted};
use crate::scene::{Goal, HandIn, Lock, MAX_TITLE, Refusal, Step};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExerciseAction {
    /// The name that goes on a hand-in.
    Student(String),
    /// Brings on the next exercise that was left in the middle of training, or returns once there is none.
    FinishExercises,
    /// Returns from those exercises without waiting.
    StopFinishing,
    /// Makes the answers of the hand-in on show the viewer's own work.
    RestoreShown,
    /// The same for the text of a hand-in.
    #[serde(skip)]
    Restore(String),
}

impl ExerciseAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match (self, state.session.mode.clone()) {
            (Self::Student(name), _) => {
                state.session.set_student(&String::from_iter(name.chars().take(MAX_TITLE)))
            }
            (Self::FinishExercises, _) if is_training(state) => state.training.speed = Speed::Full,
            (Self::FinishExercises, Mode::Viewing { at, came_from }) => {
                match (unfinished(state), came_from) {
                    (Some(next), came_from) => {
                        state.go(Mode::Viewing { at: next, came_from: came_from.or(Some(at)) })
                    }
                    (None, Some(first)) => state.go(Mode::viewing(first)),
                    (None, None) => {}
                }
            }
            (Self::StopFinishing, Mode::Viewing { came_from: Some(first), .. }) => {
                state.go(Mode::viewing(first))
            }
            (Self::RestoreShown, Mode::Reviewing { hand_in, .. }) => restore(state, &hand_in)?,
            (Self::Restore(text), _) => {
                restore(state, &exhibit::open_any(&text)?.hand_in().ok_or(HandIn::NONE)?)?
            }
            _ => {}
        }
        Ok(())
    }
}

fn restore(state: &mut State, hand_in: &HandIn) -> Result<(), Refusal> {
    let shown = state.session.shown().ok_or("First open the lecture that this hand-in was made for.")?;
    let answer =
        |(index, _)| Some((shown.open.position(index), hand_in.answer(shown.lecture, index)?.clone()));
    let (answers, at) = (Vec::from_iter(shown.lecture.exercises().filter_map(answer)), shown.position());
    if answers.is_empty() {
        return Err(format!(
            "This hand-in was made for “{}”, and has none of these exercises.",
            hand_in.answers.name()
        ));
    }
    for (at, answer) in answers {
        state.replace_work(&at, Some(answer), Cause::Edit);
    }
    state.session.set_student(&hand_in.student);
    state.session.hide_gradebook();
    state.go(Mode::viewing(at));
    Ok(())
}

fn is_training(state: &State) -> bool {
    state.training.has_job() && state.training.is_awaited() && state.training.would_continue(&state.document)
}

/// An exercise other than the one on show, whose training would go on if it were on the stage.
fn unfinished(state: &State) -> Option<Position> {
    let shown = state.session.shown().filter(|_| state.training.is_automatic())?;
    let would_train = |&(index, step): &(usize, &Arc<Step>)| {
        shown.open.work(&step.id).is_some_and(|work| {
            let is_held =
                work.training.paused || !work.bypassed.is_empty() || step.locks.contains(&Lock::Training);
            index != shown.index
                && !work.target.shapes.is_empty()
                && !is_held
                && (work.training.unfinished || work.weights.is_none())
                && Derived::coarse(&Document::new(work)).exhibit().shows_model()
        })
    };
    shown.lecture.exercises().find(would_train).map(|(index, _)| shown.open.position(index))
}

/// The hand-in, unless it still waits for training or for a name.
pub fn finished_hand_in(state: &State) -> Result<HandIn, &'static str> {
    let is_visiting = matches!(state.session.mode, Mode::Viewing { came_from: Some(_), .. });
    match state.hand_in() {
        None => Err("There is no work to hand in."),
        Some(_) if is_visiting || is_training(state) || unfinished(state).is_some() => {
            Err("Waiting for training to finish…")
        }
        Some(hand_in) if hand_in.student.is_empty() => Err("Type your name first."),
        Some(hand_in) => Ok(hand_in),
    }
}

pub fn goal_in_words(Goal { kl, layers }: Goal) -> String {
    let limit = layers.map_or(String::new(), |most| format!(" with at most {}", counted(most, "coupling")));
    format!("KL ≤ {kl}{limit}")
}

/// A score as a table shows it.
pub fn score_markup(score: Score) -> Html {
    let (sign, kl) = (if score.is_met { "✓" } else { "✗" }, format!("{:.3}", score.kl.min(999.0)));
    html!("<span>{sign} {kl}</span> ({layers})", sign, kl, layers = score.layers)
}

/// The score of the viewer's work on a step, if they have any.
pub fn score_of_work(shown: ShownStep, step: &Arc<Step>) -> Option<Score> {
    shown.open.score(step, shown.open.work(&step.id)?)
}

fn verdict(goal: Goal, score: Score) -> String {
    let kl = format!("KL {:.3}", score.kl.min(999.0));
    match goal.layers.filter(|&most| score.layers > most) {
        _ if score.is_met => format!("✓ Goal met, at {kl}."),
        _ if score.breaks_lock => format!("{kl}, but with other layers than are allowed."),
        _ if score.has_other_target => format!("{kl} for the target as it was set. Undo your changes to it."),
        Some(most) => format!("{kl}, but with {} too many.", counted(score.layers - most, "coupling")),
        None => format!("{kl} so far."),
    }
}

/// Each exercise with what would be handed in for it.
fn hand_in_list(state: &State, shown: ShownStep) -> Html {
    let row = |(index, step): (usize, &Arc<Step>)| {
        let score = match index == shown.index {
            true => shown.open.score(step, &state.staged.scene),
            false => score_of_work(shown, step),
        };
        let cell = score.map_or(html!("<td>Not started"), |score| {
            html!("<td data-is-met=\"{is_met}\">{score}", is_met = score.is_met, score = score_markup(score))
        });
        html!("<tr><th scope=\"row\">{heading}{cell}", heading = shown.lecture.heading(index), cell)
    };
    shown.lecture.exercises().map(row).collect()
}

pub fn read(state: &State, out: &mut Readout) {
    let session = &state.session;
    let shown = session.shown().filter(|shown| shown.step.goal.is_some());
    let goal = shown.and_then(|shown| shown.step.goal);
    // While its author drags the target, an exercise would be measured again at every move.
    let is_settled = !(session.mode.is_writing() && state.editor.is_dragging());
    let score =
        shown.filter(|_| is_settled).and_then(|shown| shown.open.score(shown.step, &state.staged.scene));
    let (is_met, is_viewing) =
        (score.is_some_and(|score| score.is_met), matches!(session.mode, Mode::Viewing { .. }));
    let words = goal.zip(score).map(|(goal, score)| verdict(goal, score)).unwrap_or_default();
    // The bar is logarithmic, and is empty at 200 times the goal.
    let nearness =
        goal.zip(score).map_or(0.0, |(goal, score)| 1.0 - (score.kl / goal.kl.max(1e-4)).ln() / 200_f64.ln());
    out.present("has-goal", goal.is_some());
    out.text("goal", goal.map(goal_in_words).unwrap_or_default());
    out.text("verdict", words);
    out.attribute("goal", "data-is-met", is_met);
    out.attribute("nearness", "value", format!("{:.2}", nearness.clamp(0.02, 1.0)));
    out.present("writes-exercise", goal.is_some() && session.mode.is_writing());
    out.present("can-hand-in", is_viewing);

    let handed_in = shown.filter(|_| is_viewing);
    out.markup("hand-in-list", handed_in.map(|shown| hand_in_list(state, shown)).unwrap_or_default());
    out.value("student", handed_in.map(|_| session.student()).unwrap_or_default());
    let student =
        if let Mode::Reviewing { hand_in, .. } = &session.mode { Some(&hand_in.student) } else { None };
    out.present("is-reviewing", student.is_some());
    out.text("handed-in-by", student.map(|name| format!("Handed in by {name}")).unwrap_or_default());
}

//! The table of a class's hand-ins, and looking at one of them.

use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use super::exercise::score_markup;
use crate::app::controls::html::{Html, html};
use crate::app::controls::readout::Readout;
use crate::app::session::{Gradebook, Mode, Origin, Row};
use crate::app::state::State;
use crate::app::storage::Store;
use crate::exhibit::{counted, grouped};
use crate::scene::{HandIn, Refusal, SavedScene, Scene, Step, Subject, tracks};

/// The table shows this many rows at a time, so that drawing it takes no longer for a large class.
const PAGE: usize = 100;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkingAction {
    /// A file's name or a link's number, and its text or why that could not be read.
    #[serde(skip)]
    Mark(String, Result<String, Refusal>),
    /// Scores one of the stored hand-ins that have no row yet.
    ScoreNext,
    /// Shows the table, or puts it away.
    Marks,
    /// Goes this many pages of the table on, or back.
    TurnMarks(isize),
    ClearMarks,
    /// Shows the flow in this row and column.
    ShowHandIn([usize; 2]),
}

impl MarkingAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Mark(source, text) => add(state, &source, text.as_deref().map_err(Clone::clone))?,
            Self::ScoreNext => state
                .session
                .gradebook
                .iter_mut()
                .for_each(|gradebook| gradebook.score_next(&state.session.store)),
            Self::Marks if state.session.shown_gradebook().is_some() => state.session.hide_gradebook(),
            Self::Marks => _ = open_table(state)?,
            Self::TurnMarks(by) => {
                let (gradebook, _) = open_table(state)?;
                let last = gradebook.rows.len().saturating_sub(1) / PAGE;
                gradebook.page = gradebook.page.map(|page| page.saturating_add_signed(by).min(last));
            }
            Self::ClearMarks => {
                let (gradebook, store) = open_table(state)?;
                gradebook.clear(store);
            }
            Self::ShowHandIn([row, column]) => {
                let (gradebook, store) = open_table(state)?;
                let (index, _) =
                    gradebook.lecture().exercises().nth(column).ok_or("There is no such exercise.")?;
                let hand_in = gradebook.hand_in(store, row)?;
                review(state, hand_in, Some(index))?;
            }
        }
        Ok(())
    }
}

pub fn add(state: &mut State, source: &str, text: Result<&str, Refusal>) -> Result<(), Refusal> {
    let (gradebook, store) = open_table(state)?;
    gradebook.add(store, source, text)?;
    // The table is reached through its lecture, which must therefore be stored too.
    state.session.shown_mut().into_iter().for_each(|(open, store)| open.keep(store));
    Ok(())
}

fn open_table(state: &mut State) -> Result<(&mut Gradebook, &Store), Refusal> {
    const NO_EXERCISES: &str = "To mark hand-ins, first open the lecture that has their exercises.";
    let shown = state.session.shown().filter(|shown| shown.open.can_mark()).ok_or(NO_EXERCISES)?;
    if state.session.mode.is_writing() {
        state.go(Mode::viewing(shown.position()));
    }
    state.session.open_gradebook().ok_or(NO_EXERCISES.into())
}

/// Shows a student's answer to an exercise of the lecture on show, or else their first, before that lecture's target.
pub fn review(
    state: &mut State,
    hand_in: impl Into<Rc<HandIn>>,
    index: Option<usize>,
) -> Result<(), Refusal> {
    const NO_ANSWER: &str = "This hand-in has no such flow.";
    let (hand_in, shown) = (hand_in.into(), state.session.shown().ok_or(NO_ANSWER)?);
    let asked = shown.lecture.exercises().filter(|exercise| index.is_none_or(|index| exercise.0 == index));
    let answered = |(index, step)| Some((index, step, hand_in.answer(shown.lecture, index)?));
    let (index, step, answer): (_, &Arc<Step>, _) = { asked }.find_map(answered).ok_or(NO_ANSWER)?;
    let scene = Scene { target: step.scene.target.clone(), subject: Subject::default(), ..answer.scene() };
    let mut saved = SavedScene { weights: Some(answer.stack()), ..scene.into() };
    saved.view.theme = None;
    state.go(Mode::Reviewing { at: shown.open.position(index), hand_in, answer: Arc::new(saved) });
    Ok(())
}

/// Shows a hand-in in the lecture that it was made for, or by itself if this browser does not have that.
pub fn review_alone(state: &mut State, hand_in: HandIn) -> Result<(), Refusal> {
    let (library, store, answers) = (&mut state.session.library, &state.session.store, &hand_in.answers);
    if answers.exercises().next().is_none() {
        return Err("This hand-in holds no exercise.".into());
    }
    // An older hand-in has no id of its lecture, so the title must serve.
    let tracks = tracks().iter().map(|track| (track.id.clone(), track.title.clone()));
    let stored = store.lectures().into_iter().map(|listed| (listed.key.name().into(), listed.header.title));
    let namesakes = tracks.chain(stored).filter(|(_, title)| *title == answers.title).map(|(id, _)| id);
    let found = [answers.id.clone()].into_iter().chain(namesakes).find_map(|id| {
        library.close_part(store, &id);
        let open = library.open(store, &id).ok().filter(|open| open.origin != Origin::HandIn)?;
        let (index, _) =
            open.lecture().exercises().find(|(index, _)| hand_in.answer(open.lecture(), *index).is_some())?;
        Some(open.position(index))
    });
    let at = match found {
        Some(at) => at,
        None if library.get(&answers.id).is_some_and(|open| open.origin != Origin::HandIn) => {
            return Err(format!("“{}” no longer has the exercises of this hand-in.", answers.name()));
        }
        None => library.receive_part(store, answers.clone(), Origin::HandIn).position(0),
    };
    state.go(Mode::viewing(at));
    review(state, hand_in, None)
}

fn row_markup((index, row): (usize, &Row)) -> Html {
    let button = |column: usize, words: Html| {
        html!(
            "<button class=\"link\" data-do=\"show-hand-in\" value=\"[{index},{column}]\">{words}</button>",
            index,
            column,
            words
        )
    };
    let name = html!("{name}", name = row.name);
    let first = row.scores.iter().position(Option::is_some);
    let mut markup = html!(
        "<tr><th scope=\"row\">{name}",
        name = first.map_or(name.clone(), |column| button(column, name))
    );
    for (column, score) in row.scores.iter().enumerate() {
        markup += score.map_or(html!("<td>–"), |score| {
            html!(
                "<td data-is-met=\"{is_met}\">{score}",
                is_met = score.is_met,
                score = button(column, score_markup(score))
            )
        });
    }
    if !row.notes.is_empty() {
        let (columns, notes) = (row.scores.len() + 1, row.notes.join(" "));
        markup += html!("<tr><td class=\"note\" colspan=\"{columns}\"><p>{notes}</p>", columns, notes);
    }
    markup
}

fn table(gradebook: &Gradebook, first: usize) -> Html {
    let lecture = gradebook.lecture();
    let heading = |(index, _)| html!("<th scope=\"col\">{heading}", heading = lecture.heading(index));
    let headings: Html = lecture.exercises().map(heading).collect();
    let rows: Html = gradebook.rows.iter().enumerate().skip(first).take(PAGE).map(row_markup).collect();
    html!("<tr><th scope=\"col\">Name{headings}{rows}", headings, rows)
}

fn summary(gradebook: &Gradebook) -> String {
    let count = counted(gradebook.rows.len() + gradebook.waiting(), "hand-in");
    if gradebook.waiting() > 0 {
        return format!("Scoring {count}…");
    }
    let meets_all = |row: &&Row| row.scores.iter().all(|score| score.is_some_and(|score| score.is_met));
    format!("{count}, of which {} met every goal.", grouped(gradebook.rows.iter().filter(meets_all).count()))
}

pub fn read(state: &State, out: &mut Readout) {
    let gradebook = state.session.shown_gradebook();
    let filled = gradebook.filter(|gradebook| gradebook.rows.len() + gradebook.waiting() > 0);
    let (count, first) =
        gradebook.map_or((0, 0), |gradebook| (gradebook.rows.len(), gradebook.page.unwrap_or(0) * PAGE));
    out.present("can-mark", state.session.shown().is_some_and(|shown| shown.open.can_mark()));
    out.present("shows-marks", gradebook.is_some());
    out.pressed("marks", gradebook.is_some());
    out.present("has-marks", filled.is_some());
    out.present("has-all-marks", filled.is_some_and(|gradebook| gradebook.waiting() == 0));
    out.text("marked", filled.map(summary).unwrap_or_default());
    out.present("has-pages-of-marks", count > PAGE);
    out.text("page-of-marks", format!("{} to {}", grouped(first + 1), grouped(count.min(first + PAGE))));
    out.markup("marks", filled.map(|gradebook| table(gradebook, first)).unwrap_or_default());
}

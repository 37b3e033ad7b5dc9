//! The table of a class's hand-ins.

use serde::Deserialize;

use super::readout::Readout;
use super::staging::{keep_step, visit};
use crate::app::session::{Marks, Row};
use crate::app::state::State;
use crate::exhibit::counted;
use crate::scene::{Lock, Refusal, escape_markup};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkingAction {
    /// A file's name or a link's number, and its text or why that could not be read.
    #[serde(skip)]
    Mark(String, Result<String, Refusal>),
    /// Shows the table, or puts it away.
    Marks,
    ClearMarks,
    /// Shows the flow in this row and column.
    ShowHandIn([usize; 2]),
}

impl MarkingAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Mark(source, text) => add(state, &source, text)?,
            Self::Marks if state.session.shows_marks => state.session.shows_marks = false,
            Self::Marks => _ = open_table(state)?,
            Self::ClearMarks => open_table(state)?.rows.clear(),
            Self::ShowHandIn([row, column]) => {
                let marks = open_table(state)?;
                let (place, scene) = marks.flow(row, column).ok_or("This hand-in has no such flow.")?;
                let name = marks.rows[row].name.clone();
                let Some(index) = state.session.visit.as_ref().and_then(|visit| visit.lecture) else {
                    return Ok(());
                };
                visit(state, index, place, scene);
                state.document.set_locks(vec![Lock::Target, Lock::Model, Lock::Training]);
                state.session.visit.iter_mut().for_each(|visit| visit.guest = Some(name.clone()));
            }
        }
        Ok(())
    }
}

pub fn add(state: &mut State, source: &str, text: Result<String, Refusal>) -> Result<(), Refusal> {
    open_table(state)?.add(source, text)
}

/// Shows the table. If the exercises have changed since it was made, its hand-ins are to be dropped again.
fn open_table(state: &mut State) -> Result<&mut Marks, Refusal> {
    keep_step(state);
    let open = state.session.lecture().filter(|_| state.session.has_exercises());
    let lecture =
        open.ok_or("To mark hand-ins, first open the lecture that has their exercises.")?.lecture.clone();
    let session = &mut state.session;
    session.shows_marks = true;
    session.marks.take_if(|marks| !marks.suit(&lecture));
    let marks = session.marks.get_or_insert_with(|| Marks::new(lecture.clone()));
    // Its steps may have been put in another order.
    marks.lecture = lecture;
    Ok(marks)
}

fn row_markup((index, row): (usize, &Row)) -> String {
    let button = |column: usize, words: &str| {
        format!(
            "<button class=\"link\" data-do=\"show-hand-in\" value=\"[{index},{column}]\">{words}</button>"
        )
    };
    let name = escape_markup(&row.name);
    let first = row.scores.iter().position(Option::is_some);
    let mut markup =
        format!("<tr><th scope=\"row\">{}", first.map_or(name.clone(), |column| button(column, &name)));
    for (column, score) in row.scores.iter().enumerate() {
        markup += &score.map_or("<td>–".into(), |score| {
            let words = format!(
                "<span>{} {:.3}</span> ({})",
                if score.is_met { "✓" } else { "✗" },
                score.kl.min(999.0),
                score.layers
            );
            format!("<td data-is-met=\"{}\">{}", score.is_met, button(column, &words))
        });
    }
    if !row.notes.is_empty() {
        markup += &format!(
            "<tr><td class=\"note\" colspan=\"{}\"><p>{}</p>",
            row.scores.len() + 1,
            escape_markup(&row.notes.join(" "))
        );
    }
    markup
}

fn table(marks: &Marks) -> String {
    let heading =
        |(place, _, _)| format!("<th scope=\"col\">{}", escape_markup(&marks.lecture.heading(place)));
    let headings: String = marks.lecture.exercises().map(heading).collect();
    marks
        .rows
        .iter()
        .enumerate()
        .map(row_markup)
        .fold(format!("<tr><th scope=\"col\">Name{headings}"), |all, row| all + &row)
}

pub fn read(state: &State, out: &mut Readout) {
    let marks =
        state.session.marks.as_ref().filter(|_| state.session.shows_marks && state.session.has_exercises());
    let rows = marks.map_or(&[][..], |marks| &marks.rows);
    let complete =
        rows.iter().filter(|row| row.scores.iter().all(|score| score.is_some_and(|score| score.is_met)));
    out.present("can-mark", state.session.has_exercises());
    out.present("shows-marks", marks.is_some());
    out.pressed("marks", marks.is_some());
    out.present("has-marks", !rows.is_empty());
    out.text(
        "marked",
        format!("{}, of which {} met every goal.", counted(rows.len(), "hand-in"), complete.count()),
    );
    out.markup("marks", marks.filter(|_| !rows.is_empty()).map(table).unwrap_or_default());
}

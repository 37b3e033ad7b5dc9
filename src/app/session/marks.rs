//! A class's hand-ins, each scored from its weights against the lecturer's own targets and goals.

use std::rc::Rc;

use crate::app::derived::kl_of;
use crate::exhibit;
use crate::measure::Evaluator;
use crate::scene::{Goal, Lecture, Lock, Refusal, Scene, SceneOrLecture, Step, csv_row};

const MAX_HAND_INS: usize = 2000;

pub struct Marks {
    /// The lecturer's copy, as it was when marking began.
    pub lecture: Lecture,
    /// One for each exercise; `None` where its target is empty.
    evaluators: Vec<Option<Evaluator>>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The student's name, or else where the hand-in came from.
    pub name: String,
    /// The hand-in is read again to be shown, since its weights would take eight times the room.
    text: Rc<str>,
    /// One for each exercise; `None` if it was not attempted.
    pub scores: Vec<Option<Score>>,
    /// What is damaged in it, or does not match the lecture.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Score {
    pub kl: f64,
    pub layers: usize,
    pub is_met: bool,
}

fn read(text: &str) -> Result<Lecture, Refusal> {
    match exhibit::open_any(text)? {
        SceneOrLecture::Lecture(lecture) if !lecture.student.is_empty() => Ok(lecture),
        _ => Err("This is not a hand-in. A student makes one with “Hand in”.".into()),
    }
}

impl Marks {
    pub fn new(lecture: Lecture) -> Self {
        let evaluator =
            |(_, step, _): (_, &Step, _)| Some(Evaluator::new(step.written().target.distribution()?, false));
        Self { evaluators: lecture.exercises().map(evaluator).collect(), lecture, rows: Vec::new() }
    }

    /// Whether these marks still hold for a lecture.
    pub fn suit(&self, lecture: &Lecture) -> bool {
        let rules = |(_, step, goal): (_, &Step, Goal)| {
            let scene = Scene { weights: None, view: Default::default(), ..step.written().clone() };
            (step.title.clone(), step.locks.clone(), goal, scene)
        };
        self.lecture.title == lecture.title
            && self.lecture.exercises().map(rules).eq(lecture.exercises().map(rules))
    }

    /// Adds a row, unless this very hand-in has one. `text` is an error if the file could not be read at all.
    pub fn add(&mut self, source: &str, text: Result<String, Refusal>) -> Result<(), Refusal> {
        if self.rows.iter().any(|row| text.as_deref() == Ok(&*row.text) && !row.text.is_empty()) {
            return Ok(());
        }
        if self.rows.len() == MAX_HAND_INS {
            return Err(format!("The table is full at {MAX_HAND_INS} hand-ins. Export it, and clear it."));
        }
        let mut row = Row {
            name: source.into(),
            text: "".into(),
            scores: vec![None; self.evaluators.len()],
            notes: Vec::new(),
        };
        match text.and_then(|text| Ok((read(&text)?, text))) {
            Ok((hand_in, text)) => {
                (row.name, row.text) = (hand_in.student.clone(), text.into());
                self.score(&hand_in, &mut row);
            }
            Err(cause) => row.notes.push(format!("Not read. {cause}")),
        }
        if self.rows.iter().any(|other| other.name == row.name) {
            row.notes.push("An earlier row has the same name.".into());
        }
        self.rows.push(row);
        Ok(())
    }

    fn score(&self, hand_in: &Lecture, row: &mut Row) {
        if hand_in.title != self.lecture.title {
            row.notes.push(format!("It was made for “{}”.", hand_in.name()));
        }
        for (column, (place, step, goal)) in self.lecture.exercises().enumerate() {
            let Some((work, evaluator)) = self.work(hand_in, place).zip(self.evaluators[column].as_ref())
            else {
                continue;
            };
            let (stack, heading) = (work.stack(), self.lecture.heading(place));
            let (kl, layers) = (kl_of(evaluator, work, &stack).shown(), stack.couplings().count());
            // A sampled flow may stand for any number of layers.
            let breaks_lock = work.sampled.is_some()
                || step.locks.contains(&Lock::Model) && !work.has_same_model(step.written());
            if work.target != step.written().target {
                row.notes.push(format!("“{heading}” had another target, and is scored against yours."));
            }
            if breaks_lock {
                row.notes.push(format!("“{heading}” has other layers than it allows."));
            }
            row.scores[column] = Some(Score { kl, layers, is_met: goal.is_met(kl, layers) && !breaks_lock });
        }
        if row.scores.iter().flatten().count() < hand_in.steps.len() {
            row.notes.push("It has work on an exercise that this lecture does not have.".into());
        }
    }

    fn work<'a>(&self, hand_in: &'a Lecture, place: usize) -> Option<&'a Scene> {
        let wanted = (self.lecture.key(place), self.lecture.heading(place));
        hand_in
            .steps
            .iter()
            .find(|step| (&step.name, &step.title) == (&wanted.0, &wanted.1))
            .map(|step| &step.scene.0)
    }

    /// The place of an exercise, and a student's flow for it before the lecturer's target.
    pub fn flow(&self, row: usize, column: usize) -> Option<(usize, Scene)> {
        let (place, step, _) = self.lecture.exercises().nth(column)?;
        let hand_in = read(&self.rows.get(row)?.text).ok()?;
        let work = self.work(&hand_in, place)?;
        let mut scene =
            Scene { target: step.written().target.clone(), weights: Some(work.stack()), ..work.clone() };
        scene.view.time = None;
        exhibit::choose(&mut scene, "");
        Some((place, scene))
    }

    pub fn to_csv(&self) -> String {
        let headings = self.lecture.exercises().flat_map(|(place, ..)| {
            ["KL", "layers", "goal met"].map(|column| format!("{}: {column}", self.lecture.heading(place)))
        });
        let line = |name: &str, cells: Vec<String>, notes: String| {
            csv_row(&[vec![name.into()], cells, vec![notes]].concat())
        };
        let cells = |score: &Option<Score>| {
            score.map_or_else(Default::default, |Score { kl, layers, is_met }| {
                [format!("{:.4}", kl.min(1e9)), layers.to_string(), if is_met { "yes" } else { "no" }.into()]
            })
        };
        let rows = self
            .rows
            .iter()
            .map(|row| line(&row.name, row.scores.iter().flat_map(cells).collect(), row.notes.join(" ")));
        // The byte order mark tells Excel that the names are in UTF-8.
        rows.fold(format!("\u{feff}{}", line("Name", headings.collect(), "Notes".into())), |csv, row| {
            csv + &row
        })
    }
}

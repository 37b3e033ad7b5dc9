//! A class's hand-ins, each scored from its weights against the lecturer's own targets and goals.
//!
//! The hand-ins are in storage, and the scores are not: they are computed again whenever the exercises change.

use std::collections::{BTreeSet, VecDeque};

use super::score::{Score, Scorer};
use crate::app::storage::{Header, Key, Kind, Store};
use crate::exhibit;
use crate::scene::{HandIn, Lecture, MAX_TITLE, Refusal, csv_row, digest, is_scene};

const MAX_HAND_INS: usize = 2000;

pub struct Gradebook {
    /// The lecturer's copy.
    lecture: Lecture,
    /// One for each exercise.
    scorers: Vec<Scorer>,
    pub rows: Vec<Row>,
    /// The stored hand-ins that have no row yet, in the order in which they came.
    waiting: VecDeque<Key>,
    names: BTreeSet<String>,
    /// The time of the latest hand-in. Times keep the rows in order, so no two are the same.
    latest: u64,
    /// The page of the table that is on show, or `None` while the table is put away.
    pub page: Option<usize>,
}

pub struct Row {
    /// The student's name, or else where the file came from.
    pub name: String,
    /// The hand-in is read again to be shown, since its weights would take eight times the room.
    key: Key,
    /// One for each exercise; `None` if it was not attempted.
    pub scores: Vec<Option<Score>>,
    /// What is damaged in it, or does not match the lecture.
    pub notes: Vec<String>,
}

fn read(text: &str) -> Result<HandIn, Refusal> {
    // The reader's refusal of any other file would quote its bytes.
    let is_meant = is_scene(&text[..text.floor_char_boundary(4096)]);
    is_meant
        .then(|| exhibit::open_any(text))
        .transpose()?
        .and_then(|opened| opened.hand_in())
        .ok_or(HandIn::NONE.into())
}

/// A record holds a hand-in, or as a string the reason why a file was none.
fn read_stored(store: &Store, key: &Key) -> Result<HandIn, Refusal> {
    let body = store.body(key).ok_or("It is no longer in this browser’s storage.")?;
    match serde_json::from_str(&body) {
        Ok(cause) => Err(cause),
        Err(_) => read(&body),
    }
}

impl Gradebook {
    /// The table of the hand-ins that are stored for a lecture, none of which is scored yet.
    pub fn new(store: &Store, lecture: &Lecture) -> Self {
        let timed = |key: Key| (store.header(&key).unwrap_or_default().edited, key);
        let stored =
            BTreeSet::from_iter(store.keys(&Kind::HandIn.of_lecture(&lecture.id)).into_iter().map(timed));
        Self {
            lecture: lecture.clone(),
            scorers: lecture.exercises().map(|(_, step)| Scorer::new(step)).collect(),
            rows: Vec::new(),
            latest: stored.last().map_or(0, |last| last.0),
            waiting: stored.into_iter().map(|(_, key)| key).collect(),
            names: BTreeSet::new(),
            page: Some(0),
        }
    }

    pub fn lecture(&self) -> &Lecture {
        &self.lecture
    }

    /// Starts again if the lecture would now give other scores or other notes.
    pub fn follow(&mut self, store: &Store, lecture: &Lecture) {
        let headings =
            |lecture: &Lecture| Vec::from_iter(lecture.exercises().map(|(index, _)| lecture.heading(index)));
        let is_same = (&self.lecture.id, &self.lecture.title) == (&lecture.id, &lecture.title)
            && headings(&self.lecture) == headings(lecture)
            && self.scorers.iter().zip(lecture.exercises()).all(|(scorer, (_, step))| scorer.suits(step));
        if is_same {
            self.lecture.steps.clone_from(&lecture.steps);
        } else {
            *self = Self::new(store, lecture);
        }
    }

    /// Starts again if another tab has added or cleared hand-ins.
    pub(super) fn catch_up(&mut self, store: &Store) {
        let known = BTreeSet::from_iter(self.rows.iter().map(|row| &row.key).chain(&self.waiting));
        if !store.keys(&self.folder()).iter().eq(known) {
            *self = Self { page: self.page.map(|_| 0), ..Self::new(store, &self.lecture) };
        }
    }

    /// The folder of storage that holds the hand-ins.
    pub fn folder(&self) -> String {
        Kind::HandIn.of_lecture(&self.lecture.id)
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Stores and scores a file or a link, unless this very hand-in is there. `text` is an error if the file could
    /// not be read at all.
    pub fn add(&mut self, store: &Store, source: &str, text: Result<&str, Refusal>) -> Result<(), Refusal> {
        let source: String = source.chars().take(MAX_TITLE).collect();
        let hand_in = text.clone().and_then(read);
        let (body, name) = match &hand_in {
            Ok(hand_in) => (hand_in.saved().to_json(), &hand_in.student),
            Err(cause) => (serde_json::json!(cause).to_string(), &source),
        };
        // Two files that fail alike are still two students' files.
        let unread = text.ok().filter(|_| hand_in.is_err()).map(digest).unwrap_or_default();
        let key = Key::hand_in(&self.lecture.id, &digest(&format!("{name} {body} {unread}")));
        if store.header(&key).is_some() {
            return Ok(());
        }
        if self.rows.len() + self.waiting.len() >= MAX_HAND_INS {
            return Err(format!(
                "The table is full at {MAX_HAND_INS} hand-ins. Save it as CSV, and clear it."
            ));
        }
        self.latest = store.after(self.latest);
        store.set(&key, Header::new(name, self.latest), &body);
        if self.waiting.is_empty() {
            self.add_row(name.clone(), key, &hand_in);
        } else {
            self.waiting.push_back(key);
        }
        Ok(())
    }

    /// Scores one of the hand-ins that are waiting.
    pub fn score_next(&mut self, store: &Store) {
        if let Some(key) = self.waiting.pop_front() {
            let hand_in = read_stored(store, &key);
            self.add_row(store.header(&key).unwrap_or_default().title, key, &hand_in);
        }
    }

    pub fn clear(&mut self, store: &Store) {
        store.remove_all(&self.folder());
        *self = Self::new(store, &self.lecture);
    }

    fn add_row(&mut self, name: String, key: Key, hand_in: &Result<HandIn, Refusal>) {
        let mut row = Row { name, key, scores: vec![None; self.scorers.len()], notes: Vec::new() };
        match hand_in {
            Ok(hand_in) => self.score(hand_in, &mut row),
            Err(cause) => row.notes.push(format!("Not read. {cause}")),
        }
        if !self.names.insert(row.name.clone()) {
            row.notes.push("An earlier row has the same name.".into());
        }
        self.rows.push(row);
    }

    fn score(&mut self, hand_in: &HandIn, row: &mut Row) {
        let (lecture, answers) = (&self.lecture, &hand_in.answers);
        if answers.id != lecture.id && answers.title != lecture.title {
            row.notes.push(format!("It was made for “{}”.", answers.name()));
        }
        for (column, (index, _)) in lecture.exercises().enumerate() {
            let score = hand_in.answer(lecture, index).and_then(|answer| self.scorers[column].score(answer));
            let heading = lecture.heading(index);
            if score.is_some_and(|score| score.has_other_target) {
                row.notes.push(format!("“{heading}” had another target, and is scored against yours."));
            }
            if score.is_some_and(|score| score.breaks_lock) {
                row.notes.push(format!("“{heading}” has other layers than it allows."));
            }
            row.scores[column] = score;
        }
        if row.scores.iter().flatten().count() < answers.steps.len() {
            row.notes.push("It has work on an exercise that this lecture does not have.".into());
        }
    }

    pub fn hand_in(&self, store: &Store, row: usize) -> Result<HandIn, Refusal> {
        read_stored(store, &self.rows.get(row).ok_or("There is no such hand-in.")?.key)
    }

    pub fn to_csv(&self) -> String {
        let headings = self.lecture.exercises().flat_map(|(index, _)| {
            ["KL", "layers", "goal met"].map(|column| format!("{}: {column}", self.lecture.heading(index)))
        });
        let line = |name: &str, cells: Vec<String>, notes: String| {
            csv_row(&[vec![name.into()], cells, vec![notes]].concat())
        };
        let cells = |score: &Option<Score>| {
            score.map_or_else(Default::default, |Score { kl, layers, is_met, .. }| {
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

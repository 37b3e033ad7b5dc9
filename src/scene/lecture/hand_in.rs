//! A student's work on a lecture's exercises. It is saved as a lecture without words, whose scenes are the answers.

use std::sync::Arc;

use super::{Lecture, Step, Work};
use crate::scene::{SavedLecture, SavedScene};

#[derive(Clone, Debug, PartialEq)]
pub struct HandIn {
    pub student: String,
    /// It has the id and the title of the lecture that was worked on, and a step for each exercise attempted.
    pub answers: Lecture,
}

impl HandIn {
    /// The refusal of anything else, where a hand-in is wanted.
    pub const NONE: &str = "This is not a hand-in. A student makes one with “Hand in”.";

    pub fn new(student: &str, lecture: &Lecture, work: &Work) -> Self {
        let answer = |(index, step): (usize, &Arc<Step>)| {
            Some(Arc::new(Step {
                id: step.id.clone(),
                name: fallback_name(lecture, index),
                title: lecture.heading(index),
                locks: step.locks.clone(),
                goal: step.goal,
                scene: work.get(&step.id)?.clone(),
                ..Step::default()
            }))
        };
        let answers = Lecture {
            steps: lecture.exercises().filter_map(answer).collect(),
            revised: 0,
            definitions: None,
            ..lecture.clone()
        };
        Self { student: student.trim().into(), answers }
    }

    pub fn saved(&self) -> SavedLecture {
        SavedLecture { student: self.student.clone(), ..self.answers.clone().into() }
    }

    /// The answer to the exercise at this index of a lecture. It is found by its id, or in a hand-in that was made
    /// from another lecture, such as a copy that was edited by hand, by its title.
    pub fn answer(&self, lecture: &Lecture, index: usize) -> Option<&Arc<SavedScene>> {
        let by_title = || {
            let wanted = (fallback_name(lecture, index), lecture.heading(index));
            let mut unclaimed = self.answers.steps.iter().filter(|answer| lecture.step(&answer.id).is_none());
            unclaimed.find(|answer| (&answer.name, &answer.title) == (&wanted.0, &wanted.1))
        };
        let by_id = self.answers.step(&lecture.steps[index].id);
        Some(&by_id.or_else(|| by_title().filter(|_| self.answers.id != lecture.id))?.scene)
    }
}

/// What tells an exercise from others of its title without an id: its name, or else its count among them.
fn fallback_name(lecture: &Lecture, index: usize) -> String {
    let step = &lecture.steps[index];
    let namesakes = lecture.exercises().filter(|other| other.0 <= index && other.1.title == step.title);
    if step.name.is_empty() { namesakes.count().to_string() } else { step.name.clone() }
}

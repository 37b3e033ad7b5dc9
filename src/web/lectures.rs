//! Lectures on their way out as decks, handouts and hand-ins, and hand-ins on their way in.

use wasm_bindgen::prelude::*;

use super::exports::Export;
use super::figure::Figure;
use super::refusal;
use super::worker::seconds;
use crate::app::action::MarkingAction;
use crate::app::{self, Source};
use crate::draw::Theme;
use crate::scene::{self, Lecture, escape_markup};

/// A copy of the lecture on show, as it stood.
#[wasm_bindgen]
pub struct LectureCopy(Lecture, Theme);

#[wasm_bindgen]
pub struct HandoutStep(app::HandoutStep);

#[wasm_bindgen]
impl LectureCopy {
    /// The title, ready to stand in HTML.
    pub fn title(&self) -> String {
        escape_markup(self.0.name())
    }

    pub fn steps(&self) -> usize {
        self.0.steps.len()
    }

    pub fn slides(&self) -> String {
        self.0.slides()
    }

    #[wasm_bindgen(js_name = handoutStep)]
    pub fn handout_step(&self, place: usize) -> Result<HandoutStep, JsValue> {
        app::HandoutStep::new(&self.0, place, self.1.clone()).map(HandoutStep).map_err(refusal)
    }

    /// The work under this name, as a link's fragment or as JSON.
    #[wasm_bindgen(js_name = handIn)]
    pub fn hand_in(&self, student: &str, as_link: bool) -> String {
        let hand_in = self.0.hand_in(student);
        if as_link { hand_in.link() } else { hand_in.to_json() }
    }
}

#[wasm_bindgen]
impl HandoutStep {
    pub fn train(&mut self, milliseconds: f64) -> bool {
        self.0.train(milliseconds / 1000.0, seconds)
    }

    pub fn finish(&mut self, figures: u32) {
        self.0.finish(figures, seconds);
    }

    pub fn words(&self) -> String {
        self.0.words()
    }

    pub fn picture(&self) -> Export {
        Export::new(self.0.snapshot())
    }
}

#[wasm_bindgen(js_name = linksIn)]
pub fn links_in(text: &str) -> Vec<String> {
    scene::links_in(text)
}

#[wasm_bindgen]
impl Figure {
    pub fn lecture(&self) -> Option<LectureCopy> {
        Some(LectureCopy(self.app.state().lecture()?, self.app.state().display.theme.clone()))
    }

    /// The place of the step on show, if a lecture is.
    pub fn step(&self) -> Option<usize> {
        self.app.state().session.lecture().map(|open| open.lecture.place)
    }

    /// Whether the lecture on show is the user's own, and not built in.
    #[wasm_bindgen(js_name = hasOwnLecture)]
    pub fn has_own_lecture(&self) -> bool {
        self.app.state().session.lecture().is_some_and(|open| !open.is_built_in)
    }

    /// Whether the lecture on show has exercises.
    #[wasm_bindgen(js_name = canMark)]
    pub fn can_mark(&self) -> bool {
        self.app.state().session.has_exercises()
    }

    #[wasm_bindgen(js_name = isMarking)]
    pub fn is_marking(&self) -> bool {
        self.app.state().session.shows_marks && self.can_mark()
    }

    /// Adds a row to the table of hand-ins, from a text or from the reason why there is none.
    pub fn mark(&mut self, source: String, text: Option<String>, failure: String) -> Result<(), JsValue> {
        self.try_apply(Source::Person, MarkingAction::Mark(source, text.ok_or(failure)))
    }

    #[wasm_bindgen(js_name = marksAsCsv)]
    pub fn marks_as_csv(&self) -> String {
        self.app.state().session.marks.as_ref().map(|marks| marks.to_csv()).unwrap_or_default()
    }
}

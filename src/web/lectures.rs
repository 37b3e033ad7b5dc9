//! Lectures on their way out as decks, articles and hand-ins, and hand-ins on their way in.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::documents::checked;
use super::exports::Export;
use super::figure::Figure;
use super::refusal;
use super::surfaces::Surfaces;
use super::worker::seconds;
use crate::app::action::{ExerciseAction, MarkingAction};
use crate::app::{self, Article, Included, Source};
use crate::scene::{self, SavedLecture, SceneOrLecture, escape_markup};

/// A copy of a lecture, to be made into a deck or an article.
#[wasm_bindgen]
pub struct LectureCopy(Article);

#[wasm_bindgen]
pub struct TrainedStep(app::TrainedStep);

#[wasm_bindgen]
impl LectureCopy {
    /// Reads what [`LectureCopy::data`] wrote.
    #[wasm_bindgen(constructor)]
    pub fn new(data: &str) -> Result<Self, JsValue> {
        match SceneOrLecture::open(data).map_err(refusal)? {
            SceneOrLecture::Lecture(saved) => Ok(Self(Article::new(saved))),
            SceneOrLecture::Scene(_) => Err(refusal("This article holds no lecture.")),
        }
    }

    /// The title, ready to stand in HTML.
    pub fn title(&self) -> String {
        escape_markup(self.0.saved().lecture.name())
    }

    pub fn steps(&self) -> usize {
        self.0.saved().lecture.steps.len()
    }

    /// The index of the step that a link names.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.saved().lecture.find(name)
    }

    pub fn slides(&self) -> String {
        self.0.saved().slides()
    }

    pub fn data(&self) -> Result<String, JsValue> {
        checked(self.0.data())
    }

    pub fn header(&self) -> String {
        self.0.header()
    }

    #[wasm_bindgen(js_name = hasLiveValues)]
    pub fn has_live_values(&self, index: usize) -> bool {
        self.0.has_live_values(index)
    }

    pub fn section(&self, index: usize, values: Option<TrainedStep>) -> String {
        self.0.section(index, values.as_ref().map(|step| &step.0))
    }

    pub fn figure(&self, index: usize) -> String {
        self.0.figure(index)
    }

    #[wasm_bindgen(js_name = openStep)]
    pub fn open_step(&self, index: usize) -> Result<TrainedStep, JsValue> {
        app::TrainedStep::new(&self.0, index).map(TrainedStep).map_err(refusal)
    }
}

#[wasm_bindgen]
impl TrainedStep {
    pub fn train(&mut self, milliseconds: f64) -> bool {
        self.0.train(milliseconds / 1000.0, seconds)
    }

    pub fn finish(&mut self) {
        self.0.finish(seconds);
    }

    pub fn value(&self, name: &str) -> String {
        self.0.value(name)
    }

    pub fn picture(&self, swatches: &Element) -> Export {
        let mut snapshot = self.0.snapshot();
        snapshot.theme = Surfaces::theme(swatches);
        Export::new(snapshot)
    }
}

/// The JSON of the lecture that these slides were made from, if they are slides.
#[wasm_bindgen(js_name = joinSlides)]
pub fn join_slides(slides: Vec<String>) -> Option<String> {
    SavedLecture::of_slides(&slides).map(|lecture| lecture.to_json())
}

#[wasm_bindgen(js_name = linksIn)]
pub fn links_in(text: &str) -> Vec<String> {
    scene::links_in(text)
}

#[wasm_bindgen]
impl Figure {
    pub fn lecture(&self, work: bool, notes: Option<bool>) -> Option<LectureCopy> {
        let saved = self.app.state().shared_lecture(Included { work, notes: notes.unwrap_or_default() })?;
        Some(LectureCopy(Article::new(saved)))
    }

    /// The index of the step on show, if a lecture is.
    pub fn step(&self) -> Option<usize> {
        Some(self.app.state().session.shown()?.index)
    }

    /// Whether a whole lecture that is not built in is on show.
    #[wasm_bindgen(js_name = hasOwnLecture)]
    pub fn has_own_lecture(&self) -> bool {
        self.app.state().session.shown().is_some_and(|shown| shown.open.is_editable())
    }

    /// What a hand-in still waits for, if anything.
    #[wasm_bindgen(js_name = handInWait)]
    pub fn hand_in_wait(&self) -> Option<String> {
        self.app.hand_in().err().map(Into::into)
    }

    /// The viewer's hand-in, as a link's fragment or as JSON.
    #[wasm_bindgen(js_name = handIn)]
    pub fn hand_in(&self, as_link: bool) -> Option<String> {
        let saved = self.app.hand_in().ok()?.saved();
        Some(if as_link { saved.link() } else { saved.to_json() })
    }

    /// Makes the answers of a hand-in the viewer's own work.
    pub fn restore(&mut self, text: String) -> Result<(), JsValue> {
        self.try_apply(Source::Person, ExerciseAction::Restore(text))
    }

    /// Whether the lecture on show has exercises.
    #[wasm_bindgen(js_name = canMark)]
    pub fn can_mark(&self) -> bool {
        self.app.state().session.shown().is_some_and(|shown| shown.open.can_mark())
    }

    #[wasm_bindgen(js_name = isMarking)]
    pub fn is_marking(&self) -> bool {
        self.app.state().session.shown_gradebook().is_some()
    }

    /// The folder of storage whose hand-ins the table on show has yet to score.
    #[wasm_bindgen(js_name = unscoredFolder)]
    pub fn unscored_folder(&self) -> Option<String> {
        self.app
            .state()
            .session
            .shown_gradebook()
            .filter(|gradebook| gradebook.waiting() > 0)
            .map(|gradebook| gradebook.folder())
    }

    /// Adds a row to the table of hand-ins, from a text or from the reason why there is none.
    pub fn mark(&mut self, source: String, text: Option<String>, failure: String) -> Result<(), JsValue> {
        self.try_apply(Source::Person, MarkingAction::Mark(source, text.ok_or(failure)))
    }

    #[wasm_bindgen(js_name = marksAsCsv)]
    pub fn marks_as_csv(&self) -> String {
        self.app.state().session.gradebook.as_ref().map(|gradebook| gradebook.to_csv()).unwrap_or_default()
    }
}

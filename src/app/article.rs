//! A lecture as an article: its words as HTML, a slide for each live figure, and trained steps for print.

use std::rc::Rc;
use std::sync::Arc;

use crate::app::action::{HostAction, SceneAction};
use crate::app::controls::{self, Shown, lectures::exercise, lectures::lecture};
use crate::app::render::Snapshot;
use crate::app::session::{OpenLecture, Origin, ShownStep};
use crate::app::state::{Source, State};
use crate::app::storage::MemoryStorage;
use crate::app::training::{Runner, TRAINERS};
use crate::app::view::Presence;
use crate::scene::{Layout, Refusal, SavedLecture, escape_markup};

/// A shorter article is taken in at a glance, and has no list of contents.
const MIN_STEPS_FOR_CONTENTS: usize = 4;

pub struct Article {
    saved: SavedLecture,
    /// The whole lecture, so that a step's words can link to the others.
    open: OpenLecture,
}

impl Article {
    pub fn new(saved: SavedLecture) -> Self {
        let open = OpenLecture::private(saved.lecture.clone(), Origin::Given);
        Self { saved: SavedLecture { slide: false, ..saved }, open }
    }

    pub fn saved(&self) -> &SavedLecture {
        &self.saved
    }

    /// The lecture's JSON, in a form that cannot end the script element that holds it.
    pub fn data(&self) -> String {
        self.saved.to_json().replace('<', "\\u003c")
    }

    /// The title and the list of contents.
    pub fn header(&self) -> String {
        let lecture = &self.saved.lecture;
        let title = format!("<h1>{}</h1>", escape_markup(lecture.name()));
        if lecture.steps.len() < MIN_STEPS_FOR_CONTENTS {
            return title;
        }
        let entry = |index: usize| {
            format!("<li><a href=\"#step-{}\">{}</a>", index + 1, escape_markup(&lecture.heading(index)))
        };
        let entries: String = (0..lecture.steps.len()).map(entry).collect();
        format!("{title}<details><summary>Contents</summary><ol>{entries}</ol></details>")
    }

    /// Whether a step's words quote a number, which is known only once the step has trained.
    pub fn has_live_values(&self, index: usize) -> bool {
        self.words(index, &|_| "0".into()) != self.words(index, &|_| String::new())
    }

    /// A step's heading and words, and an empty place for its figure. `values` fills in its live values.
    pub fn section(&self, index: usize, values: Option<&TrainedStep>) -> String {
        let (step, number) = (&self.saved.lecture.steps[index], index + 1);
        let heading = match step.title.trim() {
            "" => format!("Step {number}"),
            title => format!("{number}. {}", escape_markup(title)),
        };
        let words = self.words(index, &|name| values.map(|step| step.value(name)).unwrap_or_default());
        let goal = step.goal.map_or(String::new(), |goal| {
            format!("<p class=\"goal\"><b>Goal:</b> {}.</p>", exercise::goal_in_words(goal))
        });
        let figure = match step.layout {
            Layout::Words => "",
            _ if step.presses() == 0 => "<figure><div></div></figure>",
            _ => concat!(
                "<figure><div></div><p class=\"builds\" role=\"group\" aria-label=\"Play the figure\">",
                "<button value=\"retrace\">Back</button><button value=\"advance\">Next</button></p></figure>"
            ),
        };
        format!(
            "<section id=\"step-{number}\"><h2>{heading}</h2><div class=\"words\">{words}</div>{goal}{figure}</section>\n"
        )
    }

    /// The `scene` attribute of a step's figure. It keeps its controls even if the talk shows the picture alone.
    pub fn figure(&self, index: usize) -> String {
        let mut slide = self.saved.slide(index);
        Arc::make_mut(&mut slide.lecture.steps[slide.step]).layout = Layout::Both;
        slide.to_json()
    }

    fn words(&self, index: usize, value: &dyn Fn(&str) -> String) -> String {
        let lecture = self.open.lecture();
        let step = &lecture.steps[index];
        lecture::html_of(ShownStep { open: &self.open, lecture, index, step }, &step.text, value)
    }
}

/// A step that is opened out of sight and trained, for its live values and its still.
pub struct TrainedStep {
    state: State,
    runners: [Runner; TRAINERS],
}

impl TrainedStep {
    pub fn new(article: &Article, index: usize) -> Result<Self, Refusal> {
        let mut state = State::new(Rc::new(MemoryStorage::default()));
        let load = SceneAction::Load(article.figure(index));
        state.change(Source::Program, |state| load.apply(state)).0?;
        Ok(Self { state, runners: Default::default() })
    }

    fn tell(&mut self, action: HostAction) {
        _ = self.state.change(Source::Program, |state| action.apply(state));
    }

    /// Trains for about so many seconds, and says whether there was anything left to train.
    pub fn train(&mut self, seconds: f64, clock: fn() -> f64) -> bool {
        let mut has_worked = false;
        for trainer in 0..TRAINERS {
            for request in self.state.training.take_requests(trainer) {
                self.runners[trainer].handle_request(request, clock());
            }
            if let Some(report) = self.runners[trainer].work(seconds, &clock) {
                self.tell(HostAction::Report(trainer, report));
                has_worked = true;
            }
        }
        self.tell(HostAction::Tick(seconds));
        has_worked
    }

    /// Shows the step as a printer would see it, and does any training that is left at once.
    pub fn finish(&mut self, clock: fn() -> f64) {
        self.tell(HostAction::Presence(Presence::Printing));
        self.tell(HostAction::FinishTraining(clock));
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.state)
    }

    /// A live value as it now stands, by the panels' name for it.
    pub fn value(&self, name: &str) -> String {
        let text = |(key, entry): (String, Shown)| match entry {
            Shown::Text(words) if key == name => Some(words),
            _ => None,
        };
        controls::read(&self.state).0.into_iter().find_map(text).unwrap_or_default()
    }
}

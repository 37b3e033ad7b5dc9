//! One step of a handout: its words, and the picture of a figure that has opened the step and trained.

use crate::app::action::{HostAction, SceneAction};
use crate::app::controls::{self, Shown, lecture};
use crate::app::render::Snapshot;
use crate::app::session::Autosave;
use crate::app::state::{Source, State};
use crate::app::training::{Runner, TRAINERS};
use crate::app::view::Presence;
use crate::draw::Theme;
use crate::scene::{Lecture, Refusal, escape_markup};

pub struct HandoutStep {
    state: State,
    runners: [Runner; TRAINERS],
    number: usize,
}

impl HandoutStep {
    pub fn new(lecture: &Lecture, place: usize, theme: Theme) -> Result<Self, Refusal> {
        let mut state = State::new(Autosave::default());
        let load = SceneAction::Load(lecture.excerpt(place).to_json());
        state.change(Source::Program, |state| load.apply(state)).0?;
        let mut step = Self { state, runners: Default::default(), number: place + 1 };
        step.tell(HostAction::Theme(theme));
        Ok(step)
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

    /// Does any training that is left at once, as one of this many figures that a printer waits for.
    pub fn finish(&mut self, figures: u32, clock: fn() -> f64) {
        self.tell(HostAction::Presence(Presence::Printing));
        self.tell(HostAction::FinishTraining { figures, clock });
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.state)
    }

    /// The step's title and text as HTML, with its live values as they now stand.
    pub fn words(&self) -> String {
        let Some(open) = self.state.session.lecture() else { return String::new() };
        let readout = controls::read(&self.state).0;
        let value = |name: &str| {
            let text = |(key, shown): &(String, Shown)| match shown {
                Shown::Text(words) if key == name => Some(words.clone()),
                _ => None,
            };
            readout.iter().find_map(text).unwrap_or_default()
        };
        let step = open.lecture.step();
        let goal = step
            .goal
            .map_or(String::new(), |goal| format!("<p><b>Goal:</b> {}.</p>", lecture::goal_in_words(goal)));
        format!(
            "<h2>{}. {}</h2>{}{goal}",
            self.number,
            escape_markup(&step.title),
            lecture::text_of(open, &value)
        )
    }
}

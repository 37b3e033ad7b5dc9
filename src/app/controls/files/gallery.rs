//! The gallery: a card for each track, experiment and exercise. The person's own list is in [`super::yours`].

use std::sync::Arc;

use serde::Deserialize;

use super::scenes::{self, SceneAction};
use crate::app::controls::exhibit::ExhibitAction;
use crate::app::controls::html::{Html, html};
use crate::app::controls::readout::Readout;
use crate::app::state::State;
use crate::app::storage::Cause;
use crate::exhibit::{EXPERIMENTS, ExhibitInfo, counted};
use crate::scene::{Lecture, Refusal, SHORT_TRACK, Step, steps, track_of, tracks};

/// For each track, the step that its card shows, and what it is about.
const COVERS: [(&str, &str); 4] = [
    ("any-target", "The short way to the theorem, on your own target."),
    ("one-coupling", "A first course, from change of variables to flow matching."),
    ("the-thread", "What the theorem says, and what it leaves out."),
    ("small-pieces", "The long way, for every diffeomorphism."),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GalleryAction {
    /// Says whether the gallery is on show. Its cards are made only then.
    ShowGallery(bool),
    /// Shows the exhibit of this name on the person's own scene.
    Experiment(String),
    /// Shows the built-in exercise of this name.
    Exercise(String),
    /// Starts the short track on the target of the person's own scene.
    WhyUniversal,
}

impl GalleryAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        state.save();
        state.session.catch_up();
        let session = &mut state.session;
        match self {
            Self::ShowGallery(is_shown) => {
                // An exercise's card needs the work on it.
                for track in tracks().iter().filter(|track| is_shown && track.exercises().next().is_some()) {
                    session.library.open(&session.store, &track.id)?;
                }
                state.shows_gallery = is_shown;
                state.document.report_lecture();
            }
            Self::Experiment(name) => {
                ExhibitInfo::named(&name).ok_or_else(|| format!("There is no experiment “{name:.60}”."))?;
                SceneAction::Leave.apply(state)?;
                ExhibitAction::Exhibit(name).apply(state)?;
            }
            Self::Exercise(name) => scenes::go_to_lesson(state, &name, None)?,
            Self::WhyUniversal => {
                session.library.close_part(&session.store, SHORT_TRACK);
                let open = session.library.open(&session.store, SHORT_TRACK)?;
                let replaces_work = open.adopt_target(&session.store, &session.own.scene.target, Cause::Edit);
                let first = open.lecture().steps[0].name.clone();
                scenes::go_to_lesson(state, &first, None)?;
                if replaces_work {
                    state.announce("The target that you shaped here before is under Yours.");
                }
            }
        }
        Ok(())
    }
}

/// A place for the picture of a built-in step or a stored record, which the shell paints once it is in the page.
pub fn thumbnail(of: &str) -> Html {
    html!("<canvas data-thumbnail=\"{of}\"></canvas>", of)
}

fn card([action, value]: [&str; 2], picture: &str, title: &str, remarks: Html) -> Html {
    html!(
        "<button data-do=\"{action}\" value=\"{value}\" data-act=\"close\">{picture}<span><b>{title}</b>{remarks}</span></button>",
        action,
        value,
        title,
        remarks,
        picture = thumbnail(picture),
    )
}

fn track_card(state: &State, track: &Lecture, (cover, about): (&str, &str)) -> Html {
    let count = track.steps.len();
    let (done, place) = match state.session.place_in(track).map(|index| index + 1) {
        None => (0, counted(count, "step")),
        Some(number) if number == count => (count, format!("All {count} steps seen")),
        Some(number) => (number, format!("At step {number} of {count}")),
    };
    let remarks = html!(
        "<small>{about}</small><small><progress value={done} max={count} aria-hidden=true></progress>{place}</small>",
        about,
        done,
        count,
        place,
    );
    card(["lecture", &track.id], cover, &track.title, remarks)
}

/// Its picture is that of the first step that shows it.
fn experiment_card(info: &ExhibitInfo) -> Html {
    let step = steps().find(|step| ExhibitInfo::of(&step.scene.scene()).name == info.name);
    card(["experiment", info.name], step.map_or("", |step| &step.name), info.title, Html::default())
}

fn exercise_card(state: &State, track: &Lecture, step: &Arc<Step>) -> Html {
    let score = state.session.library.get(&track.id).and_then(|open| open.score(step, open.work(&step.id)?));
    let remark = score.map(|score| if score.is_met { "✓ Solved" } else { "Begun" });
    card(
        ["exercise", &step.name],
        &step.name,
        &step.title,
        remark.map(|remark| html!("<small>{remark}</small>", remark)).unwrap_or_default(),
    )
}

pub fn read(state: &State, out: &mut Readout) {
    let mut cards: [Html; 3] = Default::default();
    if state.shows_gallery {
        let covered =
            COVERS.into_iter().filter_map(|cover| Some(track_card(state, track_of(cover.0)?, cover)));
        let exercises =
            tracks().iter().flat_map(|track| track.exercises().map(move |(_, step)| (track, step)));
        cards = [
            covered.collect(),
            EXPERIMENTS.iter().map(|info| experiment_card(info)).collect(),
            exercises.map(|(track, step)| exercise_card(state, track, step)).collect(),
        ];
    }
    for (part, cards) in ["track-cards", "experiment-cards", "exercise-cards"].into_iter().zip(cards) {
        out.markup(part, cards);
    }
}

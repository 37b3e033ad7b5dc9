//! Choosing an exhibit, setting its parameters, and its card in the panel.

use serde::Deserialize;

use super::html::{Html, html, options};
use super::lectures::lecture;
use super::readout::Readout;
use super::stage::target::cycled;
use crate::app::document::{UndoStep, WeightsStatus};
use crate::app::state::State;
use crate::app::view::{Editor, Selection, Tab};
use crate::draw::{Detail, Interaction};
use crate::exhibit::{ExhibitInfo, Metric, Parameter, RunState, Scale};
use crate::flow::{Point, Vector};
use crate::scene::{ParameterValue, Refusal, Scene, StopReason, Subject, inside};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExhibitAction {
    Exhibit(String),
    /// The parameter in this place, and the value of its control.
    Parameter(usize, String),
    /// Takes a trial's model to the playground.
    Adopt(usize),
    RunTrials,
    /// Selects the exhibit's point this many places on, going round.
    SelectPoint(isize),
    MovePoint([f64; 2]),
}

impl ExhibitAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let (exhibit, selection) = (state.derived.exhibit(), state.editor.selection);
        let selected = if let Selection::Point(index) = selection { Some(index) } else { None };
        match self {
            Self::Exhibit(_) | Self::SelectPoint(_) if state.editor.is_dragging() => {}
            Self::Exhibit(name) => {
                ExhibitInfo::named(&name).ok_or_else(|| format!("There is no exhibit “{name}”."))?;
                if !lecture::visit_exhibit(state, &name) {
                    show(state, |scene| scene.subject = Subject::exhibit(&name))?;
                }
            }
            Self::Parameter(place, position) => set_parameter(state, place, &position)?,
            Self::Adopt(trial) => adopt(state, trial)?,
            Self::RunTrials => state.training.toggle_trials(),
            Self::SelectPoint(by) => {
                let next = cycled(selected, by, exhibit.handles().len());
                state.editor.selection = next.map_or(Selection::Nothing, Selection::Point);
                state.editor.keyed = state.editor.selection;
            }
            Self::MovePoint(by) => {
                let from =
                    selected.and_then(|index| exhibit.handles().get(index).copied()).unwrap_or_default();
                if let Some(points) = exhibit.dragged(selected, from, from + Vector::from(by)) {
                    set_points(state, &points)?;
                }
            }
        }
        Ok(())
    }
}

/// Changes the exhibit by this edit, and shows the new one whole and at its end.
fn show(state: &mut State, edit: impl FnOnce(&mut Scene)) -> Result<(), Refusal> {
    state.document.edit(UndoStep::Single, edit)?;
    state.document.change_view(|view| {
        view.reset_camera();
        view.probe = None;
        view.pair = false;
    });
    state.editor = Editor { has_edited: state.editor.has_edited, ..Editor::default() };
    state.tab = Tab::Flow;
    state.playback.go_to_end();
    Ok(())
}

fn set_parameter(state: &mut State, place: usize, position: &str) -> Result<(), Refusal> {
    let mut next = state.document.scene().clone();
    let Some(parameter) = ExhibitInfo::of(&next).parameters.get(place) else { return Ok(()) };
    match (&parameter.scale, parameter.setting(position)) {
        (Scale::Couplings, ParameterValue::Number(couplings)) => {
            return state.document.set_depth(UndoStep::Joined("couplings"), couplings as usize);
        }
        (_, value) => next.change_exhibit(|config| config.parameters.set(parameter.name, value)),
    }
    parameter.check(&next)?;
    // What was dragged belongs to the thing that the first menu chose.
    if place == 0 && matches!(parameter.scale, Scale::Choice(_)) {
        next.change_exhibit(|config| config.points.clear());
    }
    state.document.edit(UndoStep::Joined(parameter.name), |scene| *scene = next)
}

pub fn set_points(state: &mut State, points: &[Point]) -> Result<(), Refusal> {
    let points = points.iter().copied().map(inside).collect();
    state
        .document
        .edit(UndoStep::Joined("gesture"), |scene| scene.change_exhibit(|config| config.points = points))
}

pub fn adopt(state: &mut State, trial: usize) -> Result<(), Refusal> {
    let trial = state.training.trials().get(trial).filter(|trial| trial.spec.map_is_mirrored.is_none());
    let Some(trial) = trial.cloned() else { return Ok(()) };
    show(state, |scene| {
        scene.model = trial.spec.model.clone();
        scene.training = trial.spec.training(scene.training);
        scene.subject = Subject::default();
    })?;
    let status = match trial.state {
        RunState::Finished => WeightsStatus::Settled,
        RunState::Diverged => WeightsStatus::Stopped(StopReason::Diverged),
        _ => WeightsStatus::Unfinished,
    };
    state.document.adopt_weights(trial.stack, (trial.progress * f64::from(trial.spec.steps)) as u32, status);
    Ok(())
}

fn parameter_row(place: usize, parameter: &Parameter) -> Html {
    let (Parameter { name, label, .. }, [min, max, step]) = (parameter, parameter.slider());
    let control = match parameter.scale {
        Scale::Choice(choices) => {
            let options = options(choices.iter().map(|&(name, label)| ("", name, label)));
            html!("<select data-do=\"parameter:{place}\">{options}</select>", place, options)
        }
        _ => html!(
            "<input type=range min={min} max={max} step={step} data-do=\"parameter:{place}\">\
             <span class=number data-text=\"parameter:{place}\"></span>",
            min,
            max,
            step,
            place
        ),
    };
    html!(
        "<label class=row data-parameter={name}><span class=name>{label}</span>{control}</label>",
        name,
        label,
        control
    )
}

/// Its value goes in separately, since a button that is made anew loses its click and its focus.
fn metric_row(place: usize, Metric { label, trial, .. }: &Metric) -> Html {
    let content = html!(
        "<span>{label}</span><data data-part=\"metric:{place}\" data-text=\"metric:{place}\"></data>",
        label,
        place
    );
    match trial {
        Some(trial) => html!(
            "<button class=row data-do=\"adopt\" value=\"{trial}\" title=\"Take this model to the playground\">{content}</button>",
            trial,
            content
        ),
        None => html!("<div class=row>{content}</div>", content),
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let (scene, exhibit, context) = (state.document.scene(), state.derived.exhibit(), state.context());
    let (info, lecture) = (ExhibitInfo::of(scene), state.session.shown());
    let controls = lecture.map(|shown| shown.step.controls.join(" "));
    let (first_tab, sections) = match &controls {
        Some(controls) => ("Lesson", controls.as_str()),
        None => (
            if info.name.is_empty() { "Flow" } else { "Exhibit" },
            match state.derived.is_playground() {
                true => "about presets couplings curves chart",
                false if info.presets => "presets",
                false => "",
            },
        ),
    };
    let subplots = state.layout(Detail::Moving).subplots;
    out.present("in-experiment", lecture.is_none() && !info.name.is_empty());
    out.attribute("app", "data-exhibit", info.name);
    out.attribute("app", "data-shows", sections);
    out.attribute(
        "app",
        "data-edits",
        subplots
            .iter()
            .any(|subplot| matches!(subplot.interaction, Interaction::Target | Interaction::Probe)),
    );
    out.text("first-tab", first_tab);
    out.present("has-card", lecture.is_some() || !info.name.is_empty());
    out.text("heading", lecture.map_or(info.title.into(), |shown| shown.lecture.heading(shown.index)));
    out.text("about", if lecture.is_some() { "" } else { info.about });
    out.markup("cover", Html::trusted(exhibit.markup()));
    out.text("remark", exhibit.remark(&context));

    let progress = state.training.trials_progress();
    let button = match progress {
        _ if state.training.has_trial_job() => "Cancel",
        Some(1.0..) => "Run again",
        _ => "Run",
    };
    out.present("has-trials", progress.is_some());
    out.attribute("trials", "value", format!("{:.2}", progress.unwrap_or_default()));
    out.text("run-trials", button);

    let metrics = exhibit.metrics(&context);
    let score = exhibit.score(&metrics).filter(|_| state.is_at_end());
    out.present("has-metrics-of-the-end", !metrics.is_empty() && !state.is_at_end());
    out.present("has-score", score.is_some());
    out.text("score-label", score.as_ref().map_or("", |score| &score.label));
    out.text("score", score.as_ref().map_or("", |score| &score.reading));

    // What only tunes or checks a computation is kept under Details.
    let (mut parameters, mut numbers) = <([Html; 2], [Html; 2])>::default();
    for (place, parameter) in info.parameters.iter().enumerate() {
        let is_detail = info.details.iter().any(|detail| detail.name == parameter.name);
        parameters[usize::from(is_detail)] += parameter_row(place, parameter);
        out.value(&format!("parameter:{place}"), parameter.position(scene));
        if !matches!(parameter.scale, Scale::Choice(_)) {
            out.text(&format!("parameter:{place}"), parameter.reading(scene));
        }
    }
    for (place, metric) in metrics.iter().enumerate() {
        numbers[usize::from(metric.is_detail)] += metric_row(place, metric);
        out.attribute(&format!("metric:{place}"), "value", metric.value.to_string());
        out.text(&format!("metric:{place}"), &metric.reading);
    }
    out.present("has-details", !(parameters[1].is_empty() && numbers[1].is_empty()));
    let parts = ["parameters", "detail-parameters", "metrics", "detail-metrics"];
    parts
        .into_iter()
        .zip(parameters.into_iter().chain(numbers))
        .for_each(|(part, rows)| out.markup(part, rows));
}

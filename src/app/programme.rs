//! What the panels say of the exhibit and the lesson. All markup here is made of the project's own words.

use super::App;
use super::Shown::{Attribute, Markup, Present, Value};
use super::readout::{Readout, text};
use crate::draw::{Detail, Interaction};
use crate::exhibit::{EXHIBITS, ExhibitInfo, Metric, Parameter, Scale};
use crate::flow::Family;
use crate::scene::steps;

pub(super) const DIALS: [&str; 4] = ["dial-1", "dial-2", "dial-3", "dial-4"];

const FIGURES: [&str; 6] = ["figure-1", "figure-2", "figure-3", "figure-4", "figure-5", "figure-6"];

/// The options of a menu, from their groups, values and labels.
fn options(entries: &mut dyn Iterator<Item = (&str, &str, &str)>) -> String {
    let (mut markup, mut open) = (String::new(), "");
    for (group, value, label) in entries {
        if std::mem::replace(&mut open, group) != group {
            markup += &format!("</optgroup><optgroup label=\"{group}\">");
        }
        markup += &format!("<option value=\"{value}\">{label}");
    }
    markup
}

/// The options of the menus that list what the code has, by the names of their parts.
pub fn menus() -> [(&'static str, String); 2] {
    [
        (
            "families",
            options(
                &mut Family::ALL.iter().map(|family| ("", family.profile().name, family.profile().title)),
            ),
        ),
        ("exhibits", options(&mut EXHIBITS.iter().map(|entry| (entry.group, entry.name, entry.title)))),
    ]
}

fn control((parameter, command): (&&Parameter, &str)) -> String {
    let (label, [least, greatest, step]) = (parameter.label, parameter.slider());
    let control = match parameter.scale {
        Scale::Choice(choices) => {
            let options = options(&mut choices.iter().map(|&(name, label)| ("", name, label)));
            format!("<select data-do={command}>{options}</select>")
        }
        _ => format!(
            "<input type=range min={least} max={greatest} step={step} data-do={command}>\
             <span class=figure data-text={command}></span>"
        ),
    };
    format!("<label class=row data-dial={}><span class=name>{label}</span>{control}</label>", parameter.name)
}

/// Its value goes in later: a button that is made anew loses its click and its focus.
fn row((Metric { label, trial, .. }, part): (&Metric, &str)) -> String {
    let (tag, action) = match trial {
        Some(trial) => {
            ("button", format!("data-do=adopt value={trial} title=\"Take this model to the playground\""))
        }
        None => ("div", String::new()),
    };
    format!(
        "<{tag} class=row {action}><span>{label}</span><data data-part={part} data-text={part}></data></{tag}>"
    )
}

impl App {
    /// What the exhibit measures.
    pub fn metrics(&self) -> Vec<Metric> {
        self.staged.exhibit.metrics(&self.stage())
    }

    pub(super) fn exhibit_readout(&self) -> Readout {
        let (entry, lesson, metrics) = (ExhibitInfo::of(&self.scene), self.step_of_lesson(), self.metrics());
        let score = self.staged.exhibit.score(&metrics);
        let shows = match lesson {
            Some((_, step)) => &step.shows,
            None if self.staged.is_playground => "presets couplings curves training",
            None if entry.presets => "presets",
            None => "",
        };
        let edits = self
            .layout(Detail::Moving)
            .subplots
            .iter()
            .any(|subplot| subplot.interaction == Interaction::Target);
        let page = if lesson.is_some() {
            "Lesson"
        } else if entry.name.is_empty() {
            "Flow"
        } else {
            "Exhibit"
        };
        let mut readout = vec![
            ("exhibit", Value(entry.name.into())),
            ("app", Attribute("data-exhibit", entry.name.into())),
            ("app", Attribute("data-shows", shows.into())),
            ("app", Attribute("data-edits", edits.to_string())),
            ("first-page", text(page)),
            ("has-card", Present(lesson.is_some() || !entry.name.is_empty())),
            ("heading", text(lesson.map_or(entry.title, |(_, step)| &step.title))),
            ("about", text(lesson.map_or(entry.about, |(_, step)| &step.words))),
            ("remark", text(self.staged.exhibit.remark(&self.stage()))),
            ("has-score", Present(score.is_some())),
            ("score-label", text(score.as_ref().map_or("", |figure| &figure.label))),
            ("score", text(score.as_ref().map_or("", |figure| &figure.reading))),
            ("has-lab", Present(self.lab.is_in_use())),
            ("lab", Attribute("value", format!("{:.2}", self.lab.progress()))),
            (
                "run",
                text(if self.lab.has_job() {
                    "Cancel"
                } else if self.lab.progress() < 1.0 {
                    "Run"
                } else {
                    "Run again"
                }),
            ),
            ("in-lesson", Present(lesson.is_some())),
            ("has-strayed", Present(self.has_strayed())),
            ("at-home", Present(lesson.is_none())),
            (
                "steps",
                Markup(lesson.map_or(String::new(), |_| {
                    options(&mut steps().iter().map(|step| (&*step.chapter, &*step.name, &*step.title)))
                })),
            ),
            ("lesson", Value(self.scene.lesson.clone())),
            (
                "place",
                text(
                    lesson.map_or(String::new(), |(place, _)| format!("{} of {}", place + 1, steps().len())),
                ),
            ),
            ("back", Attribute("aria-disabled", lesson.is_some_and(|(place, _)| place == 0).to_string())),
            (
                "on",
                Attribute(
                    "aria-disabled",
                    lesson.is_some_and(|(place, _)| place + 1 == steps().len()).to_string(),
                ),
            ),
            ("suggestion", text(lesson.map_or("", |(_, step)| &step.suggestion))),
            ("mathematics", Markup(lesson.map_or(String::new(), |(_, step)| step.formula.clone()))),
            ("dials", Markup(entry.parameters.iter().zip(DIALS).map(control).collect())),
        ];
        for (place, command) in DIALS.into_iter().enumerate() {
            let parameter = entry.parameters.get(place);
            readout.push((
                command,
                Value(parameter.map_or(String::new(), |parameter| parameter.position(&self.scene))),
            ));
            readout.push((
                command,
                text(parameter.map_or(String::new(), |parameter| parameter.reading(&self.scene))),
            ));
        }
        readout.push(("figures", Markup(metrics.iter().zip(FIGURES).map(row).collect())));
        for (place, part) in FIGURES.into_iter().enumerate() {
            let figure = metrics.get(place);
            readout.push((
                part,
                Attribute("value", figure.map_or(String::new(), |figure| figure.value.to_string())),
            ));
            readout.push((part, text(figure.map_or("", |figure| &figure.reading))));
        }
        readout
    }
}

//! What the panels say, by the names that the markup gives its parts.

use self::Shown::{Attribute, Choice, On, Present, Value};
use super::imports::Original;
use super::tools::Tool;
use super::{App, Tab};
use crate::density::Shape;
use crate::flow::Conditioning;

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// The words of the parts marked `data-text`.
    Text(String),
    /// Whether the buttons marked `data-do` are pressed.
    On(bool),
    /// The value of the fields marked `data-do`; of buttons with a value, the one that is pressed.
    Value(String),
    /// The options of the menu marked `data-do`, and which is chosen.
    Choice(Vec<String>, usize),
    /// Whether the parts marked `data-if` are there.
    Present(bool),
    /// The content of the part marked `data-part`. Never users' words.
    Markup(String),
    /// An attribute of the part marked `data-part`.
    Attribute(&'static str, String),
}

pub(super) fn text(words: impl Into<String>) -> Shown {
    Shown::Text(words.into())
}

fn saved_name(setting: &impl serde::Serialize) -> String {
    serde_json::json!(setting).to_string().trim_matches('"').trim_end_matches(".0").into()
}

fn value(setting: &impl serde::Serialize) -> Shown {
    Value(saved_name(setting))
}

/// 16000 as "16,000".
pub(super) fn grouped(count: u32) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

pub(super) type Readout = Vec<(&'static str, Shown)>;

impl App {
    /// Always the same names in the same order, so that two readouts are easily compared.
    pub fn readout(&self) -> Readout {
        [
            self.fit_readout(),
            self.player_readout(),
            self.model_readout(),
            self.editor_readout(),
            self.import_readout(),
            self.exhibit_readout(),
        ]
        .concat()
    }

    /// Where the filmstrip's marker stands, counted in stills.
    pub fn position(&self) -> f64 {
        self.timeline.position(self.time())
    }

    fn fit_readout(&self) -> Readout {
        let error = self
            .fit
            .kl(&self.scene, self.flow())
            .filter(|kl| kl.standard_error > 0.0)
            .map(|kl| format!("± {:.3}", kl.standard_error.min(100.0)));
        let kl = self.kl().map(|kl| {
            if kl < 100.0 { format!("{kl:.*}", 2 + usize::from(kl < 0.1)) } else { "> 100".into() }
        });
        // These take too long to keep up with training.
        let at_rest = self.tab == Tab::Look && !self.training.is_running() && !self.hand.is_busy();
        let distances = at_rest.then(|| self.fit.distances(self.scene.base, self.flow())).flatten();
        let training = &self.training;
        let resumable = training.has_job() || training.paused;
        vec![
            ("summary", text(self.summary(kl.as_deref()))),
            ("has-target", Present(kl.is_some() && self.staged.is_playground)),
            ("kl", text(kl.unwrap_or_default())),
            ("kl-error", text(error.unwrap_or_default())),
            ("tv", text(distances.map_or("…".into(), |far| format!("{:.3}", far.total_variation)))),
            (
                "beta",
                text(distances.map_or("…".into(), |far| format!("{:.3} to {:.3}", far.beta[0], far.beta[1]))),
            ),
            ("steps", text(grouped(training.steps))),
            (
                "train",
                text(if training.is_running() {
                    "Pause"
                } else if resumable {
                    "Resume"
                } else {
                    "Train"
                }),
            ),
            ("slow", On(training.slow)),
        ]
    }

    fn player_readout(&self) -> Readout {
        let (view, playing, caption) =
            (&self.scene.view, self.playback.is_playing(), self.staged.exhibit.caption(&self.stage()));
        let [log_base, log_dets, log_det, log_model] = self.change_of_variables();
        vec![
            ("where", text(&caption)),
            ("scrubber", Attribute("aria-valuetext", caption)),
            ("playing", Present(playing)),
            ("resting", Present(!playing)),
            (
                "play",
                Attribute("aria-label", if playing { "Pause the layers" } else { "Play the layers" }.into()),
            ),
            ("reverse", On(view.backwards)),
            ("loop", On(view.looping)),
            ("speed", value(&view.speed)),
            ("density", On(view.density)),
            ("grid", On(view.grid)),
            ("particles", On(view.particles)),
            ("outlines", On(view.outlines)),
            ("checker", On(view.checker)),
            ("marginals", On(view.marginals)),
            ("pair", On(view.pair)),
            ("field", value(&view.field)),
            ("lines", value(&view.lines)),
            ("swaps", value(&view.swaps)),
            ("is-moved", Present((view.centre, view.zoom) != ([0.0; 2], 1.0))),
            ("has-probe", Present(view.probe.is_some() && (!view.pair || self.hand.tool == Tool::Probe))),
            ("log-base", text(log_base)),
            ("log-dets", text(log_dets)),
            ("log-det", text(log_det)),
            ("log-model", text(log_model)),
        ]
    }

    fn model_readout(&self) -> Readout {
        let (scene, model, plot) = (&self.scene, &self.scene.model, self.plot(&[]));
        let curve = |index: usize| {
            text(plot.curves.get(index).map_or(String::new(), |curve| self.in_picture_axes(curve.0)))
        };
        vec![
            ("layer", text(self.layer_name())),
            ("formula", text(self.formula())),
            ("curve-1", curve(0)),
            ("curve-2", curve(1)),
            ("curve-3", curve(2)),
            ("can-tinker", Present(self.can_tinker())),
            ("bypass", On(self.is_bypassed())),
            ("couplings", value(&model.couplings)),
            ("couplings", text(model.couplings.to_string())),
            ("family", value(&model.family)),
            ("mixing", value(&model.mixing)),
            (
                "app",
                Attribute(
                    "data-mixing",
                    if self.staged.is_playground { saved_name(&model.mixing) } else { String::new() },
                ),
            ),
            ("app", Attribute("data-curves", if self.can_tinker() { "loose" } else { "fixed" }.into())),
            ("conditioner", value(&model.conditioner)),
            ("is-mlp", Present(model.conditioner == Conditioning::Mlp)),
            ("knots", value(&model.knots)),
            ("width", value(&model.width)),
            ("base", value(&scene.base)),
            ("rate", value(&scene.rate)),
            ("seed", value(&scene.seed)),
        ]
    }

    fn editor_readout(&self) -> Readout {
        let (scene, shape) = (&self.scene, self.adjusted().map(|index| &self.shapes()[index]));
        let total: f64 = self.shapes().iter().map(Shape::weight).sum();
        let (weight, blur) = shape.map_or((1.0, 1.0), |shape| (shape.weight(), shape.softness()));
        vec![
            ("tab", value(&self.tab)),
            ("app", Attribute("data-tab", saved_name(&self.tab))),
            ("tool", value(&self.hand.tool)),
            ("stage", Attribute("data-cursor", self.cursor().into())),
            ("undo", Attribute("aria-disabled", (!self.history.can_undo()).to_string())),
            ("redo", Attribute("aria-disabled", (!self.history.can_redo()).to_string())),
            ("hint", text(self.hint())),
            ("notice", text(&self.notice)),
            ("has-notice", Present(!self.notice.is_empty())),
            ("preset", Value(scene.target.preset().unwrap_or_default().into())),
            ("title", Value(scene.title.clone())),
            ("title", text(&scene.title)),
            ("has-selection", Present(self.selected().is_some())),
            ("selection", text(self.selection())),
            ("has-shape", Present(shape.is_some())),
            ("add-word", text(if self.has_text_selected() { "Retype" } else { "Add" })),
            ("has-no-shape", Present(shape.is_none())),
            ("noun", text(shape.map_or("", Shape::noun))),
            ("weight", value(&weight.log10())),
            ("weight", text(format!("{:.0}%", 100.0 * weight / total.max(weight)))),
            ("blur", value(&blur.log10())),
            ("blur", text(format!("{blur:.2}"))),
            ("mollify", value(&scene.target.blur)),
            ("mollify", text(format!("{:.2}", scene.target.blur))),
        ]
    }

    fn import_readout(&self) -> Readout {
        let import = self.imported().and(self.import.as_ref());
        let (tone_curve, table) = match import.map(|import| &import.original) {
            Some(Original::Picture(_, tone_curve)) => (Some(*tone_curve), None),
            Some(Original::Table(table, columns)) => (None, Some((table, *columns))),
            None => (None, None),
        };
        let names =
            table.map_or(Vec::new(), |(table, _)| table.names().into_iter().map(String::from).collect());
        let column = |axis: usize| Choice(names.clone(), table.map_or(0, |(_, columns)| columns[axis]));
        vec![
            ("is-picture", Present(tone_curve.is_some())),
            ("invert", On(tone_curve.unwrap_or_default().invert)),
            ("contrast", value(&tone_curve.unwrap_or_default().contrast)),
            ("is-table", Present(table.is_some())),
            ("column-x", column(0)),
            ("column-y", column(1)),
            ("report", text(import.map_or("", |import| &import.report))),
        ]
    }
}

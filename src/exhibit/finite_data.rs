//! What the playground adds when it trains on finite data: the points, and a chart of both losses.

use serde::{Deserialize, Serialize};

use super::{StageContext, counted};
use crate::density::Dataset;
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{Area, Detail, Pane, Picture, Subplot, signed};
use crate::flow::Point;

/// The chart reaches this many nats below and above the held-out points' least loss. An overfitted model's held-out
/// loss can be thousands, which would squeeze the training loss flat.
const NATS_SHOWN: [f64; 2] = [3.0, 4.0];

/// The mean negative log-likelihoods after so many steps of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub steps: u32,
    pub training: f64,
    pub held_out: f64,
}

impl Losses {
    /// The step at which a run is first measured.
    pub const FIRST_STEP: u32 = 10;
}

/// Whether the held-out loss has risen a whole nat above its least.
pub fn is_overfitted(history: &[Losses]) -> bool {
    history.last().is_some_and(|last| history.iter().any(|earlier| earlier.held_out + 1.0 < last.held_out))
}

/// The training points where the pane's time has them: on the target at the end, and carried back before it.
pub fn draw_points(picture: &mut Picture, pane: &Pane, dataset: &Dataset) {
    if pane.detail == Detail::Thumbnail {
        return;
    }
    let instant = &pane.instant;
    let mut points = dataset.training.clone();
    if instant.remaining > 0.0 {
        let origins = instant.map.origins(&points, instant.time + instant.remaining);
        points = origins.iter().map(|origin| Point::new(origin.x, origin.y)).collect();
        instant.carry(&mut points);
    }
    points.retain(|&point| pane.camera.sees(pane.camera.to_pixel(point), 8.0));
    let radius = (36.0 / (dataset.training.len() as f64).sqrt()).clamp(1.1, 3.2);
    pane.dots(picture, &points, pane.theme.ink, radius);
}

fn chart(stage: &StageContext, dataset: &Dataset) -> Chart {
    let [training, held_out] = dataset.losses(stage.scene.base, stage.stack);
    // Weights that came with the scene have no history, and are charted as they stand.
    let now = [Losses::FIRST_STEP, 100].map(|steps| Losses { steps, training, held_out });
    let history = if stage.losses.is_empty() { &now } else { stage.losses };
    let least = history.iter().map(|losses| losses.held_out).fold(99.0, f64::min).round();
    let lowest = history.iter().map(|losses| losses.training).fold(least - 1.0, f64::min).floor();
    let highest = history.iter().map(|losses| losses.held_out).fold(least + 1.0, f64::max).ceil();
    let nats = Axis::linear(lowest.max(least - NATS_SHOWN[0]), highest.min(least + NATS_SHOWN[1])).fixed();
    let last = history.last().map_or(0, |losses| losses.steps).max(1000);
    let steps = Axis::decades(Losses::FIRST_STEP.into(), last.into()).named("steps of this run");
    let line = |loss: fn(&Losses) -> f64| history.iter().map(|at| (at.steps.into(), loss(at))).collect();
    let label = |name, loss: f64| {
        format!("{name} {}", if loss < 100.0 { signed(loss).replace('+', "") } else { "> 100".into() })
    };
    Chart::new(steps, nats)
        .with(&label("training", training), Style::Line, stage.theme.ink, line(|at| at.training))
        .with(&label("held out", held_out), Style::Line, stage.theme.target, line(|at| at.held_out))
}

/// The area left for the flow, and the chart beside it.
pub fn with_chart<'a>(stage: &StageContext<'a>, dataset: &'a Dataset) -> (Area, Subplot<'a>) {
    let whole = stage.whole();
    let [flow, rest] = whole.split(0.6);
    // The stage's buttons stand over its bottom right corner.
    let area = if whole.is_wide() { stage.area().beside(0.6)[1] } else { rest };
    let area = area.inset(0.0, 0.0, 0.0, (2.0 * stage.em()).round());
    let title = format!("Negative log-likelihood, {}", counted(dataset.training.len(), "point"));
    (flow, stage.chart(area, move |stage| chart(stage, dataset)).titled(title, stage.em()))
}

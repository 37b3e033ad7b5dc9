//! The same target fitted at six depths, from three seeds each.

use std::rc::Rc;

use super::depths::{
    DEPTHS, SWEEP_HINT, couplings, current_turn, depth_axis, has_played, stand_in_remark, sweep_framing,
    sweep_steps, sweep_timeline, sweep_trial, target_picture, trial_picture,
};
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{Framing, Subplot, Timeline};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, StageContext, TrialSpec, counted};
use crate::flow::Architecture;
use crate::scene::BoundingBox;

const SEEDS: usize = 3;

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "depth",
    title: "Depth",
    about: "Each depth is trained from three seeds, for equally many steps and with no penalties. The pictures and \
            the line show the best seed, and the band reaches to the worst. β is the distance in which flows \
            are universal.",
    presets: true,
    parameters: &[],
    details: &[],
    build: |scene, evaluator| {
        evaluator.map(|_| Rc::new(Depth { model: scene.model.regular(), seed: scene.seed }) as _)
    },
    objective: None,
};

struct Depth {
    model: Architecture,
    seed: u32,
}

/// A trial that has finished, and how far it is from the target.
#[derive(Clone, Copy)]
struct Fit {
    trial: usize,
    kl: f64,
    /// The lower and the upper bound.
    beta: [f64; 2],
}

/// The fits at the depth with this index in [`DEPTHS`], from the best to the worst.
fn fits(stage: &StageContext, index: usize) -> Vec<Fit> {
    let Some(evaluator) = stage.evaluator else { return Vec::new() };
    let base = stage.scene.base;
    let trials = stage.trials.iter().enumerate().skip(index).step_by(DEPTHS.len());
    let measure = |stack: &_| {
        let [lower, upper] = evaluator.distances(base, stack).beta;
        vec![evaluator.sampled_kl(base, stack).shown(), lower, upper]
    };
    let mut fits = Vec::new();
    for (index, trial) in trials.filter(|(_, trial)| trial.is_finished()) {
        let scores = trial.scores(&measure);
        let fit = Fit { trial: index, kl: scores[0], beta: [scores[1], scores[2]] };
        fits.insert(fits.partition_point(|other: &Fit| other.beta[1] <= fit.beta[1]), fit);
    }
    fits
}

fn best(stage: &StageContext, index: usize) -> Option<Fit> {
    fits(stage, index).first().copied()
}

/// The upper bound on β at each depth that has been played.
fn chart(stage: &StageContext) -> Chart {
    let (mut line, mut worst) = (Vec::new(), Vec::new());
    for (index, depth) in DEPTHS.into_iter().enumerate().filter(|&(index, _)| has_played(stage, index)) {
        let (fits, point) = (fits(stage, index), |fit: &Fit| (depth as f64, fit.beta[1]));
        line.extend(fits.first().map(point));
        worst.extend(fits.last().map(point));
    }
    let (band, colour) = (line.iter().chain(worst.iter().rev()).copied().collect(), stage.theme.model_ink());
    Chart::new(depth_axis(), Axis::decades(0.01, 1.0))
        .with(&counted(SEEDS, "seed"), Style::Band, colour, band)
        .with("β, at most", Style::Marked, colour, line)
}

impl Exhibit for Depth {
    fn timeline(&self, _: &StageContext) -> Timeline {
        sweep_timeline(DEPTHS.into_iter())
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time {
            0.0 => "One target, and six depths".into(),
            _ => format!("Depth {}", DEPTHS[current_turn(stage)]),
        }
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let [pictures, rest] = stage.area().split(if stage.area().is_wide() { 0.68 } else { 0.62 });
        let [target, plot] = if stage.area().is_wide() { rest.above(0.5) } else { rest.beside(0.36) };
        let picture = |(index, depth): (usize, usize)| {
            let shown = best(stage, index).map(|fit| fit.trial);
            trial_picture(stage, couplings(depth), pictures.cell(index, 3, 2), shown, index)
        };
        let mut subplots: Vec<Subplot> = DEPTHS.into_iter().enumerate().rev().map(picture).collect();
        // Each still of the filmstrip is of the model whose turn it is.
        if stage.is_in_filmstrip {
            subplots.swap(0, DEPTHS.len() - 1 - current_turn(stage));
        }
        subplots.extend([target_picture(stage, target), stage.chart(plot, chart)]);
        subplots
    }

    fn framing(&self, _: &StageContext, target: BoundingBox) -> Framing {
        sweep_framing(target)
    }

    fn metrics(&self, stage: &StageContext) -> Vec<Metric> {
        let mut metrics = Vec::new();
        for (index, depth) in DEPTHS.into_iter().enumerate().rev() {
            let (best, name) = (best(stage, index), couplings(depth));
            let (kl, [lower, upper]) = best.map_or((f64::NAN, [f64::NAN; 2]), |fit| (fit.kl, fit.beta));
            let trial = best.map(|fit| fit.trial);
            let bound = Metric { trial, ..Metric::new(format!("β with {name}, at most"), upper) };
            metrics.extend([
                if index == DEPTHS.len() - 1 { bound } else { bound.detail() },
                Metric::new(format!("β with {name}, at least"), lower).detail(),
                Metric::new(format!("KL with {name}"), kl).detail(),
            ]);
        }
        metrics
    }

    fn hint(&self) -> &'static str {
        SWEEP_HINT
    }

    fn remark(&self, stage: &StageContext) -> String {
        stand_in_remark(stage.scene)
    }

    fn trials(&self) -> Vec<TrialSpec> {
        let steps = sweep_steps(self.model);
        let spec = |index: usize| {
            let model = Architecture { couplings: DEPTHS[index % DEPTHS.len()], ..self.model };
            sweep_trial(model, self.seed.wrapping_add((index / DEPTHS.len()) as u32), steps)
        };
        (0..SEEDS * DEPTHS.len()).map(spec).collect()
    }
}

//! The side panel's two charts: a coupling's curves, and KL against steps.

use super::chart::Margins;
use super::{Axis, Chart, Style};
use crate::draw::{Theme, ticks};
use crate::flow::Plot;

const MARGINS: Margins = Margins { top: 0.5, bottom: 1.4, left: 3.05, right: 0.9 };
/// The curves are drawn for inputs this far each side of zero.
const INPUT_REACH: f64 = 3.3;
/// The vertical axis of the curves reaches this many times as far as its outer ticks.
const HEADROOM: f64 = 1.4;

/// An axis from −`reach` to `reach`. It is fixed, since a pointer's position is read against it.
fn symmetric_axis(reach: f64, tick: f64) -> Axis {
    Axis::linear(-reach, reach).with_ticks([-tick, 0.0, tick].map(ticks::at).into()).fixed()
}

impl Chart {
    /// The inputs at which [`Chart::of_curves`] wants its curves.
    pub fn inputs() -> Vec<f64> {
        (-64..=64).map(|step| f64::from(step) * INPUT_REACH / 64.0).collect()
    }

    /// A coupling's curves. The vertical axis holds still at `tick`, if that is given.
    pub fn of_curves(plot: &Plot, tick: Option<f64>, theme: &Theme) -> Self {
        let tick = tick.unwrap_or_else(|| Self::tick_for(plot));
        let (x, y) = (symmetric_axis(INPUT_REACH, 2.0), symmetric_axis(HEADROOM * tick, tick));
        let mut chart = Self { margins: MARGINS, ..Self::new(x, y) };
        for ((_, values), colour) in plot.curves.iter().zip([theme.weft, theme.ink, theme.model]) {
            chart = chart.with(
                "",
                Style::Line,
                colour,
                Self::inputs().into_iter().zip(values.iter().copied()).collect(),
            );
        }
        chart
    }

    /// The outer tick of an axis that holds these curves. It takes few values, so that layers compare by eye.
    pub fn tick_for(plot: &Plot) -> f64 {
        let largest =
            plot.curves.iter().flat_map(|curve| &curve.1).fold(0.0, |most: f64, value| most.max(value.abs()));
        [0.5, 1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .find(|tick| HEADROOM * tick >= largest)
            .unwrap_or(largest.ceil())
    }

    /// The input, and the value in ticks, at a position on a chart of curves. All lengths are in ems.
    pub fn read_curves([x, y]: [f64; 2], [width, height]: [f64; 2]) -> [f64; 2] {
        let Margins { top, bottom, left, right } = MARGINS;
        let (across, down) = ((x - left) / (width - left - right), (y - top) / (height - top - bottom));
        [(2.0 * across - 1.0) * INPUT_REACH, (1.0 - 2.0 * down) * HEADROOM]
    }

    /// KL against steps, on a logarithmic scale.
    pub fn of_progress(history: &[(u32, f64)], theme: &Theme) -> Self {
        let first = history.first().map_or(0.0, |entry| f64::from(entry.0));
        let span = (history.last().map_or(0.0, |entry| f64::from(entry.0)) - first).max(100.0);
        let ticks = ticks::linear([first, first + span], 5);
        let in_thousands = ticks.iter().all(|tick| tick.0.round() % 1000.0 == 0.0);
        let shortened = |(steps, label)| match steps {
            1000.0.. if in_thousands => (steps, format!("{:.0}k", steps / 1000.0)),
            _ => (steps, label),
        };
        let x = Axis::linear(first, first + span).with_ticks(ticks.into_iter().map(shortened).collect());
        let points = history.iter().map(|&(steps, kl)| (f64::from(steps), kl)).collect();
        Self { margins: MARGINS, ..Self::new(x, Axis::decades(0.003, 5.0)) }.with(
            "",
            Style::Line,
            theme.model_ink(),
            points,
        )
    }
}

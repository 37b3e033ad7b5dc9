//! The side panel's two charts: a coupling's curves, and KL against steps.

use super::{Axis, Chart, Style};
use crate::draw::Theme;
use crate::flow::Plot;

/// Top, bottom, left and right, in ems.
const MARGINS: [f64; 4] = [0.4, 1.4, 2.5, 0.9];
const INPUT_REACH: f64 = 3.3;
/// A chart of curves reaches this many ticks each way.
const HEADROOM: f64 = 1.4;

impl Axis {
    fn symmetric(reach: f64, tick_at: f64) -> Self {
        let tick = |value: f64| (value, value.to_string().replace('-', "−"));
        Self { ticks: [-tick_at, 0.0, tick_at].map(tick).into(), ..Self::linear(-reach, reach) }
    }
}

impl Chart {
    /// The inputs at which [`Chart::of_curves`] wants its curves.
    pub fn inputs() -> Vec<f64> {
        (-64..=64).map(|step| f64::from(step) * INPUT_REACH / 64.0).collect()
    }

    /// A coupling's curves. The vertical axis holds still at `tick`, if that is given.
    pub fn of_curves(plot: &Plot, tick: Option<f64>, theme: &Theme) -> Self {
        let tick = tick.unwrap_or_else(|| Self::tick_for(plot));
        let (x, y) = (Axis::symmetric(INPUT_REACH, 2.0), Axis::symmetric(HEADROOM * tick, tick));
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

    /// One of few scales, so that layers can be compared by eye.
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
        let [top, bottom, left, right] = MARGINS;
        let (across, down) = ((x - left) / (width - left - right), (y - top) / (height - top - bottom));
        [(2.0 * across - 1.0) * INPUT_REACH, (1.0 - 2.0 * down) * HEADROOM]
    }

    /// KL against steps, on a logarithmic scale.
    pub fn of_progress(history: &[(u32, f64)], theme: &Theme) -> Self {
        let first = history.first().map_or(0.0, |entry| f64::from(entry.0));
        let span = (history.last().map_or(0.0, |entry| f64::from(entry.0)) - first).max(100.0);
        let power = 10_f64.powf((span / 2.0).log10().floor());
        let pitch = [1.0, 2.0, 5.0, 10.0]
            .map(|lead| lead * power)
            .into_iter()
            .find(|pitch| span / pitch < 3.5)
            .unwrap_or(span);
        let step_tick = |steps: f64| {
            (
                steps,
                if pitch < 1000.0 || steps == 0.0 {
                    steps.to_string()
                } else {
                    format!("{}k", steps / 1000.0)
                },
            )
        };
        let steps = (0..4)
            .map(|index| ((first / pitch).ceil() + f64::from(index)) * pitch)
            .filter(|&at| at <= first + span);
        let x = Axis { ticks: steps.map(step_tick).collect(), ..Axis::linear(first, first + span) };
        let points = history.iter().map(|&(steps, kl)| (f64::from(steps), kl)).collect();
        Self { margins: MARGINS, ..Self::new(x, Axis::decades(0.003, 5.0)) }.with(
            "",
            Style::Line,
            theme.model_ink(),
            points,
        )
    }
}

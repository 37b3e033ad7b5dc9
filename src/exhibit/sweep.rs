//! Measurements along a slider, as a chart with dots where the slider stands.

use crate::draw::Theme;
use crate::draw::charts::{Chart, Style};

/// A slider's value, and what is measured there.
pub type SweepPoint = (f64, [f64; 2]);

/// At `steps` + 1 values from one end to the other, evenly spaced on a logarithmic axis.
pub fn sweep([first, last]: [f64; 2], steps: u32, measure: &dyn Fn(f64) -> [f64; 2]) -> Vec<SweepPoint> {
    let values = (0..=steps).map(|step| first * (last / first).powf(f64::from(step) / f64::from(steps)));
    values.map(|value| (value, measure(value))).collect()
}

/// Adds a line for each label, from the measurement in the same place, with a dot for `now`.
pub fn with_sweeps(
    mut chart: Chart,
    theme: &Theme,
    labels: &[&str],
    sweep_points: &[SweepPoint],
    now: SweepPoint,
) -> Chart {
    for (index, (label, colour)) in labels.iter().zip([theme.weft, theme.model_ink()]).enumerate() {
        let point = |(value, measured): &SweepPoint| (*value, measured[index]);
        chart = chart.with_sweep(
            label,
            Style::Line,
            colour,
            sweep_points.iter().map(point).collect(),
            point(&now),
        );
    }
    chart
}

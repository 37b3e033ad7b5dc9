//! Measurements along a slider, as a chart with dots where the slider stands.

use crate::draw::charts::{Chart, Style};
use crate::draw::{Colour, Theme};

/// A slider's value, and what is measured there.
pub type SweepPoint = (f64, [f64; 2]);

/// At `steps` + 1 values from one end to the other, evenly spaced on a logarithmic axis.
pub fn sweep([first, last]: [f64; 2], steps: u32, measure: &dyn Fn(f64) -> [f64; 2]) -> Vec<SweepPoint> {
    let values = (0..=steps).map(|step| first * (last / first).powf(f64::from(step) / f64::from(steps)));
    values.map(|value| (value, measure(value))).collect()
}

/// Adds a line for each label.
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

impl Chart {
    /// Adds a line, and a large dot of its colour for where the slider stands `now`.
    pub(super) fn with_sweep(
        self,
        label: &str,
        style: Style,
        colour: Colour,
        line: Vec<(f64, f64)>,
        now: (f64, f64),
    ) -> Self {
        self.with(label, style, colour, line).with("", Style::Dots, colour, vec![now])
    }
}

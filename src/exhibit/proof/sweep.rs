//! Two measurements along a slider, as a chart with dots where the slider stands.

use crate::draw::Theme;
use crate::draw::charts::{Chart, Style};

/// A slider's value, and what is measured there.
pub type Reading = (f64, [f64; 2]);

/// At `steps` + 1 values from one end to the other, evenly spaced on a logarithmic axis.
pub fn sweep([first, last]: [f64; 2], steps: u32, measure: &dyn Fn(f64) -> [f64; 2]) -> Vec<Reading> {
    let values = (0..=steps).map(|step| first * (last / first).powf(f64::from(step) / f64::from(steps)));
    values.map(|value| (value, measure(value))).collect()
}

/// Adds a line for each label.
pub fn charted(
    mut chart: Chart,
    theme: &Theme,
    labels: &[&str],
    readings: &[Reading],
    now: Reading,
) -> Chart {
    for (index, (label, colour)) in labels.iter().zip([theme.weft, theme.model_ink()]).enumerate() {
        let point = |(value, measured): &Reading| (*value, measured[index]);
        chart = chart.with(label, Style::Line, colour, readings.iter().map(point).collect());
        chart = chart.with("", Style::Dots, colour, vec![point(&now)]);
    }
    chart
}

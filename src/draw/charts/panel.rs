//! The side panel's chart of KL against steps.

use super::chart::Margins;
use super::{Axis, Chart, Style};
use crate::draw::{Theme, ticks};

const MARGINS: Margins = Margins { top: 0.5, bottom: 1.4, left: 3.05, right: 0.9 };

impl Chart {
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

//! A chart's axis, with its own choice of ticks, since charts this small have room for few.

use crate::draw::axes;

#[derive(Clone, PartialEq)]
pub struct Axis {
    pub ends: [f64; 2],
    pub logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
    /// Written under a horizontal axis.
    pub name: &'static str,
}

/// 10⁻⁶, say. Powers near zero are written out.
pub fn power_of_ten(power: i32) -> String {
    if (-3..=3).contains(&power) {
        return format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power));
    }
    let raised = |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    "10".chars().chain(power.to_string().chars().map(|sign| raised(sign).unwrap_or('⁻'))).collect()
}

impl Axis {
    pub fn linear(low: f64, high: f64) -> Self {
        Self { ends: [low, high], logarithmic: false, ticks: axes::ticks([low, high]), name: "" }
    }

    /// Logarithmic, with up to five ticks at powers of ten.
    pub fn decades(low: f64, high: f64) -> Self {
        let (first, last) = ((low.log10() - 1e-9).ceil() as i32, (high.log10() + 1e-9).floor() as i32);
        let powers = (first..=last).rev().step_by((last - first) as usize / 5 + 1);
        let ticks = powers.map(|power| (10_f64.powi(power), power_of_ten(power))).collect();
        Self { ends: [low, high], logarithmic: true, ticks, name: "" }
    }

    /// Logarithmic, with a tick at each of these rising numbers.
    pub fn counts(counts: &[usize]) -> Self {
        let ends = [counts[0] as f64 / 1.15, counts[counts.len() - 1] as f64 * 1.15];
        let ticks = counts.iter().map(|&count| (count as f64, count.to_string())).collect();
        Self { ends, logarithmic: true, ticks, name: "" }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// How far along the axis a value lies, from 0 to 1. What is beyond an end is drawn at it.
    pub(super) fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.logarithmic { value.max(f64::MIN_POSITIVE).ln() } else { value };
        let [low, high] = self.ends.map(scaled);
        ((scaled(value) - low) / (high - low)).clamp(0.0, 1.0)
    }
}

//! A chart's axis, and how it grows to hold the data.
//!
//! An axis always shows the range that it was made with, so that a chart holds still while a slider moves. Data
//! beyond that range extend it in round steps. Some values no axis can reach: zero on a logarithmic one, or
//! infinity. They are drawn at the end, and its label says so with “≤” or “≥”.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use crate::draw::ticks::{self, Tick};

/// No axis grows beyond this size.
const LARGEST: f64 = 1e30;
/// A logarithmic axis grows downwards by at most this factor. Smaller values are mostly rounding or sampling
/// error, and to show them would squeeze the rest of the chart flat.
const MAX_DESCENT: f64 = 100.0;

#[derive(Clone, PartialEq)]
pub struct Axis {
    ends: [f64; 2],
    /// How far the ends may grow.
    limits: [f64; 2],
    is_logarithmic: bool,
    /// `None` leaves the choice to plotters.
    ticks: Option<Vec<Tick>>,
    /// Written under a horizontal axis.
    pub(super) name: &'static str,
}

fn power_below(value: f64) -> f64 {
    10_f64.powf((value.log10() + 1e-9).floor())
}

fn power_above(value: f64) -> f64 {
    1.0 / power_below(1.0 / value)
}

impl Axis {
    pub fn linear(low: f64, high: f64) -> Self {
        Self { ends: [low, high], limits: [-LARGEST, LARGEST], is_logarithmic: false, ticks: None, name: "" }
    }

    /// Logarithmic, with ticks at powers of ten.
    pub fn decades(low: f64, high: f64) -> Self {
        let limits = [power_below(low) / MAX_DESCENT, LARGEST];
        Self { limits, is_logarithmic: true, ..Self::linear(low, high) }
    }

    /// Logarithmic, with a tick at each of these rising numbers.
    pub fn counts(counts: &[usize]) -> Self {
        let ticks = counts.iter().map(|&count| ticks::at(count as f64)).collect();
        Self::decades(counts[0] as f64 / 1.15, counts[counts.len() - 1] as f64 * 1.15).with_ticks(ticks)
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn with_ticks(self, ticks: Vec<Tick>) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// This axis, never growing. The low end of a logarithmic one should be a power of ten.
    pub fn fixed(self) -> Self {
        Self { limits: self.ends, ..self }
    }

    pub(super) fn ends(&self) -> [f64; 2] {
        self.ends
    }

    /// Whether a value lies below the low end, and whether above the high one, by more than rounding error.
    fn overshoot(&self, [low, high]: [f64; 2], value: f64) -> [bool; 2] {
        let slack = |end: f64| 1e-9 * if self.is_logarithmic { end } else { high - low };
        [value < low - slack(low), value > high + slack(high)]
    }

    /// The ends, each moved out to a round value if some of these values lie beyond it.
    fn ends_for(&self, values: &[f64]) -> [f64; 2] {
        let [low, high] = self.ends;
        let reachable = |value: &f64| value.is_finite() && (*value > 0.0 || !self.is_logarithmic);
        let reached =
            values.iter().copied().filter(reachable).map(|at| at.clamp(self.limits[0], self.limits[1]));
        let [least, greatest] = reached.fold([low, high], |[low, high], at| [low.min(at), high.max(at)]);
        let rounded = if self.is_logarithmic {
            [power_below(least), power_above(greatest)]
        } else {
            let step = power_below(greatest - least) / 2.0;
            [(least / step).floor() * step, (greatest / step).ceil() * step]
        };
        [0, 1].map(|end| {
            let grows = values.iter().any(|&value| self.overshoot(self.ends, value)[end]);
            if grows { rounded[end].clamp(self.limits[0], self.limits[1]) } else { self.ends[end] }
        })
    }

    /// This axis as it is drawn for these values, over `length` ems with ticks at least `spacing` ems apart.
    pub(super) fn fitted(&self, values: &[f64], length: f64, spacing: f64) -> FittedAxis {
        let ends = self.ends_for(values);
        let room = (length / spacing) as usize + 1;
        let mut ticks = match &self.ticks {
            Some(ticks) => ticks.clone(),
            None if self.is_logarithmic => ticks::logarithmic(ends, room.min(6)),
            None => ticks::linear(ends, room.min(7)),
        };
        let mut fitted = FittedAxis { ends, is_logarithmic: self.is_logarithmic, ticks: Vec::new() };
        for (end, sign) in ["≤", "≥"].into_iter().enumerate() {
            if values.iter().any(|&value| self.overshoot(ends, value)[end]) {
                let at = ends[end];
                let power = self.is_logarithmic.then(|| ticks::logarithmic([at; 2], 2).pop()).flatten();
                let label = power.unwrap_or_else(|| ticks::at(at)).1;
                // The end's label displaces any that it would overlap.
                ticks.retain(|tick| fitted.share_between(tick.0, at) * length >= 0.9);
                ticks.push((at, format!("{sign}{label}")));
            }
        }
        fitted.ticks = ticks;
        fitted
    }
}

/// An axis whose ends and ticks are settled. It is one type for plotters' linear and logarithmic coordinates.
#[derive(Clone)]
pub(super) struct FittedAxis {
    ends: [f64; 2],
    is_logarithmic: bool,
    pub ticks: Vec<Tick>,
}

impl FittedAxis {
    /// The label of the tick at this value.
    pub fn label(&self, value: f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == value).map_or(String::new(), |tick| tick.1.clone())
    }

    /// The distance between two values, as a share of the axis's length.
    fn share_between(&self, from: f64, to: f64) -> f64 {
        const STEPS: i32 = 1000;
        f64::from(self.map(&from, (0, STEPS)).abs_diff(self.map(&to, (0, STEPS)))) / f64::from(STEPS)
    }
}

impl Ranged for FittedAxis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let value = value.clamp(self.ends[0], self.ends[1]);
        if self.is_logarithmic {
            LogCoord::from(self.range().log_scale()).map(&value, pixels)
        } else {
            RangedCoordf64::from(self.range()).map(&value, pixels)
        }
    }

    /// Charts this small have no room for minor ticks.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_minor = hint.weight().allow_light_points();
        if is_minor { Vec::new() } else { self.ticks.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.ends[0]..self.ends[1]
    }
}

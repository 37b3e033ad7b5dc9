//! Points in any units become a square of cells, whose size does not grow with their number.

use rand::RngExt;

use super::{SPAN, ranked, rounding};
use crate::density::{Cells, Dots, Ink, Shape, Source, seeded};

const SIDE: usize = 96;
const LONGEST_SIDE: usize = Cells::MAX_COUNT.isqrt();
/// The sd of a rounding error, in steps: 1/√12.
const ROUNDING_ERROR: f64 = 0.289;
/// A value is an outlier this many widths beyond the middle 98% of its column.
const FENCE: f64 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Range([f64; 2]);

impl Range {
    /// From the least to the greatest value that is no outlier.
    pub fn around_bulk(mut values: Vec<f64>, name: &str) -> Result<Self, String> {
        let count = values.len();
        if count < 2 {
            return Err("Fewer than two rows have a number in both columns. Choose other columns.".into());
        }
        let trimmed = if count < 10 { 0 } else { count.div_ceil(100) };
        // Sorting a million values would stall the page.
        let [low, high] = [trimmed, count - 1 - trimmed].map(|rank| ranked(&mut values, rank));
        if low < high {
            let fence = Self([low - FENCE * (high - low), high + FENCE * (high - low)]);
            values.retain(|&value| fence.holds(value));
        }
        match values.iter().fold([low, high], |[low, high], &value| [low.min(value), high.max(value)]) {
            [low, high] if low == high => {
                Err(format!("“{name}” is {low} in every row. Choose a column that varies."))
            }
            [low, high] if (high - low).is_infinite() => {
                Err(format!("“{name}” spans too wide a range. Rescale it."))
            }
            ends => Ok(Self(ends)),
        }
    }

    pub fn holds(self, value: f64) -> bool {
        (self.0[0]..=self.0[1]).contains(&value)
    }

    fn share(self, value: f64) -> f64 {
        (value - self.0[0]) / (self.0[1] - self.0[0])
    }

    /// The range that the cells cover, and their number. A rounded value stands for all that round to it, so it
    /// gets a cell one step wide. Finer cells would make spikes that the data do not have.
    fn divided(self, points: &[[f64; 2]], axis: usize) -> (Self, usize) {
        let by_steps = |step: f64| {
            let ([low, high], steps) = (self.0, (1.0 / step).round());
            let half = (high - low) / steps / 2.0;
            let fits = steps < LONGEST_SIDE as f64 && ((high + half) - (low - half)).is_finite();
            fits.then_some((Self([low - half, high + half]), steps as usize + 1))
        };
        let shares = points.iter().map(|point| self.share(point[axis]));
        rounding::step(shares).and_then(by_steps).unwrap_or((self, SIDE))
    }
}

pub(super) fn binned(
    mut points: Vec<[f64; 2]>,
    ranges: [Range; 2],
    columns: [String; 2],
) -> Result<Shape, String> {
    let [(across, width), (up, height)] = [0, 1].map(|axis| ranges[axis].divided(&points, axis));
    let (ranges, sides) = ([across, up], [width, height]);
    let mut counts = vec![0.0; width * height];
    for point in &mut points {
        *point = [0, 1].map(|axis| ranges[axis].share(point[axis]));
        let [column, row] =
            [0, 1].map(|axis| ((point[axis] * sides[axis] as f64) as usize).min(sides[axis] - 1));
        counts[row * width + column] += 1.0;
    }
    // A partial shuffle, since evenly spaced rows could fall in step with the table's order.
    let (count, mut random) = (points.len(), seeded(0));
    (0..count.min(Dots::MAX_COUNT)).for_each(|index| points.swap(index, random.random_range(index..count)));
    let least_blur = (SPAN / SIDE as f64).max(ROUNDING_ERROR * SPAN / width.max(height) as f64);
    Ok(Shape::Ink(Ink {
        weight: 1.0,
        // Scott's rate, with a smaller constant: his suits one Gaussian and would merge clusters.
        blur: (0.45 / libm::cbrt(count as f64).sqrt()).max(least_blur),
        centre: [0.0; 2],
        size: [SPAN; 2],
        angle: 0.0,
        cells: Cells::new(sides, &counts)?,
        source: Some(Source::Table {
            columns,
            edges: ranges.map(|range| range.0),
            points: Dots::new(points.into_iter()),
        }),
    }))
}

//! Where an axis has its ticks, and their labels. Plotters chooses the values, for charts and tables alike.

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;

use super::numerals::power_of_ten;

/// A value on an axis, and its label.
pub type Tick = (f64, String);

/// At most `most` round values between two ends. Long labels get fewer, since they need more room.
pub fn linear([low, high]: [f64; 2], most: usize) -> Vec<Tick> {
    // Plotters' search among floats fails for very small or very distant ranges, which a table can have. So
    // count in a unit that makes the range 10 to 100 long, and search among integers.
    let unit_power = (high - low).log10().floor() - 1.0;
    let unit = 10_f64.powf(unit_power);
    if !unit.is_normal() {
        return Vec::new();
    }
    let leading = low.abs().max(high.abs()).log10().floor();
    let is_plain = (-4.0..7.0).contains(&leading);
    let most = match leading - unit_power {
        4.0.. => most.min(4),
        _ if is_plain => most,
        _ => most.min(5),
    };
    let [first, last] = [(low / unit - 1e-9).ceil() as i64, (high / unit + 1e-9).floor() as i64];
    let mut counts = RangedCoordi64::from(first..last).key_points(most.max(2));
    counts.retain(|count| (first..=last).contains(count));

    // All labels have as many decimals as the finest of them needs.
    let zeros = [10, 100].into_iter().filter(|round| counts.iter().all(|count| count % round == 0)).count();
    let decimals = |power: f64| (power - unit_power - zeros as f64).clamp(0.0, 15.0) as usize;
    let label = |value: f64| match value {
        _ if is_plain => format!("{value:.*}", decimals(0.0)),
        0.0 => "0".into(),
        _ => format!("{:.*}e{leading}", decimals(leading), value / 10_f64.powf(leading)),
    };
    counts.into_iter().map(|count| count as f64 * unit).map(|at| (at, label(at).replace('-', "−"))).collect()
}

/// At most `most` powers of ten between two positive ends.
pub fn logarithmic([low, high]: [f64; 2], most: usize) -> Vec<Tick> {
    // The slack keeps an end that is itself a power of ten, which rounding could lose.
    let scale = LogCoord::from((low * (1.0 - 1e-9)..high * (1.0 + 1e-9)).log_scale());
    let powers = scale.key_points(most.max(2) - 1).into_iter().map(|value| value.log10().round() as i32);
    powers.map(|power| (10_f64.powi(power), power_of_ten(power))).collect()
}

/// A tick labelled with its own value.
pub fn at(value: f64) -> Tick {
    // Single precision drops the rounding error of a product such as 1.4 × 0.1.
    (value, (value as f32).to_string().replace('-', "−"))
}

/// With a true minus sign, and no more digits than a reader wants.
pub fn signed(value: f64) -> String {
    match value.abs() {
        size if size < 0.005 => "+0.00".into(),
        size if size < 1e4 => format!("{value:+.2}").replace('-', "−"),
        _ => if value < 0.0 { "< −9999" } else { "> 9999" }.into(),
    }
}

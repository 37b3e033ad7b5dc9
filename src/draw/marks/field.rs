//! The fields that a heat map can show, and the legend of each. The scales are fixed, so that a shade
//! means the same in every scene and at every time. Only a flow with units of its own changes them, and
//! its legend says how.

use std::rc::Rc;

use super::units::Units;
use crate::draw::rounded;
use crate::draw::{Align, Colour, Mark, Pane, Picture, Pixel, Raster, Theme, text_width};
use crate::flow::{Lane, Mapped, Point, Stack};
use crate::measure::stretch;
use crate::scene::Field;

const SHADES: usize = 512;
/// Below this log-density of the base, a map has had no data to learn from, and is not coloured.
const MIN_LOG_DENSITY: f64 = -8.0;

/// Turns points of the picture into colours.
pub(in crate::draw) struct FieldShader {
    field: Field,
    /// The values at the two ends of `shades`.
    range: [f64; 2],
    shades: Vec<Colour>,
    units: Units,
}

impl Field {
    /// The least and the greatest value that have shades of their own.
    fn range(self) -> [f64; 2] {
        match self {
            Self::Model | Self::Target => [-9.0, 2.0],
            Self::Difference => [-0.1, 0.1],
            Self::Determinant => [-3.0, 3.0],
            Self::Stretch => [0.0, 3.0],
        }
    }

    fn colour(self, value: f64, theme: &Theme) -> Colour {
        let [low, high] = self.range();
        let paper = theme.paper;
        let share = (value - low) / (high - low);
        let tone = (0.9 * (value - 0.11_f64.ln())).sigmoid();
        match self {
            Self::Model => paper.mix(theme.model, tone),
            Self::Target => paper.mix(theme.target, 0.85 * tone),
            Self::Difference => Colour::along(&[theme.target, paper, theme.model], share),
            Self::Determinant => Colour::along(&[theme.particles[1], paper, theme.weft], share),
            Self::Stretch => Colour::along(&[paper, theme.particles[2], theme.weft], share),
        }
    }
}

impl FieldShader {
    pub fn new(pane: &Pane) -> Self {
        let (field, units) = (pane.view.field, Units::of(&pane.instant));
        let [low, high] = field.range();
        let shade = |index: usize| {
            field.colour(low + (high - low) * (index as f64 + 0.5) / SHADES as f64, pane.theme)
        };
        // The determinant's scale widens about 0, so that the paper's colour always means no change of area.
        let wider = if field == Field::Determinant { units.greatest_rescaling.round() } else { 0.0 };
        Self { field, range: [low - wider, high + wider], shades: (0..SHADES).map(shade).collect(), units }
    }

    #[inline(always)]
    fn of(&self, value: f64) -> Colour {
        let [low, high] = self.range;
        self.shades[(((value - low) * (SHADES as f64 / (high - low))) as usize).min(SHADES - 1)]
    }

    /// Appends the colour of each point, and leaves `points` changed.
    pub fn shade(&self, pane: &Pane, points: &mut [Point], pixels: &mut Vec<[u8; 4]>) {
        if self.field == Field::Model {
            let (values, shift) = (pane.instant.log_density(points), self.model_shift(pane));
            return pixels.extend(values.into_iter().map(|value| self.of(value + shift).0));
        }
        let origins = pane.instant.origins(&mut points.to_vec());
        let own_origins = self.units.own_origins(&pane.instant, points);
        let origins = origins.iter().zip(own_origins.as_ref().unwrap_or(&origins));
        let colour = |(&point, (origin, own_origin))| self.colour_at(pane, point, origin, own_origin).0;
        pixels.extend(points.iter().zip(origins).map(colour));
    }

    /// What to add to the model's log-density on the stage, to have it as the legend counts it.
    fn model_shift(&self, pane: &Pane) -> f64 {
        pane.legend_log_area - self.units.log_area
    }

    fn colour_at(&self, pane: &Pane, point: Point, origin: &Mapped<f64>, own_origin: &Mapped<f64>) -> Colour {
        let (instant, units) = (&pane.instant, &self.units);
        let start = Point::new(own_origin.x, own_origin.y);
        let log_base = match instant.map.stack().and_then(Stack::own_base) {
            Some(base) => base.log_density(start),
            None => instant.base.log_density(start.x, start.y),
        };
        let visibility = ((log_base - MIN_LOG_DENSITY) / 2.0).clamp(0.0, 1.0);
        let faded = |value: f64| pane.theme.paper.mix(self.of(value), visibility);
        let log_model = || instant.base.log_likelihood(origin) + self.model_shift(pane);
        let log_target = || units.log_target(pane, point) + pane.legend_log_area;
        match self.field {
            Field::Model => self.of(log_model()),
            Field::Target => self.of(log_target()),
            Field::Difference => self.of(log_model().exp() - log_target().exp()),
            _ if visibility == 0.0 || visibility.is_nan() => pane.theme.paper,
            Field::Determinant => faded(units.log_det(own_origin)),
            Field::Stretch => faded(stretch(&units.jacobian(instant, start)).log10()),
        }
    }

    /// The field's name, and the values that the legend marks.
    fn legend(&self, pane: &Pane) -> (String, [(f64, String); 3]) {
        let densities = [(0.001_f64.ln(), "0.001"), (0.03_f64.ln(), "0.03"), (0.0, "1")];
        let factor = factor(-pane.legend_log_area);
        let [low, high] = self.range;
        let ends = [format!("−{high}"), format!("+{high}")];
        let (name, factor, ticks) = match self.field {
            Field::Model => ("Model density", &*factor, densities),
            Field::Target => ("Target density", &*factor, densities),
            Field::Difference => ("Model − target", &*factor, [(-0.1, "−0.1"), (0.0, "0"), (0.1, "+0.1")]),
            Field::Determinant => {
                ("log |det|: area change", "", [(low, &*ends[0]), (0.0, "0"), (high, &*ends[1])])
            }
            Field::Stretch => ("Stretch", "", [(0.0, "1"), (1.477, "30"), (3.0, "1000")]),
        };
        (format!("{name}{factor}"), ticks.map(|(value, label)| (value, label.into())))
    }
}

/// What a legend's numbers are to be multiplied by, from its logarithm. A factor of 1 is left out.
fn factor(log: f64) -> String {
    match rounded(log.exp()).as_str() {
        "1.0" => String::new(),
        factor => format!(" (× {})", factor.replace(" × ", "·")),
    }
}

/// The colour bar, under the field's name.
pub(in crate::draw) fn colour_bar(pane: &Pane) -> Picture {
    let shader = FieldShader::new(pane);
    let theme = pane.theme;
    let em = pane.em;
    let (name, ticks) = shader.legend(pane);
    let [low, high] = shader.range;
    let mut legend = Picture::blank(12.4 * em, 4.0 * em, theme.paper.faded(0.8));
    let pixels: Vec<_> = shader.shades.iter().map(|shade| shade.0).collect();
    let mut bar = Picture::blank(9.6 * em, 0.8 * em, theme.paper);
    bar.marks.push(Mark::Raster(Rc::new(Raster { width: pixels.len(), height: 1, pixels })));
    let size = em.min(legend.width / text_width(&name));
    legend.text(name, Pixel { x: 6.2 * em, y: 1.1 * em }, size, Align::Middle, theme.ink);
    for (value, label) in ticks {
        let x = 1.4 * em + bar.width * (value - low) / (high - low);
        legend.lines(vec![vec![Pixel { x, y: 1.6 * em }, Pixel { x, y: 2.7 * em }]], theme.muted, 1.0);
        legend.text(label, Pixel { x, y: 3.6 * em }, em, Align::Middle, theme.muted);
    }
    legend.inset(1.4 * em, 1.6 * em, bar);
    legend
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_legend_names_its_factor_unless_it_is_one() {
        let factors =
            [1.0, 0.998, 0.0025, 2500.0, 9990.0, 5e-5].map(|factor: f64| super::factor(factor.ln()));
        assert_eq!(factors, ["", "", " (× 0.0025)", " (× 2500)", " (× 10⁴)", " (× 5.0·10⁻⁵)"]);
    }
}

//! The fields that a heat map can show, and the legend of each. The scales are fixed, so that a shade
//! means the same in every scene and at every time.

use std::rc::Rc;

use super::grid::CELLS;
use super::{Align, Colour, Mark, Pane, Picture, Pixel, Raster, Theme};
use crate::flow::{Lane, Mapped, Point};
use crate::measure::stretch;
use crate::scene::Field;

const SHADES: usize = 512;
/// Below this log-density of the base, a map has had no data to learn from, and is not coloured.
const MIN_LOG_DENSITY: f64 = -8.0;

/// Turns points of the picture into colours.
pub(super) struct FieldShader {
    field: Field,
    shades: Vec<Colour>,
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

    fn legend(self) -> (&'static str, [(f64, &'static str); 3]) {
        let densities = [(0.001_f64.ln(), "0.001"), (0.03_f64.ln(), "0.03"), (0.0, "1")];
        match self {
            Self::Model => ("Model density", densities),
            Self::Target => ("Target density", densities),
            Self::Difference => ("Model − target", [(-0.1, "−0.1"), (0.0, "0"), (0.1, "+0.1")]),
            Self::Determinant => ("log |det|: area change", [(-3.0, "−3"), (0.0, "0"), (3.0, "+3")]),
            Self::Stretch => ("Stretch", [(0.0, "1"), (1.477, "30"), (3.0, "1000")]),
        }
    }
}

impl FieldShader {
    pub fn new(field: Field, theme: &Theme) -> Self {
        let [low, high] = field.range();
        let shade =
            |index: usize| field.colour(low + (high - low) * (index as f64 + 0.5) / SHADES as f64, theme);
        Self { field, shades: (0..SHADES).map(shade).collect() }
    }

    #[inline(always)]
    fn of(&self, value: f64, [low, high]: [f64; 2]) -> Colour {
        self.shades[(((value - low) * (SHADES as f64 / (high - low))) as usize).min(SHADES - 1)]
    }

    /// Appends the colour of each point, and leaves `points` changed.
    pub fn shade(&self, pane: &Pane, points: &mut [Point], pixels: &mut Vec<[u8; 4]>) {
        let range = self.field.range();
        if self.field == Field::Model && !pane.view.checker {
            return pixels
                .extend(pane.instant.log_density(points).into_iter().map(|value| self.of(value, range).0));
        }
        let origins = pane.instant.origins(&mut points.to_vec());
        pixels.extend(points.iter().zip(&origins).map(|(&point, origin)| {
            let colour =
                if pane.view.density { self.colour_at(pane, point, origin) } else { pane.theme.paper };
            let cell = pane.grid_reach / (CELLS / 2) as f64;
            let on_grid = origin.x.abs().max(origin.y.abs()) < pane.grid_reach;
            let dark = ((origin.x / cell).floor() + (origin.y / cell).floor()) as i32 % 2 == 0;
            if pane.view.checker && on_grid && dark { colour.mix(pane.theme.ink, 0.4).0 } else { colour.0 }
        }));
    }

    fn colour_at(&self, pane: &Pane, point: Point, origin: &Mapped<f64>) -> Colour {
        let instant = &pane.instant;
        let range = self.field.range();
        let visibility =
            ((instant.base.log_density(origin.x, origin.y) - MIN_LOG_DENSITY) / 2.0).clamp(0.0, 1.0);
        let faded = |value: f64| pane.theme.paper.mix(self.of(value, range), visibility);
        match self.field {
            Field::Model => self.of(instant.base.log_likelihood(origin), range),
            Field::Target => self.of(pane.log_target(point), range),
            Field::Difference => {
                self.of(instant.base.log_likelihood(origin).exp() - pane.log_target(point).exp(), range)
            }
            _ if visibility == 0.0 || visibility.is_nan() => pane.theme.paper,
            Field::Determinant => faded(-origin.log_det),
            Field::Stretch => {
                faded(stretch(&instant.map.jacobian(Point::new(origin.x, origin.y), instant.time)).log10())
            }
        }
    }
}

/// The colour bar, under the field's name.
pub(super) fn colour_bar(pane: &Pane) -> Picture {
    let field = pane.view.field;
    let theme = pane.theme;
    let em = pane.em;
    let (name, ticks) = field.legend();
    let [low, high] = field.range();
    let mut legend = Picture::blank(12.4 * em, 4.0 * em, theme.paper.faded(0.8));
    let pixels: Vec<_> = FieldShader::new(field, theme).shades.iter().map(|shade| shade.0).collect();
    let mut bar = Picture::blank(9.6 * em, 0.8 * em, theme.paper);
    bar.marks.push(Mark::Raster(Rc::new(Raster { width: pixels.len(), height: 1, pixels })));
    legend.text(name, Pixel { x: 6.2 * em, y: 1.1 * em }, em, Align::Middle, theme.ink);
    for (value, label) in ticks {
        let x = 1.4 * em + bar.width * (value - low) / (high - low);
        legend.lines(vec![vec![Pixel { x, y: 1.6 * em }, Pixel { x, y: 2.7 * em }]], theme.muted, 1.0);
        legend.text(label, Pixel { x, y: 3.6 * em }, em, Align::Middle, theme.muted);
    }
    legend.inset(1.4 * em, 1.6 * em, bar);
    legend
}

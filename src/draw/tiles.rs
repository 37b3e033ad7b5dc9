//! Tiles of equal probability: the base cut at its quantiles, and carried along by the map.
//!
//! The point z of the base lies in tile (⌊8·Φ(z₁)⌋, ⌊8·Φ(z₂)⌋), where Φ is the base's distribution function. A tile
//! holds 1/64 of the mass at every instant, so a small tile is a high density. Its colour says where it began, and
//! its opacity is the density.

use color::{Oklab, OpaqueColor, Srgb};

use super::grid::Node;
use super::{Colour, Detail, MapAtTime, Pane, Picture, Theme, sampled};
use crate::flow::{Mapped, Point, Vector};

/// Tiles along each axis of the base.
pub const TILES: usize = 8;
/// The tiles are drawn this far each way from the base's centre. Beyond it they hold too little mass to show.
const REACH: f64 = 3.4;
/// The tables of Φ and of opacity have this many entries.
const ENTRIES: usize = 512;
/// The log of the density over its typical value, from clear to solid.
const LOG_RATIOS: [f64; 2] = [-6.5, 2.0];
/// How much lighter or darker a tile is than its neighbours' mean, in Oklab.
const CHESSBOARD: f32 = 0.042;

pub fn legend() -> String {
    format!("Each tile holds 1/{} of the probability: small tiles mean high density.", TILES * TILES)
}

type Rgb = [f32; 3];

/// The colour of each tile, by column and then row from the bottom left.
///
/// The theme's four corners are blended in Oklab. They differ in lightness from foot to top, and from blue to yellow
/// across, since those are the two differences that a viewer with deuteranopia still sees.
pub fn palette(theme: &Theme) -> [[Colour; TILES]; TILES] {
    let [a, b, c, d] = theme.tiles.map(|Colour([red, green, blue, _])| {
        nalgebra::Vector3::from(
            OpaqueColor::<Srgb>::from_rgb8(red, green, blue).convert::<Oklab>().components,
        )
    });
    let least_chroma = [a, b, c, d].map(|corner| corner.yz().norm()).into_iter().fold(1.0, f32::min);
    let tile = |column: usize, row: usize| {
        let [across, up] = [column, row].map(|index| index as f32 / (TILES - 1) as f32);
        let blend = a.lerp(&b, across).lerp(&c.lerp(&d, across), up);
        // A plain blend is grey in the middle, where the tiles are smallest and most need telling apart.
        let off_centre = 2.0 * (across - 0.5).abs().max((up - 0.5).abs());
        let chroma = blend.yz().norm().max(1e-6);
        let boost = (least_chroma * off_centre.powf(0.3) / chroma).max(1.0);
        let lightness = blend.x + if (column + row).is_multiple_of(2) { CHESSBOARD } else { -CHESSBOARD };
        Colour(
            OpaqueColor::<Oklab>::new([lightness, boost * blend.y, boost * blend.z]).to_rgba8().to_u8_array(),
        )
    };
    std::array::from_fn(|column| std::array::from_fn(|row| tile(column, row)))
}

/// Colours a raster by tiles, one row after another from the top.
pub(super) struct TileShader {
    colours: [[Rgb; TILES]; TILES],
    /// 8·Φ, from −[`REACH`] to [`REACH`].
    places: Vec<f32>,
    opacities: Vec<f32>,
    log_typical: f64,
    /// 8·Φ(z) along the row above, from which the size of a tile on the screen is known.
    above: Vec<[f32; 2]>,
}

/// The mean of log q under the model itself. Opacity is measured from it, so a wide base and a thin target both show.
fn log_typical_density(instant: &MapAtTime) -> f64 {
    let mut points = instant.base.even_samples().to_vec();
    instant.map.carry(&mut points, instant.time);
    let mut values = instant.map.log_density(instant.base, &points, instant.time);
    // A point on a construction's thin ramp may not find its way back.
    values.retain(|value| value.abs() < 20.0);
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// Reads a table of a function on `[low, high]`, between its entries.
#[inline(always)]
fn look_up(table: &[f32], [low, high]: [f64; 2], at: f64) -> f32 {
    let position = ((at - low) * ((ENTRIES - 1) as f64 / (high - low))).max(0.0).min(ENTRIES as f64 - 1.001);
    let index = position as usize;
    table[index] + (table[index + 1] - table[index]) * (position - index as f64) as f32
}

#[inline(always)]
fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

fn rgb(Colour([red, green, blue, _]): Colour) -> Rgb {
    [red, green, blue].map(f32::from)
}

impl TileShader {
    pub fn new(pane: &Pane) -> Self {
        let table = |[low, high]: [f64; 2], value: &dyn Fn(f64) -> f64| {
            (0..ENTRIES)
                .map(|index| value(low + (high - low) * index as f64 / (ENTRIES - 1) as f64) as f32)
                .collect()
        };
        let strength = pane.mass_emphasis();
        Self {
            colours: palette(pane.theme).map(|column| column.map(rgb)),
            places: table([-REACH, REACH], &|z| TILES as f64 * pane.instant.base.cdf(z)),
            opacities: table(LOG_RATIOS, &|log_ratio| strength * -(-3.1 * log_ratio.exp()).exp_m1()),
            log_typical: log_typical_density(&pane.instant),
            above: Vec::new(),
        }
    }

    /// Appends the colour of each point of a row, and leaves `points` changed.
    pub fn shade(&mut self, pane: &Pane, points: &mut [Point], pixels: &mut Vec<[u8; 4]>) {
        let instant = &pane.instant;
        let origins = instant.origins(points);
        let place = |&Mapped { x, y, .. }: &Mapped<f64>| {
            if instant.starts_mirrored { [y, x] } else { [x, y] }
                .map(|z| look_up(&self.places, [-REACH, REACH], z))
        };
        let row: Vec<[f32; 2]> = origins.iter().map(place).collect();
        let above = if self.above.len() == row.len() { &self.above } else { &row };
        let paper = pane.theme.paper;
        pixels.extend(origins.iter().enumerate().map(|(column, origin)| {
            let log_ratio = instant.base.log_likelihood(origin) - self.log_typical;
            if log_ratio > LOG_RATIOS[0] {
                let colour = self.colour(row[column], [row[column.saturating_sub(1)], above[column]]);
                let opacity = look_up(&self.opacities, LOG_RATIOS, log_ratio);
                let ([red, green, blue], alpha) = match paper.0[3] {
                    0 => (colour, (255.0 * opacity + 0.5) as u8),
                    _ => (mix(rgb(paper), colour, opacity), 255),
                };
                [(red + 0.5) as u8, (green + 0.5) as u8, (blue + 0.5) as u8, alpha]
            } else {
                paper.0
            }
        }));
        self.above = row;
    }

    /// The mean colour of one cell of the raster. Where tiles are thinner than a cell, neighbours blend evenly, so
    /// the chessboard fades and nothing aliases.
    #[inline(always)]
    fn colour(&self, place: [f32; 2], [left, above]: [[f32; 2]; 2]) -> Rgb {
        let [(column, across), (row, up)] = [0, 1].map(|axis| {
            let width = (place[axis] - left[axis]).abs() + (place[axis] - above[axis]).abs() + 1e-4;
            let border = ((place[axis] + 0.5) as usize).clamp(1, TILES - 1);
            (border, ((place[axis] - border as f32) / width + 0.5).clamp(0.0, 1.0))
        });
        let within = |column: usize| mix(self.colours[column][row - 1], self.colours[column][row], up);
        mix(within(column - 1), within(column), across)
    }
}

/// Draws the tiles' borders in the colour of the paper. They fade where tiles are too thin to spare them the room.
pub(super) fn draw_borders(picture: &mut Picture, pane: &Pane) {
    /// How far beside a border the map is tried, to find how thick the tiles are there.
    const ASIDE: f64 = 0.02;
    let base = pane.instant.base;
    let borders: Vec<f64> = (1..TILES).map(|border| base.quantile(border as f64 / TILES as f64)).collect();
    let thinnest = borders[TILES / 2] - borders[TILES / 2 - 1];
    let width = if pane.detail == Detail::Thumbnail { 0.6 } else { 1.35 * pane.camera.pen() };
    for (along, across) in [(Vector::y(), Vector::x()), (Vector::x(), Vector::y())] {
        let line = |&border: &f64| {
            sampled(2 * pane.line_pieces(), &|share| {
                (across * border + along * REACH * (2.0 * share - 1.0)).into()
            })
        };
        let strengths = |nodes: &[Node]| {
            let mut beside: Vec<Point> = nodes.iter().map(|node| node.start + across * ASIDE).collect();
            pane.instant.carry(&mut beside);
            let strength = |(ends, &beside): (&[Node], &Point)| {
                let (step, gap) =
                    (ends[1].shown - ends[0].shown, pane.camera.to_pixel(beside) - ends[0].shown);
                let thickness = step.perp(&gap).abs() / step.norm() * thinnest / ASIDE;
                ((thickness / width - 1.0) / 3.0).clamp(0.0, 1.0)
            };
            nodes.windows(2).zip(&beside).map(strength).collect()
        };
        pane.draw_carried_lines(
            picture,
            borders.iter().map(line).collect(),
            pane.theme.paper,
            width,
            &strengths,
        );
    }
}

//! Tiles of equal probability: the base cut at its quantiles, and carried along by the map.
//!
//! The point z of the base lies in tile (⌊8·Φ(z₁)⌋, ⌊8·Φ(z₂)⌋), where Φ is the base's distribution function. A tile
//! holds 1/64 of the mass at every instant, so a small tile is a high density. Its colour says where it began, and
//! its opacity is the density.

use std::sync::OnceLock;

use color::{Oklab, OpaqueColor, Srgb};

use super::grid::Node;
use super::{Colour, Detail, MapAtTime, Pane, Picture, Theme, sampled};
use crate::density::Base;
use crate::flow::{Point, Quad, Vector, splat};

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

/// Red, green, blue and alpha, from 0 to 255.
type Rgba = Quad;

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

/// What is the same in every picture of one base.
struct Tables {
    /// 8·Φ, from −[`REACH`] to [`REACH`].
    places: Vec<f32>,
    opacities: Vec<f32>,
    /// The quantiles at which the base is cut.
    borders: Vec<f64>,
}

impl Tables {
    fn of(base: Base) -> &'static Self {
        static TABLES: [OnceLock<Tables>; 2] = [const { OnceLock::new() }; 2];
        let table = |[low, high]: [f64; 2], value: &dyn Fn(f64) -> f64| {
            (0..ENTRIES)
                .map(|index| value(low + (high - low) * index as f64 / (ENTRIES - 1) as f64) as f32)
                .collect()
        };
        TABLES[base as usize].get_or_init(|| Self {
            places: table([-REACH, REACH], &|z| TILES as f64 * base.cdf(z)),
            opacities: table(LOG_RATIOS, &|log_ratio| -(-3.1 * log_ratio.exp()).exp_m1()),
            borders: (1..TILES).map(|border| base.quantile(border as f64 / TILES as f64)).collect(),
        })
    }
}

/// Colours a raster by tiles, one row after another from the top.
pub(super) struct TileShader {
    colours: [[Rgba; TILES]; TILES],
    tables: &'static Tables,
    /// How strongly the tiles are drawn, from 0 to 1.
    strength: f32,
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
    let position = (at - low) * ((ENTRIES - 1) as f64 / (high - low));
    // This is written so that NaN reads the first entry.
    let position = if position > 0.0 { position.clamp(0.0, ENTRIES as f64 - 1.001) } else { 0.0 };
    let index = position as usize;
    table[index] + (table[index + 1] - table[index]) * (position - index as f64) as f32
}

#[inline(always)]
fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    from + (to - from) * splat(share)
}

fn rgba(colour: Colour) -> Rgba {
    colour.0.map(f32::from).into()
}

impl TileShader {
    pub fn new(pane: &Pane) -> Self {
        Self {
            colours: palette(pane.theme).map(|column| column.map(rgba)),
            tables: Tables::of(pane.instant.base),
            strength: pane.mass_emphasis() as f32,
            log_typical: log_typical_density(&pane.instant),
            above: Vec::new(),
        }
    }

    /// Appends the colour of each point of a row, and leaves `points` changed.
    pub fn shade(&mut self, pane: &Pane, points: &mut [Point], pixels: &mut Vec<[u8; 4]>) {
        let (instant, Tables { places, opacities, .. }) = (&pane.instant, self.tables);
        let origins = instant.origins(points);
        let is_first_row = self.above.len() != origins.len();
        self.above.resize(origins.len(), [0.0; 2]);
        let (paper, ground) = (pane.theme.paper.0, rgba(pane.theme.paper));
        let mut left = None;
        for (column, origin) in origins.iter().enumerate() {
            let (x, y) = if instant.starts_mirrored { (origin.y, origin.x) } else { (origin.x, origin.y) };
            let place = [look_up(places, [-REACH, REACH], x), look_up(places, [-REACH, REACH], y)];
            let above = std::mem::replace(&mut self.above[column], place);
            let neighbours = [left.replace(place).unwrap_or(place), if is_first_row { place } else { above }];
            let log_ratio = instant.base.log_likelihood(origin) - self.log_typical;
            pixels.push(if log_ratio > LOG_RATIOS[0] {
                let colour = self.colour(place, neighbours);
                // On clear paper a tile keeps its colour, and only its opacity falls.
                let ground = if paper[3] == 0 { colour * Rgba::from([1.0, 1.0, 1.0, 0.0]) } else { ground };
                let opacity = self.strength * look_up(opacities, LOG_RATIOS, log_ratio);
                let [red, green, blue, alpha] = mix(ground, colour, opacity).round_int().to_array();
                [red as u8, green as u8, blue as u8, alpha as u8]
            } else {
                paper
            });
        }
    }

    /// The mean colour of one cell of the raster. Where tiles are thinner than a cell, neighbours blend evenly, so
    /// the chessboard fades and nothing aliases.
    #[inline(always)]
    fn colour(&self, place: [f32; 2], [left, above]: [[f32; 2]; 2]) -> Rgba {
        let (column, across) = nearest_border(place[0], left[0], above[0]);
        let (row, up) = nearest_border(place[1], left[1], above[1]);
        let (before, after) = (&self.colours[column - 1], &self.colours[column]);
        mix(mix(before[row - 1], before[row], up), mix(after[row - 1], after[row], up), across)
    }
}

/// Along one axis of the base: the border nearest to a cell, and the share of the cell that lies past it.
#[inline(always)]
fn nearest_border(place: f32, left: f32, above: f32) -> (usize, f32) {
    let width = (place - left).abs() + (place - above).abs() + 1e-4;
    let border = ((place + 0.5) as usize).clamp(1, TILES - 1);
    (border, ((place - border as f32) / width + 0.5).clamp(0.0, 1.0))
}

/// Draws the tiles' borders in the colour of the paper. They fade where tiles are too thin to spare them the room.
pub(super) fn draw_borders(picture: &mut Picture, pane: &Pane) {
    /// How far beside a border the map is tried, to find how thick the tiles are there.
    const ASIDE: f64 = 0.02;
    let borders = &Tables::of(pane.instant.base).borders;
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

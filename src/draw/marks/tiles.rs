//! Tiles of equal probability: the base cut at its quantiles, and carried along by the map.
//!
//! The point z of the base lies in tile (⌊8·Φ(z₁)⌋, ⌊8·Φ(z₂)⌋), where Φ is the base's distribution function. A tile
//! holds 1/64 of the mass at every instant, so a small tile is a high density. Its colour says where it began, and
//! its opacity is the density.

use std::sync::OnceLock;

use color::{Oklab, OpaqueColor, Srgb};

use super::grid::Node;
use crate::density::Base;
use crate::draw::{Colour, Detail, Pane, Picture, Pixel, Theme, sampled};
use crate::flow::{Mapped, Point, Quad, Vector, splat};

/// Tiles along each axis of the base.
pub const TILES: usize = 8;
/// The tiles are drawn this far each way from the base's centre. Beyond it they hold too little mass to show.
const REACH: f64 = 3.4;
/// The tables of Φ and of opacity have this many entries.
const ENTRIES: usize = 512;
/// The log of the density over its typical value, from clear to solid.
const LOG_RATIOS: [f64; 2] = [-6.5, 2.0];
/// Outside the pane's clear area, the log of the density is drawn less by this times the square of the distance in ems,
/// so that tails do not run under words and curves. It has a limit, so that a shape which is dragged there still shows.
const FADING: f64 = 1.5;
const MAX_FADING: f64 = 3.5;
/// How much lighter or darker a tile is than its neighbours' mean, in Oklab.
const CHESSBOARD: f32 = 0.042;

pub fn legend() -> String {
    format!("Each tile holds 1/{} of the probability: small tiles mean high density.", TILES * TILES)
}

/// Red, green, blue and alpha, from 0 to 255.
pub(in crate::draw) type Rgba = Quad;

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

/// The column and row of the tile that holds a point of the base.
pub(in crate::draw) fn tile_of(base: Base, start: Point) -> [usize; 2] {
    [start.x, start.y].map(|z| Tables::of(base).borders.partition_point(|&border| border < z))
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
pub(in crate::draw) struct TileShader {
    colours: [[Rgba; TILES]; TILES],
    tables: &'static Tables,
    /// How strongly the tiles are drawn, from 0 to 1.
    strength: f32,
    /// The mean of log q under the model itself. Opacity is measured from it, so a wide base and a thin target both show.
    log_typical: f64,
    /// 8·Φ(z) along the row above, from which the size of a tile on the screen is known.
    above: Vec<[f32; 2]>,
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
pub(in crate::draw) fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    from + (to - from) * splat(share)
}

fn rgba(colour: Colour) -> Rgba {
    colour.0.map(f32::from).into()
}

impl TileShader {
    pub fn new(pane: &Pane) -> Self {
        let instant = &pane.instant;
        Self {
            colours: palette(pane.theme).map(|column| column.map(rgba)),
            tables: Tables::of(instant.base),
            strength: pane.mass_emphasis() as f32,
            log_typical: instant.mean_over_mass(&|origin| instant.base.log_likelihood(origin)),
            above: Vec::new(),
        }
    }

    /// The mass in one pale colour, as the ground for a picture.
    pub fn plain(pane: &Pane) -> Self {
        let shader = Self::new(pane);
        Self { colours: [[rgba(pane.theme.model); TILES]; TILES], strength: 0.6 * shader.strength, ..shader }
    }

    /// Appends the colours of the row at height `y`, given the base point that each of its cells shows.
    pub fn shade(&mut self, pane: &Pane, y: f64, origins: &[Mapped<f64>], pixels: &mut Vec<[u8; 4]>) {
        let (instant, Tables { places, opacities, .. }) = (&pane.instant, self.tables);
        let cell_width = pane.camera.width / origins.len() as f64;
        let is_first_row = self.above.len() != origins.len();
        self.above.resize(origins.len(), [0.0; 2]);
        let (paper, ground) = (pane.theme.paper.0, rgba(pane.theme.paper));
        let mut left = None;
        for (column, origin) in origins.iter().enumerate() {
            let start = instant.shown_at_base(origin);
            let place =
                [look_up(places, [-REACH, REACH], start.x), look_up(places, [-REACH, REACH], start.y)];
            let above = std::mem::replace(&mut self.above[column], place);
            let neighbours = [left.replace(place).unwrap_or(place), if is_first_row { place } else { above }];
            let margin = pane.clear.distance(Pixel { x: (column as f64 + 0.5) * cell_width, y }) / pane.em;
            let fading = (FADING * margin * margin).clamp(0.0, MAX_FADING);
            let log_ratio = instant.base.log_likelihood(origin) - self.log_typical - fading;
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

/// Draws the tiles' borders in the colour of the paper. Between thin tiles they are paler, so that they never take
/// more than a third of the room.
pub(in crate::draw) fn draw_borders(picture: &mut Picture, pane: &Pane) {
    /// How far beside a border the map is tried, to find how thick the tiles are there.
    const ASIDE: f64 = 0.02;
    let borders = &Tables::of(pane.instant.base).borders;
    // The width of the tiles beside a border, which are wider further out.
    let tile_width = |border: f64| {
        let others = borders.iter().map(|other| (other - border).abs());
        others.filter(|&gap| gap > 1e-9).fold(f64::MAX, f64::min)
    };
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
            let tile_width = tile_width(nodes[0].start.coords.dot(&across));
            let strength = |(ends, &beside): (&[Node], &Point)| {
                let (step, gap) =
                    (ends[1].shown - ends[0].shown, pane.camera.to_pixel(beside) - ends[0].shown);
                let thickness = step.perp(&gap).abs() / step.norm() * tile_width / ASIDE;
                (thickness / width / 3.0).clamp(0.0, 1.0)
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

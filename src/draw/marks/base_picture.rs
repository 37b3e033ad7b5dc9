//! A picture that is printed on the base, and carried along by the map in its own colours.

use super::tiles::{Rgba, mix};
use crate::draw::Pane;
use crate::flow::{Mapped, splat};
use crate::scene::{Image, Mipmap};

/// The picture's longer side reaches this far each way from the base's centre, which covers nine tenths of the mass.
const REACH: f64 = 2.0;
/// The picture fades where it is stretched by more than this many times its usual factor, since those parts are the
/// gaps between modes.
const MAX_STRETCH: f64 = 3.0;

/// Lays the picture over a raster, one row after another from the top.
pub(in crate::draw) struct PictureShader {
    image: Image,
    /// The mean of log |det| of the inverse map, over the model's mass.
    mean_log_det: f64,
    /// Where the row above lies in the picture, from which the size of its pixels on the screen is known.
    above: Vec<[f32; 2]>,
}

/// The colour between four pixels, at shares of the width and height. Beyond the edge the picture is clear.
#[inline(always)]
fn sample(mipmap: &Mipmap, shares: [f32; 2]) -> Rgba {
    let [columns, rows] = mipmap.size;
    let [x, y] = [0, 1].map(|axis| shares[axis] * mipmap.size[axis] as f32 + 0.5);
    let pixel = |column: usize, row: usize| {
        Rgba::from(
            mipmap.pixels[(row.clamp(1, rows) - 1) * columns + column.clamp(1, columns) - 1].map(f32::from),
        )
    };
    let along = |row: usize| mix(pixel(x as usize, row), pixel(x as usize + 1, row), x.fract());
    mix(along(y as usize), along(y as usize + 1), y.fract())
}

impl PictureShader {
    pub fn new(pane: &Pane, image: &Image) -> Self {
        let mean_log_det = pane.instant.mean_over_mass(&|origin| origin.log_det);
        Self { image: image.clone(), mean_log_det, above: Vec::new() }
    }

    /// Paints over a row of pixels, given the base point that each shows.
    pub fn shade(&mut self, pane: &Pane, origins: &[Mapped<f64>], pixels: &mut [[u8; 4]]) {
        let (size, mipmaps) = (self.image.size().map(|side| side as f32), self.image.mipmaps());
        let to_pixels = size[0].max(size[1]) / (2.0 * REACH as f32);
        let is_first_row = self.above.is_empty();
        self.above.resize(origins.len(), [0.0; 2]);
        let mut left = None;
        for ((origin, pixel), above) in origins.iter().zip(pixels).zip(&mut self.above) {
            let start = pane.instant.shown_at_base(origin);
            let at = [size[0] / 2.0 + start.x as f32 * to_pixels, size[1] / 2.0 - start.y as f32 * to_pixels];
            let (left, above) = (left.replace(at).unwrap_or(at), std::mem::replace(above, at));
            // How far inside the picture's edge it lies, in the picture's pixels. This is written so that NaN is outside.
            let depth = (size[0] / 2.0 - (at[0] - size[0] / 2.0).abs())
                .min(size[1] / 2.0 - (at[1] - size[1] / 2.0).abs());
            if !(depth > 0.0 && origin.log_det.is_finite()) {
                continue;
            }
            let step = |other: [f32; 2]| (at[0] - other[0]).abs().max((at[1] - other[1]).abs());
            let footprint = step(left).max(if is_first_row { 0.0 } else { step(above) }).max(1e-3);
            let level = (0.7 * footprint).log2().clamp(0.0, (mipmaps.len() - 1) as f32);
            let shares = [at[0] / size[0], at[1] / size[1]];
            let mut colour = sample(&mipmaps[level as usize], shares);
            if level.fract() > 0.0 {
                colour = mix(colour, sample(&mipmaps[level as usize + 1], shares), level.fract());
            }
            let thickness = (MAX_STRETCH * (origin.log_det - self.mean_log_det).exp()).min(1.0);
            let opacity = (depth / footprint).min(1.0) * (thickness * pane.mass_emphasis()) as f32;
            *pixel = over(colour * splat(opacity), *pixel);
        }
    }
}

/// A colour that is multiplied by its alpha, laid over a pixel that is not.
#[inline(always)]
fn over(colour: Rgba, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let share = (1.0 - colour.to_array()[3] / 255.0) * f32::from(alpha) / 255.0;
    let sum = colour + Rgba::from([red, green, blue, 255].map(f32::from)) * splat(share);
    let alpha = sum.to_array()[3];
    let [red, green, blue, _] = (sum * splat(255.0 / alpha.max(1.0))).round_int().to_array();
    [red as u8, green as u8, blue as u8, alpha.round() as u8]
}

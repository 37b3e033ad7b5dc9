//! Pixels become ink: whatever stands out from the background is mass.

use super::SPAN;
use crate::density::{Cells, Ink, Shape, Source};

const CELLS: f64 = 96.0 * 96.0;
/// Few distinct tones keep a link short.
const TONES: f64 = 12.0;
/// Fainter marks than this are taken for noise.
const FAINT: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ToneCurve {
    pub invert: bool,
    /// From −1 (flat) through 0 (as found) to 1 (harsh).
    pub contrast: f64,
}

/// How much ink each pixel holds, from 0 to 1, row by row from the top.
pub struct Picture {
    width: usize,
    ink: Vec<f64>,
}

impl Picture {
    /// Reads pixels as a canvas gives them.
    pub fn new(rgba: &[u8], width: usize) -> Result<Self, String> {
        if rgba.is_empty() || !rgba.len().is_multiple_of(4 * width) {
            return Err("The picture has no whole rows of pixels.".into());
        }
        let ink = find_ink(rgba, width);
        let darkest = ink.iter().copied().fold(0.0, f64::max);
        if darkest < FAINT {
            return Err(
                "The picture is blank. Choose one with marks that stand out from the background.".into()
            );
        }
        Ok(Self {
            width,
            ink: ink.iter().map(|ink| ((ink / darkest - FAINT) / (1.0 - FAINT)).max(0.0)).collect(),
        })
    }

    /// The ink, cropped and fitted into the view. `text` is what was typed, if the picture shows that.
    pub fn ink(&self, tone_curve: ToneCurve, text: Option<String>) -> Result<Shape, String> {
        let power = (tone_curve.contrast.clamp(-1.0, 1.0) * 4_f64.ln()).exp();
        let toned = |&ink: &f64| (if tone_curve.invert { 1.0 - ink } else { ink }).powf(power);
        let ink: Vec<f64> = self.ink.iter().map(toned).collect();
        let place = |index: usize| [index % self.width, index / self.width];
        let (mut low, mut high) = ([usize::MAX; 2], [0; 2]);
        for at in (0..ink.len()).filter(|&index| ink[index] > FAINT).map(place) {
            (low, high) = ([0, 1].map(|k| low[k].min(at[k])), [0, 1].map(|k| high[k].max(at[k] + 1)));
        }
        if high == [0; 2] {
            return Err("No ink is left. Turn off invert, or lower the contrast.".into());
        }
        let pixels = [0, 1].map(|k| high[k] - low[k]);
        let shrink = (CELLS / (pixels[0] * pixels[1]) as f64).sqrt().min(1.0);
        let counts = pixels.map(|pixels| ((pixels as f64 * shrink) as usize).clamp(1, 512));
        let covered = |k: usize, cell: usize| {
            low[k] + cell * pixels[k] / counts[k]..low[k] + (cell + 1) * pixels[k] / counts[k]
        };
        let mass = |cell: usize| {
            let (columns, rows) =
                (covered(0, cell % counts[0]), covered(1, counts[1] - 1 - cell / counts[0]));
            let area = (columns.len() * rows.len()) as f64;
            rows.flat_map(|row| &ink[row * self.width..][columns.clone()]).sum::<f64>() / area
        };
        let mut masses: Vec<f64> = (0..counts[0] * counts[1]).map(mass).collect();
        let peak = masses.iter().copied().fold(0.0, f64::max);
        masses.iter_mut().for_each(|mass| *mass = (*mass / peak * TONES).round());
        Ok(Shape::Ink(Ink {
            weight: 1.0,
            blur: 0.08,
            centre: [0.0; 2],
            size: pixels.map(|side| SPAN * side as f64 / pixels[0].max(pixels[1]) as f64),
            angle: 0.0,
            cells: Cells::new(counts, &masses)?,
            source: text.map(Source::Text),
        }))
    }
}

fn find_ink(rgba: &[u8], width: usize) -> Vec<f64> {
    let channel = |k: usize| rgba.chunks(4).map(move |pixel| f64::from(pixel[k]) / 255.0);
    // A logo or typed text is its own outline, in whatever colour.
    if share(channel(3), |alpha| alpha < 0.5) > 0.1 {
        return channel(3).collect();
    }
    let over_white = |((red, green), (blue, alpha)): ((f64, f64), (f64, f64))| {
        1.0 - alpha + alpha * (0.3 * red + 0.59 * green + 0.11 * blue)
    };
    let light: Vec<f64> =
        channel(0).zip(channel(1)).zip(channel(2).zip(channel(3))).map(over_white).collect();

    // On a flat background, ink is any departure from it.
    let sides = light.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
    let mut border: Vec<f64> =
        sides.chain(&light[..width]).chain(&light[light.len() - width..]).copied().collect();
    let middle = border.len() / 2;
    let ground = super::ranked(&mut border, middle);
    if share(border.into_iter(), |light| (light - ground).abs() < 0.03) > 0.8 {
        return light.iter().map(|light| (light - ground).abs()).collect();
    }

    // A drawing is mostly bare paper, whose light changes slowly. Anything else is a photograph, where dark is ink.
    let paper = filtered(filtered(light.clone(), width, f64::max), width, f64::min);
    let marks: Vec<f64> =
        light.iter().zip(&paper).map(|(light, paper)| 1.0 - (light + 0.05) / (paper + 0.05)).collect();
    let slopes =
        paper.iter().zip(&paper[paper.len().min(4 * width)..]).map(|(above, below)| (above - below).abs());
    if share(slopes, |slope| slope < 0.03) > 0.9
        && share(marks.iter().copied(), |mark| mark < 1.5 * FAINT) > 0.8
        && marks.iter().any(|&mark| mark > 3.0 * FAINT)
    {
        return marks.iter().map(|mark| (mark - FAINT).max(0.0)).collect();
    }
    let lightest = light.iter().copied().fold(0.0, f64::max);
    light.iter().map(|light| lightest - light).collect()
}

fn share(values: impl ExactSizeIterator<Item = f64>, test: impl Fn(f64) -> bool) -> f64 {
    let count = values.len() as f64;
    values.filter(|&value| test(value)).count() as f64 / count
}

/// The greatest or least value in a square about each pixel, wider than a pen's line.
fn filtered(mut values: Vec<f64>, width: usize, pick: fn(f64, f64) -> f64) -> Vec<f64> {
    let height = values.len() / width;
    // Each pass doubles the reach of those before it.
    for shift in (0..).map(|pass| 1 << pass).take_while(|shift| shift * 30 <= width.max(height)) {
        for (stride, length) in [(1, width), (width, height)] {
            let widened = |index: usize| {
                let at = index / stride % length;
                let (before, after) =
                    (index - shift.min(at) * stride, index + shift.min(length - 1 - at) * stride);
                pick(values[index], pick(values[before], values[after]))
            };
            values = (0..values.len()).map(widened).collect();
        }
    }
    values
}

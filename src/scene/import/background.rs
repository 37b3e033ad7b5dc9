//! Tells the marks in a picture from their background.

use super::ranked;

/// Fainter marks than this are taken for noise.
pub(super) const FAINT: f64 = 0.1;

type Colour = [f64; 3];

/// How far each pixel stands out, and for the marks on a badge also each pixel's opacity.
pub(super) fn find_ink(pixels: &[[u8; 4]], width: usize) -> (Vec<f64>, Option<Vec<f64>>) {
    let opacity: Vec<f64> = pixels.iter().map(|pixel| f64::from(pixel[3]) / 255.0).collect();
    let colours = pixels.iter().map(|pixel| [0, 1, 2].map(|channel| f64::from(pixel[channel]) / 255.0));
    if share(opacity.iter().copied(), |alpha| alpha < 0.5) <= 0.1 {
        let over_white = |(colour, alpha): (Colour, &f64)| colour.map(|part| 1.0 - alpha + alpha * part);
        let colours: Vec<Colour> = colours.zip(&opacity).map(over_white).collect();
        let marks = marks_on_flat_ground(&colours, &vec![1.0; colours.len()], width);
        return (marks.unwrap_or_else(|| marks_on_uneven_ground(&colours, width)), None);
    }
    // A badge or a card has marks within an even rim. A logo or typed text is its own outline, in whatever colour.
    let has_marks = |marks: &Vec<f64>| {
        marks.iter().filter(|&&mark| mark > 2.5 * FAINT).count() as f64 > 0.005 * opacity.iter().sum::<f64>()
    };
    match marks_on_flat_ground(&colours.collect::<Vec<_>>(), &opacity, width).filter(has_marks) {
        Some(marks) => (marks, Some(opacity)),
        None => (opacity, None),
    }
}

/// If the rim of the opaque part has one colour, ink is any departure from it, in hue or in lightness.
fn marks_on_flat_ground(colours: &[Colour], opacity: &[f64], width: usize) -> Option<Vec<f64>> {
    let is_opaque = |index: usize| opacity.get(index).is_some_and(|&alpha| alpha > 0.9);
    let is_on_rim = |&index: &usize| {
        let neighbours = [index.wrapping_sub(1), index + 1, index.wrapping_sub(width), index + width];
        is_opaque(index)
            && ([0, width - 1].contains(&(index % width)) || !neighbours.into_iter().all(is_opaque))
    };
    let rim: Vec<Colour> = (0..colours.len()).filter(is_on_rim).map(|index| colours[index]).collect();
    if rim.is_empty() {
        return None;
    }
    let median = |channel: usize| {
        ranked(&mut rim.iter().map(|colour| colour[channel]).collect::<Vec<_>>(), rim.len() / 2)
    };
    let ground = [0, 1, 2].map(median);
    let departure =
        |colour: &Colour| ((0..3).map(|k| (colour[k] - ground[k]).powi(2)).sum::<f64>() / 3.0).sqrt();
    (share(rim.iter().map(departure), |distance| distance < 0.04) > 0.8)
        .then(|| colours.iter().zip(opacity).map(|(colour, alpha)| alpha * departure(colour)).collect())
}

fn marks_on_uneven_ground(colours: &[Colour], width: usize) -> Vec<f64> {
    let light: Vec<f64> =
        colours.iter().map(|[red, green, blue]| 0.3 * red + 0.59 * green + 0.11 * blue).collect();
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

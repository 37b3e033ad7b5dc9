//! Draws an imported table's points and axes. The axes have the table's own column names and units, and move
//! with it when it is dragged.

use super::{Align, Pane, Picture, Pixel};
use crate::density::{Shape, Source};
use crate::flow::Vector;
use crate::scene::BoundingBox;

/// About four round values between two ends, each with its label.
pub(super) fn ticks([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let power = ((high - low) / 5.0).log10().floor();
    let pitches = [1.0, 2.0, 5.0, 10.0].map(|lead| lead * 10_f64.powf(power));
    let largest = low.abs().max(high.abs());
    let leading = largest.log10().floor();
    let plain = (-4.0..7.0).contains(&leading);
    // Long labels need more room.
    let most = if plain && leading - power < 4.0 { 6.0 } else { 2.5 };
    let pitch = pitches
        .into_iter()
        .chain([pitches[1] * 10.0])
        .find(|pitch| (high - low) / pitch <= most)
        .unwrap_or(high - low);
    let decimals = |unit: f64| (unit - pitch.log10().floor()).clamp(0.0, 15.0) as usize;
    let label = |value: f64| match plain || value == 0.0 {
        true => format!("{value:.*}", if plain { decimals(0.0) } else { 0 }),
        false => format!("{:.*}e{leading}", decimals(leading), value / 10_f64.powf(leading)),
    };
    let values = (0..7).map(|index| ((low / pitch).ceil() + f64::from(index)) * pitch + 0.0);
    values.filter(|&value| value <= high).map(|value| (value, label(value).replace('-', "−"))).collect()
}

pub(super) fn draw(picture: &mut Picture, pane: &Pane, shape: &Shape) {
    let Some(Source::Table { columns, edges, points }) = shape.source() else { return };
    let bounds = BoundingBox::of(shape);
    let camera = &pane.camera;
    let theme = pane.theme;
    let pen = pane.camera.pen();
    let em = pane.em;
    // The pixel at fractions `[x, y]` of the table's rectangle, moved by `out` ems.
    let at = |[x, y]: [f64; 2], out: [f64; 2]| {
        let inside = Vector::new(2.0 * x - 1.0, 2.0 * y - 1.0).component_mul(&bounds.half);
        camera.to_pixel(bounds.at(inside + Vector::from(out) * em / camera.scale))
    };
    let centres: Vec<Pixel> = points.iter().map(|point| at(point, [0.0; 2])).collect();
    picture.dots(centres.clone(), theme.paper, 3.8 * pen);
    picture.dots(centres, theme.target, 2.8 * pen);

    let mut lines = vec![[[0.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|corner| at(corner, [0.0; 2])).to_vec()];
    let mut write = |text: &str, at: Pixel, align| {
        picture.text(text, Pixel { y: at.y + 0.35 * em, ..at }, em, align, theme.ink)
    };
    for (axis, [low, high]) in edges.iter().copied().enumerate() {
        let on = |along: f64, across: f64| if axis == 0 { [along, across] } else { [across, along] };
        for (value, label) in ticks([low, high]) {
            let foot = on((value - low) / (high - low), 0.0);
            lines.push(vec![at(foot, [0.0; 2]), at(foot, on(0.0, -0.35))]);
            write(&label, at(foot, on(0.0, [-1.0, -0.6][axis])), [Align::Middle, Align::End][axis]);
        }
    }
    let name = |axis: usize| columns[axis].chars().take(30).collect::<String>();
    write(&name(0), at([1.0, 0.0], [0.0, 0.8]), Align::End);
    write(&name(1), at([0.0, 1.0], [0.5, 0.0]), Align::Start);
    picture.lines(lines, theme.muted, 1.4 * pen);
}

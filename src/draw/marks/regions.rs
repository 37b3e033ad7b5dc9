//! The viewer's regions where the layers have carried them, each labelled with its probability and its area.

use crate::draw::{Align, Detail, Mark, Pane, Path, Picture, Pixel, Theme, text_width};
use crate::flow::Vector;
use crate::measure::{CarriedRegion, enclosed_area};
use crate::scene::Region;

/// Three significant digits, but none finer than the boundary is traced to.
fn figure(value: f64) -> String {
    match value {
        ..0.0005 => "< 0.001".into(),
        ..0.9995 => format!("{value:.3}"),
        ..9.995 => format!("{value:.2}"),
        ..1000.0 => format!("{value:.1}"),
        _ => "> 1000".into(),
    }
}

/// Draws a region by its boundary on the screen. `pen` is the unit of line widths.
pub fn draw_region(picture: &mut Picture, theme: &Theme, boundary: Vec<Path>, pen: f64) {
    picture.marks.push(Mark::Fill { outlines: boundary.clone(), colour: theme.ink.faded(0.32) });
    picture.lines(boundary.clone(), theme.paper.faded(0.85), 5.0 * pen);
    picture.lines(boundary, theme.ink, 2.6 * pen);
}

pub(in crate::draw) fn draw(picture: &mut Picture, pane: &Pane, regions: &[Region]) {
    let (instant, camera) = (&pane.instant, &pane.camera);
    let Some(stack) = instant.map.stack() else { return };
    let mut labels = Vec::new();
    for region in regions {
        let drawn_at = region.time.map_or(stack.duration(), |time| time.min(stack.duration()));
        let carried = CarriedRegion::new(stack, &region.edges(), drawn_at);
        let mut boundary = carried.boundary(instant.time);
        let area = enclosed_area(&boundary) * stack.frame_at(instant.time).log_area().exp();
        boundary.iter_mut().for_each(|polygon| instant.show(polygon));
        // A region that reaches far into the tails can be carried beyond the numbers that a painter takes.
        let within_reach = |at: Pixel| Pixel { x: at.x.clamp(-1e5, 1e5), y: at.y.clamp(-1e5, 1e5) };
        let path = |polygon: &Vec<_>| {
            camera
                .path(polygon)
                .into_iter()
                .filter(|at| (at.x + at.y).is_finite())
                .map(within_reach)
                .collect()
        };
        let paths: Vec<Path> = boundary.iter().map(path).collect();
        if pane.detail != Detail::Thumbnail {
            let words = [("probability", carried.probability(instant.base)), ("area", area)];
            let words = words.map(|(name, value)| format!("{name} {}", figure(value)));
            labels.push((words, paths.concat()));
        }
        let pen = if pane.detail == Detail::Thumbnail { 0.45 } else { camera.pen() };
        draw_region(picture, pane.theme, paths, pen);
    }
    draw_labels(picture, pane, &labels);
}

/// Lists the regions' numbers at the top left, each with a line to its region. They hold still there while the layers
/// play, so that the eye can tell which of them changes.
fn draw_labels(picture: &mut Picture, pane: &Pane, labels: &[([String; 2], Path)]) {
    let (ink, clear) = (pane.theme.ink, pane.clear);
    let size =
        (1.15 * pane.em).min(picture.width / 24.0).min(clear.height / (3.2 * labels.len() as f64 + 2.0));
    let corner = Pixel { x: clear.x + 0.3 * size, y: clear.y + 2.2 * size };
    for (row, (words, boundary)) in labels.iter().enumerate() {
        let at = corner + Vector::y() * 3.2 * size * row as f64;
        let from = at + Vector::new(text_width(&words[0]), 0.3) * size;
        let nearest = boundary.iter().min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        picture.lines(nearest.map(|&to| vec![from, to]).into_iter().collect(), ink, 1.2 * pane.camera.pen());
        for (row, words) in words.iter().enumerate() {
            picture.label(words, at + Vector::y() * 1.3 * size * row as f64, size, Align::Start, ink);
        }
    }
}

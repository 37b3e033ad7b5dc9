//! The built flow as it is played: one unit of time for each of its four moves.
//!
//! Lifted, the strips stand as many times taller than the base as there are strips. So the picture squeezes y as they
//! rise, and of many strips it closes in on a few.

use crate::construct::{BuiltFlow, Progress};
use crate::density::Base;
use crate::draw::{Align, Area, Detail, GRID_REACH, Mark, Pane, Picture, Pixel, TimedMap, rounded};
use crate::flow::{Mapped, Point, Vector};

/// The staircase shows at most this many strips, or each would be too small to show its tiles.
const MAX_STEPS: f64 = LETTERS.len() as f64;
const LETTERS: [&str; 5] = ["A", "B", "C", "D", "E"];
/// The picture has no lines between the strips while more than this many are in view.
const MAX_EDGES: f64 = 12.0;
/// The height of the base in the picture, which the whole staircase takes too.
const HEIGHT: f64 = 2.0 * GRID_REACH;
/// The staircase leaves out strips that hold only this share of the mass, on either side.
const TAIL: f64 = 0.015;

pub struct Moves {
    pub flow: BuiltFlow,
    /// The first and the last edge, counted in strips, of those that hold mass and of those that the staircase shows.
    filled: [f64; 2],
    stairs: [f64; 2],
}

/// What the picture shows at one time. It has a point p of the plane at `(p − origin)·scale`.
struct Frame {
    progress: Progress,
    origin: Point,
    scale: Vector,
    /// The first and the last edge in view, counted in strips.
    edges: [f64; 2],
}

impl Frame {
    fn shown(&self, point: Point) -> Point {
        (point - self.origin).component_mul(&self.scale).into()
    }
}

impl Moves {
    pub const DURATION: f64 = 4.0;

    pub fn new(flow: BuiltFlow, base: Base) -> Self {
        let bent = Progress { x_bent: 1.0, lifted: 0.0, y_bent: 0.0 };
        let strip_of =
            |level: f64| flow.strips_before(flow.to_target(Point::new(base.quantile(level), 0.0), bent).x);
        let last = flow.strips() as f64;
        let first = strip_of(TAIL).floor().clamp(0.0, last - 1.0);
        let filled = [first, strip_of(1.0 - TAIL).ceil().clamp(first + 1.0, last)];
        // The middle of a target may be a gap, so the staircase is shown where x is most crowded.
        let tried = (2..=18).map(|step| f64::from(step) / 20.0);
        let spread = |level: &f64| strip_of(level + 0.05) - strip_of(level - 0.05);
        let crowded = strip_of(tried.min_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or_default());
        let steps = (filled[1] - filled[0]).min(MAX_STEPS);
        let lowest = (crowded - steps / 2.0).round().max(filled[0]).min(filled[1] - steps);
        Self { flow, filled, stairs: [lowest, lowest + steps] }
    }

    fn frame(&self, time: f64) -> Frame {
        let risen = (time - 1.0).min(Self::DURATION - time).clamp(0.0, 1.0);
        let [all, few] = [self.filled, self.stairs].map(|[first, last]| last - first);
        let in_view = all * (few / all).powf(risen);
        let closeness = if all > few { (all - in_view) / (all - few) } else { 0.0 };
        let edges = [0, 1].map(|end| self.filled[end] + (self.stairs[end] - self.filled[end]) * closeness);
        // The strips rise as the picture closes in, so that the stairs in view steepen evenly.
        let lifted = risen * few / in_view;
        let step = self.flow.step_height();
        let height = HEIGHT + risen * (step - HEIGHT) + lifted * step * (in_view - 1.0);
        let scale = Vector::new(all / in_view, HEIGHT / height);
        let origin = Point::new(
            self.flow.edge(edges[0]) - self.flow.edge(self.filled[0]) / scale.x,
            lifted * step * (edges[0] + edges[1] - 1.0) / 2.0,
        );
        let progress = Progress { x_bent: time.min(1.0), lifted, y_bent: (time - 2.0).clamp(0.0, 1.0) };
        Frame { progress, origin, scale, edges }
    }

    /// The heights in the plane at which each step of the staircase begins, and at which the last one ends.
    fn floors(&self) -> Vec<f64> {
        let edges = self.stairs[0] as usize..=self.stairs[1] as usize;
        edges.map(|edge| (edge as f64 - 0.5) * self.flow.step_height()).collect()
    }

    /// Tints every other step of the staircase, from one side of the picture to the other.
    fn draw_floors(&self, picture: &mut Picture, pane: &Pane, strength: f64) {
        let frame = self.frame(2.0);
        let level = |y: f64| pane.camera.to_pixel(frame.shown(Point::new(0.0, y))).y;
        let band = |ends: &[f64]| {
            let (top, foot) = (level(ends[1]), level(ends[0]));
            Area { x: 0.0, y: top, width: picture.width, height: foot - top }.corners().into()
        };
        let outlines = self.floors().windows(2).step_by(2).map(band).collect();
        picture.marks.push(Mark::Fill { outlines, colour: pane.theme.muted.faded(0.11 * strength) });
    }

    /// Draws the lines between the strips, and says how the picture is scaled while they are lifted.
    pub fn annotate(&self, picture: &mut Picture, pane: &Pane) {
        let (time, theme) = (pane.instant.time, pane.theme);
        let frame @ Frame { edges: [first, last], progress, scale, .. } = self.frame(time);
        if pane.detail == Detail::Thumbnail || time < 1.0 {
            return;
        }
        if last - first <= MAX_EDGES {
            let inner = (first.ceil() as usize).max(1)..=(last as usize).min(self.flow.strips() - 1);
            let line = |edge: usize| {
                let x = pane.camera.to_pixel(frame.shown(Point::new(self.flow.edge(edge as f64), 0.0))).x;
                vec![Pixel { x, y: pane.clear.y }, Pixel { x, y: pane.clear.bottom() }]
            };
            picture.dashes(inner.map(line).collect(), theme.muted.faded(0.7), 1.2 * pane.camera.pen());
        }
        if progress.lifted > 0.0 {
            self.draw_floors(picture, pane, progress.lifted.powi(8));
            for (strip, letter) in LETTERS.iter().enumerate().filter(|_| progress.lifted == 1.0) {
                let middle = first + strip as f64 + 0.5;
                let at = Point::new(self.flow.edge(middle), (middle - 0.1) * self.flow.step_height());
                if middle < last {
                    picture.text(
                        *letter,
                        pane.camera.to_pixel(frame.shown(at)) + Vector::y() * 0.4 * pane.em,
                        1.1 * pane.em,
                        Align::Middle,
                        theme.ink,
                    );
                }
            }
            let mut remarks = vec![format!("y is drawn × {}", rounded(scale.y))];
            if (last - first).round() < self.flow.strips() as f64 {
                remarks.push(format!("{:.0} of {} strips", last - first, self.flow.strips()));
            }
            for (line, words) in remarks.iter().enumerate() {
                let at = Pixel { x: pane.clear.x, y: pane.clear.y + (1.0 + 1.3 * line as f64) * pane.em };
                picture.label(words, at, pane.em, Align::Start, theme.muted);
            }
        }
    }

    /// The graph of the bend of y, over the heights of the staircase. It is drawn level with them.
    pub fn draw_curve(&self, picture: &mut Picture, pane: &Pane) {
        const SAMPLES_A_STEP: usize = 80;
        let (theme, em, pen, frame) = (pane.theme, pane.em, pane.camera.pen(), self.frame(2.0));
        let floors = self.floors();
        let (foot, top) = (floors[0], floors[floors.len() - 1]);
        let (left, right) = (2.0 * em, picture.width - em);
        let at = |before: f64, after: f64| Pixel {
            x: left + (right - left) * (before - foot) / (top - foot),
            y: pane.camera.to_pixel(frame.shown(Point::new(0.0, after))).y,
        };
        self.draw_floors(picture, pane, 1.0);
        picture.lines(vec![vec![at(foot, top), at(foot, foot), at(top, foot)]], theme.muted, 1.2 * pen);
        let count = SAMPLES_A_STEP * (floors.len() - 1);
        let heights = (0..=count).map(|index| foot + (top - foot) * index as f64 / count as f64);
        picture.lines(vec![heights.map(|y| at(y, self.flow.bend_of_y(y))).collect()], theme.weft, 3.2 * pen);
        for (strip, ends) in (1..).zip(floors.windows(2)) {
            let is_low = 2 * strip < floors.len();
            let middle = at(if is_low { top } else { foot }, (ends[0] + ends[1]) / 2.0);
            let align = if is_low { Align::End } else { Align::Start };
            let inside = middle + Vector::new(if is_low { 0.0 } else { 0.5 * em }, 0.35 * em);
            picture.text(format!("for strip {}", LETTERS[strip - 1]), inside, em, align, theme.muted);
        }
        picture.text("y before the bend", at(top, foot) + Vector::y() * 1.2 * em, em, Align::End, theme.ink);
        picture.text("y after", at(foot, top) + Vector::y() * -0.5 * em, em, Align::Start, theme.ink);
    }
}

impl TimedMap for Moves {
    fn carry(&self, points: &mut [Point], time: f64) {
        let frame = self.frame(time);
        points.iter_mut().for_each(|point| *point = frame.shown(self.flow.to_target(*point, frame.progress)));
    }

    /// The determinant is the picture's, so that shades stay comparable as it is squeezed.
    fn origins(&self, points: &[Point], time: f64) -> Vec<Mapped<f64>> {
        let Frame { progress, origin, scale, .. } = self.frame(time);
        let points = Vec::from_iter(points.iter().map(|point| origin + point.coords.component_div(&scale)));
        let (mut origins, log_area) = (self.flow.to_base(&points, progress), scale.product().ln());
        origins.iter_mut().for_each(|origin| origin.log_det -= log_area);
        origins
    }

    fn cost(&self, _: f64) -> f64 {
        12.0
    }
}

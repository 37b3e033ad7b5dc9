//! Lemmas 11 and 14: a bend opened into its four couplings. Its curve comes from the target, and can be dragged.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::overlays::ring;
use super::slice::Slice;
use crate::construct::{Bend, HandCurve};
use crate::density::Base;
use crate::draw::tiles::{TILES, palette};
use crate::draw::{
    Align, Area, Detail, Interaction, MapAtTime, Pane, Picture, Pixel, Subplot, TimedMap, Timeline, UNMOVED,
    rounded, sampled, text_width,
};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, Parameter, PlayedConstruction, Scale, StageContext};
use crate::flow::{Mapped, Point, Vector};
use crate::measure::Evaluator;
use crate::scene::{Scene, View};

/// The handles stand at five evenly spaced inputs from −1 to 1, and without a target at these heights.
const DEFAULT_HEIGHTS: [f64; 5] = [-1.3, -0.4, 0.0, 0.4, 1.3];
/// How high or low a handle goes.
const TOP: f64 = 1.5;
/// How far above the one before it each handle stays.
const RISE: f64 = 0.12;
/// How much wider than true the graph is drawn, so that a finger can tell its handles apart.
const WIDENING: f64 = 1.3;
/// The bend acts on [−1, 1]², which the picture enlarges by this factor to hold the base.
const ENLARGEMENT: f64 = 2.0;
const DURATION: f64 = 4.0;
/// What each coupling does, as a formula and in words.
const COUPLINGS: [(&str, &str); 4] = [
    ("x ← x·u′(y)", "stretch x, so that coupling 4 can restore it"),
    ("x ← x + (u(y) − y)/δ", "store the bend in x"),
    ("y ← y + δ·x", "hand it to y"),
    ("x ← x − (y − u⁻¹(y))/δ", "put x back"),
];

const DELTA: Parameter =
    Parameter { name: "delta", label: "δ", scale: Scale::Logarithmic([1e-4, 0.03, 1.0]) };

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "bend",
    title: "The trick: borrow x",
    about: "One affine coupling can only stretch and shift y. Four can bend it by a rising curve u, if they borrow \
            x as storage. A smaller δ comes closer to the orange lines, and needs steeper layers.",
    presets: true,
    parameters: &[&DELTA],
    details: &[],
    build: |scene, evaluator| Some(Rc::new(Bending::of(scene, evaluator.map(Rc::as_ref)))),
    objective: None,
};

struct Bending {
    handles: Vec<Point>,
    bend: Bend,
    played: PlayedConstruction,
    /// The sup error, and the layers' Lipschitz constant.
    measured: OnceCell<[f64; 2]>,
}

/// The handles at these heights, as far as they make the curve rise and keep it in view.
fn rising(height: &dyn Fn(usize) -> f64) -> Vec<Point> {
    let last = DEFAULT_HEIGHTS.len() - 1;
    let heights = HandCurve::rising(last + 1, TOP, RISE, height);
    (0..=last).map(|index| Point::new(2.0 * index as f64 / last as f64 - 1.0, heights[index])).collect()
}

/// The bend that takes a bell to the target's hardest line, centred and smoothed so that five handles can follow it.
fn heights_for(evaluator: &Evaluator) -> [f64; 5] {
    let line = Slice::hardest(evaluator).target;
    let smoothed = |z: f64| {
        let near = (-4..=4).map(|step| line.quantile(Base::Gaussian.cdf(z + 0.1 * f64::from(step))));
        near.sum::<f64>() / 9.0 / ENLARGEMENT
    };
    let heights = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|input| smoothed(ENLARGEMENT * input));
    heights.map(|height| height - (heights[0] + heights[4]) / 2.0)
}

impl Bending {
    /// Of the scene's points, only the heights of the first five count.
    fn of(scene: &Scene, evaluator: Option<&Evaluator>) -> Self {
        let points = &scene.exhibit().points;
        let unset = evaluator.filter(|_| points.is_empty()).map_or(DEFAULT_HEIGHTS, heights_for);
        let handles = rising(&|index| points.get(index).map_or(unset[index], |point| point[1]));
        let bend = Bend { curve: Arc::new(HandCurve::through(&handles)), delta: DELTA.number(scene) };
        Self { handles, played: PlayedConstruction::new(bend.apart()), bend, measured: OnceCell::new() }
    }

    /// Where the exact bend takes a point of the picture.
    fn exact(&self, start: Point) -> Point {
        self.bend.exact(start / ENLARGEMENT) * ENLARGEMENT
    }

    fn annotate(&self, picture: &mut Picture, pane: &Pane) {
        let (theme, time) = (pane.theme, pane.instant.time);
        let border = |row: usize| Base::Gaussian.quantile((row as f64 / TILES as f64).clamp(0.005, 0.995));
        // At a small δ the stored tiles are thinner than a pixel, so their middle is drawn as a line.
        let thinness =
            self.played.borrowed(time).map_or(0.0, |borrowed| (1.0 - 8.0 * borrowed.scale).max(0.0));
        for (row, colour) in palette(theme)[TILES / 2].into_iter().enumerate().filter(|_| thinness > 0.0) {
            let mut middle =
                sampled(12, &|up| Point::new(0.0, border(row) + up * (border(row + 1) - border(row))));
            pane.instant.carry(&mut middle);
            pane.curve(picture, &middle, colour.faded(thinness), 7.0);
        }
        if pane.detail == Detail::Thumbnail {
            return;
        }
        for row in 1..TILES {
            let ends = [-2.9, 2.9].map(|x| self.exact(Point::new(x, border(row))));
            pane.curve(picture, &ends, theme.target.faded(0.9), 1.6);
        }
        let top = self.exact(Point::new(2.9, border(TILES - 1))) + Vector::y() * pane.em / pane.camera.scale;
        pane.label(picture, "goal for the rows", top, Align::End, theme.target);

        // The picture follows the corner of a tile that has furthest to go.
        let corners = (1..TILES).map(|row| Point::new(border(TILES - 2), border(row)));
        let way = |corner: &Point| (self.exact(*corner) - corner).norm();
        let followed = corners.max_by(|a, b| way(a).total_cmp(&way(b))).unwrap_or_default();
        let (mut now, goal) = ([followed], self.exact(followed));
        pane.instant.carry(&mut now);
        pane.curve(picture, &ring(goal, 9.0 * pane.camera.pen() / pane.camera.scale), theme.ink, 2.4);
        pane.dashed(picture, &[now[0], goal], theme.ink);
        pane.dots(picture, &now, theme.paper, 7.5);
        pane.dots(picture, &now, theme.ink, 5.5);
        let beside = now[0] + Vector::new(0.7, -0.9) * pane.em / pane.camera.scale;
        pane.label(picture, "P", beside, Align::Start, theme.ink);
        self.played.label_borrowed_axis(picture, pane, time, 0.0);
    }

    /// The graph of u, where the handles are.
    fn graph<'a>(&'a self, stage: &StageContext<'a>, area: Area) -> Subplot<'a> {
        let mut pane = stage.bare_pane(area, stage.instant(UNMOVED, 0.0), 1.0, 1.0);
        pane.camera = area.camera().framing(Point::origin(), TOP + 0.15);
        Subplot::of_pane(area, pane).interactive(Interaction::Points).with(move |picture, pane| {
            let theme = pane.theme;
            let pen = pane.em / 15.0 / pane.camera.pen();
            for end in [Point::new(WIDENING, 0.0), Point::new(0.0, TOP)] {
                pane.curve(picture, &[-end, end], theme.muted.faded(0.6), pen);
            }
            let point = |y: f64| widened(Point::new(y, self.bend.curve.at(y).value));
            pane.curve(picture, &sampled(64, &|share| point(2.0 * share - 1.0)), theme.target, 3.5 * pen);
            pane.label(picture, "y", Point::new(WIDENING, 0.0), Align::Start, theme.muted);
            pane.label(picture, "u(y)", Point::new(-0.05, TOP - 0.1), Align::End, theme.target);
        })
    }
}

/// The four couplings written out, with the one that is playing in colour.
fn formulas<'a>(stage: &StageContext<'a>, area: Area) -> Subplot<'a> {
    let playing = stage.time.ceil() as usize;
    Subplot::of_pane(area, stage.bare_pane(area, stage.instant(UNMOVED, 0.0), 0.0, 1.0)).with(
        move |picture, pane| {
            let lines = Vec::from_iter(
                (1..).zip(COUPLINGS).map(|(number, (formula, _))| format!("{number}.  {formula}")),
            );
            let widest = lines.iter().map(|line| text_width(line)).fold(0.0, f64::max);
            let size = (1.25 * pane.em).min(picture.width / widest).min(picture.height / 6.4);
            for (index, line) in lines.into_iter().enumerate() {
                let at = Pixel {
                    x: (picture.width - widest * size) / 2.0,
                    y: picture.height / 2.0 + (1.55 * index as f64 - 2.0) * size,
                };
                let colour = if index + 1 == playing { pane.theme.weft } else { pane.theme.ink };
                picture.text(line, at, size, Align::Start, colour);
            }
        },
    )
}

fn widened(point: Point) -> Point {
    Point::new(WIDENING * point.x, point.y)
}

impl TimedMap for Bending {
    fn carry(&self, points: &mut [Point], time: f64) {
        points.iter_mut().for_each(|point| *point /= ENLARGEMENT);
        self.played.carry(points, time);
        points.iter_mut().for_each(|point| *point *= ENLARGEMENT);
    }

    fn origins(&self, points: &[Point], time: f64) -> Vec<Mapped<f64>> {
        let points = Vec::from_iter(points.iter().map(|point| point / ENLARGEMENT));
        let enlarged = |Mapped { x, y, log_det }| Mapped { x: x * ENLARGEMENT, y: y * ENLARGEMENT, log_det };
        self.played.origins(&points, time).into_iter().map(enlarged).collect()
    }

    fn cost(&self, time: f64) -> f64 {
        self.played.cost(time)
    }
}

impl Exhibit for Bending {
    fn timeline(&self, _: &StageContext) -> Timeline {
        Timeline::labelled(&["base", "stretch", "store", "hand", "back"])
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time.ceil() as usize {
            0 => "Before the bend".into(),
            number => format!("Coupling {number}"),
        }
    }

    fn explanation(&self, stage: &StageContext) -> String {
        if stage.time == DURATION {
            return format!("put x back, and y is bent (δ = {})", rounded(self.bend.delta));
        }
        let coupling = (stage.time.ceil() as usize).checked_sub(1);
        coupling.map_or("P should go to the ring", |index| COUPLINGS[index].1).into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let [tiles, rest] = stage.area().split(0.66);
        let [graph, written] = if tiles.y == rest.y { rest.above(0.6) } else { rest.beside(0.42) };
        let instant = MapAtTime::of(self, Base::Gaussian, stage.time, DURATION);
        let pane =
            Pane { view: View { tiles: true, ..View::bare() }, ..stage.map_pane(tiles, instant, 0.0, 2.55) };
        let tiles = Subplot::of_pane(tiles, pane).with(|picture, pane| self.annotate(picture, pane));
        vec![
            tiles,
            self.graph(stage, graph).named("The curve"),
            formulas(stage, written).named("The formulas"),
        ]
    }

    fn metrics(&self, _: &StageContext) -> Vec<Metric> {
        let [error, norm] = *self.measured.get_or_init(|| [self.bend.error(), self.bend.norms().layer]);
        vec![Metric::new("Sup error (worst)", error), Metric::new("Layers’ Lipschitz constant", norm)]
    }

    fn hint(&self) -> &'static str {
        "Drag the curve’s handles up and down."
    }

    fn handles(&self) -> Vec<Point> {
        self.handles.iter().copied().map(widened).collect()
    }

    /// A handle pushes its neighbours along, so that the curve keeps rising.
    fn dragged(&self, handle: Option<usize>, _: Point, to: Point) -> Option<Vec<Point>> {
        let held = handle?;
        Some(rising(&|index| HandCurve::pushed(&self.handles, index, held, to.y, RISE)))
    }
}

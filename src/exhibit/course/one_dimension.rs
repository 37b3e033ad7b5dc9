//! A flow of the line: a rising curve x = g(z), between the base's density below it and the model's beside it.

use std::rc::Rc;

use crate::construct::{Curve, HandCurve, Jet};
use crate::density::{BOUND, Base};
use crate::draw::tiles::{TILES, palette};
use crate::draw::{
    Align, Detail, Interaction, Mark, Pane, Picture, Subplot, Timeline, UNMOVED, rounded, sampled,
};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, StageContext};
use crate::flow::{Point, Vector};
use crate::measure::Evaluator;
use crate::scene::Scene;

/// The handles' inputs z, and their heights x at first.
const INPUTS: [f64; 7] = [-2.4, -1.3, -0.45, 0.0, 0.45, 1.3, 2.4];
const DEFAULT_HEIGHTS: [f64; 7] = [-2.7, -1.95, -0.9, 0.0, 0.9, 1.95, 2.7];
const DEFAULT_PROBE: f64 = 0.85;
/// Both axes are drawn this far each way. That of x is squeezed to show more if the target lies further out.
const REACH: f64 = 3.2;
/// A lower density than this cannot be told from its axis.
const VISIBLE_DENSITY: f64 = 0.01;
/// How far above the one before it each handle stays.
const RISE: f64 = 0.1;
/// In the plane of the picture, the graph has this centre and this scale along each axis.
const CENTRE: Vector = Vector::new(-1.2, 0.6);
const SCALE: Vector = Vector::new(0.78, 0.66);
/// The length in the picture of a density of 1, unless a peak would then pass `TALLEST`.
const DENSITY_SCALE: f64 = 3.4;
const TALLEST: f64 = 2.7;
/// The tiles, round the edge of the base, whose colours the intervals take.
const COLOURS: [[usize; 2]; TILES] = [[0, 0], [0, 4], [0, 7], [3, 7], [7, 7], [7, 4], [7, 2], [7, 0]];
/// The picture reaches this far each way.
const HALF: Vector = Vector::new(4.4, 3.1);

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "one-dimension",
    title: "One dimension",
    about: "A rising curve x = g(z) carries the base’s density, below, to the model’s, on the right. Each colour holds \
            an eighth of the mass. The orange line is the target’s density of x.",
    presets: true,
    parameters: &[],
    details: &[],
    build: |scene, evaluator| Some(Rc::new(OneDimension::of(scene, evaluator.map(Rc::as_ref)))),
    objective: None,
};

struct OneDimension {
    base: Base,
    curve: HandCurve,
    /// The z at which the slope is shown.
    probe: f64,
    /// The target's density of x, as the centre and the density of each of some equal cells. It is empty if the target is.
    marginal: Vec<(f64, f64)>,
    /// How far the axis of x reaches.
    top: f64,
}

fn rising(top: f64, height: &dyn Fn(usize) -> f64) -> Vec<Point> {
    let heights = HandCurve::rising(INPUTS.len(), top.min(BOUND), RISE, height);
    INPUTS.into_iter().zip(heights).map(|(z, x)| Point::new(z, x)).collect()
}

/// Where the picture shows a point of the graph, if neither axis is squeezed.
fn in_frame(z: f64, x: f64) -> Point {
    (CENTRE + SCALE.component_mul(&Vector::new(z, x))).into()
}

/// The point that hangs this far under z on its axis.
fn below(z: f64, length: f64) -> Point {
    in_frame(z, -REACH) - Vector::y() * length
}

impl OneDimension {
    /// The scene's first seven points give the handles' heights, and the eighth the probe's z.
    fn of(scene: &Scene, evaluator: Option<&Evaluator>) -> Self {
        let points = &scene.exhibit().points;
        let marginal = evaluator.map_or(Vec::new(), |evaluator| {
            evaluator.centres().iter().map(|centre| centre.x).zip(evaluator.marginals()[0].clone()).collect()
        });
        let seen = marginal.iter().filter(|cell: &&(f64, f64)| cell.1 > VISIBLE_DENSITY);
        let top = seen.map(|cell| cell.0.abs()).fold(REACH, f64::max);
        let handles =
            rising(top, &|index| points.get(index).map_or(DEFAULT_HEIGHTS[index], |point| point[1]));
        Self {
            base: scene.base,
            curve: HandCurve::through(&handles),
            probe: points.get(INPUTS.len()).map_or(DEFAULT_PROBE, |point| point[0].clamp(-REACH, REACH)),
            marginal,
            top,
        }
    }

    /// Where the picture shows the point (z, x) of the graph.
    fn placed(&self, z: f64, x: f64) -> Point {
        in_frame(z, x * REACH / self.top)
    }

    /// The point that stands this far to the right of x on its axis.
    fn beside(&self, x: f64, length: f64) -> Point {
        self.placed(REACH, x) + Vector::x() * length
    }

    /// The base's two coordinates are independent and alike.
    fn log_base(&self, z: f64) -> f64 {
        self.base.log_density(z, z) / 2.0
    }

    /// The image of z and the slope there, this far from the identity to the curve.
    fn map(&self, z: f64, time: f64) -> (f64, f64) {
        let Jet { value, slope, .. } = self.curve.at(z);
        (z + time * (value - z), 1.0 + time * (slope - 1.0))
    }

    /// The image of z, and the model's density there.
    fn image(&self, z: f64, time: f64) -> (f64, f64) {
        let (x, slope) = self.map(z, time);
        (x, self.log_base(z).exp() / slope)
    }

    /// KL from the target's density of x to the model's, by the midpoint rule.
    fn kl(&self) -> f64 {
        let term = |(x, density): (f64, f64)| {
            let Jet { value: z, slope, .. } = self.curve.inverse(x);
            density * (density.ln() - self.log_base(z) - slope.ln())
        };
        let sum: f64 = self.marginal.iter().copied().filter(|cell| cell.1 > 1e-12).map(term).sum();
        (sum * (self.marginal[1].0 - self.marginal[0].0)).max(0.0)
    }

    /// Each interval of equal mass: under the base's density, on its way through the curve, and under the model's.
    fn draw_intervals(&self, picture: &mut Picture, pane: &Pane, time: f64, scale: f64) {
        let colours = palette(pane.theme);
        let edge = |index: usize| self.base.quantile(index as f64 / TILES as f64).clamp(-REACH, REACH);
        for (index, [column, row]) in COLOURS.into_iter().enumerate() {
            let (low, high) = (edge(index), edge(index + 1));
            let along = |at: &dyn Fn(f64) -> Point| sampled(32, &|share| at(low + share * (high - low)));
            let height = |z: f64| self.map(z, time).0;
            let mut fill = |mut points: Vec<Point>, rest: &[Point], opacity: f64| {
                points.extend(rest);
                let colour = colours[column][row].faded(opacity);
                picture.marks.push(Mark::Fill { outlines: vec![pane.camera.path(&points)], colour });
                pane.curve(picture, &points, pane.theme.paper, 1.4);
            };
            let feet = [below(high, 0.0), below(low, 0.0)];
            fill(along(&|z| below(z, DENSITY_SCALE * self.log_base(z).exp())), &feet, 1.0);
            let sides = [self.beside(height(high), 0.0), self.beside(height(low), 0.0)];
            fill(along(&|z| self.placed(z, height(z))), &feet, 0.2);
            fill(along(&|z| self.placed(z, height(z))), &sides, 0.2);
            fill(along(&|z| self.beside(height(z), scale * self.image(z, time).1)), &sides, 1.0);
        }
    }

    fn draw_probe(&self, picture: &mut Picture, pane: &Pane, time: f64, scale: f64) {
        let (z, ink) = (self.probe, pane.theme.ink);
        let ((x, slope), base) = (self.map(z, time), self.log_base(z).exp());
        let ends = [below(z, DENSITY_SCALE * base), self.beside(x, scale * base / slope)];
        pane.dashed(picture, &[ends[0], self.placed(z, x), ends[1]], ink);
        let run = 0.8 / slope.hypot(1.0);
        let tangent = [-run, run].map(|by| self.placed(z + by, x + by * slope));
        pane.curve(picture, &tangent, pane.theme.weft, 3.0);
        pane.dots(picture, &[ends[0], self.placed(z, x), ends[1]], ink, 4.0);
        let gap = 0.7 * pane.em / pane.camera.scale;
        let words = format!("slope {}", rounded(slope));
        pane.label(
            picture,
            &words,
            self.placed(z, x) + Vector::new(-gap, 1.6 * gap),
            Align::End,
            pane.theme.weft,
        );
        let (outwards, align) = if z < 0.0 { (-gap, Align::End) } else { (gap, Align::Start) };
        pane.label(picture, &rounded(base), ends[0] + Vector::new(outwards, -gap), align, ink);
        pane.label(picture, &rounded(base / slope), ends[1] + Vector::x() * gap, Align::Start, ink);
    }

    fn draw(&self, picture: &mut Picture, pane: &Pane, time: f64) {
        let theme = pane.theme;
        let inputs = (0..=160).map(|step| REACH * (f64::from(step) / 80.0 - 1.0));
        let peak = inputs
            .clone()
            .map(|z| self.image(z, time).1)
            .chain(self.marginal.iter().map(|cell| cell.1))
            .fold(0.0, f64::max);
        let scale = DENSITY_SCALE.min(TALLEST / peak);
        self.draw_intervals(picture, pane, time, scale);
        pane.curve(
            picture,
            &[below(-REACH, 0.0), below(REACH, 0.0), self.beside(self.top, 0.0)],
            theme.muted,
            1.4,
        );
        let graph = inputs.map(|z| (z, self.map(z, time).0)).filter(|(_, x)| x.abs() <= self.top + 0.2);
        pane.curve(picture, &Vec::from_iter(graph.map(|(z, x)| self.placed(z, x))), theme.ink, 3.5);
        if pane.detail == Detail::Thumbnail {
            return;
        }
        let target = self.marginal.iter().copied().filter(|cell| cell.0.abs() <= self.top);
        let target = Vec::from_iter(target.map(|(x, density)| self.beside(x, scale * density)));
        if !target.is_empty() {
            pane.curve(picture, &target, theme.target, 3.0);
            pane.label(picture, "target", self.beside(-0.97 * self.top, 0.25), Align::Start, theme.target);
        }
        pane.label(picture, "base density of z", below(-REACH, 1.2), Align::Start, theme.ink);
        pane.label(picture, "model density of x", self.beside(self.top, 0.25), Align::Start, theme.ink);
        pane.label(picture, "x = g(z)", in_frame(-REACH, REACH - 0.8), Align::Start, theme.ink);
        self.draw_probe(picture, pane, time, scale);
    }
}

impl Exhibit for OneDimension {
    fn timeline(&self, _: &StageContext) -> Timeline {
        Timeline::labelled(&["x = z", "x = g(z)"])
    }

    fn uses_base(&self) -> bool {
        true
    }

    fn caption(&self, _: &StageContext) -> String {
        "A flow of the line".into()
    }

    fn explanation(&self, _: &StageContext) -> String {
        "each colour holds an eighth of the mass".into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let (area, time) = (stage.area(), stage.time);
        let mut pane = stage.bare_pane(area, stage.instant(UNMOVED, 0.0), 1.0, 1.0);
        let reach = if stage.is_in_filmstrip {
            HALF.x
        } else {
            HALF.y.max(HALF.x * area.height.min(area.width) / area.width)
        };
        pane.camera = area.camera().framing(Point::origin(), reach).aimed(&stage.view);
        let subplot = Subplot::of_pane(area, pane).interactive(Interaction::Points);
        vec![subplot.with(move |picture, pane| self.draw(picture, pane, time))]
    }

    fn metrics(&self, _: &StageContext) -> Vec<Metric> {
        let kl = (!self.marginal.is_empty()).then(|| Metric::nats("KL of x alone", self.kl()));
        let at_probe = [
            Metric::new("Base density at z", self.log_base(self.probe).exp()),
            Metric::new("Slope g′(z)", self.map(self.probe, 1.0).1),
            Metric::new("Model density at g(z)", self.image(self.probe, 1.0).1),
        ];
        at_probe.into_iter().chain(kl).collect()
    }

    fn score(&self, metrics: &[Metric]) -> Option<Metric> {
        metrics.last().filter(|_| !self.marginal.is_empty()).cloned()
    }

    fn hint(&self) -> &'static str {
        "Drag the curve’s handles up and down, or z along its axis."
    }

    fn handles(&self) -> Vec<Point> {
        self.curve
            .points()
            .iter()
            .map(|point| self.placed(point.x, point.y))
            .chain([below(self.probe, 0.0)])
            .collect()
    }

    fn dragged(&self, handle: Option<usize>, _: Point, to: Point) -> Option<Vec<Point>> {
        let (to, handles) = ((to.coords - CENTRE).component_div(&SCALE), self.curve.points());
        let (mut points, probe) = match handle? {
            held if held < INPUTS.len() => (
                rising(self.top, &|index| {
                    HandCurve::pushed(handles, index, held, to.y * self.top / REACH, RISE)
                }),
                self.probe,
            ),
            _ => (handles.to_vec(), to.x.clamp(-REACH, REACH)),
        };
        points.push(Point::new(probe, 0.0));
        Some(points)
    }
}

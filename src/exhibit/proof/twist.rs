//! The whole twist from couplings alone: each factor of each piece is lifted in strips, bent and lowered.

use std::cell::OnceCell;
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;
use std::sync::OnceLock;

use super::GROUP;
use super::pieces::{factor_at, factors, played};
use crate::construct::{CutTwist, MAP_REACH, Strips};
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{Tile, TimedMap, Timeline};
use crate::exhibit::{Dial, Entry, Exhibit, Figure, Folded, Scale, Stage};
use crate::flow::{Point, Vector};
use crate::measure::lattice;

/// The fewest pieces of a quarter turn that are nearly the identity.
const CUT: CutTwist = CutTwist { angle: FRAC_PI_2, pieces: 7 };
/// The couplings that shrink the square at the start, and those of one factor.
const SHRINKING: f64 = 2.0;
const PER_FACTOR: f64 = 5.0;
/// The grid is moved by this much, or its middle lines would run along the edges of strips.
const NUDGE: Vector = Vector::new(0.04, 0.04);
const CHARTED: [usize; 5] = [8, 16, 32, 64, 128];

const STRIPS: Dial = Dial { name: "strips", label: "Strips", scale: Scale::Count([8.0, 32.0, 128.0]) };

pub const ENTRY: Entry = Entry {
    name: "twist",
    group: GROUP,
    title: "The twist from couplings",
    about: "All the steps together. The twist is cut into 7 pieces, each piece is two moves, and each move is five \
            affine couplings. More strips shrink the mean error. The worst error, where strips meet, stays large.",
    presets: false,
    dials: &[&STRIPS],
    build: |scene, _| Some(Rc::new(Twist::new(STRIPS.count(scene)))),
};

struct Twist {
    strips: Strips,
    folded: Folded,
    measures: OnceCell<[f64; 3]>,
}

impl Twist {
    fn new(count: usize) -> Self {
        let strips = Strips::new(count);
        Self { strips, folded: Folded::new(CUT.couplings(strips)), measures: OnceCell::new() }
    }

    /// The mean error, the worst error and the largest layer norm.
    fn measures(&self) -> [f64; 3] {
        *self.measures.get_or_init(|| {
            let stack = self.folded.built.stack();
            let errors = CUT.errors(stack);
            let worst = errors.sup.max(CUT.error_on_ramps(stack, self.strips));
            [errors.l1, worst, stack.norms(&lattice(1.9, 12)).layer]
        })
    }

    /// Between factors the stack holds the unit square, which is shown at full size.
    fn carry_through(&self, points: &mut [Point], factors: f64) {
        self.folded.carry(points, SHRINKING + PER_FACTOR * factors);
        points.iter_mut().for_each(|point| *point = point.map(|share| (2.0 * share - 1.0) * MAP_REACH));
    }

    fn chart(&self, stage: &Stage) -> Chart {
        static SWEEP: OnceLock<[[f64; 3]; CHARTED.len()]> = OnceLock::new();
        let sweep = SWEEP.get_or_init(|| CHARTED.map(|count| Self::new(count).measures()));
        let mut chart = Chart::new(Axis::counts(&CHARTED).named("strips"), Axis::decades(0.003, 15.0));
        for (row, label, colour) in
            [(1, "worst error", stage.theme.weft), (0, "mean error", stage.theme.model_ink())]
        {
            let curve =
                CHARTED.iter().zip(sweep).map(|(&count, measures)| (count as f64, measures[row])).collect();
            let own = vec![(self.strips.count as f64, self.measures()[row])];
            chart = chart.with(label, Style::Marked, colour, curve).with("", Style::Dots, colour, own);
        }
        chart
    }
}

/// A unit of time for each factor. Within one, points go straight to where its couplings put them.
impl TimedMap for Twist {
    fn carry(&self, points: &mut [Point], time: f64) {
        points.iter_mut().for_each(|point| *point += NUDGE);
        let mut ends = points.to_vec();
        self.carry_through(points, time.floor());
        if time.fract() > 0.0 {
            self.carry_through(&mut ends, time.ceil());
            points.iter_mut().zip(ends).for_each(|(point, end)| *point += (end - *point) * time.fract());
        }
    }
}

impl Exhibit for Twist {
    fn timeline(&self, _: &Stage) -> Timeline {
        factors(CUT)
    }

    fn caption(&self, stage: &Stage) -> String {
        let ((piece, axis), count) = (factor_at(stage.time), self.folded.couplings());
        match stage.time {
            0.0 => "The square".into(),
            time if time == CUT.duration() => format!("{count} couplings, none of them trained"),
            _ => format!("Piece {piece} of {}: five couplings move {axis}", CUT.pieces),
        }
    }

    fn tiles<'a>(&'a self, stage: &Stage<'a>) -> Vec<Tile<'a>> {
        let [own, other] = stage.area().split(0.58);
        let mut pane = stage.map_pane(own, stage.pose(self, CUT.duration()), 1.9, 2.05);
        pane.view.grid = false;
        let grids = Tile::of_pane(own, pane).with(|picture, pane| {
            pane.wanted_grid(picture, &|start| played(CUT, start + NUDGE, pane.pose.time));
            pane.draw_grid(picture, [pane.theme.warp, pane.theme.weft], 1.0);
        });
        vec![grids, Tile::of_chart(other, self.chart(stage))]
    }

    fn figures(&self, _: &Stage) -> Vec<Figure> {
        let [mean, worst, norm] = self.measures();
        vec![
            Figure::new("Mean error", mean),
            Figure::new("Worst error found", worst),
            Figure::count("Couplings", self.folded.couplings()),
            Figure::new("Largest layer norm", norm),
        ]
    }

    fn hint(&self) -> &'static str {
        "The orange grid is the exact twist."
    }
}

//! A stack trained to match a diffeomorphism point by point, on a square.
//!
//! With the wrong parity of swaps, a deep stack squeezes the square into a thin band that winds over the image. That is
//! why the L¹ error can fall while the sup error stays large.

use std::rc::Rc;

use super::depths::{DEPTHS, couplings, depth_axis, stand_in_remark};
use crate::construct::{DraggedMap, MAP_REACH, Map, MassTable, Triangular};
use crate::density::Base;
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{Interaction, MapAtTime, PlayedStack, Subplot, Timeline};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, Parameter, Scale, StageContext, Trial, TrialSpec};
use crate::flow::{Architecture, Point, Quad, Stack};
use crate::measure::{MapErrors, lattice};
use crate::scene::{Divergence, ExhibitConfig, Mixture, Model, Scene, Swaps};
use crate::train::{MapDistance, Schedule};

/// Errors are measured at this many points along each side of the square.
const SIDE: usize = 64;
/// The radius within which a drag moves the wanted grid.
const PUSH_RADIUS: f64 = 0.8;
/// The errors that the chart always has room for.
const ERRORS: [f64; 2] = [0.001, 6.0];

const MAP: Parameter = Parameter {
    name: "map",
    label: "Map",
    scale: Scale::Choice(&[
        ("twist", "Twist"),
        ("bend", "Bend"),
        ("fisheye", "Fisheye"),
        ("reflection", "Reflection"),
        ("triangular", "The target’s autoregressive map"),
        ("flat", "A flat grid to sculpt"),
    ]),
};
const PARITY: Parameter = Parameter {
    name: "parity",
    label: "Parity of swaps",
    scale: Scale::Choice(&[("matched", "Matched"), ("wrong", "Wrong")]),
};

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "fit-a-map",
    title: "Fit a map",
    about: "The paper’s main theorems are about maps. Here the stack is trained to put each point of a square \
            where the orange map puts it. The Model tab chooses its family.",
    presets: false,
    parameters: &[&MAP, &Parameter::COUPLINGS, &PARITY],
    details: &[&PARITY],
    build: |scene, _| Some(Rc::new(MapFit::of(scene)?)),
    objective: Some(|job, seed| {
        let wanted = WantedMap::new(&job.exhibit, job.base, &job.target)?;
        Some(Box::new(MapDistance::new(&|start| wanted.apply(start), MAP_REACH, seed)))
    }),
};

/// The chosen map, and then the user's pushes. The exhibit's points are their starts and ends in turn.
struct WantedMap {
    map: Option<Map>,
    dragged_map: DraggedMap,
}

impl WantedMap {
    /// `None` if the triangular map is chosen and the target is empty.
    fn new(config: &ExhibitConfig, base: Base, target: &Mixture) -> Option<Self> {
        let map = match MAP.choice_in(config) {
            "twist" => Some(Map::Twist),
            "bend" => Some(Map::Bend),
            "fisheye" => Some(Map::Fisheye),
            "reflection" => Some(Map::Reflection),
            "triangular" => {
                Some(Map::Triangular(Triangular::new(&MassTable::new(&target.distribution()?), base)))
            }
            _ => None,
        };
        let mut dragged_map = DraggedMap::default();
        for &[from, to] in config.points.as_chunks().0 {
            dragged_map.drag(from.into(), to.into(), PUSH_RADIUS);
        }
        Some(Self { map, dragged_map })
    }

    fn apply(&self, start: Point) -> Point {
        self.dragged_map.apply(self.map.as_ref().map_or(start, |map| map.apply(start)))
    }
}

struct MapFit {
    wanted: WantedMap,
    pushes: Vec<Point>,
    /// Where the wanted map takes the lattice.
    images: Vec<Point>,
    /// How far each way the camera looks.
    reach: f64,
    is_mirrored: bool,
    /// The model that the stage shows.
    spec: TrialSpec,
    swaps: Swaps,
}

impl MapFit {
    fn of(scene: &Scene) -> Option<Self> {
        let wanted = WantedMap::new(scene.exhibit(), scene.base, &scene.target)?;
        let is_mirrored = wanted.map.as_ref().is_some_and(Map::is_mirrored);
        let spec = TrialSpec {
            model: Model::Regular(scene.model.regular()),
            seed: scene.seed,
            steps: Schedule::Fit.default_steps(&scene.model.regular()),
            live: true,
            objective: Divergence::Likelihood,
            has_penalties: true,
            map_is_mirrored: Some(is_mirrored ^ (PARITY.choice(scene) == "wrong")),
        };
        // Animate the fewest swaps for which the first frame is not mirrored.
        let stack = spec.fresh_stack();
        let starts_unmirrored = |&swaps: &Swaps| !PlayedStack { stack: &stack, swaps }.mirrors(0);
        Some(Self {
            images: lattice(MAP_REACH, SIDE).into_iter().map(|start| wanted.apply(start)).collect(),
            pushes: scene.exhibit().points.iter().map(|&point| point.into()).collect(),
            swaps: [Swaps::Folded, Swaps::First].into_iter().find(starts_unmirrored).unwrap_or(Swaps::All),
            reach: if matches!(wanted.map, Some(Map::Bend | Map::Triangular(_))) { 3.3 } else { 2.5 },
            wanted,
            is_mirrored,
            spec,
        })
    }

    fn played_stack<'a>(&self, stage: &StageContext<'a>) -> PlayedStack<'a> {
        PlayedStack { stack: &stage.trials[0].stack, swaps: self.swaps }
    }

    /// The L¹, L² and sup errors.
    fn errors<'a>(&self, trial: &'a Trial) -> &'a [f64] {
        trial.scores(&|stack: &Stack| {
            let mut images = lattice(MAP_REACH, SIDE);
            stack.forward::<Quad>(&mut images, stack.duration());
            let MapErrors { l1, l2, sup, .. } = MapErrors::between(&images, &self.images);
            vec![l1, l2, sup]
        })
    }

    fn chart(&self, stage: &StageContext) -> Chart {
        let mut chart = Chart::new(depth_axis(), Axis::decades(ERRORS[0], ERRORS[1]));
        let norms = [(2, "worst error", stage.theme.weft), (0, "mean error", stage.theme.model_ink())];
        for (norm, label, colour) in norms {
            let point = |trial: &Trial| (trial.spec.couplings() as f64, self.errors(trial)[norm]);
            let sweep = stage.trials[1..].iter().filter(|trial| trial.is_finished()).map(point).collect();
            chart = chart.with_sweep(label, Style::Marked, colour, sweep, point(&stage.trials[0]));
        }
        chart
    }
}

impl Exhibit for MapFit {
    fn timeline(&self, stage: &StageContext) -> Timeline {
        Timeline { start: "start", ..self.played_stack(stage).timeline() }
    }

    fn uses_base(&self) -> bool {
        matches!(self.wanted.map, Some(Map::Triangular(_)))
    }

    fn caption(&self, stage: &StageContext) -> String {
        if stage.time == 0.0 {
            "The square, and in orange where it should go".into()
        } else {
            self.played_stack(stage).caption(stage.time)
        }
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let [grids, chart] = stage.area().split(if stage.area().is_wide() { 0.66 } else { 0.56 });
        let instant = MapAtTime::new(self.played_stack(stage), stage.scene.base, stage.time);
        let both = Subplot::of_pane(grids, stage.bare_pane(grids, instant, MAP_REACH, self.reach))
            .interactive(Interaction::Points)
            .with(|picture, pane| pane.compare_grids(picture, &|start| self.wanted.apply(start)));
        vec![both, stage.chart(chart, |stage| self.chart(stage))]
    }

    fn metrics(&self, stage: &StageContext) -> Vec<Metric> {
        let errors = self.errors(&stage.trials[0]);
        vec![
            Metric::new("L¹ error (mean)", errors[0]),
            Metric::new("L² error (root mean square)", errors[1]).detail(),
            Metric::new("Sup error (worst)", errors[2]),
        ]
    }

    fn hint(&self) -> &'static str {
        "Drag the orange board to sculpt it."
    }

    /// Says why the parity of swaps matters, wherever the map or the stack turns the plane over.
    fn remark(&self, stage: &StageContext) -> String {
        let stand_in = stand_in_remark(stage.scene);
        if !self.is_mirrored && self.spec.map_is_mirrored == Some(false) {
            return stand_in;
        }
        let (verb, parity) = if self.is_mirrored { ("turns", "odd") } else { ("does not turn", "even") };
        let outcome = match self.spec.map_is_mirrored == Some(self.is_mirrored) {
            true => format!(
                "so the stack of {} has been given an {parity} number of swaps",
                couplings(self.spec.couplings())
            ),
            false => {
                format!("so without an {parity} number of swaps no depth can bring the sup error near zero")
            }
        };
        format!("Only a swap turns the plane over. This map {verb} it over, {outcome}. {stand_in}")
            .trim_end()
            .into()
    }

    fn trials(&self) -> Vec<TrialSpec> {
        let of_depth = |couplings| TrialSpec {
            model: Model::Regular(Architecture { couplings, ..self.spec.model.regular() }),
            live: false,
            ..self.spec
        };
        [self.spec.clone()].into_iter().chain(DEPTHS.map(of_depth)).collect()
    }

    fn dragged(&self, _: Option<usize>, from: Point, to: Point) -> Option<Vec<Point>> {
        let fits = self.wanted.dragged_map.clone().drag(from, to, PUSH_RADIUS);
        fits.then(|| [&self.pushes[..], &[from, to]].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exhibit::{objective, open};
    use crate::scene::TrainingJob;

    fn saved_job() -> TrainingJob {
        let saved = open(include_str!("../../../tests/scenes/version-1-exhibit.json")).unwrap();
        TrainingJob { exhibit: saved.exhibit.clone(), ..TrainingJob::new(&saved.scene(), saved.stack()) }
    }

    #[test]
    fn a_version_1_scene_keeps_its_drags() {
        // The fisheye leaves the origin alone, so this is the work of the drag.
        let job = saved_job();
        let pushed = WantedMap::new(&job.exhibit, job.base, &job.target).unwrap().apply(Point::origin());
        assert!((pushed - Point::new(0.401026, 0.200513)).norm() < 1e-6, "{pushed}");
    }

    #[test]
    fn the_objective_is_the_map_here_and_the_target_elsewhere() {
        let mut job = saved_job();
        // Only a divergence counts the log-determinant.
        assert_eq!(objective(&job, 0).unwrap().log_det_weight(), 0.0);
        job.exhibit.name.clear();
        assert_eq!(objective(&job, 0).unwrap().log_det_weight(), -1.0);
        job.target.shapes.clear();
        assert!(objective(&job, 0).is_none());
    }
}

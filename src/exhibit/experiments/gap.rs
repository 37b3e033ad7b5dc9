//! The price of a gap: how much the trained flow stretches the plane, against how much it must.

use std::cell::{OnceCell, Ref, RefCell};
use std::rc::Rc;

use super::GROUP;
use crate::density::{Base, Shape, seeded};
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{
    Align, Detail, Framing, Interaction, MapAtTime, Mark, Pane, Picture, Subplot, TimedMap, Timeline,
};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, Parameter, StageContext};
use crate::flow::{Point, Stack, Vector};
use crate::measure::{Band, Evaluator, Stretches, TwoBlobs};
use crate::scene::{BoundingBox, Scene};

/// The most samples of the flow that are counted, and the most work in the units of [`TimedMap::cost`].
const SAMPLES: usize = 1 << 15;
const BUDGET: f64 = 300_000.0;
/// The top of both charts. The bound for an exact fit soon passes any height.
const STEEPEST: f64 = 1e5;

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "gap",
    group: GROUP,
    title: "The price of a gap",
    about: "To leave a band almost empty, a flow must stretch a thin part of the Gaussian right across it. So the \
            masses beside the grey band bound the Lipschitz constant from below. For a target of two blobs, a \
            second chart shows what an exact fit would need.",
    presets: true,
    parameters: &[&Parameter::COUPLINGS],
    build: |scene, evaluator| Some(Rc::new(Gap::of(scene, evaluator?))),
    objective: None,
};

#[derive(Default)]
struct Measured {
    stack: Option<Stack>,
    band: Band,
    stretches: Stretches,
}

struct Gap {
    /// The direction across the target's gap.
    axis: Vector,
    /// The target, if it is two blobs and the bound applies.
    blobs: Option<TwoBlobs>,
    /// The bound for an exact fit, against the distance between the blobs.
    exact_bounds: OnceCell<Vec<(f64, f64)>>,
    /// Whether the base is the Gaussian, which the bound needs.
    is_bounded: bool,
    starts: Vec<Point>,
    /// A cache of what was measured of the latest weights.
    measured: RefCell<Measured>,
}

impl Gap {
    fn of(scene: &Scene, evaluator: &Evaluator) -> Self {
        let mut random = seeded(0);
        let blobs = match &scene.target.blurred()[..] {
            [Shape::Blob(first), Shape::Blob(second)] => Some(TwoBlobs::new([first, second])),
            _ => None,
        };
        let axis = blobs.map(|blobs| blobs.axis).unwrap_or_else(|| {
            let samples: Vec<Point> = (0..4096).map(|_| evaluator.target.sample(&mut random, 0.0)).collect();
            Band::emptiest(&samples).axis
        });
        let is_bounded = scene.base == Base::Gaussian;
        Self {
            axis,
            blobs: blobs.filter(|_| is_bounded),
            exact_bounds: OnceCell::new(),
            is_bounded,
            starts: (0..SAMPLES).map(|_| scene.base.sample(&mut random)).collect(),
            measured: RefCell::default(),
        }
    }

    fn measured(&self, stack: &Stack) -> Ref<'_, Measured> {
        if self.measured.borrow().stack.as_ref() != Some(stack) {
            let starts =
                &self.starts[..((BUDGET / stack.cost(stack.duration())) as usize).clamp(512, SAMPLES)];
            let mut images = starts.to_vec();
            stack.carry(&mut images, stack.duration());
            self.measured.replace(Measured {
                stack: Some(stack.clone()),
                band: Band::across(self.axis, &images),
                stretches: Stretches::of(stack, self.axis, starts, &images),
            });
        }
        self.measured.borrow()
    }

    /// The band, and the point where the flow stretches most.
    fn annotate(&self, picture: &mut Picture, pane: &Pane, stack: &Stack) {
        let (Measured { band, stretches, .. }, theme) = (&*self.measured(stack), pane.theme);
        let aside = Vector::new(-band.axis.y, band.axis.x) * 20.0;
        let [near, far] = band.edges.map(|edge| Point::from(band.axis * edge));
        let outline = pane.camera.path(&[near - aside, near + aside, far + aside, far - aside]);
        picture.marks.push(Mark::Fill { outlines: vec![outline], colour: theme.muted.faded(0.16) });
        let em = pane.em / pane.camera.pen();
        pane.dots(picture, &[stretches.place], theme.paper, 0.45 * em);
        pane.dots(picture, &[stretches.place], theme.ink, 0.3 * em);
        let above = stretches.place + Vector::y() * 1.6 * pane.em / pane.camera.scale;
        pane.label(picture, "greatest stretch", above, Align::Middle, theme.ink);
    }

    fn profile_chart(&self, stage: &StageContext) -> Chart {
        let Measured { band, stretches, .. } = &*self.measured(stage.stack);
        let positions = Axis::linear(-4.0, 4.0).fixed().named("position across the gap");
        let mut profile = stretches.profile.clone();
        profile.retain(|(position, _)| position.abs() < 4.0);
        let chart = Chart::new(positions, Axis::decades(0.3, 300.0));
        let chart = chart.with("‖Dg‖", Style::Line, stage.theme.model_ink(), profile);
        if self.is_bounded { chart.with_level("lower bound", stage.theme.weft, band.bound) } else { chart }
    }

    fn distance_chart(&self, stage: &StageContext, blobs: TwoBlobs) -> Chart {
        let curve = self.exact_bounds.get_or_init(|| {
            let distances = (0..=48).map(|step| f64::from(step) / 8.0);
            let bounds = distances.map(|distance| (distance, blobs.at(distance).bound()));
            bounds.take_while(|(_, bound)| *bound < STEEPEST).collect()
        });
        let (Measured { band, stretches, .. }, theme) = (&*self.measured(stage.stack), stage.theme);
        let now = |height| (blobs.distance, height);
        Chart::new(
            Axis::linear(0.0, 6.0).named("distance of the blobs"),
            Axis::decades(0.1, STEEPEST).fixed(),
        )
        .with_sweep("exact fit", Style::Line, theme.target, curve.clone(), now(blobs.bound()))
        .with("", Style::Dots, theme.weft, vec![now(band.bound)])
        .with("this flow", Style::Dots, theme.model_ink(), vec![now(stretches.greatest)])
    }
}

impl Exhibit for Gap {
    fn timeline(&self, stage: &StageContext) -> Timeline {
        stage.played_stack().timeline()
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time == stage.stack.duration() {
            true => INFO.title.into(),
            false => stage.played_stack().caption(stage.time),
        }
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let [own, charts] = stage.area().above(0.54);
        let (stack, is_at_end) = (stage.stack, stage.time == stage.stack.duration());
        let pane = stage.flow_pane(own, MapAtTime::new(stage.played_stack(), stage.scene.base, stage.time));
        let flow = Subplot::of_pane(own, pane).interactive(Interaction::Target).with(move |picture, pane| {
            if is_at_end && pane.detail != Detail::Thumbnail {
                self.annotate(picture, pane, stack);
            }
        });
        let [left, right] = if self.blobs.is_some() { charts.beside(0.5) } else { [charts; 2] };
        let by_distance =
            self.blobs.map(|blobs| stage.chart(right, move |stage| self.distance_chart(stage, blobs)));
        [flow, stage.chart(left, |stage| self.profile_chart(stage))].into_iter().chain(by_distance).collect()
    }

    fn framing(&self, stage: &StageContext, target: BoundingBox) -> Framing {
        stage.base_and_target(target, stage.stack.duration())
    }

    fn metrics(&self, stage: &StageContext) -> Vec<Metric> {
        let Measured { band, stretches, .. } = &*self.measured(stage.stack);
        let mut metrics = vec![Metric::new("Lipschitz, measured", stretches.greatest)];
        metrics.extend(self.is_bounded.then(|| Metric::new("Lower bound, this flow", band.bound)));
        metrics.extend(self.blobs.map(|blobs| Metric::new("Lower bound, an exact fit", blobs.bound())));
        metrics
    }

    fn remark(&self, _: &StageContext) -> String {
        if self.is_bounded { "" } else { "The lower bound needs the Gaussian base." }.into()
    }

    fn hint(&self) -> &'static str {
        "Drag the shapes apart."
    }

    fn shows_model(&self) -> bool {
        true
    }
}

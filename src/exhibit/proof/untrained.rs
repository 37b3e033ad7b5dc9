//! The proof's own flow onto the user's target: alone, or beside its curve, its error or the trained flow.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use super::moves::Moves;
use crate::construct::{BuiltFlow, Construction, FlowErrors, MassTable, Strips, Triangular, beta_bound};
use crate::density::Base;
use crate::draw::charts::{Axis, Chart, Style};
use crate::draw::{
    Align, Area, BASE_CAPTION, Camera, Framing, Interaction, MapAtTime, Pane, Picture, Pixel, Segment,
    Subplot, Timeline, UNMOVED, rounded,
};
use crate::exhibit::{
    Exhibit, ExhibitInfo, Metric, Parameter, RunState, Scale, ShownFlow, StageContext, counted,
};
use crate::flow::Stack;
use crate::measure::Evaluator;
use crate::scene::{BoundingBox, CONSTRUCTED, STRIPS as RANGE, Scene, View};

const CHARTED: [usize; 7] = [4, 8, 16, 32, 64, 128, 256];

const STRIPS: Parameter = Parameter {
    name: "strips",
    label: "Strips",
    scale: Scale::Count([RANGE[0] as f64, RANGE[1] as f64, RANGE[2] as f64]),
};
const BESIDE: Parameter = Parameter {
    name: "beside",
    label: "Beside it",
    scale: Scale::Choice(&[
        ("nothing", "Nothing"),
        ("trained", "The trained flow"),
        ("curve", "The curve"),
        ("distance", "The distance"),
    ]),
};

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: CONSTRUCTED,
    title: "Any target, with no training",
    about: "These eight affine couplings are written down from the target, as the proof says. More strips need no more \
            layers, only finer conditioners. The bound on β is estimated against a fine table of the target.",
    presets: true,
    parameters: &[&STRIPS, &BESIDE],
    details: &[&BESIDE],
    build: |scene, evaluator| Some(Rc::new(Untrained::of(scene, evaluator?))),
    objective: None,
};

/// All that depends on the target and the base alone, and so serves every number of strips.
struct Tabulated {
    table: MassTable,
    triangular: Triangular,
    samples: usize,
    /// The bound on β at each of [`CHARTED`].
    charted: [OnceCell<f64>; CHARTED.len()],
}

impl Tabulated {
    /// The last one is kept, since a sweep builds the exhibit again for each number of strips.
    fn of(evaluator: &Rc<Evaluator>, base: Base) -> Rc<Self> {
        thread_local!(static LAST: RefCell<Option<(Weak<Evaluator>, Rc<Tabulated>)>> = RefCell::default());
        LAST.with_borrow_mut(|last| {
            let evaluated = Rc::downgrade(evaluator);
            last.take_if(|(of, kept)| !of.ptr_eq(&evaluated) || kept.triangular.base() != base);
            last.get_or_insert_with(|| (evaluated, Rc::new(Self::new(evaluator, base)))).1.clone()
        })
    }

    fn new(evaluator: &Evaluator, base: Base) -> Self {
        let table = MassTable::of(evaluator);
        let samples = if evaluator.coarse { 512 } else { 4096 };
        Self { triangular: Triangular::new(&table, base), table, samples, charted: Default::default() }
    }

    fn flow(&self, strips: usize) -> BuiltFlow {
        BuiltFlow::new(&self.table, self.triangular.base(), Strips::new(strips))
    }

    fn beta_bound(&self, built: &Construction) -> f64 {
        beta_bound(built.stack(), &self.triangular, self.samples)
    }
}

struct Untrained {
    moves: Moves,
    built: Construction,
    tabulated: Rc<Tabulated>,
    evaluator: Rc<Evaluator>,
    beta_bound: OnceCell<f64>,
    errors: OnceCell<FlowErrors>,
    /// A cache of the trained flow's errors: the weights, whether the measurement was coarse, and the result.
    trained: RefCell<(Stack, bool, FlowErrors)>,
    beside: Beside,
}

/// The choices of [`BESIDE`].
#[derive(Clone, Copy, PartialEq)]
enum Beside {
    Nothing,
    Trained,
    Curve,
    Distance,
}

impl Untrained {
    fn of(scene: &Scene, evaluator: &Rc<Evaluator>) -> Self {
        let tabulated = Tabulated::of(evaluator, scene.base);
        let flow = tabulated.flow(STRIPS.count(scene));
        let (beta_bound, errors, trained) = Default::default();
        Self {
            built: flow.couplings(),
            moves: Moves::new(flow, scene.base),
            tabulated,
            evaluator: evaluator.clone(),
            beta_bound,
            errors,
            trained,
            beside: match BESIDE.choice(scene) {
                "trained" => Beside::Trained,
                "curve" => Beside::Curve,
                "distance" => Beside::Distance,
                _ => Beside::Nothing,
            },
        }
    }

    fn couplings(&self) -> usize {
        self.built.stack().layers.iter().filter(|layer| layer.is_coupling()).count()
    }

    fn beta_bound(&self) -> f64 {
        *self.beta_bound.get_or_init(|| self.tabulated.beta_bound(&self.built))
    }

    fn errors_of(&self, stack: &Stack, coarse: bool) -> FlowErrors {
        let samples = self.evaluator.affordable_samples() / if coarse { 8 } else { 1 };
        FlowErrors::of(stack, &self.tabulated.triangular, &self.evaluator.target, samples)
    }

    fn own_errors(&self) -> FlowErrors {
        *self.errors.get_or_init(|| self.errors_of(self.built.stack(), self.evaluator.coarse))
    }

    fn trained_errors(&self, stage: &StageContext) -> FlowErrors {
        let coarse = self.evaluator.coarse || stage.run == RunState::Training;
        let mut kept = self.trained.borrow_mut();
        if (&kept.0, kept.1) != (stage.stack, coarse) {
            *kept = (stage.stack.clone(), coarse, self.errors_of(stage.stack, coarse));
        }
        kept.2
    }

    /// The line goes only as far as the present number of strips, so that it falls as they are added.
    fn chart(&self, stage: &StageContext) -> Chart {
        let (tabulated, strips) = (&self.tabulated, self.moves.flow.strips());
        let fewer = CHARTED.iter().zip(&tabulated.charted).filter(|(count, _)| **count < strips);
        let point = |(&count, bound): (&usize, &OnceCell<f64>)| {
            (count as f64, *bound.get_or_init(|| tabulated.beta_bound(&tabulated.flow(count).couplings())))
        };
        let now = (strips as f64, self.beta_bound());
        let line = fewer.map(point).chain([now]).collect();
        Chart::new(Axis::counts(&[4, 16, 64, 256]).named("strips"), Axis::decades(0.002, 1.0)).with_sweep(
            "distance β, at most",
            Style::Marked,
            stage.theme.model_ink(),
            line,
            now,
        )
    }

    fn built_pane<'a>(&'a self, stage: &StageContext<'a>, area: Area) -> Pane<'a> {
        let mut pane = stage.clear_pane(area, stage.instant(&self.moves, Moves::DURATION));
        // While the strips are lifted, the picture is in other coordinates than the target's.
        pane.view.outlines &= stage.time <= 1.0 || stage.time == Moves::DURATION;
        pane
    }

    fn built_subplot<'a>(&'a self, stage: &StageContext<'a>, area: Area) -> Subplot<'a> {
        Subplot::of_pane(area, self.built_pane(stage, area))
            .interactive(Interaction::Target)
            .with(|picture, pane| self.moves.annotate(picture, pane))
    }

    fn with_curve<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        // The two stand side by side even on a phone, since they share their heights.
        let [own, other] = stage.whole().beside(0.6);
        let camera = Camera { width: other.width, ..self.built_pane(stage, own).camera };
        let pane = Pane { camera, ..stage.bare_pane(other, stage.instant(UNMOVED, 0.0), 0.0, 1.0) };
        let curve = Subplot::of_pane(other, pane).with(|picture, pane| self.moves.draw_curve(picture, pane));
        vec![self.built_subplot(stage, own), curve]
    }

    fn with_trained<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let (stage, [own, other]) = (*stage, stage.halves());
        let depth = stage.scene.model.regular().couplings;
        let trained = stage.instant_after(stage.stack, stage.time / Moves::DURATION * depth as f64);
        let side = |title: String, area, instant: MapAtTime<'a>, outlines| {
            let view = View { outlines, ..stage.view };
            stage
                .titled_pane(title, area, Pane { view, ..stage.flow_pane(area, instant) })
                .interactive(Interaction::Target)
        };
        let Pane { instant, view, .. } = self.built_pane(&stage, own);
        vec![
            side(format!("Built: {}", counted(self.couplings(), "coupling")), own, instant, view.outlines)
                .with(|picture, pane| label_stretch(picture, pane, || self.own_errors())),
            side(format!("Trained: {}", counted(depth, "coupling")), other, trained, stage.view.outlines)
                .with(move |picture, pane| label_stretch(picture, pane, || self.trained_errors(&stage))),
        ]
    }
}

/// Says at the foot of a finished picture how much its steepest layer stretches.
fn label_stretch(picture: &mut Picture, pane: &Pane, errors: impl Fn() -> FlowErrors) {
    if pane.instant.remaining == 0.0 {
        let words = format!("A layer stretches up to × {}", rounded(errors().norms.layer));
        let foot = pane.camera.to_plane(Pixel { x: picture.width / 2.0, y: picture.height });
        pane.label(picture, &words, foot, Align::Middle, pane.theme.ink);
    }
}

impl Exhibit for Untrained {
    fn timeline(&self, _: &StageContext) -> Timeline {
        let segments = ["bend x", "lift", "bend y", "lower"].map(|label| Segment::new(2.5, label));
        Timeline { start: "base", segments: segments.into() }
    }

    fn uses_base(&self) -> bool {
        true
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time {
            0.0 => BASE_CAPTION.into(),
            _ if self.shows_model() => "Two flows onto one target".into(),
            ..=1.0 => "Bend x".into(),
            ..=2.0 => "Lift the strips".into(),
            ..=3.0 => "Bend y".into(),
            ..Moves::DURATION => "Lower the strips".into(),
            _ => counted(self.moves.flow.strips(), "strip"),
        }
    }

    fn explanation(&self, stage: &StageContext) -> String {
        match stage.time {
            _ if stage.time == 0.0 || self.shows_model() => "",
            ..=1.0 => "the trick, as couplings 1 to 3",
            ..=2.0 => "coupling 4 gives each a height of its own",
            ..=3.0 => "couplings 5 to 7 bend them all by one curve",
            ..Moves::DURATION => "coupling 8 undoes the lift",
            _ => return format!("{} couplings, none of them trained", self.couplings()),
        }
        .into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        match self.beside {
            _ if stage.is_in_filmstrip => vec![self.built_subplot(stage, stage.whole())],
            Beside::Curve => self.with_curve(stage),
            Beside::Distance => {
                let [own, other] = stage.whole().split(0.64);
                let room = other.within(stage.area()).unwrap_or(other);
                let spare = (room.height - 1.15 * room.width).max(0.0) / 2.0;
                let chart = stage.chart(room.inset(0.0, spare, 0.0, spare), |stage| self.chart(stage));
                vec![self.built_subplot(stage, own), chart]
            }
            Beside::Trained => self.with_trained(stage),
            Beside::Nothing => vec![self.built_subplot(stage, stage.whole())],
        }
    }

    fn framing(&self, stage: &StageContext, target: BoundingBox) -> Framing {
        // The curve is level with the lifted strips, so its camera keeps room for them to the end.
        stage.base_and_target(
            target,
            if self.beside == Beside::Curve { f64::INFINITY } else { Moves::DURATION },
        )
    }

    fn metrics(&self, stage: &StageContext) -> Vec<Metric> {
        if !self.shows_model() {
            return vec![Metric::new("Distance β, at most", self.beta_bound())];
        }
        let (own, trained) = (self.own_errors(), self.trained_errors(stage));
        vec![
            Metric::new("Total variation, built", own.total_variation),
            Metric::new("Total variation, trained", trained.total_variation),
            Metric::new("Layers’ Lipschitz, built", own.norms.layer),
            Metric::new("Layers’ Lipschitz, trained", trained.norms.layer),
        ]
    }

    fn score(&self, metrics: &[Metric]) -> Option<Metric> {
        metrics.first().filter(|_| !self.shows_model()).cloned()
    }

    fn hint(&self) -> &'static str {
        "Drag a shape, and the flow is built again."
    }

    fn shows_model(&self) -> bool {
        self.beside == Beside::Trained
    }

    fn flow<'a>(&'a self, _: &'a Stack) -> Option<ShownFlow<'a>> {
        Some(ShownFlow::Layers(self.built.stack()))
    }
}

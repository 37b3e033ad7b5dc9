//! The proof's own flow onto the user's target, alone or beside the trained one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::GROUP;
use super::following::Following;
use crate::construct::{Axis, FlowErrors, MassTable, Phase, Strips, Triangular, untrained};
use crate::draw::{Beat, Pane, Tile, Timeline, Touch};
use crate::exhibit::{CONSTRUCTED, Dial, Entry, Exhibit, Figure, Folded, Scale, Stage};
use crate::flow::Stack;
use crate::measure::Survey;
use crate::scene::{Scene, View};

const STRIPS: Dial = Dial { name: "strips", label: "Strips", scale: Scale::Strips };
const BESIDE: Dial = Dial {
    name: "beside",
    label: "Beside it",
    scale: Scale::Choice(&[("nothing", "Nothing"), ("trained", "The trained flow")]),
};

pub const ENTRY: Entry = Entry {
    name: CONSTRUCTED,
    group: GROUP,
    title: "A flow with no training",
    about: "These affine couplings are written down from the target, as the proof says. More strips need no more \
            layers, only finer conditioners.",
    presets: true,
    dials: &[&STRIPS, &BESIDE],
    build: |scene, survey| Some(Rc::new(Untrained::of(scene, survey?))),
};

struct Untrained {
    shown: Following,
    triangular: Triangular,
    survey: Rc<Survey>,
    errors: OnceCell<FlowErrors>,
    /// Those of the trained flow, with the weights that they are of and whether they were taken in haste.
    trained: RefCell<(Stack, bool, FlowErrors)>,
    is_compared: bool,
}

impl Untrained {
    fn of(scene: &Scene, survey: &Rc<Survey>) -> Self {
        let table = MassTable::of(survey);
        let built = untrained(&table, scene.base, Strips::new(STRIPS.count(scene)));
        Self {
            shown: Following::new(Folded::new(built), STRIPS.count(scene)),
            triangular: Triangular::new(&table, scene.base),
            survey: survey.clone(),
            errors: OnceCell::new(),
            trained: Default::default(),
            is_compared: BESIDE.choice(scene) == "trained",
        }
    }

    fn errors_of(&self, stack: &Stack, haste: bool) -> FlowErrors {
        let samples = self.survey.affordable_samples() / if haste { 8 } else { 1 };
        FlowErrors::of(stack, &self.triangular, &self.survey.target, samples)
    }

    fn trained_errors(&self, stack: &Stack, haste: bool) -> FlowErrors {
        let mut kept = self.trained.borrow_mut();
        if (&kept.0, kept.1) != (stack, haste) {
            *kept = (stack.clone(), haste, self.errors_of(stack, haste));
        }
        kept.2
    }

    fn folded(&self) -> &Folded {
        &self.shown.folded
    }
}

/// A phase's label in the filmstrip, and its caption.
fn words(phase: Phase) -> (&'static str, &'static str) {
    match phase {
        Phase::Normalise => ("flatten", "Flatten the base to a uniform square"),
        Phase::Bend(Axis::X) => ("bend x", "Bend x to the target’s marginal"),
        Phase::Lift => ("lift", "Lift the strips into a staircase"),
        Phase::Bend(Axis::Y) => ("bend y", "One bend of y shapes every strip"),
        Phase::Lower => ("lower", "Bring the strips down again"),
        Phase::Rescale => ("target", "Enlarge to full size"),
    }
}

impl Exhibit for Untrained {
    /// A still for each phase. The staircase is the point, so it takes its time.
    fn timeline(&self, _: &Stage) -> Timeline {
        let (folded, count) = (self.folded(), self.folded().couplings());
        let beat = |coupling: usize| {
            let phase = folded.phase(coupling);
            let seconds = match phase {
                Phase::Lift | Phase::Lower => 3.0,
                Phase::Bend(_) => 1.2,
                Phase::Normalise | Phase::Rescale => 0.5,
            };
            let ends_phase = coupling + 1 == count || folded.phase(coupling + 1) != phase;
            Beat { seconds, still: ends_phase.then(|| words(phase).0.into()) }
        };
        Timeline { start: "base", beats: (0..count).map(beat).collect() }
    }

    fn caption(&self, stage: &Stage) -> String {
        let (coupling, count) = (self.folded().current(stage.time), self.folded().couplings());
        match stage.time {
            0.0 => "The base".into(),
            time if time == count as f64 => format!("{count} couplings, none of them trained"),
            _ => format!("{} of {count}: {}", coupling + 1, words(self.folded().phase(coupling)).1),
        }
    }

    fn tiles<'a>(&'a self, stage: &Stage<'a>) -> Vec<Tile<'a>> {
        let (time, count) = (stage.time, self.folded().couplings() as f64);
        let [own, other] =
            if self.is_compared { stage.area_beside_tools().split(0.5) } else { [stage.whole(); 2] };
        // Between its ends the picture is in other coordinates than the target's.
        let view = View { outlines: stage.view.outlines && time == count, ..stage.view };
        let pane = Pane { view, ..stage.flow_pane(own, stage.pose(&self.shown, count)) };
        let tile = if self.is_compared {
            stage.titled_pane("Constructed", own, pane)
        } else {
            Tile::of_pane(own, pane)
        };
        let mut tiles =
            vec![tile.touched(Touch::Target).with(move |picture, pane| self.shown.annotate(picture, pane))];
        if self.is_compared {
            let pose = stage.pose_after(stage.stack, time / count * stage.scene.model.couplings as f64);
            tiles.push(
                stage.titled_pane("Trained", other, stage.flow_pane(other, pose)).touched(Touch::Target),
            );
        }
        tiles
    }

    fn figures(&self, stage: &Stage) -> Vec<Figure> {
        let own = self.errors.get_or_init(|| self.errors_of(self.folded().built.stack(), self.survey.hasty));
        if self.is_compared {
            let trained = self.trained_errors(stage.stack, self.survey.hasty || stage.is_training);
            return vec![
                Figure::new("Total variation, constructed", own.total_variation),
                Figure::new("Total variation, trained", trained.total_variation),
                Figure::new("Largest layer norm, constructed", own.norms.layer),
                Figure::new("Largest layer norm, trained", trained.norms.layer),
            ];
        }
        vec![
            Figure::new("Total variation", own.total_variation),
            Figure::new("Distance β, at most", own.beta_bound),
            Figure::new("Largest layer norm", own.norms.layer),
        ]
    }

    fn hint(&self) -> &'static str {
        "Drag a shape, and the flow is built again."
    }

    fn shows_model(&self) -> bool {
        self.is_compared
    }

    fn flow(&self) -> Option<&Stack> {
        Some(self.folded().built.stack())
    }
}

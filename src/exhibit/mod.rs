//! What can be on the stage: the playground, the experiments and the scenes of the proof.
//!
//! An exhibit is a value built from the scene, and built again when the target or a dial changes. It keeps no
//! clock and trains nothing itself. Adding one takes a file and a line in [`EXHIBITS`].

mod experiments;
mod folded;
mod metric;
mod parameter;
mod playground;
mod proof;
mod stage;
mod sweep;
mod trial;

use std::rc::Rc;

pub use experiments::wanted_map;
pub use folded::Folded;
pub use metric::{Metric, counted, rounded};
pub use parameter::{Parameter, Scale};
pub use playground::Playground;
pub use stage::StageContext;
pub use trial::{Trial, TrialSpec};

use crate::draw::{StageLayout, Subplot, Timeline};
use crate::flow::{Method, Point, Stack};
use crate::measure::Evaluator;
use crate::scene::{Refusal, Scene, Step};

pub const EXHIBITS: &[&ExhibitInfo] = &[
    &playground::INFO,
    &experiments::depth::INFO,
    &experiments::side_by_side::INFO,
    &experiments::map_fit::INFO,
    &experiments::same_density::INFO,
    &proof::untrained::INFO,
    &proof::argument::INFO,
    &proof::blur::INFO,
    &proof::triangular::INFO,
    &proof::compact::INFO,
    &proof::pieces::INFO,
    &proof::twist::INFO,
    &proof::bend::INFO,
    &proof::staircase::INFO,
    &proof::composition::INFO,
    &proof::affine::INFO,
    &proof::sup_norm::INFO,
    &proof::padding::INFO,
];

/// The name of the exhibit that a scene with `"method": "construct"` shows.
pub const CONSTRUCTED: &str = "construct";

type Build = fn(&Scene, Option<&Rc<Evaluator>>) -> Option<Rc<dyn Exhibit>>;

pub struct ExhibitInfo {
    /// As saved in a scene, so it can never change.
    pub name: &'static str,
    /// Its heading in the menu.
    pub group: &'static str,
    pub title: &'static str,
    /// A sentence or two for the panel. A lesson has its own words.
    pub about: &'static str,
    /// Whether the panel offers the preset targets with it.
    pub presets: bool,
    /// At most four.
    pub parameters: &'static [&'static Parameter],
    /// `None` if it needs a target and there is none, in which case the playground stands in.
    pub build: Build,
}

pub trait Exhibit {
    fn timeline(&self, stage: &StageContext) -> Timeline;

    /// A few words on what the picture shows at the stage's time.
    fn caption(&self, stage: &StageContext) -> String;

    /// The first must be a pane: the filmstrip shows it. This is called several times a frame, so anything
    /// costly belongs in an overlay, or in a cell that is filled once.
    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>>;

    /// What it measures: six figures at most.
    fn metrics(&self, _stage: &StageContext) -> Vec<Metric> {
        Vec::new()
    }

    /// The figure that stands at the top right of the stage.
    fn score(&self, stage: &StageContext) -> Option<Metric> {
        self.metrics(stage).into_iter().next()
    }

    /// A line at the foot of the stage, on what there is to drag or click.
    fn hint(&self) -> &'static str {
        ""
    }

    /// A remark in the panel, on how things are set just now.
    fn remark(&self, _stage: &StageContext) -> String {
        String::new()
    }

    /// Whether it shows the scene's trained model. If not, that model's training waits.
    fn shows_model(&self) -> bool {
        false
    }

    /// The flow that takes the trained one's place in `forward`, `inverse` and `logDensity`.
    fn flow(&self) -> Option<&Stack> {
        None
    }

    /// The models that it wants trained. They come back as [`StageContext::trials`], in this order.
    fn trials(&self) -> Vec<TrialSpec> {
        Vec::new()
    }

    /// Points that can be dragged in the tile with [`crate::draw::Interaction::Points`]. The stage draws them.
    fn handles(&self) -> Vec<Point> {
        Vec::new()
    }

    /// The scene's `exhibit.points` after a drag, which began on a handle or on none; `None` if it does nothing.
    fn dragged(&self, _handle: Option<usize>, _from: Point, _to: Point) -> Option<Vec<Point>> {
        None
    }
}

impl dyn Exhibit {
    pub fn layout<'a>(&'a self, stage: &StageContext<'a>) -> StageLayout<'a> {
        StageLayout { size: stage.size, theme: stage.theme, em: stage.em(), subplots: self.subplots(stage) }
    }
}

impl ExhibitInfo {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXHIBITS.iter().copied().find(|entry| entry.name == name)
    }

    pub fn of(scene: &Scene) -> &'static Self {
        let name = if scene.model.method == Method::Construct { CONSTRUCTED } else { &scene.exhibit.name };
        Self::named(name).unwrap_or(&playground::INFO)
    }
}

/// [`Scene::open`], which also refuses an exhibit that does not exist and a dial beyond its range.
pub fn open(text: &str) -> Result<Scene, Refusal> {
    let mut scene = Scene::open(text)?;
    // A step that this copy does not have leaves its scene without words.
    scene.lesson = Step::named(&scene.lesson).map_or(String::new(), |step| step.name.clone());
    let name = scene.exhibit.name.as_str();
    if ExhibitInfo::named(name).is_none() {
        let names: Vec<&str> = EXHIBITS[1..].iter().map(|entry| entry.name).collect();
        return Err(format!("There is no exhibit “{name:.30}”. The exhibits are {}.", names.join(", ")));
    }
    match (scene.model.method, name) {
        (_, CONSTRUCTED) => scene.model.method = Method::Construct,
        (Method::Construct, "") | (Method::Train, _) => {}
        _ => {
            return Err(format!("A constructed flow is an exhibit itself, and cannot be shown in “{name}”."));
        }
    }
    ExhibitInfo::of(&scene).parameters.iter().try_for_each(|parameter| parameter.check(&scene))?;
    Ok(scene)
}

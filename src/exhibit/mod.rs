//! What can be on the stage: the playground, the experiments and the scenes of the proof.
//!
//! An exhibit is a value built from the scene, and built again when the target or a dial changes. It keeps no
//! clock and trains nothing itself. Adding one takes a file and a line in [`CATALOGUE`].

mod dial;
mod experiments;
mod figure;
mod folded;
mod playground;
mod proof;
mod stage;
mod sweep;
mod trial;

use std::rc::Rc;

pub use dial::{Dial, Scale};
pub use experiments::wanted_map;
pub use figure::{Figure, counted, rounded};
pub use folded::Folded;
pub use playground::Playground;
pub use stage::Stage;
pub use trial::{Recipe, Trial};

use crate::draw::{Tableau, Tile, Timeline};
use crate::flow::{Method, Point, Stack};
use crate::measure::Survey;
use crate::scene::{Refusal, Scene, Step};

pub const CATALOGUE: &[&Entry] = &[
    &playground::ENTRY,
    &experiments::depth::ENTRY,
    &experiments::rivals::ENTRY,
    &experiments::map_fit::ENTRY,
    &experiments::same_density::ENTRY,
    &proof::untrained::ENTRY,
    &proof::argument::ENTRY,
    &proof::blur::ENTRY,
    &proof::triangular::ENTRY,
    &proof::compact::ENTRY,
    &proof::pieces::ENTRY,
    &proof::twist::ENTRY,
    &proof::bend::ENTRY,
    &proof::staircase::ENTRY,
    &proof::composition::ENTRY,
    &proof::affine::ENTRY,
    &proof::sup_norm::ENTRY,
    &proof::padding::ENTRY,
];

/// The name of the exhibit that a scene with `"method": "construct"` shows.
pub const CONSTRUCTED: &str = "construct";

type Build = fn(&Scene, Option<&Rc<Survey>>) -> Option<Rc<dyn Exhibit>>;

pub struct Entry {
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
    pub dials: &'static [&'static Dial],
    /// `None` if it needs a target and there is none, in which case the playground stands in.
    pub build: Build,
}

pub trait Exhibit {
    fn timeline(&self, stage: &Stage) -> Timeline;

    /// A few words on what the picture shows at the stage's time.
    fn caption(&self, stage: &Stage) -> String;

    /// The first must be a pane: the filmstrip shows it. This is called several times a frame, so anything
    /// costly belongs in an overlay, or in a cell that is filled once.
    fn tiles<'a>(&'a self, stage: &Stage<'a>) -> Vec<Tile<'a>>;

    /// What it measures: six figures at most.
    fn figures(&self, _stage: &Stage) -> Vec<Figure> {
        Vec::new()
    }

    /// The figure that stands at the top right of the stage.
    fn score(&self, stage: &Stage) -> Option<Figure> {
        self.figures(stage).into_iter().next()
    }

    /// A line at the foot of the stage, on what there is to drag or click.
    fn hint(&self) -> &'static str {
        ""
    }

    /// A remark in the panel, on how things are set just now.
    fn remark(&self, _stage: &Stage) -> String {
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

    /// The models that it wants trained. They come back as [`Stage::trials`], in this order.
    fn trials(&self) -> Vec<Recipe> {
        Vec::new()
    }

    /// Points that can be dragged in the tile with [`crate::draw::Touch::Points`]. The stage draws them.
    fn handles(&self) -> Vec<Point> {
        Vec::new()
    }

    /// The scene's `exhibit.points` after a drag, which began on a handle or on none; `None` if it does nothing.
    fn dragged(&self, _handle: Option<usize>, _from: Point, _to: Point) -> Option<Vec<Point>> {
        None
    }
}

impl dyn Exhibit {
    pub fn tableau<'a>(&'a self, stage: &Stage<'a>) -> Tableau<'a> {
        Tableau { size: stage.size, theme: stage.theme, em: stage.em(), tiles: self.tiles(stage) }
    }
}

impl Entry {
    pub fn named(name: &str) -> Option<&'static Self> {
        CATALOGUE.iter().copied().find(|entry| entry.name == name)
    }

    pub fn of(scene: &Scene) -> &'static Self {
        let name = if scene.model.method == Method::Construct { CONSTRUCTED } else { &scene.exhibit.name };
        Self::named(name).unwrap_or(&playground::ENTRY)
    }
}

/// [`Scene::open`], which also refuses an exhibit that does not exist and a dial beyond its range.
pub fn open(text: &str) -> Result<Scene, Refusal> {
    let mut scene = Scene::open(text)?;
    // A step that this copy does not have leaves its scene without words.
    scene.lesson = Step::named(&scene.lesson).map_or(String::new(), |step| step.name.clone());
    let name = scene.exhibit.name.as_str();
    if Entry::named(name).is_none() {
        let names: Vec<&str> = CATALOGUE[1..].iter().map(|entry| entry.name).collect();
        return Err(format!("There is no exhibit “{name:.30}”. The exhibits are {}.", names.join(", ")));
    }
    match (scene.model.method, name) {
        (_, CONSTRUCTED) => scene.model.method = Method::Construct,
        (Method::Construct, "") | (Method::Train, _) => {}
        _ => {
            return Err(format!("A constructed flow is an exhibit itself, and cannot be shown in “{name}”."));
        }
    }
    Entry::of(&scene).dials.iter().try_for_each(|dial| dial.check(&scene))?;
    Ok(scene)
}

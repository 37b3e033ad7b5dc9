//! What can be on the stage: the playground, the experiments and the scenes of the proof.
//!
//! An exhibit is a value built from the scene, and built again when the target or a parameter changes. It keeps
//! no clock and trains nothing itself: it asks for [`Trial`]s, and is handed them in a [`StageContext`].
//!
//! To add one, write a file that implements [`Exhibit`] and exports an [`ExhibitInfo`]. Then declare it in its
//! group below, and list it in [`EXHIBITS`].

mod definition;
mod finite_data;
mod metric;
mod pair;
mod parameter;
mod played_construction;
mod playground;
mod sampled;
mod stage;
mod sweep;
mod trial;

/// What a first course on flows covers, beyond the playground.
mod course {
    pub mod flow_matching;
    pub mod one_dimension;
    pub mod reverse_kl;

    const GROUP: &str = "Flows";
}

/// Exhibits that show what universality needs. Most train models of their own, on the user's target.
mod experiments {
    pub mod depth;
    mod depths;
    pub mod gap;
    pub mod map_fit;
    pub mod same_density;
    pub mod side_by_side;
    pub mod thread;
    pub mod width;

    const GROUP: &str = "Experiments";
}

/// The proof, carried out: the flow that it builds, and each of its steps. docs/mathematics.md states them.
mod proof {
    pub mod affine;
    pub mod argument;
    pub mod bend;
    pub mod blur;
    pub mod compact;
    pub mod composition;
    mod overlays;
    pub mod padding;
    pub mod pieces;
    pub mod slivers;
    pub mod staircase;
    pub mod sup_norm;
    mod tracking;
    pub mod triangular;
    pub mod twist;
    pub mod untrained;
    mod worked_example;

    const GROUP: &str = "The proof";
}

pub use definition::{CONSTRUCTED, Exhibit, ExhibitInfo};
pub use finite_data::Losses;
pub use metric::{Metric, counted, grouped, rounded};
pub use parameter::{Parameter, Scale};
use played_construction::PlayedConstruction;
pub use playground::Playground;
pub use stage::StageContext;
pub use trial::{Trial, TrialSpec};

use crate::flow::Method;
use crate::scene::{ExhibitConfig, Refusal, Scene, SceneOrLecture, Step};
use crate::train::Objective;

/// Every exhibit, in the order of the menu.
pub const EXHIBITS: &[&ExhibitInfo] = &[
    &playground::INFO,
    &course::one_dimension::INFO,
    &course::reverse_kl::INFO,
    &course::flow_matching::INFO,
    &experiments::depth::INFO,
    &experiments::width::INFO,
    &experiments::side_by_side::INFO,
    &experiments::map_fit::INFO,
    &experiments::same_density::INFO,
    &experiments::thread::INFO,
    &experiments::gap::INFO,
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
    &proof::slivers::INFO,
    &proof::affine::INFO,
    &proof::sup_norm::INFO,
    &proof::padding::INFO,
];

impl ExhibitInfo {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXHIBITS.iter().copied().find(|entry| entry.name == name)
    }

    /// The exhibit that a scene shows.
    pub fn of(scene: &Scene) -> &'static Self {
        if scene.sampled.is_some() {
            return &sampled::INFO;
        }
        let name = if scene.model.method == Method::Construct { CONSTRUCTED } else { &scene.exhibit.name };
        Self::named(name).unwrap_or(&playground::INFO)
    }
}

/// Puts an exhibit in a scene, with its default parameters. The empty name is the playground's.
pub fn choose(scene: &mut Scene, name: &str) {
    scene.exhibit = ExhibitConfig::named(name);
    scene.sampled = None;
    scene.model.method = if name == CONSTRUCTED { Method::Construct } else { Method::Train };
}

/// What a trainer aims at for this scene: its exhibit's own objective if that declares one, and otherwise the
/// target. `None` if there is nothing to aim at, as when the target is empty.
pub fn objective(scene: &Scene, seed: u64) -> Option<Box<dyn Objective>> {
    match ExhibitInfo::of(scene).objective {
        Some(objective) => objective(scene, seed),
        None => scene.objective(),
    }
}

/// [`Scene::open`], which also refuses an exhibit that does not exist and a parameter beyond its range.
pub fn open(text: &str) -> Result<Scene, Refusal> {
    open_any(text)?.into_scene()
}

/// The same for a scene or a lecture.
pub fn open_any(text: &str) -> Result<SceneOrLecture, Refusal> {
    let mut opened = SceneOrLecture::open(text)?;
    match &mut opened {
        SceneOrLecture::Scene(scene) => settle(scene)?,
        SceneOrLecture::Lecture(lecture) => {
            for (number, step) in (1..).zip(lecture.steps_mut()) {
                step.scenes_mut().try_for_each(settle).map_err(|cause| format!("Step {number}: {cause}"))?;
            }
        }
    }
    Ok(opened)
}

fn settle(scene: &mut Scene) -> Result<(), Refusal> {
    // A lesson step that this version does not know is dropped, and the scene opens without it.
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
    ExhibitInfo::of(scene).parameters.iter().try_for_each(|parameter| parameter.check(scene))
}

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
mod run_state;
mod sampled;
mod shown_flow;
mod stage;
mod sweep;
mod trial;

/// What a first course on flows covers, beyond the playground.
mod course {
    pub mod flow_matching;
    pub mod one_dimension;
    pub mod reverse_kl;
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
}

/// The proof, carried out: the flow that it builds, and each of its steps.
/// docs/reference/mathematics.md states them.
mod proof {
    pub mod affine;
    pub mod argument;
    pub mod bend;
    pub mod blur;
    pub mod compact;
    pub mod composition;
    mod moves;
    mod overlays;
    pub mod padding;
    pub mod pieces;
    mod slice;
    pub mod slivers;
    pub mod staircase;
    pub mod sup_norm;
    pub mod too_weak;
    pub mod triangular;
    pub mod twist;
    pub mod untrained;
}

pub use definition::{Exhibit, ExhibitInfo};
pub use finite_data::Losses;
pub use metric::{Metric, counted, grouped};
pub use parameter::{Parameter, Scale, parameters_of};
use played_construction::PlayedConstruction;
pub use playground::Playground;
pub use run_state::RunState;
pub use shown_flow::ShownFlow;
pub use stage::StageContext;
pub use trial::{Trial, TrialSpec};

use crate::scene::{Refusal, SavedScene, Scene, SceneOrLecture, Step, Subject, TrainingJob};
use crate::train::Objective;

/// Every exhibit that a scene can name.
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
    &proof::too_weak::INFO,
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

/// The exhibits that the gallery offers. The others are scenes of the proof, which need the words of their steps.
pub const EXPERIMENTS: &[&ExhibitInfo] = &[
    &playground::INFO,
    &course::one_dimension::INFO,
    &course::reverse_kl::INFO,
    &course::flow_matching::INFO,
    &proof::untrained::INFO,
    &experiments::depth::INFO,
    &experiments::width::INFO,
    &experiments::side_by_side::INFO,
    &experiments::map_fit::INFO,
    &experiments::same_density::INFO,
    &experiments::thread::INFO,
    &experiments::gap::INFO,
];

impl ExhibitInfo {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXHIBITS.iter().copied().find(|entry| entry.name == name)
    }

    /// The exhibit that a scene shows.
    pub fn of(scene: &Scene) -> &'static Self {
        match &scene.subject {
            Subject::Exhibit(config) => Self::named(&config.name).unwrap_or(&playground::INFO),
            Subject::Sampled(_) => &sampled::INFO,
        }
    }
}

/// What a job aims at: its exhibit's own objective if that declares one, and otherwise the target. `None` if there
/// is nothing to aim at, as when the target is empty.
pub fn objective(job: &TrainingJob, seed: u64) -> Option<Box<dyn Objective>> {
    match ExhibitInfo::named(&job.exhibit.name).and_then(|info| info.objective) {
        Some(objective) => objective(job, seed),
        None => job.objective(),
    }
}

/// [`SavedScene::open`], which also refuses an exhibit that does not exist and a parameter beyond its range.
pub fn open(text: &str) -> Result<SavedScene, Refusal> {
    open_any(text)?.into_scene()
}

/// The same for a scene or a lecture.
pub fn open_any(text: &str) -> Result<SceneOrLecture, Refusal> {
    settled(SceneOrLecture::open(text)?)
}

/// The same for JSON that the page itself has stored, which may be larger than a file may be.
pub fn open_stored(json: &str) -> Result<SceneOrLecture, Refusal> {
    settled(SceneOrLecture::from_json(json)?)
}

fn settled(mut opened: SceneOrLecture) -> Result<SceneOrLecture, Refusal> {
    match &mut opened {
        SceneOrLecture::Scene(scene) => settle(scene)?,
        SceneOrLecture::Lecture(saved) => {
            let in_step = |index: usize| move |cause| format!("Step {}: {cause}", index + 1);
            saved.visit_scenes(|index, scene| settle(scene).map_err(in_step(index)))?;
            for (index, step) in saved.lecture.steps.iter().enumerate() {
                check_builds(step).map_err(in_step(index))?;
            }
        }
    }
    Ok(opened)
}

fn settle(saved: &mut SavedScene) -> Result<(), Refusal> {
    // A lesson step that this version does not know is dropped, and the scene opens without it.
    saved.lesson = Step::of_scene(saved).map_or(String::new(), |step| step.name.clone());
    let name = saved.exhibit.name.as_str();
    if ExhibitInfo::named(name).is_none() {
        let names: Vec<&str> = EXHIBITS[1..].iter().map(|entry| entry.name).collect();
        return Err(format!("There is no exhibit “{name:.30}”. The exhibits are {}.", names.join(", ")));
    }
    let scene = saved.scene();
    ExhibitInfo::of(&scene).parameters.iter().try_for_each(|parameter| parameter.check(&scene))
}

/// Refuses a build that sets a parameter beyond its range. One that the exhibit has not is left, since its author may
/// have changed the exhibit, and does nothing.
fn check_builds(step: &Step) -> Result<(), Refusal> {
    for build in step.builds.iter().filter(|build| build.parameters != Default::default()) {
        let mut scene = step.scene.scene();
        scene.change_exhibit(|config| config.parameters = build.parameters.clone());
        ExhibitInfo::of(&scene).parameters.iter().try_for_each(|parameter| parameter.check(&scene))?;
    }
    Ok(())
}

/// A notice of the fields and parameters in a text that opening it has ignored, if there are any.
pub fn ignored_in(text: &str, opened: &SceneOrLecture) -> Option<String> {
    let mut names = opened.ignored_fields(text);
    for scene in opened.scenes() {
        let known = ExhibitInfo::of(&scene.scene()).parameters;
        let unknown =
            scene.exhibit.parameters.names().filter(|name| known.iter().all(|known| known.name != *name));
        names.extend(unknown.map(|name| format!("exhibit.dials.{name}")));
    }
    if let SceneOrLecture::Lecture(saved) = opened {
        for step in saved.lecture.steps.iter().filter(|step| !step.builds.is_empty()) {
            let known = ExhibitInfo::of(&step.scene.scene()).parameters;
            let named = step.builds.iter().flat_map(|build| build.parameters.names());
            let unknown = named.filter(|name| known.iter().all(|known| known.name != *name));
            names.extend(unknown.map(|name| format!("builds.dials.{name}")));
        }
    }
    names.dedup();
    let listed = Vec::from_iter(names.iter().take(4).map(|name| format!("“{name:.60}”"))).join(", ");
    (!names.is_empty()).then(|| {
        format!("Warpweft has no use for {listed}, so check the spelling. The rest has been opened.")
    })
}

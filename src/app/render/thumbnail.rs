//! The gallery's small pictures. They are drawn at once, so none waits for training.

use crate::app::derived::Derived;
use crate::app::document::Document;
use crate::app::state::State;
use crate::app::storage::Key;
use crate::draw::{Detail, Picture};
use crate::exhibit::{self, RunState, StageContext, Trial};
use crate::scene::{ExhibitConfig, Layout, Method, SavedModel, SavedScene, SceneOrLecture, View};

/// The work of a thumbnail's heat map, in cells × couplings.
const WORK: f64 = 1_500_000.0;

/// The scene of a stored record, or of anything that a `scene` attribute could name. A lecture gives its first picture.
fn scene_of(state: &State, name: &str) -> Option<SavedScene> {
    let opened = match Key::parse(name.into()) {
        Some(key) => exhibit::open_stored(&state.session.store.body(&key)?),
        None => exhibit::open_any(name),
    };
    match opened.ok()? {
        SceneOrLecture::Scene(scene) => Some(*scene),
        SceneOrLecture::Lecture(saved) => {
            let step = saved.lecture.steps.iter().find(|step| step.layout != Layout::Words)?;
            Some(SavedScene::clone(&step.scene))
        }
    }
}

fn staged(scene: &SavedScene) -> (Document, Derived) {
    let document = Document::new(scene);
    let derived = Derived::coarse(&document);
    (document, derived)
}

/// A scene that has yet to be trained shows its target instead, in the tiles of the exact triangular map.
fn without_training(scene: &SavedScene) -> (Document, Derived) {
    let (document, derived) = staged(scene);
    let exhibit = derived.exhibit();
    let has_flow = scene.weights.is_some() || scene.model.method == Method::Construct;
    let fits_target = exhibit.trials().iter().any(|trial| trial.map_is_mirrored.is_none());
    if !fits_target && (has_flow || !exhibit.shows_model()) {
        return (document, derived);
    }
    let exhibit = ExhibitConfig { name: "triangular".into(), ..ExhibitConfig::default() };
    staged(&SavedScene {
        target: scene.target.clone(),
        model: SavedModel::default(),
        exhibit,
        ..SavedScene::default()
    })
}

/// A square picture of the scene that `name` stands for, with sides of so many pixels.
pub fn thumbnail(state: &State, name: &str, side: f64) -> Option<Picture> {
    let (document, derived) = without_training(&scene_of(state, name)?);
    let (exhibit, ratio) = (derived.exhibit(), state.display.sizes.ratio);
    let trials = Vec::from_iter(exhibit.trials().into_iter().map(Trial::new));
    let mut context = StageContext {
        scene: document.scene(),
        view: View { tiles: true, ..View::bare() },
        stack: document.stack(),
        trials: &trials,
        dataset: None,
        losses: &[],
        evaluator: derived.evaluator(),
        outlines: derived.outlines(),
        size: [600.0; 2],
        detail: Detail::Thumbnail,
        is_in_filmstrip: true,
        pointer: None,
        run: RunState::Finished,
        marks: &[],
        ..state.context()
    };
    context.time = exhibit.timeline(&context).duration();
    context.framing =
        derived.outlines().extent().map(|extent| exhibit.framing(&context, extent)).unwrap_or_default();
    context.framing.extent.iter_mut().for_each(|extent| extent.half.fill(extent.half.max()));
    let layout = exhibit.layout(&context).main_pane(side);
    Some(layout.picture(&layout.heat_maps(WORK, ratio * ratio), Some(ratio)))
}

//! The parts of the state, each alone, and the report of what an action changed.

use warpweft::app::action::{
    CameraAction, ModelAction, PlaybackAction, PointerAction, SceneAction, TargetAction, TrainingAction,
};
use warpweft::app::{Changes, Document, Paint, Playback, UndoStep, WeightsStatus};
use warpweft::draw::Timeline;
use warpweft::scene::SavedScene;

use crate::rig::{Rig, TWO_BLOBS};

fn document() -> Document {
    let mut document = Document::new(&SavedScene::open(TWO_BLOBS).unwrap());
    document.end_training(WeightsStatus::Settled);
    document.take_changes();
    document
}

#[test]
fn a_refused_or_empty_edit_leaves_no_trace() {
    let mut document = document();
    assert!(
        document.edit(UndoStep::Single, |scene| scene.model.change(|model| model.couplings = 1000)).is_err()
    );
    document.edit(UndoStep::Single, |_| {}).unwrap();
    assert_eq!((document.take_changes(), document.can_undo()), (Changes::empty(), false));
    assert_eq!((document.scene().model.regular().couplings, document.status()), (4, WeightsStatus::Settled));
}

#[test]
fn a_documents_weights_always_suit_its_model() {
    let mut document = document();
    document.edit(UndoStep::Single, |scene| scene.model.change(|model| model.couplings = 7)).unwrap();
    assert_eq!(document.take_changes(), Changes::MODEL | Changes::WEIGHTS | Changes::RESET);
    assert_eq!((document.stack().couplings().count(), document.status()), (7, WeightsStatus::Unfinished));
    document.undo();
    assert_eq!((document.stack().couplings().count(), document.status()), (4, WeightsStatus::Settled));
}

#[test]
fn edits_of_one_name_are_one_step_until_it_is_closed() {
    let mut document = document();
    for blur in [0.1, 0.2, 0.3] {
        document.edit(UndoStep::Joined("blur"), |scene| scene.target.blur = blur).unwrap();
        if blur == 0.2 {
            document.close_step();
        }
    }
    let blurs = [(); 2].map(|()| (document.undo(), document.scene().target.blur).1);
    assert_eq!((blurs, document.can_undo()), ([0.2, 0.0], false));
}

#[test]
fn the_end_of_the_layers_stays_the_end_and_any_other_time_stays_within_them() {
    for (start, expected) in [(None, [4.0, 9.0, 2.0]), (Some(3.0), [3.0, 3.0, 2.0])] {
        let mut playback = Playback::at(start);
        let times = [4, 9, 2]
            .map(|count| (playback.set_timeline(Timeline::numbered("base", count)), playback.time()).1);
        assert_eq!(times, expected);
    }
}

#[test]
fn autosave_keeps_nothing_until_a_person_has_edited() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let scenes = |rig: &mut Rig| {
        rig.app.update(SceneAction::Save);
        rig.storage.records.borrow().len()
    };
    assert_eq!(scenes(&mut rig), 0);
    rig.press("seed", "2");
    assert_eq!(scenes(&mut rig), 1);
}

#[test]
fn each_action_reports_just_what_it_changed() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    assert_eq!(rig.act(CameraAction::Zoom(2.0)), Changes::CAMERA);
    assert_eq!(rig.act(PlaybackAction::First), Changes::TIME | Changes::PLAYED);
    assert_eq!(rig.act(PlaybackAction::First), Changes::empty());
    assert_eq!(rig.act(TargetAction::Select(1)), Changes::SELECTION);
    assert_eq!(rig.act(TargetAction::Move([0.1, 0.0])), Changes::TARGET);
    assert_eq!(rig.act(ModelAction::Couplings(4)), Changes::empty());
    assert_eq!(
        rig.act(TrainingAction::Reset),
        Changes::WEIGHTS | Changes::RESET | Changes::TIME | Changes::PLAYED | Changes::FRAMING
    );
    assert_eq!(rig.act(PointerAction::Up), Changes::empty());
}

#[test]
fn painting_changes_nothing() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    rig.app.take_changes();
    let before = (rig.save(), rig.app.readout().0, rig.app.state().document.log.recording.curve());
    rig.app.paint(Paint::Everything);
    assert_eq!((rig.save(), rig.app.readout().0, rig.app.state().document.log.recording.curve()), before);
    assert_eq!(rig.app.take_changes(), Changes::empty());
}

#[test]
fn the_first_frame_leaves_the_stills_to_the_next() {
    let mut rig = Rig::new(TWO_BLOBS);
    let first = rig.frame(0.0);
    assert!(first.stage.is_some() && first.readout.is_some() && first.stills.is_empty());
    assert!(!rig.frame(0.05).stills.is_empty());
}

#[test]
fn during_training_the_kl_is_measured_only_for_trained_weights_and_where_it_shows() {
    let mut rig = Rig::new(TWO_BLOBS);
    assert_eq!(rig.text("kl"), "…");
    rig.train_briefly(0);
    let kl = rig.text("kl");
    assert!((kl.parse::<f64>().unwrap() - rig.kl().unwrap()).abs() <= 0.005);
    rig.set_time(1.0);
    assert_eq!([rig.text("kl"), rig.text("summary")], ["…", "Training."]);
    rig.press("tab", "inspect");
    assert_eq!(rig.text("kl"), kl);
}

#[test]
fn an_exhibit_measures_a_costly_target_over_several_frames_that_do_nothing_else() {
    let points: Vec<[f64; 2]> =
        (0..2000).map(f64::from).map(|at| [(1.3 * at).sin(), (0.7 * at).cos()]).collect();
    let scene = serde_json::json!({ "version": 1, "exhibit": { "name": "side-by-side" },
        "target": { "shapes": [{ "kind": "stroke", "points": points, "blur": 0.05 }] } });
    let mut rig = Rig::new(&scene.to_string());
    let frames = [0.0, 0.1, 0.1].map(|seconds| rig.frame(seconds));
    let painted = frames.map(|frame| [frame.stage.is_some(), frame.readout.is_some()]);
    assert_eq!(painted, [[false; 2], [false; 2], [true; 2]]);
}

//! Work is never lost: not to another tab, a lesson, a full storage or a neighbouring control.

use warpweft::app::Source;
use warpweft::app::action::{PointerAction, SceneAction};
use warpweft::scene::{Scene, ThemeName};

use crate::rig::{QUOTA, Rig, SharedStorage, TWO_BLOBS};

/// Sets the seed, by which a test knows the work again, and lets autosave write.
fn edit(rig: &mut Rig, seed: &str) {
    rig.press("seed", seed);
    rig.press("save", "");
}

fn reopened(storage: &SharedStorage) -> Scene {
    Rig::in_tab(TWO_BLOBS, storage).save()
}

/// Has the app's own page follow its address, as on a reload or on Back.
fn go_to(rig: &mut Rig, address: &str, own_start: &str) {
    let start = SceneAction::Start {
        attribute: address.into(),
        scope: String::new(),
        page_start: Some(own_start.into()),
    };
    rig.app.apply(Source::Program, start).unwrap();
}

#[test]
fn a_tab_that_closes_last_does_not_overwrite_later_work() {
    let storage = SharedStorage::default();
    let mut older = Rig::in_tab(TWO_BLOBS, &storage);
    edit(&mut older, "2");
    let mut newer = Rig::in_tab(TWO_BLOBS, &storage);
    ["3", "4"].iter().for_each(|seed| edit(&mut newer, seed));
    older.settle();
    older.press("save", "");
    assert_eq!(reopened(&storage).seed, 4);
}

#[test]
fn nor_does_one_that_only_looks_or_goes_through_the_lessons() {
    let looking: [&[[&str; 2]]; 4] = [
        &[["lessons", ""], ["turn-step", "1"], ["leave", ""]],
        &[["first", ""]],
        &[["zoom", "2"], ["grid", ""]],
        &[["choose-theme", "dark"]],
    ];
    for actions in looking {
        let storage = SharedStorage::default();
        let (mut looker, mut worker) = (Rig::in_tab(TWO_BLOBS, &storage), Rig::in_tab(TWO_BLOBS, &storage));
        edit(&mut worker, "4");
        for [name, value] in actions {
            looker.press(name, value);
            looker.press("save", "");
        }
        assert_eq!(reopened(&storage).seed, 4, "{actions:?}");
    }
}

#[test]
fn back_from_a_lesson_returns_the_users_own_scene_with_its_history() {
    let mut rig = Rig::new(TWO_BLOBS);
    edit(&mut rig, "5");
    rig.press("lessons", "");
    assert_eq!(rig.app.state().session.address, "#what-is-a-flow");
    go_to(&mut rig, TWO_BLOBS, TWO_BLOBS);
    assert_eq!((rig.save().seed, rig.app.state().document.can_undo()), (5, true));
}

#[test]
fn back_to_start_after_leaving_a_lessons_link_gives_the_playground() {
    let mut rig = Rig::new("#the-swap");
    rig.press("leave", "");
    edit(&mut rig, "5");
    rig.press("restart", "");
    assert_eq!((rig.save().lesson, rig.save().seed), (String::new(), 1));
}

#[test]
fn redo_outlasts_a_drag_that_is_called_off() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.drag(&[[1.0, 0.0], [1.0, 0.8]]);
    let moved = rig.shapes();
    rig.press("undo", "");
    rig.hold(&[[-1.0, 0.0], [-1.0, 0.5]]);
    rig.act(PointerAction::Cancel);
    rig.press("redo", "");
    assert_eq!(rig.shapes(), moved);
}

#[test]
fn a_scene_saved_from_side_by_side_has_weights_that_fit_its_dragged_target() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("exhibit", "side-by-side");
    rig.settle();
    rig.drag(&[[1.0, 0.0], [1.0, 1.0]]);
    assert!(rig.save().weights.is_some() && rig.save().training.unfinished);
    rig.settle();
    assert!(!rig.save().training.unfinished && Rig::new(&rig.save().to_json()).kl().unwrap() < 0.05);
}

#[test]
fn a_full_storage_gives_up_its_oldest_autosave_and_says_so() {
    let storage = SharedStorage::default();
    storage.0.borrow_mut().insert("the host’s own".into(), "x".repeat(QUOTA - 1500));
    let tab = |seed: u32| {
        Rig::in_tab(&format!(r#"{{"version": 1, "target": {{"shapes": []}}, "seed": {seed}}}"#), &storage)
    };
    let mut notices = Vec::new();
    for seed in [9, 8, 7, 6, 5, 4] {
        let mut rig = tab(seed);
        edit(&mut rig, "100");
        notices.push(rig.text("notice"));
    }
    assert!(notices[0].is_empty() && notices[5].contains("oldest"));
    assert_eq!([9, 5, 4].map(|seed| tab(seed).save().seed), [9, 100, 100]);

    // Work that could never fit costs no other its place.
    let before = storage.0.borrow().clone();
    let mut rig = Rig::in_tab("spirals", &storage);
    rig.press("raise-t", "1");
    rig.press("save", "");
    assert!(rig.text("notice").contains("not autosaved") && *storage.0.borrow() == before);
}

#[test]
fn no_menu_of_the_model_changes_another() {
    let mut rig = Rig::new(TWO_BLOBS);
    for [name, value] in
        [["family", "spline"], ["mixing", "linear"], ["conditioner", "mlp"], ["family", "affine"]]
    {
        rig.press(name, value);
        assert_eq!(rig.save().model.couplings, 4);
    }
}

#[test]
fn a_chosen_theme_is_shared_and_autosaved_even_from_a_lesson() {
    for visits_lessons in [false, true] {
        let storage = SharedStorage::default();
        let mut rig = Rig::in_tab(TWO_BLOBS, &storage);
        if visits_lessons {
            rig.press("lessons", "");
        }
        rig.press("choose-theme", "projector");
        rig.press("turn-step", "1");
        rig.press("save", "");
        for scene in [Scene::open(&rig.save().short_link()).unwrap(), reopened(&storage)] {
            assert_eq!(scene.view.theme, Some(ThemeName::Projector));
        }
        rig.press("choose-theme", "");
        assert_eq!(rig.save().view.theme, None);
    }
}

//! A student's work stays with its exercise, and is handed in as they saw it.

use warpweft::app::Included;
use warpweft::app::action::{ExerciseAction, SceneAction};
use warpweft::scene::{HandIn, Lecture, SavedLecture, tracks};

use crate::exercises::SOLUTIONS;
use crate::lectures::WEEK_7;
use crate::marking::scores;
use crate::rig::{Rig, SharedStorage};

/// What the Hand in dialog does: it has the exercises finish their training, and takes a name.
pub fn hand_in(rig: &mut Rig, name: &str) -> HandIn {
    rig.press("student", name);
    for _ in 0..20 {
        rig.press("finish-exercises", "");
        if let Ok(hand_in) = rig.app.hand_in() {
            return hand_in;
        }
        rig.settle();
    }
    panic!("{:?}", rig.app.hand_in().err())
}

fn is_met(rig: &Rig) -> bool {
    rig.text("verdict").contains("Goal met")
}

/// Solves the built-in exercise with this index.
fn solve(rig: &mut Rig, index: usize) {
    rig.press("lesson", SOLUTIONS[index].0);
    rig.press_all(SOLUTIONS[index].1);
}

fn page(fragment: &str) -> Rig {
    Rig::page(fragment, &SharedStorage::default())
}

fn written_link(rig: &Rig) -> String {
    rig.app.state().shared(Included::default()).link()
}

#[test]
fn training_that_was_interrupted_is_handed_in_as_it_ended() {
    let interruptions: [fn(&mut Rig); 2] =
        [|rig| rig.press_all(&[["turn-step", "1"], ["turn-step", "-1"]]), Rig::reload];
    for interrupt in interruptions {
        let mut rig = page("#two-modes-in-one-layer");
        solve(&mut rig, 6);
        rig.train_briefly(0);
        interrupt(&mut rig);
        assert_eq!(rig.app.hand_in().err(), Some("Waiting for training to finish…"));
        rig.settle();
        let seen = rig.kl().unwrap();
        assert!(is_met(&rig));
        rig.press("step", "0");
        rig.reload();
        let score = scores("#shift-a-gaussian", &hand_in(&mut rig, "Ada"))[6].unwrap();
        assert_eq!((score.kl, score.is_met), (seen, true));
    }
}

#[test]
fn handing_in_finishes_the_training_of_an_exercise_that_was_left() {
    let mut rig = page("#shift-a-gaussian");
    solve(&mut rig, 6);
    rig.press("step", "0");
    assert!(scores("#shift-a-gaussian", &hand_in(&mut rig, "Ada"))[6].unwrap().is_met);
    assert_eq!(rig.step(), 0);
    let list = rig.markup("hand-in-list");
    assert_eq!(
        [list.matches('✓').count(), list.matches('✗').count(), list.matches("Not started").count()],
        [1, 1, 6]
    );
}

#[test]
fn so_it_does_for_an_exhibit_that_shows_the_model() {
    for exhibit in ["gap", "slice"] {
        let scene = format!(
            r#"{{"exhibit": {{"name": "{exhibit}"}}, "model": {{"couplings": 2}}, "extends": "moons"}}"#
        );
        let step = format!(r#"{{"goal": {{"kl": 0.01}}, "scene": {scene}}}"#);
        let mut rig = Rig::new(&format!(r#"{{"version": 3, "lecture": {{"steps": [{step}, {step}]}}}}"#));
        rig.press("seed", "2");
        rig.train_briefly(0);
        rig.press_all(&[["step", "1"], ["student", "Ada"]]);
        rig.settle();
        assert_eq!(rig.app.hand_in().err(), Some("Waiting for training to finish…"), "{exhibit}");
        assert!(hand_in(&mut rig, "Ada").answers.steps.iter().all(|step| !step.scene.training.unfinished));
    }
}

#[test]
fn undo_stops_at_the_start_of_its_own_exercise() {
    let mut rig = page("#shift-a-gaussian");
    rig.press_all(&[["term:1", "1"], ["step-again", ""]]);
    (0..3).for_each(|index| solve(&mut rig, index));
    rig.press_all(&[["turn-step", "1"], ["term:1", "x"], ["undo", ""], ["undo", ""]]);
    rig.reload();
    assert_eq!(rig.markup("steps").matches('✓').count(), 3);
}

#[test]
fn a_solution_outlasts_a_reload_at_a_shared_link_to_its_exercise() {
    let mut sender = page("#shift-a-gaussian");
    sender.press("term:1", "0.2");
    for link in
        [written_link(&sender), sender.app.state().shared(Included { work: true, notes: false }).link()]
    {
        let mut rig = page(&link);
        rig.press_all(&[SOLUTIONS[0].1[0], ["save", ""]]);
        let mut rig = Rig::page(&link, &rig.storage);
        assert!(is_met(&rig) && scores("#shift-a-gaussian", &hand_in(&mut rig, "Ada"))[0].unwrap().is_met);
    }
}

#[test]
fn work_carries_over_to_a_corrected_copy() {
    let mut lecturer = page("");
    lecturer.act(SceneAction::Open(WEEK_7.into()));
    let first = written_link(&lecturer);
    let mut student = page(&first);
    student.press_all(&[["step", "1"], ["term:1", "1"], ["save", ""]]);
    lecturer.press_all(&[["write", ""], ["step", "1"], ["step-title", "Corrected"], ["move-step", "-1"]]);
    lecturer.press("lecture-title", "Week seven");

    // The old link, opened again, must not bring the typo back.
    for link in [written_link(&lecturer), first] {
        let mut student = Rig::page(&link, &student.storage);
        student.press_all(&[["step", "0"], ["save", ""], ["show-gallery", "true"]]);
        assert_eq!((student.text("heading"), is_met(&student)), ("Corrected".into(), true));
        assert_eq!(student.markup("yours-list").matches("<tr>").count(), 1);
    }
}

#[test]
fn work_carries_over_to_a_corrected_file_that_has_no_ids() {
    let mut student = page("");
    student.act(SceneAction::Open(WEEK_7.into()));
    student.press_all(&[["step", "1"], ["term:1", "1"]]);
    student.act(SceneAction::Open(WEEK_7.replace("Your turn", "Corrected").replace('…', "Do it.")));
    student.press("step", "1");
    assert_eq!((student.text("heading"), is_met(&student)), ("Corrected".into(), true));
}

#[test]
fn back_to_this_step_can_be_undone_on_a_solved_exercise() {
    let mut rig = page("#shift-a-gaussian");
    solve(&mut rig, 0);
    rig.reload();
    rig.press("step-again", "");
    assert!(!is_met(&rig) && rig.is_present("has-history"));
    rig.press_all(&[["turn-step", "1"], ["turn-step", "-1"], ["undo", ""]]);
    rig.reload();
    assert!(is_met(&rig));
}

#[test]
fn a_slide_of_a_deck_hands_in_every_exercise() {
    let (deck, storage) = (SavedLecture::from(tracks()[4].clone()), SharedStorage::default());
    let [mut first, mut second] = [0, 1].map(|index| Rig::in_tab(&deck.slide(index).to_json(), &storage));
    first.press_all(SOLUTIONS[0].1);
    first.switch_to(&mut second);
    second.press_all(SOLUTIONS[1].1);
    let scores = scores("#shift-a-gaussian", &hand_in(&mut second, "Ada"));
    assert_eq!(scores.iter().flatten().filter(|score| score.is_met).count(), 2);
}

#[test]
fn a_student_goes_on_from_their_own_hand_in() {
    let mut rig = page("#shift-a-gaussian");
    (0..2).for_each(|index| solve(&mut rig, index));
    let saved = hand_in(&mut rig, "Ada").saved();

    let mut by_file = page("#shift-a-gaussian");
    by_file.press("term:1", "-1");
    by_file.act(ExerciseAction::Restore(saved.to_json()));
    let mut by_link = page(&saved.link());
    assert_eq!(by_link.text("handed-in-by"), "Handed in by Ada");
    by_link.press("restore-shown", "");
    for rig in [&by_file, &by_link] {
        assert_eq!(rig.markup("steps").matches('✓').count(), 2);
    }
    by_file.press("undo", "");
    assert_eq!(by_file.save().scene().model.specs()[0].t, "-1");
}

#[test]
fn an_old_file_or_link_of_ones_own_never_replaces_a_later_version() {
    let mut rig = page("");
    rig.press_all(&[["add-step", ""], ["step-title", "First"]]);
    let (link, file) = (written_link(&rig), rig.app.state().saved().to_json());
    rig.press("step-title", "Second");
    rig.follow_address(&written_link(&rig), "");
    rig.press_all(&[["write", ""], ["step-title", "Third"]]);
    rig.follow_address(&link, "");
    assert!(rig.text("heading") == "Third" && rig.text("notice").contains("later version"));
    rig.act(SceneAction::Open(file));
    rig.press("show-gallery", "true");
    assert!(rig.text("heading") == "Third" && rig.markup("yours-list").contains("earlier version"));
}

#[test]
fn an_answer_is_not_lost_to_a_file_of_older_work_or_to_trying_edit() {
    let mut rig = page("");
    rig.act(SceneAction::Open(WEEK_7.into()));
    rig.press_all(&[["step", "1"], ["term:1", "0.1"]]);
    let older = rig.app.state().saved().to_json();
    rig.press_all(&[["term:1", "1"], ["write", ""], ["term:1", "2"], ["write", ""]]);
    assert!(is_met(&rig));
    rig.act(SceneAction::Open(older));
    rig.reload();
    rig.press("show-gallery", "true");
    assert!(rig.markup("yours-list").contains("Your turn (earlier version)"));
}

#[test]
fn a_corrected_target_reaches_work_that_had_left_the_target_alone() {
    let unlocked = WEEK_7
        .replace(r#"["target", "model""#, r#"["model""#)
        .replace(r#""title": "Your"#, r#""id": "turn", "title": "Your"#);
    let unlocked = unlocked.replace(r#""title": "Week"#, r#""id": "week", "title": "Week"#);
    let mut rig = page("");
    rig.act(SceneAction::Open(unlocked.clone()));
    rig.press_all(&[["step", "1"], ["term:1", "2"]]);
    rig.act(SceneAction::Open(unlocked.replace("[0, 1]", "[0, 2]")));
    rig.reload();
    rig.press("step", "1");
    assert!(is_met(&rig) && rig.shapes() == rig.lecture().steps[1].scene.target.shapes);
}

#[test]
fn a_lecture_has_an_address_of_its_own_and_leaves_the_scenes_alone() {
    let mut rig = page("#spirals");
    rig.press_all(&[["add-step", ""], ["step-title", "Mine"]]);
    rig.reload();
    assert!(rig.text("heading") == "Mine" && rig.is_present("is-writing"));
    assert!(!Rig::page("#spirals", &rig.storage).is_present("in-lesson"));
}

#[test]
fn hand_ins_open_one_after_another_without_their_lecture() {
    let lecture =
        SavedLecture::from(Lecture { id: "week".into(), title: "Week".into(), ..tracks()[4].clone() })
            .to_json();
    let mut reader = page("");
    for (index, name) in ["Ada", "Bo"].into_iter().enumerate() {
        let mut student = Rig::new(&lecture);
        student.press("step", &index.to_string());
        student.press_all(SOLUTIONS[index].1);
        reader.follow_address(&hand_in(&mut student, name).saved().link(), "");
        assert!(is_met(&reader) && reader.text("handed-in-by").ends_with(name));
    }
}

#[test]
fn a_decks_slides_join_into_their_lecture_and_its_answers_are_listed() {
    let deck = SavedLecture::from(Rig::new(&WEEK_7.replace("Two moons", "")).lecture());
    let slides = [0, 1].map(|index| deck.slide(index).to_json());
    assert_eq!(SavedLecture::of_slides(&slides), Some(deck));
    let mut slide = Rig::new(&slides[1]);
    slide.press_all(&[["term:1", "1"], ["save", ""]]);
    let mut rig = Rig::page("", &slide.storage);
    rig.press("show-gallery", "true");
    assert!(rig.is_present("has-yours") && rig.markup("yours-list").contains("Week 7: Your turn"));
}

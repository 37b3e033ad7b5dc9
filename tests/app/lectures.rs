//! A lecture is written, kept, passed on and worked through.

use warpweft::app::action::{LectureAction, SceneAction};
use warpweft::app::{Action, HandoutStep, Source};
use warpweft::scene::{Lecture, SceneOrLecture, tracks};

use crate::rig::{Rig, SharedStorage, TWO_BLOBS};

pub const WEEK_7: &str = r#"{ "version": 2, "lecture": { "title": "Week 7", "steps": [
  { "title": "Two moons", "text": "Here $p_\\theta(x)$ has KL {{kl}}.", "scene": { "version": 1, "model": { "couplings": 2 } } },
  { "title": "Your turn", "text": "…", "controls": ["curves"], "locks": ["target", "model", "training"], "goal": { "kl": 0.05, "layers": 1 },
    "scene": { "model": { "couplings": 1 }, "target": { "shapes": [{ "kind": "blob", "mean": [0, 1], "sd": [1, 1] }] } } } ] } }"#;

pub fn lecture_of(rig: &Rig) -> Lecture {
    let SceneOrLecture::Lecture(lecture) = rig.app.state().saved() else { panic!("no lecture is on show") };
    lecture
}

fn titles(rig: &Rig) -> Vec<String> {
    lecture_of(rig).steps.iter().map(|step| step.title.clone()).collect()
}

pub fn refusal(rig: &mut Rig, name: &str, value: &str) -> String {
    rig.app.apply(Source::Person, Action::parse(name, value).unwrap()).unwrap_err()
}

fn write(rig: &mut Rig, titles: &[&str]) {
    for title in titles {
        rig.press("add-step", "");
        rig.press("step-title", title);
    }
}

#[test]
fn steps_are_added_moved_copied_and_deleted_and_each_change_can_be_undone() {
    let mut rig = Rig::new(TWO_BLOBS);
    write(&mut rig, &["A", "B", "C"]);
    rig.drag(&[[1.0, 0.0], [1.0, 1.0]]);
    let dragged = rig.shapes();
    for [name, value] in [["move-step", "-1"], ["duplicate-step", ""], ["step", "0"], ["delete-step", ""]] {
        rig.press(name, value);
    }
    assert_eq!((titles(&rig), rig.shapes()), (["C", "C", "B"].map(String::from).into(), dragged.clone()));
    (0..3).for_each(|_| rig.press("undo", ""));
    assert_eq!((titles(&rig), rig.shapes()), (["A", "B", "C"].map(String::from).into(), dragged));
    rig.press("redo", "");
    assert_eq!(titles(&rig), ["A", "C", "B"]);

    rig.press("leave", "");
    assert_eq!(rig.shapes(), Rig::new(TWO_BLOBS).shapes(), "the user’s own scene has waited");
    rig.press("add-step", "");
    assert_eq!(titles(&rig).len(), 4);
}

#[test]
fn a_lecture_comes_back_after_a_reload_and_no_other_takes_its_place() {
    let storage = SharedStorage::default();
    let mut rig = Rig::in_tab(TWO_BLOBS, &storage);
    write(&mut rig, &["A", "B"]);
    rig.press("save", "");

    let mut rig = Rig::in_tab(TWO_BLOBS, &storage);
    assert_eq!(
        (titles(&rig), lecture_of(&rig).place, rig.is_present("is-writing")),
        (vec!["A".into(), "B".into()], 1, true)
    );
    rig.act(SceneAction::Open(WEEK_7.into()));
    rig.press("leave", "");
    rig.press("save", "");

    let mut rig = Rig::in_tab(TWO_BLOBS, &storage);
    assert!(rig.is_present("at-home"));
    rig.press("lessons", "");
    assert!(["Untitled lecture", "Week 7"].iter().all(|title| rig.markup("lectures").contains(title)));
}

#[test]
fn a_tab_that_only_turns_steps_does_not_overwrite_what_another_wrote() {
    let storage = SharedStorage::default();
    let mut writer = Rig::in_tab(TWO_BLOBS, &storage);
    write(&mut writer, &["A", "B"]);
    writer.press("save", "");
    let mut reader = Rig::in_tab(TWO_BLOBS, &storage);
    write(&mut writer, &["C"]);
    writer.press("save", "");
    reader.press("turn-step", "-1");
    reader.press("save", "");
    assert_eq!(titles(&Rig::in_tab(TWO_BLOBS, &storage)), ["A", "B", "C"]);
}

#[test]
fn a_lecture_travels_whole_as_json_and_as_a_link() {
    let mut rig = Rig::fitted(WEEK_7);
    let kl = rig.kl().unwrap();
    rig.press("write", "");
    rig.press("step", "1");
    let saved = rig.app.state().saved();
    assert_eq!(SceneOrLecture::open(&saved.to_json()), Ok(saved.clone()));

    let mut other = Rig::new(&saved.link());
    assert_eq!(
        (lecture_of(&other).place, other.text("goal")),
        (1, "KL ≤ 0.05 with at most 1 coupling".into())
    );
    other.press("step", "0");
    assert!((other.kl().unwrap() - kl).abs() < 1e-3 && !other.app.stats().training);
    assert!(saved.short_link().len() < saved.link().len());
}

#[test]
fn locks_refuse_what_they_name_and_leave_the_weights_free() {
    let mut rig = Rig::new(WEEK_7);
    rig.press("step", "1");
    let before = rig.shapes();
    rig.drag(&[[0.0, 1.0], [0.5, 1.5]]);
    rig.settle();
    assert_eq!((rig.shapes(), rig.app.stats().steps), (before, 0));
    for [name, value, cause] in
        [["preset", "rings", "target"], ["couplings", "4", "layers"], ["train", "", "training"]]
    {
        assert!(refusal(&mut rig, name, value).contains(cause));
    }
    let kl = rig.kl().unwrap();
    rig.press("raise-t", "1");
    assert!(rig.kl().unwrap() < kl && rig.text("verdict").contains("so far"));

    rig.press("write", "");
    rig.settle();
    assert_eq!(rig.kl(), Some(kl), "the writer sees the step as written, and it does not solve itself");
    rig.press("preset", "rings");
}

#[test]
fn work_on_a_step_waits_for_the_viewers_return_and_can_be_cleared() {
    let storage = SharedStorage::default();
    for start in [WEEK_7, "shift-a-gaussian"] {
        let mut rig = Rig::in_tab(start, &storage);
        rig.act(LectureAction::Step(usize::from(start == WEEK_7)));
        let (written, place) = (rig.kl(), rig.app.state().lecture().unwrap().place);
        rig.press("raise-t", "1");
        let worked = rig.kl();
        rig.act(LectureAction::Step(1 - place));
        rig.press("save", "");

        let mut rig = Rig::in_tab(start, &storage);
        rig.act(LectureAction::Step(place));
        assert!(rig.kl() == worked && worked != written);
        rig.press("step-again", "");
        assert_eq!(rig.kl(), written);
        rig.press("undo", "");
        assert_eq!(rig.kl(), worked);
    }
}

#[test]
fn a_built_in_step_or_track_is_copied_with_its_words() {
    let mut rig = Rig::new("the-swap");
    let text = rig.markup("words");
    rig.press("add-step", "");
    assert_eq!((rig.markup("words"), titles(&rig).len()), (text, 1));

    let mut rig = Rig::new("the-bend");
    rig.press("copy-lecture", "");
    rig.press("step-title", "Mine");
    assert_eq!((titles(&rig).len(), rig.text("heading")), (tracks()[2].steps.len(), "Mine".into()));
    rig.press("lecture", "2");
    assert!(!rig.markup("steps").contains("Mine"));
}

#[test]
fn text_past_the_limit_is_refused_and_the_old_text_stays() {
    let mut rig = Rig::new(TWO_BLOBS);
    write(&mut rig, &["A"]);
    rig.press("step-text", "kept");
    assert!(refusal(&mut rig, "step-text", &"x".repeat(20_001)).contains("20000"));
    assert!(refusal(&mut rig, "delete-step", "").contains("at least one"));
    assert_eq!(lecture_of(&rig).step().text, "kept");
}

#[test]
fn a_handout_has_the_live_values_of_its_trained_step() {
    let rig = Rig::fitted(WEEK_7);
    let mut step = HandoutStep::new(&lecture_of(&Rig::new(WEEK_7)), 0, Default::default()).unwrap();
    while step.train(1.0, || 0.0) {}
    assert!(step.words().starts_with("<h2>1. Two moons</h2>"));
    assert!(step.words().contains(&format!(">{}</span>", rig.text("kl"))), "{}", step.words());
}

#[test]
fn a_tab_that_has_caught_up_adds_to_what_another_wrote_and_stays_at_its_step() {
    let storage = SharedStorage::default();
    let mut first = Rig::in_tab(TWO_BLOBS, &storage);
    write(&mut first, &["A", "B"]);
    first.press("save", "");
    let mut second = Rig::in_tab(TWO_BLOBS, &storage);
    second.press("step", "0");
    write(&mut second, &["between"]);
    second.press("step", "0");
    second.press("save", "");
    first.app.update(LectureAction::CatchUp);
    first.press("step-title", "B again");
    first.press("save", "");
    assert_eq!(titles(&Rig::in_tab(TWO_BLOBS, &storage)), ["A", "between", "B again"]);
}

#[test]
fn the_count_of_steps_goes_with_the_weights() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    let steps = rig.text("all-steps");
    assert_eq!(steps, "16,000");
    write(&mut rig, &["A"]);
    rig.press("write", "");
    let lecture = lecture_of(&rig);
    for (passed_on, steps) in
        [(lecture.to_json(), &*steps), (lecture.link(), &steps), (lecture.short_link(), "0")]
    {
        assert_eq!(Rig::new(&passed_on).text("all-steps"), steps);
    }
    rig.press("reset", "");
    assert_eq!(rig.text("all-steps"), "0");
}

#[test]
fn a_writer_is_told_that_an_exercise_starts_solved_and_can_reset_it() {
    let mut rig = Rig::fitted(r#"{"version": 1, "model": {"couplings": 8}}"#);
    write(&mut rig, &["A"]);
    rig.press("has-goal", "");
    assert!(rig.text("verdict").contains("starts solved") && !rig.is_present("locks-training"));
    rig.press("lock-training", "");
    assert!(rig.is_present("locks-training"));
    rig.press("reset", "");
    rig.settle();
    let mut student = Rig::new(&lecture_of(&rig).to_json());
    student.settle();
    assert_eq!(student.save().stack(), student.save().fresh_stack());
    assert!(student.text("verdict").contains("so far"));
}

#[test]
fn a_typed_formula_brings_the_stage_to_its_layer_s_end() {
    let mut rig = Rig::new("move-both-coordinates");
    rig.set_time(0.0);
    rig.press("term:1", "1.5");
    assert_eq!((rig.time(), rig.save().stack().layers[0].coupling().unwrap().curves(0.0)[1]), (1.0, 1.5));
}

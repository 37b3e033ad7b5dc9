//! A lecture that is given with a clicker: its builds, its marks, and the talk.

use warpweft::app::action::HostAction;
use warpweft::app::{Included, Presence, Sizes, Stop};
use warpweft::draw::{Detail, Mark};
use warpweft::exhibit::open_any;
use warpweft::flow::Point;
use warpweft::scene::{ParameterValue, SceneOrLecture, Step};

use crate::rig::{Rig, TWO_BLOBS, marks, words};

const TALK: &str = r#"{"version": 3, "lecture": {"title": "Talk", "steps": [
  {"title": "Hello", "layout": "words", "text": "Welcome", "notes": "Smile"},
  {"title": "More strips", "scene": {"model": {"method": "construct", "strips": 4}},
   "builds": [{"time": 0}, {"time": 2}, {"dials": {"strips": 16}}]},
  {"title": "Training", "scene": {"model": {"couplings": 2}},
   "marks": [{"kind": "label", "at": [0, 0], "text": "always"}, {"kind": "arrow", "at": [1, 0], "offset": [1, 1], "text": "later"}],
   "builds": [{"training": true}, {"mark": 1}]}]}}"#;

fn key(rig: &mut Rig, key: &str) {
    rig.act(rig.app.action_for_key(key).unwrap());
}

fn wait(rig: &mut Rig, seconds: usize) {
    rig.settle();
    (0..2 * seconds).for_each(|_| _ = rig.app.update(HostAction::Tick(0.5)));
}

fn strips(rig: &Rig) -> usize {
    rig.save().model.strips.unwrap_or(128)
}

/// A lecture of one step, which is being written.
fn writing(scene: &str) -> Rig {
    let mut rig = Rig::fitted(scene);
    rig.press("add-step", "");
    rig
}

#[test]
fn each_press_plays_one_build_and_back_retraces_them() {
    let mut rig = Rig::new(TALK);
    let written = rig.lecture();
    let stops = [(1, 0.0, 4), (1, 2.0, 4), (1, 2.0, 16)];
    for stop in stops {
        key(&mut rig, "PageDown");
        wait(&mut rig, 8);
        assert_eq!((rig.step(), rig.time(), strips(&rig)), stop);
        assert!(!rig.is_present("has-way-back") && !rig.is_present("has-history"));
    }
    key(&mut rig, "PageDown");
    assert_eq!(rig.step(), 2);
    for stop in stops.into_iter().rev() {
        key(&mut rig, "PageUp");
        wait(&mut rig, 8);
        assert_eq!((rig.step(), rig.time(), strips(&rig)), stop);
    }
    assert_eq!(rig.lecture(), written);
    assert!(rig.app.state().shared_lecture(Included { work: true, notes: false }).unwrap().work.is_empty());
}

#[test]
fn a_build_moves_and_a_hasty_press_finishes_it() {
    let mut rig = Rig::new(TALK);
    ["PageDown"; 2].into_iter().for_each(|name| key(&mut rig, name));
    rig.frame(0.3);
    assert!(rig.time() > 0.0 && rig.time() < 2.0);
    key(&mut rig, "PageDown");
    rig.frame(1.5);
    assert_eq!((rig.time(), strips(&rig)), (2.0, 8));
    key(&mut rig, "PageUp");
    assert_eq!(strips(&rig), 16);
}

#[test]
fn a_step_waits_untrained_for_its_replay_and_hides_a_mark_until_its_press() {
    let mut rig = Rig::new(TALK);
    rig.press("step", "2");
    let untrained = rig.kl();
    wait(&mut rig, 3);
    assert_eq!((rig.kl(), rig.text("explanation")), (untrained, "rewound to step 0".into()));
    key(&mut rig, "PageDown");
    wait(&mut rig, 4);
    assert!(rig.is_present("is-rewound") && rig.kl() < untrained);
    wait(&mut rig, 8);
    let shown = |rig: &Rig| {
        [words(&rig.stage()), words(&rig.app.snapshot().preview(640.0, false))]
            .map(|words| ["always", "later"].map(|text| words.contains(text)))
    };
    assert!(!rig.is_present("is-rewound") && shown(&rig) == [[true, false]; 2]);
    key(&mut rig, "PageDown");
    assert_eq!(shown(&rig), [[true, true]; 2]);
    ["PageUp"; 2].into_iter().for_each(|name| key(&mut rig, name));
    assert_eq!((rig.kl(), shown(&rig)), (untrained, [[true, false]; 2]));
}

#[test]
fn a_printer_is_shown_the_last_build() {
    let mut rig = Rig::new(TALK);
    rig.press("step", "1");
    rig.app.update(HostAction::Presence(Presence::Printing));
    assert_eq!((rig.time(), strips(&rig)), (2.0, 16));
    rig.app.update(HostAction::Presence(Presence::Visible));
    assert_eq!((rig.time(), strips(&rig)), (0.0, 4));
}

#[test]
fn a_slide_leaves_the_clicker_to_its_deck_after_its_last_build() {
    let Ok(SceneOrLecture::Lecture(saved)) = open_any(TALK) else { panic!("it is a lecture") };
    assert!(!Rig::new(&saved.slide(0).to_json()).app.wants_clicker());
    let mut rig = Rig::new(&saved.slide(1).to_json());
    assert!(rig.app.wants_clicker() && rig.app.next_stop(true).is_none());
    for presses in [1, 2] {
        assert_eq!(rig.app.next_stop(false), Some(Stop::Step(0, presses)));
        rig.press("advance", "");
    }
    assert_eq!(rig.app.next_stop(false), None);
}

#[test]
fn an_author_adds_builds_by_setting_the_stage() {
    let mut rig = writing(r#"{"version": 3, "model": {"method": "construct", "strips": 4}}"#);
    rig.press_all(&[["first", ""], ["add-build", ""]]);
    assert!(rig.refusal("add-build", "").contains("as the last build left it"));
    rig.press_all(&[["last", ""], ["add-build", ""], ["parameter:0", "5"], ["add-build", ""]]);
    let builds = rig.lecture().steps[0].builds.clone();
    assert_eq!(Vec::from_iter(builds.iter().map(|build| build.time)), [Some(0.0), Some(1000.0), None]);
    assert_eq!(builds[2].parameters.get("strips"), Some(&ParameterValue::Number(32.0)));
    assert!(rig.markup("build-list").contains("Strips 32"));

    rig.press("write", "");
    assert_eq!((rig.time(), strips(&rig)), (0.0, 4));
    rig.reload();
    assert_eq!((rig.time(), strips(&rig), &rig.lecture().steps[0].builds), (0.0, 4, &builds));
}

#[test]
fn a_riding_mark_stays_with_its_mass_and_a_pinned_one_with_the_plane() {
    let mut rig = writing(TWO_BLOBS);
    for _ in 0..2 {
        rig.press("tool", "arrow");
        rig.drag(&[[0.0, 0.8], [1.1, 0.2]]);
    }
    rig.press("mark-rides:1", "");
    let heads = |rig: &Rig| {
        let (layout, marks) = (rig.app.state().layout(Detail::Moving), rig.lecture().steps[0].marks.clone());
        [0, 1].map(|index| layout.subplot(0).pane().unwrap().ends_of(&marks[index])[0])
    };
    let (head, mut origin) = (Point::new(1.1, 0.2), [Point::new(1.1, 0.2)]);
    assert!(heads(&rig).iter().all(|at| (at - head).norm() < 1e-3));
    rig.app.flow().unwrap().inverse(&mut origin);
    rig.press("first", "");
    assert!((heads(&rig)[0] - head).norm() < 1e-3 && (heads(&rig)[1] - origin[0]).norm() < 1e-3);

    rig.press("last", "");
    let shapes = rig.shapes();
    rig.drag(&[[1.1, 0.2], [0.8, -0.3]]);
    assert!((heads(&rig)[1] - Point::new(0.8, -0.3)).norm() < 1e-3 && rig.shapes() == shapes);
    rig.press("undo-writing", "");
    assert!((heads(&rig)[1] - head).norm() < 1e-3);
}

#[test]
fn removing_a_mark_takes_its_build_and_leaves_the_others_theirs() {
    let mut rig = writing(TWO_BLOBS);
    for (index, tool) in ["arrow", "label", "spotlight"].into_iter().enumerate() {
        rig.press("tool", tool);
        key(&mut rig, "a");
        rig.press(&format!("mark-waits:{index}"), "");
    }
    rig.press_all(&[["mark-text:2", "<b>"], ["remove-mark:1", ""]]);
    let step = rig.lecture().steps[0].clone();
    assert_eq!(Vec::from_iter(step.builds.iter().map(|build| build.mark)), [Some(0), Some(1)]);
    assert!(step.marks[1].text == "<b>" && words(&rig.stage()).contains("<b>"));
    assert!(!rig.markup("mark-list").contains("<b>"));
}

#[test]
fn a_talk_has_large_text_a_blank_screen_and_ink_that_goes_with_its_step() {
    let mut rig = Rig::new(TALK);
    rig.app.update(HostAction::Resize(Sizes { stage: [1230.0, 1080.0], ratio: 1.0, ..Sizes::default() }));
    rig.press("present", "");
    assert!(rig.markup("speaker-notes").contains("Smile") && rig.text("next-heading") == "More strips");
    key(&mut rig, " ");
    key(&mut rig, "b");
    assert!(rig.is_present("is-blank"));
    key(&mut rig, "ArrowRight");
    assert!(!rig.is_present("is-blank") && rig.text("speaker-status") == "Step 2 of 3, press 0 of 2");

    let shapes = rig.shapes();
    key(&mut rig, "d");
    rig.drag(&[[0.75, -1.1], [0.0, 0.0]]);
    assert!(rig.is_present("has-ink") && rig.shapes() == shapes);
    rig.press("step", "2");
    assert!(!rig.is_present("has-ink") && rig.is_present("is-presenting"));
    let stage = rig.stage();
    let sizes = marks(&stage)
        .into_iter()
        .filter_map(|(_, mark)| if let Mark::Text { size, .. } = mark { Some(*size) } else { None });
    assert!(sizes.reduce(f64::min).unwrap() >= 1080.0 / 32.0);

    ["Escape"; 2].into_iter().for_each(|name| key(&mut rig, name));
    assert!(!rig.is_present("is-presenting"));
}

#[test]
fn bad_builds_and_marks_are_refused_by_name() {
    let lecture = |fields: &str| {
        format!(
            r#"{{"version": 3, "lecture": {{"steps": [{{"scene": {{"model": {{"method": "construct"}}}}, {fields}}}]}}}}"#
        )
    };
    for (fields, cause) in [
        (r#""builds": [{"time": -1}]"#, "A build’s time"),
        (r#""builds": [{"mark": 0}]"#, "counted from 0"),
        (r#""builds": [{"dials": {"strips": 9999}}]"#, "between 4 and 256"),
        (r#""marks": [{"kind": "star", "at": [0, 0]}]"#, "star"),
        (r#""marks": [{"kind": "label", "at": [0, 1e9]}]"#, "Each coordinate"),
    ] {
        let refusal = open_any(&lecture(fields)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(Rig::new(&lecture(r#""builds": [{"dials": {"stirps": 8}}]"#)).text("notice").contains("stirps"));
}

#[test]
fn back_to_this_step_opens_it_again_and_a_save_in_mid_talk_holds_the_written_scene() {
    let mut rig = Rig::new(TALK);
    let written = rig.lecture();
    ["PageDown"; 3].into_iter().for_each(|name| key(&mut rig, name));
    wait(&mut rig, 8);
    let SceneOrLecture::Lecture(saved) = rig.app.state().saved() else { panic!("it is a lecture") };
    assert_eq!(saved.lecture, written);
    rig.press_all(&[["preset", "rings"], ["step-again", ""]]);
    assert_eq!((rig.time(), strips(&rig), rig.app.next_stop(false)), (0.0, 4, Some(Stop::Step(1, 1))));
}

#[test]
fn removing_the_opening_leaves_a_replay_that_follows_it() {
    let mut rig = writing(TWO_BLOBS);
    rig.press_all(&[["add-build", ""], ["add-replay", ""], ["remove-build", "0"]]);
    let builds = rig.lecture().steps[0].builds.clone();
    assert!(builds.len() == 1 && builds[0].replays_training && builds[0].time.is_none(), "{builds:?}");
}

#[test]
fn an_opening_that_names_only_a_time_keeps_its_settings_while_its_author_moves_the_stage() {
    let moves: [&[[&str; 2]]; 3] = [
        &[["show-build", "2"]],
        &[["parameter:0", "5"], ["add-build", ""]],
        &[["step-title", "Renamed"], ["show-build", "2"], ["undo-writing", ""]],
    ];
    for controls in moves {
        let mut rig = Rig::new(TALK);
        rig.press_all(&[["step", "1"], ["write", ""]]);
        for [name, value] in controls {
            rig.press(name, value);
            wait(&mut rig, 8);
        }
        rig.press("write", "");
        assert_eq!(strips(&rig), 4, "{controls:?}");
    }
}

#[test]
fn a_built_in_step_is_copied_as_it_was_written_however_far_its_builds_have_played() {
    for name in ["more-strips", "too-weak"] {
        let mut rig = Rig::played(name);
        rig.press("add-step", "");
        assert_eq!(rig.lecture().steps[0].scene.model, Step::named(name).unwrap().scene.model, "{name}");
    }
}

#[test]
fn printing_leaves_a_viewers_work_as_it_is() {
    let mut rig = Rig::new("too-weak");
    rig.press("parameter:0", "8");
    rig.settle();
    let work = rig.save();
    for presence in [Presence::Printing, Presence::Visible] {
        rig.app.update(HostAction::Presence(presence));
        assert_eq!(rig.save(), work);
    }
}

#[test]
fn a_copy_of_a_built_in_step_has_the_viewers_view_and_target() {
    let mut rig = Rig::played("too-weak");
    rig.press_all(&[["grid", ""], ["preset", "rings"]]);
    let stage = rig.save();
    rig.press("add-step", "");
    let copy = rig.lecture().steps[0].scene.clone();
    assert_eq!((copy.view.grid, &copy.target, copy.model.couplings), (stage.view.grid, &stage.target, 1));
}

#[test]
fn undoing_the_opening_that_a_preview_added_puts_the_scene_back() {
    let mut rig = Rig::new(&TALK.replace(r#"{"time": 0}, {"time": 2}, "#, ""));
    rig.press_all(&[["step", "1"], ["write", ""], ["show-build", "0"]]);
    wait(&mut rig, 8);
    assert_eq!(strips(&rig), 16);
    rig.press_all(&[["undo-writing", ""], ["write", ""]]);
    assert_eq!((rig.lecture().steps[1].builds.len(), strips(&rig)), (1, 4));
}

#[test]
fn a_printer_is_shown_every_mark_beside_a_viewers_work() {
    let mut rig = Rig::new(TALK);
    rig.press_all(&[["step", "2"], ["preset", "rings"]]);
    rig.app.update(HostAction::Presence(Presence::Printing));
    assert!(words(&rig.stage()).contains("later"));
}

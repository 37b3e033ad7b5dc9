//! Hand-ins are scored from their weights, against the lecturer's own copy.

use warpweft::app::Score;
use warpweft::app::action::{MarkingAction, SceneAction};
use warpweft::scene::{HandIn, SavedLecture, links_in};

use crate::homework;
use crate::lectures::WEEK_7;
use crate::rig::{Rig, SharedStorage, TWO_BLOBS};

/// The hand-in of a student who raises t by this much everywhere.
fn hand_in(lecture: &str, name: &str, shift: &str) -> SavedLecture {
    let mut rig = Rig::new(lecture);
    rig.press_all(&[["step", "1"], ["term:1", shift], ["step", "0"]]);
    homework::hand_in(&mut rig, name).saved()
}

fn mark(lecturer: &mut Rig, text: String) -> Vec<Option<Score>> {
    lecturer.act(MarkingAction::Mark("file".into(), Ok(text)));
    lecturer.app.state().session.gradebook.as_ref().unwrap().rows.last().unwrap().scores.clone()
}

/// What the lecturer of this lecture gives a hand-in that comes as a link.
pub fn scores(lecture: &str, hand_in: &HandIn) -> Vec<Option<Score>> {
    mark(&mut Rig::new(lecture), hand_in.saved().link())
}

fn csv(rig: &Rig) -> Vec<String> {
    rig.app.state().session.gradebook.as_ref().unwrap().to_csv().lines().map(String::from).collect()
}

#[test]
fn each_hand_in_gets_a_row_and_a_row_opens_its_flow() {
    let mut lecturer = Rig::new(WEEK_7);
    lecturer.press("step", "1");
    let own = lecturer.app.state().saved();
    lecturer.act(SceneAction::Open(hand_in(WEEK_7, "=Ada", "1").to_json()));
    let mail = format!("From Bo: https://example.org/{} Thanks!\n", hand_in(WEEK_7, "<b>Bo", "0.5").link());
    for link in links_in(&mail.repeat(2)) {
        lecturer.act(MarkingAction::Mark("link".into(), Ok(link)));
    }
    // A unit Gaussian that is d away from another has a KL of d²/2.
    let rows = &lecturer.app.state().session.gradebook.as_ref().unwrap().rows;
    let kls: Vec<f64> = rows.iter().map(|row| row.scores[0].unwrap().kl).collect();
    assert!(kls.len() == 2 && kls[0] < 1e-3 && (kls[1] - 0.125).abs() < 0.02, "{kls:?}");
    assert_eq!(csv(&lecturer)[1], "'=Ada,0.0000,1,yes,");
    assert!(csv(&lecturer)[2].ends_with(",1,no,") && !lecturer.markup("marks").contains("<b>"));

    lecturer.press("show-hand-in", "[1,0]");
    assert_eq!((lecturer.kl(), lecturer.text("handed-in-by")), (Some(kls[1]), "Handed in by <b>Bo".into()));
    lecturer.press("step-again", "");
    assert_eq!(lecturer.app.state().saved(), own, "a student’s flow never enters the lecture");
}

#[test]
fn a_damaged_or_mismatched_hand_in_gets_a_row_that_says_so() {
    let altered = |from: &str, to: &str| hand_in(&WEEK_7.replace(from, to), "Cy", "0").to_json();
    let good = hand_in(WEEK_7, "Di", "1");
    let cases = [
        (good.to_json()[..200].to_owned(), "cut off"),
        (good.link()[..100].to_owned(), "cut off"),
        ("moons".into(), "not a hand-in"),
        ("%PDF-1.7 \u{1}\u{fffd}".into(), "file,,,,Not read. This is not a hand-in."),
        (altered("Week 7", "Week 6"), "made for “Week 6”"),
        (
            hand_in(&WEEK_7.replace("Your turn", "Another").replace("[0, 1]", "[0, 2]"), "Cy", "0").to_json(),
            "does not have",
        ),
        (altered("[0, 1]", "[0, 0]"), "another target"),
        (altered(r#""couplings": 1"#, r#""couplings": 3"#), "other layers"),
    ];
    let mut lecturer = Rig::new(WEEK_7);
    for (text, cause) in cases {
        lecturer.act(MarkingAction::Mark("file".into(), Ok(text)));
        let row = csv(&lecturer).pop().unwrap();
        assert!(row.contains(cause) && !row.contains("yes"), "{row}");
    }
}

#[test]
fn exercises_that_look_alike_are_each_marked_against_their_own() {
    let mut lecturer = Rig::new(TWO_BLOBS);
    lecturer.press_all(&[["couplings", "1"], ["add-step", ""], ["has-goal", ""], ["lock-training", ""]]);
    lecturer.press_all(&[["duplicate-step", ""], ["goal-kl", "50"]]);
    let mut student = Rig::new(&lecturer.app.state().saved().to_json());
    student.press_all(&[["step", "0"], ["term:1", "0.5"], ["step", "1"], ["term:1", "1"]]);
    let text = homework::hand_in(&mut student, "Ada").saved().to_json();
    let before = mark(&mut lecturer, text);
    assert_eq!([0, 1].map(|column| before[column].unwrap().is_met), [false, true]);
    assert_eq!(before[1].unwrap().kl, student.kl().unwrap());

    lecturer.press_all(&[["write", ""], ["move-step", "-1"], ["marks", ""], ["score-next", ""]]);
    assert_eq!(
        lecturer.app.state().session.gradebook.as_ref().unwrap().rows[0].scores,
        [before[1], before[0]]
    );
}

#[test]
fn the_table_is_scored_again_after_a_goal_changes_and_after_a_reload() {
    let mut lecturer = Rig::page("", &SharedStorage::default());
    lecturer.act(SceneAction::Open(WEEK_7.into()));
    for (name, shift) in [("Bo", "0.5"), ("Ada", "1")] {
        mark(&mut lecturer, hand_in(WEEK_7, name, shift).to_json());
    }
    assert_eq!(lecturer.text("marked"), "2 hand-ins, of which 1 met every goal.");
    lecturer.press_all(&[["write", ""], ["step", "1"], ["goal-kl", "0.5"]]);
    for _ in 0..2 {
        lecturer.press("marks", "");
        assert_eq!(lecturer.text("marked"), "Scoring 2 hand-ins…");
        lecturer.press_all(&[["score-next", ""]; 2]);
        assert_eq!(lecturer.text("marked"), "2 hand-ins, of which 2 met every goal.");
        assert!(csv(&lecturer)[1].starts_with("Bo,"));
        lecturer.reload();
    }
}

#[test]
fn links_are_found_in_lists_and_inside_safe_links() {
    // Names of different lengths give links that end at every place in a group of base64.
    let names = Vec::from_iter((1..=8).map(|length| "Abcdefgh"[..length].to_owned()));
    let links = names.iter().map(|name| format!("https://example.org/{}", hand_in(WEEK_7, name, "1").link()));
    let links = Vec::from_iter(links);
    let safe = |link: &str| {
        let escaped = link.replace('%', "%25").replace(':', "%3A").replace('/', "%2F").replace('#', "%23");
        format!("https://eur01.safelinks.protection.outlook.com/?url={escaped}&data=05%7C02&reserved=0")
    };
    type Line<'a> = &'a dyn Fn(usize, &str) -> String;
    let lines: [Line; 6] = [
        &|number, link| format!("{number}. {link}"),
        &|_, link| format!("2026-12-30 09:15 {link}"),
        &|_, link| format!("Ann Example\t{link}"),
        &|_, link| format!("<a href=\"{link}\">{link}</a>"),
        &|_, link| safe(link),
        &|_, link| safe(&safe(link)),
    ];
    for line in lines {
        let list = Vec::from_iter((1..).zip(&links).map(|(number, link)| line(number, link))).join("\r\n");
        let mut lecturer = Rig::new(WEEK_7);
        links_in(&list).into_iter().for_each(|link| drop(mark(&mut lecturer, link)));
        assert_eq!(lecturer.text("marked"), "8 hand-ins, of which 8 met every goal.", "{list:.80}");
    }
}

#[test]
fn hand_ins_of_version_2_are_marked_against_their_lecture() {
    let mut lecturer = Rig::new(include_str!("../scenes/version-2-homework.json"));
    let scores = mark(&mut lecturer, include_str!("../scenes/version-2-hand-in.json").into());
    assert!(scores.iter().all(Option::is_some) && !scores.is_empty());
    assert!(
        csv(&lecturer)[1].starts_with("Ann Example,") && csv(&lecturer)[1].ends_with(','),
        "it has no notes"
    );
}

#[test]
fn two_links_that_are_cut_alike_get_a_row_each() {
    let mut lecturer = Rig::new(WEEK_7);
    for name in ["Ada", "Bo"] {
        mark(&mut lecturer, hand_in(WEEK_7, name, "1").link()[..200].into());
    }
    assert_eq!(lecturer.text("marked"), "2 hand-ins, of which 0 met every goal.");
}

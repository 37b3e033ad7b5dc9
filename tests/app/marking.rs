//! Hand-ins are scored from their weights, against the lecturer's own copy.

use warpweft::app::action::{MarkingAction, SceneAction};
use warpweft::scene::{Lecture, links_in};

use crate::lectures::{WEEK_7, lecture_of};
use crate::rig::Rig;

/// The hand-in of a student who raises t by this much everywhere.
fn hand_in(lecture: &str, name: &str, shift: &str) -> Lecture {
    let mut rig = Rig::new(lecture);
    rig.press("step", "1");
    rig.press("term:1", shift);
    rig.press("step", "0");
    lecture_of(&rig).hand_in(name)
}

fn csv(rig: &Rig) -> Vec<String> {
    rig.app.state().session.marks.as_ref().unwrap().to_csv().lines().map(String::from).collect()
}

#[test]
fn each_hand_in_gets_a_row_and_a_row_opens_its_flow() {
    let mut lecturer = Rig::new(WEEK_7);
    lecturer.press("step", "1");
    let own = lecture_of(&lecturer);
    lecturer.act(SceneAction::Open(hand_in(WEEK_7, "=Ada", "1").to_json()));
    let mail = format!("From Bo: https://example.org/{} Thanks!\n", hand_in(WEEK_7, "<b>Bo", "0.5").link());
    for link in links_in(&mail.repeat(2)) {
        lecturer.act(MarkingAction::Mark("link".into(), Ok(link)));
    }
    // A unit Gaussian that is d away from another has a KL of d²/2.
    let rows = &lecturer.app.state().session.marks.as_ref().unwrap().rows;
    let kls: Vec<f64> = rows.iter().map(|row| row.scores[0].unwrap().kl).collect();
    assert!(kls.len() == 2 && kls[0] < 1e-3 && (kls[1] - 0.125).abs() < 0.02, "{kls:?}");
    assert_eq!(csv(&lecturer)[1], "'=Ada,0.0000,1,yes,");
    assert!(csv(&lecturer)[2].ends_with(",1,no,") && !lecturer.markup("marks").contains("<b>"));

    lecturer.press("show-hand-in", "[1,0]");
    assert_eq!((lecturer.kl(), lecturer.text("guest")), (Some(kls[1]), "Handed in by <b>Bo".into()));
    lecturer.press("step-again", "");
    assert_eq!(lecture_of(&lecturer), own, "a student’s flow never enters the lecture");
}

#[test]
fn a_damaged_or_mismatched_hand_in_gets_a_row_that_says_so() {
    let altered = |from: &str, to: &str| hand_in(&WEEK_7.replace(from, to), "Cy", "0").to_json();
    let good = hand_in(WEEK_7, "Di", "1");
    let cases = [
        (good.to_json()[..200].to_owned(), "cut off"),
        (good.link()[..100].to_owned(), "cut off"),
        ("moons".into(), "not a hand-in"),
        (altered("Week 7", "Week 6"), "made for “Week 6”"),
        (altered("Your turn", "Another"), "does not have"),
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

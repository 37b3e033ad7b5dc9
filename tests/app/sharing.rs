//! What is passed on holds what the author wrote, and no solution unless that is asked for.

use warpweft::app::Included;
use warpweft::scene::{SavedLecture, SceneOrLecture};

use crate::lectures::{WEEK_7, write};
use crate::rig::{Rig, TWO_BLOBS};

fn opened(text: &str) -> Rig {
    Rig::fitted(text)
}

fn is_met(rig: &Rig) -> bool {
    rig.text("verdict").contains("Goal met")
}

#[test]
fn a_lecture_goes_without_work_and_from_its_first_step_unless_asked() {
    let mut rig = Rig::new(WEEK_7);
    rig.press("open-share", "");
    assert!(!rig.is_present("can-hold-work"));
    rig.press_all(&[["step", "1"], ["term:1", "1"]]);
    assert!(is_met(&rig) && rig.is_present("can-hold-work"));
    let written = rig.app.state().shared(Included::default());
    for text in [written.to_json(), written.link(), written.short_link()] {
        let mut student = Rig::new(&text);
        assert_eq!(student.step(), 0);
        student.press("step", "1");
        assert!(!is_met(&student));
    }
    let worked = Rig::new(&rig.app.state().shared(Included { work: true, notes: false }).link());
    assert!(worked.step() == 1 && is_met(&worked));
}

#[test]
fn a_built_in_exercise_goes_unsolved() {
    let mut rig = Rig::new("shift-a-gaussian");
    rig.press("term:1", "1.5");
    assert!(is_met(&rig) && !is_met(&opened(&rig.app.state().shared(Included::default()).link())));
}

#[test]
fn an_exercise_starts_unsolved_however_its_author_solved_it() {
    let shifted = r#"{"version": 3, "model": {"couplings": 1},
        "target": {"shapes": [{"kind": "blob", "mean": [0, 1], "sd": [1, 1]}]}}"#;
    let ways: [&[[&str; 2]]; 5] = [
        &[["has-goal", ""], ["term:1", "1+0x"], ["add-step", ""]],
        &[["has-goal", ""]],
        &[["lock-training", ""], ["has-goal", ""]],
        &[["term:1", "1+0x"], ["has-goal", ""]],
        &[["has-goal", ""], ["term:1", "1+0x"]],
    ];
    for controls in ways {
        let mut author = Rig::fitted(shifted);
        write(&mut author, &["A"]);
        author.press_all(controls);
        author.settle();
        let written = author.app.state().shared(Included::default());
        assert!(!written.to_json().contains("1+0x"), "{controls:?}");
        for text in [written.to_json(), written.link(), written.short_link()] {
            assert!(!is_met(&opened(&text)), "{controls:?}");
        }
    }
}

#[test]
fn a_solution_that_an_old_lecture_holds_is_not_passed_on() {
    let solved = WEEK_7.replace(
        r#""scene": { "model": { "couplings": 1 },"#,
        r#""scene": { "layers": [{ "kind": "coupling", "t": "1" }],"#,
    );
    let mut rig = Rig::new(&solved);
    rig.press("step", "1");
    assert!(is_met(&rig));
    let mut student = Rig::new(&rig.app.state().shared(Included::default()).to_json());
    student.press("step", "1");
    assert!(!is_met(&student));
}

#[test]
fn share_says_when_a_scene_or_any_step_holds_rows_of_a_table() {
    let mut rig = Rig::new(
        r#"{"version": 3, "target": {"shapes": [{"kind": "ink", "centre": [0, 0], "size": [3, 1],
        "source": {"table": {"columns": ["a", "b"], "edges": [[0, 1], [-5, 5]], "points": "AAD//w=="}},
        "cells": {"columns": 3, "rows": 1, "levels": "/wD/"}}]}}"#,
    );
    let mut plain = Rig::new(TWO_BLOBS);
    [&mut rig, &mut plain].into_iter().for_each(|rig| rig.press("open-share", ""));
    assert!(rig.is_present("holds-rows") && !plain.is_present("holds-rows"));
    write(&mut rig, &["A", "B"]);
    rig.press("preset", "rings");
    assert!(rig.is_present("holds-rows"));
}

#[test]
fn sixty_steps_of_64_couplings_open_again() {
    let mut rig = Rig::new(r#"{"version": 3, "model": {"couplings": 64}}"#);
    rig.train_briefly(0);
    write(&mut rig, &["A"]);
    rig.press_all(&[["duplicate-step", ""]; 59]);
    let saved = SavedLecture::from(rig.lecture());
    assert_eq!(SceneOrLecture::open(&saved.to_json()), Ok(saved.clone().into()));
    assert_eq!(Rig::new(&saved.link()).lecture().steps.len(), 60);
    rig.reload();
    assert_eq!(rig.lecture().steps.len(), 60);
}

use std::cell::Cell;

use warpweft::app::{Length, Request, Runner};
use warpweft::scene::Scene;

use crate::rig::{Rig, TWO_BLOBS};

#[test]
fn training_ends_and_then_nothing_asks_for_frames() {
    let mut rig = Rig::fitted(TWO_BLOBS);
    assert!(rig.app.kl().unwrap() < 0.1 && !rig.app.stats().training);
    assert!((0..200).any(|_| rig.app.frame(0.016).stage.is_none() && !rig.app.needs_frame()));
}

#[test]
fn a_late_report_of_a_replaced_job_is_ignored() {
    let mut rig = Rig::new(TWO_BLOBS);
    let late = rig.work().unwrap();
    rig.app.load(Scene::open(TWO_BLOBS).unwrap());
    rig.app.hear(&late);
    assert_eq!((rig.app.stats().steps, rig.app.save().stack()), (0, rig.app.save().fresh_stack()));
}

#[test]
fn a_drag_that_crosses_the_last_report_is_still_followed() {
    let mut rig = Rig::new(TWO_BLOBS);
    let last = rig.work().unwrap();
    rig.drag(&[[1.0, 0.0], [1.5, 1.0]]);
    rig.app.hear(&last);
    assert!(rig.app.stats().training);
    rig.settle();
    assert!(rig.app.kl().unwrap() < 0.1);
}

#[test]
fn a_new_trainer_takes_the_last_weights_and_only_the_time_that_is_left() {
    let mut app = Rig::new(TWO_BLOBS).app;
    app.train(Some(Length::Seconds(10.0))).unwrap();
    // Each trainer lives for 6 seconds, by a clock that moves whenever it is read.
    let reports = [(); 2].map(|()| {
        let (mut runner, now) = (Runner::default(), Cell::new(0.0));
        for order in app.training.take_orders() {
            assert!(!matches!(&order, Request::Start { scene, .. } if scene.weights != app.save().weights));
            runner.handle_request(order, 0.0);
        }
        let report = runner.work(6.0, &|| now.replace(now.get() + 0.1)).unwrap();
        app.hear(&report);
        app.restart_trainer(0);
        report
    });
    let outcome = app.training.take_outcomes()[0];
    assert!(
        reports[0].progress < 1.0
            && outcome.steps == reports[1].steps
            && (10.0..10.5).contains(&outcome.seconds)
    );
}

#[test]
fn pause_holds_and_step_takes_one_stride() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("train", "");
    rig.settle();
    assert_eq!(rig.app.stats().steps, 0);
    for expected in [10, 20] {
        rig.press("stride", "");
        rig.settle();
        assert_eq!((rig.app.stats().steps, rig.app.stats().training), (expected, false));
    }
}

#[test]
fn slow_motion_goes_by_the_frames() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("slow", "");
    for _ in 0..10 {
        rig.app.frame(0.1);
        rig.settle();
    }
    assert!((15..40).contains(&rig.app.stats().steps) && rig.app.stats().training);
}

#[test]
fn an_edit_ends_a_programs_request_and_manual_figures_then_rest() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.app.set_autotrain(false);
    let job = rig.app.train(Some(Length::Steps(1_000_000))).unwrap();
    rig.drag(&[[1.0, 0.0], [1.5, 1.0]]);
    assert_eq!(rig.app.training.take_outcomes()[0].job, job);
    assert!(rig.work().is_none());
}

#[test]
fn a_scene_with_weights_and_an_empty_target_do_not_train() {
    let saved = Rig::fitted(TWO_BLOBS).app.save().to_json();
    assert!(Rig::new(&saved).work().is_none());
    let mut empty = Rig::new("empty");
    assert!(empty.work().is_none() && empty.app.train(None).is_err() && empty.app.kl().is_none());
}

#[test]
fn a_runaway_is_reported_in_words() {
    let rig = Rig::fitted(r#"{"version": 1, "rate": 1}"#);
    assert!(rig.text("notice").contains("rolled back") && rig.app.kl().unwrap() < 0.5);
}

//! What every reader owes: a refusal in words, or a scene that is safe. The targets in fuzz/ use this too.

use warpweft::app::action::{HostAction, MarkingAction};
use warpweft::app::{App, Paint, Sizes, Source};
use warpweft::scene::markdown::{Definitions, Surroundings, to_html};
use warpweft::scene::{SavedScene, SceneOrLecture};
use warpweft::train::{Schedule, Trainer};

/// Reads a text as a step's words, as a hand-in and as a lecture.
#[allow(dead_code, reason = "not every fuzz target reads lectures")]
pub fn assert_lecture_is_safe(text: &str) {
    let (definitions, pictures) = (&Definitions::at_start(&[text]), &Default::default());
    let html = to_html(
        text,
        &Surroundings { has_step: &|_| true, value: &|_| String::new(), definitions, pictures },
    );
    assert!(!["<img", "<script", "<svg", "<a href=\"j"].iter().any(|tag| html.contains(tag)), "{html}");

    let mut lecturer = App::open(include_str!("version-2-lecture.json")).unwrap();
    lecturer.apply(Source::Person, MarkingAction::Mark("file".into(), Ok(text.into()))).unwrap();
    assert_eq!(lecturer.state().session.gradebook.as_ref().unwrap().rows.len(), 1);

    match warpweft::exhibit::open_any(text) {
        Ok(SceneOrLecture::Lecture(lecture)) => {
            assert_eq!(SceneOrLecture::open(&lecture.link()).err(), None);
            assert_eq!(SceneOrLecture::open(&lecture.to_markdown()).err(), None);
            assert_safe(SavedScene::clone(&lecture.lecture.steps[lecture.step].scene));
        }
        other => assert_refused_or_safe(other.and_then(SceneOrLecture::into_scene)),
    }
}

pub fn assert_refused_or_safe(outcome: Result<SavedScene, String>) {
    match outcome {
        Ok(scene) => assert_safe(scene),
        Err(refusal) => {
            assert!(
                refusal.contains(' ') && refusal.ends_with('.') && refusal.len() < 1500,
                "{refusal:.2000}"
            )
        }
    }
}

/// It can be trained, drawn and saved, and what is saved opens again.
fn assert_safe(mut scene: SavedScene) {
    // The app refuses a few scenes more, for their exhibits.
    let mut app = match App::open(&scene.to_json()) {
        Ok(app) => app,
        Err(refusal) => return assert_refused_or_safe(Err(refusal)),
    };
    app.update(HostAction::Resize(Sizes { stage: [64.0, 36.0], still: 8.0, ratio: 1.0, ..Sizes::default() }));
    app.paint(Paint::Frame(0.016));
    assert!(app.stats().kl.is_none_or(f64::is_finite));
    if let Some(target) = scene.target.distribution() {
        let mut trainer = Trainer::new(scene.stack(), scene.base, target, 1, scene.rate);
        trainer.run(Schedule::Fit, 3);
        scene.weights = Some(trainer.stack().clone());
    }
    assert_eq!(SavedScene::open(&scene.to_json()), Ok(scene));
}

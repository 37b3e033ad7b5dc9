//! What every reader owes: a refusal in words, or a scene that is safe. The targets in fuzz/ use this too.

use warpweft::app::{App, Layout};
use warpweft::scene::Scene;
use warpweft::train::{Schedule, Trainer};

pub fn assert_refused_or_safe(outcome: Result<Scene, String>) {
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
fn assert_safe(mut scene: Scene) {
    let mut app = App::new(scene.clone());
    app.set_layout(Layout { stage: [64.0, 36.0], still: 8.0, ratio: 1.0, ..Layout::default() });
    app.frame(0.016);
    app.readout();
    assert!(app.kl().is_none_or(f64::is_finite));
    if let Some(target) = scene.target.distribution() {
        let mut trainer = Trainer::new(scene.stack(), scene.base, target, 1, scene.rate);
        trainer.run(Schedule::Fit, 3);
        scene.weights = Some(trainer.stack().clone());
    }
    assert_eq!(Scene::open(&scene.to_json()), Ok(scene));
}

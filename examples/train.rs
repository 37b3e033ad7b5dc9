// Fits a flow to a blob above a bent stroke, and samples it: `cargo run --release --example train`.

use warpweft::{Error, Scene, Shape};

fn main() -> Result<(), Error> {
    let mut scene = Scene::default();
    scene.set_target(&[
        Shape::blob(1.0, [0.0, 1.5], [0.3, 0.3]),
        Shape::stroke(2.0, &[[-2.0, 0.0], [0.0, -1.5], [2.0, 0.0]], 0.15),
    ])?;

    println!("KL before training: {:.3} nats", kl(&scene)?);
    scene.train(4000)?;
    println!("KL after training: {:.3} nats", kl(&scene)?);

    for [x, y] in scene.sample(5, 1) {
        println!("A sample of the flow: {x:.3}, {y:.3}");
    }
    Ok(())
}

/// KL(target ‖ flow), estimated on fresh samples.
fn kl(scene: &Scene) -> Result<f64, Error> {
    let points = scene.sample_target(10_000, 2)?;
    let (target, flow) = (scene.target_log_density(&points)?, scene.log_density(&points));
    Ok(target.iter().zip(flow).map(|(p, q)| p - q).sum::<f64>() / points.len() as f64)
}

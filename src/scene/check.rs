//! What a scene may hold, and the words in which anything else is refused.

use std::ops::RangeInclusive;

use super::{Refusal, Scene, VERSION, ZOOM};
use crate::density::{BOUND, Shape, within};

const MAX_SCENE_BYTES: usize = 16_000_000;
pub(super) const MAX_SHAPES: usize = 256;
pub(super) const MAX_STROKE_POINTS: usize = 20_000;
const MAX_EXHIBIT_POINTS: usize = 1024;
const MAX_EXHIBIT_PARAMETERS: usize = 32;
pub const MAX_TITLE: usize = 200;
pub const RATES: RangeInclusive<f64> = 0.0001..=1.0;
/// How many points finite data may have.
pub const POINTS: RangeInclusive<usize> = 1..=10_000;
/// The range of the whole target's blur.
pub const BLURS: RangeInclusive<f64> = 0.0..=2.0;

pub fn size(bytes: usize) -> Result<(), Refusal> {
    if bytes > MAX_SCENE_BYTES { Err("This scene is larger than the limit of 16 MB.".into()) } else { Ok(()) }
}

pub(super) fn supported(version: u32) -> Result<(), Refusal> {
    if version > VERSION {
        return Err(format!(
            "This scene has a newer format (version {version}) than this copy of Warpweft reads \
             (version {VERSION}). Open it in a newer copy."
        ));
    }
    Ok(())
}

pub(super) fn scene(scene: &Scene) -> Result<(), Refusal> {
    scene.check_model()?;
    at_most(scene.title.chars().count(), MAX_TITLE, "characters in a title")?;
    within("The learning rate", &[scene.rate], RATES)?;
    if let Some(points) = scene.training.points.filter(|points| !POINTS.contains(points)) {
        return Err(format!(
            "Training takes from {} to {} points, not {points}.",
            POINTS.start(),
            POINTS.end()
        ));
    }
    within("The speed", &[scene.view.speed], 0.1..=10.0)?;
    within("The zoom", &[scene.view.zoom], ZOOM)?;
    within("The view’s centre", &scene.view.centre, -BOUND..=BOUND)?;
    within("The target’s blur", &[scene.target.blur], BLURS)?;
    check_shapes(&scene.target.shapes)?;
    at_most(scene.exhibit.parameters.count(), MAX_EXHIBIT_PARAMETERS, "dials")?;
    at_most(scene.exhibit.points.len(), MAX_EXHIBIT_POINTS, "points in an exhibit")?;
    within("Each coordinate of an exhibit’s points", scene.exhibit.points.as_flattened(), -BOUND..=BOUND)?;
    if !scene.bypassed.is_empty() {
        let mut restored = scene.fresh_stack();
        for (place, bypass) in scene.bypassed.iter().enumerate() {
            if scene.bypassed[..place].iter().any(|earlier| earlier.index == bypass.index) {
                return Err("A layer is bypassed twice.".into());
            }
            *restored.layers.get_mut(bypass.index).ok_or("A bypassed layer is not in this model.")? =
                bypass.layer.clone();
        }
        scene.fresh_stack().check(&restored)?;
    }
    scene.weights.as_ref().map_or(Ok(()), |stack| scene.fresh_stack().check(stack))
}

pub fn check_shapes(shapes: &[Shape]) -> Result<(), Refusal> {
    at_most(shapes.len(), MAX_SHAPES, "shapes")?;
    at_most(shapes.iter().map(Shape::point_count).sum(), MAX_STROKE_POINTS, "stroke points")?;
    shapes.iter().enumerate().try_for_each(|(index, shape)| {
        shape.check().map_err(|cause| format!("Shape {} ({}): {cause}", index + 1, shape.noun()))
    })
}

pub(super) fn at_most(count: usize, limit: usize, things: &str) -> Result<(), Refusal> {
    if count > limit { Err(format!("That makes {count} {things}. The limit is {limit}.")) } else { Ok(()) }
}

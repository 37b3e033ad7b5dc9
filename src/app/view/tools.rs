//! The tools of the stage, and the shapes that the drawing ones make.

use serde::{Deserialize, Serialize};

use crate::density::{BOUND, Blob, Rectangle, Shape, Stroke};
use crate::draw::on_circle;
use crate::flow::{Point, Vector};
use crate::scene::{inside, tidy};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    /// Moves shapes and pans; a click on empty ground deselects.
    #[default]
    Select,
    Blob,
    Ring,
    Box,
    Stroke,
    Probe,
}

const RING_SEGMENTS: u32 = 40;
const PEN_BLUR: f64 = 0.1;
/// A freehand stroke keeps no points closer together than this.
pub const PEN_STEP: f64 = 0.06;

impl Tool {
    /// The shape made by a pointer that has gone along `trail`. A mere click makes one of the default size.
    pub fn shape(self, trail: &[Point], weight: f64) -> Shape {
        let (from, to) = (Point::from(inside(trail[0])), Point::from(inside(trail[trail.len() - 1])));
        let dragged = |default: f64| if trail.len() > 1 { (to - from).norm().max(0.1) } else { default };
        match self {
            Self::Select | Self::Blob | Self::Probe => {
                Shape::Blob(Blob { weight, mean: from.into(), sd: [tidy(dragged(0.6) / 2.0); 2], angle: 0.0 })
            }
            Self::Ring => {
                let radius = dragged(1.0).min(BOUND);
                let centre = from.map(|coordinate| coordinate.clamp(radius - BOUND, BOUND - radius));
                let turns = (0..=RING_SEGMENTS).map(|step| f64::from(step) / f64::from(RING_SEGMENTS));
                let points = turns.map(|turns| inside(centre + on_circle(radius, turns).coords));
                Shape::Stroke(Stroke { weight, blur: PEN_BLUR, points: points.collect() })
            }
            Self::Box => {
                let size = if trail.len() > 1 {
                    (to - from).map(|side| tidy(side.abs().max(0.1)))
                } else {
                    Vector::repeat(1.2)
                };
                Shape::Box(Rectangle {
                    weight,
                    blur: 0.05,
                    centre: inside(from + (to - from) / 2.0),
                    size: size.into(),
                    angle: 0.0,
                })
            }
            Self::Stroke => Shape::Stroke(Stroke {
                weight,
                blur: PEN_BLUR,
                points: trail.iter().copied().map(inside).collect(),
            }),
        }
    }
}

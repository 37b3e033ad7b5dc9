//! A region of the plane, kept where and when it was drawn.
//!
//! Kept at the base instead, a region that was drawn across a gap between modes would be a sliver there, and the
//! rounding of a link's weights would move it.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use serde::{Deserialize, Serialize};

use crate::density::{tidy, within};
use crate::flow::{Point, Vector};
use crate::scene::check::at_most;
use crate::scene::{END_OF_TIME, MARK_REACH, Refusal};

const MAX_POINTS: usize = 400;
/// Where its outlines cross they make further corners, and it may have so many in all.
const MAX_CORNERS: usize = 4 * MAX_POINTS;
/// The round tip of a brush has this many sides.
const TIP_SIDES: usize = 20;

type Outline = Vec<[f64; 2]>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// The time in the layers at which it has these outlines, or `None` for the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// Closed polygons. The region is wherever they wind round.
    pub outlines: Vec<Outline>,
}

fn simplified(outlines: &[Outline]) -> Vec<Outline> {
    if outlines.iter().all(|outline| outline.len() < 3) {
        return Vec::new();
    }
    outlines.simplify_shape(FillRule::NonZero).into_iter().flatten().collect()
}

fn corner_count(outlines: &[Outline]) -> usize {
    outlines.iter().map(Vec::len).sum()
}

/// The outline without each corner that is nearer than `spacing` to the one before it.
fn thinned(outline: &Outline, spacing: f64) -> Outline {
    let mut kept = outline.clone();
    kept.dedup_by(|next, last| (Point::from(*next) - Point::from(*last)).norm() < spacing);
    kept
}

impl Region {
    /// What a closed trail goes round.
    pub fn lassoed(time: Option<f64>, trail: &[Point]) -> Self {
        Self::covering(time, &[trail.iter().map(|&point| point.into()).collect()])
    }

    /// What a round brush covers on its way along a trail.
    pub fn painted(time: Option<f64>, trail: &[Point], radius: f64) -> Self {
        // Each piece of the trail is the two halves of the tip, one about each of its ends.
        let piece = |(from, to): (&Point, &Point)| {
            let heading = (to.y - from.y).atan2(to.x - from.x);
            let corner = |end: &Point, side: usize| {
                let angle = heading + (side as f64 / TIP_SIDES as f64 - 0.25) * std::f64::consts::TAU;
                (end + Vector::new(angle.cos(), angle.sin()) * radius).into()
            };
            let front = (0..=TIP_SIDES / 2).map(|side| corner(to, side));
            front.chain((TIP_SIDES / 2..=TIP_SIDES).map(|side| corner(from, side))).collect()
        };
        Self::covering(time, &Vec::from_iter(trail.iter().take(1).chain(trail).zip(trail).map(piece)))
    }

    /// The two as one, if they were drawn at the same time and overlap.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let both = [self.edges(), other.edges()].concat();
        let parts = |edges: &[Outline]| edges.simplify_shape(FillRule::NonZero).len();
        (self.time == other.time && parts(&both) < parts(&self.edges()) + parts(&other.edges()))
            .then(|| Self::covering(self.time, &both))
    }

    /// The region that these polygons wind round, with few enough corners to be saved.
    fn covering(time: Option<f64>, polygons: &[Outline]) -> Self {
        let (mut outlines, mut spacing) = (simplified(polygons), 0.002);
        while corner_count(&outlines) > MAX_POINTS {
            outlines = outlines.iter().map(|outline| thinned(outline, spacing)).collect();
            outlines.retain(|outline| outline.len() > 2);
            spacing *= 1.3;
        }
        outlines.iter_mut().flatten().flatten().for_each(|at| *at = tidy(at.clamp(-MARK_REACH, MARK_REACH)));
        Self { time, outlines }
    }

    /// Its boundary, as polygons that do not cross. They go anticlockwise round it, and clockwise round its holes.
    pub fn edges(&self) -> Vec<Outline> {
        simplified(&self.outlines)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        at_most(corner_count(&self.outlines), MAX_POINTS, "points")?;
        within("Its time", self.time.as_slice(), 0.0..=END_OF_TIME)?;
        within("Each coordinate", self.outlines.concat().as_flattened(), -MARK_REACH..=MARK_REACH)?;
        match corner_count(&self.edges()) {
            0 => Err("Its outline encloses nothing. Draw a loop.".into()),
            1..=MAX_CORNERS => Ok(()),
            _ => Err("Its outline crosses itself too often.".into()),
        }
    }
}

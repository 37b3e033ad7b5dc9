//! What a stack is trained to do. Either way, points go from the target's side to the base.

use rand::RngExt;

use super::Settings;
use crate::density::{Base, QUADS, Random, Target, seeded};
use crate::flow::{Lane, Point, Quad};

/// A map is evaluated once, at four times this many points, however costly it is.
const POOL: usize = 8192;
/// Below this distance a miss counts by its square, so that the loss is smooth at zero.
const NEAR_MISS: f64 = 0.05;
/// A map is itself smooth and pins every point down, so little is needed to keep the stack tidy.
const MAP_RESTRAINT: f32 = 0.02;

pub enum Objective {
    /// The mean of −log q over samples of the target.
    Density { base: Base, target: Target },
    /// The mean distance from points to where the stack's inverse takes their images. Each entry holds
    /// the x and y of four images, and then of the four points.
    Map { pool: Vec<[Quad; 4]> },
}

/// The points of one step, as a column of x and a column of y, and how to score where they end up.
pub struct Batch {
    pub points: [[Quad; QUADS]; 2],
    pub base: Base,
    /// Where each point should end up, if it is a map that is being fitted.
    pub homes: Option<[[Quad; QUADS]; 2]>,
}

impl Objective {
    /// To match `map`, base → target, on the square [−reach, reach]².
    pub fn map(map: &dyn Fn(Point) -> Point, reach: f64, seed: u64) -> Self {
        let mut random = seeded(seed);
        let mut coordinate = || (2.0 * random.random::<f64>() - 1.0) * reach;
        let entry = |_| {
            let homes = [(); 4].map(|()| Point::new(coordinate(), coordinate()));
            let images = homes.map(map);
            [(images, 0), (images, 1), (homes, 0), (homes, 1)]
                .map(|(of, axis)| Quad::from_fn(|i| of[i][axis]))
        };
        Self::Map { pool: (0..POOL).map(entry).collect() }
    }

    pub(super) fn temper(&self, settings: Settings) -> Settings {
        let restraint = if matches!(self, Self::Map { .. }) { MAP_RESTRAINT } else { 1.0 };
        Settings {
            movement: settings.movement * restraint,
            slope: settings.slope * restraint,
            bending: settings.bending * restraint,
            ..settings
        }
    }

    /// Samples of a target come with further Gaussian noise of sd `noise`.
    pub fn draw(&self, random: &mut Random, noise: f64) -> Batch {
        match self {
            Self::Density { base, target } => {
                Batch { points: target.batch(random, noise), base: *base, homes: None }
            }
            Self::Map { pool } => {
                let [mut points, mut homes] = [[[Quad::ZERO; QUADS]; 2]; 2];
                for i in 0..QUADS {
                    [points[0][i], points[1][i], homes[0][i], homes[1][i]] =
                        pool[random.random::<u32>() as usize % pool.len()];
                }
                Batch { points, base: Base::default(), homes: Some(homes) }
            }
        }
    }
}

impl Batch {
    /// The loss of quad `index` if it ends at (x, y), log-determinant aside, and its two derivatives.
    #[inline(always)]
    pub(super) fn score(&self, index: usize, x: Quad, y: Quad) -> [Quad; 3] {
        let Some([home_x, home_y]) = &self.homes else {
            return [-self.base.log_density(x, y), self.base.pull(x), self.base.pull(y)];
        };
        let (x, y) = (x - home_x[index], y - home_y[index]);
        let distance = (x * x + y * y + Quad::of(NEAR_MISS * NEAR_MISS)).sqrt();
        [distance, x / distance, y / distance]
    }

    /// The derivative of a point's loss by its log-determinant.
    pub(super) fn by_log_det(&self) -> f32 {
        if self.homes.is_some() { 0.0 } else { -1.0 }
    }
}

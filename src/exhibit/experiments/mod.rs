//! Exhibits that show what universality needs. Most train models of their own, on the user's target.

pub mod depth;
pub mod map_fit;
pub mod same_density;
pub mod side_by_side;

pub use map_fit::wanted_map;

use crate::draw::charts::Axis;

const GROUP: &str = "Experiments";
const DEPTHS: [usize; 6] = [1, 2, 4, 8, 16, 32];

fn depth_axis() -> Axis {
    Axis::counts(&DEPTHS).named("couplings")
}

fn couplings(count: usize) -> String {
    super::counted(count, "coupling")
}

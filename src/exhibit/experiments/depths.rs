//! The depths at which the experiments compare models, and how they are labelled.

use crate::draw::charts::Axis;
use crate::exhibit::counted;

/// In couplings.
pub const DEPTHS: [usize; 6] = [1, 2, 4, 8, 16, 32];

pub fn depth_axis() -> Axis {
    Axis::counts(&DEPTHS).named("couplings")
}

/// "1 coupling", or "2 couplings".
pub fn couplings(count: usize) -> String {
    counted(count, "coupling")
}

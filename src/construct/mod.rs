//! Maps of the plane that are written down and not trained, in double precision.
//!
//! Most are steps of the proof in Teshima et al. (2020), whose numbering the files follow.
//! docs/mathematics.md goes through them.

mod affine;
mod approximant;
mod bend;
mod compact;
mod composition;
mod construction;
mod curve;
mod maps;
mod masses;
mod padding;
mod probes;
mod sculpture;
mod square;
mod staircase;
mod strips;
mod table_curve;
mod triangular;
mod twist;
mod untrained;

pub use affine::{AffineMap, sign_flip};
pub use approximant::Approximant;
pub use bend::Bend;
pub use compact::CompactSupport;
pub use composition::{Composition, CompositionErrors};
pub use construction::{Axis, Borrowed, Construction, Phase};
pub use curve::{Curve, HandCurve, Jet, Sinh};
pub use maps::{MAP_REACH, Map};
pub use masses::MassTable;
pub use padding::Padding;
pub use sculpture::Sculpture;
pub use staircase::{Staircase, StaircaseErrors};
pub use strips::Strips;
pub use table_curve::TableCurve;
pub use triangular::Triangular;
pub use twist::{CutTwist, from_unit_square, twist};
pub use untrained::{FlowErrors, untrained, untrained_from_unit_square};

//! The controls, one file for each group. A file holds the group's actions, what they do, and what its panel says.

pub mod camera;
pub mod exhibit;
pub mod host;
pub mod imports;
pub mod layer;
pub mod layer_list;
pub mod lecture;
pub mod marking;
pub mod model;
pub mod pen;
pub mod playback;
pub mod pointer;
mod readout;
pub mod scenes;
mod shapes;
mod staging;
pub mod table;
pub mod target;
mod terms;
pub mod training;
pub mod view;
pub mod writing;

pub use readout::{Readout, Shown};

use crate::app::state::State;

/// All that the panels say.
pub fn read(state: &State) -> Readout {
    let mut readout = Readout::default();
    let groups = [
        lecture::read,
        playback::read,
        view::read,
        camera::read,
        target::read,
        imports::read,
        table::read,
        model::read,
        training::read,
        layer::read,
        layer_list::read,
        scenes::read,
        writing::read,
        marking::read,
        exhibit::read,
    ];
    groups.iter().for_each(|read| read(state, &mut readout));
    readout
}

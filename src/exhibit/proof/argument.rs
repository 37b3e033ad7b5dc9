//! The map of the argument. It is markup in www/figure.html, shown over the playground.

use super::GROUP;
use crate::exhibit::{ExhibitInfo, playground};

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "argument",
    group: GROUP,
    title: "Map of the argument",
    about: "The proof makes the map simpler, step by step, until couplings can do it. Click a step to see it \
            carried out.",
    presets: false,
    ..playground::INFO
};

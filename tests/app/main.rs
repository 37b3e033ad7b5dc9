//! The app as a user works it, with a trainer on the same thread and no browser.

mod building;
mod camera;
mod course;
mod editing;
mod exercises;
mod exhibits;
mod experiments;
mod figures;
mod imports;
mod keeping;
mod layers;
mod lectures;
mod lessons;
mod marking;
mod markup;
mod pictures;
mod playing;
mod printing;
mod proof;
mod rig;
mod sampled;
mod state;
mod theorem;
mod tiles;
mod training;
mod truth;

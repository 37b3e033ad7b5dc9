//! The app as a user works it, with a trainer on the same thread and no browser.

mod editing;
mod exhibits;
mod exhibits_curves;
mod exhibits_maps;
mod experiments;
mod lessons;
mod pictures;
mod playing;
mod rig;
mod training;

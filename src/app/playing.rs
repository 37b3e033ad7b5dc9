//! Playing the layers: when asked, and by itself once the fitted picture has been seen.

use super::{App, playback};
use crate::draw::PlayedStack;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Autoplay {
    #[default]
    Off,
    /// Seconds for which the fitted picture is still to be shown.
    Waiting(f64),
    Playing,
}

impl App {
    pub fn duration(&self) -> f64 {
        self.timeline.duration()
    }

    pub fn time(&self) -> f64 {
        self.playback.time
    }

    pub fn set_time(&mut self, time: f64) {
        self.pause();
        self.playback.time = time.clamp(0.0, self.duration());
        self.screen.time_changed();
    }

    pub fn play(&mut self) {
        self.autoplay = Autoplay::Off;
        self.playback.backwards = self.scene.view.backwards;
        self.playback.play(&self.timeline);
        self.screen.time_changed();
    }

    pub fn pause(&mut self) {
        self.autoplay = Autoplay::Off;
        self.playback.pause();
    }

    /// Plays one layer; `false` if there is none that way.
    pub fn step(&mut self, backwards: bool) -> bool {
        self.autoplay = Autoplay::Off;
        self.screen.time_changed();
        self.playback.step(&self.timeline, backwards, self.reduced_motion)
    }

    /// Has the layers play once the fitted picture has been seen, unless the scene stands at a chosen time.
    pub fn set_autoplay(&mut self, on: bool) {
        if on && !self.reduced_motion && self.time() == self.duration() {
            self.autoplay = Autoplay::Waiting(playback::HOLD);
        } else if !on && self.autoplay != Autoplay::Off {
            self.pause();
        }
    }

    pub(super) fn played_stack(&self) -> PlayedStack<'_> {
        self.stage().played_stack()
    }

    /// Lets `seconds` pass on both clocks.
    pub(super) fn tick(&mut self, seconds: f64) {
        self.training.tick(seconds);
        self.lab.tick(seconds);
        match self.autoplay {
            Autoplay::Waiting(_) if self.awaits_training() => {}
            Autoplay::Waiting(left) if left > 0.0 => self.autoplay = Autoplay::Waiting(left - seconds),
            Autoplay::Waiting(_) => {
                self.play();
                self.autoplay = Autoplay::Playing;
            }
            Autoplay::Playing if !self.playback.is_moving() => self.autoplay = Autoplay::Off,
            _ => {}
        }
        let (before, view) = (self.time(), &self.scene.view);
        self.playback.tick(&self.timeline, seconds * view.speed, view.looping);
        if self.time() != before {
            self.screen.time_changed();
        }
    }

    /// Whether either clock needs another tick.
    pub(super) fn is_ticking(&self) -> bool {
        let counting_down = self.autoplay != Autoplay::Off && !self.awaits_training();
        counting_down || self.playback.is_moving() || self.training.is_paced()
    }
}

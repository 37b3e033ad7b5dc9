//! The second clock: playing the layers.

use crate::draw::Timeline;

/// How long the first and last pictures are held, in seconds.
pub const HOLD: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Still,
    Playing,
    /// On its way to the end of one layer.
    Stepping(f64),
}

#[derive(Clone, Debug, Default)]
pub struct Playback {
    pub time: f64,
    pub backwards: bool,
    motion: Motion,
    /// Seconds to wait before moving on.
    hold: f64,
}

impl Playback {
    pub fn is_playing(&self) -> bool {
        self.motion == Motion::Playing
    }

    pub fn is_moving(&self) -> bool {
        self.motion != Motion::Still
    }

    /// Plays on, or from the start if it stands at the end.
    pub fn play(&mut self, timeline: &Timeline) {
        if self.time == timeline.end(self.backwards) {
            (self.time, self.hold) = (timeline.end(!self.backwards), HOLD / 2.0);
        }
        self.motion = Motion::Playing;
    }

    pub fn pause(&mut self) {
        (self.motion, self.hold) = (Motion::Still, 0.0);
    }

    /// Moves by one visible layer, at once or in motion; `false` if there is none that way.
    pub fn step(&mut self, timeline: &Timeline, backwards: bool, at_once: bool) -> bool {
        // A second press does not wait for the first.
        if let Motion::Stepping(goal) = self.motion {
            self.time = goal;
        }
        self.pause();
        let Some(goal) = timeline.stop_after(self.time, backwards) else { return false };
        if at_once {
            self.time = goal;
        } else {
            self.motion = Motion::Stepping(goal);
        }
        true
    }

    pub fn tick(&mut self, timeline: &Timeline, seconds: f64, looping: bool) {
        if self.hold > 0.0 {
            self.hold -= seconds;
            return;
        }
        match self.motion {
            Motion::Still => {}
            Motion::Stepping(goal) => {
                let next = timeline.played(self.time, seconds.copysign(goal - self.time));
                self.time = next.clamp(self.time.min(goal), self.time.max(goal));
                if self.time == goal {
                    self.pause();
                }
            }
            Motion::Playing if self.time == timeline.end(self.backwards) => self.play(timeline),
            Motion::Playing => {
                self.time = timeline.played(self.time, if self.backwards { -seconds } else { seconds });
                if self.time == timeline.end(self.backwards) {
                    (self.motion, self.hold) =
                        if looping { (Motion::Playing, HOLD) } else { (Motion::Still, 0.0) };
                }
            }
        }
    }
}

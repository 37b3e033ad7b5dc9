//! The training controls as a state machine: running, paused or stepping, at full speed or in slow motion.

/// How far a trainer may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    Closed,
    /// Only as many steps as have been granted, by the Step button or by slow motion.
    Metered,
    Open,
}

/// Which of a trainer's reports are measured for the chart. Measuring all of a worker's would slow the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Charting {
    EveryReport,
    Spaced,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Run {
    #[default]
    Running,
    /// By the Pause button. Only the user ends this.
    Paused,
    /// By the Step button. An edit of the target ends this too, so that the flow follows.
    Stepping,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Pause,
    Resume,
    Step,
    TargetEdited,
}

impl Run {
    pub fn after(self, event: Event) -> Self {
        match (self, event) {
            (_, Event::Pause) | (Self::Paused, Event::Step | Event::TargetEdited) => Self::Paused,
            (_, Event::Step) => Self::Stepping,
            (_, Event::Resume | Event::TargetEdited) => Self::Running,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speed {
    #[default]
    Full,
    Slow,
}

/// What starts a run. The `autotrain` attribute chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trigger {
    #[default]
    EveryEdit,
    RequestOnly,
}

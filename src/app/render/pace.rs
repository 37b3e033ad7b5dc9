//! Chooses how many pixels a moving picture has, from the time that its frames take.
//!
//! Only the gap between frames shows their whole cost, since the browser paints and composites after our code has
//! returned. That gap says nothing of time to spare, so more pixels are found by trying them, ever more seldom.

/// Fewer pixels than this would make the stage's text illegible.
const MIN_PIXELS: f64 = 200_000.0;
/// Nor is a picture stretched by more than this on a large stage, where stretching it is most of the cost.
const MIN_RATIO: f64 = 0.3;
/// Below this many pixels the machine is taken to be slow, and the other work of a frame is cut too.
const AMPLE_PIXELS: f64 = 500_000.0;
/// The shortest gap worth aiming for, and the longest that a display is taken to have.
const PERIODS: [f64; 2] = [1.0 / 60.0, 1.0 / 30.0];
/// Frames are judged together once they have lasted this long.
const WINDOW: f64 = 0.2;
/// Frames are late if they take this many of the display's periods on average.
const LATE: f64 = 1.1;
/// The seconds of punctual frames before more pixels are tried, at first and at most.
const PATIENCE: [f64; 2] = [1.0, 16.0];
const GROWTH: f64 = 1.5;

pub struct Pace {
    /// The most pixels that a moving picture may have.
    budget: f64,
    /// The display's own gap between frames: the shortest seen.
    period: f64,
    /// The pixels of the moving picture that the last frame drew, if it drew one.
    drawn: Option<f64>,
    /// The gaps after moving pictures that are not yet judged.
    gaps: Vec<f64>,
    punctual_for: f64,
    patience: f64,
    is_trying_more: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            budget: f64::INFINITY,
            period: PERIODS[1],
            drawn: None,
            gaps: Vec::new(),
            punctual_for: 0.0,
            patience: PATIENCE[0],
            is_trying_more: false,
        }
    }
}

impl Pace {
    /// Pixels to a CSS pixel for a moving picture of this size, on a screen that has `ratio`. It is taken to be drawn.
    pub fn draw_at(&mut self, [width, height]: [f64; 2], ratio: f64) -> f64 {
        let ratio = ratio.min((self.budget / (width * height)).sqrt().max(MIN_RATIO));
        self.drawn = Some(width * height * ratio * ratio);
        ratio
    }

    /// The share of a frame's usual work that this machine has time for.
    pub fn effort(&self) -> f64 {
        (self.budget / AMPLE_PIXELS).min(1.0)
    }

    /// Notes that a frame has begun, so many seconds after the last. Zero means that it follows a rest.
    pub fn on_frame(&mut self, seconds: f64) {
        let drawn = self.drawn.take();
        if seconds <= 0.0 {
            return;
        }
        self.period = self.period.min(seconds).max(PERIODS[0]);
        let Some(pixels) = drawn else { return };
        self.gaps.push(seconds);
        let total: f64 = self.gaps.iter().sum();
        if total < WINDOW || self.gaps.len() < 3 {
            return;
        }
        // The longest gap is forgiven, since one stall says little about drawing.
        let longest = self.gaps.iter().copied().fold(0.0, f64::max);
        let lateness = (total - longest) / (self.gaps.len() - 1) as f64 / self.period;
        self.gaps.clear();
        if lateness > LATE { self.lower(pixels, lateness) } else { self.raise(pixels, total) }
    }

    fn lower(&mut self, pixels: f64, lateness: f64) {
        if std::mem::take(&mut self.is_trying_more) {
            self.patience = (4.0 * self.patience).min(PATIENCE[1]);
        }
        // Part of a frame's cost does not go with its pixels, so they must fall by more than the lateness.
        self.budget = (pixels / (lateness * lateness).max(GROWTH)).max(MIN_PIXELS);
        self.punctual_for = 0.0;
    }

    fn raise(&mut self, pixels: f64, seconds: f64) {
        self.punctual_for += seconds;
        // A try that holds is soon followed by the next.
        if self.punctual_for < if self.is_trying_more { PATIENCE[0] } else { self.patience } {
            return;
        }
        if self.is_trying_more {
            self.patience = PATIENCE[0];
        }
        self.budget = self.budget.max(GROWTH * pixels).max(AMPLE_PIXELS.min(GROWTH * self.budget));
        self.is_trying_more = true;
        self.punctual_for = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::Pace;

    const STAGE: [f64; 2] = [1100.0, 750.0];

    /// Each frame's ratio and gap, on a display of this rate where a frame of so many million pixels takes `cost`.
    fn frames(pace: &mut Pace, rate: f64, cost: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
        pace.on_frame(1.0 / rate);
        let frame = |_| {
            let ratio = pace.draw_at(STAGE, 2.0);
            let gap = cost(STAGE[0] * STAGE[1] * ratio * ratio / 1e6).max(1.0 / rate);
            pace.on_frame(gap);
            (ratio, gap)
        };
        (0..1500).map(frame).collect()
    }

    #[test]
    fn a_machine_that_keeps_up_has_every_pixel_whatever_its_display() {
        for rate in [30.0, 60.0, 144.0] {
            assert!(frames(&mut Pace::default(), rate, |_| 0.012).iter().all(|frame| frame.0 == 2.0));
        }
    }

    #[test]
    fn a_slow_machine_soon_keeps_up_and_gets_its_pixels_back_once_it_is_free() {
        let mut pace = Pace::default();
        let slow = frames(&mut pace, 60.0, |millions| 0.006 + 0.012 * millions);
        let seconds: f64 = slow[20..].iter().map(|frame| frame.1).sum();
        assert!(seconds < 1.05 * 1480.0 / 60.0 && slow[1499].0 > 0.7, "{seconds} {:?}", slow[1499]);
        assert_eq!(frames(&mut pace, 60.0, |_| 0.001)[1499].0, 2.0);
    }
}

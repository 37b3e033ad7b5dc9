//! Pictures and clips for export, drawn from a copy of the scene so that they stay whole while work goes on.

use super::lettering::{self, Lettering};
use crate::app::derived::Derived;
use crate::app::state::State;
use crate::app::view::HOLD;
use crate::draw::{Detail, Framing, Picture, StageLayout, Theme, Timeline, Trace, filmstrip};
use crate::exhibit::{Losses, Metric, StageContext, Trial};
use crate::flow::Stack;
use crate::scene::{BoundingBox, Scene};

/// The work of a picture's heat maps, in cells × couplings. Beyond it they only take longer.
const MAX_WORK: f64 = 210_000_000.0;
const FRAME_WORK: f64 = 8_000_000.0;
/// No heat map needs more cells than a slide has pixels.
const MAX_CELLS: f64 = 2_100_000.0;
const MIN_FRAMES: f64 = 60.0;
const MAX_FRAMES: f64 = 1800.0;
/// The seconds in which a clip's camera closes in on the finished picture.
const CLOSING: f64 = 0.5;

pub struct Snapshot {
    pub scene: Scene,
    stack: Stack,
    derived: Derived,
    trials: Vec<Trial>,
    losses: Vec<Losses>,
    timeline: Timeline,
    pub theme: Theme,
    time: f64,
    /// What the camera keeps in view for the target.
    target: BoundingBox,
    /// The number that stands beside the finished picture.
    score: Option<Metric>,
}

/// One frame of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipFrame {
    pub time: f64,
    /// How far the camera has gone from the framing of the base to that of this time, from 0 to 1.
    pub closeness: f64,
}

impl ClipFrame {
    pub fn at(time: f64) -> Self {
        Self { time, closeness: 1.0 }
    }
}

impl Snapshot {
    pub fn of(state: &State) -> Self {
        let State { document, derived, .. } = state;
        let kl = || {
            derived.kl(document).filter(|_| derived.is_playground()).map(|kl| Metric::nats("KL", kl.shown()))
        };
        Self {
            scene: state.saved_scene(),
            stack: document.stack().clone(),
            derived: derived.clone(),
            losses: state.document.log.losses.clone(),
            trials: state.training.trials().to_vec(),
            timeline: state.playback.timeline().clone(),
            theme: state.display.theme.clone(),
            time: state.playback.time(),
            target: state.camera.target(),
            score: derived.exhibit().score(&derived.exhibit().metrics(&state.context())).or_else(kl),
        }
    }

    /// The stage as it stands, at 16:9, or the whole filmstrip.
    pub fn picture(&self, width: f64, filmstrip: bool) -> Picture {
        if filmstrip { self.filmstrip(width) } else { self.slide(ClipFrame::at(self.time), width, MAX_WORK) }
    }

    /// A picture with the colours of a whole clip: its first, middle and last frames.
    pub fn colour_sample(&self) -> Picture {
        let mut sample = Picture::blank(480.0, 3.0 * 270.0, self.theme.paper);
        for (row, share) in [(0.0, 0.0), (1.0, 0.5), (2.0, 1.0)] {
            let frame = ClipFrame::at((share * self.timeline.duration()).round());
            sample.inset(0.0, row * 270.0, self.frame(frame, 480.0));
        }
        sample
    }

    pub fn frame(&self, frame: ClipFrame, width: f64) -> Picture {
        self.slide(frame, width, FRAME_WORK)
    }

    /// The frames of a clip that plays every layer, and holds its first and last pictures.
    pub fn clip(&self, frames_a_second: f64) -> Vec<ClipFrame> {
        let (span, end) = (self.timeline.seconds(), self.timeline.duration());
        // However fast the scene is set to play, no layer may fall between two frames.
        let least = MIN_FRAMES.max(2.0 * end);
        let moving = (span / self.scene.view.speed * frames_a_second).min(MAX_FRAMES).max(least).ceil();
        let shares = |count: f64| (0..count as usize).map(move |frame| frame as f64 / count);
        let playing = shares(moving).map(|share| ClipFrame::at(self.timeline.played(0.0, span * share)));
        let eased = |share: f64| share * share * (3.0 - 2.0 * share);
        let closing =
            shares(CLOSING * frames_a_second).map(|share| ClipFrame { time: end, closeness: eased(share) });
        let mut frames: Vec<ClipFrame> = playing.chain(closing).chain([ClipFrame::at(end)]).collect();
        if self.scene.view.backwards {
            frames.reverse();
        }
        let held = |frame, seconds: f64| std::iter::repeat_n(frame, (seconds * frames_a_second) as usize);
        let (first, last) = (frames[0], frames[frames.len() - 1]);
        held(first, HOLD / 2.0).chain(frames).chain(held(last, 1.5 * HOLD)).collect()
    }

    fn filmstrip(&self, width: f64) -> Picture {
        let (stills, exhibit) = (self.timeline.stills(), self.derived.exhibit());
        let strip = filmstrip::figure(&stills, width, &self.theme, &|time, side| {
            let mut context = self.context(time, [side; 2]).still(exhibit, self.target, time);
            context.view.outlines &= time == self.timeline.duration();
            painted(&exhibit.layout(&context).main_pane(side), MAX_WORK / stills.len() as f64)
        });
        let legend = exhibit.layout(&self.context(0.0, [width; 2])).legend();
        lettering::around_filmstrip(strip, &self.scene.title, legend, &self.theme)
    }

    fn slide(&self, ClipFrame { time, closeness }: ClipFrame, width: f64, work: f64) -> Picture {
        // Video encoders want an even height.
        let mut slide = Picture::blank(width, (width * 9.0 / 32.0).round() * 2.0, self.theme.paper);
        let top = lettering::write_title(&mut slide, &self.scene.title, &self.theme);
        let (exhibit, size) = (self.derived.exhibit(), [width, slide.height - top]);
        let [wide, own] = [0.0, time].map(|time| exhibit.framing(&self.context(time, size), self.target));
        let framing = wide.towards(own, closeness).for_view(&self.scene.view);
        let context = StageContext { framing, ..self.context(time, size) };
        let layout = exhibit.layout(&context);
        let mut stage = painted(&layout, work);
        let probe =
            layout.subplot(0).pane().and_then(|pane| Some(Trace::of(&pane.instant, pane.view.probe?.into())));
        let words = Lettering {
            caption: exhibit.caption(&context),
            explanation: exhibit.explanation(&context),
            score: self.score.as_ref().filter(|_| time == self.timeline.duration()),
            legend: layout.legend(),
            probe,
        };
        words.write(&mut stage, layout.em, &self.theme);
        slide.inset(0.0, top, stage);
        slide
    }

    fn context(&self, time: f64, size: [f64; 2]) -> StageContext<'_> {
        let Self { scene, stack, trials, derived, theme, .. } = self;
        StageContext {
            scene,
            view: scene.view,
            stack,
            trials,
            dataset: derived.dataset(),
            losses: &self.losses,
            evaluator: derived.evaluator(),
            outlines: derived.outlines(),
            theme,
            size,
            time,
            detail: Detail::Still,
            framing: Framing::default(),
            is_in_filmstrip: false,
            pointer: None,
            held_tick: None,
            legend: false,
            is_training: false,
        }
    }
}

fn painted(layout: &StageLayout, work: f64) -> Picture {
    let resolution = (MAX_CELLS / (layout.size[0] * layout.size[1])).min(1.0);
    layout.picture(&layout.heat_maps(work, resolution), None)
}

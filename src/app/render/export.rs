//! Pictures and clips for export, drawn from a copy of the scene so that they stay whole while work goes on.

use crate::app::derived::Derived;
use crate::app::state::State;
use crate::app::view::HOLD;
use crate::draw::{Align, Detail, Picture, Pixel, StageLayout, Theme, Timeline, filmstrip};
use crate::exhibit::{StageContext, Trial};
use crate::flow::Stack;
use crate::scene::{Scene, View};

/// The work of a picture's heat maps, in cells × couplings. Beyond it they only take longer.
const MAX_WORK: f64 = 210_000_000.0;
const FRAME_WORK: f64 = 8_000_000.0;
/// No heat map needs more cells than a slide has pixels.
const MAX_CELLS: f64 = 2_100_000.0;
const MIN_FRAMES: f64 = 60.0;
const MAX_FRAMES: f64 = 1800.0;
/// How many narrow letters of a title fit beside a clip's caption.
const TITLE_ROOM: usize = 56;

pub struct Snapshot {
    pub scene: Scene,
    stack: Stack,
    derived: Derived,
    trials: Vec<Trial>,
    timeline: Timeline,
    pub theme: Theme,
    time: f64,
}

impl Snapshot {
    pub fn of(state: &State) -> Self {
        Self {
            scene: state.saved_scene(),
            stack: state.document.stack().clone(),
            derived: state.derived.clone(),
            trials: state.training.trials().to_vec(),
            timeline: state.playback.timeline().clone(),
            theme: state.display.theme.clone(),
            time: state.playback.time(),
        }
    }

    /// The stage as it stands, at 16:9, or the whole filmstrip.
    pub fn picture(&self, width: f64, filmstrip: bool) -> Picture {
        if filmstrip { self.filmstrip(width) } else { self.slide(self.time, width, MAX_WORK, false) }
    }

    /// A picture with the colours of a whole clip: its first, middle and last frames.
    pub fn colour_sample(&self) -> Picture {
        let mut sample = Picture::blank(480.0, 3.0 * 270.0, self.theme.paper);
        for (row, share) in [(0.0, 0.0), (1.0, 0.5), (2.0, 1.0)] {
            sample.inset(0.0, row * 270.0, self.frame((share * self.timeline.duration()).round(), 480.0));
        }
        sample
    }

    /// One frame of a clip.
    pub fn frame(&self, time: f64, width: f64) -> Picture {
        self.slide(time, width, FRAME_WORK, true)
    }

    /// The time of each frame of a clip that plays every layer, and holds its first and last pictures.
    pub fn clip(&self, frames_a_second: f64) -> Vec<f64> {
        let span = self.timeline.seconds();
        // However fast the scene is set to play, no layer may fall between two frames.
        let least = MIN_FRAMES.max(2.0 * self.timeline.duration());
        let moving = (span / self.scene.view.speed * frames_a_second).min(MAX_FRAMES).max(least).ceil();
        let held = |time: f64, seconds: f64| std::iter::repeat_n(time, (seconds * frames_a_second) as usize);
        let mut times: Vec<f64> = (0..moving as usize)
            .map(|frame| self.timeline.played(0.0, span * frame as f64 / moving))
            .collect();
        times.push(self.timeline.duration());
        if self.scene.view.backwards {
            times.reverse();
        }
        let (first, last) = (times[0], times[times.len() - 1]);
        held(first, HOLD / 2.0).chain(times).chain(held(last, 1.5 * HOLD)).collect()
    }

    fn filmstrip(&self, width: f64) -> Picture {
        let stills = self.timeline.stills();
        filmstrip::figure(&stills, width, &self.theme, &|time, side| {
            let view = View { centre: [0.0; 2], zoom: 1.0, pair: false, ..self.scene.view };
            let view = View { outlines: view.outlines && time == self.timeline.duration(), ..view };
            let context = StageContext { view, ..self.context(time, [side; 2]) };
            painted(&self.derived.exhibit().layout(&context).main_pane(side), MAX_WORK / stills.len() as f64)
        })
    }

    fn slide(&self, time: f64, width: f64, work: f64, captioned: bool) -> Picture {
        // Video encoders want an even height.
        let context = self.context(time, [width, (width * 9.0 / 32.0).round() * 2.0]);
        let mut picture = painted(&self.derived.exhibit().layout(&context), work);
        let size = 18.0 * context.whole().camera().pen();
        let mut write = |text: &str, row: usize, align: Align| {
            let x = if align == Align::Start { size } else { width - size };
            picture.text(text, Pixel { x, y: (1.7 + 1.3 * row as f64) * size }, size, align, self.theme.ink);
        };
        if captioned {
            write(&self.derived.exhibit().caption(&context), 0, Align::End);
        } else if let Some(score) = self.derived.exhibit().score(&self.derived.exhibit().metrics(&context)) {
            write(&format!("{} {}", score.label, score.reading), 0, Align::End);
        }
        for (row, line) in wrapped(&self.scene.title).iter().enumerate() {
            write(line, row, Align::Start);
        }
        picture
    }

    fn context(&self, time: f64, size: [f64; 2]) -> StageContext<'_> {
        let Self { scene, stack, trials, derived, theme, .. } = self;
        let (view, evaluator, outlines) = (scene.view, derived.evaluator(), derived.outlines());
        StageContext {
            scene,
            view,
            stack,
            trials,
            evaluator,
            outlines,
            theme,
            size,
            time,
            detail: Detail::Still,
            legend: false,
            is_training: false,
        }
    }
}

fn painted(layout: &StageLayout, work: f64) -> Picture {
    let resolution = (MAX_CELLS / (layout.size[0] * layout.size[1])).min(1.0);
    layout.picture(&layout.heat_maps(work, resolution), None)
}

/// A title in lines, broken at a space where there is one. Capitals and East Asian letters count double.
fn wrapped(title: &str) -> Vec<String> {
    let room = |line: &str| -> usize {
        line.chars().map(|letter| 1 + usize::from(letter.is_ascii_uppercase() || letter >= '\u{2e80}')).sum()
    };
    let (mut lines, mut line) = (Vec::new(), String::new());
    for letter in title.trim().chars() {
        line.push(letter);
        if room(&line) > TITLE_ROOM {
            let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
            lines.push(std::mem::replace(&mut line, rest));
        }
    }
    lines.extend(Some(line).filter(|line| !line.is_empty()));
    lines
}

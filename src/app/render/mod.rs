//! What needs drawing, and when. It only reads the state.
//!
//! Pictures are as coarse as [`Pace`] finds that they must be while things move, and are refined at rest, a little in
//! each frame. Once they are sharp, nothing asks for another frame.

mod clip;
mod export;
mod gif;
mod lettering;
mod output;
mod pace;
mod pictures;
mod samples;
mod thumbnail;

use std::collections::VecDeque;

pub use clip::ClipFrame;
pub use export::Snapshot;
pub use output::{Output, Preview};

pub use self::gif::Gif;
use self::pace::Pace;
pub use self::thumbnail::thumbnail;
use crate::app::changes::Changes;
use crate::app::controls::{self, Readout};
use crate::app::state::State;
use crate::app::view::Presence;
use crate::draw::charts::Chart;
use crate::draw::{Detail, HeatMap, HeatMaps, Picture};

/// The work that one frame may spend on the stage's heat map, in cells × couplings.
const MOVING_WORK: f64 = 650_000.0;
const REFINING_WORK: f64 = 3_000_000.0;
/// The work of a whole sharp heat map. More would add little that the eye could see.
const MAX_WORK: f64 = 60_000_000.0;
/// The least seconds between paintings of the panels while the model trains or something is dragged. What they
/// say takes measuring, and nobody reads faster.
const PANEL_PERIOD: f64 = 0.1;
/// The same for the panels and a stage that is not moving while an experiment trains, which takes every core.
const TRIALS_PERIOD: f64 = 0.045;
/// The least seconds between stills meanwhile.
const STILL_PERIOD: f64 = 0.025;
/// The stills that are painted with a new scene. Those of a deeper flow follow in later frames.
const STILLS_AT_ONCE: usize = 20;
/// Seconds without change before refining starts.
const SETTLING: f64 = 0.08;

/// How much of the figure one call paints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// The stage alone, so that the first picture comes quickly.
    Stage,
    /// One frame's share, this many seconds after the last.
    Frame(f64),
    /// Every part, since no later frame may come. For a printer it is sharp and complete at once.
    Everything,
}

/// What one frame has to paint.
#[derive(Default)]
pub struct Update {
    pub stage: Option<Picture>,
    /// The pixels that the stage's canvas is to have, to each of the picture's.
    pub stage_ratio: f64,
    pub stills: Vec<(usize, Picture)>,
    pub preset_icons: Vec<Picture>,
    /// KL against steps.
    pub chart: Option<Chart>,
    pub readout: Option<Readout>,
}

bitflags::bitflags! {
    /// The parts that are out of date.
    #[derive(Clone, Copy, Default)]
    struct Stale: u8 {
        const STAGE = 1;
        const STILLS = 2;
        const ICONS = 4;
        const PANELS = 8;
    }
}

#[derive(Default)]
enum Refinement {
    #[default]
    Due,
    Waiting(f64),
    Running(Vec<Option<HeatMap>>),
    Done,
}

#[derive(Default)]
pub struct Renderer {
    stale: Stale,
    /// The stills still to be painted, with those that have waited longest first.
    still_queue: VecDeque<usize>,
    /// The heat maps on show; `None` once they are out of date.
    heat_maps: Option<HeatMaps>,
    refinement: Refinement,
    /// The chart on show.
    chart: Option<Chart>,
    since_panels: f64,
    since_still: f64,
    pace: Pace,
    frames: u32,
}

impl Renderer {
    /// Marks as stale whatever these changes affect.
    pub fn follow(&mut self, changes: Changes) {
        let overlays = Changes::SELECTION | Changes::PROBE | Changes::PANEL | Changes::BUILDS;
        let stage_only = overlays | Changes::TIME | Changes::PLAYED | Changes::CAMERA | Changes::FRAMING;
        if !changes.is_empty() {
            self.stale |= Stale::STAGE;
        }
        if !overlays.contains(changes) {
            self.heat_maps = None;
            self.refinement = Refinement::Due;
        }
        if !stage_only.contains(changes) {
            self.stale |= Stale::STILLS;
        }
        if changes.intersects(Changes::DISPLAY | Changes::PANEL) {
            self.stale |= Stale::ICONS;
            self.chart = None;
        }
    }

    /// How many pictures of the stage have been drawn.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    pub fn needs_frame(&self, state: &State) -> bool {
        let is_sharp = self.stale.is_empty() && matches!(self.refinement, Refinement::Done);
        !is_sharp || !self.still_queue.is_empty() || is_moving(state)
    }

    pub fn paint(&mut self, state: &State, paint: Paint) -> Update {
        let ratio = state.display.sizes.ratio;
        match paint {
            Paint::Stage => self.stage(state, |_| ratio),
            Paint::Frame(seconds) => self.frame(state, seconds),
            Paint::Everything => {
                let is_printing = state.display.presence == Presence::Printing;
                if is_printing {
                    self.show_sharp(state.layout(Detail::Still).heat_maps(MAX_WORK, resolution(state)));
                }
                let stills = self.stills(state, if is_printing { usize::MAX } else { STILLS_AT_ONCE });
                let update =
                    Update { stills, preset_icons: self.preset_icons(state), ..self.stage(state, |_| ratio) };
                self.with_panels(update, state)
            }
        }
    }

    /// While the machine is busy, the stage comes first, and the panels and the stills take turns with what is left.
    fn frame(&mut self, state: &State, seconds: f64) -> Update {
        self.pace.on_frame(seconds);
        self.since_panels += seconds;
        self.since_still += seconds;
        let is_live =
            state.training.is_model_running() || state.rewind.is_replaying() || !state.editor.is_idle();
        let is_busy = is_live || state.training.is_running();
        let slowness = self.pace.effort().powi(-2);
        let period = if is_live { PANEL_PERIOD * slowness.sqrt() } else { TRIALS_PERIOD };
        let is_panels_turn = !is_busy || seconds == 0.0 || self.since_panels >= period;
        // A long measurement has a frame to itself, since painting might need the next one too.
        let is_skipped = if is_panels_turn { state.derived.prepare() } else { !is_live && !is_moving(state) };
        self.stale |= Stale::PANELS;
        if is_skipped {
            return Update::default();
        }
        if is_panels_turn {
            self.refine(state, self.since_panels);
        }
        let sizes = state.display.sizes;
        let mut update = self.stage(state, |pace| pace.draw_at(sizes.stage, sizes.ratio));
        // A frame that follows a rest is awaited, so it leaves the small pictures to the next.
        if seconds > 0.0 && (!is_busy || self.since_still >= STILL_PERIOD * slowness) {
            self.since_still = 0.0;
            update.preset_icons = self.preset_icons(state);
            update.stills = self.stills(state, if is_busy { 1 } else { 3 });
        }
        if is_panels_turn { self.with_panels(update, state) } else { update }
    }

    fn with_panels(&mut self, update: Update, state: &State) -> Update {
        self.since_panels = 0.0;
        self.stale.remove(Stale::PANELS);
        let recording = &state.document.log.recording;
        let shown = state.rewind.snapshot(recording).map(|snapshot| (snapshot.steps, snapshot.kl));
        let chart = Chart::of_run(&recording.curve(), recording.scale(), shown, &state.display.theme);
        let before = self.chart.replace(chart.clone());
        Update {
            chart: Some(chart).filter(|chart| Some(chart) != before.as_ref()),
            readout: Some(controls::read(state)),
            ..update
        }
    }

    fn preset_icons(&mut self, state: &State) -> Vec<Picture> {
        if self.take(Stale::ICONS) { pictures::preset_icons(state) } else { Vec::new() }
    }

    /// Whether a part is stale. The caller paints it, so it no longer is.
    fn take(&mut self, part: Stale) -> bool {
        let is_stale = self.stale.contains(part);
        self.stale.remove(part);
        is_stale
    }

    fn refine(&mut self, state: &State, seconds: f64) {
        let layout = || state.layout(Detail::Still);
        self.refinement = match std::mem::take(&mut self.refinement) {
            Refinement::Due => Refinement::Waiting(SETTLING),
            Refinement::Waiting(left) if left > 0.0 => Refinement::Waiting(left - seconds),
            Refinement::Waiting(_) => {
                Refinement::Running(layout().blank_heat_maps(MAX_WORK, resolution(state)))
            }
            Refinement::Running(mut heat_maps) => match layout().advance(&mut heat_maps, REFINING_WORK) {
                true => return self.show_sharp(layout().finish(heat_maps)),
                false => Refinement::Running(heat_maps),
            },
            Refinement::Done => Refinement::Done,
        };
    }

    fn show_sharp(&mut self, heat_maps: HeatMaps) {
        self.heat_maps = Some(heat_maps);
        self.refinement = Refinement::Done;
        self.stale |= Stale::STAGE;
    }

    /// The stage, if it is stale. `moving_ratio` gives the pixels to a CSS pixel of a picture that is not yet sharp.
    fn stage(&mut self, state: &State, moving_ratio: impl FnOnce(&mut Pace) -> f64) -> Update {
        if !self.take(Stale::STAGE) {
            return Update::default();
        }
        self.frames += 1;
        let is_sharp = matches!(self.refinement, Refinement::Done);
        let stage_ratio = if is_sharp { state.display.sizes.ratio } else { moving_ratio(&mut self.pace) };
        let layout = state.layout(if is_sharp { Detail::Still } else { Detail::Moving });
        let work = MOVING_WORK * self.pace.effort();
        let heat_maps = self.heat_maps.get_or_insert_with(|| layout.heat_maps(work, stage_ratio.powi(2)));
        let mut picture = layout.picture(heat_maps, (!is_sharp).then_some(stage_ratio));
        pictures::draw_selection(&mut picture, state, &layout);
        Update { stage: Some(picture), stage_ratio, ..Update::default() }
    }

    /// The stills that have waited longest, so that all keep up while the weights change.
    fn stills(&mut self, state: &State, max_count: usize) -> Vec<(usize, Picture)> {
        let stills = state.playback.timeline().stills();
        if self.take(Stale::STILLS) {
            let unqueued: Vec<usize> =
                (0..stills.len()).filter(|index| !self.still_queue.contains(index)).collect();
            self.still_queue.extend(unqueued);
        }
        self.still_queue.retain(|&index| index < stills.len() && state.display.sizes.still > 0.0);
        let due = self.still_queue.drain(..max_count.min(self.still_queue.len()));
        pictures::stills(state, due.collect(), MOVING_WORK)
    }
}

/// Whether the layers, the camera, a replay, a sweep or slow motion move on with every frame.
fn is_moving(state: &State) -> bool {
    state.playback.needs_ticks(state.training.is_awaited())
        || state.training.needs_ticks()
        || state.rewind.is_replaying()
        || state.builds.sweep.is_some()
        || state.camera.is_moving()
}

/// Cells of a heat map to a CSS pixel, at which there is one for every pixel of the screen.
fn resolution(state: &State) -> f64 {
    state.display.sizes.ratio.powi(2)
}

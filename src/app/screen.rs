//! What needs drawing, and when. Pictures are coarse while things move and refined at rest, a little
//! in each frame; once they are sharp, nothing asks for another frame.

use std::collections::VecDeque;

use super::{App, Shown};
use crate::draw::charts::Chart;
use crate::draw::{Detail, HeatMap, HeatMaps, Interaction, Outlines, Picture, Theme, filmstrip, handles};
use crate::exhibit::StageContext;
use crate::scene::{View, presets};

/// The work that one frame may spend on the stage's heat map, in cells × couplings.
const MOVING_WORK: f64 = 650_000.0;
const RESTING_WORK: f64 = 3_000_000.0;
/// The work of a whole sharp heat map. More would add little that the eye could see.
const MAX_WORK: f64 = 60_000_000.0;
/// While anything trains, the least seconds between paintings of the panels, and of a stage that is not moving.
/// Drawing slows the trainer on a machine whose two threads share a core.
const TRAINING_PERIOD: f64 = 0.045;
/// Seconds without change before refining starts.
const SETTLING: f64 = 0.08;

/// Sizes in CSS pixels, with zero for parts that are not shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    pub stage: [f64; 2],
    pub still: f64,
    pub preset_icon: f64,
    /// A chart on a hidden page of the panel is not painted, so it must be when its height changes.
    pub charts: [f64; 2],
    /// Device pixels to one CSS pixel, with any scaling by the host.
    pub ratio: f64,
}

/// What one frame has to paint.
#[derive(Default)]
pub struct Update {
    pub stage: Option<Picture>,
    pub stills: Vec<(usize, Picture)>,
    pub emblems: Vec<Picture>,
    /// The current coupling's curves, and KL against steps.
    pub charts: [Option<Chart>; 2],
    pub readout: Vec<(&'static str, Shown)>,
}

#[derive(Default)]
pub(super) struct Screen {
    layout: Layout,
    theme: Theme,
    frames: u32,
    since_painted: f64,
    /// The heat maps on show; `None` once they are out of date.
    heat: Option<HeatMaps>,
    refinement: Refinement,
    stage_is_current: bool,
    emblems_are_current: bool,
    stills_are_queued: bool,
    stale_stills: VecDeque<usize>,
    /// The charts on show.
    charts: [Option<Chart>; 2],
}

#[derive(Default)]
enum Refinement {
    #[default]
    Due,
    Waiting(f64),
    Running(Vec<Option<HeatMap>>),
    Done,
}

impl Screen {
    pub fn overlay_changed(&mut self) {
        self.stage_is_current = false;
    }

    pub fn time_changed(&mut self) {
        (self.heat, self.refinement, self.stage_is_current) = (None, Refinement::Due, false);
    }

    pub fn model_changed(&mut self) {
        self.time_changed();
        self.stills_are_queued = false;
    }
}

impl App {
    /// Says whether any size has changed, and has what has painted again.
    pub fn set_layout(&mut self, layout: Layout) -> bool {
        let before = std::mem::replace(&mut self.screen.layout, layout);
        if (Layout { charts: layout.charts, preset_icon: layout.preset_icon, ..before }) != layout {
            self.repaint();
        } else if before != layout {
            (self.screen.charts, self.screen.emblems_are_current) = Default::default();
            self.screen.overlay_changed();
        }
        before != layout
    }

    pub fn repaint(&mut self) {
        (self.screen.charts, self.screen.emblems_are_current) = Default::default();
        self.screen.model_changed();
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.screen.theme = theme;
        self.repaint();
    }

    pub fn theme(&self) -> &Theme {
        &self.screen.theme
    }

    pub(super) fn stage_size(&self) -> [f64; 2] {
        self.screen.layout.stage.map(|side| side.max(1.0))
    }

    /// How many pictures of the stage have been drawn.
    pub fn frames(&self) -> u32 {
        self.screen.frames
    }

    pub fn needs_frame(&self) -> bool {
        let screen = &self.screen;
        let sharp = screen.stage_is_current && matches!(screen.refinement, Refinement::Done);
        !sharp || !screen.stale_stills.is_empty() || self.is_ticking()
    }

    /// Lets `seconds` pass and says what to paint.
    pub fn frame(&mut self, seconds: f64) -> Update {
        self.tick(seconds);
        self.screen.since_painted += seconds;
        if self.is_training() && seconds > 0.0 && self.screen.since_painted < TRAINING_PERIOD {
            let moves = self.is_ticking() || self.hand.is_active();
            return if moves && !self.screen.stage_is_current {
                self.stage_alone()
            } else {
                Update::default()
            };
        }
        self.screen.since_painted = 0.0;
        self.update(seconds, if self.is_training() { 2 } else { 3 })
    }

    /// The quickest of frames. A later one brings the rest.
    pub fn stage_alone(&mut self) -> Update {
        self.screen.frames += 1;
        Update { stage: Some(self.stage_picture()), ..Update::default() }
    }

    /// Every part at once, for when no later frame may come.
    pub fn whole_frame(&mut self) -> Update {
        self.update(0.0, usize::MAX)
    }

    /// The fitted picture, sharp at once. The next frame goes back to the present time.
    pub fn printed_frame(&mut self) -> Update {
        self.finish_training();
        let time = std::mem::replace(&mut self.playback.time, self.timeline.duration());
        let heat_maps = self.layout(Detail::Still).heat_maps(MAX_WORK, self.resolution());
        self.sharpen(heat_maps);
        let update = self.whole_frame();
        self.playback.time = time;
        self.screen.time_changed();
        update
    }

    fn update(&mut self, seconds: f64, most_stills: usize) -> Update {
        self.refine(seconds);
        self.fit.evaluator.as_deref().inspect(|evaluator| self.lab.record(evaluator));
        let mut update = Update { stills: self.next_stills(most_stills), ..Update::default() };
        if !std::mem::replace(&mut self.screen.stage_is_current, true) {
            self.screen.frames += 1;
            update.stage = Some(self.stage_picture());
            update.charts = self.changed_charts();
        }
        let Layout { preset_icon, .. } = self.screen.layout;
        if !std::mem::replace(&mut self.screen.emblems_are_current, true) && preset_icon > 0.0 {
            let preset_icon =
                |shapes| filmstrip::preset_icon(&Outlines::of(shapes), preset_icon, self.theme());
            update.emblems = presets().iter().map(|preset| preset_icon(&preset.shapes)).collect();
        }
        update.readout = self.readout();
        update
    }

    /// Cells of a heat map to a CSS pixel, at which there is one for every pixel of the screen.
    fn resolution(&self) -> f64 {
        self.screen.layout.ratio.powi(2)
    }

    fn refine(&mut self, seconds: f64) {
        self.screen.refinement = match std::mem::take(&mut self.screen.refinement) {
            Refinement::Due => Refinement::Waiting(SETTLING),
            Refinement::Waiting(left) if left > 0.0 => Refinement::Waiting(left - seconds),
            Refinement::Waiting(_) => {
                Refinement::Running(self.layout(Detail::Still).blank_heat_maps(MAX_WORK, self.resolution()))
            }
            Refinement::Running(mut heat_maps) => {
                if self.layout(Detail::Still).advance(&mut heat_maps, RESTING_WORK) {
                    let heat_maps = self.layout(Detail::Still).finish(heat_maps);
                    return self.sharpen(heat_maps);
                }
                Refinement::Running(heat_maps)
            }
            Refinement::Done => Refinement::Done,
        };
    }

    fn sharpen(&mut self, heat_maps: HeatMaps) {
        (self.screen.heat, self.screen.refinement) = (Some(heat_maps), Refinement::Done);
        self.screen.overlay_changed();
    }

    fn stage_picture(&mut self) -> Picture {
        let is_sharp = matches!(self.screen.refinement, Refinement::Done);
        let layout = self.layout(if is_sharp { Detail::Still } else { Detail::Moving });
        let heat_maps =
            self.screen.heat.clone().unwrap_or_else(|| layout.heat_maps(MOVING_WORK, self.resolution()));
        let mut picture = layout.picture(&heat_maps, (!is_sharp).then_some(self.screen.layout.ratio));
        if let Some(subplot) =
            layout.subplots.iter().position(|subplot| subplot.interaction == Interaction::Points)
        {
            let points = self.staged.exhibit.handles();
            handles::draw_points(
                &mut picture,
                &layout.camera_of(subplot),
                self.theme(),
                &points,
                self.hand.handle,
            );
        }
        drop(layout);
        self.draw_selection(&mut picture);
        self.screen.heat = Some(heat_maps);
        picture
    }

    fn draw_selection(&self, picture: &mut Picture) {
        let (handles, theme) = (self.handles(), self.theme());
        let selected = self.hand.selected.filter(|_| handles.is_some() || self.hand.is_busy());
        for index in self.hand.hovered.map(|(index, _)| index).into_iter().chain(selected) {
            let camera = self.camera();
            picture.lines(self.outlines.paths(&camera, Some(index)), theme.target, 3.5 * camera.pen());
        }
        if let Some(handles) = handles {
            if self.hand.is_busy() {
                handles.draw_bounds(picture, theme);
            }
            handles.draw(picture, theme);
        }
    }

    /// The stills that have waited longest, so that all keep up while the weights change.
    fn next_stills(&mut self, most: usize) -> Vec<(usize, Picture)> {
        let (Layout { still: side, ratio, .. }, stills) = (self.screen.layout, self.timeline.stills());
        let queue = &mut self.screen.stale_stills;
        if !std::mem::replace(&mut self.screen.stills_are_queued, true) {
            let fresh: Vec<usize> = (0..stills.len()).filter(|index| !queue.contains(index)).collect();
            queue.extend(fresh);
        }
        queue.retain(|&index| index < stills.len() && side > 0.0);
        let due: Vec<usize> = queue.drain(..most.min(queue.len())).collect();
        let resolution = ratio.min(if self.is_training() { 64.0 } else { 160.0 } / side).powi(2);
        let still = |index: usize| {
            let view = View { outlines: false, lines: self.scene.view.lines, ..View::default() };
            let stage = StageContext {
                view,
                time: stills[index].0,
                detail: Detail::Thumbnail,
                legend: false,
                ..self.stage()
            };
            let layout = self.staged.exhibit.layout(&stage).main_pane(side);
            layout.picture(&layout.heat_maps(MOVING_WORK, resolution), Some(ratio))
        };
        due.into_iter().map(|index| (index, still(index))).collect()
    }

    fn changed_charts(&mut self) -> [Option<Chart>; 2] {
        if let Some(kl) = self.kl().filter(|_| self.staged.exhibit.flow().is_none()) {
            self.fit.record(self.training.steps, kl);
        }
        let tick = self.hand.bend.as_ref().map(|bend| bend.tick);
        let charts = [
            Chart::of_curves(&self.plot(&Chart::inputs()), tick, self.theme()),
            Chart::of_progress(&self.fit.history, self.theme()),
        ]
        .map(Some);
        let before = std::mem::replace(&mut self.screen.charts, charts.clone());
        [0, 1].map(|index| charts[index].clone().filter(|_| charts[index] != before[index]))
    }
}

//! Pictures and clips for export, drawn from a copy of the scene so that they stay whole while work goes on.

use std::cell::OnceCell;

use super::clip::{ClipFrame, ClipSource};
use super::lettering::{self, Lettering};
use crate::app::derived::{Derived, kl_of};
use crate::app::state::State;
use crate::app::view::{FigureOptions, Format};
use crate::draw::{Detail, Framing, Picture, StageLayout, Theme, Timeline, Trace, filmstrip};
use crate::exhibit::{Losses, Metric, RunState, StageContext, Trial};
use crate::flow::Stack;
use crate::scene::{BoundingBox, Refusal, Scene};

/// A stage's size, for the questions whose answers do not depend on it.
pub(super) const ANY_SIZE: [f64; 2] = [1280.0, 720.0];

/// The work of a picture's heat maps, in cells × couplings. For a screen, more would only take longer.
const MAX_WORK: f64 = 210_000_000.0;
const FRAME_WORK: f64 = 18_000_000.0;
const PREVIEW_WORK: f64 = 4_000_000.0;
const ROUGH_WORK: f64 = 1_000_000.0;
/// No heat map for a screen needs more cells than a slide has pixels.
const MAX_CELLS: f64 = 2_100_000.0;
/// The least width of a still that has words in it, in ems.
const WORDY_STILL: f64 = 14.0;
/// The dots of a printed stage, which take four bytes each.
const MAX_DOTS: f64 = 36_000_000.0;
/// Windows decodes H.264 up to level 5.1, which holds no more pixels at 30 frames a second.
const MAX_MP4_PIXELS: f64 = 3840.0 * 2160.0;

pub struct Snapshot {
    pub scene: Scene,
    pub(super) stack: Stack,
    pub(super) derived: Derived,
    trials: Vec<Trial>,
    losses: Vec<Losses>,
    pub(super) clip_source: ClipSource,
    pub(super) timeline: Timeline,
    pub theme: Theme,
    pub(super) time: f64,
    /// What the camera keeps in view for the target.
    target: BoundingBox,
    /// The number that stands beside the finished picture, once it has been measured.
    pub(super) score: OnceCell<Option<Metric>>,
    /// Whether the screen has a colour bar for any field that it shows.
    has_colour_bar: bool,
    pub options: FigureOptions,
}

impl Snapshot {
    pub fn of(state: &State) -> Self {
        let State { document, derived, .. } = state;
        Self {
            scene: document.scene().clone(),
            stack: derived.shown(document.stack()).clone(),
            derived: derived.clone(),
            losses: state.document.log.losses.clone(),
            clip_source: ClipSource::of(state),
            trials: state.training.trials().to_vec(),
            timeline: state.playback.timeline().clone(),
            theme: state.display.theme.clone(),
            time: state.playback.time(),
            target: state.camera.target(),
            score: OnceCell::new(),
            has_colour_bar: state.has_colour_bar(),
            options: FigureOptions::default(),
        }
    }

    /// Takes the options of `export()`, as JSON, for every picture or every frame from now on.
    pub fn choose(&mut self, format: Format, json: &str) -> Result<(), Refusal> {
        self.options = FigureOptions::read(format, json, self.panel_count(), self.timeline.stills().len())?;
        let (sheet, width) = (self.options.sheet, self.options.sheet.width);
        let height = self.height(width);
        if self.qr(width).is_some_and(|code| code.width > (width / 2.0).min(height)) {
            Err("This picture is too small for the QR code of so long a link. Give it a greater width."
                .into())
        } else if format == Format::Mp4 && width * height > MAX_MP4_PIXELS {
            Err("An MP4 can have no more pixels than 3840 × 2160. Give it a smaller width.".into())
        } else if sheet.dots().is_some_and(|dots| width * height * dots * dots > MAX_DOTS) {
            Err("A figure can have at most 36 million dots. Give it a smaller width or dpi.".into())
        } else {
            Ok(())
        }
    }

    fn panel_count(&self) -> usize {
        self.derived.exhibit().subplots(&self.context(self.time, ANY_SIZE)).len()
    }

    /// The stage as it stands, or the filmstrip. Its colours have their dpi, however long that takes.
    pub fn picture(&self, width: f64, filmstrip: bool) -> Picture {
        self.figure(width, filmstrip, if self.options.sheet.dpi.is_some() { f64::INFINITY } else { MAX_WORK })
    }

    /// The same with coarser heat maps, which is quick enough to follow every choice.
    pub fn preview(&self, width: f64, filmstrip: bool) -> Picture {
        self.figure(width, filmstrip, PREVIEW_WORK)
    }

    fn figure(&self, width: f64, filmstrip: bool, work: f64) -> Picture {
        self.finished(width, &|room| {
            let size = [room, self.height(width)];
            let slide =
                |zoom: f64, work| self.slide(self.time, 1.0, size.map(|side| (side * zoom).round()), work);
            match filmstrip {
                true => self.filmstrip(room, work),
                false => slide(self.zoom(size, &|zoom| slide(zoom, ROUGH_WORK).width), work),
            }
        })
    }

    /// How much larger than `size` a printed stage must be, so that what a crop or a choice of panels leaves of it
    /// fills the width. `width_at` gives what is left at a zoom. Text keeps its size meanwhile.
    fn zoom(&self, size: [f64; 2], width_at: &dyn Fn(f64) -> f64) -> f64 {
        let FigureOptions { sheet, crop, ref panels, .. } = self.options;
        let Some(dots) = sheet.dots().filter(|_| sheet.is_printed && (crop || panels.is_some())) else {
            return 1.0;
        };
        let most = (MAX_DOTS / (size[0] * size[1])).sqrt() / dots;
        (0..3).fold(1.0, |zoom, _| (zoom * 0.99 * size[0] / width_at(zoom)).min(most.min(6.0)))
    }

    /// What `draw` makes of the width that the QR code leaves, beside that code and on the chosen paper.
    fn finished(&self, width: f64, draw: &dyn Fn(f64) -> Picture) -> Picture {
        let code = self.qr(width);
        let mut figure = draw(width - code.as_ref().map_or(0.0, |code| code.width.min(width / 2.0)));
        if self.options.transparent {
            figure.clear_paper();
        }
        let Some(code) = code else { return figure };
        let mut both =
            Picture::blank(figure.width + code.width, figure.height.max(code.height), figure.paper);
        both.inset(0.0, 0.0, figure);
        both.inset(both.width - code.width, both.height - code.height, code);
        both
    }

    /// The QR code for a picture of this width. Its modules are whole pixels, and no camera reads less than two.
    fn qr(&self, width: f64) -> Option<Picture> {
        let code = self.options.qr.as_ref()?;
        Some(code.picture((0.17 * width / code.modules()).round().max(2.0)))
    }

    /// Video encoders want an even height.
    fn height(&self, width: f64) -> f64 {
        (width / self.options.aspect.unwrap_or_else(|| self.default_aspect()) / 2.0).round().max(1.0) * 2.0
    }

    /// A slide's shape, or a taller one where a narrow column would leave the panels too few lines of text.
    fn default_aspect(&self) -> f64 {
        let sheet = self.options.sheet;
        let Some(em) = sheet.fixed_em().filter(|_| sheet.is_printed) else { return 16.0 / 9.0 };
        // Panels stand side by side in a wide figure, and above one another in a narrow one.
        let lines = match self.panel_count() {
            panels if panels == 1 || sheet.width >= 48.0 * em => 30.0,
            2 => 40.0,
            _ => 48.0,
        };
        (sheet.width / (lines * em)).min(16.0 / 9.0)
    }

    /// A picture with the colours of a whole clip: its first, middle and last frames.
    pub fn colour_sample(&mut self, clip: &[ClipFrame]) -> Picture {
        let height = self.height(480.0);
        let mut sample = Picture::blank(480.0, 3.0 * height, self.theme.paper);
        for row in 0..3 {
            let frame = clip[row * (clip.len() - 1) / 2].clone();
            sample.inset(0.0, row as f64 * height, self.frame(frame, 480.0));
        }
        sample
    }

    pub fn frame(&mut self, frame: ClipFrame, width: f64) -> Picture {
        self.posed_frame(frame, width, FRAME_WORK)
    }

    /// The same with coarser heat maps, which is quick enough to be played.
    pub fn preview_frame(&mut self, frame: ClipFrame, width: f64) -> Picture {
        self.posed_frame(frame, width, PREVIEW_WORK)
    }

    fn posed_frame(
        &mut self,
        ClipFrame { time, closeness, pose }: ClipFrame,
        width: f64,
        work: f64,
    ) -> Picture {
        if let Some(pose) = pose {
            self.take_pose(pose);
        }
        let time = time.min(self.timeline.duration());
        self.finished(width, &|room| self.slide(time, closeness, [room, self.height(width)], work))
    }

    fn filmstrip(&self, width: f64, work: f64) -> Picture {
        let (options, exhibit) = (&self.options, self.derived.exhibit());
        let mut stills = self.timeline.stills();
        if let Some(layers) = &options.layers {
            stills = layers.iter().map(|&index| stills[index]).collect();
        }
        let first = self.context(0.0, [width; 2]).first_still(exhibit, self.target);
        let still = |time: f64, side: f64, work: f64| {
            let mut context = StageContext {
                time,
                size: [side; 2],
                text_scale: options.sheet.text_scale([side; 2]),
                ..first
            };
            context.view.outlines &= time == self.timeline.duration();
            self.painted(context, work / stills.len() as f64, &|layout| layout.main_pane(side))
        };
        let sheet = options.sheet;
        let label_size = |side: f64| sheet.fixed_em().unwrap_or(0.085 * side * sheet.text_scale([side; 2]));
        let mut columns = filmstrip::columns(stills.len(), options.aspect);
        // The words within a still shrink with it, so stills that have some must be large enough to print.
        let has_words = |&(time, _): &(f64, &str)| still(time, width, ROUGH_WORK).smallest_text().is_some();
        if let Some(em) =
            sheet.fixed_em().filter(|_| options.aspect.is_none() && stills.iter().any(has_words))
        {
            columns = columns.min((width / (WORDY_STILL * em)) as usize).max(1);
        }
        let still = |time, side| still(time, side, work);
        let strip = filmstrip::figure(&stills, width, columns, &label_size, &self.theme, &still);
        let context = self.context(self.timeline.duration(), [width, width * 9.0 / 16.0]);
        let layout = exhibit.layout(&context);
        let colour_bar = layout.colour_bar().filter(|_| context.legend);
        let legend = layout.legend().filter(|_| options.parts.shows("legend", true));
        // A stage may hold several models, so the strip says which one it is of.
        let caption = layout.subplot(0).title().into();
        let explanation = self.clip_source.run().caveat().unwrap_or_default();
        let words = Lettering { caption, explanation, legend, colour_bar, ..Lettering::default() };
        let em = sheet.fixed_em().unwrap_or(0.75 * layout.em);
        self.titled(words.around(self.cropped(strip, layout.em), em, &self.theme), layout.em)
    }

    fn slide(&self, time: f64, closeness: f64, [width, height]: [f64; 2], work: f64) -> Picture {
        let (options, exhibit) = (&self.options, self.derived.exhibit());
        let mut slide = Picture::blank(width, height, self.theme.paper);
        let em = self.context(time, [width, height]).em();
        let title = if options.sheet.is_printed { "" } else { self.title() };
        let top = lettering::write_title(&mut slide, title, em, &self.theme);
        let size = [width, height - top];
        let [wide, own] = [0.0, time].map(|time| exhibit.framing(&self.context(time, size), self.target));
        let framing = wide.towards(own, closeness).for_view(&self.scene.view);
        let context = StageContext { framing, ..self.context(time, size) };
        let mut stage = self.painted(context, work, &|layout| self.arranged(layout, context.legend));
        let layout = exhibit.layout(&context);
        let probe =
            layout.subplot(0).pane().and_then(|pane| Some(Trace::of(&pane.instant, pane.view.probe?.into())));
        let caption =
            |words: String| if options.parts.shows("caption", true) { words } else { String::new() };
        let words = Lettering {
            caption: caption(exhibit.caption(&context)),
            explanation: self.failure().unwrap_or_else(|| caption(exhibit.words(&context))),
            score: (time == self.timeline.duration() && options.parts.shows("score", true))
                .then(|| self.score())
                .flatten(),
            legend: self.arranged(layout, false).legend().filter(|_| options.parts.shows("legend", true)),
            probe,
            colour_bar: None,
        };
        if options.is_cut_to_fit() {
            return self.titled(words.around(self.cropped(stage, em), context.em(), &self.theme), em);
        }
        if options.panels.is_some() {
            let kept = std::mem::replace(&mut stage, Picture::blank(size[0], size[1], self.theme.paper));
            stage.inset(
                ((size[0] - kept.width) / 2.0).round(),
                ((size[1] - kept.height) / 2.0).round(),
                kept,
            );
        }
        words.write(&mut stage, context.em(), &self.theme);
        slide.inset(0.0, top, stage);
        slide
    }

    fn score(&self) -> Option<&Metric> {
        let (exhibit, evaluator) = (self.derived.exhibit(), self.derived.evaluator());
        let kl = || {
            let evaluator = evaluator.filter(|_| self.derived.is_playground())?;
            Some(Metric::nats("KL", kl_of(evaluator, &self.scene, &self.stack).shown()))
        };
        let context = || self.context(self.timeline.duration(), ANY_SIZE);
        self.score.get_or_init(|| exhibit.score(&exhibit.metrics(&context())).or_else(kl)).as_ref()
    }

    /// What every picture of a failed run says, even one without its caption.
    fn failure(&self) -> Option<String> {
        Some(self.clip_source.run()).filter(|&run| run == RunState::Diverged)?.caveat()
    }

    fn title(&self) -> &str {
        if self.options.parts.shows("title", true) { &self.scene.title } else { "" }
    }

    fn titled(&self, figure: Picture, em: f64) -> Picture {
        lettering::under_title(figure, self.title(), em, &self.theme)
    }

    fn cropped(&self, picture: Picture, em: f64) -> Picture {
        match self.options {
            FigureOptions { crop: true, .. } => picture.cropped(self.theme.paper, 0.15 * em),
            FigureOptions { sheet, .. } if sheet.is_printed => picture.trimmed(self.theme.paper, 0.3 * em),
            _ => picture,
        }
    }

    /// The chosen panels of a stage.
    fn arranged<'a>(&self, mut layout: StageLayout<'a>, has_colour_bars: bool) -> StageLayout<'a> {
        if !has_colour_bars {
            layout.hide_colour_bars();
        }
        match &self.options.panels {
            Some(panels) => layout.only(panels),
            None => layout,
        }
    }

    /// The part of the stage that `part` keeps. For a transparent background, only its heat maps are on clear
    /// paper, since borders and halos need the paper's colour.
    fn painted(
        &self,
        context: StageContext,
        work: f64,
        part: &dyn Fn(StageLayout) -> StageLayout,
    ) -> Picture {
        let exhibit = self.derived.exhibit();
        let paper = self.theme.paper.faded(if self.options.transparent { 0.0 } else { 1.0 });
        let theme = &Theme { paper, ..self.theme.clone() };
        let layout = part(exhibit.layout(&StageContext { theme, ..context }));
        // A heat map has whole cells, so it is given a few to spare.
        let printed = self.options.sheet.dots().map(|dots| (1.01 * dots).powi(2));
        let resolution = printed.unwrap_or((MAX_CELLS / (layout.size[0] * layout.size[1])).min(1.0));
        let heat_maps = layout.heat_maps(work, resolution);
        part(exhibit.layout(&context)).picture(&heat_maps, None)
    }

    pub(super) fn context(&self, time: f64, size: [f64; 2]) -> StageContext<'_> {
        let Self { scene, stack, trials, derived, theme, .. } = self;
        StageContext {
            scene,
            view: self.options.parts.view(scene.view),
            stack,
            trials,
            dataset: derived.dataset(),
            losses: &self.losses,
            evaluator: derived.evaluator(),
            outlines: derived.outlines(),
            theme,
            size,
            text_scale: self.options.sheet.text_scale(size),
            time,
            detail: Detail::Still,
            framing: Framing::default(),
            is_in_filmstrip: false,
            pointer: None,
            held_tick: None,
            has_selection: false,
            legend: self.options.parts.shows("colourBar", self.has_colour_bar),
            run: self.clip_source.run(),
            marks: self.clip_source.marks(),
        }
    }
}

//! A flow that was made elsewhere, played from samples of its layers, with its own units on the axes.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Exhibit, ExhibitInfo, Metric, ShownFlow, StageContext};
use crate::draw::{
    BASE_CAPTION, Beside, Camera, Detail, Framing, Interaction, MapAtTime, Pane, Picture, PlaneAxes,
    PlayedStack, Subplot, Timeline, bulk_of_every_layer, rounded,
};
use crate::flow::{Frame, Layer, Point, Sampled, Stack};
use crate::measure::shortfall;
use crate::scene::{BoundingBox, SampledFlow, Swaps};

/// It is in no menu until a scene brings such a flow.
pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "sampled",
    title: "A sampled flow",
    about: "This flow was made elsewhere. Each layer is drawn from its values on a lattice, and cannot be trained \
            here. These errors are against the original, on samples of its own. The sampling error is the share of \
            the mass that is drawn in the wrong place.",
    presets: false,
    parameters: &[],
    details: &[],
    build: |scene, _| {
        Some(Rc::new(SampledExhibit { flow: scene.sampled()?.clone(), errors: OnceCell::new() }))
    },
    objective: None,
};

struct SampledExhibit {
    flow: SampledFlow,
    errors: OnceCell<Vec<Metric>>,
}

impl SampledExhibit {
    /// Permutations are never animated: the picture stays put, and the layers take turns at its axes.
    fn played(&self) -> PlayedStack<'_> {
        PlayedStack { stack: self.flow.stack(), swaps: Swaps::Folded }
    }

    /// The layers that play, each for one unit of time, with their places in the stack.
    fn layers(&self) -> impl Iterator<Item = (usize, &Sampled)> {
        let layers = self.flow.stack().layers.iter().enumerate();
        layers
            .filter_map(|(index, layer)| Some((index, layer.sampled()?)))
            .filter(|(_, layer)| layer.side().is_some())
    }

    fn is_at_end(&self, stage: &StageContext) -> bool {
        stage.time >= self.layers().count() as f64
    }

    fn instant(&self, stage: &StageContext) -> MapAtTime<'_> {
        let time = match self.layers().nth(stage.time as usize) {
            Some((index, _)) => index as f64 + stage.time.fract(),
            None => self.flow.stack().duration(),
        };
        MapAtTime::new(self.played(), stage.scene.base, time)
    }

    fn measure(&self, stage: &StageContext) -> Vec<Metric> {
        let (stack, held_out) = (self.flow.stack(), self.flow.held_out());
        let frame = self.flow.last_frame();
        let (mut carried, ends): (Vec<Point>, Vec<Point>) =
            held_out.iter().map(|point| (point.start, point.end)).unzip();
        let layers = stack.own_layers();
        layers.forward::<f64>(&mut carried, layers.duration());
        let densities = stage.scene.base.pushed::<f64>(stack, stack.duration(), &ends);
        let shown = |index: usize| densities[index] - frame.log_area();
        let density_error = |index: usize| (shown(index) - held_out[index].log_density).abs();
        // This is the total variation. Unlike a median, it counts a miss on any part of the mass.
        let shortfalls =
            (0..held_out.len()).map(|index| shortfall(held_out[index].log_density, shown(index)));
        let misplaced = shortfalls.sum::<f64>() / held_out.len() as f64;
        let distance = |index: usize| (frame.to_own(carried[index]) - frame.to_own(ends[index])).norm();
        let quantile = |error: &dyn Fn(usize) -> f64, level: f64| {
            let mut errors: Vec<f64> = (0..held_out.len()).map(error).collect();
            errors.sort_unstable_by(f64::total_cmp);
            errors[(level * errors.len() as f64) as usize]
        };
        // A smaller share would need a power of ten beside its per cent sign.
        let reading =
            if misplaced < 1e-4 { "< 0.01%".into() } else { format!("{}%", rounded(100.0 * misplaced)) };
        vec![
            Metric { reading, ..Metric::new("Misplaced mass", misplaced) },
            Metric::new("Median error of log-density", quantile(&density_error, 0.5)),
            Metric::new("Its 95th percentile", quantile(&density_error, 0.95)),
            Metric::new("Median error of position", quantile(&distance, 0.5)),
            Metric::count("Held-out points", held_out.len()),
        ]
    }
}

/// Draws each axis through a camera that sees the flow's own units along it.
fn draw_axes(picture: &mut Picture, pane: &Pane, axes: &PlaneAxes, frame: Frame) {
    // Other units have longer numbers, which need room on a narrow stage.
    let mut axes = *axes;
    if frame != Frame::default() {
        axes.bands[1].x = axes.bands[1].x.max(3.5 * pane.em);
    }
    for axis in 0..2 {
        let (centre, scale) = (frame.to_own(pane.camera.centre), pane.camera.scale / frame.scale[axis]);
        axes.draw(
            picture,
            &Pane { camera: Camera { centre, scale, ..pane.camera }, ..*pane },
            axis,
            "",
            true,
        );
    }
}

impl Exhibit for SampledExhibit {
    fn timeline(&self, _: &StageContext) -> Timeline {
        Timeline::numbered("base", self.layers().count())
    }

    fn caption(&self, stage: &StageContext) -> String {
        let (number, count) = (stage.time.ceil(), self.layers().count());
        match stage.time {
            0.0 => BASE_CAPTION.into(),
            time if time < number => format!("Layer {number} of {count}"),
            _ => format!("After layer {number} of {count}"),
        }
    }

    fn explanation(&self, stage: &StageContext) -> String {
        let current = (stage.time.ceil() as usize).checked_sub(1).and_then(|place| self.layers().nth(place));
        match current.map(|(_, layer)| layer.name.as_str()) {
            None => "of a sampled flow".into(),
            // At the end, the error needs the room.
            Some(name) if name.is_empty() || self.is_at_end(stage) => "sampled".into(),
            Some(name) => format!("{name}, sampled"),
        }
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let (area, instant) = (stage.whole(), self.instant(stage));
        let mut pane = stage.flow_pane(area, instant);
        let (is_at_end, is_in_filmstrip) = (self.is_at_end(stage), stage.is_in_filmstrip);
        // The data are in the units of the last layer, and have axes of their own.
        pane.view.outlines &= is_at_end;
        let axes = PlaneAxes::new(area, stage.em(), stage.framing, Beside::Curves);
        if !is_in_filmstrip {
            pane.camera = stage.camera(area, axes.room);
            pane.clear = axes.clear(area);
        }
        pane.regions = Some(&stage.scene.carried.regions);
        let frame = self.flow.stack().frame_at(instant.time).swapped_if(instant.mirrored);
        let last_frame = self.flow.last_frame();
        pane.view.marginals &= frame == last_frame;
        // An exported filmstrip has one legend for all its stills, which is that of the end. A thumbnail has none,
        // and looks as the stage does at its time.
        let shares_legend = is_in_filmstrip && pane.detail != Detail::Thumbnail;
        pane.legend_log_area = if shares_legend { last_frame } else { frame }.log_area();
        pane.legend |= !is_in_filmstrip && pane.legend_log_area != 0.0;
        vec![Subplot::of_pane(area, pane).interactive(Interaction::Probe).with(move |picture, pane| {
            let has_table = pane.view.outlines && pane.outlines.tables().next().is_some();
            if !is_in_filmstrip && !has_table && pane.detail != Detail::Thumbnail {
                draw_axes(picture, pane, &axes, frame);
            }
        })]
    }

    fn framing(&self, stage: &StageContext, target: BoundingBox) -> Framing {
        let has_target = stage.evaluator.is_some();
        if has_target && self.is_at_end(stage) {
            return Framing::of(target);
        }
        let mass = bulk_of_every_layer(self.played(), stage.scene.base);
        Framing::of(if has_target { mass.holding(target.corners()) } else { mass })
    }

    fn metrics(&self, stage: &StageContext) -> Vec<Metric> {
        self.errors.get_or_init(|| self.measure(stage)).clone()
    }

    fn score(&self, metrics: &[Metric]) -> Option<Metric> {
        Some(Metric { label: "Sampling error".into(), ..metrics.first()?.clone() })
    }

    fn remark(&self, _: &StageContext) -> String {
        let stack = self.flow.stack();
        let side = self.layers().filter_map(|(_, layer)| layer.side()).max().unwrap_or_default();
        let mut remark = format!("The finest lattice is {side} × {side}.");
        if stack.layers.iter().any(Layer::is_swap) {
            remark += " Permutations and reflections leave the picture in place.";
        }
        if self.played().mirrors(0) {
            remark += " The base is drawn with its two coordinates exchanged, so that the data are not.";
        }
        remark + " Another model or target replaces this flow."
    }

    fn flow<'a>(&'a self, _: &'a Stack) -> Option<ShownFlow<'a>> {
        Some(ShownFlow::Layers(self.flow.stack()))
    }
}

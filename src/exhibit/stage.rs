//! What an exhibit is given to draw with, and helpers that make the common kinds of pane from it.

use super::Trial;
use crate::draw::charts::Chart;
use crate::draw::{
    Area, Detail, GRID_REACH, MapAtTime, Outlines, Pane, PlayedStack, Subplot, Theme, TimedMap,
};
use crate::flow::{Point, Stack};
use crate::measure::Evaluator;
use crate::scene::{Field, Scene, Swaps, View};

/// The room at the top for the caption and the score, and at the foot for the hint and buttons, in ems.
const HEADROOM: f64 = 2.6;
const FOOTROOM: f64 = 2.3;

/// All that is needed to draw the stage at one time. The app lends it to the exhibit, which keeps none of it.
#[derive(Clone, Copy)]
pub struct StageContext<'a> {
    pub scene: &'a Scene,
    /// The scene's own, or a plainer one for a thumbnail.
    pub view: View,
    /// The scene's trained model.
    pub stack: &'a Stack,
    pub trials: &'a [Trial],
    /// `None` while the target is empty.
    pub evaluator: Option<&'a Evaluator>,
    pub outlines: &'a Outlines,
    pub theme: &'a Theme,
    pub size: [f64; 2],
    pub time: f64,
    pub detail: Detail,
    /// Whether even the model's own density has a legend.
    pub legend: bool,
    /// Whether the trained model is changing, so that what is measured of it should be quick.
    pub is_training: bool,
}

impl<'a> StageContext<'a> {
    pub fn whole(&self) -> Area {
        Area::whole(self.size[0], self.size[1])
    }

    /// The stage between its caption and its hint, for exhibits of several subplots.
    pub fn area(&self) -> Area {
        let area = self.whole().lowered(HEADROOM * self.em());
        area.above((1.0 - FOOTROOM * self.em() / area.height).max(0.5))[0]
    }

    /// The same, with room for the drawing tools, which stand at the left unless the stage is upright.
    pub fn area_beside_tools(&self) -> Area {
        let area = self.area();
        area.beside(if area.is_wide() { (3.0 * self.em() / area.width).min(0.2) } else { 0.0 })[1]
    }

    /// The font size in pixels.
    pub fn em(&self) -> f64 {
        self.whole().camera().em()
    }

    pub fn played_stack(&self) -> PlayedStack<'a> {
        PlayedStack { stack: self.stack, swaps: self.scene.view.swaps }
    }

    /// A flow of the scene's base onto its target, shown as the user has chosen.
    pub fn flow_pane(&self, area: Area, instant: MapAtTime<'a>) -> Pane<'a> {
        let Self { evaluator, outlines, theme, detail, .. } = *self;
        let view = self.view;
        let camera = area.camera().aimed(&view);
        let legend = self.legend || view.field != Field::Model;
        Pane {
            instant,
            camera,
            view,
            grid_reach: GRID_REACH,
            theme,
            outlines,
            evaluator,
            detail,
            legend,
            em: self.em(),
        }
    }

    /// The grid of [−grid_reach, grid_reach]² alone, under a map, through a camera that shows `reach` each way.
    /// Turn on `view.checker` or `view.density` for a map that has an inverse.
    pub fn map_pane(&self, area: Area, instant: MapAtTime<'a>, grid_reach: f64, reach: f64) -> Pane<'a> {
        let view = View {
            density: false,
            particles: false,
            outlines: false,
            lines: self.view.lines,
            ..View::default()
        };
        let camera = area.camera().framing(Point::origin(), reach).aimed(&self.view);
        Pane { camera, view, grid_reach, legend: false, ..self.flow_pane(area, instant) }
    }

    /// The same without the grid: empty until something is drawn over it.
    pub fn bare_pane(&self, area: Area, instant: MapAtTime<'a>, grid_reach: f64, reach: f64) -> Pane<'a> {
        let mut pane = self.map_pane(area, instant, grid_reach, reach);
        pane.view.grid = false;
        pane
    }

    /// A map at the stage's time.
    pub fn instant(&self, map: &'a dyn TimedMap, duration: f64) -> MapAtTime<'a> {
        MapAtTime::of(map, self.scene.base, self.time, duration)
    }

    /// A stack with its swaps hidden, after this many couplings or all that it has.
    pub fn instant_after(&self, stack: &'a Stack, couplings: f64) -> MapAtTime<'a> {
        let played_stack = PlayedStack { stack, swaps: Swaps::Folded };
        MapAtTime::new(played_stack, self.scene.base, played_stack.timeline().time_at(couplings))
    }

    pub fn titled_pane(&self, title: impl Into<String>, area: Area, pane: Pane<'a>) -> Subplot<'a> {
        Subplot::of_pane(area, pane).titled(title, self.em())
    }

    /// A subplot whose chart is made only if it is drawn.
    pub fn chart(&self, area: Area, make: impl Fn(&Self) -> Chart + 'a) -> Subplot<'a> {
        let stage = *self;
        Subplot::of_chart(area, move || make(&stage))
    }
}

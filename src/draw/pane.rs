//! One view of a map at one instant: its colouring, grid and particles, the target, and any probe.

use std::rc::Rc;

use super::{Camera, MapAtTime, Mark, Outlines, Picture, Raster, Theme};
use super::{axes, field, marginals, particles, probe};
use crate::flow::Point;
use crate::measure::Evaluator;
use crate::scene::{Field, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Thumbnail,
    Moving,
    Still,
}

#[derive(Clone, Copy)]
pub struct Pane<'a> {
    pub instant: MapAtTime<'a>,
    pub camera: Camera,
    pub view: View,
    /// The grid covers this far each way from the origin.
    pub sheet: f64,
    pub theme: &'a Theme,
    pub outlines: &'a Outlines,
    /// `None` while the target is empty.
    pub evaluator: Option<&'a Evaluator>,
    pub detail: Detail,
    /// Whether the colouring has its legend.
    pub legend: bool,
    /// The size of lettering.
    pub em: f64,
}

impl Pane<'_> {
    pub fn shows_heat(&self) -> bool {
        self.view.density || self.view.checker
    }

    /// How strongly the grid and particles are drawn. They give way to a colouring that was asked for.
    pub(super) fn emphasis(&self) -> f64 {
        if self.view.density && self.view.field != Field::Model { 0.25 } else { 1.0 }
    }

    /// The work of one cell of the heat map, where an affine coupling counts as 1.
    pub fn cell_cost(&self) -> f64 {
        let layers = self.instant.map.cost(self.instant.time);
        4.0 + match self.view.field {
            Field::Target | Field::Difference if self.detail == Detail::Still => {
                layers + 400.0 + self.evaluator.map_or(0.0, |evaluator| evaluator.target.cost() as f64)
            }
            Field::Stretch => 8.0 * layers,
            Field::Model if !self.view.checker => layers,
            _ => layers + 10.0,
        }
    }

    /// The target's log-density: exact in a still picture, and interpolated in a moving one.
    pub(super) fn log_target(&self, at: Point) -> f64 {
        self.evaluator.map_or(f64::MIN, |evaluator| match self.detail {
            Detail::Still => evaluator.target.log_density(at),
            _ => evaluator.rough_log_density(at),
        })
    }

    /// The picture, over a heat map that was computed beforehand.
    pub(super) fn picture_over(&self, heat: Option<Rc<Raster>>) -> Picture {
        let Self { camera, view, theme, .. } = self;
        let mut picture = Picture::blank(camera.width, camera.height, theme.paper);
        picture.marks.extend(heat.map(Mark::Raster));
        if view.grid {
            self.draw_grid(&mut picture, [theme.warp, theme.weft], 1.0);
        }
        if view.particles {
            particles::draw(&mut picture, self);
        }
        if self.instant.is_turning() {
            let hinge = camera.path(&[Point::new(-8.0, -8.0), Point::new(8.0, 8.0)]);
            picture.dashes(vec![hinge], theme.ink, 1.5 * camera.pen());
        }
        if view.outlines {
            // Until the flow arrives, the target is only where it is going.
            let arrival = (1.0 - self.instant.remaining).max(0.0);
            picture.lines(
                self.outlines.paths(camera, None),
                theme.target.faded(0.55 + 0.45 * arrival),
                2.2 * camera.pen(),
            );
            self.outlines.shapes().for_each(|shape| axes::draw(&mut picture, self, shape));
        }
        if view.marginals {
            marginals::draw(&mut picture, self);
        }
        if let Some(start) = view.probe {
            probe::draw(&mut picture, self, start.into(), !view.pair);
        }
        picture
    }

    pub(super) fn add_legend(&self, picture: &mut Picture) {
        if self.view.density && self.legend {
            field::draw_legend(picture, self);
        }
    }
}

//! Puts a pane's picture together, from the heat map at the back to the probe at the front.

use std::rc::Rc;

use super::{Mark, Pane, Picture, Raster, axes, field, marginals, particles, probe};
use crate::flow::Point;

impl Pane<'_> {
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
        if self.instant.is_mid_swap() {
            let mirror_line = camera.path(&[Point::new(-8.0, -8.0), Point::new(8.0, 8.0)]);
            picture.dashes(vec![mirror_line], theme.ink, 1.5 * camera.pen());
        }
        if view.outlines {
            // The target's outline is paler until the last layer, since only the whole flow should match it.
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

//! Where the stage looks: panning, zooming, the base beside it, and the probe.

use super::App;
use crate::draw::{Camera, Detail, Interaction, MapAtTime, Pixel};
use crate::flow::{Point, Vector};
use crate::scene::{ZOOM, inside};

impl App {
    /// The camera, in the stage's own pixels, of the pane that the pointer was last over.
    pub fn camera(&self) -> Camera {
        self.layout(Detail::Moving).camera_of(self.hand.subplot)
    }

    /// The middle of that pane.
    pub(super) fn middle(&self) -> Pixel {
        let area = self.layout(Detail::Moving).subplot(self.hand.subplot).area;
        Pixel { x: area.x + area.width / 2.0, y: area.y + area.height / 2.0 }
    }

    /// The tile at a position, and what a pointer does there.
    pub(super) fn subplot_at(&self, at: Pixel) -> Option<(usize, Interaction)> {
        let subplots = self.layout(Detail::Moving).subplots;
        let index =
            subplots.iter().position(|subplot| subplot.area.contains(at) && subplot.pane().is_some())?;
        Some((index, subplots[index].interaction))
    }

    pub fn pixel_at(&self, [across, down]: [f64; 2]) -> Pixel {
        let [width, height] = self.stage_size();
        Pixel { x: across * width, y: down * height }
    }

    /// Where the main pane shows a point of the plane, as shares of the stage's width and height.
    pub fn shares_of(&self, point: Point) -> [f64; 2] {
        let ([width, height], at) =
            (self.stage_size(), self.layout(Detail::Moving).camera_of(0).to_pixel(point));
        [at.x / width, at.y / height]
    }

    /// Magnifies by `factor`, and brings the point that was at `from` to `to`.
    pub fn zoom(&mut self, from: Pixel, to: Pixel, factor: f64) {
        let held = self.camera().to_plane(from);
        self.scene.view.zoom = (self.scene.view.zoom * factor).clamp(*ZOOM.start(), *ZOOM.end());
        self.pan(held - self.camera().to_plane(to));
    }

    pub(super) fn pan(&mut self, by: Vector) {
        self.scene.view.centre = inside(Point::from(self.scene.view.centre) + by);
        self.revision += 1;
        self.screen.time_changed();
    }

    pub(super) fn instant(&self, subplot: usize) -> Option<MapAtTime<'_>> {
        self.layout(Detail::Moving).subplot(subplot).pane().map(|pane| pane.instant)
    }

    /// Puts the probe on the point that the stage shows at this position.
    pub(super) fn probe_at(&mut self, at: Pixel) {
        let subplot = self.subplot_at(at).map_or(self.hand.subplot, |(subplot, _)| subplot);
        let point = self.layout(Detail::Moving).camera_of(subplot).to_plane(at);
        let origin = self.instant(subplot).and_then(|instant| instant.origins(&mut [point]).pop());
        self.scene.view.probe =
            origin.map(|z| [z.x, z.y]).filter(|start| start.iter().all(|z| z.is_finite()));
        self.screen.overlay_changed();
    }
}

//! The whole stage: panes and charts, each in its own area.

use std::rc::Rc;

use super::charts::Chart;
use super::{Align, Area, Camera, Detail, Heat, Pane, Picture, Pixel, Raster, Theme};
use crate::flow::Vector;

/// Draws over a pane, through its camera. Thumbnails have it too, at [`Detail::Thumbnail`].
type Overlay<'a> = Box<dyn Fn(&mut Picture, &Pane) + 'a>;

/// The room that a tile's title takes, in ems.
const TITLE_HEIGHT: f64 = 1.6;

/// What a pointer does in a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Nothing,
    /// Edits the target, pans and probes.
    Target,
    /// Probes, in a pane that stays at the base.
    Base,
    /// Moves the exhibit's own points.
    Points,
    /// Takes the model of this trial to the playground.
    Trial(usize),
}

enum Content<'a> {
    Pane(Box<Pane<'a>>, Vec<Overlay<'a>>),
    Chart(Box<Chart>),
}

pub struct Tile<'a> {
    /// Below the title.
    pub area: Area,
    pub touch: Touch,
    title: String,
    content: Content<'a>,
}

impl<'a> Tile<'a> {
    /// The pane's camera must be as large as the area.
    pub fn of_pane(area: Area, pane: Pane<'a>) -> Self {
        let content = Content::Pane(Box::new(pane), Vec::new());
        Self { area, touch: Touch::Nothing, title: String::new(), content }
    }

    pub fn of_chart(area: Area, chart: Chart) -> Self {
        Self { area, touch: Touch::Nothing, title: String::new(), content: Content::Chart(Box::new(chart)) }
    }

    /// Gives the top of the area to a title, in letters of size `em`.
    pub fn titled(mut self, title: impl Into<String>, em: f64) -> Self {
        (self.title, self.area) = (title.into(), self.area.lowered(TITLE_HEIGHT * em));
        if let Content::Pane(pane, _) = &mut self.content {
            pane.camera = pane.camera.resized(self.area.width, self.area.height);
        }
        self
    }

    pub fn touched(self, touch: Touch) -> Self {
        Self { touch, ..self }
    }

    pub fn with(mut self, overlay: impl Fn(&mut Picture, &Pane) + 'a) -> Self {
        if let Content::Pane(_, overlays) = &mut self.content {
            overlays.push(Box::new(overlay));
        }
        self
    }

    pub fn pane(&self) -> Option<&Pane<'a>> {
        if let Content::Pane(pane, _) = &self.content { Some(pane) } else { None }
    }

    fn picture(&self, heat: Option<Rc<Raster>>, theme: &Theme, em: f64) -> Picture {
        match &self.content {
            Content::Pane(pane, overlays) => {
                let mut picture = pane.picture_over(heat);
                overlays.iter().for_each(|overlay| overlay(&mut picture, pane));
                pane.add_legend(&mut picture);
                picture
            }
            Content::Chart(chart) => chart.picture(self.area.width, self.area.height, theme, em),
        }
    }
}

/// A heat map for each tile that has one.
pub type Heats = Vec<Option<Rc<Raster>>>;

pub struct Tableau<'a> {
    pub size: [f64; 2],
    pub theme: &'a Theme,
    pub em: f64,
    /// The first is the main pane, which the filmstrip shows.
    pub tiles: Vec<Tile<'a>>,
}

impl<'a> Tableau<'a> {
    /// Empty heat maps that share `work`, in cells × couplings, and have at most `fineness` cells a pixel.
    pub fn blank_heats(&self, work: f64, fineness: f64) -> Vec<Option<Heat>> {
        let heated = |tile: &Tile<'a>| tile.pane().copied().filter(Pane::shows_heat);
        let pixels = |pane: &Pane| pane.camera.width * pane.camera.height;
        let whole: f64 =
            self.tiles.iter().filter_map(heated).map(|pane| pixels(&pane) * pane.cell_cost()).sum();
        let blank = |pane: Pane| Heat::new(&pane, pixels(&pane) * fineness.min(work / whole));
        self.tiles.iter().map(|tile| heated(tile).map(blank)).collect()
    }

    /// Spends about `work` on these heat maps in turn, and says whether all are now complete.
    pub fn advance(&self, heats: &mut [Option<Heat>], mut work: f64) -> bool {
        for (heat, tile) in heats.iter_mut().zip(&self.tiles) {
            if let (Some(heat), Some(pane)) = (heat, tile.pane()) {
                work -= heat.advance(pane, (work / pane.cell_cost()) as usize) as f64 * pane.cell_cost();
                if !heat.is_complete() {
                    return false;
                }
            }
        }
        true
    }

    /// Computes whatever is left of these heat maps.
    pub fn finish(&self, mut heats: Vec<Option<Heat>>) -> Heats {
        self.advance(&mut heats, f64::INFINITY);
        heats.into_iter().map(|heat| heat.map(Heat::into_raster)).collect()
    }

    pub fn heats(&self, work: f64, fineness: f64) -> Heats {
        self.finish(self.blank_heats(work, fineness))
    }

    /// The picture, over heat maps computed beforehand. With a pixel ratio, its panes are flattened.
    pub fn picture(&self, heats: &Heats, flatten_for: Option<f64>) -> Picture {
        let Self { size: [width, height], theme, em, .. } = *self;
        let mut whole = Picture::blank(width, height, theme.paper);
        for (tile, heat) in self.tiles.iter().zip(heats) {
            let (mut picture, area) = (tile.picture(heat.clone(), theme, em), tile.area);
            if let Some(ratio) = flatten_for.filter(|_| tile.pane().is_some()) {
                picture = picture.flattened(ratio);
            }
            if area == Area::whole(width, height) {
                whole = picture;
            } else {
                whole.inset(area.x, area.y, picture);
            }
            if !tile.title.is_empty() {
                let at = Pixel { x: area.x + area.width / 2.0, y: area.y - 0.4 * em };
                let size = (1.1 * em).min(1.9 * area.width / tile.title.chars().count() as f64);
                whole.text(&tile.title, at, size, Align::Middle, theme.ink);
            }
        }
        whole
    }

    /// The main pane alone, as a square.
    pub fn main_pane(mut self, side: f64) -> Self {
        self.tiles.truncate(1);
        let tile = &mut self.tiles[0];
        (tile.area, tile.title, self.size) = (Area::whole(side, side), String::new(), [side; 2]);
        if let Content::Pane(pane, _) = &mut tile.content {
            pane.camera = pane.camera.resized(side, side);
            pane.em = self.em.min(side / 16.0);
            pane.legend = false;
            pane.view.particles &= pane.detail != Detail::Thumbnail;
        }
        self
    }

    /// The tile of this index, or the main one if there is no such.
    pub fn tile(&self, index: usize) -> &Tile<'a> {
        self.tiles.get(index).unwrap_or(&self.tiles[0])
    }

    /// A camera as large as the stage, through which the plane lies where this tile shows it.
    pub fn camera_of(&self, index: usize) -> Camera {
        let ([width, height], Tile { area, .. }) = (self.size, self.tile(index));
        let own = self.tile(index).pane().map_or(area.camera(), |pane| pane.camera);
        let offset =
            Vector::new(width / 2.0 - area.x - own.width / 2.0, area.y + own.height / 2.0 - height / 2.0);
        Camera { width, height, centre: own.centre + offset / own.scale, scale: own.scale }
    }
}

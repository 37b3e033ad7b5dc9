//! Rectangles of the stage, in whole pixels so that what is drawn in them stays sharp.

use super::{Camera, Pixel};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn whole(width: f64, height: f64) -> Self {
        Self { x: 0.0, y: 0.0, width, height }
    }

    pub fn is_wide(self) -> bool {
        self.width >= self.height
    }

    /// Left and right, the first with this share of the width.
    pub fn beside(self, share: f64) -> [Self; 2] {
        let width = (self.width * share).round();
        [Self { width, ..self }, Self { x: self.x + width, width: self.width - width, ..self }]
    }

    /// Top and bottom, the first with this share of the height.
    pub fn above(self, share: f64) -> [Self; 2] {
        let height = (self.height * share).round();
        [Self { height, ..self }, Self { y: self.y + height, height: self.height - height, ..self }]
    }

    /// Two parts along the longer side: left and right on a slide, top and bottom on a phone.
    pub fn split(self, share: f64) -> [Self; 2] {
        if self.is_wide() { self.beside(share) } else { self.above(share) }
    }

    /// One of `columns` × `rows` equal parts, counted as text is read.
    pub fn cell(self, index: usize, columns: usize, rows: usize) -> Self {
        let (width, height) = ((self.width / columns as f64).floor(), (self.height / rows as f64).floor());
        let (x, y) = (self.x + (index % columns) as f64 * width, self.y + (index / columns) as f64 * height);
        Self { x, y, width, height }
    }

    /// This area less `by` pixels at the top, though never less than half of it.
    pub fn lowered(self, by: f64) -> Self {
        self.above((by / self.height).min(0.5))[1]
    }

    pub fn contains(self, at: Pixel) -> bool {
        (self.x..self.x + self.width).contains(&at.x) && (self.y..self.y + self.height).contains(&at.y)
    }

    pub fn camera(self) -> Camera {
        Camera::new(self.width, self.height)
    }
}

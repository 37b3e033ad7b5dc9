//! Rectangles of the stage. They are split at whole pixels, so that what is drawn in them stays sharp.

use crate::draw::{Camera, Pixel};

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

    /// Whether its parts go side by side. A phone's stage is about square, and stacks them.
    pub fn is_wide(self) -> bool {
        self.width >= 1.2 * self.height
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

    /// Two parts: left and right on a slide, top and bottom on a phone.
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

    /// This area less a margin on each side. It never has less than a pixel.
    pub fn inset(self, left: f64, top: f64, right: f64, foot: f64) -> Self {
        let (width, height) = ((self.width - left - right).max(1.0), (self.height - top - foot).max(1.0));
        Self { x: self.x + left, y: self.y + top, width, height }
    }

    /// The least area that holds both.
    pub fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            width: self.right().max(other.right()) - x,
            height: self.bottom().max(other.bottom()) - y,
        }
    }

    /// The part that lies within another, if there is one.
    pub fn within(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (width, height) = (self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y);
        let is_real = (self.right() + self.bottom()).is_finite();
        (is_real && width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// This area of a picture whose top left is at `origin` in another.
    pub fn moved(self, origin: Pixel) -> Self {
        Self { x: self.x + origin.x, y: self.y + origin.y, ..self }
    }

    /// This area, moved as little as brings it within another.
    pub fn kept_in(self, other: Self) -> Self {
        let x = self.x.min(other.right() - self.width).max(other.x);
        Self { x, y: self.y.min(other.bottom() - self.height).max(other.y), ..self }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn middle(self) -> Pixel {
        Pixel { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Pixel; 4] {
        [(self.x, self.y), (self.right(), self.y), (self.right(), self.bottom()), (self.x, self.bottom())]
            .map(|(x, y)| Pixel { x, y })
    }

    pub fn contains(self, at: Pixel) -> bool {
        (self.x..self.x + self.width).contains(&at.x) && (self.y..self.y + self.height).contains(&at.y)
    }

    /// How far a position lies outside it, along the axis on which that is further.
    #[inline(always)]
    pub fn distance(self, at: Pixel) -> f64 {
        let nearest = self.nearest(at);
        let (across, down) = ((at.x - nearest.x).abs(), (at.y - nearest.y).abs());
        // This compares, since `max` is a function call in wasm, and every cell of the tiles comes here.
        if across > down { across } else { down }
    }

    /// Its nearest position to another.
    #[inline(always)]
    pub fn nearest(self, at: Pixel) -> Pixel {
        let within = |at: f64, low: f64, high: f64| {
            if at < low {
                low
            } else if at > high {
                high
            } else {
                at
            }
        };
        Pixel { x: within(at.x, self.x, self.right()), y: within(at.y, self.y, self.bottom()) }
    }

    pub fn camera(self) -> Camera {
        Camera::new(self.width, self.height)
    }
}

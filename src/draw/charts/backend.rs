//! Lets plotters draw into a picture, so that a chart on the stage is exported with it.

use std::convert::Infallible;

use plotters::prelude::IntoDrawingArea;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::Chart;
use crate::draw::{Align, Colour, Mark, Picture, Pixel, Theme};

/// Plotters counts whole pixels, so it is given this many to each of the picture's.
const FINENESS: f64 = 8.0;

type Done = Result<(), DrawingErrorKind<Infallible>>;

struct PictureBackend<'a>(&'a mut Picture);

fn pixel((x, y): BackendCoord) -> Pixel {
    Pixel { x: f64::from(x) / FINENESS, y: f64::from(y) / FINENESS }
}

fn colour(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Colour {
    Colour([red, green, blue, 255]).faded(alpha)
}

impl Chart {
    pub fn picture(&self, width: f64, height: f64, theme: &Theme, em: f64) -> Picture {
        let mut picture = Picture::blank(width, height, theme.paper);
        // Too small an area has no room for a chart, and stays blank.
        if width > (self.margins[2] + self.margins[3]) * em
            && height > (self.margins[0] + self.margins[1]) * em
        {
            _ = self.draw(&PictureBackend(&mut picture).into_drawing_area(), theme, em * FINENESS);
        }
        picture
    }
}

impl DrawingBackend for PictureBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        ((self.0.width * FINENESS) as u32, (self.0.height * FINENESS) as u32)
    }

    fn ensure_prepared(&mut self) -> Done {
        Ok(())
    }

    fn present(&mut self) -> Done {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, paint: BackendColor) -> Done {
        self.draw_circle(at, 1, &paint, true)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Done {
        let width = f64::from(style.stroke_width()) / FINENESS;
        self.0.lines(vec![path.into_iter().map(pixel).collect()], colour(style.color()), width);
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Done {
        self.0.dots(vec![pixel(centre)], colour(style.color()), f64::from(radius) / FINENESS);
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Done {
        let outlines = vec![corners.into_iter().map(pixel).collect()];
        self.0.marks.push(Mark::Fill { outlines, colour: colour(style.color()) });
        Ok(())
    }

    /// Every text of a chart is centred on its line.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Done {
        let size = style.size() / FINENESS;
        let at = pixel(at);
        let align = match style.anchor().h_pos {
            HPos::Left => Align::Start,
            HPos::Center => Align::Middle,
            HPos::Right => Align::End,
        };
        self.0.text(text, Pixel { y: at.y + 0.35 * size, ..at }, size, align, colour(style.color()));
        Ok(())
    }
}

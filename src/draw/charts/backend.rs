//! Lets plotters draw into a picture, so that a chart is painted and exported like anything else.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use crate::draw::{Align, Colour, Mark, Picture, Pixel};

/// Plotters counts whole pixels, so it is given this many to each of the picture's.
pub(super) const SUBPIXELS: f64 = 8.0;

type Done = Result<(), DrawingErrorKind<Infallible>>;

pub(super) struct PictureBackend<'a>(pub &'a mut Picture);

fn pixel((x, y): BackendCoord) -> Pixel {
    Pixel { x: f64::from(x) / SUBPIXELS, y: f64::from(y) / SUBPIXELS }
}

fn colour(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Colour {
    Colour([red, green, blue, 255]).faded(alpha)
}

impl DrawingBackend for PictureBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        ((self.0.width * SUBPIXELS) as u32, (self.0.height * SUBPIXELS) as u32)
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

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Done {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Done {
        let width = f64::from(style.stroke_width()) / SUBPIXELS;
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
        self.0.dots(vec![pixel(centre)], colour(style.color()), f64::from(radius) / SUBPIXELS);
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

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Done {
        let size = style.size() / SUBPIXELS;
        let at = pixel(at);
        let align = match style.anchor().h_pos {
            HPos::Left => Align::Start,
            HPos::Center => Align::Middle,
            HPos::Right => Align::End,
        };
        // A picture places text by its baseline.
        let drop = match style.anchor().v_pos {
            VPos::Top => 0.85,
            VPos::Center => 0.35,
            VPos::Bottom => -0.15,
        };
        self.0.text(text, Pixel { y: at.y + drop * size, ..at }, size, align, colour(style.color()));
        Ok(())
    }
}

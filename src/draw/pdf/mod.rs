//! A picture as a PDF of one page. Lines, dots and text stay vectors; only the heat map is an image.

mod fonts;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

pub use self::fonts::written_width;
use self::fonts::{Font, MINUS};
use super::{Align, Colour, Mark, Path, Picture, Pixel, Raster};

/// Points to a pixel, as in CSS.
const POINTS: f64 = 0.75;
/// The height of an em, in the image of a text that the fonts cannot write.
const IMAGE_EM: f64 = 96.0;
/// Readers keep coordinates in few bits, so a point that is far off the page is brought this near.
const FURTHEST: f64 = 30_000.0;

struct Writer<'a> {
    pdf: Pdf,
    content: Content,
    last_id: Ref,
    images: Vec<Ref>,
    /// Which of the 256 opacities are used.
    opacities: [bool; 256],
    rasterise: &'a dyn Fn(&Picture) -> Option<Raster>,
}

/// A length in hundredths of a pixel, which keeps the file short.
fn short(length: f64) -> f32 {
    ((length.clamp(-FURTHEST, FURTHEST) * 100.0).round() / 100.0) as f32
}

fn is_finite(at: &&Pixel) -> bool {
    at.x.is_finite() && at.y.is_finite()
}

fn font_name(font: Font) -> Name<'static> {
    Name(if font == Font::Symbol { b"Symbol" } else { b"Helvetica" })
}

impl Picture {
    /// `rasterise` paints a picture, pixel for pixel. It is asked only for text that Helvetica and Symbol cannot write.
    pub fn to_pdf(&self, title: &str, rasterise: &dyn Fn(&Picture) -> Option<Raster>) -> Vec<u8> {
        let [catalog, pages, page_id, contents, info] = [1, 2, 3, 4, 5].map(Ref::new);
        let (pdf, content, images) = (Pdf::new(), Content::new(), Vec::new());
        let mut writer = Writer { pdf, content, last_id: info, images, opacities: [false; 256], rasterise };
        let [width, height] = [self.width, self.height].map(|side| short(side * POINTS));
        writer.content.transform([POINTS as f32, 0.0, 0.0, -POINTS as f32, 0.0, height]);
        writer.content.set_line_join(LineJoinStyle::RoundJoin);
        writer.picture(self);

        let Writer { mut pdf, content, images, opacities, .. } = writer;
        // pdfTeX warns of any version beyond its own, which is 1.5 unless it is told otherwise.
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page_id]).count(1);
        pdf.document_info(info).title(TextStr(title));
        pdf.stream(contents, &compress_to_vec_zlib(&content.finish(), 6)).filter(Filter::FlateDecode);
        let mut page = pdf.page(page_id);
        page.parent(pages).contents(contents).media_box(Rect::new(0.0, 0.0, width, height));
        let mut resources = page.resources();
        let mut fonts = resources.fonts();
        for font in [Font::Helvetica, Font::Symbol] {
            let mut entry = fonts.insert(font_name(font)).start::<pdf_writer::writers::Type1Font>();
            entry.base_font(font_name(font));
            if font == Font::Helvetica {
                let mut encoding = entry.encoding_custom();
                encoding.base_encoding(Name(b"WinAnsiEncoding"));
                encoding.differences().consecutive(MINUS, [Name(b"minus")]);
            }
        }
        fonts.finish();
        let mut objects = resources.x_objects();
        for image in images {
            objects.pair(Name(format!("I{}", image.get()).as_bytes()), image);
        }
        objects.finish();
        let mut states = resources.ext_g_states();
        for alpha in (0..256).filter(|&alpha| opacities[alpha]) {
            let opacity = alpha as f32 / 255.0;
            let mut state = states.insert(Name(format!("A{alpha}").as_bytes())).dict();
            state.pair(Name(b"CA"), opacity).pair(Name(b"ca"), opacity);
        }
        states.finish();
        resources.finish();
        page.finish();
        pdf.finish()
    }
}

impl Writer<'_> {
    fn picture(&mut self, picture: &Picture) {
        let [width, height] = [picture.width, picture.height].map(short);
        self.content.rect(0.0, 0.0, width, height).clip_nonzero().end_path();
        if picture.paper.opacity() > 0.0 {
            self.colour(picture.paper);
            self.content.rect(0.0, 0.0, width, height).fill_nonzero();
        }
        picture.marks.iter().for_each(|mark| self.mark(mark, picture));
    }

    fn mark(&mut self, mark: &Mark, picture: &Picture) {
        match mark {
            Mark::Raster(raster) => self.image(raster, Pixel::default(), [picture.width, picture.height]),
            Mark::Lines { paths, colour, width, dashed } => {
                self.colour(*colour);
                self.content.set_line_width(short(*width));
                self.content.set_dash_pattern(dashed.then(|| short(4.0 * width)), 0.0);
                if self.trace(paths) {
                    self.content.stroke();
                }
            }
            Mark::Dots { centres, colour, radius } => {
                self.colour(*colour);
                centres.iter().filter(is_finite).for_each(|&centre| self.dot(centre, *radius));
            }
            Mark::Fill { outlines, colour } => {
                self.colour(*colour);
                if self.trace(outlines) {
                    self.content.fill_nonzero();
                }
            }
            Mark::Text { text, at, size, align, colour } if is_finite(&at) => {
                self.text(text, *at, *size, *align, *colour)
            }
            Mark::Inset { corner, picture } if is_finite(&corner) => {
                self.content.save_state().transform([1.0, 0.0, 0.0, 1.0, short(corner.x), short(corner.y)]);
                self.picture(picture);
                self.content.restore_state();
            }
            Mark::Text { .. } | Mark::Inset { .. } => {}
        }
    }

    /// Sets the colour of strokes and of fills.
    fn colour(&mut self, Colour([red, green, blue, alpha]): Colour) {
        let [red, green, blue] = [red, green, blue].map(|level| (f32::from(level) / 0.0255).round() / 1e4);
        self.opacities[usize::from(alpha)] = true;
        self.content.set_parameters(Name(format!("A{alpha}").as_bytes()));
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
    }

    /// Says whether there was anything to trace.
    fn trace(&mut self, paths: &[Path]) -> bool {
        let before = self.content.len();
        for path in paths {
            for (index, at) in path.iter().filter(is_finite).enumerate() {
                match index {
                    0 => self.content.move_to(short(at.x), short(at.y)),
                    _ => self.content.line_to(short(at.x), short(at.y)),
                };
            }
        }
        self.content.len() > before
    }

    /// Four Bézier arcs.
    fn dot(&mut self, Pixel { x, y }: Pixel, radius: f64) {
        const PULL: f64 = 0.5523;
        self.content.move_to(short(x + radius), short(y));
        for (cos, sin) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let [[x1, y1], [x2, y2], [x3, y3]] = [(1.0, PULL), (PULL, 1.0), (0.0, 1.0)].map(|(a, b)| {
                [x + radius * (a * cos - b * sin), y + radius * (a * sin + b * cos)].map(short)
            });
            self.content.cubic_to(x1, y1, x2, y2, x3, y3);
        }
        self.content.fill_nonzero();
    }

    fn text(&mut self, text: &str, at: Pixel, size: f64, align: Align, colour: Colour) {
        let Some(runs) = fonts::spell(text) else { return self.text_as_image(text, at, size, align, colour) };
        let left = at.x - align.share() * size * runs.iter().map(|run| run.width).sum::<f64>();
        self.colour(colour);
        self.content.begin_text().set_text_matrix([1.0, 0.0, 0.0, -1.0, short(left), short(at.y)]);
        for run in runs {
            self.content.set_font(font_name(run.font), short(size * run.scale));
            self.content.set_rise(short(size * run.rise)).show(Str(&run.codes));
        }
        self.content.end_text();
    }

    fn text_as_image(&mut self, text: &str, at: Pixel, size: f64, align: Align, colour: Colour) {
        let ems = [1.3 * written_width(text) + 1.0, 1.6];
        let mut patch = Picture::blank((ems[0] * IMAGE_EM).round(), ems[1] * IMAGE_EM, Colour::default());
        let anchor = Pixel { x: align.share() * patch.width, y: 1.15 * IMAGE_EM };
        patch.text(text, anchor, IMAGE_EM, align, colour);
        if let Some(raster) = (self.rasterise)(&patch) {
            let corner = at + (Pixel::default() - anchor) * (size / IMAGE_EM);
            self.image(&raster, corner, ems.map(|ems| ems * size));
        }
    }

    fn image(&mut self, raster: &Raster, corner: Pixel, [width, height]: [f64; 2]) {
        let is_opaque = raster.pixels.iter().all(|pixel| pixel[3] == 255);
        let mask = (!is_opaque).then(|| self.channels(raster, 3..4, None));
        let image = self.channels(raster, 0..3, mask);
        self.images.push(image);
        self.colour(Colour([0, 0, 0, 255]));
        self.content
            .save_state()
            .transform([width, 0.0, 0.0, -height, corner.x, corner.y + height].map(short));
        self.content.x_object(Name(format!("I{}", image.get()).as_bytes())).restore_state();
    }

    /// Writes a raster's colours, or its opacity, as an image.
    fn channels(&mut self, raster: &Raster, channels: std::ops::Range<usize>, mask: Option<Ref>) -> Ref {
        let mut samples = Vec::with_capacity(raster.pixels.len() * channels.len());
        raster.pixels.iter().for_each(|pixel| samples.extend_from_slice(&pixel[channels.clone()]));
        self.last_id = self.last_id.next();
        let packed = compress_to_vec_zlib(&samples, 4);
        let mut image = self.pdf.image_xobject(self.last_id, &packed);
        image.filter(Filter::FlateDecode);
        image.width(raster.width as i32).height(raster.height as i32).bits_per_component(8).interpolate(true);
        image.color_space_name(Name(if channels.len() == 1 { b"DeviceGray" } else { b"DeviceRGB" }));
        if let Some(mask) = mask {
            image.s_mask(mask);
        }
        self.last_id
    }
}

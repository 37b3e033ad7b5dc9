//! Links, snippets, pictures and clips of one moment of a scene.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::canvas::Canvas;
use super::refusal;
use crate::app::{ClipFrame, Gif, Snapshot};
use crate::draw::{Picture, Qr, Raster};
use crate::scene::SceneOrLecture;

#[wasm_bindgen]
pub struct Export {
    snapshot: Snapshot,
    clip: Vec<ClipFrame>,
    gif: Option<Gif>,
}

impl Export {
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, clip: Vec::new(), gif: None }
    }
}

#[wasm_bindgen]
impl Export {
    pub fn link(&self, weights: bool) -> String {
        if weights { self.snapshot.saved.link() } else { self.snapshot.saved.short_link() }
    }

    /// Why no link can restore this scene, if none can.
    #[wasm_bindgen(js_name = linkRefusal)]
    pub fn link_refusal(&self) -> Option<String> {
        let refusal = "A sampled flow is too long for a link. Share it as an HTML or JSON file.";
        matches!(&self.snapshot.saved, SceneOrLecture::Scene(scene) if scene.sampled.is_some())
            .then(|| refusal.into())
    }

    pub fn json(&self) -> String {
        self.snapshot.saved.to_json()
    }

    pub fn snippet(&self, host: &str, page: &str) -> Option<String> {
        self.snapshot.saved.snippet(host, page)
    }

    pub fn page(&self, template: &str) -> String {
        self.snapshot.saved.page(template)
    }

    /// Takes the options of `export()`, as JSON, for a picture or a clip of this width.
    pub fn choose(&mut self, options: &str, width: f64, is_clip: bool) -> Result<(), JsValue> {
        self.snapshot
            .choose(options, is_clip)
            .and_then(|()| self.snapshot.check_width(width))
            .map_err(refusal)
    }

    /// JSON of the `Choices` in www/export-choices.ts.
    pub fn choices(&self) -> String {
        self.snapshot.choices()
    }

    /// Paints a quick likeness of a picture, at `ratio` of its size.
    pub fn preview(
        &self,
        canvas: HtmlCanvasElement,
        width: f64,
        filmstrip: bool,
        ratio: f64,
    ) -> Result<(), JsValue> {
        Canvas::of(canvas)?.show(&self.snapshot.preview(width, filmstrip), ratio)
    }

    pub fn paint(&self, canvas: HtmlCanvasElement, width: f64, filmstrip: bool) -> Result<(), JsValue> {
        Canvas::of(canvas)?.show(&self.snapshot.picture(width, filmstrip), 1.0)
    }

    pub fn svg(&self, width: f64, filmstrip: bool) -> String {
        let embed = |raster: &Raster| Canvas::holding(raster).and_then(|canvas| canvas.element.to_data_url());
        self.snapshot
            .picture(width, filmstrip)
            .to_svg(self.snapshot.scene.name(), &|raster| embed(raster).unwrap_or_default())
    }

    pub fn pdf(&self, width: f64, filmstrip: bool) -> Vec<u8> {
        let rasterise = |picture: &Picture| Canvas::raster_of(picture).ok();
        self.snapshot.picture(width, filmstrip).to_pdf(self.snapshot.scene.name(), &rasterise)
    }

    /// The rows of the CSV from `start` up to `end`.
    pub fn samples(&self, start: u32, end: u32) -> String {
        self.snapshot.samples(start..end)
    }

    /// Plans a clip of so many frames a second, and says how many frames it has.
    pub fn clip(&mut self, rate: f64) -> usize {
        self.clip = self.snapshot.clip(rate);
        self.clip.len()
    }

    /// Paints a frame of that clip, on the canvas that holds the frame before it.
    #[wasm_bindgen(js_name = paintFrame)]
    pub fn paint_frame(&self, canvas: HtmlCanvasElement, width: f64, index: usize) -> Result<(), JsValue> {
        if index > 0 && self.clip[index] == self.clip[index - 1] {
            return Ok(());
        }
        Canvas::of(canvas)?.show(&self.snapshot.frame(self.clip[index], width), 1.0)
    }

    #[wasm_bindgen(js_name = addToGif)]
    pub fn add_to_gif(&mut self, canvas: HtmlCanvasElement, centiseconds: u16) -> Result<(), JsValue> {
        let canvas = Canvas::of(canvas)?;
        let gif = match &mut self.gif {
            Some(gif) => gif,
            empty => {
                let sample = Canvas::raster_of(&self.snapshot.colour_sample())?;
                let size = canvas.size().map(|side| side as u16);
                empty.insert(
                    Gif::new(size, sample.pixels.as_flattened(), self.snapshot.theme.paper)
                        .map_err(refusal)?,
                )
            }
        };
        gif.add(&canvas.rgba()?, centiseconds).map_err(refusal)
    }

    #[wasm_bindgen(js_name = finishGif)]
    pub fn finish_gif(&mut self) -> Result<Vec<u8>, JsValue> {
        self.gif.take().ok_or_else(|| refusal("The clip has no frames."))?.finish().map_err(refusal)
    }
}

/// Paints a QR code, large enough to copy onto a slide, and says whether the text fitted into one.
#[wasm_bindgen(js_name = paintQr)]
pub fn paint_qr(canvas: HtmlCanvasElement, text: &str) -> Result<bool, JsValue> {
    Qr::of(text).map_or(Ok(false), |code| Canvas::of(canvas)?.show(&code.picture(8.0), 1.0).map(|()| true))
}

//! Links, snippets, pictures and clips of one moment of a scene.

use qrcodegen::{QrCode, QrCodeEcc};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::canvas::Canvas;
use super::refusal;
use crate::app::{ClipFrame, Gif, Snapshot};
use crate::draw::Raster;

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
        if weights { self.snapshot.scene.link() } else { self.snapshot.scene.short_link() }
    }

    pub fn json(&self) -> String {
        self.snapshot.scene.to_json()
    }

    pub fn snippet(&self, host: &str, page: &str) -> Option<String> {
        self.snapshot.scene.snippet(host, page)
    }

    pub fn page(&self, template: &str) -> String {
        self.snapshot.scene.page(template)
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
                let sample = Canvas::detached()?;
                sample.show(&self.snapshot.colour_sample(), 1.0)?;
                let size = canvas.size().map(|side| side as u16);
                empty.insert(Gif::new(size, &sample.rgba()?, self.snapshot.theme.paper).map_err(refusal)?)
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
    const QUIET_ZONE: i32 = 4;
    const MODULE_PIXELS: i32 = 8;
    let Ok(code) = QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Low) else { return Ok(false) };
    let side = (code.size() + 2 * QUIET_ZONE) * MODULE_PIXELS;
    let module = |index| {
        if code
            .get_module(index % side / MODULE_PIXELS - QUIET_ZONE, index / side / MODULE_PIXELS - QUIET_ZONE)
        {
            [0, 0, 0, 255]
        } else {
            [255; 4]
        }
    };
    let raster = Raster {
        width: side as usize,
        height: side as usize,
        pixels: (0..side * side).map(module).collect(),
    };
    Canvas::of(canvas)?.put(&raster).map(|()| true)
}

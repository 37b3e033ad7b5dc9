//! Pictures, clips and samples of one moment of a scene.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::canvas::Canvas;
use super::figure::Figure;
use super::refusal;
use crate::app::{ClipFrame, Format, Gif, Preview, Snapshot};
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
    /// Takes the options of `export()`, as JSON, for a kind of picture or clip.
    pub fn choose(&mut self, kind: &str, options: &str) -> Result<(), JsValue> {
        let format = Format::named(kind).ok_or_else(|| refusal("Only a picture or a clip is drawn."))?;
        self.snapshot.choose(format, options).map_err(refusal)?;
        self.clip = format.rate().map_or(Ok(Vec::new()), |rate| self.snapshot.clip(rate)).map_err(refusal)?;
        Ok(())
    }

    /// Paints the picture, and gives the chunk that tells a PNG of it how large it is printed.
    pub fn paint(&self, canvas: HtmlCanvasElement) -> Result<Vec<u8>, JsValue> {
        let output = self.snapshot.output();
        Canvas::of(canvas)?.show(&output.picture, output.ratio())?;
        Ok(output.png_resolution())
    }

    pub fn svg(&self) -> String {
        let embed = |raster: &Raster| Canvas::holding(raster).and_then(|canvas| canvas.element.to_data_url());
        self.snapshot.output().to_svg(&|raster| embed(raster).unwrap_or_default())
    }

    /// The picture as the PDF writer takes it.
    #[wasm_bindgen(js_name = pdfPage)]
    pub fn pdf_page(&self) -> Result<Vec<u8>, JsValue> {
        Ok(self.snapshot.output().to_page(&Canvas::raster_of)?.to_bytes())
    }

    /// The rows of the CSV from `start` up to `end`.
    pub fn samples(&self, start: u32, end: u32) -> Result<String, JsValue> {
        self.snapshot.samples(start..end).map_err(refusal)
    }

    /// How many frames the clip has.
    pub fn frames(&self) -> usize {
        self.clip.len()
    }

    /// How many of them make a second.
    pub fn rate(&self) -> f64 {
        self.snapshot.options.format.rate().unwrap_or_default()
    }

    /// Paints a frame of the clip, on the canvas that holds the frame before it.
    #[wasm_bindgen(js_name = paintFrame)]
    pub fn paint_frame(&mut self, canvas: HtmlCanvasElement, index: usize) -> Result<(), JsValue> {
        if index > 0 && self.clip[index] == self.clip[index - 1] {
            return Ok(());
        }
        let width = self.snapshot.options.sheet.width;
        Canvas::of(canvas)?.show(&self.snapshot.frame(self.clip[index].clone(), width), 1.0)
    }

    #[wasm_bindgen(js_name = addToGif)]
    pub fn add_to_gif(&mut self, canvas: HtmlCanvasElement) -> Result<(), JsValue> {
        let centiseconds = (100.0 / self.rate()).round() as u16;
        let canvas = Canvas::of(canvas)?;
        let gif = match &mut self.gif {
            Some(gif) => gif,
            empty => {
                let sample = Canvas::raster_of(&self.snapshot.colour_sample(&self.clip))?;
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

#[wasm_bindgen]
impl Figure {
    pub fn export(&self) -> Export {
        Export::new(self.app.snapshot())
    }

    /// JSON of the `ExportRequest` in www/panels/share-dialog.ts.
    #[wasm_bindgen(js_name = exportRequest)]
    pub fn export_request(&self) -> String {
        self.app.export_request()
    }

    #[wasm_bindgen(js_name = sharePreview)]
    pub fn share_preview(&self) -> Result<SharePreview, JsValue> {
        self.app.share_preview().map(SharePreview).map_err(refusal)
    }
}

#[wasm_bindgen]
pub struct SharePreview(Preview);

#[wasm_bindgen]
impl SharePreview {
    pub fn remark(&self) -> String {
        self.0.remark.clone()
    }

    /// How long a clip lasts. A picture has none.
    pub fn seconds(&self) -> f64 {
        self.0.seconds()
    }

    /// Paints the picture, or the frame that is this share of the way through a clip.
    pub fn paint(&mut self, canvas: HtmlCanvasElement, share: f64) -> Result<(), JsValue> {
        const WIDTH: f64 = 960.0;
        let frame = self.0.frame(share);
        let picture = frame.as_ref().unwrap_or(&self.0.still);
        let ratio = WIDTH / picture.width.max(picture.height);
        // A whole ratio keeps the modules of a QR code sharp.
        Canvas::of(canvas)?.show(picture, if ratio > 1.0 { ratio.round() } else { ratio })
    }
}

//! A looping GIF with one palette for all frames, so that flat colours do not flicker.

use std::borrow::Cow;

use color_quant::NeuQuant;

use crate::draw::Colour;

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: NeuQuant,
    paper: [u8; 4],
    /// The palette's answer for each colour seen so far, at six bits a channel.
    known: Vec<Option<u8>>,
}

/// The paper has an entry of its own, so that the clip's ground matches a slide of that colour exactly.
const PAPER: u8 = 255;

impl Gif {
    /// `sample` is the RGBA of a few typical frames.
    pub fn new(size: [u16; 2], sample: &[u8], paper: Colour) -> Result<Self, gif::EncodingError> {
        let marked = sample.as_chunks::<4>().0.iter().filter(|&&pixel| pixel != paper.0);
        let marked: Vec<u8> = marked.chain([&paper.0]).flatten().copied().collect();
        let palette = NeuQuant::new(3, PAPER.into(), &marked);
        let colours = [&palette.color_map_rgb(), &paper.0[..3]].concat();
        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &colours)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, size, palette, paper: paper.0, known: vec![None; 1 << 18] })
    }

    pub fn add(&mut self, rgba: &[u8], centiseconds: u16) -> Result<(), gif::EncodingError> {
        let index = |pixel: &[u8; 4]| {
            let key = pixel[..3].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2));
            if *pixel == self.paper {
                PAPER
            } else {
                *self.known[key].get_or_insert_with(|| self.palette.index_of(pixel) as u8)
            }
        };
        let (buffer, [width, height]) =
            (Cow::Owned(rgba.as_chunks().0.iter().map(index).collect()), self.size);
        self.encoder.write_frame(&gif::Frame {
            delay: centiseconds,
            width,
            height,
            buffer,
            ..Default::default()
        })
    }

    pub fn finish(self) -> Result<Vec<u8>, gif::EncodingError> {
        self.encoder.into_inner()
    }
}

//! A looping GIF with one palette for all frames, so that flat colours do not flicker.
//!
//! A frame holds only the rectangle in which the picture has changed, and is clear wherever what is on show will do.
//! A frame that changes nothing lengthens the one before it. Where several entries will do for a pixel, it takes one
//! that continues a string which the compressor already knows.

use std::borrow::Cow;
use std::ops::Range;

use color_quant::NeuQuant;

use crate::draw::Colour;

/// The paper has an entry of its own, so that the clip's ground matches a slide of that colour exactly.
const PAPER: u8 = 254;
/// The entry that leaves a pixel as it was.
const KEPT: u8 = 255;
/// How much further from a pixel's colour than the nearest entry another may be, in levels summed over the channels.
const TOLERANCE: u32 = 14;

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: NeuQuant,
    colours: Vec<[u8; 3]>,
    paper: [u8; 4],
    /// The palette's answer for each colour seen so far, at six bits a channel.
    known: Vec<Option<u8>>,
    /// The entry that a viewer sees at each pixel, or [`KEPT`] before the first frame.
    shown: Vec<u8>,
    /// The latest frame, which is not written until its length is known.
    latest: Option<gif::Frame<'static>>,
}

impl Gif {
    /// `sample` is the RGBA of a few typical frames.
    pub fn new(size: [u16; 2], sample: &[u8], paper: Colour) -> Result<Self, gif::EncodingError> {
        let marked = sample.as_chunks::<4>().0.iter().filter(|&&pixel| pixel != paper.0);
        let marked: Vec<u8> = marked.chain([&paper.0]).flatten().copied().collect();
        let palette = NeuQuant::new(3, PAPER.into(), &marked);
        let colours = [&palette.color_map_rgb(), &paper.0[..3], &paper.0[..3]].concat();
        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &colours)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            size,
            palette,
            colours: colours.as_chunks().0.to_vec(),
            paper: paper.0,
            known: vec![None; 1 << 18],
            shown: vec![KEPT; usize::from(size[0]) * usize::from(size[1])],
            latest: None,
        })
    }

    pub fn add(&mut self, rgba: &[u8], centiseconds: u16) -> Result<(), gif::EncodingError> {
        let pixels = rgba.as_chunks().0;
        let plain: Vec<u8> =
            (0..pixels.len()).map(|index| self.plain_entry(&pixels[index], self.shown[index])).collect();
        if let Some([columns, rows]) = changed_part(&plain, self.size[0].into()) {
            let (mut strings, mut entries) = (Strings::default(), Vec::new());
            let width = usize::from(self.size[0]);
            for index in rows.clone().flat_map(|row| columns.clone().map(move |column| row * width + column))
            {
                let (pixel, shown) = (&pixels[index], self.shown[index]);
                let allowed = self.allowed_error(pixel);
                // Keeping a pixel costs least, even beside an exact entry, since its strings grow longest.
                let cost = |entry: u8| match entry {
                    KEPT => (plain[index] == KEPT).then_some(0),
                    _ => Some(self.error(entry, pixel))
                        .filter(|&error| error <= allowed)
                        .map(|error| error + 1),
                };
                let entry = strings.extend(&cost, plain[index]);
                self.shown[index] = if entry == KEPT { shown } else { entry };
                entries.push(entry);
            }
            let frame = gif::Frame {
                left: columns.start as u16,
                top: rows.start as u16,
                width: columns.len() as u16,
                height: rows.len() as u16,
                transparent: Some(KEPT),
                dispose: gif::DisposalMethod::Keep,
                buffer: Cow::Owned(entries),
                ..Default::default()
            };
            self.write_latest()?;
            self.latest = Some(frame);
        }
        if let Some(latest) = &mut self.latest {
            latest.delay = latest.delay.saturating_add(centiseconds);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, gif::EncodingError> {
        self.write_latest()?;
        self.encoder.into_inner()
    }

    fn write_latest(&mut self) -> Result<(), gif::EncodingError> {
        self.latest.take().map_or(Ok(()), |frame| self.encoder.write_frame(&frame))
    }

    fn nearest(&mut self, pixel: &[u8; 4]) -> u8 {
        if *pixel == self.paper {
            return PAPER;
        }
        let key = pixel[..3].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2));
        *self.known[key].get_or_insert_with(|| self.palette.index_of(pixel) as u8)
    }

    fn error(&self, entry: u8, pixel: &[u8; 4]) -> u32 {
        let colour = self.colours[usize::from(entry)];
        (0..3).map(|channel| u32::from(colour[channel].abs_diff(pixel[channel]))).sum()
    }

    /// The paper is always exact, so that nothing leaves a trail on it.
    fn allowed_error(&mut self, pixel: &[u8; 4]) -> u32 {
        let nearest = self.nearest(pixel);
        if nearest == PAPER { 0 } else { self.error(nearest, pixel) + TOLERANCE }
    }

    /// [`KEPT`] if the entry that is shown will do for a pixel, and otherwise the nearest.
    fn plain_entry(&mut self, pixel: &[u8; 4], shown: u8) -> u8 {
        if shown != KEPT && self.error(shown, pixel) <= self.allowed_error(pixel) {
            KEPT
        } else {
            self.nearest(pixel)
        }
    }
}

/// The columns and rows of the least rectangle that holds every entry but [`KEPT`]. `None` if there is no other.
fn changed_part(entries: &[u8], width: usize) -> Option<[Range<usize>; 2]> {
    let is_new = |entry: &u8| *entry != KEPT;
    let (top, bottom) = (entries.iter().position(is_new)? / width, entries.iter().rposition(is_new)? / width);
    let rows = entries[top * width..(bottom + 1) * width].chunks(width);
    let left = rows.clone().filter_map(|row| row.iter().position(is_new)).min()?;
    let right = rows.filter_map(|row| row.iter().rposition(is_new)).max()?;
    Some([left..right + 1, top..bottom + 1])
}

/// The strings that LZW will have learnt from a frame's entries so far. It only guides the choice of entries: were it
/// to fall out of step with the encoder, the file would be larger but still right.
#[derive(Default)]
struct Strings {
    /// For each code, the entries that continue its string, with their own codes.
    children: Vec<Vec<(u8, usize)>>,
    /// The code of the string that is being matched.
    current: Option<usize>,
}

impl Strings {
    /// One for each entry, and two that control the stream.
    const FIRST_CODES: usize = 258;
    const MAX_CODES: usize = 4096;

    /// The entry of least cost that continues the present string. If none is allowed, `plain` starts the next.
    fn extend(&mut self, cost: &dyn Fn(u8) -> Option<u32>, plain: u8) -> u8 {
        if let Some(current) = self.current {
            let allowed =
                self.children[current].iter().filter_map(|&(entry, code)| Some((cost(entry)?, entry, code)));
            if let Some((_, entry, code)) = allowed.min() {
                self.current = Some(code);
                return entry;
            }
            let code = self.children.len();
            self.children[current].push((plain, code));
            self.children.push(Vec::new());
        }
        if self.current.is_none() || self.children.len() > Self::MAX_CODES {
            self.children = vec![Vec::new(); Self::FIRST_CODES];
        }
        self.current = Some(plain.into());
        plain
    }
}

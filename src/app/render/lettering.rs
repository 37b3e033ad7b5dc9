//! The words of an exported picture. On the page these are markup, over and around the stage.

use crate::draw::{Align, Camera, Picture, Pixel, Theme, Trace, signed, text_width};
use crate::exhibit::Metric;

/// How many narrow letters a line of a title holds.
const TITLE_ROOM: usize = 58;

/// What stands in the corners of the stage.
pub struct Lettering<'a> {
    pub caption: String,
    pub explanation: String,
    pub score: Option<&'a Metric>,
    pub legend: Option<String>,
    pub probe: Option<Trace>,
}

impl Lettering<'_> {
    pub fn write(&self, stage: &mut Picture, em: f64, theme: &Theme) {
        let (left, right) = (0.7 * em, stage.width - 0.7 * em);
        let heading = match self.explanation.as_str() {
            "" => self.caption.clone(),
            explanation => format!("{}: {explanation}", self.caption.split(':').next().unwrap_or_default()),
        };
        let score = self.score.map_or(String::new(), |score| format!("{} {}", score.label, score.reading));
        let size = (1.3 * em).min((right - left) / (text_width(&heading) + text_width(&score) + 1.0));
        for (words, x, align) in [(&heading, left, Align::Start), (&score, right, Align::End)] {
            stage.text(words, Pixel { x, y: 1.7 * em }, size, align, theme.ink);
        }
        if let Some(legend) = &self.legend {
            let size = em.min((right - left) / text_width(legend));
            stage.text(
                legend,
                Pixel { x: left, y: stage.height - 0.6 * em },
                size,
                Align::Start,
                theme.muted,
            );
        }
        let sums = self.probe.iter().flat_map(|trace| {
            let log_model = trace.log_base - trace.log_det();
            [
                ("log base(z)", trace.log_base),
                ("sum of log |det|", trace.log_det()),
                ("log model(x)", log_model),
            ]
        });
        for (row, (name, value)) in sums.enumerate() {
            let at = Pixel { x: right, y: (3.6 + 1.4 * row as f64) * em };
            stage.label(&format!("{name} = {}", signed(value)), at, em, Align::End, theme.ink);
        }
    }
}

/// The font size of a title, for a picture of this width.
fn title_size(width: f64) -> f64 {
    20.0 * Camera::new(width, width * 9.0 / 16.0).pen()
}

/// Writes a title at the top of a picture, and gives the height that it takes. A long one is written smaller.
pub fn write_title(picture: &mut Picture, title: &str, theme: &Theme) -> f64 {
    let lines = wrapped(title);
    let size = title_size(picture.width) / (lines.len() as f64).max(1.0).powf(0.3);
    for (row, line) in lines.iter().enumerate() {
        let at = Pixel { x: 0.55 * title_size(picture.width), y: (1.35 + 1.25 * row as f64) * size };
        picture.text(line, at, size, Align::Start, theme.ink);
    }
    if lines.is_empty() {
        0.0
    } else {
        ((0.4 + 1.25 * lines.len() as f64) * size).min(picture.height / 2.0).round()
    }
}

/// A filmstrip with its title above it and the legend of its tiles below.
pub fn around_filmstrip(strip: Picture, title: &str, legend: Option<String>, theme: &Theme) -> Picture {
    let size = 0.75 * title_size(strip.width);
    let mut page = Picture::blank(strip.width, f64::INFINITY, theme.paper);
    let top = write_title(&mut page, title, theme);
    page.height = (top + strip.height + if legend.is_some() { 1.8 * size } else { 0.0 }).ceil();
    page.inset(0.0, top, strip);
    if let Some(legend) = legend {
        page.text(
            legend,
            Pixel { x: 0.4 * size, y: page.height - 0.55 * size },
            size,
            Align::Start,
            theme.muted,
        );
    }
    page
}

/// A title in lines, broken at a space where there is one. Capitals and East Asian letters count double.
fn wrapped(title: &str) -> Vec<String> {
    let room = |line: &str| -> usize {
        line.chars().map(|letter| 1 + usize::from(letter.is_ascii_uppercase() || letter >= '\u{2e80}')).sum()
    };
    let (mut lines, mut line) = (Vec::new(), String::new());
    for letter in title.trim().chars() {
        line.push(letter);
        if room(&line) > TITLE_ROOM {
            let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
            lines.push(std::mem::replace(&mut line, rest));
        }
    }
    lines.extend(Some(line).filter(|line| !line.is_empty()));
    lines
}

//! Charts, drawn by plotters: on a canvas of their own in the panel, or into a picture on the stage.

mod axis;
mod backend;
mod panel;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub use axis::{Axis, power_of_ten};

use super::picture::text_width;
use super::{Colour, Theme};

pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    /// A line with a dot at each point.
    Marked,
    /// Large dots alone, for where a slider stands.
    Dots,
    Dashed,
    /// The points go round an area, which is tinted.
    Band,
}

#[derive(Clone, PartialEq)]
pub struct Series {
    /// In the legend above the chart, unless it is empty.
    pub label: String,
    pub style: Style,
    pub colour: Colour,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, PartialEq)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Top, bottom, left and right, in ems.
    margins: [f64; 4],
}

impl Chart {
    /// A chart for the stage, with room for a legend and the name of its horizontal axis.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, series: Vec::new(), margins: [1.8, 2.9, 3.3, 1.2] }
    }

    pub fn with(mut self, label: &str, style: Style, colour: Colour, points: Vec<(f64, f64)>) -> Self {
        self.series.push(Series { label: label.into(), style, colour, points });
        self
    }

    /// `em` is the size of lettering in the backend's pixels: plotters knows nothing of pixel ratios.
    pub fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>, theme: &Theme, em: f64) -> Drawn<B> {
        let ems = |count: f64| (count * em).round().max(1.0) as u32;
        let paint = |Colour([red, green, blue, _])| RGBColor(red, green, blue);
        let [top, bottom, left, right] = self.margins.map(ems);
        let plot = area.margin(top, bottom, left, right);
        let chart = ChartBuilder::on(&plot).build_cartesian_2d(0.0..1.0, 0.0..1.0)?;
        let stroke = |points: &[(f64, f64)], style: ShapeStyle| {
            chart.plotting_area().draw(&PathElement::new(points, style))
        };
        // At a place on the chart, and then so many ems to the right and down.
        let write = |text: &str, at: (f64, f64), [right, down]: [f64; 2], anchor: HPos, colour: Colour| {
            // Naming the font in a string would link Unicode's case tables.
            let style = FontDesc::new(FontFamily::SansSerif, em, FontStyle::Normal).color(&paint(colour));
            let (x, y) = chart.backend_coord(&at);
            let at = (x + (right * em) as i32, y + (down * em) as i32);
            area.draw_text(text, &style.pos(Pos::new(anchor, VPos::Center)), at)
        };

        let rule = paint(theme.muted).mix(0.3).stroke_width(ems(0.06));
        for (x, text) in self.x.ticks.iter().map(|(at, text)| (self.x.share(*at), text)) {
            stroke(&[(x, 0.0), (x, 1.0)], rule)?;
            write(text, (x, 0.0), [0.0, 0.85], HPos::Center, theme.muted)?;
        }
        for (y, text) in self.y.ticks.iter().map(|(at, text)| (self.y.share(*at), text)) {
            stroke(&[(0.0, y), (1.0, y)], rule)?;
            write(text, (0.0, y), [-0.3, 0.0], HPos::Right, theme.muted)?;
        }
        write(self.x.name, (0.5, 0.0), [0.0, 2.1], HPos::Center, theme.muted)?;

        let mut indent = 0.0;
        for Series { label, style, colour, points } in &self.series {
            let points: Vec<_> = points.iter().map(|&(x, y)| (self.x.share(x), self.y.share(y))).collect();
            let line = paint(*colour).stroke_width(ems(0.15));
            match style {
                Style::Line | Style::Marked => stroke(&points, line)?,
                Style::Dashed => dashes(&points).iter().try_for_each(|dash| stroke(dash, line))?,
                Style::Band => {
                    chart.plotting_area().draw(&Polygon::new(&*points, paint(*colour).mix(0.25)))?
                }
                Style::Dots => {}
            }
            for &centre in points.iter().filter(|_| matches!(style, Style::Marked | Style::Dots)) {
                let radius = ems(if *style == Style::Dots { 0.42 } else { 0.22 });
                chart.plotting_area().draw(&Circle::new(centre, radius, paint(*colour).filled()))?;
            }
            if !label.is_empty() {
                // The mark tells lines apart where their colours do not.
                let mark = match style {
                    Style::Dashed => "╌",
                    Style::Line | Style::Band => "━",
                    Style::Marked | Style::Dots => "●",
                };
                write(&format!("{mark} {label}"), (0.0, 1.0), [indent - 2.0, -1.0], HPos::Left, *colour)?;
                indent += text_width(label) + 1.6;
            }
        }
        area.present()
    }
}

/// The pieces of a dashed line, each a fortieth of the chart long or so.
fn dashes(points: &[(f64, f64)]) -> Vec<[(f64, f64); 2]> {
    let mut dashes = Vec::new();
    for (&(x, y), &(to_x, to_y)) in points.iter().zip(points.iter().skip(1)) {
        let count = (((to_x - x).abs() + (to_y - y).abs()) * 24.0).ceil().max(1.0);
        let at = |along: f64| (x + (to_x - x) * along / count, y + (to_y - y) * along / count);
        dashes.extend((0..count as u32).map(f64::from).map(|dash| [at(dash), at(dash + 0.6)]));
    }
    dashes
}

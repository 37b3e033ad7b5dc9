//! The figure's canvases: their sizes, their colours, and putting each frame's pictures on them.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use super::canvas::Canvas;
use super::panels::Panels;
use crate::app::{Sizes, Update};
use crate::draw::{Colour, Theme};
use crate::scene::presets;

/// A figure that is not laid out is drawn at this size, so that it has a picture to show or print.
const UNSEEN_STAGE: [f64; 2] = [960.0, 540.0];
/// Browsers refuse canvases much wider than this.
const WIDEST: f64 = 5120.0;

pub struct Surfaces {
    stage: Canvas,
    chart: Canvas,
    preset_icons: Vec<Canvas>,
    stills: Vec<Canvas>,
    stills_markup: String,
    film: Element,
    scrubber: Element,
    film_width: f64,
    /// The width of all the stills. It is read with the other sizes, since reading it after a change forces a layout.
    reel_width: f64,
    /// The position last marked, and the strip's width then.
    marked: [f64; 2],
    ratio: f64,
    em: f64,
}

fn style(element: &Element, property: &str) -> String {
    let style = web_sys::window().and_then(|window| window.get_computed_style(element).ok().flatten());
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}

/// Reads `color(srgb r g b)` or `color(srgb r g b / a)`. Painting the colour and reading the pixel back would give
/// noise in a browser that resists fingerprinting.
fn parse_srgb(computed: &str) -> Option<Colour> {
    let channels = computed.strip_prefix("color(srgb ")?.strip_suffix(')')?;
    let mut rgba = [u8::MAX; 4];
    for (byte, share) in rgba.iter_mut().zip(channels.split_whitespace().filter(|&word| word != "/")) {
        // A channel may be `none`, which means zero. The cast clamps a colour outside the gamut.
        *byte = (share.parse().unwrap_or(0.0_f64) * 255.0).round() as u8;
    }
    Some(Colour(rgba))
}

fn canvases(panels: &Panels, selector: &str) -> Result<Vec<Canvas>, JsValue> {
    panels.all(selector)?.into_iter().map(|element| Canvas::of(element.unchecked_into())).collect()
}

impl Surfaces {
    pub fn new(panels: &Panels) -> Result<Self, JsValue> {
        let button = |name: &str| {
            format!(
                "<button data-do=preset value={name} title={name} aria-label={name}><canvas></canvas></button>"
            )
        };
        let buttons: String = presets().iter().map(|preset| button(&preset.name)).collect();
        panels.part::<Element>("presets")?.set_inner_html(&buttons);
        let canvas = |name: &str| Canvas::of(panels.part(name)?);
        Ok(Self {
            stage: canvas("stage")?,
            chart: canvas("progress")?,
            preset_icons: canvases(panels, "[data-part=presets] canvas")?,
            stills: Vec::new(),
            stills_markup: String::new(),
            film: panels.part("film")?,
            scrubber: panels.part("scrubber")?,
            film_width: 0.0,
            reel_width: 0.0,
            marked: [f64::NAN; 2],
            ratio: 1.0,
            em: 14.0,
        })
    }

    /// The style sheet gives each role's colour to a swatch, where the browser resolves it.
    pub fn theme(swatches: &Element) -> Theme {
        Theme::from_roles(|role| {
            let swatch = swatches.query_selector(&format!("[data-role={role}]")).ok().flatten();
            swatch.and_then(|swatch| parse_srgb(&style(&swatch, "background-color"))).unwrap_or_default()
        })
    }

    /// Gives the filmstrip these stills, and says whether that was a change.
    pub fn label_stills(&mut self, panels: &Panels, stills: &[(f64, &str)]) -> Result<bool, JsValue> {
        let still = |(_, label): &(f64, &str)| format!("<div><canvas></canvas><span>{label}</span></div>");
        let (markup, count) = (stills.iter().map(still).collect::<String>(), stills.len());
        if markup == self.stills_markup {
            return Ok(false);
        }
        panels.part::<Element>("stills")?.set_inner_html(&markup);
        self.stills_markup = markup;
        self.film.unchecked_ref::<HtmlElement>().style().set_property("--stills", &count.to_string())?;
        self.scrubber.set_attribute("max", &(count - 1).to_string())?;
        self.stills = canvases(panels, "[data-part=stills] canvas")?;
        self.marked = [f64::NAN; 2];
        Ok(true)
    }

    /// `pixel_ratio` is device pixels to one pixel of the viewport; a host's CSS scale or zoom comes on top.
    pub fn measure(&mut self, pixel_ratio: f64) -> Sizes {
        let width =
            |canvas: Option<&Canvas>| canvas.map_or(0.0, |canvas| canvas.element.client_width().into());
        let stage = &self.stage.element;
        let (size, scale) = match [stage.client_width(), stage.client_height()].map(f64::from) {
            [0.0, _] | [_, 0.0] => (UNSEEN_STAGE, 1.0),
            size => (size, stage.get_bounding_client_rect().width() / size[0]),
        };
        // Layout rounds sizes, which is no reason to resample.
        let scale = ((scale * 50.0).round() / 50.0).max(0.25);
        self.ratio = (pixel_ratio * scale).min(WIDEST / size[0]);
        self.film_width = self.film.client_width().into();
        self.reel_width = self.film.scroll_width().into();
        self.em = style(&self.chart.element, "font-size").trim_end_matches("px").parse().unwrap_or(self.em);
        Sizes {
            stage: size,
            still: width(self.stills.first()),
            preset_icon: width(self.preset_icons.first()),
            chart: self.chart.element.client_height().into(),
            ratio: self.ratio,
        }
    }

    pub fn paint(&self, update: &Update, theme: &Theme) -> Result<(), JsValue> {
        let stills = update.stills.iter().map(|(index, picture)| (&self.stills[*index], picture));
        if let Some(picture) = &update.stage {
            self.stage.show(picture, update.stage_ratio)?;
        }
        for (canvas, picture) in stills.chain(self.preset_icons.iter().zip(&update.preset_icons)) {
            canvas.show(picture, self.ratio)?;
        }
        update.chart.as_ref().map_or(Ok(()), |chart| self.chart.chart(chart, theme, self.em, self.ratio))
    }

    /// Moves the filmstrip's marker, and scrolls a long strip to keep it in sight.
    pub fn mark(&mut self, position: f64) -> Result<(), JsValue> {
        // A strip that was out of sight could not be scrolled, so a new width counts as a move.
        let place = [position, self.film_width];
        if std::mem::replace(&mut self.marked, place) == place {
            return Ok(());
        }
        Reflect::set(&self.scrubber, &"value".into(), &position.into())?;
        if self.reel_width <= self.film_width {
            return Ok(());
        }
        let pitch = self.reel_width / self.stills.len() as f64;
        let least = (position + 1.5) * pitch - self.film_width;
        self.film.set_scroll_left(
            f64::from(self.film.scroll_left()).max(least).min((position - 0.5) * pitch) as i32,
        );
        Ok(())
    }
}

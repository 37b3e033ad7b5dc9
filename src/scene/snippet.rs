//! A scene as text to paste into a page or a deck, or as a page of its own.

use super::{Lecture, Scene, SceneOrLecture};

/// Makes text safe between tags and in quoted attributes, in HTML, SVG and Markdown alike.
pub fn escape_markup(text: &str) -> String {
    let escape = |letter: char| match letter {
        // XML cannot hold most control characters, and a line break would end a block of Markdown.
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => " ".into(),
        '&' | '<' | '>' | '"' | '\'' | '{' | '}' | '`' | '\\' | '$' => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Scene {
    /// The title, or a description if it has none.
    pub fn name(&self) -> &str {
        if self.title.trim().is_empty() { "Warpweft: a coupling flow" } else { &self.title }
    }
}

impl SceneOrLecture {
    /// What to paste for this kind of host, given the address of a copy of the page.
    pub fn snippet(&self, host: &str, page: &str) -> Option<String> {
        let (title, link) = (escape_markup(self.name()), self.link());
        let script =
            escape_markup(&format!("{}warpweft.js", &page[..page.rfind('/').map_or(0, |slash| slash + 1)]));
        // Quarto's decks are reveal.js too. The parameter makes the figure wait for its slide.
        let deck = if matches!(host, "reveal" | "quarto") { "&deck=reveal" } else { "" };
        let address = format!("{}?controls=minimal{deck}{link}", escape_markup(page));
        let iframe = |more: &str| {
            format!("<iframe src=\"{address}\" title=\"{title}\" allow=\"fullscreen\" {more}></iframe>")
        };
        let sized =
            |width: u32, height: u32| format!("width=\"{width}\" height=\"{height}\" frameborder=\"0\"");
        let element = |more: &str| {
            format!(
                "<script src=\"{script}\"></script>\n<warp-weft scene=\"{link}\" controls=\"minimal\" title=\"{title}\"{more}></warp-weft>"
            )
        };
        Some(match host {
            // The height is fixed because Canvas LMS strips `aspect-ratio` from a style.
            "iframe" => iframe(&(sized(960, 540) + " style=\"width: 100%\"")),
            "element" => element(""),
            "reveal" => format!("<section>\n  {}\n</section>", iframe(&sized(960, 540))),
            // Without `data-external`, `embed-resources` would copy the page in and lose the scene.
            "quarto" => {
                format!("```{{=html}}\n{}\n```", iframe(&(sized(1000, 562) + " data-external=\"1\"")))
            }
            // Slidev exports a slide with no print event, so the frame's name tells it.
            "slidev" => {
                let is_export = "$nav.isPrintMode || $router.currentRoute.value.name == 'print'";
                iframe(&format!("class=\"w-full h-100 border-0\" :name=\"{is_export} ? 'deck=print' : ''\""))
            }
            // Marp's pictures of its slides would leave a frame from another origin blank.
            "marp" => element(" style=\"height: 500px\""),
            _ => return None,
        })
    }

    /// `template` with its title and its scene filled in.
    pub fn page(&self, template: &str) -> String {
        template
            .replacen("<warp-weft ", &format!("<warp-weft scene=\"{}\" ", escape_markup(&self.to_json())), 1)
            .replacen("<title>Warpweft<", &format!("<title>{}<", escape_markup(self.name())), 1)
    }
}

impl Lecture {
    /// The sections of a reveal.js deck, one for each step.
    pub fn slides(&self) -> String {
        let slide = |place: usize| {
            let scene = escape_markup(&self.excerpt(place).to_json());
            format!(
                "<section><warp-weft controls=\"minimal\" theme=\"light\" scene=\"{scene}\"></warp-weft></section>\n"
            )
        };
        (0..self.steps.len()).map(slide).collect()
    }
}

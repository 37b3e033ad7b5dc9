//! A scene as text to paste into a page or a deck, or as a page of its own.

use std::sync::Arc;

use super::{SavedLecture, SavedScene, SceneOrLecture};
use crate::flow::is_default;
use crate::scene::{Lecture, Step};

/// Follows a frame in a reveal.js deck. The speaker view tells a frame from another origin nothing, so there this
/// script says when its slide is showing, and offers it the clicker's keys. `Deck` in www/hosts/deck.ts is the other end.
const SPEAKER_RELAY: &str = concat!(
    "<script>/* Passes the clicker to the figure in the speaker view. */ (frame => {",
    " if (!/receiver.*postMessageEvents/.test(location.search)) return;",
    " let ready;",
    " const shown = () => ready && !frame.closest('.slides section:not(.present), .overview, .paused'),",
    " tell = key => frame.contentWindow.postMessage({ speakerView: !!shown(), key }, '*'),",
    " offer = (event, key) => shown() && /^(3[34789]|40)$/.test(key) && (event.stopImmediatePropagation(), tell(+key));",
    " for (const type of ['ready', 'slidechanged', 'overviewhidden', 'resumed']) addEventListener(type, () => tell());",
    " addEventListener('keydown', event => offer(event, event.keyCode), true);",
    " addEventListener('message', event => event.source == parent",
    " ? offer(event, /triggerKey\\D*(\\d+)/.exec(event.data)?.[1])",
    " : event.source == frame.contentWindow && /^warpweft:/.test(event.data)",
    " && (ready = event.data == 'warpweft:listening', tell()), true);",
    " })(document.currentScript.previousElementSibling)</script>",
);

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

/// What a page or a picture of a scene with this title is called.
pub fn scene_name(title: &str) -> &str {
    if title.trim().is_empty() { "Warpweft: a coupling flow" } else { title }
}

impl SavedScene {
    /// What a list of scenes calls it: its title, or else its target.
    pub fn description(&self) -> String {
        match (self.target.preset(), &self.target.shapes[..]) {
            _ if !self.title.trim().is_empty() => self.title.clone(),
            _ if self.sampled.is_some() => "A sampled flow".into(),
            (Some(preset), _) => format!("The preset “{preset}”"),
            (None, [shape]) => format!("A target of one {}", shape.noun()),
            (None, shapes) => format!("A target of {} shapes", shapes.len()),
        }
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
            "reveal" => format!("<section>\n  {}\n  {SPEAKER_RELAY}\n</section>", iframe(&sized(960, 540))),
            // Without `data-external`, `embed-resources` would copy the page in and lose the scene.
            "quarto" => {
                format!(
                    "```{{=html}}\n{}\n{SPEAKER_RELAY}\n```",
                    iframe(&(sized(1000, 562) + " data-external=\"1\""))
                )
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
        // As JSON, trained weights would take the page past the limit of a data URL.
        let scene = match self {
            Self::Scene(scene) if scene.weights.is_some() && scene.sampled.is_none() => scene.exact_link(),
            _ => self.to_json(),
        };
        template
            .replacen("<warp-weft ", &format!("<warp-weft scene=\"{}\" ", escape_markup(&scene)), 1)
            .replacen("<title>Warpweft<", &format!("<title>{}<", escape_markup(self.name())), 1)
    }
}

impl SavedLecture {
    /// The sections of a reveal.js deck, one for each step.
    pub fn slides(&self) -> String {
        let section = |index: usize| {
            let scene = escape_markup(&self.slide(index).to_json());
            format!(
                "<section><warp-weft controls=\"minimal\" theme=\"light\" scene=\"{scene}\"></warp-weft></section>\n"
            )
        };
        (0..self.lecture.steps.len()).map(section).collect()
    }

    /// The lecture that these slides were made from, or `None` if they are not the slides of one.
    pub fn of_slides(slides: &[String]) -> Option<Self> {
        let mut whole: Option<Self> = None;
        for (number, text) in (1..).zip(slides) {
            let Ok(SceneOrLecture::Lecture(slide @ Self { slide: true, .. })) = SceneOrLecture::open(text)
            else {
                return None;
            };
            let mut step = Step::clone(&slide.lecture.steps[slide.step]);
            if step.title == format!("Step {number}") {
                step.title.clear();
            }
            let whole = whole.get_or_insert_with(|| {
                Lecture { steps: Vec::new(), definitions: None, ..slide.lecture }.into()
            });
            whole.lecture.steps.push(Arc::new(step));
            whole.work.extend(slide.work);
        }
        whole
    }

    /// One step as a slide. An exercise takes the others along, since a hand-in holds them all.
    pub fn slide(&self, index: usize) -> Self {
        let steps = &self.lecture.steps;
        let is_kept = |&other: &usize| other == index || steps[index].goal.and(steps[other].goal).is_some();
        let kept: Vec<usize> = (0..steps.len()).filter(is_kept).collect();
        // A step without a title is called by its number in the whole lecture.
        let titled = |&index: &usize| {
            Arc::new(Step { title: self.lecture.heading(index), ..Step::clone(&steps[index]) })
        };
        let mut slide =
            Self { step: kept.partition_point(|&other| other < index), slide: true, ..self.clone() };
        slide.lecture.steps = kept.iter().map(titled).collect();
        slide.lecture.definitions =
            Some(self.lecture.definitions_at(index)).filter(|definitions| !is_default(definitions));
        slide.work.retain(|id, _| slide.lecture.step(id).is_some());
        slide
    }
}

//! A step's text as HTML: Markdown, with LaTeX as MathML and places for live values.
//! docs/reference/markdown.md describes it.
//!
//! The text may come from anyone. Raw HTML stays text, no picture is fetched, and a link leads only to the web or to
//! a step.

mod comments;
mod definitions;
mod dialect;
mod lifted;
mod macros;
pub(super) mod scan;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream, html};

pub use comments::{comments, without_comments};
pub use definitions::Definitions;
use lifted::Lifted;

use super::{Pictures, escape_markup};

/// How deep quotations, lists and emphasis may lie within each other.
const MAX_DEPTH: usize = 30;
const OPTIONS: Options = Options::ENABLE_STRIKETHROUGH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);
/// The tag around the cause of anything that is not understood.
const CAUSE: &str = "<small class=\"cause\">";

/// What a text can name in double braces, each with the name under which the panels show it.
const LIVE_VALUES: [(&str, &str); 6] = [
    ("kl", "kl"),
    ("steps", "all-steps"),
    ("layers", "couplings"),
    ("log-base", "log-base"),
    ("log-det", "log-det"),
    ("log-density", "log-model"),
];

/// What the text needs to know of its surroundings.
pub struct Surroundings<'a> {
    /// Whether a link to the step of this name would lead anywhere.
    pub has_step: &'a dyn Fn(&str) -> bool,
    /// The first content of a live value's place, by the panels' name for it.
    pub value: &'a dyn Fn(&str) -> String,
    /// The macros and the numbers of equations, as they stand where the text begins.
    pub definitions: &'a Definitions,
    pub pictures: &'a Pictures,
}

pub fn to_html(text: &str, surroundings: &Surroundings) -> String {
    let text = without_comments(text);
    let mut lifted = Lifted::new(&text, surroundings.definitions);
    let markdown = std::mem::take(&mut lifted.markdown);
    let events = Vec::from_iter(TextMergeStream::new(Parser::new_ext(&markdown, OPTIONS)));
    let depths = events.iter().scan(0, |depth, event| {
        *depth += usize::from(matches!(event, Event::Start(_)));
        *depth -= usize::from(matches!(event, Event::End(_)));
        Some(*depth)
    });
    if depths.max() > Some(MAX_DEPTH) {
        return fault(&text, &format!("Lists, quotations and callouts may lie {MAX_DEPTH} deep."));
    }
    let mut writer =
        Writer { surroundings, lifted, footnotes: Vec::new(), link_ends: Vec::new(), pictures: 0 };
    let (mut events, mut whole) = (events.into_iter(), String::new());
    html::push_html(&mut whole, std::iter::from_fn(|| Some(writer.safe(events.next()?, &mut events))));
    // A paragraph that only defines macros leaves nothing to show.
    whole.split_inclusive("</p>\n").filter(|part| !is_blank_paragraph(part)).collect()
}

fn is_blank_paragraph(html: &str) -> bool {
    html.strip_prefix("<p>")
        .and_then(|rest| rest.strip_suffix("</p>\n"))
        .is_some_and(|inner| inner.trim().is_empty())
}

/// Whether HTML from [`to_html`] holds anything that was not understood.
pub fn has_fault(html: &str) -> bool {
    html.contains(CAUSE)
}

/// Something that is not understood, as it was typed, with the cause.
fn fault(typed: &str, cause: &str) -> String {
    let typed = Vec::from_iter(typed.lines().map(escape_markup)).join("\n");
    format!("<span class=\"bad-formula\"><code>{typed}</code> {CAUSE}{}</small></span>", escape_markup(cause))
}

/// A word for the author alone, beside something that the class can read as it is.
fn remark(cause: &str) -> String {
    format!("<span class=\"for-author\"> {CAUSE}{cause}</small></span>")
}

/// Turns Markdown's events into ones that are safe to write as HTML.
struct Writer<'a> {
    surroundings: &'a Surroundings<'a>,
    lifted: Lifted<'a>,
    /// The names of the footnotes, in the order of their numbers.
    footnotes: Vec<String>,
    /// What closes each link that is open.
    link_ends: Vec<String>,
    /// How many pictures have been shown.
    pictures: usize,
}

impl Writer<'_> {
    /// It takes from `rest` the content of anything that it writes whole.
    fn safe<'e>(&mut self, event: Event<'e>, rest: &mut impl Iterator<Item = Event<'e>>) -> Event<'e> {
        const RAW: &str = "HTML is shown as text.";
        let surroundings = self.surroundings;
        let html = match event {
            Event::Text(words) => self.lifted.as_html(&words, |plain| with_live_values(plain, surroundings)),
            Event::Code(code) => return Event::Code(self.lifted.as_typed(&code).into()),
            Event::InlineHtml(raw) if raw.starts_with("</") => self.lifted.as_html(&raw, escape_markup),
            Event::InlineHtml(raw) => self.lifted.as_html(&raw, escape_markup) + &remark(RAW),
            Event::Start(Tag::HtmlBlock) => {
                let raw = content(rest, TagEnd::HtmlBlock);
                format!("<p>{}{}</p>", self.lifted.as_html(&raw, escape_markup), remark(RAW))
            }
            Event::Start(Tag::CodeBlock(kind)) => match content(rest, TagEnd::CodeBlock) {
                // People indent a displayed formula, and mean no code by it.
                code if kind == CodeBlockKind::Indented && Lifted::is_placeholder(&code) => {
                    self.lifted.as_html(&code, escape_markup)
                }
                code => {
                    let code = self.lifted.as_typed(&code);
                    format!("<pre>{}</pre>", Vec::from_iter(code.lines().map(escape_markup)).join("\n"))
                }
            },
            Event::Start(Tag::Image { dest_url, .. }) => match surroundings.pictures.get(&dest_url) {
                Some(data) if self.pictures < Pictures::MAX_COUNT => {
                    self.pictures += 1;
                    let words = escape_markup(&self.lifted.as_typed(&content(rest, TagEnd::Image)));
                    format!("<img src=\"{data}\" alt=\"{words}\">")
                }
                _ => self.open_link(&dest_url, &remark("No picture is fetched. Drop its file on the text.")),
            },
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url, ""),
            Event::End(TagEnd::Link | TagEnd::Image) => self.link_ends.pop().unwrap_or_default(),
            Event::FootnoteReference(name) => self.footnote_mark(&name),
            Event::Start(Tag::FootnoteDefinition(name)) => {
                format!("<div class=\"footnote\">{}", self.footnote_mark(&name))
            }
            Event::End(TagEnd::FootnoteDefinition) => "</div>".into(),
            Event::Html(raw) => escape_markup(&raw),
            other => return other,
        };
        Event::InlineHtml(html.into())
    }

    fn open_link(&mut self, address: &str, after: &str) -> String {
        let (start, end) = link(&self.lifted.as_typed(address), self.surroundings);
        self.link_ends.push(end.to_owned() + after);
        start
    }

    fn footnote_mark(&mut self, name: &str) -> String {
        let known = self.footnotes.iter().position(|known| known.eq_ignore_ascii_case(name));
        if known.is_none() {
            self.footnotes.push(name.into());
        }
        format!("<sup>{}</sup>", known.map_or(self.footnotes.len(), |index| index + 1))
    }
}

/// Takes the events up to `end`, and gives their text.
fn content<'e>(events: &mut impl Iterator<Item = Event<'e>>, end: TagEnd) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Html(text) | Event::Code(text) => text.into_string(),
        _ => String::new(),
    };
    events.take_while(|event| *event != Event::End(end)).map(text).collect()
}

/// The tags around a link's words. They are empty if it may not be followed.
fn link(address: &str, surroundings: &Surroundings) -> (String, &'static str) {
    let is_web =
        ["http://", "https://"].iter().any(|scheme| address.to_ascii_lowercase().starts_with(scheme));
    match address.strip_prefix('#') {
        Some(step) if (surroundings.has_step)(step) => (
            format!("<button class=\"link\" data-do=\"lesson\" value=\"{}\">", escape_markup(step)),
            "</button>",
        ),
        None if is_web => {
            (format!("<a href=\"{}\" target=\"_blank\" rel=\"noreferrer\">", escape_markup(address)), "</a>")
        }
        _ => (String::new(), ""),
    }
}

/// `{{kl}}` becomes a place that the panels fill. `{{number 1}}` is the first of an exhibit's numbers.
fn with_live_values(words: &str, surroundings: &Surroundings) -> String {
    let place = |piece: &str| {
        let (name, rest) = piece.split_once("}}")?;
        let name = name.trim().to_lowercase();
        let shown = match name.strip_prefix("number ") {
            Some(number) => format!("metric:{}", number.parse::<u8>().ok()?.checked_sub(1)?),
            None => LIVE_VALUES.iter().find(|known| known.0 == name)?.1.into(),
        };
        let value = escape_markup(&(surroundings.value)(&shown));
        Some(format!("<span class=\"live\" data-text=\"{shown}\">{value}</span>{}", escape_markup(rest)))
    };
    let mut pieces = words.split("{{");
    let first = escape_markup(pieces.next().unwrap_or_default());
    pieces.fold(first, |html, piece| {
        html + &place(piece).unwrap_or_else(|| escape_markup(&format!("{{{{{piece}")))
    })
}

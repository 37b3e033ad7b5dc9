//! A step's text as HTML: Markdown, with LaTeX as MathML and places for live values.
//!
//! The text may come from anyone. Raw HTML stays text, no picture is fetched, and a link leads only to the web or to
//! a step.

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use super::escape_markup;

/// The converter calls itself for each level of a formula, so these keep it within its stack.
const MAX_FORMULA: usize = 1000;
const MAX_NESTING: i32 = 30;
const UNMATCHED: &str = "A formula’s braces do not match.";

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
}

pub fn to_html(text: &str, surroundings: &Surroundings) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let markup = |html: String| Event::InlineHtml(html.into());
    let (mut link_ends, mut is_code, mut plain) = (Vec::new(), false, String::new());
    let events = TextMergeStream::new(Parser::new_ext(text, options)).map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Event::Text(raw),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::InlineMath(latex) => markup(formula(&latex, MathDisplay::Inline)),
        Event::DisplayMath(latex) => markup(formula(&latex, MathDisplay::Block)),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            let (start, end) = link(&dest_url, surroundings);
            link_ends.push(end);
            markup(start)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => markup(link_ends.pop().unwrap_or_default().into()),
        Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
            is_code ^= true;
            markup(if is_code { "<pre>" } else { "</pre>" }.into())
        }
        Event::Text(words) if !is_code => {
            plain += &words;
            markup(with_live_values(&words, surroundings))
        }
        Event::End(end @ (TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_)))
            if has_unread_formula(&std::mem::take(&mut plain)) =>
        {
            let tag = match end {
                TagEnd::Heading(level) => level.to_string(),
                TagEnd::Item => "li".into(),
                _ => "p".into(),
            };
            markup(format!(" <span class=\"bad-formula\"><small>{UNMATCHED}</small></span></{tag}>"))
        }
        other => other,
    });
    let mut whole = String::new();
    html::push_html(&mut whole, events);
    whole
}

/// Whether a paragraph's plain text holds a formula whose braces do not match, which Markdown takes for no formula.
fn has_unread_formula(plain: &str) -> bool {
    let between_dollars = plain.split_once('$').and_then(|(_, rest)| rest.rsplit_once('$'));
    between_dollars.is_some_and(|(latex, _)| latex.matches('{').count() != latex.matches('}').count())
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

/// A formula as MathML, or else as it was typed, with the cause.
fn formula(latex: &str, display: MathDisplay) -> String {
    to_mathml(latex, display).unwrap_or_else(|cause| {
        let dollars = if display == MathDisplay::Block { "$$" } else { "$" };
        let [typed, cause] = [format!("{dollars}{latex}{dollars}"), cause].map(|words| escape_markup(&words));
        format!("<span class=\"bad-formula\"><code>{typed}</code> <small>{cause}</small></span>")
    })
}

fn to_mathml(latex: &str, display: MathDisplay) -> Result<String, String> {
    // The converter passes a less-than sign unescaped through `\operatorname`, so another relation stands in.
    const LESS: &str = "\u{2a79}";
    let depths = latex.chars().scan(0, |depth, letter| {
        *depth += i32::from(letter == '{') - i32::from(letter == '}');
        Some(*depth)
    });
    if latex.chars().count() > MAX_FORMULA || depths.max() > Some(MAX_NESTING) {
        return Err(format!("A formula may have {MAX_FORMULA} characters, and braces {MAX_NESTING} deep."));
    }
    let mut pieces = latex.split("\\lt");
    let first = pieces.next().unwrap_or_default().to_owned();
    let is_longer_name = |piece: &str| piece.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let latex =
        pieces.fold(first, |latex, piece| latex + if is_longer_name(piece) { "\\lt" } else { "<" } + piece);
    let converted = LatexToMathML::default().convert_with_local_state(&latex.replace('<', LESS), display);
    let mathml = converted.map_err(|error| error.to_string())?.mathml;
    Ok(mathml.replace(LESS, "&lt;").replace(">′</mo>", " class=\"prime\">′</mo>"))
}

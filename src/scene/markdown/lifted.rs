//! A text with its formulas lifted out and its callouts made quotations, which leaves plain Markdown.

use super::definitions::{Definitions, TEXT_ALLOWANCE};
use super::scan::{Kind, pieces};
use super::{MAX_DEPTH, fault};
use crate::scene::escape_markup;

/// These two characters for private use enclose the index of something that has been lifted out.
const START: char = '\u{e000}';
const END: char = '\u{e001}';

pub struct Lifted<'a> {
    pub markdown: String,
    /// What each placeholder stands for, as it was typed and as HTML.
    parts: Vec<(&'a str, String)>,
}

impl<'a> Lifted<'a> {
    /// Takes a text that has no comments.
    pub fn new(text: &'a str, definitions: &Definitions) -> Self {
        let mut lifted = Self { markdown: String::new(), parts: Vec::new() };
        let (mut definitions, mut allowance) = (definitions.clone(), TEXT_ALLOWANCE);
        let (mut done, mut depth) = (0, 0_usize);
        for piece in pieces(text) {
            lifted.write(&text[done..piece.range.start], depth);
            done = piece.range.end;
            let typed = &text[piece.range];
            let html = match piece.kind {
                Kind::Formula(formula) => definitions.mathml(&formula, &mut allowance),
                Kind::Reference(label) => {
                    definitions.numbers.number_of(label).map(|number| escape_markup(&format!("({number})")))
                }
                Kind::Unread(cause) => Err(cause.into()),
                Kind::Fence { .. } | Kind::Comment(_) => {
                    lifted.write(typed, depth);
                    continue;
                }
                Kind::CalloutStart(title) => {
                    lifted.write("\n", depth);
                    depth += 1;
                    lifted.write(
                        &if title.is_empty() { "\n".into() } else { format!("\n**{title}**\n") },
                        depth,
                    );
                    continue;
                }
                Kind::CalloutEnd => {
                    depth = depth.saturating_sub(1);
                    lifted.write("\n", depth);
                    continue;
                }
            };
            lifted.markdown += &format!("{START}{}{END}", lifted.parts.len());
            lifted.parts.push((typed, html.unwrap_or_else(|cause| fault(typed, &cause))));
        }
        lifted.write(&text[done..], depth);
        lifted
    }

    /// Adds Markdown that stands within so many callouts.
    fn write(&mut self, markdown: &str, depth: usize) {
        self.markdown += &markdown.replace('\n', &format!("\n{}", "> ".repeat(depth.min(MAX_DEPTH + 1))));
    }

    /// Text from the Markdown as HTML, with `plain` applied to what lies between its placeholders.
    pub fn as_html(&mut self, text: &str, plain: impl Fn(&str) -> String) -> String {
        self.restored(text, plain, |part| part.1)
    }

    /// Text from the Markdown as it was typed.
    pub fn as_typed(&mut self, text: &str) -> String {
        self.restored(text, str::to_owned, |part| part.0.into())
    }

    /// Whether a text is one placeholder and nothing else.
    pub fn is_placeholder(text: &str) -> bool {
        text.trim()
            .strip_prefix(START)
            .and_then(|rest| rest.strip_suffix(END))
            .is_some_and(|index| index.parse::<usize>().is_ok())
    }

    /// Each part is given only once, so that placeholders typed by hand cannot multiply it.
    fn restored(
        &mut self,
        text: &str,
        plain: impl Fn(&str) -> String,
        pick: impl Fn((&str, String)) -> String,
    ) -> String {
        let mut stretches = text.split(START);
        let mut whole = plain(stretches.next().unwrap_or_default());
        for stretch in stretches {
            let found = stretch.split_once(END).and_then(|(index, rest)| {
                Some((std::mem::take(self.parts.get_mut(index.parse::<usize>().ok()?)?), rest))
            });
            whole += &found.map_or_else(
                || plain(&format!("{START}{stretch}")),
                |(part, rest)| pick(part) + &plain(rest),
            );
        }
        whole
    }
}

//! What holds for a whole lecture: its macros, and the numbers of its equations.

use std::borrow::Cow;

use math_core::{LatexToMathML, MathDisplay};
use serde::{Deserialize, Serialize};

use super::dialect::{Numbers, rewritten};
use super::macros::{BOX_COLOUR, DEFINERS, Macros};
use super::scan::{Formula, Kind, pieces};
use crate::scene::Refusal;

/// The tokens that expansion may handle in all the formulas of one text.
pub const TEXT_ALLOWANCE: usize = 100_000;

/// The macros and the numbers as they stand at some point of a lecture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Definitions {
    macros: Macros,
    pub(super) numbers: Numbers,
}

fn formulas(text: &str) -> impl Iterator<Item = Formula<'_>> {
    pieces(text).into_iter().filter_map(|piece| match piece.kind {
        Kind::Formula(formula) => Some(formula),
        _ => None,
    })
}

impl Formula<'_> {
    fn unquoted(&self) -> Cow<'_, str> {
        if !self.is_quoted {
            return self.latex.into();
        }
        let lines = self.latex.lines().map(|line| line.trim_start().strip_prefix('>').unwrap_or(line));
        Vec::from_iter(lines).join("\n").into()
    }

    fn has_definition(&self) -> bool {
        DEFINERS.iter().any(|definer| self.latex.contains(definer))
    }
}

impl Definitions {
    /// How things stand before the first of these texts. A macro has its first meaning, and every label is known.
    pub fn at_start(texts: &[&str]) -> Self {
        let mut start = Self::default();
        for formula in texts.iter().flat_map(|text| formulas(text)).filter(Formula::has_definition) {
            let mut defined = Macros::default();
            _ = defined.define(&formula.unquoted());
            start.macros.fill_from(defined);
        }
        let mut end = start.clone();
        for text in texts {
            end.pass(text);
        }
        start.numbers.labels = end.numbers.labels;
        start
    }

    /// Takes in a text's definitions and counts its equations, without converting anything.
    pub fn pass(&mut self, text: &str) {
        let mut allowance = TEXT_ALLOWANCE;
        for formula in formulas(text).filter(|formula| formula.is_displayed || formula.has_definition()) {
            // A reference to a later equation must not keep this one from being counted.
            let latex = formula.unquoted().replace("\\eqref{", "{").replace("\\ref{", "{");
            _ = self.plain_latex(&Formula { latex: &latex, is_quoted: false, ..formula }, &mut allowance);
        }
    }

    fn plain_latex(&mut self, formula: &Formula, allowance: &mut usize) -> Result<String, Refusal> {
        let latex = formula.unquoted();
        let tokens = self.macros.define(&latex)?;
        let tokens = self.macros.expand(tokens, allowance)?;
        let mut uncounted = Numbers::default();
        // Only displayed formulas are counted, though any may refer to one.
        let is_counted =
            formula.is_displayed || !tokens.iter().any(|token| ["\\label", "\\tag"].contains(token));
        rewritten(tokens, formula.label, if is_counted { &mut self.numbers } else { &mut uncounted })
    }

    /// A formula as MathML, which is empty if it only defines macros.
    pub(super) fn mathml(&mut self, formula: &Formula, allowance: &mut usize) -> Result<String, Refusal> {
        // The converter passes a less-than sign unescaped through `\operatorname`, so another relation stands in.
        const LESS: &str = "\u{2a79}";
        let latex = self.plain_latex(formula, allowance)?.replace("\\lt ", LESS).replace('<', LESS);
        if latex.trim().is_empty() {
            return Ok(String::new());
        }
        let display = if formula.is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
        let converted = LatexToMathML::default().convert_with_local_state(&latex, display);
        let mathml = converted.map_err(|error| error.to_string().replace(LESS, "<"))?.mathml;
        // The converter takes the end of a row for a missing argument, and says nothing.
        let rows = latex.matches("\\\\").count() + latex.matches("\\begin{").count();
        if mathml.matches("<mtr").count() + latex.matches("\\hline").count() < rows {
            return Err("A row ends where a command needs more. Check its braces.".into());
        }
        Ok(mathml
            .replace(LESS, "&lt;")
            .replace(">′</mo>", " class=\"prime\">′</mo>")
            .replace(BOX_COLOUR, "class=\"boxed\""))
    }
}

//! Spells text in Helvetica and Symbol, which every PDF reader has. Widths are in thousandths of an em.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Font {
    Helvetica,
    Symbol,
}

/// Letters that follow one another in one font, at one size and height.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub font: Font,
    /// The size, and the height above the baseline, in ems of the whole text.
    pub scale: f64,
    pub rise: f64,
    pub codes: Vec<u8>,
    /// In ems of the whole text.
    pub width: f64,
}

/// Helvetica's widths from the space to the tilde, and from the no-break space to ÿ.
#[rustfmt::skip]
const ASCII: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778,
    722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278,
    278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
    556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
#[rustfmt::skip]
const LATIN: [u16; 96] = [
    278, 333, 556, 556, 556, 556, 260, 556, 333, 737, 370, 556, 584, 333, 737, 333, 400, 584, 333, 333,
    333, 578, 537, 278, 333, 333, 365, 556, 834, 834, 834, 611, 667, 667, 667, 667, 667, 667, 1000, 722,
    667, 667, 667, 667, 278, 278, 278, 278, 722, 722, 778, 778, 778, 778, 778, 584, 778, 722, 722, 722,
    722, 667, 667, 611, 556, 556, 556, 556, 556, 556, 889, 500, 556, 556, 556, 556, 278, 278, 278, 278,
    556, 556, 556, 556, 556, 556, 556, 584, 611, 556, 556, 556, 556, 500, 556, 500,
];

/// The Windows encoding has no minus sign, so Helvetica's is given this unused code.
pub const MINUS: u8 = 129;

/// Other letters, with their codes and widths: Helvetica's in the Windows encoding, and Symbol's in its own.
#[rustfmt::skip]
const PUNCTUATION: &[(char, u8, u16)] = &[
    ('€', 128, 556), ('−', MINUS, 584), ('…', 133, 1000), ('‘', 145, 222), ('’', 146, 222), ('“', 147, 333),
    ('”', 148, 333), ('•', 149, 350), ('–', 150, 556), ('—', 151, 1000),
];
#[rustfmt::skip]
const SYMBOLS: &[(char, u8, u16)] = &[
    ('α', 97, 631), ('β', 98, 549), ('γ', 103, 411), ('δ', 100, 494), ('ε', 101, 439), ('ζ', 122, 494),
    ('η', 104, 603), ('θ', 113, 521), ('ι', 105, 329), ('κ', 107, 549), ('λ', 108, 549), ('μ', 109, 576),
    ('ν', 110, 521), ('ξ', 120, 493), ('ο', 111, 549), ('π', 112, 549), ('ρ', 114, 549), ('σ', 115, 603),
    ('τ', 116, 439), ('υ', 117, 576), ('φ', 102, 521), ('χ', 99, 549), ('ψ', 121, 686), ('ω', 119, 686),
    ('Γ', 71, 603), ('Δ', 68, 612), ('Θ', 81, 741), ('Λ', 76, 686), ('Ξ', 88, 645), ('Π', 80, 768),
    ('Σ', 83, 592), ('Φ', 70, 763), ('Ψ', 89, 795), ('Ω', 87, 768), ('≤', 163, 549),
    ('≥', 179, 549), ('≠', 185, 549), ('≈', 187, 549), ('←', 172, 987), ('→', 174, 987), ('↑', 173, 603),
    ('↓', 175, 603), ('∂', 182, 494), ('∞', 165, 713), ('∇', 209, 713), ('′', 162, 247), ('″', 178, 411),
    ('√', 214, 549), ('∫', 242, 274), ('∈', 206, 713), ('⌊', 235, 384), ('⌋', 251, 384),
];

/// Letters that are written as others, made smaller and moved: those letters, the others, the size and the rise.
const MOVED: [(&str, &str, f64, f64); 3] = [
    ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᵈⁱᵏⁿʳˢᵗˣʸᶻᵀ", "0123456789+−()abdiknrstxyzT", 0.7, 0.36),
    ("₀₁₂₃₄₅₆₇₈₉₊₋ₐᵢⱼₖₙₜₓ", "0123456789+−aijkntx", 0.7, -0.18),
    ("∘", "°", 1.0, -0.28),
];

fn glyph(letter: char) -> Option<(Font, u8, u16)> {
    let among = |font, table: &[(char, u8, u16)]| {
        table.iter().find(|entry| entry.0 == letter).map(|&(_, code, width)| (font, code, width))
    };
    match letter {
        ' '..='~' => Some((Font::Helvetica, letter as u8, ASCII[letter as usize - 0x20])),
        '\u{a0}'..='ÿ' => Some((Font::Helvetica, letter as u8, LATIN[letter as usize - 0xa0])),
        '\u{2009}' | '\u{202f}' => glyph(' '),
        _ => among(Font::Helvetica, PUNCTUATION).or_else(|| among(Font::Symbol, SYMBOLS)),
    }
}

/// The runs that write a text, or `None` if it has a letter that neither font has.
pub fn spell(text: &str) -> Option<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    for letter in text.replace('‖', "||").chars() {
        let moved = MOVED.iter().find_map(|&(letters, others, scale, rise)| {
            letters
                .chars()
                .zip(others.chars())
                .find(|pair| pair.0 == letter)
                .map(|pair| (pair.1, scale, rise))
        });
        let (letter, scale, rise) = moved.unwrap_or((letter, 1.0, 0.0));
        let (font, code, width) = glyph(letter)?;
        let width = scale * f64::from(width) / 1000.0;
        match runs.last_mut().filter(|run| (run.font, run.rise) == (font, rise)) {
            Some(run) => {
                run.codes.push(code);
                run.width += width;
            }
            None => runs.push(Run { font, scale, rise, codes: vec![code], width }),
        }
    }
    Some(runs)
}

/// A text's width in ems: exact in Helvetica, and ample for any other script.
pub fn written_width(text: &str) -> f64 {
    let width = |letter: char| match spell(letter.encode_utf8(&mut [0; 4])) {
        Some(runs) => runs[0].width,
        None if letter >= '\u{2e80}' => 1.05,
        None => 0.7,
    };
    text.chars().map(width).sum()
}

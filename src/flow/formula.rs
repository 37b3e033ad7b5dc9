//! Formulas that a person types for s and t, such as `sin(2x)`.

use xprs::Xprs;

/// The parser recurses, so the length also bounds the depth of its stack.
pub const MAX_FORMULA: usize = 200;

/// The values of a formula at these inputs. Its variable is x or y, since a picture may have either on the rails.
pub fn values(formula: &str, inputs: &[f64]) -> Result<Vec<f64>, String> {
    if formula.chars().count() > MAX_FORMULA {
        return Err(format!("A formula has at most {MAX_FORMULA} characters."));
    }
    if formula.trim().is_empty() {
        return Ok(vec![0.0; inputs.len()]);
    }
    // The library reads only ASCII, and its `log` is to base 10.
    let spellings =
        [("−", "-"), ("π", " pi "), ("·", "*"), ("×", "*"), ("**", "^"), ("²", "^2"), ("³", "^3")];
    let text = spellings.iter().fold(formula.to_lowercase(), |text, (from, to)| text.replace(from, to));
    if let Some(letter) = text.chars().find(|letter| !letter.is_ascii()) {
        return Err(format!("A formula cannot hold “{letter}”."));
    }
    let text = respelled(&text, "log", "ln");
    let parsed =
        Xprs::try_from(&*text).map_err(|error| format!("{}.", error.to_string().replace('`', "")))?;
    if let Some(name) = parsed.vars.iter().filter(|name| !["x", "y"].contains(name)).min() {
        return Err(format!("“{name}” is not known. Write a function of one coordinate, such as sin(2x)."));
    }
    if parsed.vars.len() > 1 {
        return Err("A formula may use only the coordinate that stays, and not both.".into());
    }
    let name = parsed.vars.iter().next().copied().unwrap_or("x");
    let function = parsed.bind(name).map_err(|error| error.to_string())?;
    let value = |&input: &f64| {
        let refusal = || format!("The formula has no finite value at {name} = {input:.2}.").replace('-', "−");
        Some(function(input)).filter(|value| value.is_finite()).ok_or_else(refusal)
    };
    inputs.iter().map(value).collect()
}

/// The formula with one name put for another, wherever that is a whole word.
pub fn respelled(formula: &str, from: &str, to: &str) -> String {
    let is_mark = |letter: char| !letter.is_ascii_alphabetic();
    let piece = |piece: &str| match piece.trim_end_matches(is_mark) {
        word if word == from => piece.replacen(from, to, 1),
        _ => piece.into(),
    };
    formula.split_inclusive(is_mark).map(piece).collect()
}

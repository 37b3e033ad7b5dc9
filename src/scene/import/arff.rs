//! Weka's ARFF, in which many standard data sets come: declarations of the columns, `@data`, and then rows.

use super::records::Record;

/// The rest of a line that starts with this keyword, in any case.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (word, rest) = line.trim_start().split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case(keyword).then_some(rest.trim())
}

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('%')
}

/// The declared names, as a header on the line of `@data`. `None` if this is no ARFF file.
pub(super) fn header(lines: &[(usize, String)]) -> Result<Option<Record>, String> {
    let declarations = lines.iter().filter_map(|(_, text)| after("@attribute", text));
    let fields: Vec<String> = declarations.map(|declaration| name(declaration).to_owned()).collect();
    match lines.iter().find(|(_, text)| after("@data", text).is_some()) {
        _ if fields.is_empty() => Ok(None),
        Some(&(line, _)) => Ok(Some(Record { line, fields })),
        None => Err("This ARFF file has no “@data” line above its rows.".into()),
    }
}

/// A name that holds spaces is quoted.
fn name(declaration: &str) -> &str {
    let name = match declaration.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(&declaration[..1]).next(),
        None => declaration.split_whitespace().next(),
    };
    name.unwrap_or_default()
}

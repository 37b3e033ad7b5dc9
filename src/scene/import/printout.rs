//! Arrays as Python prints them: a row in brackets on each line, and dots where values were left out.

/// What follows the brackets that open a printed row, as in `[[1.`, `array([[1.` or `(1,`.
fn opened(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let line = line.strip_prefix("array(").or_else(|| line.strip_prefix("tensor(")).unwrap_or(line);
    let row = line.strip_prefix(['[', '('])?.trim_start_matches(['[', '(', ' ']);
    let starts_number = row.starts_with(|letter: char| letter.is_ascii_digit() || "-+.".contains(letter));
    (starts_number || row.starts_with("nan")).then_some(row)
}

/// The values of a printed row, without their brackets. R's `[1,] 4 7` is no such row, since values follow them.
pub(super) fn row(line: &str) -> Option<&str> {
    let (values, rest) = opened(line)?.split_once([']', ')'])?;
    (rest.starts_with(']') || matches!(rest.trim(), "" | ",")).then_some(values)
}

/// Refuses a printout that does not show all its values, or that breaks a row over several lines.
pub(super) fn check(lines: &[(usize, String)]) -> Result<(), String> {
    let has_pandas_footer = lines.iter().any(|(_, text)| text.trim_end().ends_with(" columns]"));
    let mut has_seen_digits = false;
    for (line, text) in lines {
        let only_dots = || text.trim().trim_end_matches(',').chars().all(|letter| ".… ".contains(letter));
        let is_printed = opened(text).is_some();
        if (text.contains("...") || text.contains('…'))
            && (is_printed || has_pandas_footer || has_seen_digits && only_dots())
        {
            return Err(format!(
                "This printout is abridged: the dots on line {line} stand for values that were left out. \
                 Save them all, as with numpy.savetxt or to_csv."
            ));
        }
        if is_printed && text.contains('[') && !text.contains(']') {
            return Err(format!(
                "The printed row on line {line} runs on to the next line. \
                 Save the array with one point a line, as with numpy.savetxt."
            ));
        }
        has_seen_digits |= text.contains(|letter: char| letter.is_ascii_digit());
    }
    Ok(())
}

//! Tells a scene or a link from a table, in text that was pasted or dropped.

use super::{Scene, link};

/// A JSON object with one of these fields is meant as a scene, even if it is not a valid one.
const SCENE_FIELDS: [&str; 10] =
    ["version", "seed", "base", "target", "model", "view", "exhibit", "lesson", "weights", "lecture"];

/// Whether text that starts so is for [`Scene::open`](super::Scene::open) rather than for the table reader.
pub fn is_scene(start: &str) -> bool {
    let start = start.trim_start_matches('\u{feff}').trim();
    if start.starts_with('{') {
        // One row of JSON on each line may have a column with such a name.
        let has_rows = start.lines().skip(1).any(|line| line.starts_with("{\""));
        return !has_rows && SCENE_FIELDS.iter().any(|name| start.contains(&format!("\"{name}\"")));
    }
    let fragment = link::fragment_of(start);
    let is_named = Scene::named(&fragment).is_ok();
    let is_packed = fragment
        .strip_prefix('v')
        .and_then(|rest| rest.split_once('.'))
        .is_some_and(|(version, _)| version.parse::<u32>().is_ok());
    let is_address =
        !start.contains(char::is_whitespace) && (start.starts_with('#') || start.contains("://"));
    is_named || is_address || is_packed && start.contains('#')
}

/// The packed links in a text, such as a list of names and links or a thread of mail. Lines may be wrapped.
pub fn links_in(text: &str) -> Vec<String> {
    let is_of_link =
        |letter: &char| letter.is_ascii_alphanumeric() || letter.is_whitespace() || "-_>".contains(*letter);
    let link = |piece: &str| {
        let (version, rest) = piece.split_once('.').filter(|(version, _)| version.parse::<u32>().is_ok())?;
        // Words that follow a link come with it, but a reader stops at the end of the packed bytes.
        Some(format!("#v{version}.{}", rest.chars().take_while(is_of_link).collect::<String>()))
    };
    text.split("#v").skip(1).filter_map(link).collect()
}

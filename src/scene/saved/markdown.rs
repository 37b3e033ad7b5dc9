//! A lecture as a Markdown file. It is read by way of its JSON, so that both forms have the same limits.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use super::read::check_scene_size;
use super::{SavedLecture, SavedScene, VERSION, to_json};
use crate::scene::check::at_most;
use crate::scene::markdown::scan::{Kind, OPEN_COMMENT, Piece, pieces, plain_lines};
use crate::scene::markdown::{Definitions, Surroundings, to_html};
use crate::scene::{MAX_STEPS, MAX_TEXT, Pictures, Refusal, Step, check_file_size};

/// The name of the fenced block that holds the fields of a step or of the lecture.
const BLOCK: &str = "warpweft";
/// A file may have so many lines and marks of any kind, which bounds the memory that reading it takes.
const MAX_MARKS: usize = 2_000_000;

/// The fields of a JSON object, still as text.
type Fields = BTreeMap<String, Box<RawValue>>;

fn raw(value: &impl serde::Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("plain data always serialises")
}

/// A heading and what follows it. What comes before any heading has level 0.
#[derive(Default)]
struct Section<'a> {
    level: usize,
    heading: &'a str,
    text: String,
    block: Option<&'a str>,
}

/// The level and the words of a line that is a `#` or a `##` heading.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    let words = line.trim_start_matches('#');
    let level = line.len() - words.len();
    let is_heading = (1..=2).contains(&level) && (words.trim().is_empty() || words.starts_with([' ', '\t']));
    is_heading.then(|| (level, words.trim()))
}

/// A heading's title, and the name that Pandoc's `{#name}` gives it.
fn title_and_name(heading: &str) -> (&str, Option<&str>) {
    let attributes = heading.strip_suffix('}').and_then(|rest| rest.rsplit_once(" {"));
    match attributes.filter(|(_, attributes)| attributes.starts_with(['#', '.'])) {
        Some((title, attributes)) => {
            (title.trim(), attributes.split(' ').find_map(|word| word.strip_prefix('#')))
        }
        None => (heading, None),
    }
}

/// The front matter, and the rest.
pub(super) fn split_front_matter(file: &str) -> (&str, &str) {
    let split = |mark: &str| {
        let (matter, rest) = file.strip_prefix(mark)?.split_once(&format!("\n{mark}"))?;
        // A rule at the top of a file is followed by no field.
        let first = matter.strip_prefix(['\n', '\r'])?.trim_start().lines().next().unwrap_or(":");
        first.contains([':', '=']).then_some((matter, rest))
    };
    split("---").or_else(|| split("+++")).unwrap_or(("", file))
}

fn sections(body: &str) -> Result<Vec<Section<'_>>, Refusal> {
    let pieces = pieces(body);
    let mut starts = vec![(0, 0, 0, "")];
    for (at, line) in plain_lines(body, &pieces) {
        // A comment that starts on a heading's line belongs to the text.
        let line = line.split("<!--").next().unwrap_or(line);
        starts.extend(heading(line).map(|(level, words)| (at, at + line.len(), level, words)));
        if starts.len() > 2 * MAX_STEPS + 2 {
            return Err(format!("A lecture has at most {MAX_STEPS} steps."));
        }
    }
    let mut blocks =
        pieces.iter().filter(|piece| matches!(piece.kind, Kind::Fence { name: BLOCK, .. })).peekable();
    let mut sections = Vec::new();
    for (index, &(_, mut done, level, heading)) in starts.iter().enumerate() {
        let end = starts.get(index + 1).map_or(body.len(), |next| next.0);
        let mut section = Section { level, heading, ..Section::default() };
        while let Some(Piece { range, kind: Kind::Fence { content, .. } }) =
            blocks.next_if(|block| block.range.start < end)
        {
            if section.block.replace(content).is_some() {
                return Err(format!("There are two {BLOCK} blocks under “{heading:.60}”."));
            }
            section.text += &body[done..range.start];
            done = range.end;
        }
        section.text += &body[done..end];
        section.text = section.text.trim_start_matches('\n').trim_end().into();
        sections.push(section);
    }
    Ok(sections)
}

impl Section<'_> {
    fn fields(&self) -> Result<Fields, Refusal> {
        let Some(block) = self.block.filter(|block| !block.trim().is_empty()) else {
            return Ok(Fields::new());
        };
        check_scene_size(block, 2)?;
        serde_json::from_str(block).map_err(|error| {
            format!(
                "The {BLOCK} block under “{:.60}” is not a JSON object: {:.200}.",
                self.heading,
                error.to_string()
            )
        })
    }

    /// Whether the class would see nothing of its text, which may yet define macros or hold notes.
    fn shows_nothing(&self) -> bool {
        let (definitions, pictures) = (&Definitions::default(), &Pictures::default());
        let surroundings =
            Surroundings { has_step: &|_| false, value: &|_| String::new(), definitions, pictures };
        self.text.len() <= MAX_TEXT && to_html(&self.text, &surroundings).trim().is_empty()
    }

    /// The fields of its step. Those of its block come before what the Markdown says.
    fn step(&self, chapter: &str) -> Result<Fields, Refusal> {
        let (title, name) = title_and_name(self.heading);
        let (text, pictures) = without_picture_data(&self.text);
        let mut fields = Fields::from([("title".into(), raw(&title)), ("text".into(), raw(&text))]);
        fields.extend(name.map(|name| ("name".into(), raw(&name))));
        fields.extend((!chapter.is_empty()).then(|| ("chapter".into(), raw(&chapter))));
        fields.extend(self.block.is_none().then(|| ("layout".into(), raw(&"words"))));
        fields.extend(self.fields()?);
        if pictures != Pictures::default() {
            let given = fields.get("pictures").and_then(|given| serde_json::from_str(given.get()).ok());
            let mut all: Pictures = given.unwrap_or_default();
            all.add_all(&pictures);
            fields.insert("pictures".into(), raw(&all));
        }
        Ok(fields)
    }
}

/// A text in which each picture's bytes have given way to its name, and those pictures.
fn without_picture_data(text: &str) -> (String, Pictures) {
    let (mut kept, mut pictures, mut rest) = (String::new(), Pictures::default(), text);
    while let Some(start) = rest.find("data:image/") {
        let is_end = |letter: char| letter.is_whitespace() || ")>".contains(letter);
        let end = rest[start..].find(is_end).map_or(rest.len(), |length| start + length);
        let (before, data) = (&rest[..start], &rest[start..end]);
        let is_address = ["](", "]: ", "]: <"].iter().any(|mark| before.ends_with(mark));
        kept += before;
        kept += &if is_address && Pictures::is_data(data) { pictures.add(data) } else { data.into() };
        rest = &rest[end..];
    }
    (kept + rest, pictures)
}

/// Moves each footnote or address that is defined in another step, often the last, to the first step that uses it.
fn move_definitions(steps: &mut [(Section, &str)]) {
    let mut users_of = BTreeMap::new();
    for (index, (section, _)) in steps.iter().enumerate().rev() {
        let uses = section.text.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
        for (label, _) in uses.filter(|(label, after)| label.len() < 100 && !after.starts_with([':', '('])) {
            users_of.entry(label.to_owned()).or_insert_with(BTreeSet::new).insert(index);
        }
    }
    for index in 0..steps.len() {
        let text = std::mem::take(&mut steps[index].0.text);
        let (mut kept, mut done) = (String::new(), 0);
        for (at, line) in plain_lines(&text, &pieces(&text)) {
            let label =
                line.strip_prefix('[').and_then(|rest| rest.split_once("]: ")).map(|(label, _)| label);
            let users = label.and_then(|label| users_of.get(label)).filter(|users| !users.contains(&index));
            let Some(&user) = users.and_then(BTreeSet::first).filter(|_| at >= done) else { continue };
            // Indented lines carry a definition on.
            let more =
                text[at + line.len()..].split('\n').skip(1).take_while(|line| line.starts_with([' ', '\t']));
            let end = at + line.len() + more.map(|line| line.len() + 1).sum::<usize>();
            steps[user].0.text += &format!("\n\n{}", &text[at..end]);
            kept += &text[done..at];
            done = end;
        }
        steps[index].0.text = (kept + &text[done..]).trim_end().into();
    }
}

/// The JSON of the lecture that a Markdown file holds.
pub fn markdown_to_json(file: &str) -> Result<String, Refusal> {
    check_file_size(file.len())?;
    at_most(file.bytes().filter(|byte| b"\n$\\<[@%".contains(byte)).count(), MAX_MARKS, "lines and marks")?;
    let file = file.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (matter, body) = split_front_matter(file.trim_start());
    let mut title = None;
    let (mut lecture, mut steps) = (Fields::new(), Vec::<(Section, &str)>::new());
    let (mut chapter, mut unseen) = ("", String::new());
    let matter_title = matter.lines().find_map(|line| line.strip_prefix("title:"));
    let matter_title = matter_title.unwrap_or_default().trim().trim_matches(['"', '\'']);
    for mut section in sections(body)? {
        let is_opening = section.level < 2 && title.is_none() && steps.iter().all(|step| step.0.level == 0);
        if is_opening {
            lecture.extend(section.fields()?);
            section.block = None;
        }
        match section.level {
            0 => section.heading = matter_title,
            1 if is_opening => title = Some(title_and_name(section.heading).0),
            1 => chapter = title_and_name(section.heading).0,
            _ => {}
        }
        // What is above the first step or under a chapter's heading is a step only if there is something to see.
        let is_step = section.level == 2 || section.block.is_some() || !section.shows_nothing();
        if !section.text.is_empty() {
            unseen += if unseen.is_empty() { "" } else { "\n\n" };
            unseen += &section.text;
        }
        if is_step {
            section.text = std::mem::take(&mut unseen);
            steps.push((section, chapter));
        }
    }
    let Some((last, _)) = steps.last_mut() else {
        return Err("This Markdown has no step. Start each step with “## ” and its title.".into());
    };
    if !unseen.is_empty() {
        last.text += &format!("\n\n{unseen}");
    }
    at_most(steps.len(), MAX_STEPS, "steps")?;
    move_definitions(&mut steps);
    let steps: Vec<Fields> =
        steps.iter().map(|(section, chapter)| section.step(chapter)).collect::<Result<_, _>>()?;
    let version = lecture.remove("version").unwrap_or_else(|| raw(&VERSION));
    lecture.entry("title".into()).or_insert_with(|| raw(&title.unwrap_or(matter_title)));
    lecture.insert("steps".into(), raw(&steps));
    Ok(format!("{{\"version\":{version},\"lecture\":{}}}", to_json(&lecture)))
}

fn fields_of(value: &impl serde::Serialize) -> Fields {
    serde_json::from_str(&to_json(value)).unwrap_or_default()
}

/// An object with a line for each field, and for each of a scene's, so that a change shows in few lines.
fn lines_of(fields: &Fields, indent: &str) -> String {
    let line = |name: &str, value: &RawValue| {
        let inner = serde_json::from_str(value.get()).ok().filter(|_| name == "scene");
        let value = inner.map_or_else(|| value.get().into(), |inner| lines_of(&inner, "  "));
        format!("{indent}  \"{name}\": {value}")
    };
    format!(
        "{{\n{}\n{indent}}}",
        Vec::from_iter(fields.iter().map(|(name, value)| line(name, value))).join(",\n")
    )
}

/// Whether a title would be read back from a heading as it is.
fn suits_heading(title: &str) -> bool {
    title == title.trim()
        && !title.contains(['\n', '\r', '<', '`'])
        && title_and_name(title).0 == title
        && is_closed(title)
}

/// Whether a text leaves no comment or fence open, which would run on into the next step.
fn is_closed(text: &str) -> bool {
    pieces(text).iter().all(|piece| match piece.kind {
        Kind::Fence { name, is_closed, .. } => is_closed && name != BLOCK,
        Kind::Comment(_) => text[piece.range.clone()].ends_with(['>', ':']),
        Kind::Unread(cause) => cause != OPEN_COMMENT,
        _ => true,
    })
}

/// Whether a text would be read back from under a heading as it is.
fn suits_section(text: &str) -> bool {
    let pieces = pieces(text);
    let count = |wanted: fn(&Kind) -> bool| pieces.iter().filter(|piece| wanted(&piece.kind)).count();
    is_closed(text)
        && !text.contains('\r')
        && count(|kind| matches!(kind, Kind::CalloutStart(_))) == count(|kind| *kind == Kind::CalloutEnd)
        && plain_lines(text, &pieces)
            .all(|(_, line)| heading(line.split("<!--").next().unwrap_or(line)).is_none())
}

/// A heading, a text and a block. A title or a text that Markdown would change stays among the block's fields.
fn section(marks: &str, title: &str, text: &str, mut fields: Fields) -> String {
    let mut shown = title.replace(['\n', '\r', '<', '`'], " ");
    if suits_heading(title) {
        fields.remove("title");
    } else {
        shown.retain(|letter| !"$\\{".contains(letter));
    }
    let mut parts = vec![format!("{marks} {shown}").trim_end().to_owned()];
    if suits_section(text) {
        fields.remove("text");
        parts.extend(
            Some(text.trim_start_matches('\n').trim_end().to_owned()).filter(|text| !text.is_empty()),
        );
    }
    parts.push(format!("```{BLOCK}\n{}\n```\n", lines_of(&fields, "")));
    parts.join("\n\n")
}

fn step_section(step: &Step) -> String {
    let mut step = step.clone();
    step.pictures.keep_named(&[&step.text, &step.notes]);
    let (mut fields, mut scene) = (fields_of(&step), fields_of(&step.scene));
    scene.remove("version");
    fields.insert("scene".into(), raw(&scene));
    if *step.scene == SavedScene::default() {
        fields.remove("scene");
    }
    section("##", &step.title, &step.text, fields)
}

impl SavedLecture {
    /// What the author wrote, with the speaker's notes. A viewer's work has no place in it.
    pub fn to_markdown(&self) -> String {
        let lecture = &self.lecture;
        let mut fields = Fields::from([
            ("version".into(), raw(&VERSION)),
            ("id".into(), raw(&lecture.id)),
            ("title".into(), raw(&lecture.title)),
        ]);
        fields.extend((lecture.revised > 0).then(|| ("revised".into(), raw(&lecture.revised))));
        let steps = lecture.steps.iter().map(|step| step_section(step));
        Vec::from_iter([section("#", &lecture.title, "", fields)].into_iter().chain(steps)).join("\n")
    }
}

//! The view of an imported table: what was read, and a control for each choice.

use std::rc::Rc;

use serde::Deserialize;

use super::imports::{replace_import, start_from};
use crate::app::controls::html::{Html, html, options};
use crate::app::controls::readout::Readout;
use crate::app::document::{ImportedFile, UndoStep};
use crate::app::state::State;
use crate::app::view::{Draft, Tab, TableView};
use crate::scene::Refusal;
use crate::scene::import::{Choices, DecimalMark, Record, Table};

/// The preview shows up to so many lines above the first row, and so many rows.
const PREVIEW: [usize; 2] = [3, 5];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TableAction {
    /// Makes a table the target. One that is in doubt waits in the view instead.
    #[serde(skip)]
    Import(Rc<Table>),
    ShowTable,
    CloseTable,
    /// Makes the table that waits in the view the target.
    UseTable,
    Header(Option<usize>),
    FirstLine(usize),
    ColumnX(usize),
    ColumnY(usize),
    /// Takes one of the table's guesses at a pair of columns.
    ColumnPair(usize),
    Set(Option<usize>),
    DecimalMark(Option<DecimalMark>),
    OneScale,
    KeepOutliers,
}

impl TableAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Import(table) => {
                let draft = Draft::read(table.clone(), table.suggested());
                let is_clear = draft.problem().is_none();
                state.table_view = TableView::Draft(Box::new(draft));
                state.tab = Tab::Target;
                if is_clear {
                    use_draft(state)?;
                    state.table_view = TableView::Closed;
                }
            }
            Self::ShowTable => {
                if state.table_view.draft().is_none() {
                    state.table_view = TableView::Open;
                }
                state.tab = Tab::Target;
                // The view says all that the notice did.
                state.notice.clear();
            }
            Self::CloseTable => state.table_view = TableView::Closed,
            Self::UseTable => use_draft(state)?,
            Self::Header(line) => choose(state, |table, choices| table.choose_header(choices, line))?,
            Self::FirstLine(line) => choose(state, |table, choices| table.choose_first_line(choices, line))?,
            Self::ColumnX(index) => choose(state, |table, choices| table.choose_column(choices, 0, index))?,
            Self::ColumnY(index) => choose(state, |table, choices| table.choose_column(choices, 1, index))?,
            Self::ColumnPair(index) => choose(state, |table, choices| {
                if let Some(&columns) = table.guesses().get(index) {
                    table.choose_columns(choices, columns);
                }
            })?,
            Self::Set(set) => choose(state, |table, choices| table.choose_set(choices, set))?,
            Self::DecimalMark(mark) => choose(state, |_, choices| choices.decimal_mark = mark)?,
            Self::OneScale => choose(state, |_, choices| choices.one_scale ^= true)?,
            Self::KeepOutliers => choose(state, |_, choices| choices.keep_outliers ^= true)?,
        }
        Ok(())
    }
}

fn use_draft(state: &mut State) -> Result<(), Refusal> {
    let Some(draft) = state.table_view.draft() else { return Ok(()) };
    start_from(state, draft.import.clone()?)?;
    state.table_view = TableView::Open;
    Ok(())
}

/// Reads the table again with one choice changed. If it is the target, the target follows at once.
fn choose(state: &mut State, change: impl FnOnce(&Table, &mut Choices)) -> Result<(), Refusal> {
    let Some((table, mut choices)) = state.table_view.table(&state.document) else { return Ok(()) };
    change(table, &mut choices);
    let imported = state.document.import().map(|(import, _)| &import.file);
    let is_target = matches!(imported, Some(ImportedFile::Table(used, _)) if Rc::ptr_eq(used, table));
    match Draft::read(table.clone(), choices) {
        Draft { import: Ok(import), .. } if is_target => {
            replace_import(state, UndoStep::Single, import)?;
            state.table_view = TableView::Open;
        }
        draft => state.table_view = TableView::Draft(Box::new(draft)),
    }
    Ok(())
}

/// A cell's text, cut to a length that fits a column.
fn shortened(text: &str) -> String {
    if text.chars().nth(24).is_some() { format!("{text:.23}…") } else { text.into() }
}

/// A record's first cells as one text.
fn joined(record: &Record) -> String {
    let cells = record.fields.iter().map(String::as_str).filter(|cell| !cell.is_empty());
    cells.take(12).collect::<Vec<_>>().join(", ")
}

/// The lines around the first row as a table. The two chosen columns come first, so that they are always in view.
fn preview(table: &Table, choices: &Choices) -> Html {
    let head = table.head();
    let first = head.partition_point(|record| record.line < choices.first_line);
    let near = first.saturating_sub(PREVIEW[0])..first + PREVIEW[1];
    let is_header = |record: &Record| Some(record.line) == choices.header;
    let shown = head.iter().enumerate().filter(|(index, record)| near.contains(index) || is_header(record));
    let shown: Vec<&Record> = shown.map(|(_, record)| record).collect();
    // A title has no columns, so it runs across all of them.
    let is_title = |record: &Record| record.line < choices.first_line && !is_header(record);
    let cell =
        |record: &Record, position: usize| shortened(record.fields.get(position).map_or("", String::as_str));
    let chosen: Vec<usize> = table.positions(choices).into_iter().flatten().collect();
    let width = shown.iter().map(|record| record.width()).max().unwrap_or(0);
    let is_filled =
        |position: usize| shown.iter().any(|record| !is_title(record) && !cell(record, position).is_empty());
    let others: Vec<usize> = (0..width).filter(|at| !chosen.contains(at) && is_filled(*at)).collect();

    let mut markup = html!("<tr><th>Line<th class=\"chosen\">across<th class=\"chosen\">up");
    if !others.is_empty() {
        markup += html!("<th colspan=\"{count}\" class=\"others\">not used", count = others.len());
    }
    for record in shown {
        let (kind, note) = match record {
            _ if is_header(record) => ("names", "header"),
            _ if table.uses_line(choices, record.line) => ("used", ""),
            _ => ("unused", "left out"),
        };
        markup += html!(
            "<tr class=\"{kind}\"><th scope=\"row\">{line} <small>{note}</small>",
            kind,
            note,
            line = record.line
        );
        if is_title(record) {
            let (count, words) = (chosen.len() + others.len(), format!("{:.200}", joined(record)));
            markup += html!("<td colspan=\"{count}\" class=\"prose\">{words}", count, words);
            continue;
        }
        markup +=
            chosen.iter().map(|&at| html!("<td class=\"chosen\">{text}", text = cell(record, at))).collect();
        markup += others.iter().map(|&at| html!("<td>{text}", text = cell(record, at))).collect();
    }
    markup
}

/// A button for each likely pair of columns, with a scatter plot and the two names.
fn pair_buttons(table: &Table, choices: &Choices) -> Html {
    let names = table.names(choices);
    let button = |(index, &columns): (usize, &[usize; 2])| {
        // A stroke of no length with round ends is a dot.
        let dot = |&[x, y]: &[f64; 2]| {
            format!("M{} {}h0", (100.0 * x).round() as u8, (100.0 * (1.0 - y)).round() as u8)
        };
        let points = table.plot(&Choices { columns, ..*choices });
        let dots: String = points.iter().map(dot).collect();
        let dot_size = format!("{:.1}", (45.0 / (points.len() as f64).sqrt()).clamp(3.0, 7.0));
        let [across, up] = columns.map(|index| format!("{:.80}", names[index]));
        html!(
            "<button data-do=\"column-pair\" value=\"{index}\" aria-label=\"{across} across, {up} up\" title=\"{across} across, {up} up\">\
             <span class=\"up\">{up}</span>\
             <svg viewBox=\"-6 -6 112 112\" aria-hidden=\"true\"><path stroke-width=\"{dot_size}\" d=\"{dots}\"/></svg>\
             <span class=\"across\">{across}</span></button>",
            index,
            across,
            up,
            dot_size,
            dots
        )
    };
    table.guesses().iter().enumerate().map(button).collect()
}

/// A menu's options, from the group, the number and the label of each. `none` labels a first one with no number.
fn numbered_options(none: Option<&str>, entries: impl Iterator<Item = (String, usize, String)>) -> Html {
    let entries: Vec<[String; 3]> =
        entries.map(|(group, number, label)| [group, number.to_string(), label]).collect();
    let numbered = entries.iter().map(|[group, number, label]| (&**group, &**number, &**label));
    options(none.map(|label| ("", "null", label)).into_iter().chain(numbered))
}

/// The options of the menus for the header, the first row, the columns and the sets.
fn menus(table: &Table, choices: &Choices) -> [Html; 4] {
    let line = |record: &Record| {
        (String::new(), record.line, format!("Line {}: {}", record.line, shortened(&joined(record))))
    };
    let lines = || table.head().iter().map(line);
    let columns = table
        .names(choices)
        .into_iter()
        .enumerate()
        .map(|(index, name)| (String::new(), index, format!("{name:.80}")));
    let sets = table.sets().iter().enumerate().map(|(index, set)| {
        let name = if set.name.is_empty() { "(empty)".into() } else { shortened(&set.name) };
        (shortened(&table.label_column(choices, set).unwrap_or_default()), index, name)
    });
    [
        numbered_options(Some("None"), lines()),
        numbered_options(None, lines()),
        numbered_options(None, columns),
        numbered_options(Some("All rows"), sets),
    ]
}

pub fn read(state: &State, out: &mut Readout) {
    let view = &state.table_view;
    let shown = view.table(&state.document).filter(|_| !matches!(view, TableView::Closed));
    let (table, choices) =
        (shown.map(|(table, _)| table), shown.map(|(_, choices)| choices).unwrap_or_default());
    let import = match view.draft() {
        Some(draft) => draft.import.as_ref().ok(),
        None => state.document.import().map(|(import, _)| import),
    };
    let problem = view.draft().and_then(Draft::problem);
    let warnings = table.iter().flat_map(|table| &table.warnings).map(String::as_str);

    out.present("shows-table", table.is_some());
    out.text("table-doubts", problem.into_iter().chain(warnings).collect::<Vec<_>>().join(" "));
    out.text("table-report", import.filter(|_| table.is_some()).map_or("", |import| &import.report));
    out.markup("table-preview", table.map(|table| preview(table, &choices)).unwrap_or_default());
    let menus = table.map(|table| menus(table, &choices)).unwrap_or_default();
    for (name, menu) in ["headers", "first-lines", "columns", "sets"].into_iter().zip(menus) {
        out.markup(name, menu);
    }
    let guesses = table.map_or(&[][..], |table| table.guesses());
    out.present("has-guesses", !guesses.is_empty());
    out.markup("column-pairs", table.map(|table| pair_buttons(table, &choices)).unwrap_or_default());
    let is_chosen = |pair: &[usize; 2]| pair.iter().all(|index| choices.columns.contains(index));
    out.value("column-pair", guesses.iter().position(is_chosen));
    out.value("header", choices.header);
    out.value("first-line", choices.first_line);
    out.value("column-x", choices.columns[0]);
    out.value("column-y", choices.columns[1]);
    out.present("has-sets", table.is_some_and(|table| !table.sets().is_empty()));
    out.value("set", choices.set);
    out.present("has-doubtful-marks", table.is_some_and(|table| table.has_doubtful_marks(&choices)));
    out.value("decimal-mark", choices.decimal_mark);
    out.pressed("one-scale", choices.one_scale);
    out.present("has-outliers", choices.keep_outliers || import.is_some_and(|import| import.has_outliers));
    out.pressed("keep-outliers", choices.keep_outliers);
    out.present("can-use-table", view.draft().is_some() && import.is_some());
    out.text("close-table", if view.draft().is_some() { "Cancel" } else { "Done" });
}

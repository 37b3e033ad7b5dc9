//! What the Share dialog shows: its menu, its warnings and the state of its controls.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Offer;
use crate::app::controls::html::{self, Html, html};
use crate::app::controls::readout::{Readout, saved_name};
use crate::app::state::State;
use crate::app::view::{DEFAULT_DPI, DEFAULT_POINTS, Form, Medium, ONE_COLUMN, PARTS, TWO_COLUMNS};
use crate::draw::Qr;
use crate::exhibit::grouped;

/// Discord cuts a message at this length, and other chat and mail programs at greater ones.
const SAFE_LENGTH: usize = 2000;

fn warning(offer: Offer) -> String {
    let (dialog, form, text) = (&offer.state.share, offer.form, offer.text());
    let is_mistyped = !dialog.typed_page.trim().is_empty() && dialog.hosted_page().is_none();
    match dialog.page_for_others() {
        _ if !offer.needs_page() => String::new(),
        _ if is_mistyped => {
            "That is not a web address. Give one such as https://example.org/warpweft/.".into()
        }
        None if form.is_drawn() => "The QR code needs the address of a hosted copy.".into(),
        None if dialog.page().is_none() => "This needs the address of a hosted copy.".into(),
        None => "Without the address of a hosted copy, this works only on your own computer.".into(),
        _ if (form.is_drawn() || form == Form::SHORT_LINK) && Qr::of(text).is_none() => {
            "This scene has too much detail for a QR code.".into()
        }
        _ if [Form::LINK, Form::SHORT_LINK].contains(&form) && text.len() > SAFE_LENGTH => {
            let length = grouped(text.len());
            format!("Chat and mail may cut a link of {length} characters. The HTML page is safer.")
        }
        _ => String::new(),
    }
}

fn menu(state: &State) -> Html {
    let button = |form: &Form| {
        html!(
            "<button data-do=\"share-as\" value=\"{name}\">{label}</button>",
            name = form.name,
            label = form.label
        )
    };
    let row = |(purpose, forms): &(&str, &[Form])| {
        let buttons: Html =
            forms.iter().filter(|&&form| Offer { state, form }.applies()).map(button).collect();
        html!(
            "<span>{purpose}</span><div role=\"group\" aria-label=\"{purpose}\">{buttons}</div>",
            purpose,
            buttons
        )
    };
    Form::BY_PURPOSE.iter().map(row).collect()
}

/// Fills a group with buttons, each with its index, its label and whether it is on. One alone is no choice.
fn read_switches(out: &mut Readout, action: &str, switches: Vec<(usize, String, bool)>) {
    let switches = if switches.len() > 1 { switches } else { Vec::new() };
    let button = |(index, label, _): &(usize, String, bool)| {
        html!("<button data-do=\"{action}:{index}\" title=\"{label}\">{label}</button>", action, index, label)
    };
    out.markup(&format!("{action}s"), switches.iter().map(button).collect());
    switches.iter().for_each(|(index, _, is_on)| out.pressed(&format!("{action}:{index}"), *is_on));
}

/// The size of a picture and of its text, and what a clip is of.
fn read_sizes(offer @ Offer { state, form }: Offer, out: &mut Readout) {
    let dialog = &state.share;
    out.present("shares-print", form.medium == Medium::Print);
    out.present("shares-pixels", !form.widths().is_empty());
    out.present("shares-clip", form.medium == Medium::Clip);
    let widths = form.widths().iter().map(|&(pixels, label)| ("", pixels, label));
    out.markup("share-pixels", html::options(widths));
    out.value("share-pixels", Some(offer.width()).filter(Value::is_number).unwrap_or("".into()));
    out.value("share-text-size", dialog.text_size.unwrap_or(1.0));
    let button = |action: &str, value: &str, label: &str| {
        html!("<button data-do=\"share-{action}\" value=\"{value}\">{label}</button>", action, value, label)
    };
    let columns = [(ONE_COLUMN, "One column"), (TWO_COLUMNS, "Two columns")];
    out.markup("share-columns", Html::from_iter(columns.map(|(width, label)| button("width", width, label))));
    out.value("share-width", offer.printed_width());
    out.value("share-points", dialog.text_points.unwrap_or(DEFAULT_POINTS));
    out.value("share-dpi", dialog.dpi.unwrap_or(DEFAULT_DPI));
    let films = Some(state.films()).filter(|films| form.medium == Medium::Clip && films.len() > 1);
    let buttons = films.iter().flatten().map(|&film| button("film", &saved_name(film), film.label()));
    out.markup("share-films", buttons.collect());
    if films.is_some() {
        out.value("share-film", offer.film());
    }
}

/// The switches for the panels or the stills of a picture, and for its parts.
fn read_picture(offer: Offer, out: &mut Readout) {
    let dialog = &offer.state.share;
    let listed = |names: Vec<String>, left_out: &BTreeSet<usize>| {
        Vec::from_iter(
            names.into_iter().enumerate().map(|(index, name)| (index, name, !left_out.contains(&index))),
        )
    };
    let (mut panels, mut stills, mut parts) = Default::default();
    if offer.form.is_drawn() {
        match offer.is_filmstrip() {
            true => stills = listed(offer.still_names(), &dialog.left_out_stills),
            false => panels = listed(offer.panel_names(), &dialog.left_out_panels),
        }
        parts =
            offer.parts().into_iter().map(|(index, is_on)| (index, PARTS[index].1.into(), is_on)).collect();
    }
    read_switches(out, "share-panel", panels);
    read_switches(out, "share-still", stills);
    read_switches(out, "share-part", parts);
}

/// A closed dialog is left as it stands.
pub fn read(state: &State, out: &mut Readout) {
    if !state.share.is_open {
        return;
    }
    let offer = Offer::chosen(state);
    let (dialog, form) = (&state.share, offer.form);
    out.text("shared", if offer.lecture().is_some() { "lecture" } else { "scene" });
    out.present("is-one-scene", offer.lecture().is_none());
    out.markup("share-forms", menu(state));
    out.value("share-as", form.name);
    out.text("share-advice", form.advice);
    out.text("share-warning", warning(offer));
    out.present("needs-hosting", offer.needs_page() && !dialog.is_public());
    out.present("can-hold-work", offer.can_hold_work());
    out.pressed("share-work", dialog.with_work);
    out.present("can-hold-notes", offer.can_hold_notes());
    out.pressed("share-notes", dialog.with_notes);
    out.present("holds-rows", offer.holds_table_rows());
    let text = if form.medium == Medium::Text { offer.text() } else { "" };
    out.text("share-text", text);
    out.present("shares-text", !text.is_empty());
    out.present("shares-file", form.medium != Medium::Text);
    out.present("shares-qr", offer.qr().is_some());
    out.present("shares-picture", form.is_still());
    out.present("shares-drawing", form.is_drawn());
    out.present("fits-a-link", offer.fits_a_link());
    out.value("share-filmstrip", dialog.filmstrip);
    out.value("share-aspect", dialog.aspect.unwrap_or(0.0));
    out.pressed("share-crop", dialog.crop);
    out.pressed("share-transparent", dialog.transparent);
    out.pressed("share-qr", dialog.qr);
    read_sizes(offer, out);
    read_picture(offer, out);
}

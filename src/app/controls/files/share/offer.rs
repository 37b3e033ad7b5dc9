//! Which forms and choices of the Share dialog apply to what is on show, and what they come to.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::app::session::{Origin, ShownStep};
use crate::app::state::{Included, State};
use crate::app::view::{Film, Form, Format, Medium, PARTS, TWO_COLUMNS};
use crate::draw::{Detail, Qr};
use crate::exhibit::ExhibitInfo;

/// What is on show, in one form.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub state: &'a State,
    pub form: Form,
}

impl<'a> Offer<'a> {
    /// In the chosen form. Until one is chosen it is the link, unless only the file is sure to work for others.
    pub fn chosen(state: &'a State) -> Self {
        let link = Some(Form::LINK).filter(|_| state.share.is_public());
        let forms = [state.share.form, link, Some(Form::HTML)].into_iter().flatten();
        forms.map(|form| Self { state, form }).find(Self::applies).expect("a file always applies")
    }

    pub fn applies(&self) -> bool {
        let Self { state, form } = self;
        match form.medium {
            _ if form.needs_encoders() && state.share.lacks_encoders => false,
            Medium::Text => self.fits_a_link(),
            Medium::Lecture => state.session.shown().is_some(),
            Medium::Samples => state.derived.flow(state.document.stack()).is_ok(),
            Medium::Code => state.torch_flow().is_ok(),
            Medium::Picture | Medium::Print | Medium::Clip | Medium::Scene => true,
        }
    }

    /// The step on show, if its whole lecture is passed on. A built-in step goes as one scene.
    pub fn lecture(&self) -> Option<ShownStep<'a>> {
        self.state.session.shown().filter(|shown| shown.open.origin != Origin::BuiltIn)
    }

    /// Whether a link could restore what is on show. A sampled flow is too long for one.
    pub fn fits_a_link(&self) -> bool {
        match self.lecture() {
            Some(shown) => shown.lecture.steps.iter().all(|step| step.scene.sampled.is_none()),
            None => self.state.document.scene().sampled().is_none(),
        }
    }

    /// Whether it holds scenes that can be opened again, and not only a picture, samples or code.
    fn holds_scenes(&self) -> bool {
        matches!(self.form.medium, Medium::Text | Medium::Scene | Medium::Lecture) || self.has_corner_qr()
    }

    /// Whether the viewer's work can go along, and there is any.
    pub fn can_hold_work(&self) -> bool {
        let Some(shown) = self.state.session.shown() else { return false };
        let has_every_step = self.form.medium == Medium::Lecture || self.lecture().is_some();
        let is_sent =
            |step: &String| (has_every_step || *step == shown.step.id) && shown.open.keeps_work(step);
        self.holds_scenes() && self.form != Form::MARKDOWN && shown.open.all_work().keys().any(is_sent)
    }

    /// Whether whoever gets it could read rows of an imported table.
    pub fn holds_table_rows(&self) -> bool {
        let in_lecture = |shown: ShownStep| {
            let work = if self.state.share.with_work { shown.open.all_work() } else { Default::default() };
            let mut scenes = shown.lecture.steps.iter().map(|step| &step.scene).chain(work.values());
            scenes.any(|scene| scene.target.holds_rows())
        };
        let on_stage = || self.state.document.scene().target.holds_rows();
        self.holds_scenes() && self.lecture().map_or_else(on_stage, in_lecture)
    }

    /// Whether the speaker's notes can go along, and there are any. Markdown always has them.
    pub fn can_hold_notes(&self) -> bool {
        matches!(self.form.medium, Medium::Text | Medium::Scene | Medium::Lecture)
            && ![Form::MARKDOWN, Form::ARTICLE].contains(&self.form)
            && self.lecture().is_some_and(|shown| shown.lecture.has_notes())
    }

    fn holds_notes(&self) -> bool {
        self.state.share.with_notes && self.can_hold_notes()
    }

    pub fn is_filmstrip(&self) -> bool {
        self.state.share.filmstrip && self.form.is_still()
    }

    /// The chosen film. Until one is chosen it is the step's builds, if there are any.
    pub fn film(&self) -> Film {
        let films = self.state.films();
        let mut wanted = self.state.share.film.into_iter().chain([Film::Builds]);
        wanted.find(|film| films.contains(film)).unwrap_or_default()
    }

    /// The `width` of a form that is drawn.
    pub fn width(&self) -> Value {
        match self.state.share.widths.get(self.form.name) {
            _ if self.form.medium == Medium::Print => self.printed_width().into(),
            Some(&pixels) => pixels.into(),
            None => self.form.format().map(Format::default_width).into(),
        }
    }

    pub fn printed_width(&self) -> &'a str {
        self.state.share.printed_width.as_deref().unwrap_or(TWO_COLUMNS)
    }

    /// Whether it holds a link, as text or as the QR code in a picture's corner.
    pub fn needs_page(&self) -> bool {
        self.form.medium == Medium::Text
            || (self.form.is_drawn() && self.state.share.qr && self.fits_a_link())
    }

    pub fn has_corner_qr(&self) -> bool {
        self.form.is_drawn() && self.needs_page() && self.state.share.page_for_others().is_some()
    }

    /// The link or the snippet of a form that is text, or else the link of a picture's QR code.
    pub fn text(&self) -> &'a str {
        let Self { state, form } = *self;
        state.share.text.get_or_init(|| {
            let has_link = form.medium == Medium::Text || self.has_corner_qr();
            let Some(page) = state.share.page().filter(|_| has_link) else { return String::new() };
            let shared = state.shared(Included { work: state.share.with_work, notes: self.holds_notes() });
            let link = || if form == Form::LINK { shared.link() } else { shared.short_link() };
            shared.snippet(form.name, &page).unwrap_or_else(|| page + &link())
        })
    }

    /// The code that stands in place of the preview.
    pub fn qr(&self) -> Option<Qr> {
        let is_wanted = self.form == Form::SHORT_LINK && self.state.share.page_for_others().is_some();
        is_wanted.then(|| Qr::of(self.text()))?
    }

    /// The options of `export()` that the choices come to.
    pub fn options(&self) -> Value {
        let (dialog, form) = (&self.state.share, self.form);
        let mut options = json!({ "work": dialog.with_work });
        if self.holds_notes() {
            options["notes"] = true.into();
        }
        if !form.is_drawn() {
            return options;
        }
        let kept = |left_out: &BTreeSet<usize>, count: usize| {
            Some(Vec::from_iter((0..count).filter(|index| !left_out.contains(index))))
                .filter(|kept| !kept.is_empty())
        };
        let is_print = form.medium == Medium::Print;
        let points = dialog.text_points.map(|points| format!("{points}pt"));
        let panels = kept(&dialog.left_out_panels, self.panel_count());
        let chosen = [
            ("width", self.width()),
            ("dpi", json!(dialog.dpi.filter(|_| is_print))),
            ("film", json!((form.medium == Medium::Clip).then(|| self.film()))),
            ("filmstrip", json!(self.is_filmstrip())),
            ("panels", json!(panels.filter(|_| !self.is_filmstrip()))),
            ("layers", json!(kept(&dialog.left_out_stills, self.still_names().len()))),
            ("show", json!(dialog.parts)),
            ("aspect", json!(dialog.aspect)),
            ("textSize", if is_print { json!(points) } else { json!(dialog.text_size) }),
            ("crop", json!(dialog.crop)),
            ("transparent", json!(dialog.transparent)),
            ("qr", json!(self.has_corner_qr().then(|| self.text()))),
        ];
        for (name, value) in chosen.into_iter().filter(|(_, value)| !value.is_null()) {
            options[name] = value;
        }
        options
    }

    /// JSON of the `ExportRequest` in www/panels/share-dialog.ts.
    pub fn export_request(&self) -> Value {
        let kind = self.form.kind();
        let name = match self.form.medium {
            _ if self.form == Form::MARKDOWN => "lecture.md".into(),
            Medium::Lecture => format!("warpweft-{kind}.html"),
            _ if self.is_filmstrip() => format!("warpweft-filmstrip.{kind}"),
            _ => format!("warpweft.{kind}"),
        };
        json!({ "kind": kind, "name": name, "options": self.options() })
    }

    /// This is quicker than counting their names, for which each chart is made.
    pub fn panel_count(&self) -> usize {
        self.state.layout(Detail::Moving).subplots.len()
    }

    pub fn panel_names(&self) -> Vec<String> {
        self.state.layout(Detail::Moving).names(ExhibitInfo::of(self.state.document.scene()).title)
    }

    pub fn still_names(&self) -> Vec<String> {
        self.state.playback.timeline().stills().iter().map(|still| still.1.into()).collect()
    }

    /// The parts that a picture of this scene can have, by their indices, and whether it has each.
    pub fn parts(&self) -> Vec<(usize, bool)> {
        let (scene, chosen) = (self.state.document.scene(), &self.state.share.parts);
        let view = chosen.view(scene.view);
        let is_shown = |name: &str| {
            Some(match name {
                "tiles" if scene.carried.picture.is_some() => return None,
                "tiles" => view.shows_tiles(),
                "density" => view.density,
                "grid" => view.grid,
                "particles" => view.particles,
                "outlines" => view.outlines,
                "rails" => view.rails,
                "marginals" => view.marginals,
                "colourBar" if view.density => chosen.shows(name, self.state.has_colour_bar()),
                "colourBar" => return None,
                "probe" if scene.view.probe.is_none() => return None,
                "title" if scene.title.is_empty() => return None,
                "caption" | "score" if self.is_filmstrip() => return None,
                _ => chosen.shows(name, true),
            })
        };
        PARTS.iter().enumerate().filter_map(|(index, part)| Some((index, is_shown(part.0)?))).collect()
    }
}

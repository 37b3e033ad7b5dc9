//! The forms in which a scene leaves the page, and what has been chosen in the Share dialog.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::{ChosenParts, Film, Format};

/// What a form is made of, which decides the choices that apply to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    /// A picture whose size is in pixels.
    Picture,
    /// A picture whose size is a length on paper.
    Print,
    Clip,
    /// A link, or markup that holds one.
    Text,
    /// A file that holds the scene or the lecture.
    Scene,
    /// A file that only a lecture can make.
    Lecture,
    Samples,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    /// The kind of `export()` or of snippet, with a suffix where two forms share one.
    pub name: &'static str,
    pub label: &'static str,
    pub medium: Medium,
    pub advice: &'static str,
}

const fn form(name: &'static str, label: &'static str, medium: Medium, advice: &'static str) -> Form {
    Form { name, label, medium, advice }
}

impl Form {
    pub const LINK: Self =
        form("link", "Link", Medium::Text, "It opens the scene with its weights, view and time.");
    pub const SHORT_LINK: Self = form(
        "short",
        "Short link and QR",
        Medium::Text,
        "It leaves out any weights that each phone can train for itself.",
    );
    pub const HTML: Self = form(
        "html",
        "HTML page",
        Medium::Scene,
        "One file holds the app and your scene, and opens anywhere with no network.",
    );
    pub const ARTICLE: Self = form(
        "handout",
        "Article",
        Medium::Lecture,
        "Each step’s words and live figure, to read or to print.",
    );
    pub const MARKDOWN: Self = form(
        "md",
        "Markdown",
        Medium::Lecture,
        "The lecture as text, to keep in git or to edit elsewhere. It holds your speaker’s notes.",
    );

    #[rustfmt::skip]
    pub const BY_PURPOSE: [(&str, &[Self]); 4] = [
        ("For students", &[
            Self::LINK,
            Self::SHORT_LINK,
            Self::HTML,
            Self::ARTICLE,
            form("iframe", "Frame", Medium::Text, "Paste this into any web page, such as a course platform’s."),
            form("element", "Element", Medium::Text, "For your own page. It loads warpweft.js from beside the hosted copy."),
        ]),
        ("For slides", &[
            form("png", "PNG", Medium::Picture, "A picture for PowerPoint, Keynote or Google Slides."),
            form("mp4", "MP4", Medium::Clip, "A film for PowerPoint or Keynote."),
            form("gif", "GIF", Medium::Clip, "A film that loops, and plays in any slide or page."),
            form("deck", "Whole deck", Medium::Lecture, "One offline reveal.js file, with a live slide for each step."),
            form("reveal", "reveal.js", Medium::Text, "Paste this among your slides. Add &fragments after controls=minimal to step through the layers by clicker."),
            form("quarto", "Quarto", Medium::Text, "Paste this under a slide’s heading."),
            form("slidev", "Slidev", Medium::Text, "Paste this into a slide."),
            form("marp", "Marp", Medium::Text, "Paste this into a slide, and run Marp with --html. It loads warpweft.js from beside the hosted copy."),
        ]),
        ("For a paper", &[
            form("pdf", "PDF", Medium::Print, "Lines and text stay sharp, and the fonts are embedded. In LaTeX, include it without scaling."),
            form("svg", "SVG", Medium::Print, "Lines and text can be edited in a drawing program."),
            form("png-print", "PNG for print", Medium::Print, "A picture that Word and LaTeX place at the chosen width."),
        ]),
        ("Data", &[
            form("json", "JSON", Medium::Scene, "The scene with its weights. Drop it on the stage to open it again."),
            Self::MARKDOWN,
            form("csv", "Samples as CSV", Medium::Samples, "2,000 samples of the flow on the stage."),
            form("py", "PyTorch", Medium::Code, "One file with the model and its weights. Run as a script, it trains further."),
        ]),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::BY_PURPOSE.iter().flat_map(|purpose| purpose.1).find(|form| form.name == name).copied()
    }

    /// Its name in `export()`.
    pub fn kind(self) -> &'static str {
        self.name.split('-').next().unwrap_or_default()
    }

    pub fn format(self) -> Option<Format> {
        Format::named(self.kind())
    }

    pub fn is_drawn(self) -> bool {
        self.format().is_some()
    }

    pub fn is_still(self) -> bool {
        matches!(self.medium, Medium::Picture | Medium::Print)
    }

    /// Whether it is made by code that a page for slides goes without.
    pub fn needs_encoders(self) -> bool {
        ["pdf", "mp4", "deck"].contains(&self.name)
    }

    /// The widths in pixels that the dialog offers for it, with their labels.
    pub fn widths(self) -> &'static [(u32, &'static str)] {
        match self.name {
            "png" | "mp4" => &[(1280, "720p"), (1920, "1080p"), (3840, "4K")],
            "gif" => &[(480, "480 wide"), (640, "640 wide"), (960, "960 wide"), (1280, "1280 wide")],
            _ => &[],
        }
    }
}

/// The form, the address and the look of a picture stay from one opening to the next.
#[derive(Default)]
pub struct ShareDialog {
    pub is_open: bool,
    /// Whether this is the small page for slides.
    pub lacks_encoders: bool,
    pub form: Option<Form>,
    /// The address of this page, which is empty if a link cannot lead to it.
    pub own_page: String,
    pub typed_page: String,
    pub with_work: bool,
    pub with_notes: bool,
    pub filmstrip: bool,
    pub left_out_panels: BTreeSet<usize>,
    pub left_out_stills: BTreeSet<usize>,
    pub parts: ChosenParts,
    pub aspect: Option<f64>,
    /// The width in pixels that was chosen for a form, by its name.
    pub widths: BTreeMap<&'static str, u32>,
    /// A factor, for a screen.
    pub text_size: Option<f64>,
    /// These three are for paper. The width is as it was typed.
    pub printed_width: Option<String>,
    pub text_points: Option<f64>,
    pub dpi: Option<f64>,
    pub film: Option<Film>,
    pub crop: bool,
    pub transparent: bool,
    pub qr: bool,
    /// The link or the snippet on offer, which takes too long to make for every readout.
    pub text: OnceCell<String>,
}

impl ShareDialog {
    /// Starts from what is on the screen. Work and notes go along only when they are asked for, each time.
    pub fn open(&mut self, own_page: String) {
        let (with_work, with_notes, left_out_panels, left_out_stills, parts, film) = Default::default();
        *self = Self {
            is_open: true,
            own_page,
            with_work,
            with_notes,
            left_out_panels,
            left_out_stills,
            parts,
            film,
            ..std::mem::take(self)
        };
    }

    /// The page that the typed address stands for, if it is a web address.
    pub fn hosted_page(&self) -> Option<String> {
        let typed = self.typed_page.trim().split(['?', '#']).next()?;
        let (scheme, rest) = typed.split_once("://").unwrap_or(("https", typed));
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let is_host = !host.is_empty()
            && host.chars().all(|letter| letter.is_alphanumeric() || "-._:[]".contains(letter));
        // A last part without a dot is a folder.
        let slash = if path.rsplit('/').next()?.contains('.') || path.is_empty() || path.ends_with('/') {
            ""
        } else {
            "/"
        };
        let scheme = scheme.to_ascii_lowercase();
        (is_host && ["http", "https"].contains(&&*scheme))
            .then(|| format!("{scheme}://{host}/{}{slash}", path.replace(' ', "%20")))
    }

    /// Whether this page is at an address that other people can reach.
    pub fn is_public(&self) -> bool {
        let host = self.own_page.split_once("://").filter(|(scheme, _)| scheme.starts_with("http"));
        host.is_some_and(|(_, rest)| {
            !["localhost:", "localhost/", "127.", "[::1]"].iter().any(|own| rest.starts_with(own))
        })
    }

    /// The copy of the page that others can open.
    pub fn page_for_others(&self) -> Option<String> {
        self.hosted_page().or_else(|| self.is_public().then(|| self.own_page.clone()))
    }

    /// The copy that links lead to, even if only this computer can open it.
    pub fn page(&self) -> Option<String> {
        self.hosted_page().or_else(|| Some(self.own_page.clone()).filter(|page| !page.is_empty()))
    }
}

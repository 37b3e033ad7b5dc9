//! How the document is being looked at and handled. None of this is part of undo.

mod builds;
mod camera;
mod editor;
mod figure_options;
mod parts;
mod playback;
mod presentation;
mod rewind;
mod share_dialog;
mod sheet;
mod table_view;
mod tools;

pub use builds::{BuildProgress, Sweep};
pub use camera::AutoCamera;
pub use editor::{CurveDrag, Editor, Gesture, Hover, Pen, Selection, TypedTerm};
pub use figure_options::{FigureOptions, Film};
pub use parts::{ChosenParts, PARTS};
pub use playback::{HOLD, Playback};
pub use presentation::Presentation;
pub use rewind::Rewind;
pub use share_dialog::{Form, Medium, ShareDialog};
pub use sheet::{DEFAULT_DPI, DEFAULT_POINTS, Format, ONE_COLUMN, POINTS_A_MILLIMETRE, Sheet, TWO_COLUMNS};
pub use table_view::{Draft, TableView};
pub use tools::{PEN_STEP, Tool};

use serde::{Deserialize, Serialize};

use crate::draw::Theme;

/// The tabs of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    #[default]
    Flow,
    Target,
    Inspect,
    Model,
    /// The list of layers, which is reached from the Model tab.
    Layers,
    /// The model as PyTorch, which is reached from there too.
    Code,
}

/// The sizes of the canvases in CSS pixels, with zero for those that are not shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    pub stage: [f64; 2],
    pub still: f64,
    pub preset_icon: f64,
    /// The height of the chart of training. On a hidden tab it is not painted, so it must be when this changes.
    pub chart: f64,
    /// Device pixels to one CSS pixel, with any scaling by the host.
    pub ratio: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    #[default]
    Visible,
    Hidden,
    Printing,
}

/// What the browser says of the figure's surroundings.
#[derive(Default)]
pub struct Display {
    pub sizes: Sizes,
    pub theme: Theme,
    pub presence: Presence,
    pub reduced_motion: bool,
}

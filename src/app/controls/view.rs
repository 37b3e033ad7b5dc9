//! What the stage shows, the panel's tabs, the title and the notice.

use serde::Deserialize;

use super::readout::Readout;
use crate::app::state::State;
use crate::app::view::Tab;
use crate::scene::{Field, GridKind, Swaps};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ViewAction {
    Density,
    Grid,
    Particles,
    Outlines,
    Checker,
    Marginals,
    Pair,
    Field(Field),
    Lines(GridKind),
    Swaps(Swaps),
    Title(String),
    Tab(Tab),
    Notify(String),
    Dismiss,
}

impl ViewAction {
    pub fn apply(self, state: &mut State) {
        let mut view = *state.document.view();
        match self {
            Self::Density => view.density ^= true,
            Self::Grid => view.grid ^= true,
            Self::Particles => view.particles ^= true,
            Self::Outlines => view.outlines ^= true,
            Self::Checker => view.checker ^= true,
            Self::Marginals => view.marginals ^= true,
            Self::Pair => {
                view.pair ^= true;
                view.probe = None;
                state.editor.probe_is_pinned = false;
            }
            Self::Field(field) => {
                view.field = field;
                view.density = true;
            }
            Self::Lines(lines) => view.lines = lines,
            Self::Swaps(swaps) => view.swaps = swaps,
            Self::Title(title) => state.document.set_title(&title),
            Self::Tab(tab) => state.tab = tab,
            Self::Notify(words) => state.notice = words,
            Self::Dismiss => state.notice.clear(),
        }
        state.document.change_view(|old| *old = view);
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let (view, title) = (state.document.view(), &state.document.scene().title);
    out.pressed("density", view.density);
    out.pressed("grid", view.grid);
    out.pressed("particles", view.particles);
    out.pressed("outlines", view.outlines);
    out.pressed("checker", view.checker);
    out.pressed("marginals", view.marginals);
    out.pressed("pair", view.pair);
    out.value("field", view.field);
    out.value("lines", view.lines);
    out.value("swaps", view.swaps);
    out.value("title", title);
    out.text("title", title);
    out.value("tab", state.tab);
    out.attribute("app", "data-tab", state.tab);
    out.text("notice", &state.notice);
    out.present("has-notice", !state.notice.is_empty());
}

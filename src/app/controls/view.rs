//! What the stage shows, the panel's tabs, the title and the notice.

use serde::Deserialize;

use super::readout::Readout;
use crate::app::state::State;
use crate::app::view::Tab;
use crate::scene::{Field, GridKind, Swaps, ThemeName, View};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ViewAction {
    Tiles,
    Density,
    Grid,
    Particles,
    Outlines,
    Rails,
    Checker,
    Marginals,
    Pair,
    Field(Field),
    Lines(GridKind),
    Swaps(Swaps),
    /// `None` follows the system.
    ChooseTheme(Option<ThemeName>),
    Title(String),
    Tab(Tab),
    Notify(String),
    Dismiss,
}

impl ViewAction {
    pub fn apply(self, state: &mut State) {
        let mut view = *state.document.view();
        match self {
            // Tiles and the heat map both colour the ground, so each puts the other away.
            Self::Tiles => view = View { tiles: !view.shows_tiles(), density: false, checker: false, ..view },
            Self::Density => view = View { density: !view.density, tiles: false, ..view },
            Self::Rails => view = View { rails: !view.rails, alone: false, ..view },
            Self::Grid => view.grid ^= true,
            Self::Particles => view.particles ^= true,
            Self::Outlines => view.outlines ^= true,
            Self::Checker => {
                view =
                    View { checker: !view.checker, density: view.density || view.tiles, tiles: false, ..view }
            }
            Self::Marginals => view.marginals ^= true,
            Self::Pair => {
                view.pair ^= true;
                view.probe = None;
                state.editor.probe_is_pinned = false;
            }
            Self::Field(field) => view = View { field, density: true, tiles: false, ..view },
            Self::Lines(lines) => view = View { lines, grid: true, ..view },
            Self::Swaps(swaps) => view.swaps = swaps,
            // The theme suits the room and not the scene, so it is kept with the person's own work even in a lesson.
            Self::ChooseTheme(theme) => {
                view.theme = theme;
                state.session.theme = theme;
                state.session.autosave.on_view_change();
            }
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
    out.pressed("tiles", view.shows_tiles());
    out.pressed("rails", view.rails);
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

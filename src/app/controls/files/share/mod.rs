//! The Share dialog, and what its controls do.

mod offer;
mod readout;

pub use offer::Offer;
pub use readout::read;

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::app::state::State;
use crate::app::view::{Film, Form, PARTS};
use crate::scene::Refusal;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShareAction {
    /// It is given the page's own address, or nothing if a link cannot lead there.
    OpenShare(String),
    CloseShare,
    /// Says whether the page has the encoders, without which some forms cannot be made.
    HasEncoders(bool),
    ShareAs(String),
    HostedAt(String),
    ShareWork,
    ShareNotes,
    ShareFilmstrip(bool),
    /// These three switch the panel, the still or the entry of [`PARTS`] with this index.
    SharePanel(usize, String),
    ShareStill(usize, String),
    SharePart(usize, String),
    /// Automatic if it is zero.
    ShareAspect(f64),
    ShareTextSize(f64),
    SharePixels(u32),
    /// A length on paper, such as “85 mm”, whether it is typed or a preset.
    ShareWidth(String),
    SharePoints(f64),
    ShareDpi(f64),
    ShareFilm(Film),
    ShareCrop,
    ShareTransparent,
    ShareQr,
}

impl ShareAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        state.share.text.take();
        match self {
            Self::OpenShare(own_page) => {
                state.share.open(own_page);
                // What is shared is the moment that was on the screen.
                state.playback.pause();
            }
            Self::CloseShare => state.share.is_open = false,
            Self::HasEncoders(has_them) => state.share.lacks_encoders = !has_them,
            Self::ShareAs(name) => {
                state.share.form = Some(Form::named(&name).ok_or("There is no such way to share.")?)
            }
            Self::HostedAt(typed) => state.share.typed_page = typed,
            Self::ShareWork => state.share.with_work ^= true,
            Self::ShareNotes => state.share.with_notes ^= true,
            Self::ShareFilmstrip(is_chosen) => state.share.filmstrip = is_chosen,
            Self::SharePanel(index, _) => {
                let count = Offer::chosen(state).panel_count();
                switch(&mut state.share.left_out_panels, index, count)
            }
            Self::ShareStill(index, _) => {
                let count = Offer::chosen(state).still_names().len();
                switch(&mut state.share.left_out_stills, index, count)
            }
            Self::SharePart(index, _) => {
                if let Some((_, is_shown)) =
                    Offer::chosen(state).parts().into_iter().find(|part| part.0 == index)
                {
                    state.share.parts.choose(PARTS[index].0, !is_shown)?;
                    // The tiles take the density's place.
                    if PARTS[index].0 == "tiles" {
                        state.share.parts.forget("density");
                    }
                }
            }
            Self::ShareAspect(aspect) => state.share.aspect = Some(aspect).filter(|&aspect| aspect > 0.0),
            Self::ShareTextSize(size) => state.share.text_size = Some(size),
            Self::SharePixels(width) => {
                let form = Offer::chosen(state).form;
                state.share.widths.insert(form.name, width);
            }
            Self::ShareWidth(typed) => state.share.printed_width = Some(typed),
            Self::SharePoints(points) => state.share.text_points = Some(points),
            Self::ShareDpi(dpi) => state.share.dpi = Some(dpi),
            Self::ShareFilm(film) => state.share.film = Some(film),
            Self::ShareCrop => state.share.crop ^= true,
            Self::ShareTransparent => state.share.transparent ^= true,
            Self::ShareQr => state.share.qr ^= true,
        }
        Ok(())
    }
}

/// Leaves one of so many out, or brings it back. The last stays, since a figure needs something to show.
fn switch(left_out: &mut BTreeSet<usize>, index: usize, count: usize) {
    if !left_out.remove(&index) && index < count && left_out.len() + 1 < count {
        left_out.insert(index);
    }
}

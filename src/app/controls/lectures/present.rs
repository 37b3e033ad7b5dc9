//! Giving a talk: the bare screen, its pen, and what the speaker's window says.

use serde::Deserialize;

use super::lecture::cached_html;
use crate::app::controls::readout::Readout;
use crate::app::session::{Mode, ShownStep};
use crate::app::state::State;
use crate::app::view::{Presentation, Tab, Tool};
use crate::draw::{Detail, Pixel};
use crate::scene::Refusal;

/// The pen's oldest strokes go once a step has more than this many.
const MAX_STROKES: usize = 200;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PresentAction {
    Present,
    EndTalk,
    Blank,
    EraseInk,
}

impl PresentAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match (self, &mut state.presentation) {
            (Self::Present, _) => {
                let at = state.session.mode.position().ok_or("There is no lecture to present.")?.clone();
                if !matches!(state.session.mode, Mode::Viewing { .. }) {
                    state.go(Mode::viewing(at));
                }
                state.session.hide_gradebook();
                state.presentation = Some(Presentation::default());
                state.tab = Tab::Flow;
                state.editor.tool = Tool::Select;
                state.editor.deselect();
            }
            (Self::EndTalk, talk) => {
                *talk = None;
                state.editor.tool = Tool::Select;
            }
            (Self::Blank, Some(talk)) => talk.is_blank ^= true,
            (Self::EraseInk, Some(talk)) => talk.ink.clear(),
            (_, None) => {}
        }
        state.document.report_builds();
        Ok(())
    }
}

pub fn add_ink(state: &mut State, trail: &[Pixel]) {
    let camera = state.layout(Detail::Moving).camera_of(state.editor.subplot);
    let Some(Presentation { ink, .. }) = &mut state.presentation else { return };
    ink.drain(..ink.len().saturating_sub(MAX_STROKES - 1));
    ink.push((state.editor.subplot, trail.iter().map(|&at| camera.to_plane(at)).collect()));
}

pub fn read(state: &State, out: &mut Readout) {
    let (talk, shown) = (state.presentation.as_ref(), state.session.shown());
    out.attribute("app", "data-presenting", talk.is_some());
    out.attribute("app", "data-layout", shown.map(|shown| shown.step.layout).unwrap_or_default());
    out.present("is-presenting", talk.is_some());
    out.present("is-blank", talk.is_some_and(|talk| talk.is_blank));
    out.present("has-ink", talk.is_some_and(|talk| !talk.ink.is_empty()));

    let shown = shown.filter(|_| talk.is_some());
    let next = shown.and_then(|shown| {
        let index = shown.index + 1;
        Some(ShownStep { index, step: shown.lecture.steps.get(index)?, ..shown })
    });
    let status = |shown: ShownStep| {
        let (number, count) = (shown.index + 1, shown.lecture.steps.len());
        let presses = match shown.step.presses() {
            0 => String::new(),
            all => format!(", press {} of {all}", state.builds.presses),
        };
        let blank = if talk.is_some_and(|talk| talk.is_blank) { ". The screen is blank" } else { "" };
        format!("Step {number} of {count}{presses}{blank}")
    };
    out.text("speaker-status", shown.map(status).unwrap_or_default());
    out.text("speaker-heading", shown.map(|shown| shown.lecture.heading(shown.index)).unwrap_or_default());
    out.text("next-heading", next.map_or("The end".into(), |next| next.lecture.heading(next.index)));
    out.markup(
        "speaker-notes",
        shown.map(|shown| cached_html(shown, &shown.step.speaker_notes())).unwrap_or_default(),
    );
    out.markup("next-words", next.map(|next| cached_html(next, &next.step.text)).unwrap_or_default());
}

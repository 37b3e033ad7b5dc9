//! Panning, zooming and the probe.

use serde::Deserialize;

use super::readout::Readout;
use crate::app::state::State;
use crate::app::view::Tool;
use crate::draw::{Camera, Detail, Pixel, Trace};
use crate::flow::{Point, Vector};
use crate::scene::{View, ZOOM, inside};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CameraAction {
    ResetView,
    /// About the middle of the subplot that the pointer was last over.
    Zoom(f64),
    /// Magnifies by `factor`, and brings the point that was at `from` to `to`.
    #[serde(skip)]
    Pinch {
        from: Pixel,
        to: Pixel,
        factor: f64,
    },
    /// By so much of the plane at zoom 1.
    Pan([f64; 2]),
    MoveProbe([f64; 2]),
}

impl CameraAction {
    pub fn apply(self, state: &mut State) {
        let view = *state.document.view();
        match self {
            Self::ResetView => state.document.change_view(View::reset_camera),
            Self::Zoom(factor) => {
                let area = state.layout(Detail::Moving).subplot(state.editor.subplot).area;
                let middle = Pixel { x: area.x + area.width / 2.0, y: area.y + area.height / 2.0 };
                Self::Pinch { from: middle, to: middle, factor }.apply(state);
            }
            Self::Pinch { from, to, factor } => {
                let held = camera(state).to_plane(from);
                state
                    .document
                    .change_view(|view| view.zoom = (view.zoom * factor).clamp(*ZOOM.start(), *ZOOM.end()));
                pan(state, held - camera(state).to_plane(to));
            }
            Self::Pan(by) => pan(state, Vector::from(by) / view.zoom),
            Self::MoveProbe(by) => {
                let moved = Vector::from(view.probe.unwrap_or_default()) + Vector::from(by);
                state.document.change_view(|view| view.probe = Some(moved.into()));
                state.editor.probe_is_pinned = true;
            }
        }
    }
}

/// The camera, in the stage's own pixels, of the subplot that the pointer was last over.
pub fn camera(state: &State) -> Camera {
    state.layout(Detail::Moving).camera_of(state.editor.subplot)
}

fn pan(state: &mut State, by: Vector) {
    state.document.change_view(|view| view.centre = inside(Point::from(view.centre) + by));
}

/// Puts the probe on the base point that the stage shows at this position.
pub fn place_probe(state: &mut State, at: Pixel) {
    let layout = state.layout(Detail::Moving);
    let subplot = layout.pane_at(at).unwrap_or(state.editor.subplot);
    let mut point = [layout.camera_of(subplot).to_plane(at)];
    let origin = layout.subplot(subplot).pane().and_then(|pane| pane.instant.origins(&mut point).pop());
    drop(layout);
    let probe = origin.map(|z| [z.x, z.y]).filter(|z| z.iter().all(|z| z.is_finite()));
    state.document.change_view(|view| view.probe = probe);
}

/// With a true minus sign, and no more digits than a reader wants.
fn signed(value: f64) -> String {
    match value.abs() {
        size if size < 0.005 => "+0.00".into(),
        size if size < 1e4 => format!("{value:+.2}").replace('-', "−"),
        _ => if value < 0.0 { "< −9999" } else { "> 9999" }.into(),
    }
}

pub fn read(state: &State, out: &mut Readout) {
    let view = state.document.view();
    out.present("is-moved", (view.centre, view.zoom) != ([0.0; 2], 1.0));
    out.present("has-probe", view.probe.is_some() && (!view.pair || state.editor.tool == Tool::Probe));
    let trace = view.probe.and_then(|probe| {
        let layout = state.layout(Detail::Moving);
        Some(Trace::of(&layout.subplot(state.editor.subplot).pane()?.instant, probe.into()))
    });
    let mut write = |name, words: &dyn Fn(&Trace) -> String| {
        out.text(name, trace.as_ref().map(words).unwrap_or_default())
    };
    write("log-base", &|trace| signed(trace.log_base));
    write("log-dets", &|trace| Vec::from_iter(trace.log_dets.iter().copied().map(signed)).join(" "));
    write("log-det", &|trace| signed(trace.log_det()));
    write("log-model", &|trace| signed(trace.log_base - trace.log_det()));
}

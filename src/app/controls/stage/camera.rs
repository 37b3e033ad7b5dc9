//! Panning, zooming and the probe.

use serde::Deserialize;

use crate::app::controls::readout::Readout;
use crate::app::state::State;
use crate::app::view::Tool;
use crate::draw::{Camera, Detail, Framing, Pixel, Trace, signed};
use crate::exhibit::StageContext;
use crate::flow::{Jacobian, Point, Vector};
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
        match self {
            Self::ResetView => state.document.change_view(View::reset_camera),
            Self::Zoom(factor) => {
                let middle = state.layout(Detail::Moving).subplot(state.editor.subplot).area.middle();
                Self::Pinch { from: middle, to: middle, factor }.apply(state);
            }
            Self::Pinch { from, to, factor } => {
                let now = camera(state);
                set_camera(state, now.scale * factor, now.to_plane(from), to);
            }
            Self::Pan(by) => {
                let (now, corner) = (camera(state), Pixel::default());
                set_camera(
                    state,
                    now.scale,
                    now.to_plane(corner) + Vector::from(by) / state.document.view().zoom,
                    corner,
                );
            }
            Self::MoveProbe(by) => {
                let moved = Vector::from(state.document.view().probe.unwrap_or_default()) + Vector::from(by);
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

/// Sets the view so that the stage has this scale, and shows a point of the plane at a position. A view is stored
/// against the fixed camera, so the automatic one hands over without a jump.
fn set_camera(state: &mut State, scale: f64, point: Point, at: Pixel) {
    let fixed = |zoom: f64| {
        let view = View { centre: [0.0; 2], zoom, ..*state.document.view() };
        let context = StageContext { view, framing: Framing::default(), ..state.context() };
        state.derived.exhibit().layout(&context).camera_of(state.editor.subplot)
    };
    let zoom = (scale / fixed(1.0).scale).clamp(*ZOOM.start(), *ZOOM.end());
    let centre = inside((point - fixed(zoom).to_plane(at)).into());
    state.document.change_view(|view| (view.centre, view.zoom) = (centre, zoom));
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

pub fn read(state: &State, out: &mut Readout) {
    let view = state.document.view();
    out.present("is-moved", view.is_aimed());
    out.present("has-probe", view.probe.is_some() && (!view.pair || state.editor.tool == Tool::Probe));
    let trace = view.probe.and_then(|probe| {
        let layout = state.layout(Detail::Moving);
        Some(Trace::of(&layout.subplot(state.editor.subplot).pane()?.instant, probe.into()))
    });
    // The box of numbers keeps to the corner that is furthest from the probe.
    let place = view.probe.and_then(|probe| {
        let (layout, mut point) = (state.layout(Detail::Moving), [probe.into()]);
        layout.subplot(state.editor.subplot).pane()?.instant.carry(&mut point);
        let camera = layout.camera_of(state.editor.subplot);
        let at = camera.to_pixel(point[0]);
        Some((at.y < 0.5 * camera.height, at.x > 0.68 * camera.width))
    });
    let (is_high, is_right) = place.unwrap_or_default();
    out.attribute("sums", "data-probe-is-high", is_high);
    out.attribute("sums", "data-probe-is-right", is_right);
    let mut write = |name, words: &dyn Fn(&Trace) -> String| {
        out.text(name, trace.as_ref().map(words).unwrap_or_default())
    };
    write("log-base", &|trace| signed(trace.log_base));
    write("log-dets", &|trace| Vec::from_iter(trace.log_dets.iter().copied().map(signed)).join(" "));
    write("log-det", &|trace| signed(trace.log_det()));
    write("log-model", &|trace| signed(trace.log_base - trace.log_det()));
    write("layer-jacobian", &|trace| matrix(trace.jacobians[0]));
    write("stack-jacobian", &|trace| matrix(trace.jacobians[1]));
    out.present("has-layer-jacobian", trace.is_some_and(|trace| !trace.log_dets.is_empty()));
}

/// Two lines of two entries, padded to one width. Entries that are exactly 0 or 1 are written so.
fn matrix(jacobian: Jacobian) -> String {
    let entry = |index: (usize, usize)| match jacobian[index] {
        value if value == 0.0 || value == 1.0 => value.abs().to_string(),
        value if value.abs() >= 1e4 => format!("{value:.0e}"),
        value => format!("{value:.*}", usize::from(value.abs() < 99.9) + usize::from(value.abs() < 9.99)),
    };
    let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(entry);
    format!("{a:^5} {b:^5}\n{c:^5} {d:^5}").replace('-', "−")
}

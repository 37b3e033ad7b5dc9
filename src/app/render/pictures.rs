//! The pictures around the exhibit's own: the selection, the stills, the presets' icons and the panel's charts.

use crate::app::controls::{layer, pointer};
use crate::app::state::State;
use crate::app::view::{Gesture, Hover, Selection, Sizes};
use crate::draw::charts::Chart;
use crate::draw::{Detail, Interaction, Outlines, Picture, StageLayout, filmstrip, handles};
use crate::exhibit::StageContext;
use crate::scene::{View, presets};

/// Draws the exhibit's points, and marks what is selected or pointed at.
pub fn draw_selection(picture: &mut Picture, state: &State, layout: &StageLayout) {
    let (editor, theme) = (&state.editor, &state.display.theme);
    if let Some(subplot) =
        layout.subplots.iter().position(|subplot| subplot.interaction == Interaction::Points)
    {
        let selected = if let Selection::Point(index) = editor.selection { Some(index) } else { None };
        handles::draw_points(
            picture,
            &layout.camera_of(subplot),
            theme,
            &state.derived.exhibit().handles(),
            selected,
        );
    }
    let (camera, handles) = (layout.camera_of(editor.subplot), pointer::shape_handles(state, layout));
    let hovered = if let Hover::Shape(index, _) = editor.hover { Some(index) } else { None };
    let selected =
        editor.selected(state.document.shapes()).filter(|_| handles.is_some() || editor.is_dragging());
    for index in hovered.into_iter().chain(selected.map(|(index, _)| index)) {
        picture.lines(state.derived.outlines().paths(&camera, Some(index)), theme.target, 3.5 * camera.pen());
    }
    if let Some(handles) = handles {
        if editor.is_dragging() {
            handles.draw_bounds(picture, theme);
        }
        handles.draw(picture, theme);
    }
}

/// The filmstrip's still for a time. It is coarser during training, when it is drawn again and again.
pub fn still(state: &State, time: f64, work: f64) -> Picture {
    let Sizes { still: side, ratio, .. } = state.display.sizes;
    let resolution = ratio.min(if state.training.is_running() { 64.0 } else { 160.0 } / side).powi(2);
    let view = View { outlines: false, lines: state.document.view().lines, ..View::default() };
    let context = StageContext { view, time, detail: Detail::Thumbnail, legend: false, ..state.context() };
    let layout = state.derived.exhibit().layout(&context).main_pane(side);
    layout.picture(&layout.heat_maps(work, resolution), Some(ratio))
}

pub fn preset_icons(state: &State) -> Vec<Picture> {
    let (side, theme) = (state.display.sizes.preset_icon, &state.display.theme);
    let shown = presets().iter().filter(|_| side > 0.0);
    shown.map(|preset| filmstrip::preset_icon(&Outlines::of(&preset.shapes), side, theme)).collect()
}

pub fn charts(state: &State) -> [Chart; 2] {
    let tick = if let Gesture::DraggingCurve(drag) = &state.editor.gesture { Some(drag.tick) } else { None };
    [
        Chart::of_curves(&layer::plot(state, &Chart::inputs()), tick, &state.display.theme),
        Chart::of_progress(&state.document.log.curve, &state.display.theme),
    ]
}

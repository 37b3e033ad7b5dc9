//! Regions and the picture on the base: making them, and taking them away.

use serde::Deserialize;

use super::shapes::middle_of_view;
use crate::app::controls::readout::Readout;
use crate::app::document::{ImportedFile, UndoStep};
use crate::app::state::State;
use crate::app::view::{Tab, Tool};
use crate::draw::{Detail, Pixel};
use crate::flow::Point;
use crate::scene::{Carried, Image, Refusal, Region};

/// The radius of the brush, in ems. A press that does not move marks a disc of twice this radius.
const BRUSH: f64 = 1.1;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CarriedAction {
    /// Marks a disc in the middle of the view, for the keyboard.
    AddRegion,
    ClearRegions,
    #[serde(skip)]
    Print(Image),
    /// Prints the checkerboard on the base, or takes it off.
    Checkerboard,
    RemovePicture,
    /// Asks whether the picture that has just become the target was meant for the base.
    #[serde(skip)]
    OfferPicture,
    KeepTarget,
    /// Prints the imported picture on the base, and brings back the target that it has just replaced.
    PrintInstead,
    /// Prints it on the base, and leaves it as the target.
    PrintToo,
}

impl CarriedAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::AddRegion => {
                let camera = state.layout(Detail::Moving).camera_of(state.editor.subplot);
                add_region(state, &[camera.to_pixel(middle_of_view(state))])?;
            }
            Self::ClearRegions => edit(state, |carried| carried.regions.clear())?,
            Self::Print(image) => edit(state, |carried| carried.picture = Some(image))?,
            Self::Checkerboard if has_checkerboard(state) => Self::RemovePicture.apply(state)?,
            Self::Checkerboard => Self::Print(Image::checkerboard()).apply(state)?,
            Self::RemovePicture => edit(state, |carried| carried.picture = None)?,
            Self::OfferPicture => state.editor.offers_picture = state.document.has_just_replaced_target(),
            Self::KeepTarget => state.editor.offers_picture = false,
            Self::PrintInstead | Self::PrintToo => {
                let file = state.document.import().map(|(import, _)| &import.file);
                let Some(ImportedFile::Picture(picture, _)) = file else { return Ok(()) };
                let image = picture.image()?;
                if matches!(self, Self::PrintInstead) && state.editor.offers_picture {
                    state.document.undo();
                    state.tab = Tab::Flow;
                }
                Self::Print(image).apply(state)?;
            }
        }
        Ok(())
    }
}

fn edit(state: &mut State, change: impl FnOnce(&mut Carried)) -> Result<(), Refusal> {
    state.document.edit(UndoStep::Single, |scene| change(&mut scene.carried))
}

fn has_checkerboard(state: &State) -> bool {
    state.document.scene().carried.picture.as_ref().is_some_and(|image| *image == Image::checkerboard())
}

/// The region that a lasso or a stroke of the brush selects. `em` is the font size in the units of `trail`.
pub fn marked(tool: Tool, time: Option<f64>, trail: &[Point], em: f64) -> Region {
    let is_press = trail.iter().all(|point| (point - trail[0]).norm() < 0.5 * em);
    match tool {
        _ if is_press => Region::painted(time, &trail[..1], 2.0 * BRUSH * em),
        Tool::Brush => Region::painted(time, trail, BRUSH * em),
        _ => Region::lassoed(time, trail),
    }
}

/// Adds the region that a trail on the stage marks. Paint that touches a region of the same layer joins it.
pub fn add_region(state: &mut State, trail: &[Pixel]) -> Result<(), Refusal> {
    let (layout, tool) = (state.layout(Detail::Moving), state.editor.tool);
    let (subplot, camera) = (layout.subplot(state.editor.subplot), layout.camera_of(state.editor.subplot));
    let Some(instant) = subplot.pane().filter(|pane| pane.regions.is_some()).map(|pane| pane.instant) else {
        return Err("Regions can be marked in the playground, and on a sampled flow.".into());
    };
    let mut points = Vec::from_iter(trail.iter().map(|&at| camera.to_plane(at)));
    instant.locate(&mut points);
    let time = (instant.remaining > 0.0).then_some(instant.time);
    let region = marked(tool, time, &points, layout.em / camera.scale);
    drop(layout);
    edit(state, |Carried { regions, .. }| {
        let joined = |(index, old): (usize, &Region)| Some((index, old.joined(&region)?));
        match regions.iter().enumerate().filter(|_| tool == Tool::Brush).find_map(joined) {
            Some((index, whole)) => regions[index] = whole,
            None => regions.push(region),
        }
    })
}

pub fn read(state: &State, out: &mut Readout) {
    let (carried, is_checkerboard) = (&state.document.scene().carried, has_checkerboard(state));
    let can_mark = state.layout(Detail::Moving).subplot(0).pane().is_some_and(|pane| pane.regions.is_some());
    out.present("can-mark-regions", can_mark);
    out.present("has-regions", can_mark && !carried.regions.is_empty());
    out.pressed("checkerboard", is_checkerboard);
    out.present("has-picture", carried.picture.is_some() && !is_checkerboard);
    out.present("offers-picture", state.editor.offers_picture);
}

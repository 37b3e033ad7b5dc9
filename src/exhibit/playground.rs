//! The scene's own trained flow, with the base beside it if the view asks for both.

use std::rc::Rc;

use super::{Exhibit, ExhibitInfo, StageContext};
use crate::draw::{Interaction, MapAtTime, Pane, Pixel, Subplot, Timeline};
use crate::scene::{Field, View};

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "",
    group: "",
    title: "Playground",
    about: "",
    presets: true,
    parameters: &[],
    build: |_, _| Some(Rc::new(Playground)),
    objective: None,
};

pub struct Playground;

impl Exhibit for Playground {
    fn timeline(&self, stage: &StageContext) -> Timeline {
        stage.played_stack().timeline()
    }

    fn caption(&self, stage: &StageContext) -> String {
        let caption = stage.played_stack().caption(stage.time);
        if stage.view.pair {
            format!("Left: the base. Right: {}", caption.to_ascii_lowercase())
        } else {
            caption
        }
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let pane =
            |area, time| stage.flow_pane(area, MapAtTime::new(stage.played_stack(), stage.scene.base, time));
        let main = |area| Subplot::of_pane(area, pane(area, stage.time)).interactive(Interaction::Target);
        if !stage.view.pair {
            return vec![main(stage.whole())];
        }
        let [left, right] = stage.whole().beside(0.5);
        let view = View { field: Field::Model, outlines: false, marginals: false, ..stage.view };
        let base = Pane { view, camera: left.camera(), legend: false, ..pane(left, 0.0) };
        let base = Subplot::of_pane(left, base).interactive(Interaction::Base).with(|picture, pane| {
            let edge = [0.0, picture.height].map(|y| Pixel { x: picture.width - 0.5, y });
            picture.lines(vec![edge.into()], pane.theme.muted.faded(0.5), 1.0);
        });
        vec![main(right), base]
    }

    fn shows_model(&self) -> bool {
        true
    }
}

//! The scene's own trained flow, with the base beside it if the view asks for both.

use std::rc::Rc;

use super::{Entry, Exhibit, Stage};
use crate::draw::{Pane, Pixel, Pose, Tile, Timeline, Touch};
use crate::scene::{Field, View};

pub const ENTRY: Entry = Entry {
    name: "",
    group: "",
    title: "Playground",
    about: "",
    presets: true,
    dials: &[],
    build: |_, _| Some(Rc::new(Playground)),
};

pub struct Playground;

impl Exhibit for Playground {
    fn timeline(&self, stage: &Stage) -> Timeline {
        stage.folding().timeline()
    }

    fn caption(&self, stage: &Stage) -> String {
        let caption = stage.folding().caption(stage.time);
        if stage.view.pair {
            format!("Left: the base. Right: {}", caption.to_ascii_lowercase())
        } else {
            caption
        }
    }

    fn tiles<'a>(&'a self, stage: &Stage<'a>) -> Vec<Tile<'a>> {
        let pane = |area, time| stage.flow_pane(area, Pose::new(stage.folding(), stage.scene.base, time));
        let main = |area| Tile::of_pane(area, pane(area, stage.time)).touched(Touch::Target);
        if !stage.view.pair {
            return vec![main(stage.whole())];
        }
        let [left, right] = stage.whole().beside(0.5);
        let view = View { field: Field::Model, outlines: false, marginals: false, ..stage.view };
        let base = Pane { view, camera: left.camera(), legend: false, ..pane(left, 0.0) };
        let base = Tile::of_pane(left, base).touched(Touch::Base).with(|picture, pane| {
            let edge = [0.0, picture.height].map(|y| Pixel { x: picture.width - 0.5, y });
            picture.lines(vec![edge.into()], pane.theme.muted.faded(0.5), 1.0);
        });
        vec![main(right), base]
    }

    fn shows_model(&self) -> bool {
        true
    }
}

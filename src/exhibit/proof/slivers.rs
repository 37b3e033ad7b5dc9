//! Lemma 15: small L¹ errors can compose to a large one, unless the second map is chosen after the first.

use std::rc::Rc;

use crate::construct::{SliverErrors, Slivers, spread};
use crate::draw::{Align, Area, Detail, Mark, Pane, Path, Picture, Subplot, Timeline, UNMOVED, rounded};
use crate::exhibit::{Exhibit, ExhibitInfo, Metric, Parameter, Scale, StageContext};
use crate::flow::{Point, Vector};

const DOTS: usize = 900;
/// The middle of the two squares that a picture shows: the unit square, and the one above it.
const MIDDLE: Vector = Vector::new(0.5, 1.0);

const SECOND: Parameter = Parameter {
    name: "second",
    label: "G₂ is",
    scale: Scale::Choice(&[("alike", "Chosen by itself"), ("after", "Chosen after G₁")]),
};
const CELLS: Parameter = Parameter { name: "cells", label: "Cells", scale: Scale::Count([4.0, 12.0, 128.0]) };

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "slivers",
    title: "L¹ errors in a chain",
    about: "Both maps should be the identity. G₁ crowds the points into slivers, and G₂ is wrong on just those. Each \
            has a small L¹ error, and together they have a large one. So Lemma 15 fixes G₁ first, and then asks \
            more of G₂.",
    presets: false,
    parameters: &[&SECOND, &CELLS],
    details: &[],
    build: |scene, _| {
        Some(Rc::new(Chain(Slivers { cells: CELLS.count(scene), is_cured: SECOND.choice(scene) == "after" })))
    },
    objective: None,
};

struct Chain(Slivers);

fn rectangle(pane: &Pane, [left, right]: [f64; 2]) -> Path {
    let corners = [(left, 0.0), (right, 0.0), (right, 1.0), (left, 1.0), (left, 0.0)];
    pane.camera.path(&corners.map(|(x, y)| Point::new(x, y) - MIDDLE))
}

impl Chain {
    /// Points of the square, once these shares of G₁ and of G₂ have acted. Those that G₂ moves are pink.
    fn draw(&self, picture: &mut Picture, pane: &Pane, [first, second]: [f64; 2], has_second: bool) {
        let (maps, theme) = (self.0, pane.theme);
        picture.lines(vec![rectangle(pane, [0.0, 1.0])], theme.wanted(), pane.em / 5.0);
        if has_second {
            let sliver =
                |cell: usize| [0.0, maps.sliver()].map(|share| (cell as f64 + share) / maps.cells as f64);
            let outlines = (0..maps.cells).map(|cell| rectangle(pane, sliver(cell))).collect();
            picture.marks.push(Mark::Fill { outlines, colour: theme.weft.faded(0.5) });
        }
        let (mut kept, mut lifted) = (Vec::new(), Vec::new());
        for start in spread(DOTS) {
            let squeezed = start.lerp(&maps.squeeze(start), first);
            let end = squeezed.lerp(&maps.lift(squeezed), second);
            if end == squeezed { &mut kept } else { &mut lifted }.push(end - MIDDLE);
        }
        let radius = (pane.camera.scale / 110.0).max(0.5);
        picture.dots(pane.camera.path(&kept), theme.model_ink(), radius);
        picture.dots(pane.camera.path(&lifted), theme.weft, radius);
    }

    /// One of the three pictures, with or without each map. It gives their L¹ error once they have acted.
    fn subplot<'a>(
        &'a self,
        stage: &StageContext<'a>,
        title: &str,
        area: Area,
        has: [bool; 2],
        error: f64,
    ) -> Subplot<'a> {
        let shares = [0, 1].map(|map| (stage.time - map as f64).clamp(0.0, 1.0) * f64::from(has[map]));
        // The two squares are twice as tall as they are wide, which suits their area. A still is square.
        let height = (area.height - 1.6 * stage.em()).max(1.0);
        let shape = if stage.detail == Detail::Thumbnail { 1.0 } else { area.width / height };
        let pane = stage.bare_pane(area, stage.instant(UNMOVED, 2.0), 0.0, 1.14 * shape.clamp(0.55, 1.0));
        stage.titled_pane(title, area, pane).with(move |picture, pane| {
            self.draw(picture, pane, shares, has[1]);
            if shares == has.map(f64::from) {
                let words = format!("mean error {}", rounded(error));
                pane.label(picture, &words, Point::new(0.0, -1.07), Align::Middle, pane.theme.ink);
            }
        })
    }
}

impl Exhibit for Chain {
    fn timeline(&self, _: &StageContext) -> Timeline {
        Timeline::labelled(&["start", "G₁", "G₂"])
    }

    fn caption(&self, stage: &StageContext) -> String {
        match stage.time {
            0.0 => "Every point should stay where it is",
            ..=1.0 => "G₁ crowds the points into slivers",
            _ if self.0.is_cured => "A finer G₂ spoils only a few points",
            _ => "G₂ is wrong just where G₁ put the points",
        }
        .into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let SliverErrors { first, second, both } = self.0.errors();
        let cell = |index| stage.area().cell(index, 3, 1);
        vec![
            self.subplot(stage, "G₁, then G₂", cell(2), [true, true], both),
            self.subplot(stage, "G₁ alone", cell(0), [true, false], first),
            self.subplot(stage, "G₂ alone", cell(1), [false, true], second),
        ]
    }

    fn metrics(&self, _: &StageContext) -> Vec<Metric> {
        let SliverErrors { first, second, both } = self.0.errors();
        vec![
            Metric::new("L¹ error of both", both),
            Metric::new("L¹ error of G₁", first).detail(),
            Metric::new("L¹ error of G₂", second).detail(),
            Metric::new("sup |det DG₁⁻¹|", self.0.crowding()).detail(),
        ]
    }
}

//! The map of the argument. On the page it is markup, whose buttons lead to the steps. An export draws it.

use std::f64::consts::PI;
use std::rc::Rc;

use super::GROUP;
use crate::construct::twist;
use crate::draw::{Align, Area, Pane, Picture, Pixel, Subplot, Timeline, UNMOVED, arrow, on_circle, sampled};
use crate::exhibit::{Exhibit, ExhibitInfo, StageContext};
use crate::flow::{Point, Vector};

pub const INFO: ExhibitInfo = ExhibitInfo {
    name: "argument",
    group: GROUP,
    title: "Map of the argument",
    about: "The proof makes the map simpler, step by step, until couplings can do it. Click a step to see it \
            carried out.",
    presets: false,
    parameters: &[],
    build: |_, _| Some(Rc::new(Argument)),
    objective: None,
};

/// Two families of curves in [−1, 1]².
type Icon = [Vec<Vec<Point>>; 2];

struct Step {
    title: &'static str,
    /// In the lines that an export breaks it into.
    words: [&'static str; 3],
    icon: fn() -> Icon,
    /// The exhibits that carry it out: each one's name, its label, and its place in the paper.
    exhibits: &'static [[&'static str; 3]],
}

const STEPS: [Step; 6] = [
    Step {
        title: "Diffeomorphism",
        words: ["A smooth map", "with a smooth", "inverse…"],
        icon: || grid(|at| at + at.yx().coords.map(|along| 0.2 * (3.5 * along).sin())),
        exhibits: &[["fit-a-map", "Fit one", "by training"], ["affine", "Its affine part", "Lemma 18"]],
    },
    Step {
        title: "Compact support",
        words: ["…comes down to", "one that moves", "nothing far away…"],
        icon: || grid(|at| twist(at * 2.2, 1.5) / 2.2),
        exhibits: &[["compact", "Hold it still", "Lemmas 6, 7"]],
    },
    Step {
        title: "Small pieces",
        words: ["…which is many", "steps, each near", "the identity…"],
        icon: || grid(|at| twist(at * 2.2, 0.35) / 2.2),
        exhibits: &[
            ["pieces", "Cut a twist", "Corollary 1"],
            ["composition", "Add the errors", "Proposition 6"],
        ],
    },
    Step {
        title: "One coordinate",
        words: ["…each of which", "moves y, and", "then x…"],
        icon: || grid(|at| at - Vector::y() * 0.4 * (PI * at.x).sin() * (1.0 - at.y * at.y)),
        exhibits: &[
            ["pieces", "Factor a piece", "Lemmas 8–10"],
            ["sup-norm", "Richer layers", "Propositions 7, 8"],
        ],
    },
    Step {
        title: "Couplings",
        words: ["…which couplings", "can do, on", "average…"],
        icon: || grid(|at| Point::new(at.x, 0.4 * at.y + 0.6 * (1.49 * at.x).round())),
        exhibits: &[
            ["bend", "The bend", "Lemmas 11, 14"],
            ["staircase", "The staircase", "Lemma 13"],
            ["twist", "A whole twist", "Theorem 2"],
            ["padding", "Why not pad?", "Appendix I"],
        ],
    },
    Step {
        title: "Distributions",
        words: ["…so flows come", "close to any", "distribution."],
        icon: || {
            [1.0, -1.0].map(|side| {
                vec![sampled(24, &|share| (on_circle(0.7, share / 2.0) - Vector::new(0.35, 0.2)) * side)]
            })
        },
        exhibits: &[
            ["blur", "Blur it", "Lemma 5"],
            ["triangular", "Find its map", "Lemma 4"],
            ["construct", "Build its flow", "Lemma 3"],
        ],
    },
];

/// Three lines each way, under a map.
fn grid(map: fn(Point) -> Point) -> Icon {
    let line = |line: f64, is_upright: bool| {
        let at = |along: f64| if is_upright { Point::new(line, along) } else { Point::new(along, line) };
        sampled(48, &|share| map(at(2.0 * share - 1.0)))
    };
    [true, false].map(|is_upright| [-1.0, 0.0, 1.0].map(|at| line(at, is_upright)).into())
}

impl Step {
    fn markup(&self) -> String {
        let curve = |curve: &Vec<Point>| {
            let points =
                curve.iter().map(|at| format!("{:.1} {:.1} ", 30.0 + 24.0 * at.x, 30.0 - 24.0 * at.y));
            format!("M{}", points.collect::<String>())
        };
        let paths = (self.icon)()
            .map(|curves| format!("<path d=\"{}\"/>", curves.iter().map(curve).collect::<String>()));
        let button = |[name, label, place]: &[&str; 3]| {
            format!("<button data-do=\"exhibit\" value=\"{name}\">{label}<small>{place}</small></button>")
        };
        format!(
            "<li><svg viewBox=\"0 0 60 60\" aria-hidden=true>{}</svg><h2>{}</h2><p>{}</p>{}</li>",
            paths.concat(),
            self.title,
            self.words.join(" "),
            self.exhibits.iter().map(button).collect::<String>(),
        )
    }

    fn draw(&self, picture: &mut Picture, pane: &Pane, column: Area) {
        let (theme, em) = (pane.theme, (column.width / 10.0).min(column.height / 27.0));
        let place = |down: f64| Pixel { y: column.y + down * em, ..column.middle() };
        for (curves, colour) in (self.icon)().iter().zip([theme.warp, theme.weft]) {
            let on_screen = |at: &Point| place(5.0) + Vector::new(at.x, -at.y) * 2.8 * em;
            picture.lines(
                curves.iter().map(|curve| curve.iter().map(on_screen).collect()).collect(),
                colour,
                0.17 * em,
            );
        }
        if column.x > 0.0 {
            let [from, to] = [-0.9, 0.9].map(|side| Pixel { x: column.x + side * em, ..place(5.0) });
            picture.lines(arrow(from, to, 0.6 * em), theme.muted, 0.15 * em);
        }
        let mut write = |words: &str, down: f64, size: f64, colour| {
            picture.text(words, place(down), size * em, Align::Middle, colour)
        };
        write(self.title, 10.3, 1.2, theme.ink);
        for (row, line) in (0..).zip(self.words) {
            write(line, 12.3 + 1.3 * f64::from(row), 1.0, theme.ink);
        }
        for (row, [_, label, place]) in (0..).zip(self.exhibits) {
            write(label, 17.3 + 2.7 * f64::from(row), 1.0, theme.model_ink());
            write(place, 18.4 + 2.7 * f64::from(row), 0.85, theme.muted);
        }
    }
}

struct Argument;

impl Exhibit for Argument {
    fn timeline(&self, _: &StageContext) -> Timeline {
        Timeline::labelled(&["map"])
    }

    fn caption(&self, _: &StageContext) -> String {
        INFO.title.into()
    }

    fn subplots<'a>(&'a self, stage: &StageContext<'a>) -> Vec<Subplot<'a>> {
        let pane = stage.bare_pane(stage.area(), stage.instant(UNMOVED, 0.0), 0.0, 1.0);
        vec![Subplot::of_pane(stage.area(), pane).with(|picture, pane| {
            let whole = Area::whole(picture.width, picture.height);
            for (index, step) in STEPS.iter().enumerate() {
                step.draw(picture, pane, whole.cell(index, STEPS.len(), 1));
            }
        })]
    }

    fn markup(&self) -> String {
        format!(
            "<ol class=argument aria-label=\"The argument, step by step\">{}</ol>",
            STEPS.map(|step| step.markup()).concat()
        )
    }
}

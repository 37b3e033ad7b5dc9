//! What a construction makes of [−1, 1]², traced over what it should make.

use crate::draw::{Area, Colour, Detail, Formula, Pane, Path, Pose, Theme, Tile};
use crate::exhibit::Stage;
use crate::flow::Point;

/// The colour of the map that is wanted: pale, so that thin lines show on it.
pub fn wanted_colour(theme: &Theme) -> Colour {
    theme.target.mix(theme.paper, 0.45)
}

/// The pose's grid over the exact map's, through a camera that shows `reach` each way.
pub fn over_exact<'a>(
    stage: &Stage<'a>,
    area: Area,
    pose: Pose<'a>,
    reach: f64,
    exact: Box<dyn Fn(Point) -> Point + 'a>,
) -> Tile<'a> {
    Tile::of_pane(area, bare_pane(stage, area, pose, reach)).with(move |picture, pane| {
        if pane.detail != Detail::Thumbnail {
            let exact = Formula(|start, _| exact(start));
            let pose = Pose::of(&exact, pane.pose.base, 0.0, 0.0);
            Pane { pose, ..*pane }.draw_grid(picture, [wanted_colour(pane.theme); 2], 3.2);
        }
        pane.draw_grid(picture, [pane.theme.warp, pane.theme.weft], 1.2);
    })
}

/// A pane that is empty until something is drawn over it.
pub fn bare_pane<'a>(stage: &Stage<'a>, area: Area, pose: Pose<'a>, reach: f64) -> Pane<'a> {
    let mut pane = stage.map_pane(area, pose, 1.0, reach);
    pane.view.grid = false;
    pane
}

/// Where the picture shows these points, once the pane's pose has carried them.
pub fn carried(pane: &Pane, mut points: Vec<Point>) -> Path {
    pane.pose.carry(&mut points);
    pane.camera.path(&points)
}

//! Writing a step's builds. The author sets the stage, and a button keeps what has changed since the last build.

use serde::Deserialize;

use super::step_marks;
use super::writing::edit_step;
use crate::app::controls::html::html;
use crate::app::controls::readout::Readout;
use crate::app::document::UndoStep::Single;
use crate::app::state::State;
use crate::exhibit::{ExhibitInfo, StageContext, counted, parameters_of};
use crate::scene::{Build, END_OF_TIME, Refusal, Step, tidy};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BuildAction {
    /// Keeps the stage as the step's opening if it has none, and otherwise as its next build.
    AddBuild,
    AddReplay,
    /// These act on the build with this index.
    ShowBuild(usize),
    RaiseBuild(usize),
    RemoveBuild(usize),
}

impl BuildAction {
    pub fn apply(self, state: &mut State) -> Result<(), Refusal> {
        let Some(step) = written_step(state).cloned() else { return Ok(()) };
        let (stage, opening) = (stage_as_build(state), usize::from(step.has_opening_build()));
        match self {
            Self::AddBuild if opening == 0 => edit_step(state, Single, |step| step.builds.insert(0, stage)),
            Self::AddBuild => {
                let last = step.pose_after(usize::MAX);
                let mut build =
                    Build { time: stage.time.filter(|_| stage.time != last.time), ..Build::default() };
                for (name, value) in
                    stage.parameters.iter().filter(|&(name, value)| last.parameters.get(name) != Some(value))
                {
                    build.parameters.set(name, value.clone());
                }
                if build == Build::default() {
                    return Err("The stage is as the last build left it. Move in the layers, or move a slider, first.".into());
                }
                edit_step(state, Single, |step| step.builds.push(build))
            }
            Self::AddReplay => edit_step(state, Single, |step| {
                step.builds.push(Build { replays_training: true, ..Build::default() })
            }),
            // Showing a build moves the written scene, so where the step opens must be kept first.
            Self::ShowBuild(index) if opening == 0 => {
                Self::AddBuild.apply(state)?;
                Self::ShowBuild(index + 1).apply(state)
            }
            Self::ShowBuild(index) => {
                state.go_to_press(index, false);
                Ok(())
            }
            Self::RaiseBuild(index) if (opening + 1..step.builds.len()).contains(&index) => {
                edit_step(state, Single, |step| step.builds.swap(index - 1, index))
            }
            // A next build that only poses the stage becomes the opening, and needs the rest of what the old one set.
            Self::RemoveBuild(0)
                if opening == 1
                    && step
                        .builds
                        .get(1)
                        .is_some_and(|next| !next.replays_training && next.mark.is_none()) =>
            {
                let next = step.pose_after(1);
                edit_step(state, Single, |step| {
                    step.builds.remove(0);
                    step.builds[0] = Build {
                        time: next.time,
                        parameters: next.parameters,
                        couplings: next.couplings,
                        ..Build::default()
                    };
                })
            }
            Self::RemoveBuild(index) if index < step.builds.len() => {
                edit_step(state, Single, |step| drop(step.builds.remove(index)))
            }
            Self::RaiseBuild(_) | Self::RemoveBuild(_) => Ok(()),
        }
    }
}

fn written_step(state: &State) -> Option<&Step> {
    state.session.written().map(|shown| &**shown.step)
}

fn stage_as_build(state: &State) -> Build {
    let time = Some(state.playback.position().map_or(END_OF_TIME, tidy));
    Build { time, parameters: parameters_of(state.document.scene()), ..Build::default() }
}

/// What a build does, in a few words.
fn description(state: &State, step: &Step, build: &Build) -> String {
    let mut scene = state.document.scene().clone();
    scene.change_exhibit(|config| config.parameters = build.parameters.clone());
    let caption = |time: f64| match time < state.playback.duration() {
        true => state.derived.exhibit().caption(&StageContext { time, ..state.context() }),
        false => "The end".into(),
    };
    let set =
        ExhibitInfo::of(&scene).parameters.iter().filter(|known| build.parameters.get(known.name).is_some());
    let parts = (build.time.map(caption).into_iter())
        .chain(set.map(|parameter| format!("{} {}", parameter.label, parameter.reading(&scene))))
        .chain(build.couplings.map(|couplings| counted(couplings, "coupling")))
        .chain(build.replays_training.then(|| "Replay training".into()))
        .chain(build.mark.map(|index| step_marks::name(&step.marks[index], index)));
    Vec::from_iter(parts).join(", ")
}

pub fn read(state: &State, out: &mut Readout) {
    let step = written_step(state);
    let has_opening = step.is_some_and(Step::has_opening_build);
    let rows = |step: &Step| {
        let row = |(index, build): (usize, &Build)| {
            let press = index + usize::from(!has_opening);
            let name = if press == 0 { "Opening".into() } else { format!("Press {press}") };
            let words = description(state, step, build);
            html!(
                "<div class=row><button data-do=show-build value={index}><b>{name}</b> {words}</button>\
                 <button data-do=raise-build value={index} class=icon aria-label=\"Move {name} up\">↑</button>\
                 <button data-do=remove-build value={index} class=icon aria-label=\"Remove {name}\">×</button></div>",
                index,
                name,
                words
            )
        };
        step.builds.iter().enumerate().map(row).collect()
    };
    out.text("add-build", if has_opening { "Add build" } else { "Open here" });
    out.present("can-replay", state.derived.is_playground());
    out.markup("build-list", step.map(rows).unwrap_or_default());
}

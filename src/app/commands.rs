//! Everything that a button, slider or key can ask for, by the name that the markup gives it.

use serde::de::DeserializeOwned;

use super::App;
use super::programme::DIALS;
use super::tools::Tool;
use crate::density::Shape;
use crate::flow::Vector;
use crate::scene::{BLURS, BoundingBox, MAX_TITLE, RATES, Refusal, Scene, steps, tidy};
use crate::train::Schedule;

fn number(value: &str) -> Result<f64, Refusal> {
    value
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("“{value}” is not a number."))
}

/// One of an enum's variants, by its saved name.
fn choice<T: DeserializeOwned>(value: &str) -> Result<T, Refusal> {
    T::deserialize(serde::de::value::StrDeserializer::new(value))
        .map_err(|error: serde::de::value::Error| error.to_string())
}

/// This much along the axis that a command's name ends in.
fn along(name: &str, value: &str) -> Result<Vector, Refusal> {
    Ok(number(value)? * if name.ends_with('x') { Vector::x() } else { Vector::y() })
}

/// The next of `count` things, or the one before, going round.
fn cycled(present: Option<usize>, by: f64, count: usize) -> Option<usize> {
    let next = present.map_or((by as isize).min(0), |index| index as isize + by as isize);
    next.checked_rem_euclid(count as isize).map(|index| index as usize)
}

impl App {
    pub fn command(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        // A drag writes to the selected shape, so the selection holds until it ends.
        if self.hand.is_busy() && matches!(name, "select" | "add" | "duplicate" | "exhibit") {
            return Ok(());
        }
        if self.layer_command(name, value)? || self.view_command(name, value)? {
            self.revision += 1;
        } else if !(self.training_command(name)
            || self.model_command(name, value)?
            || self.exhibit_command(name, value)?
            || self.editor_command(name, value)?)
        {
            self.target_command(name, value)?;
        }
        Ok(())
    }

    /// Each of these says whether the command was one of its own.
    fn layer_command(&mut self, name: &str, value: &str) -> Result<bool, Refusal> {
        match name {
            "play" if self.playback.is_playing() => self.pause(),
            "play" => self.play(),
            "reverse" => {
                self.scene.view.backwards ^= true;
                self.play();
            }
            "next" | "previous" => _ = self.step(name == "previous"),
            "first" => self.set_time(0.0),
            "last" => self.set_time(self.duration()),
            "scrub" => self.set_time(self.timeline.time_at(number(value)?)),
            "still" => self.set_time(self.timeline.time_at(number(value)?.round())),
            "speed" => self.scene.view.speed = number(value)?.clamp(0.25, 4.0),
            "hasten" => self.scene.view.speed = (self.scene.view.speed * number(value)?).clamp(0.25, 4.0),
            "loop" => self.scene.view.looping ^= true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn view_command(&mut self, name: &str, value: &str) -> Result<bool, Refusal> {
        let view = &mut self.scene.view;
        match name {
            "density" => view.density ^= true,
            "grid" => view.grid ^= true,
            "particles" => view.particles ^= true,
            "outlines" => view.outlines ^= true,
            "checker" => view.checker ^= true,
            "marginals" => view.marginals ^= true,
            "pair" => (view.pair, view.probe, self.hand.probe_is_pinned) = (!view.pair, None, false),
            "field" => (view.field, view.density) = (choice(value)?, true),
            "lines" => view.lines = choice(value)?,
            "swaps" => view.swaps = choice(value)?,
            "title" => self.scene.title = value.chars().take(MAX_TITLE).collect(),
            "home" => (view.centre, view.zoom) = ([0.0; 2], 1.0),
            "zoom" => {
                let middle = self.middle();
                self.zoom(middle, middle, number(value)?);
            }
            "pan-x" | "pan-y" => self.pan(along(name, value)? / self.scene.view.zoom),
            "probe-x" | "probe-y" => {
                view.probe =
                    Some((Vector::from(view.probe.unwrap_or_default()) + along(name, value)?).into());
                self.hand.probe_is_pinned = true;
            }
            _ => return Ok(false),
        }
        self.retime();
        self.screen.model_changed();
        Ok(true)
    }

    fn training_command(&mut self, name: &str) -> bool {
        match name {
            "train" if self.training.is_running() => {
                self.paused_for_hand = false;
                self.training.pause();
            }
            "train" | "stride" => {
                if name == "train" {
                    self.training.paused = false;
                } else if !self.training.paused {
                    self.training.pause();
                }
                self.end_bypasses();
                if !self.training.has_job() {
                    self.begin(Schedule::Fit);
                }
                if name == "stride" {
                    self.training.step();
                }
            }
            "slow" => self.training.slow ^= true,
            "reset" => {
                self.remember();
                self.reset();
            }
            _ => return false,
        }
        true
    }

    /// Any of these starts training afresh.
    fn model_command(&mut self, name: &str, value: &str) -> Result<bool, Refusal> {
        let Scene { mut model, mut base, mut rate, mut seed, .. } = self.scene;
        match name {
            "couplings" => model.couplings = number(value)? as usize,
            "family" => {
                model.family = choice(value)?;
                model.couplings = model.family.profile().default_couplings;
            }
            "mixing" => model.mixing = choice(value)?,
            "conditioner" => model.conditioner = choice(value)?,
            "knots" => model.knots = number(value)? as usize,
            "width" => model.width = number(value)? as usize,
            "base" => base = choice(value)?,
            "rate" => rate = number(value)?.clamp(*RATES.start(), *RATES.end()),
            "seed" => seed = number(value)? as u32,
            _ => return Ok(false),
        }
        model.validate()?;
        self.remember_once(name);
        (self.scene.model, self.scene.base, self.scene.rate, self.scene.seed) = (model, base, rate, seed);
        self.reset();
        Ok(true)
    }

    fn exhibit_command(&mut self, name: &str, value: &str) -> Result<bool, Refusal> {
        let handles = self.staged.exhibit.handles();
        match (name, DIALS.iter().position(|&parameter| parameter == name)) {
            (_, Some(place)) => self.turn_dial(place, value)?,
            ("exhibit", _) => self.show(value)?,
            ("adopt", _) => self.adopt(number(value)? as usize),
            ("run", _) if self.lab.has_job() => self.lab.cancel(),
            ("run", _) => {
                self.lab.run();
                self.screen.model_changed();
            }
            ("lessons", _) => self.visit(&steps()[0].name)?,
            ("lesson", _) => self.visit(value)?,
            ("page", _) => self.turn_page(number(value)? as isize)?,
            ("step-again", _) => self.visit(&self.first_step.clone())?,
            ("leave", _) => self.go_home(),
            ("select", _) if !handles.is_empty() => {
                self.hand.handle = cycled(self.hand.handle, number(value)?, handles.len());
                self.screen.overlay_changed();
            }
            ("move-x" | "move-y", _) if self.hand.handle.is_some() => {
                let from =
                    self.hand.handle.and_then(|handle| handles.get(handle).copied()).unwrap_or_default();
                let to = from + along(name, value)? / 2.0;
                self.staged
                    .exhibit
                    .dragged(self.hand.handle, from, to)
                    .inspect(|points| self.set_points(points));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn editor_command(&mut self, name: &str, value: &str) -> Result<bool, Refusal> {
        match name {
            "tab" => self.tab = choice(value)?,
            "tool" => {
                self.hand.tool = choice(value)?;
                self.hand.let_go();
                (self.scene.view.probe, self.hand.probe_is_pinned) = (None, false);
            }
            "undo" | "redo" => self.undo(name == "redo"),
            "commit" => self.history.close(),
            "dismiss" => self.notice.clear(),
            "bypass" => self.toggle_bypass(),
            "bend-s" | "bend-t" => self.nudge_curve(usize::from(name == "bend-t"), number(value)?),
            "select" => {
                self.hand.selected = cycled(self.hand.selected, number(value)?, self.shapes().len());
                self.hand.tool = Tool::Select;
                self.history.close();
            }
            "deselect" if self.hand.is_busy() => self.pointer_cancel(),
            "deselect" => return self.editor_command("tool", "select"),
            _ => return Ok(false),
        }
        self.screen.overlay_changed();
        Ok(true)
    }

    fn target_command(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let amount = || number(value);
        match name {
            "preset" => {
                self.replace_target(Scene::open(value)?.target);
                self.hand.tool = if self.shapes().is_empty() { Tool::Stroke } else { Tool::Select };
            }
            "add" => {
                self.add_usual(if self.hand.tool == Tool::Probe { Tool::Blob } else { self.hand.tool })?;
                self.hand.tool = Tool::Select;
            }
            "remove" => self.remove_selected(),
            "duplicate" => self.duplicate_selected()?,
            "mollify" => {
                let blur = amount()?.clamp(*BLURS.start(), *BLURS.end());
                self.remember_once(name);
                self.scene.target.blur = blur;
                self.edited();
                self.follow();
            }
            // These two sliders are logarithmic.
            "weight" | "blur" => {
                let to = tidy(10_f64.powf(amount()?));
                self.hand.selected = self.adjusted();
                let set = if name == "weight" { Shape::set_weight } else { Shape::set_softness };
                self.change_selected(name, &|shape| set(shape, to))?;
            }
            "invert" => self.reimport(name, 0.0).map(|()| self.history.close())?,
            "contrast" | "column-x" | "column-y" => self.reimport(name, amount()?)?,
            "move-x" | "move-y" => {
                let by = along(name, value)?;
                self.reframe_selected("move", &|frame| BoundingBox { centre: frame.centre + by, ..frame })?;
            }
            "grow" | "widen" => {
                let by = Vector::new(amount()?, if name == "grow" { amount()? } else { 1.0 });
                self.reframe_selected(name, &|frame| BoundingBox {
                    half: frame.half.component_mul(&by),
                    ..frame
                })?;
            }
            "turn" => {
                let by = amount()?.to_radians();
                self.reframe_selected(name, &|frame| BoundingBox { angle: frame.angle + by, ..frame })?;
            }
            _ => return Err(format!("There is no command “{name}”.")),
        }
        Ok(())
    }

    /// The shape that the weight and blur sliders belong to: the selected one, or the only one.
    pub(super) fn adjusted(&self) -> Option<usize> {
        self.selected().map(|(index, _)| index).or((self.shapes().len() == 1).then_some(0))
    }
}

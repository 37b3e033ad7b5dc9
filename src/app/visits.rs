//! Going through the lecture. The user's own scene waits meanwhile, with its history.

use super::App;
use super::history::History;
use super::imports::Import;
use crate::scene::{Refusal, Scene, Step, steps};

pub(super) struct Home {
    pub scene: Scene,
    history: History,
    import: Option<Import>,
    /// Whether the user left it by the page's own controls, so that it is still what a reload should bring back.
    pub is_autosaved: bool,
}

impl App {
    pub(super) fn step_of_lesson(&self) -> Option<(usize, &'static Step)> {
        steps().iter().enumerate().find(|(_, step)| step.name == self.scene.lesson)
    }

    /// Sets the present scene aside if `next` is a lesson's, and forgets any such scene if it is not.
    pub(super) fn leave_for(&mut self, next: &Scene) {
        if next.lesson.is_empty() {
            self.home = None;
        } else if self.scene.lesson.is_empty() && self.revision > 0 {
            let (scene, history) = (self.autosave(), std::mem::take(&mut self.history));
            self.home =
                Some(Box::new(Home { scene, history, import: self.import.take(), is_autosaved: false }));
        } else if let Some(home) = &mut self.home {
            home.is_autosaved = false;
        }
    }

    pub(super) fn visit(&mut self, name: &str) -> Result<(), Refusal> {
        let step = Step::named(name).ok_or_else(|| format!("There is no lesson “{name}”."))?;
        let is_autosaved = self.home.as_ref().is_none_or(|home| home.is_autosaved);
        self.load(step.scene());
        if let Some(home) = &mut self.home {
            home.is_autosaved = is_autosaved;
        }
        Ok(())
    }

    /// Goes this many steps on, or back.
    pub(super) fn turn_page(&mut self, by: isize) -> Result<(), Refusal> {
        let next = self.step_of_lesson().and_then(|(place, _)| steps().get(place.checked_add_signed(by)?));
        next.map_or(Ok(()), |step| self.visit(&step.name))
    }

    pub(super) fn go_home(&mut self) {
        match self.home.take() {
            Some(home) => {
                self.load(home.scene);
                (self.history, self.import) = (home.history, home.import);
            }
            None => self.load(Scene::default()),
        }
    }
}

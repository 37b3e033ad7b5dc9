//! Going through the lecture. The user's own scene waits meanwhile, with its history.

use super::App;
use super::history::History;
use super::imports::Import;
use crate::scene::{Refusal, Scene, Step, steps};

pub(super) struct Home {
    scene: Scene,
    history: History,
    import: Option<Import>,
    /// Whether the user left it by the page's own controls, so that it is still what a reload should bring back.
    is_autosaved: bool,
}

impl App {
    pub(super) fn step_of_lesson(&self) -> Option<(usize, &'static Step)> {
        self.is_in_lesson().then(steps)?.iter().enumerate().find(|(_, step)| step.name == self.scene.lesson)
    }

    pub fn is_in_lesson(&self) -> bool {
        !self.scene.lesson.is_empty()
    }

    /// What is autosaved during a lesson. A step itself never is, so that it always opens as it was written.
    pub(super) fn home_to_autosave(&self) -> Option<Scene> {
        self.home.as_ref().filter(|home| home.is_autosaved).map(|home| home.scene.clone())
    }

    /// Sets the present scene aside if `next` is a lesson's, and forgets any such scene if it is not.
    pub(super) fn leave_for(&mut self, next: &Scene) {
        // Slow motion is the point of one step, and would only puzzle in the next.
        self.training.slow &= next.lesson.is_empty() && !self.is_in_lesson();
        self.first_step.clone_from(&next.lesson);
        if next.lesson.is_empty() {
            self.home = None;
        } else if let Some(home) = &mut self.home {
            home.is_autosaved = false;
        } else if let Some(scene) = self.autosave().filter(|_| self.revision > 0) {
            let (history, import) = (std::mem::take(&mut self.history), self.import.take());
            self.home = Some(Box::new(Home { scene, history, import, is_autosaved: false }));
        }
    }

    /// Loads a lesson's scene at the user's own wish.
    pub(super) fn visit_scene(&mut self, scene: Scene) {
        let is_autosaved = self.home.as_ref().is_none_or(|home| home.is_autosaved);
        self.load(scene);
        if let Some(home) = &mut self.home {
            home.is_autosaved = is_autosaved;
        }
    }

    pub(super) fn visit(&mut self, name: &str) -> Result<(), Refusal> {
        let step = Step::named(name).ok_or_else(|| format!("There is no lesson “{name}”."))?;
        self.visit_scene(step.scene());
        Ok(())
    }

    /// Visits a step that the present one leads to, and keeps the way back.
    pub(super) fn digress(&mut self, step: &Step) {
        let first_step = std::mem::take(&mut self.first_step);
        self.visit_scene(step.scene());
        self.first_step = first_step;
    }

    /// Whether the stage is no longer as the step began.
    pub(super) fn has_strayed(&self) -> bool {
        self.is_in_lesson() && (self.history.can_undo() || self.first_step != self.scene.lesson)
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
            None if self.is_in_lesson() => self.load(Scene::default()),
            None => {}
        }
    }
}

//! A seeded monkey works every control of the markup, in two tabs that share their storage and are reloaded.
//! `MONKEY_ACTIONS` and `MONKEY_SEED` set a longer run.

use rand::RngExt;
use warpweft::app::action::{MarkingAction, PointerAction, SceneAction};
use warpweft::app::{Action, App, Pointer, Shown, Source, TRAINERS};
use warpweft::density::{Random, seeded};
use warpweft::flow::Point;
use warpweft::scene::{Lock, Mixture, SceneOrLecture};

use crate::lectures::WEEK_7;
use crate::markup::names_after;
use crate::rig::{Rig, SharedStorage, TWO_BLOBS};

/// What a field or a slider may be given, sensible or not.
const VALUES: [&str; 12] =
    ["0", "1", "2", "3", "0.3", "-1", "1e9", "", "sin(2x)", "1/x", "<b>$\\frob$ {{kl}}", "$x^2$"];
const KEYS: [&str; 16] = [
    "n",
    "a",
    "d",
    "Delete",
    "ArrowLeft",
    "ArrowUp",
    "+",
    "[",
    "b",
    "c",
    "E",
    "Escape",
    "PageDown",
    "PageUp",
    "p",
    "Home",
];
/// Controls that only change how the scene is looked at.
const LOOKING: [&str; 12] = [
    "tiles",
    "density",
    "grid",
    "rails",
    "pair",
    "zoom",
    "tab",
    "next",
    "previous",
    "scrub",
    "swaps",
    "choose-theme",
];

struct Monkey {
    random: Random,
    storage: SharedStorage,
    tabs: [Rig; 2],
    tab: usize,
    /// The latest actions, for a failure to show.
    trail: Vec<String>,
}

impl Drop for Monkey {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "After {} actions: {:?}",
                self.trail.len(),
                &self.trail[self.trail.len().saturating_sub(25)..]
            );
        }
    }
}

fn target(rig: &Rig) -> Mixture {
    rig.app.state().document.scene().target.clone()
}

/// Each control in some markup, with the values that it offers.
fn controls(markup: &str) -> Vec<(String, Vec<String>)> {
    let control = |(name, rest): (&str, &str)| {
        let (tag, content) = rest.split_once('>').unwrap();
        let options =
            content.split("</select>").next().filter(|_| content.starts_with("<option")).unwrap_or("");
        let values = [tag, options]
            .into_iter()
            .flat_map(|text| names_after(text, " value="))
            .map(|value| value.0.into());
        (name.into(), values.collect())
    };
    names_after(markup, "data-do=").into_iter().map(control).collect()
}

impl Monkey {
    fn new(seed: u64) -> Self {
        let storage = SharedStorage::default();
        let tabs = [(); 2].map(|()| Rig::in_tab(TWO_BLOBS, &storage));
        Self { random: seeded(seed), storage, tabs, tab: 0, trail: Vec::new() }
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.random_range(0..items.len())].clone()
    }

    fn rig(&mut self) -> &mut Rig {
        &mut self.tabs[self.tab]
    }

    /// A refusal must be in words, and must change no target.
    fn try_action(&mut self, action: impl Into<Action>) {
        let before = target(self.rig());
        if let Err(refusal) = self.rig().app.apply(Source::Person, action) {
            assert!(refusal.ends_with('.') && target(self.rig()) == before, "{refusal}");
        }
    }

    fn work_a_control(&mut self, all: &[(String, Vec<String>)]) {
        let (name, offered) = self.pick(all);
        let value = match name.as_str() {
            _ if !offered.is_empty() => self.pick(&offered),
            "family" => self.pick(&["affine", "additive", "spline", "sigmoidal"]).into(),
            "preset" => self.pick(&["moons", "eight", "empty"]).into(),
            "exhibit" => self.pick(warpweft::exhibit::EXHIBITS).name.into(),
            "lesson" => self.pick(&Vec::from_iter(warpweft::scene::steps())).name.clone(),
            _ => self.pick(&VALUES).into(),
        };
        self.trail.push(format!("{name}={value}"));
        let before = target(self.rig());
        if let Ok(action) = Action::parse(&name, &value) {
            self.try_action(action);
        }
        assert!(
            !LOOKING.contains(&name.as_str()) || target(self.rig()) == before,
            "looking changes no target"
        );
    }

    fn pointer(&mut self) -> Pointer {
        let shares = [(); 2].map(|()| self.random.random_range(0.15..0.85));
        Pointer { at: self.rig().app.pixel_at(shares), coarse: self.random.random_bool(0.2), shift: false }
    }

    /// One part of a gesture, so that other actions come in the middle of drags.
    fn point(&mut self) {
        let pointer = self.pointer();
        let actions = [
            PointerAction::Down(pointer),
            PointerAction::Move(pointer),
            PointerAction::Up,
            PointerAction::Cancel,
        ];
        let action = actions[self.pick(&[0, 0, 1, 1, 1, 2, 2, 3])];
        self.trail.push(format!("{action:?}"));
        let (before, is_locked) =
            (target(self.rig()), self.rig().app.state().document.is_locked(Lock::Target));
        self.try_action(action);
        assert!(!is_locked || target(self.rig()) == before, "a locked target stays");
    }

    /// After an edit and its autosave, a reload shows the same.
    fn edit_and_reload(&mut self) {
        self.trail.push("reload".into());
        self.try_action(PointerAction::Up);
        let session = &self.tabs[self.tab].app.state().session;
        let is_writing = session.lecture().is_some_and(|open| open.is_writing && open.address.is_none());
        let is_kept = (session.visit.is_none() || is_writing) && session.guest().is_none();
        let mark = self.random.random_range(2..1_000_000).to_string();
        self.try_action(Action::parse(if is_writing { "step-title" } else { "seed" }, &mark).unwrap());
        self.rig().press("dismiss", "");
        self.rig().press("save", "");
        let is_stored = !self.rig().app.state().notice.contains("not autosaved");
        let shown = |rig: &Rig| {
            (target(rig), rig.save().seed, rig.app.state().lecture().map(|lecture| lecture.steps.len()))
        };
        let before = shown(self.rig());
        self.tabs[self.tab] = Rig::in_tab(TWO_BLOBS, &self.storage);
        if is_kept && is_stored {
            assert_eq!(shown(self.rig()), before, "a reload brings the work back");
        }
    }

    fn act(&mut self, fixed: &[(String, Vec<String>)]) {
        match self.random.random_range(0..100) {
            0..52 => self.work_a_control(fixed),
            52..58 => {
                let added = self.check_readout();
                self.work_a_control(&controls(&added));
            }
            58..78 => self.point(),
            78..88 => {
                let key = self.pick(&KEYS);
                self.trail.push(key.into());
                self.rig().app.action_for_key(key).into_iter().for_each(|action| self.try_action(action));
            }
            88..92 => {
                self.trail.push("train".into());
                (0..TRAINERS).for_each(|trainer| self.rig().train_briefly(trainer));
            }
            92 => drop(self.rig().frame(0.1)),
            93 => {
                self.trail.push("other tab".into());
                self.rig().press("save", "");
                self.tab ^= 1;
            }
            94 => self.edit_and_reload(),
            95 => {
                self.trail.push("open".into());
                let text = self.pick(&[WEEK_7, TWO_BLOBS, TWO_BLOBS, "{"]);
                self.try_action(SceneAction::Open(text.into()));
            }
            96 => {
                self.trail.push("mark".into());
                let hand_in =
                    self.rig().app.state().lecture().map(|lecture| lecture.hand_in("Ada").to_json());
                self.try_action(MarkingAction::Mark("file".into(), hand_in.ok_or("It is empty.".into())));
            }
            97 => self.check_saved(),
            // The playground is where most controls act, so the monkey keeps coming back to it.
            _ => {
                self.trail.push("home".into());
                self.try_action(SceneAction::Leave);
                self.try_action(Action::parse("exhibit", "").unwrap());
            }
        }
    }

    /// Gives the markup that the readout adds.
    fn check_readout(&mut self) -> String {
        let mut added = String::new();
        for (name, shown) in self.rig().app.readout().0 {
            match shown {
                Shown::Text(words) => assert!(!words.contains("NaN"), "{name} says {words}"),
                Shown::Markup(markup) => added += &markup,
                _ => {}
            }
        }
        assert!(!added.contains("<b>$"), "a user’s words stay text");
        added
    }

    /// What is saved opens again, and is the flow that is shown.
    fn check_saved(&mut self) {
        let (app, points) = (&self.tabs[self.tab].app, [Point::new(0.1, 0.2), Point::new(-1.0, 0.5)]);
        let saved = app.state().saved();
        assert_eq!(SceneOrLecture::open(&saved.to_json()).as_ref(), Ok(&saved));
        assert_eq!(SceneOrLecture::open(&saved.link()).err(), None);
        let session = &app.state().session;
        if session.guest().is_none()
            && session.lecture().is_none_or(|open| open.lecture.step().start.is_none())
        {
            let reopened = App::open(&saved.to_json()).unwrap();
            let [shown, kept] = [app, &reopened].map(|app| format!("{:?}", app.log_density(&points)));
            assert_eq!(shown, kept);
        }
    }
}

fn run(seed: u64, actions: u64) {
    let mut fixed = controls(include_str!("../../www/figure.html"));
    fixed.push(("preset".into(), Vec::new()));
    // Each short life starts from a small scene, which keeps the actions quick.
    for life in 0..actions.div_ceil(500) {
        let mut monkey = Monkey::new(1000 * seed + life);
        (0..500).for_each(|_| monkey.act(&fixed));
        monkey.check_saved();
    }
}

#[test]
fn a_monkey_breaks_nothing_and_loses_nothing() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    run(setting("MONKEY_SEED", 1), setting("MONKEY_ACTIONS", 5000));
}

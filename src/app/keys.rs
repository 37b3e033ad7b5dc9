//! Keys as commands. The help sheet in www/figure.html lists them.

use super::App;
use super::tools::Tool;

impl App {
    /// The command and value that a key stands for, by its DOM name.
    pub fn command_for_key(&self, key: &str) -> Option<(&'static str, &'static str)> {
        let for_tool = || if self.hand.tool == Tool::Probe { probe_key(key) } else { None };
        let lets_go = key == "Escape" && self.hand.tool != Tool::Select;
        let for_shape = (self.selected().is_some() || self.hand.handle.is_some() || lets_go)
            .then(|| shape_key(key))
            .flatten();
        let for_lesson = || if self.scene.lesson.is_empty() { None } else { lesson_key(key) };
        for_shape.or_else(for_tool).or_else(for_lesson).or_else(|| general_key(key))
    }
}

fn shape_key(key: &str) -> Option<(&'static str, &'static str)> {
    Some(match key {
        "ArrowLeft" => ("move-x", "-0.1"),
        "ArrowRight" => ("move-x", "0.1"),
        "ArrowDown" => ("move-y", "-0.1"),
        "ArrowUp" => ("move-y", "0.1"),
        "+" | "=" => ("grow", "1.1"),
        "-" => ("grow", "0.909091"),
        "w" => ("widen", "1.1"),
        "W" => ("widen", "0.909091"),
        "[" => ("turn", "7.5"),
        "]" => ("turn", "-7.5"),
        "Delete" | "Backspace" => ("remove", ""),
        "d" => ("duplicate", ""),
        "Escape" => ("deselect", ""),
        _ => return None,
    })
}

fn probe_key(key: &str) -> Option<(&'static str, &'static str)> {
    let (command, value) = shape_key(key).filter(|_| key.starts_with("Arrow"))?;
    Some((if command == "move-x" { "probe-x" } else { "probe-y" }, value))
}

/// A clicker turns the lecture's pages.
fn lesson_key(key: &str) -> Option<(&'static str, &'static str)> {
    match key {
        "PageDown" => Some(("page", "1")),
        "PageUp" => Some(("page", "-1")),
        _ => None,
    }
}

fn general_key(key: &str) -> Option<(&'static str, &'static str)> {
    Some(match key {
        " " | "k" => ("play", ""),
        "ArrowRight" | "PageDown" | "l" => ("next", ""),
        "ArrowLeft" | "PageUp" | "j" => ("previous", ""),
        "Home" => ("first", ""),
        "End" => ("last", ""),
        "r" => ("reverse", ""),
        "L" => ("loop", ""),
        ">" => ("hasten", "2"),
        "<" => ("hasten", "0.5"),
        "t" => ("train", ""),
        "T" => ("stride", ""),
        "s" => ("slow", ""),
        "R" => ("reset", ""),
        "1" => ("density", ""),
        "2" => ("grid", ""),
        "3" => ("particles", ""),
        "4" => ("outlines", ""),
        "n" => ("select", "1"),
        "N" => ("select", "-1"),
        "a" => ("add", ""),
        "v" => ("tool", "select"),
        "p" => ("tool", "probe"),
        "b" => ("bypass", ""),
        "c" => ("bend-s", "0.1"),
        "C" => ("bend-s", "-0.1"),
        "e" => ("bend-t", "0.1"),
        "E" => ("bend-t", "-0.1"),
        "z" => ("zoom", "1.25"),
        "Z" => ("zoom", "0.8"),
        "x" => ("pan-x", "0.5"),
        "X" => ("pan-x", "-0.5"),
        "y" => ("pan-y", "0.5"),
        "Y" => ("pan-y", "-0.5"),
        "0" => ("home", ""),
        _ => return None,
    })
}

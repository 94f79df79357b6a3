//! The selectors and switches by which a button's `:hover`, `:focus-visible` and `:active` show its states.

use std::collections::BTreeSet;

use super::SCOPE;
use crate::flat::{Button, Buttons};

/// An important declaration beats an animation without stopping it.
const SWITCHED_OFF: &str = "transform:none!important;opacity:1!important;filter:none!important";

/// The class of all of a button's hit areas.
pub(super) fn button_class(button: usize) -> String {
    format!("{SCOPE}-b{button}")
}

/// The class of elements that count only in a state.
pub(super) fn on_in(state: usize) -> String {
    format!("{SCOPE}-on{state}")
}

/// The class of elements that count except in a state.
pub(super) fn off_in(state: usize) -> String {
    format!("{SCOPE}-off{state}")
}

pub(super) fn hidden_in(state: usize) -> String {
    format!("{SCOPE}-hid{state}")
}

/// The class of elements that run on a state's clock.
pub(super) fn played() -> String {
    format!("{SCOPE}-state")
}

/// What the movie's element matches while each state shows. Of two buttons that want one layer, the later has it.
pub(super) fn conditions(buttons: &Buttons) -> Vec<String> {
    let condition = |state: usize| {
        let overlapping = buttons.states[state].nodes().iter().flat_map(|node| buttons.replacing(*node)).copied();
        let rivals = BTreeSet::from_iter(overlapping.filter(|other| *other > state && buttons.all.len() > 1));
        let unless: String = rivals.into_iter().map(|rival| format!(":not({})", wanted(buttons, rival))).collect();
        wanted(buttons, state) + &unless
    };
    (0..buttons.states.len()).map(condition).collect()
}

fn wanted(buttons: &Buttons, state: usize) -> String {
    let trigger = |(index, button): (usize, &Button)| {
        let when = match [button.hover, button.pressed].map(|own| own == Some(state)) {
            [true, true] => ":is(:hover,:focus-visible,:active)",
            [true, false] => ":is(:hover,:focus-visible):not(:active)",
            [false, true] => ":active",
            [false, false] => return None,
        };
        Some(format!(".{}{when}", button_class(index)))
    };
    format!(":has({})", buttons.all.iter().enumerate().filter_map(trigger).collect::<Vec<_>>().join(","))
}

/// Switches elements by state. A browser without `:has()` shows none. Under reduced motion a state is at its end at once.
pub(super) fn rules(conditions: &[String]) -> String {
    if conditions.is_empty() {
        return String::new();
    }
    let switches = |(state, condition): (usize, &String)| {
        let (on, off, hidden) = (on_in(state), off_in(state), hidden_in(state));
        format!(
            ".{SCOPE}:not({condition}) .{on},.{SCOPE}{condition} .{off}{{{SWITCHED_OFF}}}\n\
             .{SCOPE}{condition} .{hidden}{{visibility:hidden}}\n\
             @supports not selector(:has(a)){{.{on}{{{SWITCHED_OFF}}}}}\n"
        )
    };
    let played = played();
    // What a state's mask cuts would otherwise inherit that mask's play state.
    let paused = format!(".{SCOPE}[style*=paused] .{played}>:not(.{played}){{animation-play-state:paused}}\n");
    let at_once = "animation-duration:0s!important;animation-play-state:inherit!important";
    let reduced = format!("@media (prefers-reduced-motion:reduce){{.{played}{{{at_once}}}}}\n");
    conditions.iter().enumerate().map(switches).chain([paused, reduced]).collect()
}

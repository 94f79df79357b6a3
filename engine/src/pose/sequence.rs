//! Which action follows which, and how long it takes to go round a cycle of them.

use std::collections::HashMap;

use crate::doc::{Action, Symbol};

/// One action's place in its sequence.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sequel {
    /// The index of the action that follows. Actions that go round in no time have none, and rest.
    pub next: Option<usize>,
    /// If the sequence comes back to this action, how long that takes.
    pub cycle_secs: Option<f64>,
}

/// How many frames pass before an action's plays are used up.
pub(super) fn played_frames(action: &Action) -> f64 {
    f64::from(action.length) * f64::from(action.plays)
}

/// One for each of a symbol's actions.
pub(super) fn sequels(symbol: &Symbol) -> Vec<Sequel> {
    let actions = &symbol.actions;
    let index_of: HashMap<&str, usize> = actions.iter().enumerate().map(|(index, it)| (&*it.name, index)).collect();
    let next = |action: &Action| index_of.get(action.next.as_deref().filter(|_| action.plays > 0)?).copied();
    let mut sequels: Vec<_> = actions.iter().map(|action| Sequel { next: next(action), cycle_secs: None }).collect();
    let mut is_seen = vec![false; actions.len()];
    for first in 0..actions.len() {
        let (mut path, mut reached) = (Vec::new(), Some(first));
        while let Some(index) = reached.filter(|index| !is_seen[*index]) {
            is_seen[index] = true;
            path.push(index);
            reached = sequels[index].next;
        }
        let cycle = &path[path.iter().position(|index| Some(*index) == reached).unwrap_or(path.len())..];
        let secs_of = |index: &usize| played_frames(&actions[*index]) / (symbol.fps * actions[*index].speed);
        let secs: f64 = cycle.iter().map(secs_of).sum();
        for &index in cycle {
            sequels[index] =
                if secs > 0.0 { Sequel { cycle_secs: Some(secs), ..sequels[index] } } else { Sequel::default() };
        }
    }
    sequels
}

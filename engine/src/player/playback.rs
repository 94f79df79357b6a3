//! One action's progress, and the events that it crosses.

use std::ops::Range;

use crate::doc::{Action, Track};
use crate::pose::TimedEvent;

/// An action being played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playback {
    /// An index into the scene's actions.
    pub action: usize,
    pub frame: f64,
    /// Passes still to end, this one included; `None` loops.
    pub passes_left: Option<u32>,
    /// The first of the action's events that this pass has not crossed.
    pub next_event: usize,
    /// The game chose how often it plays, so the action that the designer put after it does not follow.
    pub is_overridden: bool,
}

/// A run of an action's events. Whole passes are counted and not listed, so a long step takes no more memory.
#[derive(Clone, Debug)]
pub(super) struct Crossing {
    pub action: usize,
    pub events: Range<usize>,
    pub ending: Option<Ending>,
    pub times: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Looped,
    Finished,
}

/// What one step crossed. Whole turns of a cycle of actions are counted too.
#[derive(Clone, Debug)]
pub(super) struct Crossings {
    pub list: Vec<Crossing>,
    /// The part of the list that is one turn, and how many more times it came.
    pub turn: Range<usize>,
    pub more_turns: usize,
}

impl Crossings {
    pub fn clear(&mut self) {
        self.list.clear();
        (self.turn, self.more_turns) = (0..0, 0);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Crossing> {
        let (early, late) = self.list.split_at(self.turn.end);
        let turns = (0..self.more_turns).flat_map(|_| &self.list[self.turn.clone()]);
        early.iter().chain(turns).chain(late)
    }
}

impl Playback {
    pub fn is_finished(&self) -> bool {
        self.passes_left == Some(0)
    }

    /// Moves on by `frames`, and returns those left over after the last pass.
    pub fn advance(
        &mut self,
        action: &Action,
        events: &[TimedEvent],
        frames: f64,
        mut cross: impl FnMut(Crossing),
    ) -> f64 {
        if self.is_finished() {
            return frames;
        }
        let length = f64::from(action.length);
        let reached = self.frame + frames;
        let ends = match self.passes_left {
            Some(_) if action.length == 0 => {
                self.passes_left = Some(1);
                1.0
            }
            None if action.length == 0 => 0.0,
            left => ((reached + Track::SAME_FRAME) / length).floor().min(left.map_or(f64::MAX, f64::from)),
        };
        self.passes_left = self.passes_left.map(|left| left - ends as u32);
        let loops = (ends - f64::from(self.is_finished())) as usize;
        let mut through = |end: usize, ending: Option<Ending>, times: usize| {
            if times > 0 && (ending.is_some() || end > self.next_event) {
                cross(Crossing { action: self.action, events: self.next_event.min(end)..end, ending, times });
                self.next_event = if ending.is_some() { 0 } else { end.max(self.next_event) };
            }
        };
        through(events.len(), Some(Ending::Looped), loops.min(1));
        through(events.len(), Some(Ending::Looped), loops.saturating_sub(1));
        let beyond = (reached - ends * length).max(0.0);
        if self.passes_left == Some(0) {
            through(events.len(), Some(Ending::Finished), 1);
            self.frame = length;
            return beyond;
        }
        self.frame = beyond.min(length);
        through(events_until(events, self.frame), None, 1);
        0.0
    }
}

/// How many events are at or before a frame.
pub(super) fn events_until(events: &[TimedEvent], frame: f64) -> usize {
    events.partition_point(|event| event.frame <= frame + Track::SAME_FRAME)
}

//! Playing an action and those that follow it, as an export will.

use moorea_engine::unstable::{Action, ActionId};

use super::Editor;

/// A sequence that is playing. It ends when the playhead is stopped or moved.
#[derive(Clone, Copy, Debug)]
pub struct SequenceRun {
    /// Frames since the current action began, loops included.
    elapsed: f64,
    /// The action and the frame that were being worked on.
    home: (ActionId, u32),
}

impl Editor {
    /// Whether the current action follows another, or another follows it.
    pub fn is_in_sequence(&self) -> bool {
        let is_linked =
            |action: &Action| self.document.root().next_action(action).is_some() || self.leader(action).is_some();
        self.action().is_some_and(is_linked)
    }

    /// Plays from the first action of the sequence that the current one is in.
    pub fn play_sequence(&mut self) {
        let Some(current) = self.action() else { return };
        let mut earlier = vec![current];
        while let Some(leader) = earlier.last().and_then(|action| self.leader(action)) {
            if earlier.iter().any(|seen| seen.id == leader.id) {
                // A bare cycle has no first action.
                earlier.truncate(1);
                break;
            }
            earlier.push(leader);
        }
        let (first, home) = (earlier.last().unwrap_or(&current).id, (current.id, self.playback.frame()));
        self.show_action(first);
        self.playback.play_in_sequence(0.0, SequenceRun { elapsed: 0.0, home });
    }

    /// Goes back to where the work was.
    pub fn stop_sequence(&mut self) {
        let Some(SequenceRun { home: (action, frame), .. }) = self.playback.sequence() else { return };
        if self.document.root().action(action).is_some() {
            self.show_action(action);
        }
        self.playback.seek(frame);
    }

    pub(super) fn advance_sequence(&mut self, mut run: SequenceRun, seconds: f64) {
        let mut seconds = seconds * self.playback.speed;
        // After a long stall it goes no further than once round.
        for _ in 0..=self.document.root().actions.len() {
            let Some(action) = self.action() else { return };
            let (rate, length) = (self.document.fps() * action.speed, action.length);
            let elapsed = run.elapsed + seconds * rate;
            let over =
                Some(elapsed - f64::from(length) * f64::from(action.plays)).filter(|it| action.plays > 0 && *it >= 0.0);
            let (position, next) = (action.pass_and_frame(elapsed).1, self.document.root().next_action(action));
            match (over, next.map(|next| next.id)) {
                (None, _) => return self.playback.play_in_sequence(position, SequenceRun { elapsed, ..run }),
                (Some(_), None) => return self.playback.seek(length),
                (Some(over), Some(next)) => {
                    (seconds, run.elapsed) = (over / rate, 0.0);
                    self.show_action(next);
                    self.playback.play_in_sequence(0.0, run);
                }
            }
        }
    }

    /// The first action that `action` follows.
    fn leader(&self, action: &Action) -> Option<&Action> {
        let leads = |other: &&Action| other.plays > 0 && other.next.as_ref() == Some(&action.name);
        self.document.root().actions.iter().map(AsRef::as_ref).find(leads)
    }
}

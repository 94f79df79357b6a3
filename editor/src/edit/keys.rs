//! Moving and deleting keys.

use std::collections::BTreeSet;

use moorea_engine::unstable::{Action, ActionId, Channel, Document, Key, Subject, Track, limits};

/// Names one key of an action by its track and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId {
    pub subject: Subject,
    pub channel: Channel,
    /// The time as a whole number, so that ids can be compared and sorted.
    ticks: i64,
}

pub type KeySet = BTreeSet<KeyId>;

impl KeyId {
    const TICKS_PER_FRAME: f64 = (1.0 / Track::SAME_FRAME).round();

    pub fn new(subject: impl Into<Subject>, channel: Channel, frame: f64) -> Self {
        Self { subject: subject.into(), channel, ticks: (frame * Self::TICKS_PER_FRAME).round() as i64 }
    }

    pub fn frame(self) -> f64 {
        self.ticks as f64 / Self::TICKS_PER_FRAME
    }

    /// The key that this names, if the action has it.
    pub fn find(self, action: &Action) -> Option<&Key> {
        action.track(self.subject, self.channel)?.key_at(self.frame())
    }
}

/// Moves keys by whole frames, stopping where the first would leave the start, and returns their new ids.
///
/// A moved key replaces one that it lands on, and the action grows to hold it.
pub fn shift(document: &mut Document, action: ActionId, keys: &KeySet, frames: i64) -> KeySet {
    let times = || keys.iter().map(|key| key.frame());
    let room_before = times().fold(f64::INFINITY, f64::min).max(0.0).floor();
    let room_after = (f64::from(limits::FRAMES) - times().fold(0.0, f64::max)).max(0.0).floor();
    let offset = (frames as f64).clamp(-room_before, room_after);
    let Some(action) = document.root_mut().action_mut(action) else { return KeySet::new() };
    let old_length = f64::from(action.length);
    let mut moved = KeySet::new();
    for (id, key) in take(action, keys) {
        let at = key.at + offset;
        // A key that was already outside is the far end of a tween, not something that plays.
        if key.at <= old_length {
            action.length = action.length.max(at.ceil() as u32);
        }
        action.edit_track(id.subject, id.channel, |track| track.insert(Key { at, ..key }));
        moved.insert(KeyId::new(id.subject, id.channel, at));
    }
    moved
}

pub fn delete(document: &mut Document, action: ActionId, keys: &KeySet) {
    if let Some(action) = document.root_mut().action_mut(action) {
        take(action, keys);
    }
}

/// Takes keys out of their tracks.
fn take(action: &mut Action, keys: &KeySet) -> Vec<(KeyId, Key)> {
    let take_one =
        |&id: &KeyId| Some((id, action.edit_track(id.subject, id.channel, |track| track.remove(id.frame()))?));
    keys.iter().filter_map(take_one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::pose;

    /// Keys x at frames 0, 4 and 8, shifts those at `chosen`, and gives the result.
    fn shifted(chosen: &[f64], frames: i64) -> Fixture {
        let mut fixture = Fixture::new();
        for frame in [4, 8] {
            let target = fixture.at(frame);
            pose::set_numbers(&mut fixture.document, fixture.arm, target, &[(Channel::X, frame.into())]);
        }
        let keys = chosen.iter().map(|&frame| KeyId::new(fixture.arm, Channel::X, frame)).collect();
        shift(&mut fixture.document, fixture.action, &keys, frames);
        fixture
    }

    #[test]
    fn keys_that_move_together_do_not_replace_each_other() {
        assert_eq!(shifted(&[4.0, 8.0], 4).arm_keys(Channel::X), [(0.0, 0.0), (8.0, 4.0), (12.0, 8.0)]);
    }

    #[test]
    fn keys_stop_at_the_start_and_replace_what_is_there() {
        assert_eq!(shifted(&[4.0, 8.0], -99).arm_keys(Channel::X), [(0.0, 4.0), (4.0, 8.0)]);
    }

    #[test]
    fn the_action_grows_to_hold_a_moved_key() {
        let fixture = shifted(&[8.0], 22);
        assert_eq!(fixture.document.root().action(fixture.action).unwrap().length, 30);
    }
}

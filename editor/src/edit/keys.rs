//! Naming, adding, moving and deleting keys.

use moorea_engine::unstable::{
    Action, ActionId, Channel, Document, Ease, Key, Properties, Subject, Track, Value, limits,
};

pub use super::key_set::KeySet;
use super::{actions, pose};

/// Names one key of an action by its track and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId {
    pub subject: Subject,
    pub channel: Channel,
    /// The time as a whole number, so that ids can be compared and sorted.
    ticks: i64,
}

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

/// Every key of an action.
pub fn all(action: &Action) -> KeySet {
    let of_track = |(subject, channel, track): (Subject, Channel, &Track)| -> Vec<KeyId> {
        track.keys().iter().map(|key| KeyId::new(subject, channel, key.at)).collect()
    };
    action.all_tracks().flat_map(of_track).collect()
}

/// The first and last frame of some keys. Those outside the action count as being at its ends.
pub fn extent(action: &Action, keys: &KeySet) -> Option<(f64, f64)> {
    let within = |frame: f64| frame.clamp(0.0, action.length.into());
    keys.extent().map(|(first, last)| (within(first), within(last)))
}

/// Forgets the keys that an action does not have.
pub fn keep_existing(keys: &mut KeySet, action: &Action) {
    let all_exist = |ids: &[KeyId]| {
        let track = ids.first().and_then(|id| action.track(id.subject, id.channel));
        track.is_some_and(|track| marked(track, ids).filter(|(_, is_named)| *is_named).count() == ids.len())
    };
    if !keys.tracks().all(all_exist) {
        keys.retain(|key| key.find(action).is_some());
    }
}

/// Each key of a track, with whether it is one of `ids`, which are that track's.
fn marked<'a>(track: &'a Track, mut ids: &'a [KeyId]) -> impl Iterator<Item = (&'a Key, bool)> {
    let mut next = ids.first().map_or(f64::INFINITY, |id| id.frame());
    track.keys().iter().map(move |key| {
        let mut is_named = false;
        while next <= key.at + Track::SAME_FRAME {
            is_named |= next >= key.at - Track::SAME_FRAME;
            ids = ids.get(1..).unwrap_or_default();
            next = ids.first().map_or(f64::INFINITY, |id| id.frame());
        }
        (key, is_named)
    })
}

/// Moves keys by whole frames, stopping where the first would leave the start, and returns their new ids.
///
/// A moved key replaces one that it lands on, and the action grows to hold it.
pub fn shift(document: &mut Document, action: ActionId, keys: &KeySet, frames: i64) -> KeySet {
    let offset = possible_offset(keys, frames);
    rearrange(document, action, keys, |_, keys| keys.iter_mut().for_each(|key| key.at += offset))
}

/// Like [`shift`], but the keys also stay where they were.
pub fn duplicate(document: &mut Document, action: ActionId, keys: &KeySet, frames: i64) -> KeySet {
    let Some(before) = document.root().action(action).cloned() else { return KeySet::new() };
    let copies = shift(document, action, keys, frames);
    actions::change(document, action, |action| {
        for (subject, channel, originals) in by_track(&before, keys) {
            action.edit_track(subject, channel, |track| {
                *track = originals.into_iter().chain(track.keys().iter().cloned()).collect();
            });
        }
    });
    copies
}

fn possible_offset(keys: &KeySet, frames: i64) -> f64 {
    let (first, last) = keys.extent().unwrap_or_default();
    let (room_before, room_after) =
        (first.max(0.0).floor(), (f64::from(limits::FRAMES) - last.max(0.0)).max(0.0).floor());
    (frames as f64).clamp(-room_before, room_after)
}

/// Takes the chosen keys out of each track, lets `change` alter them, and puts them back over whatever is in the
/// way. Returns their new ids. The action grows to hold them.
pub(super) fn rearrange(
    document: &mut Document,
    action: ActionId,
    keys: &KeySet,
    mut change: impl FnMut((Subject, Channel), &mut [Key]),
) -> KeySet {
    let Some(action) = document.root_mut().action_mut(action) else { return KeySet::new() };
    let old_length = f64::from(action.length);
    let mut placed = Vec::with_capacity(keys.len());
    let mut chosen = Vec::new();
    for ids in keys.tracks() {
        let Some(&KeyId { subject, channel, .. }) = ids.first() else { continue };
        let Some(track) = action.track(subject, channel) else { continue };
        chosen.extend(marked(track, ids).filter(|(_, is_chosen)| *is_chosen).map(|(key, _)| key.clone()));
        // A key that was already outside is the far end of a tween, not something that plays.
        let playing = chosen.partition_point(|key| key.at <= old_length);
        change((subject, channel), &mut chosen);
        let last = chosen.iter().take(playing).map(|key| key.at).fold(0.0, f64::max);
        action.length = action.length.max(((last - Track::SAME_FRAME).ceil() as u32).min(limits::FRAMES));
        placed.extend(chosen.iter().map(|key| KeyId::new(subject, channel, key.at)));
        action.edit_track(subject, channel, |track| {
            let resting = marked(track, ids).filter(|(_, is_chosen)| !is_chosen).map(|(key, _)| key);
            *track = merged(resting, chosen.drain(..));
        });
    }
    placed.into_iter().collect()
}

/// A track of both. Where two keys meet the arriving one stays, except that events join each other.
pub(super) fn merged<'a>(resting: impl Iterator<Item = &'a Key>, arriving: impl IntoIterator<Item = Key>) -> Track {
    // Keys that come in order are woven in, so that a drag writes each key once and sorts none.
    let mut arriving = arriving.into_iter().peekable();
    let mut all = Vec::with_capacity(resting.size_hint().1.unwrap_or(0));
    for key in resting {
        all.extend(std::iter::from_fn(|| arriving.next_if(|next| next.at < key.at)));
        all.push(key.clone());
    }
    all.extend(arriving);
    if !all.first().is_some_and(|key| matches!(key.value, Value::Events(_))) {
        return all.into_iter().collect();
    }
    let mut track = Track::default();
    for mut key in all {
        if let (Value::Events(new), Some(Value::Events(old))) = (&key.value, track.key_at(key.at).map(|k| &k.value)) {
            key.value = Value::Events(old.iter().chain(new.iter().filter(|new| !old.contains(new))).cloned().collect());
        }
        track.insert(key);
    }
    track
}

/// Copies of the chosen keys, track by track, in order of time.
pub(super) fn by_track(action: &Action, keys: &KeySet) -> Vec<(Subject, Channel, Vec<Key>)> {
    let mut tracks: Vec<(Subject, Channel, Vec<Key>)> = Vec::new();
    for (id, key) in keys.iter().filter_map(|id| Some((id, id.find(action)?.clone()))) {
        match tracks.last_mut() {
            Some((subject, channel, found)) if (*subject, *channel) == (id.subject, id.channel) => found.push(key),
            _ => tracks.push((id.subject, id.channel, vec![key])),
        }
    }
    tracks
}

pub fn delete(document: &mut Document, action: ActionId, keys: &KeySet) {
    let Some(action) = document.root_mut().action_mut(action) else { return };
    for (subject, channel, _) in by_track(action, keys) {
        let stays = |key: &&Key| !keys.contains(&KeyId::new(subject, channel, key.at));
        action.edit_track(subject, channel, |track| *track = track.keys().iter().filter(stays).cloned().collect());
    }
}

/// Changes the numbers that keys hold, within what their channel allows.
pub fn change_numbers(document: &mut Document, action: ActionId, keys: &KeySet, change: impl Fn(KeyId, f64) -> f64) {
    rearrange(document, action, keys, |(subject, channel), keys| {
        let (least, most) = match channel {
            Channel::Alpha => (0.0, 100.0),
            Channel::Weight => (0.0, 1.0),
            _ => (-limits::NUMBER, limits::NUMBER),
        };
        for key in keys {
            if let Value::Number(number) = &mut key.value {
                *number = change(KeyId::new(subject, channel, key.at), *number).clamp(least, most);
            }
        }
    });
}

/// What a channel of a layer or constraint has where no key says otherwise.
pub fn setup_value(document: &Document, subject: Subject, channel: Channel) -> Option<Value> {
    match subject {
        Subject::Layer(_) if matches!(channel, Channel::Deform(_)) => Some(Value::Offsets([].into())),
        Subject::Layer(layer) => document.root().layer(layer)?.setup.get(channel),
        Subject::Constraint(id) => {
            let constraint = document.root().constraints.iter().find(|each| each.id == id)?;
            match channel {
                Channel::Weight => Some(Value::Number(constraint.weight())),
                Channel::Bend => Some(Value::Flag(constraint.ik()?.bend_positive)),
                _ => None,
            }
        }
        Subject::Action => (channel == Channel::Order).then(|| Value::Order([].into())),
    }
}

/// The value of a channel at a frame, keyed or not.
pub fn value_at(document: &Document, action: ActionId, subject: Subject, channel: Channel, at: f64) -> Option<Value> {
    let keyed = document.root().action(action)?.track(subject, channel).and_then(|track| track.value(at));
    keyed.or_else(|| setup_value(document, subject, channel))
}

/// Keys one channel at the value that it has at `frame`.
pub fn add(document: &mut Document, action: ActionId, subject: Subject, channel: Channel, frame: u32) -> Option<KeyId> {
    let value = value_at(document, action, subject, channel, frame.into())?;
    let id = KeyId::new(subject, channel, frame.into());
    match subject {
        Subject::Layer(layer) if Properties::default().get(channel).is_some() => {
            pose::set(document, layer, pose::Target::Key { action, frame }, channel, value);
        }
        _ => set(document, action, id, value),
    }
    Some(id)
}

/// Gives a key a value, making the key if there is none. It keeps the ease that is in force there.
pub fn set(document: &mut Document, action: ActionId, id: KeyId, value: Value) {
    let setup = setup_value(document, id.subject, id.channel).filter(|_| id.channel.tweens());
    actions::change(document, action, |action| {
        let existing = id.find(action).map(|key| key.at);
        if existing.is_none() {
            action.length = action.length.max(id.frame().ceil() as u32);
        }
        action.edit_track(id.subject, id.channel, |track| {
            if let Some(setup) = setup.filter(|_| track.keys().is_empty()) {
                track.insert(Key::new(0.0, setup, Ease::Linear));
            }
            let fresh = if id.channel.tweens() { Ease::Linear } else { Ease::Hold };
            let ease = track.keys_until(id.frame()).last().map_or(fresh, |key| key.ease.clone());
            track.insert(Key::new(existing.unwrap_or(id.frame()), value, ease));
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::fixture::Fixture;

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

//! The keys of one channel.

use std::sync::Arc;

use glam::DVec2;

use super::{Ease, Event, Extra, LayerId, Shown};

/// What a key holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Absolute, and local to the parent.
    Number(f64),
    /// Red, green and blue multipliers from 0 to 1.
    Tint([f64; 3]),
    /// `None` blanks the layer.
    Image(Option<Shown>),
    /// One a vertex; those past the end of the list are zero.
    Offsets(Arc<[DVec2]>),
    /// The name of an action. A symbol that has none of that name plays on.
    Play(Arc<str>),
    /// On or off.
    Flag(bool),
    /// Everything that fires at this moment.
    Events(Arc<[Event]>),
    /// These layers, top to bottom, share out the places that they have in the setup order. The others stay.
    Order(Arc<[LayerId]>),
    /// Keys of a frame that Moorea does not know; those inside `elem` are under that name.
    Unknown(Arc<Extra>),
}

impl Value {
    /// The number, if it is one.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The value `progress` of the way to `next`. Values that cannot be blended hold.
    pub fn toward(&self, next: &Self, progress: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * progress;
        match (self, next) {
            (Self::Number(from), Self::Number(to)) => Self::Number(mix(*from, *to)),
            (Self::Tint(from), Self::Tint(to)) => Self::Tint([0, 1, 2].map(|i| mix(from[i], to[i]))),
            (Self::Offsets(from), Self::Offsets(to)) => {
                let at = |offsets: &[DVec2], i: usize| offsets.get(i).copied().unwrap_or_default();
                Self::Offsets((0..from.len().max(to.len())).map(|i| at(from, i).lerp(at(to, i), progress)).collect())
            }
            _ => self.clone(),
        }
    }
}

/// A value at a moment, and the way on to the next key.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// In frames. An imported key may be between frames, or outside the action as the far end of a tween.
    pub at: f64,
    /// The value there.
    pub value: Value,
    /// How it moves to the next key.
    pub ease: Ease,
}

impl Key {
    /// A key.
    pub fn new(at: f64, value: Value, ease: Ease) -> Self {
        Self { at, value, ease }
    }
}

/// Keys in order of time, no two at the same moment. Before the first, a channel has its setup value.
#[derive(Clone, Debug, Default)]
pub struct Track(Arc<Vec<Key>>);

impl PartialEq for Track {
    /// An edit leaves most tracks shared, so comparing two documents need not read their keys.
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.keys(), other.keys()) || self.keys() == other.keys()
    }
}

impl FromIterator<Key> for Track {
    /// Of keys at the same moment, the last one stays.
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut keys: Vec<Key> = keys.into_iter().collect();
        keys.sort_by(|a, b| a.at.total_cmp(&b.at));
        keys.dedup_by(|later, kept| {
            let same = later.at - kept.at <= Self::SAME_FRAME;
            if same {
                std::mem::swap(later, kept);
            }
            same
        });
        Self(Arc::new(keys))
    }
}

impl Track {
    /// Times closer than this, in frames, are the same moment. It absorbs the rounding of seconds into frames.
    pub const SAME_FRAME: f64 = 1e-6;

    /// The keys.
    #[inline]
    pub fn keys(&self) -> &[Key] {
        &self.0
    }

    /// The keys at or before `frame`.
    #[inline]
    pub fn keys_until(&self, frame: f64) -> &[Key] {
        &self.0[..self.0.partition_point(|key| key.at <= frame + Self::SAME_FRAME)]
    }

    /// The key at exactly that moment.
    pub fn key_at(&self, frame: f64) -> Option<&Key> {
        self.keys_until(frame).last().filter(|key| frame - key.at <= Self::SAME_FRAME)
    }

    /// Adds a key, in place of the one at the same moment.
    pub fn insert(&mut self, key: Key) {
        self.remove(key.at);
        let index = self.keys_until(key.at).len();
        Arc::make_mut(&mut self.0).insert(index, key);
    }

    /// Takes out the key at that moment.
    pub fn remove(&mut self, frame: f64) -> Option<Key> {
        self.key_at(frame)?;
        let index = self.keys_until(frame).len() - 1;
        Some(Arc::make_mut(&mut self.0).remove(index))
    }

    /// The value in force at `frame`, the one it is moving to, and the eased progress between them.
    #[inline]
    pub fn span(&self, frame: f64) -> Option<(&Value, &Value, f64)> {
        let passed = self.keys_until(frame);
        let key = passed.last()?;
        Some(match self.0.get(passed.len()) {
            Some(next) if !matches!(key.ease, Ease::Hold) => {
                (&key.value, &next.value, key.ease.progress((frame - key.at) / (next.at - key.at)))
            }
            _ => (&key.value, &key.value, 0.0),
        })
    }

    /// The value at `frame`; `None` before the first key.
    pub fn value(&self, frame: f64) -> Option<Value> {
        self.span(frame).map(|(from, to, progress)| from.toward(to, progress))
    }

    /// The number at `frame`; `None` before the first key.
    #[inline]
    pub fn number(&self, frame: f64) -> Option<f64> {
        let (from, to, progress) = self.span(frame)?;
        let from = from.number()?;
        Some(from + (to.number()? - from) * progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(at: f64, number: f64, ease: Ease) -> Key {
        Key::new(at, Value::Number(number), ease)
    }

    #[test]
    fn keys_tween_hold_and_leave_the_start_to_the_setup() {
        let track: Track = [key(6.0, 30.0, Ease::Hold), key(2.0, 10.0, Ease::Linear), key(8.0, 0.0, Ease::Linear)]
            .into_iter()
            .collect();
        let samples = [0.0, 2.0, 3.0, 7.9, 8.0 - 1e-9, 99.0].map(|frame| track.number(frame));
        assert_eq!(samples, [None, Some(10.0), Some(15.0), Some(30.0), Some(0.0), Some(0.0)]);
    }

    #[test]
    fn a_later_key_replaces_one_at_the_same_moment() {
        let mut track: Track = [key(1.0, 1.0, Ease::Hold), key(1.0, 2.0, Ease::Hold)].into_iter().collect();
        assert_eq!(track.keys(), [key(1.0, 2.0, Ease::Hold)]);
        track.insert(key(1.0, 3.0, Ease::Hold));
        assert_eq!(track.keys(), [key(1.0, 3.0, Ease::Hold)]);
    }
}

//! A set of keys that stays quick when it holds every key of a large action.

use std::ops::Deref;
use std::sync::Arc;

use moorea_engine::unstable::Subject;

use super::keys::KeyId;

/// Keys by track and then by time, each once. Clones share their data, so an undo step pays nothing to hold one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeySet(Arc<Vec<KeyId>>);

impl KeySet {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn contains(&self, key: &KeyId) -> bool {
        self.binary_search(key).is_ok()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.iter().all(|key| other.contains(key))
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        !self.iter().any(|key| other.contains(key))
    }

    /// Those from `first` to `last`, both included.
    pub fn between(&self, first: KeyId, last: KeyId) -> &[KeyId] {
        let rest = &self[self.partition_point(|key| *key < first)..];
        &rest[..rest.partition_point(|key| *key <= last)]
    }

    /// Those of one layer or constraint.
    pub fn of(&self, subject: Subject) -> &[KeyId] {
        let rest = &self[self.partition_point(|key| key.subject < subject)..];
        &rest[..rest.partition_point(|key| key.subject == subject)]
    }

    /// The keys of each track that has any.
    pub fn tracks(&self) -> impl Iterator<Item = &[KeyId]> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let is_own = |key: &KeyId| (key.subject, key.channel) == (first.subject, first.channel);
            // Doubling first keeps the search as short as the track.
            let mut bound = 1;
            while rest.get(bound).is_some_and(is_own) {
                bound *= 2;
            }
            let own;
            (own, rest) = rest.split_at(rest[..bound.min(rest.len())].partition_point(is_own));
            Some(own)
        })
    }

    /// The first and last frame.
    pub fn extent(&self) -> Option<(f64, f64)> {
        let ends = self.tracks().filter_map(|keys| Some((keys.first()?.frame(), keys.last()?.frame())));
        ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Goes on sharing its data if every key stays.
    pub fn retain(&mut self, mut stays: impl FnMut(&KeyId) -> bool) {
        if let Some(gone) = self.iter().position(|key| !stays(key)) {
            let others = self[gone + 1..].iter().filter(|key| stays(key));
            self.0 = Arc::new(self[..gone].iter().chain(others).copied().collect());
        }
    }
}

impl Deref for KeySet {
    type Target = [KeyId];

    fn deref(&self) -> &[KeyId] {
        &self.0
    }
}

impl Extend<KeyId> for KeySet {
    fn extend<I: IntoIterator<Item = KeyId>>(&mut self, keys: I) {
        *self = self.iter().copied().chain(keys).collect();
    }
}

impl FromIterator<KeyId> for KeySet {
    fn from_iter<I: IntoIterator<Item = KeyId>>(keys: I) -> Self {
        let mut keys: Vec<_> = keys.into_iter().collect();
        if !keys.is_sorted_by(|a, b| a < b) {
            keys.sort();
            keys.dedup();
        }
        Self(Arc::new(keys))
    }
}

impl<const N: usize> From<[KeyId; N]> for KeySet {
    fn from(keys: [KeyId; N]) -> Self {
        keys.into_iter().collect()
    }
}

impl IntoIterator for KeySet {
    type Item = KeyId;
    type IntoIter = std::vec::IntoIter<KeyId>;

    fn into_iter(self) -> Self::IntoIter {
        Arc::unwrap_or_clone(self.0).into_iter()
    }
}

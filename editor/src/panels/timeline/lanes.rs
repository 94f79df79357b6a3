//! The rows of the timeline, and which keys each stands for.

use std::collections::HashSet;

use moorea_engine::unstable::{Action, Channel, Layer, Subject, Symbol, Track};

use crate::edit::keys::{KeyId, KeySet};
use crate::edit::rig::ik;
use crate::panels::time::names;
use crate::state::{Selection, outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// Every key of the action.
    Summary,
    /// Every channel of a layer or constraint.
    Subject(Subject),
    Channel(Subject, Channel),
}

impl Lane {
    pub const EVENTS: Self = Self::Channel(Subject::Action, Channel::Events);
    pub const ORDER: Self = Self::Channel(Subject::Action, Channel::Order);

    pub fn subject(self) -> Option<Subject> {
        match self {
            Self::Summary => None,
            Self::Subject(subject) | Self::Channel(subject, _) => Some(subject),
        }
    }

    pub fn tracks(self, action: &Action) -> Vec<(Subject, Channel, &Track)> {
        match self {
            Self::Summary => action.all_tracks().collect(),
            Self::Subject(subject) => {
                let tracks = action.tracks.get(&subject).into_iter().flat_map(|tracks| tracks.iter());
                tracks.map(|(channel, track)| (subject, *channel, track)).collect()
            }
            Self::Channel(subject, channel) => {
                action.track(subject, channel).map(|track| (subject, channel, track)).into_iter().collect()
            }
        }
    }

    /// Its keys from frame `first` to `last`.
    pub fn keys_between(self, action: &Action, first: f64, last: f64) -> KeySet {
        let mut found = Vec::new();
        for (subject, channel, track) in self.tracks(action) {
            let until = track.keys_until(last);
            let within = until.iter().skip(until.partition_point(|key| key.at < first - Track::SAME_FRAME));
            found.extend(within.map(|key| KeyId::new(subject, channel, key.at)));
        }
        found.into_iter().collect()
    }

    /// A name that no other row has, unless two layers share theirs.
    pub fn full_name(self, symbol: &Symbol) -> String {
        match self {
            Self::Summary => "All keys".to_owned(),
            Self::Subject(subject) => names::subject(symbol, subject).to_owned(),
            Self::Channel(Subject::Action, channel) => names::channel(symbol, Subject::Action, channel),
            Self::Channel(subject, channel) => {
                format!("{} {}", names::subject(symbol, subject), names::channel(symbol, subject, channel))
            }
        }
    }
}

/// Which rows are shown.
#[derive(Default)]
pub struct Folding {
    pub open: HashSet<Subject>,
    /// Most layers of a rig have no keys, and would push those that do out of sight.
    pub shows_unkeyed: bool,
}

impl Folding {
    /// The rows from top to bottom. The first is the summary.
    pub fn lanes(&self, symbol: &Symbol, action: &Action, selection: &Selection) -> Vec<Lane> {
        let is_wanted = |subject: Subject| self.shows_unkeyed || action.tracks.contains_key(&subject);
        let mut layers = outline(symbol, |_| false);
        // In a rig, what hangs from no bone is mostly spare art and the groups that it came in.
        let is_rig = symbol.layers.iter().any(|layer| layer.length.is_some());
        let is_spare = |layer: &Layer| {
            let is_bare = layer.length.is_none() && layer.setup.image.is_none();
            is_rig && (layer.hidden || is_bare && ik::involving(symbol, layer.id).next().is_none())
        };
        layers.retain(|row| {
            (row.depth == 0 && !is_spare(row.layer))
                || is_wanted(row.layer.id.into())
                || selection.contains(row.layer.id)
        });
        let layers = layers.iter().map(|row| Subject::Layer(row.layer.id));
        let mut lanes = vec![Lane::Summary, Lane::EVENTS, Lane::ORDER];
        for subject in layers.chain(symbol.constraints.iter().map(|constraint| constraint.id.into())) {
            lanes.push(Lane::Subject(subject));
            if self.open.contains(&subject) {
                lanes.extend(
                    channels(symbol, action, subject).into_iter().map(|channel| Lane::Channel(subject, channel)),
                );
            }
        }
        lanes
    }
}

/// The channels that a row opens to: those that are keyed, or all a constraint's.
pub fn channels(symbol: &Symbol, action: &Action, subject: Subject) -> Vec<Channel> {
    match subject {
        Subject::Constraint(id) if symbol.constraints.iter().any(|it| it.id == id && it.spring().is_some()) => {
            vec![Channel::Weight]
        }
        Subject::Constraint(_) => vec![Channel::Weight, Channel::Bend],
        _ => action.tracks.get(&subject).into_iter().flat_map(|tracks| tracks.keys().copied()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::{ActionId, Constraint, ConstraintId, ConstraintKind, Extra, Ik, LayerId, Spring};

    use super::*;

    #[test]
    fn only_ik_has_a_row_for_its_bend() {
        let ik = Ik { bone: LayerId(1), two_bones: true, target: LayerId(2), weight: 1.0, bend_positive: true };
        let rows = |kind| {
            let constraint = Constraint { id: ConstraintId(3), name: String::new(), kind, extra: Extra::new() };
            let symbol = Symbol { constraints: vec![constraint], ..Symbol::default() };
            channels(&symbol, &Action::new(ActionId(4), "go", 1), ConstraintId(3).into())
        };
        assert_eq!(rows(ConstraintKind::Ik(ik)), [Channel::Weight, Channel::Bend]);
        assert_eq!(rows(ConstraintKind::Spring(Spring::default())), [Channel::Weight]);
    }
}

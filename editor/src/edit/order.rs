//! The draw order: the one of the setup pose, and keys that change it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, ActionId, Channel, Document, Ease, Key, LayerId, Subject, Symbol, Track, Value, why_not_classic,
};

use super::keys::{self, KeyId};
use super::pose::Target;

/// A move in the draw order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restack {
    ToFront,
    Forward,
    Backward,
    ToBack,
    /// Into the gap that has this many layers in front of it.
    ToGap(usize),
}

/// Every layer, front to back, as drawn at `target`.
pub fn at(symbol: &Symbol, target: Target) -> Vec<LayerId> {
    match target {
        Target::Setup => setup(symbol),
        Target::Key { action, frame } => at_frame(symbol, action, frame.into()),
    }
}

/// The same at any moment of an action.
pub fn at_frame(symbol: &Symbol, action: ActionId, frame: f64) -> Vec<LayerId> {
    symbol.action(action).map_or_else(|| setup(symbol), |action| keyed(&setup(symbol), action, frame))
}

/// The id of the draw-order key at `frame`.
pub fn key(frame: f64) -> KeyId {
    KeyId::new(Subject::Action, Channel::Order, frame)
}

/// Keys an order of every layer, front to back. The key lists only those that are out of their setup place.
pub fn set_key(document: &mut Document, action: ActionId, frame: f64, order: &[LayerId]) {
    let moved = order.iter().zip(&document.root().layers).filter(|(id, setup)| **id != setup.id);
    let value = Value::Order(moved.map(|(id, _)| *id).collect());
    keys::set(document, action, key(frame), value);
}

/// Keys the order at `frame` with `layer` moved to where `other` is.
pub fn key_move(document: &mut Document, action: ActionId, frame: f64, layer: LayerId, other: LayerId) {
    let mut order = at_frame(document.root(), action, frame);
    let place = |wanted| order.iter().position(|&each| each == wanted);
    let (Some(from), Some(to)) = (place(layer), place(other)) else { return };
    order.remove(from);
    order.insert(to, layer);
    set_key(document, action, frame, &order);
}

/// Where a change of order made at `target` belongs.
///
/// It is a key, unless the user is plainly still stacking the parts: in a classic project, which has no such keys,
/// or at the start of the only action.
pub fn destination(document: &Document, target: Target) -> Target {
    let Target::Key { action, frame } = target else { return target };
    let root = document.root();
    let has_keys = root.action(action).is_some_and(|action| action.track(Subject::Action, Channel::Order).is_some());
    let is_stacking = !has_keys && ((frame == 0 && root.actions.len() == 1) || why_not_classic(document).is_none());
    if is_stacking { Target::Setup } else { target }
}

/// Moves layers, which keep their order among themselves. A move that changes nothing sets no key.
pub fn restack(document: &mut Document, layers: &[LayerId], how: Restack, target: Target) {
    let old = at(document.root(), target);
    let new = restacked(old.clone(), &layers.iter().copied().collect(), how);
    if new == old {
        return;
    }
    match target {
        Target::Setup => {
            edit_keys(document.root_mut(), |_| {});
            let places: HashMap<LayerId, usize> = new.into_iter().zip(0..).collect();
            document.root_mut().layers.sort_by_key(|layer| places.get(&layer.id));
        }
        Target::Key { action, frame } => keys::set(document, action, key(frame.into()), Value::Order(new.into())),
    }
}

/// Makes every order key list all layers, and then changes it.
///
/// A key that lists only some depends on the setup order, so this comes before any change to that.
pub(super) fn edit_keys(symbol: &mut Symbol, edit: impl Fn(&mut Vec<LayerId>)) {
    let setup = setup(symbol);
    for action in symbol.actions.iter_mut().filter(|action| key_times(action).next().is_some()) {
        edit_keys_of(Arc::make_mut(action), &setup, &edit);
    }
}

/// The same for one action, whose keys were set when the layers were in the order `setup`.
pub(super) fn edit_keys_of(action: &mut Action, setup: &[LayerId], edit: impl Fn(&mut Vec<LayerId>)) {
    let edited = |key: &Key| {
        let Value::Order(listed) = &key.value else { return key.clone() };
        let mut order = in_full(setup, listed);
        edit(&mut order);
        Key { value: Value::Order(order.into()), ..key.clone() }
    };
    action.edit_track(Subject::Action, Channel::Order, |track| *track = track.keys().iter().map(edited).collect());
}

/// An action's order keys as far as they concern `members`. There are none if those never change places.
pub(super) fn keys_among(symbol: &Symbol, action: &Action, members: &BTreeSet<LayerId>) -> Track {
    let setup = setup(symbol);
    let among = |order: &[LayerId]| Value::Order(order.iter().copied().filter(|it| members.contains(it)).collect());
    let key = |at| Key::new(at, among(&keyed(&setup, action, at)), Ease::Hold);
    let (track, unkeyed): (Track, _) = (key_times(action).map(key).collect(), among(&setup));
    if track.keys().iter().all(|key| key.value == unkeyed) { Track::default() } else { track }
}

/// Makes `block`, which is a part of `setup`, also change places in `ours` as it does in `theirs`.
pub(super) fn join_keys(ours: &mut Action, setup: &[LayerId], theirs: &Action, block: &[LayerId]) {
    let joined = |at| in_full(&keyed(setup, ours, at), &keyed(block, theirs, at));
    let key = |at| Key::new(at, Value::Order(joined(at).into()), Ease::Hold);
    let keys = key_times(ours).chain(key_times(theirs)).map(key).collect();
    ours.edit_track(Subject::Action, Channel::Order, |track| *track = keys);
}

fn key_times(action: &Action) -> impl Iterator<Item = f64> {
    action.track(Subject::Action, Channel::Order).into_iter().flat_map(Track::keys).map(|key| key.at)
}

fn keyed(setup: &[LayerId], action: &Action, frame: f64) -> Vec<LayerId> {
    match action.track(Subject::Action, Channel::Order).and_then(|track| track.value(frame)) {
        Some(Value::Order(listed)) => in_full(setup, &listed),
        _ => setup.to_vec(),
    }
}

/// Every layer, front to back, where no key says otherwise.
pub fn setup(symbol: &Symbol) -> Vec<LayerId> {
    symbol.layers.iter().map(|layer| layer.id).collect()
}

/// The `listed` layers share out the places that they have in `setup`.
fn in_full(setup: &[LayerId], listed: &[LayerId]) -> Vec<LayerId> {
    let mut unplaced: HashSet<LayerId> = setup.iter().copied().collect();
    let mut moved = listed.iter().copied().filter(|layer| unplaced.remove(layer)).collect::<Vec<_>>().into_iter();
    setup.iter().map(|&layer| if unplaced.contains(&layer) { layer } else { moved.next().unwrap_or(layer) }).collect()
}

fn restacked(mut order: Vec<LayerId>, moved: &HashSet<LayerId>, how: Restack) -> Vec<LayerId> {
    let gap = match how {
        Restack::ToFront => 0,
        Restack::ToBack => order.len(),
        Restack::ToGap(gap) => gap,
        Restack::Forward => {
            for place in 1..order.len() {
                if moved.contains(&order[place]) && !moved.contains(&order[place - 1]) {
                    order.swap(place, place - 1);
                }
            }
            return order;
        }
        Restack::Backward => {
            order.reverse();
            return restacked(order, moved, Restack::Forward).into_iter().rev().collect();
        }
    };
    let stay_in_front = order.iter().take(gap).filter(|layer| !moved.contains(layer)).count();
    let (taken, mut rest): (Vec<_>, Vec<_>) = order.into_iter().partition(|layer| moved.contains(layer));
    rest.splice(stay_in_front..stay_in_front, taken);
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::{actions, layers, tree};

    #[test]
    fn moved_layers_keep_their_own_order() {
        let ids = |numbers: [u32; 5]| numbers.map(LayerId).to_vec();
        let moved = |how| restacked(ids([1, 2, 3, 4, 5]), &[LayerId(2), LayerId(5)].into(), how);
        assert_eq!(moved(Restack::ToFront), ids([2, 5, 1, 3, 4]));
        assert_eq!(moved(Restack::Forward), ids([2, 1, 3, 5, 4]));
        assert_eq!(moved(Restack::Backward), ids([1, 3, 2, 4, 5]));
        assert_eq!(moved(Restack::ToGap(3)), ids([1, 3, 2, 5, 4]));
    }

    #[test]
    fn a_key_that_lists_some_layers_keeps_its_meaning_when_one_is_deleted() {
        let mut fixture = Fixture::new();
        let (front, hand, arm) = (tree::add_empty(&mut fixture.document, "front"), fixture.hand, fixture.arm);
        let key = Key::new(0.0, Value::Order([arm, front].into()), Ease::Hold);
        actions::change(&mut fixture.document, fixture.action, |action| {
            action.edit_track(Subject::Action, Channel::Order, |track| track.insert(key));
        });
        assert_eq!(at(fixture.document.root(), fixture.at(0)), [arm, hand, front]);
        layers::delete(&mut fixture.document, &[front]).unwrap();
        assert_eq!(at(fixture.document.root(), fixture.at(0)), [arm, hand]);
    }
}

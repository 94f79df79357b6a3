//! The draw order: the one of the setup pose, and keys that change it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use moorea_engine::unstable::{Channel, Document, Ease, Key, LayerId, Subject, Symbol, Value, why_not_classic};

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
    let keyed = match target {
        Target::Setup => None,
        Target::Key { action, frame } => {
            symbol.action(action).and_then(|action| action.track(Subject::Action, Channel::Order)?.value(frame.into()))
        }
    };
    match keyed {
        Some(Value::Order(listed)) => in_full(&setup(symbol), &listed),
        _ => setup(symbol),
    }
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
    let root = document.root_mut();
    match target {
        Target::Setup => {
            edit_keys(root, |_| {});
            let places: HashMap<LayerId, usize> = new.into_iter().zip(0..).collect();
            root.layers.sort_by_key(|layer| places.get(&layer.id));
        }
        Target::Key { action, frame } => {
            let Some(action) = root.action_mut(action) else { return };
            action.length = action.length.max(frame);
            let key = Key::new(frame.into(), Value::Order(new.into()), Ease::Hold);
            action.edit_track(Subject::Action, Channel::Order, |track| track.insert(key));
        }
    }
}

/// Makes every order key list all layers, and then changes it.
///
/// A key that lists only some depends on the setup order, so this comes before any change to that.
pub(super) fn edit_keys(symbol: &mut Symbol, edit: impl Fn(&mut Vec<LayerId>)) {
    let setup = setup(symbol);
    let edited = |key: &Key| {
        let Value::Order(listed) = &key.value else { return key.clone() };
        let mut order = in_full(&setup, listed);
        edit(&mut order);
        Key { value: Value::Order(order.into()), ..key.clone() }
    };
    for action in symbol.actions.iter_mut().filter(|action| action.track(Subject::Action, Channel::Order).is_some()) {
        let action = Arc::make_mut(action);
        action.edit_track(Subject::Action, Channel::Order, |track| *track = track.keys().iter().map(edited).collect());
    }
}

fn setup(symbol: &Symbol) -> Vec<LayerId> {
    symbol.layers.iter().map(|layer| layer.id).collect()
}

/// The `listed` layers share out the places that they have in `setup`.
pub(super) fn in_full(setup: &[LayerId], listed: &[LayerId]) -> Vec<LayerId> {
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

//! Draw order: slots sort by `zIndex`, and where that is equal by their place in the `zOrder` key.

use std::collections::BTreeMap;

use super::Made;
use crate::doc::{Ease, Key, Track, Value};
use crate::dragonbones::expansion::MOST_SAMPLED_FRAMES;
use crate::dragonbones::rig::{Action, Armature};

/// The slots from back to front, where no key says otherwise.
pub fn setup(armature: &Armature) -> Vec<usize> {
    sorted(armature, &[], &BTreeMap::new(), 0.0)
}

fn sorted(armature: &Armature, order: &[usize], depths: &BTreeMap<usize, Track>, frame: f64) -> Vec<usize> {
    let depth = |slot: &usize| {
        let keyed = depths.get(slot).and_then(|track| track.number(frame));
        keyed.or(armature.slots.get(*slot).map(|slot| slot.z_index)).unwrap_or(0.0) + 0.0
    };
    let mut slots = if order.is_empty() { (0..armature.slots.len()).collect() } else { order.to_vec() };
    slots.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
    slots
}

pub fn keys(armature: &Armature, action: &Action, made: &Made) -> Vec<Key> {
    let orders = action.draw_order.clone().stepped().laid_out(action);
    let depths = depth_tracks(action);
    if orders.is_empty() && depths.is_empty() {
        return Vec::new();
    }
    let mut frames: Vec<f64> = orders.iter().map(|key| key.frame).collect();
    frames.extend(depths.values().flat_map(Track::keys).map(|key| key.at));
    // A depth that tweens may overtake another at any frame.
    if depths.values().flat_map(Track::keys).any(|key| key.ease != Ease::Hold) {
        let step = action.frames / MOST_SAMPLED_FRAMES + 1;
        frames.extend((0..action.frames).step_by(step as usize).map(f64::from));
    }
    frames.sort_by(f64::total_cmp);
    frames.dedup();

    let (setup, mut keys) = (setup(armature), Vec::<Key>::new());
    let unchanged = Value::Order([].into());
    for frame in frames {
        let passed = orders.partition_point(|key| key.frame <= frame).checked_sub(1);
        let order = passed.and_then(|index| orders.get(index)).map_or(&[][..], |key| &key.value);
        let order = sorted(armature, order, &depths, frame);
        let moved = order.iter().zip(&setup).rev().filter(|(now, usual)| now != usual);
        let value = Value::Order(moved.filter_map(|(slot, _)| Some(made.slots.get(*slot)?.layer)).collect());
        if *keys.last().map_or(&unchanged, |key| &key.value) != value {
            keys.push(Key::new(frame, value, Ease::Hold));
        }
    }
    keys
}

fn depth_tracks(action: &Action) -> BTreeMap<usize, Track> {
    let keyed = action.slots.iter().filter(|(_, keys)| !keys.z_index.keys.is_empty());
    keyed
        .map(|(slot, keys)| {
            let keys = keys.z_index.laid_out(action).into_iter();
            (*slot, keys.map(|key| Key::new(key.frame, Value::Number(key.value), key.ease)).collect())
        })
        .collect()
}

//! An action's events under every skin, since a skin may swap a symbol that has its own.

use std::collections::BTreeSet;

use moorea_engine::unstable::{Action, Pose, Rig, Shown, TimedEvent};

use super::layout::Layout;
use super::movie::{Event, rounded};
use crate::prepare::Source;

pub(super) fn events(source: &Source, layout: &Layout, action: &Action) -> Vec<Event> {
    let rig = &source.rig;
    let skins = &rig.document().skins;
    let outfits = [&[][..], &source.skins].into_iter().chain(skins.chunks(1)).chain([&skins[..]]);
    let (mut events, mut pose) = (Vec::new(), Pose::new(rig));
    let mut known_needs = BTreeSet::new();
    for outfit in outfits {
        pose.set_skins(outfit);
        let first_new = events.len();
        for timed in rig.events(action.id, outfit) {
            let needs = needed_swaps(rig, layout, &mut pose, action, &timed);
            if !known_needs.contains(&needs) {
                let (frame, layer) = (rounded(timed.frame, 4), timed.node.map(|node| rig.path(node)));
                events.push(Event { name: timed.event.name, frame, layer, data: timed.event.data, needs });
            }
        }
        known_needs.extend(events[first_new..].iter().map(|event| event.needs.clone()));
    }
    events.sort_by(|a, b| a.frame.total_cmp(&b.frame));
    events
}

/// For each symbol around an event that a skin could change: the display that is keyed, and the one that must show.
fn needed_swaps(rig: &Rig, layout: &Layout, pose: &mut Pose, action: &Action, timed: &TimedEvent) -> Vec<[usize; 2]> {
    let host_of = |instance: usize| rig.instances()[instance].host;
    let hosts = std::iter::successors(host_of(timed.instance), |(node, _)| host_of(rig.nodes()[*node].instance));
    let has_skins = |node: usize| {
        let layer = rig.nodes()[node].layer.id;
        rig.document().skins.iter().flat_map(|skin| skin.swaps.keys()).any(|(swapped, _)| *swapped == layer)
    };
    let swaps = hosts.filter(|(node, _)| has_skins(*node)).filter_map(|(node, display)| {
        pose.sample(rig, Some(action.id), timed.frame);
        let index = |shown| layout.displays_of[node].get(&shown).copied();
        Some([index(pose.nodes()[node].local.image?)?, index(Shown::Display(display))?])
    });
    swaps.collect()
}

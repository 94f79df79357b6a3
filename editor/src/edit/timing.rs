//! Retiming: stretching, reversing and staggering keys, and inserting and removing frames.

use moorea_engine::unstable::{ActionId, Document, Key, LayerId, Subject, Track, limits};

use super::keys::{self, KeyId, KeySet};
use super::{actions, eases};

/// Spreads keys so that their [`keys::extent`] becomes `first..=last`, and returns their new ids.
///
/// Keys on whole frames stay on whole frames, unless that would merge two of them. An action that ended on these
/// keys ends on them still.
pub fn stretch(document: &mut Document, action: ActionId, chosen: &KeySet, first: f64, last: f64) -> KeySet {
    let Some(before) = document.root().action(action).cloned() else { return KeySet::new() };
    let (first, last) = (first.max(0.0), last.min(limits::FRAMES.into()));
    let extent = keys::extent(&before, chosen).filter(|(from, to)| to > from && last > first);
    let Some((from, to)) = extent.filter(|extent| *extent != (first, last)) else { return chosen.clone() };
    let exact = |at: f64| first + (at - from) * (last - first) / (to - from);
    let tidy = |at: f64| if at.fract() == 0.0 { exact(at).round() } else { exact(at) };
    let collide = |keys: &[Key]| keys.windows(2).any(|pair| tidy(pair[1].at) - tidy(pair[0].at) <= Track::SAME_FRAME);
    let crowded = keys::by_track(&before, chosen).iter().any(|(_, _, keys)| collide(keys));
    let moved = keys::rearrange(document, action, chosen, |_, keys| {
        keys.iter_mut().for_each(|key| key.at = if crowded { exact(key.at) } else { tidy(key.at) });
    });
    let length = f64::from(before.length);
    let end_is_held = before.all_tracks().any(|(subject, channel, track)| {
        let later = track.keys().iter().rev().map(|key| KeyId::new(subject, channel, key.at));
        later.take_while(|key| key.frame() > last).any(|key| !chosen.contains(&key))
    });
    if to == length && !end_is_held {
        actions::change(document, action, |action| action.length = last.ceil() as u32);
    }
    moved
}

/// Moves keys to the nearest whole frame, and returns their new ids. Of two that meet, the later stays.
pub fn snap(document: &mut Document, action: ActionId, chosen: &KeySet) -> KeySet {
    keys::rearrange(document, action, chosen, |_, keys| keys.iter_mut().for_each(|key| key.at = key.at.round() + 0.0))
}

/// Plays keys backward within their extent, eases included, and returns their new ids.
pub fn reverse(document: &mut Document, action: ActionId, chosen: &KeySet) -> KeySet {
    let extent = document.root().action(action).and_then(|action| keys::extent(action, chosen));
    let Some((first, last)) = extent else { return KeySet::new() };
    let length = document.root().action(action).map_or(0, |action| action.length);
    let moved = keys::rearrange(document, action, chosen, |_, keys| {
        // An ease belongs to the stretch after its key, which now starts at the next key.
        let mut carried = keys.last().map(|key| key.ease.clone()).unwrap_or_default();
        for key in keys {
            key.at = first + last - key.at;
            carried = eases::mirrored(&std::mem::replace(&mut key.ease, carried));
        }
    });
    actions::change(document, action, |action| action.length = length);
    moved
}

/// Delays the keys of each layer of `order` by `frames` more than those of the layer before it.
pub fn stagger(document: &mut Document, action: ActionId, chosen: &KeySet, order: &[LayerId], frames: u32) -> KeySet {
    let mut resting = chosen.clone();
    resting.retain(|key| !matches!(key.subject, Subject::Layer(layer) if order.contains(&layer)));
    let mut moved = resting.to_vec();
    for (place, own) in order.iter().map(|&layer| chosen.of(layer.into())).filter(|own| !own.is_empty()).enumerate() {
        moved.extend(keys::shift(document, action, &own.iter().copied().collect(), place as i64 * i64::from(frames)));
    }
    moved.into_iter().collect()
}

/// Delays every key after `frame` by one frame: of these layers, or of the whole action if there are none.
pub fn insert_frame(document: &mut Document, action: ActionId, layers: &[LayerId], frame: u32) {
    let Some(length) = document.root().action(action).map(|action| action.length) else { return };
    let later = keys_where(document, action, layers, |at| at > frame.into());
    keys::shift(document, action, &later, 1);
    if layers.is_empty() {
        actions::change(document, action, |action| action.length = (length + 1).max(frame).min(limits::FRAMES));
    }
}

/// Takes out the time from `frame` to the next. A key at the next frame replaces one at `frame`.
pub fn remove_frame(document: &mut Document, action: ActionId, layers: &[LayerId], frame: u32) {
    let (start, end) = (f64::from(frame), f64::from(frame) + 1.0);
    let inside = keys_where(document, action, layers, |at| at > start && at < end);
    keys::delete(document, action, &inside);
    let later = keys_where(document, action, layers, |at| at >= end);
    keys::shift(document, action, &later, -1);
    actions::change(document, action, |action| {
        if layers.is_empty() && action.length > frame.max(1) {
            action.length -= 1;
        }
    });
}

fn keys_where(document: &Document, action: ActionId, layers: &[LayerId], wanted: impl Fn(f64) -> bool) -> KeySet {
    let mut found = document.root().action(action).map(keys::all).unwrap_or_default();
    let is_chosen = |subject| layers.is_empty() || matches!(subject, Subject::Layer(layer) if layers.contains(&layer));
    found.retain(|key| wanted(key.frame()) && is_chosen(key.subject));
    found
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::{Channel, Ease};

    use super::*;
    use crate::edit::fixture::Fixture;

    fn every_key(fixture: &Fixture) -> KeySet {
        keys::all(fixture.document.root().action(fixture.action).unwrap())
    }

    #[test]
    fn squeezing_puts_keys_between_frames_rather_than_lose_one() {
        let mut fixture = Fixture::with_x(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0), (24.0, 3.0)]);
        let chosen = every_key(&fixture);
        stretch(&mut fixture.document, fixture.action, &chosen, 0.0, 6.0);
        assert_eq!(fixture.arm_keys(Channel::X), [(0.0, 0.0), (0.25, 1.0), (0.5, 2.0), (6.0, 3.0)]);
        assert_eq!(fixture.document.root().action(fixture.action).unwrap().length, 6);
    }

    #[test]
    fn keys_outside_the_action_stretch_with_it_and_stay_outside() {
        let mut fixture = Fixture::with_x(&[(-3.0, 0.0), (10.25, 1.0), (30.0, 2.0)]);
        let chosen = every_key(&fixture);
        stretch(&mut fixture.document, fixture.action, &chosen, 0.0, 48.0);
        assert_eq!(fixture.arm_keys(Channel::X), [(-6.0, 0.0), (20.5, 1.0), (60.0, 2.0)]);
        assert_eq!(fixture.document.root().action(fixture.action).unwrap().length, 48);
    }

    #[test]
    fn reversed_keys_give_the_same_motion_backward() {
        let table = Ease::Table([0.0, 0.9, 0.95, 1.0].into());
        for ease in Ease::named().map(|(_, ease)| ease).chain([Ease::Bezier([0.1, 0.7, 0.4, 1.3]), table]) {
            let mut fixture = Fixture::with_x(&[(0.0, 0.0), (4.0, 50.0), (20.0, -10.0)]);
            let chosen = every_key(&fixture);
            eases::set(&mut fixture.document, fixture.action, &chosen.iter().copied().take(1).collect(), &ease);
            let before = fixture.document.clone();
            reverse(&mut fixture.document, fixture.action, &chosen);
            let x = |document: &Document, frame: u32| {
                let action = document.root().action(fixture.action).unwrap();
                action.track(fixture.arm, Channel::X).unwrap().number(frame.into()).unwrap()
            };
            for frame in 0..=20 {
                assert!((x(&before, frame) - x(&fixture.document, 20 - frame)).abs() < 1e-6, "{ease:?} at {frame}");
            }
        }
    }
}

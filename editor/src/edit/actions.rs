//! Adding, naming, ordering and deleting actions.

use std::ops::Range;
use std::sync::Arc;

use moorea_engine::unstable::{
    Action, ActionId, Channel, Document, Ease, Key, Track, Value, unique_name, wrap_degrees,
};

/// Adds an action with no keys, with a number after its name if that is taken.
pub fn add(document: &mut Document, name: &str, length: u32) -> ActionId {
    let name = unique_name(name, |name| document.root().action_named(name).is_some());
    let id = document.new_id();
    document.root_mut().actions.push(Arc::new(Action::new(id, name, length)));
    id
}

/// Adds an action two seconds long.
pub fn add_blank(document: &mut Document) -> ActionId {
    add(document, "action", (document.fps() * 2.0).round() as u32)
}

/// Renames an action, with a number after the name if another has it.
pub fn rename(document: &mut Document, id: ActionId, name: &str) {
    let name = unique_name(name, |name| document.root().action_named(name).is_some_and(|other| other.id != id));
    if let Some(old) = document.root().action(id).map(|action| action.name.clone()) {
        follow_name(document, &old, Some(&name));
    }
    change(document, id, |action| action.name = name);
}

/// Whatever names an action by text follows when it is renamed, or with `None` is deleted.
fn follow_name(document: &mut Document, old: &str, new: Option<&str>) {
    super::symbols::follow_action(document, old, new);
    super::buttons::follow_action(document.root_mut(), old, new);
    for leader in document.root_mut().actions.iter_mut().filter(|action| action.next.as_deref() == Some(old)) {
        Arc::make_mut(leader).next = new.map(str::to_owned);
    }
}

/// Makes an action loop, in which case nothing can follow it, or end.
pub fn set_loops(document: &mut Document, id: ActionId, loops: bool) {
    change(document, id, |action| {
        action.plays = if loops { 0 } else { action.plays.max(1) };
        action.next.take_if(|_| loops);
    });
}

/// Chooses the action that follows one. If that one looped, it now plays once.
pub fn set_next(document: &mut Document, id: ActionId, next: Option<ActionId>) {
    let next = next.and_then(|next| Some(document.root().action(next)?.name.clone()));
    change(document, id, |action| {
        action.plays = action.plays.max(next.is_some().into());
        action.next = next;
    });
}

/// Adds a copy of an action just after it.
pub fn duplicate(document: &mut Document, id: ActionId) -> Option<ActionId> {
    let place = document.root().actions.iter().position(|action| action.id == id)?;
    let original = document.root().action(id)?.clone();
    let name = unique_name(&original.name, |name| document.root().action_named(name).is_some());
    let id = document.new_id();
    document.root_mut().actions.insert(place + 1, Arc::new(Action { id, name, ..original }));
    Some(id)
}

/// Moves an action so that `place` others come before it.
pub fn reorder(document: &mut Document, id: ActionId, place: usize) {
    let actions = &mut document.root_mut().actions;
    let Some(old_place) = actions.iter().position(|action| action.id == id) else { return };
    let action = actions.remove(old_place);
    actions.insert(place.min(actions.len()), action);
}

/// Keys the end of every animated channel with the value that it has at the start.
pub fn close_loop(document: &mut Document, id: ActionId) {
    let Some(before) = document.root().action(id).filter(|action| action.length > 0).cloned() else { return };
    for (subject, channel, _) in before.all_tracks().filter(|(_, channel, _)| is_state(*channel)) {
        let Some(start) = super::keys::value_at(document, id, subject, channel, 0.0) else { continue };
        change(document, id, |action| {
            action.edit_track(subject, channel, |track| end_on(track, channel, before.length.into(), start));
        });
    }
}

/// The whole frames that are ever on the screen. An action that ends rests on its last key.
pub(super) fn shown_frames(action: &Action) -> Range<u32> {
    0..action.frame_count().max(action.length + u32::from(action.plays > 0))
}

/// Whether a channel has a value at every moment, where the others only mark moments.
pub(super) fn is_state(channel: Channel) -> bool {
    !matches!(channel, Channel::Events | Channel::Play | Channel::Unknown)
}

pub(super) fn end_on(track: &mut Track, channel: Channel, end: f64, start: Value) {
    if track.value(end).as_ref() == Some(&start) {
        return;
    }
    let value = match (track.key_at(end).and_then(|key| key.value.number()), start.number()) {
        // A wheel that ends a whole turn on has already closed its loop, and must not unwind.
        (Some(last), Some(first)) if channel == Channel::Rotation => {
            Value::Number(first + ((last + wrap_degrees(first - last) - first) / 360.0).round() * 360.0)
        }
        _ => start,
    };
    // A last key's hold was never a choice if the keys before it tween.
    if let [.., earlier, last] = track.keys()
        && last.at < end
        && last.ease == Ease::Hold
        && earlier.ease != Ease::Hold
    {
        track.insert(Key { ease: Ease::Linear, ..last.clone() });
    }
    let ease = track.keys_until(end).last().map_or(Ease::Hold, |key| key.ease.clone());
    track.insert(Key::new(end, value, ease));
}

pub fn change(document: &mut Document, id: ActionId, change: impl FnOnce(&mut Action)) {
    if let Some(action) = document.root_mut().action_mut(id) {
        change(action);
    }
}

pub fn delete(document: &mut Document, id: ActionId) {
    if let Some(old) = document.root().action(id).map(|action| action.name.clone()) {
        follow_name(document, &old, None);
    }
    document.root_mut().actions.retain(|action| action.id != id);
    if let Some(labels) = &mut document.classic {
        labels.past_the_end.remove(&id);
        labels.unlabelled = labels.unlabelled.filter(|&unlabelled| unlabelled != id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_unique() {
        let mut document = Document::default();
        let (walk, run) = (add(&mut document, "walk", 1), add(&mut document, "run", 1));
        rename(&mut document, walk, "walk");
        rename(&mut document, run, "walk");
        let names: Vec<_> = document.root().actions.iter().map(|action| action.name.as_str()).collect();
        assert_eq!(names, ["walk", "walk 2"]);
    }
}

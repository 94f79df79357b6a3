//! Changing a layer's values, in the setup pose or as keys.

use std::sync::Arc;

use moorea_engine::unstable::{
    Action, ActionId, Channel, ConstraintId, ConstraintKind, DisplayKind, Document, Ease, Key, LayerId, Properties,
    Shown, Subject, Track, Value,
};

/// Where a changed value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Setup,
    Key { action: ActionId, frame: u32 },
}

/// A new value for one channel of a layer or a constraint.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub subject: Subject,
    pub channel: Channel,
    pub value: Value,
}

impl Change {
    pub fn number(subject: impl Into<Subject>, channel: Channel, number: f64) -> Self {
        Self { subject: subject.into(), channel, value: Value::Number(number) }
    }
}

/// The channels that make up a subject's pose.
pub fn channels(document: &Document, subject: Subject) -> Vec<Channel> {
    match subject {
        Subject::Layer(id) => document.root().layer(id).map_or_else(Vec::new, |layer| {
            let meshes = layer.displays.iter().filter(|display| matches!(display.kind, DisplayKind::Mesh { .. }));
            let own = Channel::NUMBERS.into_iter().chain([Channel::Tint, Channel::Image]);
            own.chain(meshes.map(|mesh| Channel::Deform(mesh.id))).collect()
        }),
        Subject::Constraint(_) => {
            let has = |channel: &Channel| setup_value(document, subject, *channel).is_some();
            [Channel::Weight, Channel::Bend].into_iter().filter(has).collect()
        }
        Subject::Action => Vec::new(),
    }
}

/// Whether a value that was kept aside names no image that has gone since.
pub fn can_hold(document: &Document, subject: Subject, value: &Value) -> bool {
    match (subject, value) {
        (_, Value::Image(Some(Shown::Texture(texture)))) => document.textures.contains_key(texture),
        (Subject::Layer(id), Value::Image(Some(Shown::Display(display)))) => {
            document.root().layer(id).is_some_and(|layer| layer.display(*display).is_some())
        }
        _ => true,
    }
}

/// One channel's value at `target`.
pub fn value(document: &Document, subject: Subject, channel: Channel, target: Target) -> Option<Value> {
    let setup = setup_value(document, subject, channel)?;
    let Target::Key { action, frame } = target else { return Some(setup) };
    let track = document.root().action(action)?.track(subject, channel);
    Some(track.and_then(|track| track.value(frame.into())).unwrap_or(setup))
}

fn setup_value(document: &Document, subject: Subject, channel: Channel) -> Option<Value> {
    match (subject, channel) {
        (Subject::Layer(id), Channel::Deform(display)) => {
            document.root().layer(id)?.display(display).map(|_| Value::Offsets(Arc::default()))
        }
        (Subject::Layer(id), _) => document.root().layer(id)?.setup.get(channel),
        (Subject::Constraint(_), _) => super::keys::setup_value(document, subject, channel),
        _ => None,
    }
}

/// A layer's own values at `target`, before any constraint.
pub fn properties(document: &Document, layer: LayerId, target: Target) -> Option<Properties> {
    let mut properties = document.root().layer(layer)?.setup;
    if let Target::Key { action, frame } = target
        && let Some(tracks) = document.root().action(action)?.tracks.get(&layer.into())
    {
        for (&channel, track) in tracks.iter() {
            if let Some(value) = track.value(frame.into()) {
                properties.set(channel, &value);
            }
        }
    }
    Some(properties)
}

/// Sets number channels. Those that already have the value are left unkeyed.
pub fn set_numbers(document: &mut Document, layer: LayerId, target: Target, numbers: &[(Channel, f64)]) {
    let Some(current) = properties(document, layer, target) else { return };
    let changed = numbers.iter().filter(|&&(channel, number)| current.number(channel) != Some(number));
    for &(channel, number) in changed {
        set(document, layer, target, channel, Value::Number(number));
    }
}

/// Sets one channel. As a key, this lengthens the action if it is too short to hold it.
pub fn set(document: &mut Document, subject: impl Into<Subject>, target: Target, channel: Channel, value: Value) {
    let subject = subject.into();
    match (target, subject) {
        (Target::Setup, Subject::Layer(layer)) => set_setup(document, layer, channel, &value),
        (Target::Setup, Subject::Constraint(constraint)) => set_constraint(document, constraint, &value),
        (Target::Setup, Subject::Action) => {}
        (Target::Key { action, frame }, _) => {
            key_as_it_stands(document, subject, action, frame, &[channel]);
            let Some(action) = document.root_mut().action_mut(action) else { return };
            action.edit_track(subject, channel, |track| {
                if let Some(key) = track.remove(frame.into()) {
                    track.insert(Key { value, ..key });
                }
            });
        }
    }
}

pub fn apply(document: &mut Document, target: Target, changes: &[Change]) {
    for change in changes {
        set(document, change.subject, target, change.channel, change.value.clone());
    }
}

/// Keys a layer's place, and whatever else of it the action already animates, at the values that they have.
pub fn key_layer(document: &mut Document, layer: LayerId, action: ActionId, frame: u32) {
    let mut channels = vec![Channel::X, Channel::Y, Channel::Rotation, Channel::ScaleX, Channel::ScaleY];
    let animated = document.root().action(action).and_then(|action| action.tracks.get(&layer.into()));
    channels.extend(animated.iter().flat_map(|tracks| tracks.keys()));
    key_as_it_stands(document, layer, action, frame, &channels);
}

/// Keys `channels` at the values that they have at `frame`. In a classic project a key holds the whole layer.
pub fn key_as_it_stands(
    document: &mut Document,
    subject: impl Into<Subject>,
    action: ActionId,
    frame: u32,
    channels: &[Channel],
) {
    let subject = subject.into();
    for channel in keyed_together(document, channels) {
        let Some(setup) = setup_value(document, subject, channel) else { continue };
        let Some(action) = document.root_mut().action_mut(action) else { return };
        action.length = action.length.max(frame);
        action.edit_track(subject, channel, |track| add_key(track, channel, frame.into(), setup));
    }
}

/// Takes away the keys that [`key_as_it_stands`] would set.
pub fn unkey(document: &mut Document, subject: Subject, action: ActionId, frame: u32, channels: &[Channel]) {
    let is_classic = |channel: &Channel| Channel::CLASSIC.contains(channel) || *channel == Channel::Image;
    let channels = if channels.iter().any(is_classic) { keyed_together(document, channels) } else { channels.to_vec() };
    let Some(action) = document.root_mut().action_mut(action) else { return };
    for channel in channels {
        action.edit_track(subject, channel, |track| track.remove(frame.into()));
    }
}

fn keyed_together(document: &Document, channels: &[Channel]) -> Vec<Channel> {
    let mut channels = channels.to_vec();
    if document.classic.is_some() {
        channels.extend(Channel::CLASSIC.into_iter().chain([Channel::Image]));
    }
    channels
}

fn add_key(track: &mut Track, channel: Channel, frame: f64, setup_value: Value) {
    if track.key_at(frame).is_some() {
        return;
    }
    let fresh_ease = if channel.tweens() { Ease::Linear } else { Ease::Hold };
    let value = track.value(frame).unwrap_or_else(|| setup_value.clone());
    let is_last = track.keys().last().is_none_or(|last| last.at < frame);
    let ease = match track.keys_until(frame).last().cloned() {
        // Without a key at the start, the value would jump here from the setup pose.
        None => {
            track.insert(Key::new(0.0, setup_value, fresh_ease.clone()));
            fresh_ease
        }
        // A last key's hold was never a choice, as nothing came after it.
        Some(previous) if is_last && previous.ease == Ease::Hold => {
            track.insert(Key { ease: fresh_ease.clone(), ..previous });
            fresh_ease
        }
        Some(previous) => previous.ease,
    };
    track.insert(Key::new(frame, value, ease));
}

fn set_constraint(document: &mut Document, id: ConstraintId, value: &Value) {
    let Some(constraint) = document.root_mut().constraints.iter_mut().find(|each| each.id == id) else { return };
    match (&mut constraint.kind, value) {
        (ConstraintKind::Ik(ik), Value::Number(weight)) => ik.weight = *weight,
        (ConstraintKind::Ik(ik), Value::Flag(positive)) => ik.bend_positive = *positive,
        (ConstraintKind::Spring(spring), Value::Number(mix)) => spring.mix = *mix,
        _ => {}
    }
}

/// Keys are absolute, so they are carried along: the motion stays the same relative to the setup pose.
fn set_setup(document: &mut Document, layer: LayerId, channel: Channel, value: &Value) {
    let root = document.root_mut();
    let Some(setup) = root.layer_mut(layer).map(|layer| &mut layer.setup) else { return };
    let change = setup.number(channel).zip(value.number());
    setup.set(channel, value);
    let Some((old, new)) = change.filter(|_| channel != Channel::Alpha) else { return };
    let is_ratio = matches!(channel, Channel::ScaleX | Channel::ScaleY) && old != 0.0 && new != 0.0;
    let carry = |number: f64| if is_ratio { number * new / old } else { number + (new - old) };
    for action in root.actions.iter_mut().filter(|action| action.track(layer, channel).is_some()) {
        map_numbers(Arc::make_mut(action), layer, channel, carry);
    }
}

/// Converts a number of a layer in the setup pose and in every key.
pub(super) fn map_channel(document: &mut Document, layer: LayerId, channel: Channel, convert: impl Fn(f64) -> f64) {
    let root = document.root_mut();
    if let Some(number) = root.layer_mut(layer).and_then(|layer| layer.setup.number_mut(channel)) {
        *number = convert(*number);
    }
    for action in root.actions.iter_mut().filter(|action| action.track(layer, channel).is_some()) {
        map_numbers(Arc::make_mut(action), layer, channel, &convert);
    }
}

fn map_numbers(action: &mut Action, layer: LayerId, channel: Channel, convert: impl Fn(f64) -> f64) {
    let converted = |key: &Key| match key.value {
        Value::Number(number) => Key { value: Value::Number(convert(number)), ..key.clone() },
        _ => key.clone(),
    };
    action.edit_track(layer, channel, |track| *track = track.keys().iter().map(converted).collect());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::fixture::Fixture;

    fn set_arm(fixture: &mut Fixture, target: Target, channel: Channel, number: f64) {
        set_numbers(&mut fixture.document, fixture.arm, target, &[(channel, number)]);
    }

    fn key_arm(fixture: &mut Fixture, frame: u32, channel: Channel, number: f64) {
        set_arm(fixture, fixture.at(frame), channel, number);
    }

    #[test]
    fn a_first_key_after_frame_0_also_keys_frame_0() {
        let mut fixture = Fixture::new();
        key_arm(&mut fixture, 10, Channel::Rotation, 90.0);
        assert_eq!(fixture.arm_keys(Channel::Rotation), [(0.0, 0.0), (10.0, 90.0)]);
        assert_eq!(fixture.arm_keys(Channel::X), []);
        assert_eq!(properties(&fixture.document, fixture.arm, fixture.at(5)).unwrap().transform.rotation, 45.0);
    }

    #[test]
    fn in_a_classic_project_a_key_holds_the_whole_layer() {
        let mut fixture = Fixture::new();
        fixture.document.classic = Some(Default::default());
        key_arm(&mut fixture, 10, Channel::X, 20.0);
        key_arm(&mut fixture, 5, Channel::Rotation, 90.0);
        assert_eq!(fixture.arm_keys(Channel::X), [(0.0, 0.0), (5.0, 10.0), (10.0, 20.0)]);
        assert_eq!(fixture.arm_keys(Channel::Alpha), [(0.0, 100.0), (5.0, 100.0), (10.0, 100.0)]);
    }

    #[test]
    fn a_key_past_the_end_lengthens_the_action() {
        let mut fixture = Fixture::new();
        key_arm(&mut fixture, 30, Channel::Y, 1.0);
        assert_eq!(fixture.document.root().action(fixture.action).unwrap().length, 30);
    }

    #[test]
    fn editing_the_setup_pose_carries_the_keys_along() {
        let mut fixture = Fixture::new();
        key_arm(&mut fixture, 10, Channel::X, 20.0);
        key_arm(&mut fixture, 10, Channel::ScaleX, 3.0);
        set_arm(&mut fixture, Target::Setup, Channel::X, 100.0);
        set_arm(&mut fixture, Target::Setup, Channel::ScaleX, 2.0);
        assert_eq!(fixture.arm_keys(Channel::X), [(0.0, 100.0), (10.0, 120.0)]);
        assert_eq!(fixture.arm_keys(Channel::ScaleX), [(0.0, 2.0), (10.0, 6.0)]);
    }
}

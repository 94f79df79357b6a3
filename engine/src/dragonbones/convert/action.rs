//! Keys: from offsets on DragonBones' timelines to values on channels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use serde_json::{Map, json};

use super::{Converter, Made, MadeSlot, UniqueNames, order, percent, tidy, tint};
use crate::doc::{Action, Channel, Ease, Event, Extra, Key, LayerId, Subject, Track, Value};
use crate::dragonbones::rig::{self, Armature, Bone, BoneKeys, Cue, CueKind, Deform, Slot, SlotKeys};
use crate::dragonbones::{angles, timeline};

impl Converter<'_> {
    pub(super) fn actions(&mut self, armature: &Armature, made: &Made) -> Vec<Arc<Action>> {
        let mut names = UniqueNames::default();
        let convert = |source: &rig::Action| {
            let mut action = Action::new(self.document.new_id(), names.take(&source.name), source.frames);
            (action.plays, action.speed) = (source.plays, 1.0 / source.time_scale);
            if source.fade_in_seconds > 0.0 {
                action.extra.insert("dragonbones".to_owned(), json!({ "fadeInTime": source.fade_in_seconds }));
            }
            let mut keyer = Keyer { source, action };
            keyer.bones_slots_and_constraints(armature, made);
            keyer.events(made);
            keyer.set(Subject::Action, Channel::Order, order::keys(armature, source, made));
            for (subject, keys) in self.play_keys(armature, source, made) {
                keyer.set(subject, Channel::Play, keys);
            }
            Arc::new(keyer.action)
        };
        armature.actions.iter().map(convert).collect()
    }
}

struct Keyer<'a> {
    source: &'a rig::Action,
    action: Action,
}

impl Keyer<'_> {
    fn set(&mut self, subject: impl Into<Subject>, channel: Channel, keys: Vec<Key>) {
        self.action.edit_track(subject, channel, |track| *track = Track::from_iter(keys));
    }

    /// Keys one channel, unless it never leaves `rest`: DragonBones keys several channels at once.
    fn key<T>(
        &mut self,
        (subject, channel): (impl Into<Subject>, Channel),
        keys: &[timeline::Key<T>],
        rest: &T,
        value: impl Fn(&T) -> Value,
    ) {
        let ease = |ease: &Ease| if channel.tweens() { ease.clone() } else { Ease::Hold };
        let keys: Vec<Key> = keys.iter().map(|key| Key::new(key.frame, value(&key.value), ease(&key.ease))).collect();
        let rest = value(rest);
        if keys.iter().any(|key| key.value != rest) {
            self.set(subject, channel, keys);
        }
    }

    fn bones_slots_and_constraints(&mut self, armature: &Armature, made: &Made) {
        let source = self.source;
        for (&index, keys) in &source.bones {
            if let (Some(bone), Some(layer)) = (armature.bones.get(index), made.bones.get(index)) {
                self.bone(bone, *layer, keys);
            }
        }
        for (&index, keys) in &source.slots {
            if let (Some(slot), Some(made)) = (armature.slots.get(index), made.slots.get(index)) {
                self.slot(slot, made, keys);
            }
        }
        for (&index, keys) in &source.constraints {
            if let (Some(ik), Some(&id)) = (armature.constraints.get(index), made.constraints.get(index)) {
                let keys = keys.laid_out(source);
                self.key((id, Channel::Weight), &keys, &ik.pose, |pose| Value::Number(pose.weight));
                self.key((id, Channel::Bend), &keys, &ik.pose, |pose| Value::Flag(pose.bend_positive));
            }
        }
    }

    fn bone(&mut self, bone: &Bone, layer: LayerId, keys: &BoneKeys) {
        let (setup, number) = (bone.transform, |number| Value::Number(tidy(number)));
        let moves = keys.position.laid_out(self.source);
        self.key((layer, Channel::X), &moves, &DVec2::ZERO, |by| number(setup.position.x + by.x));
        self.key((layer, Channel::Y), &moves, &DVec2::ZERO, |by| number(setup.position.y + by.y));
        let turns = keys.turn.laid_out_returning(self.source, |last, first| {
            let short = DVec2::new(angles::short_way(last.x, first.x), angles::short_way(last.y, first.y));
            if keys.unwinds { *first } else { short }
        });
        self.key((layer, Channel::Rotation), &turns, &DVec2::ZERO, |by| number(setup.rotation + by.x));
        self.key((layer, Channel::Skew), &turns, &DVec2::ZERO, |by| number(setup.skew + by.y));
        let scales = keys.scale.laid_out(self.source);
        self.key((layer, Channel::ScaleX), &scales, &DVec2::ONE, |by| number(setup.scale.x * by.x));
        self.key((layer, Channel::ScaleY), &scales, &DVec2::ONE, |by| number(setup.scale.y * by.y));
        self.key((layer, Channel::Alpha), &keys.alpha.laid_out(self.source), &bone.alpha, alpha);
    }

    fn slot(&mut self, slot: &Slot, made: &MadeSlot, keys: &SlotKeys) {
        let images = keys.display.clone().stepped().laid_out(self.source);
        self.key((made.layer, Channel::Image), &images, &slot.display, |index| Value::Image(made.displays.at(*index)));
        let colours = keys.colour.laid_out(self.source);
        let own_alpha = if made.fader.is_some() { 1.0 } else { slot.alpha };
        self.key((made.layer, Channel::Alpha), &colours, &slot.colour, |colour| alpha(&(colour.alpha * own_alpha)));
        self.key((made.layer, Channel::Tint), &colours, &slot.colour, |colour| Value::Tint(tint(colour.tint)));
        if let Some(fader) = made.fader {
            self.key((fader, Channel::Alpha), &keys.alpha.laid_out(self.source), &slot.alpha, alpha);
        }
        for (geometry, deforms) in &keys.deforms {
            if let Some(display) = made.displays.deformed(geometry) {
                let keys = deforms.laid_out(self.source);
                self.key((made.layer, Channel::Deform(display)), &keys, &Deform::default(), offsets);
            }
        }
    }

    fn events(&mut self, made: &Made) {
        let mut by_frame: BTreeMap<u32, Vec<Event>> = BTreeMap::new();
        for cue in self.source.cues.iter().filter(|cue| cue.kind != CueKind::Play || cue.is_jump()) {
            by_frame.entry(cue.frame).or_default().push(event(cue, made));
        }
        let key = |(frame, events): (u32, Vec<Event>)| Key::new(frame.into(), Value::Events(events.into()), Ease::Hold);
        self.set(Subject::Action, Channel::Events, by_frame.into_iter().map(key).collect());
    }
}

fn alpha(fraction: &f64) -> Value {
    Value::Number(percent(*fraction))
}

fn offsets(deform: &Deform) -> Value {
    let mut numbers: Vec<f64> =
        std::iter::repeat_n(0.0, deform.start).chain(deform.numbers.iter().map(|it| tidy(*it))).collect();
    while numbers.pop_if(|number| *number == 0.0).is_some() {}
    numbers.resize(numbers.len().next_multiple_of(2), 0.0);
    Value::Offsets(numbers.as_chunks().0.iter().map(|&offset| DVec2::from_array(offset)).collect())
}

fn event(cue: &Cue, made: &Made) -> Event {
    let ints: Vec<i64> = cue.ints.iter().map(|number| *number as i64).collect();
    let fields = [
        (cue.kind == CueKind::Sound, "sound", json!(true)),
        (cue.kind == CueKind::Play, "play", json!(true)),
        (!ints.is_empty(), "ints", json!(ints)),
        (!cue.floats.is_empty(), "floats", json!(cue.floats)),
        (!cue.strings.is_empty(), "strings", json!(cue.strings)),
    ];
    let data: Map<_, _> =
        fields.into_iter().filter(|field| field.0).map(|(_, key, value)| (key.into(), value)).collect();
    let bone = cue.bone.and_then(|bone| made.bones.get(bone)).copied();
    Event {
        name: cue.name.clone(),
        layer: bone.or_else(|| Some(made.slots.get(cue.slot?)?.layer)),
        data: if data.is_empty() { serde_json::Value::Null } else { data.into() },
        extra: Extra::new(),
    }
}

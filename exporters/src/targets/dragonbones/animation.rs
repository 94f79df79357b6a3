//! One animation of an armature, and its JSON.

use std::collections::BTreeMap;

use moorea_engine::unstable::{Channel, Event};
use serde_json::{Value, json};

use super::clip::{Clip, is_jump};
use super::displays::DeformedMesh;
use super::fit::{Timeline, next_whole};
use super::json::{colour, number, put_filled, put_number, rounded};
use super::layout::{Chain, Layout};
use super::motion::{BoneMotion, Motion};
use super::remarks::{Remark, Remarks};
use super::solvers::{IkState, drifts};

/// From here on, the short way round may not be the way that a bone turns.
const NEARLY_HALF_A_TURN: f64 = 179.0;

pub struct Animation {
    name: String,
    length: u32,
    plays: u32,
    speed: f64,
    fade_in_seconds: f64,
    pub motion: Motion,
    /// For each slot, its display index from each frame on.
    pub displays: Vec<Vec<(u32, i32)>>,
    /// For each slot, the actions that its armature is told to play.
    pub play_orders: Vec<Vec<(u32, String)>>,
    /// Each with its frame, and the list of the key that it goes in.
    events: Vec<(u32, &'static str, Value)>,
}

impl Animation {
    pub fn new(layout: &Layout, clip: &Clip, motion: Motion, remarks: &mut Remarks) -> Self {
        let displays = layout.slots.iter().map(|slot| {
            let layer = layout.layer(slot.layer);
            let mut frames: Vec<u32> = match clip.key_frames([layer.id], &[Channel::Image]) {
                Some(frames) => [0].into_iter().chain(frames.into_iter().map(next_whole)).collect(),
                None => (0..=clip.length).collect(),
            };
            frames.retain(|frame| *frame <= clip.length);
            let key = |frame: u32| (frame, slot.index_of(clip.moment(frame.into()).properties(layer).image));
            let mut keys: Vec<_> = frames.into_iter().map(key).collect();
            keys.dedup_by_key(|(_, index)| *index);
            keys
        });
        let event = |(frame, event): (f64, &Event)| {
            let (list, event) = self::event(layout, event, remarks);
            (next_whole(frame).min(clip.length), list, event)
        };
        Self {
            name: clip.name.clone(),
            length: clip.length,
            plays: clip.plays,
            speed: clip.speed,
            fade_in_seconds: clip.fade_in_seconds().unwrap_or(0.0),
            motion,
            displays: displays.collect(),
            play_orders: vec![Vec::new(); layout.slots.len()],
            events: clip.events().into_iter().map(event).collect(),
        }
    }

    /// Starts another animation at its end. A key is met on every pass, so `false` says that it cannot.
    pub fn lead_to(&mut self, next: &str) -> bool {
        let can = self.plays == 1 && self.length > 0;
        self.events.extend(can.then(|| (self.length, "actions", json!({ "gotoAndPlay": next }))));
        can
    }

    pub fn json(&self, layout: &Layout, meshes: &[DeformedMesh]) -> Value {
        let mut animation = json!({ "name": self.name, "duration": self.length });
        put_number(&mut animation, "playTimes", self.plays.into(), 1.0);
        put_number(&mut animation, "fadeInTime", self.fade_in_seconds, 0.0);
        if self.speed != 1.0 {
            // In full, since a recording must keep step with its host however long that loops.
            animation["scale"] = (1.0 / self.speed).into();
        }
        put_filled(&mut animation, "frame", self.cues(layout));
        put_filled(&mut animation, "bone", Vec::from_iter(self.motion.bones.iter().filter_map(|it| self.bone(it))));
        put_filled(
            &mut animation,
            "slot",
            Vec::from_iter((0..layout.slots.len()).filter_map(|it| self.slot(layout, it))),
        );
        put_filled(&mut animation, "ffd", Vec::from_iter(meshes.iter().filter_map(|mesh| self.deform(mesh))));
        let chains = layout.chains.iter().zip(&self.motion.ik);
        let may_drift = chains.clone().any(|(chain, states)| states.iter().any(|it| drifts(layout, chain, *it)));
        put_filled(
            &mut animation,
            "ik",
            Vec::from_iter(chains.filter_map(|(chain, states)| self.ik(chain, states, may_drift))),
        );
        if !self.motion.orders.is_empty() {
            let keys = self.motion.orders.iter().map(|(frame, order)| (*frame, draw_order(order)));
            animation["zOrder"] = json!({ "frame": self.timed(keys) });
        }
        animation
    }

    /// Gives each key the `duration` up to the next.
    fn timed(&self, keys: impl IntoIterator<Item = (u32, Value)>) -> Vec<Value> {
        let (frames, mut keys): (Vec<u32>, Vec<Value>) = keys.into_iter().unzip();
        for ((key, start), end) in keys.iter_mut().zip(&frames).zip(frames.iter().skip(1).chain([&self.length])) {
            put_number(key, "duration", (end - start).into(), 1.0);
        }
        keys
    }

    /// `write` gets a key's value and the next one's.
    fn tweened(&self, timeline: &Timeline, write: impl Fn(&mut Value, &[f64], &[f64])) -> Vec<Value> {
        self.timed(timeline.keys.iter().enumerate().map(|(index, key)| {
            let mut object = json!({});
            key.tween.write(&mut object);
            write(&mut object, &key.value, &timeline.keys.get(index + 1).unwrap_or(key).value);
            (key.frame, object)
        }))
    }

    fn cues(&self, layout: &Layout) -> Vec<Value> {
        let plays = layout.slots.iter().zip(&self.play_orders).flat_map(|(slot, orders)| {
            orders.iter().map(|(frame, name)| (*frame, "actions", json!({ "gotoAndPlay": name, "slot": slot.name })))
        });
        let mut keys: BTreeMap<u32, BTreeMap<&str, Vec<Value>>> = BTreeMap::new();
        for (frame, list, cue) in plays.chain(self.events.iter().cloned()) {
            keys.entry(0).or_default();
            keys.entry(frame).or_default().entry(list).or_default().push(cue);
        }
        self.timed(keys.into_iter().map(|(frame, lists)| (frame, json!(lists))))
    }

    fn bone(&self, bone: &BoneMotion) -> Option<Value> {
        let [moves, turns, scales] = &bone.timelines;
        let put_pair = |key: &mut Value, names: [&str; 2], value: &[f64], default: f64| {
            names.into_iter().zip(value).for_each(|(name, number)| put_number(key, name, *number, default));
        };
        let turn = |key: &mut Value, value: &[f64], next: &[f64]| {
            put_pair(key, ["rotate", "skew"], value, 0.0);
            // One turn in the direction that the angle goes makes the runtime take the next angle as written.
            if (next[0] - value[0]).abs() >= NEARLY_HALF_A_TURN {
                key["clockwise"] = number((next[0] - value[0]).signum());
            }
        };
        let mut object = json!({ "name": bone.name });
        put_number(&mut object, "offset", bone.timing.offset, 0.0);
        put_number(&mut object, "scale", bone.timing.scale, 1.0);
        put_filled(
            &mut object,
            "translateFrame",
            self.tweened(moves, |key, value, _| put_pair(key, ["x", "y"], value, 0.0)),
        );
        put_filled(&mut object, "rotateFrame", self.tweened(turns, turn));
        put_filled(
            &mut object,
            "scaleFrame",
            self.tweened(scales, |key, value, _| put_pair(key, ["x", "y"], value, 1.0)),
        );
        bone.timelines.iter().any(|timeline| !timeline.keys.is_empty()).then_some(object)
    }

    fn slot(&self, layout: &Layout, index: usize) -> Option<Value> {
        let (slot, displays) = (&layout.slots[index], &self.displays[index]);
        let bare = json!({ "name": slot.name });
        let mut object = bare.clone();
        if displays[..] != [(0, slot.index_of(layout.layer(slot.layer).setup.image))] {
            let keys = displays.iter().map(|(frame, index)| (*frame, json!({ "value": index })));
            object["displayFrame"] = self.timed(keys).into();
        }
        let colours =
            self.tweened(&self.motion.colours[index], |key, value, _| put_filled(key, "value", colour(value)));
        put_filled(&mut object, "colorFrame", colours);
        (object != bare).then_some(object)
    }

    fn deform(&self, mesh: &DeformedMesh) -> Option<Value> {
        let timeline = self.motion.deforms.get(&mesh.keyed_by).filter(|timeline| !timeline.keys.is_empty())?;
        let keys = self.tweened(timeline, |key, value, _| {
            let moves = |offset: &f64| rounded(*offset, 6) != 0.0;
            if let Some((first, last)) = value.iter().position(moves).zip(value.iter().rposition(moves)) {
                put_number(key, "offset", first as f64, 0.0);
                key["vertices"] = value[first..=last].iter().copied().map(number).collect();
            }
        });
        Some(json!({ "name": mesh.name, "slot": mesh.slot, "skin": mesh.skin, "frame": keys }))
    }

    /// Runtime 5.7 reads only keys that tween, and then does not tween them, so every change has a key on both its
    /// frames. Tweening keys also make it solve afresh, which keeps chains from drifting.
    fn ik(&self, chain: &Chain, states: &[IkState], may_drift: bool) -> Option<Value> {
        let is_at_rest = states.iter().all(|state| *state == chain.setup());
        if is_at_rest && !may_drift {
            return None;
        }
        let is_needed = |frame: usize| {
            let around = frame.checked_sub(1).and_then(|before| states.get(before..=frame + 1));
            around.is_none_or(|around| around.iter().any(|state| *state != states[frame]))
        };
        let key = |(frame, &(weight, bend_positive)): (usize, &IkState)| {
            let mut key = json!({ "tweenEasing": 0, "bendPositive": bend_positive });
            put_number(&mut key, "weight", weight, 1.0);
            (frame as u32, key)
        };
        let keys = states.iter().enumerate().filter(|(frame, _)| is_needed(*frame)).map(key);
        Some(json!({ "name": chain.name, "frame": self.timed(keys) }))
    }
}

/// Each slot that is out of its setup place, with how far it has moved.
fn draw_order(back_to_front: &[usize]) -> Value {
    let shifts: BTreeMap<i64, i64> =
        back_to_front.iter().zip(0..).map(|(slot, place)| (*slot as i64, place - *slot as i64)).collect();
    json!({ "zOrder": Vec::from_iter(shifts.into_iter().filter(|(_, shift)| *shift != 0).flat_map(<[i64; 2]>::from)) })
}

/// An event, and the list of its key that it goes in. Data that was imported goes back where it came from.
fn event(layout: &Layout, event: &Event, remarks: &mut Remarks) -> (&'static str, Value) {
    if is_jump(event) {
        return ("actions", json!({ "gotoAndPlay": layout.action_name(&event.name) }));
    }
    let mut object = json!({ "name": event.name });
    if let Some(layer) = event.layer.and_then(|layer| layout.alone.node_of(layer)) {
        if let Some(bone) = &layout.bones[layer] {
            object["bone"] = bone.name.as_str().into();
        }
        if let Some(slot) = layout.slots.iter().find(|slot| slot.layer == layer) {
            object["slot"] = slot.name.as_str().into();
        }
    }
    let is_native = |(key, value): (&String, &Value)| {
        let is_list_of = |is_item: fn(&Value) -> bool| value.as_array().is_some_and(|items| items.iter().all(is_item));
        match key.as_str() {
            "sound" => *value == true,
            "ints" => is_list_of(Value::is_i64),
            "floats" => is_list_of(Value::is_number),
            "strings" => is_list_of(Value::is_string),
            _ => false,
        }
    };
    match &event.data {
        Value::Null => {}
        Value::Object(fields) if fields.iter().all(is_native) => {
            for (key, value) in fields {
                if key == "sound" { object["type"] = "sound".into() } else { object[key] = value.clone() }
            }
        }
        data => {
            remarks.add(Remark::EventData, format!("{:?}", event.name));
            object["strings"] = json!([data.to_string()]);
        }
    }
    ("events", object)
}

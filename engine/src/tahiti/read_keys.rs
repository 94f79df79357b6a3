//! Reads version 2's actions and keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fields::{channel_names, unknown_with};
use super::read::{Names, listed_values, named};
use crate::doc::{Action, ActionId, Channel, Constraint, Ease, Event, Key, Layer, Subject, Value};
use crate::io::Json;
use crate::{Error, limits};

const TIMING: [&str; 3] = ["at", "tween", "ease"];

/// Keys as they are met, in any order.
#[derive(Default)]
struct Gathered(BTreeMap<Channel, Vec<Key>>);

impl Gathered {
    /// Adds one of a frame's values. `name` is what a per-channel ease calls it.
    fn add(&mut self, frame: Json, channel: Channel, name: &str, value: Value) -> Result<(), Error> {
        let ease = if channel.tweens() { frame_ease(frame, channel, name)? } else { Ease::Hold };
        self.0.entry(channel).or_default().push(Key::new(frame.require("at")?.number()?, value, ease));
        Ok(())
    }

    fn add_unknown(&mut self, frame: Json, known: &[&str], known_in_elem: &[&str]) -> Result<(), Error> {
        let only = |json: Json, is_known: &dyn Fn(&str) -> bool| {
            json.value().as_object().is_none_or(|fields| fields.keys().all(|key| is_known(key)))
        };
        if only(frame, &|key| TIMING.contains(&key) || known.contains(&key))
            && frame.get("elem").is_none_or(|elem| only(elem, &|key| known_in_elem.contains(&key)))
        {
            return Ok(());
        }
        let extra = unknown_with(frame, &[&TIMING, known].concat(), "elem", known_in_elem);
        if extra.is_empty() { Ok(()) } else { self.add(frame, Channel::Unknown, "", Value::Unknown(Arc::new(extra))) }
    }

    fn store(self, subject: impl Into<Subject>, action: &mut Action) {
        if !self.0.is_empty() {
            let tracks = self.0.into_iter().map(|(channel, keys)| (channel, keys.into_iter().collect()));
            action.tracks.insert(subject.into(), Arc::new(tracks.collect()));
        }
    }
}

pub fn read_action(
    id: ActionId,
    name: &str,
    json: Json,
    constraints: &[Constraint],
    names: &Names,
) -> Result<Action, Error> {
    let mut action = Action::new(id, name, json.require("length")?.whole(limits::FRAMES)?);
    action.plays = json.optional("plays", |plays| plays.whole(limits::NUMBER as u32))?.unwrap_or(0);
    action.next = json.optional("next", Json::text)?;
    action.speed = json.optional("speed", Json::positive)?.unwrap_or(1.0);
    action.extra = json.unknown(&["length", "plays", "next", "speed", "events", "order", "constraints"]);

    let mut own = Gathered::default();
    let mut events =
        json.list("events")?.into_iter().map(|entry| read_event(entry, names)).collect::<Result<Vec<_>, _>>()?;
    events.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    for together in events.chunk_by(|(a, _), (b, _)| a == b) {
        let [(at, _), ..] = together else { continue };
        let value = Value::Events(together.iter().map(|(_, event)| event.clone()).collect());
        own.0.entry(Channel::Events).or_default().push(Key::new(*at, value, Ease::Hold));
    }
    for frame in json.list("order")? {
        let layers = frame.require("layers")?.items()?.into_iter().map(|id| names.layer(id));
        own.add(frame, Channel::Order, "", Value::Order(layers.collect::<Result<_, _>>()?))?;
        own.add_unknown(frame, &["layers"], &[])?;
    }
    own.store(Subject::Action, &mut action);

    let mut keys: BTreeMap<_, Gathered> = BTreeMap::new();
    for frame in json.list("constraints")? {
        let find = |name: &str| constraints.iter().find(|constraint| constraint.name == name);
        let keys = keys.entry(named(frame.require("constraint")?, "constraint", find)?.id).or_default();
        if let Some(weight) = frame.optional("weight", Json::number)? {
            keys.add(frame, Channel::Weight, "weight", Value::Number(weight))?;
        }
        if let Some(bend) = frame.optional("bend", Json::flag)? {
            keys.add(frame, Channel::Bend, "", Value::Flag(bend))?;
        }
        keys.add_unknown(frame, &["constraint", "weight", "bend"], &[])?;
    }
    keys.into_iter().for_each(|(constraint, keys)| keys.store(constraint, &mut action));
    Ok(action)
}

fn read_event(json: Json, names: &Names) -> Result<(f64, Event), Error> {
    let event = Event {
        name: json.require("name")?.text()?,
        layer: json.optional("layer", |id| names.layer(id))?,
        data: json.get("data").map(|data| data.value().clone()).unwrap_or_default(),
        extra: json.unknown(&["at", "name", "layer", "data"]),
    };
    Ok((json.require("at")?.number()?, event))
}

/// Puts a layer's frames into the actions that they name.
pub fn read_frames(json: Json, layer: &Layer, actions: &mut [Arc<Action>], names: &Names) -> Result<(), Error> {
    let known_in_elem = channel_names(&Channel::NUMBERS, &["tint", "deform", "play"]);
    let mut keys: BTreeMap<usize, Gathered> = BTreeMap::new();
    for frame in json.list("frames")? {
        let action =
            named(frame.require("action")?, "action", |name| actions.iter().position(|action| action.name == name))?;
        let keys = keys.entry(action).or_default();
        if frame.value().get("image").is_some() {
            let image = frame.optional("image", |name| names.shown(layer, name))?;
            keys.add(frame, Channel::Image, "", Value::Image(image))?;
        }
        keys.add_unknown(frame, &["action", "image", "elem"], &known_in_elem)?;
        let Some(elem) = frame.get("elem") else { continue };
        for (channel, value) in listed_values(elem)? {
            keys.add(frame, channel, channel.name(), value)?;
        }
        if let Some(name) = elem.optional("play", Json::text)? {
            keys.add(frame, Channel::Play, "", Value::Play(name.into()))?;
        }
        for (name, offsets) in elem.entries("deform")? {
            let display = layer.displays.iter().find(|display| display.name == name);
            let display = display.ok_or_else(|| offsets.error("the layer has no display of this name"))?;
            keys.add(
                frame,
                Channel::Deform(display.id),
                &format!("deform/{name}"),
                Value::Offsets(offsets.points()?.into()),
            )?;
        }
    }
    for (index, keys) in keys {
        if let Some(action) = actions.get_mut(index) {
            keys.store(layer.id, Arc::make_mut(action));
        }
    }
    Ok(())
}

fn frame_ease(frame: Json, channel: Channel, name: &str) -> Result<Ease, Error> {
    let ease = frame.get("ease");
    if !frame.flag_or("tween", ease.is_some())? {
        return Ok(Ease::Hold);
    }
    let ease = match ease {
        Some(ease) if ease.value().is_object() && ease.get("samples").is_none() => {
            ease.get(name).or(ease.get(channel.name()))
        }
        whole_frame => whole_frame,
    };
    ease.map_or(Ok(Ease::Linear), read_ease)
}

fn read_ease(json: Json) -> Result<Ease, Error> {
    if let Some(samples) = json.optional("samples", Json::numbers)? {
        return if samples.len() < 2 {
            Err(json.error("a table needs two samples or more"))
        } else {
            Ok(Ease::Table(samples.into()))
        };
    }
    if json.value().is_array() {
        let controls = json.array::<4>()?;
        let runs_forward = [controls[0], controls[2]].iter().all(|x| (0.0..=1.0).contains(x));
        return if runs_forward { Ok(Ease::Bezier(controls)) } else { Err(json.error("both x must be from 0 to 1")) };
    }
    named(json, "ease", Ease::from_name)
}

//! Writes version 2's actions and keys.

use serde_json::Value as JsonValue;

use super::fields::{Fields, numbers, points};
use super::write::{ShownNames, write_constraint};
use crate::doc::{Action, Channel, Ease, Extra, Key, Layer, Shown, Subject, Symbol, Value};

/// A subject's keys at one moment.
struct Frame<'a>(Vec<(Channel, &'a Key)>);

fn frames<'a>(action: &'a Action, subject: Subject, channels: impl IntoIterator<Item = Channel>) -> Vec<Frame<'a>> {
    let tracks = channels.into_iter().filter_map(|channel| Some((channel, action.track(subject, channel)?)));
    let mut keys: Vec<_> =
        tracks.flat_map(|(channel, track)| track.keys().iter().map(move |key| (channel, key))).collect();
    keys.sort_by(|(_, a), (_, b)| a.at.total_cmp(&b.at));
    keys.chunk_by(|(_, a), (_, b)| a.at == b.at).map(|keys| Frame(keys.to_vec())).collect()
}

impl Frame<'_> {
    fn value(&self, wanted: Channel) -> Option<&Value> {
        self.0.iter().find(|(channel, _)| *channel == wanted).map(|(_, key)| &key.value)
    }

    /// Adds `at`, `tween` and `ease`. `name` gives what a per-channel ease calls a channel.
    fn timing(&self, fields: Fields, name: impl Fn(Channel) -> String) -> Fields {
        let fields = fields.number("at", self.0.first().map_or(0.0, |(_, key)| key.at));
        let eases =
            || self.0.iter().filter(|(channel, _)| channel.tweens()).map(|(channel, key)| (*channel, &key.ease));
        let shared = eases().next().map(|(_, first)| first).filter(|first| eases().all(|(_, ease)| ease == *first));
        match shared {
            _ if eases().all(|(_, ease)| *ease == Ease::Hold) => fields,
            Some(Ease::Linear) => fields.set("tween", true),
            Some(ease) => fields.set("tween", true).set("ease", write_ease(ease)),
            None => {
                let own = eases().filter(|(_, ease)| **ease != Ease::Linear);
                fields
                    .set("tween", true)
                    .set("ease", own.map(|(channel, ease)| (name(channel), write_ease(ease))).collect::<Extra>())
            }
        }
    }

    fn with_unknown(&self, fields: Fields) -> Fields {
        match self.value(Channel::Unknown) {
            Some(Value::Unknown(extra)) => fields.with_unknown(extra),
            _ => fields,
        }
    }
}

fn write_ease(ease: &Ease) -> JsonValue {
    match ease {
        Ease::Bezier(controls) => numbers(*controls),
        Ease::Table(samples) => Fields::default().set("samples", numbers(samples.iter().copied())).into(),
        named => named.name().into(),
    }
}

pub fn write_action(action: &Action, symbol: &Symbol) -> JsonValue {
    let existing = |id| Some(symbol.layer(id)?.id.0);
    let plain_name = |channel: Channel| channel.name().to_owned();
    let (mut events, mut orders, mut constraints) = (Vec::new(), Vec::new(), Vec::new());
    for frame in frames(action, Subject::Action, [Channel::Events, Channel::Order, Channel::Unknown]) {
        let timed = || frame.timing(Fields::default(), plain_name);
        if let Some(Value::Events(together)) = frame.value(Channel::Events) {
            events.extend(together.iter().map(|event| {
                let fields = timed().set("name", &*event.name).maybe("layer", event.layer.and_then(existing));
                fields.maybe("data", (!event.data.is_null()).then(|| event.data.clone())).with_unknown(&event.extra)
            }));
        }
        if let Some(Value::Order(layers)) = frame.value(Channel::Order) {
            orders.push(frame.with_unknown(
                timed().set("layers", layers.iter().filter_map(|id| existing(*id)).collect::<JsonValue>()),
            ));
        }
    }
    for constraint in symbol.constraints.iter().filter(|constraint| write_constraint(constraint, symbol).is_some()) {
        for frame in frames(action, constraint.id.into(), [Channel::Weight, Channel::Bend, Channel::Unknown]) {
            let fields = frame
                .timing(Fields::default().set("constraint", &*constraint.name), plain_name)
                .maybe("weight", frame.value(Channel::Weight).and_then(Value::number).map(crate::io::number))
                .maybe("bend", frame.value(Channel::Bend).map(|bend| *bend == Value::Flag(true)));
            constraints.push(frame.with_unknown(fields));
        }
    }
    Fields::default()
        .set("length", action.length)
        .set("plays", action.plays)
        .maybe("next", action.next.as_deref())
        .number_unless("speed", action.speed, 1.0)
        .filled("events", events)
        .filled("order", orders)
        .filled("constraints", constraints)
        .with_unknown(&action.extra)
        .into()
}

fn layer_channels(layer: &Layer) -> impl Iterator<Item = Channel> {
    let deforms = layer.displays.iter().map(|display| Channel::Deform(display.id));
    Channel::NUMBERS.into_iter().chain([Channel::Tint, Channel::Image, Channel::Play, Channel::Unknown]).chain(deforms)
}

pub fn has_frames(action: &Action, layer: &Layer) -> bool {
    layer_channels(layer).any(|channel| action.track(layer.id, channel).is_some_and(|track| !track.keys().is_empty()))
}

/// A layer's frames in one action.
pub fn write_frames(action: &Action, layer: &Layer, names: &ShownNames) -> Vec<Fields> {
    let display_name = |id| names.of(Shown::Display(id)).unwrap_or_default();
    let ease_name = |channel: Channel| match channel {
        Channel::Deform(id) => format!("deform/{}", display_name(id)),
        other => other.name().to_owned(),
    };
    let write = |frame: Frame| {
        let mut fields = frame.timing(Fields::default().set("action", &*action.name), ease_name);
        let (mut elem, mut deform) = (Fields::default(), Fields::default());
        for (channel, key) in &frame.0 {
            match (channel, &key.value) {
                (_, Value::Number(number)) => elem = elem.number(channel.name(), *number),
                (_, Value::Tint(tint)) => elem = elem.set("tint", numbers(*tint)),
                (_, Value::Play(name)) => elem = elem.set("play", &**name),
                (_, Value::Image(image)) => fields = fields.set("image", image.and_then(|shown| names.of(shown))),
                (Channel::Deform(id), Value::Offsets(offsets)) => {
                    deform = deform.set(&display_name(*id), points(offsets))
                }
                _ => {}
            }
        }
        frame.with_unknown(fields.filled("elem", elem.filled("deform", deform)))
    };
    frames(action, layer.id.into(), layer_channels(layer)).into_iter().map(write).collect()
}

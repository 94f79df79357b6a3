//! Named events. All those of one moment share a key.

use moorea_engine::unstable::{Action, ActionId, Channel, Document, Event, Key, LayerId, Subject, Track, Value};

use super::keys::{self, KeyId};

/// The id of the key that holds the events at `frame`.
pub fn key(frame: f64) -> KeyId {
    KeyId::new(Subject::Action, Channel::Events, frame)
}

/// The events that fire at exactly `frame`.
pub fn at(action: &Action, frame: f64) -> &[Event] {
    key(frame).find(action).map_or(&[], of)
}

pub(super) fn of(key: &Key) -> &[Event] {
    if let Value::Events(events) = &key.value { events } else { &[] }
}

/// An action's track of events, with only those that pass a test of their frame and themselves.
pub(super) fn kept(action: &Action, test: impl Fn(f64, &Event) -> bool) -> Track {
    let kept = |key: &Key| {
        let events: Vec<_> = of(key).iter().filter(|event| test(key.at, event)).cloned().collect();
        (!events.is_empty()).then(|| Key { value: Value::Events(events.into()), ..key.clone() })
    };
    action.track(Subject::Action, Channel::Events).into_iter().flat_map(Track::keys).filter_map(kept).collect()
}

/// Makes each event concern the layer that `replace` gives for its own.
pub(super) fn repoint(action: &mut Action, replace: impl Fn(LayerId) -> Option<LayerId>) {
    let event = |event: &Event| Event { layer: event.layer.and_then(&replace), ..event.clone() };
    let key = |key: &Key| Key { value: Value::Events(of(key).iter().map(event).collect()), ..key.clone() };
    action.edit_track(Subject::Action, Channel::Events, |track| *track = track.keys().iter().map(key).collect());
}

/// Adds an event with no data, after any that are at that frame.
pub fn add(document: &mut Document, action: ActionId, frame: f64, name: &str) {
    change_all(document, action, frame, |events| events.push(Event { name: name.to_owned(), ..Event::default() }));
}

pub fn change(document: &mut Document, action: ActionId, frame: f64, index: usize, change: impl FnOnce(&mut Event)) {
    change_all(document, action, frame, |events| {
        if let Some(event) = events.get_mut(index) {
            change(event);
        }
    });
}

pub fn remove(document: &mut Document, action: ActionId, frame: f64, index: usize) {
    change_all(document, action, frame, |events| {
        if index < events.len() {
            events.remove(index);
        }
    });
}

fn change_all(document: &mut Document, action: ActionId, frame: f64, change: impl FnOnce(&mut Vec<Event>)) {
    let Some(mut events) = document.root().action(action).map(|action| at(action, frame).to_vec()) else { return };
    change(&mut events);
    if events.is_empty() {
        keys::delete(document, action, &[key(frame)].into());
    } else {
        keys::set(document, action, key(frame), Value::Events(events.into()));
    }
}

/// An event's data from what was typed: JSON, or else plain text. Nothing typed is no data.
///
/// # Errors
/// Text that opens like a JSON object or list and is not one is a slip, not a string.
pub fn parse_data(text: &str) -> Result<serde_json::Value, String> {
    match serde_json::from_str(text) {
        Ok(data) => Ok(data),
        Err(_) if text.trim().is_empty() => Ok(serde_json::Value::Null),
        Err(error) if text.trim_start().starts_with(['{', '[']) => Err(format!("The data is not JSON: {error}")),
        Err(_) => Ok(text.into()),
    }
}

/// The text from which [`parse_data`] gives the same data.
pub fn data_text(data: &serde_json::Value) -> String {
    match data {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) if parse_data(text).as_ref() == Ok(data) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn data_survives_being_shown_and_typed_again() {
        for data in [json!(null), json!(3), json!("left"), json!("3"), json!(""), json!("{"), json!({"a": [1]})] {
            assert_eq!(parse_data(&data_text(&data)), Ok(data));
        }
        assert!(parse_data("{volume: 1}").is_err());
    }
}

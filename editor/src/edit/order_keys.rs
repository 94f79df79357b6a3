//! Keys that change the draw order during an action.

use moorea_engine::unstable::{ActionId, Channel, Document, LayerId, Subject, Value};

use super::keys::{self, KeyId};
use super::order;
use super::pose::Target;

/// The id of the draw-order key at `frame`.
pub fn key(frame: f64) -> KeyId {
    KeyId::new(Subject::Action, Channel::Order, frame)
}

/// Every layer, front to back, at a frame.
pub fn at(document: &Document, action: ActionId, frame: f64) -> Vec<LayerId> {
    let setup = order::at(document.root(), Target::Setup);
    match keys::value_at(document, action, Subject::Action, Channel::Order, frame) {
        Some(Value::Order(listed)) => order::in_full(&setup, &listed),
        _ => setup,
    }
}

/// Keys an order of every layer, front to back. The key lists only those that are out of their setup place.
pub fn set(document: &mut Document, action: ActionId, frame: f64, order: &[LayerId]) {
    let moved = order.iter().zip(&document.root().layers).filter(|(id, setup)| **id != setup.id);
    let value = Value::Order(moved.map(|(id, _)| *id).collect());
    keys::set(document, action, key(frame), value);
}

/// Keys the order at `frame` with `layer` moved to where `other` is.
pub fn move_layer(document: &mut Document, action: ActionId, frame: f64, layer: LayerId, other: LayerId) {
    let mut order = at(document, action, frame);
    let place = |wanted| order.iter().position(|&each| each == wanted);
    let (Some(from), Some(to)) = (place(layer), place(other)) else { return };
    order.remove(from);
    order.insert(to, layer);
    set(document, action, frame, &order);
}

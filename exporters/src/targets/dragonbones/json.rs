//! Numbers and transforms as the format spells them. A field at its default is left out.

use glam::DVec2;
use moorea_engine::unstable::Transform;
use serde_json::{Value, json};

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let steps = 10_f64.powi(decimals);
    (value * steps).round() / steps + 0.0
}

pub fn number(value: f64) -> Value {
    let value = rounded(value, 6);
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

pub fn points(points: &[DVec2]) -> Value {
    points.iter().flat_map(|point| point.to_array()).map(number).collect()
}

pub fn put_number(object: &mut Value, key: &str, value: f64, default: f64) {
    if rounded(value, 6) != default {
        object[key] = number(value);
    }
}

/// Sets a list or an object, unless it is empty.
pub fn put_filled(object: &mut Value, key: &str, value: impl Into<Value>) {
    let value = value.into();
    if value != json!([]) && value != json!({}) {
        object[key] = value;
    }
}

pub fn transform(transform: &Transform) -> Value {
    let mut object = json!({});
    put_number(&mut object, "x", transform.position.x, 0.0);
    put_number(&mut object, "y", transform.position.y, 0.0);
    put_number(&mut object, "skX", transform.rotation + transform.skew, 0.0);
    put_number(&mut object, "skY", transform.rotation, 0.0);
    put_number(&mut object, "scX", transform.scale.x, 1.0);
    put_number(&mut object, "scY", transform.scale.y, 1.0);
    object
}

/// From alpha, red, green and blue in percent. The runtime keeps whole ones.
pub fn colour(percents: &[f64]) -> Value {
    let mut object = json!({});
    for (key, percent) in ["aM", "rM", "gM", "bM"].into_iter().zip(percents) {
        put_number(&mut object, key, percent.round(), 100.0);
    }
    object
}

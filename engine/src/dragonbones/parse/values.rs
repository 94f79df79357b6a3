//! The small objects that turn up all over a skeleton.

use glam::DVec2;

use crate::doc::Transform;
use crate::dragonbones::angles;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::Colour;

/// Two fields, each `default` when absent.
pub fn pair(node: Node, [x, y]: [&str; 2], default: f64) -> Result<DVec2> {
    Ok(DVec2::new(node.number(x, default)?, node.number(y, default)?))
}

/// A flat list of coordinates.
pub fn points(node: Node, field: &str) -> Result<Vec<DVec2>> {
    Ok(node.numbers(field)?.as_chunks().0.iter().map(|&point| DVec2::from_array(point)).collect())
}

/// The `transform` of `owner`, with its rotation as written and its skew as the runtime has it.
pub fn written_transform(owner: Node) -> Result<Transform> {
    let Some(node) = owner.field("transform") else { return Ok(Transform::IDENTITY) };
    let (rotation, skew) = if node.has("rotate") || node.has("skew") {
        (node.number("rotate", 0.0)?, angles::wrap(node.number("skew", 0.0)?))
    } else {
        let x_axis = node.number("skY", 0.0)?;
        (x_axis, angles::wrap(node.number("skX", 0.0)?) - angles::wrap(x_axis))
    };
    Ok(Transform { position: pair(node, ["x", "y"], 0.0)?, rotation, skew, scale: pair(node, ["scX", "scY"], 1.0)? })
}

/// The `transform` of a bone or a display.
pub fn transform(owner: Node) -> Result<Transform> {
    let written = written_transform(owner)?;
    Ok(Transform { rotation: angles::wrap(written.rotation), ..written })
}

/// The first of `fields` that `owner` has, as a colour.
pub fn colour(owner: Node, fields: &[&str]) -> Result<Colour> {
    let mut numbers = [100.0, 100.0, 100.0, 100.0, 0.0, 0.0, 0.0, 0.0];
    if let Some(node) = fields.iter().find_map(|field| owner.field(field)) {
        for (number, field) in numbers.iter_mut().zip(["aM", "rM", "gM", "bM", "aO", "rO", "gO", "bO"]) {
            *number = node.number(field, *number)?;
        }
    }
    Ok(colour_from_numbers(numbers))
}

/// From four multipliers in percent, alpha first, and four offsets.
pub fn colour_from_numbers([alpha, red, green, blue, offsets @ ..]: [f64; 8]) -> Colour {
    Colour {
        alpha: alpha / 100.0,
        tint: [red, green, blue].map(|percent| percent / 100.0),
        has_offset: offsets.iter().any(|offset| offset.round() != 0.0),
    }
}

/// A field that is written as a name in any letter case, or as that name's place in `names`.
pub fn variant(node: Node, field: &str, names: &[&str]) -> Result<String> {
    let written = node.text(field)?.to_lowercase();
    let place = if written.is_empty() { Some(0) } else { written.parse::<f64>().ok().map(|place| place as usize) };
    Ok(place.and_then(|place| names.get(place)).map_or(written, |name| (*name).to_owned()))
}

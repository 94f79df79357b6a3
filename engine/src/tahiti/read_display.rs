//! Reads a version 2 layer's displays.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::fields::channel_names;
use super::read::{Names, named, read_properties};
use crate::doc::{Binding, Channel, Display, DisplayId, DisplayKind, Document, HitShape, Influence, Mesh, Skinning};
use crate::io::Json;
use crate::{Error, limits};

/// The channels that place a display in its layer.
pub(super) const PLACEMENT: [Channel; 8] = [
    Channel::X,
    Channel::Y,
    Channel::Rotation,
    Channel::Skew,
    Channel::ScaleX,
    Channel::ScaleY,
    Channel::OriginX,
    Channel::OriginY,
];

pub fn read_displays(layer: Json, names: &Names, document: &mut Document) -> Result<Vec<Display>, Error> {
    let entries = layer.entries("displays")?;
    let ids: Vec<(&str, DisplayId)> = entries.iter().map(|(name, _)| (*name, document.new_id())).collect();
    let display = |((name, json), (_, id)): (&(&str, Json), &(&str, DisplayId))| {
        let (kind, keys) = read_kind(json.object()?, names, &ids)?;
        let placement = read_properties(*json)?;
        let extra = json.unknown(&[channel_names(&PLACEMENT, &["type"]), keys.to_vec()].concat());
        Ok(Display {
            transform: placement.transform,
            origin: placement.origin,
            extra,
            ..Display::new(*id, *name, kind)
        })
    };
    entries.iter().zip(&ids).map(display).collect()
}

/// A display's kind, and the keys that it was read from.
fn read_kind(
    json: Json,
    names: &Names,
    siblings: &[(&str, DisplayId)],
) -> Result<(DisplayKind, &'static [&'static str]), Error> {
    let texture = || names.texture(json.require("texture")?);
    Ok(match (json.text_or("type", "image")?.as_str(), json.get("shares")) {
        ("image", _) => (DisplayKind::Image { texture: texture()? }, &["texture"]),
        ("mesh", None) => (
            DisplayKind::Mesh { texture: texture()?, mesh: Arc::new(read_mesh(json, names)?) },
            &["texture", "vertices", "uvs", "triangles", "edges", "bones", "weights"],
        ),
        ("mesh", Some(name)) => {
            let source = named(name, "display", |name| siblings.iter().find(|(other, _)| *other == name))?.1;
            let deform = json.flag_or("deform", true)?;
            (DisplayKind::SharedMesh { texture: texture()?, source, deform }, &["texture", "shares", "deform"])
        }
        ("symbol", _) => {
            let (symbol, action) = (names.symbol(json.require("symbol")?)?, json.optional("action", Json::text)?);
            (
                DisplayKind::Symbol { symbol, action, offset: json.number_or("offset", 0.0)? },
                &["symbol", "action", "offset"],
            )
        }
        ("hit", _) => (DisplayKind::HitArea(read_shape(json)?), &["shape", "w", "h", "points"]),
        ("empty", _) => (DisplayKind::Empty, &[]),
        (other, _) => return Err(json.error(format!("there is no type of display named \"{other}\""))),
    })
}

fn read_shape(json: Json) -> Result<HitShape, Error> {
    let size = || Ok::<_, Error>(DVec2::new(json.require("w")?.number()?, json.require("h")?.number()?));
    let shape = json.require("shape")?;
    match shape.text()?.as_str() {
        "rectangle" => size().map(HitShape::Rectangle),
        "ellipse" => size().map(HitShape::Ellipse),
        "polygon" => json.require("points")?.points().map(HitShape::Polygon),
        _ => Err(shape.expected("\"rectangle\", \"ellipse\" or \"polygon\"")),
    }
}

fn read_mesh(json: Json, names: &Names) -> Result<Mesh, Error> {
    let vertices = json.require("vertices")?.points()?;
    if vertices.len() > limits::VERTICES {
        return Err(json.error(format!("it has {} vertices; the limit is {}", vertices.len(), limits::VERTICES)));
    }
    let index = |json: Json| json.whole(limits::VERTICES as u32);
    let indices = json.require("triangles")?.items()?.into_iter().map(index).collect::<Result<Vec<_>, _>>()?;
    let (triangles, []) = indices.as_chunks::<3>() else {
        return Err(json.error("\"triangles\" must list three vertices for each"));
    };
    let ends = json.optional("edges", Json::items)?.unwrap_or_default();
    let ends = ends.into_iter().map(index).collect::<Result<Vec<_>, _>>()?;
    let (edges, []) = ends.as_chunks::<2>() else {
        return Err(json.error("\"edges\" must list two vertices for each"));
    };
    let binding = |json: Json| {
        let bone_from_mesh = DAffine2::from_cols_array(&json.require("matrix")?.array()?);
        Ok(Binding { layer: names.layer(json.require("layer")?)?, bone_from_mesh })
    };
    let influences = |json: Json| match json.items()?.as_chunks::<2>() {
        (pairs, []) => {
            pairs.iter().map(|[bone, weight]| Ok(Influence { bone: index(*bone)?, weight: weight.number()? })).collect()
        }
        _ => Err(json.error("expected pairs of a bone's index and its weight")),
    };
    let skinning = |weights: Json| {
        let bones = json.list("bones")?.into_iter().map(binding).collect::<Result<_, Error>>()?;
        Ok(Skinning { bones, weights: weights.items()?.into_iter().map(influences).collect::<Result<_, _>>()? })
    };
    let (uvs, skinning) = (json.require("uvs")?.points()?, json.optional("weights", skinning)?);
    let mesh = Mesh { vertices, uvs, triangles: triangles.to_vec(), edges: edges.to_vec(), skinning };
    mesh.fault().map_or(Ok(mesh), |fault| Err(json.error(fault)))
}

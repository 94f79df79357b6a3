//! Reads and writes springs, rigid bodies and their world.

use glam::DVec2;

use super::fields::{Fields, numbers};
use super::read::{Names, named};
use crate::Error;
use crate::doc::{Body, BodyKind, Collider, Spring, Symbol, World};
use crate::io::Json;

pub const SPRING_KEYS: [&str; 9] =
    ["type", "name", "bones", "stiffness", "damping", "gravity", "wind", "gusts", "weight"];

pub fn read_spring(json: Json, names: &Names) -> Result<Spring, Error> {
    let default = Spring::default();
    Ok(Spring {
        bones: json.require("bones")?.items()?.into_iter().map(|id| names.layer(id)).collect::<Result<_, _>>()?,
        stiffness: share_or(json, "stiffness", default.stiffness)?,
        damping: share_or(json, "damping", default.damping)?,
        gravity: json.number_or("gravity", default.gravity)?,
        wind: json.number_or("wind", default.wind)?,
        gusts: share_or(json, "gusts", default.gusts)?,
        mix: json.number_or("weight", default.mix)?,
    })
}

pub fn write_spring(name: &str, spring: &Spring, symbol: &Symbol) -> Fields {
    let default = Spring::default();
    Fields::default()
        .set("type", "spring")
        .set("name", name)
        .set("bones", spring.bones.iter().filter_map(|id| Some(symbol.layer(*id)?.id.0)).collect::<Vec<_>>())
        .number("stiffness", spring.stiffness)
        .number("damping", spring.damping)
        .number_unless("gravity", spring.gravity, default.gravity)
        .number_unless("wind", spring.wind, default.wind)
        .number_unless("gusts", spring.gusts, default.gusts)
        .number_unless("weight", spring.mix, default.mix)
}

pub fn read_body(json: Json) -> Result<Body, Error> {
    let default = Body::default();
    let kind = |name| named(name, "kind of body", |name| BodyKind::ALL.into_iter().find(|it| it.name() == name));
    let collider = |name| named(name, "collider", |name| Collider::ALL.into_iter().find(|it| it.name() == name));
    Ok(Body {
        kind: json.object()?.optional("type", kind)?.unwrap_or(default.kind),
        collider: json.optional("collider", collider)?.unwrap_or(default.collider),
        bounce: share_or(json, "bounce", default.bounce)?,
        friction: share_or(json, "friction", default.friction)?,
        velocity: json.optional("velocity", Json::array)?.map_or(default.velocity, DVec2::from_array),
        spin: json.number_or("spin", default.spin)?,
        extra: json.unknown(&["type", "collider", "bounce", "friction", "velocity", "spin"]),
    })
}

pub fn write_body(body: &Body) -> Fields {
    Fields::default()
        .set("type", body.kind.name())
        .set("collider", body.collider.name())
        .number("bounce", body.bounce)
        .number("friction", body.friction)
        .maybe("velocity", (body.velocity != DVec2::ZERO).then(|| numbers(body.velocity.to_array())))
        .number_unless("spin", body.spin, 0.0)
        .with_unknown(&body.extra)
}

pub fn read_world(json: Json) -> Result<World, Error> {
    let default = World::default();
    Ok(World {
        gravity: json.object()?.optional("gravity", Json::array)?.map_or(default.gravity, DVec2::from_array),
        floor: json.flag_or("floor", default.floor)?,
        walls: json.flag_or("walls", default.walls)?,
        tolerance: json.optional("tolerance", Json::positive)?.unwrap_or(default.tolerance),
        extra: json.unknown(&["gravity", "floor", "walls", "tolerance"]),
    })
}

pub fn write_world(world: &World) -> Fields {
    let default = World::default();
    Fields::default()
        .maybe("gravity", (world.gravity != default.gravity).then(|| numbers(world.gravity.to_array())))
        .flag_unless("floor", world.floor, default.floor)
        .flag_unless("walls", world.walls, default.walls)
        .number_unless("tolerance", world.tolerance, default.tolerance)
        .with_unknown(&world.extra)
}

fn share_or(json: Json, key: &str, default: f64) -> Result<f64, Error> {
    let share = |json: Json| {
        Some(json.number()?).filter(|it| (0.0..=1.0).contains(it)).ok_or_else(|| json.expected("a number from 0 to 1"))
    };
    Ok(json.optional(key, share)?.unwrap_or(default))
}

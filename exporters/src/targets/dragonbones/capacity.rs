//! The runtime packs a skeleton into arrays with 16-bit offsets, and plays nonsense when they overflow.

use serde_json::Value;

use super::clip::Clip;
use crate::ExportError;

const LARGEST_OFFSET: usize = u16::MAX as usize;
const MOST_FRAMES: u32 = i16::MAX as u32;
const NUMBERS_PER_COLOUR: usize = 8;

pub fn check_length(clip: &Clip) -> Result<(), ExportError> {
    if clip.length <= MOST_FRAMES {
        return Ok(());
    }
    let Clip { name, length, .. } = clip;
    Err(ExportError::Limit(format!("action {name:?} has {length} frames, and DragonBones plays at most {MOST_FRAMES}")))
}

pub fn check(armatures: &[Value]) -> Result<(), ExportError> {
    let overflow =
        |what: String, advice: &str| ExportError::Limit(format!("{what} than DragonBones can hold; {advice}"));
    for armature in armatures {
        if let Some(animation) = items(armature, "animation").find(|it| !animation_fits(armature, it)) {
            let what = format!("action {} of {} needs more keys", animation["name"], armature["name"]);
            return Err(overflow(what, "split it into shorter actions"));
        }
    }
    let slots = armatures.iter().flat_map(|it| items(it, "animation")).flat_map(|it| items(it, "slot"));
    let colours = slots.flat_map(|slot| items(slot, "colorFrame")).filter(|key| key.get("value").is_some()).count();
    if colours * NUMBERS_PER_COLOUR > LARGEST_OFFSET {
        return Err(overflow(format!("the actions need {colours} colour keys, more"), "export fewer actions"));
    }
    if !meshes_fit(armatures) {
        return Err(overflow("the meshes have more vertices and weights".to_owned(), "use fewer"));
    }
    Ok(())
}

fn items<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object[key].as_array().into_iter().flatten()
}

fn count(object: &Value, key: &str) -> usize {
    object[key].as_array().map_or(0, Vec::len)
}

/// How many pulls of a bone on a vertex a mesh has.
fn influences(mesh: &Value) -> usize {
    count(mesh, "weights").saturating_sub(count(mesh, "vertices") / 2) / 2
}

fn meshes_fit(armatures: &[Value]) -> bool {
    let slots = armatures.iter().flat_map(|it| items(it, "skin")).flat_map(|it| items(it, "slot"));
    let (mut ints, mut floats) = (0, 0);
    slots.flat_map(|slot| items(slot, "display")).filter(|display| display["type"] == "mesh").all(|mesh| {
        let (vertices, triangles) = (count(mesh, "vertices") / 2, count(mesh, "triangles") / 3);
        let is_weighted = mesh.get("weights").is_some();
        let last_offset = floats + if is_weighted { 4 * vertices } else { 0 };
        let fits = ints.max(last_offset) <= LARGEST_OFFSET && vertices.max(triangles) <= i16::MAX as usize;
        ints += 4
            + 3 * triangles
            + if is_weighted { 2 + count(mesh, "bonePose") / 7 + vertices + influences(mesh) } else { 0 };
        floats += 4 * vertices + 3 * influences(mesh);
        fits
    })
}

/// Every key's timing must start within reach of an offset, and so must every timeline's values.
fn animation_fits(armature: &Value, animation: &Value) -> bool {
    let timing = |key: &Value| match (key.get("curve"), key["duration"].as_u64().unwrap_or(1) as usize) {
        (Some(_), frames) => 4 + frames,
        _ if key.get("zOrder").is_some() => 2 + count(armature, "slot"),
        _ => {
            2 + usize::from(key["tweenEasing"].as_f64().is_some_and(|it| it != 0.0))
                + count(key, "events")
                + count(key, "actions")
        }
    };
    let timelines = |group: &'static str, lists: &'static [&'static str]| {
        items(animation, group).flat_map(move |owner| lists.iter().map(move |list| (owner, *list)))
    };
    let bones = || timelines("bone", &["translateFrame", "rotateFrame", "scaleFrame"]);
    let others = timelines("slot", &["displayFrame", "colorFrame"])
        .chain(timelines("ffd", &["frame"]))
        .chain(timelines("ik", &["frame"]));
    let all = bones().chain(others).chain([(animation, "frame"), (&animation["zOrder"], "frame")]);
    let timings: usize = all.flat_map(|(owner, list)| items(owner, list)).map(timing).sum();

    let deforms = items(animation, "ffd").map(|deform| count(deform, "frame") * deform_numbers(armature, deform));
    let values: Vec<usize> = bones().map(|(owner, list)| 2 * count(owner, list)).chain(deforms).collect();
    timings <= LARGEST_OFFSET && values.iter().rev().skip(1).sum::<usize>() <= LARGEST_OFFSET
}

/// How many numbers each key of a deform timeline unpacks to.
fn deform_numbers(armature: &Value, deform: &Value) -> usize {
    let named = |owner, list: &str, key: &str| items(owner, list).find(|item| item["name"] == deform[key]);
    let mesh = named(armature, "skin", "skin")
        .and_then(|it| named(it, "slot", "slot"))
        .and_then(|it| named(it, "display", "name"));
    mesh.map_or(0, |mesh| if mesh.get("weights").is_some() { 2 * influences(mesh) } else { count(mesh, "vertices") })
}

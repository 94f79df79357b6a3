//! Looking through whole actions: what each frame draws, and how much room that takes.

use std::io::{self, Write};
use std::sync::Arc;

use glam::DVec2;
use serde_json::{Value, json};

use crate::doc::{Action, Blend, Document, Skin};
use crate::io::number;
use crate::pose::{Pose, Rig};
use crate::{DrawList, Part, limits};

/// Room for the soft edge around an image, and for movement between frames.
const STAGE_MARGIN: f64 = 4.0;
/// Bounds the time that fitting a stage takes: longer actions are sampled more thinly.
const MOST_FITTED_FRAMES: u32 = 2000;
/// Likewise for large rigs: the vertices that are posed in all, with a layer counted as ten.
const MOST_FITTED_POINTS: usize = 200_000_000;

/// Writes what `moorea pose` prints: every part that these actions draw, at one frame or at every whole one. It
/// goes a frame at a time, since the whole of a long timeline may not fit in memory.
pub fn write_pose_report(
    out: &mut impl Write,
    rig: &Rig,
    skins: &[Arc<Skin>],
    actions: &[Arc<Action>],
    frame: Option<f64>,
) -> io::Result<()> {
    let (mut pose, mut list) = (Pose::new(rig), DrawList::default());
    let comma = |index: usize| if index == 0 { "" } else { "," };
    pose.set_skins(skins);
    write!(out, r#"{{"fps":{},"actions":{{"#, number(rig.document().fps()))?;
    for (index, action) in actions.iter().enumerate() {
        write!(out, r#"{}{}:{{"frames":{},"samples":{{"#, comma(index), json!(action.name), action.length)?;
        let frames = frame.map_or_else(|| (0..action.frame_count()).map(f64::from).collect(), |frame| vec![frame]);
        for (index, frame) in frames.into_iter().enumerate() {
            pose.set(rig, Some(action.id), frame);
            pose.draw(rig, &mut list);
            let items = list.parts().filter(|part| part.draw.alpha >= 0.0005).map(|part| describe(rig, part));
            write!(out, r#"{}"{frame}":{}"#, comma(index), items.collect::<Value>())?;
        }
        out.write_all(b"}}")?;
    }
    out.write_all(b"}}\n")
}

/// [`write_pose_report`], parsed.
pub fn pose_report(rig: &Rig, skins: &[Arc<Skin>], actions: &[Arc<Action>], frame: Option<f64>) -> Value {
    let mut text = Vec::new();
    write_pose_report(&mut text, rig, skins, actions, frame)
        .ok()
        .and_then(|()| serde_json::from_slice(&text).ok())
        .unwrap_or_default()
}

fn describe(rig: &Rig, part: Part) -> Value {
    let rounded = |value: f64| number((value * 1e4).round() / 1e4);
    let draw = part.draw;
    let mut item = json!({ "layer": rig.path(draw.node), "image": draw.texture.name, "alpha": rounded(draw.alpha) });
    if draw.tint.iter().any(|channel| *channel < 0.9995) {
        item["tint"] = draw.tint.map(rounded).into();
    }
    if draw.blend != Blend::Normal {
        item["blend"] = draw.blend.name().into();
    }
    item["points"] = part.outline().flat_map(|point| point.to_array()).map(rounded).collect();
    if part.masks().len() > 0 {
        item["masks"] = part.masks().map(|mask| describe(rig, mask)).collect();
    }
    item
}

/// Gives the stage an origin and size that hold every action in every skin. The error is [`Rig::new`]'s.
pub fn fit_stage(document: &mut Document, warnings: &mut Vec<String>) -> Result<(), String> {
    let Some((low, high)) = drawn_bounds(&Rig::new(document)?) else { return Ok(()) };
    let (low, high) = ((low - STAGE_MARGIN).floor(), (high + STAGE_MARGIN).ceil());
    let (mut corner, mut size) = (low, high - low);
    if let Err(cause) = limits::check_area("the animation", size.x, size.y) {
        warnings.push(format!("the stage shows only a part: {cause}"));
        size = size.min(DVec2::splat(f64::from(limits::AREA).sqrt()));
        corner = (-size / 2.0).floor().min(high - size).max(low);
    }
    document.stage.origin = (-corner).to_array().map(|at| at.clamp(-limits::NUMBER, limits::NUMBER) as i32);
    (document.stage.width, document.stage.height) = (size.x as u32, size.y as u32);
    Ok(())
}

fn drawn_bounds(rig: &Rig) -> Option<(DVec2, DVec2)> {
    let document = rig.document();
    let (mut pose, mut list) = (Pose::new(rig), DrawList::default());
    let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    let meshes = rig.nodes().iter().map(|node| node.most_vertices()).sum::<usize>();
    let points_a_pass = (10 * rig.nodes().len() + meshes).saturating_mul(document.root().actions.len());
    let affordable = MOST_FITTED_POINTS / points_a_pass.saturating_mul(document.skins.len() + 1).max(1);
    let most_steps = affordable.clamp(1, MOST_FITTED_FRAMES as usize) as u32;
    for skins in document.skins.chunks(1).chain([&[][..]]) {
        pose.set_skins(skins);
        let actions = document.root().actions.iter().filter(|_| affordable > 0 || skins.is_empty());
        let moments = actions.flat_map(|action| {
            // A slowed action shows several pictures for each of its frames.
            let steps = ((f64::from(action.length) / action.speed.min(1.0)).ceil() as u32).clamp(1, most_steps);
            (0..=steps)
                .map(move |step| (Some(action.id), f64::from(action.length) * f64::from(step) / f64::from(steps)))
        });
        for (action, frame) in moments.chain([(None, 0.0)]) {
            pose.set(rig, action, frame);
            pose.draw(rig, &mut list);
            for point in list.parts().filter_map(|part| part.shared_box()).flatten() {
                (low, high) = (low.min(point), high.max(point));
            }
        }
    }
    (low.x <= high.x).then_some((low, high))
}

//! Which picture a new bone is meant for.

use eframe::egui::{Painter, Shape};
use glam::DVec2;
use moorea_engine::unstable::LayerId;
use moorea_engine::{Blend, DrawList, Part};

use crate::edit::reparent::can_adopt;
use crate::edit::rig::bones::{CONNECTED, NewBone};
use crate::edit::rig::is_bone;
use crate::panels::viewport::{Camera, overlay};
use crate::state::Scene;
use crate::theme::color;

/// How many points along the bone are looked at.
const SAMPLES: u32 = 16;
/// A picture must lie under at least this much of the bone.
const LEAST_COVER: f64 = 0.4;
/// The shorter of bone and picture must be at least this much of the longer, which leaves out a backdrop.
const LEAST_FIT: f64 = 0.12;

/// Of the pictures that no bone holds yet, the one that lies under most of the bone and is nearest its size. It need
/// not be in front: an arm is found behind a body. A bone that goes on along its chain's own picture takes none: a
/// forearm leaves alone the thigh behind the hand.
pub fn under(scene: &Scene, bone: &NewBone) -> Option<LayerId> {
    let root = scene.rig().document().root();
    let is_free = |layer: LayerId| {
        let is_held = is_bone(root, layer) || root.ancestors(layer).next().is_some_and(|parent| is_bone(root, parent));
        !is_held && scene.is_grabbable(layer) && bone.parent.is_none_or(|parent| can_adopt(root, parent, &[layer]))
    };
    let chain = continued_chain(scene, bone);
    let is_own = |layer: LayerId| root.ancestors(layer).next().is_some_and(|parent| chain.contains(&parent));
    let scored = scene.pictures().parts().filter_map(|part| {
        let score = score(&part, bone.joint, bone.tip)?;
        Some((scene.layer_of(part.draw().node).filter(|&layer| is_free(layer) || is_own(layer))?, score))
    });
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(layer, _)| layer).filter(|&layer| is_free(layer))
}

/// The bones, joined tip to joint, that a new one would lengthen.
fn continued_chain(scene: &Scene, bone: &NewBone) -> Vec<LayerId> {
    let root = scene.rig().document().root();
    let ends_at = |parent: Option<LayerId>, joint: DVec2| {
        parent.filter(|&parent| scene.tip(parent).is_some_and(|tip| tip.distance(joint) < CONNECTED))
    };
    let above = |&bone: &LayerId| ends_at(root.layer(bone)?.parent, scene.layer_pose(bone)?.world.translation);
    std::iter::successors(ends_at(bone.parent, bone.joint), above).collect()
}

fn score(part: &Part, joint: DVec2, tip: DVec2) -> Option<f64> {
    let direction = (tip - joint).try_normalize()?;
    let samples = (0..SAMPLES).map(|index| joint.lerp(tip, (f64::from(index) + 0.5) / f64::from(SAMPLES)));
    let cover = samples.filter(|&point| part.opacity_at(point) > 0.1).count() as f64 / f64::from(SAMPLES);
    let along = || part.points().map(|point| point.dot(direction));
    let (extent, length) = (along().reduce(f64::max)? - along().reduce(f64::min)?, joint.distance(tip));
    let fit = extent.min(length) / extent.max(length);
    (cover >= LEAST_COVER && fit >= LEAST_FIT).then_some(cover * cover * fit)
}

/// The scene with one picture drawn again in front of the others, glowing.
pub fn lit(scene: &Scene, layer: LayerId) -> DrawList {
    let mut list = DrawList::clone(scene.draw_list());
    for (blend, tint, alpha) in [(Blend::Normal, [0.6, 0.8, 1.0], 0.9), (Blend::Screen, [0.3, 0.55, 1.0], 0.7)] {
        for part in parts_of(scene, layer) {
            let mut draw = part.draw().clone();
            (draw.blend, draw.tint, draw.alpha) = (blend, tint, alpha);
            list.push(draw, part.points());
        }
    }
    list
}

pub fn paint_outline(painter: &Painter, scene: &Scene, camera: &Camera, layer: LayerId) {
    for part in parts_of(scene, layer) {
        painter.add(Shape::closed_line(overlay::outline(&part, camera), (1.5, color::ACCENT_BRIGHT)));
    }
}

fn parts_of(scene: &Scene, layer: LayerId) -> impl Iterator<Item = Part<'_>> {
    scene.pictures().parts().filter(move |part| scene.layer_of(part.draw().node) == Some(layer))
}

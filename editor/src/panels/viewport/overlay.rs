//! What is drawn over the picture: bones, IK targets, and the outlines of selected layers.

use std::collections::BTreeSet;

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::DVec2;
use moorea_engine::unstable::{Geometry, Layer, LayerId, Symbol};
use moorea_engine::{DrawList, Part};

use super::Camera;
use crate::edit::arrange::Bounds;
use crate::edit::rig::ik;
use crate::state::{Scene, Selection};
use crate::theme::color;

/// How far from a bone a click still takes it, in points.
const BONE_REACH: f32 = 5.0;
/// The same for a joint or a tip.
pub const END_REACH: f32 = 9.0;
const JOINT_RADIUS: f32 = 3.5;
const TARGET_RADIUS: f32 = 9.0;
/// How much of a coloured bone shows while it is not selected.
const RESTING_OPACITY: f32 = 0.75;
/// Dashes are made for the whole of a line, even far outside the window.
const LONGEST_DASHED: f32 = 4000.0;

/// A bone on the screen.
pub struct Bone {
    pub layer: LayerId,
    pub joint: Pos2,
    pub tip: Pos2,
    /// An IK constraint reaches for it.
    pub is_target: bool,
    colour: Option<Color32>,
}

impl Bone {
    pub fn distance_to(&self, point: Pos2) -> f32 {
        let distance = distance_to_line([self.joint, self.tip], point);
        // A target sits on the tip of the bone that reaches for it, and is the one to drag.
        if self.is_target { distance.min(point.distance(self.joint) - TARGET_RADIUS) } else { distance }
    }

    pub fn paint(&self, painter: &Painter, fill: Color32, selected: bool) {
        let edge = if selected { Stroke::new(1.5, color::TEXT_STRONG) } else { Stroke::new(1.0, color::SHADE) };
        paint_bone_shape(painter, self.joint, self.tip, fill, edge);
        if self.is_target {
            let ticks = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT]
                .map(|arm| [TARGET_RADIUS, TARGET_RADIUS + 5.0].map(|radius| self.joint + arm * radius));
            for (width, tint) in [(4.5, color::SHADE), (2.0, color::IK_TARGET)] {
                painter.circle_stroke(self.joint, TARGET_RADIUS - width / 2.0, (width, tint));
                painter.extend(ticks.map(|tick| Shape::line_segment(tick, (width, tint))));
            }
        }
    }
}

/// To the nearest point between the two ends.
pub fn distance_to_line([from, to]: [Pos2; 2], point: Pos2) -> f32 {
    let along = to - from;
    let share = ((point - from).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
    point.distance(from + along * share)
}

pub fn paint_bone_shape(painter: &Painter, joint: Pos2, tip: Pos2, fill: Color32, edge: Stroke) {
    let along = tip - joint;
    if along.length() > 2.0 * JOINT_RADIUS {
        let half_width = (along.length() * 0.08).clamp(2.5, BONE_REACH);
        let shoulder = joint + along.normalized() * 2.0 * half_width;
        let side = along.normalized().rot90() * half_width;
        painter.add(Shape::convex_polygon(vec![joint, shoulder + side, tip, shoulder - side], fill, edge));
    }
    painter.circle(joint, JOINT_RADIUS, fill, edge);
}

/// A joint or a tip that can be grabbed.
pub fn paint_handle(painter: &Painter, at: Pos2, lit: bool) {
    let (radius, fill) = if lit { (6.0, color::ACCENT) } else { (3.5, color::POPUP) };
    painter.circle(at, radius, fill, (1.5, color::TEXT_STRONG));
}

/// A dashed line between two things that belong together and lie apart.
pub fn paint_link(painter: &Painter, from: Pos2, to: Pos2, tint: Color32) {
    if (END_REACH..LONGEST_DASHED).contains(&from.distance(to)) {
        painter.line_segment([from, to], (2.5, color::SHADE));
        painter.extend(Shape::dashed_line(&[from, to], (1.0, tint), 4.0, 4.0));
    }
}

pub fn bones<'a>(scene: &'a Scene, camera: &'a Camera) -> impl Iterator<Item = Bone> + 'a {
    let root = scene.rig().document().root();
    let posed = root.layers.iter().zip(scene.pose().nodes());
    let targets: BTreeSet<_> = ik::all(root).map(|(_, ik)| ik.target).collect();
    posed.filter(|(_, pose)| !pose.hidden).filter_map(move |(layer, pose)| {
        let is_target = targets.contains(&layer.id);
        let tip = pose.world.transform_point2(DVec2::new(layer.length.or(is_target.then_some(0.0))?, 0.0));
        Some(Bone {
            layer: layer.id,
            joint: camera.to_screen(pose.world.translation),
            tip: camera.to_screen(tip),
            is_target,
            colour: layer.bone_colour.map(color::of_user),
        })
    })
}

/// The bone on whose joint a picture sits. One with a place of its own, such as a hand on an arm, has none.
pub fn bone_under(symbol: &Symbol, picture: LayerId) -> Option<LayerId> {
    joint_under(picture, |layer| symbol.layer(layer))
}

fn joint_under<'a>(picture: LayerId, find: impl Fn(LayerId) -> Option<&'a Layer>) -> Option<LayerId> {
    let layer = find(picture)?;
    let is_on_joint = layer.length.is_none() && layer.setup.transform.position == DVec2::ZERO;
    layer.parent.filter(|&parent| is_on_joint && find(parent).is_some_and(|bone| bone.length.is_some()))
}

/// The nearest unlocked bone within reach of `point`.
pub fn bone_at(scene: &Scene, camera: &Camera, point: Pos2) -> Option<LayerId> {
    let near =
        bones(scene, camera).filter(|bone| bone.distance_to(point) <= BONE_REACH && scene.is_grabbable(bone.layer));
    near.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point))).map(|bone| bone.layer)
}

/// The unlocked bone whose tip is nearest to `point`, within reach. A selected bone comes first, since limbs that
/// are seen from the side lie on top of each other.
pub fn tip_at(scene: &Scene, camera: &Camera, selection: &Selection, point: Pos2) -> Option<LayerId> {
    let is_near = |bone: &Bone| bone.tip != bone.joint && bone.tip.distance(point) <= END_REACH;
    let near = bones(scene, camera).filter(|bone| is_near(bone) && scene.is_grabbable(bone.layer));
    let distance =
        |bone: &Bone| bone.tip.distance(point) - if selection.contains(bone.layer) { END_REACH } else { 0.0 };
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|bone| bone.layer)
}

pub fn paint_bones(painter: &Painter, scene: &Scene, camera: &Camera, selection: &Selection, hovered: Option<LayerId>) {
    let mut bones: Vec<_> = bones(scene, camera).collect();
    bones.sort_by_cached_key(|bone| (bone.is_target, selection.contains(bone.layer)));
    let find = |layer| bones.iter().find(|bone| bone.layer == layer);
    for (_, ik) in ik::all(scene.rig().document().root()) {
        if let Some((bone, target)) = find(ik.bone).zip(find(ik.target)) {
            paint_link(painter, bone.tip, target.joint, color::IK_TARGET);
        }
    }
    for bone in &bones {
        let selected = selection.contains(bone.layer);
        let fill = match bone.colour {
            colour if selected => colour.unwrap_or(color::ACCENT_BRIGHT),
            _ if hovered == Some(bone.layer) => color::TEXT_STRONG,
            Some(colour) => colour.gamma_multiply(RESTING_OPACITY),
            None => color::BONE,
        };
        bone.paint(painter, fill, selected);
    }
}

pub fn paint_outlines(
    painter: &Painter,
    scene: &Scene,
    camera: &Camera,
    selection: &Selection,
    hovered: Option<LayerId>,
) {
    let parts: Vec<_> = scene.pictures().parts().collect();
    // The parts of an instance are drawn one after another.
    for own in parts.chunk_by(|a, b| scene.layer_of(a.draw().node) == scene.layer_of(b.draw().node)) {
        let Some(layer) = own.first().and_then(|part| scene.layer_of(part.draw().node)) else { continue };
        let stroke =
            match joint_under(layer, |layer| Some(&*scene.rig().nodes().get(scene.rig().node_of(layer)?)?.layer)) {
                _ if selection.contains(layer) => Stroke::new(1.5, color::ACCENT_BRIGHT),
                Some(bone) if selection.contains(bone) => Stroke::new(1.0, color::ACCENT_BRIGHT.gamma_multiply(0.6)),
                bone if hovered.is_some_and(|lit| lit == layer || Some(lit) == bone) => {
                    Stroke::new(1.0, color::TEXT_SUBDUED)
                }
                _ => continue,
            };
        let corners = if let [part] = own { outline(part, camera) } else { instance_box(scene, layer, camera) };
        painter.add(Shape::closed_line(corners, stroke));
    }
}

/// One box round all that is seen of an instance, along its own axes.
fn instance_box(scene: &Scene, layer: LayerId, camera: &Camera) -> Vec<Pos2> {
    let world = scene.layer_pose(layer).map(|pose| pose.world).filter(|it| it.matrix2.determinant().is_normal());
    let (world, inverse) = (world.unwrap_or_default(), world.unwrap_or_default().inverse());
    let (parts, mut own) = (scene.draw_list().parts(), DrawList::default());
    parts.filter(|part| scene.layer_of(part.draw().node) == Some(layer)).for_each(|part| own.push_part(part));
    own.transform(inverse);
    let bounds = Bounds::around(own.parts().filter_map(|part| part.visible_box()).flatten());
    bounds
        .into_iter()
        .flat_map(Bounds::corners)
        .map(|corner| camera.to_screen(world.transform_point2(corner)))
        .collect()
}

/// An image's corners on the screen, or those of the box round a mesh.
pub fn outline(part: &Part, camera: &Camera) -> Vec<Pos2> {
    let corners: Vec<_> = part.points().map(|point| camera.to_screen(point)).collect();
    if !matches!(part.draw().geometry, Geometry::Mesh { .. }) {
        return corners;
    }
    let bounds = Rect::from_points(&corners);
    vec![bounds.left_top(), bounds.right_top(), bounds.right_bottom(), bounds.left_bottom()]
}

//! What is drawn over the picture: bones, and the outlines of selected layers.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use glam::DVec2;
use moorea_engine::unstable::{Constraint, ConstraintKind, Geometry, LayerId, Symbol};

use super::Camera;
use crate::state::{Scene, Selection};
use crate::theme::color;

/// How far from a bone a click still takes it, in points.
const BONE_REACH: f32 = 5.0;
const JOINT_RADIUS: f32 = 3.5;
const TARGET_RADIUS: f32 = 8.0;

/// A bone on the screen.
pub struct Bone {
    pub layer: LayerId,
    pub joint: Pos2,
    pub tip: Pos2,
    /// An IK constraint reaches for it.
    is_target: bool,
}

impl Bone {
    fn distance_to(&self, point: Pos2) -> f32 {
        let along = self.tip - self.joint;
        let fraction = ((point - self.joint).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
        let distance = point.distance(self.joint + along * fraction);
        // A target sits on the tip of the bone that reaches for it, and is the one to drag.
        if self.is_target { distance.min(point.distance(self.joint) - TARGET_RADIUS) } else { distance }
    }

    fn paint(&self, painter: &Painter, fill: Color32) {
        let edge = Stroke::new(1.0, color::SHADE);
        let along = self.tip - self.joint;
        if along.length() > 2.0 * JOINT_RADIUS {
            let half_width = (along.length() * 0.08).clamp(2.5, BONE_REACH);
            let shoulder = self.joint + along.normalized() * 2.0 * half_width;
            let side = along.normalized().rot90() * half_width;
            painter.add(Shape::convex_polygon(
                vec![self.joint, shoulder + side, self.tip, shoulder - side],
                fill,
                edge,
            ));
        }
        painter.circle(self.joint, JOINT_RADIUS, fill, edge);
        if self.is_target {
            painter.circle_stroke(self.joint, TARGET_RADIUS - 1.0, (3.5, color::SHADE));
            painter.circle_stroke(self.joint, TARGET_RADIUS, (1.5, color::IK_TARGET));
        }
    }
}

pub fn bones<'a>(scene: &'a Scene, camera: &'a Camera) -> impl Iterator<Item = Bone> + 'a {
    let root = scene.rig().document().root();
    let posed = root.layers.iter().zip(scene.pose().nodes());
    posed.filter(|(_, pose)| !pose.hidden).filter_map(|(layer, pose)| {
        let is_target =
            root.constraints.iter().any(|Constraint { kind: ConstraintKind::Ik(ik), .. }| ik.target == layer.id);
        let tip = pose.world.transform_point2(DVec2::new(layer.length.or(is_target.then_some(0.0))?, 0.0));
        Some(Bone {
            layer: layer.id,
            joint: camera.to_screen(pose.world.translation),
            tip: camera.to_screen(tip),
            is_target,
        })
    })
}

/// The bone on whose joint a picture sits. One with a place of its own, such as a hand on an arm, has none.
pub fn bone_under(symbol: &Symbol, picture: LayerId) -> Option<LayerId> {
    let layer = symbol.layer(picture)?;
    let is_on_joint = layer.length.is_none() && layer.setup.transform.position == DVec2::ZERO;
    layer.parent.filter(|&parent| is_on_joint && symbol.layer(parent).is_some_and(|bone| bone.length.is_some()))
}

/// The nearest unlocked bone within reach of `point`.
pub fn bone_at(scene: &Scene, camera: &Camera, point: Pos2) -> Option<LayerId> {
    let near =
        bones(scene, camera).filter(|bone| bone.distance_to(point) <= BONE_REACH && scene.is_grabbable(bone.layer));
    near.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point))).map(|bone| bone.layer)
}

pub fn paint_bones(painter: &Painter, scene: &Scene, camera: &Camera, selection: &Selection, hovered: Option<LayerId>) {
    for bone in bones(scene, camera) {
        let fill = match (selection.contains(bone.layer), hovered == Some(bone.layer)) {
            (true, _) => color::ACCENT_BRIGHT,
            (false, true) => color::TEXT_STRONG,
            (false, false) => color::BONE,
        };
        bone.paint(painter, fill);
    }
}

pub fn paint_outlines(
    painter: &Painter,
    scene: &Scene,
    camera: &Camera,
    selection: &Selection,
    hovered: Option<LayerId>,
) {
    for part in scene.draw_list().parts() {
        let Some(layer) = scene.layer_of(part.draw().node) else { continue };
        let stroke = match bone_under(scene.rig().document().root(), layer) {
            _ if selection.contains(layer) => Stroke::new(1.5, color::ACCENT_BRIGHT),
            Some(bone) if selection.contains(bone) => Stroke::new(1.0, color::ACCENT_BRIGHT.gamma_multiply(0.6)),
            bone if hovered.is_some_and(|lit| lit == layer || Some(lit) == bone) => {
                Stroke::new(1.0, color::TEXT_SUBDUED)
            }
            _ => continue,
        };
        let mut corners: Vec<_> = part.points().map(|point| camera.to_screen(point)).collect();
        if matches!(part.draw().geometry, Geometry::Mesh { .. }) {
            let bounds = Rect::from_points(&corners);
            corners = vec![bounds.left_top(), bounds.right_top(), bounds.right_bottom(), bounds.left_bottom()];
        }
        painter.add(Shape::closed_line(corners, stroke));
    }
}

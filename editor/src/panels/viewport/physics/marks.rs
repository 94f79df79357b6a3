//! What is drawn over the picture for physics: colliders, solid edges, starting velocities and springy bones.

use eframe::egui::{self, Color32, Painter, Pos2, Stroke, emath::Rot2};
use glam::DVec2;
use moorea_engine::unstable::{BodyKind, Constraint};

use crate::edit::arrange::Bounds;
use crate::edit::physics::shape::{Outlines, Shape, Solid};
use crate::panels::viewport::Camera;
use crate::state::{Editor, Scene, Tool};
use crate::theme::color;

/// A velocity's arrow is as long as the way that it covers in this time.
const ARROW_SECS: f64 = 0.25;
/// In points.
const COIL_WIDTH: f32 = 5.0;
const COIL_LENGTH: f32 = 22.0;

#[derive(Default)]
pub struct Marks {
    outlines: Outlines,
}

impl Marks {
    pub fn paint(&mut self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera) {
        let is_playing = editor.playback.is_playing();
        let tool_hides_bones = matches!(
            editor.view.tool,
            Tool::Mesh | Tool::Deform | Tool::HitArea | Tool::Rectangle | Tool::Ellipse | Tool::Text
        );
        if editor.view.show_bones && !is_playing && !tool_hides_bones {
            paint_coils(painter, scene, camera);
        }
        let has_bodies = editor.document().root().layers.iter().any(|layer| layer.body.is_some());
        if has_bodies && editor.view.show_colliders && (editor.view.preview_bodies || !is_playing) {
            paint_solid_edges(painter, editor, camera);
            for solid in self.outlines.solids(scene.rig(), scene.pose()) {
                paint_solid(painter, editor, scene, camera, &solid);
            }
        }
    }
}

fn paint_solid(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, solid: &Solid) {
    let Some(body) = &scene.rig().nodes()[solid.node].layer.body else { return };
    let tint = match body.kind {
        BodyKind::Dynamic => color::BODY_DYNAMIC,
        BodyKind::Fixed => color::BODY_FIXED,
        BodyKind::Keyed => color::BODY_KEYED,
    };
    let on_screen = |point: &DVec2| camera.to_screen(solid.document_from_body.transform_point2(*point));
    let middle = match &solid.shape {
        Shape::Polygon(corners) => {
            for stroke in outlined(tint) {
                painter.add(egui::Shape::closed_line(corners.iter().map(on_screen).collect(), stroke));
            }
            corners.iter().sum::<DVec2>() / corners.len() as f64
        }
        Shape::Circle { centre, radius } => {
            for stroke in outlined(tint) {
                painter.circle_stroke(on_screen(centre), (radius * camera.zoom()) as f32 - stroke.width / 2.0, stroke);
            }
            *centre
        }
    };
    let is_at_start = editor.action().is_none() || editor.playback.position() == 0.0;
    if body.kind == BodyKind::Dynamic && body.velocity != DVec2::ZERO && is_at_start {
        let tip = solid.document_from_body.transform_point2(middle) + body.velocity * ARROW_SECS;
        paint_arrow(painter, on_screen(&middle), camera.to_screen(tip), tint);
    }
}

fn paint_arrow(painter: &Painter, from: Pos2, tip: Pos2, tint: Color32) {
    let barb = |radians: f32| tip + Rot2::from_angle(radians) * (from - tip).normalized() * 9.0;
    for stroke in outlined(tint) {
        painter.extend([from, barb(0.45), barb(-0.45)].map(|end| egui::Shape::line_segment([end, tip], stroke)));
    }
}

/// They are in the coordinates of what is being edited, so in an open symbol they move and turn with its instance.
fn paint_solid_edges(painter: &Painter, editor: &Editor, camera: &Camera) {
    let (world, stage) = (&editor.document().physics, Bounds::of_stage(&editor.document().stage));
    let in_sight = camera.bounds_of(camera.area).union(stage);
    let paint =
        |ends: [DVec2; 2]| painter.line_segment(ends.map(|end| camera.to_screen(end)), (2.0, color::BODY_FIXED));
    if world.floor {
        let span = if world.walls { stage } else { in_sight };
        paint([span.min.x, span.max.x].map(|x| DVec2::new(x, stage.max.y)));
    }
    let bottom = if world.floor { stage.max.y } else { in_sight.max.y };
    for x in [stage.min.x, stage.max.x].into_iter().filter(|_| world.walls) {
        paint([in_sight.min.y, bottom].map(|y| DVec2::new(x, y)));
    }
}

/// A zigzag across the middle of each springy bone.
fn paint_coils(painter: &Painter, scene: &Scene, camera: &Camera) {
    let root = scene.rig().document().root();
    for &bone in root.constraints.iter().filter_map(Constraint::spring).flat_map(|spring| &spring.bones) {
        let Some(pose) = scene.layer_pose(bone).filter(|pose| !pose.hidden) else { continue };
        let length = root.layer(bone).and_then(|bone| bone.length).unwrap_or(0.0);
        let [joint, tip] = [0.0, length].map(|x| camera.to_screen(pose.world.transform_point2(DVec2::new(x, 0.0))));
        let along = (tip - joint).normalized() * COIL_LENGTH.min(joint.distance(tip) / 2.0);
        let across = along.rot90() * COIL_WIDTH / COIL_LENGTH;
        let zigzag = [(-0.5, 0.0), (-0.4, 1.0), (-0.2, -1.0), (0.0, 1.0), (0.2, -1.0), (0.4, 1.0), (0.5, 0.0)];
        let points = zigzag.map(|(x, y): (f32, f32)| joint.lerp(tip, 0.6) + along * x + across * y);
        for stroke in outlined(color::SPRING) {
            painter.extend(points.windows(2).map(|ends| egui::Shape::line_segment([ends[0], ends[1]], stroke)));
        }
    }
}

/// A line over a dark one, which shows on any picture.
fn outlined(tint: Color32) -> [Stroke; 2] {
    [Stroke::new(3.5, color::SHADE), Stroke::new(1.5, tint)]
}

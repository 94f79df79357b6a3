//! The motion path: where the selected layer's pivot is on each frame, with its position keys to drag.

use std::ops::RangeInclusive;
use std::sync::Arc;

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use glam::DVec2;
use moorea_engine::unstable::{ActionId, Channel, LayerId, Pose, Rig};

use super::Camera;
use super::snap::Snapper;
use super::tools::{Handle, Pointer, REACH, Travel};
use crate::edit::arrange::{Bounds, Placed};
use crate::edit::pose::{self, Target};
use crate::state::{Editor, Scene};
use crate::theme::color;

/// A long action's path is shown for between one and two times this many frames on each side of the playhead.
const WINDOW: u32 = 60;

/// A path that is smaller than this on the screen, in points, would only crowd the gizmo.
const SMALLEST: f64 = 24.0;

/// One frame of a path, in the document.
#[derive(Clone, Copy)]
struct Step {
    frame: u32,
    pivot: DVec2,
    /// A bone's.
    tip: DVec2,
    is_keyed: bool,
}

pub struct MotionPath {
    rig: Arc<Rig>,
    action: ActionId,
    layer: LayerId,
    frames: RangeInclusive<u32>,
    steps: Vec<Step>,
}

impl MotionPath {
    /// The path to show now, which is the `last` one while nothing that it depends on has changed.
    pub fn refreshed(last: Option<Self>, editor: &Editor, scene: &Scene) -> Option<Self> {
        let action = editor.action().filter(|_| editor.view.show_path && !editor.playback.is_playing())?;
        let layer = editor.selection.primary().filter(|&layer| scene.is_grabbable(layer))?;
        let block = editor.playback.frame().min(action.length) / WINDOW;
        let frames = block.saturating_sub(1) * WINDOW..=((block + 2) * WINDOW).min(action.length);
        let is_current = |path: &Self| {
            Arc::ptr_eq(&path.rig, scene.rig())
                && (path.action, path.layer) == (action.id, layer)
                && path.frames == frames
        };
        if let Some(last) = last.filter(is_current) {
            return Some(last);
        }
        // It takes a pose for each frame, so it is of the few layers that matter.
        let root = scene.rig().document().root();
        let rig = Rig::new(&super::movers::alone(root, root.action(action.id)?, layer)).ok()?;
        let (node, mut pose) = (rig.node_of(layer)?, Pose::new(&rig));
        let tip = DVec2::X * rig.nodes().get(node)?.layer.length.unwrap_or_default();
        let tracks = [Channel::X, Channel::Y].map(|channel| action.track(layer, channel));
        let step = |frame: u32| {
            pose.set(&rig, Some(action.id), frame.into());
            let world = pose.nodes().get(node)?.world;
            let is_keyed = tracks.iter().flatten().any(|track| track.key_at(frame.into()).is_some());
            Some(Step { frame, pivot: world.translation, tip: world.transform_point2(tip), is_keyed })
        };
        let steps = frames.clone().filter_map(step).collect();
        Some(Self { rig: Arc::clone(scene.rig()), action: action.id, layer, frames, steps })
    }

    /// None while the path is too small to tell them apart.
    fn keys(&self, camera: &Camera) -> impl Iterator<Item = &Step> {
        let is_shown = self.is_large(camera, |step| step.pivot);
        self.steps.iter().filter(move |step| is_shown && step.is_keyed)
    }

    fn is_large(&self, camera: &Camera, point: fn(&Step) -> DVec2) -> bool {
        let bounds = Bounds::around(self.steps.iter().map(point));
        bounds.is_some_and(|bounds| (bounds.max - bounds.min).max_element() * camera.zoom() >= SMALLEST)
    }

    /// The frame of the key under `point`. Those under the gizmo's `pivot` are left to the tool.
    pub fn key_at(&self, camera: &Camera, point: Pos2, pivot: Pos2) -> Option<u32> {
        let keys = self.keys(camera).map(|step| (step.frame, camera.to_screen(step.pivot)));
        let near = keys.filter(|(_, at)| at.distance(point) <= REACH && at.distance(pivot) > REACH);
        near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).map(|(frame, _)| frame)
    }

    pub fn paint(&self, painter: &Painter, camera: &Camera, lit: Option<u32>) {
        let trail = |point: fn(&Step) -> DVec2, tint| {
            if self.is_large(camera, point) {
                paint_trail(painter, self.steps.iter().map(|step| camera.to_screen(point(step))).collect(), tint);
            }
        };
        if self.steps.iter().any(|step| step.tip.distance(step.pivot) * camera.zoom() >= SMALLEST) {
            trail(|step| step.tip, color::ACCENT_BRIGHT);
        }
        trail(|step| step.pivot, color::PATH);
        for step in self.keys(camera) {
            let (radius, fill) =
                if lit == Some(step.frame) { (7.0, color::TEXT_STRONG) } else { (5.5, color::KEY_SELECTED) };
            let corners =
                [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|arm| camera.to_screen(step.pivot) + arm * radius);
            painter.add(Shape::convex_polygon(corners.to_vec(), fill, (1.0, color::PASTEBOARD)));
        }
    }

    /// Starts dragging the key at `frame` from a point of the document.
    pub fn grab(&self, editor: &Editor, scene: &Scene, frame: u32, pressed: DVec2) -> Option<KeyDrag> {
        let layer = scene.at(self.action, frame).placed(self.layer)?;
        let snapper = Snapper::new(editor, scene, layer.world.translation, None);
        let travel = Travel::new(pressed, DVec2::AXES, Handle::Free, snapper);
        Some(KeyDrag { action: self.action, frame, layer, travel })
    }
}

/// A line with a dot for each frame, whose spacing shows the speed.
fn paint_trail(painter: &Painter, mut points: Vec<Pos2>, tint: Color32) {
    points.dedup_by(|a, b| a.distance(*b) < 0.5);
    if points.len() < 2 {
        return;
    }
    // Segments, because a joined line throws spikes where the path doubles back.
    for stroke in [Stroke::new(3.0, color::SHADE), Stroke::new(1.0, tint)] {
        painter.extend(points.iter().zip(&points[1..]).map(|(from, to)| Shape::line_segment([*from, *to], stroke)));
    }
    painter.extend(points.iter().map(|&point| Shape::circle_filled(point, 1.8, tint)));
}

/// A position key, being dragged while the playhead stays where it is.
pub struct KeyDrag {
    action: ActionId,
    pub frame: u32,
    layer: Placed,
    pub travel: Travel,
}

impl KeyDrag {
    /// Follows the pointer. `None` once the drag has been cancelled.
    pub fn update(&mut self, editor: &mut Editor, pointer: Pointer) -> Option<()> {
        let moved = self.layer.moved(self.travel.follow(pointer));
        let numbers: Vec<_> =
            moved.iter().filter_map(|change| Some((change.channel, change.value.number()?))).collect();
        let target = Target::Key { action: self.action, frame: self.frame };
        editor.drag("Move path key", |document| pose::set_numbers(document, self.layer.id, target, &numbers))
    }
}

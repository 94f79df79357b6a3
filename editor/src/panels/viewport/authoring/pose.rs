//! The pose tool: it drags a chain of bones by its tip, or the target of a chain that has IK.

use eframe::egui::{CursorIcon, Modifiers, Painter, Pos2, Response, Ui};
use glam::DVec2;
use moorea_engine::unstable::{Channel, Layer, LayerId};

use super::Author;
use crate::command::Command;
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
use crate::edit::rig::{self, ik, reach};
use crate::panels::viewport::press;
use crate::panels::viewport::{Camera, overlay};
use crate::state::{Editor, Notice, Scene};
use crate::theme::{color, size};
use crate::widgets::{self, NumberField};

const LONGEST_CHAIN: f64 = 32.0;

#[derive(Default)]
pub struct PoseTool {
    drag: Option<Drag>,
}

/// What a press takes hold of.
enum Hold {
    /// An IK target, or something with no chain to bend.
    Moving(LayerId),
    /// From the base outward.
    Bending(Vec<LayerId>),
}

struct Drag {
    pressed: DVec2,
    /// The one that moves, or those that bend.
    layers: Vec<Placed>,
    bend: Option<Bend>,
}

struct Bend {
    /// The joints, and the point that follows the pointer.
    points: Vec<DVec2>,
    /// How far that point has gone round the base, in radians, summed so that it can pass half a turn.
    sweep: f64,
}

impl Author for PoseTool {
    fn hint(&self) -> &'static str {
        "Drag a bone or its image to bend the chain, or an IK target. Shift turns one bone, Ctrl moves it. Esc cancels."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.add_space(size::GAP_SMALL);
        ui.weak("Bend up to").on_hover_text("A chain also ends where it branches. Select bones to bend just those");
        ui.add_space(size::GAP_SMALL);
        let longest = &mut editor.view.rigging.longest_chain;
        let field = NumberField::new("Longest chain", *longest as f64).whole().per_point(0.1).width(72.0);
        if let Some(change) = field.unit(" bones").range(1.0..=LONGEST_CHAIN).show(ui) {
            *longest = change.value as usize;
        }
        widgets::divider(ui);
        Command::CreateIk.labelled_button(ui, editor);
        Command::KeepLevel.labelled_button(ui, editor);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(point) = press::clicked_at(stage) {
            match editor.posed_scene().ok().and_then(|scene| layer_at(editor, &scene, camera, point)) {
                Some(layer) => editor.selection.click(layer, keys.shift || keys.command),
                None => editor.selection.set_layers([]),
            }
        }
        if let Some(pressed) = press::drag_began_at(stage) {
            self.drag = Drag::begin(editor, camera, pressed, keys);
        }
        if let (Some(drag), Some(point)) = (&mut self.drag, pointer.latest_pos()) {
            ui.set_cursor_icon(CursorIcon::Grabbing);
            if editor.pose("Pose", true, &drag.follow(camera.to_document(point))).is_none() {
                self.drag = None;
            }
        }
        self.drag.take_if(|_| !pointer.primary_down());
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        if editor.playback.is_playing() {
            return;
        }
        let keys = painter.ctx().input(|input| input.modifiers);
        let lit = match (&self.drag, stage.hover_pos().and_then(|point| hold_at(editor, scene, camera, point, keys))) {
            (Some(drag), _) => drag.layers.iter().map(|layer| layer.id).collect(),
            (None, Some(hold)) => hold.layers(),
            (None, None) => Vec::new(),
        };
        if editor.view.show_bones {
            overlay::paint_bones(painter, scene, camera, &editor.selection, None);
        }
        for bone in overlay::bones(scene, camera).filter(|bone| lit.contains(&bone.layer)) {
            bone.paint(painter, color::TEXT_STRONG, false);
            if lit.last() == Some(&bone.layer) && !bone.is_target {
                overlay::paint_handle(painter, bone.tip, true);
            }
        }
    }
}

impl Hold {
    fn layers(&self) -> Vec<LayerId> {
        match self {
            Self::Moving(layer) => vec![*layer],
            Self::Bending(bones) => bones.clone(),
        }
    }
}

/// The target, tip or bone at a point, or else whatever poses the picture there.
fn layer_at(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) -> Option<LayerId> {
    let root = scene.rig().document().root();
    let is_target = |layer: &LayerId| ik::all(root).any(|(_, ik)| ik.target == *layer);
    let bone = overlay::bone_at(scene, camera, point);
    bone.filter(is_target).or_else(|| overlay::tip_at(scene, camera, &editor.selection, point)).or(bone).or_else(|| {
        let picture = root.layer(scene.picture_at(camera.to_document(point))?)?;
        let mut carriers = std::iter::once(picture.id).chain(root.ancestors(picture.id));
        let carrier = carriers.find(|layer| rig::is_bone(root, *layer) || is_target(layer));
        let poser = nearest_bound_bone(scene, camera, picture, point).or(carrier).unwrap_or(picture.id);
        scene.is_grabbable(poser).then_some(poser)
    })
}

fn nearest_bound_bone(scene: &Scene, camera: &Camera, picture: &Layer, point: Pos2) -> Option<LayerId> {
    let bound = overlay::bones(scene, camera).filter(|bone| rig::bound_bones(picture).any(|by| by == bone.layer));
    bound.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point))).map(|bone| bone.layer)
}

/// The target of the IK that turns a bone at the playhead.
fn target_of(editor: &Editor, bone: LayerId) -> Option<LayerId> {
    let weight = |id| editor.value(id, Channel::Weight).and_then(|value| value.number()).unwrap_or(0.0);
    let mut turning = ik::turning(editor.document().root(), bone);
    turning.find(|(constraint, _)| weight(constraint.id) > 0.0).map(|(_, ik)| ik.target)
}

fn hold_at(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Hold> {
    let root = editor.document().root();
    let layer = root.layer(layer_at(editor, scene, camera, point)?)?;
    // A level foot stands for the end of its leg.
    let leg = layer.parent.filter(|_| !layer.inherit.rotation && !keys.shift);
    let target = target_of(editor, layer.id).or_else(|| target_of(editor, leg?));
    let joint = camera.to_screen(scene.layer_pose(layer.id)?.world.translation);
    let is_root_joint = joint.distance(point) <= overlay::END_REACH
        && !root.ancestors(layer.id).any(|above| root.layer(above).is_some_and(has_length));
    let is_target = ik::all(root).any(|(_, ik)| ik.target == layer.id);
    Some(match target {
        _ if keys.command || is_root_joint => Hold::Moving(layer.id),
        Some(target) => Hold::Moving(target),
        None if !has_length(layer) || (is_target && !keys.shift) => Hold::Moving(layer.id),
        None if keys.shift => Hold::Bending(vec![layer.id]),
        None => Hold::Bending(chain_to(editor, scene, layer)),
    })
}

fn has_length(layer: &Layer) -> bool {
    layer.length.is_some_and(|length| length != 0.0)
}

/// The bones that bend when `last` is dragged: the selected ones above it, or else those up to the next branch.
fn chain_to(editor: &Editor, scene: &Scene, last: &Layer) -> Vec<LayerId> {
    let (root, selection) = (editor.document().root(), &editor.selection);
    let is_chosen = selection.contains(last.id) && last.parent.is_some_and(|parent| selection.contains(parent));
    let branches =
        |bone| root.layers.iter().filter(|child| child.parent == Some(bone) && has_length(child)).count() > 1;
    let joins = |bone: &&Layer| {
        let is_free = has_length(bone) && scene.is_grabbable(bone.id) && target_of(editor, bone.id).is_none();
        is_free && if is_chosen { selection.contains(bone.id) } else { !branches(bone.id) }
    };
    let above = |bone: &&Layer| root.layer(bone.parent.filter(|_| bone.inherit.rotation)?).filter(joins);
    let most = if is_chosen { usize::MAX } else { editor.view.rigging.longest_chain };
    let mut chain: Vec<_> = std::iter::successors(Some(last), above).take(most).map(|bone| bone.id).collect();
    chain.reverse();
    chain
}

impl Drag {
    fn begin(editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Self> {
        editor.playback.pause();
        let (scene, pressed) = (editor.posed_scene().ok()?, camera.to_document(point));
        let hold = hold_at(editor, &scene, camera, point, keys)?;
        let layers: Vec<_> = hold.layers().into_iter().filter_map(|layer| scene.placed(layer)).collect();
        let last = layers.last()?.id;
        if !scene.is_grabbable(last) {
            editor.notice = Some(Notice::Problem("The IK target of this bone is locked or hidden".to_owned()));
            return None;
        }
        if !editor.selection.contains(last) {
            editor.selection.set_layers([last]);
        }
        // One bone points at the pointer, wherever it is held.
        let end = if layers.len() == 1 { pressed } else { scene.tip(last)? };
        let points = layers.iter().map(|layer| layer.world.translation).chain([end]).collect();
        Some(Self { pressed, layers, bend: matches!(hold, Hold::Bending(_)).then_some(Bend { points, sweep: 0.0 }) })
    }

    fn follow(&mut self, pointer: DVec2) -> Vec<Change> {
        let offset = pointer - self.pressed;
        let Some(Bend { points, sweep }) = &mut self.bend else {
            return self.layers.iter().flat_map(|layer| layer.moved(offset)).collect();
        };
        let [base, .., end] = points[..] else { return Vec::new() };
        let (last_arm, arm) = (DVec2::from_angle(*sweep).rotate(end - base), end + offset - base);
        *sweep += last_arm.perp_dot(arm).atan2(last_arm.dot(arm) + 0.0);
        let turned = |(layer, radians): (&Placed, f64)| {
            let degrees = radians.to_degrees() * if layer.is_mirrored() { -1.0 } else { 1.0 };
            layer.change_by(Channel::Rotation, layer.values.transform.rotation, degrees, 2)
        };
        self.layers.iter().zip(reach::turns(points, *sweep, arm.length())).map(turned).collect()
    }
}

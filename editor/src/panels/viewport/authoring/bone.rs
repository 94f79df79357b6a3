//! The bone tool: it draws new bones, and moves the joints of those that are there.

use eframe::egui::{CursorIcon, Modifiers, Painter, Pos2, Response, Ui};
use glam::DVec2;
use moorea_engine::DrawList;
use moorea_engine::unstable::LayerId;

use super::{Author, bone_picture};
use crate::command::{Command, in_local_keys};
use crate::edit::rig::bones::{self, NewBone};
use crate::edit::rig::is_bone;
use crate::edit::rig::joints::{self, Grip};
use crate::panels::viewport::overlay::{self, Bone};
use crate::panels::viewport::press;
use crate::panels::viewport::snap::PointSnapper;
use crate::panels::viewport::{Camera, notes};
use crate::state::{Editor, Mode, Notice, Scene, Tool};
use crate::theme::{color, icon, size};
use crate::widgets;

/// A shorter drag, in points, was a slip of the hand.
const SHORTEST: f32 = 8.0;
const SNAP_RADIANS: f64 = 15_f64.to_radians();

#[derive(Default)]
pub struct BoneTool {
    gesture: Option<Gesture>,
    /// As things stood when the gesture began.
    snapper: Option<PointSnapper>,
}

enum Gesture {
    Drawing(NewBone),
    /// `held` is where the joint or tip that moves was.
    Adjusting {
        bone: LayerId,
        grip: Grip,
        pressed: DVec2,
        held: DVec2,
    },
}

impl Author for BoneTool {
    fn hint(&self) -> &'static str {
        "Drag to draw a child of the selected bone; Esc starts a new chain. Shift snaps to 15°, Alt attaches no image, \
         Ctrl+drag moves a joint or tip."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        // Bones are made in the setup pose only.
        if editor.mode() == Mode::Animate {
            editor.view.tool = Tool::Pose;
            ui.request_repaint();
        }
        let (ctrl, options) = (ui.input(|input| input.modifiers.command), &mut editor.view.rigging);
        let modes = [
            (false, icon::PENCIL_SIMPLE, "Draw", "Drag to draw a bone"),
            (true, icon::ARROWS_OUT_CARDINAL, "Adjust", "Drag a joint, a tip or a whole bone (hold Ctrl)"),
        ];
        for (adjusts, icon, label, tooltip) in modes {
            let is_on = adjusts == (options.adjusts || ctrl);
            if widgets::toggle_button(ui, icon, label, is_on).on_hover_text(in_local_keys(ui, tooltip)).clicked() {
                options.adjusts = adjusts;
            }
        }
        widgets::divider(ui);
        if options.adjusts || ctrl {
            ui.checkbox(&mut options.carry.children, "Move children").on_hover_text("Child bones go with the bone");
            ui.add_space(size::GAP);
            ui.checkbox(&mut options.carry.images, "Move images").on_hover_text("Images and meshes go with the bone");
        } else {
            let tooltip = "Hang the image under a new bone from it (Alt does the opposite)";
            ui.checkbox(&mut options.attaches, "Attach image").on_hover_text(in_local_keys(ui, tooltip));
        }
        widgets::divider(ui);
        Command::AttachToBone.labelled_button(ui, editor);
        Command::CreateIk.labelled_button(ui, editor);
        Command::MirrorLimb.labelled_button(ui, editor);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let Some(scene) = editor.posed_scene().ok().filter(|_| editor.mode() == Mode::Setup) else { return };
        if stage.hovered() && !is_adjusting(editor, keys) {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        if let Some(point) = press::clicked_at(stage) {
            click(editor, &scene, camera, point, keys);
        }
        if let Some(pressed) = press::drag_began_at(stage) {
            self.snapper = Some(PointSnapper::new(editor, &scene, camera));
            self.gesture = Gesture::begin(editor, &scene, camera, pressed, keys);
        }
        if let (Some(gesture), Some(snapper), Some(point)) = (&mut self.gesture, &self.snapper, pointer.latest_pos())
            && gesture.follow(editor, &scene, snapper, camera.to_document(point), keys).is_none()
        {
            self.gesture = None;
        }
        if let Some(Gesture::Drawing(new)) = self.gesture.take_if(|_| !pointer.primary_down())
            && camera.to_screen(new.joint).distance(camera.to_screen(new.tip)) >= SHORTEST
        {
            editor.add_layers("Create bone", |document| Ok(vec![bones::add(document, new)?]));
        }
    }

    fn picture(&self, scene: &Scene) -> Option<DrawList> {
        let Some(Gesture::Drawing(new)) = self.gesture else { return None };
        Some(bone_picture::lit(scene, new.picture?))
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        let keys = painter.ctx().input(|input| input.modifiers);
        let pointer = stage.hover_pos().filter(|_| self.gesture.is_none());
        if let Some(Gesture::Drawing(NewBone { picture: Some(picture), .. })) = self.gesture {
            bone_picture::paint_outline(painter, scene, camera, picture);
        }
        let hovered = pointer.and_then(|point| overlay::bone_at(scene, camera, point));
        overlay::paint_outlines(painter, scene, camera, &editor.selection, None);
        overlay::paint_bones(painter, scene, camera, &editor.selection, hovered);
        match (&self.gesture, pointer) {
            (Some(Gesture::Drawing(new)), _) => paint_new(painter, scene, camera, new),
            (None, _) if is_adjusting(editor, keys) => paint_grips(painter, editor, scene, camera, pointer),
            (None, Some(point)) => paint_start(painter, editor, scene, camera, point),
            _ => {}
        }
    }
}

fn is_adjusting(editor: &Editor, keys: Modifiers) -> bool {
    editor.view.rigging.adjusts || keys.command
}

/// A plain click selects a bone or nothing. With Shift it also takes pictures, to be attached.
fn click(editor: &mut Editor, scene: &Scene, camera: &Camera, point: Pos2, keys: Modifiers) {
    let toggle = keys.shift || keys.command;
    let picture = || scene.picture_at(camera.to_document(point)).filter(|_| toggle);
    match overlay::bone_at(scene, camera, point).or_else(picture) {
        Some(layer) => editor.selection.click(layer, toggle),
        None if toggle => {}
        None => editor.selection.set_layers([]),
    }
}

/// The parent and the joint of a bone that starts at `point`: the tip that is there, or else the selected bone.
fn start_at(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) -> (Option<LayerId>, DVec2) {
    match overlay::tip_at(scene, camera, &editor.selection, point).and_then(|bone| Some((bone, scene.tip(bone)?))) {
        Some((bone, tip)) => (Some(bone), tip),
        None => {
            let selected = editor.selection.primary().filter(|&layer| is_bone(editor.document().root(), layer));
            (selected, PointSnapper::new(editor, scene, camera).snap(camera.to_document(point)))
        }
    }
}

/// A joint comes before a tip, and the selected bone's before another's.
fn grip_at(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) -> Option<(LayerId, Grip)> {
    let is_near = |bone: &Bone| bone.joint.distance(point) <= overlay::END_REACH && scene.is_grabbable(bone.layer);
    let rank = |bone: &Bone| (!editor.selection.contains(bone.layer), (bone.joint.distance(point) * 16.0) as u32);
    // A target follows the tip that it sits on, which is the thing to adjust.
    let joint = overlay::bones(scene, camera).filter(|bone| !bone.is_target && is_near(bone)).min_by_key(rank);
    let tip = || overlay::tip_at(scene, camera, &editor.selection, point).map(|bone| (bone, Grip::Tip));
    let whole = || overlay::bone_at(scene, camera, point).map(|bone| (bone, Grip::Whole));
    joint.map(|bone| (bone.layer, Grip::Joint)).or_else(tip).or_else(whole)
}

impl Gesture {
    fn begin(editor: &mut Editor, scene: &Scene, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Self> {
        if is_adjusting(editor, keys) {
            let (bone, grip) = grip_at(editor, scene, camera, point)?;
            editor.selection.set_layers([bone]);
            let held = if grip == Grip::Tip { scene.tip(bone)? } else { scene.layer_pose(bone)?.world.translation };
            return Some(Self::Adjusting { bone, grip, pressed: camera.to_document(point), held });
        }
        let (parent, joint) = start_at(editor, scene, camera, point);
        Some(Self::Drawing(NewBone { parent, joint, tip: joint, picture: None }))
    }

    /// `None` once the drag has been cancelled or refused.
    fn follow(
        &mut self,
        editor: &mut Editor,
        scene: &Scene,
        snapper: &PointSnapper,
        pointer: DVec2,
        keys: Modifiers,
    ) -> Option<()> {
        let options = editor.view.rigging;
        match self {
            Self::Drawing(new) => {
                let along = pointer - new.joint;
                let snapped = DVec2::from_angle((along.to_angle() / SNAP_RADIANS).round() * SNAP_RADIANS);
                new.tip = if keys.shift { new.joint + snapped * along.length() } else { snapper.snap(pointer) };
                new.picture = (options.attaches != keys.alt).then(|| bone_picture::under(scene, new)).flatten();
                editor.hold_gesture().then_some(())
            }
            Self::Adjusting { bone, grip, pressed, held } => {
                let offset = snapper.snap(*held + (pointer - *pressed)) - *held;
                let moved =
                    editor.drag("Adjust bone", |document| joints::drag(document, *bone, *grip, offset, options.carry));
                moved?.map_err(|reason| editor.notice = Some(Notice::Problem(reason))).ok()
            }
        }
    }
}

fn paint_new(painter: &Painter, scene: &Scene, camera: &Camera, new: &NewBone) {
    let (joint, tip) = (camera.to_screen(new.joint), camera.to_screen(new.tip));
    if let Some(parent_tip) = new.parent.and_then(|parent| scene.tip(parent)) {
        overlay::paint_link(painter, camera.to_screen(parent_tip), joint, color::TEXT_STRONG);
    }
    overlay::paint_bone_shape(painter, joint, tip, color::ACCENT_BRIGHT, (1.5, color::TEXT_STRONG).into());
    let text = match new.picture.and_then(|picture| scene.rig().document().root().layer(picture)) {
        Some(picture) => format!("Attach “{}”", picture.name),
        None => format!("{:.0} px", new.joint.distance(new.tip)),
    };
    notes::paint_beside_pointer(painter, tip, &text);
}

/// Shows which bone a drag from `point` would hang from.
fn paint_start(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) {
    let (parent, joint) = start_at(editor, scene, camera, point);
    match parent.and_then(|parent| scene.tip(parent)) {
        Some(tip) if tip == joint => overlay::paint_handle(painter, camera.to_screen(tip), true),
        Some(tip) => overlay::paint_link(painter, camera.to_screen(tip), point, color::TEXT),
        None => {}
    }
}

fn paint_grips(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, pointer: Option<Pos2>) {
    let lit = pointer.and_then(|point| grip_at(editor, scene, camera, point));
    for bone in overlay::bones(scene, camera).filter(|bone| !bone.is_target && scene.is_grabbable(bone.layer)) {
        overlay::paint_handle(painter, bone.tip, lit == Some((bone.layer, Grip::Tip)));
        overlay::paint_handle(painter, bone.joint, lit == Some((bone.layer, Grip::Joint)));
    }
}

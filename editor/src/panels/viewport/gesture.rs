//! What a click or a drag on the stage does.

use eframe::egui::{Modifiers, Painter, Pos2, Rect};
use glam::DVec2;
use moorea_engine::unstable::{Channel, LayerId, Value};

use super::path::{KeyDrag, MotionPath};
use super::picking::{Hit, Picker};
use super::tools::{Drag, Gizmo, Grab, Handle, Pointer};
use super::{Camera, notes};
use crate::edit::layers::name_of;
use crate::state::{Editor, Notice, Tool};

use crate::widgets::paint_selection_box;

/// A drag in progress.
pub enum Gesture {
    Tool(Drag),
    PathKey(Box<KeyDrag>),
    /// Box selection from a point of the document, adding to the layers that are `kept`.
    Box {
        from: DVec2,
        kept: Vec<LayerId>,
    },
}

fn hit(editor: &Editor, camera: &Camera, path: Option<&MotionPath>, point: Pos2, keys: Modifiers) -> Option<Hit> {
    Some(Picker { editor, scene: &*editor.posed_scene().ok()?, camera, path }.hit(point, keys.alt))
}

pub fn click(editor: &mut Editor, camera: &Camera, path: Option<&MotionPath>, point: Pos2, keys: Modifiers) {
    let toggle = keys.shift || keys.command;
    match hit(editor, camera, path, point, keys) {
        Some(Hit { path_key: Some(frame), .. }) => editor.playback.seek(frame),
        Some(Hit { layer: Some(layer), .. }) => editor.selection.click(layer, toggle),
        Some(Hit { handle: None, .. }) if !toggle => editor.selection.set_layers([]),
        _ => {}
    }
}

/// Selects the layer that a context menu is opened on, unless the selection has it.
pub fn select_for_menu(editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) {
    let layer = hit(editor, camera, None, point, keys).and_then(|hit| hit.layer);
    if let Some(layer) = layer.filter(|&layer| !editor.selection.contains(layer)) {
        editor.selection.set_layers([layer]);
    }
}

impl Gesture {
    /// A drag takes a key of the path, a handle, or the layer under it. On nothing, or with Ctrl, it draws a box.
    pub fn begin(
        editor: &mut Editor,
        camera: &Camera,
        path: Option<&MotionPath>,
        point: Pos2,
        keys: Modifiers,
    ) -> Option<Self> {
        editor.playback.pause();
        let (scene, pressed) = (editor.posed_scene().ok()?, camera.to_document(point));
        let Hit { path_key, handle, layer } = hit(editor, camera, path, point, keys)?;
        if let Some((path, frame)) = path.zip(path_key) {
            return path.grab(editor, &scene, frame, pressed).map(Box::new).map(Self::PathKey);
        }
        match (handle, layer.filter(|_| !keys.command)) {
            (Some(_), _) => {}
            (None, Some(layer)) if editor.selection.contains(layer) => editor.selection.add(layer),
            (None, Some(layer)) => editor.selection.set_layers([layer]),
            (None, None) => {
                let kept = if keys.shift { editor.selection.layers().to_vec() } else { Vec::new() };
                return Some(Self::Box { from: pressed, kept });
            }
        }
        let gizmo = &Gizmo::of_selection(editor, &scene, camera)?;
        let grab = Grab { editor, scene: &scene, gizmo, handle: handle.unwrap_or(Handle::Free), pressed };
        let drag = refuse_if_held(editor, gizmo.layer).and(refuse_if_bound(editor)).and_then(|()| Drag::begin(&grab));
        drag.map_err(|reason| editor.notice = Some(Notice::Problem(reason))).ok().map(Self::Tool)
    }

    /// Follows the pointer. `None` once the drag has been cancelled.
    pub fn update(&mut self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<()> {
        let snapping = editor.view.snap != keys.command;
        let pointer = Pointer { at: camera.to_document(point), constrained: keys.shift, snapping, zoom: camera.zoom() };
        match self {
            Self::Tool(drag) => drag.update(editor, pointer),
            Self::PathKey(drag) => drag.update(editor, pointer),
            Self::Box { from, kept } => {
                editor.hold_gesture().then_some(())?;
                editor.selection.set_layers([]);
                let scene = editor.posed_scene().ok()?;
                let rect = Rect::from_two_pos(camera.to_screen(*from), point);
                let touched = Picker { editor, scene: &scene, camera, path: None }.touched_by(rect);
                kept.iter().chain(&touched).for_each(|&layer| editor.selection.add(layer));
                Some(())
            }
        }
    }

    /// What it holds, to be lit.
    pub fn held(&self) -> Hit {
        match self {
            Self::Tool(drag) => Hit { handle: Some(drag.handle), ..Hit::default() },
            Self::PathKey(drag) => Hit { path_key: Some(drag.frame), ..Hit::default() },
            Self::Box { .. } => Hit::default(),
        }
    }

    pub fn paint(&self, painter: &Painter, camera: &Camera, pointer: Pos2) {
        let (guides, readout) = match self {
            Self::Tool(drag) => (drag.motion.guides(), drag.motion.readout()),
            Self::PathKey(drag) => (drag.travel.guides, format!("Frame {}   {}", drag.frame, drag.travel.readout())),
            Self::Box { from, .. } => {
                return paint_selection_box(painter, Rect::from_two_pos(camera.to_screen(*from), pointer));
            }
        };
        guides.paint(painter, camera);
        notes::paint_beside_pointer(painter, pointer, &readout);
    }
}

/// Dragging a bound mesh's own layer would set keys and show nothing.
fn refuse_if_bound(editor: &Editor) -> Result<(), String> {
    let (root, &[id]) = (editor.document().root(), editor.selection.layers()) else { return Ok(()) };
    let is_bound = editor.posed_mesh().is_some_and(|posed| posed.mesh.skinning.is_some());
    let carries_nothing = root.layers.iter().all(|layer| layer.parent != Some(id));
    match root.layer(id).filter(|layer| is_bound && carries_nothing && layer.length.is_none()) {
        Some(layer) => Err(format!("Bones move the mesh of “{}”. Drag them, or unbind it.", layer.name)),
        None => Ok(()),
    }
}

/// Turning a bone that IK holds at full weight would set keys and show nothing.
fn refuse_if_held(editor: &Editor, bone: LayerId) -> Result<(), String> {
    let root = editor.document().root();
    let name = |layer| name_of(root, layer);
    for constraint in root.constraints.iter().filter(|_| editor.view.tool == Tool::Rotate) {
        let Some(ik) = constraint.ik() else { continue };
        let turns_it = constraint.turned_layers(root).contains(&bone);
        if turns_it && editor.value(constraint.id, Channel::Weight) == Some(Value::Number(1.0)) {
            return Err(format!(
                "IK turns “{}”. Move its target, “{}”, or lower the weight.",
                name(bone),
                name(ik.target)
            ));
        }
    }
    Ok(())
}

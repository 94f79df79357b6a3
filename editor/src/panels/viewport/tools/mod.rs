//! The tools that drag layers. Each has a gizmo to grab and a [`Motion`] that turns the pointer into numbers.
//!
//! A tool is idle until a press becomes a [`Drag`], which lasts until the release or Esc and is one undo step.

mod gizmo;
mod rotate;
mod scale;
mod translate;

use eframe::egui::{Painter, Pos2};
use glam::{DMat2, DVec2};
use moorea_engine::unstable::{Channel, LayerId, Properties};

pub use self::gizmo::{Gizmo, Handle};
use crate::edit::pose;
use crate::state::{Editor, Scene, Tool};

/// What one kind of tool is.
pub trait Behaviour {
    /// The name of its undo step.
    fn step_name(&self) -> &'static str;
    /// For the status bar.
    fn hint(&self) -> &'static str;
    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle>;
    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>);
    /// Starts a drag from `pressed`, a point of the document.
    fn grab(&self, gizmo: &Gizmo, handle: Handle, pressed: DVec2) -> Box<dyn Motion>;
}

/// The state of one drag.
pub trait Motion {
    /// Follows the pointer to a point of the document. `constrained` is Shift.
    fn follow(&mut self, pointer: DVec2, constrained: bool);
    /// The numbers that a layer has now.
    fn numbers(&self, layer: &Grabbed) -> Vec<(Channel, f64)>;
}

pub fn behaviour(tool: Tool) -> &'static dyn Behaviour {
    match tool {
        Tool::Move | Tool::Skew | Tool::Pivot => &translate::Translate,
        Tool::Rotate => &rotate::Rotate,
        Tool::Scale => &scale::Scale,
    }
}

/// A layer as it was when the drag began.
pub struct Grabbed {
    id: LayerId,
    start: Properties,
    /// Takes a movement in the document to one of the layer's position.
    parent_from_document: DMat2,
    /// Whether its parents mirror it, so that its angles run the other way.
    mirrored: bool,
}

impl Grabbed {
    fn new(scene: &Scene, id: LayerId) -> Option<Self> {
        let (node, posed) = (scene.rig().node_of(id)?, scene.layer_pose(id)?);
        let follows_parent = scene.rig().document().root().layer(id)?.inherit.position;
        let parent =
            if follows_parent { scene.pose().parent_world(scene.rig(), node).matrix2 } else { DMat2::IDENTITY };
        Some(Self {
            id,
            start: posed.local,
            // A parent scaled to nothing leaves no way to move.
            parent_from_document: if parent.determinant().is_normal() { parent.inverse() } else { DMat2::ZERO },
            mirrored: posed.world.matrix2.determinant() * posed.local.transform.matrix().matrix2.determinant() < 0.0,
        })
    }
}

/// The selected layers, being dragged.
pub struct Drag {
    pub handle: Handle,
    step_name: &'static str,
    layers: Vec<Grabbed>,
    motion: Box<dyn Motion>,
}

impl Drag {
    /// `None` when nothing selected can be dragged.
    pub fn begin(editor: &Editor, scene: &Scene, gizmo: &Gizmo, handle: Handle, pressed: DVec2) -> Option<Self> {
        let chosen = editor.selection.outermost(editor.document().root()).filter(|&layer| scene.is_grabbable(layer));
        let layers: Vec<_> = chosen.filter_map(|layer| Grabbed::new(scene, layer)).collect();
        let tool = behaviour(editor.view.tool);
        let motion = tool.grab(gizmo, handle, pressed);
        (!layers.is_empty()).then(|| Self { handle, step_name: tool.step_name(), layers, motion })
    }

    /// Follows the pointer. `None` once the drag has been cancelled.
    pub fn update(&mut self, editor: &mut Editor, pointer: DVec2, constrained: bool) -> Option<()> {
        self.motion.follow(pointer, constrained);
        let target = editor.target();
        editor.drag(self.step_name, |document| {
            for layer in &self.layers {
                pose::set_numbers(document, layer.id, target, &self.motion.numbers(layer));
            }
        })
    }
}

/// `start` changed by `change`, rounded so that files hold short numbers. No change keeps it exactly.
fn nudged(start: f64, change: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    if (change * unit).abs() < 0.5 { start } else { ((start + change) * unit).round() / unit }
}

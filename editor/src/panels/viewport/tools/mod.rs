//! The tools that drag layers. Each has a gizmo to grab and a [`Motion`] that turns the pointer into values.
//!
//! A tool is idle until a press becomes a [`Drag`], which lasts until the release or Esc and is one undo step.

mod gizmo;
mod pivot;
mod rotate;
mod scale;
mod skew;
mod translate;

use eframe::egui::{Painter, Pos2};
use glam::DVec2;

pub use self::gizmo::{Gizmo, Handle, REACH};
pub use self::translate::Travel;
use super::snap::Guides;
use crate::edit::arrange::Placed;
use crate::edit::pose::Change;
use crate::state::{Editor, Scene, Tool};

/// What one kind of tool is.
pub trait Behaviour {
    /// The name of its undo step.
    fn step_name(&self) -> &'static str;
    /// For the status bar.
    fn hint(&self) -> &'static str;
    fn handle_at(&self, gizmo: &Gizmo, pointer: Pos2) -> Option<Handle>;
    fn paint(&self, painter: &Painter, gizmo: &Gizmo, lit: Option<Handle>);
    /// Starts a drag, or says why there can be none.
    fn grab(&self, grab: &Grab) -> Result<Box<dyn Motion>, String>;
}

/// How things stand when a drag begins.
pub struct Grab<'a> {
    pub editor: &'a Editor,
    pub scene: &'a Scene,
    pub gizmo: &'a Gizmo,
    pub handle: Handle,
    /// In the document.
    pub pressed: DVec2,
}

impl Grab<'_> {
    fn layers(&self) -> Vec<Placed> {
        self.editor.movable(self.scene)
    }
}

/// The pointer during a drag.
#[derive(Clone, Copy)]
pub struct Pointer {
    /// In the document.
    pub at: DVec2,
    /// Shift is down.
    pub constrained: bool,
    pub snapping: bool,
    /// Screen points to a document pixel.
    pub zoom: f64,
}

/// The state of one drag.
pub trait Motion {
    /// The values that the layers have with the pointer there.
    fn follow(&mut self, pointer: Pointer) -> Vec<Change>;
    /// How far the drag has come, to show beside the pointer.
    fn readout(&self) -> String;
    fn guides(&self) -> Guides {
        Guides::default()
    }
}

/// A tool with no gizmo of its own moves layers, if it leaves a drag to the viewport.
pub fn behaviour(tool: Tool) -> &'static dyn Behaviour {
    match tool {
        Tool::Rotate => &rotate::Rotate,
        Tool::Scale => &scale::Scale,
        Tool::Skew => &skew::Skew,
        Tool::Pivot => &pivot::Pivot,
        _ => &translate::Translate,
    }
}

/// The selected layers, being dragged.
pub struct Drag {
    pub handle: Handle,
    pub motion: Box<dyn Motion>,
    step_name: &'static str,
}

impl Drag {
    pub fn begin(grab: &Grab) -> Result<Self, String> {
        let tool = behaviour(grab.editor.view.tool);
        Ok(Self { handle: grab.handle, step_name: tool.step_name(), motion: tool.grab(grab)? })
    }

    /// Follows the pointer. `None` once the drag has been cancelled.
    pub fn update(&mut self, editor: &mut Editor, pointer: Pointer) -> Option<()> {
        editor.pose(self.step_name, true, &self.motion.follow(pointer))
    }
}

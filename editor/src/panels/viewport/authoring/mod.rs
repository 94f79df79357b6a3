//! The tools that make things. Each takes over the pointer and the overlay, where those in `tools` lend a gizmo.

mod bone;
mod bone_picture;
mod hit_area;
mod mesh;
mod pose;
mod shape;
mod text;
mod try_buttons;

use std::rc::Rc;

use eframe::egui::{Painter, Response, Ui};
use moorea_engine::DrawList;

pub use self::mesh::density_field;
pub use self::text::open_art_at;
use super::Camera;
use crate::state::{Editor, Scene, Tool};

/// One such tool. It is made when the tool is chosen, and dropped when another is.
pub trait Author {
    /// For the status bar.
    fn hint(&self) -> &'static str;
    /// Its settings, in a bar above the stage.
    fn options(&mut self, ui: &mut Ui, editor: &mut Editor);
    /// Handles this frame's input. The viewport keeps the wheel and the other buttons, to pan and zoom.
    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response);
    /// What to show in place of the editor's scene.
    fn scene(&self, _editor: &Editor) -> Option<Rc<Scene>> {
        None
    }
    /// What to draw in place of the scene's own picture.
    fn picture(&self, _scene: &Scene) -> Option<DrawList> {
        None
    }
    /// Draws over the picture.
    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response);
}

/// `None` for a tool with a gizmo.
pub fn author(tool: Tool) -> Option<Box<dyn Author>> {
    match tool {
        Tool::Rectangle => Some(Box::new(shape::ShapeTool::rectangle())),
        Tool::Ellipse => Some(Box::new(shape::ShapeTool::ellipse())),
        Tool::Text => Some(Box::new(text::TextTool::default())),
        Tool::HitArea => Some(Box::<hit_area::HitAreaTool>::default()),
        Tool::TryButtons => Some(Box::<try_buttons::TryButtonsTool>::default()),
        Tool::Move | Tool::Rotate | Tool::Scale | Tool::Skew | Tool::Pivot => None,
        Tool::Bone => Some(Box::<bone::BoneTool>::default()),
        Tool::Pose => Some(Box::<pose::PoseTool>::default()),
        Tool::Mesh => Some(Box::<mesh::MeshTool>::default()),
        Tool::Weights => Some(Box::<mesh::WeightsTool>::default()),
        Tool::Deform => Some(Box::<mesh::DeformTool>::default()),
    }
}

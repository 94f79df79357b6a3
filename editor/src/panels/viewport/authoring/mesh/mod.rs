//! The Mesh, Weights and Deform tools, and what they share.

mod deform;
mod picking;
mod shape;
mod trial;
mod weights;
mod wire;

use eframe::egui::{Painter, Pos2, Response, Ui};
use moorea_engine::unstable::LayerId;

pub use self::deform::DeformTool;
pub use self::shape::MeshTool;
pub use self::weights::WeightsTool;
use crate::command::in_local_keys;
use crate::panels::viewport::press::{clicked_at, drag_began_at};
use crate::panels::viewport::{Camera, overlay};
use crate::state::{Editor, Scene};
use crate::theme::{Icon, size};
use crate::widgets::{self, NumberField};

const FIELD_WIDTH: f32 = 52.0;

/// How finely the next trace fills a picture.
pub fn density_field(ui: &mut Ui, editor: &mut Editor, width: f32) {
    let field = NumberField::new("Mesh density", editor.meshing.density.0).whole().per_point(0.5).range(0.0..=100.0);
    let field = ui.scope(|ui| field.width(width).show(ui));
    field.response.on_hover_text("How finely Trace mesh fills the picture, from 0 to 100");
    if let Some(change) = field.inner {
        editor.meshing.density.0 = change.value;
    }
}

/// A number with its label, in the options bar. Returns the new value.
fn setting(ui: &mut Ui, label: &str, hint: &str, field: NumberField) -> Option<f64> {
    ui.add_space(size::GAP_SMALL);
    ui.weak(label).on_hover_text(hint);
    ui.add_space(size::GAP_SMALL);
    let field = ui.scope(|ui| field.whole().width(FIELD_WIDTH).show(ui));
    field.response.on_hover_text(hint);
    field.inner.map(|change| change.value)
}

/// One of a tool's ways of working: its value, icon, name and tooltip.
type Choice<T> = (T, Icon, &'static str, &'static str);

fn choices<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, choices: &[Choice<T>], labelled: bool) {
    for &(choice, icon, name, hint) in choices {
        let button = if labelled { widgets::toggle_button } else { widgets::icon_button };
        if button(ui, icon, name, *current == choice).on_hover_text(in_local_keys(ui, hint)).clicked() {
            *current = choice;
        }
    }
}

fn picture_at(editor: &Editor, camera: &Camera, point: Pos2) -> Option<LayerId> {
    editor.posed_scene().ok()?.picture_at(camera.to_document(point))
}

/// Outlines the selected picture and the one under the pointer, while there is no mesh to show.
fn paint_pictures(painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
    let hovered = stage.hover_pos().and_then(|point| scene.picture_at(camera.to_document(point)));
    overlay::paint_outlines(painter, scene, camera, &editor.selection, hovered);
}

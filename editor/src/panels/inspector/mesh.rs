//! The mesh of the selected picture, and the bones that bend it.

use eframe::egui::Ui;
use moorea_engine::unstable::{Channel, LayerId};

use super::key_button::Keyable;
use crate::command::Command;
use crate::edit::mesh::{MeshId, bind};
use crate::panels::viewport::density_field;
use crate::state::{Editor, Tool};
use crate::theme::{icon, size};
use crate::widgets;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    if editor.selected_picture().is_none() {
        return;
    }
    widgets::section(ui, "Mesh", |ui| {
        widgets::property(ui, "Density", |ui| density_field(ui, editor, ui.available_width()));
        buttons(ui, editor, [Command::TraceMesh, Command::BindBones]);
        let Some(id) = editor.selected_mesh() else { return };
        let Ok(mesh) = id.mesh(editor.document()).cloned() else { return };
        widgets::side_note(ui, &format!("{} vertices, {} triangles", mesh.vertices.len(), mesh.triangles.len()));
        if editor.action().is_some() {
            let (subjects, channels) = (&[id.layer.into()], &[Channel::Deform(id.display)]);
            Keyable { label: "Deform", subjects, channels }.row(ui, editor, |ui, editor| {
                Command::ResetDeform.button(ui, editor);
            });
        }
        if let Some(skinning) = &mesh.skinning {
            widgets::side_note(ui, "These bones move it; its layer does not");
            for binding in &skinning.bones {
                ui.push_id(binding.layer, |ui| bone(ui, editor, id, binding.layer));
            }
            buttons(ui, editor, [Command::AutoWeights, Command::UnbindBones]);
        }
        Command::MeshToImage.labelled_button(ui, editor);
    });
}

fn buttons(ui: &mut Ui, editor: &mut Editor, commands: [Command; 2]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        commands.into_iter().for_each(|command| command.labelled_button(ui, editor));
    });
}

fn bone(ui: &mut Ui, editor: &mut Editor, id: MeshId, bone: LayerId) {
    let name = editor.document().root().layer(bone).map_or_else(String::new, |layer| layer.name.clone());
    let is_shown = editor.view.tool == Tool::Weights && editor.meshing.bone == Some(bone);
    ui.horizontal(|ui| {
        super::key_button::cell(ui, ui.available_width() - size::ROW - size::GAP_SMALL, |ui| {
            let button = widgets::toggle_button(ui, icon::BONE, &name, is_shown);
            if button.accessible_name(format!("Weights of {name}")).on_hover_text("Show its weights").clicked() {
                (editor.meshing.bone, editor.view.tool) = (Some(bone), Tool::Weights);
            }
        });
        let remove = widgets::icon_button(ui, icon::X, &format!("Unbind {name}"), false);
        if remove.on_hover_text("Give this bone's weight to the others").clicked() {
            editor.try_edit("Unbind bone", |document| bind::remove_bone(document, id, bone));
        }
    });
}

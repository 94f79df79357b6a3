//! The commands for meshes, and what Delete and the selecting commands mean under a mesh tool.

use glam::DVec2;
use moorea_engine::unstable::{Channel, Document, LayerId, Shown, Value};

use super::Command;
use crate::edit::Progress;
use crate::edit::layers::name_of;
use crate::edit::mesh::reshape::Reshaping;
use crate::edit::mesh::{Density, MeshId, bind, convert, deform};
use crate::edit::pose::Change;
use crate::state::{Editor, Mode, Notice, Tool};

impl Command {
    /// `None` for a command that is not one of these.
    pub(super) fn can_mesh(self, editor: &Editor) -> Option<bool> {
        let is_bound = |id: MeshId| id.mesh(editor.document()).is_ok_and(|mesh| mesh.skinning.is_some());
        Some(match self {
            Self::TraceMesh | Self::BindBones => editor.selected_picture().is_some(),
            Self::MeshToImage => editor.selected_mesh().is_some(),
            Self::AutoWeights | Self::UnbindBones => editor.selected_mesh().is_some_and(is_bound),
            Self::ResetDeform => editor.mode() == Mode::Animate && editor.selected_mesh().is_some(),
            _ => return None,
        })
    }

    /// Returns whether the command has been used up.
    pub(super) fn run_on_mesh(self, editor: &mut Editor) -> bool {
        let Some(id) = editor.selected_mesh() else { return false };
        let tool = editor.view.tool;
        let picks_vertices = matches!(tool, Tool::Mesh | Tool::Deform);
        match self {
            Self::MeshToImage => {
                _ = editor.try_remesh("Turn mesh into image", |document| convert::to_image(document, id))
            }
            Self::UnbindBones => _ = editor.try_edit("Unbind bones", |document| bind::unbind(document, id)),
            Self::ResetDeform => reset_deform(editor, id),
            Self::SelectAll if picks_vertices => {
                let count = id.mesh(editor.document()).map_or(0, |mesh| mesh.vertices.len());
                editor.select_vertices(0..count as u32);
            }
            Self::Deselect if picks_vertices && !editor.selected_vertices().is_empty() => editor.select_vertices([]),
            Self::Delete if !editor.selection.keys.is_empty() => return false,
            Self::Delete if tool == Tool::Mesh => delete_vertices(editor, id),
            Self::Delete if tool == Tool::Deform && !editor.selected_vertices().is_empty() => reset_deform(editor, id),
            _ => return false,
        }
        true
    }

    /// The slow work that the command stands for, which the window runs on another thread.
    pub fn mesh_work(self, editor: &Editor) -> Option<MeshWork> {
        let pictures = editor.selected_pictures();
        let is_bone = |&layer: &LayerId| {
            let has_length = editor.document().root().layer(layer).is_some_and(|layer| layer.length.is_some());
            has_length && pictures.iter().all(|(picture, _)| *picture != layer)
        };
        let (name, bones) = match self {
            Self::TraceMesh => ("Trace mesh", None),
            Self::BindBones => {
                ("Bind bones", Some(editor.selection.layers().iter().copied().filter(is_bone).collect()))
            }
            Self::AutoWeights => ("Automatic weights", Some(Vec::new())),
            _ => return None,
        };
        Some(MeshWork { name, pictures, bones, density: editor.meshing.density })
    }
}

/// Tracing some pictures, or binding them.
pub struct MeshWork {
    /// Of its undo step.
    pub name: &'static str,
    pictures: Vec<(LayerId, Shown)>,
    /// `None` only traces.
    bones: Option<Vec<LayerId>>,
    density: Density,
}

impl MeshWork {
    /// Returns a line for the status bar.
    ///
    /// # Errors
    /// Says why it cannot be done. The document may then be half changed.
    pub fn run(&self, document: &mut Document, progress: &Progress) -> Result<String, String> {
        let mut done = Vec::new();
        let steps_each = if self.bones.is_some() { 2 } else { 1 };
        let steps = steps_each * self.pictures.len();
        for (step, &(layer, shown)) in (0..steps).step_by(steps_each).zip(&self.pictures) {
            progress.begin_step(step, steps);
            let id = match MeshId::behind(document, layer, shown).filter(|_| self.bones.is_some()) {
                Some(id) => id,
                None => convert::trace_shown(document, layer, shown, self.density, progress)?,
            };
            if let Some(bones) = &self.bones {
                progress.begin_step(step + 1, steps);
                bind::bind(document, id, bones, progress)?;
            }
            let (mesh, name) = (id.mesh(document)?, |layer| name_of(document.root(), layer));
            done.push(match mesh.skinning.as_ref().filter(|_| self.bones.is_some()) {
                None => format!("“{}” is a mesh of {} vertices", name(layer), mesh.vertices.len()),
                Some(skinning) => {
                    let bones: Vec<_> = skinning.bones.iter().map(|binding| name(binding.layer)).collect();
                    format!("“{}” is bound to {}", name(layer), bones.join(", "))
                }
            });
        }
        Ok(done.join(". "))
    }
}

fn delete_vertices(editor: &mut Editor, id: MeshId) {
    let vertices = editor.selected_vertices();
    if vertices.is_empty() {
        editor.notice = Some(Notice::Problem("Select the vertices to delete".to_owned()));
    } else if editor
        .try_remesh("Delete vertices", |document| Reshaping::of(document, id)?.delete_vertices(document, &vertices))
        .is_some()
    {
        editor.select_vertices([]);
    }
}

/// Of the selected vertices, or else of all.
fn reset_deform(editor: &mut Editor, id: MeshId) {
    let (channel, selected) = (Channel::Deform(id.display), editor.selected_vertices());
    let Some(Value::Offsets(offsets)) = editor.value(id.layer, channel) else { return };
    let is_reset = |vertex: u32| selected.is_empty() || selected.contains(&vertex);
    let back = (0..).zip(offsets.iter()).map(|(vertex, offset)| if is_reset(vertex) { -offset } else { DVec2::ZERO });
    let value = deform::moved_offsets(&offsets, &back.collect::<Vec<_>>());
    editor.pose("Reset deformation", false, &[Change { subject: id.layer.into(), channel, value }]);
}

//! The commands of springs and rigid bodies. The viewport runs the simulation.

use super::Command;
use crate::edit::physics::{self, springs};
use crate::state::Editor;

impl Command {
    /// `None` for a command of another group.
    pub(super) fn can_simulate(self, editor: &Editor) -> Option<bool> {
        let (root, selected) = (editor.document().root(), editor.selection.layers());
        let mut layers = selected.iter().filter_map(|&layer| root.layer(layer));
        Some(match self {
            Self::AddSpring => layers.any(|layer| layer.length.is_some() && springs::of_bone(root, layer.id).is_none()),
            Self::RemoveSpring => layers.any(|layer| springs::of_bone(root, layer.id).is_some()),
            Self::AddBody => layers.any(|layer| layer.body.is_none()),
            Self::RemoveBody => layers.any(|layer| layer.body.is_some()),
            Self::PreviewBodies | Self::BakeBodies => physics::dynamic_layers(root).next().is_some(),
            _ => return None,
        })
    }

    pub(super) fn run_physics(self, editor: &mut Editor) {
        let selected = editor.selection.layers().to_vec();
        match self {
            Self::AddSpring => _ = editor.try_edit("Add spring", |document| springs::add(document, &selected)),
            Self::RemoveSpring => editor.edit("Remove spring", |document| springs::remove(document, &selected)),
            Self::AddBody => editor.edit("Make rigid body", |document| physics::add_bodies(document, &selected)),
            Self::RemoveBody => {
                editor.edit("Remove rigid body", |document| physics::remove_bodies(document, &selected))
            }
            Self::PreviewBodies | Self::BakeBodies => {
                if editor.action().is_none() {
                    Self::AnimateMode.run(editor);
                }
                editor.view.preview_bodies ^= self == Self::PreviewBodies;
            }
            Self::ShowColliders => editor.view.show_colliders ^= true,
            _ => {}
        }
    }
}

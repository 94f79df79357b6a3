//! The commands for bones and IK.

use moorea_engine::unstable::{ConstraintId, LayerId};

use super::Command;
use crate::edit::rig::{self, bones, ik, mirror};
use crate::state::{Editor, Mode, Notice, Tool};

impl Command {
    /// `None` for a command that is not one of these, or is always available.
    pub(super) fn can_rig(self, editor: &Editor) -> Option<bool> {
        Some(match self {
            Self::MirrorLimb => editor.selection.primary().is_some(),
            Self::AttachToBone => editor.selection.layers().len() > 1 && last_selected_bone(editor).is_some(),
            Self::KeepLevel => is_level(editor).is_some(),
            Self::DeleteIk => !selected_iks(editor).is_empty(),
            _ => return None,
        })
    }

    pub(super) fn run_rigging(self, editor: &mut Editor) {
        let chosen = editor.selection.layers().to_vec();
        match self {
            Self::BoneTool => editor.set_mode(Mode::Setup),
            Self::CreateIk => create_ik(editor, &chosen),
            Self::DeleteIk => {
                let ids = selected_iks(editor);
                editor.edit("Delete IK", |document| ids.into_iter().for_each(|id| ik::delete(document, id)));
            }
            Self::MirrorLimb => editor.add_layers("Mirror limb", |document| mirror::mirror(document, &chosen)),
            Self::AttachToBone => attach(editor, chosen),
            Self::KeepLevel => editor.set_level(&chosen, is_level(editor) == Some(false)),
            _ => {}
        }
    }
}

impl Editor {
    /// Makes layers keep their angle while their parents turn, or turn with them again.
    pub fn set_level(&mut self, layers: &[LayerId], level: bool) {
        self.try_edit("Change inheritance", |document| {
            layers.iter().try_for_each(|&layer| bones::set_level(document, layer, level))
        });
    }
}

/// `None` unless the selected layer has a parent.
pub(super) fn is_level(editor: &Editor) -> Option<bool> {
    let layer = editor.document().root().layer(editor.selection.primary()?)?;
    layer.parent.map(|_| !layer.inherit.rotation)
}

fn last_selected_bone(editor: &Editor) -> Option<LayerId> {
    editor.selection.layers().iter().copied().rfind(|&layer| rig::is_bone(editor.document().root(), layer))
}

fn selected_iks(editor: &Editor) -> Vec<ConstraintId> {
    let involved = editor.selection.layers().iter().flat_map(|&layer| ik::involving(editor.document().root(), layer));
    involved.map(|(constraint, _)| constraint.id).collect()
}

fn attach(editor: &mut Editor, mut chosen: Vec<LayerId>) {
    let (Some(bone), moment) = (last_selected_bone(editor), editor.target()) else { return };
    chosen.retain(|&layer| layer != bone);
    editor.try_edit("Attach to bone", |document| bones::attach(document, &chosen, bone, moment));
}

fn create_ik(editor: &mut Editor, chosen: &[LayerId]) {
    let moment = editor.target();
    let Some(added) = editor.try_edit("Create IK", |document| ik::add(document, chosen, moment)) else { return };
    editor.selection.set_layers([added.target]);
    editor.view.show_bones = true;
    // In the bone tool, a drag on the new target would draw a bone.
    if editor.view.tool == Tool::Bone {
        editor.view.tool = Tool::Pose;
    }
    editor.notice = Some(Notice::Done(match &added.off_in[..] {
        [] => "IK created. Drag the orange target to pose the limb".to_owned(),
        names => format!("IK created. Its weight is 0 where keys already turn these bones: {}", names.join(", ")),
    }));
}

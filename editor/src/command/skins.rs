//! The commands that work on skins.

use moorea_engine::unstable::{Document, LayerId};

use super::Command;
use crate::edit::skins::{self, Slot};
use crate::state::Editor;

impl Command {
    /// Whether what the command works on is there. True for a command of another kind.
    pub(super) fn has_its_skin(self, editor: &Editor) -> bool {
        let (layers, has_skin) = (editor.selection.layers(), editor.current_skin().is_some());
        match self {
            Self::RenameSkin | Self::DuplicateSkin | Self::DeleteSkin => has_skin,
            Self::ShowInSkin => has_skin && !layers.is_empty() && editor.selected_image().is_some(),
            Self::HideInSkin | Self::ResetInSkin => has_skin && !layers.is_empty(),
            Self::UseAsVariant => layers.len() == 2,
            _ => true,
        }
    }

    pub(super) fn run_on_skins(self, editor: &mut Editor) {
        let chosen = &editor.selection.layers().to_vec();
        match (self, editor.current_skin().map(str::to_owned)) {
            (Self::NewSkin, _) => editor.edit_skins("New skin", |document| Ok(Some(skins::add(document, "skin")))),
            (Self::UseAsVariant, skin) => use_as_variant(editor, chosen, skin),
            (Self::SkinsFromLayers, _) => {
                editor.edit_skins("Skins from hidden layers", |document| Ok(skins::named::assign_all(document)?.pop()));
            }
            (Self::DuplicateSkin, Some(skin)) => {
                editor.edit_skins("Duplicate skin", |document| Ok(skins::duplicate(document, &skin)));
            }
            (Self::DeleteSkin, Some(skin)) => editor.edit("Delete skin", |document| skins::delete(document, &skin)),
            (Self::ShowInSkin, Some(skin)) => {
                let Some((image, _)) = editor.selected_image() else { return };
                editor.dress("Show image in skin", &skin, chosen, |document, slot| {
                    skins::assign(document, &skin, slot, image)
                });
            }
            (Self::HideInSkin, Some(skin)) => editor.dress("Hide in skin", &skin, chosen, |document, slot| {
                skins::set(document, &skin, slot, None);
                Ok(())
            }),
            (Self::ResetInSkin, Some(skin)) => editor.dress("Reset in skin", &skin, chosen, |document, slot| {
                skins::clear(document, &skin, slot);
                Ok(())
            }),
            _ => {}
        }
    }
}

impl Editor {
    /// Changes what a skin does with what some layers show at the playhead, and wears it.
    pub fn dress(
        &mut self,
        name: &str,
        skin: &str,
        layers: &[LayerId],
        change: impl Fn(&mut Document, Slot) -> Result<(), String>,
    ) {
        let target = self.target();
        self.edit_skins(name, |document| {
            for &layer in layers {
                let slot = skins::slot(document, layer, target)?;
                change(document, slot)?;
            }
            Ok(Some(skin.to_owned()))
        });
    }
}

/// Of two layers, the variant is the hidden one, or else the one chosen last. With no skin on, it starts a new one.
fn use_as_variant(editor: &mut Editor, chosen: &[LayerId], skin: Option<String>) {
    let &[first, last] = chosen else { return };
    let is_hidden = |layer| editor.scene().is_ok_and(|scene| scene.layer_pose(layer).is_some_and(|pose| pose.hidden));
    let (layer, variant) = if is_hidden(first) && !is_hidden(last) { (last, first) } else { (first, last) };
    let name = editor.document().root().layer(variant).map(|layer| layer.name.clone()).filter(|name| !name.is_empty());
    let target = editor.target();
    editor.edit_skins("Use as skin variant", |document| {
        let skin = skin.unwrap_or_else(|| skins::add(document, name.as_deref().unwrap_or("skin")));
        let slot = skins::slot(document, layer, target)?;
        skins::assign_layer(document, &skin, slot, variant)?;
        Ok(Some(skin))
    });
}

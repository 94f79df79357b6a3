//! The commands of the Image menu.

use glam::DVec2;
use moorea_engine::unstable::{LayerId, TextureId};

use super::Command;
use crate::edit::{images, library, stage};
use crate::state::{Editor, Notice};

impl Command {
    /// Whether what the command works on is there. True for a command of another menu.
    pub(super) fn has_its_images(self, editor: &Editor) -> bool {
        let (has_layers, images) = (editor.selection.primary().is_some(), editor.selected_images.len());
        match self {
            Self::PlaceImages | Self::DeleteImages => images > 0,
            Self::SwapImage => images == 1 && has_layers,
            Self::ReplacePicture | Self::CutSheet | Self::RenameImage => images == 1,
            Self::MakeSequence => images > 1,
            Self::DeleteUnusedImages => !editor.document().textures.is_empty(),
            _ => true,
        }
    }

    pub(super) fn run_on_images(self, editor: &mut Editor) {
        let (chosen, layers) = (editor.selected_images.clone(), editor.selection.layers().to_vec());
        match (self, chosen.as_slice()) {
            (Self::PlaceImages, _) => editor.place_images(&chosen, stage::middle(&editor.document().stage)),
            (Self::SwapImage, &[texture]) => editor.swap_image(&layers, texture),
            (Self::DeleteImages, _) => {
                editor.try_edit("Delete images", |document| library::delete(document, &chosen));
            }
            (Self::DeleteUnusedImages, _) => {
                let count = editor.edit("Delete unused images", library::delete_unused);
                editor.notice = Some(Notice::Done(format!("Unused images deleted: {count}")));
            }
            _ => {}
        }
    }
}

/// Steps that both a command and a gesture in a panel can make.
impl Editor {
    pub fn place_images(&mut self, textures: &[TextureId], position: DVec2) {
        self.add_layers("Place images", |document| {
            Ok(textures.iter().filter_map(|&texture| images::place(document, texture, position)).collect())
        });
    }

    pub fn swap_image(&mut self, chosen: &[LayerId], texture: TextureId) {
        let target = self.target();
        self.edit("Swap image", |document| {
            chosen.iter().for_each(|&layer| library::swap(document, layer, texture, target));
        });
    }
}

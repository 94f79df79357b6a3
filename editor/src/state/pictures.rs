//! The library's selection, and the files that its pictures came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use moorea_engine::unstable::{Picture, Texture, TextureId};

use super::Editor;
use crate::edit::relink::PivotsFit;

impl Editor {
    /// The selected image, if there is exactly one.
    pub fn selected_image(&self) -> Option<(TextureId, &Arc<Texture>)> {
        let &[id] = self.selected_images.as_slice() else { return None };
        Some((id, self.document.textures.get(&id)?))
    }

    /// Says that `picture` is what the file at `path` holds, so that it is reloaded when that changes.
    pub fn note_picture_file(&mut self, path: PathBuf, picture: &Arc<Picture>) {
        let is_noted = self.picture_files.iter().any(|(noted, same)| *noted == path && Arc::ptr_eq(same, picture));
        if !is_noted && picture.art().is_none() {
            self.picture_files.push((path, Arc::clone(picture)));
        }
    }

    /// The files noted since this was last called.
    pub fn take_picture_files(&mut self) -> Vec<(PathBuf, Arc<Picture>)> {
        std::mem::take(&mut self.picture_files)
    }

    pub(super) fn note_opened_pictures(&mut self, source: &Path) {
        let Some(folder) = (if self.project.details().is_folder { Some(source) } else { source.parent() }) else {
            return;
        };
        // An archive's pictures are inside it, and so are a Photoshop file's.
        let is_zip = source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        if !is_zip && !self.project.details().is_psd {
            for texture in Arc::clone(&self.document.textures).values() {
                self.note_picture_file(folder.join(texture.picture().file()), texture.picture());
            }
        }
    }

    pub fn has_missing_pictures(&self) -> bool {
        self.document.textures.values().any(|texture| texture.picture().pixels().is_none())
    }

    /// DragonBones gives pivots as shares of an image's size.
    pub fn pivots_fit(&self) -> PivotsFit {
        if self.project.details().armatures.is_empty() { PivotsFit::Picture } else { PivotsFit::Placeholder }
    }
}

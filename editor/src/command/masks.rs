//! The commands that make and release masks.

use moorea_engine::unstable::{Document, LayerId};

use crate::edit::masks;
use crate::state::{Editor, Notice};

pub(super) fn mask_or_release(editor: &mut Editor, chosen: &[LayerId]) {
    let (masked, target) = (masks::to_release(editor.document().root(), chosen), editor.target());
    if masked.is_empty() {
        editor.add_mask("Make mask", |document| masks::make(document, chosen, target));
    } else {
        editor.release_masks(&masked);
    }
}

pub(super) fn clip_or_release(editor: &mut Editor, chosen: &[LayerId]) {
    let (root, target) = (editor.document().root(), editor.target());
    let painters = masks::painters(root, chosen);
    let is_clipped = |layer: &LayerId| {
        masks::chain(root, *layer).next().and_then(|mask| root.layer(mask)).is_some_and(|mask| mask.visible_mask)
    };
    if !painters.is_empty() && painters.iter().all(is_clipped) {
        editor.release_masks(&painters);
    } else {
        editor.add_mask("Clip layers", |document| masks::clip(document, chosen, target));
    }
}

/// Steps that both a command and the inspector can make.
impl Editor {
    /// Makes an edit that returns a mask, and says what that now masks.
    pub fn add_mask(&mut self, name: &str, add: impl FnOnce(&mut Document) -> Result<LayerId, String>) {
        let Some(id) = self.edit_symbols(name, add) else { return };
        let root = self.document().root();
        let Some(mask) = root.layer(id) else { return };
        let said = format!("“{}” masks {}", mask.name, masks::names_masked_by(root, id));
        let notice = match mask.hidden {
            true => Notice::Problem(format!("{said}, but is switched off while it is hidden")),
            false => Notice::Done(said),
        };
        // A change of file format is the greater news.
        self.notice.get_or_insert(notice);
    }

    pub fn release_masks(&mut self, masked: &[LayerId]) {
        self.edit("Release mask", |document| masks::release(document.root_mut(), masked));
    }
}

//! Solo: looking at some layers alone. It is no part of the document, so it is neither saved nor exported.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use moorea_engine::unstable::{Channel, Document, LayerId};

use super::{Editor, Scene};
use crate::edit::layers::with_descendants;
use crate::edit::masks;

impl Editor {
    /// The layers that the viewport shows alone, with their children. Empty when it shows all.
    pub fn solo(&self) -> &[LayerId] {
        &self.solo
    }

    pub fn set_solo(&mut self, layers: Vec<LayerId>) {
        self.solo = layers;
        self.solo_scene.take();
        self.unkeyed_scene.take();
    }

    /// [`Self::scene`], or only the solo of it.
    pub(super) fn scene_in_view(&self) -> Result<Rc<Scene>, String> {
        if self.solo.is_empty() {
            return self.scene();
        }
        self.cached_scene(&self.solo_scene, || self.soloed(self.document.clone()))
    }

    /// The document with everything outside the solo hidden.
    pub(super) fn soloed(&self, mut document: Document) -> Document {
        if self.solo.is_empty() {
            return document;
        }
        let root = document.root_mut();
        let shown = with_descendants(root, &self.solo);
        let masks: BTreeSet<_> = shown.iter().flat_map(|&layer| masks::chain(root, layer)).collect();
        let carriers: BTreeSet<_> = self.solo.iter().chain(&masks).flat_map(|&layer| root.ancestors(layer)).collect();
        for layer in root.layers.iter_mut().filter(|layer| !shown.contains(&layer.id)).map(Arc::make_mut) {
            // The solo keeps its masks, unseen. A mask that is in it without what it masks shows as a picture.
            if masks.contains(&layer.id) {
                layer.visible_mask = false;
                continue;
            }
            layer.mask = None;
            if !carriers.contains(&layer.id) {
                layer.hidden = true;
                continue;
            }
            // Hiding a parent would hide the solo too, so it is blanked.
            layer.setup.image = None;
            for action in root.actions.iter_mut().map(Arc::make_mut) {
                action.edit_track(layer.id, Channel::Image, std::mem::take);
            }
        }
        document
    }
}

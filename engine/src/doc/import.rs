//! Which images and groups came from which Photoshop file, so that it can be imported again.

use std::path::PathBuf;

use super::{Document, LayerId, TextureId};

/// A Photoshop file that has been imported.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// Where it was last read from.
    pub file: PathBuf,
    /// Its width and height then.
    pub canvas: [u32; 2],
    /// May name images and layers that have since been deleted.
    pub layers: Vec<ImportedLayer>,
}

/// A layer or group of an [`Import`].
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedLayer {
    /// Photoshop's id for it.
    pub id: Option<u32>,
    /// The names of its groups in the file, and then its own.
    pub path: Vec<String>,
    /// Whether the file gave it a mask, so that importing again can tell the artist's change from the animator's.
    pub clipped: bool,
    /// What stands for it in the document.
    pub became: Became,
}

/// What an [`ImportedLayer`] is in the document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Became {
    /// An image of the library, whichever layers show it.
    Image {
        /// The image.
        texture: TextureId,
        /// The point of the canvas at the untrimmed image's top-left corner.
        corner: [i64; 2],
    },
    /// A layer of the scene or of a symbol.
    Group(LayerId),
}

impl ImportedLayer {
    /// Whether what it became has not been deleted.
    pub fn is_in(&self, document: &Document) -> bool {
        match self.became {
            Became::Image { texture, .. } => document.textures.contains_key(&texture),
            Became::Group(layer) => document.symbols().any(|(_, symbol)| symbol.layer(layer).is_some()),
        }
    }
}

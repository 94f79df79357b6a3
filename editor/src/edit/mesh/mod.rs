//! Meshes: making them from images, reshaping them, binding them to bones and deforming them.

pub mod bind;
pub mod brush;
mod contour;
pub mod convert;
pub mod deform;
mod diffuse;
pub mod geometry;
mod influences;
mod mask;
mod net;
mod resample;
pub mod reshape;
mod trace;

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Display, DisplayId, DisplayKind, Document, LayerId, Mesh, Shown, Texture};

pub use self::influences::weight_of;
pub use self::net::Net;
pub use self::resample::{Locator, Spot};
pub use self::trace::Density;
use super::Progress;

const GONE: &str = "That mesh is no longer there";

/// The display that owns a mesh's triangles. Others of its layer may share them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshId {
    pub layer: LayerId,
    pub display: DisplayId,
}

impl MeshId {
    /// The mesh that gives its shape to something that a layer shows.
    pub fn behind(document: &Document, layer: LayerId, shown: Shown) -> Option<Self> {
        let Shown::Display(display) = shown else { return None };
        match document.root().layer(layer)?.display(display)?.kind {
            DisplayKind::Mesh { .. } => Some(Self { layer, display }),
            DisplayKind::SharedMesh { source, .. } => Some(Self { layer, display: source }),
            _ => None,
        }
    }

    /// # Errors
    /// Says that there is no such mesh.
    pub fn mesh(self, document: &Document) -> Result<&Arc<Mesh>, String> {
        match &self.owner(document)?.kind {
            DisplayKind::Mesh { mesh, .. } => Ok(mesh),
            _ => Err(GONE.to_owned()),
        }
    }

    /// Where each vertex is on the picture, in pixels from the corner of its trimmed region.
    ///
    /// # Errors
    /// Says that there is no such mesh.
    pub fn image_points(self, document: &Document) -> Result<Vec<DVec2>, String> {
        let size = self.texture(document)?.size();
        Ok(self.mesh(document)?.uvs.iter().map(|uv| uv * size).collect())
    }

    fn owner(self, document: &Document) -> Result<&Display, String> {
        document.root().layer(self.layer).and_then(|layer| layer.display(self.display)).ok_or_else(|| GONE.to_owned())
    }

    fn texture(self, document: &Document) -> Result<&Arc<Texture>, String> {
        self.owner(document)?.texture().and_then(|id| document.textures.get(&id)).ok_or_else(|| GONE.to_owned())
    }

    /// Its own display, and those that share it.
    fn users(self, document: &Document) -> Vec<Display> {
        let shares = |kind: &_| matches!(kind, DisplayKind::SharedMesh { source, .. } if *source == self.display);
        let displays = document.root().layer(self.layer).into_iter().flat_map(|layer| &layer.displays);
        displays.filter(|display| display.id == self.display || shares(&display.kind)).cloned().collect()
    }

    fn change(self, document: &mut Document, change: impl FnOnce(&mut Mesh)) {
        change_display(document, self.layer, self.display, |display| {
            if let DisplayKind::Mesh { mesh, .. } = &mut display.kind {
                change(Arc::make_mut(mesh));
            }
        });
    }
}

/// Whether something that a layer shows is an image or a mesh.
pub fn is_picture(document: &Document, layer: LayerId, shown: Shown) -> bool {
    let Shown::Display(display) = shown else { return true };
    document.root().layer(layer).and_then(|layer| layer.display(display)?.texture()).is_some()
}

fn change_display(document: &mut Document, layer: LayerId, id: DisplayId, change: impl FnOnce(&mut Display)) {
    super::layers::change(document, layer, |layer| {
        layer.displays.iter_mut().find(|display| display.id == id).map(change);
    });
}

//! Live text, for a flat target that can set it.

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::art::{Art, Text};

use super::{Film, Look};

/// The text that a picture shows.
pub(crate) struct Lettering<'a> {
    /// The path of its layer, as `setText` names it.
    pub layer: String,
    pub art: &'a Art,
    pub text: &'a Text,
    pub picture_from_art: DAffine2,
}

impl<'a> Film<'a> {
    /// `None` unless the look is a live layer's text, as it is.
    pub fn live_text(&self, look: &Look) -> Option<Lettering<'a>> {
        let (rig, packed) = (&self.prepared.source.rig, &self.prepared.textures.by_id);
        if !rig.nodes()[look.node].layer.live {
            return None;
        }
        packed.iter().filter(|(id, _)| self.picture_of.get(*id) == Some(&look.picture)).find_map(|(id, packed)| {
            let (texture, cutout) = (rig.document().textures.get(id)?, &packed.cutout);
            let art = texture.art()?;
            let art_corner = art.bounds().ok()?.corner / texture.scale;
            let picture_from_art = DAffine2::from_scale(cutout.texel.recip())
                * DAffine2::from_translation(texture.offset() - art_corner - cutout.corner)
                * DAffine2::from_scale(DVec2::splat(texture.scale.recip()));
            Some(Lettering { layer: rig.path(look.node), art, text: art.text()?, picture_from_art })
        })
    }
}

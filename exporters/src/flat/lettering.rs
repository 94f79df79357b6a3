//! Live text, for a flat target that can set it.

use glam::DAffine2;
use moorea_engine::unstable::art::{Art, Text};

use super::{Film, Look};

/// The text that a picture shows.
pub(crate) struct Lettering<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    pub art: &'a Art,
    pub text: &'a Text,
    pub picture_from_art: DAffine2,
}

impl<'a> Film<'a> {
    /// `None` unless the look is a live layer's text, as it is.
    pub fn live_text(&self, look: &Look) -> Option<Lettering<'a>> {
        let (rig, packed) = (&self.prepared.source.rig, &self.prepared.textures.by_id);
        let layer = Some(&rig.nodes()[look.node].layer).filter(|layer| layer.live)?;
        packed.iter().filter(|(id, _)| self.picture_of.get(*id) == Some(&look.picture)).find_map(|(id, packed)| {
            let (texture, cutout) = (rig.document().textures.get(id)?, &packed.cutout);
            let art = texture.art()?;
            let art_corner = art.bounds().ok()?.corner / texture.scale;
            let picture_from_art = DAffine2::from_scale(cutout.texel.recip())
                * DAffine2::from_translation(texture.offset() - art_corner - cutout.corner)
                * DAffine2::from_scale(glam::DVec2::splat(texture.scale.recip()));
            Some(Lettering { layer: &layer.name, art, text: art.text()?, picture_from_art })
        })
    }
}

//! Tells the report which image each of a flat target's pictures is.

use std::collections::HashMap;

use image::RgbaImage;

use super::Film;
use crate::size::Ledger;
use crate::{ExportError, PictureFormat};

impl Film<'_> {
    /// `packed` is what the package holds, each with the index of the picture that it is or was cut from.
    /// Pre-rendered ones are passed over, since [`Self::notes`] weighs those.
    pub fn ledger<'a>(
        &self,
        format: PictureFormat,
        packed: impl Iterator<Item = (usize, &'a RgbaImage)>,
    ) -> Result<Ledger, ExportError> {
        let mut images_of: HashMap<usize, Vec<_>> = HashMap::new();
        self.picture_of.iter().for_each(|(image, picture)| images_of.entry(*picture).or_default().push(*image));
        let named = packed.flat_map(|(picture, pixels)| {
            images_of.get(&picture).into_iter().flatten().map(move |image| (*image, pixels))
        });
        let mut ledger = Ledger::default();
        ledger.weigh_images(&self.prepared.source, format, named)?;
        Ok(ledger)
    }
}

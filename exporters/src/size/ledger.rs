//! What a target notes about its pictures as it encodes them, for the report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use image::RgbaImage;
use moorea_engine::unstable::TextureId;

use super::palette::{Loss, reduce};
use super::{Sorted, png};
use crate::prepare::Source;
use crate::{ExportError, Note, PictureFormat, PictureSource};

/// About what a file takes before it holds a pixel. A picture in an atlas does not pay it.
const EMPTY_FILE_BYTES: usize = 57;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// What each picture would take alone.
    pub(super) weights: BTreeMap<(PictureSource, String), usize>,
    /// What the one file of a single-file package was made from.
    pub single_file: Option<Sorted>,
    png_count: usize,
    palette_loss: Loss,
    palette_saved_bytes: usize,
}

impl Ledger {
    /// An atlas page as the bytes of its file.
    pub fn encode(&mut self, source: &Source, format: PictureFormat, page: &RgbaImage) -> Result<Vec<u8>, ExportError> {
        // A preview needs only the same pixels, but whether a palette pays is decided on the real files.
        if format != PictureFormat::Png || !(source.is_for_writing || source.options.palette) {
            return format.encode(page);
        }
        self.with_palette(source, page, png::optimise_page(page)?)
    }

    /// A picture's file with a palette, if one is asked for and makes it smaller than `lossless`.
    pub fn with_palette(
        &mut self,
        source: &Source,
        picture: &RgbaImage,
        lossless: Vec<u8>,
    ) -> Result<Vec<u8>, ExportError> {
        self.png_count += 1;
        let Some((reduced, loss)) = source.options.palette.then(|| reduce(picture)) else { return Ok(lossless) };
        let file = png::optimise_page(&reduced)?;
        self.palette_loss.pixels += loss.pixels;
        if file.len() >= lossless.len() {
            return Ok(lossless);
        }
        self.palette_loss.levels += loss.levels;
        self.palette_saved_bytes += lossless.len() - file.len();
        Ok(file)
    }

    /// What asking for a palette came to.
    pub fn palette_note(&self) -> Note {
        match (self.png_count, self.palette_saved_bytes) {
            (0, _) => Note::Info("it has no PNG atlas or frames, so the palette does not apply".to_owned()),
            (_, 0) => Note::Info("a palette would not make its pictures smaller, so they keep every colour".to_owned()),
            (_, saved_bytes) => Note::Palette { mean_error_levels: self.palette_loss.mean_levels(), saved_bytes },
        }
    }

    /// Notes what is packed for each image: the image, or its pieces. Images with equal pixels split their cost.
    pub fn weigh_images<'a>(
        &mut self,
        source: &Source,
        format: PictureFormat,
        packed: impl Iterator<Item = (TextureId, &'a RgbaImage)>,
    ) -> Result<(), ExportError> {
        let textures = &source.rig.document().textures;
        let mut owners: HashMap<&RgbaImage, BTreeSet<&str>> = HashMap::new();
        // A picture that many layers show is hashed once.
        let mut seen = HashSet::new();
        let packed = packed.filter(|(id, pixels)| seen.insert((*id, std::ptr::from_ref(*pixels))));
        for (id, pixels) in packed.take_while(|_| source.is_for_writing) {
            owners.entry(pixels).or_default().extend(textures.get(&id).map(|texture| texture.name.as_str()));
        }
        for (pixels, names) in owners {
            let weight = weight_of(format, pixels)?;
            names.iter().for_each(|name| self.add(PictureSource::Image, name, weight.div_ceil(names.len())));
        }
        Ok(())
    }

    /// Notes what some of an action's rendered frames take, in the same unit for every action.
    pub fn weigh_frames(&mut self, action: &str, weight: usize) {
        self.add(PictureSource::Action, action, weight);
    }

    fn add(&mut self, source: PictureSource, name: &str, weight: usize) {
        *self.weights.entry((source, name.to_owned())).or_default() += weight;
    }
}

/// About what a picture adds to an atlas.
pub(super) fn weight_of(format: PictureFormat, pixels: &RgbaImage) -> Result<usize, ExportError> {
    Ok(format.encode(pixels)?.len().saturating_sub(EMPTY_FILE_BYTES).max(1))
}

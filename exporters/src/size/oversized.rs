//! Finds the images that are always drawn far smaller than they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DMat2, DVec2};
use image::imageops::{self, FilterType};
use moorea_engine::unstable::{Geometry, Pose, RigButton, Skin, TextureId};
use moorea_engine::{DrawList, Part};

use super::ledger::weight_of;
use crate::excerpt::{Excerpt, visit_parts};
use crate::prepare::{LEAST_EXACT_SCALE, Prepared, Source, drawn_scale};
use crate::{ExportError, Note, PackageReport, PictureFormat, PictureSource, Progress};

/// Just under a half, so that art made at twice the size for dense screens is left alone.
const MOST_USED_SHARE: f64 = 0.49;
/// Less is not worth a designer's time.
const LEAST_SAVED_BYTES: usize = 1000;

/// How images are drawn over the whole export.
#[derive(Default)]
struct Survey {
    /// Stage pixels to one of the image's, at the most and in any direction.
    largest_scales: HashMap<TextureId, f64>,
    /// For each node, the images that it ever draws small enough for [`Note::DrawnSmall`].
    drawn_small: BTreeMap<usize, BTreeSet<TextureId>>,
}

/// Adds a note for each such image, largest saving first, in place of those about the layers that draw it small.
pub(crate) fn point_at_oversized(
    prepared: &Prepared,
    packages: &[PackageReport],
    notes: &mut Vec<Note>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let survey = Survey::new(&prepared.source, progress)?;
    let mut found = Vec::new();
    for id in prepared.textures.by_id.keys() {
        let Some(scale) = survey.largest_scales.get(id) else { continue };
        found.extend(advice(prepared, packages, *id, *scale)?.map(|(saved_bytes, note)| (saved_bytes, *id, note)));
    }
    found.sort_by_key(|(saved_bytes, ..)| std::cmp::Reverse(*saved_bytes));

    let is_named = |id: &TextureId| found.iter().any(|(_, named, _)| named == id);
    let explained = survey.drawn_small.iter().filter(|(_, images)| images.iter().all(is_named));
    let explained: BTreeSet<String> = explained.map(|(node, _)| prepared.source.rig.path(*node)).collect();
    notes.retain(|note| !matches!(note, Note::DrawnSmall { layer, .. } if explained.contains(layer)));
    notes.splice(0..0, found.into_iter().map(|(.., note)| note));
    Ok(())
}

/// The bytes to be saved and the note, if an image that is drawn at `scale` or less is worth shrinking.
fn advice(
    prepared: &Prepared,
    packages: &[PackageReport],
    id: TextureId,
    scale: f64,
) -> Result<Option<(usize, Note)>, ExportError> {
    let source = &prepared.source;
    // A lower export scale has shrunk the image already, and a higher one asks for more pixels than the stage has.
    let used_share = scale * source.options.scale.max(source.options.scale.recip());
    let (Some(texture), Some(packed)) = (source.rig.document().textures.get(&id), prepared.textures.by_id.get(&id))
    else {
        return Ok(None);
    };
    let mut costs = packages.iter().flat_map(|package| &package.pictures);
    let cost = costs.find(|cost| cost.source == PictureSource::Image && cost.name == texture.name);
    let Some(cost) = cost.filter(|_| used_share > 0.0 && used_share <= MOST_USED_SHARE) else { return Ok(None) };

    // The slack keeps 0.25 of 400 pixels from becoming 101.
    let shrink = |side: u32| (f64::from(side) * used_share - 1e-6).ceil().max(1.0) as u32;
    let pixels = &packed.cutout.pixels;
    let shrunk = imageops::resize(pixels, shrink(pixels.width()), shrink(pixels.height()), FilterType::Triangle);
    let (before, after) = (weight_of(PictureFormat::Png, pixels)?, weight_of(PictureFormat::Png, &shrunk)?);
    let saved_bytes = (cost.size.gzipped_bytes as f64 * (1.0 - after as f64 / before as f64)) as usize;
    let size = (texture.full_size() * texture.scale).to_array().map(|side| side.round() as u32);
    let note = Note::Oversized { image: texture.name.clone(), size, scale, enough: size.map(shrink), saved_bytes };
    Ok((saved_bytes >= LEAST_SAVED_BYTES).then_some((saved_bytes, note)))
}

impl Survey {
    /// Looks at every frame of every exported action and button state, in every skin.
    fn new(source: &Source, progress: &Progress) -> Result<Self, ExportError> {
        let mut survey = Self::default();
        for outfit in outfits(source) {
            for action in source.actions.iter().map(Some).chain(source.actions.is_empty().then_some(None)) {
                let frames = 0..action.map_or(0, |action| action.length) + 1;
                let add = |node, part: &Part| survey.add(source, node, part);
                visit_parts(&source.rig, &outfit, action, frames, progress, true, add)?;
            }
        }
        for button in source.rig.buttons() {
            survey.add_states(source, &button, progress)?;
        }
        Ok(survey)
    }

    fn add_states(&mut self, source: &Source, button: &RigButton, progress: &Progress) -> Result<(), ExportError> {
        let Some((excerpt, button)) = Excerpt::of_states(&source.rig, button)? else { return Ok(()) };
        let (rig, mut pose, mut list) = (&excerpt.rig, Pose::new(&excerpt.rig), DrawList::default());
        // A state may start at any moment of any action, so it is tried at each one's start, middle and end.
        let moments = source.actions.iter().flat_map(|it| [0, it.length / 2, it.length].map(|at| (Some(it.id), at)));
        let moments: Vec<_> = moments.chain(source.actions.is_empty().then_some((None, 0))).collect();
        for outfit in outfits(source) {
            pose.set_skins(&outfit);
            for state in button.hover.iter().chain(&button.pressed) {
                let length = rig.instances()[state.instance].symbol().action(state.action).map_or(0, |it| it.length);
                for (&(action, frame), state_frame) in
                    moments.iter().flat_map(|at| (0..=length).map(move |it| (at, it)))
                {
                    progress.check()?;
                    pose.set_with_state(rig, action, frame.into(), state, state_frame.into());
                    pose.draw(rig, &mut list);
                    let parts = list.parts().chain(list.masks());
                    parts.for_each(|part| self.add(source, excerpt.nodes[part.draw().node], &part));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, source: &Source, node: usize, part: &Part) {
        let texture = part.draw().texture_id;
        let largest = self.largest_scales.entry(texture).or_default();
        // An image that is not oversized needs no closer look.
        if *largest <= MOST_USED_SHARE {
            *largest = largest.max(largest_scale(part));
        }
        if drawn_scale(part) / source.options.scale < LEAST_EXACT_SCALE {
            self.drawn_small.entry(node).or_default().insert(texture);
        }
    }
}

/// What is worn, and whatever else the runtime may put on: nothing, or one more skin.
fn outfits(source: &Source) -> impl Iterator<Item = Vec<Arc<Skin>>> {
    let others = source.rig.document().skins.iter().map(|skin| [&source.skins[..], &[Arc::clone(skin)]].concat());
    std::iter::once(source.skins.clone()).chain(others).chain((!source.skins.is_empty()).then(Vec::new))
}

/// Stage pixels to one of a part's picture, where and in the direction that it is most stretched.
fn largest_scale(part: &Part) -> f64 {
    let draw = part.draw();
    let stretch = match &draw.geometry {
        Geometry::Quad(matrix) => largest_stretch(matrix.matrix2),
        Geometry::Mesh { mesh, .. } => {
            let points: Vec<DVec2> = part.points().collect();
            let edges = |[a, b, c]: [DVec2; 3]| DMat2::from_cols(b - a, c - a);
            let of_triangle = |triangle: &[u32; 3]| {
                let in_picture = edges(triangle.map(|index| mesh.uvs[index as usize] * draw.texture.size()));
                let on_stage = edges(triangle.map(|index| points[index as usize]));
                // A triangle that covers less than a pixel of the picture shows no detail.
                (in_picture.determinant().abs() >= 1.0).then(|| largest_stretch(on_stage * in_picture.inverse()))
            };
            mesh.triangles.iter().filter_map(of_triangle).fold(0.0, f64::max)
        }
    };
    stretch / draw.texture.scale
}

/// The larger singular value.
fn largest_stretch(matrix: DMat2) -> f64 {
    let [a, b, c, d] = matrix.to_cols_array();
    ((a + d).hypot(b - c) + (a - d).hypot(b + c)) / 2.0
}

//! Draws the stage at the export's scale.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Pose, Texture, TextureId};
use moorea_engine::{Blend, CpuRenderer, DrawList, Renderer, View};

use super::Clip;
use crate::prepare::Source;
use crate::{ExportError, Progress};

pub(super) struct Camera<'a> {
    /// Every texture that has been drawn. Shapes, text and SVG are drawn again for the view.
    pub textures: BTreeMap<TextureId, Arc<Texture>>,
    /// The nodes that have been drawn with a blend mode.
    pub blending: BTreeSet<usize>,
    source: &'a Source,
    pose: Pose,
    list: DrawList,
    view: View,
    /// Drawn pixels along each side of a picture's pixel. Bilinear filtering alone would skip texels below half size.
    oversampling: u32,
    progress: &'a Progress,
    shots: u64,
    expected_shots: u64,
}

impl<'a> Camera<'a> {
    pub fn new(source: &'a Source, background: Option<[u8; 3]>, progress: &'a Progress) -> Self {
        let scale = source.options.scale;
        let oversampling = (scale.recip() as u32).max(1);
        let mut view = source.rig.document().stage.view();
        [view.width, view.height] =
            [view.width, view.height].map(|side| ((f64::from(side) * scale).round() as u32).max(1) * oversampling);
        view.transform = view.transform.map(|number| number * scale * f64::from(oversampling));
        view.background = background;
        Self {
            textures: BTreeMap::new(),
            blending: BTreeSet::new(),
            source,
            pose: source.pose(),
            list: DrawList::default(),
            view,
            oversampling,
            progress,
            shots: 0,
            expected_shots: 1,
        }
    }

    /// Says how many calls of [`Self::shoot`] make the whole job, for the progress bar.
    pub fn plan(&mut self, shots: u64) {
        self.expected_shots = shots;
    }

    /// The width and height of every picture.
    pub fn size(&self) -> (u32, u32) {
        (self.view.width / self.oversampling, self.view.height / self.oversampling)
    }

    pub fn is_opaque(&self) -> bool {
        self.view.background.is_some()
    }

    /// What the last picture was made from.
    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// One of a clip's pictures, with straight alpha.
    pub fn shoot(&mut self, clip: &Clip, index: u32) -> Result<RgbaImage, ExportError> {
        self.progress.begin(self.shots as f32 / self.expected_shots as f32, format!("Rendering {}", clip.name()))?;
        self.shots += 1;
        self.draw(clip, clip.frame(index))
    }

    /// Any frame of a clip's action.
    pub fn draw(&mut self, clip: &Clip, frame: f64) -> Result<RgbaImage, ExportError> {
        let (rig, scale) = (&self.source.rig, self.source.options.scale);
        self.pose.set(rig, clip.action.map(|action| action.id), frame);
        self.pose.draw(rig, &mut self.list);
        let blending = self.list.parts().filter(|part| part.blend() != Blend::Normal);
        self.blending.extend(blending.map(|part| part.draw().node));
        for draw in self.list.pictures_mut() {
            draw.texture = match self.textures.entry(draw.texture_id) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    new.insert(sharpened(&draw.texture, scale * f64::from(self.oversampling))?).clone()
                }
            };
        }
        let picture = CpuRenderer::default().render(&self.list, &self.view);
        let picture = picture.map_err(|cause| ExportError::Limit(format!("at scale {scale}, {cause}")))?.into_rgba();
        Ok(if self.oversampling == 1 { picture } else { averaged(&picture, self.oversampling) })
    }
}

fn sharpened(texture: &Arc<Texture>, scale: f64) -> Result<Arc<Texture>, ExportError> {
    let too_large = |cause| ExportError::Limit(format!("image {:?} at scale {scale}: {cause}", texture.name));
    let redrawn = if scale == 1.0 { None } else { texture.redrawn(scale).map_err(too_large)? };
    Ok(redrawn.map_or_else(|| texture.clone(), Arc::new))
}

/// Each square of `side` pixels as one. Colours count by their alpha, so that clear pixels lend none.
fn averaged(picture: &RgbaImage, side: u32) -> RgbaImage {
    RgbaImage::from_fn(picture.width() / side, picture.height() / side, |x, y| {
        let (mut colour, mut alpha) = ([0u64; 3], 0u64);
        for offset in 0..side * side {
            let pixel = picture.get_pixel(x * side + offset % side, y * side + offset / side).0.map(u64::from);
            colour = [0, 1, 2].map(|channel| colour[channel] + pixel[channel] * pixel[3]);
            alpha += pixel[3];
        }
        let mean = |sum: u64, count: u64| (sum + count / 2).checked_div(count).unwrap_or(0) as u8;
        Rgba([
            mean(colour[0], alpha),
            mean(colour[1], alpha),
            mean(colour[2], alpha),
            mean(alpha, (side * side).into()),
        ])
    })
}

//! Pictures that stand in for what a target cannot draw.

use std::ops::Range;

use glam::{DAffine2, DVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage, imageops};
use moorea_engine::unstable::Draw;
use moorea_engine::{Blend, CpuRenderer, DrawList, Part, Renderer, View};

use super::masks::share_a_masked_run;
use super::{Film, Look, Piece};
use crate::ExportError;
use crate::atlas::Cutout;

/// A gigabyte of pictures.
const MOST_PIXELS: usize = 1 << 28;

/// What a target lacks to draw a part. The stand-in for a later one also makes up for those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lack {
    Tint,
    Skew,
    Mesh,
    Fold,
    /// The part is a mask. Its stand-in cuts others as any mask does.
    MeshAsMask,
    /// From here on, one stand-in takes the place of a masked part's whole run, and of its masks.
    Mask,
    Blend,
}

impl Lack {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Tint => "the format has no tint",
            Self::Skew => "the format has no skew",
            Self::Mesh => "the format has no meshes",
            Self::Fold => "its mesh folds over itself",
            Self::MeshAsMask => "the format cannot mask with a mesh",
            Self::Mask => "the format has no such mask",
            Self::Blend => "the format has no blend modes",
        }
    }
}

/// One frame's stage as far as it has been painted, so that many blended parts do not each paint all behind them.
#[derive(Default)]
pub(super) struct Backdrop {
    /// How many parts it holds.
    depth: usize,
    pixels: Option<RgbaImage>,
}

impl Film<'_> {
    /// A stand-in for a span of the current pose's parts; `None` if it paints nothing on the stage.
    pub(super) fn prerender(
        &mut self,
        parts: &[Part],
        span: Range<usize>,
        lack: Lack,
        backdrop: &mut Backdrop,
    ) -> Result<Option<Piece>, ExportError> {
        let first = &parts[span.start];
        let made = match lack {
            Lack::Tint => {
                self.piece(first).map(|piece| (tinted(&self.pictures[piece.look.picture], piece.tint), piece))
            }
            Lack::Skew | Lack::Mesh | Lack::Fold | Lack::MeshAsMask => {
                let made = self.render_alone(first)?.zip(self.mask_pieces(first));
                made.map(|((pixels, piece), masks)| (pixels, Piece { masks, ..piece }))
            }
            Lack::Mask => self.render_run(&parts[span])?,
            Lack::Blend => self.render_blended(parts, span, backdrop)?,
        };
        let Some((pixels, mut piece)) = made else { return Ok(None) };
        let pixel_count = pixels.len() / 4;
        let (picture, is_new) = self.pictures.insert_full(pixels);
        (piece.look.picture, piece.tint) = (picture, [1.0; 3]);
        self.prerendered.entry((piece.look.node, lack)).or_default().insert(picture);
        self.prerendered_pixels += if is_new { pixel_count } else { 0 };
        if self.prerendered_pixels > MOST_PIXELS {
            return Err(ExportError::Limit(format!(
                "layer {:?} must be pre-rendered, because {}, and that takes over {MOST_PIXELS} pixels; \
                 export fewer actions, or at a lower scale",
                self.prepared.source.rig.path(piece.look.node),
                lack.reason()
            )));
        }
        Ok(Some(piece))
    }

    /// The target still applies alpha and blend, so that a part which only fades needs one picture.
    fn render_alone(&self, part: &Part) -> Result<Option<(RgbaImage, Piece)>, ExportError> {
        let Some((view, corner)) = self.view_around(&[*part]) else { return Ok(None) };
        let mut list = DrawList::default();
        list.push(Draw { alpha: 1.0, blend: Blend::Normal, ..part.draw().clone() }, part.points());
        Ok(self.stand_in(&render(&list, &view)?, corner, part.draw()))
    }

    /// A run through its masks. The target still applies its blend.
    fn render_run(&self, run: &[Part]) -> Result<Option<(RgbaImage, Piece)>, ExportError> {
        let Some(((view, corner), first)) = self.view_around(run).zip(run.first()) else { return Ok(None) };
        Ok(self.stand_in(&render(&list_of(run), &view)?, corner, &Draw { alpha: 1.0, ..first.draw().clone() }))
    }

    /// Renders the plain picture that changes what lies behind a span just as its blend mode does.
    fn render_blended(
        &self,
        parts: &[Part],
        span: Range<usize>,
        backdrop: &mut Backdrop,
    ) -> Result<Option<(RgbaImage, Piece)>, ExportError> {
        for behind in parts[backdrop.depth..span.start].chunk_by(share_a_masked_run) {
            self.paint(behind, backdrop)?;
        }
        backdrop.depth = span.end;
        let plain = Draw { alpha: 1.0, blend: Blend::Normal, ..parts[span.start].draw().clone() };
        let Some((before, mut pixels, corner)) = self.paint(&parts[span], backdrop)? else { return Ok(None) };
        pixels.pixels_mut().zip(before.pixels()).for_each(|(after, before)| *after = cover(*before, *after));
        Ok(self.stand_in(&pixels, corner, &plain))
    }

    /// Adds parts to the backdrop. Returns the area around them before and after, and that area's corner.
    fn paint(
        &self,
        parts: &[Part],
        backdrop: &mut Backdrop,
    ) -> Result<Option<(RgbaImage, RgbaImage, DVec2)>, ExportError> {
        let Some((view, corner)) = self.view_around(parts) else { return Ok(None) };
        let source = &self.prepared.source;
        let stage = match &mut backdrop.pixels {
            Some(stage) => stage,
            empty => {
                let stage = &source.rig.document().stage;
                let [width, height] =
                    [stage.width, stage.height].map(|side| (f64::from(side) * self.prerender_scale).ceil() as u32);
                let mut whole = View::new(width, height);
                whole.background = source.background;
                empty.insert(render(&DrawList::default(), &whole)?)
            }
        };
        let before = imageops::crop_imm(stage, corner.x as u32, corner.y as u32, view.width, view.height).to_image();
        let Some(after) = CpuRenderer::default().render_over(&list_of(parts), &view, &before) else {
            return Err(ExportError::Encode("a pre-rendered part lies outside the stage".to_owned()));
        };
        let after = after.into_rgba();
        imageops::replace(stage, &after, corner.x as i64, corner.y as i64);
        Ok(Some((before, after, corner)))
    }

    /// A view of the stage around some parts at the pre-rendering scale, and its top-left corner in those pixels.
    fn view_around(&self, parts: &[Part]) -> Option<(View, DVec2)> {
        let (source, origin) = (&self.prepared.source, self.stage_origin());
        let (stage, scale) = (&source.rig.document().stage, self.prerender_scale);
        let vertices = || parts.iter().flat_map(|part| part.vertices());
        let points = || vertices().map(|vertex| (Vec2::from(vertex.position).as_dvec2() + origin) * scale);
        let low = points().reduce(DVec2::min)?.floor().max(DVec2::ZERO);
        let high = points().reduce(DVec2::max)?.min(DVec2::new(stage.width.into(), stage.height.into()) * scale).ceil();
        let mut view = View::new((high.x - low.x) as u32, (high.y - low.y) as u32);
        view.transform = [scale, 0.0, 0.0, scale, origin.x * scale - low.x, origin.y * scale - low.y];
        (view.width > 0 && view.height > 0).then_some((view, low))
    }

    /// Trims a rendering to its painted pixels and their border, and places it where it was rendered.
    fn stand_in(&self, pixels: &RgbaImage, corner: DVec2, draw: &Draw) -> Option<(RgbaImage, Piece)> {
        let painted = pixels.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0).map(|(x, y, _)| [x, y, x, y]);
        let [left, top, right, bottom] =
            painted.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        let mut trimmed = RgbaImage::new(right - left + 1 + 2 * Cutout::BORDER, bottom - top + 1 + 2 * Cutout::BORDER);
        let [x, y] = [left, top].map(|side| i64::from(Cutout::BORDER) - i64::from(side));
        imageops::replace(&mut trimmed, pixels, x, y);
        let piece = Piece {
            look: Look { node: draw.node, picture: 0, mesh: None, blend: draw.blend },
            alpha: draw.alpha,
            tint: [1.0; 3],
            stage_from_picture: DAffine2::from_scale(DVec2::splat(self.prerender_scale.recip()))
                * DAffine2::from_translation(corner - DVec2::new(x as f64, y as f64)),
            pivot: DVec2::ZERO,
            points: Vec::new(),
            masks: Vec::new(),
        };
        Some((trimmed, piece))
    }
}

fn list_of(parts: &[Part]) -> DrawList {
    let mut list = DrawList::default();
    parts.iter().for_each(|part| list.push_part(*part));
    list
}

fn render(list: &DrawList, view: &View) -> Result<RgbaImage, ExportError> {
    let image = CpuRenderer::default().render(list, view);
    Ok(image.map_err(|cause| ExportError::Limit(format!("cannot pre-render: {cause}")))?.into_rgba())
}

fn tinted(picture: &RgbaImage, tint: [f64; 3]) -> RgbaImage {
    let mut picture = picture.clone();
    for pixel in picture.pixels_mut() {
        pixel.0.iter_mut().zip(tint).for_each(|(level, share)| *level = (f64::from(*level) * share).round() as u8);
    }
    picture
}

/// The clearest pixel that gives `after` when it is laid over `before`.
fn cover(before: Rgba<u8>, after: Rgba<u8>) -> Rgba<u8> {
    if before == after {
        return Rgba([0; 4]);
    }
    let premultiplied = |pixel: Rgba<u8>| {
        let levels = Vec4::from(pixel.0.map(f32::from)) / 255.0;
        (levels.truncate() * levels.w).extend(levels.w)
    };
    let (before, after) = (premultiplied(before), premultiplied(after));
    let needed = |channel: usize| {
        let (from, to) = (before[channel], after[channel]);
        (to - from).abs() / if to > from { 1.0 - from } else { from.max(f32::EPSILON) }
    };
    let alpha = ((0..4).map(needed).fold(0.0, f32::max) * 255.0).ceil().clamp(1.0, 255.0) / 255.0;
    let colour = (after - before * (1.0 - alpha)).truncate() / alpha;
    Rgba(colour.extend(alpha).to_array().map(|level| (level * 255.0).round() as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cover_is_as_clear_as_its_change_allows() {
        let grey = Rgba([100, 100, 100, 255]);
        assert_eq!(cover(grey, grey).0, [0; 4]);
        assert_eq!(cover(grey, Rgba([255, 100, 100, 255])).0, [255, 100, 100, 255]);
        assert_eq!(cover(grey, Rgba([50, 50, 50, 255])).0, [0, 0, 0, 128]);
    }
}

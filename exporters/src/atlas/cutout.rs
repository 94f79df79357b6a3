//! A texture made ready for packing: scaled, trimmed and given its clear border.

use std::sync::Arc;

use glam::DVec2;
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Texture, limits};

use crate::ExportError;

/// The part of a texture that is worth packing.
#[derive(Clone, Debug)]
pub struct Cutout {
    /// With straight alpha. The outer [`Self::BORDER`] pixels are clear.
    pub pixels: RgbaImage,
    /// Where their top-left corner lies in the untrimmed image, in document pixels.
    pub corner: DVec2,
    /// The size of one of them, in document pixels.
    pub texel: DVec2,
    /// A shape, text or SVG as it was drawn again for this scale, to pre-render from.
    pub redrawn: Option<Arc<Texture>>,
}

impl Cutout {
    /// Clear pixels on each side. A quad covers the inner one, so that filtering softens its edge.
    pub const BORDER: u32 = 2;

    /// Cuts a texture out at `scale`. The texture coordinates `kept` stay inside even where it is clear, so that a
    /// mesh never samples a neighbour.
    pub fn new(texture: &Texture, scale: f64, kept: impl IntoIterator<Item = DVec2>) -> Result<Self, ExportError> {
        let too_large = |cause| ExportError::Limit(format!("image {:?} at scale {scale}: {cause}", texture.name));
        let redrawn = if scale == 1.0 { None } else { texture.redrawn(scale).map_err(too_large)?.map(Arc::new) };
        let (source, resampling) = redrawn.as_deref().map_or((texture, scale), |redrawn| (redrawn, 1.0));
        let image = premultiplied(source, resampling).map_err(too_large)?;
        let size = DVec2::new(image.width().into(), image.height().into());
        let extruded = f64::from(texture.abuts());

        let painted = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
        let painted =
            painted.map(|(x, y, _)| DVec2::new(x.into(), y.into())).map(|at| (at - extruded, at + 1.0 + extruded));
        let kept = kept.into_iter().map(|uv| uv * size);
        let kept = kept.map(|at| (at.floor(), at.ceil()));
        let (low, high) = painted.chain(kept).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let extent = high - low + f64::from(2 * Self::BORDER);
        limits::check_area("with its border and meshes it", extent.x, extent.y).map_err(too_large)?;

        let low = low - f64::from(Self::BORDER);
        let pixels = RgbaImage::from_fn(extent.x as u32, extent.y as u32, |x, y| {
            let at = low + DVec2::new(x.into(), y.into());
            let nearest = at.clamp(DVec2::ZERO, size - 1.0);
            let is_inside = (at - nearest).abs().max_element() <= extruded;
            if is_inside { straight(*image.get_pixel(nearest.x as u32, nearest.y as u32)) } else { Rgba([0; 4]) }
        });
        let texel = texture.size() / size;
        Ok(Self { pixels, corner: texture.offset() + low * texel, texel, redrawn })
    }
}

/// The texture without its border, resampled while premultiplied so that clear pixels lend no colour.
fn premultiplied(texture: &Texture, scale: f64) -> Result<RgbaImage, String> {
    let bitmap = texture.bitmap();
    let border = bitmap.border();
    let image = RgbaImage::from_fn(bitmap.width() - 2 * border, bitmap.height() - 2 * border, |x, y| {
        Rgba(bitmap.texels()[((y + border) * bitmap.width() + x + border) as usize])
    });
    if scale == 1.0 {
        return Ok(image);
    }
    let [width, height] = [image.width(), image.height()].map(|side| (f64::from(side) * scale).round().max(1.0));
    limits::check_area("it", width, height)?;
    Ok(imageops::resize(&image, width as u32, height as u32, FilterType::CatmullRom))
}

fn straight(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Rgba<u8> {
    let divisor = u32::from(alpha);
    let divide =
        |level: u8| (u32::from(level) * 255 + divisor / 2).checked_div(divisor).map_or(0, |level| level.min(255) as u8);
    Rgba([divide(red), divide(green), divide(blue), alpha])
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::Picture;

    use super::*;

    /// 20 × 10, painted from (4, 2) to (10, 6).
    fn patch() -> Texture {
        let is_painted = |x, y| (4..10).contains(&x) && (2..6).contains(&y);
        let pixels = RgbaImage::from_fn(20, 10, |x, y| Rgba([255, 0, 0, if is_painted(x, y) { 128 } else { 0 }]));
        Texture::whole("patch", Arc::new(Picture::from_pixels("patch.png", pixels).unwrap()))
    }

    #[test]
    fn clear_margins_shrink_to_the_border() {
        let cutout = Cutout::new(&patch(), 1.0, []).unwrap();
        assert_eq!((cutout.pixels.dimensions(), cutout.corner), ((10, 8), DVec2::new(2.0, 0.0)));
        assert_eq!([cutout.pixels[(1, 2)].0, cutout.pixels[(2, 2)].0], [[0; 4], [255, 0, 0, 128]]);
    }

    #[test]
    fn what_a_mesh_covers_is_kept_at_any_scale() {
        let cutout = Cutout::new(&patch(), 0.5, [DVec2::ZERO, DVec2::new(1.5, 1.0)]).unwrap();
        assert_eq!((cutout.pixels.dimensions(), cutout.corner, cutout.texel.x), ((19, 9), DVec2::splat(-4.0), 2.0));
    }

    #[test]
    fn a_tile_repeats_its_edge_once() {
        let pixels = RgbaImage::from_pixel(4, 4, Rgba([9, 9, 9, 255]));
        let tile = Texture::whole("tile", Arc::new(Picture::from_pixels("tile.png", pixels).unwrap())).with_abuts(true);
        let cutout = Cutout::new(&tile, 1.0, []).unwrap();
        assert_eq!(cutout.pixels.as_raw().as_slice(), tile.bitmap().texels().as_flattened());
    }
}

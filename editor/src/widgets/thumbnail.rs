//! Small copies of images, for lists.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use eframe::egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};
use moorea_engine::Bitmap;
use moorea_engine::unstable::Texture;

/// Each pixel of a thumbnail is the mean of this many samples across and down.
const SAMPLES: usize = 4;

/// Thumbnails on the GPU, by the address of their bitmaps, which the weak pointers keep from being used again.
#[derive(Default)]
pub struct Thumbnails(HashMap<usize, (Weak<Bitmap>, TextureHandle)>);

impl Thumbnails {
    /// Paints an image as large as fits in `area`, and returns where it is. One cache serves one size of area.
    pub fn paint(&mut self, ui: &Ui, area: Rect, texture: &Texture) -> Rect {
        let bitmap = texture.bitmap();
        let (_, handle) = self.0.entry(Arc::as_ptr(bitmap).addr()).or_insert_with(|| {
            let image = shrunk(bitmap, area.size().max_elem() * 2.0);
            (Arc::downgrade(bitmap), ui.ctx().load_texture("thumbnail", image, TextureOptions::LINEAR))
        });
        let size = handle.size_vec2();
        let rect = Rect::from_center_size(area.center(), size * (area.size() / size).min_elem());
        ui.painter().image(handle.id(), rect, Rect::from_min_size(pos2(0.0, 0.0), vec2(1.0, 1.0)), Color32::WHITE);
        rect
    }

    /// Frees the thumbnails of images that no longer exist.
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (bitmap, _)| bitmap.strong_count() > 0);
    }
}

/// The bitmap without its border, no more than `longest` pixels a side.
fn shrunk(bitmap: &Bitmap, longest: f32) -> ColorImage {
    let (border, stride) = (bitmap.border() as usize, bitmap.width() as usize);
    let full = [stride - 2 * border, bitmap.height() as usize - 2 * border];
    let scale = (longest / full[0].max(full[1]) as f32).min(1.0);
    let size = full.map(|side| ((side as f32 * scale).round() as usize).max(1));
    let source = |axis: usize, pixel: usize, sample: usize| {
        border + (pixel * SAMPLES + sample) * full[axis] / (size[axis] * SAMPLES)
    };
    let pixel = |index: usize| {
        let mut sum = [0; 4];
        for sample in 0..SAMPLES * SAMPLES {
            let (x, y) = (source(0, index % size[0], sample % SAMPLES), source(1, index / size[0], sample / SAMPLES));
            let texel = bitmap.texels().get(y * stride + x).copied().unwrap_or_default();
            sum.iter_mut().zip(texel).for_each(|(sum, level)| *sum += usize::from(level));
        }
        let [red, green, blue, alpha] = sum.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    };
    ColorImage::new(size, (0..size[0] * size[1]).map(pixel).collect())
}

//! Shapes, text and SVG drawn again for a viewport that is zoomed in.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::Context;
use moorea_engine::DrawList;
use moorea_engine::unstable::{Texture, TextureId};

/// From the sharpest down.
const SCALES: [f64; 3] = [8.0, 4.0, 2.0];
/// A bitmap is not shown below this scale, where bilinear filtering begins to shimmer.
const LEAST_SHOWN_SCALE: f64 = 0.6;
/// The most pixels in one redrawn image, and about the most that one frame draws.
const PIXEL_BUDGET: f64 = 1500.0 * 1500.0;
/// While a drag changes an image on every frame.
const DRAGGING_BUDGET: f64 = PIXEL_BUDGET / 8.0;
const LONGEST_SIDE: f64 = 4096.0;

#[derive(Default)]
pub struct Sharpener(HashMap<TextureId, Redrawn>);

struct Redrawn {
    source: Arc<Texture>,
    scale: f64,
    texture: Arc<Texture>,
}

impl Sharpener {
    /// `list` with its vector images fit for `zoom` points to a pixel.
    pub fn sharpen(&mut self, ctx: &Context, mut list: Arc<DrawList>, zoom: f64, dragging: bool) -> Arc<DrawList> {
        // An image that only this cache holds is in no document and no undo step.
        self.0.retain(|_, redrawn| Arc::strong_count(&redrawn.source) > 1);
        let zoom = zoom * f64::from(ctx.pixels_per_point());
        if !list.parts().chain(list.masks()).any(|part| scale_for(&part.draw().texture, zoom).is_some()) {
            return list;
        }
        let mut pixels_left = if dragging { DRAGGING_BUDGET } else { PIXEL_BUDGET };
        for draw in Arc::make_mut(&mut list).pictures_mut() {
            let Some(scale) = scale_for(&draw.texture, zoom) else { continue };
            let is_of_it = |redrawn: &&Redrawn| Arc::ptr_eq(&redrawn.source, &draw.texture);
            if self.0.get(&draw.texture_id).filter(is_of_it).is_none_or(|redrawn| redrawn.scale != scale) {
                let pixels = (draw.texture.region().size * scale).element_product();
                if pixels <= pixels_left {
                    pixels_left -= pixels;
                    self.redraw(draw.texture_id, &draw.texture, scale);
                } else {
                    ctx.request_repaint();
                }
            }
            if let Some(redrawn) = self.0.get(&draw.texture_id).filter(is_of_it) {
                draw.texture = Arc::clone(&redrawn.texture);
            }
        }
        list
    }

    fn redraw(&mut self, id: TextureId, source: &Arc<Texture>, scale: f64) {
        let texture = source.redrawn(scale).ok().flatten().unwrap_or_else(|| Texture::clone(source));
        self.0.insert(id, Redrawn { source: Arc::clone(source), scale, texture: Arc::new(texture) });
    }
}

fn scale_for(texture: &Texture, zoom: f64) -> Option<f64> {
    let fits = |scale: &f64| {
        let size = texture.region().size * *scale;
        zoom / texture.scale / scale >= LEAST_SHOWN_SCALE
            && size.element_product() <= PIXEL_BUDGET
            && size.max_element() <= LONGEST_SIDE
    };
    SCALES.into_iter().find(fits).filter(|_| texture.picture().is_quick_to_redraw())
}

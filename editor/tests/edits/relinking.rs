//! Adds an image whose picture is missing, or finds one.

use std::sync::Arc;

use fastrand::Rng;
use glam::DVec2;
use moorea::edit::images;
use moorea::edit::relink::{self, PivotsFit};
use moorea::state::Editor;
use moorea_engine::unstable::Picture;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let Some(missing) = relink::missing(editor.document()).pop() else {
        let picture = Arc::new(Picture::missing(format!("gone/{}.png", rng.u32(..))));
        return editor.edit("lose a picture", |document| {
            let texture = images::add_to_library(document, "gone", picture);
            images::place(document, texture, DVec2::ZERO);
        });
    };
    let pixels = image::RgbaImage::from_pixel(rng.u32(64..99), rng.u32(64..99), image::Rgba([9, 99, 9, 255]));
    let found = Arc::new(Picture::from_pixels(missing.file(), pixels).unwrap());
    let pivots = if rng.bool() { PivotsFit::Picture } else { PivotsFit::Placeholder };
    editor.edit("relink", |document| relink::relink(document, &missing, &found, pivots));
}

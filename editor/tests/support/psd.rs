//! Photoshop files for tests, written by ag-psd, which shares no code with Moorea's reader.
#![allow(dead_code, reason = "each test binary uses a part of it")]

use ag_psd::psd::{BlendMode, Layer, PixelData, Psd, WriteOptions};
use image::RgbaImage;
use moorea_engine::{CpuRenderer, Player, Project, Renderer};

pub const RED: [u8; 4] = [200, 40, 40, 255];
pub const GREEN: [u8; 4] = [40, 200, 40, 255];
pub const BLUE: [u8; 4] = [40, 40, 200, 255];
pub const CLEAR: [u8; 4] = [0; 4];

pub fn pixels(width: i32, height: i32, colour: impl Fn(i32, i32) -> [u8; 4]) -> PixelData {
    let image = RgbaImage::from_fn(width as u32, height as u32, |x, y| colour(x as i32, y as i32).into());
    PixelData { width: image.width(), height: image.height(), data: image.into_raw() }
}

/// A layer over left, top, width and height, coloured by the point of the canvas.
pub fn painted(name: &str, [left, top, width, height]: [i32; 4], colour: impl Fn(i32, i32) -> [u8; 4]) -> Layer {
    let image_data = Some(pixels(width, height, |x, y| colour(left + x, top + y)));
    let [left, top, right, bottom] = [left, top, left + width, top + height].map(|edge| Some(f64::from(edge)));
    Layer { left, top, right, bottom, image_data, ..named(name) }
}

pub fn filled(name: &str, rect: [i32; 4], colour: [u8; 4]) -> Layer {
    painted(name, rect, |_, _| colour)
}

/// Its layers go top to bottom, as in Photoshop's panel.
pub fn group(name: &str, layers: Vec<Layer>) -> Layer {
    Layer {
        children: Some(layers.into_iter().rev().collect()),
        blend_mode: Some(BlendMode::PassThrough),
        ..named(name)
    }
}

pub fn named(name: &str) -> Layer {
    let mut layer = Layer::default();
    layer.additional_info.name = Some(name.to_owned());
    layer
}

pub fn with_id(id: u32, mut layer: Layer) -> Layer {
    layer.additional_info.id = Some(id.into());
    layer
}

/// A canvas of 100 × 80, with layers from top to bottom.
pub fn canvas(layers: Vec<Layer>) -> Psd {
    Psd { width: 100.0, height: 80.0, children: Some(layers.into_iter().rev().collect()), ..Psd::default() }
}

pub fn bytes(psd: &Psd) -> Vec<u8> {
    ag_psd::write_psd(psd, &WriteOptions { no_background: Some(true), ..WriteOptions::default() })
}

/// Its setup pose.
pub fn picture(project: &Project) -> RgbaImage {
    CpuRenderer::default().render(Player::new(project).draw_list(), &project.view()).unwrap().into_rgba()
}

//! Turning a [`DrawList`] into pixels.
//!
//! Pixels are as in a browser: premultiplied alpha, blended in sRGB, bilinear, with no multisampling.

#[cfg(feature = "unstable")]
mod assemble;
mod cpu;
mod fill;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "gpu")]
mod gpu_pipelines;
#[cfg(feature = "gpu")]
mod gpu_tiles;
mod list;
#[cfg(feature = "gpu")]
mod offscreen;
mod part;

pub use cpu::CpuRenderer;
use glam::{DAffine2, DVec2};
#[cfg(feature = "gpu")]
pub use gpu::GpuPainter;
pub use list::{Draw, DrawList, Geometry, Run};
#[cfg(feature = "gpu")]
pub use offscreen::GpuRenderer;
pub use part::{Part, Vertex};

use crate::doc::Stage;

/// Anything that can turn a [`DrawList`] into a picture.
pub trait Renderer {
    /// Draws `list` over the view's background.
    fn render(&mut self, list: &DrawList, view: &View) -> Result<Image, Box<dyn std::error::Error + Send + Sync>>;
}

/// The picture to make: its size, what part of the document it shows, and what lies behind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Picture from document, as `[a, b, c, d, x, y]` like a canvas's `setTransform`.
    pub transform: [f64; 6],
    /// Red, green and blue; `None` is transparent.
    pub background: Option<[u8; 3]>,
}

impl View {
    /// A transparent picture with the document's (0, 0) at its top-left.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, transform: DAffine2::IDENTITY.to_cols_array(), background: None }
    }

    fn picture_from_document(&self) -> DAffine2 {
        DAffine2::from_cols_array(&self.transform)
    }

    /// The background as a premultiplied pixel.
    fn backdrop(&self) -> [u8; 4] {
        self.background.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
    }
}

impl Stage {
    /// The whole stage, pixel for pixel.
    pub fn view(&self) -> View {
        let origin = DVec2::from(self.origin.map(f64::from));
        let transform = DAffine2::from_translation(origin).to_cols_array();
        View { width: self.width, height: self.height, transform, background: self.background }
    }
}

/// A rendered picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Image(image::RgbaImage);

impl Image {
    /// Takes red, green, blue and alpha bytes with premultiplied alpha, row by row from the top. `None` if there
    /// are not four for each pixel.
    pub fn from_premultiplied(width: u32, height: u32, mut bytes: Vec<u8>) -> Option<Self> {
        for pixel in bytes.as_chunks_mut::<4>().0 {
            let alpha = u32::from(pixel[3]);
            if alpha != 0 && alpha != 255 {
                pixel[..3].iter_mut().for_each(|c| *c = ((u32::from(*c) * 255 + alpha / 2) / alpha).min(255) as u8);
            }
        }
        let is_whole = |image: &image::RgbaImage| image.len() == 4 * width as usize * height as usize;
        image::RgbaImage::from_raw(width, height, bytes).filter(is_whole).map(Self)
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green, blue and alpha bytes with straight alpha, row by row from the top.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The same pixels, for the `image` crate.
    #[cfg(feature = "unstable")]
    pub fn into_rgba(self) -> image::RgbaImage {
        self.0
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({} × {})", self.width(), self.height())
    }
}

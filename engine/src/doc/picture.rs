//! An image file, held in memory so that a project is whole wherever it is saved.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use resvg::{tiny_skia, usvg};

use crate::limits;

/// An image file that textures are cut from. Its bytes are saved as they came.
pub struct Picture {
    file: String,
    content: Option<Content>,
}

#[derive(Clone)]
struct Content {
    bytes: Arc<[u8]>,
    pixels: Arc<RgbaImage>,
}

impl Picture {
    /// Reads a PNG, JPEG, WebP or SVG, whatever its name says. The error is the cause alone.
    pub fn decode(file: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Result<Self, String> {
        let bytes = bytes.into();
        let pixels = if image::guess_format(&bytes).is_ok() { decode_raster(&bytes) } else { decode_svg(&bytes) }?;
        Ok(Self { file: file.into(), content: Some(Content { bytes, pixels: Arc::new(pixels) }) })
    }

    /// Makes a PNG from pixels with straight alpha.
    pub fn from_pixels(file: impl Into<String>, pixels: RgbaImage) -> Result<Self, String> {
        let mut bytes = Vec::new();
        pixels.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).map_err(|error| error.to_string())?;
        Ok(Self { file: file.into(), content: Some(Content { bytes: bytes.into(), pixels: Arc::new(pixels) }) })
    }

    /// Stands for a file that could not be read. Its textures draw as placeholders and keep their reference.
    pub fn missing(file: impl Into<String>) -> Self {
        Self { file: file.into(), content: None }
    }

    /// The path it would like to have in the project's folder, with forward slashes.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's bytes, unless it is missing.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_ref().map(|content| &*content.bytes)
    }

    /// Its upright pixels with straight alpha, unless it is missing.
    pub fn pixels(&self) -> Option<&RgbaImage> {
        self.content.as_ref().map(|content| &*content.pixels)
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.file == other.file && self.bytes() == other.bytes())
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({:?}, {:?})", self.file, self.pixels().map(RgbaImage::dimensions))
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width == 0 || height == 0 {
        return Err("the image is empty".to_owned());
    }
    limits::check_area("the image", f64::from(width), f64::from(height))
}

fn decode_raster(bytes: &[u8]) -> Result<RgbaImage, String> {
    let damaged = |error: image::ImageError| format!("the image cannot be read: {error}");
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn decode_svg(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut resolvers = usvg::Resolvers::default();
    // An SVG must not pull in other files.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)
        .map_err(|_| "it is not a PNG, JPEG, WebP or SVG image")?;
    let size = tree.size().to_int_size();
    check_size(size.width(), size.height())?;
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the image is empty")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    RgbaImage::from_raw(size.width(), size.height(), pixmap.take_demultiplied()).ok_or("the image is empty".to_owned())
}

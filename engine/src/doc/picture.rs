//! An image file, held in memory so that a project is whole wherever it is saved.

use std::io::Cursor;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use crate::art::{Art, Vector};
use crate::limits;

/// An image file that textures are cut from. Its bytes are saved as they came, except that an SVG's text
/// becomes outlines.
pub struct Picture {
    file: String,
    content: Option<Content>,
    /// What it was drawn from, which is saved in place of a file.
    art: Option<Art>,
}

struct Content {
    /// As they were read.
    bytes: Arc<[u8]>,
    pixels: RgbaImage,
    vector: Option<Vector>,
}

/// An image file whose size is known, and whose pixels take no memory yet.
pub(crate) struct PictureFile {
    file: String,
    bytes: Arc<[u8]>,
    size: DVec2,
    vector: Option<Vector>,
}

impl PictureFile {
    pub fn measure(file: String, bytes: Arc<[u8]>) -> Result<Self, String> {
        let vector = image::guess_format(&bytes).is_err().then(|| Vector::parse(&bytes)).transpose()?;
        let size = match &vector {
            Some(vector) => vector.size(),
            None => <[u32; 2]>::from(decoder(&bytes)?.dimensions()).map(f64::from).into(),
        };
        if size.min_element() == 0.0 {
            return Err("the image is empty".to_owned());
        }
        limits::check_area("the image", size.x, size.y)?;
        Ok(Self { file, bytes, size, vector })
    }

    pub fn pixel_count(&self) -> f64 {
        self.size.element_product()
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    pub fn decode(self) -> Result<Picture, String> {
        let Self { file, bytes, size, vector } = self;
        let pixels = match &vector {
            Some(vector) => vector.paint(size, DAffine2::IDENTITY)?,
            None => decode_raster(&bytes)?,
        };
        Ok(Picture { file, content: Some(Content { bytes, pixels, vector }), art: None })
    }
}

impl Picture {
    /// Reads a PNG, JPEG, WebP or SVG, whatever its name says. The error is the cause alone.
    pub fn decode(file: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Result<Self, String> {
        PictureFile::measure(file.into(), bytes.into())?.decode()
    }

    /// Draws a shape or a text, just filling the picture.
    pub fn from_art(art: Art) -> Result<Self, String> {
        let drawn = Self::decode("art.svg", art.svg()?.into_bytes())?;
        Ok(Self { art: Some(art), ..drawn })
    }

    /// Makes a PNG from pixels with straight alpha.
    pub fn from_pixels(file: impl Into<String>, pixels: RgbaImage) -> Result<Self, String> {
        let mut bytes = Vec::new();
        pixels.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).map_err(|error| error.to_string())?;
        Ok(Self { file: file.into(), content: Some(Content { bytes: bytes.into(), pixels, vector: None }), art: None })
    }

    /// Stands for a file that could not be read. Its textures draw as placeholders and keep their reference.
    pub fn missing(file: impl Into<String>) -> Self {
        Self { file: file.into(), content: None, art: None }
    }

    /// The path it would like to have in the project's folder, with forward slashes.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The bytes to save, unless it is missing.
    pub fn bytes(&self) -> Option<&[u8]> {
        let outlined = self.vector().and_then(|vector| vector.outlined.as_deref());
        outlined.or(self.content.as_ref().map(|content| &*content.bytes))
    }

    /// Whether a file with these bytes is the one that it was read from or saved as.
    pub fn is_in_file(&self, bytes: &[u8]) -> bool {
        self.bytes() == Some(bytes) || self.content.as_ref().is_some_and(|content| *content.bytes == *bytes)
    }

    /// The shape or text that it shows.
    pub fn art(&self) -> Option<&Art> {
        self.art.as_ref()
    }

    /// What was left out of an SVG, or stood in for.
    pub fn warnings(&self) -> &[String] {
        self.vector().map_or(&[], |vector| &vector.warnings)
    }

    /// Whether it is a vector that can be drawn again between two frames: one that is short and has no filter.
    pub fn is_quick_to_redraw(&self) -> bool {
        const SHORT_BYTES: usize = 256 << 10;
        self.vector().is_some_and(|vector| !vector.has_filters())
            && self.bytes().unwrap_or_default().len() < SHORT_BYTES
    }

    pub(super) fn vector(&self) -> Option<&Vector> {
        self.content.as_ref()?.vector.as_ref()
    }

    /// Its upright pixels with straight alpha, unless it is missing.
    pub fn pixels(&self) -> Option<&RgbaImage> {
        self.content.as_ref().map(|content| &content.pixels)
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.file == other.file && self.bytes() == other.bytes() && self.art == other.art)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({:?}, {:?})", self.file, self.pixels().map(RgbaImage::dimensions))
    }
}

fn damaged(error: image::ImageError) -> String {
    format!("the image cannot be read: {error}")
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    reader.into_decoder().map_err(damaged)
}

fn decode_raster(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = decoder(bytes)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

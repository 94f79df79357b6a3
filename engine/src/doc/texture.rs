//! A named region of a picture, and the pixels that renderers draw for it.

use std::sync::{Arc, OnceLock};

use glam::{DAffine2, DVec2};
use image::RgbaImage;

use super::{Extra, Picture};
use crate::art::Art;

/// A rectangle of a picture, in its pixels, as it is stored there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    /// The top-left corner.
    pub corner: DVec2,
    /// Width and height.
    pub size: DVec2,
    /// Whether the image is stored turned 90° clockwise.
    pub rotated: bool,
}

/// The clear margin that an atlas cut from an image, in the picture's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trim {
    /// Where the upright region's top-left corner is in the whole image.
    pub offset: DVec2,
    /// The size of the whole image.
    pub size: DVec2,
}

/// An image of the library.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Unique in the document.
    pub name: String,
    /// What the atlas cut away.
    pub trim: Option<Trim>,
    /// The picture's pixels to one pixel of the document.
    pub scale: f64,
    /// Unknown keys.
    pub extra: Extra,
    // Private, so that the cached bitmap cannot outlive what it was cut from.
    picture: Arc<Picture>,
    region: Region,
    abuts: bool,
    fills_picture: bool,
    bitmap: BitmapCache,
}

#[derive(Clone, Debug, Default)]
struct BitmapCache(Arc<OnceLock<Arc<Bitmap>>>);

impl PartialEq for BitmapCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Texture {
    /// A region of a picture.
    pub fn new(name: impl Into<String>, picture: Arc<Picture>, region: Region) -> Self {
        let (name, bitmap) = (name.into(), BitmapCache::default());
        Self {
            name,
            trim: None,
            scale: 1.0,
            extra: Extra::new(),
            picture,
            region,
            abuts: false,
            fills_picture: false,
            bitmap,
        }
    }

    /// The whole of a picture, whatever size it is painted at next; 64 × 64 while it is missing.
    pub fn whole(name: impl Into<String>, picture: Arc<Picture>) -> Self {
        let (width, height) = picture.pixels().map_or((64, 64), RgbaImage::dimensions);
        let region = Region { size: DVec2::new(width.into(), height.into()), ..Region::default() };
        Self { fills_picture: true, ..Self::new(name, picture, region) }
    }

    /// A shape or a text. The error says why it cannot be drawn.
    pub fn from_art(name: impl Into<String>, art: Art) -> Result<Self, String> {
        let texture = Self::whole(name, Arc::new(Picture::from_art(art)?));
        Ok(Self { trim: texture.art_trim(), ..texture })
    }

    /// The same texture, showing a shape or a text.
    pub fn with_art(&self, art: Art) -> Result<Self, String> {
        let new = Self::from_art(&self.name, art)?;
        Ok(Self { scale: self.scale, abuts: self.abuts, extra: self.extra.clone(), ..new })
    }

    /// The shape or text that it is the whole of.
    pub fn art(&self) -> Option<&Art> {
        self.picture.art().filter(|_| self.fills_picture)
    }

    /// The trim that puts its art's (0, 0) on the image's.
    pub(crate) fn art_trim(&self) -> Option<Trim> {
        self.art()?.bounds().ok().map(|bounds| Trim { offset: bounds.corner, size: bounds.size })
    }

    /// Where a new layer has its pivot: a shape's or text's own (0, 0), or else the whole pixel in the middle.
    pub fn natural_pivot(&self) -> DVec2 {
        if self.art().is_some() { DVec2::ZERO } else { (self.full_size() / 2.0).floor() }
    }

    /// The same texture with its bitmap drawn again at `scale` times its size; `None` unless its picture is a vector.
    pub fn redrawn(&self, scale: f64) -> Result<Option<Self>, String> {
        let Some(vector) = self.picture.vector() else { return Ok(None) };
        let stored = self.region.size.round().max(DVec2::ONE);
        let size = (stored * scale).round().max(DVec2::ONE);
        let from_region = DAffine2::from_scale(size / stored) * DAffine2::from_translation(-self.region.corner.round());
        let pixels = vector.paint(size, from_region)?;
        let pixels = if self.region.rotated { image::imageops::rotate270(&pixels) } else { pixels };
        let bitmap = Bitmap::new(pixels.width(), pixels.height(), self.abuts, |x, y| pixels.get_pixel(x, y).0);
        Ok(Some(Self { bitmap: BitmapCache(Arc::new(Arc::new(bitmap).into())), ..self.clone() }))
    }

    /// The same texture, cut from somewhere else.
    pub fn with_source(self, picture: Arc<Picture>, region: Region) -> Self {
        let fills_picture = self.fills_picture && region == Self::whole("", picture.clone()).region;
        Self { picture, region, fills_picture, bitmap: BitmapCache::default(), ..self }
    }

    /// The same texture, marked as a tile that must meet its neighbours without a seam, or not.
    pub fn with_abuts(self, abuts: bool) -> Self {
        Self { abuts, bitmap: BitmapCache::default(), ..self }
    }

    /// What it is cut from.
    pub fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    /// Where it is in its picture.
    pub fn region(&self) -> Region {
        self.region
    }

    /// Whether its size is left to the picture, and so is not saved.
    pub fn fills_picture(&self) -> bool {
        self.fills_picture
    }

    /// Whether its edge is repeated outward by one texel.
    pub fn abuts(&self) -> bool {
        self.abuts
    }

    /// The upright, trimmed region's size in document pixels.
    pub fn size(&self) -> DVec2 {
        self.upright_texels() / self.scale
    }

    /// Where that region starts in the untrimmed image, in document pixels.
    pub fn offset(&self) -> DVec2 {
        self.trim.map_or(DVec2::ZERO, |trim| trim.offset / self.scale)
    }

    /// The untrimmed image's size in document pixels.
    pub fn full_size(&self) -> DVec2 {
        self.trim.map_or(self.size(), |trim| trim.size / self.scale)
    }

    /// The pixels to draw, made on first use.
    pub fn bitmap(&self) -> &Arc<Bitmap> {
        self.bitmap.0.get_or_init(|| Arc::new(self.cut()))
    }

    fn upright_texels(&self) -> DVec2 {
        let size = self.region.size;
        if self.region.rotated { DVec2::new(size.y, size.x) } else { size }
    }

    fn cut(&self) -> Bitmap {
        let size = self.upright_texels().round().max(DVec2::ONE);
        let (width, height) = (size.x as u32, size.y as u32);
        let Some(pixels) = self.picture.pixels() else {
            return Bitmap::new(width, height, false, |x, y| placeholder(x, y, width, height));
        };
        let corner = self.region.corner.round();
        Bitmap::new(width, height, self.abuts, |x, y| {
            let (x, y) = if self.region.rotated { (height - 1 - y, x) } else { (x, y) };
            let stored = |start: f64, offset: u32| u32::try_from((start + f64::from(offset)) as i64).ok();
            let pixel = || pixels.get_pixel_checked(stored(corner.x, x)?, stored(corner.y, y)?);
            pixel().map_or([0; 4], |pixel| pixel.0)
        })
    }
}

pub(crate) fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scaled = |value: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
    [scaled(red), scaled(green), scaled(blue), alpha]
}

/// An outlined box with a cross.
fn placeholder(x: u32, y: u32, width: u32, height: u32) -> [u8; 4] {
    let (u, v) = ((f64::from(x) + 0.5) / f64::from(width), (f64::from(y) + 0.5) / f64::from(height));
    let from_diagonal = (u - v).abs().min((u + v - 1.0).abs()) * f64::from(width.min(height));
    let on_line = x.min(width - 1 - x) < 2 || y.min(height - 1 - y) < 2 || from_diagonal < 0.8;
    [226, 88, 160, if on_line { 255 } else { 48 }]
}

/// An upright image with premultiplied alpha, inside a border whose outer two texels are clear.
///
/// Drawn with bilinear filtering on a quad that reaches into the border, its edges come out as soft as a
/// browser's.
pub struct Bitmap {
    width: u32,
    height: u32,
    border: u32,
    texels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Builds one from pixels with straight alpha. `extrude` repeats the edge once, inside the clear texels.
    pub(crate) fn new(width: u32, height: u32, extrude: bool, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let extra = u32::from(extrude);
        let border = 2 + extra;
        let stride = (width + 2 * border) as usize;
        let mut texels = vec![[0; 4]; stride * (height + 2 * border) as usize];
        for y in 0..height + 2 * extra {
            for x in 0..width + 2 * extra {
                let straight = pixel(x.saturating_sub(extra).min(width - 1), y.saturating_sub(extra).min(height - 1));
                texels[(y as usize + 2) * stride + x as usize + 2] = premultiplied(straight);
            }
        }
        Self { width: width + 2 * border, height: height + 2 * border, border, texels }
    }

    /// In texels, with the border.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In texels, with the border.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How many texels lie outside the image on each side.
    pub fn border(&self) -> u32 {
        self.border
    }

    /// Red, green, blue and alpha, row by row from the top.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bitmap({} × {})", self.width, self.height)
    }
}

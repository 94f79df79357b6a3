//! An SVG, parsed so that it depends on no other file and no font.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DAffine2, DVec2};
use image::{ImageReader, RgbaImage};
use resvg::usvg::fontdb::{Family, Weight};
use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver, ImageHrefResolver, ImageKind};
use resvg::{render, tiny_skia};

use super::{BUNDLED_FAMILY, Fonts, guard};
use crate::io::{check_text_size, decode_text};
use crate::limits;

/// A drawing that can be painted at any scale.
pub(crate) struct Vector {
    tree: usvg::Tree,
    /// If the file had text: the same drawing with outlines in its place.
    pub outlined: Option<Arc<[u8]>>,
    /// What was left out or stood in for.
    pub warnings: Vec<String>,
}

impl Vector {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let reading = Reading::default();
        let mut tree = reading.parse(bytes)?;
        let mut outlined = None;
        if reading.has_text.load(Ordering::Relaxed) {
            // What is drawn now must be what a saved project draws, to the last digit.
            let text = tree.to_string(&usvg::WriteOptions::default());
            tree = reading.parse(text.as_bytes())?;
            outlined = Some(text.into_bytes().into());
        }
        let warnings = reading.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self { tree, outlined, warnings: warnings.into_iter().collect() })
    }

    /// In whole pixels.
    pub fn size(&self) -> DVec2 {
        let size = self.tree.size().to_int_size();
        DVec2::new(size.width().into(), size.height().into())
    }

    pub fn has_filters(&self) -> bool {
        !self.tree.filters().is_empty()
    }

    /// Paints it on `size` pixels, with straight alpha.
    pub fn paint(&self, size: DVec2, pixels_from_drawing: DAffine2) -> Result<RgbaImage, String> {
        limits::check_area("the image", size.x, size.y)?;
        let (width, height) = (size.x as u32, size.y as u32);
        let [a, b, c, d, x, y] = pixels_from_drawing.to_cols_array().map(|number| number as f32);
        let transform = tiny_skia::Transform::from_row(a, b, c, d, x, y);
        guard::check_painting(&self.tree, transform, size.element_product())?;
        let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("the image is empty")?;
        render(&self.tree, transform, &mut pixmap.as_mut());
        RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).ok_or("the image is empty".to_owned())
    }
}

/// Answers usvg's questions about one file, and notes what they were.
#[derive(Default)]
struct Reading {
    has_text: AtomicBool,
    warnings: Mutex<BTreeSet<String>>,
}

impl Reading {
    fn parse(&self, bytes: &[u8]) -> Result<usvg::Tree, String> {
        let embedded = ImageHrefResolver::default_data_resolver();
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(move |kind, data, options, resolvers| {
                let is_safe = image::guess_format(&data).is_ok()
                    || str::from_utf8(&data)
                        .is_ok_and(|text| guard::parse_markup(text).map(|markup| self.warn_of_links(&markup)).is_ok());
                let image =
                    is_safe.then(|| embedded(kind, data, options, resolvers)).flatten().filter(is_within_limits);
                image.or_else(|| self.warn("an image inside it is damaged or too large, and is left out".to_owned()))
            }),
            // An SVG must not pull in other files. usvg itself denies them to one that is nested.
            resolve_string: Box::new(|link, _, _| self.warn_of_link(link)),
        };
        let (font_family, max_depth) = (BUNDLED_FAMILY.to_owned(), 2 * limits::NESTING as u32);
        let options = usvg::Options { font_family, max_depth, ..usvg::Options::default() };
        check_text_size(bytes)?;
        let text = decode_text(bytes).filter(|text| text.contains("<svg") || text.contains(":svg"));
        let text = text.ok_or("it is not a PNG, JPEG, WebP or SVG image")?;
        let resolvers = usvg::Resolvers { image_href, font: self };
        guard::parse_markup(&text)
            .and_then(|markup| usvg::Tree::from_xmltree(&markup, &options, &resolvers).map_err(|it| it.to_string()))
            .map_err(|cause| format!("the SVG cannot be read: {cause}"))
    }

    /// usvg leaves out the linked images of a nested SVG without asking.
    fn warn_of_links(&self, nested: &usvg::roxmltree::Document) {
        let images = nested.descendants().filter(|element| matches!(element.tag_name().name(), "image" | "feImage"));
        let links = images.flat_map(|image| image.attributes()).filter(|attribute| attribute.name() == "href");
        for link in links.map(|link| link.value().trim()).filter(|it| !it.starts_with("data:") && !it.starts_with('#'))
        {
            self.warn_of_link::<()>(link);
        }
    }

    fn warn_of_link<T>(&self, link: &str) -> Option<T> {
        self.warn(format!("it links to \"{link}\", which is left out; embed that image"))
    }

    fn warn<T>(&self, warning: String) -> Option<T> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
        None
    }
}

fn is_within_limits(image: &ImageKind) -> bool {
    let data = match image {
        ImageKind::PNG(data) | ImageKind::JPEG(data) | ImageKind::WEBP(data) => data,
        // These are counted when the drawing is painted.
        ImageKind::GIF(_) | ImageKind::SVG(_) => return true,
    };
    let reader = ImageReader::new(Cursor::new(data.as_slice())).with_guessed_format().ok();
    let size = reader.and_then(|reader| reader.into_dimensions().ok());
    size.is_some_and(|(width, height)| limits::check_area("it", width.into(), height.into()).is_ok())
}

impl FontResolver for Reading {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        self.has_text.store(true, Ordering::Relaxed);
        let face = |family: Family| Fonts::installed().face(family, Weight(font.weight()), font.style().into());
        let listed = font.families().iter().find_map(|family| match family {
            FontFamily::Serif => face(Family::Serif),
            FontFamily::SansSerif => face(Family::SansSerif),
            FontFamily::Cursive => face(Family::Cursive),
            FontFamily::Fantasy => face(Family::Fantasy),
            FontFamily::Monospace => face(Family::Monospace),
            FontFamily::Named(name) => face(Family::Name(name))
                .or_else(|| self.warn(format!("its font \"{name}\" is not installed, so another stands in"))),
        });
        listed.or_else(|| face(Family::Name(BUNDLED_FAMILY)))
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let face = Fonts::installed().fallback(character, Weight(font.weight()), font.style().into());
        face.or_else(|| self.warn(format!("no installed font has an outline for {character}")))
    }

    fn load(&self, face: FontKey) -> Option<FontData> {
        Fonts::installed().load(face)
    }
}

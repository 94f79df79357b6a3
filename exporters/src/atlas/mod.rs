//! Packs pictures onto pages.

mod cutout;

use std::collections::HashMap;
use std::io::Cursor;

use crunch::{Item, PackedItem, Packer, Rect, Rotation};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageFormat, RgbaImage};

use crate::{ExportError, PictureFormat};
pub use cutout::Cutout;

/// Pages of pictures, with straight alpha.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// Each is as small as its pictures allow.
    pub pages: Vec<RgbaImage>,
    /// Where each picture went, in the order given.
    pub cells: Vec<Cell>,
}

/// A rectangle of a page, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// An index into [`Atlas::pages`].
    pub page: usize,
    /// Its left edge.
    pub x: u32,
    /// Its top edge.
    pub y: u32,
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

impl Atlas {
    /// The side of a page that every GPU accepts.
    pub const PAGE_SIDE: u32 = 2048;

    /// Packs pictures upright and edge to edge, so each must bring its own clear border. Equal pictures share a
    /// cell. One that is larger than `page_side` gets a page of its own.
    pub fn pack<'a>(pictures: impl IntoIterator<Item = &'a RgbaImage>, page_side: u32) -> Self {
        let (mut distinct, mut index_of) = (Vec::new(), HashMap::new());
        let mut distinct_index = |picture| {
            *index_of.entry(picture).or_insert_with(|| {
                distinct.push(picture);
                distinct.len() - 1
            })
        };
        // A picture that many layers show is hashed once.
        let mut by_address = HashMap::new();
        let known = |picture: &'a RgbaImage| {
            *by_address.entry(std::ptr::from_ref(picture)).or_insert_with(|| distinct_index(picture))
        };
        let indices: Vec<usize> = pictures.into_iter().map(known).collect();

        let (mut pages, mut cells) = (Vec::new(), vec![None; distinct.len()]);
        let mut waiting: Vec<usize> = (0..distinct.len()).collect();
        while !waiting.is_empty() {
            let placed = fill_page(&distinct, &waiting, page_side as usize);
            let extent = |edge: fn(&Rect) -> usize| placed.iter().map(|item| edge(&item.rect)).fold(1, usize::max);
            let mut page = RgbaImage::new(extent(Rect::right) as u32, extent(Rect::bottom) as u32);
            for PackedItem { data, rect } in placed {
                let [x, y, width, height] = [rect.x, rect.y, rect.w, rect.h].map(|side| side as u32);
                image::imageops::replace(&mut page, distinct[data], x.into(), y.into());
                cells[data] = Some(Cell { page: pages.len(), x, y, width, height });
            }
            pages.push(page);
            waiting.retain(|index| cells[*index].is_none());
        }
        Self { pages, cells: indices.into_iter().filter_map(|index| cells[index]).collect() }
    }
}

/// Places at least one of the waiting pictures, in the smallest square that takes them all if there is one.
fn fill_page(pictures: &[&RgbaImage], waiting: &[usize], page_side: usize) -> Vec<PackedItem<usize>> {
    let item = |index: &usize| {
        Item::new(*index, pictures[*index].width() as usize, pictures[*index].height() as usize, Rotation::None)
    };
    let items: Vec<_> = waiting.iter().map(item).collect();
    if let Some(odd) = items.iter().find(|item| item.w.max(item.h) > page_side || item.w * item.h == 0) {
        return vec![PackedItem { data: odd.data, rect: Rect::of_size(odd.w, odd.h) }];
    }
    let (widest, tallest) = items.iter().fold((0, 0), |(w, h), item| (item.w.max(w), item.h.max(h)));
    let area = items.iter().map(|item| item.w * item.h).sum::<usize>();
    let mut side = area.isqrt().min(page_side);
    loop {
        match Packer::with_items(items.iter().cloned()).pack(Rect::of_size(side.max(widest), side.max(tallest))) {
            Ok(placed) => return placed,
            Err(placed) if side == page_side => return placed,
            Err(_) => side = (side + side / 16 + 1).min(page_side),
        }
    }
}

impl PictureFormat {
    /// A picture as the bytes of a file.
    pub(crate) fn encode(self, picture: &RgbaImage) -> Result<Vec<u8>, ExportError> {
        let mut bytes = Cursor::new(Vec::new());
        match self {
            Self::Png => picture.write_with_encoder(PngEncoder::new_with_quality(
                &mut bytes,
                CompressionType::Default,
                FilterType::Adaptive,
            )),
            Self::WebP => picture.write_to(&mut bytes, ImageFormat::WebP),
        }
        .map_err(|error| ExportError::Encode(format!("cannot write a picture as {self}: {error}")))?;
        Ok(bytes.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use image::{GenericImageView, Rgba};

    use super::*;

    #[test]
    fn pictures_spill_onto_pages_and_duplicates_share_a_cell() {
        let plain = |side: u32, level: u8| RgbaImage::from_pixel(side, side, Rgba([level; 4]));
        let pictures = [plain(40, 1), plain(40, 2), plain(40, 1), plain(10, 3), plain(100, 4)];
        let atlas = Atlas::pack(&pictures, 64);
        assert_eq!((atlas.pages.len(), atlas.cells[0]), (3, atlas.cells[2]));
        for (picture, cell) in pictures.iter().zip(&atlas.cells) {
            assert_eq!(&atlas.pages[cell.page].view(cell.x, cell.y, cell.width, cell.height).to_image(), picture);
        }
    }

    #[test]
    fn both_formats_are_lossless() {
        let picture = RgbaImage::from_fn(9, 7, |x, y| Rgba([x as u8 * 28, y as u8 * 36, 5, 1 + (x * y) as u8]));
        for format in PictureFormat::ALL {
            assert_eq!(image::load_from_memory(&format.encode(&picture).unwrap()).unwrap().into_rgba8(), picture);
        }
    }
}

//! The file's structure: its header and one record a layer. It only borrows, so no length in the file can make it
//! allocate.

use super::bytes::Bytes;
use super::raster::Rect;
use crate::limits;

pub const ALPHA: i16 = -1;
const MASK: i16 = -2;
/// The painted mask of a layer whose first is its vector mask, rendered.
const SECOND_MASK: i16 = -3;
/// The blocks that have an eight-byte length in a PSB.
const WIDE_BLOCKS: [&[u8]; 13] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"FEid", b"FXid", b"PxSD",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColourMode {
    Bitmap,
    Greyscale,
    Indexed,
    Rgb,
    Cmyk,
    Multichannel,
    Duotone,
    Lab,
}

pub struct File<'a> {
    /// A PSB, in which some lengths are wider.
    pub is_large: bool,
    pub canvas: Rect,
    pub channel_count: u16,
    pub bits: u16,
    pub mode: ColourMode,
    /// 256 reds, then greens, then blues.
    pub palette: &'a [u8],
    /// Bottom to top.
    pub records: Vec<Record<'a>>,
    /// The channels of the flattened picture.
    pub merged: &'a [u8],
}

#[derive(Default)]
pub struct Record<'a> {
    pub name: String,
    pub rect: Rect,
    pub channels: Vec<(i16, &'a [u8])>,
    pub blend: &'a [u8],
    pub opacity: u8,
    pub is_clipped: bool,
    pub is_hidden: bool,
    /// Those that are switched on.
    pub masks: Vec<Mask>,
    pub has_feather: bool,
    /// The sliders of Blend If.
    pub blend_ranges: &'a [u8],
    blocks: Vec<Block<'a>>,
}

/// A four-letter key and its data.
type Block<'a> = (&'a [u8], &'a [u8]);

pub struct Mask {
    pub channel: i16,
    pub rect: Rect,
    /// Its value outside `rect`.
    pub outside: u8,
    pub density: u8,
    pub is_from_vector: bool,
}

/// What a record is in the tree.
#[derive(PartialEq, Eq)]
pub enum Role {
    Layer,
    Group,
    /// Lies below the last layer of a group.
    GroupEnd,
}

impl<'a> Record<'a> {
    /// Stands for the flattened picture.
    pub fn background() -> Self {
        Self { name: "Background".to_owned(), blend: b"norm", opacity: 255, ..Self::default() }
    }

    pub fn block(&self, key: &str) -> Option<&'a [u8]> {
        self.blocks.iter().find(|(found, _)| *found == key.as_bytes()).map(|(_, data)| *data)
    }

    pub fn channel(&self, id: i16) -> Option<&'a [u8]> {
        self.channels.iter().find(|(found, _)| *found == id).map(|(_, data)| *data)
    }

    pub fn id(&self) -> Option<u32> {
        Bytes(self.block("lyid")?).u32().ok().filter(|id| f64::from(*id) <= limits::NUMBER)
    }

    pub fn role(&self) -> Role {
        match self.divider().and_then(|divider| Bytes(divider).u32().ok()) {
            Some(1 | 2) => Role::Group,
            Some(3) => Role::GroupEnd,
            _ => Role::Layer,
        }
    }

    fn divider(&self) -> Option<&'a [u8]> {
        self.block("lsct").or(self.block("lsdk"))
    }
}

pub fn damaged(cause: String) -> String {
    format!("the Photoshop file is damaged: {cause}")
}

/// The error is a whole sentence.
pub fn read(bytes: &[u8]) -> Result<File<'_>, String> {
    let file = read_file(Bytes(bytes)).map_err(damaged)?;
    let check = |what: &str, rect: Rect| limits::check_area(what, rect.size()[0].into(), rect.size()[1].into());
    check("the canvas", file.canvas)?;
    for record in &file.records {
        let what = format!("layer \"{}\"", record.name);
        record.masks.iter().map(|mask| mask.rect).chain([record.rect]).try_for_each(|rect| check(&what, rect))?;
    }
    let layers = file.records.iter().map(|record| record.rect.area() as f64);
    limits::check_pixels("its layers, with any clear margins,", layers.sum())?;
    let masks = file.records.iter().flat_map(|record| &record.masks).map(|mask| mask.rect.area() as f64);
    limits::check_pixels("its masks", masks.sum())?;
    Ok(file)
}

fn read_file(mut bytes: Bytes<'_>) -> Result<File<'_>, String> {
    use ColourMode::*;
    bytes.take(4)?;
    let is_large = match bytes.u16()? {
        version @ (1 | 2) => version == 2,
        version => return Err(format!("its version is {version}")),
    };
    bytes.take(6)?;
    let (channel_count, height, width, bits) = (bytes.u16()?, bytes.u32()?, bytes.u32()?, bytes.u16()?);
    let mode = match bytes.u16()? {
        0 => Bitmap,
        1 => Greyscale,
        2 => Indexed,
        3 => Rgb,
        4 => Cmyk,
        7 => Multichannel,
        8 => Duotone,
        9 => Lab,
        other => return Err(format!("its colour mode is {other}")),
    };
    if ![1, 8, 16, 32].contains(&bits) || !(1..=56).contains(&channel_count) || width == 0 || height == 0 {
        return Err(format!("it is {width} × {height} pixels, with {channel_count} channels of {bits} bits"));
    }
    let palette = bytes.section(false)?.0;
    let _resources = bytes.section(false)?;
    let records = read_layer_section(bytes.section(is_large)?, is_large)?;
    let canvas = Rect::new([0, 0], (width, height));
    Ok(File { is_large, canvas, channel_count, bits, mode, palette, records, merged: bytes.0 })
}

fn read_layer_section(mut section: Bytes<'_>, is_large: bool) -> Result<Vec<Record<'_>>, String> {
    if section.0.is_empty() {
        return Ok(Vec::new());
    }
    let mut layers = section.section(is_large)?;
    if layers.0.len() <= 4 {
        // Layers of 16 and 32 bits are in a block of their own, after the global mask if there is one.
        if !section.0.starts_with(b"8B") && section.0.len() >= 4 {
            section.section(false)?;
        }
        let is_layers = |(key, _): &Block| matches!(*key, b"Lr16" | b"Lr32" | b"Layr");
        let Some((_, deep)) = read_blocks(section, is_large)?.into_iter().find(is_layers) else {
            return Ok(Vec::new());
        };
        layers = Bytes(deep);
    }
    let count = layers.i16()?.unsigned_abs();
    let heads = (0..count).map(|_| read_record(&mut layers, is_large)).collect::<Result<Vec<_>, _>>()?;
    let with_channels = heads.into_iter().map(|(mut record, lengths)| {
        for (id, length) in lengths {
            record.channels.push((id, layers.take(length)?));
        }
        Ok(record)
    });
    with_channels.collect()
}

/// Each channel's id and length. The data come after the last record.
type ChannelLengths = Vec<(i16, usize)>;

fn read_record<'a>(bytes: &mut Bytes<'a>, is_large: bool) -> Result<(Record<'a>, ChannelLengths), String> {
    let mut record = Record { rect: read_rect(bytes)?, ..Record::default() };
    let lengths = (0..bytes.u16()?).map(|_| Ok((bytes.i16()?, bytes.length(is_large)?)));
    let lengths = lengths.collect::<Result<ChannelLengths, String>>()?;
    if bytes.take(4)? != b"8BIM" {
        return Err("a layer lacks its signature".to_owned());
    }
    record.blend = bytes.take(4)?;
    let [opacity, clipping, flags, _] = bytes.array()?;
    (record.opacity, record.is_clipped, record.is_hidden) = (opacity, clipping == 1, flags & 2 != 0);

    let mut extra = bytes.section(false)?;
    let masks = extra.section(false)?;
    if !masks.0.is_empty() {
        read_masks(masks, lengths.iter().any(|(id, _)| *id == SECOND_MASK), &mut record)?;
    }
    record.masks.retain(|mask| lengths.iter().any(|(id, _)| *id == mask.channel));
    record.blend_ranges = extra.section(false)?.0;
    let name_length = extra.u8()?;
    let short_name = extra.take(name_length.into())?;
    record.blocks = read_blocks(extra, is_large)?;
    record.name = match record.block("luni") {
        Some(name) => read_unicode(Bytes(name))?,
        None => String::from_utf8_lossy(short_name).into_owned(),
    };
    record.blend = record.divider().and_then(|divider| divider.get(8..12)).unwrap_or(record.blend);
    Ok((record, lengths))
}

fn read_rect(bytes: &mut Bytes) -> Result<Rect, String> {
    let mut edge = || bytes.array().map(|edge| i64::from(i32::from_be_bytes(edge)));
    let (top, left, bottom, right) = (edge()?, edge()?, edge()?, edge()?);
    let rect = Rect { min: [left, top], max: [right, bottom] };
    if rect.area() > 0 && left.abs().max(top.abs()) > 1_000_000 {
        return Err(format!("a layer lies at ({left}, {top})"));
    }
    Ok(if rect.area() == 0 { Rect::default() } else { rect })
}

fn read_masks(mut bytes: Bytes, has_second: bool, record: &mut Record) -> Result<(), String> {
    const OFF: u8 = 2;
    const FROM_VECTOR: u8 = 8;
    const HAS_PARAMETERS: u8 = 16;
    let (rect, [outside, flags]) = (read_rect(&mut bytes)?, bytes.array()?);
    let mut masks = vec![(MASK, rect, outside, flags)];
    if has_second {
        let [flags, outside] = bytes.array()?;
        masks.push((SECOND_MASK, read_rect(&mut bytes)?, outside, flags & !FROM_VECTOR));
    }
    let parameters = if flags & HAS_PARAMETERS == 0 { 0 } else { bytes.u8()? };
    // A density and a feather may follow for the painted mask, and then for the vector mask.
    let mut densities = [255; 2];
    for (density, present) in densities.iter_mut().zip([parameters, parameters >> 2]) {
        if present & 1 != 0 {
            *density = bytes.u8()?;
        }
        record.has_feather |= present & 2 != 0 && f64::from_be_bytes(bytes.array()?) > 0.0;
    }
    for (channel, rect, outside, flags) in masks.into_iter().filter(|(.., flags)| flags & OFF == 0) {
        let is_from_vector = flags & FROM_VECTOR != 0;
        let density = if is_from_vector { densities[1] } else { densities[0] };
        record.masks.push(Mask { channel, rect, outside, density, is_from_vector });
    }
    Ok(())
}

/// Writers disagree about the padding between blocks, so each is found by its signature.
fn read_blocks(mut bytes: Bytes<'_>, is_large: bool) -> Result<Vec<Block<'_>>, String> {
    let mut blocks = Vec::new();
    while let Some(padding) = bytes.0.windows(4).position(|word| word == b"8BIM" || word == b"8B64") {
        bytes.take(padding)?;
        let (signature, key) = (bytes.take(4)?, bytes.take(4)?);
        let is_wide = signature == b"8B64" || is_large && WIDE_BLOCKS.contains(&key);
        blocks.push((key, bytes.section(is_wide)?.0));
    }
    Ok(blocks)
}

fn read_unicode(mut bytes: Bytes) -> Result<String, String> {
    let units = (0..bytes.u32()?).map(|_| bytes.u16()).collect::<Result<Vec<_>, _>>()?;
    Ok(String::from_utf16_lossy(&units).trim_end_matches('\0').to_owned())
}

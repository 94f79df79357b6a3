//! From compressed channels to 8-bit pixels. Buffers grow only with the data that is really there.

use std::io::Read;

use flate2::read::ZlibDecoder;
use image::{Rgba, RgbaImage};

use super::bytes::Bytes;
use super::raster::{Raster, Rect, times};
use super::records::{ALPHA, ColourMode, File, Mask, Record};

const RAW: u16 = 0;
const RUN_LENGTH: u16 = 1;
const ZIP: u16 = 2;
const ZIP_OF_DIFFERENCES: u16 = 3;
const UNREADABLE: &str = "its pixels cannot be unpacked";

impl File<'_> {
    /// A layer's own pixels, before its masks.
    pub fn pixels_of(&self, record: &Record) -> Result<Raster, String> {
        if record.rect.area() == 0 {
            return Ok(Raster::default());
        }
        let plane = |data, is_colour| self.samples(data, record.rect, 1, 1, is_colour);
        let colour = |id| plane(record.channel(id as i16).ok_or("it lacks a colour channel")?, true);
        let colours = (0..self.colour_count()).map(colour).collect::<Result<Vec<_>, String>>()?;
        let alpha = record.channel(ALPHA).map(|data| plane(data, false)).transpose()?;
        Ok(self.raster(record.rect, &colours.iter().map(Vec::as_slice).collect::<Vec<_>>(), alpha.as_deref()))
    }

    /// The flattened picture, which is all that a file without layers has.
    pub fn merged_pixels(&self) -> Result<Raster, String> {
        let stored = usize::from(self.channel_count);
        let samples = self.samples(self.merged, self.canvas, self.colour_count().min(stored), stored, true)?;
        Ok(self.raster(self.canvas, &samples.chunks(self.canvas.area() as usize).collect::<Vec<_>>(), None))
    }

    /// Whether the file goes on to the end of the flattened picture, which is its last part.
    pub fn check_end(&self) -> Result<(), String> {
        let (mut bytes, [width, height]) = (Bytes(self.merged), self.canvas.size());
        let rows = height as usize * usize::from(self.channel_count);
        let length = match bytes.u16()? {
            RAW => rows.saturating_mul(self.row_bytes(width)),
            RUN_LENGTH => self.row_lengths(&mut bytes, rows)?.into_iter().fold(0, usize::saturating_add),
            _ => 0,
        };
        bytes.take(length).map(drop)
    }

    /// How much a mask lets through at each point of the canvas.
    pub fn coverage(&self, record: &Record, mask: &Mask) -> Result<impl Fn([i64; 2]) -> u8 + use<>, String> {
        let Mask { channel, rect, outside, density, .. } = *mask;
        let data = record.channel(channel).filter(|_| rect.area() > 0);
        let samples = data.map(|data| self.samples(data, rect, 1, 1, false)).transpose()?.unwrap_or_default();
        Ok(move |point| {
            let painted = rect.index(point).and_then(|index| samples.get(index).copied()).unwrap_or(outside);
            255 - times(255 - painted, density)
        })
    }

    fn colour_count(&self) -> usize {
        match self.mode {
            ColourMode::Rgb => 3,
            ColourMode::Cmyk => 4,
            _ => 1,
        }
    }

    fn raster(&self, rect: Rect, colours: &[&[u8]], alpha: Option<&[u8]>) -> Raster {
        let [width, height] = rect.size();
        let mut pixels = RgbaImage::new(width, height);
        for (index, pixel) in pixels.pixels_mut().enumerate() {
            let sample = |plane: &[u8]| plane.get(index).copied().unwrap_or(0);
            let [red, green, blue] = match *colours {
                [red, green, blue] => [red, green, blue].map(sample),
                // Inks are stored inverted, so they multiply.
                [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|ink| times(sample(ink), sample(black))),
                [indices] if self.mode == ColourMode::Indexed => [0, 256, 512]
                    .map(|start| self.palette.get(start + usize::from(sample(indices))).copied().unwrap_or(0)),
                [grey, ..] => [sample(grey); 3],
                [] => [0; 3],
            };
            *pixel = Rgba([red, green, blue, alpha.map_or(255, sample)]);
        }
        Raster { corner: rect.min, pixels }.trimmed()
    }

    /// The first `wanted` of the `stored` planes in `data`, one byte a sample. `rect` must not be empty.
    fn samples(
        &self,
        data: &[u8],
        rect: Rect,
        wanted: usize,
        stored: usize,
        is_colour: bool,
    ) -> Result<Vec<u8>, String> {
        let (mut bytes, [width, height]) = (Bytes(data), rect.size());
        let (row_bytes, rows) = (self.row_bytes(width), height as usize * wanted);
        let compression = bytes.u16()?;
        let mut unpacked = Vec::new();
        match compression {
            RAW => unpacked.extend(bytes.take(rows * row_bytes)?),
            RUN_LENGTH => {
                for length in self.row_lengths(&mut bytes, height as usize * stored)?.into_iter().take(rows) {
                    unpack_row(Bytes(bytes.take(length)?), row_bytes, &mut unpacked).map_err(|_| UNREADABLE)?;
                }
            }
            ZIP | ZIP_OF_DIFFERENCES => {
                let mut stream = ZlibDecoder::new(bytes.0).take((rows * row_bytes) as u64);
                stream.read_to_end(&mut unpacked).map_err(|_| UNREADABLE)?;
            }
            other => return Err(format!("its compression is {other}")),
        }
        if unpacked.len() != rows * row_bytes {
            return Err(UNREADABLE.to_owned());
        }
        let mut samples = Vec::new();
        for row in unpacked.chunks_mut(row_bytes) {
            if compression == ZIP_OF_DIFFERENCES {
                add_up(row, self.bits);
            }
            push_samples(row, self.bits, width as usize, is_colour, &mut samples);
        }
        Ok(samples)
    }

    fn row_bytes(&self, width: u32) -> usize {
        (width as usize * usize::from(self.bits)).div_ceil(8)
    }

    fn row_lengths(&self, bytes: &mut Bytes, rows: usize) -> Result<Vec<usize>, String> {
        (0..rows).map(|_| if self.is_large { bytes.length(false) } else { bytes.u16().map(usize::from) }).collect()
    }
}

/// PackBits.
fn unpack_row(mut packed: Bytes, length: usize, unpacked: &mut Vec<u8>) -> Result<(), String> {
    let end = unpacked.len() + length;
    while unpacked.len() < end {
        match usize::from(packed.u8()?) {
            code @ ..128 => unpacked.extend(packed.take(code + 1)?),
            128 => {}
            code => unpacked.extend(std::iter::repeat_n(packed.u8()?, 257 - code)),
        }
    }
    unpacked.truncate(end);
    Ok(())
}

/// Turns a row of differences into values.
fn add_up(row: &mut [u8], bits: u16) {
    if bits == 16 {
        let mut sum = 0_u16;
        for sample in row.as_chunks_mut().0 {
            sum = sum.wrapping_add(u16::from_be_bytes(*sample));
            *sample = sum.to_be_bytes();
        }
        return;
    }
    let mut sum = 0_u8;
    for byte in row.iter_mut() {
        sum = sum.wrapping_add(*byte);
        *byte = sum;
    }
    if bits == 32 {
        // Every sample's first byte is stored, then every second one, and so on.
        let (planes, width) = (row.to_vec(), row.len() / 4);
        row.iter_mut()
            .enumerate()
            .for_each(|(index, byte)| *byte = planes.get(index % 4 * width + index / 4).copied().unwrap_or(0));
    }
}

fn push_samples(row: &[u8], bits: u16, width: usize, is_colour: bool, samples: &mut Vec<u8>) {
    let from_bits = |byte: &u8| [7, 6, 5, 4, 3, 2, 1, 0].map(|bit| if (byte >> bit) & 1 == 1 { 0_u8 } else { 255 });
    let from_word = |word: &[u8; 2]| ((u32::from(u16::from_be_bytes(*word)) + 128) / 257) as u8;
    let from_float = |float: &[u8; 4]| {
        let linear = f32::from_be_bytes(*float);
        ((if is_colour { srgb_from_linear(linear) } else { linear }) * 255.0).round() as u8
    };
    match bits {
        1 => samples.extend(row.iter().flat_map(from_bits).take(width)),
        16 => samples.extend(row.as_chunks().0.iter().map(from_word)),
        32 => samples.extend(row.as_chunks().0.iter().map(from_float)),
        _ => samples.extend(row),
    }
}

fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

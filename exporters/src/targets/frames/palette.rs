//! The 255 colours that stand for all those of an action.

use std::cmp::Reverse;
use std::collections::HashMap;

use image::RgbaImage;
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::kmeans::{Kmeans, KmeansOptions};
use quantette::wu::{BinnerU8x3, WuU8x3};

use super::region::pixels;

type Colour = [u8; 3];

/// The index that paints nothing.
pub(super) const CLEAR: u8 = 0;
const COLOURS: usize = 255;
const LEAST_SOLID_ALPHA: u8 = 128;
/// A colour that covers one pixel in this many is a background or a flat fill, and is kept exactly.
const FLAT_ONE_IN: u64 = 200;
const MOST_FLAT_COLOURS: usize = 64;
/// How many samples the quantiser is shown for each colour, on average, and in all.
const SAMPLES_PER_COLOUR: usize = 4;
const MOST_SAMPLES: usize = 40_000;

/// How many pixels have each colour.
#[derive(Default)]
pub(super) struct Census {
    counts: HashMap<Colour, u64>,
    pub has_partial_alpha: bool,
}

impl Census {
    pub fn add(&mut self, picture: &RgbaImage) {
        for (pixel, length) in runs(picture) {
            self.has_partial_alpha |= !matches!(pixel[3], 0 | u8::MAX);
            if let Some(colour) = solid(pixel) {
                *self.counts.entry(colour).or_default() += length as u64;
            }
        }
    }
}

pub(super) struct Palette {
    /// By index, starting with a place for [`CLEAR`].
    colours: Vec<Colour>,
    index_of: HashMap<Colour, u8>,
    /// How far a pixel's red, green and blue are from its palette colour, in levels of 255.
    pub mean_error_levels: f64,
}

impl Palette {
    pub fn new(census: &Census) -> Self {
        let mut counted: Vec<(Colour, u64)> = census.counts.iter().map(|(colour, count)| (*colour, *count)).collect();
        counted.sort_unstable_by_key(|(colour, count)| (Reverse(*count), *colour));
        let total: u64 = counted.iter().map(|(_, count)| count).sum();
        let exact = if counted.len() <= COLOURS {
            counted.len()
        } else {
            counted.iter().take(MOST_FLAT_COLOURS).take_while(|(_, count)| count * FLAT_ONE_IN >= total).count()
        };
        let (flat, rest) = counted.split_at(exact);
        let mut colours = vec![Colour::default()];
        colours.extend(flat.iter().map(|(colour, _)| *colour).chain(quantised(rest, COLOURS - exact)));

        let (mut index_of, mut error) = (HashMap::with_capacity(counted.len()), 0);
        for (colour, count) in counted {
            let (index, nearest) = nearest(&colours, colour);
            error += count * (0..3).map(|channel| u64::from(colour[channel].abs_diff(nearest[channel]))).sum::<u64>();
            index_of.insert(colour, index);
        }
        Self { colours, index_of, mean_error_levels: error as f64 / (3 * total.max(1)) as f64 }
    }

    /// Red, green and blue for each index.
    pub fn table(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    /// The pixels of a picture that the census has counted, as indices.
    pub fn indices(&self, picture: &RgbaImage) -> Vec<u8> {
        let mut indices = Vec::with_capacity(pixels(picture).len());
        for (pixel, length) in runs(picture) {
            let index = solid(pixel).and_then(|colour| self.index_of.get(&colour));
            indices.resize(indices.len() + length, index.copied().unwrap_or(CLEAR));
        }
        indices
    }
}

/// Each stretch of equal pixels, with its length.
fn runs(picture: &RgbaImage) -> impl Iterator<Item = ([u8; 4], usize)> {
    pixels(picture).chunk_by(|a, b| a == b).map(|run| (run[0], run.len()))
}

fn solid([red, green, blue, alpha]: [u8; 4]) -> Option<Colour> {
    (alpha >= LEAST_SOLID_ALPHA).then_some([red, green, blue])
}

fn nearest(colours: &[Colour], [red, green, blue]: Colour) -> (u8, Colour) {
    let squared = |a: u8, b: u8| u32::from(a.abs_diff(b)) * u32::from(a.abs_diff(b));
    let (mut least, mut found) = (u32::MAX, (CLEAR, Colour::default()));
    for (index, other) in colours.iter().enumerate().skip(1) {
        let distance = squared(red, other[0]) + squared(green, other[1]) + squared(blue, other[2]);
        if distance < least {
            (least, found) = (distance, (index as u8, *other));
        }
    }
    found
}

/// At most `size` colours. Each counts by the square root of its pixels, so that a small, bright detail gets one.
fn quantised(counted: &[(Colour, u64)], size: usize) -> Vec<Colour> {
    let weight = |count: u64| (count as f64).sqrt();
    let wanted = (counted.len() * SAMPLES_PER_COLOUR).min(MOST_SAMPLES);
    let samples_per_weight = wanted as f64 / counted.iter().map(|(_, count)| weight(*count)).sum::<f64>();
    let (mut samples, mut due) = (Vec::new(), 0.0);
    for &([red, green, blue], count) in counted {
        due += weight(count) * samples_per_weight;
        samples.resize(due as usize, Srgb::new(red, green, blue));
    }
    // Fine bins, or a soft gradient would fall into a handful of them and show as bands.
    let Ok(boxes) = WuU8x3::run_slice(&samples, BinnerU8x3::<64, 64, 64>::new()) else { return Vec::new() };
    let rough = boxes.palette(PaletteSize::from_usize_clamped(size));
    let refined = Kmeans::run_slice(&samples, rough.clone(), KmeansOptions::new()).map_or(rough, Kmeans::into_palette);
    refined.into_iter().map(|colour| [colour.red, colour.green, colour.blue]).collect()
}

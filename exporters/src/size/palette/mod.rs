//! Reduces a picture to 256 colours with alpha. The quantiser that GIF uses knows only opaque ones.
//!
//! Clear pixels stay clear, opaque ones opaque, and large flat fills exact. Smooth areas are dithered, so that
//! gradients and shadows show no bands; edges are not, since noise there costs bytes and hides nothing.

mod choose;
mod colour;

use std::collections::HashMap;

use glam::Vec4;
use image::RgbaImage;

use colour::{CLEAR, Colour, Search, error_levels, is_opaque, point};

/// A pixel lies on an edge if a neighbour is this far from it, in levels of 255.
const EDGE_LEVELS: f32 = 12.0;
/// The share of an error that is passed on. Less than all keeps it from running on through a flat area.
const DITHER_STRENGTH: f32 = 0.9;
/// A colour this near to one of the palette shows no band. Squared, in the levels of [`point`].
const UNSEEN_DISTANCE: f32 = 3.0;
/// The most error that a pixel takes on, so that no speck stands out.
const MOST_CARRIED_LEVELS: f32 = 16.0;

/// How far painted pixels have moved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Loss {
    /// The sum over all of them, in levels of 255.
    pub levels: f64,
    pub pixels: u64,
}

impl Loss {
    pub fn mean_levels(self) -> f64 {
        self.levels / self.pixels.max(1) as f64
    }
}

/// The picture in at most 256 colours, and what that cost.
pub(super) fn reduce(picture: &RgbaImage) -> (RgbaImage, Loss) {
    let pixels: &[Colour] = picture.as_raw().as_chunks().0;
    let mut counts: HashMap<Colour, u64> = HashMap::new();
    for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0][3] > 0) {
        *counts.entry(run[0]).or_default() += run.len() as u64;
    }
    let mut reduced = picture.clone();
    let output: &mut [Colour] = reduced.as_chunks_mut().0;
    Mapper::new(&choose::palette(&counts)).paint(pixels, picture.width() as usize, output);
    let moved = pixels.iter().zip(&*output).filter(|(before, after)| before != after);
    let levels = moved.map(|(before, after)| error_levels(*before, *after)).sum();
    (reduced, Loss { levels, pixels: counts.values().sum() })
}

struct Mapper {
    any: Search,
    opaque: Search,
    /// For each colour seen so far, the palette's nearest and its squared distance.
    nearest: HashMap<Colour, (Colour, f32)>,
}

impl Mapper {
    fn new(palette: &[Colour]) -> Self {
        let any = Search::new(palette.iter().copied().chain([CLEAR]));
        Self { any, opaque: Search::new(palette.iter().copied().filter(is_opaque)), nearest: HashMap::new() }
    }

    /// Floyd and Steinberg's error diffusion, turning at the end of each row.
    fn paint(&mut self, pixels: &[Colour], width: usize, output: &mut [Colour]) {
        // One spare place at each end.
        let (mut carried, mut below) = (vec![Vec4::ZERO; width + 2], vec![Vec4::ZERO; width + 2]);
        for row in 0..pixels.len() / width.max(1) {
            for step in 0..width {
                let x = if row % 2 == 0 { step } else { width - 1 - step };
                let (ahead, behind) = if row % 2 == 0 { (x + 2, x) } else { (x, x + 2) };
                let at = row * width + x;
                let (colour, error) = self.choose(pixels, at, width, carried[x + 1]);
                output[at] = colour;
                let Some(error) = error.map(|error| error * (DITHER_STRENGTH / 16.0)) else { continue };
                carried[ahead] += error * 7.0;
                below[behind] += error * 3.0;
                below[x + 1] += error * 5.0;
                below[ahead] += error;
            }
            std::mem::swap(&mut carried, &mut below);
            below.fill(Vec4::ZERO);
        }
    }

    /// A pixel's new colour, and the error that it passes on if it is dithered.
    fn choose(&mut self, pixels: &[Colour], at: usize, width: usize, carried: Vec4) -> (Colour, Option<Vec4>) {
        let pixel = pixels[at];
        if pixel[3] == 0 {
            return (CLEAR, None);
        }
        let search = if is_opaque(&pixel) { &self.opaque } else { &self.any };
        let (nearest, distance) = *self.nearest.entry(pixel).or_insert_with(|| search.nearest(point(pixel)));
        let is_near_enough = distance == 0.0 || distance + carried.length_squared() <= UNSEEN_DISTANCE;
        if is_near_enough || !is_on_gradient(pixels, at, width) {
            return (nearest, None);
        }
        let wanted = point(pixel) + carried.clamp_length_max(MOST_CARRIED_LEVELS);
        let (dithered, _) = search.nearest(wanted);
        (dithered, Some(wanted - point(dithered)))
    }
}

/// Whether a pixel is near its neighbours, and yet not inside a flat fill.
fn is_on_gradient(pixels: &[Colour], at: usize, width: usize) -> bool {
    /// How far to look for a change of colour.
    const REACH: usize = 6;
    let here = point(pixels[at]);
    let around = |reach: usize| {
        let places = [at.wrapping_sub(reach), at + reach, at.wrapping_sub(reach * width), at + reach * width];
        places.map(|place| pixels.get(place).map_or(0.0, |other| (point(*other) - here).abs().max_element()))
    };
    let near = around(1);
    let is_slight = |gap: &f32| *gap > 0.0 && *gap < EDGE_LEVELS;
    near.iter().all(|gap| *gap < EDGE_LEVELS) && (near.iter().any(is_slight) || around(REACH).iter().any(is_slight))
}

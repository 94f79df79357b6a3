//! A clip layer cuts by an outline and knows no alpha. This finds the pictures that have one, and traces it.

use std::collections::BTreeMap;

use glam::DVec2;
use image::RgbaImage;

use crate::flat::thin;

/// Alphas between these are neither clear nor opaque.
const PARTIAL: std::ops::Range<u8> = 8..248;
/// Around a pixel of an anti-aliased edge, alpha changes by at least this much.
const EDGE_LEVELS: u8 = 192;
/// Sharp tips never get opaque, so this share of the partial pixels may be on no such edge.
const MOST_SOFT_SHARE: f64 = 0.05;
const TOLERANCE_PIXELS: f64 = 0.08;
/// A square between four pixel centres, clockwise.
const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];

fn alpha(picture: &RgbaImage, at: DVec2) -> u8 {
    picture.get_pixel_checked(at.x as u32, at.y as u32).map_or(0, |pixel| pixel[3])
}

fn pixels(picture: &RgbaImage) -> impl Iterator<Item = DVec2> {
    picture.enumerate_pixels().map(|(x, y, _)| DVec2::new(x.into(), y.into()))
}

/// Whether every pixel is clear or opaque, but for anti-aliasing.
pub(super) fn is_hard_edged(picture: &RgbaImage) -> bool {
    let (mut partial, mut soft) = (0.0, 0.0);
    for at in pixels(picture).filter(|at| PARTIAL.contains(&alpha(picture, *at))) {
        let around =
            (0..9u8).map(|index| alpha(picture, at + DVec2::new((index % 3).into(), (index / 3).into()) - 1.0));
        let (least, most) = around.fold((u8::MAX, 0), |(least, most), level| (level.min(least), level.max(most)));
        partial += 1.0;
        soft += f64::from(most - least < EDGE_LEVELS);
    }
    soft <= partial * MOST_SOFT_SHARE
}

/// The closed lines on which alpha is a half, with the opaque side on their right, by marching squares. The picture
/// must have a clear border.
pub(super) fn trace(picture: &RgbaImage) -> Vec<Vec<DVec2>> {
    let excess = |at: DVec2| f64::from(alpha(picture, at)) - 127.5;
    // A crossing is known by the sum of the two pixels that it lies between, and leads to the next.
    let key = |sum: DVec2| sum.to_array().map(|at| at as u32);
    let mut crossings = BTreeMap::new();
    for square in pixels(picture) {
        let side = |index: usize| (square + CORNERS[index % 4], square + CORNERS[(index + 1) % 4]);
        let is_exit = |(from, to): &(DVec2, DVec2)| excess(*from) > 0.0 && excess(*to) < 0.0;
        for (index, (from, to)) in (0..4).map(side).enumerate().filter(|(_, side)| is_exit(side)) {
            let point = from.lerp(to, excess(from) / (excess(from) - excess(to))) + 0.5;
            let entry = (index + 1..index + 4).map(side).find(|(from, to)| is_exit(&(*to, *from)));
            crossings.extend(entry.map(|(a, b)| (key(from + to), (point, key(a + b)))));
        }
    }
    let mut lines = Vec::new();
    while let Some((_, first)) = crossings.pop_first() {
        let line = std::iter::successors(Some(first), |(_, next)| crossings.remove(next));
        lines.push(simplified(&line.chain([first]).map(|(point, _)| point).collect::<Vec<_>>()));
    }
    lines
}

/// The corners of a line that ends where it starts.
fn simplified(line: &[DVec2]) -> Vec<DVec2> {
    let order: Vec<f64> = (0..line.len()).map(|index| index as f64).collect();
    let kept = thin(&order, |from, to, _, at| {
        let (chord, offset) = (line[to] - line[from], line[at] - line[from]);
        chord.try_normalize().map_or(offset.length(), |along| along.perp_dot(offset).abs()) / TOLERANCE_PIXELS
    });
    kept.into_iter().skip(1).map(|index| line[index]).collect()
}

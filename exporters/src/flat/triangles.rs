//! Meshes for targets that can only move whole pictures: each triangle becomes one.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec2};
use image::{Rgba, RgbaImage};
use moorea_engine::Part;
use moorea_engine::unstable::Geometry;

use crate::atlas::Cutout;

/// A thinner triangle has no matrix onto its picture that a file can hold.
const LEAST_THICKNESS_TEXELS: f64 = 0.25;
/// How far a triangle reaches under its neighbours: as far as filtering looks.
const UNDERLAP_TEXELS: f64 = 1.5;
/// How many points along a mesh's longer side are looked at to find folds.
const PROBES_A_SIDE: f64 = 96.0;

/// Takes (0, 0), (1, 0) and (0, 1) to a triangle's corners.
pub(crate) fn from_unit_triangle([a, b, c]: [DVec2; 3]) -> DAffine2 {
    DAffine2::from_cols(b - a, c - a, a)
}

/// The same triangle of a picture, unless it has collapsed to a line or a point.
pub(crate) fn thickened(mut corners: [DVec2; 3]) -> [DVec2; 3] {
    let side = |apex: usize| corners[(apex + 2) % 3] - corners[(apex + 1) % 3];
    let apex = (0..3).max_by(|a, b| side(*a).length().total_cmp(&side(*b).length())).unwrap_or(0);
    let (base, start) = (side(apex), corners[(apex + 1) % 3]);
    let along = base.try_normalize().unwrap_or(DVec2::X);
    if base.length() < LEAST_THICKNESS_TEXELS {
        corners[(apex + 2) % 3] = start + along * LEAST_THICKNESS_TEXELS;
    }
    let height = along.perp_dot(corners[apex] - start);
    if height.abs() < LEAST_THICKNESS_TEXELS {
        corners[apex] += along.perp() * (LEAST_THICKNESS_TEXELS.copysign(height) - height);
    }
    corners
}

/// A triangle's pixels with a clear border, and their top-left corner in `picture`; `None` if all are clear.
///
/// Its alpha is such that it and the neighbours that are drawn `later` make up the picture. Where that is opaque,
/// the triangle reaches under them, so no seam opens when they are stretched or filtered differently.
pub(crate) fn cut_triangle(
    picture: &RgbaImage,
    corners: [DVec2; 3],
    later: &[[DVec2; 3]],
) -> Option<(RgbaImage, DVec2)> {
    let margin = f64::from(Cutout::BORDER) + UNDERLAP_TEXELS.floor();
    let low = corners.into_iter().reduce(DVec2::min)?.floor() - margin;
    let size = corners.into_iter().reduce(DVec2::max)?.ceil() + margin - low;
    let pixels = RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let at = low + DVec2::new(x.into(), y.into());
        let source = picture.get_pixel_checked(at.x as u32, at.y as u32).filter(|pixel| pixel[3] > 0);
        let Some(&Rgba([red, green, blue, alpha])) = source else { return Rgba([0; 4]) };
        let coverage = |triangle: &[DVec2; 3]| area_in_unit_square(triangle.map(|corner| corner - at));
        let own = coverage(&corners);
        if own < 0.5 && distance_to_edges(corners, at + 0.5) >= UNDERLAP_TEXELS {
            return Rgba([0; 4]);
        }
        let above = later.iter().map(coverage).sum::<f64>().min(1.0 - own);
        let alpha = (alpha_under(f64::from(alpha) / 255.0, own, above) * 255.0).round() as u8;
        Rgba(if alpha == 0 { [0; 4] } else { [red, green, blue, alpha] })
    });
    pixels.pixels().any(|pixel| pixel[3] > 0).then_some((pixels, low))
}

/// The alpha that adds the share `own` of a pixel, when the share `above` of it will be laid on top.
fn alpha_under(alpha: f64, own: f64, above: f64) -> f64 {
    // Too little to see in a clear pixel, it settles 0 / 0 in an opaque one as 1.
    let excess = if own + above > 0.99 { 0.02 * alpha.powi(4) } else { 0.0 };
    (alpha * own + excess) / (1.0 - alpha * above + excess)
}

fn distance_to_edges([a, b, c]: [DVec2; 3], point: DVec2) -> f64 {
    let distance = |(from, to): (DVec2, DVec2)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    [(a, b), (b, c), (c, a)].map(distance).into_iter().fold(f64::INFINITY, f64::min)
}

/// Sums, with signs, the part of the square that lies under each edge.
fn area_in_unit_square([a, b, c]: [DVec2; 3]) -> f64 {
    // The integral of a height that is clamped to the square.
    let ramp = |y: f64| y.clamp(0.0, 1.0).powi(2) / 2.0 + (y - 1.0).max(0.0);
    let under = |(from, to): (DVec2, DVec2)| {
        let (left, right) = (from.x.clamp(0.0, 1.0), to.x.clamp(0.0, 1.0));
        if left == right {
            return 0.0;
        }
        let [first, last] = [left, right].map(|x| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
        let is_level = (last - first).abs() < 1e-6;
        (right - left) * if is_level { first.clamp(0.0, 1.0) } else { (ramp(last) - ramp(first)) / (last - first) }
    };
    [(a, b), (b, c), (c, a)].map(under).iter().sum::<f64>().abs()
}

/// The share of a part's painted area that cut triangles may draw wrongly: it is painted twice, or from a triangle that
/// covers next to none of its picture.
pub(crate) fn folded_share(part: &Part) -> f64 {
    let Geometry::Mesh { mesh, .. } = &part.draw().geometry else { return 0.0 };
    let (points, bitmap): (Vec<DVec2>, &Arc<_>) = (part.points().collect(), part.bitmap());
    let whole = DVec2::new(bitmap.width().into(), bitmap.height().into());
    let texels: Vec<DVec2> = part.vertices().map(|vertex| Vec2::from(vertex.uv).as_dvec2() * whole).collect();
    let low = points.iter().copied().fold(DVec2::INFINITY, DVec2::min);
    let spacing = points.iter().map(|point| (point - low).max_element()).fold(0.0, f64::max) / PROBES_A_SIDE;
    let row_length = PROBES_A_SIDE as usize + 2;
    let mut coats = vec![0u8; row_length * row_length];
    for triangle in &mesh.triangles {
        // Odd fractions keep the probes off the edges of a regular grid, where both neighbours would count.
        let probes = triangle.map(|index| (points[index as usize] - low) / spacing + DVec2::new(0.4137, 0.2713));
        let on_picture = triangle.map(|index| texels[index as usize]);
        let (unit_from_probe, texel_from_unit) = (from_unit_triangle(probes).inverse(), from_unit_triangle(on_picture));
        let weight = if thickened(on_picture) == on_picture { 1 } else { 2 };
        let (first, last) = (probes[0].min(probes[1]).min(probes[2]), probes[0].max(probes[1]).max(probes[2]));
        for y in first.y as usize..=(last.y as usize).min(row_length - 1) {
            for x in first.x as usize..=(last.x as usize).min(row_length - 1) {
                let unit = unit_from_probe.transform_point2(DVec2::new(x as f64, y as f64));
                let texel = texel_from_unit.transform_point2(unit).max(DVec2::ZERO).min(whole - 1.0);
                let is_inside = unit.x >= 0.0 && unit.y >= 0.0 && unit.x + unit.y < 1.0;
                if is_inside && bitmap.texels()[texel.y as usize * whole.x as usize + texel.x as usize][3] > 0 {
                    coats[y * row_length + x] = coats[y * row_length + x].saturating_add(weight);
                }
            }
        }
    }
    let with_at_least = |least: u8| coats.iter().filter(|count| **count >= least).count() as f64;
    with_at_least(2) / with_at_least(1).max(1.0)
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn one_half_of_a_picture_over_the_other_makes_it_whole() {
        let [a, b, c, d] = [dvec2(3.0, 3.0), dvec2(11.0, 3.0), dvec2(11.0, 8.0), dvec2(3.0, 8.0)];
        for alpha in [40, 200, 255] {
            let picture = RgbaImage::from_pixel(14, 11, Rgba([9, 9, 9, alpha]));
            let (under, corner) = cut_triangle(&picture, [a, b, c], &[[a, d, c]]).unwrap();
            let (over, _) = cut_triangle(&picture, [a, d, c], &[]).unwrap();
            assert_eq!(corner, DVec2::ZERO);
            for (x, y, pixel) in over.enumerate_pixels() {
                let whole = if (3..11).contains(&x) && (3..8).contains(&y) { alpha } else { 0 };
                let both = f64::from(pixel[3]) + f64::from(under[(x, y)][3]) * (1.0 - f64::from(pixel[3]) / 255.0);
                assert!((both - f64::from(whole)).abs() <= 2.5, "{both} at {x}, {y}");
            }
            assert_eq!(under[(6, 6)][3] == 255, alpha == 255, "only an opaque picture reaches under");
        }
    }

    #[test]
    fn a_collapsed_triangle_gets_an_area() {
        for corners in [[DVec2::ONE; 3], [DVec2::ZERO, dvec2(4.0, 4.0), dvec2(9.0, 9.0)]] {
            assert!(from_unit_triangle(thickened(corners)).matrix2.determinant().abs() > 0.06);
        }
    }
}

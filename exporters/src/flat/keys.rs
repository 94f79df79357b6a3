//! Matrices as numbers that tween well, and the dropping of keys that a straight line replaces.

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::wrap_degrees;

/// Keeps the thinning of a long, repetitive track from taking quadratic time.
const LONGEST_SEARCH: usize = 1024;
/// A scale below this has collapsed, and its axis has no direction.
const COLLAPSED: f64 = 1e-6;

/// A picture is scaled, slanted along x, and turned about its pivot, which then lands on `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placing {
    pub position: DVec2,
    /// Degrees, clockwise.
    pub rotation: f64,
    /// Degrees, as in CSS `skewX`.
    pub slant: f64,
    pub scale: DVec2,
}

impl Placing {
    pub const IDENTITY: Self = Self { position: DVec2::ZERO, rotation: 0.0, slant: 0.0, scale: DVec2::ONE };

    /// Of the numbers that give `matrix`, those to which `self` tweens with the least turning.
    pub fn followed_by(&self, matrix: &DAffine2, pivot: DVec2) -> Self {
        let DMat2 { x_axis, y_axis } = matrix.matrix2;
        let sign = |scale: f64| if scale < 0.0 { -1.0 } else { 1.0 };
        let mut direction = match (x_axis.length() > COLLAPSED, y_axis.length() > COLLAPSED) {
            (true, _) => x_axis.normalize() * sign(self.scale.x),
            (false, true) => -y_axis.normalize().perp() * sign(self.scale.y),
            (false, false) => DVec2::from_angle(self.rotation.to_radians()),
        };
        // Where the picture is mirrored or unfolds, either axis may be the one that changed sign.
        let keeps_its_side = matrix.matrix2.determinant() * self.scale.element_product() > COLLAPSED * COLLAPSED;
        if !keeps_its_side && direction.dot(DVec2::from_angle(self.rotation.to_radians())) < 0.0 {
            direction = -direction;
        }
        let scale = DVec2::new(direction.dot(x_axis), direction.perp_dot(y_axis));
        Self {
            position: matrix.transform_point2(pivot),
            rotation: self.rotation + wrap_degrees(direction.to_angle().to_degrees() - self.rotation),
            slant: if scale.y.abs() > COLLAPSED { (direction.dot(y_axis) / scale.y).atan().to_degrees() } else { 0.0 },
            scale,
        }
    }

    pub fn lerp(&self, to: &Self, progress: f64) -> Self {
        Self {
            position: self.position.lerp(to.position, progress),
            rotation: self.rotation + (to.rotation - self.rotation) * progress,
            slant: self.slant + (to.slant - self.slant) * progress,
            scale: self.scale.lerp(to.scale, progress),
        }
    }

    /// The farthest that the two put any of some points, given from the pivot.
    pub fn distance(&self, other: &Self, points: &[DVec2]) -> f64 {
        let (offset, axes) = (self.position - other.position, self.axes() - other.axes());
        points.iter().map(|point| (offset + axes * *point).length()).fold(0.0, f64::max)
    }

    fn axes(&self) -> DMat2 {
        let direction = DVec2::from_angle(self.rotation.to_radians());
        let slanted = direction.perp() + direction * self.slant.to_radians().tan();
        DMat2::from_cols(direction * self.scale.x, slanted * self.scale.y)
    }
}

/// Which of the samples at rising `times` to keep, by Ramer, Douglas and Peucker's method.
///
/// `miss(from, to, progress, at)` says how far the line between two samples is from a third, in tolerances.
pub(crate) fn thin(times: &[f64], miss: impl Fn(usize, usize, f64, usize) -> f64) -> Vec<usize> {
    let mut kept = Vec::from_iter(times.first().map(|_| 0));
    let mut ends = Vec::from_iter((times.len() > 1).then(|| times.len() - 1));
    while let (Some(&from), Some(&to)) = (kept.last(), ends.last()) {
        let progress = |at: usize| (times[at] - times[from]) / (times[to] - times[from]).max(f64::MIN_POSITIVE);
        let misses = (from + 1..to).map(|at| (at, miss(from, to, progress(at), at)));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, worst)| *worst > 1.0) {
            Some(_) if to - from > LONGEST_SEARCH => ends.push(from.midpoint(to)),
            Some((worst, _)) => ends.push(worst),
            None => kept.extend(ends.pop()),
        }
    }
    kept
}

/// Never gives −0.
pub(crate) fn round_to(value: f64, decimals: i32) -> f64 {
    let steps = 10f64.powi(decimals);
    (value * steps).round() / steps + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_flips_by_its_scale_and_turns_on_past_a_half() {
        let mut placing = Placing::IDENTITY;
        for (scale_x, degrees) in [(1.0, 100.0), (0.5, 200.0), (0.0, 210.0), (-1.0, 220.0), (-1.0, 380.0)] {
            let matrix =
                DAffine2::from_scale_angle_translation(DVec2::new(scale_x, 2.0), f64::to_radians(degrees), DVec2::X);
            placing = placing.followed_by(&matrix, DVec2::ZERO);
            assert!(
                (placing.rotation - degrees).abs() < 1e-9 && (placing.scale.x - scale_x).abs() < 1e-9,
                "{placing:?}"
            );
            assert!(placing.axes().abs_diff_eq(matrix.matrix2, 1e-9));
        }
    }

    #[test]
    fn thinning_keeps_the_ends_and_the_corner() {
        let values = [0.0, 5.0, 10.0, 15.0, 10.0, 5.0f64];
        let miss = |from: usize, to: usize, progress: f64, at: usize| {
            (values[from] + (values[to] - values[from]) * progress - values[at]).abs()
        };
        assert_eq!(thin(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], miss), [0, 3, 5]);
    }
}

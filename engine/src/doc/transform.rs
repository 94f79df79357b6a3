//! A 2D transform as the numbers that a designer edits.

use glam::{DAffine2, DMat2, DVec2};

use super::{direction, wrap_degrees};

/// Scale, then skew, then rotation, then position. Angles are degrees, clockwise; y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's space.
    pub position: DVec2,
    /// The direction of the x axis.
    pub rotation: f64,
    /// How much further the y axis is turned.
    pub skew: f64,
    /// The lengths of the two axes.
    pub scale: DVec2,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { position: DVec2::ZERO, rotation: 0.0, skew: 0.0, scale: DVec2::ONE };

    /// The same transform as a matrix.
    pub fn matrix(&self) -> DAffine2 {
        self.matrix_with(direction(self.rotation), direction(self.skew))
    }

    /// The matrix, with these directions in place of its two angles.
    #[inline]
    pub(crate) fn matrix_with(&self, rotation: DVec2, skew: DVec2) -> DAffine2 {
        let (x_axis, y_axis) = (rotation, rotation.perp() * skew.x - rotation * skew.y);
        let matrix2 = DMat2::from_cols(x_axis * self.scale.x, y_axis * self.scale.y);
        DAffine2 { matrix2, translation: self.position }
    }

    /// The numbers for `matrix`. Of the many that fit, these keep the signs of `near`'s scales and the angles
    /// closest to its own.
    pub fn from_matrix(matrix: &DAffine2, near: &Self) -> Self {
        let sign = |scale: f64| if scale < 0.0 { -1.0 } else { 1.0 };
        let signs = DVec2::new(sign(near.scale.x), sign(near.scale.y));
        let (x_axis, y_axis) = (matrix.matrix2.x_axis, matrix.matrix2.y_axis);
        // A collapsed axis has no direction of its own.
        let angle = |axis: DVec2, near: f64| {
            if axis == DVec2::ZERO { near } else { near + wrap_degrees(axis.to_angle().to_degrees() - near) }
        };
        let rotation = angle(x_axis * signs.x, near.rotation);
        let skew = angle(-y_axis.perp() * signs.y, rotation + near.skew) - rotation;
        let scale = DVec2::new(x_axis.length(), y_axis.length()) * signs;
        Self { position: matrix.translation, rotation, skew, scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_gives_back_its_numbers_mirrored_and_past_a_turn() {
        let transform =
            Transform { position: DVec2::new(3.0, 4.0), rotation: 400.0, skew: -20.0, scale: DVec2::new(-2.0, 0.5) };
        let near = Transform { rotation: 350.0, scale: DVec2::new(-1.0, 1.0), ..Transform::IDENTITY };
        let found = Transform::from_matrix(&transform.matrix(), &near);
        assert!((found.rotation - 400.0).abs() < 1e-9 && (found.skew + 20.0).abs() < 1e-9, "{found:?}");
        assert!(found.scale.abs_diff_eq(transform.scale, 1e-9));
    }
}

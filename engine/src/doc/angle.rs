//! Angles in degrees, and the directions that they stand for.

use std::sync::LazyLock;

use glam::DVec2;

const STEPS: usize = 256;
const STEP_DEGREES: f64 = 360.0 / STEPS as f64;
/// Adding it rounds to a whole number, which is then in the low bits of the sum.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// Up to here, a whole number of steps is an exact number of degrees.
const MOST_DEGREES: f64 = 1e12;

static STEP_DIRECTIONS: LazyLock<[DVec2; STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let in_quarter = DVec2::from_angle(((step % (STEPS / 4)) as f64 * STEP_DEGREES).to_radians());
        (0..step / (STEPS / 4)).fold(in_quarter, |direction, _| direction.perp()) + 0.0
    })
});

/// Cosine and sine, exact at right angles. Posing does little else, so this takes the nearest direction from a table
/// and turns it the rest of the way, for which three terms of each series are as exact as an `f64`.
#[inline]
pub(crate) fn direction(degrees: f64) -> DVec2 {
    let degrees = if degrees.abs() < MOST_DEGREES { degrees } else { degrees % 360.0 };
    let rounded = degrees * STEP_DEGREES.recip() + ROUNDER;
    let rest = (degrees - (rounded - ROUNDER) * STEP_DEGREES).to_radians();
    let square = rest * rest;
    let cosine = 1.0 + square * (-0.5 + square * (1.0 / 24.0 - square * (1.0 / 720.0)));
    let sine = rest + rest * square * (-1.0 / 6.0 + square * (1.0 / 120.0));
    STEP_DIRECTIONS[rounded.to_bits() as usize % STEPS].rotate(DVec2::new(cosine, sine))
}

/// The same direction, from −180° (left out) to 180°.
pub fn wrap_degrees(degrees: f64) -> f64 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}

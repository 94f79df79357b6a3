//! Colours with alpha, and how different two of them look.

use glam::{Vec3, Vec4};

/// Red, green, blue and straight alpha.
pub(super) type Colour = [u8; 4];

pub(super) const CLEAR: Colour = [0; 4];
/// Half the square root of 3.
const ALPHA_WEIGHT: f32 = 0.866_025_4;

pub(super) fn is_opaque(colour: &Colour) -> bool {
    colour[3] == u8::MAX
}

/// A place such that the squared distance between two colours is the mean of those over black and over white.
pub(super) fn point([red, green, blue, alpha]: Colour) -> Vec4 {
    let alpha = f32::from(alpha);
    let over_black = Vec3::new(red.into(), green.into(), blue.into()) * (alpha / 255.0);
    (over_black - alpha / 2.0).extend(alpha * ALPHA_WEIGHT)
}

/// The reverse of [`point`].
pub(super) fn colour_at(point: Vec4) -> Colour {
    let alpha = (point.w / ALPHA_WEIGHT).max(1.0);
    let straight = (point.truncate() + alpha / 2.0) * (255.0 / alpha);
    straight.extend(alpha).to_array().map(|level| level.round() as u8)
}

/// The mean difference in red, green and blue, over black and over white, in levels of 255.
pub(super) fn error_levels(a: Colour, b: Colour) -> f64 {
    let change = point(a) - point(b);
    let half_alpha = change.w / ALPHA_WEIGHT / 2.0;
    f64::from(((change.truncate() + half_alpha).abs() + (change.truncate() - half_alpha).abs()).element_sum()) / 6.0
}

/// Finds the nearest of some colours. They are sorted along one axis, so that most need not be tried.
pub(super) struct Search(Vec<(f32, Vec4, Colour)>);

impl Search {
    /// Of length 1, so that the gap along it is never more than the distance.
    const AXIS: Vec4 = Vec4::splat(0.5);

    pub fn new(colours: impl Iterator<Item = Colour>) -> Self {
        let mut entries: Vec<_> =
            colours.map(|colour| (point(colour).dot(Self::AXIS), point(colour), colour)).collect();
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(entries)
    }

    /// The colour, and its squared distance.
    pub fn nearest(&self, wanted: Vec4) -> (Colour, f32) {
        let along = wanted.dot(Self::AXIS);
        let (before, after) = self.0.split_at(self.0.partition_point(|entry| entry.0 < along));
        let mut best = (CLEAR, f32::INFINITY);
        let mut is_within_reach = |(place, point, colour): &(f32, Vec4, Colour)| {
            let distance = point.distance_squared(wanted);
            if distance < best.1 {
                best = (*colour, distance);
            }
            (place - along) * (place - along) < best.1
        };
        for step in 0.. {
            let sides = [after.get(step), before.len().checked_sub(step + 1).map(|index| &before[index])];
            if sides.map(|entry| entry.is_some_and(&mut is_within_reach)) == [false; 2] {
                break;
            }
        }
        best
    }
}

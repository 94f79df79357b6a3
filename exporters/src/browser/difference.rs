//! How far one picture is from another.

use std::fmt;

use image::{Rgba, RgbaImage};

/// The difference between two opaque pictures, over the pixels that either of them paints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// How many pixels differ from the background in either picture.
    pub painted_pixels: usize,
    /// The mean absolute difference of red, green and blue, in levels of 255.
    pub mean_levels: f64,
    /// The share of painted pixels with a channel off by more than [`Self::FAR_LEVELS`].
    pub far_share: f64,
    /// Black where the pictures agree, brighter where they do not.
    pub image: RgbaImage,
}

impl Difference {
    /// The mean that a target may be from the editor's picture.
    pub const MAX_MEAN_LEVELS: f64 = 2.0;
    /// A pixel off by more than this is plainly wrong.
    pub const FAR_LEVELS: u8 = 48;
    /// The share of plainly wrong pixels that a target may have.
    pub const MAX_FAR_SHARE: f64 = 0.01;
    const IMAGE_GAIN: u8 = 4;

    /// Compares two pictures drawn on `background`. Pixels that only one of them has count as wholly wrong.
    pub fn between(expected: &RgbaImage, actual: &RgbaImage, background: [u8; 3]) -> Self {
        let (mut painted_pixels, mut far_pixels, mut total_levels) = (0, 0, 0u64);
        let (width, height) = (expected.width().max(actual.width()), expected.height().max(actual.height()));
        let image = RgbaImage::from_fn(width, height, |x, y| {
            let [a, b] = [expected, actual].map(|image| image.get_pixel_checked(x, y).map(|p| [p[0], p[1], p[2]]));
            let levels = a.zip(b).map_or([u8::MAX; 3], |(a, b)| [0, 1, 2].map(|c| a[c].abs_diff(b[c])));
            if a != Some(background) || b != Some(background) {
                painted_pixels += 1;
                far_pixels += usize::from(levels.iter().any(|&level| level > Self::FAR_LEVELS));
                total_levels += levels.into_iter().map(u64::from).sum::<u64>();
            }
            let [r, g, b] = levels.map(|level| level.saturating_mul(Self::IMAGE_GAIN));
            Rgba([r, g, b, u8::MAX])
        });
        let count = usize::max(painted_pixels, 1) as f64;
        Self {
            painted_pixels,
            mean_levels: total_levels as f64 / (3.0 * count),
            far_share: far_pixels as f64 / count,
            image,
        }
    }

    /// Whether the two count as one picture.
    pub fn is_match(&self) -> bool {
        self.mean_levels <= Self::MAX_MEAN_LEVELS && self.far_share <= Self::MAX_FAR_SHARE
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mean {:.2} levels, {:.2}% of pixels far off", self.mean_levels, self.far_share * 100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GREY: [u8; 3] = [128; 3];

    fn grey_with_corner(width: u32, corner: [u8; 4]) -> RgbaImage {
        RgbaImage::from_fn(width, 10, |x, y| Rgba(if x + y == 0 { corner } else { [128, 128, 128, 255] }))
    }

    #[test]
    fn the_background_does_not_dilute_a_difference() {
        let difference =
            Difference::between(&grey_with_corner(10, [0, 0, 0, 255]), &grey_with_corner(10, [60, 0, 0, 255]), GREY);
        assert_eq!((difference.painted_pixels, difference.mean_levels, difference.far_share), (1, 20.0, 1.0));
        assert!(!difference.is_match());
    }

    #[test]
    fn pictures_of_different_sizes_do_not_match() {
        let [narrow, wide] = [10, 11].map(|width| grey_with_corner(width, [0, 0, 0, 255]));
        assert!(Difference::between(&narrow, &narrow, GREY).is_match());
        assert!(!Difference::between(&narrow, &wide, GREY).is_match());
    }
}

//! The rectangle of a picture that is worth storing.

/// In pixels. It is never empty, since no format has an empty frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn whole((width, height): (u32, u32)) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The least that holds every pixel which matters, given its offset from the first; one pixel if none does.
    pub fn around((width, height): (u32, u32), matters: impl Fn(usize) -> bool) -> Self {
        let spans = (0..height).filter_map(|y| {
            let matters = |x: &u32| matters(y as usize * width as usize + *x as usize);
            Some([(0..width).find(matters)?, y, (0..width).rfind(matters)?, y])
        });
        let [left, top, right, bottom] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]).unwrap_or_default();
        Self { x: left, y: top, width: right - left + 1, height: bottom - top + 1 }
    }

    /// The offsets of its pixels in a picture of this width, row by row.
    pub fn offsets(self, picture_width: u32) -> impl Iterator<Item = usize> {
        let row_starts = (self.y..self.y + self.height).map(move |y| (y * picture_width + self.x) as usize);
        row_starts.flat_map(move |start| start..start + self.width as usize)
    }
}

/// A picture's pixels, row by row.
pub(super) fn pixels(picture: &image::RgbaImage) -> &[[u8; 4]] {
    picture.as_raw().as_chunks().0
}

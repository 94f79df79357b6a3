//! Pixels at a place on the canvas.

use image::{Rgba, RgbaImage};

/// Whole pixels of the canvas. The right and bottom edges are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Left and top.
    pub min: [i64; 2],
    /// Right and bottom.
    pub max: [i64; 2],
}

impl Rect {
    /// From its top-left corner, width and height.
    pub fn new([left, top]: [i64; 2], (width, height): (u32, u32)) -> Self {
        Self { min: [left, top], max: [left + i64::from(width), top + i64::from(height)] }
    }

    /// Width and height; 0 where it is inside out.
    pub fn size(self) -> [u32; 2] {
        each_axis(self.min, self.max, |min, max| u32::try_from((max - min).max(0)).unwrap_or(u32::MAX))
    }

    /// The least that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: each_axis(self.min, other.min, i64::min), max: each_axis(self.max, other.max, i64::max) }
    }

    /// What both hold.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: each_axis(self.min, other.min, i64::max), max: each_axis(self.max, other.max, i64::min) }
    }

    pub(super) fn area(self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    /// Row by row.
    pub(super) fn points(self) -> impl Iterator<Item = [i64; 2]> {
        (self.min[1]..self.max[1]).flat_map(move |y| (self.min[0]..self.max[0]).map(move |x| [x, y]))
    }

    /// Where a point comes in [`Self::points`], if it is inside.
    pub(super) fn index(self, [x, y]: [i64; 2]) -> Option<usize> {
        let is_inside = (self.min[0]..self.max[0]).contains(&x) && (self.min[1]..self.max[1]).contains(&y);
        is_inside.then(|| ((y - self.min[1]) * (self.max[0] - self.min[0]) + x - self.min[0]) as usize)
    }
}

fn each_axis<T>(a: [i64; 2], b: [i64; 2], join: impl Fn(i64, i64) -> T) -> [T; 2] {
    [join(a[0], b[0]), join(a[1], b[1])]
}

/// Pixels with straight alpha. Everything around them is clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raster {
    /// Where the top-left pixel is.
    pub corner: [i64; 2],
    /// May be empty.
    pub pixels: RgbaImage,
}

impl Raster {
    /// What it covers.
    pub fn rect(&self) -> Rect {
        Rect::new(self.corner, self.pixels.dimensions())
    }

    /// The same picture, cut or padded to `rect`.
    pub fn reframed(&self, rect: Rect) -> Self {
        let [width, height] = rect.size();
        let mut pixels = RgbaImage::new(width, height);
        pixels.pixels_mut().zip(rect.points()).for_each(|(pixel, point)| *pixel = self.at(point));
        Self { corner: rect.min, pixels }
    }

    /// The same picture without its clear margin.
    pub fn trimmed(&self) -> Self {
        let painted = self.rect().points().zip(self.pixels.pixels()).filter(|(_, pixel)| pixel[3] > 0);
        let rect = painted.map(|(point, _)| Rect::new(point, (1, 1))).reduce(Rect::union);
        rect.map(|rect| self.reframed(rect)).unwrap_or_default()
    }

    /// A clear pixel has no colour, so that pictures that look the same are equal.
    pub(super) fn at(&self, point: [i64; 2]) -> Rgba<u8> {
        let pixel = self.rect().index(point).and_then(|index| self.pixels.as_chunks().0.get(index).copied());
        Rgba(pixel.filter(|pixel: &[u8; 4]| pixel[3] > 0).unwrap_or_default())
    }

    /// Multiplies its alpha by `coverage`, from 0 to 255, and trims what that clears.
    pub(super) fn keep(&mut self, coverage: &dyn Fn([i64; 2]) -> u8) {
        for (point, pixel) in self.rect().points().zip(self.pixels.pixels_mut()).filter(|(_, pixel)| pixel[3] > 0) {
            pixel[3] = times(pixel[3], coverage(point));
        }
        *self = self.trimmed();
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.rect().intersection(other.rect()).points().any(|point| self.at(point)[3].min(other.at(point)[3]) > 0)
    }
}

/// The product of two shares of 255.
pub(super) fn times(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

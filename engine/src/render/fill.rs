//! Fills textured triangles into pixels, by a GPU's rules.

use glam::{DMat2, DVec2, Vec2, Vec4};

use super::{Part, Vertex, View};
use crate::doc::{Bitmap, Blend};

/// Vertices snap to this many steps a pixel, so that triangles which share an edge agree on it exactly.
const SUBPIXELS: i64 = 256;
/// Keeps the products of snapped coordinates within an `i64`.
const FARTHEST_PIXEL: f64 = 4_000_000.0;

fn snapped(vertex: Vertex, view: &View) -> DVec2 {
    let position = view.picture_from_document().transform_point2(Vec2::from(vertex.position).as_dvec2());
    position.map(|at| (at.clamp(-FARTHEST_PIXEL, FARTHEST_PIXEL) * SUBPIXELS as f64).round())
}

/// The first pixel that a part may paint, and the one past its last.
pub(super) fn pixel_bounds(part: Part, view: &View) -> (DVec2, DVec2) {
    let pixels = part.vertices().map(|vertex| snapped(vertex, view) / SUBPIXELS as f64).map(DVec2::floor);
    pixels.fold((DVec2::MAX, DVec2::MIN), |(start, end), pixel| (start.min(pixel), end.max(pixel + 1.0)))
}

#[derive(Clone, Copy)]
struct Corner {
    x: i64,
    y: i64,
    texel: DVec2,
}

impl Corner {
    fn position(self) -> DVec2 {
        DVec2::new(self.x as f64, self.y as f64) / SUBPIXELS as f64
    }
}

/// Premultiplied pixels for a rectangle of whole pixels of the picture.
pub(super) struct Surface {
    pub corner: DVec2,
    pub size: DVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Surface {
    /// `None` if there is no pixel from `start` up to `end`.
    pub fn clear(start: DVec2, end: DVec2) -> Option<Self> {
        let size = start.cmplt(end).all().then(|| end - start)?;
        Some(Self { corner: start, size, pixels: vec![[0; 4]; size.element_product() as usize] })
    }

    pub fn draw(&mut self, part: Part, view: &View, blend: Blend) {
        let bitmap = part.bitmap();
        let size = DVec2::new(bitmap.width().into(), bitmap.height().into());
        let corner = |vertex: Vertex| {
            let [x, y] = (snapped(vertex, view) - self.corner * SUBPIXELS as f64).to_array().map(|at| at as i64);
            Corner { x, y, texel: Vec2::from(vertex.uv).as_dvec2() * size }
        };
        let corners: Vec<_> = part.vertices().map(corner).collect();
        if self.misses(&corners) {
            return;
        }
        let paint = Paint { bitmap, colour: part.colour().into(), blend };
        for triangle in part.triangles() {
            self.fill(triangle.map(|index| corners[index as usize]), &paint);
        }
    }

    /// Multiplies it by the alpha of a surface for the same rectangle.
    pub fn cut(&mut self, stencil: &Self) {
        for (pixel, [.., alpha]) in self.pixels.iter_mut().zip(&stencil.pixels) {
            *pixel = pixel.map(|level| ((u32::from(level) * u32::from(*alpha) + 127) / 255) as u8);
        }
    }

    /// Blends in a surface that lies within this one.
    pub fn lay(&mut self, over: &Self, blend: Blend) {
        let [left, top] = (over.corner - self.corner).to_array().map(|at| at as usize);
        for (y, row) in (top..).zip(over.pixels.chunks_exact(over.size.x as usize)) {
            let behind = &mut self.pixels[y * self.size.x as usize + left..];
            for (pixel, source) in behind.iter_mut().zip(row).filter(|(_, source)| **source != [0; 4]) {
                blend_into(pixel, wide(*source), blend);
            }
        }
    }

    /// Whether all of these corners lie beyond one of its edges.
    fn misses(&self, corners: &[Corner]) -> bool {
        let bounds = |(low, high): (DVec2, DVec2), at| (low.min(at), high.max(at));
        let (low, high) = corners.iter().map(|corner| corner.position()).fold((DVec2::MAX, DVec2::MIN), bounds);
        high.cmple(DVec2::ZERO).any() || low.cmpge(self.size).any()
    }

    /// Paints the pixels whose centres are inside, or on a top or left edge.
    fn fill(&mut self, mut corners: [Corner; 3], paint: &Paint) {
        corners.sort_by_key(|corner| corner.y);
        let [top, middle, bottom] = corners;
        let edges = DMat2::from_cols(middle.position() - top.position(), bottom.position() - top.position());
        if edges.determinant() == 0.0 {
            return;
        }
        let texels_per_pixel = DMat2::from_cols(middle.texel - top.texel, bottom.texel - top.texel) * edges.inverse();
        let [width, height] = self.size.to_array().map(|side| side as i64);
        let step = texels_per_pixel.x_axis.as_vec2();

        for y in first_centre(top.y, 1).max(0)..first_centre(bottom.y, 1).min(height) {
            let centre = y * SUBPIXELS + SUBPIXELS / 2;
            let crossing = |a: Corner, b: Corner| first_centre(a.x * (b.y - centre) + b.x * (centre - a.y), b.y - a.y);
            let long = crossing(top, bottom);
            let short = if centre < middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let (left, right) = (long.min(short).clamp(0, width), long.max(short).clamp(0, width));
            let from_top = DVec2::new(left as f64 + 0.5, y as f64 + 0.5) - top.position();
            let start = (top.texel + texels_per_pixel * from_top - 0.5).as_vec2();
            let row = &mut self.pixels[(y * width + left) as usize..(y * width + right) as usize];
            for (x, pixel) in row.iter_mut().enumerate() {
                paint.apply(start + step * x as f32, pixel);
            }
        }
    }
}

/// The first pixel whose centre is at or after the snapped coordinate `numerator / denominator`.
fn first_centre(numerator: i64, denominator: i64) -> i64 {
    -(denominator * (SUBPIXELS / 2) - numerator).div_euclid(denominator * SUBPIXELS)
}

struct Paint<'a> {
    bitmap: &'a Bitmap,
    colour: Vec4,
    blend: Blend,
}

impl Paint<'_> {
    /// Blends the bitmap at `texel`, where whole numbers are texel centres, into a pixel.
    #[inline(always)]
    fn apply(&self, texel: Vec2, pixel: &mut [u8; 4]) {
        let (width, texels) = (self.bitmap.width() as usize, self.bitmap.texels());
        // The last two texels each way are clear, so stopping one short is the same as clamping to the edge.
        let at = texel.max(Vec2::ZERO).min(Vec2::new((width - 2) as f32, (self.bitmap.height() - 2) as f32));
        let (x, y) = (at.x as usize, at.y as usize);
        let first = y * width + x;
        let [a, b, c, d] = [texels[first], texels[first + 1], texels[first + width], texels[first + width + 1]];
        if a[3] | b[3] | c[3] | d[3] == 0 {
            return;
        }
        let (across, down) = (at.x - x as f32, at.y - y as f32);
        let source = wide(a).lerp(wide(b), across).lerp(wide(c).lerp(wide(d), across), down) * self.colour;
        blend_into(pixel, source, self.blend);
    }
}

#[inline(always)]
fn blend_into(pixel: &mut [u8; 4], source: Vec4, blend: Blend) {
    let behind = wide(*pixel);
    let result = source
        + match blend {
            Blend::Normal => behind * (1.0 - source.w / 255.0),
            Blend::Add => behind,
            Blend::Screen => behind * (1.0 - source / 255.0),
            Blend::Multiply => (behind * (source + 255.0 - source.w) - source * behind.w) / 255.0,
        }
        + 0.5;
    *pixel = [result.x as u8, result.y as u8, result.z as u8, result.w as u8];
}

#[inline(always)]
fn wide(pixel: [u8; 4]) -> Vec4 {
    Vec4::new(pixel[0].into(), pixel[1].into(), pixel[2].into(), pixel[3].into())
}

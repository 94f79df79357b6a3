//! The reference renderer: a triangle filler that follows a GPU's rules and needs none.

use glam::{DMat2, DVec2, Vec2, Vec4};

use super::{DrawList, Image, Renderer, View};
use crate::doc::{Bitmap, Blend};
use crate::limits;

/// Vertices snap to this many steps a pixel, so that triangles which share an edge agree on it exactly.
const SUBPIXELS: i64 = 256;
/// Keeps the products of snapped coordinates within an `i64`.
const FARTHEST_PIXEL: f64 = 4_000_000.0;

/// Draws without a GPU.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CpuRenderer {}

impl Renderer for CpuRenderer {
    fn render(&mut self, list: &DrawList, view: &View) -> Result<Image, Box<dyn std::error::Error + Send + Sync>> {
        limits::check_area("the picture", view.width.into(), view.height.into())?;
        let pixels = vec![view.backdrop(); view.width as usize * view.height as usize];
        Ok(draw(list, view, pixels).ok_or("no pixels")?)
    }
}

#[cfg(feature = "unstable")]
impl CpuRenderer {
    /// Draws over a picture with straight alpha, in place of the view's background. `None` if their sizes differ.
    pub fn render_over(&self, list: &DrawList, view: &View, behind: &image::RgbaImage) -> Option<Image> {
        let pixels = behind.pixels().map(|pixel| crate::doc::premultiplied(pixel.0)).collect();
        (behind.dimensions() == (view.width, view.height)).then(|| draw(list, view, pixels))?
    }
}

fn draw(list: &DrawList, view: &View, pixels: Vec<[u8; 4]>) -> Option<Image> {
    let mut target = Target { width: view.width.into(), height: view.height.into(), pixels };
    let picture_from_document = view.picture_from_document();
    let mut corners = Vec::new();
    for part in list.parts() {
        let bitmap = part.bitmap();
        let size = DVec2::new(bitmap.width().into(), bitmap.height().into());
        corners.clear();
        corners.extend(part.vertices().map(|vertex| {
            let position = picture_from_document.transform_point2(Vec2::from(vertex.position).as_dvec2());
            let snap = |at: f64| (at.clamp(-FARTHEST_PIXEL, FARTHEST_PIXEL) * SUBPIXELS as f64).round() as i64;
            Corner { x: snap(position.x), y: snap(position.y), texel: Vec2::from(vertex.uv).as_dvec2() * size }
        }));
        let paint = Paint { bitmap, colour: part.colour().into(), blend: part.blend() };
        for triangle in part.triangles() {
            target.fill(triangle.map(|index| corners[index as usize]), &paint);
        }
    }
    Image::from_premultiplied(view.width, view.height, target.pixels.into_flattened())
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

struct Target {
    width: i64,
    height: i64,
    pixels: Vec<[u8; 4]>,
}

impl Target {
    /// Paints the pixels whose centres are inside, or on a top or left edge.
    fn fill(&mut self, mut corners: [Corner; 3], paint: &Paint) {
        corners.sort_by_key(|corner| corner.y);
        let [top, middle, bottom] = corners;
        let edges = DMat2::from_cols(middle.position() - top.position(), bottom.position() - top.position());
        if edges.determinant() == 0.0 {
            return;
        }
        let texels_per_pixel = DMat2::from_cols(middle.texel - top.texel, bottom.texel - top.texel) * edges.inverse();
        let step = texels_per_pixel.x_axis.as_vec2();

        for y in first_centre(top.y, 1).max(0)..first_centre(bottom.y, 1).min(self.height) {
            let centre = y * SUBPIXELS + SUBPIXELS / 2;
            let crossing = |a: Corner, b: Corner| first_centre(a.x * (b.y - centre) + b.x * (centre - a.y), b.y - a.y);
            let long = crossing(top, bottom);
            let short = if centre < middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let (left, right) = (long.min(short).clamp(0, self.width), long.max(short).clamp(0, self.width));
            let from_top = DVec2::new(left as f64 + 0.5, y as f64 + 0.5) - top.position();
            let start = (top.texel + texels_per_pixel * from_top - 0.5).as_vec2();
            let row = &mut self.pixels[(y * self.width + left) as usize..(y * self.width + right) as usize];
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
        let behind = wide(*pixel);
        let result = source
            + match self.blend {
                Blend::Normal => behind * (1.0 - source.w / 255.0),
                Blend::Add => behind,
                Blend::Screen => behind * (1.0 - source / 255.0),
                Blend::Multiply => (behind * (source + 255.0 - source.w) - source * behind.w) / 255.0,
            }
            + 0.5;
        *pixel = [result.x as u8, result.y as u8, result.z as u8, result.w as u8];
    }
}

#[inline(always)]
fn wide(pixel: [u8; 4]) -> Vec4 {
    Vec4::new(pixel[0].into(), pixel[1].into(), pixel[2].into(), pixel[3].into())
}

//! One image or mesh of a frame, as triangles.

use std::sync::Arc;

use glam::DVec2;

use super::{Draw, DrawList, Geometry};
use crate::doc::{Bitmap, Blend};

const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the document; y points down.
    pub position: [f32; 2],
    /// From 0 to 1 across the whole [`Bitmap`].
    pub uv: [f32; 2],
}

/// One image or mesh of a [`DrawList`], as triangles.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub(crate) draw: &'a Draw,
    pub(super) points: &'a [DVec2],
    pub(super) cuts: &'a [usize],
    pub(super) list: &'a DrawList,
}

impl<'a> Part<'a> {
    /// The parts whose alphas cut this one. Their colour and blend do not count, and they list no masks themselves.
    pub fn masks(&self) -> impl ExactSizeIterator<Item = Part<'a>> + use<'a> {
        let list = self.list;
        self.cuts.iter().map(move |mask| list.part(&list.masks[*mask], &[]))
    }

    /// The pixels, to be sampled bilinearly. The same image is the same `Arc` on every frame.
    pub fn bitmap(&self) -> &'a Arc<Bitmap> {
        self.draw.texture.bitmap()
    }

    /// Multiplies the bitmap's premultiplied red, green, blue and alpha.
    pub fn colour(&self) -> [f32; 4] {
        let [red, green, blue] = self.draw.tint;
        [red, green, blue, 1.0].map(|channel| (channel * self.draw.alpha) as f32)
    }

    /// How it is combined with what is behind it.
    pub fn blend(&self) -> Blend {
        self.draw.blend
    }

    /// Indices into [`Self::vertices`], in either winding.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        match &self.draw.geometry {
            Geometry::Quad(_) => &[[0, 1, 2], [0, 2, 3]],
            Geometry::Mesh { mesh, .. } => &mesh.triangles,
        }
    }

    /// The corners of the triangles. An image's reach into its bitmap's border.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + use<'a> {
        let (part, bitmap) = (*self, self.bitmap());
        let whole = DVec2::new(bitmap.width().into(), bitmap.height().into());
        let border = f64::from(bitmap.border());
        let inner = whole - 2.0 * border;
        (0..self.point_count()).map(move |index| {
            let (position, uv) = match &part.draw.geometry {
                Geometry::Quad(matrix) => {
                    let uv = CORNERS[index] + (CORNERS[index] * 2.0 - 1.0) * (border - 1.0) / inner;
                    (matrix.transform_point2(uv * part.draw.texture.size()), uv)
                }
                Geometry::Mesh { mesh, .. } => (part.points[index], mesh.uvs[index]),
            };
            Vertex { position: position.as_vec2().into(), uv: ((uv * inner + border) / whole).as_vec2().into() }
        })
    }

    /// An image's four corners, not grown, clockwise from its top-left; or a mesh's vertices.
    pub(crate) fn outline(&self) -> impl Iterator<Item = DVec2> + use<'a> {
        let part = *self;
        (0..self.point_count()).map(move |index| match &part.draw.geometry {
            Geometry::Quad(matrix) => matrix.transform_point2(CORNERS[index] * part.draw.texture.size()),
            Geometry::Mesh { .. } => part.points[index],
        })
    }

    /// The top-left and bottom-right of what its own box and those of its masks share. `None` if that is nothing.
    pub(crate) fn shared_box(&self) -> Option<[DVec2; 2]> {
        let box_of = |part: Part| {
            let points = part.outline().filter(|point| point.is_finite());
            points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
        };
        let [low, high] = self.masks().map(box_of).fold(box_of(*self), |a, b| [a[0].max(b[0]), a[1].min(b[1])]);
        low.cmple(high).all().then_some([low, high])
    }

    fn point_count(&self) -> usize {
        if matches!(self.draw.geometry, Geometry::Quad(_)) { CORNERS.len() } else { self.points.len() }
    }
}

#[cfg(feature = "unstable")]
impl<'a> Part<'a> {
    /// Its node, texture and geometry.
    pub fn draw(&self) -> &'a Draw {
        self.draw
    }

    /// An image's four corners, not grown, clockwise from its top-left; or a mesh's vertices.
    pub fn points(&self) -> impl Iterator<Item = DVec2> + use<'a> {
        self.outline()
    }

    /// The top-left and bottom-right of a box round what its masks let through. `None` if that is nothing.
    pub fn visible_box(&self) -> Option<[DVec2; 2]> {
        self.shared_box()
    }

    /// Its opacity from 0 to 1 at a point of the document, by the nearest texel, through its masks.
    pub fn opacity_at(&self, point: DVec2) -> f64 {
        let bitmap = self.bitmap();
        let whole = DVec2::new(bitmap.width().into(), bitmap.height().into());
        let border = f64::from(bitmap.border());
        let opacity = |uv: DVec2| {
            let texel = (uv * (whole - 2.0 * border) + border).floor();
            let inside = texel.cmpge(DVec2::ZERO).all() && texel.cmplt(whole).all();
            if inside { bitmap.texels()[(texel.y * whole.x + texel.x) as usize][3] } else { 0 }
        };
        let most = match &self.draw.geometry {
            Geometry::Quad(matrix) if matrix.matrix2.determinant() == 0.0 => 0,
            Geometry::Quad(matrix) => opacity(matrix.inverse().transform_point2(point) / self.draw.texture.size()),
            Geometry::Mesh { mesh, .. } => {
                let in_triangle = |triangle: &[u32; 3]| {
                    let [a, b, c] = triangle.map(|index| self.points[index as usize] - point);
                    let shares =
                        [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)].map(|area| area / (b - a).perp_dot(c - a));
                    let uv = triangle.iter().zip(shares).map(|(index, share)| mesh.uvs[*index as usize] * share);
                    shares.iter().all(|share| *share >= 0.0).then(|| opacity(uv.sum()))
                };
                mesh.triangles.iter().filter_map(in_triangle).max().unwrap_or(0)
            }
        };
        f64::from(most) / 255.0 * self.masks().map(|mask| mask.opacity_at(point) * mask.draw.alpha).product::<f64>()
    }
}

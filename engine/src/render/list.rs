//! One frame as plain data.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::doc::{Bitmap, Blend, Mesh, Texture, TextureId};

/// Textured triangles, back to front, in the document's coordinates.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(crate) draws: Vec<Draw>,
    /// For each draw, its part of `cuts`.
    pub(crate) cut_by: Vec<Range<usize>>,
    /// Indices into `masks`.
    pub(crate) cuts: Vec<usize>,
    pub(crate) masks: Vec<Draw>,
    /// The vertices of every mesh.
    pub(crate) points: Vec<DVec2>,
    /// Scratch space for skinning.
    pub(crate) bones: Vec<DAffine2>,
}

/// One image or mesh of a [`DrawList`].
#[derive(Clone, Debug)]
pub struct Draw {
    /// The node of the rig that shows it.
    pub node: usize,
    /// The texture's id.
    pub texture_id: TextureId,
    /// The texture.
    pub texture: Arc<Texture>,
    /// From 0 to 1.
    pub alpha: f64,
    /// From 0 to 1.
    pub tint: [f64; 3],
    /// How it is combined with what is behind it.
    pub blend: Blend,
    /// Where it is.
    pub geometry: Geometry,
}

/// Where a [`Draw`] is.
#[derive(Clone, Debug)]
pub enum Geometry {
    /// Takes the rectangle from (0, 0) to [`Texture::size`] into the document.
    Quad(DAffine2),
    /// A mesh, whose posed vertices are kept in the list.
    Mesh {
        /// Its triangles and texture coordinates.
        mesh: Arc<Mesh>,
        /// Where its vertices start among the list's.
        first_point: usize,
    },
}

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
    points: &'a [DVec2],
    cuts: &'a [usize],
    list: &'a DrawList,
}

/// Parts of a [`DrawList`] that follow one another with the same masks and the same blend.
///
/// With no masks, draw the parts as they are. Otherwise draw them on a clear surface, multiply it by the alpha of
/// each mask, and lay it on the picture with the run's blend.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    list: &'a DrawList,
    start: usize,
    end: usize,
}

const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];

impl DrawList {
    /// What to draw, back to front. A renderer that draws masks takes [`Self::runs`] in its place.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'_>> + ExactSizeIterator {
        (0..self.draws.len()).map(|index| self.part_at(index))
    }

    /// The same parts, grouped by their masks and blend.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let kind = |index: usize| (self.draws[index].blend, &self.cuts[self.cut_by[index].clone()]);
        let run_from = move |start: usize| {
            let rest = (start < self.draws.len()).then_some(start..self.draws.len())?;
            Some(Run { list: self, start, end: start + rest.take_while(|index| kind(*index) == kind(start)).count() })
        };
        std::iter::successors(run_from(0), move |run| run_from(run.end))
    }

    fn part_at(&self, index: usize) -> Part<'_> {
        self.part(&self.draws[index], &self.cuts[self.cut_by[index].clone()])
    }

    fn part<'a>(&'a self, draw: &'a Draw, cuts: &'a [usize]) -> Part<'a> {
        let points = match &draw.geometry {
            Geometry::Quad(_) => &[],
            Geometry::Mesh { mesh, first_point } => &self.points[*first_point..][..mesh.vertices.len()],
        };
        Part { draw, points, cuts, list: self }
    }

    /// Empties the list but for its draws, which `write` overwrites in order as it fills `cut_by`.
    #[inline]
    pub(crate) fn rewrite(&mut self, write: impl FnOnce(&mut Self)) {
        self.cut_by.clear();
        self.cuts.clear();
        self.masks.clear();
        self.points.clear();
        write(self);
        self.draws.truncate(self.cut_by.len());
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.rewrite(|_| {});
    }
}

#[cfg(feature = "unstable")]
impl DrawList {
    /// Adds an unmasked draw in front. A mesh takes its posed vertices from `points`, and any that are missing are
    /// zero.
    pub fn push(&mut self, draw: Draw, points: impl IntoIterator<Item = DVec2>) {
        self.push_masked(draw, points, &[]);
    }

    /// Keeps a draw as a mask, and returns the number by which [`Self::push_masked`] names it.
    pub fn push_mask(&mut self, draw: Draw, points: impl IntoIterator<Item = DVec2>) -> usize {
        let draw = self.with_points(draw, points);
        self.masks.push(draw);
        self.masks.len() - 1
    }

    /// As [`Self::push`], cut by masks that [`Self::push_mask`] has numbered.
    pub fn push_masked(&mut self, draw: Draw, points: impl IntoIterator<Item = DVec2>, masks: &[usize]) {
        let (draw, first_cut) = (self.with_points(draw, points), self.cuts.len());
        self.cuts.extend(masks);
        self.add(draw, first_cut);
    }

    /// Adds a part of another list in front, with its masks.
    pub fn push_part(&mut self, part: Part) {
        let first_cut = self.cuts.len();
        for mask in part.masks() {
            let is_same = |draw: &Draw| {
                (draw.node, draw.texture_id, draw.alpha) == (mask.draw.node, mask.draw.texture_id, mask.draw.alpha)
                    && self.part(draw, &[]).outline().eq(mask.outline())
            };
            let index = self.masks.iter().rposition(is_same).unwrap_or(self.masks.len());
            if index == self.masks.len() {
                let draw = self.with_points(mask.draw.clone(), mask.outline());
                self.masks.push(draw);
            }
            self.cuts.push(index);
        }
        let draw = self.with_points(part.draw.clone(), part.outline());
        self.add(draw, first_cut);
    }

    /// Every mask that shows a picture, whether or not it cuts anything now.
    pub fn masks(&self) -> impl Iterator<Item = Part<'_>> {
        self.masks.iter().map(|draw| self.part(draw, &[]))
    }

    /// Adds a draw in front, cut by the masks from `first_cut` on.
    fn add(&mut self, draw: Draw, first_cut: usize) {
        self.draws.push(draw);
        self.cut_by.push(first_cut..self.cuts.len());
    }

    fn with_points(&mut self, mut draw: Draw, points: impl IntoIterator<Item = DVec2>) -> Draw {
        if let Geometry::Mesh { mesh, first_point } = &mut draw.geometry {
            *first_point = self.points.len();
            self.points.extend(points.into_iter().chain(std::iter::repeat(DVec2::ZERO)).take(mesh.vertices.len()));
        }
        draw
    }

    /// The draws, to recolour.
    pub fn draws_mut(&mut self) -> &mut [Draw] {
        &mut self.draws
    }

    /// The draws and their masks.
    pub fn pictures_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        self.draws.iter_mut().chain(&mut self.masks)
    }

    /// Moves everything, masks included.
    pub fn transform(&mut self, new_from_old: DAffine2) {
        self.points.iter_mut().for_each(|point| *point = new_from_old.transform_point2(*point));
        for draw in self.pictures_mut() {
            if let Geometry::Quad(matrix) = &mut draw.geometry {
                *matrix = new_from_old * *matrix;
            }
        }
    }
}

impl<'a> Run<'a> {
    /// What to draw, back to front. There is at least one.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'a>> + ExactSizeIterator + use<'a> {
        let list = self.list;
        (self.start..self.end).map(move |index| list.part_at(index))
    }

    /// The masks of every one of its parts.
    pub fn masks(&self) -> impl ExactSizeIterator<Item = Part<'a>> + use<'a> {
        self.list.part_at(self.start).masks()
    }

    /// The blend of every one of its parts.
    pub fn blend(&self) -> Blend {
        self.list.draws[self.start].blend
    }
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

    /// Its opacity from 0 to 1 at a point of the document, by the nearest texel, through its masks.
    pub(crate) fn coverage(&self, point: DVec2) -> f64 {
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
        f64::from(most) / 255.0 * self.masks().map(|mask| mask.coverage(point) * mask.draw.alpha).product::<f64>()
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

    /// Its texture's opacity from 0 to 1 at a point of the document, through its masks, for picking.
    pub fn opacity_at(&self, point: DVec2) -> f64 {
        self.coverage(point)
    }
}

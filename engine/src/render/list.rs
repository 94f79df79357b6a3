//! One frame as plain data.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::Part;
use crate::doc::{Blend, Mesh, Texture, TextureId};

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

    pub(super) fn part<'a>(&'a self, draw: &'a Draw, cuts: &'a [usize]) -> Part<'a> {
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

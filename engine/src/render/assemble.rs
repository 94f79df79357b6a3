//! Putting a [`DrawList`] together from something other than a pose: other lists, or a baked movie.

use glam::{DAffine2, DVec2};

use super::{Draw, DrawList, Geometry, Part};

impl DrawList {
    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.rewrite(|_| {});
    }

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

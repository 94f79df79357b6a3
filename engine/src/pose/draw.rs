//! From a solved pose to what is drawn, and what is under a point.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::rig::{MeshPart, Part, RigTexture, Showing};
use super::{NodePose, Pose, Rig};
use crate::doc::{DisplayKind, Mesh};
use crate::render::{Draw, DrawList, Geometry};

impl Pose {
    /// Replaces `list` with what shows, back to front, in document coordinates.
    pub fn draw(&self, rig: &Rig, list: &mut DrawList) {
        list.rewrite(|list| {
            let is_posed = |mask: &&usize| self.instances[rig.nodes()[**mask].instance].active;
            for &mask in rig.masks.iter().filter(is_posed) {
                let part = rig.nodes()[mask].showing_part(self.nodes[mask].showing);
                let sketch = self.sketch(rig, mask, part, list);
                list.masks.extend(sketch.map(|sketch| sketch.to_draw()));
            }
            self.back_to_front(rig, self.top, &mut |node, part| {
                if !rig.nodes()[node].is_painted {
                    return;
                }
                let first_cut = list.cuts.len();
                for mask in rig.nodes()[node].masks.iter().filter(is_posed) {
                    // A mask that shows nothing lets nothing through.
                    let Ok(index) = list.masks.binary_search_by_key(mask, |draw| draw.node) else {
                        return list.cuts.truncate(first_cut);
                    };
                    list.cuts.push(index);
                }
                match self.sketch(rig, node, part, list) {
                    Some(sketch) => sketch.add_to(list, first_cut),
                    None => list.cuts.truncate(first_cut),
                }
            });
        });
    }

    /// Like [`Self::draw`], as if no layer named a mask: every picture is listed, and none is cut.
    #[cfg(feature = "unstable")]
    pub fn draw_unmasked(&self, rig: &Rig, list: &mut DrawList) {
        self.draw_whole(rig, list, |_| true);
    }

    /// Like [`Self::draw_unmasked`], as if every layer were opaque, so that those at 0% are listed too.
    #[cfg(feature = "unstable")]
    pub fn draw_opaque(&self, rig: &Rig, list: &mut DrawList) {
        let mut opaque = self.clone();
        opaque.nodes.iter_mut().for_each(|node| node.alpha = 1.0);
        opaque.draw_unmasked(rig, list);
    }

    /// Like [`Self::draw`], as if every mask let all through. It is for an exporter that moves masks by other means.
    #[cfg(feature = "unstable")]
    pub fn draw_uncut(&self, rig: &Rig, list: &mut DrawList) {
        self.draw_whole(rig, list, |node| rig.nodes()[node].is_painted);
    }

    #[cfg(feature = "unstable")]
    fn draw_whole(&self, rig: &Rig, list: &mut DrawList, counts: impl Fn(usize) -> bool) {
        list.rewrite(|list| {
            self.back_to_front(rig, self.top, &mut |node, part| {
                if counts(node)
                    && let Some(sketch) = self.sketch(rig, node, part, list)
                {
                    sketch.add_to(list, 0);
                }
            });
        });
    }

    /// The frontmost node whose hit area holds a point of the document.
    pub fn hit_area_at(&self, rig: &Rig, point: DVec2) -> Option<usize> {
        self.frontmost_area_at(rig, point, |_| true)
    }

    pub(super) fn frontmost_area_at(&self, rig: &Rig, point: DVec2, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let mut found = None;
        self.back_to_front(rig, self.top, &mut |node, _| {
            if let Some((display, _)) = rig.nodes()[node].part(self.nodes[node].shown)
                && let DisplayKind::HitArea(shape) = &display.kind
                && let world = self.display_world(rig, node)
                && world.matrix2.determinant() != 0.0
                && shape.contains(world.inverse().transform_point2(point))
                && counts(node)
            {
                found = Some(node);
            }
        });
        found
    }

    /// Visits the nodes that show something other than a symbol.
    fn back_to_front<'a>(&self, rig: &'a Rig, instance: usize, visit: &mut impl FnMut(usize, Option<&'a Part>)) {
        let first = rig.instances()[instance].nodes.start;
        for node in self.instances[instance].order.iter().rev().map(|layer| first + layer) {
            let pose = &self.nodes[node];
            if matches!(pose.showing, Showing::Nothing) || pose.hidden {
                continue;
            }
            let part = rig.nodes()[node].showing_part(pose.showing);
            match part.and_then(|part| part.instance) {
                Some(placed) => self.back_to_front(rig, placed, visit),
                None => visit(node, part),
            }
        }
    }

    /// The picture that a node shows. A mesh's vertices go into `list`.
    #[inline(always)]
    fn sketch<'a>(
        &'a self,
        rig: &'a Rig,
        node: usize,
        part: Option<&'a Part>,
        list: &mut DrawList,
    ) -> Option<Sketch<'a>> {
        let pose = Some(&self.nodes[node]).filter(|pose| pose.alpha > 0.0)?;
        let texture = &rig.textures[if let Showing::Texture(index) = pose.showing { index } else { part?.texture? }];
        let mut world = pose.display_world(part);
        let shape = match part.and_then(|part| part.mesh.as_ref()) {
            None => {
                world.translation = world.transform_point2(texture.offset);
                Shape::Quad(world)
            }
            Some(part) => {
                let first_point = list.points.len();
                self.add_vertices(rig, node, part, world, list);
                Shape::Mesh(&part.mesh, first_point)
            }
        };
        Some(Sketch { node, pose, texture, shape })
    }

    /// Deforms a mesh's vertices, and then moves them by its bones, or else by `world`.
    fn add_vertices(&self, rig: &Rig, node: usize, part: &MeshPart, world: DAffine2, list: &mut DrawList) {
        let first_point = list.points.len();
        list.points.extend_from_slice(&part.mesh.vertices);
        let points = &mut list.points[first_point..];
        points.iter_mut().zip(&self.nodes[node].deform).for_each(|(point, offset)| *point += offset);
        let Some(skinning) = &part.mesh.skinning else {
            return points.iter_mut().for_each(|point| *point = world.transform_point2(*point));
        };

        // Weights that do not add up to 1 scale toward the symbol's origin, not the document's.
        let origin = self.instances[rig.nodes()[node].instance].world.translation;
        list.bones.clear();
        list.bones.extend(skinning.bones.iter().zip(&part.bones).map(|(binding, bone)| {
            let holding = self.nodes[*bone].world * binding.bone_from_mesh;
            DAffine2 { translation: holding.translation - origin, ..holding }
        }));
        let bones = &list.bones[..];
        for (point, influences) in points.iter_mut().zip(&skinning.weights) {
            let pulls = influences.iter().map(|pull| bones[pull.bone as usize].transform_point2(*point) * pull.weight);
            *point = pulls.fold(origin, |sum, pull| sum + pull);
        }
    }
}

/// A [`Draw`] that borrows what it shows.
struct Sketch<'a> {
    node: usize,
    pose: &'a NodePose,
    texture: &'a RigTexture,
    shape: Shape<'a>,
}

#[derive(Clone, Copy)]
enum Shape<'a> {
    Quad(DAffine2),
    /// With its first point in the list.
    Mesh(&'a Arc<Mesh>, usize),
}

impl Sketch<'_> {
    #[inline(always)]
    fn to_draw(&self) -> Draw {
        let geometry = match self.shape {
            Shape::Quad(matrix) => Geometry::Quad(matrix),
            Shape::Mesh(mesh, first_point) => Geometry::Mesh { mesh: mesh.clone(), first_point },
        };
        let (NodePose { alpha, tint, blend, .. }, RigTexture { id, texture, .. }) = (self.pose, self.texture);
        let (alpha, tint, blend) = (*alpha, *tint, *blend);
        Draw { node: self.node, texture_id: *id, texture: texture.clone(), alpha, tint, blend, geometry }
    }

    /// The last frame most likely drew the same picture in this place, and then no count of references changes.
    #[inline(always)]
    fn add_to(&self, list: &mut DrawList, first_cut: usize) {
        let index = list.cut_by.len();
        list.cut_by.push(first_cut..list.cuts.len());
        let Some(draw) = list.draws.get_mut(index) else { return list.draws.push(self.to_draw()) };
        let is_same_texture = Arc::ptr_eq(&draw.texture, &self.texture.texture);
        match (&mut draw.geometry, self.shape) {
            (Geometry::Quad(matrix), Shape::Quad(new)) if is_same_texture => *matrix = new,
            (Geometry::Mesh { mesh, first_point }, Shape::Mesh(new, first))
                if is_same_texture && Arc::ptr_eq(mesh, new) =>
            {
                *first_point = first;
            }
            _ => return *draw = self.to_draw(),
        }
        (draw.node, draw.texture_id) = (self.node, self.texture.id);
        (draw.alpha, draw.tint, draw.blend) = (self.pose.alpha, self.pose.tint, self.pose.blend);
    }
}

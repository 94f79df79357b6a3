//! From a solved pose to what is drawn, and what is under a point.

use glam::{DAffine2, DVec2};

use super::sample::offset;
use super::{Pose, Rig};
use crate::doc::{DisplayKind, Shown};
use crate::render::{Draw, DrawList, Geometry};

impl Pose {
    /// Replaces `list` with what shows, back to front, in document coordinates.
    pub fn draw(&self, rig: &Rig, list: &mut DrawList) {
        list.clear();
        let is_posed = |mask: &&usize| self.instances[rig.nodes()[**mask].instance].active;
        for mask in rig.masks.iter().filter(is_posed) {
            let draw = self.node_draw(rig, *mask, list);
            list.masks.extend(draw);
        }
        self.back_to_front(rig, self.top, &mut |node| {
            if !rig.outward(node).all(|node| rig.nodes()[node].is_drawn()) {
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
            match self.node_draw(rig, node, list) {
                Some(draw) => list.add(draw, first_cut),
                None => list.cuts.truncate(first_cut),
            }
        });
    }

    /// Like [`Self::draw`], as if no layer named a mask: every picture is listed, and none is cut.
    #[cfg(feature = "unstable")]
    pub fn draw_unmasked(&self, rig: &Rig, list: &mut DrawList) {
        list.clear();
        self.back_to_front(rig, self.top, &mut |node| {
            if let Some(draw) = self.node_draw(rig, node, list) {
                list.add(draw, 0);
            }
        });
    }

    /// Like [`Self::draw`], as if every mask let all through. It is for an exporter that moves masks by other means.
    #[cfg(feature = "unstable")]
    pub fn draw_uncut(&self, rig: &Rig, list: &mut DrawList) {
        list.clear();
        self.back_to_front(rig, self.top, &mut |node| {
            if rig.outward(node).all(|node| rig.nodes()[node].is_drawn())
                && let Some(draw) = self.node_draw(rig, node, list)
            {
                list.add(draw, list.cuts.len());
            }
        });
    }

    /// The frontmost node whose hit area holds a point of the document.
    pub fn hit_area_at(&self, rig: &Rig, point: DVec2) -> Option<usize> {
        self.frontmost_area_at(rig, point, |_| true)
    }

    pub(super) fn frontmost_area_at(&self, rig: &Rig, point: DVec2, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let mut found = None;
        self.back_to_front(rig, self.top, &mut |node| {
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
    fn back_to_front(&self, rig: &Rig, instance: usize, visit: &mut impl FnMut(usize)) {
        let first = rig.instances()[instance].nodes.start;
        for node in self.instances[instance].order.iter().rev().map(|layer| first + layer) {
            let Some(shown) = self.nodes[node].shown.filter(|_| !self.nodes[node].hidden) else { continue };
            match rig.nodes()[node].placed_instance(shown) {
                Some(placed) => self.back_to_front(rig, placed, visit),
                None => visit(node),
            }
        }
    }

    /// The picture that a node shows. A mesh's vertices go into `list`.
    fn node_draw(&self, rig: &Rig, node: usize, list: &mut DrawList) -> Option<Draw> {
        let pose = Some(&self.nodes[node]).filter(|pose| pose.alpha > 0.0)?;
        let part = rig.nodes()[node].part(pose.shown);
        let texture_id = match pose.shown {
            Some(Shown::Texture(id)) => Some(id),
            _ => part.and_then(|(display, _)| display.texture()),
        };
        let (texture_id, texture) = rig.document().textures.get_key_value(&texture_id?)?;
        let world = self.display_world(rig, node);
        let first_point = list.points.len();
        let geometry = match part.and_then(|(_, part)| part.mesh.as_ref()) {
            None => Geometry::Quad(world * DAffine2::from_translation(texture.offset())),
            Some(part) => {
                let vertices =
                    part.mesh.vertices.iter().enumerate().map(|(i, vertex)| vertex + offset(&pose.deform, i));
                match &part.mesh.skinning {
                    None => list.points.extend(vertices.map(|vertex| world.transform_point2(vertex))),
                    Some(skinning) => {
                        let bones = skinning.bones.iter().zip(&part.bones);
                        list.bones.clear();
                        list.bones
                            .extend(bones.map(|(binding, bone)| self.nodes[*bone].world * binding.bone_from_mesh));
                        // Weights that do not add up to 1 scale toward the symbol's origin, not the document's.
                        let origin = self.instances[rig.nodes()[node].instance].world.translation;
                        list.points.extend(vertices.zip(&skinning.weights).map(|(vertex, influences)| {
                            let pulls = influences.iter().map(|pull| {
                                (list.bones[pull.bone as usize].transform_point2(vertex) - origin) * pull.weight
                            });
                            origin + pulls.sum::<DVec2>()
                        }));
                    }
                }
                Geometry::Mesh { mesh: part.mesh.clone(), first_point }
            }
        };
        let (alpha, tint, blend) = (pose.alpha, pose.tint, pose.blend);
        Some(Draw { node, texture_id: *texture_id, texture: texture.clone(), alpha, tint, blend, geometry })
    }
}

//! What is under the pointer, or inside a box.

use std::collections::HashSet;

use eframe::egui::{Pos2, Rect};
use glam::DVec2;
use moorea_engine::Part;
use moorea_engine::unstable::{Geometry, LayerId};

use super::path::MotionPath;
use super::tools::{self, Gizmo, Handle};
use super::{Camera, hit_areas, masks, overlay};
use crate::edit::arrange::Bounds;
use crate::state::{Editor, Mode, PosedMesh, Scene, Tool};

/// What is under the pointer. A press takes the first of these that is there.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// The frame of a key of the motion path.
    pub path_key: Option<u32>,
    pub handle: Option<Handle>,
    pub layer: Option<LayerId>,
}

/// Everything that can be picked.
pub struct Picker<'a> {
    pub editor: &'a Editor,
    pub scene: &'a Scene,
    pub camera: &'a Camera,
    pub path: Option<&'a MotionPath>,
}

impl Picker<'_> {
    /// With `exact`, which is Alt, only what is seen is taken, and a picture before any bone.
    pub fn hit(&self, point: Pos2, exact: bool) -> Hit {
        let Self { editor, scene, camera, path } = *self;
        let gizmo = Gizmo::of_selection(editor, scene, camera);
        // Under another tool, a drag that strays onto the path must not move a key on another frame.
        let path = path.filter(|_| editor.view.tool == Tool::Move);
        let picture = scene.picture_or_held_at(camera.to_document(point), |it| !exact && editor.selection.contains(it));
        let layer = if exact || !editor.view.show_bones {
            picture
        } else {
            let through = |picture| self.bent_through(picture, point).unwrap_or_else(|| self.posed_through(picture));
            overlay::bone_at(scene, camera, point).or_else(|| picture.map(through))
        };
        let on_edge = hit_areas::pick(editor, scene, |area| !exact && area.has_edge_at(camera, point));
        let on_edge = on_edge.or_else(|| masks::edge_at(editor, scene, camera, point).filter(|_| !exact));
        let layer = on_edge.or(layer).or_else(|| hit_areas::pick(editor, scene, |area| area.holds(camera, point)));
        Hit {
            path_key: path.zip(gizmo.as_ref()).and_then(|(path, gizmo)| path.key_at(camera, point, gizmo.center)),
            handle: gizmo.and_then(|gizmo| tools::behaviour(editor.view.tool).handle_at(&gizmo, point)),
            layer,
        }
    }

    /// A bound mesh stands for the bone that bends it there, in Animate or once that bone is selected.
    fn bent_through(&self, picture: LayerId, point: Pos2) -> Option<LayerId> {
        let bone = PosedMesh::of(self.scene, picture)?.bone_at(self.camera.to_document(point))?;
        let is_meant = self.editor.mode() == Mode::Animate || self.editor.selection.contains(bone);
        (is_meant && self.scene.is_grabbable(bone)).then_some(bone)
    }

    /// A picture that sits on a bone's joint stands for that bone, in Animate or once the bone is selected.
    fn posed_through(&self, picture: LayerId) -> LayerId {
        let (root, selection) = (self.editor.document().root(), &self.editor.selection);
        let bone = overlay::bone_under(root, picture).filter(|_| !selection.contains(picture));
        let is_meant = |&bone: &LayerId| self.editor.mode() == Mode::Animate || selection.contains(bone);
        bone.filter(|&bone| self.scene.is_grabbable(bone)).filter(is_meant).unwrap_or(picture)
    }

    /// The unlocked layers whose picture or bone a box on the screen touches, from the back.
    pub fn touched_by(&self, rect: Rect) -> Vec<LayerId> {
        let Self { editor, scene, camera, .. } = *self;
        let area = camera.bounds_of(rect);
        let is_touched = |part: &Part| touches(part, area) && part.masks().all(|mask| touches(&mask, area));
        let seen = scene.draw_list().parts().filter(is_touched);
        // A mask is taken with what shows through it.
        let parts = seen.flat_map(|part| part.masks().chain([part]).collect::<Vec<_>>());
        let pictures = parts.filter_map(|part| scene.layer_of(part.draw().node));
        let mut layers: Vec<_> = if editor.view.show_bones {
            let bones = overlay::bones(scene, camera).filter(|bone| rect.contains(bone.joint.lerp(bone.tip, 0.5)));
            pictures.map(|picture| self.posed_through(picture)).chain(bones.map(|bone| bone.layer)).collect()
        } else {
            pictures.collect()
        };
        let mut seen = HashSet::new();
        layers.retain(|&layer| seen.insert(layer) && scene.is_grabbable(layer));
        layers
    }
}

fn touches(part: &Part, area: Bounds) -> bool {
    if !Bounds::around(part.points()).is_some_and(|bounds| bounds.overlaps(area)) {
        return false;
    }
    match &part.draw().geometry {
        // Two rectangles meet when their boxes meet in the axes of both.
        Geometry::Quad(document_from_image) => {
            let corners = area.corners().map(|corner| document_from_image.inverse().transform_point2(corner));
            let image = Bounds { min: DVec2::ZERO, max: part.draw().texture.size() };
            Bounds::around(corners).is_some_and(|area| area.overlaps(image))
        }
        Geometry::Mesh { .. } => {
            part.points().any(|point| area.overlaps(Bounds { min: point, max: point }))
                || area.corners().into_iter().any(|corner| part.opacity_at(corner) > 0.0)
        }
    }
}

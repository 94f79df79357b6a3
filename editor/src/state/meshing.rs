//! What the mesh tools are at work on. None of it is part of the document.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Channel, DisplayKind, Document, LayerId, Mesh, Shown};

use super::{Editor, Notice, Scene, Tool};
use crate::edit::mesh::{self, Density, MeshId};

#[derive(Debug, Default)]
pub struct Meshing {
    pub density: Density,
    /// The bone whose weights show.
    pub bone: Option<LayerId>,
    /// The layer whose weights showed last. They stay on show while only bones are selected.
    pub weighted: Option<LayerId>,
    vertices: BTreeSet<u32>,
    /// The mesh that `vertices` are of, and how many it had: another count means other numbers.
    vertices_of: Option<(MeshId, usize)>,
}

/// A mesh as the viewport shows it.
pub struct PosedMesh {
    pub id: MeshId,
    pub mesh: Arc<Mesh>,
    /// Its vertices, in the document.
    pub points: Vec<DVec2>,
    /// Document from mesh, at each vertex.
    pub frames: Vec<DAffine2>,
    /// Not so for one that shares a mesh and ignores its deform keys.
    pub takes_deform_keys: bool,
}

impl PosedMesh {
    pub fn of(scene: &Scene, layer: LayerId) -> Option<Self> {
        let (rig, pose, node) = (scene.rig(), scene.pose(), scene.rig().node_of(layer)?);
        let (posed, owner) = (pose.nodes().get(node)?, rig.nodes().get(node)?);
        let shown @ Shown::Display(display) = posed.shown? else { return None };
        let (mesh, bones) = owner.mesh(shown)?;
        let frames: Vec<_> = match &mesh.skinning {
            None => vec![pose.display_world(rig, node); mesh.vertices.len()],
            Some(skinning) => {
                let bound = skinning.bones.iter().zip(bones);
                let held: Vec<_> = bound.map(|(by, &bone)| pose.nodes()[bone].world * by.bone_from_mesh).collect();
                let add = |sum: DAffine2, (frame, weight): (DAffine2, f64)| DAffine2 {
                    matrix2: sum.matrix2 + frame.matrix2 * weight,
                    translation: sum.translation + frame.translation * weight,
                };
                let pulls = skinning.weights.iter().map(|all| all.iter().map(|by| (held[by.bone as usize], by.weight)));
                pulls.map(|pulls| pulls.fold(DAffine2::ZERO, add)).collect()
            }
        };
        let offsets = posed.deform.iter().chain(std::iter::repeat(&DVec2::ZERO));
        let deformed = mesh.vertices.iter().zip(offsets).map(|(vertex, offset)| vertex + offset);
        let (display, takes_deform_keys) = match owner.layer.display(display)?.kind {
            DisplayKind::SharedMesh { source, deform, .. } => (source, deform),
            _ => (display, true),
        };
        let points = deformed.zip(&frames).map(|(vertex, frame)| frame.transform_point2(vertex)).collect();
        Some(Self { id: MeshId { layer, display }, mesh: Arc::clone(mesh), points, frames, takes_deform_keys })
    }

    /// The bone that pulls hardest on the vertex nearest to a point of the document.
    pub fn bone_at(&self, point: DVec2) -> Option<LayerId> {
        let skinning = self.mesh.skinning.as_ref()?;
        let vertices = self.points.iter().map(|vertex| vertex.distance_squared(point)).zip(&skinning.weights);
        let (_, pulls) = vertices.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let strongest = pulls.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
        Some(skinning.bones.get(strongest.bone as usize)?.layer)
    }

    /// The layers that bend it.
    pub fn bones(&self) -> Vec<LayerId> {
        self.mesh.skinning.iter().flat_map(|skinning| &skinning.bones).map(|binding| binding.layer).collect()
    }
}

impl Editor {
    /// The selected, unlocked layers that show an image or a mesh, with what they show.
    pub fn selected_pictures(&self) -> Vec<(LayerId, Shown)> {
        let mut pictures: Vec<_> = self.selection.layers().iter().filter_map(|&layer| self.picture_of(layer)).collect();
        if pictures.is_empty() && self.view.tool == Tool::Weights && !self.selection.layers().is_empty() {
            pictures.extend(self.meshing.weighted.and_then(|layer| self.picture_of(layer)));
        }
        pictures
    }

    /// The last of [`Self::selected_pictures`].
    pub fn selected_picture(&self) -> Option<(LayerId, Shown)> {
        let last = self.selection.layers().iter().rev().find_map(|&layer| self.picture_of(layer));
        last.or_else(|| self.selected_pictures().pop())
    }

    fn picture_of(&self, layer: LayerId) -> Option<(LayerId, Shown)> {
        let scene = self.posed_scene().ok().filter(|scene| scene.is_grabbable(layer))?;
        let shown = scene.layer_pose(layer)?.shown?;
        mesh::is_picture(self.document(), layer, shown).then_some((layer, shown))
    }

    /// The mesh that the tools work on.
    pub fn selected_mesh(&self) -> Option<MeshId> {
        self.selected_picture().and_then(|(layer, shown)| MeshId::behind(self.document(), layer, shown))
    }

    pub fn posed_mesh(&self) -> Option<PosedMesh> {
        PosedMesh::of(&*self.posed_scene().ok()?, self.selected_picture()?.0)
    }

    /// Of [`Self::selected_mesh`].
    pub fn selected_vertices(&self) -> BTreeSet<u32> {
        if self.meshing.vertices_of == self.vertex_owner() { self.meshing.vertices.clone() } else { BTreeSet::new() }
    }

    pub fn select_vertices(&mut self, vertices: impl IntoIterator<Item = u32>) {
        self.meshing.vertices_of = self.vertex_owner();
        let count = self.meshing.vertices_of.map_or(0, |(_, count)| count);
        self.meshing.vertices = vertices.into_iter().filter(|&vertex| (vertex as usize) < count).collect();
        // Delete goes to whichever was selected last.
        self.selection.keys.clear();
    }

    fn vertex_owner(&self) -> Option<(MeshId, usize)> {
        self.selected_mesh().and_then(|id| Some((id, id.mesh(self.document()).ok()?.vertices.len())))
    }

    /// [`Self::try_edit`] for an edit that gives meshes other vertices, which offsets kept aside would not fit.
    pub fn try_remesh<R>(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> Result<R, String>) -> Option<R> {
        if self.unkeyed().has_deforms() {
            self.notice = Some(Notice::Problem("Key or discard the unkeyed deformation first".to_owned()));
            return None;
        }
        let result = self.try_edit(name, edit)?;
        self.view.copied_pose.retain(|change| !matches!(change.channel, Channel::Deform(_)));
        Some(result)
    }

    /// The viewport's scene with a trial `change`, which the document does not get.
    ///
    /// # Errors
    /// Says why the changed document cannot be played.
    pub fn scene_with(&self, change: impl FnOnce(&mut Document)) -> Result<Scene, String> {
        let (mut document, target) = (self.document().clone(), self.target());
        self.unkeyed().key_into(&mut document, |at, _, _| at == target);
        change(&mut document);
        let mut scene = Scene::new(&self.soloed(document), &self.skins)?;
        scene.go_to((self.action().map(|action| action.id), self.playback.position()));
        Ok(scene)
    }
}

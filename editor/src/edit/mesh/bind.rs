//! Binding meshes to bones. A binding is taken in the setup pose, which it leaves looking as it did.

use std::collections::BTreeMap;
use std::iter::successors;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Binding, Display, Document, Influence, LayerId, Skinning, Symbol, Transform};

use super::geometry::{self, Segment, encloses};
use super::{GONE, MeshId, Progress, change_display, diffuse, influences};
use crate::edit::layers::name_of;
use crate::edit::posed::Posed;
use crate::edit::rig::bones::CONNECTED;

/// How many places along a bone are looked at, to see how much of it is on a mesh.
const PROBES: u32 = 16;
/// A chain with less than this share of the longest one's length on a mesh is taken to be passing by.
const RIVAL_CHAIN: f64 = 0.6;

/// Adds `bones` to those that bend a mesh and works all the weights out again. A mesh with none, given none, takes
/// those that lie on it.
///
/// # Errors
/// Says why there is nothing to bind, and changes nothing.
pub fn bind(document: &mut Document, id: MeshId, bones: &[LayerId], progress: &Progress) -> Result<(), String> {
    let (setup, mesh) = (Posed::setup(document)?, id.mesh(document)?);
    let existing = mesh.skinning.as_ref().map_or(&[][..], |skinning| &skinning.bones);
    let guessed = if bones.is_empty() && existing.is_empty() { guess_bones(document, id, &setup)? } else { Vec::new() };
    let mut bindings = existing.to_vec();
    for &layer in bones.iter().chain(&guessed) {
        if bindings.iter().all(|binding| binding.layer != layer) {
            let bone = setup.node(Some(layer)).ok_or("One of the bones no longer exists")?;
            let bone_from_mesh = bone.world.inverse() * setup.document_from_mesh(document, id, Some(layer))?;
            if !is_sound(bone_from_mesh) {
                let (mesh, bone) = (name_of(document.root(), id.layer), name_of(document.root(), layer));
                return Err(format!("“{mesh}” cannot be bound to “{bone}” while one of them is scaled to nothing"));
            }
            bindings.push(Binding { layer, bone_from_mesh });
        }
    }
    let segments: Vec<_> = bindings.iter().map(|binding| segment(document.root(), binding)).collect();
    let weights = diffuse::weights(mesh, &segments, progress)?;
    id.change(document, |mesh| mesh.skinning = Some(Skinning { bones: bindings, weights }));
    Ok(())
}

/// Takes one bone off a mesh. The others share its weight.
///
/// # Errors
/// Says why not, and changes nothing.
pub fn remove_bone(document: &mut Document, id: MeshId, bone: LayerId) -> Result<(), String> {
    let Some(mut skinning) = id.mesh(document)?.skinning.clone() else { return Ok(()) };
    let Some(gone) = index_of(&skinning, bone) else { return Ok(()) };
    let Some(heir) = heir(document.root(), &skinning, gone) else { return unbind(document, id) };
    for pulls in &mut skinning.weights {
        if pulls.extract_if(.., |pull| pull.bone == gone).count() > 0 {
            *pulls = influences::tidied(std::mem::take(pulls), 0.0);
        }
        if pulls.is_empty() {
            pulls.push(Influence { bone: heir, weight: 1.0 });
        }
        pulls.iter_mut().for_each(|pull| pull.bone -= u32::from(pull.bone > gone));
    }
    skinning.bones.remove(gone as usize);
    id.change(document, |mesh| mesh.skinning = Some(skinning));
    Ok(())
}

/// Gives a mesh back to its layer to move, at the place where its bones hold it.
///
/// # Errors
/// Says why not, and changes nothing.
pub fn unbind(document: &mut Document, id: MeshId) -> Result<(), String> {
    let Some(skinning) = id.mesh(document)?.skinning.clone() else { return Ok(()) };
    let setup = Posed::setup(document)?;
    let layer_from_mesh = |binding: &Binding| setup.shown_world(id.layer).inverse() * setup.holding(binding);
    let places: Vec<_> = skinning.bones.iter().map(layer_from_mesh).filter(|place| is_sound(*place)).collect();
    for Display { id: display, .. } in id.users(document) {
        change_display(document, id.layer, display, |display| {
            let is_there = places.iter().any(|place| place.abs_diff_eq(display.layer_from_display(), 1e-6));
            if let Some(place) = places.first().filter(|_| !is_there) {
                (display.transform, display.origin) = (Transform::from_matrix(place, &display.transform), DVec2::ZERO);
            }
        });
    }
    id.change(document, |mesh| mesh.skinning = None);
    Ok(())
}

/// A bone's index among a mesh's.
pub fn index_of(skinning: &Skinning, bone: LayerId) -> Option<u32> {
    skinning.bones.iter().position(|binding| binding.layer == bone).map(|index| index as u32)
}

/// The bone that takes the weight which a vertex's only bone gives up: the one above it, or else any other.
pub(super) fn heir(symbol: &Symbol, skinning: &Skinning, bone: u32) -> Option<u32> {
    let above = symbol.ancestors(skinning.bones.get(bone as usize)?.layer).find_map(|layer| index_of(skinning, layer));
    above.or_else(|| (0..skinning.bones.len() as u32).find(|other| *other != bone))
}

/// Whether it can be inverted, and saved.
fn is_sound(matrix: DAffine2) -> bool {
    matrix.to_cols_array().iter().all(|number| number.abs() < 1e8) && matrix.matrix2.determinant().abs() > 1e-9
}

/// Where a bone lay on the mesh when it was bound, however it has turned since.
fn segment(symbol: &Symbol, binding: &Binding) -> Segment {
    let length = symbol.layer(binding.layer).and_then(|bone| bone.length).unwrap_or(0.0);
    let mesh_from_bone = Some(binding.bone_from_mesh).filter(|matrix| is_sound(*matrix)).unwrap_or_default().inverse();
    [DVec2::ZERO, DVec2::new(length, 0.0)].map(|end| mesh_from_bone.transform_point2(end))
}

/// The bones that lie mostly on a mesh: the chain that its layer hangs from, or else the longest chains.
fn guess_bones(document: &Document, id: MeshId, setup: &Posed) -> Result<Vec<LayerId>, String> {
    let (root, lengths) = (document.root(), lengths_on_mesh(document, id, setup)?);
    let above = |&bone: &LayerId| root.layer(bone)?.parent.filter(|&parent| !starts_a_limb(root, bone, parent));
    let top = |bone| successors(Some(bone), above).filter(|each| lengths.contains_key(each)).last().unwrap_or(bone);
    let mut chains: BTreeMap<LayerId, f64> = BTreeMap::new();
    lengths.iter().for_each(|(&bone, length)| *chains.entry(top(bone)).or_default() += length);
    let carrier = [id.layer].into_iter().chain(root.ancestors(id.layer)).find(|layer| lengths.contains_key(layer));
    let longest = chains.values().copied().fold(0.0, f64::max);
    let is_wanted = |chain: LayerId| match carrier {
        Some(carrier) => chain == top(carrier),
        None => chains.get(&chain).is_some_and(|length| *length >= RIVAL_CHAIN * longest),
    };
    let mut bones: Vec<_> = lengths.keys().copied().filter(|&bone| is_wanted(top(bone))).collect();
    bones.sort_by_key(|&bone| (top(bone), root.ancestors(bone).count()));
    if bones.is_empty() {
        let name = name_of(document.root(), id.layer);
        return Err(format!("No bone lies on “{name}”. Draw some, or select it together with the bones to bind."));
    }
    Ok(bones)
}

/// A bone that starts away from its parent's tip, with a picture of its own, as an arm does in front of a body.
fn starts_a_limb(symbol: &Symbol, bone: LayerId, parent: LayerId) -> bool {
    let tip = DVec2::X * symbol.layer(parent).and_then(|parent| parent.length).unwrap_or(0.0);
    symbol
        .layer(bone)
        .is_some_and(|bone| bone.length.is_some() && bone.setup.transform.position.distance(tip) >= CONNECTED)
        && symbol.layers.iter().any(|child| child.parent == Some(bone) && child.setup.image.is_some())
}

/// How much of each bone is on the mesh, for those that are at least half on it.
fn lengths_on_mesh(document: &Document, id: MeshId, setup: &Posed) -> Result<BTreeMap<LayerId, f64>, String> {
    let (root, mesh, world) = (document.root(), id.mesh(document)?, setup.document_from_mesh(document, id, None)?);
    let points: Vec<_> = mesh.vertices.iter().map(|&vertex| world.transform_point2(vertex)).collect();
    let outline = geometry::outline(&points, &mesh.triangles);
    let is_target = |bone| root.constraints.iter().any(|each| each.ik().is_some_and(|ik| ik.target == bone));
    let on_mesh = root.layers.iter().filter(|layer| !is_target(layer.id)).filter_map(|layer| {
        let [joint, tip] = [0.0, layer.length?].map(|x| setup.world(layer.id).transform_point2(DVec2::new(x, 0.0)));
        let probes = (0..PROBES).map(|probe| joint.lerp(tip, (f64::from(probe) + 0.5) / f64::from(PROBES)));
        let share = probes.filter(|&probe| encloses(&outline, probe)).count() as f64 / f64::from(PROBES);
        (share >= 0.5 && joint != tip).then(|| (layer.id, share * joint.distance(tip)))
    });
    Ok(on_mesh.collect())
}

impl Posed {
    /// The space that a layer's displays are placed in.
    fn shown_world(&self, layer: LayerId) -> DAffine2 {
        let origin = self.node(Some(layer)).map_or(DVec2::ZERO, |node| node.local.origin);
        self.world(layer) * DAffine2::from_translation(-origin)
    }

    /// Document from mesh, as one bone alone would have it.
    fn holding(&self, binding: &Binding) -> DAffine2 {
        self.world(binding.layer) * binding.bone_from_mesh
    }

    /// A bound mesh has no one place, so it is taken where the bone above `near` holds it.
    fn document_from_mesh(&self, document: &Document, id: MeshId, near: Option<LayerId>) -> Result<DAffine2, String> {
        let Some(skinning) = id.mesh(document)?.skinning.as_ref().filter(|skinning| !skinning.bones.is_empty()) else {
            return Ok(self.shown_world(id.layer) * id.owner(document)?.layer_from_display());
        };
        let above = near.and_then(|bone| document.root().ancestors(bone).find_map(|layer| index_of(skinning, layer)));
        Ok(self.holding(skinning.bones.get(above.unwrap_or(0) as usize).ok_or(GONE)?))
    }
}

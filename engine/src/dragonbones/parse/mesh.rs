//! The shape of a mesh and the bones that move it.

use glam::{DAffine2, DVec2};

use super::binary::Arrays;
use super::binds::{self, Placement};
use super::{Reader, values};
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Geometry, Weights};
use crate::limits;

/// A mesh, or why it has to be left out.
type Usable<T> = std::result::Result<T, String>;

impl Reader<'_> {
    pub(super) fn geometry(&self, node: Node) -> Result<Usable<Geometry>> {
        let geometry = match self.arrays.filter(|_| node.has("offset")) {
            Some(arrays) => Ok(self.binary_geometry(arrays, node.number("offset", 0.0)? as usize)?),
            None => json_geometry(node)?,
        };
        Ok(geometry.and_then(|geometry| self.checked(geometry)))
    }

    fn checked(&self, geometry: Geometry) -> Usable<Geometry> {
        let count = geometry.vertices.len();
        if count > limits::VERTICES {
            return Err(format!("it has {count} vertices, and the limit is {}", limits::VERTICES));
        }
        if geometry.uvs.len() != count {
            return Err(format!("it has {count} vertices and {} texture coordinates", geometry.uvs.len()));
        }
        if let Some(index) = geometry.triangles.iter().flatten().find(|index| **index as usize >= count) {
            return Err(format!("a triangle uses vertex {index}, and there are {count}"));
        }
        let is_huge = |matrix: &DAffine2| !matrix.to_cols_array().iter().all(|it| it.abs() <= limits::NUMBER);
        let mut binds = geometry.weights.iter().flat_map(|weights| &weights.binds);
        if let Some((bone, _)) = binds.find(|(_, matrix)| is_huge(matrix)) {
            return Err(format!("bone {bone} had next to no size when the mesh was bound to it"));
        }
        let bones = self.armature.bones.len();
        match geometry.weights.iter().flat_map(|weights| &weights.binds).find(|(bone, _)| *bone >= bones) {
            Some((bone, _)) => Err(format!("it is bound to bone {bone}, and there are {bones}")),
            None => Ok(geometry),
        }
    }

    fn binary_geometry(&self, arrays: &Arrays, offset: usize) -> Result<Geometry> {
        let mut ints = arrays.ints.from(offset);
        let (count, triangles, start, weights) = (ints.index()?, ints.index()?, ints.index()?, ints.index()?);
        let mut triangle = || Ok([ints.index()? as u32, ints.index()? as u32, ints.index()? as u32]);
        let triangles = (0..triangles).map(|_| triangle()).collect::<Result<_>>()?;
        let mut floats = arrays.floats.from(start);
        let mut points = || (0..count).map(|_| floats.point()).collect::<Result<Vec<_>>>();
        let (vertices, uvs) = (points()?, points()?);
        let is_weighted = weights != usize::from(u16::MAX);
        let weights = is_weighted.then(|| self.binary_weights(arrays, weights, &vertices)).transpose()?;
        Ok(Geometry { vertices, uvs, triangles, weights, binary_offset: Some(offset) })
    }

    fn binary_weights(&self, arrays: &Arrays, offset: usize, vertices: &[DVec2]) -> Result<Weights> {
        let mut ints = arrays.ints.from(offset);
        let (bone_count, start) = (ints.index()?, ints.index()?);
        let mut bones = (0..bone_count).map(|_| Ok((ints.index()?, Vec::new()))).collect::<Result<Vec<_>>>()?;
        let mut floats = arrays.floats.from(start);
        let mut influences = Vec::new();
        for &in_mesh in vertices {
            let mut list = Vec::new();
            for _ in 0..ints.index()? {
                let (bind, weight, in_bone) = (ints.index()?, floats.number()?, floats.point()?);
                let (_, placements) =
                    bones.get_mut(bind).ok_or("a weight uses a bone that its mesh is not bound to")?;
                placements.push(Placement { in_mesh, in_bone });
                list.push((bind, weight));
            }
            influences.push(list);
        }
        Ok(Weights { binds: binds::recover(&bones, &self.armature.bones), influences })
    }
}

fn json_geometry(node: Node) -> Result<Usable<Geometry>> {
    let vertices = values::points(node, "vertices")?;
    let index = |number: f64| if number < 0.0 { u32::MAX } else { number as u32 };
    let triangles = node.numbers("triangles")?.as_chunks().0.iter().map(|corners| corners.map(index)).collect();
    let (list, mesh_pose, bone_poses) =
        (node.numbers("weights")?, node.numbers("slotPose")?, node.numbers("bonePose")?);
    let weights = (!list.is_empty()).then(|| json_weights(&list, &mesh_pose, &bone_poses, vertices.len())).transpose();
    let uvs = values::points(node, "uvs")?;
    Ok(weights.map(|weights| Geometry { vertices, uvs, triangles, weights, binary_offset: None }))
}

fn json_weights(list: &[f64], mesh_pose: &[f64], bone_poses: &[f64], vertex_count: usize) -> Usable<Weights> {
    let armature_from_mesh = mesh_pose.first_chunk().map_or(DAffine2::IDENTITY, DAffine2::from_cols_array);
    let bind = |&[bone, matrix @ ..]: &[f64; 7]| {
        let bone_from_mesh = DAffine2::from_cols_array(&matrix).inverse() * armature_from_mesh;
        let usable = bone_from_mesh.is_finite().then_some((bone as usize, bone_from_mesh));
        usable.ok_or_else(|| format!("bone {bone} had no size when the mesh was bound to it"))
    };
    let binds = bone_poses.as_chunks().0.iter().map(bind).collect::<Usable<Vec<_>>>()?;
    let places: std::collections::HashMap<_, _> =
        binds.iter().enumerate().rev().map(|(place, (bone, _))| (*bone, place)).collect();
    let mut numbers = list.iter().copied();
    let mut next = || numbers.next().ok_or("its weights stop before its last vertex");
    let mut influences = vec![Vec::new(); vertex_count];
    for vertex in &mut influences {
        for _ in 0..next()? as usize {
            let bone = next()? as usize;
            let place = places.get(&bone).ok_or_else(|| format!("a weight uses bone {bone}, which has no bonePose"))?;
            vertex.push((*place, next()?));
        }
    }
    Ok(Weights { binds, influences })
}

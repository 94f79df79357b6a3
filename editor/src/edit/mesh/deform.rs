//! Pushing a mesh's vertices about, so that the picture goes with them.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Document, Value};

use super::MeshId;
use super::geometry::{falloff, neighbours, rounded, spread_distances};

/// How much each vertex follows the `selected` ones, from 1 down to 0 at `radius`. The distance is taken along the
/// mesh, so nothing is pulled across a gap.
pub fn soft_selection(points: &[DVec2], triangles: &[[u32; 3]], selected: &BTreeSet<u32>, radius: f64) -> Vec<f64> {
    let start = (0..points.len() as u32).map(|vertex| if selected.contains(&vertex) { 0.0 } else { f64::INFINITY });
    let distances = spread_distances(&neighbours(points, triangles), start.collect());
    distances.into_iter().map(|distance| falloff(distance, radius)).collect()
}

/// Moves in the document as moves in the mesh's own space, where `frames` take each vertex from one to the other.
pub fn in_mesh_space(frames: &[DAffine2], moves: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    let undo = |(frame, shift): (&DAffine2, DVec2)| {
        if frame.matrix2.determinant().abs() > 1e-6 { rounded(frame.matrix2.inverse() * shift, 2) } else { DVec2::ZERO }
    };
    frames.iter().zip(moves).map(undo).collect()
}

/// The value of a deform key that adds `moves` to `offsets`.
pub fn moved_offsets(offsets: &[DVec2], moves: &[DVec2]) -> Value {
    let sum = |(vertex, shift): (usize, &DVec2)| {
        let offset = offsets.get(vertex).copied().unwrap_or_default();
        if *shift == DVec2::ZERO { offset } else { rounded(offset + shift, 3) }
    };
    let mut sums: Vec<_> = moves.iter().enumerate().map(sum).collect();
    sums.truncate(sums.iter().rposition(|offset| *offset != DVec2::ZERO).map_or(0, |last| last + 1));
    Value::Offsets(sums.into())
}

/// Changes the shape that every action starts from.
pub fn warp_setup(document: &mut Document, id: MeshId, moves: &[DVec2]) {
    id.change(document, |mesh| {
        for (vertex, shift) in mesh.vertices.iter_mut().zip(moves).filter(|(_, shift)| **shift != DVec2::ZERO) {
            *vertex = rounded(*vertex + shift, 3);
        }
    });
}

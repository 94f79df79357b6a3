//! Carries weights and deform keys from a mesh's old vertices to its new ones.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Channel, Document, Influence, Key, Mesh, Skinning, Value};

use super::geometry::{corners, distance_to, rounded, share_along, signed_area};
use super::{MeshId, influences};

/// A place on a mesh, as shares of three vertices. It means the same in every pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    vertices: [u32; 3],
    /// Some are negative beyond the outline.
    shares: [f64; 3],
    /// The shares of the nearest place within the outline.
    shares_inside: [f64; 3],
}

impl Spot {
    pub fn vertex(vertex: u32) -> Self {
        Self::between([vertex; 2], 0.0)
    }

    /// `share` of the way along an edge.
    pub fn between([from, to]: [u32; 2], share: f64) -> Self {
        let shares = [1.0 - share, share, 0.0];
        Self { vertices: [from, to, to], shares, shares_inside: shares }
    }

    pub fn is_inside(&self) -> bool {
        self.shares == self.shares_inside
    }

    /// Where it is when the vertices are at `points`.
    pub fn among(&self, points: &[DVec2]) -> DVec2 {
        let points = self.vertices.map(|vertex| points.get(vertex as usize).copied().unwrap_or_default());
        points.iter().zip(self.shares).map(|(point, share)| point * share).sum()
    }

    pub(super) fn as_vertex(&self) -> Option<usize> {
        Some(self.vertices[0] as usize).filter(|_| *self == Self::vertex(self.vertices[0]))
    }

    fn offset(&self, offsets: &[DVec2]) -> DVec2 {
        let mixed = Self { shares: self.shares_inside, ..*self }.among(offsets);
        if self.as_vertex().is_some() { mixed } else { rounded(mixed, 3) }
    }

    fn influences(&self, weights: &[Vec<Influence>]) -> Vec<Influence> {
        let of = |vertex: usize| weights.get(vertex).map_or(&[][..], Vec::as_slice);
        match self.as_vertex() {
            Some(vertex) => of(vertex).to_vec(),
            None => {
                influences::mixed(self.vertices.map(|vertex| of(vertex as usize)).into_iter().zip(self.shares_inside))
            }
        }
    }
}

/// Finds the [`Spot`] at a point.
pub struct Locator(Vec<Face>);

struct Face {
    vertices: [u32; 3],
    points: [DVec2; 3],
    low: DVec2,
    high: DVec2,
}

impl Locator {
    pub fn new(points: &[DVec2], triangles: &[[u32; 3]]) -> Self {
        let face = |&vertices: &[u32; 3]| {
            let points @ [a, b, c] = corners(points, vertices);
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            // A sliver would throw a point beside it far away.
            (signed_area(points).abs() > low.distance_squared(high) * 1e-3).then_some(Face {
                vertices,
                points,
                low,
                high,
            })
        };
        Self(triangles.iter().filter_map(face).collect())
    }

    /// In the triangle that holds the point, or else the nearest. `None` if the mesh has collapsed.
    pub fn spot(&self, point: DVec2) -> Option<Spot> {
        let within = |face: &Face, reach: f64| {
            let Face { low, high, .. } = face;
            point.x >= low.x - reach
                && point.x <= high.x + reach
                && point.y >= low.y - reach
                && point.y <= high.y + reach
        };
        let (mut nearest, mut reach) = (None, f64::INFINITY);
        for face in self.0.iter().filter(|face| within(face, 0.0)).chain(&self.0) {
            if within(face, reach) {
                match face.spot(point) {
                    (spot, 0.0) => return Some(spot),
                    (spot, distance) if distance < reach => (nearest, reach) = (Some(spot), distance),
                    _ => {}
                }
            }
        }
        nearest
    }
}

impl Face {
    /// With the point's distance from the triangle.
    fn spot(&self, point: DVec2) -> (Spot, f64) {
        let [a, b, c] = self.points;
        let shares =
            [[point, b, c], [a, point, c], [a, b, point]].map(|part| signed_area(part) / signed_area(self.points));
        let mut found = (Spot { vertices: self.vertices, shares, shares_inside: shares }, f64::INFINITY);
        if shares.iter().all(|share| *share >= 0.0) {
            return (found.0, 0.0);
        }
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let side = [self.points[from], self.points[to]];
            let (distance, along) = (distance_to(side, point), share_along(side, point));
            if distance < found.1 {
                (found.0.shares_inside, found.1) = ([0.0; 3], distance);
                (found.0.shares_inside[from], found.0.shares_inside[to]) = (1.0 - along, along);
            }
        }
        found
    }
}

/// Gives a mesh a new `shape`, each of whose vertices takes the weights and deform keys of one of `sources`.
pub(super) fn replace_shape(document: &mut Document, id: MeshId, shape: Mesh, sources: &[Spot]) {
    id.change(document, |mesh| {
        let carry = |Skinning { bones, weights }| Skinning {
            bones,
            weights: sources.iter().map(|source| source.influences(&weights)).collect(),
        };
        *mesh = Mesh { skinning: mesh.skinning.take().map(carry), ..shape };
    });
    let carry = |key: &Key| match &key.value {
        Value::Offsets(offsets) if !offsets.is_empty() => {
            Key { value: Value::Offsets(sources.iter().map(|source| source.offset(offsets)).collect()), ..key.clone() }
        }
        _ => key.clone(),
    };
    let channel = Channel::Deform(id.display);
    for action in document.root_mut().actions.iter_mut().filter(|action| action.track(id.layer, channel).is_some()) {
        Arc::make_mut(action).edit_track(id.layer, channel, |track| *track = track.keys().iter().map(carry).collect());
    }
}

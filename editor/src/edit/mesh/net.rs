//! A mesh as the designer sees it, points and edges, and the triangles that follow from those.

use std::f64::consts::PI;

use glam::DVec2;
use moorea_engine::unstable::{Mesh, limits};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

use super::geometry::{Edge, Segment, centroid, corners, edge, encloses, sides, signed_area};

/// Within this many radians of the Delaunay limit, either diagonal of a quad is as good as the other.
const TIE: f64 = 0.01;
/// Vertices any nearer could be saved as one.
const LEAST_EDGE: f64 = 0.01;
const CROSSING: &str = "The edges of a mesh cannot cross";
const COINCIDENT: &str = "Two vertices of a mesh cannot be in the same place";

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;

#[derive(Clone, Debug, Default)]
pub struct Net {
    pub points: Vec<DVec2>,
    /// Closed rings, round islands and holes.
    pub outline: Vec<Edge>,
    /// The inner edges that the triangles must have.
    pub kept: Vec<Edge>,
    /// A quad's diagonal and its other one, so that a grid's stay as they are when something else changes.
    pub(super) ties: Vec<[Edge; 2]>,
}

impl Net {
    /// With the mesh's vertices at `points`. An edge that only an artist could have chosen counts as kept, so an
    /// imported mesh holds on to its triangles.
    pub fn of(mesh: &Mesh, points: Vec<DVec2>) -> Self {
        let drawn = mesh.edges.iter().filter(|[a, b]| a != b).map(|&[a, b]| edge(a, b));
        let mut net = Self { points, kept: drawn.collect(), ..Self::default() };
        for (side, faces) in sides(&mesh.triangles) {
            match faces[..] {
                [_] => net.outline.push(side),
                [(_, c), (_, d)] if !net.kept.contains(&side) => match net.delaunay_excess([side, [c, d]]) {
                    excess if excess > TIE => net.kept.push(side),
                    excess if excess > -TIE => net.ties.push([side, [c, d]]),
                    _ => {}
                },
                _ => {}
            }
        }
        net
    }

    pub fn outline_segments(&self) -> Vec<Segment> {
        self.outline.iter().map(|&side| corners(&self.points, side)).collect()
    }

    /// The constrained Delaunay triangles inside the outline.
    pub(super) fn triangles(&self) -> Result<Vec<[u32; 3]>, String> {
        let triangles = self.inner_triangles(&self.triangulate()?);
        let has_short_edge = |&triangle: &[u32; 3]| {
            let [a, b, c] = corners(&self.points, triangle);
            a.distance(b).min(b.distance(c)).min(c.distance(a)) < LEAST_EDGE
        };
        if triangles.is_empty() {
            return Err("A mesh needs at least one triangle".to_owned());
        }
        if triangles.iter().any(has_short_edge) { Err(COINCIDENT.to_owned()) } else { Ok(triangles) }
    }

    /// Above zero when the other diagonal would make better triangles.
    fn delaunay_excess(&self, [diagonal, other]: [Edge; 2]) -> f64 {
        let [a, b] = corners(&self.points, diagonal);
        let angle = |apex: DVec2| (a - apex).perp_dot(b - apex).abs().atan2((a - apex).dot(b - apex));
        corners(&self.points, other).map(angle).iter().sum::<f64>() - PI
    }

    fn triangulate(&self) -> Result<Cdt, String> {
        if self.points.len() > limits::VERTICES {
            return Err(format!("A mesh can have at most {} vertices", limits::VERTICES));
        }
        let (mut cdt, mut handles) = (Cdt::new(), Vec::<FixedVertexHandle>::new());
        for point in &self.points {
            let handle = cdt.insert(mitigate_underflow(Point2::new(point.x, point.y)));
            let handle = handle.map_err(|_| "A vertex of the mesh is too far away")?;
            if handle.index() != handles.len() {
                return Err(COINCIDENT.to_owned());
            }
            handles.push(handle);
        }
        let ends = |side: Edge| side.map(|vertex| handles[vertex as usize]);
        for [from, to] in self.outline.iter().chain(&self.kept).copied().map(ends) {
            if !cdt.can_add_constraint(from, to) {
                return Err(CROSSING.to_owned());
            }
            cdt.add_constraint(from, to);
        }
        for &tie in self.ties.iter().filter(|&&tie| self.delaunay_excess(tie).abs() <= TIE) {
            let [[a, b], [c, d]] = tie.map(ends);
            if cdt.get_edge_from_neighbors(c, d).is_some() && cdt.can_add_constraint(a, b) {
                cdt.add_constraint(a, b);
            }
        }
        Ok(cdt)
    }

    /// Fixed edges cut the faces into regions, each wholly inside the outline or outside it.
    fn inner_triangles(&self, cdt: &Cdt) -> Vec<[u32; 3]> {
        let (outline, mut seen, mut inner) = (self.outline_segments(), vec![false; cdt.num_all_faces()], Vec::new());
        for start in cdt.inner_faces() {
            let (mut pending, mut region) = (vec![start], Vec::new());
            while let Some(face) = pending.pop() {
                if !std::mem::replace(&mut seen[face.fix().index()], true) {
                    region.push(face.vertices().map(|vertex| vertex.fix().index() as u32));
                    let sides = face.adjacent_edges().into_iter();
                    let open = sides.filter(|side| !cdt.is_constraint_edge(side.fix().as_undirected()));
                    pending.extend(open.filter_map(|side| side.rev().face().as_inner()));
                }
            }
            let shapes = region.iter().map(|&triangle| corners(&self.points, triangle));
            let largest = shapes.max_by(|a, b| signed_area(*a).total_cmp(&signed_area(*b)));
            // A sliver along a straight outline is too thin for its middle to tell which side it is on.
            if largest.is_some_and(|shape| signed_area(shape) > 1e-6 && encloses(&outline, centroid(shape))) {
                inner.append(&mut region);
            }
        }
        inner
    }
}

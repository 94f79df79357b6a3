//! Adding, moving and deleting vertices and edges. The picture stays where it is, with its weights and deform keys.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Document, Mesh};

use super::geometry::{Edge, corners, distance_to, edge, encloses, rounded};
use super::resample::replace_shape;
use super::{MeshId, Net, Spot};

const OUTSIDE: &str = "That would leave a vertex outside the mesh's outline";
const NO_VERTEX: &str = "The mesh has no such vertex";
/// How many of the nearest edges of the outline are tried for a vertex beyond it.
const EDGES_TO_TRY: usize = 4;

/// A change to a mesh in the making. Each method that takes the document finishes it, or says why it cannot be and
/// changes nothing.
#[derive(Clone)]
pub struct Reshaping {
    id: MeshId,
    old: Arc<Mesh>,
    /// Where the old vertices are in the space of `net`.
    old_points: Vec<DVec2>,
    net: Net,
    /// For each point of `net`, where it is on the old mesh, and whose weights and deform keys it takes.
    places: Vec<Spot>,
    sources: Vec<Spot>,
}

impl Reshaping {
    /// # Errors
    /// Says why the mesh's triangles cannot be made again.
    pub fn of(document: &Document, id: MeshId) -> Result<Self, String> {
        let old = Arc::clone(id.mesh(document)?);
        // An imported mesh may use one part of its picture twice, and lie flat only as it is drawn.
        let mut nets =
            [id.image_points(document)?, old.vertices.clone()].into_iter().map(|points| Net::of(&old, points));
        let net = nets.find(|net| net.triangles().is_ok());
        let net = net.ok_or("This mesh overlaps itself, so its triangles cannot be changed. Trace it again first.")?;
        let places: Vec<_> = (0..old.vertices.len() as u32).map(Spot::vertex).collect();
        Ok(Self { id, old_points: net.points.clone(), old, net, sources: places.clone(), places })
    }

    /// Returns the new vertex. One beyond the outline joins the outline.
    ///
    /// # Errors
    /// Says why not.
    pub fn add_vertex(mut self, document: &mut Document, spot: Spot) -> Result<u32, String> {
        if spot.is_inside() {
            let vertex = self.push(spot);
            return self.finish_whole(document).map(|()| vertex);
        }
        let (point, mut nearest) = (spot.among(&self.old_points), self.net.outline.clone());
        let detour = |side: &Edge| {
            let ends @ [a, b] = corners(&self.net.points, *side);
            distance_to(ends, point) + point.distance(a) + point.distance(b) - a.distance(b)
        };
        nearest.sort_by(|a, b| detour(a).total_cmp(&detour(b)));
        let mut attempts = nearest.iter().take(EDGES_TO_TRY).map(|&side| self.clone().split_edge(document, side, spot));
        let first = attempts.next().unwrap_or_else(|| Err(OUTSIDE.to_owned()));
        first.or_else(|reason| attempts.find_map(Result::ok).ok_or(reason))
    }

    /// Makes an edge of the outline, or a kept one, run through a new vertex, and returns that.
    ///
    /// # Errors
    /// Says why not.
    pub fn split_edge(mut self, document: &mut Document, side: Edge, spot: Spot) -> Result<u32, String> {
        let vertex = self.push(spot);
        for edges in [&mut self.net.outline, &mut self.net.kept] {
            if edges.contains(&side) {
                edges.retain(|other| *other != side);
                edges.extend(side.map(|end| edge(end, vertex)));
            }
        }
        self.finish_whole(document).map(|()| vertex)
    }

    /// Slides vertices over the picture. Each keeps its own weights and deform keys.
    ///
    /// # Errors
    /// Says why not.
    pub fn move_vertices(mut self, document: &mut Document, moves: &[(u32, Spot)]) -> Result<(), String> {
        for &(vertex, spot) in moves {
            *self.places.get_mut(vertex as usize).ok_or(NO_VERTEX)? = spot;
            self.net.points[vertex as usize] = spot.among(&self.old_points);
        }
        self.finish_whole(document)
    }

    /// The outline closes over the gaps, and whatever that leaves outside goes too.
    ///
    /// # Errors
    /// Says why not.
    pub fn delete_vertices(mut self, document: &mut Document, vertices: &BTreeSet<u32>) -> Result<(), String> {
        for vertex in vertices {
            let cut = self.net.outline.extract_if(.., |side| side.contains(vertex));
            let loose_ends: Vec<u32> = cut.flatten().filter(|end| end != vertex).collect();
            for &[a, b] in loose_ends.as_chunks().0 {
                // A ring of two edges encloses nothing.
                if self.net.outline.extract_if(.., |side| *side == edge(a, b)).count() == 0 && a != b {
                    self.net.outline.push(edge(a, b));
                }
            }
        }
        self.retain(|vertex| !vertices.contains(&vertex));
        let used: BTreeSet<u32> = self.net.triangles()?.into_iter().flatten().collect();
        self.retain(|vertex| used.contains(&vertex));
        self.finish_whole(document)
    }

    /// # Errors
    /// Says why not.
    pub fn add_edge(mut self, document: &mut Document, from: u32, to: u32) -> Result<(), String> {
        let side = edge(from, to);
        if side[1] as usize >= self.net.points.len() || from == to {
            return Err("An edge joins two vertices".to_owned());
        }
        if self.net.outline.contains(&side) || self.net.kept.contains(&side) {
            return Err("Those vertices are joined already".to_owned());
        }
        self.net.kept.push(side);
        self.net.triangles()?;
        if self.inner_edges().contains(&side) {
            self.finish_whole(document)
        } else {
            Err("An edge cannot run outside the mesh's outline".to_owned())
        }
    }

    /// Leaves the triangles free to run another way.
    ///
    /// # Errors
    /// Says why not.
    pub fn delete_edge(mut self, document: &mut Document, side: Edge) -> Result<(), String> {
        if self.net.outline.contains(&side) {
            return Err("The outline must stay closed. Delete one of its vertices instead.".to_owned());
        }
        self.net.kept.retain(|other| *other != side);
        self.finish_whole(document)
    }

    fn push(&mut self, spot: Spot) -> u32 {
        self.net.points.push(spot.among(&self.old_points));
        self.places.push(spot);
        self.sources.push(spot);
        self.places.len() as u32 - 1
    }

    /// Drops vertices with their edges, and numbers the rest again.
    fn retain(&mut self, stays: impl Fn(u32) -> bool) {
        let staying: Vec<u32> = (0..self.places.len() as u32).filter(|&vertex| stays(vertex)).collect();
        let renumber = |vertex: u32| staying.binary_search(&vertex).ok().map(|index| index as u32);
        let side = |&[a, b]: &Edge| Some([renumber(a)?, renumber(b)?]);
        let pick = |spots: &[Spot]| staying.iter().map(|&vertex| spots[vertex as usize]).collect();
        (self.places, self.sources) = (pick(&self.places), pick(&self.sources));
        self.net = Net {
            points: staying.iter().map(|&vertex| self.net.points[vertex as usize]).collect(),
            outline: self.net.outline.iter().filter_map(side).collect(),
            kept: self.net.kept.iter().filter_map(side).collect(),
            ties: self.net.ties.iter().filter_map(|[one, other]| Some([side(one)?, side(other)?])).collect(),
        };
    }

    /// The kept edges that lie inside the outline.
    fn inner_edges(&self) -> Vec<Edge> {
        let outline = self.net.outline_segments();
        let is_inner = |side: &Edge| {
            let [a, b] = corners(&self.net.points, *side);
            !self.net.outline.contains(side) && encloses(&outline, a.midpoint(b))
        };
        self.net.kept.iter().copied().filter(is_inner).collect()
    }

    /// Stores the mesh, unless a vertex has dropped out of it.
    fn finish_whole(self, document: &mut Document) -> Result<(), String> {
        let triangles = self.net.triangles()?;
        let [used, was_used] = [&triangles, &self.old.triangles].map(|all| BTreeSet::from_iter(all.as_flattened()));
        let was_spare = |source: &Spot| source.as_vertex().is_some_and(|vertex| !was_used.contains(&(vertex as u32)));
        if (0..).zip(&self.sources).any(|(vertex, source)| !used.contains(&vertex) && !was_spare(source)) {
            return Err(OUTSIDE.to_owned());
        }
        let placed = |old: &[DVec2], decimals| {
            let place = |spot: &Spot| spot.as_vertex().map_or_else(|| rounded(spot.among(old), decimals), |at| old[at]);
            self.places.iter().map(place).collect()
        };
        let (vertices, uvs) = (placed(&self.old.vertices, 3), placed(&self.old.uvs, 7));
        let shape = Mesh { vertices, uvs, triangles, edges: self.inner_edges(), skinning: None };
        replace_shape(document, self.id, shape, &self.sources);
        Ok(())
    }
}

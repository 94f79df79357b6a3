//! Points, segments and triangles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::DVec2;

/// Two vertices, the lower first.
pub type Edge = [u32; 2];
pub type Segment = [DVec2; 2];
/// For each node, its neighbours with a number for each.
pub type Graph = Vec<Vec<(usize, f64)>>;

pub fn edge(a: u32, b: u32) -> Edge {
    [a.min(b), a.max(b)]
}

/// The places of the corners of an edge or a triangle.
pub fn corners<const N: usize>(points: &[DVec2], indices: [u32; N]) -> [DVec2; N] {
    indices.map(|index| points[index as usize])
}

/// Positive when the corners run clockwise on the screen.
pub fn signed_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a) / 2.0
}

pub fn centroid([a, b, c]: [DVec2; 3]) -> DVec2 {
    (a + b + c) / 3.0
}

/// How far along a segment its nearest point to `point` is, from 0 to 1.
pub fn share_along([from, to]: Segment, point: DVec2) -> f64 {
    let (x, y) = (to.x - from.x, to.y - from.y);
    (((point.x - from.x) * x + (point.y - from.y) * y) / (x * x + y * y + f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub fn distance_to(segment: Segment, point: DVec2) -> f64 {
    let ([from, to], share) = (segment, share_along(segment, point));
    (from.x + (to.x - from.x) * share - point.x).hypot(from.y + (to.y - from.y) * share - point.y)
}

/// The distance to the nearest of `segments`.
pub fn clearance(segments: &[Segment], point: DVec2) -> f64 {
    segments.iter().map(|&segment| distance_to(segment, point)).fold(f64::INFINITY, f64::min)
}

pub fn cross([a, b]: Segment, [c, d]: Segment) -> bool {
    let is_left = |p: DVec2, q: DVec2, r: DVec2| (q.x - p.x) * (r.y - p.y) < (q.y - p.y) * (r.x - p.x);
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
}

/// Whether a point is inside an odd number of the rings that `outline` makes.
pub fn encloses(outline: &[Segment], point: DVec2) -> bool {
    let is_to_the_right = |[a, b]: &&Segment| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    outline.iter().filter(is_to_the_right).count() % 2 == 1
}

/// Every edge, with each triangle that has it and that triangle's third vertex.
pub fn sides(triangles: &[[u32; 3]]) -> BTreeMap<Edge, Vec<(usize, u32)>> {
    let mut sides: BTreeMap<Edge, Vec<_>> = BTreeMap::new();
    for (index, &[a, b, c]) in triangles.iter().enumerate().filter(|(_, [a, b, c])| a != b && b != c && c != a) {
        for (side, apex) in [(edge(a, b), c), (edge(b, c), a), (edge(c, a), b)] {
            sides.entry(side).or_default().push((index, apex));
        }
    }
    sides
}

/// The edges that have a triangle on one side only.
pub fn outline(points: &[DVec2], triangles: &[[u32; 3]]) -> Vec<Segment> {
    sides(triangles).into_iter().filter(|(_, faces)| faces.len() == 1).map(|(side, _)| corners(points, side)).collect()
}

/// Joins each pair both ways.
pub fn graph(nodes: usize, links: impl IntoIterator<Item = (usize, usize, f64)>) -> Graph {
    let mut graph = vec![Vec::new(); nodes];
    for (a, b, number) in links {
        graph[a].push((b, number));
        graph[b].push((a, number));
    }
    graph
}

/// Each vertex's neighbours, with the distance to them.
pub fn neighbours(points: &[DVec2], triangles: &[[u32; 3]]) -> Graph {
    let ends = sides(triangles).into_keys().map(|side| side.map(|vertex| vertex as usize));
    graph(points.len(), ends.map(|[a, b]| (a, b, points[a].distance(points[b]))))
}

/// Fills in the infinite `distances` with the shortest way through a graph from those that are known.
pub fn spread_distances(graph: &Graph, mut distances: Vec<f64>) -> Vec<f64> {
    // The bits of numbers that are not negative sort as the numbers do.
    let entry = |node: usize, distance: f64| Reverse((distance.to_bits(), node));
    let known = distances.iter().enumerate().filter(|(_, distance)| distance.is_finite());
    let mut queue: BinaryHeap<_> = known.map(|(node, &distance)| entry(node, distance)).collect();
    while let Some(Reverse((_, node))) = queue.pop() {
        for &(next, length) in &graph[node] {
            if distances[node] + length < distances[next] {
                distances[next] = distances[node] + length;
                queue.push(entry(next, distances[next]));
            }
        }
    }
    distances
}

/// 1 at no distance, easing to 0 at `radius`.
pub fn falloff(distance: f64, radius: f64) -> f64 {
    let near = if distance <= 0.0 { 1.0 } else { (1.0 - distance / radius).max(0.0) };
    near * near * (3.0 - 2.0 * near)
}

/// Keeps saved files short.
pub fn rounded(point: DVec2, decimals: i32) -> DVec2 {
    let unit = 10f64.powi(decimals);
    (point * unit).round() / unit + 0.0
}

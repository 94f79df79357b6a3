//! Automatic weights. Each triangle goes to the bone that is nearest by way of the inside of the shape, and the
//! borders between them then blur like spreading heat, which cannot cross a gap.

use glam::DVec2;
use moorea_engine::unstable::{Influence, Mesh};

use super::geometry::{
    self, Graph, Segment, centroid, clearance, corners, cross, distance_to, share_along, signed_area,
};
use super::{Progress, influences};

/// The blur's standard deviation, in half-widths of the limb. At a right angle the inside of a joint folds once
/// the weights change by more than a half over a half-width, which a blur narrower than about 0.9 makes them do.
const BLUR: f64 = 1.15;
/// More steps make the blur's tails shorter, so that a joint pulls less on what is far from it.
const HEAT_STEPS: usize = 6;
const MOST_SWEEPS: usize = 400;
const SETTLED: f64 = 1e-4;
const OVER_RELAXATION: f64 = 1.4;
/// A weaker pull is dropped.
const FLOOR: f64 = 0.01;

/// Weights for each vertex, from `bones` that lie in the mesh's own space.
pub fn weights(mesh: &Mesh, bones: &[Segment], progress: &Progress) -> Result<Vec<Vec<Influence>>, String> {
    let shape = Shape::of(mesh);
    let mut distances = Vec::new();
    for (index, &bone) in bones.iter().enumerate() {
        progress.report(index, 2 * bones.len())?;
        distances.push(shape.distances_to(bone));
    }
    for (triangle, &middle) in shape.middles.iter().enumerate() {
        // An island with no bone on it follows those across the gap.
        if distances.iter().all(|to_bone| to_bone[triangle].is_infinite()) {
            distances.iter_mut().zip(bones).for_each(|(to_bone, &bone)| to_bone[triangle] = distance_to(bone, middle));
        }
    }
    let least = |triangle: usize| distances.iter().map(|to_bone| to_bone[triangle]).fold(f64::INFINITY, f64::min);
    let nearest: Vec<f64> = (0..shape.middles.len()).map(least).collect();
    let half_width = |(&middle, to_bone): (&DVec2, &f64)| to_bone + clearance(&shape.outline, middle);
    let conductor = Conductor::new(mesh, &shape.middles.iter().zip(&nearest).map(half_width).collect::<Vec<_>>());
    let mut fields = Vec::new();
    for (index, to_bone) in distances.iter().enumerate() {
        progress.report(bones.len() + index, 2 * bones.len())?;
        fields.push(conductor.blurred(mesh, |triangle| to_bone[triangle] <= nearest[triangle] + 1e-9));
    }
    let of_vertex = |(vertex, &point): (usize, &DVec2)| {
        let pulls = (0..).zip(&fields).map(|(bone, field)| Influence { bone, weight: field[vertex] });
        let pulls = influences::tidied(pulls.collect(), FLOOR);
        if pulls.is_empty() { nearest_bone(bones, point) } else { pulls }
    };
    Ok(mesh.vertices.iter().enumerate().map(of_vertex).collect())
}

fn nearest_bone(bones: &[Segment], point: DVec2) -> Vec<Influence> {
    let nearest = (0..).zip(bones).min_by(|a, b| distance_to(*a.1, point).total_cmp(&distance_to(*b.1, point)));
    nearest.map(|(bone, _)| Influence { bone, weight: 1.0 }).into_iter().collect()
}

/// The triangles, as places to measure from.
struct Shape {
    middles: Vec<DVec2>,
    adjacent: Graph,
    outline: Vec<Segment>,
}

impl Shape {
    fn of(mesh: &Mesh) -> Self {
        let middles: Vec<_> =
            mesh.triangles.iter().map(|&triangle| centroid(corners(&mesh.vertices, triangle))).collect();
        let links = geometry::sides(&mesh.triangles).into_values().filter_map(|faces| match faces[..] {
            [(a, _), (b, _)] => Some((a, b, middles[a].distance(middles[b]))),
            _ => None,
        });
        let adjacent = geometry::graph(middles.len(), links);
        Self { adjacent, outline: geometry::outline(&mesh.vertices, &mesh.triangles), middles }
    }

    /// Straight where the bone is in sight, and round the corners elsewhere. Infinite on another island.
    fn distances_to(&self, bone: Segment) -> Vec<f64> {
        let crossings = |&middle: &DVec2| {
            let sight = [middle, bone[0].lerp(bone[1], share_along(bone, middle))];
            self.outline.iter().filter(|&&side| cross(side, sight)).take(2).count()
        };
        let crossings: Vec<usize> = self.middles.iter().map(crossings).collect();
        // A bone that lies beside the shape is seen through its outline.
        let allowed = usize::from(!crossings.contains(&0));
        let straight = |(&middle, count)| if count <= allowed { distance_to(bone, middle) } else { f64::INFINITY };
        geometry::spread_distances(&self.adjacent, self.middles.iter().zip(crossings).map(straight).collect())
    }
}

/// The heat equation on a mesh, by linear finite elements.
struct Conductor {
    /// The area round each vertex.
    masses: Vec<f64>,
    /// How much flows along each edge in one step.
    links: Graph,
}

impl Conductor {
    fn new(mesh: &Mesh, half_widths: &[f64]) -> Self {
        let mut masses = vec![0.0; mesh.vertices.len()];
        for &triangle in &mesh.triangles {
            let area = signed_area(corners(&mesh.vertices, triangle)).abs();
            triangle.into_iter().for_each(|vertex| masses[vertex as usize] += area / 3.0);
        }
        let link = |([a, b], faces): ([u32; 2], Vec<(usize, u32)>)| {
            let flow = |&(triangle, apex): &(usize, u32)| {
                let [a, b, apex] = corners(&mesh.vertices, [a, b, apex]);
                let cotangent = (a - apex).dot(b - apex) / (a - apex).perp_dot(b - apex).abs().max(1e-9);
                cotangent.clamp(-50.0, 50.0) / 2.0 * (BLUR * half_widths[triangle]).powi(2) / (2 * HEAT_STEPS) as f64
            };
            // A negative flow, across a blunt triangle, could make a weight negative.
            (a as usize, b as usize, faces.iter().map(flow).sum::<f64>().max(0.0))
        };
        Self { links: geometry::graph(masses.len(), geometry::sides(&mesh.triangles).into_iter().map(link)), masses }
    }

    /// The temperature of each vertex, after starting at 1 in the triangles that are `hot` and 0 elsewhere.
    fn blurred(&self, mesh: &Mesh, hot: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut field = vec![0.0; self.masses.len()];
        for (_, &triangle) in mesh.triangles.iter().enumerate().filter(|(index, _)| hot(*index)) {
            let area = signed_area(corners(&mesh.vertices, triangle)).abs();
            for vertex in triangle.map(|vertex| vertex as usize) {
                field[vertex] += area / 3.0 / self.masses[vertex].max(f64::MIN_POSITIVE);
            }
        }
        for _ in 0..HEAT_STEPS {
            let before = field.clone();
            for _ in 0..MOST_SWEEPS {
                if self.sweep(&before, &mut field) < SETTLED {
                    break;
                }
            }
        }
        field
    }

    /// One Gauss-Seidel pass toward the implicit step from `before`. Returns its largest change.
    fn sweep(&self, before: &[f64], field: &mut [f64]) -> f64 {
        let mut largest: f64 = 0.0;
        for (vertex, links) in self.links.iter().enumerate() {
            let (mut heat, mut capacity) = (self.masses[vertex] * before[vertex], self.masses[vertex]);
            for &(other, flow) in links {
                heat += flow * field[other];
                capacity += flow;
            }
            if capacity > 0.0 {
                let change = heat / capacity - field[vertex];
                field[vertex] += OVER_RELAXATION * change;
                largest = largest.max(change.abs());
            }
        }
        largest
    }
}

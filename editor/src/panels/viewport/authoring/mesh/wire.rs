//! A mesh on the screen: its vertices and edges, to draw and to point at.

use eframe::egui::{self, Color32, Painter, Pos2, Stroke};
use glam::DVec2;
use moorea_engine::unstable::Document;

use crate::edit::mesh::Net;
use crate::edit::mesh::geometry::{self, Edge};
use crate::panels::viewport::Camera;
use crate::state::PosedMesh;
use crate::theme::color;

/// How far from a vertex or an edge a press still takes it, in points.
const VERTEX_REACH: f32 = 8.0;
const EDGE_REACH: f64 = 5.0;
pub const VERTEX_RADIUS: f32 = 2.5;

pub struct Wire {
    pub points: Vec<Pos2>,
    all: Vec<Edge>,
    outline: Vec<Edge>,
    kept: Vec<Edge>,
}

impl Wire {
    pub fn of(posed: &PosedMesh, camera: &Camera) -> Self {
        let sides = geometry::sides(&posed.mesh.triangles);
        Self {
            points: posed.points.iter().map(|&point| camera.to_screen(point)).collect(),
            outline: sides.iter().filter(|(_, faces)| faces.len() == 1).map(|(side, _)| *side).collect(),
            all: sides.into_keys().collect(),
            kept: Vec::new(),
        }
    }

    /// With the inner edges that the triangles must have.
    pub fn with_kept_edges(self, document: &Document, posed: &PosedMesh) -> Self {
        let points = posed.id.image_points(document).ok().filter(|points| points.len() == self.points.len());
        Self { kept: points.map_or_else(Vec::new, |points| Net::of(&posed.mesh, points).kept), ..self }
    }

    pub fn vertex_at(&self, pointer: Pos2) -> Option<u32> {
        let distances = (0..).zip(&self.points).map(|(vertex, point)| (vertex, point.distance(pointer)));
        distances
            .filter(|(_, distance)| *distance <= VERTEX_REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|near| near.0)
    }

    /// An edge of the outline or a kept one, and how far along it the pointer is.
    pub fn edge_at(&self, pointer: Pos2) -> Option<(Edge, f64)> {
        let exact = |point: Pos2| DVec2::new(point.x.into(), point.y.into());
        let segment = |side: Edge| self.ends(side).map(exact);
        let sides = self.outline.iter().chain(&self.kept);
        let distances = sides.map(|&side| (side, geometry::distance_to(segment(side), exact(pointer))));
        let (side, _) = distances.filter(|(_, distance)| *distance <= EDGE_REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((side, geometry::share_along(segment(side), exact(pointer))))
    }

    pub fn ends(&self, side: Edge) -> [Pos2; 2] {
        side.map(|vertex| self.points[vertex as usize])
    }

    /// Each line is light on dark, to show on any picture.
    pub fn paint_edges(&self, painter: &Painter) {
        let lines = |edges: &[Edge], stroke: Stroke| {
            for &side in edges {
                painter.line_segment(self.ends(side), stroke);
            }
        };
        lines(&self.all, Stroke::new(2.5, color::SHADE.gamma_multiply(0.7)));
        lines(&self.all, Stroke::new(1.0, color::MESH_EDGE));
        lines(&self.outline, Stroke::new(1.5, color::ACCENT_BRIGHT));
        lines(&self.kept, Stroke::new(4.5, color::SHADE));
        lines(&self.kept, Stroke::new(2.0, color::MESH_KEPT_EDGE));
    }

    /// `pull` is 1 for a selected vertex, and less for one that follows it softly.
    pub fn paint_vertices(&self, painter: &Painter, pull: impl Fn(u32) -> f64, lit: Option<u32>) {
        for (vertex, &point) in (0..).zip(&self.points) {
            let pull = pull(vertex) as f32;
            let fill = match pull {
                1.0 => color::KEY_SELECTED,
                0.0 => color::TEXT_STRONG,
                _ => color::TEXT_STRONG.lerp_to_gamma(color::ERROR, 0.3 + 0.7 * pull),
            };
            let radius = VERTEX_RADIUS + if lit == Some(vertex) { 2.0 } else { 1.5 * pull };
            painter.circle(point, radius, fill, (1.0, color::PASTEBOARD));
        }
    }

    /// Colours the triangles by a weight at each vertex.
    pub fn paint_heat(&self, painter: &Painter, triangles: &[[u32; 3]], weights: &[f64]) {
        let mut heat = egui::Mesh::default();
        for &triangle in triangles {
            let (points, weights) =
                (triangle.map(|at| self.points[at as usize]), triangle.map(|at| weights[at as usize]));
            // Colours mixed straight across a steep triangle would skip those between them on the scale.
            let spread = weights.iter().map(|weight| (weight - weights[0]).abs()).fold(0.0, f64::max);
            add_heat(&mut heat, points, weights, (spread * 5.0).ceil().clamp(1.0, 5.0) as u32);
        }
        painter.add(heat);
    }
}

/// Adds a triangle, cut into `cuts` along each side.
fn add_heat(heat: &mut egui::Mesh, [a, b, c]: [Pos2; 3], weights: [f64; 3], cuts: u32) {
    let mut corner = |across: u32, down: u32| {
        let [u, v] = [across, down].map(|steps| steps as f32 / cuts as f32);
        let weight = weights[0] + (weights[1] - weights[0]) * f64::from(u) + (weights[2] - weights[0]) * f64::from(v);
        heat.indices.push(heat.vertices.len() as u32);
        heat.colored_vertex(a + (b - a) * u + (c - a) * v, heat_colour(weight).gamma_multiply(0.72));
    };
    for (x, y) in (0..cuts).flat_map(|x| (0..cuts - x).map(move |y| (x, y))) {
        let both = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        both.into_iter().take(if x + y + 1 < cuts { 6 } else { 3 }).for_each(|(x, y)| corner(x, y));
    }
}

fn heat_colour(weight: f64) -> Color32 {
    let place = weight.clamp(0.0, 1.0) as f32 * (color::HEAT.len() - 1) as f32;
    let below = (place as usize).min(color::HEAT.len() - 2);
    color::HEAT[below].lerp_to_gamma(color::HEAT[below + 1], place - below as f32)
}

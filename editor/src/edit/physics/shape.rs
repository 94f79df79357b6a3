//! Fits colliders to the pixels that layers paint.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Collider, Geometry, Pose, Rig, TextureId};
use moorea_engine::{Bitmap, DrawList};

use crate::edit::arrange::Bounds;

/// A fainter texel, such as a shadow's, does not collide.
const SOLID_ALPHA: u8 = 128;

/// A collider, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Polygon(Vec<DVec2>),
    Circle { centre: DVec2, radius: f64 },
}

/// A layer that is a body, as it stands in one pose.
#[derive(Clone, Debug)]
pub struct Solid {
    pub node: usize,
    /// At the layer's pivot and along its x axis. It has no scale: that is in the shape.
    pub document_from_body: DAffine2,
    pub shape: Shape,
    /// How far from the pivot it draws, in pixels.
    pub reach: f64,
}

/// The hull of each image's solid texels, from 0 to 1 across it, found once.
#[derive(Default)]
pub struct Outlines(HashMap<TextureId, (Arc<Bitmap>, Vec<DVec2>)>);

impl Outlines {
    /// Every body that paints something. It is made of what it and its children draw, but for other bodies.
    /// A body at 0% opacity is an unseen obstacle, but a child at 0% is no part of a body that shows.
    pub fn solids(&mut self, rig: &Rig, pose: &Pose) -> Vec<Solid> {
        let (nodes, mut list) = (rig.nodes(), DrawList::default());
        pose.draw_opaque(rig, &mut list);
        let shows = |node: usize| pose.nodes()[node].alpha > 0.0;
        let mut painted = BTreeMap::<usize, (Vec<DVec2>, f64)>::new();
        for part in list.parts() {
            let draw = part.draw();
            let mut carriers = std::iter::successors(rig.outward(draw.node).last(), |node| nodes[*node].parent);
            let Some(body) = carriers.find(|node| nodes[*node].layer.body.is_some()) else { continue };
            if shows(body) && !shows(draw.node) {
                continue;
            }
            let (points, reach) = painted.entry(body).or_default();
            let pivot = pose.nodes()[body].world.translation;
            *reach = part.points().map(|point| point.distance(pivot)).fold(*reach, f64::max);
            match &draw.geometry {
                Geometry::Quad(matrix) => {
                    let outline = self.of(draw.texture_id, part.bitmap());
                    points.extend(outline.iter().map(|uv| matrix.transform_point2(*uv * draw.texture.size())));
                }
                Geometry::Mesh { .. } => points.extend(part.points()),
            }
        }
        let solid = |(node, (points, reach)): (usize, (Vec<DVec2>, f64))| {
            let document_from_body = unscaled(pose.nodes()[node].world);
            let body_from_document = document_from_body.inverse();
            let outline = hull(points.into_iter().map(|point| body_from_document.transform_point2(point)).collect());
            let shape = fitted(nodes[node].layer.body.as_ref()?.collider, outline)?;
            Some(Solid { node, document_from_body, shape, reach })
        };
        painted.into_iter().filter_map(solid).collect()
    }

    fn of(&mut self, texture: TextureId, bitmap: &Arc<Bitmap>) -> &[DVec2] {
        if !self.0.get(&texture).is_some_and(|(known, _)| Arc::ptr_eq(known, bitmap)) {
            self.0.insert(texture, (Arc::clone(bitmap), outline(bitmap)));
        }
        &self.0[&texture].1
    }
}

/// The position and direction of a transform.
pub fn unscaled(matrix: DAffine2) -> DAffine2 {
    DAffine2::from_angle_translation(matrix.matrix2.x_axis.to_angle(), matrix.translation)
}

fn outline(bitmap: &Bitmap) -> Vec<DVec2> {
    // A picture that is translucent all over, such as glass, is still solid.
    let strongest = bitmap.texels().iter().map(|texel| texel[3]).max().unwrap_or(0);
    let is_solid = |texel: &[u8; 4]| texel[3] >= SOLID_ALPHA.min(strongest / 2 + 1);
    let mut corners = Vec::new();
    for (y, row) in bitmap.texels().chunks(bitmap.width().max(1) as usize).enumerate() {
        if let Some((left, right)) = row.iter().position(is_solid).zip(row.iter().rposition(is_solid)) {
            let ends = [(left, y), (left, y + 1), (right + 1, y), (right + 1, y + 1)];
            corners.extend(ends.map(|(x, y)| DVec2::new(x as f64, y as f64)));
        }
    }
    let border = f64::from(bitmap.border());
    let inner = DVec2::new(bitmap.width().into(), bitmap.height().into()) - 2.0 * border;
    hull(corners).into_iter().map(|corner| ((corner - border) / inner).clamp(DVec2::ZERO, DVec2::ONE)).collect()
}

/// `None` for an outline that is thinner than a pixel.
fn fitted(collider: Collider, outline: Vec<DVec2>) -> Option<Shape> {
    let bounds = Bounds::around(outline.iter().copied())?;
    let size = bounds.max - bounds.min;
    (outline.len() >= 3 && size.min_element() >= 1.0).then(|| match collider {
        Collider::Box => Shape::Polygon(bounds.corners().into()),
        Collider::Circle => Shape::Circle { centre: bounds.at(0.5), radius: size.max_element() / 2.0 },
        Collider::Hull => Shape::Polygon(outline),
    })
}

/// The convex hull, clockwise on the screen, by the monotone chain.
fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<DVec2> = Vec::new();
    for _side in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if DVec2::perp_dot(b - a, point - a) <= 1e-6) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

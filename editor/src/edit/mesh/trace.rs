//! From a picture to triangles that hold every painted pixel of it.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{Mesh, Texture};

use super::geometry::{clearance, edge, encloses, neighbours, rounded};
use super::mask::{MARGIN, Mask};
use super::{Net, Progress, contour};
use crate::edit::arrange::Bounds;

/// How far the outline may stray from the mask's, in cells. The rest of the margin is for the filtered edge.
const TOLERANCE: f64 = MARGIN as f64 - 0.6;
/// A picture with more specks than this is traced on a coarser grid, where they merge.
const MOST_RINGS: usize = 48;
const LEAST_SPACING_CELLS: f64 = 4.0;
const RELAXING_PASSES: usize = 2;

/// How finely a picture is traced, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Density(pub f64);

impl Default for Density {
    fn default() -> Self {
        Self(50.0)
    }
}

impl Density {
    /// Roughly how many vertices fill a shape.
    fn vertices(self) -> f64 {
        6.0 * 80f64.powf(self.0 / 100.0)
    }

    /// How many cells of the mask lie along the picture's longer side, at most.
    fn cells(self) -> f64 {
        100.0 + 5.0 * self.0
    }
}

/// A mesh that holds all of `textures`, with its vertices in the untrimmed pixels of the first.
pub fn trace(textures: &[Arc<Texture>], density: Density, progress: &Progress) -> Result<Mesh, String> {
    let texture = textures.first().ok_or("There is no image to trace")?;
    if let Some(missing) = textures.iter().find(|texture| texture.picture().pixels().is_none()) {
        return Err(format!("“{}” cannot be traced while its picture is missing", missing.name));
    }
    let size = texture.size();
    let mut cell_size = (size.max_element() * texture.scale / density.cells()).ceil().max(1.0) / texture.scale;
    let (net, triangles) = loop {
        let mut mask = Mask::of(textures, size, cell_size, progress)?;
        if mask.area() == 0.0 || size.min_element() <= 0.0 {
            return Err(format!("“{}” is empty: it has no painted pixel to trace", texture.name));
        }
        match fill(&mut mask, density) {
            Some(filled) => break filled,
            None if cell_size < size.max_element() => cell_size *= 2.0,
            None => return Err(format!("The outline of “{}” could not be traced", texture.name)),
        }
    };
    let vertices = net.points.iter().map(|point| rounded(point + texture.offset(), 3)).collect();
    let uvs = net.points.iter().map(|point| rounded(point / size, 7)).collect();
    Ok(Mesh { vertices, uvs, triangles, ..Mesh::default() })
}

fn fill(mask: &mut Mask, density: Density) -> Option<(Net, Vec<[u32; 3]>)> {
    let spacing = (mask.area() / density.vertices()).sqrt().max(LEAST_SPACING_CELLS * mask.cell_size);
    mask.fill_holes(spacing * spacing / 4.0);
    mask.join_corners();
    let rings = Some(contour::rings(mask)).filter(|rings| rings.len() <= MOST_RINGS)?;
    // Rings that pass close by each other may cross once they are straightened.
    let outlines =
        [1.0, 0.6, 0.3].into_iter().map(|share| outline(&rings, share * TOLERANCE * mask.cell_size, spacing));
    let mut net = outlines.into_iter().find(|net| net.triangles().is_ok())?;
    let first_inner = net.points.len();
    net.points.extend(lattice(&net, spacing));
    let mut triangles = net.triangles().ok()?;
    for _ in 0..RELAXING_PASSES {
        relax(&mut net, &triangles, first_inner, spacing);
        triangles = net.triangles().ok()?;
    }
    Some((net, triangles))
}

/// The rings as edges of about `spacing`, or shorter where they curve.
fn outline(rings: &[Vec<DVec2>], tolerance: f64, spacing: f64) -> Net {
    let mut net = Net::default();
    for ring in rings.iter().map(|ring| contour::simplified(ring, tolerance)).filter(|ring| ring.len() >= 3) {
        let first = net.points.len() as u32;
        for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let pieces = (from.distance(*to) / spacing).round().max(1.0);
            net.points.extend((0..pieces as u32).map(|piece| rounded(from.lerp(*to, f64::from(piece) / pieces), 2)));
        }
        let end = net.points.len() as u32;
        net.outline.extend((first..end).map(|vertex| edge(vertex, if vertex + 1 == end { first } else { vertex + 1 })));
    }
    net
}

/// The points of a grid of even triangles that are well inside the outline.
fn lattice(net: &Net, spacing: f64) -> Vec<DVec2> {
    let Some(bounds) = Bounds::around(net.points.iter().copied()) else { return Vec::new() };
    let (outline, step) = (net.outline_segments(), DVec2::new(spacing, spacing * 3f64.sqrt() / 2.0));
    let reach = ((bounds.max - bounds.min) / step / 2.0).ceil();
    let (columns, rows) = (reach.x as i32, reach.y as i32);
    let place = |column: i32, row: i32| DVec2::new(f64::from(column) + f64::from(row % 2) / 2.0, row.into()) * step;
    let all = (-rows..=rows).flat_map(|row| (-columns..=columns).map(move |column| place(column, row)));
    let all = all.map(|offset| rounded(bounds.at(0.5) + offset, 2));
    all.filter(|&point| encloses(&outline, point) && clearance(&outline, point) > spacing * 0.5).collect()
}

/// Moves each inner point to the middle of its neighbours, which evens out the triangles along the outline.
fn relax(net: &mut Net, triangles: &[[u32; 3]], first_inner: usize, spacing: f64) {
    let outline = net.outline_segments();
    for (vertex, around) in neighbours(&net.points, triangles).iter().enumerate().skip(first_inner) {
        let middle = around.iter().map(|&(other, _)| net.points[other]).sum::<DVec2>() / around.len() as f64;
        if encloses(&outline, middle) && clearance(&outline, middle) > spacing * 0.4 {
            net.points[vertex] = rounded(middle, 2);
        }
    }
}

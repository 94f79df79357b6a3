//! The rings round a mask.

use std::collections::BTreeMap;

use glam::DVec2;

use super::geometry::distance_to;
use super::mask::Mask;

/// One ring for each island and hole, along the sides of the cells.
pub fn rings(mask: &Mask) -> Vec<Vec<DVec2>> {
    // A corner has the number of the cell to its lower right. Each step keeps the paint on its right.
    let (cells, below, mut steps) = (&mask.cells, mask.columns, BTreeMap::new());
    for cell in (0..cells.len()).filter(|&cell| cells[cell]) {
        let round = [cell, cell + 1, cell + below + 1, cell + below, cell];
        let beside = [cell - below, cell + 1, cell + below, cell - 1];
        if !(cells[beside[0]] && cells[beside[1]] && cells[beside[2]] && cells[beside[3]]) {
            steps.extend((0..4).filter(|&side| !cells[beside[side]]).map(|side| (round[side], round[side + 1])));
        }
    }
    let mut rings = Vec::new();
    while let Some((&start, _)) = steps.first_key_value() {
        let (mut ring, mut corner) = (Vec::new(), start);
        while let Some(next) = steps.remove(&corner) {
            ring.push(mask.corner(corner));
            corner = next;
        }
        rings.push(ring);
    }
    rings
}

/// The few points of a ring that keep it within `tolerance` of all the others (Douglas and Peucker's method).
pub fn simplified(ring: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    let mut pending = vec![(0, ring.len())];
    while let Some((first, last)) = pending.pop() {
        let chord = [ring[first], ring[last % ring.len()]];
        let strays = (first + 1..last).map(|index| (index, distance_to(chord, ring[index])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, distance)| *distance > tolerance) {
            Some((furthest, _)) => pending.extend([(furthest, last), (first, furthest)]),
            None => kept.push(ring[first]),
        }
    }
    kept
}

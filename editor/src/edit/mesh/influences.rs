//! Sums over the weights of one vertex.

use moorea_engine::unstable::Influence;

/// More would make exports larger, and change nothing that shows.
const MOST_BONES: usize = 4;
const WEIGHT_STEPS: f64 = 1e4;

/// One bone's weight, by its index among the mesh's.
pub fn weight_of(influences: &[Influence], bone: u32) -> f64 {
    influences.iter().filter(|pull| pull.bone == bone).map(|pull| pull.weight).sum()
}

/// The sum of several vertices' weights, each times a share.
pub(super) fn mixed<'a>(parts: impl IntoIterator<Item = (&'a [Influence], f64)>) -> Vec<Influence> {
    let mut sum: Vec<Influence> = Vec::new();
    for (influences, share) in parts {
        for &Influence { bone, weight } in influences {
            match sum.iter_mut().find(|pull| pull.bone == bone) {
                Some(pull) => pull.weight += weight * share,
                None => sum.push(Influence { bone, weight: weight * share }),
            }
        }
    }
    tidied(sum, 0.0)
}

/// The strongest few above `floor`, rounded, and adding up to 1.
pub(super) fn tidied(mut influences: Vec<Influence>, floor: f64) -> Vec<Influence> {
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    // Lowering all by the cut, and not only dropping the weak, leaves no step between neighbours.
    let cut = influences.get(MOST_BONES).map_or(0.0, |pull| pull.weight * 0.99).max(floor);
    influences.truncate(MOST_BONES);
    influences.retain(|pull| pull.weight > cut);
    let total: f64 = influences.iter().map(|pull| pull.weight - cut).sum();
    let mut steps_left = WEIGHT_STEPS;
    for (rank, pull) in influences.iter_mut().enumerate().rev() {
        let steps = if rank == 0 { steps_left } else { ((pull.weight - cut) / total * WEIGHT_STEPS).round() };
        steps_left -= steps;
        pull.weight = steps / WEIGHT_STEPS;
    }
    influences.retain(|pull| pull.weight > 0.0);
    influences.sort_by_key(|pull| pull.bone);
    influences
}

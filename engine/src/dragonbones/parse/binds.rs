//! A .dbbin stores each weighted vertex in the space of each of its bones, and no bind matrices.
//! This finds the matrices again.

use glam::{DAffine2, DMat2, DVec2};

use crate::dragonbones::rig::Bone;

/// In square pixels: a guess counts for as much as vertices a hundredth of a pixel apart.
const TRUST_IN_GUESS: f64 = 1e-4;

/// One vertex, seen from its mesh and from one bone.
pub struct Placement {
    pub in_mesh: DVec2,
    pub in_bone: DVec2,
}

/// The `bone_from_mesh` of each bone. Where too few vertices pin one down, the mesh is taken to have been
/// bound in the setup pose.
pub fn recover(placed: &[(usize, Vec<Placement>)], bones: &[Bone]) -> Vec<(usize, DAffine2)> {
    let spread = |(_, placements): &&(usize, Vec<Placement>)| Moments::of(placements).mesh_by_mesh.determinant();
    let armature_from_mesh = placed
        .iter()
        .max_by(|a, b| spread(a).total_cmp(&spread(b)))
        .map_or(DAffine2::IDENTITY, |(bone, placements)| setup_of(*bone, bones) * fit(placements, DAffine2::IDENTITY));
    let bind = |(bone, placements): &(usize, Vec<Placement>)| {
        let guess = setup_of(*bone, bones).inverse() * armature_from_mesh;
        (*bone, fit(placements, if guess.is_finite() { guess } else { DAffine2::IDENTITY }))
    };
    placed.iter().map(bind).collect()
}

/// A bone's `armature_from_bone` in the setup pose, near enough for a guess.
fn setup_of(bone: usize, bones: &[Bone]) -> DAffine2 {
    std::iter::successors(bones.get(bone), |bone| bones.get(bone.parent?))
        .fold(DAffine2::IDENTITY, |inner, bone| bone.transform.matrix() * inner)
}

/// Least squares, leaning on `guess` in the directions that the placements leave open.
fn fit(placements: &[Placement], guess: DAffine2) -> DAffine2 {
    let moments = Moments::of(placements);
    let matrix2 = (moments.bone_by_mesh + guess.matrix2 * TRUST_IN_GUESS)
        * (moments.mesh_by_mesh + DMat2::IDENTITY * TRUST_IN_GUESS).inverse();
    let fitted = DAffine2 { matrix2, translation: moments.mean_in_bone - matrix2 * moments.mean_in_mesh };
    if fitted.is_finite() && !placements.is_empty() { fitted } else { guess }
}

struct Moments {
    mean_in_mesh: DVec2,
    mean_in_bone: DVec2,
    mesh_by_mesh: DMat2,
    bone_by_mesh: DMat2,
}

impl Moments {
    fn of(placements: &[Placement]) -> Self {
        let count = placements.len().max(1) as f64;
        let mean_in_mesh = placements.iter().map(|it| it.in_mesh).sum::<DVec2>() / count;
        let mean_in_bone = placements.iter().map(|it| it.in_bone).sum::<DVec2>() / count;
        let by_mesh = |offset: &dyn Fn(&Placement) -> DVec2| {
            let outer = |left: DVec2, right: DVec2| DMat2::from_cols(left * right.x, left * right.y);
            placements.iter().map(|it| outer(offset(it), it.in_mesh - mean_in_mesh)).sum()
        };
        let mesh_by_mesh = by_mesh(&|it| it.in_mesh - mean_in_mesh);
        Self { mean_in_mesh, mean_in_bone, mesh_by_mesh, bone_by_mesh: by_mesh(&|it| it.in_bone - mean_in_bone) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::{Inherit, Transform};
    use glam::dvec2;

    #[test]
    fn a_bone_with_one_vertex_is_bound_as_in_the_setup_pose() {
        let bone = |parent, rotation| {
            let transform = Transform { position: dvec2(30.0, 5.0), rotation, ..Transform::IDENTITY };
            Bone { name: String::new(), parent, transform, length: 0.0, alpha: 1.0, inherit: Inherit::default() }
        };
        let bones = [bone(None, 40.0), bone(Some(0), -100.0)];
        let truth = |bone| setup_of(bone, &bones).inverse() * DAffine2::from_angle_translation(1.0, dvec2(7.0, 9.0));
        let placed = |bone, points: &[DVec2]| {
            let place = |&in_mesh: &DVec2| Placement { in_mesh, in_bone: truth(bone).transform_point2(in_mesh) };
            (bone, points.iter().map(place).collect())
        };
        let triangle = [dvec2(0.0, 0.0), dvec2(50.0, 0.0), dvec2(0.0, 50.0)];
        for (bone, found) in recover(&[placed(1, &triangle[1..2]), placed(0, &triangle)], &bones) {
            assert!(found.abs_diff_eq(truth(bone), 1e-4), "bone {bone}: {found}");
        }
    }
}

//! Painting weights. Each vertex's still add up to 1.

use moorea_engine::unstable::{Document, Influence, LayerId, Mesh, Skinning};

use super::{MeshId, bind, geometry, influences};

const SMOOTHING_PASSES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Brush {
    /// Gives the bone weight, from the others.
    #[default]
    Add,
    /// Gives the bone's weight to the others.
    Subtract,
    /// Evens out every bone's weights between neighbours.
    Smooth,
}

/// Applies one stroke, which covers each vertex by one of `amounts`, from 0 to 1.
///
/// # Errors
/// Says why it would do nothing.
pub fn paint(document: &mut Document, id: MeshId, bone: LayerId, brush: Brush, amounts: &[f64]) -> Result<(), String> {
    let mesh = id.mesh(document)?;
    let mut skinning = mesh.skinning.clone().ok_or("Bind bones to the mesh before painting its weights")?;
    let index = bind::index_of(&skinning, bone).ok_or("That bone is not bound to the mesh")?;
    let heir = bind::heir(document.root(), &skinning, index).ok_or("With one bone bound, it has all the weight")?;
    match brush {
        Brush::Smooth => smooth(mesh, &mut skinning, amounts),
        Brush::Add | Brush::Subtract => {
            let sign = if brush == Brush::Add { 1.0 } else { -1.0 };
            for (pulls, amount) in skinning.weights.iter_mut().zip(amounts).filter(|(_, amount)| **amount > 0.0) {
                *pulls = with_weight(pulls, index, influences::weight_of(pulls, index) + sign * amount, heir);
            }
        }
    }
    id.change(document, |mesh| mesh.skinning = Some(skinning));
    Ok(())
}

/// The other bones share the rest as they did, or `heir` takes it if there were none.
fn with_weight(pulls: &[Influence], bone: u32, weight: f64, heir: u32) -> Vec<Influence> {
    let (weight, whole) = (weight.clamp(0.0, 1.0), |bone| vec![Influence { bone, weight: 1.0 }]);
    let others = influences::tidied(pulls.iter().copied().filter(|pull| pull.bone != bone).collect(), 0.0);
    let others = if others.is_empty() { whole(heir) } else { others };
    influences::mixed([(&whole(bone)[..], weight), (&others[..], 1.0 - weight)])
}

fn smooth(mesh: &Mesh, skinning: &mut Skinning, amounts: &[f64]) {
    let neighbours = geometry::neighbours(&mesh.vertices, &mesh.triangles);
    for _ in 0..SMOOTHING_PASSES {
        let before = skinning.weights.clone();
        for ((pulls, around), amount) in skinning.weights.iter_mut().zip(&neighbours).zip(amounts) {
            // A vertex keeps a share of its own, or a pattern of stripes would only change places.
            let taken = amount * 0.75;
            if taken > 0.0 && !around.is_empty() {
                let theirs = around.iter().map(|&(other, _)| (&before[other][..], taken / around.len() as f64));
                *pulls = influences::mixed(theirs.chain([(&pulls[..], 1.0 - taken)]));
            }
        }
    }
}

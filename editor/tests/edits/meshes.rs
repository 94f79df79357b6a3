//! One random edit of a mesh.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::DVec2;
use moorea::command::Command;
use moorea::edit::Progress;
use moorea::edit::mesh::brush::{self, Brush};
use moorea::edit::mesh::reshape::Reshaping;
use moorea::edit::mesh::{Density, Locator, Net, bind, deform};
use moorea::edit::pose;
use moorea::state::{Editor, PosedMesh};
use moorea_engine::unstable::Channel;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (scene, layers) = (editor.scene().unwrap(), editor.document().root().layers.clone());
    let meshes: Vec<_> = layers.iter().filter_map(|layer| PosedMesh::of(&scene, layer.id)).collect();
    match rng.choice(meshes).filter(|_| rng.u8(..4) > 0) {
        Some(posed) if rng.u8(..5) > 0 => change(editor, rng, &posed),
        posed => {
            posed.into_iter().for_each(|posed| editor.selection.add(posed.id.layer));
            editor.meshing.density = Density(rng.f64() * 40.0);
            let work = rng.choice([Command::TraceMesh, Command::BindBones]).unwrap().mesh_work(editor).unwrap();
            editor.try_remesh(work.name, |document| work.run(document, &Progress::default()));
        }
    }
}

fn change(editor: &mut Editor, rng: &mut Rng, posed: &PosedMesh) {
    let (id, target, count) = (posed.id, editor.target(), posed.points.len() as u32);
    let (vertex, other, shift) = (rng.u32(..count), rng.u32(..count), DVec2::new(rng.f64(), rng.f64()) * 30.0 - 15.0);
    let spot = Locator::new(&posed.points, &posed.mesh.triangles).spot(posed.points[vertex as usize] + shift);
    let side = rng.choice(Net::of(&posed.mesh, id.image_points(editor.document()).unwrap()).kept);
    let (chosen, bone) = (BTreeSet::from([vertex, other]), rng.choice(posed.bones()));
    let pulls = deform::soft_selection(&posed.points, &posed.mesh.triangles, &chosen, 30.0);
    let moves = deform::in_mesh_space(&posed.frames, pulls.iter().map(|pull| shift * pull));
    let (kind, stroke) = (rng.u8(..10), rng.choice([Brush::Add, Brush::Subtract, Brush::Smooth]).unwrap());
    editor.try_remesh(&format!("mesh {kind}"), |document| match (kind, spot, side, bone) {
        (0, Some(spot), ..) => Reshaping::of(document, id)?.add_vertex(document, spot).map(drop),
        (1, Some(spot), ..) => Reshaping::of(document, id)?.move_vertices(document, &[(vertex, spot)]),
        (2, ..) => Reshaping::of(document, id)?.delete_vertices(document, &chosen),
        (3, _, Some(side), _) => Reshaping::of(document, id)?.delete_edge(document, side),
        (3 | 4, ..) => Reshaping::of(document, id)?.add_edge(document, vertex, other),
        (5, .., Some(bone)) => brush::paint(document, id, bone, stroke, &pulls),
        (6, .., Some(bone)) => bind::remove_bone(document, id, bone),
        (7, ..) => {
            deform::warp_setup(document, id, &moves);
            Ok(())
        }
        _ => {
            pose::set(document, id.layer, target, Channel::Deform(id.display), deform::moved_offsets(&[], &moves));
            Ok(())
        }
    });
}

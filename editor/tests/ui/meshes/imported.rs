use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use moorea::edit::Progress;
use moorea::edit::mesh::reshape::Reshaping;
use moorea::edit::mesh::{Density, MeshId, Spot, bind, convert};
use moorea_engine::unstable::DisplayKind;

use super::*;

fn meshes(document: &Document) -> Vec<MeshId> {
    let displays =
        document.root().layers.iter().flat_map(|layer| layer.displays.iter().map(|display| (layer.id, display)));
    let meshes = displays.filter(|(_, display)| matches!(display.kind, DisplayKind::Mesh { .. }));
    meshes.map(|(layer, display)| MeshId { layer, display: display.id }).collect()
}

/// Returns how many of the mesh's triangles a vertex that is added on its outline replaces.
fn split_an_outer_edge(document: &Document, id: MeshId) -> Result<usize, String> {
    let (mut changed, before) = (document.clone(), id.mesh(document)?);
    let (side, _) =
        moorea::edit::mesh::geometry::sides(&before.triangles).into_iter().find(|(_, faces)| faces.len() == 1).unwrap();
    Reshaping::of(document, id)?.split_edge(&mut changed, side, Spot::between(side, 0.5))?;
    let after = id.mesh(&changed)?;
    assert_eq!((after.fault(), &after.vertices[..before.vertices.len()]), (None, &before.vertices[..]));
    let [old, new] = [before, after]
        .map(|mesh| mesh.triangles.iter().map(|&corners| BTreeSet::from(corners)).collect::<BTreeSet<_>>());
    Ok(old.difference(&new).count())
}

#[test]
fn a_mesh_made_elsewhere_keeps_its_other_triangles_and_can_be_traced_and_weighted_again() {
    let project = Project::from_files(moorea_samples::GECKO.file, moorea_samples::GECKO.files).unwrap();
    let (mut document, progress) = (project.document().clone(), Progress::default());
    let id = meshes(&document)[0];
    assert!(split_an_outer_edge(&document, id).unwrap() <= 2);
    let bones = id.mesh(&document).unwrap().skinning.clone().unwrap().bones;
    let shown = moorea_engine::unstable::Shown::Display(id.display);
    convert::trace_shown(&mut document, id.layer, shown, Density(50.0), &progress).unwrap();
    bind::bind(&mut document, id, &[], &progress).unwrap();
    let skinning = id.mesh(&document).unwrap().skinning.clone().unwrap();
    assert_eq!(skinning.bones, bones);
    assert_eq!(skinning.weights.iter().flatten().map(|pull| pull.bone).collect::<BTreeSet<_>>().len(), bones.len());
}

fn skeleton_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { skeleton_files(&path) } else { vec![path] });
    all.filter(|path| path.to_string_lossy().ends_with("_ske.json")).collect()
}

#[test]
fn the_meshes_of_dragonbones_rigs_can_be_edited() {
    let files = skeleton_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/dragonbones"));
    if files.is_empty() {
        return println!("../shared/dragonbones is not there, so no real rig was edited");
    }
    let (mut edited, mut refused) = (0, Vec::new());
    for file in files.iter().filter(|file| std::fs::read_to_string(file).is_ok_and(|text| text.contains("\"mesh\""))) {
        let Ok(project) = Project::open(file) else { continue };
        for id in meshes(project.document()) {
            match split_an_outer_edge(project.document(), id) {
                Ok(_) => edited += 1,
                Err(reason) => refused.push(format!("{} {id:?}: {reason}", file.display())),
            }
        }
    }
    println!("{edited} meshes were edited");
    assert!(edited > 0 && refused.is_empty(), "{refused:#?}");
}

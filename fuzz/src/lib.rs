//! What every fuzz target does with its input.

use std::path::Path;

use moorea_engine::unstable::Pose;
use moorea_engine::{CpuRenderer, DrawList, Project, Renderer, View};

const PICTURE: &[u8] = include_bytes!("../../tests/formats/version2/parts.png");
/// Drawing a larger texture is slow, and reaches no other code.
const MOST_DRAWN_TEXELS: f64 = 65_536.0;

/// Opens `bytes` as the file `name`, with a picture and `others` beside it. What opens must pose, draw and save, and
/// what it saves must open.
pub fn exercise(name: &str, bytes: &[u8], others: &[(&str, &[u8])]) {
    let open = |name, bytes| Project::from_files(name, &[&[(name, bytes), ("parts.png", PICTURE)], others].concat());
    let Ok(project) = open(name, bytes) else { return };
    play(&project);
    let saved = project.saved_text(Path::new("nowhere/saved.json"));
    if let Err(error) = open("saved.json", saved.as_bytes()) {
        panic!("what was saved does not open: {error}");
    }
}

fn play(project: &Project) {
    let (rig, document) = (project.rig(), project.document());
    let is_small = document.textures.values().all(|it| it.region().size.element_product() <= MOST_DRAWN_TEXELS);
    let (mut pose, mut list) = (Pose::new(rig), DrawList::default());
    for action in document.root().actions.iter().take(3) {
        for (share, skins) in [(0.0, &[][..]), (0.37, &document.skins), (1.0, &[])] {
            pose.set_skins(skins);
            pose.set(rig, Some(action.id), share * f64::from(action.length));
            pose.draw(rig, &mut list);
        }
        rig.events(action.id, &document.skins);
        if is_small {
            CpuRenderer::default().render(&list, &View::new(16, 16)).expect("a small view renders");
        }
    }
}

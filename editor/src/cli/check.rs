//! `moorea check`.

use moorea_engine::Project;
use moorea_engine::unstable::{Action, why_not_classic};

/// What a project holds, one subject to a line.
pub fn summary(project: &Project) -> String {
    let document = project.document();
    let scene = document.root();
    let armatures = &project.details().armatures;
    let format = match why_not_classic(document) {
        _ if !armatures.is_empty() => "DragonBones",
        _ if project.details().is_psd => "Photoshop",
        None => "classic Tahiti",
        Some(_) => "Tahiti version 2",
    };
    let bones = scene.layers.iter().filter(|layer| layer.length.is_some()).count();
    let tracks = scene.actions.iter().flat_map(|action| action.all_tracks());
    let keys: usize = tracks.map(|(_, _, track)| track.keys().len()).sum();
    let listed = |names: Vec<&str>| names.join(", ");
    let lines = [
        ("name", project.name().to_owned()),
        ("format", format.to_owned()),
        ("armatures", armatures.join(", ")),
        ("stage", format!("{} × {}, {} fps", document.stage.width, document.stage.height, scene.fps)),
        ("layers", format!("{}, of which {bones} are bones", scene.layers.len())),
        ("images", document.textures.len().to_string()),
        ("keys", keys.to_string()),
        ("constraints", listed(scene.constraints.iter().map(|constraint| &*constraint.name).collect())),
        ("skins", listed(project.skins().collect())),
        ("symbols", listed(document.symbols().skip(1).map(|(_, symbol)| &*symbol.name).collect())),
    ];
    let actions = scene.actions.iter().map(|action| ("action", describe(action)));
    let warnings = [("warnings", project.warnings().len().to_string())];
    let filled = lines.into_iter().chain(actions).chain(warnings).filter(|(_, value)| !value.is_empty());
    filled.map(|(subject, value)| format!("{subject:<12}{}\n", value.replace(char::is_control, " "))).collect()
}

fn describe(action: &Action) -> String {
    let plays = match action.plays {
        0 => "loops".to_owned(),
        1 => "plays once".to_owned(),
        times => format!("plays {times} times"),
    };
    format!("{}: {} {}, {plays}", action.name, action.length, if action.length == 1 { "frame" } else { "frames" })
}

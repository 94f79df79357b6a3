//! Joins runtime modules into one scope, each after those that it imports.
//!
//! The runtime keeps to what makes this safe: an import takes one line and renames nothing, `export` only
//! leads a declaration, and top-level names are unique across modules.

use std::collections::BTreeSet;

use crate::ExportError;

macro_rules! modules {
    ($($name:literal,)+) => { &[$(($name, include_str!(concat!("../../runtime/", $name))),)+] };
}

const MODULES: &[(&str, &str)] = modules![
    "buttons-guest.js",
    "buttons-hilo.js",
    "buttons-pixi.js",
    "buttons-stage.js",
    "buttons.js",
    "camera.js",
    "canvas.js",
    "changes.js",
    "dom.js",
    "elements.js",
    "emitter.js",
    "extents.js",
    "geometry.js",
    "gestures.js",
    "guest.js",
    "hilo-webgl.js",
    "hilo.js",
    "lens.js",
    "lettering.js",
    "masks-canvas.js",
    "masks-dom.js",
    "masks-elements.js",
    "masks-framebuffers.js",
    "masks-hilo.js",
    "masks-paint.js",
    "masks-pixi.js",
    "masks-webgl.js",
    "masks.js",
    "matrix.js",
    "movie.js",
    "paint.js",
    "pixi-parts.js",
    "pixi.js",
    "placement.js",
    "player.js",
    "pose.js",
    "raster.js",
    "scene-canvas.js",
    "scene-stage.js",
    "scene.js",
    "scroller.js",
    "stage.js",
    "still-run.js",
    "surface.js",
    "texts.js",
    "tiles.js",
    "tracks.js",
    "values.js",
    "webgl.js",
];

/// `hosts`, which are renderers or an engine, then what the `optional` modules add to them: for each, `NAME.js`, and
/// `NAME-HOST.js` where it has code for that host alone.
pub(super) fn entries(hosts: &[&str], optional: &BTreeSet<&str>) -> Vec<String> {
    let mut entries: Vec<String> = hosts.iter().map(|host| (*host).to_owned()).collect();
    for name in optional {
        entries.push(format!("{name}.js"));
        let for_hosts = hosts.iter().map(|host| format!("{name}-{host}"));
        entries.extend(for_hosts.filter(|file| MODULES.iter().any(|(known, _)| known == file)));
    }
    entries
}

pub(super) fn join(entries: &[String]) -> Result<String, ExportError> {
    let (mut joined, mut seen) = (String::new(), Vec::new());
    entries.iter().try_for_each(|entry| append(entry, &mut seen, &mut joined))?;
    Ok(joined)
}

fn append<'a>(name: &'a str, seen: &mut Vec<&'a str>, joined: &mut String) -> Result<(), ExportError> {
    if seen.contains(&name) {
        return Ok(());
    }
    seen.push(name);
    let (_, source) = MODULES
        .iter()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| ExportError::Encode(format!("the browser runtime has no module {name}")))?;
    source.lines().filter_map(imported_module).try_for_each(|import| append(import, seen, joined))?;
    for line in source.lines().filter(|line| imported_module(line).is_none()) {
        joined.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
    }
    Ok(())
}

fn imported_module(line: &str) -> Option<&str> {
    line.strip_prefix("import ")?.split_once("\"./")?.1.strip_suffix("\";")
}

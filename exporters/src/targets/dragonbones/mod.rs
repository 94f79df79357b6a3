//! The dragonbones target: a skeleton in format 5.5, and its atlas.
//!
//! Each symbol becomes an armature ([`layout`]), and each action a [`clip`] whose keys are fitted to what the
//! engine poses ([`motion`]). [`nesting`] sees to it that nested armatures keep the engine's time.

mod animation;
mod armature;
mod capacity;
mod cast;
mod clip;
mod curve;
mod displays;
mod fit;
mod json;
mod layout;
mod motion;
mod names;
mod nesting;
mod pictures;
mod playback;
mod reach;
mod remarks;
mod solvers;
mod timing;

use std::collections::HashSet;

use moorea_engine::unstable::colour_text;
use serde_json::{Value, json};

use super::unheld;
use crate::prepare::Prepared;
use crate::text::{file_stem, fill, script_literal};
use crate::{ExportError, Package, Progress};
use cast::Cast;
use pictures::Pictures;
use remarks::{Remark, Remarks};

const VERSION: &str = "5.5";

pub(super) fn package(prepared: &Prepared, progress: &Progress) -> Result<Package, ExportError> {
    let (source, mut remarks) = (&prepared.source, Remarks::default());
    let document = source.rig.document();
    let imported = |key: &str| document.extra.get("dragonbones")?.get(key)?.as_str().filter(|name| !name.is_empty());
    let name = imported("name").unwrap_or(&source.name);
    let stem = file_stem(&source.name);

    let mut cast = Cast::new(source, imported("armature").unwrap_or(&source.name), &mut remarks)?;
    let animations = nesting::animate(&mut cast, &mut remarks, progress)?;
    let pictures = Pictures::new(&cast, &mut remarks, progress)?;
    let armatures = armature::all(&cast, &animations, &pictures, &mut remarks)?;
    capacity::check(&armatures)?;
    remark_on_left_out(document.extra.get("dragonbones"), &armatures, &mut remarks);
    let skeleton = json!({
        "name": name,
        "version": VERSION,
        "compatibleVersion": VERSION,
        "frameRate": json::number(document.fps()),
        "armature": armatures,
    });

    let mut package = Package { notes: remarks.into_notes(), ..Package::default() };
    package.notes.extend(unheld::buttons(source).into_iter().chain(unheld::live_text(source)));
    package.add(format!("{stem}_ske.json"), format!("{skeleton}\n"));
    let pages = pictures.add_files(&mut package, &stem, name, source)?;
    package.add("README.md", readme(prepared, &stem, &skeleton["armature"][0], &pages)?);
    Ok(package)
}

/// Names the armatures of an imported rig that a game may ask for, and will not find.
fn remark_on_left_out(imported: Option<&Value>, written: &[Value], remarks: &mut Remarks) {
    let written: HashSet<&str> = written.iter().filter_map(|armature| armature["name"].as_str()).collect();
    let left_out = imported.and_then(|imported| imported["leftOut"].as_array()).into_iter().flatten();
    for name in left_out.filter_map(Value::as_str).filter(|name| !written.contains(name)) {
        remarks.add(Remark::OtherArmature, format!("\"{name}\""));
    }
}

fn readme(prepared: &Prepared, stem: &str, main: &Value, pages: &[String]) -> Result<String, ExportError> {
    let source = &prepared.source;
    let stage = &source.rig.document().stage;
    let play = match main["animation"][0].get("name") {
        Some(action) => format!("hero.animation.play({});\n", script_literal(action)?),
        None => String::new(),
    };
    // Blend modes need the colour to be on the canvas, not behind it.
    let background = source.background.map(|colour| format!("background: {:?}", colour_text(colour)));
    let values = [
        ("name", stem),
        ("pages", &script_literal(&pages)?),
        ("format", source.options.picture_format.name()),
        ("armature", &script_literal(&main["name"])?),
        ("size", &format!("width: {}, height: {}", stage.width, stage.height)),
        ("background", background.as_deref().unwrap_or("backgroundAlpha: 0")),
        ("origin", &format!("{}, {}", stage.origin[0], stage.origin[1])),
        ("play", &play),
    ];
    Ok(fill(include_str!("../../../page/dragonbones-readme.md"), &values))
}

//! The dragonbones target, played by the npm DragonBones runtime.

mod files;
mod pixi;
mod poses;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_exporters::Target;
use serde_json::Value;

use crate::harness::{Export, options};
pub use pixi::open_in_pixi;

const TARGET: Target = Target::DragonBones;

fn export(document: &Document) -> Export {
    Export::new(document, &options(&[TARGET]))
}

fn skeleton(export: &Export) -> Value {
    serde_json::from_slice(&fs::read(export.file(TARGET, "sample_ske.json")).unwrap()).unwrap()
}

fn warnings(export: &Export) -> Vec<String> {
    export.report.packages[0].notes.iter().map(ToString::to_string).collect()
}

/// Runs a script of the oracle, and returns what it prints.
fn run_oracle(script: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<u8> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dragonbones/oracle").join(script);
    let output = Command::new("node").arg(script).args(arguments).output().expect("Node is needed; see tests/run");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Opens a file beside a 32 × 32 picture, `test.png`.
fn open(text: &str) -> Document {
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(32, 32, |x, y| image::Rgba([x as u8 * 8, y as u8 * 8, 100, 255]));
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let files = [("test.json", text.as_bytes()), ("test.png", &png.get_ref()[..])];
    Project::from_files("test.json", &files).unwrap().document().clone()
}

fn everything() -> Document {
    open(include_str!("../../engine/everything.json"))
}

//! What every feature must pass once it has been used: a save, and the five targets.

use std::path::Path;

use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_exporters::unstable::Verifier;
use moorea_exporters::{ExportOptions, Target};

use crate::driver::Driver;

impl Driver {
    /// Saves a copy, and opens it again.
    pub fn reopened(&self) -> Project {
        let path = self.path("reopened/project.json");
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        self.editor().project().unwrap().save(&path).unwrap();
        Project::open(&path).unwrap()
    }
}

/// Plays the first action, or shows the setup pose, at each of `frames` on all five targets in a browser.
pub fn assert_plays_everywhere(document: &Document, frames: &[u32], choose: impl FnOnce(&mut ExportOptions)) {
    let mut options = ExportOptions::default();
    options.ruffle = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/node_modules/@ruffle-rs/ruffle"));
    choose(&mut options);
    let mut verifier = Verifier::start(document, "project", &options).unwrap();
    let action = document.root().actions.first().map(|action| action.name.as_str());
    for target in Target::FIVE {
        for &frame in frames {
            let difference = verifier.compare(target, action, frame.into()).unwrap().difference;
            assert!(difference.painted_pixels > 0, "frame {frame} is blank");
            assert!(difference.is_match(), "{target} at frame {frame}: {difference}");
        }
    }
}

#[test]
fn a_dropped_picture_is_saved_and_plays_everywhere() {
    let project = Driver::with_box().reopened();
    assert_eq!(project.document().root().layers[0].name, "box");
    assert_plays_everywhere(project.document(), &[0], |_| ());
}

//! Real DragonBones rigs from `../shared`, when that folder is beside the checkout.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use moorea_engine::unstable::{Action, Document};
use moorea_engine::{OpenOptions, Project};
use moorea_exporters::unstable::{Browser, Difference, gzipped_len};
use moorea_exporters::{Note, Target};

use crate::harness::*;
use crate::poses::check_poses;

pub struct RealRig {
    pub name: String,
    pub document: Document,
    pub skins: Vec<String>,
}

/// Those whose folder's name contains `MOOREA_RIG`, or all.
pub fn rigs() -> Vec<RealRig> {
    let folder: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/dragonbones");
    let Ok(table) = std::fs::read_to_string(folder.join("rigs.tsv")) else {
        println!("{} is not there, so no real rig is played", folder.display());
        return Vec::new();
    };
    let wanted = std::env::var("MOOREA_RIG").unwrap_or_default();
    let open = |row: &str| {
        let [name, armature, skin, skeleton] = row.split('\t').take(4).collect::<Vec<_>>().try_into().unwrap();
        let mut options = OpenOptions::default();
        options.armature = Some(armature.to_owned());
        let project = Project::open_with(folder.join("rigs").join(name).join(skeleton), &options).unwrap();
        let skins = project.skins().filter(|each| *each == skin).map(str::to_owned).collect();
        RealRig { name: name.to_owned(), document: project.document().clone(), skins }
    };
    table.lines().skip(1).filter(|row| row.split('\t').next().unwrap().contains(&wanted)).map(open).collect()
}

#[test]
fn real_rigs_play_as_in_the_editor() {
    let (mut browser, mut misses) = (Browser::launch().unwrap(), Vec::new());
    for RealRig { name, document, skins } in rigs() {
        let mut options = options(&RUNTIME_TARGETS);
        options.skins.clone_from(&skins);
        let skins: Vec<&str> = skins.iter().map(String::as_str).collect();
        let export = Export::new(&document, &options);
        let is_small =
            export.report.notes.iter().any(|note| matches!(note, Note::DrawnSmall { .. } | Note::Oversized { .. }));
        let actions = &document.root().actions;
        let (first, last) = (actions.first().unwrap(), actions.last().unwrap());
        let frames = [(first, first.frame_count() / 2), (last, last.frame_count() - 1)];
        let frames = frames.map(|(action, frame)| {
            (&action.name, frame, engine_picture(&document, &action.name, frame.into(), &skins))
        });
        for target in RUNTIME_TARGETS {
            for (action, frame, expected) in &frames {
                browser.open_frame(&export.page(target), action, (*frame).into()).unwrap();
                let actual = browser.screenshot_stage().unwrap();
                let (label, difference) =
                    (format!("{name} {target} {action} {frame}"), Difference::between(expected, &actual, GREY));
                println!("{label}: {difference}{}", if is_small { " (has small parts)" } else { "" });
                if !difference.is_match() {
                    misses.push(describe_miss(&label, expected, &actual, &difference));
                }
            }
        }

        let prepared = prepare(&document, |_| {});
        let check = |action: &Arc<Action>| {
            check_poses(&mut browser, &prepared, &action.name, &skins, f64::from(action.frame_count()) / 23.3)
        };
        let farthest = actions.iter().map(check).fold(0.0, f64::max);
        let movie = std::fs::read(export.file(Target::WebGl, "movie.js")).unwrap();
        println!("{name}: poses within {farthest:.3} px, keys {} bytes gzipped", gzipped_len(&movie));
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

//! Real rigs, from `../shared/dragonbones` where that exists.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::oracle;

/// Every frame of one row of `rigs.tsv`, as the runtime draws it.
fn expected(folder: &Path, [armature, skin, skeleton, atlases]: [&str; 4]) -> Value {
    // The runtime refuses versions 2.3 and 3.0, so it gets the official converter's copy.
    let converted = Some(folder.join("converted_ske.json")).filter(|path| path.exists());
    let files =
        [converted.unwrap_or(folder.join(skeleton))].into_iter().chain(atlases.split(',').map(|it| folder.join(it)));
    serde_json::from_slice(&oracle::run("poses.mjs", [armature, skin].map(PathBuf::from).into_iter().chain(files)))
        .unwrap()
}

#[test]
fn every_frame_of_every_shared_rig_matches_the_runtime() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/dragonbones");
    let Ok(table) = std::fs::read_to_string(corpus.join("rigs.tsv")) else {
        return eprintln!("not run: there is no {}", corpus.display());
    };
    let mut failures = Vec::new();
    for row in table.lines().skip(1) {
        let [name, armature, skin, skeleton, atlases, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let folder = corpus.join("rigs").join(name);
        let project = oracle::open(&folder.join(skeleton), armature);
        match oracle::check(&project, skin, &expected(&folder, [armature, skin, skeleton, atlases])) {
            Ok(worst) => println!("{name}/{skeleton}: within {worst:.3} px; warnings: {:?}", project.warnings()),
            Err(difference) => failures.push(format!("{name}/{skeleton}: {difference}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

//! `tests/formats/` keeps a project as each version of the format saved it. Those files are never written again.

use std::fs;

use moorea_engine::Project;
use moorea_engine::unstable::pose_report;
use serde_json::Value;

use crate::support::*;

/// Checks that all of `old` is still in `new`, which may have gained fields.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, old)| assert_holds(&new[key], old, &format!("{place}.{key}")))
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, old)| assert_holds(&new[at], old, &format!("{place}[{at}]")));
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

/// `poses` names the file for each skin.
fn assert_opens_whole(version: &str, poses: &[(&str, &str)]) {
    let folder = checkout().join("tests/formats").join(version);
    let frozen = |name: &str| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).unwrap()).unwrap();
    let project = Project::open(folder.join("project.json")).unwrap();
    assert_eq!(project.warnings(), [""; 0]);
    let document = project.document();
    for (skin, file) in poses {
        let found = pose_report(project.rig(), &document.skins_named(&[skin]).unwrap(), &document.root().actions, None);
        assert_close(&found, &frozen(file), 0.01, file);
    }
    let saved = serde_json::from_str(&project.saved_text(&folder.join("project.json"))).unwrap();
    assert_holds(&saved, &frozen("project.json"), version);
}

#[test]
fn a_classic_project_still_opens_whole() {
    assert_opens_whole("classic", &[("default", "poses.json")]);
}

#[test]
fn a_version_2_project_still_opens_whole() {
    assert_opens_whole("version2", &[("default", "poses.json"), ("other", "poses-other.json")]);
}

#[test]
fn the_version_that_is_written_has_a_project_kept() {
    let (_, saved) = round_trip(&open(serde_json::json!({})));
    assert!(checkout().join(format!("tests/formats/version{}/project.json", saved["version"])).is_file());
}

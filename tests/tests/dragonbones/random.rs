//! Seeded random rigs, from `oracle/random-rig.mjs`.

use std::fs;

use crate::oracle;

/// `MOOREA_RANDOM_RIGS=5000` tries more.
fn count() -> u32 {
    std::env::var("MOOREA_RANDOM_RIGS").map_or(150, |count| count.parse().unwrap())
}

fn random_rigs_match(format: &str, count: u32) {
    let root = tempfile::tempdir().unwrap();
    oracle::run("cases.mjs", [root.path().to_str().unwrap(), format, "0", &count.to_string()]);
    let mut failures = Vec::new();
    for seed in 0..count {
        let folder = root.path().join(seed.to_string());
        let project = oracle::open(&folder.join(format!("rig_ske.{format}")), "top");
        for skin in ["default", "outfit"] {
            let expected = serde_json::from_slice(&fs::read(folder.join(format!("{skin}.poses"))).unwrap()).unwrap();
            if let Err(difference) = oracle::check(&project, skin, &expected) {
                failures.push(format!("{format} seed {seed}, skin {skin}: {difference}"));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "{} of {count} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn random_json_rigs_match_the_runtime() {
    random_rigs_match("json", count());
}

#[test]
fn random_binary_rigs_match_the_runtime() {
    random_rigs_match("dbbin", count() / 3);
}

//! Every sample shows on all five targets as it does in the editor.

use moorea_engine::Project;
use moorea_exporters::unstable::Verifier;
use moorea_exporters::{ExportOptions, Target};
use moorea_samples::{ALL, BANNER, CARNIVAL};

use crate::harness::{describe_miss, npm_file};

/// These have tests of their own.
const ELSEWHERE: [&str; 2] = [BANNER.title, CARNIVAL.title];
/// Of a sample with more, these are spread over its list.
const MOST_ACTIONS: usize = 5;

#[test]
fn every_sample_is_the_same_on_all_five_targets() {
    let (mut options, mut misses) = (ExportOptions::default(), Vec::new());
    options.ruffle = Some(npm_file("@ruffle-rs/ruffle"));
    for sample in ALL.iter().filter(|sample| !ELSEWHERE.contains(&sample.title)) {
        let project = Project::from_files(sample.file, sample.files).unwrap();
        let mut verifier = Verifier::start(project.document(), "sample", &options).unwrap();
        let actions = &project.document().root().actions;
        for target in Target::FIVE {
            for action in actions.iter().step_by(actions.len().div_ceil(MOST_ACTIONS)) {
                let seen = verifier.compare(target, Some(&action.name), f64::from(action.length / 2)).unwrap();
                let label = format!("{} {target} {}", sample.title, action.name);
                println!("{label}: {}", seen.difference);
                assert!(seen.difference.painted_pixels > 0, "{label}: nothing is drawn");
                if !seen.difference.is_match() {
                    misses.push(describe_miss(&label, &seen.expected, &seen.actual, &seen.difference));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;
use crate::version2::everything;

/// `fits`, or what is wrong, for each file.
fn validate(files: &[Value]) -> Vec<String> {
    let script = checkout().join("tests/tests/engine/validate.mjs");
    let mut node = Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    node.stdin.take().unwrap().write_all(json!(files).to_string().as_bytes()).unwrap();
    let verdicts: Vec<_> =
        String::from_utf8(node.wait_with_output().unwrap().stdout).unwrap().lines().map(String::from).collect();
    assert_eq!(verdicts.len(), files.len());
    verdicts
}

#[test]
fn the_samples_and_the_manuals_examples_fit_the_schema() {
    let manual = std::fs::read_to_string(checkout().join("docs/format.md")).unwrap();
    let examples = manual.split("```json\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut files: Vec<Value> = examples.map(|example| serde_json::from_str(example).unwrap()).collect();
    assert_eq!(files.iter().map(|file| try_open(file).unwrap().actions().count()).collect::<Vec<_>>(), [2, 1]);
    files.push(everything());
    for sample in moorea_samples::ALL {
        files.push(
            serde_json::from_slice(sample.files.iter().find(|(path, _)| *path == sample.file).unwrap().1).unwrap(),
        );
    }
    assert_eq!(validate(&files), vec!["fits"; files.len()]);
}

#[test]
fn the_schema_refuses_wrong_values() {
    let wrong = [
        ("/version", json!(3)),
        ("/layers/0/blend", json!("overlay")),
        ("/layers/0/displays/net/type", json!("symbol")),
        ("/actions/go/constraints/0/ease", json!("quad")),
        ("/symbols/spark/layers/0/frames/0/ease/0", json!(2)),
    ];
    let files = wrong.map(|(place, value)| {
        let mut file = everything();
        *file.pointer_mut(place).unwrap() = value;
        file
    });
    assert!(validate(&files).iter().all(|verdict| verdict != "fits"));
}

#[test]
fn the_schema_accepts_the_links_that_the_reader_does() {
    let starts = ["", " ", "\n", "http:", "hTTps:", "https ", "mailto:", ":", "a", "/", "./", "?", "#"];
    let middles = ["", "/", "//", "///", "// ", "//?", "\\", "\t", "\u{7f}", " "];
    let ends = ["", "a", "店:1", "a/b:c ", "\n"];
    let links =
        starts.map(|start| middles.map(|middle| ends.map(|end| [start, middle, end].concat())).concat()).concat();
    let files = Vec::from_iter(links.iter().map(|link| version2(json!({"layers": [{"button": {"link": link}}]}))));
    for ((link, file), verdict) in links.iter().zip(&files).zip(validate(&files)) {
        assert_eq!(verdict == "fits", try_open(file).is_ok(), "{link:?}: {verdict}");
    }
}

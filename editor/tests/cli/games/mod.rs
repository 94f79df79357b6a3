//! The starter games and the manual's pages for game engines, run as a reader would, in a real browser.

mod manual;
mod race;
mod starter;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use moorea_exporters::unstable::Browser;
use serde_json::{Value, json};

use crate::succeeds;

fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The code samples of a Markdown file, each with its language.
fn samples(file: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(file).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, code)| (language.to_owned(), code.to_owned())).collect()
}

/// Stands in for `npm install`, with the copies that the tests have already installed.
fn install(folder: &Path, packages: &[&str]) {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_dir as symlink;

    fs::create_dir_all(folder.join("node_modules")).unwrap();
    for package in packages {
        let installed = repository_file("tests/node_modules").join(package);
        assert!(installed.exists(), "{} is missing; run `npm ci` in tests/", installed.display());
        symlink(installed, folder.join("node_modules").join(package)).unwrap();
    }
}

/// Runs a script of an npm package that the tests have installed.
fn run_node(folder: &Path, script: &str, arguments: &[&str]) {
    let script = repository_file("tests/node_modules").join(script);
    let output = Command::new("node").arg(script).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

fn run_shell(folder: &Path, lines: &str) {
    let mut folder = folder.to_owned();
    for line in lines.lines() {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["cd", name] => folder.push(name),
            ["moorea", arguments @ ..] => drop(succeeds(&folder, arguments)),
            ["npm", "install", packages @ ..] => install(&folder, packages),
            ["npx", "vite", arguments @ ..] => run_node(&folder, "vite/bin/vite.js", arguments),
            _ => panic!("no test knows how to run `{line}`"),
        }
    }
}

fn key(browser: &mut Browser, kind: &str, code: &str) {
    browser.call("Input.dispatchKeyEvent", json!({ "type": kind, "code": code })).unwrap();
}

fn finger_on(browser: &mut Browser, control: &str, id: u32) -> Value {
    finger_at(browser, &format!("[data-control={control}]"), id)
}

fn finger_at(browser: &mut Browser, selector: &str, id: u32) -> Value {
    let script = format!(
        "(({{ x, y, width, height }}) => ({{ id: {id}, x: x + width / 2, y: y + height / 2 }}))
            (document.querySelector('{selector}').getBoundingClientRect())"
    );
    browser.evaluate(&script).unwrap()
}

/// Puts fingers at these points of the page, or lifts them all.
fn touch(browser: &mut Browser, points: &[Value]) {
    let kind = if points.is_empty() { "touchEnd" } else { "touchStart" };
    browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points })).unwrap();
}

/// A browser with a small touch screen, which software rendering keeps up with.
fn phone(width: u32, height: u32) -> Browser {
    let mut browser = Browser::launch().unwrap();
    let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", screen).unwrap();
    browser.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })).unwrap();
    browser
}

fn wait_until_painted(browser: &mut Browser) {
    browser.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))").unwrap();
}

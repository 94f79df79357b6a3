//! Exports into a temporary folder, and compares what comes out with the engine.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use moorea_engine::unstable::{Document, Pose, Rig};
use moorea_engine::{CpuRenderer, DrawList, Renderer};
use moorea_exporters::unstable::{
    Browser, Difference, Prepared, Progress, Response, Server, export_document, file_url,
};
use moorea_exporters::{ExportOptions, Report, Target};
use tempfile::TempDir;

pub const GREY: [u8; 3] = [128; 3];
pub const RUNTIME_TARGETS: [Target; 3] = [Target::Dom, Target::Canvas, Target::WebGl];

pub fn options(targets: &[Target]) -> ExportOptions {
    let mut options = ExportOptions::default();
    (options.targets, options.background) = (targets.into(), Some(GREY));
    options
}

pub fn prepare(document: &Document, change: impl FnOnce(&mut ExportOptions)) -> Prepared {
    let mut options = options(&[]);
    change(&mut options);
    Prepared::new(document, "sample", &options, &Progress::default()).unwrap()
}

pub struct Export {
    pub folder: TempDir,
    pub report: Report,
}

impl Export {
    pub fn new(document: &Document, options: &ExportOptions) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let report = export_document(document, "sample", options, folder.path(), &Progress::default()).unwrap();
        Self { folder, report }
    }

    pub fn file(&self, target: Target, name: &str) -> PathBuf {
        self.folder.path().join(target.name()).join(name)
    }

    pub fn page(&self, target: Target) -> String {
        file_url(&self.file(target, "index.html"))
    }

    /// A new browser, showing the first frame of an action.
    pub fn open(&self, target: Target, action: &str) -> Browser {
        let mut browser = Browser::launch().unwrap();
        browser.open_frame(&self.page(target), action, 0.0).unwrap();
        browser
    }
}

/// What the editor draws.
pub fn engine_list(document: &Document, action: &str, frame: f64, skins: &[&str]) -> DrawList {
    let rig = Rig::new(document).unwrap();
    let (mut pose, mut list) = (Pose::new(&rig), DrawList::default());
    pose.set_skins(&skins.iter().map(|name| document.skin(name).unwrap().clone()).collect::<Vec<_>>());
    pose.set(&rig, Some(document.root().action_named(action).unwrap().id), frame);
    pose.draw(&rig, &mut list);
    list
}

pub fn render(document: &Document, list: &DrawList) -> RgbaImage {
    let mut view = document.stage.view();
    view.background = Some(GREY);
    CpuRenderer::default().render(list, &view).unwrap().into_rgba()
}

pub fn engine_picture(document: &Document, action: &str, frame: f64, skins: &[&str]) -> RgbaImage {
    render(document, &engine_list(document, action, frame, skins))
}

/// Saves both pictures and their difference, and says where.
pub fn describe_miss(label: &str, expected: &RgbaImage, actual: &RgbaImage, difference: &Difference) -> String {
    let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(label.replace(|c: char| !c.is_alphanumeric(), "-"));
    for (ending, image) in [("old.png", expected), ("new.png", actual), ("diff.png", &difference.image)] {
        image.save(stem.with_extension(ending)).unwrap();
    }
    format!("{label}: {difference}; see {}", stem.with_extension("diff.png").display())
}

#[track_caller]
pub fn assert_same_picture(label: &str, expected: &RgbaImage, actual: &RgbaImage) {
    let difference = Difference::between(expected, actual, GREY);
    println!("{label}: {difference}");
    assert!(difference.painted_pixels > 0, "{label}: nothing is drawn");
    assert!(difference.is_match(), "{}", describe_miss(label, expected, actual, &difference));
}

/// Pauses a page's animations, which must all have played, where one of them has got to. Returns that time in seconds.
pub fn stop_by_clock(browser: &mut Browser, clock: &str) -> f64 {
    // A busy browser pauses each at a time of its own, so the others are put at the clock's.
    let script = format!(
        "{{ const all = document.getAnimations(), time = {clock}.currentTime;
            const idle = all.filter((each) => each.playState !== 'running' && each.playState !== 'finished');
            for (const each of all) each.pause(), each.currentTime = time;
            [idle.length, time / 1000] }}"
    );
    let answer = browser.evaluate(&script).unwrap();
    assert_eq!(answer[0], 0, "some animations do not play");
    answer[1].as_f64().unwrap()
}

/// A file of an npm package that `tests/package.json` lists.
pub fn npm_file(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("node_modules").join(path);
    assert!(path.exists(), "{} is missing; run `npm ci` in tests/", path.display());
    path
}

/// Serves files on loopback until the tests end, and returns the address. `locate` finds a path's file.
pub fn serve_files(locate: impl Fn(&str) -> PathBuf + Send + Sync + 'static) -> String {
    let server = Server::start(0, move |request| match std::fs::read(locate(&request.path[1..])) {
        Ok(bytes) => Response::file(&request.path, bytes),
        Err(error) => Response::refusal(404, &error.to_string()),
    });
    Box::leak(Box::new(server.unwrap())).url()
}

//! The package contract, and what an export does to its folder.

use std::fs;
use std::sync::Arc;

use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Browser, Prepared, Progress, export_document, file_url, gzipped_len};
use moorea_exporters::{ExportError, ExportOptions, Module, Target};
use serde_json::json;

use crate::fixture::showcase;
use crate::harness::*;

const RUNTIME_BUDGET_BYTES: usize = 8000;
/// What masks, buttons or live text may add to it.
const MODULE_BUDGET_BYTES: usize = 2500;

#[test]
fn the_runtime_with_one_renderer_keeps_to_its_budget() {
    for &module in Module::ALL {
        let mut options = options(&[]);
        options.module = module;
        let prepared = Prepared::new(&Document::default(), "empty", &options, &Progress::default()).unwrap();
        for target in RUNTIME_TARGETS {
            let bytes = gzipped_len(&prepared.package(target, &Progress::default()).unwrap().files["moorea.js"]);
            println!("{target} {module}: {bytes} bytes gzipped");
            assert!(bytes <= RUNTIME_BUDGET_BYTES, "{target} as {module} is {bytes} bytes gzipped");
        }
    }
}

#[test]
fn each_optional_module_keeps_to_its_budget() {
    let mut lettered = crate::live_text::lettered(None);
    lettered.root_mut().layers.iter_mut().for_each(|layer| Arc::make_mut(layer).mask = None);
    let buttons = crate::campaign::document_of(&crate::campaign::banner());
    let movies = [Document::default(), crate::masks::masked_squares(), buttons, lettered];
    let prepared = movies.map(|document| prepare(&document, |_| {}));
    for target in RUNTIME_TARGETS.into_iter().chain([Target::Auto, Target::Hilo, Target::Pixi]) {
        let [alone, with_modules @ ..] = prepared
            .each_ref()
            .map(|prepared| gzipped_len(&prepared.package(target, &Progress::default()).unwrap().files["moorea.js"]));
        let added = with_modules.map(|bytes| bytes - alone);
        println!("{target}: {alone} bytes gzipped; masks, buttons and live text add {added:?}");
        if RUNTIME_TARGETS.contains(&target) {
            assert!(added.iter().all(|bytes| (1..=MODULE_BUDGET_BYTES).contains(bytes)), "{target}: {added:?}");
        }
    }
}

#[test]
fn a_page_plays_by_itself_from_disk_and_asks_only_for_its_own_files() {
    let export = Export::new(&showcase(), &options(&RUNTIME_TARGETS));
    let mut browser = Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        browser.open(&export.page(target)).unwrap();
        browser.wait_for("window.demo?.player.action === 'main' && demo.player.frame > 3").unwrap();
        let choose = "const menu = document.querySelector('#action'); menu.value = 'once'; menu.dispatchEvent(new Event('change'))";
        browser.evaluate(choose).unwrap();
        browser.wait_for("demo.player.action === 'once' && demo.player.frame === 12").unwrap();
        let folder = file_url(&export.file(target, ""));
        assert_eq!(browser.requests().iter().filter(|url| url.starts_with(&folder)).count(), 4);
        assert_eq!((browser.requests().len(), browser.errors()), (4, &[][..]), "{:?}", browser.requests());
    }
}

#[test]
fn a_project_with_nothing_in_it_still_opens() {
    let export = Export::new(&Document::default(), &options(&[Target::Auto]));
    let picture = export.open(Target::Auto, "").screenshot_stage().unwrap();
    assert_eq!(picture.dimensions(), (550, 400));
    assert!(picture.pixels().all(|pixel| pixel.0[..3] == GREY));
}

#[test]
fn hostile_names_stay_text() {
    let names = [
        "</script><img src=x onerror=alert(1)>",
        "a\"b'c\\`${x}",
        "../x",
        "走路 &amp;\u{2028}",
        "1 up",
        "__proto__",
        "{{scripts}}",
    ];
    let mut document = showcase();
    let template = document.root().actions[0].clone();
    document.root_mut().actions.clear();
    for (index, name) in names.into_iter().enumerate() {
        let mut action = (*template).clone();
        (action.id, action.name) = (document.new_id(), name.into());
        document.root_mut().actions.push(Arc::new(action));
        Arc::make_mut(&mut document.root_mut().layers[index]).name = name.into();
    }
    let mut browser = Browser::launch().unwrap();
    for name in names {
        let folder = tempfile::tempdir().unwrap();
        let mut options = options(&[Target::Dom]);
        options.actions = vec![name.into()];
        export_document(&document, name, &options, folder.path(), &Progress::default()).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        let page = file_url(&folder.path().join("dom/index.html"));
        browser.open_frame(&page, name, 4.0).unwrap();
        let script = "[document.querySelector('h1').firstChild.data, demo.player.action, document.images.length,
            demo.player.getTransform(demo.player.action).world.length]";
        assert_eq!(browser.evaluate(script).unwrap(), json!([name, name, 0, 6]));
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_and_the_report_counts_them() {
    let [first, second] = [(); 2].map(|()| Export::new(&showcase(), &options(&[Target::Auto])));
    let mut bytes = 0;
    for name in ["index.html", "README.md", "moorea.js", "moorea.d.ts", "movie.js", "atlas.js"] {
        let contents = fs::read(first.file(Target::Auto, name)).unwrap();
        assert_eq!(contents, fs::read(second.file(Target::Auto, name)).unwrap(), "{name}");
        bytes += contents.len();
    }
    assert_eq!(first.report.packages[0].bytes, bytes);
}

#[test]
fn a_cancelled_or_refused_export_leaves_the_previous_one() {
    let export = Export::new(&showcase(), &options(&[Target::Canvas]));
    let before = fs::read(export.file(Target::Canvas, "movie.js")).unwrap();
    let attempt = |change: fn(&mut ExportOptions, &Progress)| {
        let (mut options, progress) = (options(&[Target::Canvas]), Progress::default());
        change(&mut options, &progress);
        export_document(&Document::default(), "other", &options, export.folder.path(), &progress).unwrap_err()
    };
    assert!(matches!(attempt(|_, progress| progress.cancel()), ExportError::Cancelled));
    assert_eq!(
        attempt(|options, _| options.actions = vec!["run".into()]).to_string(),
        "the project has no action \"run\""
    );
    assert_eq!(attempt(|options, _| options.skins = vec!["day".into()]).to_string(), "the project has no skin \"day\"");
    assert_eq!(
        attempt(|options, _| options.scale = f64::NAN).to_string(),
        "the scale is NaN; it must be from 0.01 to 8"
    );
    assert_eq!(fs::read(export.file(Target::Canvas, "movie.js")).unwrap(), before);
}

#[test]
fn an_export_reports_progress_and_can_be_cancelled_half_way() {
    let mut document = showcase();
    // Long enough that the export is still at work when it is cancelled.
    document.root_mut().actions.iter_mut().for_each(|action| std::sync::Arc::make_mut(action).length = 20_000);
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    let outcome = std::thread::scope(|scope| {
        let export =
            scope.spawn(|| export_document(&document, "sample", &options(&Target::FIVE), folder.path(), &progress));
        let mut seen = 0.0;
        while seen == 0.0 && !export.is_finished() {
            seen = progress.fraction();
            std::thread::yield_now();
        }
        assert!(!progress.step().is_empty() && (seen..1.0).contains(&progress.fraction()));
        progress.cancel();
        export.join().unwrap()
    });
    assert!(matches!(outcome, Err(ExportError::Cancelled)));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_page_shrinks_a_stage_that_is_taller_than_the_window() {
    let mut document = showcase();
    (document.stage.width, document.stage.height) = (1000, 2000);
    let (export, mut browser) = (Export::new(&document, &options(&[Target::Dom])), Browser::launch().unwrap());
    browser.open(&export.page(Target::Dom)).unwrap();
    browser.wait_for("document.querySelector('#stage[data-ready]')").unwrap();
    let seen = "{ const { left, right, bottom, width, height } = stage.getBoundingClientRect();
        [bottom <= innerHeight, height > innerHeight - 120, Math.abs(left + right - innerWidth) < 2, Math.round(100 * height / width)] }";
    assert_eq!(browser.evaluate(seen).unwrap(), json!([true, true, true, 200]));
}

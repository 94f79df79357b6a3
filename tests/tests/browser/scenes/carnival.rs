//! The carnival sample, as it is exported with no option and previewed.

use glam::{DVec2, dvec2};
use moorea_engine::Project;
use moorea_engine::unstable::Document;
use moorea_exporters::unstable::{Browser, Preview, Verifier};
use moorea_exporters::{ExportOptions, Target};
use moorea_samples::CARNIVAL;
use serde_json::json;

use super::{SLOW_MILLIS, camera_of, drag, number, run};
use crate::campaign::{click, mouse};
use crate::harness::*;

pub fn carnival() -> Document {
    Project::from_files(CARNIVAL.file, CARNIVAL.files).unwrap().document().clone()
}

fn point(browser: &mut Browser, script: &str) -> DVec2 {
    DVec2::from(serde_json::from_value::<[f64; 2]>(run(browser, script)).unwrap())
}

#[test]
fn it_is_the_same_on_all_five_targets() {
    let mut options = ExportOptions::default();
    options.ruffle = Some(npm_file("@ruffle-rs/ruffle"));
    let mut verifier = Verifier::start(&carnival(), "carnival", &options).unwrap();
    for target in Target::FIVE {
        for frame in [0.0, 44.0] {
            let seen = verifier.compare(target, Some("open"), frame).unwrap();
            assert_same_picture(&format!("carnival {target} {frame}"), &seen.expected, &seen.actual);
        }
    }
}

#[test]
fn its_page_fits_the_window_and_scrolls_and_its_shops_answer_a_click() {
    let (export, browser) = (Export::new(&carnival(), &options(&[Target::Canvas])), &mut Browser::launch().unwrap());
    // The stage then has half its size.
    let window = json!({ "width": 375, "height": 900, "deviceScaleFactor": 2, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", window).unwrap();
    browser.open(&export.page(Target::Canvas)).unwrap();
    browser.wait_for("document.querySelector('#stage[data-ready]')").unwrap();
    run(browser, "toggle.click(); window.heard = []; void demo.player.on('button', ({ label }) => heard.push(label))");
    let size = "[document.documentElement.scrollHeight, demo.player.movie.buttons.length > 100]";
    assert_eq!(run(browser, size), json!([900, true]));

    drag(browser, dvec2(100.0, 200.0), dvec2(300.0, 700.0), SLOW_MILLIS);
    assert_eq!(camera_of(browser), [-400.0, -1000.0, 1.0]);
    // The middle of the shop that stands at (0, -889).
    let shop = point(browser, "(({ x, y }) => [x, y])(stage.getBoundingClientRect())") + dvec2(200.0, 25.0);
    let repaired = number(browser, "demo.stage.counters.tilesRepaired");
    mouse(browser, "Moved", shop, "none");
    browser.wait_for(&format!("demo.stage.counters.tilesRepaired > {repaired}")).unwrap();
    click(browser, shop);
    assert_eq!((run(browser, "heard"), browser.errors().len()), (json!(["Tea house"]), 0));
}

#[test]
fn the_preview_shows_counters_and_scrolls_its_cells_together() {
    let (preview, browser) = (Preview::start(0).unwrap(), &mut Browser::launch().unwrap());
    preview.show(&super::fixture::town(super::Shot::START), "town", &options(&[]));
    browser.open(&preview.url()).unwrap();
    let counters = |cell: &str| format!("document.querySelector('#{cell} .counters')?.innerText");
    browser.wait_for(&format!("/^\\d+ draws, \\d+ off screen\\nTiles: [1-9]/.test({})", counters("canvas"))).unwrap();
    for cell in ["dom", "webgl"] {
        browser.wait_for(&format!("/^[1-9]\\d* draws, [1-9]\\d* off screen$/.test({})", counters(cell))).unwrap();
    }
    run(browser, "toggle.click()");
    let before = run(browser, &counters("dom"));
    let corner =
        point(browser, "(({ x, y }) => [x, y])(document.querySelector('#canvas iframe').getBoundingClientRect())");
    drag(browser, corner + 250.0, corner + 50.0, SLOW_MILLIS);
    browser.wait_for("document.querySelector('#dom iframe').contentWindow.demo.stage.camera.x === 200").unwrap();
    browser.wait_for(&format!("{} !== {before}", counters("dom"))).unwrap();
    click(browser, corner + super::fixture::MENU);
    browser.wait_for("/Canvas.*button menu/.test(events.textContent)").unwrap();
}

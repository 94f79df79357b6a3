//! As single files, on a package's own page, and under `verify`.

use std::fs;

use image::imageops;
use moorea_exporters::Target;
use moorea_exporters::unstable::{Verifier, file_url};

use super::*;
use crate::campaign::with_pages;
use crate::harness::*;

fn single_file(target: Target) -> (Export, String) {
    let mut options = options(&[target]);
    options.actions = ["intro", "loop"].map(String::from).into();
    (options.single_file, options.fit, options.palette) = (true, true, true);
    let export = Export::new(&shop(), &options);
    let page = fs::read_to_string(export.file(target, "index.html")).unwrap();
    (export, page)
}

fn resize(browser: &mut Browser, width: u32) {
    let window = json!({ "width": width, "height": 500, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", window).unwrap();
}

fn click(browser: &mut Browser, at: [u32; 2]) {
    ["mouseMoved", "mousePressed", "mouseReleased"].into_iter().for_each(|kind| mouse(browser, kind, at));
}

#[test]
fn a_single_css_file_is_filled_in_fits_masks_and_links_with_javascript_off() {
    let (export, page) = single_file(Target::Css);
    assert_eq!(page.matches(">Sale 80<").count(), 1);
    fs::write(export.file(Target::Css, "index.html"), page.replace(">Sale 80<", ">&lt;9 元<")).unwrap();
    fs::write(export.file(Target::Css, "thanks.html"), "<title>Thanks</title>").unwrap();
    let browser = &mut Browser::launch().unwrap();
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true })).unwrap();
    resize(browser, 360);
    browser.open(&export.page(Target::Css)).unwrap();
    // Half a second is the intro and half of the loop.
    let hold = "{ const movie = stage.firstElementChild, classes = movie.className;
        movie.className = ''; movie.getAnimations(); movie.className = classes;
        for (const each of document.getAnimations()) { each.pause(); each.currentTime = 500.005; } }";
    browser.evaluate(hold).unwrap();
    mouse(browser, "mouseMoved", ON_BUTTON);
    let has_settled =
        "document.querySelector('a:hover') && document.getAnimations().every((it) => it.playState != 'running')";
    browser.wait_for(has_settled).unwrap();
    let [expected, actual] = [state_picture(&shop(), false, 6.0), browser.screenshot_stage().unwrap()]
        .map(|picture| imageops::crop_imm(&picture, 0, 80, 360, 120).to_image());
    assert_same_picture("single css hovered, below its text", &expected, &actual);
    assert_eq!(browser.requests().len(), 1, "{:?}", browser.requests());

    resize(browser, 720);
    let seen = "[stage.offsetWidth, stage.offsetHeight, document.querySelector('[data-text=title]').textContent]";
    assert_eq!(browser.evaluate(seen).unwrap(), json!([720, 400, "<9 元"]));
    click(browser, ON_BUTTON.map(|at| 2 * at));
    // The page may be replaced in the middle of a question.
    let arrived = "document.title === 'Thanks'";
    browser.wait_for(arrived).or_else(|_| browser.wait_for(arrived)).unwrap();
}

#[test]
fn a_runtimes_single_file_hands_its_player_to_the_page_around_it() {
    let mut untitled = shop_json();
    untitled["layers"][1]["setup"]["alpha"] = 0.into();
    let expected = engine_picture(&open(&untitled), "loop", 6.0, &[]);
    let listener = "<script>addEventListener('mooreaready', ({ target, detail: { player } }) => {
        player.setText('title', '').on('button', ({ label, preventDefault }) => {
            preventDefault();
            window.heard = [target.id, label];
        });
    })</script>";
    let browser = &mut Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        let (export, page) = single_file(target);
        let host = export.file(target, "host.html");
        fs::write(&host, page.replacen("</head>", &format!("{listener}</head>"), 1)).unwrap();
        browser.open_frame(&file_url(&host), "loop", 6.0).unwrap();
        assert_same_picture(&format!("single {target} untitled"), &expected, &browser.screenshot_stage().unwrap());
        click(browser, ON_BUTTON);
        browser.wait_for("window.heard").unwrap();
        assert_eq!(browser.evaluate("heard").unwrap(), json!(["stage", LABEL]));
        assert_eq!((browser.requests().len(), browser.errors()), (1, &[][..]), "{:?}", browser.requests());
    }
}

#[test]
fn a_packages_own_page_shows_a_buttons_state_while_it_is_paused() {
    let (document, browser) = (shop(), &mut Browser::launch().unwrap());
    for target in [Target::Canvas, Target::Hilo, Target::Pixi] {
        let (_export, pages) = with_pages(&document, target);
        browser.open(&pages[0]).unwrap();
        browser.wait_for("document.querySelector('#stage[data-ready]')").unwrap();
        // As a still page, it has the stage in its corner.
        browser.evaluate("document.body.classList.add('still'); demo.show('loop', 6)").unwrap();
        mouse(browser, "mouseMoved", ON_BUTTON);
        assert_comes_to_show(browser, &format!("paused {target}"), &state_picture(&document, false, 6.0));
        mouse(browser, "mouseMoved", [5, 5]);
    }
}

#[test]
fn verifying_sets_live_text_aside_and_says_so() {
    let mut project = shop_json();
    project["texture"]["title"]["art"]["text"] = "Other words".into();
    let mut verifier = Verifier::start(&open(&project), "shop", &options(&[])).unwrap();
    assert!(verifier.notes().iter().any(|note| note.to_string().ends_with("as ordinary text: \"title\"")));
    let comparison = verifier.compare(Target::Css, Some("loop"), 3.0).unwrap();
    assert_same_picture("verified live text", &comparison.expected, &comparison.actual);
}

#[test]
fn verifying_the_end_of_a_loop_compares_its_first_frame() {
    let mut verifier = Verifier::start(&open(&shop_json()), "shop", &options(&[])).unwrap();
    let [start, late, end] = [0.0, 11.0, 12.0].map(|frame| verifier.compare(Target::Css, Some("loop"), frame).unwrap());
    assert!(end.expected == start.expected && end.expected != late.expected);
    assert_same_picture("the end of a loop", &end.expected, &end.actual);
}

#[test]
fn the_css_report_names_live_text_that_a_template_will_not_find() {
    let mut project = shop_json();
    let mesh = json!({ "type": "mesh", "texture": "title", "uvs": [0, 0, 1, 0, 0, 1], "vertices": [0, 0, 200, 0, 0, 40],
        "triangles": [0, 1, 2] });
    project["layers"] = json!([
        { "id": 1, "name": "bent", "live": true, "image": "it", "displays": { "it": mesh } },
        { "id": 2, "name": "faded", "live": true, "image": "title", "setup": { "alpha": 0 } },
        { "id": 3, "name": "plain", "live": true, "image": "title" },
    ]);
    let export = Export::new(&open(&project), &options(&[Target::Css]));
    let lacking = |layer| {
        format!("css: layer {layer:?} is live text, but the page has no text for it, since it is a mesh or never shows")
    };
    assert_eq!(Vec::from_iter(export.report.warnings()), ["bent", "faded"].map(lacking));
    assert_eq!(
        Vec::from_iter(export.report.information()),
        ["css: layer \"plain\" is live text, so the viewer's fonts apply"]
    );
}

//! Masks in the baked movie and the browser runtime, held square by square to the CPU renderer.

mod css;
mod fixture;
mod module;

use std::sync::Arc;

use glam::{DAffine2, dvec2};
use image::{Rgba, RgbaImage, imageops};
use moorea_engine::unstable::{Document, Geometry, Shown};
use moorea_engine::{CpuRenderer, DrawList, Renderer};
use moorea_exporters::unstable::{Browser, TOLERANCE_PIXELS};
use moorea_exporters::{Module, Target};
use serde_json::json;

use crate::engines::export_with_engine;
use crate::harness::*;
pub use fixture::masked_squares;
use fixture::{CASES, COLUMNS, SQUARE_SIDE, texture};

/// Frames of `main`, and what is worn.
const MOMENTS: [(f64, &[&str]); 5] =
    [(0.0, &[]), (6.0, &["ringed"]), (13.5, &["bare"]), (18.0, &[]), (23.0, &["ringed"])];

/// One at a time, so that eleven right squares cannot hide a wrong one.
#[track_caller]
fn assert_same_squares(label: &str, expected: &RgbaImage, actual: &RgbaImage) {
    assert_eq!(expected.dimensions(), actual.dimensions(), "{label}");
    let side = expected.width() / COLUMNS;
    for (index, (name, _)) in (0..).zip(CASES) {
        let (x, y) = (index % COLUMNS * side, index / COLUMNS * side);
        let [expected, actual] = [expected, actual].map(|all| imageops::crop_imm(all, x, y, side, side).to_image());
        assert_same_picture(&format!("masks {label} {name}"), &expected, &actual);
    }
}

#[track_caller]
fn assert_shows(browser: &mut Browser, label: &str, script: &str, expected: &RgbaImage) {
    browser.evaluate(script).unwrap();
    browser.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))").unwrap();
    assert_same_squares(label, expected, &browser.screenshot_stage().unwrap());
    assert_eq!(browser.errors(), &[] as &[String]);
}

const REPLACE_SPOT: &str = "
    const stripes = Object.assign(document.createElement('canvas'), { width: 80, height: 80 });
    for (let y = 4; y < 76; y += 20) stripes.getContext('2d').fillRect(4, y, 72, 12);
    demo.player.setImage('spot', stripes)";

/// The project as [`REPLACE_SPOT`] makes it look.
fn with_spot_replaced() -> Document {
    let mut document = masked_squares();
    let is_painted = |x, y| (4..76).contains(&x) && (4..76).contains(&y) && (y - 4) % 20 < 12;
    let pixels = RgbaImage::from_fn(80, 80, |x, y| Rgba([0, 0, 0, if is_painted(x, y) { 255 } else { 0 }]));
    let stripes = document.add_texture(texture("stripes", pixels));
    let spot = document.root_mut().layers.iter_mut().find(|layer| layer.name == "spot").unwrap();
    Arc::make_mut(spot).setup.image = Some(Shown::Texture(stripes));
    document
}

/// One page goes through every moment, so that nothing which a renderer keeps may go stale.
fn check_page(browser: &mut Browser, page: &str, label: &str) {
    let document = masked_squares();
    browser.open_frame(page, "main", 0.0).unwrap();
    for (frame, skins) in MOMENTS {
        let script = format!("demo.setSkins({}); demo.show('main', {frame})", json!(skins));
        assert_shows(browser, &format!("{label} {frame}"), &script, &engine_picture(&document, "main", frame, skins));
    }
    let script = format!("{REPLACE_SPOT}; demo.setSkins([]); demo.show('main', 10)");
    assert_shows(
        browser,
        &format!("{label} replaced"),
        &script,
        &engine_picture(&with_spot_replaced(), "main", 10.0, &[]),
    );
}

#[test]
fn as_exported_masks_are_the_editors() {
    let (document, mut list) = (masked_squares(), DrawList::default());
    let view = prepare(&document, |_| {}).exported_view().unwrap();
    for (frame, skins) in MOMENTS {
        view.draw(Some("main"), frame, skins, &mut list);
        let expected = engine_picture(&document, "main", frame, skins);
        assert_same_squares(&format!("as exported {frame}"), &expected, &render(&document, &list));
    }
}

#[test]
fn a_mask_that_is_never_drawn_is_baked_as_closely_as_any_layer() {
    let (document, mut list) = (masked_squares(), DrawList::default());
    let view = prepare(&document, |_| {}).exported_view().unwrap();
    let mesh_points = |list: &DrawList| -> Vec<_> {
        let meshes = list.masks().filter(|mask| matches!(mask.draw().geometry, Geometry::Mesh { .. }));
        meshes.flat_map(|mask| mask.points()).collect()
    };
    for frame in (0..48).map(|half| f64::from(half) / 2.0) {
        view.draw(Some("main"), frame, &[""; 0], &mut list);
        let (baked, exact) = (mesh_points(&list), mesh_points(&engine_list(&document, "main", frame, &[])));
        assert_eq!((baked.len(), exact.len()), (10, 10));
        assert!(baked.iter().zip(exact).all(|(a, b)| a.distance(b) <= TOLERANCE_PIXELS), "frame {frame}");
    }
}

#[test]
fn each_renderer_draws_masks_from_disk() {
    let export = Export::new(&masked_squares(), &options(&RUNTIME_TARGETS));
    let mut browser = Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        check_page(&mut browser, &export.page(target), target.name());
        let fade =
            "demo.player.setImage('spot', null).play('left').play('right', { fade: 0.5 }); demo.stage.tick(0.25)";
        let expected = engine_picture(&masked_squares(), "between", 0.25 * masked_squares().fps(), &[]);
        assert_shows(&mut browser, &format!("{target} fading"), fade, &expected);
    }
}

#[test]
fn hilo_draws_masks_under_each_of_its_renderers() {
    let export = export_with_engine(&masked_squares(), Target::Hilo, Module::Standalone);
    let mut browser = Browser::launch().unwrap();
    for renderer in ["canvas", "dom", "webgl"] {
        let page = format!("{}?renderer={renderer}", export.page(Target::Hilo));
        check_page(&mut browser, &page, &format!("hilo {renderer}"));
    }
}

#[test]
fn pixi_draws_masks_and_the_report_says_how() {
    let export = export_with_engine(&masked_squares(), Target::Pixi, Module::Standalone);
    let mut browser = Browser::launch().unwrap();
    check_page(&mut browser, &export.page(Target::Pixi), "pixi");
    let lines: Vec<String> = export.report.information().collect();
    assert!(lines.iter().any(|line| line.starts_with("pixi: layer \"spot\" is a mask;")), "{lines:?}");

    // A run is as sharp as the rest, wherever its container is and however large.
    let script = "demo.player.setImage('spot', null).x = -480;
        demo.app.renderer.resize(960, 720);
        Object.assign(demo.container, { scale: 2, x: 960 });
        document.querySelector('#stage').style.cssText = 'width: 960px; height: 720px';
        demo.show('main', 10)";
    let expected = placed_picture(10.0, DAffine2::from_scale(dvec2(2.0, 2.0)), [960, 720]);
    assert_shows(&mut browser, "pixi doubled", script, &expected);
}

fn placed_picture(frame: f64, placement: DAffine2, [width, height]: [u32; 2]) -> RgbaImage {
    let document = masked_squares();
    let mut view = document.stage.view();
    (view.width, view.height, view.background) = (width, height, Some(GREY));
    view.transform = placement.to_cols_array();
    CpuRenderer::default().render(&engine_list(&document, "main", frame, &[]), &view).unwrap().into_rgba()
}

#[test]
fn two_players_keep_their_own_masks_on_a_fitted_dense_stage() {
    // The stage is two movies wide, each 1.5 device pixels to the pixel, between two bars of 30.
    let scale = DAffine2::from_scale(dvec2(1.5, 1.5));
    let (width, height) = (COLUMNS * SQUARE_SIDE * 3 / 2, 3 * SQUARE_SIDE * 3 / 2);
    let expected = [3.0, 21.0].map(|frame| placed_picture(frame, scale, [width, height]));
    let script = "document.body.innerHTML = '<div id=stage style=\"width: 720px; height: 300px\"></div>';
        const stage = new demo.runtime.Stage(document.body.firstChild, { width: 960, fit: 'contain', autoTick: false });
        stage.add(demo.player.movie).seek(3);
        stage.add(demo.player.movie).seek(21).x = 480;
        stage.tick(0)";
    let export = Export::new(&masked_squares(), &options(&RUNTIME_TARGETS));
    let mut browser = Browser::launch().unwrap();
    let screen = json!({ "width": 800, "height": 600, "deviceScaleFactor": 2, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", screen).unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 0.0).unwrap();
        browser.evaluate(script).unwrap();
        let both = browser.screenshot_stage().unwrap();
        for (index, expected) in (0..).zip(&expected) {
            let actual = imageops::crop_imm(&both, index * width, 30, width, height).to_image();
            assert_same_squares(&format!("{target} player {index}"), expected, &actual);
        }
    }
}

#[test]
fn webgl_masks_outlive_a_lost_context_and_a_new_size() {
    let export = Export::new(&masked_squares(), &options(&[Target::WebGl]));
    let mut browser = export.open(Target::WebGl, "main");
    let script = "(async () => {
        const { element } = demo.stage.renderer, loser = element.getContext('webgl').getExtension('WEBGL_lose_context');
        const next = (type) => new Promise((done) => element.addEventListener(type, () => setTimeout(done)));
        loser.loseContext();
        await next('webglcontextlost');
        demo.show('main', 5);
        loser.restoreContext();
        await next('webglcontextrestored');
        demo.show('main', 10);
    })()";
    assert_shows(&mut browser, "restored", script, &engine_picture(&masked_squares(), "main", 10.0, &[]));

    let screen = json!({ "width": 800, "height": 700, "deviceScaleFactor": 2, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", screen).unwrap();
    let expected = placed_picture(10.0, DAffine2::from_scale(dvec2(2.0, 2.0)), [960, 720]);
    assert_shows(&mut browser, "resized", "demo.show('main', 10)", &expected);
    assert_eq!(browser.evaluate("demo.stage.renderer.element.getContext('webgl').getError()").unwrap(), 0);
}

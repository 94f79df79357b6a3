//! Each target shows what the editor shows.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{Document, Picture, Texture};
use moorea_engine::{Blend, CpuRenderer, Renderer};
use moorea_exporters::unstable::{Browser, Difference};
use moorea_exporters::{PictureFormat, Target};
use serde_json::json;

use crate::fixture::{LENGTH, OUTFITS, showcase, tiled_floor};
use crate::harness::*;

fn shows_the_editors_picture(target: Target) {
    let document = showcase();
    let export = Export::new(&document, &options(&[target]));
    let mut browser = Browser::launch().unwrap();
    for (action, frame) in [("main", 0), ("main", 10), ("main", LENGTH - 1), ("once", 6)] {
        browser.open_frame(&export.page(target), action, frame.into()).unwrap();
        let expected = engine_picture(&document, action, frame.into(), &[]);
        assert_same_picture(&format!("{target} {action} {frame}"), &expected, &browser.screenshot_stage().unwrap());
    }

    // Played, not sought: whatever a renderer keeps from frame to frame must not go stale.
    browser.evaluate("demo.player.play('main')").unwrap();
    for (step, skins) in (1..).zip(OUTFITS.iter().cycle().take(6)) {
        let script =
            format!("demo.player.setSkins({}); for (let i = 0; i < 13; i++) demo.stage.tick(1 / 60)", json!(skins));
        browser.evaluate(&script).unwrap();
        let frame = f64::from(step) * 13.0 / 60.0 * document.fps() % f64::from(LENGTH);
        let expected = engine_picture(&document, "main", frame, skins);
        assert_same_picture(&format!("{target} played {step}"), &expected, &browser.screenshot_stage().unwrap());
    }
}

#[test]
fn dom_shows_the_editors_picture() {
    shows_the_editors_picture(Target::Dom);
}

#[test]
fn canvas_shows_the_editors_picture() {
    shows_the_editors_picture(Target::Canvas);
}

#[test]
fn webgl_shows_the_editors_picture() {
    shows_the_editors_picture(Target::WebGl);
}

#[test]
fn the_next_frame_is_not_taken_for_the_same_picture() {
    let [now, next] = [10.0, 11.0].map(|frame| engine_picture(&showcase(), "main", frame, &[]));
    assert!(!Difference::between(&now, &next, GREY).is_match());
}

#[test]
fn webp_pages_and_exported_skins_show_too() {
    let mut options = options(&[Target::Auto]);
    (options.picture_format, options.skins) = (PictureFormat::WebP, vec!["armed".into()]);
    let export = Export::new(&showcase(), &options);
    let actual = export.open(Target::Auto, "main").screenshot_stage().unwrap();
    assert_same_picture("webp", &engine_picture(&showcase(), "main", 0.0, &["armed"]), &actual);
}

#[test]
fn webgl_draws_again_after_its_context_is_lost() {
    let export = Export::new(&showcase(), &options(&[Target::WebGl]));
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
    browser.evaluate(script).unwrap();
    assert_same_picture(
        "restored",
        &engine_picture(&showcase(), "main", 10.0, &[]),
        &browser.screenshot_stage().unwrap(),
    );
}

#[test]
fn auto_falls_back_to_canvas_without_webgl() {
    let export = Export::new(&showcase(), &options(&[Target::Auto]));
    let mut browser = export.open(Target::Auto, "main");
    let has_context = |kind: &str| format!("!!demo.stage.renderer.element.getContext('{kind}')");
    assert_eq!(browser.evaluate(&has_context("webgl")).unwrap(), true);

    let source = "{ const { prototype } = HTMLCanvasElement, { getContext } = prototype;
        prototype.getContext = function (kind) { return kind === '2d' ? getContext.call(this, kind) : null; } }";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })).unwrap();
    browser.open_frame(&export.page(Target::Auto), "main", 3.0).unwrap();
    assert_eq!(browser.evaluate(&has_context("2d")).unwrap(), true);
    assert_same_picture(
        "fallback",
        &engine_picture(&showcase(), "main", 3.0, &[]),
        &browser.screenshot_stage().unwrap(),
    );
}

#[test]
fn a_dense_screen_gets_the_same_picture_with_more_pixels() {
    let document = showcase();
    let export = Export::new(&document, &options(&RUNTIME_TARGETS));
    let mut view = document.stage.view();
    (view.width, view.height, view.background) = (view.width * 2, view.height * 2, Some(GREY));
    view.transform = view.transform.map(|term| term * 2.0);
    let expected =
        CpuRenderer::default().render(&engine_list(&document, "main", 17.0, &[]), &view).unwrap().into_rgba();
    let mut browser = Browser::launch().unwrap();
    let screen = json!({ "width": 800, "height": 600, "deviceScaleFactor": 2, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", screen).unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 17.0).unwrap();
        assert_same_picture(&format!("{target} dense"), &expected, &browser.screenshot_stage().unwrap());
    }
}

/// Compares the last frame of each action on each renderer.
fn check_last_frames(label: &str, document: &Document) {
    let export = Export::new(document, &options(&RUNTIME_TARGETS));
    let mut browser = Browser::launch().unwrap();
    for action in &document.root().actions {
        let frame = f64::from(action.frame_count() - 1);
        let expected = engine_picture(document, &action.name, frame, &[]);
        for target in RUNTIME_TARGETS {
            browser.open_frame(&export.page(target), &action.name, frame).unwrap();
            let label = format!("{label} {target} {}", action.name);
            assert_same_picture(&label, &expected, &browser.screenshot_stage().unwrap());
        }
    }
}

#[test]
fn tiles_on_several_pages_meet() {
    let floor = tiled_floor();
    assert_eq!(prepare(&floor, |_| {}).page_files.len(), 2);
    check_last_frames("floor", &floor);
}

#[test]
fn a_stage_with_no_background_is_transparent() {
    let (document, mut options) = (showcase(), options(&RUNTIME_TARGETS));
    options.background = None;
    let export = Export::new(&document, &options);
    let list = engine_list(&document, "main", 15.0, &[]);
    let drawn = CpuRenderer::default().render(&list, &document.stage.view()).unwrap().into_rgba();
    let mut expected = RgbaImage::from_pixel(drawn.width(), drawn.height(), Rgba([128, 128, 128, 255]));
    image::imageops::overlay(&mut expected, &drawn, 0, 0);
    let mut browser = Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 15.0).unwrap();
        browser.evaluate("document.body.style.background = '#808080'").unwrap();
        assert_same_picture(&format!("{target} transparent"), &expected, &browser.screenshot_stage().unwrap());
    }
}

/// Gives every layer that shows the green picture at frame 13 a magenta one.
pub const REPLACE_GREEN: &str = "
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 28 });
    Object.assign(canvas.getContext('2d'), { fillStyle: '#f0f' }).fillRect(8, 4, 48, 20);
    for (const layer of ['elbow', 'front', 'tail']) demo.player.setImage(layer, canvas)";

/// The showcase as [`REPLACE_GREEN`] makes it look.
pub fn with_green_replaced() -> Document {
    let mut document = showcase();
    let is_painted = |x, y| (8..56).contains(&x) && (4..24).contains(&y);
    let pixels = RgbaImage::from_fn(64, 28, |x, y| Rgba([255, 0, 255, if is_painted(x, y) { 255 } else { 0 }]));
    let magenta = Texture::whole("green", Arc::new(Picture::from_pixels("magenta.png", pixels).unwrap()));
    document.set_texture(document.texture_named("green").unwrap(), magenta);
    document
}

#[test]
fn a_replaced_image_shows_on_quads_and_meshes() {
    let export = Export::new(&showcase(), &options(&RUNTIME_TARGETS));
    let expected = engine_picture(&with_green_replaced(), "main", 13.0, &[]);
    let script = &format!("{REPLACE_GREEN}; demo.stage.tick(0); new Promise((done) => setTimeout(done, 100))");
    let mut browser = Browser::launch().unwrap();
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 13.0).unwrap();
        browser.evaluate(script).unwrap();
        assert_same_picture(&format!("{target} replaced"), &expected, &browser.screenshot_stage().unwrap());
    }
}

#[test]
fn a_fold_blends_twice_in_every_mode() {
    let mut browser = Browser::launch().unwrap();
    for &blend in Blend::ALL {
        let mut document = showcase();
        document.root_mut().layers.retain(|layer| layer.name == "cloth");
        let cloth = Arc::make_mut(&mut document.root_mut().layers[0]);
        (cloth.blend, cloth.setup.tint) = (blend, [1.0; 3]);
        let export = Export::new(&document, &options(&RUNTIME_TARGETS));
        let expected = engine_picture(&document, "main", 20.0, &[]);
        for target in RUNTIME_TARGETS {
            browser.open_frame(&export.page(target), "main", 20.0).unwrap();
            let label = format!("{target} fold {}", blend.name());
            assert_same_picture(&label, &expected, &browser.screenshot_stage().unwrap());
        }
    }
}

//! Each target shows what the editor shows.

use moorea_exporters::unstable::{Browser, Difference};
use moorea_exporters::{PictureFormat, Target};
use serde_json::json;

use crate::fixture::{LENGTH, OUTFITS, showcase};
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
    use moorea_engine::{CpuRenderer, Renderer};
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

//! What the camera shows on each renderer, and what it leaves out.

use moorea_engine::unstable::Document;
use moorea_engine::{CpuRenderer, Renderer};
use moorea_exporters::Target;
use moorea_exporters::unstable::Browser;
use serde_json::json;

use super::fixture::{PLOT_COUNT, town};
use super::{Shot, camera_of, number, run};
use crate::fixture::showcase;
use crate::harness::*;
use crate::live_text::lettered;
use crate::masks::masked_squares;

fn with_camera(document: &Document) -> Export {
    let mut options = options(&RUNTIME_TARGETS);
    options.camera = true;
    Export::new(document, &options)
}

const UNBOUNDED: &str = "demo.stage.camera.bounds = { left: -9000, top: -9000, right: 9000, bottom: 9000 }";

#[test]
fn it_moves_the_world_and_not_the_fixed_layers() {
    let (export, browser) =
        (Export::new(&town(Shot::START), &options(&RUNTIME_TARGETS)), &mut Browser::launch().unwrap());
    for target in RUNTIME_TARGETS {
        browser.open_frame(&export.page(target), "main", 13.0).unwrap();
        for shot in [Shot::START, Shot(333.0, 390.0, 1.0), Shot(410.0, 440.0, 1.5), Shot(-400.0, -300.0, 0.8)] {
            shot.take(browser);
            let expected = engine_picture(&town(shot), "main", 13.0, &[]);
            assert_same_picture(&format!("town {target} {shot:?}"), &expected, &browser.screenshot_stage().unwrap());
        }
    }
}

#[test]
fn meshes_blends_and_masks_are_right_under_it() {
    let browser = &mut Browser::launch().unwrap();
    for (name, document) in [("showcase", showcase()), ("masks", masked_squares())] {
        let export = with_camera(&document);
        for target in RUNTIME_TARGETS {
            browser.open_frame(&export.page(target), "main", 15.0).unwrap();
            run(browser, UNBOUNDED);
            for shot @ Shot(x, y, zoom) in [Shot(150.0, 130.0, 1.0), Shot(-40.0, 60.0, 1.5)] {
                shot.take(browser);
                let mut view = document.stage.view();
                view.background = Some(GREY);
                view.transform = [zoom, 0.0, 0.0, zoom, (view.transform[4] - x) * zoom, (view.transform[5] - y) * zoom];
                let expected =
                    CpuRenderer::default().render(&engine_list(&document, "main", 15.0, &[]), &view).unwrap();
                let actual = browser.screenshot_stage().unwrap();
                assert_same_picture(&format!("{name} {target} {shot:?}"), &expected.into_rgba(), &actual);
            }
        }
    }
}

#[test]
fn culling_changes_no_pixel_wherever_the_edge_falls() {
    let browser = &mut Browser::launch().unwrap();
    for document in [showcase(), masked_squares()] {
        browser.open_frame(&with_camera(&document).page(Target::Canvas), "main", 0.0).unwrap();
        run(browser, include_str!("twins.js"));
        let sweep = "const twins = new Twins({ width: 90, height: 70, tileBytes: 0 });
            let most = 0, culled = 0;
            for (let step = 0; step < 150; step++) {
                twins.each(({ camera }) => Object.assign(camera, { x: (step * 37) % 480 - 60, y: (step * 53) % 380 - 50 }));
                twins.each(({ camera }) => (camera.bounds = { left: -999, top: -999, right: 999, bottom: 999 }));
                most = Math.max(most, twins.compare(0.03).most);
                culled += twins.stage.counters.culled;
            }
            [most, culled > 1000]";
        assert_eq!(run(browser, sweep), json!([0, true]));
    }
}

#[test]
fn a_renderer_gets_nothing_that_is_off_screen() {
    let browser = &mut Export::new(&town(Shot::START), &options(&[Target::Dom])).open(Target::Dom, "main");
    let script = "const drawnAt = (x, y, culling) => {
            const names = [], draw = (part) => names.push(part.layer);
            const renderer = { element: document.createElement('div'), begin() {}, draw, drawMasked: (parts) => parts.forEach(draw) };
            const stage = new Moorea.Stage(document.body, { renderer, culling, autoTick: false });
            stage.add(demo.player.movie);
            Object.assign(stage.camera, { x, y });
            stage.tick(0);
            return (pattern) => names.filter((name) => pattern.test(name)).map((name) => name.replace(/.* /, '')).join();
        };
        const [culled, whole] = [true, false].map((culling) => drawnAt(410, 420, culling));
        [culled(/plot/), culled(/flag/), culled(/sign|walker/), whole(/plot/).split(',').length]";
    // The first part of a masked run is what a renderer knows it by.
    assert_eq!(
        run(browser, script),
        json!(["53,54,55,65,66,67,77,78,79", "0,6,7,8,9,10,11,12,13", "sign", PLOT_COUNT])
    );
    Shot(410.0, 420.0, 1.0).take(browser);
    let elements = number(browser, "demo.stage.renderer.element.querySelectorAll('div').length");
    assert!(elements < 35.0 && number(browser, "demo.stage.counters.culled") > 170.0, "{elements} elements");
}

#[test]
fn it_stays_within_the_map_or_its_bounds() {
    let browser = &mut Export::new(&town(Shot::START), &options(&[Target::Canvas])).open(Target::Canvas, "main");
    let [left, top, right, bottom] =
        [0, 1, 2, 3].map(|i| number(browser, &format!("demo.player.movie.scene.bounds[{i}]")));
    // Trees overhang the plots.
    assert!((-520.0..=-400.0).contains(&left) && (1300.0..1420.0).contains(&bottom), "{left}, {bottom}");
    let mut settled = |script: &str| {
        run(browser, &format!("Object.assign(demo.stage.camera, {script})"));
        camera_of(browser)
    };
    let rounded = |at: f64| (at * 100.0).round() / 100.0;
    assert_eq!(settled("{ x: -1e6, y: -1e6 }"), [left, top, 1.0]);
    assert_eq!(settled("{ x: 1e6, y: 1e6, zoom: 2 }"), [rounded(right - 200.0), rounded(bottom - 150.0), 2.0]);
    assert_eq!(settled("{ x: NaN, y: Infinity, zoom: -1 }"), [0.0, 0.0, 1.0]);
    // Narrower than the view, the bounds are centred in it.
    assert_eq!(settled("{ y: 1e6, bounds: { left: 0, top: 0, right: 100, bottom: 500 } }"), [-150.0, 200.0, 1.0]);
}

#[test]
fn it_follows_a_layer_or_a_player_until_that_leaves() {
    let browser = &mut Export::new(&town(Shot::START), &options(&[Target::WebGl])).open(Target::WebGl, "main");
    run(browser, "demo.stage.camera.follow(demo.player.seek(12), { layer: 'walker' })");
    assert_eq!(camera_of(browser), [380.0, 310.0, 1.0]);
    let expected = engine_picture(&town(Shot(380.0, 310.0, 1.0)), "main", 12.0, &[]);
    assert_same_picture("town followed", &expected, &browser.screenshot_stage().unwrap());

    run(browser, "var hero = Object.assign(demo.stage.add(demo.player.movie), { x: 480, y: 310 })");
    run(browser, "demo.stage.camera.follow(hero, { smoothing: 0.5 }); demo.stage.tick(0.5 * Math.LN2)");
    assert_eq!(camera_of(browser), [430.0, 310.0, 1.0]);
    run(browser, "hero.destroy(); demo.stage.tick(1)");
    assert_eq!(camera_of(browser), [430.0, 310.0, 1.0]);
    let refusal = browser.evaluate("demo.stage.camera.follow(hero)").unwrap_err().to_string();
    assert!(refusal.contains("can only follow a player on its stage"), "{refusal}");
}

#[test]
fn players_of_a_small_movie_scroll_too_and_do_not_disturb_each_other() {
    let town = Export::new(&town(Shot::START), &options(&[Target::WebGl]));
    let (document, browser) = (showcase(), &mut town.open(Target::WebGl, "main"));
    let small = Export::new(&document, &options(&[Target::WebGl]));
    let [movie, atlas] =
        ["movie.js", "atlas.js"].map(|name| std::fs::read_to_string(small.file(Target::WebGl, name)).unwrap());
    let script = "Moorea.load(mooreaMovies.sample, mooreaAtlases.sample).then((movie) => {
        demo.player.destroy();
        for (const [x, frame] of [[3000, 2], [5000, 15], [7000, 20]]) demo.stage.add(movie).seek(frame).pause().x = x;
    })";
    run(browser, &format!("{movie}{atlas}{script}"));
    Shot(5000.0, 0.0, 1.0).take(browser);
    let expected = engine_picture(&document, "main", 15.0, &[]);
    assert_same_picture("a small movie under the camera", &expected, &browser.screenshot_stage().unwrap());
}

#[test]
fn live_text_is_as_sharp_zoomed_as_scaled() {
    let (export, browser) = (with_camera(&lettered(None)), &mut Browser::launch().unwrap());
    for target in RUNTIME_TARGETS {
        let [zoomed, scaled] =
            ["demo.stage.camera.zoom = 3", "demo.player.scaleX = demo.player.scaleY = 3"].map(|magnify| {
                browser.open_frame(&export.page(target), "main", 0.0).unwrap();
                run(browser, &format!("{UNBOUNDED}; demo.player.setText('plain', 'Sold out'); demo.stage.tick(0)"));
                run(browser, &format!("{magnify}; demo.stage.tick(0)"));
                browser.screenshot_stage().unwrap()
            });
        let apart = zoomed.as_raw().iter().zip(scaled.as_raw()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(apart <= Some(2), "{target}: {apart:?} levels");
        assert_same_picture(&format!("zoomed text {target}"), &scaled, &zoomed);
    }
}

//! Canvas draws the same picture from tiles as without them.

use moorea_exporters::Target;
use moorea_exporters::unstable::Browser;
use serde_json::json;

use super::fixture::town;
use super::{Shot, run};
use crate::harness::*;

/// A translucent picture is rounded to 8 bits in its tile, and again with what is behind.
const MOST_LEVELS: u32 = 2;

/// What `Twins.compare` gives.
#[derive(Debug)]
struct Frame {
    most: u32,
    moved: bool,
    draws: u32,
    tiles_drawn: u32,
    tiles_held: u32,
    tiles_painted: u32,
    tiles_repaired: u32,
}

fn open_town() -> Browser {
    let mut browser = Export::new(&town(Shot::START), &options(&[Target::Canvas])).open(Target::Canvas, "main");
    run(&mut browser, include_str!("twins.js"));
    browser
}

/// Makes a change, to `stage` and `player`, on both twins, and checks the frame that follows.
#[track_caller]
fn after(browser: &mut Browser, change: &str) -> Frame {
    let script = format!("twins.each((stage, player) => {{ {change} }}); twins.compare()");
    let seen = run(browser, &script);
    let [most, draws, tiles_drawn, tiles_held, tiles_painted, tiles_repaired] =
        ["most", "draws", "tilesDrawn", "tilesHeld", "tilesPainted", "tilesRepaired"]
            .map(|name| seen[name].as_u64().unwrap() as u32);
    let frame =
        Frame { most, moved: seen["moved"] == true, draws, tiles_drawn, tiles_held, tiles_painted, tiles_repaired };
    assert!(frame.most <= MOST_LEVELS, "after `{change}`: {frame:?}");
    frame
}

fn look_at(x: f64, y: f64) -> String {
    format!("Object.assign(stage.camera, {{ x: {x}, y: {y} }})")
}

#[test]
fn the_export_finds_the_runs_between_what_moves_blends_or_is_masked() {
    let ends = "const { scene, layers } = demo.player.movie;
        scene.runs.map((run) => [layers[run[0]].name, layers[run.at(-1)].name, run.length])";
    assert_eq!(run(&mut open_town(), ends), json!([["plot 0", "plot 119", 120], ["tree 0", "bridge", 61]]));
}

#[test]
fn tiles_show_the_same_at_any_zoom_and_pixel_ratio() {
    let browser = &mut open_town();
    for (ratio, zoom, background) in [(1.0, 1.0, "'#808080'"), (2.0, 0.7, "null"), (1.5, 1.37, "'#000000'")] {
        run(browser, &format!("var twins = new Twins({{ pixelRatio: {ratio}, background: {background} }})"));
        for (x, y) in [(-1e4, -1e4), (-100.4, 20.6), (333.3, 380.0), (1e4, 1e4)] {
            let frame = after(browser, &format!("stage.camera.zoom = {zoom}; {}", look_at(x, y)));
            assert!(frame.moved && frame.tiles_drawn > 0, "{frame:?}");
        }
    }
}

#[test]
fn a_change_repairs_only_its_own_rectangle() {
    let browser = &mut open_town();
    // Chromium smooths a turned picture's outline differently under a clip, which shows unless its edge is clear.
    let patch = "var [block, patch] = [0, 1].map((margin) => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 90, height: 50 });
        Object.assign(canvas.getContext('2d'), { fillStyle: '#f0fc' }).fillRect(margin, margin, 90 - 2 * margin, 50 - 2 * margin);
        return canvas;
    })";
    run(browser, patch);
    for (ratio, zoom) in [(1.0, 1.0), (1.5, 0.9)] {
        run(browser, &format!("var twins = new Twins({{ pixelRatio: {ratio} }})"));
        let first = after(browser, &format!("stage.camera.zoom = {zoom}; {}", look_at(330.0, 380.0)));
        let resting = after(browser, "");
        assert!(!resting.moved && resting.tiles_repaired == 0 && resting.draws < first.draws / 3, "{resting:?}");
        let mut repaired = 0;
        for change in [
            "player.seek(12)",
            "player.setImage('tree 0', patch)",
            "player.setTransform('tree 0', { x: 600.5, rotation: 33 })",
            "player.setImage('tree 0', null)",
            "player.setTransform('tree 0', { scaleX: 0 })",
            "player.setTransform('tree 0', null)",
            "player.setImage('plot 65', block)",
            "player.setTransform('bridge', { y: 480.3 })",
            "player.setTransform('tree 31', { x: 400, y: 400 })",
            "player.setSkins(['winter'])",
        ] {
            let frame = after(browser, change);
            assert!(frame.moved && frame.tiles_repaired > repaired, "after `{change}`: {frame:?}");
            assert!(
                frame.tiles_painted == first.tiles_painted && frame.draws < first.draws * 2 / 3,
                "{change}: {frame:?}"
            );
            repaired = frame.tiles_repaired;
        }
        // Such an outline leaves nothing behind.
        run(browser, "twins.each((stage, player) => (player.setImage('tree 0', block), stage.tick(0)))");
        after(browser, "player.setImage('tree 0', null)");
        // A tile that is out of view waits until it is next drawn.
        after(browser, &look_at(-400.0, -300.0));
        let unseen = after(browser, "player.setTransform('tree 31', { x: 700, y: 600 })");
        assert!(!unseen.moved && after(browser, &look_at(330.0, 380.0)).tiles_repaired > unseen.tiles_repaired);
    }
}

#[test]
fn tiles_keep_to_their_memory_and_are_freed_with_their_player() {
    let browser = &mut open_town();
    // The view needs up to eight.
    for most_tiles in [1, 5, 10] {
        run(browser, &format!("var twins = new Twins({{ tileBytes: {most_tiles} * 2 ** 20 }})"));
        let walk = (0..20).map(|step| {
            let change =
                format!("player.seek({step}); {}", look_at(f64::from(step * 170 % 1500 - 400), f64::from(step * 45)));
            after(browser, &change)
        });
        let frames = Vec::from_iter(walk);
        assert_eq!(frames.iter().map(|frame| frame.tiles_held).max(), Some(most_tiles));
        assert!(frames[19].tiles_painted > most_tiles * 2, "none was evicted: {:?}", frames[19]);
        // Too few tiles for the view are not painted again on every frame.
        let resting = [(); 3].map(|()| after(browser, "").tiles_painted);
        assert_eq!(resting[1], resting[2]);
        assert_eq!(after(browser, "player.destroy()").tiles_held, 0);
    }
}

#[test]
fn tiles_stand_aside_while_the_whole_map_changes() {
    let browser = &mut open_town();
    run(browser, "var twins = new Twins({})");
    after(browser, &look_at(330.0, 380.0));
    for change in [
        "stage.camera.zoom *= 1.01",
        "player.x += 0.3",
        "player.setTransform('world', { rotation: player.getTransform('world').rotation + 1 })",
    ] {
        let frames = [(); 4].map(|()| after(browser, change));
        assert_eq!((frames[3].tiles_held, frames[3].tiles_painted), (0, frames[1].tiles_painted), "{change}");
        let rested = [(); 10].map(|()| after(browser, ""));
        assert!(rested[9].tiles_drawn > 0, "{change}");
    }
    // Tiles hold the stage's colour only while nothing is behind them.
    after(
        browser,
        "stage.add(player.movie).scaleX = 3; stage.players.reverse(); player.setTransform('plot 65', { x: 0 })",
    );
    assert!([(); 10].map(|()| after(browser, ""))[9].tiles_drawn > 0);
}

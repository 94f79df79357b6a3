//! Every code sample of `docs/hilo.md` and `docs/pixi.md`.

use std::fs;
use std::path::Path;

use moorea_exporters::unstable::{Browser, Difference, Response, Server, file_url};
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::GECKO;

const LAST_LINE: &str = "hero.player.play(\"walk\");";
const BACKGROUND: [u8; 3] = [0x17, 0x65, 0x7a];

/// Follows a page up to a game that runs, with `names` of its `main.js` made global. Returns the later samples.
fn follow(page: &str, names: &str) -> (TempDir, Vec<String>) {
    let (folder, mut later) = (tempfile::tempdir().unwrap(), Vec::new());
    succeeds(folder.path(), &["convert", GECKO, "gecko.json"]);
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    for (language, code) in samples(&repository_file(page)) {
        match language.as_str() {
            "sh" => run_shell(folder.path(), &code),
            "html" => write("index.html", format!("<!doctype html><body style=\"margin: 0\">{code}")),
            "js" if code.contains(LAST_LINE) => {
                write(
                    "main.js",
                    code.replace(LAST_LINE, &format!("{LAST_LINE} Object.assign(window, {{ {names} }});")),
                );
            }
            "js" => later.push(code),
            _ => panic!("no test knows how to run {language}"),
        }
    }
    (folder, later)
}

/// The game plays by itself, and a frame with the mesh and the added sparkle is that of `moorea render`.
fn assert_plays(browser: &mut Browser, folder: &Path) {
    browser.wait_for("window.hero?.player.action === 'walk' && hero.player.frame > 2").unwrap();
    browser.evaluate("void hero.player.play('wave').seek(16).pause()").unwrap();
    wait_until_painted(browser);
    succeeds(folder, &["render", "gecko.json", "--action", "wave", "--frame", "16", "-o", "frame.png"]);
    let expected = image::open(folder.join("frame.png")).unwrap().into_rgba8();
    let difference = Difference::between(&expected, &browser.screenshot_stage().unwrap(), BACKGROUND);
    println!("{difference}");
    assert!(difference.is_match(), "{difference}");
}

/// A real tap on the belly makes it jump, and the walk that follows leaves prints.
fn assert_reacts(browser: &mut Browser, on_click: &str, on_step: &str, stage: &str) {
    browser.evaluate(&format!("{on_click}{on_step} const before = {stage}.children.length")).unwrap();
    browser.evaluate("void hero.player.once('complete', ({ action }) => (window.completed = action))").unwrap();
    wait_until_painted(browser);
    touch(browser, &[json!({ "x": 260, "y": 285 })]);
    touch(browser, &[]);
    browser.wait_for(&format!("window.completed === 'jump' && {stage}.children.length > before + 1")).unwrap();
    let print = browser.evaluate(&format!("[{stage}.children[0].x, {stage}.children[0].y]")).unwrap();
    let [x, y] = [0, 1].map(|axis| print[axis].as_f64().unwrap());
    assert!((150.0..350.0).contains(&x) && (360.0..410.0).contains(&y), "{print}");
    assert_eq!(browser.errors(), &[] as &[String]);
}

#[test]
fn every_sample_of_the_hilo_page_runs() {
    let (folder, later) = follow("docs/hilo.md", "movie, stage, hero");
    let [second_gecko, on_click, on_step] = later.try_into().unwrap();
    let mut browser = phone(480, 450);
    browser.open(&file_url(&folder.path().join("index.html"))).unwrap();
    assert_plays(&mut browser, folder.path());
    assert_eq!(browser.evaluate(&format!("{second_gecko} stage.children.length")).unwrap(), 2);
    browser.wait_for("stage.children.length === 1 && !friend.parent").unwrap();
    assert_reacts(&mut browser, &on_click, &on_step, "stage");
}

#[test]
fn every_sample_of_the_pixi_page_runs_as_built_by_vite() {
    let (folder, later) = follow("docs/pixi.md", "PIXI, Moorea, movie, app, hero");
    let [statue, ball, on_click, on_step] = later.try_into().unwrap();
    let site = folder.path().join("dist");
    let server = Server::start(0, move |request| match fs::read(site.join(&request.path[1..])) {
        Ok(bytes) => Response::file(&request.path, bytes),
        Err(error) => Response::refusal(404, &error.to_string()),
    });
    let (server, mut browser) = (server.unwrap(), phone(480, 450));
    browser.open(&format!("{}index.html", server.url())).unwrap();
    assert_plays(&mut browser, folder.path());

    browser.evaluate(&format!("{ball} 0")).unwrap();
    wait_until_painted(&mut browser);
    let red_pixels = browser.screenshot_stage().unwrap().pixels().filter(|pixel| pixel.0 == [255, 0, 64, 255]).count();
    assert!(red_pixels > 500, "{red_pixels}");
    browser.evaluate(&statue).unwrap();
    wait_until_painted(&mut browser);
    assert_eq!(browser.evaluate("statue.player.frame").unwrap(), 12);
    assert_reacts(&mut browser, &on_click, &on_step, "app.stage");
}

#[test]
fn the_packages_types_fit_the_engines_own() {
    let folder = tempfile::tempdir().unwrap();
    install(folder.path(), &["hilojs", "pixi.js"]);
    succeeds(folder.path(), &["export", GECKO, "--to", "hilo,pixi", "--module", "esm", "-o", "."]);
    let game = r#"
        import Hilo from "hilojs";
        import * as PIXI from "pixi.js";
        import { createView, load } from "./hilo/moorea.js";
        import { createContainer } from "./pixi/moorea.js";

        const movie = await load({}, []);
        const view = createView(Hilo, movie), container = createContainer(PIXI, movie).attach("head", new PIXI.Sprite());
        new Hilo.Container().addChild(view);
        new PIXI.Container().addChild(container);
        // @ts-expect-error: a fade is a number.
        view.player.play("walk", { fade: "slow" });
        // @ts-expect-error: a loop has no name.
        container.player.on("loop", ({ name }) => name);
    "#;
    fs::write(folder.path().join("game.ts"), game).unwrap();
    let flags = "--strict --noEmit --skipLibCheck --target es2022 --module preserve game.ts";
    run_node(folder.path(), "typescript/bin/tsc", &flags.split(' ').collect::<Vec<_>>());
}

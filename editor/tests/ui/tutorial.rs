//! `docs/tutorial.md`, step by step. Its tables and its code are read from the page itself.

use std::fs;
use std::process::Command;

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec2;
use moorea_engine::unstable::Channel;
use moorea_exporters::unstable::{Browser, file_url};
use serde_json::json;

use crate::driver::{Driver, assert_near};
use crate::exporting::wait_until;
use crate::illustrations::{illustrate, repository_file};
use crate::timeline::double_click;

/// The tutorial's text from a heading to the next.
fn section(heading: &str) -> String {
    let page = fs::read_to_string(repository_file("docs/tutorial.md")).unwrap();
    page.split_once(&format!("# {heading}\n")).unwrap().1.split("\n#").next().unwrap().to_owned()
}

/// The rows of the table under a heading.
fn table(heading: &str) -> Vec<[String; 4]> {
    let text = section(heading);
    let rows = text.lines().filter_map(|line| line.trim().strip_prefix('|')?.strip_suffix('|')).skip(2);
    let cells = |row: &str| row.split('|').map(|cell| cell.trim().replace('`', "")).collect::<Vec<_>>();
    rows.map(|row| cells(row).try_into().unwrap()).collect()
}

fn moorea(driver: &Driver, arguments: &[&str]) {
    let output = Command::new(env!("CARGO_BIN_EXE_moorea")).args(arguments).current_dir(driver.path("")).output();
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}

fn menu(driver: &mut Driver, menu: &str, item: &str) {
    // The inspector has a heading "Layer" too, so this takes the first.
    driver.harness.get_all_by_label(menu).next().unwrap().click();
    driver.settle();
    // A panel's button for the same command may lie under the menu, and is narrower than its line.
    driver.harness.get_all_by_label(item).max_by_key(|found| found.rect().width() as u32).unwrap().click();
    driver.settle();
}

/// Clicks the first, and Ctrl+clicks the others.
fn click_all(driver: &mut Driver, labels: &[&str]) {
    for (index, label) in labels.iter().enumerate() {
        driver.click_with(if index == 0 { Modifiers::NONE } else { Modifiers::COMMAND }, label);
    }
}

fn type_and_enter(driver: &mut Driver, text: &str) {
    driver.harness.event(Event::Text(text.to_owned()));
    driver.key(Key::Enter);
}

fn name_action(driver: &mut Driver, name: &str) {
    let row = driver.center_of(&format!("Action {}", driver.editor().action().unwrap().name));
    double_click(driver, row);
    type_and_enter(driver, name);
}

fn new_action(driver: &mut Driver, name: &str, length: &str) {
    driver.click("New action");
    name_action(driver, name);
    driver.enter("Length in frames", length);
}

fn set_keys_and_close_the_loop(driver: &mut Driver, heading: &str) {
    for [layer, frame, field, typed] in table(heading) {
        if driver.editor().selection.layers() != [driver.layer(&layer)] {
            driver.click(&format!("Layer {layer}"));
        }
        driver.enter("Frame", &frame);
        driver.enter(&field, &typed);
    }
    menu(driver, "Animation", "Close the loop");
}

fn import_the_art(driver: &mut Driver) {
    driver.click("New project");
    driver.click("Setup");
    menu(driver, "File", "Import images…");
    driver.enter("Path", &repository_file("samples/gecko/images").display().to_string());
    click_all(driver, &["body.svg", "eyes.svg", "foot.svg", "head.svg"]);
    driver.scroll_down(200.0);
    driver.click_with(Modifiers::COMMAND, "tail.svg");
    driver.click("Import");

    driver.click("Layer foot");
    driver.ctrl(Key::D);
    for (row, item) in [("Layer eyes", "Bring to front"), ("Layer tail", "Send to back")] {
        driver.click(row);
        menu(driver, "Layer", item);
    }
    for [layer, values @ ..] in table("Import the art") {
        driver.click(&format!("Layer {layer}"));
        let fields = ["Position X", "Position Y", "Rotation"].into_iter().zip(values);
        fields.filter(|(_, value)| !value.is_empty()).for_each(|(field, value)| driver.enter(field, &value));
    }
}

fn add_bones(driver: &mut Driver) {
    driver.key(Key::Escape);
    driver.key(Key::B);
    driver.drag_holding(Modifiers::SHIFT, dvec2(275.0, 376.0), dvec2(340.0, 378.0));
    driver.enter("Layer name", "root");
    driver.drag_on_stage(dvec2(275.0, 325.0), dvec2(275.0, 225.0));
    driver.drag_on_stage(dvec2(275.0, 225.0), dvec2(280.0, 115.0));
    driver.click("Layer body bone");
    driver.drag_on_stage(dvec2(235.0, 300.0), dvec2(100.0, 251.0));
    menu(driver, "Rig", "Add spring");
    for rows in [&["Layer foot", "Layer foot 2", "Layer root"][..], &["Layer eyes", "Layer head bone"]] {
        click_all(driver, rows);
        menu(driver, "Rig", "Attach to bone");
    }
    driver.click("Layer head bone");
    driver.key(Key::H);
    driver.drag_on_stage(dvec2(195.0, 102.0), dvec2(375.0, 238.0));
    driver.key(Key::V);
    driver.key(Key::Escape);

    let root = driver.document().root();
    let children = |name| {
        let children = root.layers.iter().filter(|layer| layer.parent == Some(driver.layer(name)));
        let mut names: Vec<_> = children.map(|layer| layer.name.as_str()).collect();
        names.sort_unstable();
        names.join(", ")
    };
    assert_eq!(
        ["root", "body bone", "head bone", "tail bone"].map(children),
        ["body bone, foot, foot 2", "body, head bone, tail bone", "eyes, head, hit area", "tail"]
    );
    assert_eq!(root.constraints.len(), 1);
    driver.illustrate("tutorial/rig");
}

fn idle(driver: &mut Driver) {
    driver.click("Animate");
    name_action(driver, "idle");
    set_keys_and_close_the_loop(driver, "Idle");
    let nod = driver.keys("head bone", Channel::Rotation);
    assert_eq!(nod, [(0.0, nod[0].1), (24.0, nod[1].1), (48.0, nod[0].1)]);
    assert_near(nod[1].1 - nod[0].1, 8.0, 0.01);
}

fn walk(driver: &mut Driver) {
    new_action(driver, "walk", "16");
    driver.click("Layer foot");
    driver.enter("Frame", "8");
    driver.key(Key::K);
    set_keys_and_close_the_loop(driver, "Walk");
    let keys = driver.copy_keys_of_layers();
    driver.click("Layer foot 2");
    driver.enter("Frame", "0");
    driver.paste(&keys);
    menu(driver, "Animation", "Offset by half a loop");
    let add_step = |driver: &mut Driver| {
        driver.key_with(Modifiers::SHIFT, Key::E);
        type_and_enter(driver, "step");
    };
    add_step(driver);
    driver.enter("Frame", "8");
    add_step(driver);

    for (frame, expected) in [("4", [[260.0, 350.0], [305.0, 325.0]]), ("8", [[230.0, 350.0], [335.0, 350.0]])] {
        driver.enter("Frame", frame);
        assert_eq!(["foot", "foot 2"].map(|foot| driver.pivot_of(foot).round().to_array()), expected);
    }
    driver.illustrate("tutorial/walk");
}

fn jump(driver: &mut Driver) {
    new_action(driver, "jump", "24");
    driver.click("Loops Action jump");
    set_keys_and_close_the_loop(driver, "Jump");
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    menu(driver, "Keys", "Smooth");
}

fn save_and_export(driver: &mut Driver) {
    driver.ctrl(Key::S);
    driver.choose("beach/art/hero.json");
    driver.click("Replace");
    driver.ctrl(Key::E);
    for target in ["Automatic", "WebGL", "Canvas"] {
        driver.click(target);
    }
    driver.type_in("Export folder", "../export");
    driver.click("Export");
    wait_until(driver, |driver| driver.shows("Export finished"));
    driver.click("Done");
    driver.ctrl(Key::S);
    assert_eq!(driver.title(), "hero – Moorea");
}

fn play(driver: &Driver) {
    let character = section("Play").split_once("```js").unwrap().1.split_once("```").unwrap().0.to_owned();
    fs::write(driver.path("beach/character.js"), character).unwrap();
    let mut browser = Browser::launch().unwrap();
    let screen = json!({ "width": 800, "height": 450, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", screen).unwrap();
    browser.open(&file_url(&driver.path("beach/index.html"))).unwrap();
    browser.wait_for("window.game?.player.action === 'idle'").unwrap();
    let hold_until = |browser: &mut Browser, code: &str, condition: &str| {
        browser.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "code": code })).unwrap();
        browser.wait_for(condition).unwrap();
        browser.call("Input.dispatchKeyEvent", json!({ "type": "keyUp", "code": code })).unwrap();
    };
    hold_until(&mut browser, "ArrowRight", "game.x > 600 && game.puffs.some(({ alpha }) => alpha)");
    browser.wait_for("game.player.action === 'idle'").unwrap();
    assert_eq!(browser.evaluate("game.score").unwrap(), 0, "walking reaches no mango");

    browser.evaluate("game.x = game.mangoes[3].x").unwrap();
    hold_until(&mut browser, "Space", "game.score === 1");
    browser.wait_for("game.player.action === 'idle'").unwrap();
    illustrate("tutorial/game", || {
        browser.evaluate("game.update = () => {}, game.player.play('jump').seek(8).pause(), 0").unwrap();
        browser.evaluate("new Promise((resolve) => setTimeout(resolve, 1500))").unwrap();
        let picture = browser.screenshot_stage().unwrap();
        browser.evaluate("delete game.update, game.player.play('idle'), 0").unwrap();
        picture
    });

    browser.evaluate("for (const mango of game.mangoes) mango.picked = true").unwrap();
    browser.wait_for("game.player.action === 'jump'").unwrap();
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn the_tutorial_leads_from_art_to_a_running_game() {
    let mut driver = Driver::for_illustrations();
    moorea(&driver, &["new", "beach"]);
    for step in [import_the_art, add_bones, idle, walk, jump, save_and_export] {
        step(&mut driver);
    }
    play(&driver);

    let movie = driver.path("beach/export/auto/movie.js");
    let from_the_dialog = fs::read(&movie).unwrap();
    fs::remove_file(&movie).unwrap();
    moorea(&driver, &["export", "beach/art/hero.json"]);
    assert!(fs::read(&movie).unwrap() == from_the_dialog);
}

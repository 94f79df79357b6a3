//! `moorea new`, and the games that it writes, played with real keys and touches.

use std::fs;
use std::path::Path;

use moorea_exporters::unstable::{Browser, file_url};
use serde_json::{Value, json};

use super::*;
use crate::moorea;

const SCREEN: (u32, u32) = (640, 360);

/// The fox's orange is on the screen where the game has it, and nowhere else at that height.
fn assert_hero_is_drawn(browser: &mut Browser) {
    wait_until_painted(browser);
    let expected = browser.evaluate("game.x / Game.width").unwrap().as_f64().unwrap() * f64::from(SCREEN.0);
    let picture = browser.screenshot_stage().unwrap();
    let is_orange = |x: &u32| matches!(picture.get_pixel(*x, SCREEN.1 * 14 / 25).0, [230..=255, 110..=145, 30..80, _]);
    let orange: Vec<_> = (0..picture.width()).filter(is_orange).collect();
    assert!(
        orange.len() > 15 && orange.iter().all(|x| (f64::from(*x) - expected).abs() < 70.0),
        "{expected}: {orange:?}"
    );
}

fn play(browser: &mut Browser, game: &Path) {
    browser.open(&file_url(&game.join("index.html"))).unwrap();
    browser.wait_for("window.game?.player.action === 'idle' && game.player.frame > 1").unwrap();
    let note_fades = "const fades = new Set(), { play } = game.player;
        game.player.play = (action, options) => (options.fade > 0 && fades.add(action), play.call(game.player, action, options));
        document.getElementById('missing').hidden";
    assert_eq!(browser.evaluate(note_fades).unwrap(), true);

    key(browser, "keyDown", "ArrowRight");
    browser.wait_for("game.player.action === 'walk' && game.x > 600 && game.puffs.some(({ alpha }) => alpha)").unwrap();
    key(browser, "keyUp", "ArrowRight");
    browser.wait_for("game.player.action === 'idle' && game.player.frame > 6").unwrap();
    assert_hero_is_drawn(browser);
    assert_eq!(browser.evaluate("game.score").unwrap(), 0, "walking reaches no mango");

    browser.evaluate("game.x = game.mangoes[4].x").unwrap();
    key(browser, "keyDown", "Space");
    browser.wait_for("game.score === 1 && document.getElementById('score').textContent.includes('1 / 6')").unwrap();
    key(browser, "keyUp", "Space");
    browser.wait_for("game.player.action === 'idle'").unwrap();

    let [left, jump] = [("left", 1), ("jump", 2)].map(|(control, id)| finger_on(browser, control, id));
    touch(browser, std::slice::from_ref(&left));
    browser.wait_for("game.player.action === 'walk' && game.x < 640 && game.player.scaleX < 0").unwrap();
    touch(browser, &[left, jump]);
    browser.wait_for("game.player.action === 'jump' && game.x < 500").unwrap();
    touch(browser, &[]);
    browser.wait_for("game.player.action === 'idle'").unwrap();

    browser.evaluate("for (const mango of game.mangoes) mango.picked = true").unwrap();
    browser.wait_for("document.querySelector('#speech:not([hidden])')?.textContent.includes('Ia ora na')").unwrap();
    assert_eq!(browser.evaluate("[...fades].sort()").unwrap(), json!(["idle", "jump", "walk", "wave"]));
    let outside: Vec<_> = browser.requests().iter().filter(|url| !url.starts_with(&file_url(game))).collect();
    assert!(outside.is_empty() && browser.errors().is_empty(), "{outside:?} {:?}", browser.errors());
}

/// The README's one command writes the same bytes again, and new ones once the project has changed.
fn export_again(game: &Path, target: &str) -> String {
    let [(_, command)] = samples(&game.join("README.md")).try_into().unwrap();
    let exported =
        || ["movie.js", "atlas.js"].map(|name| fs::read(game.join("export").join(target).join(name)).unwrap());
    let before = exported();
    run_shell(game, &command);
    assert!(exported() == before);

    let file = game.join("art/hero.json");
    let project: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let settings = &project["export"];
    assert_eq!(
        json!([settings["targets"], settings["scale"], settings["folder"]]),
        json!([[target], 1.5, "../export"])
    );
    fs::write(&file, project.to_string().replace("Ia ora na", "Maeva")).unwrap();
    run_shell(game, &command);
    assert!(String::from_utf8_lossy(&exported()[0]).contains("Maeva"));
    command
}

#[test]
fn the_plain_game_of_the_manual_plays_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [(_, new), (_, export), _] = samples(&repository_file("docs/starter.md")).try_into().unwrap();
    run_shell(folder.path(), &new);
    run_shell(folder.path(), &export);
    let game = folder.path().join("beach");
    play(&mut phone(SCREEN.0, SCREEN.1), &game);
    assert!(export.ends_with(&export_again(&game, "auto")));
}

fn plays_once_installed(template: &str) {
    let folder = tempfile::tempdir().unwrap();
    assert!(succeeds(folder.path(), &["new", "my 游戏", "--template", template]).contains("npm install"));
    let (game, mut browser) = (folder.path().join("my 游戏"), phone(SCREEN.0, SCREEN.1));
    browser.open(&file_url(&game.join("index.html"))).unwrap();
    browser.wait_for("document.querySelector('#missing:not([hidden])')?.textContent.includes('npm install')").unwrap();

    let package: Value = serde_json::from_slice(&fs::read(game.join("package.json")).unwrap()).unwrap();
    let tested: Value = serde_json::from_slice(&fs::read(repository_file("tests/package.json")).unwrap()).unwrap();
    for (name, version) in package["dependencies"].as_object().unwrap() {
        assert_eq!(version.as_str().unwrap().trim_start_matches('^'), tested["devDependencies"][name]);
        install(&game, &[name]);
    }
    play(&mut browser, &game);
    assert_eq!(package["scripts"]["export"], export_again(&game, template).trim());
}

#[test]
fn the_hilo_game_plays_once_installed() {
    plays_once_installed("hilo");
}

#[test]
fn the_pixi_game_plays_once_installed() {
    plays_once_installed("pixi");
}

#[test]
fn new_takes_an_empty_folder_and_refuses_any_other() {
    let folder = tempfile::tempdir().unwrap();
    let names = || fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>();
    fs::write(folder.path().join(".notes"), "mine").unwrap();
    for (place, cause) in
        [(".", "the folder is not empty"), (".notes", "it is a file"), (".notes/a", "cannot be written")]
    {
        let (code, out, errors) = moorea(folder.path(), &["new", place]);
        assert!(code == 1 && out.is_empty() && errors.contains(cause), "{errors}");
    }
    assert_eq!(moorea(folder.path(), &["new", "game", "--template", "unity"]).0, 2);
    assert_eq!(names(), [".notes"]);

    fs::remove_file(folder.path().join(".notes")).unwrap();
    succeeds(folder.path(), &["new", "."]);
    assert!(names().contains(&"index.html".into()));
    assert!(names().iter().all(|name| !name.to_string_lossy().starts_with('.')), "{:?}", names());
}

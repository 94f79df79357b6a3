//! The race that `moorea new --template race` writes, driven with real keys and touches on each renderer.

use image::RgbaImage;
use moorea_exporters::unstable::file_url;

use super::*;

/// The test keeps the time, so a race is the same however slowly it is drawn. Only some of its frames are drawn.
const OWN_CLOCK: &str = "
    const nextFrame = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => callback.name === 'tick' || nextFrame(callback);
    window.run = (seconds, secondsPerPicture = 0.25, eachFrame) => {
        const frames = Math.round(60 * seconds), stride = Math.round(60 * secondsPerPicture);
        for (let frame = 1; frame <= frames; frame++) {
            eachFrame?.();
            game.update(1 / 60);
            if (frame % stride === 0) game.draw(secondsPerPicture);
        }
    };
    window.driveByKeys = () => {
        const { steer, drift } = game.race.own.autopilot();
        for (const [code, isDown] of [['ArrowLeft', steer < -0.3], ['ArrowRight', steer > 0.3], ['Space', drift]]) {
            document.body.dispatchEvent(new KeyboardEvent(isDown ? 'keydown' : 'keyup', { code, bubbles: true }));
        }
    };";

#[track_caller]
fn number(browser: &mut Browser, script: &str) -> f64 {
    browser.evaluate(script).unwrap().as_f64().unwrap()
}

#[track_caller]
fn assert_holds(browser: &mut Browser, condition: &str) {
    assert_eq!(browser.evaluate(condition).unwrap(), true, "{condition}");
}

fn tap(browser: &mut Browser, selector: &str) {
    let finger = finger_at(browser, selector, 0);
    touch(browser, &[finger]);
    touch(browser, &[]);
}

/// Puts the player on the straight at full speed, drives briefly with what `hold` holds, and gives its turn and slip.
fn swerve(browser: &mut Browser, hold: impl FnOnce(&mut Browser)) -> [f64; 2] {
    let on_straight = "game.start(); game.race.hasStarted = true; game.race.cars.splice(1); readControls();
        Object.assign(game.race.own, game.track.at(0), { heading: 0, course: 0, speed: 250 })";
    browser.evaluate(on_straight).unwrap();
    hold(browser);
    browser.evaluate("run(0.4, 0.1)").unwrap();
    ["heading", "slip"].map(|angle| number(browser, &format!("game.race.own.{angle} * 180 / Math.PI")))
}

fn swerve_by_keys(browser: &mut Browser, keys: &[&str]) -> [f64; 2] {
    let angles = swerve(browser, |browser| keys.iter().for_each(|code| key(browser, "keyDown", code)));
    keys.iter().for_each(|code| key(browser, "keyUp", code));
    angles
}

fn screenshot(browser: &mut Browser) -> RgbaImage {
    wait_until_painted(browser);
    browser.screenshot_stage().unwrap()
}

/// After the countdown, the camera is on the player's red car.
fn check_start(browser: &mut Browser) {
    tap(browser, "#start");
    browser.wait_for("game.race").unwrap();
    assert_holds(browser, "run(2, 1), !game.race.hasStarted && game.race.cars.every((car) => car.speed === 0)");
    let picture = screenshot(browser);
    let around_middle = image::imageops::crop_imm(&picture, 300, 168, 40, 24).to_image();
    let red = around_middle.pixels().filter(|pixel| matches!(pixel.0, [220..=255, 50..100, 40..90, _])).count();
    assert!(red > 100, "{red} red pixels");
    assert_holds(browser, "run(1, 0.5), game.race.cars.every((car) => car.speed > 50)");
}

fn check_handling(browser: &mut Browser) {
    let shows_smoke = "game.scene.stage.players.some(({ action, frame }) => action === 'smoke' && frame < 6)";
    let [straight, _] = swerve_by_keys(browser, &[]);
    let [right, _] = swerve_by_keys(browser, &["ArrowRight"]);
    let [left, gripping] = swerve_by_keys(browser, &["ArrowLeft"]);
    assert!(straight.abs() < 2.0 && right > 20.0 && left < -20.0, "{straight} {right} {left}");
    assert_holds(browser, &format!("!{shows_smoke}"));
    let [sharper, drifting] = swerve_by_keys(browser, &["ArrowLeft", "Space"]);
    assert!(sharper < left - 10.0 && gripping > -10.0 && drifting < -20.0, "{sharper} {gripping} {drifting}");
    assert_holds(browser, shows_smoke);

    let fingers = [("left", 1), ("drift", 2)].map(|(control, id)| finger_on(browser, control, id));
    let by_touch = swerve(browser, |browser| {
        touch(browser, &fingers);
        browser.wait_for("document.querySelectorAll('.held').length === 2").unwrap();
    });
    assert_eq!(by_touch, [sharper, drifting]);
    touch(browser, &[]);
    browser.wait_for("!document.querySelector('.held')").unwrap();
}

fn check_whole_race(browser: &mut Browser) {
    browser.evaluate("game.start(); run(3, 3)").unwrap();
    let race = "{
        const laps = new Set(), signs = new Set(), { race } = game;
        let driftBoosts = 0, wasCharged = false;
        run(45, 3, () => {
            driveByKeys();
            laps.add(document.getElementById('lap').textContent);
            signs.add(game.scene.signs.action);
            driftBoosts += wasCharged && !race.own.charge && race.own.boostSecondsLeft > 0;
            wasCharged = race.own.charge === 1;
        });
        [[...laps], [...signs], race.results.size, driftBoosts >= 3]
    }";
    let expected = json!([["Lap 1 / 3", "Lap 2 / 3", "Lap 3 / 3"], ["countdown", "last lap", "finish"], 4, true]);
    assert_eq!(browser.evaluate(race).unwrap(), expected);
    assert_holds(browser, r"/^\d\w\w\s+you\s+\d\d\.\d\d s$/i.test(document.querySelector('#results .own').innerText)");
    key(browser, "keyDown", "Enter");
    assert_holds(browser, "game.race.seconds === 0");
}

#[test]
fn the_race_of_the_manual_is_driven_to_its_finish_on_each_renderer() {
    let folder = tempfile::tempdir().unwrap();
    let [_, _, (_, new)] = samples(&repository_file("docs/starter.md")).try_into().unwrap();
    run_shell(folder.path(), &new);
    let (game, mut browser) = (folder.path().join("race"), phone(640, 360));
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": OWN_CLOCK })).unwrap();
    let surface = "((it) => it.getContext ? (it.getContext('2d') ? 'canvas' : 'webgl') : 'dom')";
    let surface = format!("window.game && {surface}(game.scene.stage.renderer.element)");
    for renderer in ["dom", "canvas", "webgl"] {
        browser.open(&file_url(&game.join("index.html"))).unwrap();
        browser.wait_for(&format!("({surface}) === 'dom'")).unwrap();
        if renderer != "dom" {
            tap(&mut browser, &format!("[href$={renderer}]"));
            browser.wait_for(&format!("({surface}) === '{renderer}'")).unwrap();
        }
        check_start(&mut browser);
        check_handling(&mut browser);
        check_whole_race(&mut browser);
        let outside: Vec<_> = browser.requests().iter().filter(|url| !url.starts_with(&file_url(&game))).collect();
        assert!(outside.is_empty() && browser.errors().is_empty(), "{outside:?} {:?}", browser.errors());
    }
}

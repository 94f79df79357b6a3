//! Actions that follow one another, and the poster.

use moorea_exporters::Poster;
use moorea_exporters::unstable::{Progress, export_document};

use super::*;
use crate::flat::readme_block;

#[test]
fn an_intro_runs_into_its_loop_with_javascript_off() {
    let document = banner();
    let export = export(&document, |_| ());
    let mut browser = without_script(&bare_page(&[&export]));
    let clock = format!("{MOVIE}.getAnimations().at(-1)");
    browser.wait_for(&format!("{clock}.currentTime > 1500")).unwrap();
    let seconds = stop_by_clock(&mut browser, &clock);
    assert_banner(&mut browser, "played", &engine_picture(&document, "loop", (seconds * 30.0 - 30.0) % 60.0, &[]));

    for (frames, action, frame) in [(29.9, "intro", 29.9), (30.0, "loop", 0.0), (170.0, "loop", 20.0)] {
        seek(&mut browser, frames / 30.0);
        assert_banner(&mut browser, &format!("after {frames}"), &engine_picture(&document, action, frame, &[]));
    }
}

#[test]
fn a_following_actions_events_are_heard_and_a_new_class_starts_afresh() {
    let export = export(&banner(), |_| ());
    let mut browser = Browser::launch().unwrap();
    browser.open(&bare_page(&[&export])).unwrap();
    let listen = readme_block(&export, Target::Css, "js");
    let script = format!(
        "new Promise((done) => {{
            const div = {MOVIE}, console = {{ log: (name) => done([name, div.getAnimations().at(-1).currentTime]) }};
            {listen}
        }})"
    );
    let heard = browser.evaluate(&script).unwrap();
    assert!(heard[0] == "round" && heard[1].as_f64().unwrap() > 1099.0, "{heard}");
    let latest = "Math.max(...document.getAnimations().map((each) => each.currentTime))";
    let switch = format!("{MOVIE}.classList.replace('sample-intro', 'sample-loop'); {latest}");
    assert_eq!(browser.evaluate(&switch).unwrap(), 0);
}

#[test]
fn a_chain_may_end_in_a_cycle_or_at_rest() {
    let mut project = banner_json();
    project["actions"]["loop"] = json!({ "length": 60, "plays": 2, "speed": 3, "next": "pressed" });
    project["actions"]["pressed"] = json!({ "length": 0, "plays": 1, "next": "intro" });
    let cycle = open(&project);
    project["actions"]["pressed"]["next"] = "hover".into();
    let rest = open(&project);

    // A round is 30 frames of the intro, and twice 20 of the loop.
    let of_cycle = [(55.0, "loop", 15.0), (82.0, "intro", 12.0), (239.0, "intro", 29.0), (275.0, "loop", 45.0)];
    for (document, moments) in [(&cycle, &of_cycle[..]), (&rest, &[(10.0, "intro", 10.0), (500.0, "hover", 6.0)])] {
        let export = export(document, |_| ());
        let mut browser = without_script(&bare_page(&[&export]));
        for &(frames, action, frame) in moments {
            seek(&mut browser, frames / 30.0);
            assert_banner(&mut browser, &format!("chain {frames}"), &engine_picture(document, action, frame, &[]));
        }
    }
    let mut browser = export(&cycle, |_| ()).open(Target::Css, "pressed");
    assert_banner(&mut browser, "still in a chain", &engine_picture(&cycle, "pressed", 0.0, &[]));
}

#[test]
fn reduced_motion_shows_the_poster() {
    let mut project = banner_json();
    let looping = open(&project);
    project["actions"]["intro"] = json!({ "length": 30, "plays": 1 });
    let resting = open(&project);
    let cases = [
        (&looping, None, "loop", 0.0),
        (&resting, None, "intro", 30.0),
        (&looping, Some(Poster::new("intro", 12)), "intro", 12.0),
        (&looping, Some(Poster::new("hover", 5)), "hover", 5.0),
    ];
    let mut browser = without_script("about:blank");
    prefer_reduced_motion(&mut browser);
    for (document, poster, action, frame) in cases {
        let export = export(document, |options| options.poster = poster);
        browser.open(&bare_page(&[&export])).unwrap();
        assert_banner(&mut browser, &format!("poster {action} {frame}"), &engine_picture(document, action, frame, &[]));
        assert_eq!(
            browser.evaluate("document.getAnimations().some((each) => each.playState == 'running')").unwrap(),
            false
        );
    }
}

#[test]
fn a_poster_that_does_not_exist_is_refused() {
    let refusal = |poster| {
        let (mut options, folder) = (options(&[Target::Css]), tempfile::tempdir().unwrap());
        options.poster = Some(poster);
        export_document(&banner(), "sample", &options, folder.path(), &Progress::default()).unwrap_err().to_string()
    };
    assert_eq!(refusal(Poster::new("outro", 0)), "the poster's action \"outro\" is not among those exported");
    assert_eq!(refusal(Poster::new("loop", 61)), "the poster is frame 61 of \"loop\", which has 0 to 60");
}

//! An action that names the one which follows it, in the runtime.

use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Preview};
use serde_json::json;

use crate::campaign::{banner, document_of};
use crate::harness::*;

#[test]
fn a_next_action_follows_unless_the_page_says_otherwise() {
    let once = |length: u32, next: &str| json!({"length": length, "plays": 1, "next": next});
    let actions = json!({
        "intro": {"length": 5, "plays": 2, "next": "still"}, "still": once(0, "idle"), "idle": {"length": 10, "next": "a"},
        "a": once(2, "b"), "b": once(3, "a"), "ping": once(0, "pong"), "pong": once(0, "ping"),
    });
    let file = json!({"version": 2, "stage": {"width": 9, "height": 9, "fps": 10}, "actions": actions, "layers": []});
    let export = Export::new(&document_of(&file), &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "intro");
    let mut after = |start: &str, seconds: f64| {
        let script = format!(
            "{{ const heard = [];
                demo.player.off().on('complete', ({{ action }}) => heard.push(action)).{start};
                demo.stage.tick({seconds});
                `${{heard}} > ${{demo.player.action}} ${{demo.player.frame.toFixed(2)}}` }}"
        );
        browser.evaluate(&script).unwrap()
    };
    assert_eq!(after("play('intro')", 1.25), "intro,still > idle 2.50");
    assert_eq!(after("play('intro').seek(4)", 0.7), "intro,still > idle 1.00");
    assert_eq!(after("play('intro').seek(5).pause()", 9.0), " > intro 5.00");
    assert_eq!(after("play('intro').queue('b')", 1.1), "intro > b 1.00");
    assert_eq!(after("play('intro', { loop: false })", 9.0), "intro > intro 5.00");
    assert_eq!(after("play('intro', { loop: true })", 1.2), " > intro 2.00");
    assert_eq!(after("play('idle', { loop: false })", 9.0), "idle > idle 10.00");
    assert_eq!(after("play('a')", 1.1), "a,b,a,b > a 1.00");
    assert_eq!(after("play('ping')", 1.0), "ping > ping 0.00");
}

#[test]
fn the_pages_controls_follow_a_next_action() {
    let export = Export::new(&document_of(&banner()), &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "intro");
    browser.open(&export.page(Target::Canvas)).unwrap();
    browser.wait_for("document.getElementById('action').value === 'idle'").unwrap();
    assert_eq!(browser.evaluate("document.getElementById('toggle').click(); demo.player.action").unwrap(), "idle");
}

#[test]
fn the_previews_controls_follow_a_next_action() {
    let (preview, mut browser) = (Preview::start(0).unwrap(), Browser::launch().unwrap());
    preview.show(&document_of(&banner()), "sample", &options(&[]));
    browser.open(&preview.url()).unwrap();
    browser.wait_for("document.getElementById('action').value === 'idle'").unwrap();
    let paused = "toggle.click(); document.querySelector('#canvas iframe').contentWindow.demo.action()";
    assert_eq!(browser.evaluate(paused).unwrap(), "idle");
}

#[test]
fn a_next_action_that_is_left_out_is_reported() {
    let mut options = options(&[Target::Canvas]);
    options.actions = vec!["intro".to_owned()];
    let export = Export::new(&document_of(&banner()), &options);
    let expected = r#"action "intro" rests at its end, since "idle", which follows it, is not exported"#;
    assert_eq!(export.report.warnings().collect::<Vec<_>>(), [expected]);
    let script = "demo.player.play(); demo.stage.tick(5); [demo.player.action, demo.player.frame]";
    assert_eq!(export.open(Target::Canvas, "intro").evaluate(script).unwrap(), json!(["intro", 10]));
}

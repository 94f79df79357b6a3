use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use moorea_engine::{Event, Play, Player, Project};
use moorea_samples::GECKO;
use serde_json::json;

use crate::support::*;

/// Two actions of one second. In `go` the layer slides from x 0 to 100; in `rest` it stays at 200.
fn player() -> Player {
    let events = json!([{"at": 0, "name": "start"}, {"at": 5, "name": "half", "layer": 1, "data": [7]}, {"at": 10, "name": "end"}]);
    let frames = json!([
        {"action": "go", "at": 0, "tween": true, "elem": {"x": 0, "rotation": 350}},
        {"action": "go", "at": 10, "elem": {"x": 100}},
        {"action": "rest", "at": 0, "elem": {"x": 200, "rotation": 10}},
    ]);
    let displays = json!({"box": {"type": "hit", "shape": "polygon", "points": [-5, -5, 5, -5, 0, 5]}});
    Player::new(&open(json!({
        "actions": {"go": {"length": 10, "events": events}, "rest": {"length": 10, "events": [{"at": 1, "name": "sigh"}]}},
        "layers": [{"name": "hero", "parent": 1, "setup": {"x": 9}}, {"id": 1, "name": "hero", "image": "box", "displays": displays, "frames": frames}],
    })))
}

pub fn heard(player: &mut Player, seconds: f64) -> Vec<String> {
    let word = |event| match event {
        Event::Keyed { name, .. } => name.to_owned(),
        Event::Looped(action) => format!("{action} looped"),
        Event::Finished(action) => format!("{action} finished"),
        other => panic!("{other:?}"),
    };
    player.advance(seconds).map(word).collect()
}

fn x(player: &Player) -> f64 {
    (player.layer_transform("hero").unwrap()[4] * 1e6).round() / 1e6
}

#[test]
fn every_event_comes_once_however_time_is_cut_up() {
    let pass = ["start", "half", "end", "go looped"];
    let expected = [&pass[..], &pass, &pass, &pass[..2]].concat();
    for steps in [1, 2, 7, 35, 210] {
        let mut player = player();
        player.play("go", Play::default()).unwrap();
        let all: Vec<_> = (0..steps).flat_map(|_| heard(&mut player, 3.5 / f64::from(steps))).collect();
        assert_eq!(all, expected, "in {steps} steps");
    }
}

#[test]
fn an_event_carries_its_layer_and_data_and_seeking_fires_none() {
    let mut player = player();
    player.play("go", Play::once()).unwrap();
    player.seek(4.0);
    let events: Vec<_> = player.advance(0.2).collect();
    assert!(
        matches!(events[..], [Event::Keyed { name: "half", layer: Some("hero"), data, .. }] if *data == json!([7]))
    );
    assert_eq!(heard(&mut player, 9.0), ["end", "go finished"]);
    assert_eq!((heard(&mut player, 9.0).len(), player.is_finished(), x(&player)), (0, true, 100.0));
}

#[test]
fn a_queued_action_takes_over_at_the_end_of_the_pass_with_the_time_left() {
    let mut player = player();
    player.play("go", Play::looping()).unwrap();
    player.queue("rest", Play::default()).unwrap();
    player.set_speed(2.0);
    assert_eq!(heard(&mut player, 0.6), ["start", "half", "end", "go finished", "sigh"]);
    assert_eq!((player.action(), player.frame().round()), (Some("rest"), 2.0));
    let error = player.play("fly", Play::default()).unwrap_err().to_string();
    assert_eq!(error, "there is no action named \"fly\"; there are: \"go\", \"rest\"");
}

#[test]
fn a_cross_fade_follows_the_old_action_turns_the_short_way_and_can_be_cut_short() {
    let mut player = player();
    player.play("go", Play::default()).unwrap();
    player.play("rest", Play::default().fade(0.8)).unwrap();
    assert_eq!((heard(&mut player, 0.4), x(&player)), (vec!["sigh".to_owned()], 120.0));
    assert!((player.layer_transform("hero").unwrap()[0] - 1.0).abs() < 1e-9);
    player.play("go", Play::default().fade(0.2)).unwrap();
    assert_eq!(x(&player), 120.0);
    heard(&mut player, 0.3);
    assert_eq!(x(&player), 30.0);
}

#[test]
fn hit_areas_move_with_their_layer() {
    let mut player = player();
    player.play("rest", Play::default()).unwrap();
    assert_eq!(
        [(200.0, 0.0), (205.0, 4.0), (0.0, 0.0)].map(|(x, y)| player.hit_test(x, y)),
        [Some("hero"), None, None]
    );
}

#[test]
fn a_symbols_events_come_on_each_of_its_loops_while_it_shows() {
    let frames = json!([{"action": "go", "at": 2, "image": "s"}, {"action": "go", "at": 9, "image": null}]);
    let mut player = Player::new(&open(json!({
        "layers": [{"displays": {"s": {"type": "symbol", "symbol": "clock"}}, "frames": frames}],
        "symbols": {"clock": {"actions": {"run": {"length": 3, "events": [{"at": 1, "name": "tick"}]}}}},
    })));
    player.play("go", Play::default()).unwrap();
    let frames: Vec<_> = (1..=20).filter(|_| heard(&mut player, 0.1).contains(&"tick".to_owned())).collect();
    assert_eq!(frames, [3, 6, 13, 16]);
}

thread_local!(pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it hands every call to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn playing_allocates_nothing() {
    let gecko = Project::from_files(GECKO.file, GECKO.files).unwrap();
    for project in [gecko, try_open(&crate::version2::everything()).unwrap()] {
        let mut player = Player::new(&project);
        let before = ALLOCATIONS.get();
        let mut seen = 0;
        for action in project.actions() {
            player.play(action, Play::default().fade(0.3)).unwrap();
            for _ in 0..200 {
                seen += player.advance(1.0 / 60.0).count() + player.draw_list().parts().len();
            }
        }
        assert_eq!(ALLOCATIONS.get() - before, 0);
        assert!(before > 0 && seen > 200);
    }
}

//! Actions that follow each other, in the player and inside placed symbols.

use moorea_engine::unstable::Pose;
use moorea_engine::{Play, Player, Project};
use serde_json::{Value, json};

use crate::player::{ALLOCATIONS, heard};
use crate::support::*;

/// An action that plays once, with the events `NAME<` and `NAME>` at its two ends.
fn once(name: &str, length: u32, next: &str) -> Value {
    let events = json!([{"at": 0, "name": format!("{name}<")}, {"at": length, "name": format!("{name}>")}]);
    json!({"length": length, "plays": 1, "next": next, "events": events})
}

/// 0.4 s of `in`, then round `a` (0.3 s), `flash` (no time) and `b` (0.2 s).
fn cycle() -> Value {
    let mut fast = once("b", 4, "a");
    fast["speed"] = 2.into();
    json!({"in": once("in", 4, "a"), "a": once("a", 3, "flash"), "flash": once("flash", 0, "b"), "b": fast})
}

fn playing(actions: Value, how: Play) -> Player {
    let mut player = Player::new(&open(json!({"actions": actions, "layers": []})));
    player.play("in", how).unwrap();
    player
}

fn place(player: &Player) -> (&str, f64) {
    (player.action().unwrap(), (player.frame() * 1e3).round() / 1e3)
}

#[test]
fn an_intro_uses_up_its_plays_and_runs_into_its_loop() {
    let actions = json!({"in": {"length": 4, "plays": 2, "next": "idle"}, "idle": {"length": 5, "next": "in"}});
    let mut player = playing(actions, Play::default());
    assert_eq!(heard(&mut player, 1.0), ["in looped", "in finished"]);
    assert_eq!((place(&player), player.is_finished()), (("idle", 2.0), false));
    assert_eq!(heard(&mut player, 0.9), ["idle looped", "idle looped"]);
}

#[test]
fn a_cycle_gives_each_event_once_however_time_is_cut_up() {
    let turn = ["a<", "a>", "a finished", "flash<", "flash>", "flash finished", "b<", "b>", "b finished"];
    let expected = [&["in<", "in>", "in finished"][..], &turn.repeat(7), &turn[..1]].concat();
    for steps in [1, 2, 3, 8, 40, 333] {
        let mut player = playing(cycle(), Play::default());
        let all: Vec<_> = (0..steps).flat_map(|_| heard(&mut player, 4.0 / f64::from(steps))).collect();
        assert_eq!(all, expected, "in {steps} steps");
        assert_eq!(place(&player), ("a", 1.0), "in {steps} steps");
    }
}

#[test]
fn the_queue_and_a_chosen_number_of_plays_win() {
    let mut player = playing(cycle(), Play::once());
    heard(&mut player, 1.0);
    assert_eq!((place(&player), player.is_finished()), (("in", 4.0), true));
    player = playing(cycle(), Play::looping());
    heard(&mut player, 1.0);
    assert_eq!(place(&player), ("in", 2.0));
    player = playing(cycle(), Play::default());
    player.queue("b", Play::default()).unwrap();
    assert_eq!(heard(&mut player, 0.7), ["in<", "in>", "in finished", "b<", "b>", "b finished", "a<"]);
}

#[test]
fn a_fade_goes_on_into_the_next_action() {
    let frames = json!([{"action": "far", "at": 0, "elem": {"x": 100}}]);
    let actions = json!({"far": {"length": 5}, "in": once("in", 2, "idle"), "idle": {"length": 5}});
    let mut player = Player::new(&open(json!({"actions": actions, "layers": [{"name": "hero", "frames": frames}]})));
    player.play("far", Play::default()).unwrap();
    player.play("in", Play::default().fade(1.0)).unwrap();
    heard(&mut player, 0.25);
    assert_eq!((player.action(), player.layer_transform("hero").unwrap()[4]), (Some("idle"), 75.0));
}

#[test]
fn a_long_step_through_a_cycle_allocates_nothing() {
    let mut player = playing(cycle(), Play::default());
    let before = ALLOCATIONS.get();
    let count = player.advance(500.5).count();
    drop(player.advance(1e9 + 0.1));
    assert_eq!((ALLOCATIONS.get() - before, count, place(&player)), (0, 3 + 9 * 1000 + 1, ("a", 2.0)));
}

#[test]
fn a_cycle_that_takes_no_time_rests() {
    let actions = json!({"in": once("in", 2, "a"), "a": once("a", 0, "b"), "b": once("b", 0, "a")});
    let mut player = playing(actions.clone(), Play::default());
    assert_eq!(heard(&mut player, 5.0), ["in<", "in>", "in finished", "a<", "a>", "a finished"]);
    assert_eq!((heard(&mut player, 5.0).len(), player.is_finished()), (0, true));
    assert_eq!(inside(&placing(actions, 0.0, json!([])), 1, 9.0), ("a".to_owned(), 0.0));
}

/// The scene's 20 frames show a symbol that starts with `in`, and that itself places a loop of 7 frames.
fn placing(actions: Value, offset: f64, frames: Value) -> Project {
    let display = json!({"type": "symbol", "symbol": "part", "action": "in", "offset": offset});
    let inner = json!({"image": "s", "displays": {"s": {"type": "symbol", "symbol": "wheel"}}});
    open(json!({
        "actions": {"go": {"length": 20}},
        "layers": [{"image": "s", "displays": {"s": display}, "frames": frames}],
        "symbols": {"part": {"actions": actions, "layers": [inner]}, "wheel": {"actions": {"spin": {"length": 7}}}},
    }))
}

/// The action and the frame of an instance, at a frame of the scene.
fn inside(project: &Project, instance: usize, frame: f64) -> (String, f64) {
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    pose.set(rig, Some(project.document().root().actions[0].id), frame);
    let posed = &pose.instances()[instance];
    let action = rig.instances()[instance].symbol().action(posed.action.unwrap()).unwrap();
    (action.name.clone(), (posed.frame * 1e3).round() / 1e3)
}

#[test]
fn a_placed_symbol_keeps_step_with_the_player_and_what_it_places_plays_on() {
    for offset in [0.0, 2.0, 999_996.0] {
        let (project, mut player) = (placing(cycle(), offset, json!([])), playing(cycle(), Play::default()));
        drop(player.advance(offset / 10.0));
        for frame in (0..40).map(|half| f64::from(half) / 2.0) {
            let (action, at) = inside(&project, 1, frame);
            assert_eq!((&*action, at), place(&player), "at frame {frame} after {offset}");
            assert_eq!(inside(&project, 2, frame).1, (offset + frame) % 7.0, "at frame {frame} after {offset}");
            drop(player.advance(0.05));
        }
    }
}

#[test]
fn a_placed_sequence_gives_each_event_once_wherever_its_host_has_keys() {
    let turn =
        |at: u32| [(at, "a<"), (at + 3, "a>"), (at + 3, "flash<"), (at + 3, "flash>"), (at + 3, "b<"), (at + 5, "b>")];
    let expected = [&[(0, "in<"), (4, "in>")][..], &turn(4), &turn(9), &turn(14), &[(19, "a<")]].concat();
    let on_every_frame: Vec<_> = (0..20).map(|at| json!({"action": "go", "at": at, "image": "s"})).collect();
    for frames in [Vec::new(), on_every_frame] {
        let project = placing(cycle(), 0.0, frames.into());
        let events = project.rig().events(project.document().root().actions[0].id, &[]);
        let found: Vec<_> = events.iter().map(|timed| (timed.frame.round() as u32, &*timed.event.name)).collect();
        assert_eq!(found, expected);
    }
}

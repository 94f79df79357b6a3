//! The scripts of buttons.
//!
//! The main timeline holds which `state` is on, counted from 1, and its `clock`. Every sprite that depends on them
//! picks its own frame from the two, so the main timeline may drop it and place it again at any time.

use serde_json::json;
use swf::ButtonActionCondition as When;
use swf::avm1::types::{Action, GetUrl2, SendVarsMethod};

use super::avm::{Code, block, call, function, get, give, set, unless};
use super::bridge::tell_page;
use crate::flat::Button;

/// For the opening frame. A button that is removed is never told that the pointer has left, so this looks for it.
pub(super) fn clock() -> Code {
    let tick = block([
        set("clock", get("clock").with(Action::Add2, 1.0)),
        unless(get("timeline").member(get("holder")), reset()),
    ]);
    block([
        set("_lockroot", Code::from(0.0).not()),
        set("clock", 0.0),
        reset(),
        set("onEnterFrame", function(&[], tick)),
    ])
}

/// A jump places every button anew. The pointer stays on one, but the keyboard's focus is dropped unannounced.
pub(super) fn before_jump() -> Code {
    unless(call(get("Selection"), "getFocus", []).not(), reset())
}

fn reset() -> Code {
    set("state", 0.0).then(set("holder", "nobody"))
}

pub(super) fn instance_name(button: usize) -> String {
    format!("button{button}")
}

/// What a button does on each change.
pub(super) fn reactions(index: usize, button: &Button) -> [(When, Code); 4] {
    let name = instance_name(index);
    let enter = |state: Option<usize>| {
        let number = state.map_or(0.0, state_number);
        let restart = set("state", number).then(set("clock", 0.0));
        set("holder", name.as_str()).then(unless(get("state").with(Action::Equals2, number), restart))
    };
    let leave = unless(get("holder").with(Action::Equals2, name.as_str()).not(), reset());
    let message = json!({ "type": "button", "layer": button.layer, "label": button.label, "link": button.link });
    let follow = button
        .link
        .as_deref()
        .map(|link| Code::from(link).with(Action::GetUrl2(GetUrl2::for_get_url(SendVarsMethod::None)), "_self"));
    [
        (When::IDLE_TO_OVER_UP, enter(button.hover)),
        (When::OVER_UP_TO_OVER_DOWN | When::OUT_DOWN_TO_OVER_DOWN, enter(button.pressed)),
        (When::OVER_UP_TO_IDLE | When::OVER_DOWN_TO_OUT_DOWN | When::OUT_DOWN_TO_IDLE, leave),
        (When::OVER_DOWN_TO_OVER_UP, block([enter(button.hover), tell_page(&message), follow.unwrap_or_default()])),
    ]
}

/// For a sprite whose second frame is empty, and shows in any of `states`.
pub(super) fn gate(states: &[usize]) -> Code {
    let hide = |state: &usize| unless(is_on(*state).not(), give(2.0));
    pick_frames(block(states.iter().map(hide)).then(give(1.0)))
}

/// For a sprite whose first frame is empty. It has `count` more to play, and one to rest on.
pub(super) fn player(state: usize, count: f64, plays: u32) -> Code {
    let is_playing = || get("elapsed").with(Action::Less2, count * f64::from(plays));
    pick_frames(block([
        unless(is_on(state), give(1.0)),
        if plays > 0 { unless(is_playing(), give(2.0 + count)) } else { Code::default() },
        give(get("elapsed").with(Action::Modulo, count).with(Action::Add2, 2.0)),
    ]))
}

/// `choice` gives a frame for the state's `elapsed` frames. The clock ticks after the sprites that are there have
/// entered a frame, and before a new one runs its script.
fn pick_frames(choice: Code) -> Code {
    let show = |lag: f64| {
        let frame = call(get("this"), "pick", [get("_root").member("clock").with(Action::Subtract, lag)]);
        call(get("this"), "gotoAndStop", [frame]).run()
    };
    block([set("pick", function(&["elapsed"], choice)), set("onEnterFrame", function(&[], show(0.0))), show(1.0)])
}

fn is_on(state: usize) -> Code {
    get("_root").member("state").with(Action::Equals2, state_number(state))
}

fn state_number(state: usize) -> f64 {
    state as f64 + 1.0
}

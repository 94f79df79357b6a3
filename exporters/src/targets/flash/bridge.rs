//! Where each action lies on the timeline, and the scripts that loop it, stop it and talk to the page.

use serde_json::{Value, json};
use swf::avm1::types::Action;

use super::avm::{Code, block, call, function, get, give, object, set, unless, without_nul};
use super::dresser::Moment;
use super::switches;
use crate::ExportError;
use crate::flat::{Buttons, Clip, Film, round_to};
use crate::prepare::Source;

/// They wait for the file to load.
pub(super) const OPENING_FRAMES: usize = 2;
/// Scripts count frames from 1.
const FIRST_ACTION_FRAME: f64 = OPENING_FRAMES as f64 + 1.0;

/// An action's frames of the timeline.
///
/// One more follows those that play. It shows the pose at which the action rests, and holds the jump back, which
/// would hide any frame that it was on. A file has one frame rate, so an action with a speed is sampled anew for
/// playing, and its own whole frames follow for seeking.
pub(super) struct Span<'a> {
    clip: &'a Clip,
    start: f64,
    /// How many frames play.
    count: f64,
}

impl<'a> Span<'a> {
    /// `pace` is the project's frames to one of the file's.
    pub fn lay_out(clips: &'a [Clip], pace: f64) -> Result<Vec<Self>, ExportError> {
        let (mut spans, mut start) = (Vec::new(), FIRST_ACTION_FRAME);
        for clip in clips {
            let span = Self { clip, start, count: playing_count(clip, pace) };
            start = span.seek_start() + f64::from(clip.length) + 1.0;
            spans.push(span);
        }
        if start - 1.0 > f64::from(u16::MAX) {
            let (needed, most) = (start - 1.0, u16::MAX);
            return Err(ExportError::Limit(format!("the actions take {needed} frames, and a SWF file holds {most}")));
        }
        Ok(spans)
    }

    /// The action's frames to one of the timeline's.
    fn pace(&self) -> f64 {
        if self.count == 0.0 { 1.0 } else { f64::from(self.clip.length) / self.count }
    }

    fn seek_start(&self) -> f64 {
        if self.pace() == 1.0 { self.start } else { self.start + self.count + 1.0 }
    }

    pub fn moments(&self, film: &mut Film, buttons: &Buttons, scripts: Vec<Code>) -> Result<Vec<Moment>, ExportError> {
        let mut moments = record(film, buttons, self.clip, &evenly(self.clip, self.count))?;
        for (moment, script) in moments.iter_mut().zip(scripts) {
            moment.script = script.finish()?;
        }
        if let Some(first) = moments.first_mut() {
            first.label = Some(without_nul(&self.clip.name));
        }
        if self.seek_start() != self.start {
            moments.extend(record(film, buttons, self.clip, &self.clip.moments(1))?);
        }
        Ok(moments)
    }

    /// One for each frame that plays, and one for the frame after them.
    pub fn scripts(&self, source: &Source, spans: &[Self]) -> Vec<Code> {
        let mut scripts = vec![Code::default(); self.count as usize + 1];
        for timed in &self.clip.events {
            let event = json!({
                "type": "event",
                "action": self.clip.name,
                "name": timed.event.name,
                "frame": round_to(timed.frame, 4),
                "layer": timed.node.map(|node| source.rig.path(node)),
                "data": timed.event.data,
            });
            let script = &mut scripts[round_to(timed.frame / self.pace(), 6).ceil().min(self.count) as usize];
            *script = std::mem::take(script).then(unless(get("paused"), tell_page(&event)));
        }
        let next = source.next_named(&self.clip.name).and_then(|next| spans.iter().find(|it| it.clip.name == next));
        let ending = scripts.pop().unwrap_or_default().then(unless(get("paused"), self.ending(next)));
        scripts.push(ending);
        scripts
    }

    fn ending(&self, next: Option<&Self>) -> Code {
        let tell = |kind| tell_page(&json!({ "type": kind, "action": self.clip.name }));
        let again = go("gotoAndPlay", self.start.into()).then(tell("loop"));
        if self.clip.plays == 0 {
            return again;
        }
        let go_on = next.map_or(Code::of(Action::Stop), Self::begin);
        block([
            set("passes", get("passes").with(Action::Add2, 1.0).with(Action::Modulo, f64::from(self.clip.plays))),
            unless(get("passes").not(), again),
            unless(get("passes"), go_on.then(tell("complete"))),
        ])
    }

    fn begin(&self) -> Code {
        block([
            set("playing", self.clip.name.as_str()),
            set("start", self.start),
            set("pace", self.pace()),
            go("gotoAndPlay", self.start.into()),
        ])
    }
}

/// How many of the file's frames one pass takes.
fn playing_count(clip: &Clip, pace: f64) -> f64 {
    if clip.length == 0 { 0.0 } else { (f64::from(clip.length) / clip.speed / pace).round().max(1.0) }
}

/// The moments that divide a clip into `count` steps, with both ends.
fn evenly(clip: &Clip, count: f64) -> Vec<f64> {
    (0..=count as u32).map(|index| f64::from(index) * (f64::from(clip.length) / count.max(1.0))).collect()
}

/// What the sprite of a button's state shows after its empty first frame.
pub(super) fn state_moments(clip: &Clip, pace: f64) -> Vec<f64> {
    evenly(clip, playing_count(clip, pace).min(f64::from(u16::MAX - 2)))
}

fn record(film: &mut Film, buttons: &Buttons, clip: &Clip, moments: &[f64]) -> Result<Vec<Moment>, ExportError> {
    let shots = film.record(clip, moments, 1)?;
    let stagings = film.stagings(buttons, clip, moments, &shots)?;
    let mut steps = buttons.layers.iter().flat_map(|layer| layer.shots.iter().flatten());
    let has_masked_state = buttons.layers.iter().any(|it| it.is_mask) || steps.any(|step| !step.from.masks.is_empty());
    let mut masks = if has_masked_state { film.record_masks(clip, moments, 1)? } else { Vec::new() }.into_iter();
    let moment =
        |(shot, staging)| Moment { shot, staging, masks: masks.next().unwrap_or_default(), ..Moment::default() };
    Ok(shots.into_iter().zip(stagings).map(moment).collect())
}

/// The first frame is empty. The second goes back to it until the whole file is there, since a seek past what has
/// loaded stops short for good, and then opens the bridge.
pub(super) fn opening(spans: &[Span], has_buttons: bool) -> Result<Vec<Moment>, ExportError> {
    let is_loading = || get("_framesloaded").with(Action::Less2, get("_totalframes"));
    let entry = |span: &Span| {
        let length = span.clip.length.into();
        let fields =
            [("start", span.start), ("pace", span.pace()), ("seekStart", span.seek_start()), ("length", length)];
        (action_key(span.clip.name.as_str().into()), object(fields.into_iter().map(|(key, n)| (key.into(), n.into()))))
    };
    let script = block([
        set("timeline", get("this")),
        unless(get("mooreaId"), set("mooreaId", "")),
        set("sender", call(get("_global"), "escape", [get("mooreaId")])),
        set("actions", object(spans.iter().map(entry))),
        set("passes", 0.0),
        if has_buttons { switches::clock() } else { Code::default() },
        unless(is_loading().not(), go("gotoAndPlay", 1.0.into())),
        unless(
            is_loading(),
            block([
                callbacks(),
                spans.first().map(Span::begin).unwrap_or_default(),
                tell_page(&json!({ "type": "ready" })),
            ]),
        ),
    ]);
    Ok(vec![Moment::default(), Moment { script: script.finish()?, ..Moment::default() }])
}

/// The prefix keeps an action called `__proto__` a plain key.
fn action_key(name: Code) -> Code {
    Code::from(":").with(Action::Add2, name)
}

/// Their names are prefixed because they become methods of the player's element, which has a `play` of its own.
fn callbacks() -> Code {
    let action = || get("actions").member(action_key(get("name")));
    let math = |method, a: Code, b: Code| call(get("Math"), method, [a, b]);
    let jump = |method, start: &str, pace: Code, paused: f64| {
        // `| 0` makes a missing frame 0, and a fraction whole.
        let frame =
            math("max", 0.0.into(), math("min", get("frame").with(Action::BitOr, 0.0), action().member("length")));
        let offset = call(get("Math"), "round", [frame.with(Action::Divide, get("pace"))]);
        let body = block([
            unless(action(), give(Code::from(1.0).not())),
            block([set("paused", paused), set("passes", 0.0), set("start", action().member(start)), set("pace", pace)]),
            block([set("playing", get("name")), switches::before_jump()]),
            // A jump to the frame that already shows would not run its script.
            go("gotoAndStop", 1.0.into()),
            go(method, get("start").with(Action::Add2, offset)),
            give(Code::from(0.0).not()),
        ]);
        function(&["name", "frame"], body)
    };
    let frame = get("timeline")
        .member("_currentframe")
        .with(Action::Subtract, get("start"))
        .with(Action::Multiply, get("pace"));
    let callbacks = [
        ("mooreaPlay", jump("gotoAndPlay", "start", action().member("pace"), 0.0)),
        ("mooreaSeek", jump("gotoAndStop", "seekStart", 1.0.into(), 1.0)),
        ("mooreaStop", function(&[], call(get("timeline"), "stop", []).run())),
        ("mooreaAction", function(&[], give(get("playing")))),
        ("mooreaFrame", function(&[], give(frame))),
    ];
    block(callbacks.map(|(name, body)| call(interface(), "addCallback", [name.into(), get("timeline"), body]).run()))
}

fn go(method: &str, frame: Code) -> Code {
    call(get("timeline"), method, [frame]).run()
}

fn interface() -> Code {
    get("flash").member("external").member("ExternalInterface")
}

/// Adobe's player pastes arguments into a script without escaping backslashes, so both are percent-encoded.
pub(super) fn tell_page(message: &Value) -> Code {
    let encode = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
    let encoded: String = message.to_string().bytes().map(encode).collect();
    call(interface(), "call", ["mooreaMessage".into(), encoded.as_str().into(), get("sender")]).run()
}

//! Which action a placed symbol plays, and for how long it has.

use std::sync::Arc;

use super::sequence::played_frames;
use super::{Instance, Rig};
use crate::doc::{Action, Channel, DisplayKind, Key, Layer, Shown, Skin, Track, Tracks, Value};

const HAIR_FRAMES: f64 = 1e-3;

/// Where an instance is in time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// An index into its symbol's actions.
    pub action: Option<usize>,
    /// Frames since that action started, loops included.
    pub elapsed: f64,
    /// Frames a second.
    pub rate: f64,
    /// For how long the instance had been showing when that action started.
    pub shown_before_secs: f64,
    /// It is posed as the scene, so it shows the very frame that was asked for.
    pub is_top: bool,
}

impl Clock {
    /// The scene's clock. It never passes the end of the action, so symbols restart when the action does.
    pub fn of_scene(scene: &Instance, action: Option<usize>, frame: f64) -> Self {
        let length = action.map_or(0, |action| scene.symbol().actions[action].length);
        Self { elapsed: frame.clamp(0.0, length.into()), is_top: true, ..Self::start(scene, action) }
    }

    fn start(instance: &Instance, action: Option<usize>) -> Self {
        let symbol = instance.symbol();
        let rate = symbol.fps * action.map_or(1.0, |action| symbol.actions[action].speed);
        Self { action, rate, ..Self::default() }
    }

    /// How many passes are over, and the frame that shows.
    pub fn pass_and_frame(&self, instance: &Instance) -> (f64, f64) {
        match self.action {
            Some(action) if !self.is_top => instance.symbol().actions[action].pass_and_frame(self.elapsed),
            _ => (0.0, self.elapsed),
        }
    }

    /// The clock of an instance whose host has this clock; `None` while the host shows something else.
    pub fn of_placed(&self, rig: &Rig, skins: &[Arc<Skin>], placed: &Instance) -> Option<Self> {
        Some(self.of_first_placed(rig, skins, placed)?.followed(placed, -Track::SAME_FRAME))
    }

    /// The frames left of this action, and the clock at the start of the one that follows it.
    pub fn handover(&self, instance: &Instance) -> Option<(f64, Self)> {
        let action = self.action?;
        let next = Self::start(instance, Some(instance.sequel(action).next?));
        let frames = played_frames(&instance.symbol().actions[action]);
        Some((frames - self.elapsed, Self { shown_before_secs: self.shown_before_secs + frames / self.rate, ..next }))
    }

    /// Goes on through each action that has been over for more than `margin_frames`.
    pub fn followed(mut self, instance: &Instance, margin_frames: f64) -> Self {
        while let Some((left, next)) = self.handover(instance).filter(|(left, _)| -left > margin_frames) {
            let over_secs = (-left).max(0.0) / self.rate;
            // One whole turn is kept, so that the margin also counts where the cycle begins.
            let secs = match next.action.and_then(|action| instance.sequel(action).cycle_secs) {
                Some(cycle) if over_secs > 2.0 * cycle => over_secs % cycle + cycle,
                _ => over_secs,
            };
            let shown_before_secs = next.shown_before_secs + (over_secs - secs);
            self = Self { elapsed: secs * next.rate, shown_before_secs, ..next };
        }
        self
    }

    /// [`Self::of_placed`], as if no action followed the one that the host started.
    pub fn of_first_placed(&self, rig: &Rig, skins: &[Arc<Skin>], placed: &Instance) -> Option<Self> {
        let (node, display) = placed.host?;
        let host = &rig.nodes()[node];
        let outer = &rig.instances()[host.instance];
        let playing = self.action.map(|action| outer.skeleton.action(action));
        let tracks = playing.and_then(|(_, bound)| bound.layers[node - outer.nodes.start].as_deref());
        let showing = Showing { layer: &host.layer, tracks, skins, shown: Shown::Display(display), placed };

        let (pass, frame) = self.pass_and_frame(outer);
        let length = playing.map_or(0.0, |(action, _)| action.length.into());
        // A symbol that shows from one pass of a looping symbol into the next plays on.
        let (started, played) = match showing.start_before(frame)? {
            Start::At(at, played) => (pass * length + at, played),
            Start::Earlier if pass == 0.0 => (0.0, showing.opening_play()),
            Start::Earlier => match showing.start_before(length - 2.0 * Track::SAME_FRAME) {
                Some(Start::At(at, played)) => ((pass - 1.0) * length + at, played),
                Some(Start::Earlier) => (0.0, showing.opening_play()),
                None => (pass * length, None),
            },
        };

        // A start that is a hair after a frame stays out of that frame, and keeps step with the next ones.
        let started = if started.fract() < HAIR_FRAMES { started.floor() } else { started };

        let DisplayKind::Symbol { action, offset, .. } = &host.layer.display(display)?.kind else { return None };
        let first = (!placed.symbol().actions.is_empty()).then_some(0);
        let own = || action.as_deref().map_or(first, |name| action_index(placed, name));
        let mut clock = Self::start(placed, played.or_else(own));
        clock.elapsed = (self.elapsed - started).max(0.0) / self.rate * clock.rate;
        if played.is_some() {
            let appeared = showing.appearance_before(frame)?;
            let appeared = if appeared > 0.0 { pass * length + appeared } else { 0.0 };
            clock.shown_before_secs = (started - appeared).max(0.0) / self.rate;
        } else {
            // It also plays on from one action of its host into the next, if none of them has a say in it.
            let plays_on = self.shown_before_secs > 0.0 && !is_directed(outer, &host.layer);
            clock.elapsed += offset + if plays_on { self.shown_before_secs * clock.rate } else { 0.0 };
        }
        Some(clock)
    }
}

/// Whether any action changes what a layer shows or plays.
fn is_directed(instance: &Instance, layer: &Layer) -> bool {
    let directs =
        |action: &Arc<Action>| [Channel::Image, Channel::Play].iter().any(|it| action.track(layer.id, *it).is_some());
    instance.symbol().actions.iter().any(directs)
}

/// What a layer shows in place of `image`.
pub(super) fn skinned(skins: &[Arc<Skin>], layer: &Layer, image: Option<Shown>) -> Option<Shown> {
    let key = (layer.id, image?);
    skins.iter().rev().find_map(|skin| skin.swaps.get(&key).copied()).unwrap_or(image)
}

fn action_index(instance: &Instance, name: &str) -> Option<usize> {
    instance.symbol().actions.iter().position(|action| action.name == name)
}

enum Start {
    /// At this frame of the pass, by appearing or by a play key that names this action.
    At(f64, Option<usize>),
    /// It has shown since the pass began.
    Earlier,
}

/// One symbol on one layer, through one action.
struct Showing<'a> {
    layer: &'a Layer,
    tracks: Option<&'a Tracks>,
    skins: &'a [Arc<Skin>],
    shown: Shown,
    placed: &'a Instance,
}

impl Showing<'_> {
    fn keys_until(&self, channel: Channel, frame: f64) -> &[Key] {
        self.tracks.and_then(|tracks| tracks.get(&channel)).map_or(&[], |track| track.keys_until(frame))
    }

    fn played(&self, key: &Key) -> Option<usize> {
        let Value::Play(name) = &key.value else { return None };
        action_index(self.placed, name)
    }

    /// What a play key before frame 0 starts. It acts on what the setup pose shows, and not again on each pass.
    fn opening_play(&self) -> Option<usize> {
        if skinned(self.skins, self.layer, self.layer.setup.image) != Some(self.shown) {
            return None;
        }
        self.keys_until(Channel::Play, 0.0).iter().rev().filter(|key| key.at < 0.0).find_map(|key| self.played(key))
    }

    /// The frame of this pass since which the symbol has shown; `None` if it does not show at `frame`.
    fn appearance_before(&self, frame: f64) -> Option<f64> {
        let shows = |image| skinned(self.skins, self.layer, image) == Some(self.shown);
        let images = self.keys_until(Channel::Image, frame);
        let run =
            images.iter().rev().take_while(|key| matches!(key.value, Value::Image(image) if shows(image))).count();
        if run == images.len() && shows(self.layer.setup.image) {
            return Some(0.0);
        }
        images.get(images.len() - run).map(|key| key.at.max(0.0))
    }

    /// The latest start at or before `frame`; `None` if the symbol does not show then.
    fn start_before(&self, frame: f64) -> Option<Start> {
        let appeared = self.appearance_before(frame)?;
        let mut plays = self.keys_until(Channel::Play, frame).iter().rev().take_while(|key| key.at >= appeared);
        let played = plays.find_map(|key| Some(Start::At(key.at, Some(self.played(key)?))));
        Some(played.unwrap_or(if appeared > 0.0 { Start::At(appeared, None) } else { Start::Earlier }))
    }
}

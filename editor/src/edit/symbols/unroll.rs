//! What an instance plays during one action of its host, written out as keys of that action.

use std::collections::BTreeSet;

use moorea_engine::unstable::{
    Action, ActionId, Channel, Document, Ease, Event, Key, Pose, Rig, TimedEvent, Track, Value, wrap_degrees,
};

use crate::edit::{actions, keys};

/// Whole frames of the host through which an instance plays on evenly, rests, or does not show.
pub(super) struct Run {
    first: u32,
    last: u32,
    shows: bool,
    pub action: Option<ActionId>,
    /// The symbol's frame at `first`.
    from: f64,
    /// The symbol's frames to one of the host's.
    rate: f64,
}

impl Run {
    fn inner(&self, host_frame: f64) -> f64 {
        self.from + (host_frame - f64::from(self.first)) * self.rate
    }

    fn host(&self, inner_frame: f64) -> f64 {
        let passed = if self.rate > 0.0 { (inner_frame - self.from) / self.rate } else { 0.0 };
        let exact = f64::from(self.first) + passed;
        if (exact - exact.round()).abs() < Track::SAME_FRAME { exact.round() } else { exact }
    }
}

/// Watches one of a rig's instances through an action of the scene.
pub(super) fn runs(rig: &Rig, instance: usize, host: &Action) -> Vec<Run> {
    let (mut pose, mut runs) = (Pose::new(rig), Vec::<Run>::new());
    let Some(symbol) = rig.instances().get(instance).map(|instance| instance.symbol()) else { return runs };
    for frame in actions::shown_frames(host) {
        pose.sample(rig, Some(host.id), frame.into());
        let state = pose.instances().get(instance).filter(|state| state.active);
        let (shows, action, from) = state.map_or((false, None, 0.0), |state| (true, state.action, state.frame));
        match runs.last_mut().filter(|run| (run.shows, run.action) == (shows, action)) {
            Some(run) if (run.inner(frame.into()) - from).abs() < Track::SAME_FRAME => run.last = frame,
            Some(run) if run.first == run.last && run.from == from => (run.last, run.rate) = (frame, 0.0),
            _ => {
                let speed = action.and_then(|id| symbol.action(id)).map_or(0.0, |action| action.speed);
                let rate = symbol.fps * speed / (rig.document().fps() * host.speed);
                runs.push(Run { first: frame, last: frame, shows, action, from, rate });
            }
        }
    }
    runs
}

/// An action like `host`, whose keys make the scene of `inner` do what `runs` say. Before its first key an image is
/// blank unless `shows_in_setup`.
pub(super) fn unrolled(inner: &Document, host: &Action, runs: &[Run], shows_in_setup: bool) -> Action {
    let played = || runs.iter().map(|run| run.action.and_then(|id| inner.root().action(id)));
    let keyed = played().flatten().flat_map(Action::all_tracks).map(|(subject, channel, _)| (subject, channel));
    let images = inner.root().layers.iter().map(|layer| (layer.id.into(), Channel::Image));
    let mut unrolled = Action { tracks: [].into(), ..host.clone() };
    for (subject, channel) in keyed.chain(images).collect::<BTreeSet<_>>() {
        let setup = keys::setup_value(inner, subject, channel);
        let pieces = runs.iter().zip(played()).map(|(run, action)| Piece {
            run,
            track: action.and_then(|action| action.track(subject, channel)).cloned().unwrap_or_default(),
            length: action.map_or(0.0, |action| action.length.into()),
            unkeyed: if channel == Channel::Image && !run.shows { Some(Value::Image(None)) } else { setup.clone() },
        });
        let pieces: Vec<_> = pieces.collect();
        let before = if channel == Channel::Image && !shows_in_setup { Some(Value::Image(None)) } else { setup };
        let keys = match channel {
            Channel::Play => pieces.iter().flat_map(Piece::marks).collect(),
            _ if actions::is_state(channel) => joined(&pieces, channel, host.length.into(), before),
            _ => continue,
        };
        unrolled.edit_track(subject, channel, |track| *track = keys);
    }
    unrolled
}

/// The events that an instance fires during `host`, as a track of that action.
pub(super) fn events(rig: &Rig, instance: usize, host: &Action) -> Track {
    let mut fired = rig.events(host.id, &[]);
    fired.retain(|timed| timed.instance == instance);
    let moments = fired.chunk_by(|a, b| b.frame - a.frame <= Track::SAME_FRAME);
    let key = |moment: &[TimedEvent]| {
        let events: Vec<Event> = moment.iter().map(|timed| timed.event.clone()).collect();
        Some(Key::new(moment.first()?.frame, Value::Events(events.into()), Ease::Hold))
    };
    moments.filter_map(key).collect()
}

/// One channel through one run.
struct Piece<'a> {
    run: &'a Run,
    track: Track,
    /// Of the action that plays.
    length: f64,
    unkeyed: Option<Value>,
}

impl Piece<'_> {
    fn value(&self, inner_frame: f64) -> Option<Value> {
        self.track.value(inner_frame).or_else(|| self.unkeyed.clone())
    }

    /// The symbol's frame at one of the host's, if it played on that far.
    fn reach(&self, host_frame: f64) -> f64 {
        self.run.inner(host_frame).min(self.length).max(self.run.from)
    }

    /// The keys of a channel that only marks moments.
    fn marks(&self) -> impl Iterator<Item = Key> {
        let passed = self.track.keys_until(self.reach(self.run.last.into())).iter();
        let within = passed.filter(|key| key.at >= self.run.from - Track::SAME_FRAME);
        within.map(|key| Key { at: self.run.host(key.at), ..key.clone() })
    }

    /// Keys from the run's start to the symbol's frame `end`, each with whether the symbol has it too.
    fn keys(&self, end: f64) -> Vec<(Key, bool)> {
        let (run, all) = (self.run, self.track.keys());
        if run.first > 0 && run.from >= self.length {
            return Vec::from_iter(self.value(end).map(|value| (Key::new(run.first.into(), value, Ease::Hold), false)));
        }
        let between = all.iter().map(|key| key.at).filter(|at| (at - run.from).min(end - at) > Track::SAME_FRAME);
        let times: Vec<_> = [run.from].into_iter().chain(between).chain((end > run.from).then_some(end)).collect();
        let mut keys = Vec::new();
        let mut push = |at: f64, ease: Ease| {
            let key = self.value(at).map(|value| Key::new(run.host(at), value, ease));
            keys.extend(key.map(|key| (key, self.track.key_at(at).is_some())));
        };
        for (index, &at) in times.iter().enumerate() {
            let (passed, own) = (self.track.keys_until(at), self.track.key_at(at));
            let ease = passed.last().filter(|_| passed.len() < all.len()).map_or(Ease::Hold, |key| key.ease.clone());
            match (times.get(index + 1), ease) {
                (None, _) | (_, Ease::Hold) => push(at, own.map_or(Ease::Hold, |key| key.ease.clone())),
                (Some(&next), ease) if ease == Ease::Linear || own.and(self.track.key_at(next)).is_some() => {
                    push(at, ease);
                }
                // A part of an ease is not that ease, so it gets a key on every frame.
                (Some(&next), _) => {
                    let frames = run.host(at).floor() as u32 + 1..run.host(next).ceil() as u32;
                    let times = [at].into_iter().chain(frames.map(|frame| run.inner(frame.into())));
                    times.for_each(|at| push(at, Ease::Linear));
                }
            }
        }
        keys
    }
}

/// One track of all the pieces, without the keys that change nothing. `before` is in force until its first.
fn joined(pieces: &[Piece], channel: Channel, length: f64, before: Option<Value>) -> Track {
    let (mut keys, mut rests, mut turns) = (Vec::<Key>::new(), false, 0.0);
    for (index, piece) in pieces.iter().enumerate() {
        let next = pieces.get(index + 1);
        let seam = piece.reach(next.map_or(length, |next| next.run.first.into()));
        // Where the value jumps, the last frame before the jump is held.
        let gain = next.map_or(Some(0.0), |next| gain(channel, piece.value(seam), next.value(next.run.from)));
        for (mut key, is_own) in piece.keys(if gain.is_some() { seam } else { piece.reach(piece.run.last.into()) }) {
            if let Value::Number(number) = &mut key.value {
                *number += turns;
            }
            if keys.pop_if(|last| key.at - last.at <= Track::SAME_FRAME).is_some() {
                rests = false;
            }
            if !is_own
                && key.ease == Ease::Hold
                && keys.last().map(|it| &it.value).or(before.as_ref()) == Some(&key.value)
            {
                rests = true;
                continue;
            }
            if let Some(last) = keys.last_mut().filter(|_| rests) {
                last.ease = Ease::Hold;
            }
            rests = false;
            keys.push(key);
        }
        (rests, turns) = (true, turns + gain.unwrap_or(0.0));
    }
    keys.into_iter().collect()
}

/// What must be added to the next piece for it to go on from where one ends: the whole turns of a wheel, or nothing.
/// `None` if the value jumps.
fn gain(channel: Channel, end: Option<Value>, start: Option<Value>) -> Option<f64> {
    match (channel, end.as_ref().and_then(Value::number), start.as_ref().and_then(Value::number)) {
        (Channel::Rotation, Some(end), Some(start)) => (wrap_degrees(end - start).abs() < 1e-9).then_some(end - start),
        _ => (end == start).then_some(0.0),
    }
}

//! What one animation of an armature shows: an action as it is, or a recording of a placed symbol.

use moorea_engine::unstable::{Action, Channel, Event, Layer, Properties, Subject, Track, Value};

use super::fit::TICKS_PER_FRAME;

/// A frame of an action, or the setup pose.
#[derive(Clone, Copy, Default)]
pub struct Moment<'a> {
    pub action: Option<&'a Action>,
    pub frame: f64,
}

pub struct Clip<'a> {
    pub name: String,
    pub length: u32,
    pub plays: u32,
    pub speed: f64,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Action(&'a Action),
    /// A moment for every tick, and the events that it crosses.
    Take(Vec<Moment<'a>>, Vec<(f64, Event)>),
}

impl<'a> Moment<'a> {
    pub fn properties(self, layer: &Layer) -> Properties {
        let tracks = self.action.and_then(|action| action.tracks.get(&layer.id.into()));
        layer.setup.keyed(tracks.map(|tracks| &**tracks), self.frame)
    }

    pub fn number(self, layer: &Layer, channel: Channel) -> f64 {
        let keyed = self.track(layer.id, channel).and_then(|track| track.number(self.frame));
        keyed.or_else(|| layer.setup.number(channel)).unwrap_or(0.0)
    }

    pub fn value(self, subject: impl Into<Subject>, channel: Channel) -> Option<Value> {
        self.track(subject, channel)?.value(self.frame)
    }

    pub fn is(self, other: Self) -> bool {
        const SAME_FRAME: f64 = 1e-4;
        self.action.map(|it| it.id) == other.action.map(|it| it.id)
            && (self.action.is_none() || (self.frame - other.frame).abs() < SAME_FRAME)
    }

    fn track(self, subject: impl Into<Subject>, channel: Channel) -> Option<&'a Track> {
        self.action?.track(subject, channel)
    }
}

impl<'a> Clip<'a> {
    pub fn of_action(name: &str, action: &'a Action) -> Self {
        let Action { length, plays, speed, .. } = *action;
        Self { name: name.to_owned(), length, plays, speed, content: Content::Action(action) }
    }

    pub fn action(&self) -> Option<&'a Action> {
        if let Content::Action(action) = self.content { Some(action) } else { None }
    }

    /// The cross-fade that an imported action came with.
    pub fn fade_in_seconds(&self) -> Option<f64> {
        self.action()?.extra.get("dragonbones")?.get("fadeInTime")?.as_f64().filter(|seconds| *seconds > 0.0)
    }

    pub fn moment(&self, frame: f64) -> Moment<'a> {
        match &self.content {
            Content::Action(action) => Moment { action: Some(action), frame },
            Content::Take(moments, _) => moments.get(tick(frame)).copied().unwrap_or_default(),
        }
    }

    /// Where the designer keyed these channels; `None` in a recording.
    pub fn key_frames<S: Into<Subject>>(
        &self,
        subjects: impl IntoIterator<Item = S>,
        channels: &[Channel],
    ) -> Option<Vec<f64>> {
        let action = self.action()?;
        let tracks = subjects.into_iter().filter_map(|subject| action.tracks.get(&subject.into()));
        let tracks = tracks.flat_map(|tracks| channels.iter().filter_map(|channel| tracks.get(channel)));
        Some(tracks.flat_map(|track| track.keys()).map(|key| key.at).collect())
    }

    /// Its events, each with its frame.
    pub fn events(&self) -> Vec<(f64, &Event)> {
        match &self.content {
            Content::Action(action) => events_of(action).collect(),
            Content::Take(_, events) => events.iter().map(|(frame, event)| (*frame, event)).collect(),
        }
    }
}

pub fn tick(frame: f64) -> usize {
    (frame * f64::from(TICKS_PER_FRAME)).round() as usize
}

pub fn events_of(action: &Action) -> impl Iterator<Item = (f64, &Event)> {
    let track = action.track(Subject::Action, Channel::Events);
    let keys = track.into_iter().flat_map(|track| track.keys_until(action.length.into())).filter(|key| key.at >= 0.0);
    keys.flat_map(|key| {
        let events = if let Value::Events(events) = &key.value { &events[..] } else { &[] };
        events.iter().map(|event| (key.at, event))
    })
}

/// Whether an event is an imported order to go on to the action of its name.
pub fn is_jump(event: &Event) -> bool {
    event.data["play"] == true
}

//! An action's tracks in flat lists, and the place that a pose has reached in each.

use std::sync::Arc;

use crate::doc::{Channel, Ease, Key, Layer, Track, Tracks};

/// The tracks of an action's layers. Making them reads no key.
#[derive(Debug, Default)]
pub(super) struct BoundTracks {
    /// Of transforms and origins.
    pub motions: Vec<BoundTrack>,
    /// Of alpha, tint and image.
    pub looks: Vec<BoundTrack>,
    /// The layers that have deform keys.
    pub deformed: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct BoundTrack {
    pub layer: usize,
    pub channel: Channel,
    pub track: Track,
    /// A number channel's value before the first key.
    setup: f64,
}

impl BoundTracks {
    pub fn new(layers: &[Arc<Layer>], tracks: &[Option<Arc<Tracks>>]) -> Self {
        let mut bound = Self::default();
        for (index, (layer, tracks)) in layers.iter().zip(tracks).enumerate() {
            for (&channel, track) in tracks.as_deref().into_iter().flatten() {
                let setup = layer.setup.number(channel);
                let bind = || BoundTrack { layer: index, channel, track: track.clone(), setup: setup.unwrap_or(0.0) };
                match channel {
                    Channel::Alpha | Channel::Tint | Channel::Image => bound.looks.push(bind()),
                    Channel::Deform(_) => bound.deformed.push(index),
                    _ if setup.is_some() => bound.motions.push(bind()),
                    _ => {}
                }
            }
        }
        bound.deformed.dedup();
        bound
    }

    pub fn len(&self) -> usize {
        self.motions.len() + self.looks.len()
    }
}

/// The stretch of a track from one key to the next. Most frames fall in the same one as the frame before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: f64,
    end: f64,
    from: f64,
    change: f64,
    /// How many keys are at or before `start`.
    passed: usize,
    pace: Pace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    Still,
    Steady,
    Eased,
}

impl Span {
    /// Holds no frame.
    pub const NONE: Self = Self { start: 0.0, end: 0.0, from: 0.0, change: 0.0, passed: 0, pace: Pace::Still };

    /// Becomes the span that holds `frame`, and says whether the track's value may differ from the last frame's.
    #[inline]
    pub fn move_to(&mut self, bound: &BoundTrack, frame: f64) -> bool {
        let moment = frame + Track::SAME_FRAME;
        if self.start <= moment && moment < self.end {
            return self.pace != Pace::Still;
        }
        let keys = bound.track.keys();
        let is_in_next = self.end <= moment && keys.get(self.passed + 1).is_some_and(|key| moment < key.at);
        let is_in_next = is_in_next && keys[self.passed].at <= moment;
        let passed = if is_in_next { self.passed + 1 } else { bound.track.keys_until(frame).len() };
        *self = Self::after(keys, passed, bound.setup);
        true
    }

    /// What [`Track::number`] gives, or else the setup value.
    #[inline]
    pub fn number(&self, bound: &BoundTrack, frame: f64) -> f64 {
        let time = || (frame - self.start) / (self.end - self.start);
        match self.pace {
            Pace::Still => self.from,
            Pace::Steady => self.from + self.change * Ease::Linear.progress(time()),
            Pace::Eased => self.from + self.change * bound.track.keys()[self.passed - 1].ease.progress(time()),
        }
    }

    #[inline]
    fn after(keys: &[Key], passed: usize, setup: f64) -> Self {
        let (key, next) = (keys[..passed].last(), keys.get(passed));
        let (start, end) = (key.map_or(f64::NEG_INFINITY, |key| key.at), next.map_or(f64::INFINITY, |next| next.at));
        let still = Self { start, end, from: setup, change: 0.0, passed, pace: Pace::Still };
        let Some(key) = key else { return still };
        let target = next.filter(|_| !matches!(key.ease, Ease::Hold)).unwrap_or(key);
        match (key.value.number(), target.value.number()) {
            (Some(from), Some(to)) if from == to => Self { from, ..still },
            (Some(from), Some(to)) => {
                let pace = if matches!(key.ease, Ease::Linear) { Pace::Steady } else { Pace::Eased };
                Self { from, change: to - from, pace, ..still }
            }
            _ if key.value == target.value => still,
            _ => Self { pace: Pace::Steady, ..still },
        }
    }
}

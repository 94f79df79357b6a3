//! A named stretch of time and the keys in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ActionId, ConstraintId, DisplayId, Extra, LayerId, Track};

/// One subject's tracks.
pub type Tracks = BTreeMap<Channel, Track>;

/// An animation on a timeline of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Its id.
    pub id: ActionId,
    /// Unique in its symbol.
    pub name: String,
    /// In frames. A key at `length` is the target of the last tween. 0 is a still pose.
    pub length: u32,
    /// How many times it plays; 0 loops.
    pub plays: u32,
    /// The name of the action that follows when its plays are used up.
    pub next: Option<String>,
    /// Multiplies the frame rate.
    pub speed: f64,
    /// Every track that has a key.
    pub tracks: BTreeMap<Subject, Arc<Tracks>>,
    /// Unknown keys.
    pub extra: Extra,
}

impl Action {
    /// A looping action with no keys.
    pub fn new(id: ActionId, name: impl Into<String>, length: u32) -> Self {
        Self {
            id,
            name: name.into(),
            length,
            plays: 0,
            next: None,
            speed: 1.0,
            tracks: BTreeMap::new(),
            extra: Extra::new(),
        }
    }

    /// How many whole frames it shows, counted from 0.
    pub fn frame_count(&self) -> u32 {
        self.length.max(1)
    }

    /// The keys of one channel.
    pub fn track(&self, subject: impl Into<Subject>, channel: Channel) -> Option<&Track> {
        self.tracks.get(&subject.into())?.get(&channel)
    }

    /// Changes the keys of one channel. A track left empty is removed.
    pub fn edit_track<R>(
        &mut self,
        subject: impl Into<Subject>,
        channel: Channel,
        edit: impl FnOnce(&mut Track) -> R,
    ) -> R {
        let subject = subject.into();
        let tracks = Arc::make_mut(self.tracks.entry(subject).or_default());
        let track = tracks.entry(channel).or_default();
        let result = edit(track);
        if track.keys().is_empty() {
            tracks.remove(&channel);
        }
        if tracks.is_empty() {
            self.tracks.remove(&subject);
        }
        result
    }

    /// Every track.
    pub fn all_tracks(&self) -> impl Iterator<Item = (Subject, Channel, &Track)> {
        self.tracks
            .iter()
            .flat_map(|(subject, tracks)| tracks.iter().map(|(channel, track)| (*subject, *channel, track)))
    }

    /// How many passes are over after `elapsed` frames, and the frame shown then. When its plays are used up, an
    /// action rests at `length`.
    pub fn pass_and_frame(&self, elapsed: f64) -> (f64, f64) {
        let length = f64::from(self.length);
        if self.length == 0 || elapsed <= 0.0 {
            return (0.0, 0.0);
        }
        let pass = ((elapsed + Track::SAME_FRAME) / length).floor();
        if self.plays > 0 && pass >= f64::from(self.plays) {
            return (f64::from(self.plays - 1), length);
        }
        (pass, (elapsed - pass * length).max(0.0))
    }
}

/// What a track belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// The action as a whole: [`Channel::Events`] and [`Channel::Order`].
    Action,
    /// A layer.
    Layer(LayerId),
    /// A constraint: [`Channel::Weight`] and [`Channel::Bend`].
    Constraint(ConstraintId),
}

impl From<LayerId> for Subject {
    fn from(id: LayerId) -> Self {
        Self::Layer(id)
    }
}

impl From<ConstraintId> for Subject {
    fn from(id: ConstraintId) -> Self {
        Self::Constraint(id)
    }
}

/// One thing that keys can change. Each takes one kind of [`Value`](super::Value).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    /// A number, in pixels.
    X,
    /// A number, in pixels.
    Y,
    /// A number, in degrees, tweened as written: 0 to 720 is two turns.
    Rotation,
    /// A number, in degrees.
    Skew,
    /// A number.
    ScaleX,
    /// A number.
    ScaleY,
    /// A number, in pixels.
    OriginX,
    /// A number, in pixels.
    OriginY,
    /// A number from 0 to 100.
    Alpha,
    /// A tint.
    Tint,
    /// What the layer shows.
    Image,
    /// Offsets for the vertices of one of the layer's meshes.
    Deform(DisplayId),
    /// Starts an action of the symbol that the layer shows.
    Play,
    /// A number from 0 to 1.
    Weight,
    /// A flag: the bend is positive.
    Bend,
    /// Events for the game.
    Events,
    /// Draw order.
    Order,
    /// The unknown keys of a frame, which move with it.
    Unknown,
}

impl Channel {
    /// A layer's number channels.
    pub const NUMBERS: [Self; 9] = [
        Self::X,
        Self::Y,
        Self::Rotation,
        Self::Skew,
        Self::ScaleX,
        Self::ScaleY,
        Self::OriginX,
        Self::OriginY,
        Self::Alpha,
    ];

    /// The numbers that every frame of a classic file holds, in the file's order.
    pub const CLASSIC: [Self; 8] =
        [Self::ScaleX, Self::ScaleY, Self::Rotation, Self::OriginX, Self::OriginY, Self::X, Self::Y, Self::Alpha];

    /// Whether its values can be blended. Keys of the other channels always hold.
    pub fn tweens(self) -> bool {
        !matches!(self, Self::Image | Self::Play | Self::Bend | Self::Events | Self::Order | Self::Unknown)
    }

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Rotation => "rotation",
            Self::Skew => "skew",
            Self::ScaleX => "scaleX",
            Self::ScaleY => "scaleY",
            Self::OriginX => "originX",
            Self::OriginY => "originY",
            Self::Alpha => "alpha",
            Self::Tint => "tint",
            Self::Image => "image",
            Self::Deform(_) => "deform",
            Self::Play => "play",
            Self::Weight => "weight",
            Self::Bend => "bend",
            Self::Events => "events",
            Self::Order => "order",
            Self::Unknown => "unknown",
        }
    }
}

/// A signal to the game at one moment of an action.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    /// What the game listens for.
    pub name: String,
    /// The layer that it concerns, such as a muzzle.
    pub layer: Option<LayerId>,
    /// Anything the designer attached; `Null` for nothing.
    pub data: serde_json::Value,
    /// Unknown keys.
    pub extra: Extra,
}

//! A bone's own clock. Importing moves the keys of a timeline that has an `offset` or a `scale` to between frames,
//! where the format cannot put them; this finds those two numbers again.

use moorea_engine::unstable::Layer;

use super::clip::Clip;
use super::fit::{distance, is_whole};
use super::layout::{POSITION, SCALE, TURN};

/// The runtime keeps hundredths, so only these fit a whole number of laps into an action.
const SCALES: [f64; 6] = [1.0, 0.5, 0.25, 0.2, 0.1, 0.05];

#[derive(Clone, Copy, PartialEq)]
pub struct Timing {
    /// The share of a lap that it is ahead by.
    pub offset: f64,
    /// The share of the action that a lap takes.
    pub scale: f64,
}

impl Timing {
    pub const PLAIN: Self = Self { offset: 0.0, scale: 1.0 };

    /// A clock on which every key of a looping bone is on a whole frame, if the action's own is not one.
    pub fn find(clip: &Clip, layer: &Layer) -> Option<Self> {
        let (channels, length) = ([POSITION, TURN, SCALE].concat(), f64::from(clip.length));
        let keys = clip.key_frames([layer.id], &channels)?;
        if clip.plays != 0 || clip.length == 0 || keys.iter().copied().all(is_whole) {
            return None;
        }
        let at = |frame: f64| Vec::from_iter(channels.iter().map(|it| clip.moment(frame).number(layer, *it)));
        let repeats = |scale: &f64| {
            let lap = length * scale;
            let probes = keys.iter().flat_map(|key| [*key, key + lap / 7.0, key - lap]).chain([0.0]);
            probes.filter(|it| (0.0..=length - lap).contains(it)).all(|it| distance(&at(it), &at(it + lap)) < 1e-4)
        };
        let with_offsets = |scale: f64| (0..100).map(move |percent| Self { offset: f64::from(percent) / 100.0, scale });
        SCALES.into_iter().filter(repeats).flat_map(with_offsets).find(|timing| {
            let mut own = keys.iter().map(|key| timing.own_frame(*key, length));
            own.clone().all(is_whole) && own.any(|frame| frame.round() % length == 0.0)
        })
    }

    pub fn own_frame(self, action_frame: f64, length: f64) -> f64 {
        if self == Self::PLAIN {
            action_frame
        } else {
            (action_frame / self.scale + self.offset * length).rem_euclid(length)
        }
    }

    pub fn action_frame(self, own_frame: f64, length: f64) -> f64 {
        if self == Self::PLAIN { own_frame } else { (own_frame - self.offset * length).rem_euclid(length) * self.scale }
    }
}

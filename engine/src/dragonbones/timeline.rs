//! A list of keys, and where they fall in the action once the runtime's rules are applied.

use super::rig::Action;
use crate::doc::Ease;

/// The gap left between two keys where the value jumps at the end of a tween.
const JUMP_FRAMES: f64 = 1e-5;

#[derive(Clone, Debug, PartialEq)]
pub struct Key<T> {
    pub frame: f64,
    pub value: T,
    pub ease: Ease,
}

#[derive(Clone)]
pub struct Timeline<T> {
    pub keys: Vec<Key<T>>,
    pub timing: Timing,
}

/// A timeline's own clock, in hundredths as the runtime keeps it.
#[derive(Clone, Copy, PartialEq)]
pub struct Timing {
    /// Multiplies its running time.
    pub scale_percent: u16,
    /// How much of the action it is ahead by.
    pub offset_percent: u16,
}

impl Default for Timing {
    fn default() -> Self {
        Self { scale_percent: 100, offset_percent: 0 }
    }
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { keys: Vec::new(), timing: Timing::default() }
    }
}

impl<T> Timeline<T> {
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Timeline<U> {
        let key = |key: &Key<T>| Key { frame: key.frame, value: convert(&key.value), ease: key.ease.clone() };
        Timeline { keys: self.keys.iter().map(key).collect(), timing: self.timing }
    }

    pub fn stepped(mut self) -> Self {
        self.keys.iter_mut().for_each(|key| key.ease = Ease::Hold);
        self
    }

    /// Takes the place of `self` unless it has no keys.
    pub fn override_with(&mut self, other: Self) {
        if !other.keys.is_empty() {
            *self = other;
        }
    }
}

impl<T: Clone + PartialEq> Timeline<T> {
    /// The keys on the action's clock. Some may lie before its start or after its end.
    pub fn laid_out(&self, action: &Action) -> Vec<Key<T>> {
        self.laid_out_returning(action, |_, first| first.clone())
    }

    /// As [`Self::laid_out`]; `way_back` takes the last and the first value and gives the one to tween to.
    pub fn laid_out_returning(&self, action: &Action, way_back: impl Fn(&T, &T) -> T) -> Vec<Key<T>> {
        let length = f64::from(action.frames);
        let mut lap = self.keys.clone();
        if let [first, .., last] = self.keys.as_slice() {
            let value = way_back(&last.value, &first.value);
            if action.plays != 1 && last.ease != Ease::Hold && last.frame < length && value != last.value {
                lap.push(Key { frame: length, value, ease: Ease::Hold });
            }
            if self.timing != Timing::default() && action.frames > 0 {
                return retimed(&lap, self.timing, action);
            }
        }
        lap
    }
}

/// Repeats `lap` as often as a shifted or scaled clock goes through it during one pass of the action.
fn retimed<T: Clone + PartialEq>(lap: &[Key<T>], timing: Timing, action: &Action) -> Vec<Key<T>> {
    let length = f64::from(action.frames);
    let scale = f64::from(timing.scale_percent.max(1)) / 100.0;
    let offset = f64::from(timing.offset_percent) / 100.0;
    let final_lap = action.plays.checked_sub(1).unwrap_or(u32::MAX);
    let laps = (offset as u32).min(final_lap)..=((offset + 1.0 / scale) as u32).min(final_lap);
    let mut keys: Vec<Key<T>> = Vec::new();
    for number in laps {
        for key in lap.iter().filter(|key| key.frame <= length) {
            let frame = (key.frame + (f64::from(number) - offset) * length) * scale;
            let frame = (frame * 1e6).round() / 1e6;
            if let Some(previous) = keys.pop_if(|previous| previous.frame >= frame)
                && previous.value != key.value
                && keys.last().is_some_and(|before| before.ease != Ease::Hold)
            {
                keys.push(Key { frame: frame - JUMP_FRAMES, ease: Ease::Hold, ..previous });
            }
            keys.push(Key { frame, ..key.clone() });
        }
        if let Some(last) = keys.last_mut() {
            last.ease = Ease::Hold;
        }
    }
    // Keep one key on either side, for the tweens that cross the action's ends.
    keys.truncate(keys.partition_point(|key| key.frame < length) + 1);
    keys.split_off(keys.partition_point(|key| key.frame <= 0.0).saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid_out(plays: u32, timing: Timing) -> Vec<(f64, i32)> {
        let keys = [(0.0, 1), (4.0, 2)].map(|(frame, value)| Key { frame, value, ease: Ease::Linear });
        let action = Action { frames: 10, plays, ..Action::default() };
        Timeline { keys: keys.into(), timing }.laid_out(&action).iter().map(|key| (key.frame, key.value)).collect()
    }

    #[test]
    fn the_last_key_returns_to_the_first_only_in_a_loop() {
        assert_eq!(laid_out(1, Timing::default()), [(0.0, 1), (4.0, 2)]);
        assert_eq!(laid_out(0, Timing::default()), [(0.0, 1), (4.0, 2), (10.0, 1)]);
    }

    #[test]
    fn an_offset_wraps_keys_around_the_action() {
        let ahead = Timing { scale_percent: 100, offset_percent: 50 };
        assert_eq!(laid_out(0, ahead), [(-1.0, 2), (5.0, 1), (9.0, 2), (15.0, 1)]);
    }

    #[test]
    fn a_faster_clock_repeats_its_keys() {
        let twice = Timing { scale_percent: 50, offset_percent: 0 };
        assert_eq!(laid_out(0, twice), [(0.0, 1), (2.0, 2), (5.0, 1), (7.0, 2), (10.0, 1)]);
    }
}

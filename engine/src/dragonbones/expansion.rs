//! About how many numbers the parts of a rig become in a document, to refuse one before it fills the memory.

use super::rig::{Action, Armature, Cue, Kind};
use super::timeline::Timeline;
use crate::doc::Ease;

/// A key, an event or a swap takes the memory of this many numbers, on top of those that it holds.
const ITEM: usize = 8;
/// Longer actions are searched more thinly for the moments at which depths cross.
pub const MOST_SAMPLED_FRAMES: u32 = 2000;

impl Armature {
    /// Its meshes, each link to one counted in full, and the swaps of its skins.
    pub fn expanded_numbers(&self) -> usize {
        let meshes = self.displays().map(|display| match &display.kind {
            Kind::Mesh { geometry, .. } => 4 * geometry.vertices.len() + 2 * geometry.triangles.len(),
            _ => 0,
        });
        let swaps = (0..self.slots.len()).map(|slot| {
            let lengths = || self.skins.iter().filter_map(|skin| skin.displays.get(&slot)).map(Vec::len);
            ITEM * lengths().max().unwrap_or(0) * lengths().count()
        });
        meshes.chain(swaps).sum()
    }
}

impl Action {
    /// Its keys, in an armature of so many slots.
    pub fn expanded_numbers(&self, slots: usize) -> usize {
        let bones = self.bones.values().map(|keys| {
            [&keys.position, &keys.turn, &keys.scale].map(|it| it.numbers(|_| 0)).iter().sum::<usize>()
                + keys.alpha.numbers(|_| 0)
        });
        let of_slots = self.slots.values().map(|keys| {
            let deforms = keys.deforms.iter().map(|(_, keys)| keys.numbers(|it| it.start + it.numbers.len()));
            let plain = keys.display.numbers(|_| 0) + keys.colour.numbers(|_| 0) + keys.alpha.numbers(|_| 0);
            plain + keys.z_index.numbers(|_| slots) + deforms.sum::<usize>()
        });
        let mut depths = self.slots.values().flat_map(|keys| &keys.z_index.keys);
        let crossings = if depths.any(|key| key.ease != Ease::Hold) { self.frames.min(MOST_SAMPLED_FRAMES) } else { 0 };
        let constraints = self.constraints.values().map(|keys| keys.numbers(|_| 0));
        bones.chain(of_slots).chain(constraints).sum::<usize>()
            + self.draw_order.numbers(|_| slots)
            + crossings as usize * slots
    }
}

impl Cue {
    pub fn expanded_numbers(&self) -> usize {
        let texts = self.strings.iter().chain([&self.name]).map(|text| ITEM + text.len() / 8);
        ITEM * (4 + self.ints.len() + self.floats.len()) + texts.sum::<usize>()
    }
}

impl<T> Timeline<T> {
    /// A timeline with a fast clock of its own is repeated through the action.
    fn numbers(&self, in_value: impl Fn(&T) -> usize) -> usize {
        let in_ease = |ease: &Ease| if let Ease::Table(samples) = ease { samples.len() } else { 0 };
        let laps = 100_usize.div_ceil(self.timing.scale_percent.max(1).into());
        laps * self.keys.iter().map(|key| ITEM + in_value(&key.value) + in_ease(&key.ease)).sum::<usize>()
    }
}

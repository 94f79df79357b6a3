//! Keys that start the actions of nested armatures.

use std::collections::BTreeMap;

use super::displays::at_or_last;
use super::{Converter, Made};
use crate::doc::{Ease, Key, Subject, Value};
use crate::dragonbones::rig::{Action, Armature, CueKind, Display, Kind};

impl Converter<'_> {
    pub(super) fn play_keys(&self, armature: &Armature, action: &Action, made: &Made) -> BTreeMap<Subject, Vec<Key>> {
        let key = |frame: f64, name: &str| Key::new(frame, Value::Play(name.into()), Ease::Hold);
        let mut tracks: BTreeMap<Subject, Vec<Key>> = BTreeMap::new();
        for (index, (slot, made)) in armature.slots.iter().zip(&made.slots).enumerate() {
            let lists = || armature.skins.iter().filter_map(|skin| skin.displays.get(&index));
            let can_play =
                |name: &str| lists().flatten().any(|it| self.child(it).is_some_and(|it| it.0.has_action(name)));
            if !lists().flatten().any(|display| self.child(display).is_some()) {
                continue;
            }
            // An action also starts its namesake in a child that was showing before it began.
            let images = action.slots.get(&index).map(|keys| keys.display.laid_out(action)).unwrap_or_default();
            let first = images.iter().take_while(|key| key.frame <= 0.0).last().map_or(slot.display, |key| key.value);
            let stays = |list: &'_ Vec<Display>| {
                let at = |index: i32| at_or_last(list, usize::try_from(index).ok()?);
                let display = at(first).filter(|display| at(slot.display).is_some_and(|it| std::ptr::eq(it, *display)));
                display.and_then(|display| self.child(display)).is_some_and(|(child, plays)| {
                    child.has_action(&action.name) && child.starting_action(plays) != Some(&action.name)
                })
            };
            let keys = tracks.entry(made.layer.into()).or_default();
            if lists().any(stays) {
                keys.push(key(0.0, &action.name));
            }
            let aimed_here = action.cues.iter().filter(|cue| match cue.slot {
                Some(target) => target == index,
                None => cue.bone.is_some() && cue.bone == slot.bone,
            });
            let plays = aimed_here.filter(|cue| cue.kind == CueKind::Play && can_play(&cue.name));
            keys.extend(plays.map(|cue| key(cue.frame.into(), &cue.name)));
        }
        tracks
    }

    /// The armature that a display shows, and what it is told to play.
    fn child<'a>(&'a self, display: &'a Display) -> Option<(&'a Armature, &'a [String])> {
        let Kind::Armature { plays } = &display.kind else { return None };
        Some((*self.armatures.get(display.path.as_str())?, plays))
    }
}

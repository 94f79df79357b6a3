//! Keys that start the actions of nested armatures.

use std::collections::{BTreeMap, BTreeSet};

use super::displays::at_or_last;
use super::{Converter, Made};
use crate::doc::{Ease, Key, LayerId, Value};
use crate::dragonbones::rig::{Action, Armature, CueKind, Display, Kind, Slot};

/// The runtime hands a child that is already showing the whole step in which a key restarts it, so the child is
/// one frame in at that key. Starting it just after the frame before gives the same poses.
const RESTART_LEAD_FRAMES: f64 = 0.9999;
/// A play key before frame 0 acts once, on what the setup pose shows, and not on each pass of a looping symbol.
const BEFORE_THE_START: f64 = -1.0;
/// Bounds the keys for a child whose actions send it round in a circle.
const MOST_JUMPS: usize = 1000;

impl Converter<'_> {
    pub(super) fn play_keys(&self, armature: &Armature, action: &Action, made: &Made) -> Vec<(LayerId, Vec<Key>)> {
        let mut tracks = Vec::new();
        for (index, (slot, made)) in armature.slots.iter().zip(&made.slots).enumerate() {
            let lists = armature.skins.iter().filter_map(|skin| skin.displays.get(&index));
            let children = lists.map(|list| list.iter().map(|display| self.child(display)).collect::<Vec<_>>());
            let skins: Vec<_> = children.filter(|list| list.iter().any(Option::is_some)).collect();
            if !skins.is_empty() {
                let host = Host::new(armature, action, index, slot, skins, self.is_nested());
                let key = |(at, name): (f64, &str)| Key::new(at, Value::Play(name.into()), Ease::Hold);
                tracks.push((made.layer, host.plays().into_iter().map(key).collect()));
            }
        }
        tracks
    }

    fn child<'a>(&'a self, display: &'a Display) -> Option<Child<'a>> {
        let Kind::Armature { plays } = &display.kind else { return None };
        let armature = *self.armatures.get(display.path.as_str())?;
        Some(Child { armature, opens_with: armature.starting_action(plays) })
    }
}

struct Child<'a> {
    armature: &'a Armature,
    opens_with: Option<&'a str>,
}

/// One slot that can show armatures, through one action.
struct Host<'a> {
    action: &'a Action,
    fps: f64,
    is_nested: bool,
    /// The slot's list in each skin that gives it an armature.
    skins: Vec<Vec<Option<Child<'a>>>>,
    setup_image: i32,
    /// The image index from each frame on.
    images: BTreeMap<u32, i32>,
    /// What keys tell it to play.
    orders: BTreeMap<u32, Vec<&'a str>>,
}

impl<'a> Host<'a> {
    fn new(
        armature: &Armature,
        action: &'a Action,
        index: usize,
        slot: &Slot,
        skins: Vec<Vec<Option<Child<'a>>>>,
        is_nested: bool,
    ) -> Self {
        let keys = action.slots.get(&index).map(|keys| keys.display.laid_out(action)).unwrap_or_default();
        let images = keys.iter().map(|key| (key.frame.ceil() as u32, key.value)).collect();
        let mut orders: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
        for cue in action.cues.iter().filter(|cue| cue.kind == CueKind::Play) {
            if cue.slot.map_or(cue.bone.is_some() && cue.bone == slot.bone, |target| target == index) {
                orders.entry(cue.frame).or_default().push(&cue.name);
            }
        }
        let fps = armature.fps / action.time_scale;
        Self { action, fps, is_nested, skins, setup_image: slot.display, images, orders }
    }

    /// The image index at a frame; with `None`, before the action.
    fn image(&self, frame: Option<u32>) -> i32 {
        frame.and_then(|frame| self.images.range(..=frame).next_back()).map_or(self.setup_image, |(_, index)| *index)
    }

    /// The child that shows at a frame in each skin, and whether it showed just before.
    fn children(&self, frame: u32) -> impl Iterator<Item = (&Child<'a>, bool)> {
        self.skins.iter().filter_map(move |list| {
            let at = |frame| at_or_last(list, usize::try_from(self.image(frame)).ok()?)?.as_ref();
            let child = at(Some(frame))?;
            Some((child, at(frame.checked_sub(1)).is_some_and(|before| std::ptr::eq(before, child))))
        })
    }

    /// When each action starts, other than by its armature appearing.
    fn plays(&self) -> Vec<(f64, &'a str)> {
        let changes: BTreeSet<u32> = self.images.keys().chain(self.orders.keys()).copied().chain([0]).collect();
        let (mut plays, mut running) = (Vec::new(), None);
        for &frame in changes.range(..=self.action.frames) {
            self.follow_jumps(&mut running, f64::from(frame) - 1.0, &mut plays);
            let told = self.told(frame);
            match self.children(frame).next() {
                None => running = None,
                Some((child, false)) => running = child.opens_with.map(|name| (child.armature, name, frame.into())),
                Some((child, true)) if frame == 0 => running = child.opens_with.map(|name| (child.armature, name, 0.0)),
                Some(_) => {}
            }
            for (at, name) in told {
                plays.push((at, name));
                if let Some((child, _)) =
                    self.children(frame).next().filter(|(child, _)| child.armature.has_action(name))
                {
                    running = Some((child.armature, name, at.max(0.0)));
                }
            }
        }
        self.follow_jumps(&mut running, self.action.frames.into(), &mut plays);
        plays
    }

    /// What the action starts at a frame, in order.
    fn told(&self, frame: u32) -> Vec<(f64, &'a str)> {
        let own_name = self.action.name.as_str();
        // An action also starts its namesake in a child that was showing before it began.
        let is_namesake = |(child, stayed): (&Child, bool)| {
            stayed && child.armature.has_action(own_name) && child.opens_with != Some(own_name)
        };
        // Frame 0 is where a designer sees the key, and serves unless it would also reach another child or pass.
        let is_contested = self.orders.contains_key(&0) || self.children(0).any(|(_, stayed)| !stayed);
        let opening = if self.is_nested || is_contested { BEFORE_THE_START } else { 0.0 };
        let namesake = (frame == 0 && self.children(0).any(is_namesake)).then_some((opening, own_name));
        let ordered = self.orders.get(&frame).into_iter().flatten().filter_map(|name| {
            let (_, stayed) = self.children(frame).find(|(child, _)| child.armature.has_action(name))?;
            Some((f64::from(frame) - if stayed && frame > 0 { RESTART_LEAD_FRAMES } else { 0.0 }, *name))
        });
        namesake.into_iter().chain(ordered).collect()
    }

    /// A child's own keys may send it to another action. Up to `end`, each becomes a key of the host.
    fn follow_jumps(
        &self,
        running: &mut Option<(&'a Armature, &'a str, f64)>,
        end: f64,
        plays: &mut Vec<(f64, &'a str)>,
    ) {
        while let Some((armature, name, since)) = *running
            && let Some(action) = armature.action(name)
            && let jumps = action.cues.iter().rev().filter(|cue| cue.is_jump() && armature.has_action(&cue.name))
            && let Some(jump) = jumps.min_by_key(|cue| cue.frame)
            && let at = (since + f64::from(jump.frame) * action.time_scale / armature.fps * self.fps - 1e-3).ceil()
            && at <= end
            && plays.len() < MOST_JUMPS
        {
            plays.push((at + 0.0, &jump.name));
            *running = Some((armature, &jump.name, at));
        }
    }
}

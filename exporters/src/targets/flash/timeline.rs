//! The tags of a timeline: on each frame, only what changed since the one before.

use std::collections::BTreeMap;

use glam::DAffine2;
use moorea_engine::Blend;
use swf::{
    BlendMode, CharacterId, ColorTransform, Fixed8, FrameLabel, Matrix, PlaceObject, PlaceObjectAction, RemoveObject,
    Tag,
};

use super::library::{matrix, place};
use crate::flat::{Entry, Place, Stack, interleave};
use crate::{ExportError, Progress};

#[derive(Default)]
pub(super) struct Frame {
    /// Back to front.
    pub items: Vec<Item>,
    pub label: Option<String>,
    /// Empty for none.
    pub script: Vec<u8>,
}

/// Something on a frame, with the clip layers that cut it.
pub(super) struct Item {
    entry: Entry,
    placed: Placed,
    /// The node of each of `clips`.
    masks: Vec<usize>,
    clips: Vec<Placed>,
}

/// What is at one depth.
#[derive(Clone, PartialEq)]
pub(super) struct Placed {
    pub character: CharacterId,
    pub matrix: Matrix,
    pub colour: ColorTransform,
    pub blend: Blend,
    /// By which scripts find it.
    pub name: Option<String>,
}

/// What is placed once and stays.
pub(super) struct Stills<'a, 'b> {
    /// Back to front.
    pub items: &'a [Item],
    pub first_frame: usize,
    /// How many of them lie behind something on a frame.
    pub behind: &'b dyn Fn(Entry) -> usize,
}

pub(super) struct Timeline<'a> {
    pub tags: Vec<Tag<'a>>,
    pub depth_count: usize,
}

/// Where a slot is. Neighbours under the same masks share their clip layers, which lie just behind them.
#[derive(Clone, Copy, Default)]
struct Depths {
    own: usize,
    first_clip: usize,
    last_clipped: usize,
}

/// By depth, each with the last depth that it cuts if it is a clip layer.
type Showing<'a> = BTreeMap<u16, (&'a Placed, Option<u16>)>;

impl Item {
    /// `clips` are by their masks' nodes.
    pub fn new(entry: Entry, placed: Placed, clips: impl IntoIterator<Item = (usize, Placed)>) -> Self {
        let (masks, clips) = clips.into_iter().unzip();
        Self { entry, placed, masks, clips }
    }

    fn slot(&self) -> (Entry, &[usize]) {
        (self.entry, &self.masks)
    }
}

impl Placed {
    pub fn new(character: CharacterId, stage_from_character: &DAffine2) -> Self {
        let matrix = matrix(stage_from_character);
        Self { character, matrix, colour: ColorTransform::IDENTITY, blend: Blend::Normal, name: None }
    }

    pub fn coloured(self, tint: [f64; 3], alpha: f64) -> Self {
        let fixed = |share: f64| Fixed8::from_bits((share * 256.0).round() as i16);
        let ([r_multiply, g_multiply, b_multiply], a_multiply) = (tint.map(fixed), fixed(alpha));
        Self { colour: ColorTransform { r_multiply, g_multiply, b_multiply, a_multiply, ..self.colour }, ..self }
    }
}

impl<'a> Timeline<'a> {
    pub fn new(frames: &'a [Frame], progress: &Progress) -> Result<Self, ExportError> {
        Self::with_stills(frames, &Stills { items: &[], first_frame: 0, behind: &|_| 0 }, progress)
    }

    pub fn with_stills(frames: &'a [Frame], stills: &Stills<'a, '_>, progress: &Progress) -> Result<Self, ExportError> {
        let stack = Stack::of_orders(frames.iter().map(|frame| Vec::from_iter(frame.items.iter().map(Item::slot))));
        let places = interleave(stack.slots().iter().map(|(entry, _)| (stills.behind)(*entry)), stills.items.len());
        let masks = |place: &Place| if let Place::Slot(slot) = place { stack.slots()[*slot].1 } else { &[] };
        let all_depths = depths(&places.iter().map(masks).collect::<Vec<_>>());
        let (depth_count, most) = (all_depths.last().map_or(0, |last| last.own), u16::MAX);
        if depth_count >= usize::from(most) {
            return Err(ExportError::Limit(format!("the movie needs {depth_count} layers; a SWF file holds {most}")));
        }
        let (mut depths, mut staying) = (vec![Depths::default(); stack.slots().len()], Showing::new());
        for (place, own) in places.into_iter().zip(all_depths) {
            match place {
                Place::Slot(slot) => depths[slot] = own,
                Place::Scenery(at) => staying.extend([(own.own as u16, (&stills.items[at].placed, None))]),
            }
        }
        let (mut tags, mut before) = (Vec::new(), Showing::new());
        for (index, frame) in frames.iter().enumerate() {
            progress.check()?;
            let mut now = Showing::new();
            for (slot, item) in stack.first_fit(frame.items.iter().map(Item::slot)).into_iter().zip(&frame.items) {
                let Depths { own, first_clip, last_clipped } = depths[slot];
                now.extend((first_clip as u16..).zip(item.clips.iter().map(|clip| (clip, Some(last_clipped as u16)))));
                now.insert(own as u16, (&item.placed, None));
            }
            let label = frame.label.as_deref().map(|label| FrameLabel { label: label.into(), is_anchor: false });
            tags.extend(label.map(Tag::FrameLabel));
            if index == stills.first_frame {
                tags.extend(changes(&Showing::new(), &staying));
            }
            tags.extend(changes(&before, &now));
            tags.extend((!frame.script.is_empty()).then_some(Tag::DoAction(&frame.script)));
            tags.push(Tag::ShowFrame);
            before = now;
        }
        Ok(Self { tags, depth_count })
    }
}

/// `masks` has those of each slot.
fn depths(masks: &[&[usize]]) -> Vec<Depths> {
    let (mut depths, mut first_clip) = (Vec::new(), 1);
    for group in masks.chunk_by(|a, b| a == b) {
        let first = first_clip + group[0].len();
        let last_clipped = first + group.len() - 1;
        depths.extend((first..=last_clipped).map(|own| Depths { own, first_clip, last_clipped }));
        first_clip = last_clipped + 1;
    }
    depths
}

fn changes<'a>(before: &Showing, now: &Showing<'a>) -> Vec<Tag<'a>> {
    let stays =
        |depth: &u16| before.get(depth).zip(now.get(depth)).is_some_and(|(a, b)| a.0.character == b.0.character);
    let gone = before.keys().filter(|depth| !stays(depth));
    let mut tags: Vec<_> = gone.map(|&depth| Tag::RemoveObject(RemoveObject { depth, character_id: None })).collect();
    for (&depth, &(new, clip_depth)) in now.iter().filter(|(depth, new)| before.get(depth) != Some(new)) {
        let old = before.get(&depth).filter(|_| stays(&depth)).map(|(old, _)| old);
        let blend_mode = blend_mode(new.blend).filter(|_| old.is_none());
        tags.push(Tag::PlaceObject(Box::new(PlaceObject {
            // Only version 3 holds a blend mode.
            version: if blend_mode.is_some() { 3 } else { 2 },
            matrix: (old.map(|old| old.matrix) != Some(new.matrix)).then_some(new.matrix),
            color_transform: (old.map_or(ColorTransform::IDENTITY, |old| old.colour) != new.colour)
                .then_some(new.colour),
            blend_mode,
            // Going back, a player keeps whichever sprite is at a depth unless its ratio differs.
            ratio: old.is_none().then_some(new.character),
            clip_depth: clip_depth.filter(|_| old.is_none()),
            name: new.name.as_deref().filter(|_| old.is_none()).map(Into::into),
            ..place(old.map_or(PlaceObjectAction::Place(new.character), |_| PlaceObjectAction::Modify), depth)
        })));
    }
    tags
}

fn blend_mode(blend: Blend) -> Option<BlendMode> {
    match blend {
        Blend::Add => Some(BlendMode::Add),
        Blend::Multiply => Some(BlendMode::Multiply),
        Blend::Screen => Some(BlendMode::Screen),
        _ => None,
    }
}

//! The tags of the main timeline: on each frame, only what changed since the one before.

use std::collections::BTreeMap;

use moorea_engine::Blend;
use swf::{
    BlendMode, CharacterId, ColorTransform, Fixed8, FrameLabel, Matrix, PlaceObject, PlaceObjectAction, RemoveObject,
    Tag,
};

use super::library::{Library, matrix, place};
use crate::flat::{Piece, Stack, Step};
use crate::{ExportError, Progress};

#[derive(Default)]
pub(super) struct Frame {
    pub shot: Vec<Step>,
    pub label: Option<String>,
    /// Empty for none.
    pub script: Vec<u8>,
}

pub(super) struct Timeline<'a> {
    pub tags: Vec<Tag<'a>>,
    pub depth_count: usize,
}

/// What is at one depth.
#[derive(Clone, Copy, PartialEq)]
struct Placed {
    character: CharacterId,
    matrix: Matrix,
    colour: ColorTransform,
    blend: BlendMode,
}

impl<'a> Timeline<'a> {
    pub fn new(frames: &'a [Frame], library: &mut Library, progress: &Progress) -> Result<Self, ExportError> {
        let stack = Stack::new(frames.iter().map(|frame| &frame.shot));
        let depth_count = stack.slots().len();
        if depth_count >= usize::from(u16::MAX) {
            return Err(ExportError::Limit(format!(
                "the movie needs {depth_count} layers; a SWF file holds {}",
                u16::MAX
            )));
        }
        let (mut tags, mut before) = (Vec::new(), BTreeMap::new());
        for frame in frames {
            progress.check()?;
            let placed = |(slot, step): (usize, &Step)| Ok((slot as u16 + 1, Placed::new(&step.from, library)?));
            let now = stack.fit(&frame.shot).map(placed).collect::<Result<BTreeMap<_, _>, ExportError>>()?;
            tags.extend(
                frame
                    .label
                    .as_deref()
                    .map(|label| Tag::FrameLabel(FrameLabel { label: label.into(), is_anchor: false })),
            );
            tags.extend(changes(&before, &now));
            tags.extend((!frame.script.is_empty()).then_some(Tag::DoAction(&frame.script)));
            tags.push(Tag::ShowFrame);
            before = now;
        }
        Ok(Self { tags, depth_count })
    }
}

impl Placed {
    fn new(piece: &Piece, library: &mut Library) -> Result<Self, ExportError> {
        let fixed = |share: f64| Fixed8::from_bits((share * 256.0).round() as i16);
        let [r_multiply, g_multiply, b_multiply] = piece.tint.map(fixed);
        let a_multiply = fixed(piece.alpha);
        Ok(Self {
            character: library.character(piece)?,
            matrix: matrix(&piece.stage_from_picture),
            colour: ColorTransform { r_multiply, g_multiply, b_multiply, a_multiply, ..ColorTransform::IDENTITY },
            blend: match piece.look.blend {
                Blend::Add => BlendMode::Add,
                Blend::Multiply => BlendMode::Multiply,
                Blend::Screen => BlendMode::Screen,
                _ => BlendMode::Normal,
            },
        })
    }
}

fn changes(before: &BTreeMap<u16, Placed>, now: &BTreeMap<u16, Placed>) -> Vec<Tag<'static>> {
    let stays = |depth: &u16| before.get(depth).zip(now.get(depth)).is_some_and(|(a, b)| a.character == b.character);
    let gone = before.keys().filter(|depth| !stays(depth));
    let mut tags: Vec<_> = gone.map(|&depth| Tag::RemoveObject(RemoveObject { depth, character_id: None })).collect();
    for (&depth, new) in now.iter().filter(|(depth, new)| before.get(depth) != Some(new)) {
        let old = before.get(&depth).filter(|_| stays(&depth));
        let blend_mode = (old.is_none() && new.blend != BlendMode::Normal).then_some(new.blend);
        tags.push(Tag::PlaceObject(Box::new(PlaceObject {
            // Only version 3 holds a blend mode.
            version: if blend_mode.is_some() { 3 } else { 2 },
            matrix: (old.map(|old| old.matrix) != Some(new.matrix)).then_some(new.matrix),
            color_transform: (old.map_or(ColorTransform::IDENTITY, |old| old.colour) != new.colour)
                .then_some(new.colour),
            blend_mode,
            ..place(old.map_or(PlaceObjectAction::Place(new.character), |_| PlaceObjectAction::Modify), depth)
        })));
    }
    tags
}

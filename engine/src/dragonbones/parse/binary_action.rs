//! The keys of an action in a .dbbin.

use std::rc::Rc;

use glam::DVec2;

use super::action::{Target, kind};
use super::binary::{Arrays, Cursor};
use super::{Reader, values};
use crate::doc::{Ease, Transform};
use crate::dragonbones::eases;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Action, BoneKeys, Cue, Deform, Geometry, IkPose, SlotKeys, Weights};
use crate::dragonbones::timeline::{Key, Timeline, Timing};

/// Where one action's share of each array starts.
#[derive(Clone, Copy)]
struct Bases<'a> {
    arrays: &'a Arrays<'a>,
    ints: usize,
    floats: usize,
    keys: usize,
    length: u32,
}

/// One timeline's header.
struct Stored<'a> {
    bases: Bases<'a>,
    timing: Timing,
    /// For deform keys, where their own header is.
    extra: usize,
    values: usize,
    /// Each key's frame, and where the rest of it is.
    keys: Vec<(u32, usize)>,
}

impl Reader<'_> {
    pub(super) fn binary_keys(&mut self, node: Node, arrays: &Arrays, cues: &[Cue], action: &mut Action) -> Result<()> {
        let [ints, floats, keys] =
            *node.numbers("offset")?.first_chunk().ok_or_else(|| node.fault("it has no offset"))?;
        let [ints, floats, keys] = [ints, floats, keys].map(|offset| offset as usize);
        let bases = Bases { arrays, ints, floats, keys, length: action.frames };
        let stored =
            |field| node.optional_number(field)?.filter(|at| *at >= 0.0).map(|at| bases.stored(at)).transpose();
        if let Some(stored) = stored("action")? {
            action.cues = stored.cues(cues, |cue| self.reserve(node, cue.expanded_numbers()))?;
        }
        if let Some(stored) = stored("zOrder")? {
            action.draw_order = stored.stepped(|rest| self.binary_draw_order(rest))?;
        }
        for (name, kind, offset) in listed_timelines(node)? {
            let Some(target) = self.target(kind, &name, action) else { continue };
            let stored = bases.stored(offset)?;
            match target {
                Target::Bone(bone) => stored.bone(kind, action.bones.entry(bone).or_default())?,
                Target::Slot(slot) if kind == kind::DEFORM => self.binary_deform(&stored, slot, action)?,
                Target::Slot(slot) => stored.slot(kind, action.slots.entry(slot).or_default())?,
                Target::Constraint(ik) => {
                    let pose = |pair: &DVec2| IkPose { bend_positive: pair.x > 0.0, weight: pair.y / 100.0 };
                    action.constraints.insert(ik, stored.ints(Cursor::point)?.map(pose));
                }
            }
        }
        Ok(())
    }

    fn binary_draw_order(&self, rest: &mut Cursor) -> Result<Vec<usize>> {
        let order = (0..rest.index()?).map(|_| rest.index()).collect::<Result<Vec<_>>>()?;
        let mut sorted = order.clone();
        sorted.sort_unstable();
        if !order.is_empty() && !sorted.into_iter().eq(0..self.armature.slots.len()) {
            return Err("the file is damaged: a draw order key does not list each slot once".into());
        }
        Ok(order)
    }

    fn binary_deform(&mut self, stored: &Stored, slot: usize, action: &mut Action) -> Result<()> {
        let Bases { arrays, ints, floats, .. } = stored.bases;
        let mut header = arrays.key_ints.from(ints + stored.extra);
        let (mesh, total, moving, start) = (header.index()?, header.index()?, header.index()?, header.index()?);
        let found = self.meshes_of(slot).find(|(_, _, geometry)| geometry.binary_offset == Some(mesh));
        let Some(geometry): Option<Rc<Geometry>> = found.map(|mesh| Rc::clone(mesh.2)) else {
            let (slot, action) = (self.slot_name(slot), &action.name);
            self.warn(format!("the deform keys of \"{slot}\" in action \"{action}\" are left out: their mesh is gone"));
            return Ok(());
        };
        // The numbers before and after those that move are the same in every key, and stored once.
        let still = floats + header.index()?;
        let keys = stored.floats(|values| {
            let mut still = arrays.key_floats.from(still);
            let after = total.saturating_sub(start + moving);
            let numbers = [still.numbers(start)?, values.numbers(moving)?, still.numbers(after)?].concat();
            let mut numbers = geometry.weights.as_ref().map(|weights| in_mesh(&numbers, weights)).unwrap_or(numbers);
            numbers.truncate(2 * geometry.vertices.len());
            Ok(Deform { start: 0, numbers })
        })?;
        action.slots.entry(slot).or_default().deforms.push((geometry, keys));
        Ok(())
    }
}

/// A weighted mesh stores each offset once for every bone, in that bone's space.
fn in_mesh(numbers: &[f64], weights: &Weights) -> Vec<f64> {
    let mut in_bones = numbers.as_chunks().0.iter().map(|&offset| DVec2::from_array(offset));
    let offset = |influences: &Vec<(usize, f64)>| {
        let heaviest = influences.iter().zip(in_bones.by_ref()).max_by(|a, b| a.0.1.total_cmp(&b.0.1));
        let in_mesh =
            heaviest.and_then(|((bind, _), offset)| Some(weights.binds.get(*bind)?.1.matrix2.inverse() * offset));
        in_mesh.filter(|offset| offset.is_finite()).unwrap_or_default().to_array()
    };
    weights.influences.iter().flat_map(offset).collect()
}

/// The name, kind and offset of each timeline that moves something.
fn listed_timelines(action: Node) -> Result<Vec<(String, u32, f64)>> {
    let mut timelines = Vec::new();
    for group in ["bone", "surface", "slot", "constraint", "animation"].iter().filter_map(|field| action.field(field)) {
        for name in group.keys() {
            timelines.extend(values::points(group, name)?.iter().map(|pair| (name.to_owned(), pair.x as u32, pair.y)));
        }
    }
    for node in action.items("timeline")? {
        timelines.push((node.text("name")?, node.number("type", 0.0)? as u32, node.number("offset", 0.0)?));
    }
    timelines.retain(|(_, _, offset)| *offset >= 0.0);
    Ok(timelines)
}

impl<'a> Bases<'a> {
    fn stored(self, offset: f64) -> Result<Stored<'a>> {
        let mut header = self.arrays.timelines.from(offset as usize);
        let timing = Timing { scale_percent: header.index()? as u16, offset_percent: header.index()? as u16 };
        let (count, extra, values) = (header.index()?, header.index()?, header.index()?);
        let (mut keys, mut earliest) = (Vec::new(), 0);
        for _ in 0..count {
            let start = self.keys + header.index()?;
            // Every key takes up a frame, even one of duration 0.
            let frame = (self.arrays.keys.from(start).index()? as u32).max(earliest);
            keys.push((frame, start + 1));
            earliest = frame + 1;
        }
        Ok(Stored { bases: self, timing, extra, values, keys })
    }
}

impl<'a> Stored<'a> {
    /// Keys that hold their value in themselves.
    fn stepped<T>(&self, mut value: impl FnMut(&mut Cursor<'a>) -> Result<T>) -> Result<Timeline<T>> {
        let key = |&(frame, rest): &(u32, usize)| {
            Ok(Key { frame: frame.into(), value: value(&mut self.bases.arrays.keys.from(rest))?, ease: Ease::Hold })
        };
        Ok(Timeline { keys: self.keys.iter().map(key).collect::<Result<_>>()?, timing: self.timing })
    }

    /// Keys that hold an ease, and whose values follow one another in `values`.
    fn tweened<T>(&self, mut values: Cursor<'a>, value: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Timeline<T>> {
        let ends = self.keys.iter().skip(1).map(|(frame, _)| *frame).chain([self.bases.length]);
        let keys = self.keys.iter().zip(ends).map(|(&(frame, rest), end)| {
            let ease = ease(self.bases.arrays.keys.from(rest), end.saturating_sub(frame))?;
            Ok(Key { frame: frame.into(), value: value(&mut values)?, ease })
        });
        Ok(Timeline { keys: keys.collect::<Result<_>>()?, timing: self.timing })
    }

    fn floats<T>(&self, value: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Timeline<T>> {
        self.tweened(self.bases.arrays.key_floats.from(self.bases.floats + self.values), value)
    }

    fn ints<T>(&self, value: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Timeline<T>> {
        self.tweened(self.bases.arrays.key_ints.from(self.bases.ints + self.values), value)
    }

    fn fractions(&self) -> Result<Timeline<f64>> {
        Ok(self.ints(Cursor::number)?.map(|percent| percent / 100.0))
    }

    fn bone(&self, kind: u32, keys: &mut BoneKeys) -> Result<()> {
        let angles = |values: &mut Cursor| Ok(values.point()?.map(f64::to_degrees));
        match kind {
            kind::TRANSLATE => keys.position = self.floats(Cursor::point)?,
            kind::ROTATE => keys.turn = self.floats(angles)?,
            kind::SCALE => keys.scale = self.floats(Cursor::point)?,
            kind::BONE_ALPHA => keys.alpha = self.fractions()?,
            _ => keys.set_combined(&self.floats(|values| {
                let (position, turn): (DVec2, DVec2) = (values.point()?, angles(values)?);
                Ok(Transform { position, rotation: turn.x, skew: turn.y, scale: values.point()? })
            })?),
        }
        Ok(())
    }

    fn slot(&self, kind: u32, keys: &mut SlotKeys) -> Result<()> {
        let colour = |values: &mut Cursor| {
            let (mut stored, mut numbers) = (self.bases.arrays.colours.from(values.index()?), [0.0; 8]);
            for number in &mut numbers {
                *number = stored.number()?;
            }
            Ok(values::colour_from_numbers(numbers))
        };
        match kind {
            kind::DISPLAY => keys.display = self.stepped(|rest| Ok(rest.number()? as i32))?,
            kind::COLOUR => keys.colour = self.ints(colour)?,
            kind::Z_INDEX => keys.z_index = self.ints(Cursor::number)?,
            _ => keys.alpha = self.fractions()?,
        }
        Ok(())
    }

    fn cues(&self, shared: &[Cue], reserve: impl Fn(&Cue) -> Result<()>) -> Result<Vec<Cue>> {
        let mut cues = Vec::new();
        for &(frame, rest) in self.keys.iter().filter(|(frame, _)| *frame <= self.bases.length) {
            let mut rest = self.bases.arrays.keys.from(rest);
            for _ in 0..rest.index()? {
                let cue =
                    shared.get(rest.index()?).ok_or("the file is damaged: a key uses an event that is not in it")?;
                reserve(cue)?;
                cues.push(Cue { frame, ..cue.clone() });
            }
        }
        Ok(cues)
    }
}

fn ease(mut rest: Cursor, frames: u32) -> Result<Ease> {
    Ok(match rest.index()? {
        0 => Ease::Hold,
        1 => Ease::Linear,
        2 => {
            let count = rest.number()?.abs() as usize;
            eases::table(rest.numbers(count)?.into_iter().map(|sample| sample / 1e4))
        }
        3 => eases::from_easing(-rest.number()? / 100.0, frames),
        4 => eases::from_easing(rest.number()? / 100.0, frames),
        5 => eases::sine(rest.number()? / 100.0, frames),
        other => return Err(format!("the file is damaged: a key has the unknown ease {other}").into()),
    })
}

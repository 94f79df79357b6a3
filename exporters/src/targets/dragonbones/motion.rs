//! The timelines of one clip.

use std::collections::BTreeMap;

use moorea_engine::unstable::{Channel, DisplayId, DisplayKind, Layer, Pose, Properties, Subject, Transform, Value};

use super::clip::{Clip, Moment, tick};
use super::fit::{Fitter, Series, TOLERANCE_PIXELS, Timeline, distance, is_whole, tick_frames};
use super::layout::{Bone, Layout, ORIGIN, POSITION, SCALE, Slot, TURN};
use super::reach::Reach;
use super::remarks::{Remark, Remarks};
use super::solvers::{IkState, Solvers};
use super::timing::Timing;
use crate::{ExportError, Progress};

/// The runtime rounds colours to whole percents, and a tween may add this much to that.
const COLOUR_TOLERANCE_PERCENT: f64 = 0.2;
const COLOUR: [Channel; 2] = [Channel::Alpha, Channel::Tint];

#[derive(Default)]
pub struct Motion {
    pub bones: Vec<BoneMotion>,
    /// One for each slot.
    pub colours: Vec<Timeline>,
    /// By the mesh whose keys they are.
    pub deforms: BTreeMap<DisplayId, Timeline>,
    /// Each chain's state on every frame.
    pub ik: Vec<Vec<IkState>>,
    /// The slots from back to front, from each frame on.
    pub orders: Vec<(u32, Vec<usize>)>,
    /// Whether it matches the engine on whole frames only.
    pub is_rough: bool,
}

pub struct BoneMotion {
    pub name: String,
    /// Translation, rotation and scale.
    pub timelines: [Timeline; 3],
    pub timing: Timing,
}

/// Fits the timelines of one clip.
pub struct Animator<'a> {
    pub layout: &'a Layout,
    pub reaches: &'a [Reach],
    pub clip: &'a Clip<'a>,
    pub fitter: &'a mut Fitter,
    pub remarks: &'a mut Remarks,
}

/// Alpha, red, green and blue in percent, multiplied through a layer's parents.
pub fn colour(layout: &Layout, layer: usize, moment: Moment) -> Vec<f64> {
    let mut percents = vec![100.0; 4];
    for Properties { alpha, tint: [red, green, blue], .. } in
        layout.lineage(layer).map(|it| moment.properties(layout.layer(it)))
    {
        percents.iter_mut().zip([alpha / 100.0, red, green, blue]).for_each(|(all, own)| *all *= own.clamp(0.0, 1.0));
    }
    percents
}

fn pair(transform: &Transform, part: usize) -> [f64; 2] {
    [transform.position.to_array(), [transform.rotation, transform.skew], transform.scale.to_array()][part]
}

impl Animator<'_> {
    pub fn motion(mut self, progress: &Progress) -> Result<Motion, ExportError> {
        let (layout, mut motion) = (self.layout, Motion::default());
        let solvers = Solvers::new(layout, self.reaches, self.clip, self.remarks, progress)?;
        for (layer, bone) in layout.bones.iter().enumerate().filter_map(|(layer, bone)| Some((layer, bone.as_ref()?))) {
            progress.check()?;
            motion.bones.push(self.bone(layer, bone, &solvers));
        }
        for slot in &layout.slots {
            progress.check()?;
            motion.bones.extend(slot.has_pivot.then(|| self.pivot(slot)));
            motion.colours.push(self.colour(slot.layer));
            motion.deforms.extend(self.deforms(slot.layer));
        }
        motion.orders = self.orders();
        let bones = motion.bones.iter().flat_map(|bone| &bone.timelines);
        let has_rough_timeline = bones.chain(&motion.colours).chain(motion.deforms.values()).any(|it| it.is_rough);
        let ik_changes = solvers.states.iter().any(|states| states.iter().any(|state| *state != states[0]));
        motion.is_rough = self.steps_between_frames() || has_rough_timeline || ik_changes;
        Ok(Motion { ik: solvers.states, ..motion })
    }

    fn fit(&mut self, series: &Series, rest: &[f64]) -> Timeline {
        let is_unkeyed = series.key_frames.as_ref().is_some_and(Vec::is_empty);
        self.fitter.fit(series, if is_unkeyed { 0 } else { self.clip.length }, rest)
    }

    fn fit_keys(&mut self, layer: &Layer, series: &Series, rest: &[f64]) -> Timeline {
        let timeline = self.fit(series, rest);
        if timeline.is_baked {
            self.remarks.add(Remark::Keys, self.layout.label(&layer.name));
        }
        timeline
    }

    fn bone(&mut self, index: usize, bone: &Bone, solvers: &Solvers) -> BoneMotion {
        let layer = self.layout.layer(index);
        let timing = Timing::find(self.clip, layer).filter(|_| !solvers.baked.contains_key(&index));
        // The action's frames fall between those of another clock, so that serves only if it is exact there too.
        let retimed = timing.map(|timing| self.bone_on_clock(index, bone, solvers, timing));
        let retimed = retimed.filter(|motion| motion.timelines.iter().all(|it| !it.is_rough && !it.is_baked));
        let motion = retimed.unwrap_or_else(|| self.bone_on_clock(index, bone, solvers, Timing::PLAIN));
        if motion.timelines.iter().any(|timeline| timeline.is_baked) {
            self.remarks.add(Remark::Keys, self.layout.label(&layer.name));
        }
        motion
    }

    fn bone_on_clock(&mut self, index: usize, bone: &Bone, solvers: &Solvers, timing: Timing) -> BoneMotion {
        let (layer, clip, length) = (self.layout.layer(index), self.clip, f64::from(self.clip.length));
        let Reach { outer_scale, scale, radius } = self.reaches[index];
        let largest_setup = bone.setup.scale.abs().max_element();
        let levers = [1.0, (scale * radius).to_radians(), largest_setup * radius];

        let timelines = [0, 1, 2].map(|part| {
            let (channels, setup) = ([POSITION, TURN, SCALE][part], pair(&bone.setup, part));
            let keyed = |frame: f64| {
                channels.map(|channel| clip.moment(timing.action_frame(frame, length)).number(layer, channel))
            };
            let solved = solvers.baked.get(&index).filter(|solved| {
                tick_frames(0, clip.length)
                    .zip(*solved)
                    .any(|(frame, it)| distance(&pair(it, part), &keyed(frame)) > 1e-7)
            });
            let value_at = |frame: f64| -> Vec<f64> {
                let value = solved.and_then(|it| it.get(tick(frame))).map_or_else(|| keyed(frame), |it| pair(it, part));
                let relative = |(value, setup): (f64, f64)| match channels == SCALE {
                    true if setup == 0.0 => 1.0,
                    true => value / setup,
                    false => value - setup,
                };
                value.into_iter().zip(setup).map(relative).collect()
            };
            let key_frames = clip.key_frames([layer.id], &channels).filter(|_| solved.is_none());
            let shifted = |frames: Vec<f64>| frames.into_iter().map(|frame| timing.own_frame(frame, length)).collect();
            let pixels_per_unit = levers[part] * outer_scale * solvers.gains[index];
            let series = Series { value_at: &value_at, pixels_per_unit, key_frames: key_frames.map(shifted) };
            self.fit(&series, &[f64::from(channels == SCALE); 2])
        });
        BoneMotion { name: bone.name.clone(), timelines, timing }
    }

    fn pivot(&mut self, slot: &Slot) -> BoneMotion {
        let (layer, clip, reach) = (self.layout.layer(slot.layer), self.clip, self.reaches[slot.layer]);
        let value_at = |frame| (layer.setup.origin - clip.moment(frame).properties(layer).origin).to_array().to_vec();
        let (pixels_per_unit, key_frames) = (reach.outer_scale * reach.scale, clip.key_frames([layer.id], &ORIGIN));
        let moves = self.fit_keys(layer, &Series { value_at: &value_at, pixels_per_unit, key_frames }, &[0.0; 2]);
        BoneMotion {
            name: slot.bone.clone(),
            timelines: [moves, Timeline::default(), Timeline::default()],
            timing: Timing::PLAIN,
        }
    }

    fn colour(&mut self, layer: usize) -> Timeline {
        let (layout, clip) = (self.layout, self.clip);
        let series = Series {
            value_at: &|frame| colour(layout, layer, clip.moment(frame)),
            pixels_per_unit: TOLERANCE_PIXELS / COLOUR_TOLERANCE_PERCENT,
            key_frames: clip.key_frames(layout.lineage(layer).map(|it| layout.layer(it).id), &COLOUR),
        };
        self.fit_keys(layout.layer(layer), &series, &colour(layout, layer, Moment::default()))
    }

    fn deforms(&mut self, index: usize) -> Vec<(DisplayId, Timeline)> {
        let (layer, clip, reach) = (self.layout.layer(index), self.clip, self.reaches[index]);
        let mut timelines = Vec::new();
        for display in &layer.displays {
            let DisplayKind::Mesh { mesh, .. } = &display.kind else { continue };
            let (channel, rest) = (Channel::Deform(display.id), vec![0.0; 2 * mesh.vertices.len()]);
            let value_at = |frame: f64| {
                let mut numbers = rest.clone();
                if let Some(Value::Offsets(offsets)) = clip.moment(frame).value(layer.id, channel) {
                    numbers
                        .iter_mut()
                        .zip(offsets.iter().flat_map(|it| it.to_array()))
                        .for_each(|(to, from)| *to = from);
                }
                numbers
            };
            let pixels_per_unit =
                reach.outer_scale * reach.scale * display.transform.scale.abs().max_element().max(1.0);
            let series =
                Series { value_at: &value_at, pixels_per_unit, key_frames: clip.key_frames([layer.id], &[channel]) };
            timelines.push((display.id, self.fit_keys(layer, &series, &rest)));
        }
        timelines
    }

    fn orders(&self) -> Vec<(u32, Vec<usize>)> {
        let (layout, mut orders) = (self.layout, Vec::<(u32, Vec<usize>)>::new());
        if self.clip.key_frames([Subject::Action], &[Channel::Order]).is_some_and(|frames| frames.is_empty()) {
            return orders;
        }
        let slot_of: BTreeMap<usize, usize> = layout.slots.iter().map(|slot| slot.layer).zip(0..).collect();
        let mut pose = Pose::new(&layout.alone);
        for frame in 0..=self.clip.length {
            let moment = self.clip.moment(frame.into());
            pose.sample(&layout.alone, moment.action.map(|action| action.id), moment.frame);
            let order: Vec<_> =
                pose.instances()[0].order.iter().rev().filter_map(|it| slot_of.get(it).copied()).collect();
            if orders.last().is_none_or(|(_, last)| *last != order) {
                orders.push((frame, order));
            }
        }
        if orders.iter().all(|(_, order)| order.is_sorted()) { Vec::new() } else { orders }
    }

    /// Whether an image, the draw order or an event is keyed between two frames.
    fn steps_between_frames(&mut self) -> bool {
        let Some(action) = self.clip.action() else { return false };
        let is_between = |frame: f64| (0.0..f64::from(action.length)).contains(&frame) && !is_whole(frame);
        let mut tracks =
            action.all_tracks().filter(|(_, it, _)| matches!(it, Channel::Image | Channel::Order | Channel::Events));
        let found = tracks.any(|(_, _, track)| track.keys().iter().any(|key| is_between(key.at)));
        if found {
            self.remarks.add(Remark::Steps, format!("action {}", self.layout.label(&action.name)));
        }
        found
    }
}

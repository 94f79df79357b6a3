//! Which constraints the runtime solves during a clip, and the keys that stand in for the others.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Channel, Inherit, Layer, Pose, SymbolId, Transform, Value};

use super::clip::{Clip, Moment};
use super::fit::{TOLERANCE_PIXELS, tick_frames};
use super::layout::{Chain, Layout};
use super::reach::Reach;
use super::remarks::{Remark, Remarks};
use crate::{ExportError, Progress};

/// Beyond this, more keys no longer help a limb that is stretched straight or folded onto itself.
const MOST_GAIN: f64 = 1000.0;

/// An IK constraint's weight and whether its bend is positive.
pub type IkState = (f64, bool);

pub struct Solvers {
    /// Each chain's state on every frame. A baked chain has weight 0.
    pub states: Vec<Vec<IkState>>,
    /// By layer, the transform at every tick that puts a bone where the engine's solvers do.
    pub baked: BTreeMap<usize, Vec<Transform>>,
    /// By layer, how many times over the runtime's IK can multiply an error in it.
    pub gains: Vec<f64>,
}

impl Solvers {
    pub fn new(
        layout: &Layout,
        reaches: &[Reach],
        clip: &Clip,
        remarks: &mut Remarks,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let states =
            |chain| (0..=clip.length).map(|frame| ik_state(layout, chain, clip.moment(frame.into()))).collect();
        let states: Vec<Vec<IkState>> = layout.chains.iter().map(states).collect();
        let baked = baked_layers(layout, clip, &states, remarks).into_iter().map(|layer| (layer, Vec::new()));
        let mut solvers = Self { states, baked: baked.collect(), gains: vec![1.0; reaches.len()] };
        for (chain, states) in layout.chains.iter().zip(&mut solvers.states) {
            if chain.turned.iter().any(|layer| solvers.baked.contains_key(layer)) {
                remarks.add(Remark::Ik, format!("{} in {:?}", layout.label(&chain.name), clip.name));
                states.fill((0.0, true));
            }
        }
        if !(solvers.baked.is_empty() && layout.chains.is_empty()) {
            solvers.watch(layout, reaches, clip, progress)?;
        }
        Ok(solvers)
    }

    fn watch(
        &mut self,
        layout: &Layout,
        reaches: &[Reach],
        clip: &Clip,
        progress: &Progress,
    ) -> Result<(), ExportError> {
        let (mut pose, mut chain_gains) = (Pose::new(&layout.alone), vec![1.0_f64; layout.chains.len()]);
        // How far the solvers had turned each bone a tick before, so that its angle runs on without a jump.
        let mut turns = vec![0.0; self.baked.len()];
        for frame in tick_frames(0, clip.length) {
            progress.check()?;
            let moment = clip.moment(frame);
            pose.set(&layout.alone, moment.action.map(|action| action.id), moment.frame);
            for ((layer, transforms), turn) in self.baked.iter_mut().zip(&mut turns) {
                let keyed = pose.nodes()[*layer].local.transform;
                let solved = local(layout, &pose, *layer, &Transform { rotation: keyed.rotation + *turn, ..keyed });
                *turn = solved.rotation - keyed.rotation;
                transforms.push(solved);
            }
            for ((chain, states), most) in layout.chains.iter().zip(&self.states).zip(&mut chain_gains) {
                *most = most.max(gain(layout, reaches, &pose, chain) * states[frame as usize].0.abs());
            }
        }
        for (chain, gain) in layout.chains.iter().zip(chain_gains) {
            let lineage = |layer: &usize| layout.lineage(*layer).collect::<BTreeSet<_>>();
            // What carries both the chain and its target moves them as one.
            let (own, targets) =
                (chain.turned.iter().flat_map(lineage).collect::<BTreeSet<_>>(), lineage(&chain.target));
            own.symmetric_difference(&targets).for_each(|layer| self.gains[*layer] = self.gains[*layer].max(gain));
        }
        Ok(())
    }
}

fn ik_state(layout: &Layout, chain: &Chain, moment: Moment) -> IkState {
    let value = |channel| moment.value(layout.symbol().constraints[chain.constraint].id, channel);
    let weight = value(Channel::Weight).and_then(|value| value.number()).unwrap_or(chain.ik.weight);
    (weight, value(Channel::Bend).map_or(chain.ik.bend_positive, |value| value == Value::Flag(true)))
}

/// Whether solving a chain again from its own solution moves it. The runtime does that while no key is tweening.
pub fn drifts(layout: &Layout, chain: &Chain, (weight, _): IkState) -> bool {
    let follows_first = |second: &usize| layout.layer(*second).inherit == Inherit::default();
    weight != 0.0 && (weight != 1.0 || !chain.turned.get(1).is_none_or(follows_first))
}

/// The runtime keeps hundredths of a weight, and once its clock stops it reads no IK key and lets chains drift. A game
/// sees to it that the main armature plays on; a nested one may rest in view.
fn runtime_can_hold(layout: &Layout, clip: &Clip, chain: &Chain, states: &[IkState]) -> bool {
    let is_hundredths = |(weight, _): &IkState| (weight * 100.0 - (weight * 100.0).round()).abs() < 1e-4;
    let rests_in_view = clip.length == 0 || (clip.plays > 0 && layout.id != SymbolId::ROOT);
    let can_rest = states.iter().all(|state| *state == chain.setup() && !drifts(layout, chain, *state));
    states.iter().all(is_hundredths) && (can_rest || !rests_in_view)
}

fn baked_layers(layout: &Layout, clip: &Clip, states: &[Vec<IkState>], remarks: &mut Remarks) -> BTreeSet<usize> {
    let mut baked = BTreeSet::new();
    for constraint in &layout.symbol().constraints {
        if let Some(spring) = constraint.spring() {
            remarks.add(Remark::Spring, layout.label(&constraint.name));
            baked.extend(spring.bones.iter().filter_map(|bone| layout.alone.node_of(*bone)));
        }
    }
    for (chain, _) in
        layout.chains.iter().zip(states).filter(|(chain, states)| !runtime_can_hold(layout, clip, chain, states))
    {
        baked.extend(&chain.turned);
    }
    loop {
        let sharing = layout.chains.iter().filter(|chain| chain.turned.iter().any(|layer| baked.contains(layer)));
        // A bone that keeps its own rotation reads its parent's angle, which baking may spell half a turn apart.
        let upright = (0..layout.bones.len()).filter(|layer| {
            let inherit = layout.layer(*layer).inherit;
            inherit.scale && !inherit.rotation && layout.lineage(*layer).nth(1).is_some_and(|it| baked.contains(&it))
        });
        let more = sharing.flat_map(|chain| chain.turned.iter().copied()).chain(upright);
        let more: Vec<usize> = more.filter(|layer| !baked.contains(layer)).collect();
        if more.is_empty() {
            return baked;
        }
        baked.extend(more);
    }
}

/// The numbers, close to `near`, from which the runtime arrives at a layer's posed matrix.
fn local(layout: &Layout, pose: &Pose, layer: usize, near: &Transform) -> Transform {
    let (world, inherit) = (pose.nodes()[layer].world, layout.layer(layer).inherit);
    let Some(parent) = layout.alone.nodes()[layer].parent else { return Transform::from_matrix(&world, near) };
    let parent_world = pose.nodes()[parent].world;
    let relative = Some(parent_world.inverse() * world).filter(DAffine2::is_finite);
    let axis_degrees = parent_world.matrix2.x_axis.to_angle().to_degrees();
    let with_turn = |transform: &Transform, rotation: f64, skew: f64| Transform { rotation, skew, ..*transform };
    let mut own = if inherit.scale {
        let Some(relative) = relative else { return *near };
        let flipped = is_flipped(layout.layer(parent), pose, parent);
        let heading = if inherit.rotation { 0.0 } else { axis_degrees + if flipped { 180.0 } else { 0.0 } };
        let found = Transform::from_matrix(&relative, &with_turn(near, near.rotation - heading, near.skew));
        with_turn(&found, found.rotation + heading, found.skew)
    } else {
        let mirrored = inherit.rotation && parent_world.matrix2.determinant() < 0.0;
        let (base, sign) = (if inherit.rotation { axis_degrees } else { 0.0 }, if mirrored { -1.0 } else { 1.0 });
        let reflection = if mirrored && inherit.reflection { 180.0 } else { 0.0 };
        let found =
            Transform::from_matrix(&world, &with_turn(near, base + sign * near.rotation, near.skew + reflection));
        with_turn(&found, sign * (found.rotation - base), found.skew - reflection)
    };
    own.position =
        if inherit.position { relative.map_or(near.position, |it| it.translation) } else { world.translation };
    own
}

/// Whether the runtime takes a bone's angle to be opposite to its x axis.
fn is_flipped(layer: &Layer, pose: &Pose, node: usize) -> bool {
    let pose = &pose.nodes()[node];
    let is_measured = layer.parent.is_some() && layer.inherit.scale;
    pose.local.transform.scale.x < 0.0 && (!is_measured || pose.world.matrix2.x_axis.x < 0.0)
}

/// How far what a chain carries moves for each pixel that its target does.
fn gain(layout: &Layout, reaches: &[Reach], pose: &Pose, chain: &Chain) -> f64 {
    let place = |layer: usize| -> DVec2 { pose.nodes()[layer].world.translation };
    let Some(&first) = chain.turned.first() else { return 1.0 };
    let distance = place(first).distance(place(chain.target));
    let mut radians_per_pixel = 1.0 / distance;
    if let [_, second] = chain.turned[..] {
        let upper = place(first).distance(place(second));
        let lower = pose.nodes()[second].world.matrix2.x_axis.length() * layout.layer(second).length.unwrap_or(0.0);
        let opening = |reach: f64| {
            ((upper * upper + reach * reach - lower * lower) / (2.0 * upper * reach)).clamp(-1.0, 1.0).acos()
        };
        let change = opening(distance - TOLERANCE_PIXELS) - opening(distance + TOLERANCE_PIXELS);
        radians_per_pixel += change.abs().max(0.0) / TOLERANCE_PIXELS;
    }
    (radians_per_pixel * reaches[first].radius * reaches[first].scale).min(MOST_GAIN)
}

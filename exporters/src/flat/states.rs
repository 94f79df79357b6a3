//! A button's hover or pressed state as a clip of its own, and how its layers follow the main action.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{ActionId, ButtonState, Rig};

use super::buttons::Buttons;
use super::puppet::Puppet;
use super::{Clip, Film, Step};
use crate::campaign::parent_or_host;
use crate::{ExportError, Note};

/// An anchor whose area has shrunk by more cannot be undone.
const LEAST_AREA_SCALE: f64 = 1e-8;
/// A state that strays further from the editor's picture is reported.
const MOST_STRAY_PIXELS: f64 = 1.0;

pub(crate) struct State {
    /// Its speed counts in the project's frames, whatever its symbol's frame rate.
    pub clip: Clip,
    /// Those that its layers' shots show.
    pub moments: Vec<f64>,
    /// Where it cannot follow the main action exactly.
    pub notes: Vec<Note>,
    setting: Setting,
}

/// What a state shows in place of one layer of the button's symbol: an image, a mesh or a whole placed symbol.
pub(crate) struct StateLayer {
    /// An index into [`Buttons::states`].
    pub state: usize,
    pub node: usize,
    /// One for each of [`State::moments`], on the stage as it is in the state's setting.
    pub shots: Vec<Vec<Step>>,
    /// The topmost layer of its family that the state takes over. Layers with the same one have the same [`Carry`].
    pub top: usize,
    /// It is not drawn, but cuts layers that play on. Only [`Film::add_state_masks`] makes these.
    pub is_mask: bool,
    anchor: Carry,
}

/// What to apply to the whole of a [`StateLayer`] at one moment of a main action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Carry {
    pub stage_from_setting: DAffine2,
    pub alpha: f64,
    pub tint: [f64; 3],
}

/// A state, and the moment of a main action over which it is recorded.
#[derive(Clone)]
pub(super) struct Setting {
    state: ButtonState,
    action: Option<ActionId>,
    frame: f64,
}

impl State {
    /// Whether it hides what the main action draws for a node.
    pub fn replaces(&self, node: usize) -> bool {
        self.setting.takes(node)
    }

    /// The nodes that it replaces.
    pub fn nodes(&self) -> &[usize] {
        &self.setting.state.nodes
    }
}

impl StateLayer {
    /// The point that its [`Carry`] turns and scales it about.
    pub fn anchor_on_stage(&self) -> DVec2 {
        self.anchor.stage_from_setting.translation
    }
}

impl Setting {
    pub(super) fn takes(&self, node: usize) -> bool {
        self.state.nodes.binary_search(&node).is_ok()
    }

    /// Lists only what the state takes over.
    pub(super) fn draw(&self, state_frame: f64, puppet: &mut Puppet, list: &mut DrawList) {
        let mut whole = DrawList::default();
        puppet.set_with_state(self.action, self.frame, &self.state, state_frame);
        puppet.draw(&mut whole);
        list.clear();
        whole.parts().filter(|part| self.takes(part.draw().node)).for_each(|part| list.push_part(part));
    }

    /// The layer of the state's symbol that is a node, or places it.
    fn layer_of(&self, rig: &Rig, node: usize) -> usize {
        rig.outward(node).find(|node| rig.nodes()[*node].instance == self.state.instance).unwrap_or(node)
    }

    fn top_of(&self, rig: &Rig, layer: usize) -> usize {
        let family = std::iter::successors(Some(layer), |layer| rig.nodes()[*layer].parent);
        family.take_while(|layer| self.takes(*layer)).last().unwrap_or(layer)
    }
}

impl Film<'_> {
    /// Records a state unless another button has it too, and gives its index. Its button counts at the `counting` moments.
    pub(super) fn add_state(
        &mut self,
        buttons: &mut Buttons,
        state: ButtonState,
        counting: &[(&Clip, f64)],
        moments_of: impl Fn(&Clip) -> (Vec<f64>, usize),
    ) -> Result<usize, ExportError> {
        let key = |state: &ButtonState| (state.instance, state.action);
        if let Some(known) = buttons.states.iter().position(|known| key(&known.setting.state) == key(&state)) {
            return Ok(known);
        }
        let (rig, index) = (&self.prepared.source.rig, buttons.states.len());
        let setting = self.clearest_setting(state, counting)?;
        let clip = state_clip(rig, &setting);
        let (moments, hold) = moments_of(&clip);
        let shots = self.record(&clip, &moments, hold)?;
        let layers = self.layers(index, &setting, &shots);
        let notes = self.strays(&setting, &clip, &layers, counting)?;
        buttons.layers.extend(layers);
        setting.state.nodes.iter().for_each(|node| buttons.takers.entry(*node).or_default().push(index));
        buttons.states.push(State { clip, moments, notes, setting });
        Ok(index)
    }

    /// Adds a layer for each mask that a state takes over while something that it cuts plays on.
    pub fn add_state_masks(&mut self, buttons: &mut Buttons) -> Result<(), ExportError> {
        let nodes = self.prepared.source.rig.nodes();
        for (index, state) in buttons.states.iter().enumerate() {
            let playing_on = nodes.iter().enumerate().filter(|(node, _)| !state.replaces(*node));
            let masks = BTreeSet::from_iter(playing_on.flat_map(|(_, it)| &it.masks).filter(|it| state.replaces(**it)));
            if !masks.is_empty() {
                let mut shots = self.record_masks(&state.clip, &state.moments, 1)?;
                shots.iter_mut().for_each(|shot| shot.retain(|step| masks.contains(&step.from.look.node)));
                let layers = self.layers(index, &state.setting, &shots).into_iter();
                buttons.layers.extend(layers.map(|layer| StateLayer { is_mask: true, ..layer }));
            }
        }
        Ok(())
    }

    /// Adds a layer for every mask that a state takes over, for a target that moves masks apart from what they cut.
    pub fn add_all_state_masks(&mut self, buttons: &mut Buttons, hold: usize) -> Result<(), ExportError> {
        for (index, state) in buttons.states.iter().enumerate() {
            let mut shots = self.record_masks(&state.clip, &state.moments, hold)?;
            shots.iter_mut().for_each(|shot| shot.retain(|step| state.replaces(step.from.look.node)));
            let layers = self.layers(index, &state.setting, &shots).into_iter();
            buttons.layers.extend(layers.map(|layer| StateLayer { is_mask: true, ..layer }));
        }
        Ok(())
    }

    /// Sorts a state's shots by layer.
    fn layers(&mut self, state: usize, setting: &Setting, shots: &[Vec<Step>]) -> Vec<StateLayer> {
        let rig = &self.prepared.source.rig;
        self.puppet.set(setting.action, setting.frame);
        let layer_of = |step: &Step| setting.layer_of(rig, step.from.look.node);
        let layer = |node| {
            let own = |shot: &Vec<Step>| shot.iter().filter(|step| layer_of(step) == node).cloned().collect();
            let (top, shots) = (setting.top_of(rig, node), shots.iter().map(own).collect());
            StateLayer { state, node, shots, top, is_mask: false, anchor: self.anchor(top) }
        };
        BTreeSet::from_iter(shots.iter().flatten().map(layer_of)).into_iter().map(layer).collect()
    }

    /// The moment at which the anchors are most opaque and least shrunk, so that every other can be had from it.
    /// Among equals, one at which most of the masks around it show, since a blank one leaves nothing to record; and then
    /// the last of a loop, since that is where a button is mostly met.
    fn clearest_setting(&mut self, state: ButtonState, counting: &[(&Clip, f64)]) -> Result<Setting, ExportError> {
        let masks = state.nodes.iter().flat_map(|node| &self.prepared.source.rig.nodes()[*node].masks);
        let outer_masks = BTreeSet::from_iter(masks.filter(|mask| state.nodes.binary_search(mask).is_err()));
        let mut best = (None, None, 0.0);
        for &(clip, frame) in counting {
            self.progress.check()?;
            self.puppet.set(clip.id, frame);
            let merit = |anchor: Carry| {
                let area_scale = anchor.stage_from_setting.matrix2.determinant().abs();
                let shares = [anchor.alpha, anchor.tint.iter().sum::<f64>() / 3.0, area_scale.min(1.0)];
                (area_scale > LEAST_AREA_SCALE, shares.map(|share| (share * 255.0).ceil() as u8))
            };
            let masks = outer_masks.iter().map(|mask| self.puppet.node(**mask));
            let showing = masks.filter(|mask| mask.shown.is_some() && mask.alpha > 0.0).count();
            let merit = Some((state.tops.iter().map(|top| merit(self.anchor(*top))).min(), showing, clip.plays == 0));
            if merit >= best.0 {
                best = (merit, clip.id, frame);
            }
        }
        Ok(Setting { state, action: best.1, frame: best.2 })
    }

    /// What a layer has from its parent, or from the layer that places its symbol, in the current pose.
    fn anchor(&self, top: usize) -> Carry {
        let rig = &self.prepared.source.rig;
        let above = parent_or_host(rig, top).map(|above| self.puppet.node(above));
        Carry {
            stage_from_setting: DAffine2::from_translation(self.stage_origin()) * self.puppet.parent_world(top),
            alpha: above.map_or(1.0, |above| above.alpha),
            tint: above.map_or([1.0; 3], |above| above.tint),
        }
    }

    /// In the current pose. `None` if the layer cannot show.
    pub(super) fn carry(&self, layer: &StateLayer) -> Option<Carry> {
        let (now, then) = (self.anchor(layer.top), layer.anchor);
        let share = |now: f64, then: f64| if then > 0.0 { (now / then).min(1.0) } else { 1.0 };
        let carry = Carry {
            stage_from_setting: now.stage_from_setting * then.stage_from_setting.inverse(),
            alpha: share(now.alpha, then.alpha),
            tint: [0, 1, 2].map(|channel| share(now.tint[channel], then.tint[channel])),
        };
        carry.stage_from_setting.is_finite().then_some(carry)
    }

    /// Names the layers that do not simply follow their anchor, as one with IK or with bones outside the state.
    fn strays(
        &mut self,
        setting: &Setting,
        clip: &Clip,
        layers: &[StateLayer],
        counting: &[(&Clip, f64)],
    ) -> Result<Vec<Note>, ExportError> {
        let recorded = self.state_points(setting, clip, layers);
        let mut worst_pixels = vec![0.0f64; layers.len()];
        for &(main, frame) in counting {
            self.progress.check()?;
            let wanted = self.state_points(&Setting { action: main.id, frame, ..setting.clone() }, clip, layers);
            for (index, layer) in layers.iter().enumerate().filter(|(at, _)| wanted[*at].len() == recorded[*at].len()) {
                let Some(carry) = self.carry(layer) else { continue };
                let carried = recorded[index].iter().map(|point| carry.stage_from_setting.transform_point2(*point));
                let misses = carried.zip(&wanted[index]).map(|(carried, wanted)| carried.distance(*wanted));
                worst_pixels[index] = misses.fold(worst_pixels[index], f64::max);
            }
        }
        let note = |(layer, pixels): (&StateLayer, f64)| {
            let (layer, state) = (self.prepared.source.rig.path(layer.node), &clip.name);
            Note::Other(format!(
                "in the button state {state:?}, layer {layer:?} follows only its parent, and is up to {pixels:.0} px off"
            ))
        };
        Ok(layers.iter().zip(worst_pixels).filter(|(_, pixels)| *pixels > MOST_STRAY_PIXELS).map(note).collect())
    }

    /// Each layer's corners and vertices on the stage, at the end of a state.
    fn state_points(&mut self, setting: &Setting, clip: &Clip, layers: &[StateLayer]) -> Vec<Vec<DVec2>> {
        let (rig, origin, mut list) = (&self.prepared.source.rig, self.stage_origin(), DrawList::default());
        setting.draw(clip.length.into(), &mut self.puppet, &mut list);
        let points = |layer: &StateLayer| {
            let parts = list.parts().filter(|part| setting.layer_of(rig, part.draw().node) == layer.node);
            let with_masks =
                parts.flat_map(|part| part.masks().chain([part])).filter(|it| setting.takes(it.draw().node));
            with_masks.flat_map(|part| part.points()).map(|point| point + origin).collect()
        };
        layers.iter().map(points).collect()
    }
}

fn state_clip(rig: &Rig, setting: &Setting) -> Clip {
    let symbol = rig.instances()[setting.state.instance].symbol();
    let action = symbol.actions.iter().find(|action| action.id == setting.state.action);
    let mut clip = action.map_or_else(Clip::setup, |action| Clip::of(action));
    clip.speed *= symbol.fps / rig.document().fps();
    Clip { setting: Some(setting.clone()), ..clip }
}

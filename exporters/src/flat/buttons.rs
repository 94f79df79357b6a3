//! Buttons for the flat targets: where their hit areas are, and what their states show.
//!
//! A state is recorded once, as an ordinary clip in the stage's coordinates, over one moment of the main actions
//! (its setting). At any other moment a [`Carry`] takes each of its layers to where that layer's anchor, the
//! parent that the state does not take over, has gone since.

use std::collections::HashMap;

use glam::DAffine2;
use moorea_engine::unstable::{DisplayKind, HitShape, Rig, RigButton, Shown};

use super::puppet::Puppet;
use super::states::{Carry, State, StateLayer};
use super::{Clip, Film, Look, Step};
use crate::ExportError;
use crate::excerpt::Excerpt;

/// Every button that counts at some moment of the exported actions, and their states.
#[derive(Default)]
pub(crate) struct Buttons {
    pub all: Vec<Button>,
    pub states: Vec<State>,
    /// What the states show, a layer at a time.
    pub layers: Vec<StateLayer>,
    /// By node, the states that replace it.
    pub(super) takers: HashMap<usize, Vec<usize>>,
}

pub(crate) struct Button {
    pub node: usize,
    /// The layer's path, as events name it.
    pub layer: String,
    pub label: String,
    pub link: Option<String>,
    /// An index into [`Buttons::states`].
    pub hover: Option<usize>,
    /// The same; it is the hover state where the button has no action for being pressed.
    pub pressed: Option<usize>,
    /// The hit areas that its layer can show.
    pub shapes: Vec<HitShape>,
}

/// A button's hit area at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    /// An index into [`Button::shapes`].
    pub shape: usize,
    pub stage_from_shape: DAffine2,
}

/// The buttons at one moment of a main action.
#[derive(Default)]
pub(crate) struct Staging {
    /// One for each of [`Buttons::all`]; `None` while it does not count.
    pub areas: Vec<Option<Area>>,
    /// One for each of [`Buttons::layers`]; `None` while no button that has its state counts.
    pub carries: Vec<Option<Carry>>,
    /// The moment's shot with the areas and the states' layers in their places, back to front.
    pub entries: Vec<Entry>,
    /// One for each of [`Buttons::states`].
    offered: Vec<bool>,
}

/// Something with a place in the draw order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// The next step of the shot. A state hides it if [`State::replaces`] its node.
    Piece(Look),
    /// An index into [`Buttons::layers`]. It shows only in its state.
    State(usize),
    /// An index into [`Buttons::all`].
    Area(usize),
}

impl Buttons {
    /// The states that replace a node, rising.
    pub fn replacing(&self, node: usize) -> &[usize] {
        self.takers.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The node by which an entry has its place in the draw order.
    pub fn node_of(&self, entry: Entry) -> usize {
        match entry {
            Entry::Piece(look) => look.node,
            Entry::State(layer) => self.layers[layer].node,
            Entry::Area(button) => self.all[button].node,
        }
    }
}

impl Staging {
    /// Whether a button that counts has this state.
    pub fn offers(&self, state: usize) -> bool {
        self.offered.get(state) == Some(&true)
    }
}

impl Film<'_> {
    /// Finds the buttons of `clips`, and records their states. `moments_of` chooses the moments of a state's clip,
    /// and how many of them a pre-rendered piece is held for, as in [`Self::record`].
    pub fn buttons(
        &mut self,
        clips: &[Clip],
        moments_of: impl Fn(&Clip) -> (Vec<f64>, usize),
    ) -> Result<Buttons, ExportError> {
        let (source, mut buttons) = (&self.prepared.source, Buttons::default());
        for found in source.rig.buttons() {
            // Each button is posed on every frame, so it must not bring the others along.
            let alone = Puppet::new(Excerpt::of_button(&source.rig, &found)?, &source.skins);
            let all = std::mem::replace(&mut self.puppet, alone);
            let added = self.add_button(&mut buttons, found, clips, &moments_of);
            self.puppet = all;
            added?;
        }
        Ok(buttons)
    }

    fn add_button(
        &mut self,
        buttons: &mut Buttons,
        found: RigButton,
        clips: &[Clip],
        moments_of: impl Fn(&Clip) -> (Vec<f64>, usize),
    ) -> Result<(), ExportError> {
        let (rig, counting) = (&self.prepared.source.rig, self.moments_counting(found.node, clips)?);
        let Some(authored) = rig.nodes()[found.node].layer.button.as_ref().filter(|_| !counting.is_empty()) else {
            return Ok(());
        };
        let mut add = |state| self.add_state(buttons, state, &counting, &moments_of);
        let hover = found.hover.map(&mut add).transpose()?;
        let pressed = found.pressed.map(&mut add).transpose()?.or(hover);
        buttons.all.push(Button {
            node: found.node,
            layer: rig.path(found.node),
            label: authored.label.clone(),
            link: authored.link.as_ref().map(|link| link.as_str().to_owned()),
            hover,
            pressed,
            shapes: hit_shapes(rig, found.node).map(|(_, shape)| shape.clone()).collect(),
        });
        Ok(())
    }

    /// One for each of the `moments` of a main action, whose `shots` [`Self::record`] gave.
    pub fn stagings(
        &mut self,
        buttons: &Buttons,
        clip: &Clip,
        moments: &[f64],
        shots: &[Vec<Step>],
    ) -> Result<Vec<Staging>, ExportError> {
        let mut stagings = Vec::new();
        for (&moment, shot) in moments.iter().zip(shots) {
            self.progress.check()?;
            let entries = shot.iter().map(|step| Entry::Piece(step.from.look)).collect();
            let mut staging = Staging { entries, ..Staging::default() };
            if !buttons.all.is_empty() {
                self.puppet.set(clip.id, moment);
                self.stage_buttons(buttons, &mut staging);
            }
            stagings.push(staging);
        }
        Ok(stagings)
    }

    fn stage_buttons(&self, buttons: &Buttons, staging: &mut Staging) {
        staging.areas = buttons.all.iter().map(|button| self.area(button.node)).collect();
        staging.offered = vec![false; buttons.states.len()];
        let states = present(&staging.areas).flat_map(|at| [buttons.all[at].hover, buttons.all[at].pressed]);
        states.flatten().for_each(|state| staging.offered[state] = true);
        let carry = |layer: &StateLayer| staging.offers(layer.state).then(|| self.carry(layer)).flatten();
        staging.carries = buttons.layers.iter().map(carry).collect();

        staging.entries.extend(present(&staging.carries).filter(|at| !buttons.layers[*at].is_mask).map(Entry::State));
        staging.entries.extend(present(&staging.areas).map(Entry::Area));
        let depths = self.puppet.depths();
        staging.entries.sort_by_key(|entry| depths[buttons.node_of(*entry)]);
    }

    /// The whole frames on which a button counts.
    fn moments_counting<'c>(&mut self, node: usize, clips: &'c [Clip]) -> Result<Vec<(&'c Clip, f64)>, ExportError> {
        let mut counting = Vec::new();
        for (clip, frame) in clips.iter().flat_map(|clip| clip.moments(1).into_iter().map(move |at| (clip, at))) {
            self.progress.check()?;
            self.puppet.set(clip.id, frame);
            counting.extend(self.area(node).map(|_| (clip, frame)));
        }
        Ok(counting)
    }

    /// In the current pose.
    fn area(&self, node: usize) -> Option<Area> {
        let (rig, pose) = (&self.prepared.source.rig, self.puppet.node(node));
        let counts = self.puppet.button_counts(node);
        let shape = hit_shapes(rig, node).position(|(shown, _)| pose.shown == Some(shown)).filter(|_| counts)?;
        let stage_from_shape = DAffine2::from_translation(self.stage_origin()) * self.puppet.display_world(node);
        let has_area = stage_from_shape.is_finite() && stage_from_shape.matrix2.determinant() != 0.0;
        has_area.then_some(Area { shape, stage_from_shape })
    }
}

fn present<T>(list: &[Option<T>]) -> impl Iterator<Item = usize> {
    list.iter().enumerate().filter(|(_, item)| item.is_some()).map(|(index, _)| index)
}

fn hit_shapes(rig: &Rig, node: usize) -> impl Iterator<Item = (Shown, &HitShape)> {
    rig.nodes()[node].layer.displays.iter().filter_map(|display| match &display.kind {
        DisplayKind::HitArea(shape) => Some((Shown::Display(display.id), shape)),
        _ => None,
    })
}

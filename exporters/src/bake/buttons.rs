//! Buttons, whose states become keys for the layers that they take over. `runtime/buttons.js` lays those over the
//! main action.
//!
//! A state is recorded over one moment of the main actions. Its transforms are local and its colours are relative to
//! the nearest layer that it leaves alone, so they hold at every other moment too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use moorea_engine::unstable::{Action, ActionId, ButtonState, Rig, RigButton};
use serde::Serialize;

use super::error_model::ErrorModel;
use super::fit::Fitting;
use super::layout::Layout;
use super::movie::{Movie, TICKS_PER_FRAME, Track, channel};
use super::reduce::reduce;
use super::sampler::Sampler;
use crate::campaign::parent_or_host;
use crate::excerpt::Excerpt;
use crate::prepare::Source;
use crate::{ExportError, Note, Progress};

/// A state that strays further from the editor's picture is reported.
const MOST_STRAY_PIXELS: f64 = 1.0;
/// At how many moments that is measured.
const MOST_CHECKS: usize = 32;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Button {
    layer: usize,
    label: String,
    link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hover: Option<State>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pressed: Option<State>,
}

#[derive(Clone, Debug, Serialize)]
struct State {
    length: u32,
    plays: u32,
    /// Frames a second.
    rate: f64,
    /// From and to, among the values.
    ranges: Vec<[usize; 2]>,
    /// Pairs of a layer and the one by whose colour its own is multiplied.
    carried: Vec<[usize; 2]>,
    #[serde(serialize_with = "super::curve::serialize_tracks")]
    tracks: Vec<Track>,
}

/// A frame of a main action, or the setup pose.
#[derive(Clone, Copy)]
struct Moment {
    action: Option<ActionId>,
    frame: u32,
}

/// Whether a node's colour must be baked even if it shows nothing, since it passes down to a state.
pub(super) fn carriers(source: &Source) -> Vec<bool> {
    let mut carries = vec![false; source.rig.nodes().len()];
    let states = source.buttons.iter().flat_map(|button| button.hover.iter().chain(&button.pressed));
    let tops = states.flat_map(|state| &state.tops);
    tops.filter_map(|top| parent_or_host(&source.rig, *top)).for_each(|node| carries[node] = true);
    carries
}

/// Every button that has a hit area to show, outer ones first.
pub(super) fn bake(
    source: &Source,
    layout: &Layout,
    movie: &Movie,
    fitting: &Fitting,
    progress: &Progress,
    must_detach: &mut BTreeSet<usize>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Button>, ExportError> {
    let mut buttons = Vec::new();
    for rig_button @ RigButton { node, .. } in &source.buttons {
        let has_area = layout.displays_of[*node].values().any(|index| movie.displays[*index].is_hit_area());
        let Some(button) = source.rig.nodes()[*node].layer.button.as_ref().filter(|_| has_area) else { continue };
        let link = button.link.as_ref().map(|link| link.as_str().to_owned());
        let mut baked =
            Button { layer: layout.layer_of[*node], label: button.label.clone(), link, hover: None, pressed: None };
        if let Some((excerpt, own)) = Excerpt::of_states(&source.rig, rig_button)? {
            let (rig, layout) = (&excerpt.rig, &layout.of(&excerpt));
            let sampler = Sampler::new(rig, layout, movie);
            let mut baker =
                StateBaker { rig, actions: &source.actions, layout, movie, fitting, sampler, progress, notes };
            let moments = baker.moments_of(own.node)?;
            let mut bake = |state: Option<ButtonState>| state.map_or(Ok(None), |it| baker.state(&it, &moments));
            (baked.hover, baked.pressed) = (bake(own.hover)?, bake(own.pressed)?);
            must_detach.extend(baker.sampler.must_detach);
        }
        buttons.push(baked);
    }
    Ok(buttons)
}

/// Bakes one button's states, on the part of the rig that they need.
struct StateBaker<'a> {
    rig: &'a Rig,
    /// The chosen main actions.
    actions: &'a [Arc<Action>],
    layout: &'a Layout,
    movie: &'a Movie,
    fitting: &'a Fitting,
    sampler: Sampler<'a>,
    progress: &'a Progress,
    notes: &'a mut Vec<Note>,
}

impl StateBaker<'_> {
    /// Those at which a button counts, or else at which its symbol shows, since a skin may bring its hit area. The
    /// button is largest at the last, so keys that are fine enough there are fine enough at all of them.
    fn moments_of(&mut self, node: usize) -> Result<Vec<Moment>, ExportError> {
        let (rig, actions) = (self.rig, self.actions);
        let frames = actions.iter().flat_map(|it| (0..=it.length).map(|frame| Moment { action: Some(it.id), frame }));
        let mut found = Vec::new();
        for moment in frames.chain(actions.is_empty().then_some(Moment { action: None, frame: 0 })) {
            self.progress.check()?;
            self.sampler.pose(|pose| pose.set(rig, moment.action, moment.frame.into()));
            if let Some(pose) = self.sampler.pose_of(rig.nodes()[node].instance) {
                found.push((pose.button_counts(rig, node), pose.nodes()[node].world.matrix2.determinant(), moment));
            }
        }
        let ever_counts = found.iter().any(|(counts, ..)| *counts);
        found.retain(|(counts, ..)| *counts == ever_counts);
        found.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        Ok(found.into_iter().map(|(.., moment)| moment).collect())
    }

    fn state(&mut self, state: &ButtonState, moments: &[Moment]) -> Result<Option<State>, ExportError> {
        let (rig, movie, layout, progress) = (self.rig, self.movie, self.layout, self.progress);
        let symbol = rig.instances()[state.instance].symbol();
        let action = symbol.actions.iter().find(|action| action.id == state.action);
        let (Some(action), Some(&setting)) = (action, moments.last()) else { return Ok(None) };
        let (ranges, fitting) = (self.ranges(state), self.fitting);
        let mut sample =
            |tick, values: &mut [f64]| progress.check().map(|()| self.sample(setting, state, tick, values));
        let (mut tracks, _) = reduce(movie, fitting, &layout.layers(), action.length, &mut sample, |_| Ok(None))?;
        tracks.retain(|track| ranges.iter().any(|range| range.contains(&track.start)));
        self.check(state, action, &ranges, moments);

        let carried = state.nodes.iter().filter(|node| layout.has_colour(**node)).filter_map(|node| {
            let carrier = parent_or_host(rig, taken_family(rig, state, *node).last()?)?;
            Some([layout.layer_of[*node], layout.layer_of[carrier]])
        });
        Ok(Some(State {
            length: action.length,
            plays: action.plays,
            rate: symbol.fps * action.speed,
            ranges: ranges.into_iter().map(|range| [range.start, range.end]).collect(),
            carried: carried.collect(),
            tracks,
        }))
    }

    /// The values that a state replaces: all but the depth of its layers and of their symbols' mounts, and the
    /// offsets of their meshes.
    fn ranges(&self, state: &ButtonState) -> Vec<Range<usize>> {
        let (layout, movie) = (self.layout, self.movie);
        let mounts = self.rig.instances().iter().zip(&layout.mount_of).filter_map(|(instance, mount)| {
            mount.filter(|_| instance.host.is_some_and(|(host, _)| state.nodes.binary_search(&host).is_ok()))
        });
        let layers = state.nodes.iter().map(|node| layout.layer_of[*node]).chain(mounts);
        let displays = state.nodes.iter().flat_map(|node| layout.displays_of[*node].values());
        let offsets = displays.filter_map(|display| movie.offsets_of(*display));
        layers.map(|layer| layer * channel::COUNT).map(|at| at..at + channel::DEPTH).chain(offsets).collect()
    }

    /// Writes the values with a state on top, whose own colours leave out what they have from outside it.
    fn sample(&mut self, Moment { action, frame }: Moment, state: &ButtonState, tick: u32, values: &mut [f64]) {
        let (rig, state_frame) = (self.rig, f64::from(tick) / f64::from(TICKS_PER_FRAME));
        self.sampler.pose(|pose| pose.set_with_state(rig, action, frame.into(), state, state_frame));
        self.sampler.read(self.movie, values);
        for &node in state.nodes.iter().filter(|node| self.layout.has_colour(**node)) {
            let Some(pose) = self.sampler.pose_of(rig.nodes()[node].instance) else { continue };
            let colour = &mut values[self.layout.layer_of[node] * channel::COUNT..][channel::TINT..=channel::ALPHA];
            colour.fill(1.0);
            for local in taken_family(rig, state, node).map(|node| &pose.nodes()[node].local) {
                let shares = local.tint.into_iter().chain([local.alpha / 100.0]);
                colour.iter_mut().zip(shares).for_each(|(level, share)| *level *= share.clamp(0.0, 1.0));
            }
        }
    }

    /// Reports a state that local keys cannot hold: one that IK or an inherit flag ties to the layers outside it.
    fn check(&mut self, state: &ButtonState, action: &Action, ranges: &[Range<usize>], moments: &[Moment]) {
        let Some(&setting) = moments.last() else { return };
        let (movie, layers) = (self.movie, self.layout.layers());
        let (mut model, mut strays) = (ErrorModel::new(movie, &layers), vec![0.0; movie.displays.len()]);
        let [mut recorded, mut played, mut wanted] = [(); 3].map(|()| movie.setup.clone());
        for tick in [0, action.length * TICKS_PER_FRAME / 2, action.length * TICKS_PER_FRAME] {
            self.sample(setting, state, tick, &mut recorded);
            for &moment in moments.iter().step_by(moments.len().div_ceil(MOST_CHECKS)) {
                self.sampler.sample(movie, moment.action, moment.frame * TICKS_PER_FRAME, &mut played);
                ranges.iter().for_each(|range| played[range.clone()].copy_from_slice(&recorded[range.clone()]));
                self.sample(moment, state, tick, &mut wanted);
                model.raise_strays(&wanted, &played, &mut strays);
            }
        }
        let stray_pixels = strays.into_iter().fold(0.0, f64::max);
        let note = Note::Other(format!(
            "in the browser runtime, the button state {:?} is up to {stray_pixels:.0} pixels off: its layers only \
             follow their parents, whatever IK or their inherit flags ask",
            action.name
        ));
        if stray_pixels > MOST_STRAY_PIXELS && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// A node and those above it, for as long as the state takes them over.
fn taken_family(rig: &Rig, state: &ButtonState, node: usize) -> impl Iterator<Item = usize> {
    let family = std::iter::successors(Some(node), |node| parent_or_host(rig, *node));
    family.take_while(|node| state.nodes.binary_search(node).is_ok())
}

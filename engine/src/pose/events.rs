//! The events of an action, with those of the symbols that play inside it.

use std::sync::Arc;

use super::Rig;
use super::clock::Clock;
use crate::doc::{Action, ActionId, Channel, Event, Skin, Subject, Track, Value};

/// Bounds the work on a tiny symbol that loops through a very long action. Each pass is a step, and so is each
/// event and change of image in it.
const MOST_STEPS: usize = 1_000_000;

/// An event on the scene's timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedEvent {
    /// The frame of the scene's action, from 0 to its length.
    pub frame: f64,
    /// The event.
    pub event: Event,
    /// The instance whose action has it.
    pub instance: usize,
    /// The node of the event's layer.
    pub node: Option<usize>,
}

impl Rig {
    /// Every event that one pass of an action crosses, in order of time.
    pub fn events(&self, action: ActionId, skins: &[Arc<Skin>]) -> Vec<TimedEvent> {
        let scene = &self.instances()[0];
        let Some(index) = scene.symbol().actions.iter().position(|each| each.id == action) else { return Vec::new() };
        let clock = Clock::of_scene(scene, Some(index), 0.0);
        let mut search = Search { rig: self, skins, scene_rate: clock.rate, steps_left: MOST_STEPS, found: Vec::new() };
        search.through(0, clock, 0.0, scene.symbol().actions[index].length.into(), true);
        search.found.sort_by(|a, b| a.frame.total_cmp(&b.frame));
        search.found
    }
}

struct Search<'a> {
    rig: &'a Rig,
    skins: &'a [Arc<Skin>],
    scene_rate: f64,
    steps_left: usize,
    found: Vec<TimedEvent>,
}

impl Search<'_> {
    /// Gathers from a placed symbol that its host leaves alone from scene frame `start` to `end`, action by action.
    fn through_sequence(&mut self, index: usize, first: Clock, mut start: f64, end: f64) {
        let instance = &self.rig.instances()[index];
        // An action that ends just at `start` still has its last events to give.
        let mut clock = first.followed(instance, Track::SAME_FRAME);
        while self.steps_left > 0 {
            self.steps_left -= 1;
            let in_scene = |(left, next): (f64, Clock)| (start + left.max(0.0) * self.scene_rate / clock.rate, next);
            let handover = clock.handover(instance).map(in_scene).filter(|(at, _)| *at < end - Track::SAME_FRAME);
            let Some((at, next)) = handover else { return self.through(index, clock, start, end, false) };
            self.through(index, clock, start, at, true);
            (start, clock) = (at, next);
        }
    }

    /// Gathers from one action that runs unbroken from scene frame `start`, where it has `clock`, to `end`.
    fn through(&mut self, index: usize, clock: Clock, start: f64, end: f64, is_over_at_end: bool) {
        let rig = self.rig;
        let instance = &rig.instances()[index];
        let action = clock.action.map(|action| &*instance.symbol().actions[action]);
        let speed = clock.rate / self.scene_rate;
        let passes = action.map_or(Vec::new(), |action| self.passes(index, action, &clock, (end - start) * speed));
        let scene_frames = |at: f64| passes.iter().map(move |pass| start + (pass + at - clock.elapsed) / speed);
        // The last moment of an action that is cut short belongs to whatever follows.
        let last = end + if is_over_at_end { Track::SAME_FRAME } else { -Track::SAME_FRAME };
        let within = |frame: &f64| (start - Track::SAME_FRAME..last).contains(frame);
        let keys = |subject: Subject, channel| {
            let track = action.and_then(|action| Some((action.track(subject, channel)?, action.length)));
            track.map_or(&[][..], |(track, length)| track.keys_until(length.into())).iter().filter(|key| key.at >= 0.0)
        };

        for key in keys(Subject::Action, Channel::Events) {
            let Value::Events(events) = &key.value else { continue };
            for frame in scene_frames(key.at).filter(within) {
                self.found.extend(events.iter().map(|event| TimedEvent {
                    frame: frame.clamp(start, end),
                    event: event.clone(),
                    instance: index,
                    node: event.layer.and_then(|layer| instance.node_of(layer)),
                }));
            }
        }

        for (placed_index, placed) in rig.instances().iter().enumerate().skip(index + 1) {
            let Some((host, _)) = placed.host.filter(|(host, _)| instance.nodes.contains(host)) else { continue };
            let layer = rig.nodes()[host].layer.id.into();
            let changes = keys(layer, Channel::Image).chain(keys(layer, Channel::Play)).map(|key| key.at);
            let mut cuts: Vec<f64> = changes.chain([0.0]).flat_map(scene_frames).filter(within).collect();
            cuts.extend([start, end]);
            cuts.sort_by(f64::total_cmp);
            for (from, to) in cuts.iter().zip(&cuts[1..]).filter(|(from, to)| *to - *from > Track::SAME_FRAME) {
                let outer = Clock { elapsed: clock.elapsed + (from - start) * speed, ..clock };
                if let Some(inner) = outer.of_first_placed(rig, self.skins, placed) {
                    self.through_sequence(placed_index, inner, *from, *to);
                }
            }
        }
    }

    /// The elapsed frame at which each pass starts that touches the next `frames` frames.
    fn passes(&mut self, index: usize, action: &Action, clock: &Clock, frames: f64) -> Vec<f64> {
        if index == 0 {
            return vec![0.0];
        }
        let pass_at = |elapsed: f64| action.pass_and_frame(elapsed).0 as u64;
        let passes = pass_at(clock.elapsed).saturating_sub(1)..=pass_at(clock.elapsed + frames);
        let steps = 1 + action.all_tracks().map(|(_, channel, track)| steps_in(channel, track)).sum::<usize>();
        let starts: Vec<f64> =
            passes.take(self.steps_left / steps).map(|pass| pass as f64 * f64::from(action.length)).collect();
        self.steps_left -= starts.len() * steps;
        starts
    }
}

fn steps_in(channel: Channel, track: &Track) -> usize {
    let events = |value: &Value| if let Value::Events(events) = value { events.len() } else { 0 };
    match channel {
        Channel::Events => track.keys().iter().map(|key| events(&key.value)).sum(),
        Channel::Image | Channel::Play => track.keys().len(),
        _ => 0,
    }
}

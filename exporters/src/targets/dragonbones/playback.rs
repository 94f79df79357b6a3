//! A model of how the runtime, stepped a frame at a time, starts and times nested armatures.

use std::collections::HashMap;

use moorea_engine::unstable::{
    Action, Channel, DisplayKind, Document, Layer, Rig, Shown, Symbol, SymbolId, Track, Value,
};

use super::cast::Outfit;
use super::clip::{Moment, events_of, is_jump};
use super::fit::{is_whole, next_whole};

/// A nested armature hears of a change one step late for each level.
const SETTLING_STEPS: usize = 3;
/// Bounds the work for a short loop that runs very fast.
const MOST_PASSES_A_STEP: usize = 4;

/// The symbol that a layer shows, and the name of the action that it starts with.
pub fn placed<'a>(
    document: &'a Document,
    layer: &'a Layer,
    shown: Option<Shown>,
) -> Option<(SymbolId, &'a Symbol, Option<&'a str>)> {
    let Shown::Display(id) = shown? else { return None };
    let DisplayKind::Symbol { symbol: id, action, .. } = &layer.display(id)?.kind else { return None };
    let symbol = document.symbol(*id)?;
    Some((*id, symbol, action.as_deref().or(symbol.actions.first().map(|first| &*first.name))))
}

/// The play keys of a layer that the file needs, each on its frame. Importing also makes keys for what the runtime
/// does unasked: starting an action's namesake, and following a nested armature's own jumps.
pub fn play_orders<'a>(document: &Document, action: &'a Action, layer: &Layer) -> Vec<(u32, &'a str)> {
    let keys = action.track(layer.id, Channel::Play).map_or(&[][..], |track| track.keys_until(action.length.into()));
    let is_unasked = |index: usize, at: f64, name: &str| {
        let shown_at = |frame: f64| Moment { action: Some(action), frame }.properties(layer).image;
        let before = if at > 0.0 { shown_at(at - 1.0) } else { layer.setup.image };
        let Some((_, child, start)) = placed(document, layer, before).filter(|_| before == shown_at(at)) else {
            return false;
        };
        let mut jumps = child.actions.iter().flat_map(|it| events_of(it)).filter(|(_, event)| is_jump(event));
        let is_namesake = index == 0 && at == 0.0 && name == action.name && start != Some(name);
        is_namesake || (at > 0.0 && is_whole(at) && jumps.any(|(_, event)| event.name == name))
    };
    let orders = keys.iter().enumerate().filter_map(|(index, key)| match &key.value {
        Value::Play(name) if key.at >= 0.0 && !is_unasked(index, key.at, name) => Some((next_whole(key.at), &**name)),
        _ => None,
    });
    orders.collect()
}

/// The armatures of a rig as the runtime would build them. Each keeps its slots' displays while it is hidden.
pub struct Playback<'a> {
    rig: &'a Rig,
    outfit: &'a Outfit,
    /// For each instance.
    clocks: Vec<Option<Clock<'a>>>,
    /// For each instance, the nodes that can show a symbol.
    hosts: Vec<Vec<usize>>,
    /// By host, what it is keyed to show.
    keyed: HashMap<usize, Option<Shown>>,
}

#[derive(Clone, Copy)]
struct Clock<'a> {
    action: &'a Action,
    elapsed_frames: f64,
    has_stepped: bool,
}

impl<'a> Playback<'a> {
    /// A new armature, told to play one of the scene's actions.
    pub fn new(rig: &'a Rig, outfit: &'a Outfit, action: &Action) -> Self {
        let mut hosts = vec![Vec::new(); rig.instances().len()];
        for (node, _) in rig.instances().iter().filter_map(|instance| instance.host) {
            let siblings: &mut Vec<usize> = &mut hosts[rig.nodes()[node].instance];
            siblings.extend((!siblings.contains(&node)).then_some(node));
        }
        let mut playback = Self { rig, outfit, clocks: vec![None; hosts.len()], hosts, keyed: HashMap::new() };
        for node in playback.hosts.concat().into_iter().rev() {
            playback.show(node, rig.nodes()[node].layer.setup.image);
        }
        playback.play(0, &action.name);
        playback
    }

    pub fn advance(&mut self, secs: f64) {
        self.step(0, secs);
        (0..SETTLING_STEPS).for_each(|_| self.step(0, 0.0));
    }

    pub fn moment(&self, instance: usize) -> Moment<'a> {
        self.clocks[instance].map_or(Moment::default(), |clock| Moment {
            action: Some(clock.action),
            frame: clock.action.pass_and_frame(clock.elapsed_frames).1,
        })
    }

    /// The instance that a host shows.
    fn child(&self, node: usize) -> Option<usize> {
        let host = &self.rig.nodes()[node];
        host.placed_instance(self.outfit.dress(&host.layer, (*self.keyed.get(&node)?)?)?)
    }

    /// Says whether that is a change.
    fn show(&mut self, node: usize, keyed: Option<Shown>) -> bool {
        let hidden = self.child(node);
        if self.keyed.insert(node, keyed) == Some(keyed) {
            return false;
        }
        hidden.into_iter().for_each(|child| self.clocks[child] = None);
        let layer = &self.rig.nodes()[node].layer;
        let shown = keyed.and_then(|keyed| self.outfit.dress(layer, keyed));
        if let (Some(child), Some((_, _, Some(start)))) = (self.child(node), placed(self.rig.document(), layer, shown))
        {
            self.play(child, start);
        }
        true
    }

    /// It also starts the action's namesake in each child that is not playing it already.
    fn play(&mut self, instance: usize, name: &str) {
        let Some(action) = self.rig.instances()[instance].symbol().action_named(name) else { return };
        self.clocks[instance] = Some(Clock { action, elapsed_frames: 0.0, has_stepped: false });
        for node in self.hosts[instance].clone() {
            if let Some(child) = self.child(node).filter(|it| self.clocks[*it].is_none_or(|it| it.action.name != name))
            {
                self.play(child, name);
            }
        }
    }

    /// A child that appears misses the step. One that a key restarts gets the whole of it.
    fn step(&mut self, instance: usize, secs: f64) {
        let (rig, hosts, mut appeared) = (self.rig, self.hosts[instance].clone(), Vec::new());
        if let Some(before) = self.clocks[instance] {
            let (action, rate) = (before.action, rig.instances()[instance].symbol().fps * before.action.speed);
            let now = Clock { action, elapsed_frames: before.elapsed_frames + secs * rate, has_stepped: true };
            self.clocks[instance] = Some(now);
            let moment = self.moment(instance);
            let whole = Moment { frame: (moment.frame + Track::SAME_FRAME).floor(), ..moment };
            for &node in &hosts {
                let layer = &rig.nodes()[node].layer;
                appeared.extend(self.show(node, whole.properties(layer).image).then_some(node));
                for name in crossed(&play_orders(rig.document(), action, layer), before, now) {
                    self.child(node).into_iter().for_each(|child| self.play(child, name));
                }
            }
            // Where the scene goes next is the game's business.
            let jumps = events_of(action).filter(|(_, event)| instance > 0 && is_jump(event));
            let jumps: Vec<_> = jumps.map(|(frame, event)| (next_whole(frame), &*event.name)).collect();
            crossed(&jumps, before, now).into_iter().for_each(|name| self.play(instance, name));
        }
        for node in hosts {
            if let Some(child) = self.child(node) {
                self.step(child, if appeared.contains(&node) { 0.0 } else { secs });
            }
        }
    }
}

/// The names on the frames that a clock passes, in order.
fn crossed<'a>(cues: &[(u32, &'a str)], before: Clock, now: Clock) -> Vec<&'a str> {
    let [first, last] = [before, now].map(|clock| clock.action.pass_and_frame(clock.elapsed_frames).0 as u64);
    let since = if before.has_stepped { before.elapsed_frames + Track::SAME_FRAME } else { -1.0 };
    let passes = (first..=last).take(MOST_PASSES_A_STEP).map(|pass| pass as f64 * f64::from(now.action.length));
    let timed = passes.flat_map(|start| cues.iter().map(move |(frame, name)| (start + f64::from(*frame), *name)));
    timed.filter(|(at, _)| *at > since && *at <= now.elapsed_frames + Track::SAME_FRAME).map(|(_, name)| name).collect()
}

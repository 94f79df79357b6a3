//! Makes every armature's animations, and keeps nested ones in time with the engine.
//!
//! Mostly the runtime times a nested armature as the engine times a symbol. Where it would not, or would show it
//! between frames that its keys only meet, the armature gets a *take*: a recording of what it shows during one of the
//! scene's actions. The slot switches to one more display, which starts that take.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use moorea_engine::unstable::{Action, ActionId, Pose, Rig, Shown, SymbolId};

use super::animation::Animation;
use super::cast::Cast;
use super::clip::{Clip, Content, Moment, is_jump, tick};
use super::fit::{Fitter, is_whole, tick_frames};
use super::layout::{Place, Take};
use super::motion::Animator;
use super::playback::{Playback, placed, play_orders};
use super::reach::{self, Reach};
use super::remarks::{Remark, Remarks};
use crate::{ExportError, Progress};

/// By symbol: its actions in order, then its takes.
pub type Animations = HashMap<SymbolId, Vec<Animation>>;

/// One of the scene's actions as the engine plays it.
struct Scene<'a> {
    rig: &'a Rig,
    action: &'a Action,
    /// By outfit, then by tick, the moment of each instance that shows.
    moments: BTreeMap<usize, Vec<Vec<Option<Moment<'a>>>>>,
}

/// One instance through a part of a scene.
struct Shot {
    symbol: SymbolId,
    instance: usize,
    /// The scene's frame at which it starts.
    start: u32,
    /// Those in which it looks alike.
    outfits: Vec<usize>,
}

struct Director<'a, 'b> {
    cast: &'b mut Cast<'a>,
    remarks: &'b mut Remarks,
    progress: &'b Progress,
    reaches: HashMap<SymbolId, Vec<Reach>>,
    fitter: Fitter,
    animations: Animations,
    /// The nested actions whose keys match the engine on whole frames only.
    rough: BTreeSet<ActionId>,
}

pub fn animate(cast: &mut Cast, remarks: &mut Remarks, progress: &Progress) -> Result<Animations, ExportError> {
    let (source, reaches, symbols) = (cast.source, reach::measure(cast), Vec::from_iter(cast.layouts.keys().copied()));
    let (fitter, animations, rough) = Default::default();
    let mut director = Director { cast, remarks, progress, reaches, fitter, animations, rough };
    for (id, symbol) in symbols.into_iter().skip(1).filter_map(|id| Some((id, source.rig.document().symbol(id)?))) {
        for (index, action) in symbol.actions.iter().enumerate() {
            let animation = director.animation(id, &director.clip(id, index, action))?;
            director.rough.extend(animation.motion.is_rough.then_some(action.id));
            director.animations.entry(id).or_default().push(animation);
        }
    }
    for (index, action) in source.actions.iter().enumerate() {
        let clip = director.clip(SymbolId::ROOT, index, action);
        let mut animation = director.animation(SymbolId::ROOT, &clip)?;
        if source.rig.instances().len() > 1 {
            let scene = Scene::new(director.cast, action, progress)?;
            let shot = Shot {
                symbol: SymbolId::ROOT,
                instance: 0,
                start: 0,
                outfits: scene.moments.keys().copied().collect(),
            };
            let mistimed = director.mistimed_layers(&scene);
            director.direct(&scene, &shot, &clip, &mut animation, |layer| mistimed.contains(&layer))?;
        }
        // Inside a symbol, a take records what follows.
        let layout = &director.cast.layouts[&SymbolId::ROOT];
        if source.next_of(action).is_some_and(|next| !animation.lead_to(layout.action_name(&next.name))) {
            director.remarks.add(Remark::Next, layout.label(&action.name));
        }
        director.animations.entry(SymbolId::ROOT).or_default().push(animation);
    }
    Ok(director.animations)
}

impl<'a> Scene<'a> {
    fn new(cast: &Cast<'a>, action: &'a Action, progress: &Progress) -> Result<Self, ExportError> {
        let (rig, mut moments) = (&cast.source.rig, BTreeMap::new());
        let mut pose = Pose::new(rig);
        for (index, outfit) in cast.outfits.iter().enumerate().filter(|(_, outfit)| outfit.owner == SymbolId::ROOT) {
            pose.set_skins(&outfit.skins);
            let at = |frame: f64| -> Result<Vec<_>, ExportError> {
                progress.check()?;
                pose.sample(rig, Some(action.id), frame);
                let moments = pose.instances().iter().zip(rig.instances()).map(|(pose, instance)| {
                    let action = pose.action.and_then(|id| instance.symbol().action(id));
                    pose.active.then_some(Moment { action, frame: pose.frame })
                });
                Ok(moments.collect())
            };
            moments.insert(index, tick_frames(0, action.length).map(at).collect::<Result<_, _>>()?);
        }
        Ok(Self { rig, action, moments })
    }

    /// An instance at every tick from one frame to another. Once it is gone, its last moment holds.
    fn record(&self, outfit: usize, instance: usize, start: u32, end: u32) -> Vec<Moment<'a>> {
        let ticks = self.moments.get(&outfit).and_then(|ticks| ticks.get(tick(start.into())..=tick(end.into())));
        let mut last = Moment::default();
        let held = ticks.into_iter().flatten().map(|instances| {
            last = instances[instance].unwrap_or(last);
            last
        });
        held.collect()
    }
}

impl<'a> Director<'a, '_> {
    fn clip(&self, symbol: SymbolId, index: usize, action: &'a Action) -> Clip<'a> {
        Clip::of_action(&self.cast.layouts[&symbol].action_names[index], action)
    }

    /// A clip's timelines, with its nested armatures left to the runtime.
    fn animation(&mut self, symbol: SymbolId, clip: &Clip) -> Result<Animation, ExportError> {
        let (layout, reaches) = (&self.cast.layouts[&symbol], &self.reaches[&symbol]);
        super::capacity::check_length(clip)?;
        let animator = Animator { layout, reaches, clip, fitter: &mut self.fitter, remarks: self.remarks };
        let motion = animator.motion(self.progress)?;
        let mut animation = Animation::new(layout, clip, motion, self.remarks);
        for (slot, orders) in layout.slots.iter().zip(&mut animation.play_orders) {
            let (document, layer) = (self.cast.source.rig.document(), layout.layer(slot.layer));
            for (frame, name) in clip.action().map_or(Vec::new(), |action| play_orders(document, action, layer)) {
                let child = placed(document, layer, clip.moment(frame.into()).properties(layer).image);
                let child = child.and_then(|(id, ..)| self.cast.layouts.get(&id));
                orders.push((frame, child.map_or(name, |child| child.action_name(name)).to_owned()));
            }
        }
        Ok(animation)
    }

    /// The scene's layers inside which the runtime would show, on some frame, another moment than the engine does.
    fn mistimed_layers(&self, scene: &Scene) -> BTreeSet<usize> {
        let (rig, mut layers) = (scene.rig, BTreeSet::new());
        let frame_secs = 1.0 / (rig.document().fps() * scene.action.speed);
        for (outfit, ticks) in &scene.moments {
            let mut playback = Playback::new(rig, &self.cast.outfits[*outfit], scene.action);
            for frame in 0..scene.action.frame_count() {
                playback.advance(if frame == 0 { 0.0 } else { frame_secs });
                for (index, (instance, moment)) in rig.instances().iter().zip(&ticks[tick(frame.into())]).enumerate() {
                    let (Some((host, _)), Some(moment)) = (instance.host, *moment) else { continue };
                    let is_rough = moment.action.is_some_and(|action| self.rough.contains(&action.id));
                    if !moment.is(playback.moment(index)) || (is_rough && !is_whole(moment.frame)) {
                        layers.extend(rig.outward(host).last());
                    }
                }
            }
        }
        layers
    }

    /// Gives the chosen layers a take for each stretch in which they show a symbol.
    fn direct(
        &mut self,
        scene: &Scene<'a>,
        shot: &Shot,
        clip: &Clip,
        animation: &mut Animation,
        is_chosen: impl Fn(usize) -> bool,
    ) -> Result<(), ExportError> {
        for slot in 0..animation.displays.len() {
            if !is_chosen(self.cast.layouts[&shot.symbol].slots[slot].layer) {
                continue;
            }
            animation.play_orders[slot].clear();
            // A game may play a loop again at any point. Switching displays on its first frame restarts the takes.
            let keys = &mut animation.displays[slot];
            let (first, first_end) = (keys[0].1, keys.get(1).map_or(clip.length, |(frame, _)| *frame));
            if clip.plays != 1 && first_end > 1 {
                keys.insert(1, (1, first));
            }
            let keys = keys.clone();
            let ends = keys.iter().skip(1).map(|(frame, _)| *frame).chain([clip.length]);
            for (key, (&(start, index), end)) in keys.iter().zip(ends).enumerate() {
                let places = &self.cast.layouts[&shot.symbol].slots[slot].places;
                let Some(shown) = usize::try_from(index).ok().map(|index| places[index].shown) else { continue };
                let plays = if keys.len() == 1 { clip.plays } else { 1 };
                let takes = self.takes(scene, shot, (slot, shown), (start, end), plays)?;
                // A take that is on show already must start again with its host.
                if start == 0 && clip.plays == 1 {
                    let names: BTreeSet<_> = takes.iter().map(|take| take.action.clone()).collect();
                    animation.play_orders[slot].extend(names.into_iter().map(|name| (0, name)));
                }
                if !takes.is_empty() {
                    let places = &mut self.cast.layouts[&shot.symbol].slots[slot].places;
                    animation.displays[slot][key].1 = places.len() as i32;
                    places.push(Place { shown, takes });
                }
            }
        }
        Ok(())
    }

    /// Records what a slot shows between two frames of a shot, in each outfit in which that is a symbol.
    fn takes(
        &mut self,
        scene: &Scene<'a>,
        host: &Shot,
        (slot, shown): (usize, Shown),
        (start, end): (u32, u32),
        plays: u32,
    ) -> Result<Vec<Take>, ExportError> {
        let (rig, layout) = (scene.rig, &self.cast.layouts[&host.symbol]);
        let node = &rig.nodes()[rig.instances()[host.instance].nodes.start + layout.slots[slot].layer];
        let (label, start, end) = (layout.label(&node.layer.name), host.start + start, host.start + end);
        let mut shots: Vec<(Shot, Vec<Moment>)> = Vec::new();
        for &outfit in &host.outfits {
            let Some(worn) = self.cast.outfits[outfit].dress(&node.layer, shown) else { continue };
            let symbol = placed(rig.document(), &node.layer, Some(worn));
            let (Some(instance), Some((symbol, ..))) = (node.placed_instance(worn), symbol) else { continue };
            let moments = scene.record(outfit, instance, start, end);
            let is_alike = |others: &[Moment]| others.iter().zip(&moments).all(|(a, b)| a.is(*b));
            match shots.iter_mut().find(|(shot, others)| shot.instance == instance && is_alike(others)) {
                Some((shot, _)) => shot.outfits.push(outfit),
                None => shots.push((Shot { symbol, instance, start, outfits: vec![outfit] }, moments)),
            }
        }
        let mut takes = Vec::new();
        for (shot, moments) in shots {
            self.remarks.add(Remark::Take, format!("{label} in {:?}", scene.action.name));
            let action = self.add_take(scene, &shot, moments, end - start, plays)?;
            let display = rig.instances()[shot.instance].host.map(|(_, display)| display);
            takes.extend(
                shot.outfits
                    .iter()
                    .filter_map(|&outfit| Some(Take { outfit, display: display?, action: action.clone() })),
            );
        }
        Ok(takes)
    }

    /// Adds a recording to its armature's animations, and returns its name.
    fn add_take(
        &mut self,
        scene: &Scene<'a>,
        shot: &Shot,
        moments: Vec<Moment<'a>>,
        length: u32,
        plays: u32,
    ) -> Result<String, ExportError> {
        let (start, end) = (f64::from(shot.start), f64::from(shot.start + length));
        let skins = shot.outfits.first().map_or(&[][..], |outfit| &self.cast.outfits[*outfit].skins);
        let events = scene.rig.events(scene.action.id, skins).into_iter();
        let events =
            events.filter(|it| it.instance == shot.instance && (start..end).contains(&it.frame) && !is_jump(&it.event));
        let content = Content::Take(moments, events.map(|timed| (timed.frame - start, timed.event)).collect());
        let layout = &mut self.cast.layouts[&shot.symbol];
        let name = layout.taken_action_names.invent(&format!("{} take", scene.action.name));
        let speed = scene.rig.document().fps() * scene.action.speed / layout.symbol().fps;
        let clip = Clip { name, length, plays, speed, content };
        let mut animation = self.animation(shot.symbol, &clip)?;
        self.direct(scene, shot, &clip, &mut animation, |_| true)?;
        self.animations.entry(shot.symbol).or_default().push(animation);
        Ok(clip.name)
    }
}

//! Playing a project in a game.

mod capacity;
mod playback;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;
use playback::{Crossing, Crossings, Ending, Playback, events_until};

use crate::doc::Action;
use crate::pose::{Pose, Rig, TimedEvent};
use crate::{DrawList, Error, Project};

/// How to start an action. The default plays it as the designer set it, at once, and then any action that the
/// designer put after it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// 0 loops.
    plays: Option<u32>,
    fade_seconds: f64,
}

impl Play {
    /// Loops, whatever the action says.
    pub fn looping() -> Self {
        Self { plays: Some(0), ..Self::default() }
    }

    /// Plays once and rests on the end, whatever the action says.
    pub fn once() -> Self {
        Self { plays: Some(1), ..Self::default() }
    }

    /// Cross-fades from what was playing.
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade_seconds: seconds, ..self }
    }
}

/// Something that happened during [`Player::advance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An event that the designer keyed, in the action or in a symbol that plays inside it.
    #[non_exhaustive]
    Keyed {
        /// Its name.
        name: &'a str,
        /// The name of the layer that it concerns.
        layer: Option<&'a str>,
        /// What the designer attached; `Null` for nothing.
        data: &'a serde_json::Value,
    },
    /// The named action reached its end and began again.
    Looped(&'a str),
    /// The named action ended for good, or gave way to a queued one or to the one that follows it.
    Finished(&'a str),
}

#[derive(Clone, Copy, Debug)]
struct Fade {
    /// `None` when the pose being left stands still: the setup pose, or a fade that was cut short.
    from: Option<Playback>,
    seconds: f64,
    elapsed: f64,
}

/// One playing copy of a project. Many can share a [`Project`], and none allocates as it plays.
///
/// It starts in the setup pose. The crate's front page has an example.
#[derive(Clone, Debug)]
pub struct Player {
    rig: Arc<Rig>,
    /// Per action, in the current skins.
    events: Arc<[Vec<TimedEvent>]>,
    playing: Option<Playback>,
    fade: Option<Fade>,
    queue: VecDeque<(usize, Play)>,
    speed: f64,
    crossed: Crossings,
    pose: Pose,
    faded_pose: Pose,
    list: DrawList,
}

impl Player {
    /// A player in the setup pose, with no skin.
    pub fn new(project: &Project) -> Self {
        let rig = project.rig.clone();
        let pose = Pose::roomy(&rig);
        Self {
            events: rig.document().root().actions.iter().map(|action| rig.events(action.id, &[])).collect(),
            playing: None,
            fade: None,
            queue: VecDeque::new(),
            speed: 1.0,
            crossed: rig.roomy_crossings(),
            faded_pose: Pose::roomy(&rig),
            list: rig.roomy_list(),
            pose,
            rig,
        }
    }

    /// Starts an action from its beginning, and forgets the queue.
    pub fn play(&mut self, action: &str, how: Play) -> Result<(), Error> {
        let action = self.action_index(action)?;
        self.queue.clear();
        self.start(action, how);
        self.update_pose();
        Ok(())
    }

    /// Plays an action when those before it have finished. A looping action finishes at the end of its pass.
    /// It takes the place of the action that would have followed.
    pub fn queue(&mut self, action: &str, how: Play) -> Result<(), Error> {
        if self.playing.is_none() {
            return self.play(action, how);
        }
        self.queue.push_back((self.action_index(action)?, how));
        Ok(())
    }

    /// Moves time on, and yields every event that was crossed exactly once, in order.
    pub fn advance(&mut self, seconds: f64) -> impl Iterator<Item = Event<'_>> {
        self.crossed.clear();
        let mut seconds = Some(seconds * self.speed).filter(|seconds| seconds.is_finite()).unwrap_or(0.0).max(0.0);
        loop {
            let left_over = self.advance_playing(seconds);
            let is_finished = self.playing.is_some_and(|playing| playing.is_finished());
            let next = if is_finished { self.queue.pop_front() } else { None };
            self.advance_fade(if next.is_some() { seconds - left_over } else { seconds });
            let Some((action, how)) = next else {
                self.follow_sequence(left_over);
                break;
            };
            self.update_pose();
            self.start(action, how);
            seconds = left_over;
        }
        self.update_pose();
        let player = &*self;
        player.crossed.iter().flat_map(|crossing| (0..crossing.times).flat_map(|_| player.events_of(crossing)))
    }

    /// Jumps to a frame of the current action, crossing no events and ending any fade.
    pub fn seek(&mut self, frame: f64) {
        self.fade = None;
        if let Some(playing) = &mut self.playing {
            let length = f64::from(self.rig.document().root().actions[playing.action].length);
            playing.frame = if frame > 0.0 { frame.min(length) } else { 0.0 };
            playing.next_event = events_until(&self.events[playing.action], playing.frame);
            playing.passes_left = playing.passes_left.map(|left| left.max(1));
        }
        self.update_pose();
    }

    /// Multiplies the time given to [`Self::advance`]. 0 pauses; time never runs backward.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
    }

    /// Wears these skins, later ones on top.
    pub fn set_skins(&mut self, names: &[&str]) -> Result<(), Error> {
        let document = self.rig.document();
        let skins = document.skins_named(names)?;
        self.pose.set_skins(&skins);
        self.faded_pose.set_skins(&skins);
        let events = document.root().actions.iter().map(|action| self.rig.events(action.id, &skins)).collect();
        self.events = events;
        if let Some(playing) = self.playing.as_mut().filter(|playing| playing.frame > 0.0 || playing.next_event > 0) {
            playing.next_event = events_until(&self.events[playing.action], playing.frame);
        }
        self.update_pose();
        Ok(())
    }

    /// The name of the current action.
    pub fn action(&self) -> Option<&str> {
        self.playing.map(|playing| self.action_at(playing.action).name.as_str())
    }

    /// The frame of the current action.
    pub fn frame(&self) -> f64 {
        self.playing.map_or(0.0, |playing| playing.frame)
    }

    /// Whether the current action has played to its end and rests there.
    pub fn is_finished(&self) -> bool {
        self.playing.is_some_and(|playing| playing.is_finished())
    }

    /// Document from layer, as `[a, b, c, d, x, y]`. Of layers with that name, it is the one nearest the root;
    /// those in symbols count while they show.
    pub fn layer_transform(&self, name: &str) -> Option<[f64; 6]> {
        let nodes = self.rig.nodes();
        let named = (0..nodes.len()).filter(|node| nodes[*node].layer.name == name);
        let showing = named.filter(|node| self.pose.instances()[nodes[*node].instance].active);
        let nearest = showing.min_by_key(|node| self.rig.depth(*node))?;
        Some(self.pose.nodes()[nearest].world.to_cols_array())
    }

    /// The name of the frontmost layer whose hit area holds a point of the document.
    pub fn hit_test(&self, x: f64, y: f64) -> Option<&str> {
        self.pose.hit_area_at(&self.rig, DVec2::new(x, y)).map(|node| self.rig.nodes()[node].layer.name.as_str())
    }

    /// What to draw now.
    pub fn draw_list(&mut self) -> &DrawList {
        self.pose.draw(&self.rig, &mut self.list);
        &self.list
    }

    fn action_at(&self, index: usize) -> &Action {
        &self.rig.document().root().actions[index]
    }

    fn action_index(&self, name: &str) -> Result<usize, Error> {
        let names = || self.rig.document().root().actions.iter().map(|action| action.name.as_str());
        names().position(|each| each == name).ok_or_else(|| Error::unknown("action", name, names()))
    }

    fn start(&mut self, action: usize, how: Play) {
        let from = self.playing.filter(|_| self.fade.is_none());
        self.fade = (how.fade_seconds > 0.0).then_some(Fade { from, seconds: how.fade_seconds, elapsed: 0.0 });
        std::mem::swap(&mut self.pose, &mut self.faded_pose);
        self.rewind(action, how.plays);
    }

    fn rewind(&mut self, action: usize, chosen_plays: Option<u32>) {
        let plays = chosen_plays.unwrap_or(self.action_at(action).plays);
        let (passes_left, is_overridden) = ((plays > 0).then_some(plays), chosen_plays.is_some());
        self.playing = Some(Playback { action, frame: 0.0, passes_left, next_event: 0, is_overridden });
    }

    /// The action that takes over now, if the current one has finished.
    fn follower(&self) -> Option<usize> {
        let finished = self.playing.filter(|playing| playing.is_finished() && !playing.is_overridden)?;
        self.rig.instances()[0].sequel(finished.action).next
    }

    /// Spends `seconds` on the actions that follow. A fade goes on through them.
    fn follow_sequence(&mut self, mut seconds: f64) {
        // A turn that stands for several: its first action, its first crossing, and how many are skipped.
        let mut counted = None;
        while let Some(action) = self.follower() {
            if let Some((_, from, skipped)) = counted.take_if(|(first, _, _)| *first == action) {
                (self.crossed.turn, self.crossed.more_turns) = (from..self.crossed.list.len(), skipped);
            } else if let Some(cycle) = self.rig.instances()[0].sequel(action).cycle_secs
                && seconds >= 2.0 * cycle
                && counted.is_none()
            {
                let kept = seconds % cycle + cycle;
                counted = Some((action, self.crossed.list.len(), ((seconds - kept) / cycle).round() as usize));
                seconds = kept;
            }
            self.rewind(action, None);
            seconds = self.advance_playing(seconds);
        }
    }

    /// Returns the seconds left over after the action finished.
    fn advance_playing(&mut self, seconds: f64) -> f64 {
        let Some(playing) = &mut self.playing else { return seconds };
        if !self.queue.is_empty() {
            playing.passes_left.get_or_insert(1);
        }
        let document = self.rig.document();
        let action = &document.root().actions[playing.action];
        let rate = document.fps() * action.speed;
        playing.advance(action, &self.events[playing.action], seconds * rate, |run| self.crossed.list.push(run)) / rate
    }

    fn advance_fade(&mut self, seconds: f64) {
        let Some(fade) = &mut self.fade else { return };
        fade.elapsed += seconds;
        if fade.elapsed >= fade.seconds {
            self.fade = None;
        } else if let Some(from) = &mut fade.from {
            let document = self.rig.document();
            let action = &document.root().actions[from.action];
            from.advance(action, &[], seconds * document.fps() * action.speed, drop);
        }
    }

    fn update_pose(&mut self) {
        let id = |playback: Playback| self.rig.document().root().actions[playback.action].id;
        self.pose.sample(&self.rig, self.playing.map(id), self.playing.map_or(0.0, |playing| playing.frame));
        if let Some(fade) = self.fade {
            if let Some(from) = fade.from {
                self.faded_pose.sample(&self.rig, Some(id(from)), from.frame);
            }
            self.pose.mix(&self.rig, &self.faded_pose, 1.0 - fade.elapsed / fade.seconds);
        }
        self.pose.solve(&self.rig);
    }

    fn events_of<'a>(&'a self, crossing: &Crossing) -> impl Iterator<Item = Event<'a>> + use<'a> {
        let keyed = self.events[crossing.action][crossing.events.clone()].iter().map(|timed| Event::Keyed {
            name: &timed.event.name,
            layer: timed.node.map(|node| self.rig.nodes()[node].layer.name.as_str()),
            data: &timed.event.data,
        });
        let action = self.action_at(crossing.action).name.as_str();
        keyed.chain(crossing.ending.map(|ending| match ending {
            Ending::Looped => Event::Looped(action),
            Ending::Finished => Event::Finished(action),
        }))
    }
}

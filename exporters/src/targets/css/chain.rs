//! An action and those that follow it, as CSS animations that start one after another.

use super::keyframes::number;
use crate::ExportError;
use crate::flat::{Clip, round_to};
use crate::prepare::Source;

/// A cycle's keys are written out once for each pass.
const MOST_PASSES: usize = 256;
/// How long a still pose lasts before what follows it: too short to see, and long enough to seek to.
const STILL_SECONDS: f64 = 1e-4;
pub(super) const SECONDS_DECIMALS: i32 = 7;

/// One animation of each element: a clip, or a whole cycle of clips.
pub(super) struct Act {
    /// Indices of clips, each with its seconds.
    pub passes: Vec<(usize, f64)>,
    /// 0 loops.
    plays: u32,
    pub start_seconds: f64,
}

impl Act {
    pub fn of_clip(index: usize, clip: &Clip, fps: f64) -> Self {
        Self {
            passes: vec![(index, f64::from(clip.length) / (fps * clip.speed))],
            plays: clip.plays,
            start_seconds: 0.0,
        }
    }

    /// Whether it is one clip that loops.
    pub fn is_loop(&self) -> bool {
        self.plays == 0 && self.passes.len() == 1
    }

    fn seconds(&self) -> f64 {
        round_to(self.passes.iter().map(|(_, seconds)| seconds).sum(), SECONDS_DECIMALS)
    }
}

/// For each clip, the index of the one that follows it.
pub(super) fn followers(source: &Source, clips: &[Clip]) -> Vec<Option<usize>> {
    let follower = |clip: &Clip| {
        let next = source.next_of(source.actions.iter().find(|action| action.name == clip.name)?)?;
        clips.iter().position(|clip| clip.name == next.name)
    };
    clips.iter().map(follower).collect()
}

/// What plays from a clip on. That clip is always an act of its own, so that a seek finds any frame of it.
pub(super) fn acts(first: usize, clips: &[Clip], next: &[Option<usize>], fps: f64) -> Result<Vec<Act>, ExportError> {
    let act = |index: usize| Act::of_clip(index, &clips[index], fps);
    let mut chain = vec![first];
    let mut cycle_start = None;
    while let (Some(follower), None) = (chain.last().and_then(|last| next[*last]), cycle_start) {
        cycle_start = chain.iter().position(|known| *known == follower);
        chain.extend(cycle_start.is_none().then_some(follower));
    }
    let lead = cycle_start.map_or(chain.len(), |start| start.max(1));
    let mut acts: Vec<_> = chain[..lead].iter().copied().map(act).collect();
    if let Some(start) = cycle_start {
        let members = chain[lead..].iter().chain(&chain[start..lead]).filter(|index| clips[**index].length > 0);
        let members: Vec<_> = members.copied().map(act).collect();
        let repeats = |member: &Act| if members.len() == 1 { 1 } else { member.plays as usize };
        if members.iter().map(repeats).sum::<usize>() > MOST_PASSES {
            return Err(ExportError::Limit(format!(
                "the actions that follow {:?} in a cycle play over {MOST_PASSES} times a round, which is too many for CSS",
                clips[first].name
            )));
        }
        let passes: Vec<_> = members.iter().flat_map(|member| member.passes.repeat(repeats(member))).collect();
        acts.extend((!passes.is_empty()).then_some(Act { passes, plays: 0, start_seconds: 0.0 }));
    }
    for index in 1..acts.len() {
        let before = &mut acts[index - 1];
        before.passes.iter_mut().for_each(|(_, seconds)| *seconds = seconds.max(STILL_SECONDS));
        acts[index].start_seconds = before.start_seconds + before.seconds() * f64::from(before.plays);
    }
    Ok(acts)
}

/// A value for `animation`, without names. Each act but the last lets go as the next one starts.
pub(super) fn timing(acts: &[Act]) -> String {
    let seconds = |value: f64| number(value, SECONDS_DECIMALS) + "s";
    let one = |(index, act): (usize, &Act)| {
        let count = if act.plays == 0 { "infinite".into() } else { act.plays.to_string() };
        let fill = match (index == 0, index + 1 == acts.len()) {
            (true, true) => " both",
            (true, false) => " backwards",
            (false, true) => " forwards",
            (false, false) => "",
        };
        format!("{} linear {} {count}{fill}", seconds(act.seconds()), seconds(act.start_seconds))
    };
    acts.iter().enumerate().map(one).collect::<Vec<_>>().join(",")
}

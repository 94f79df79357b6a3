//! Dropping keys that the picture does not need.

use std::collections::HashMap;

use glam::DVec2;
use moorea_engine::DrawList;
use moorea_engine::unstable::{
    Action, ActionId, Channel, Document, Ease, Key, LayerId, Pose, Rig, Subject, Track, Value,
};

use super::keys::{self, KeyId, KeySet};
use super::{Progress, actions};

/// How often the allowance of each track is halved before giving up.
const ATTEMPTS: i32 = 10;
/// A long action is compared at no more moments than this.
const MOST_MOMENTS: u32 = 1200;

/// Drops those of the chosen keys without which nothing on the stage moves by more than `tolerance_px`, and returns
/// how many went. Opacity and tint may change by as many percent.
///
/// # Errors
/// Says why the document cannot be played, or that the work was cancelled.
pub fn simplify(
    document: &mut Document,
    action: ActionId,
    chosen: &KeySet,
    tolerance_px: f64,
    progress: &Progress,
) -> Result<usize, String> {
    let Some(before) = document.root().action(action).cloned() else { return Ok(0) };
    let mut original = Probe::new(document)?;
    let reach = original.reach_px(action);
    let tracks = keys::by_track(&before, chosen);
    // Errors add up along a chain of layers, so each guess is checked against the real picture.
    for attempt in 0..ATTEMPTS {
        let mut trial = document.clone();
        let mut dropped = 0;
        progress.begin_step(2 * attempt as usize, 2 * ATTEMPTS as usize);
        for (done, &(subject, channel, _)) in tracks.iter().enumerate() {
            progress.report(done, tracks.len())?;
            let allowance = tolerance_px / 2f64.powi(attempt) / pixels_per_unit(subject, channel, &reach);
            let may_go = |key: &Key| chosen.contains(&KeyId::new(subject, channel, key.at));
            actions::change(&mut trial, action, |action| {
                action.edit_track(subject, channel, |track| {
                    let thinned = thin(track, channel, may_go, allowance);
                    dropped += track.keys().len() - thinned.keys().len();
                    *track = thinned;
                });
            });
        }
        progress.begin_step(2 * attempt as usize + 1, 2 * ATTEMPTS as usize);
        if original.stays_within(&mut Probe::new(&trial)?, &before, tolerance_px, progress)? {
            *document = trial;
            return Ok(dropped);
        }
    }
    Ok(0)
}

fn pixels_per_unit(subject: Subject, channel: Channel, reach: &HashMap<LayerId, f64>) -> f64 {
    let reach = if let Subject::Layer(layer) = subject { reach.get(&layer).copied() } else { None };
    let reach = reach.unwrap_or(100.0).max(1.0);
    match channel {
        Channel::Rotation | Channel::Skew => reach.to_radians(),
        Channel::ScaleX | Channel::ScaleY | Channel::Weight => reach,
        Channel::Tint => 100.0,
        _ => 1.0,
    }
}

/// Ramer, Douglas and Peucker's method: a stretch that one tween cannot stand for is split at its worst key.
fn thin(track: &Track, channel: Channel, may_go: impl Fn(&Key) -> bool, allowance: f64) -> Track {
    let keys = track.keys();
    if matches!(channel, Channel::Events | Channel::Play | Channel::Unknown) {
        return track.clone();
    }
    let fixed: Vec<_> = (0..keys.len()).filter(|&i| i == 0 || i + 1 == keys.len() || !may_go(&keys[i])).collect();
    let mut pending: Vec<_> = fixed.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let mut kept: Vec<Key> = keys.last().cloned().into_iter().collect();
    while let Some((first, last)) = pending.pop() {
        let span = &keys[first..=last];
        let (own, plain) = (keys[first].ease.clone(), if channel.tweens() { Ease::Linear } else { Ease::Hold });
        let (error, worst) = worst_key(span, &plain);
        if last == first + 1 || worst_key(span, &own).0 <= allowance {
            kept.push(keys[first].clone());
        } else if error <= allowance {
            kept.push(Key { ease: plain, ..keys[first].clone() });
        } else {
            let split = (first + worst).clamp(first + 1, last - 1);
            pending.extend([(first, split), (split, last)]);
        }
    }
    kept.into_iter().collect()
}

/// How far one tween from the first key to the last strays from them all, and the index of the key nearest to that.
fn worst_key(span: &[Key], ease: &Ease) -> (f64, usize) {
    let [first, .., last] = span else { return (0.0, 0) };
    let mut worst = (0.0, 0);
    for (index, pair) in span.windows(2).enumerate() {
        for share in [0.0, 0.25, 0.5, 0.75, 0.999] {
            let at = pair[0].at + (pair[1].at - pair[0].at) * share;
            let real = pair[0].value.toward(&pair[1].value, pair[0].ease.progress(share));
            let guess = first.value.toward(&last.value, ease.progress((at - first.at) / (last.at - first.at)));
            let error = distance(&real, &guess);
            if error > worst.0 {
                worst = (error, index + usize::from(share > 0.5));
            }
        }
    }
    worst
}

fn distance(a: &Value, b: &Value) -> f64 {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => (a - b).abs(),
        (Value::Tint(a), Value::Tint(b)) => a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max),
        (Value::Offsets(a), Value::Offsets(b)) => {
            let at = |offsets: &[DVec2], i: usize| offsets.get(i).copied().unwrap_or_default();
            (0..a.len().max(b.len())).map(|i| at(a, i).distance(at(b, i))).fold(0.0, f64::max)
        }
        _ if a == b => 0.0,
        _ => f64::INFINITY,
    }
}

/// Measures where a document's layers and pictures are.
struct Probe {
    rig: Rig,
    pose: Pose,
    list: DrawList,
}

impl Probe {
    fn new(document: &Document) -> Result<Self, String> {
        let rig = Rig::new(document)?;
        Ok(Self { pose: Pose::new(&rig), rig, list: DrawList::default() })
    }

    /// For each node: its origin, the tip of its bone, then the corners of what it draws.
    fn points(&mut self, action: ActionId, frame: f64) -> Vec<Vec<DVec2>> {
        self.pose.set(&self.rig, Some(action), frame);
        self.pose.draw_unmasked(&self.rig, &mut self.list);
        let nodes = self.rig.nodes().iter().zip(self.pose.nodes());
        let mut points: Vec<_> = nodes
            .map(|(node, pose)| {
                let tip = DVec2::X * node.layer.length.unwrap_or(0.0);
                vec![pose.world.translation, pose.world.transform_point2(tip)]
            })
            .collect();
        for part in self.list.parts() {
            points[part.draw().node].extend(part.points());
        }
        points
    }

    /// How far from each layer's origin the things that it carries reach.
    fn reach_px(&mut self, action: ActionId) -> HashMap<LayerId, f64> {
        let points = self.points(action, 0.0);
        let mut reach = HashMap::new();
        for (node, own) in points.iter().enumerate() {
            for carrier in std::iter::successors(Some(node), |&node| self.rig.nodes()[node].parent) {
                let origin = self.pose.nodes()[carrier].world.translation;
                let furthest: &mut f64 = reach.entry(self.rig.nodes()[carrier].layer.id).or_default();
                *furthest = own.iter().map(|point| point.distance(origin)).fold(*furthest, f64::max);
            }
        }
        reach
    }

    fn stays_within(
        &mut self,
        other: &mut Self,
        action: &Action,
        tolerance_px: f64,
        progress: &Progress,
    ) -> Result<bool, String> {
        let moments = (action.length * 2).clamp(1, MOST_MOMENTS);
        for moment in 0..=moments {
            progress.report(moment as usize, moments as usize)?;
            let frame = f64::from(moment) * f64::from(action.length) / f64::from(moments);
            let (ours, theirs) = (self.points(action.id, frame), other.points(action.id, frame));
            let mut pairs = ours.iter().zip(&theirs).flat_map(|(ours, theirs)| ours.iter().zip(theirs));
            if !pairs.all(|(a, b)| a.distance(*b) <= tolerance_px) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::{layers, pose};

    #[test]
    fn a_far_hand_stays_within_the_tolerance_of_a_turning_arm() {
        let mut fixture = Fixture::new();
        layers::change(&mut fixture.document, fixture.hand, |hand| hand.setup.transform.position.x = 400.0);
        let degrees = |frame: u32| (f64::from(frame) / 8.0).sin() * 20.0;
        for frame in 0..=24 {
            let target = fixture.at(frame);
            pose::set_numbers(&mut fixture.document, fixture.arm, target, &[(Channel::Rotation, degrees(frame))]);
        }
        let chosen = keys::all(fixture.document.root().action(fixture.action).unwrap());
        let dropped = simplify(&mut fixture.document, fixture.action, &chosen, 2.0, &Progress::default()).unwrap();
        assert!(dropped >= 10 && fixture.arm_keys(Channel::Rotation).len() == 25 - dropped, "{dropped}");
        for frame in 0..=24 {
            let now = pose::properties(&fixture.document, fixture.arm, fixture.at(frame)).unwrap().transform.rotation;
            assert!((now - degrees(frame)).abs().to_radians() * 400.0 <= 2.0, "frame {frame}");
        }
    }
}

//! Moving motion round a loop, so that what leaves at the end comes in at the start.

use std::collections::BTreeSet;

use glam::DVec2;
use moorea_engine::unstable::{ActionId, Channel, Document, Ease, Key, Subject, Track, Value};

use super::{actions, keys};

/// How many straight pieces stand for a part of an ease that is no Bézier.
const PIECES: u32 = 32;
/// A part of an ease that gains less than this cannot be scaled to run from 0 to 1.
const LEAST_PROGRESS: f64 = 1e-6;

/// Closes the loop of every channel of `subjects`, and delays it by half the action.
///
/// # Errors
/// Says that there is nothing to offset.
pub fn offset_by_half(document: &mut Document, id: ActionId, subjects: &BTreeSet<Subject>) -> Result<(), String> {
    let before = document.root().action(id).filter(|action| action.length > 1).cloned();
    let before = before.ok_or("This action is too short to be offset")?;
    let (length, delay) = (f64::from(before.length), f64::from(before.length / 2));
    let moves = |track: &Track| track.keys().last().is_some_and(|key| key.at > 0.0);
    let is_wanted = |&(subject, channel, track): &(Subject, Channel, &Track)| {
        subjects.contains(&subject) && actions::is_state(channel) && moves(track)
    };
    let chosen: Vec<_> = before.all_tracks().filter(is_wanted).collect();
    if chosen.is_empty() {
        return Err("The selected layers do not move in this action".to_owned());
    }
    for (subject, channel, _) in chosen {
        let Some(start) = keys::value_at(document, id, subject, channel, 0.0) else { continue };
        actions::change(document, id, |action| {
            action.edit_track(subject, channel, |track| {
                if track.keys_until(0.0).is_empty() {
                    track.insert(Key::new(0.0, start.clone(), Ease::Hold));
                }
                actions::end_on(track, channel, length, start);
                *track = delayed(track.clone(), length, delay);
            });
        });
    }
    Ok(())
}

fn delayed(mut track: Track, length: f64, delay: f64) -> Track {
    let seam = length - delay;
    [0.0, seam, length].into_iter().for_each(|at| cut(&mut track, at));
    // A wheel ends whole turns on, and goes on from there.
    let gained = track.number(length).zip(track.number(0.0)).map_or(0.0, |(end, start)| end - start);
    let within = |from: f64, to: f64| {
        let range = from - Track::SAME_FRAME..=to + Track::SAME_FRAME;
        track.keys().iter().filter(move |key| range.contains(&key.at))
    };
    let first = within(seam, length).map(|key| Key { at: key.at - seam, ..key.clone() });
    let second = within(0.0, seam).map(|key| {
        let value = key.value.number().map_or_else(|| key.value.clone(), |number| Value::Number(number + gained));
        Key::new(key.at + delay, value, key.ease.clone())
    });
    first.chain(second).collect()
}

/// Adds a key that leaves the motion as it is.
fn cut(track: &mut Track, at: f64) {
    let passed = track.keys_until(at);
    let Some(previous) = passed.last().filter(|_| track.key_at(at).is_none()).cloned() else { return };
    let Some(value) = track.value(at) else { return };
    let share = track.keys().get(passed.len()).map(|next| (at - previous.at) / (next.at - previous.at));
    let part = |from, to| part_of(&previous.ease, from, to);
    let [before, after] = share.map_or([part(0.0, 1.0), part(0.0, 1.0)], |share| [part(0.0, share), part(share, 1.0)]);
    track.insert(Key { ease: before, ..previous });
    track.insert(Key::new(at, value, after));
}

/// An ease between two shares of its time, as an ease of its own.
fn part_of(ease: &Ease, from: f64, to: f64) -> Ease {
    let (start, gain) = (ease.progress(from), ease.progress(to) - ease.progress(from));
    let sample = |piece| (ease.progress(from + (to - from) * f64::from(piece) / f64::from(PIECES)) - start) / gain;
    match ease {
        Ease::Hold | Ease::Linear => ease.clone(),
        _ if (from, to) == (0.0, 1.0) => ease.clone(),
        _ if gain.abs() < LEAST_PROGRESS => Ease::Linear,
        Ease::Bezier(controls) => Ease::Bezier(part_of_bezier(*controls, from, to)),
        _ => Ease::Table((0..=PIECES).map(sample).collect()),
    }
}

fn part_of_bezier([x1, y1, x2, y2]: [f64; 4], from: f64, to: f64) -> [f64; 4] {
    let (first, second) = (DVec2::new(x1, y1), DVec2::new(x2, y2));
    // The curve's blossom: with equal arguments a point on it, and otherwise a control point of a part.
    let blossom = |a: f64, b: f64, c: f64| {
        let [p, q, r] = [first * a, first.lerp(second, a), second.lerp(DVec2::ONE, a)];
        p.lerp(q, b).lerp(q.lerp(r, b), c)
    };
    let parameter_at = |time: f64| {
        let halve = |found: f64, step: i32| {
            let further = found + 0.5_f64.powi(step);
            if blossom(further, further, further).x <= time { further } else { found }
        };
        (1..=50).fold(0.0, halve)
    };
    let (u, v) = (parameter_at(from), parameter_at(to));
    let (start, end) = (blossom(u, u, u), blossom(v, v, v));
    let [first, second] = [blossom(u, u, v), blossom(u, v, v)].map(|control| (control - start) / (end - start));
    [first.x.clamp(0.0, 1.0), first.y, second.x.clamp(0.0, 1.0), second.y]
}

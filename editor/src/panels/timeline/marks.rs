//! The marks on a lane. One stands for all the lane's keys at one moment.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::epaint::CircleShape;
use eframe::egui::{Align2, Painter, Rect, Shape, Vec2, pos2};
use moorea_engine::unstable::{Action, Channel, Ease, Key, Track, Value};

use super::lanes::Lane;
use super::stamps::Stamps;
use crate::edit::events;
use crate::edit::keys::{KeyId, KeySet};
use crate::panels::time::TimeAxis;
use crate::panels::time::keys::{self, REACH};
use crate::theme::{self, color};

const RADIUS: f32 = 5.5;

#[derive(Clone, Copy)]
pub struct Mark {
    pub frame: f64,
    /// Whether every one of its keys holds.
    holds: bool,
    /// Whether every one of its keys shows nothing.
    blank: bool,
    /// The last frame to which one of its keys moves, if one does.
    tweens_until: Option<f64>,
    /// Whether one of those moves is not at a steady speed.
    eased: bool,
}

/// The marks of each lane, kept until the action changes.
#[derive(Default)]
pub struct Marks {
    action: Option<Arc<Action>>,
    by_lane: HashMap<Lane, Rc<[Mark]>>,
}

impl Marks {
    pub fn of(&mut self, action: &Arc<Action>, lane: Lane) -> Rc<[Mark]> {
        if !self.action.as_ref().is_some_and(|known| Arc::ptr_eq(known, action)) {
            *self = Self { action: Some(Arc::clone(action)), by_lane: HashMap::new() };
        }
        Rc::clone(self.by_lane.entry(lane).or_insert_with(|| collect(action, lane).into()))
    }
}

impl Mark {
    /// Takes in another at the same moment.
    fn join(&mut self, other: &Self) {
        self.holds &= other.holds;
        self.blank &= other.blank;
        self.eased |= other.eased;
        self.tweens_until = self.tweens_until.into_iter().chain(other.tweens_until).reduce(f64::max);
    }
}

fn collect(action: &Action, lane: Lane) -> Vec<Mark> {
    let mut marks = if lane == Lane::Summary { summary(action) } else { one_for_each_key(action, lane) };
    marks.sort_by(|a, b| a.frame.total_cmp(&b.frame));
    marks.dedup_by(|later, kept| {
        let together = later.frame - kept.frame <= Track::SAME_FRAME;
        if together {
            kept.join(later);
        }
        together
    });
    marks
}

fn plain_mark(channel: Channel, key: &Key) -> Mark {
    let (holds, blank) = (!channel.tweens() || matches!(key.ease, Ease::Hold), matches!(key.value, Value::Image(None)));
    Mark { frame: key.at, holds, blank, tweens_until: None, eased: false }
}

fn one_for_each_key(action: &Action, lane: Lane) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (_, channel, track) in lane.tracks(action) {
        marks.extend(track.keys().iter().enumerate().map(|(index, key)| {
            let mark = plain_mark(channel, key);
            let tweens_until =
                track.keys().get(index + 1).filter(|next| !mark.holds && next.value != key.value).map(|next| next.at);
            Mark { tweens_until, eased: tweens_until.is_some() && key.ease != Ease::Linear, ..mark }
        }));
    }
    marks
}

/// Every key of an action is too many to sort after each edit, so those on whole frames are tallied by frame.
fn summary(action: &Action) -> Vec<Mark> {
    const KEYED: u8 = 1;
    const TWEENS: u8 = 2;
    const SHOWS: u8 = 4;
    let (mut tally, mut marks) = (vec![0; action.length as usize + 1], Vec::new());
    for (_, channel, track) in action.all_tracks() {
        for mark in track.keys().iter().map(|key| plain_mark(channel, key)) {
            let frame = mark.frame as u32;
            match tally.get_mut(frame as usize).filter(|_| f64::from(frame) == mark.frame) {
                Some(seen) => *seen |= KEYED | (u8::from(!mark.holds) * TWEENS) | (u8::from(!mark.blank) * SHOWS),
                None => marks.push(mark),
            }
        }
    }
    marks.extend((0_u32..).zip(tally).filter(|(_, seen)| *seen != 0).map(|(frame, seen)| Mark {
        frame: frame.into(),
        holds: seen & TWEENS == 0,
        blank: seen & SHOWS == 0,
        tweens_until: None,
        eased: false,
    }));
    marks
}

/// The frame of the mark nearest to `x`, if one is within reach.
pub fn at(marks: &[Mark], axis: &TimeAxis, x: f32) -> Option<f64> {
    let distance = |frame: &f64| (axis.x(*frame) - x).abs();
    let near = between(marks, axis.frame(x - REACH), axis.frame(x + REACH));
    near.iter().map(|mark| mark.frame).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn between(marks: &[Mark], first: f64, last: f64) -> &[Mark] {
    let marks = &marks[marks.partition_point(|mark| mark.frame < first)..];
    &marks[..marks.partition_point(|mark| mark.frame <= last)]
}

/// The marks that are in sight, each with whether one of its keys is selected.
pub fn in_sight(marks: &[Mark], action: &Action, lane: Lane, axis: &TimeAxis, selected: &KeySet) -> Vec<(Mark, bool)> {
    let (first, last) = (axis.frame(axis.span.min - RADIUS), axis.frame(axis.span.max + RADIUS));
    let mut found: Vec<_> = between(marks, first, last).iter().map(|mark| (*mark, false)).collect();
    let own = match lane {
        Lane::Summary => &selected[..],
        Lane::Subject(subject) => selected.of(subject),
        Lane::Channel(subject, channel) => {
            selected.between(KeyId::new(subject, channel, first), KeyId::new(subject, channel, last))
        }
    };
    // A frame is looked up among the marks once, however many of its keys are selected.
    let mut is_done = vec![false; if lane == Lane::Summary { last.min(action.length.into()) as usize + 1 } else { 0 }];
    for frame in own.iter().map(|key| key.frame()).filter(|frame| (first..=last).contains(frame)) {
        let whole = is_done.get_mut(frame as u32 as usize).filter(|_| f64::from(frame as u32) == frame);
        if whole.is_some_and(|is_done| std::mem::replace(is_done, true)) {
            continue;
        }
        let index = found.partition_point(|(mark, _)| mark.frame < frame - 2.0 * Track::SAME_FRAME);
        if let Some((_, is_selected)) = found.get_mut(index) {
            *is_selected = true;
        }
    }
    found
}

/// A line from each key that tweens to the next: grey at a steady speed, and coloured with an ease.
pub fn paint_tweens(painter: &Painter, y: f32, axis: &TimeAxis, marks: &[Mark]) {
    let mut runs: Vec<(f32, f32, bool)> = Vec::new();
    for mark in between(marks, f64::MIN, axis.frame(axis.span.max)) {
        let Some(end) = mark.tweens_until.map(|until| axis.x(until)).filter(|end| *end > axis.span.min) else {
            continue;
        };
        let start = axis.x(mark.frame).max(axis.span.min);
        match runs.last_mut() {
            Some((_, run_end, eased)) if *eased == mark.eased && start <= *run_end => *run_end = run_end.max(end),
            _ => runs.push((start, end, mark.eased)),
        }
    }
    for (start, end, eased) in runs {
        painter.hline(start..=end.min(axis.span.max), y, (2.0, if eased { color::TWEEN_EASED } else { color::TWEEN }));
    }
}

/// A diamond for a key that tweens, a square for one that holds, and a ring for a blank one.
pub fn paint(painter: &Painter, y: f32, axis: &TimeAxis, lane: Lane, marks: &[(Mark, bool)], hovered: Option<f64>) {
    let radius = if matches!(lane, Lane::Channel(..)) { RADIUS - 1.0 } else { RADIUS };
    let (mut last_painted, mut stamps) = ((f32::MIN, false), Stamps::new(painter));
    for &(mark, is_selected) in marks {
        let center = pos2(painter.round_to_pixel_center(axis.x(mark.frame)), y);
        if center.x - last_painted.0 < 3.0 && is_selected == last_painted.1 {
            continue;
        }
        last_painted = (center.x, is_selected);
        let fill = match (is_selected, hovered == Some(mark.frame)) {
            (true, _) => color::KEY_SELECTED,
            (false, true) => color::TEXT_STRONG,
            (false, false) if lane == Lane::EVENTS => color::EVENT,
            (false, false) => color::KEY,
        };
        stamps.add((mark.blank, mark.holds, fill), center, || {
            if mark.blank {
                CircleShape { center, radius: radius - 1.5, fill: color::PANEL, stroke: (1.5, fill).into() }.into()
            } else if mark.holds {
                Shape::rect_filled(Rect::from_center_size(center, Vec2::splat(2.0 * radius - 3.0)), 1.0, fill)
            } else {
                keys::diamond(center, radius, fill)
            }
        });
    }
    painter.add(stamps.into_shape());
}

/// The names of the events after each mark, as far as there is room.
pub fn paint_event_names(painter: &Painter, lane: Rect, axis: &TimeAxis, action: &Action, marks: &[(Mark, bool)]) {
    for (index, (mark, _)) in marks.iter().enumerate() {
        let next = marks.get(index + 1).map_or(lane.right(), |(next, _)| axis.x(next.frame));
        let room = lane.with_min_x(axis.x(mark.frame) + REACH + 1.0).with_max_x(next - REACH);
        if room.width() > REACH {
            let names: Vec<_> = events::at(action, mark.frame).iter().map(|event| event.name.as_str()).collect();
            let painter = painter.with_clip_rect(room);
            painter.text(room.left_center(), Align2::LEFT_CENTER, names.join(", "), theme::small_font(), color::EVENT);
        }
    }
}

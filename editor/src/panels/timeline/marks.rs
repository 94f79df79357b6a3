//! The diamonds on a lane. One stands for all the lane's keys at one moment.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};
use moorea_engine::unstable::{Action, Ease, Subject};

use super::axis::TimeAxis;
use crate::edit::keys::{KeyId, KeySet};
use crate::theme::color;

const RADIUS: f32 = 5.5;
/// How far from a diamond's middle a click still takes it.
pub const REACH: f32 = 7.0;

pub struct Mark {
    pub frame: f64,
    pub keys: Vec<KeyId>,
    /// The last frame to which one of these keys tweens, if one does.
    pub tweens_until: Option<f64>,
}

impl Mark {
    pub fn is_selected(&self, selected: &KeySet) -> bool {
        self.keys.iter().any(|key| selected.contains(key))
    }
}

/// The marks of all a subject's channels, in order of time.
pub fn collect(action: &Action, subject: Subject) -> Vec<Mark> {
    let mut keys = Vec::new();
    for (&channel, track) in action.tracks.get(&subject).iter().flat_map(|tracks| tracks.iter()) {
        for (index, key) in track.keys().iter().enumerate() {
            let next = track.keys().get(index + 1);
            let moving = next.filter(|next| channel.tweens() && key.ease != Ease::Hold && next.value != key.value);
            keys.push((KeyId::new(subject, channel, key.at), moving.map(|next| next.at)));
        }
    }
    keys.sort_by(|(a, _), (b, _)| a.frame().total_cmp(&b.frame()));
    let to_mark = |together: &[(KeyId, Option<f64>)]| {
        Some(Mark {
            frame: together.first()?.0.frame(),
            keys: together.iter().map(|(key, _)| *key).collect(),
            tweens_until: together.iter().filter_map(|(_, until)| *until).reduce(f64::max),
        })
    };
    keys.chunk_by(|(a, _), (b, _)| a.frame() == b.frame()).filter_map(to_mark).collect()
}

/// The mark nearest to `x`, if one is within reach.
pub fn at<'a>(marks: &'a [Mark], axis: &TimeAxis, x: f32) -> Option<&'a Mark> {
    let distance = |mark: &Mark| (axis.x(mark.frame) - x).abs();
    marks.iter().filter(|mark| distance(mark) <= REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub fn paint(painter: &Painter, lane: Rect, axis: &TimeAxis, marks: &[Mark], selected: &KeySet, hovered: Option<f64>) {
    let y = lane.center().y;
    for (mark, until) in marks.iter().filter_map(|mark| Some((mark, mark.tweens_until?))) {
        painter.hline(axis.x(mark.frame)..=axis.x(until), y, (2.0, color::TWEEN));
    }
    for mark in marks.iter().filter(|mark| lane.x_range().expand(RADIUS).contains(axis.x(mark.frame))) {
        let fill = match (mark.is_selected(selected), hovered == Some(mark.frame)) {
            (true, _) => color::KEY_SELECTED,
            (false, true) => color::TEXT_STRONG,
            (false, false) => color::KEY,
        };
        painter.add(diamond(pos2(painter.round_to_pixel_center(axis.x(mark.frame)), y), fill));
    }
}

fn diamond(center: Pos2, fill: Color32) -> Shape {
    let corners = [vec2(0.0, -RADIUS), vec2(RADIUS, 0.0), vec2(0.0, RADIUS), vec2(-RADIUS, 0.0)];
    Shape::convex_polygon(corners.map(|corner| center + corner).to_vec(), fill, Stroke::new(1.0, color::PANEL))
}

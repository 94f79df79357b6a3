//! One channel as a line on the graph.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, pos2};
use moorea_engine::unstable::{Channel, Ease, Key, Subject, Track};

use crate::edit::keys::KeyId;
use crate::panels::time::TimeAxis;
use crate::panels::time::names;
use crate::theme::{self, color};
use crate::widgets;

/// Names a curve.
pub type CurveId = (Subject, Channel);

/// Maps one curve's numbers to heights on the screen and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    zero_y: f64,
    points_per_unit: f64,
}

impl Scale {
    /// Puts the lowest value of a track, overshoots included, at the bottom of `band` and the highest at its top.
    pub fn fitted(track: &Track, channel: Channel, band: Rangef) -> Self {
        let (mut low, mut high) = range(track);
        if high - low < 1e-9 {
            let room = if matches!(channel, Channel::ScaleX | Channel::ScaleY | Channel::Weight) { 1.0 } else { 50.0 };
            (low, high) = (low - room, high + room);
        }
        // The stage's y points down, and a ball that falls should fall on the graph too.
        let (bottom, top) = if matches!(channel, Channel::Y | Channel::OriginY) { (high, low) } else { (low, high) };
        let points_per_unit = f64::from(band.span().max(1.0)) / (top - bottom);
        Self { zero_y: f64::from(band.max) + bottom * points_per_unit, points_per_unit }
    }

    pub fn y(self, number: f64) -> f32 {
        (self.zero_y - number * self.points_per_unit) as f32
    }

    pub fn number(self, y: f32) -> f64 {
        (self.zero_y - f64::from(y)) / self.points_per_unit
    }

    /// The smallest round number that is at least `points` high, and how many decimals it has.
    pub fn step(self, points: f64) -> (f64, usize) {
        let least = points / self.points_per_unit.abs();
        let power = 10f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power);
        (step, (-step.log10()).ceil().max(0.0) as usize)
    }
}

/// The lowest and highest number that a track passes through.
pub fn range(track: &Track) -> (f64, f64) {
    let eased = track.keys().windows(2).filter(|pair| !matches!(pair[0].ease, Ease::Hold | Ease::Linear));
    let between =
        eased.flat_map(|pair| (1..16).filter_map(|step| number_between(&pair[0], &pair[1], f64::from(step) / 16.0)));
    let numbers = track.keys().iter().filter_map(|key| key.value.number()).chain(between);
    numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

fn number_between(key: &Key, next: &Key, share: f64) -> Option<f64> {
    key.value.toward(&next.value, key.ease.progress(share)).number()
}

pub fn tint(channel: Channel) -> Color32 {
    let index = Channel::NUMBERS.iter().position(|each| *each == channel).unwrap_or(0);
    color::CURVES.get(index).copied().unwrap_or(color::TEXT)
}

#[derive(Clone)]
pub struct Curve {
    pub id: CurveId,
    pub track: Track,
    pub scale: Scale,
    pub axis: TimeAxis,
}

impl Curve {
    pub fn key_id(&self, key: &Key) -> KeyId {
        KeyId::new(self.id.0, self.id.1, key.at)
    }

    pub fn point(&self, key: &Key) -> Pos2 {
        pos2(self.axis.x(key.at), self.scale.y(key.value.number().unwrap_or_default()))
    }

    /// The keys that are in sight, and one more on each side.
    pub fn keys_in_sight(&self) -> &[Key] {
        let keys = self.track.keys();
        let passed = |x| self.track.keys_until(self.axis.frame(x)).len();
        keys.get(passed(self.axis.span.min).saturating_sub(1)..(passed(self.axis.span.max) + 1).min(keys.len()))
            .unwrap_or_default()
    }

    /// How far the line is above or below a point.
    pub fn distance(&self, point: Pos2) -> Option<f32> {
        let y = |x: f32| self.track.number(self.axis.frame(x)).map(|number| self.scale.y(number));
        // A steep line passes through every height between its two sides.
        let (left, right) = (y(point.x - 3.0)?, y(point.x + 3.0)?);
        Some((point.y - point.y.clamp(left.min(right), left.max(right))).abs())
    }

    pub fn paint(&self, painter: &Painter, width: f32) {
        let keys = self.keys_in_sight();
        let mut points = Vec::new();
        for pair in keys.windows(2) {
            let (from, to) = (self.point(&pair[0]), self.point(&pair[1]));
            points.push(from);
            match pair[0].ease {
                Ease::Linear => {}
                Ease::Hold => points.push(pos2(to.x, from.y)),
                _ => {
                    let steps = ((to.x - from.x) / 3.0).clamp(1.0, 400.0) as u16;
                    let shares = (1..steps).map(|step| f32::from(step) / f32::from(steps));
                    points.extend(shares.map(|share| {
                        let progress = pair[0].ease.progress(share.into()) as f32;
                        pos2(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * progress)
                    }));
                }
            }
        }
        let Some(last) = keys.last().map(|key| self.point(key)) else { return };
        points.push(last);
        painter.hline(last.x..=self.axis.span.max.max(last.x), last.y, (1.0, tint(self.id.1).gamma_multiply(0.35)));
        painter.line(points, (width, tint(self.id.1)));
    }

    /// Level lines across `area`, numbered in this curve's units at the right.
    pub fn paint_scale(&self, painter: &Painter, area: Rect) {
        let (step, decimals) = self.scale.step(26.0);
        let (factor, unit) = names::unit(self.id.1);
        let ends = [area.top(), area.bottom()].map(|y| self.scale.number(y) / step);
        for line in (ends[0].min(ends[1]).ceil() as i64..=ends[0].max(ends[1]).floor() as i64).take(200) {
            let number = line as f64 * step;
            let y = painter.round_to_pixel_center(self.scale.y(number));
            painter.hline(area.x_range(), y, (1.0, color::ROW_HOVER));
            let anchor = pos2(area.right() - 6.0, y);
            painter.text(
                anchor,
                Align2::RIGHT_CENTER,
                widgets::format_number(number * factor, decimals) + unit,
                theme::small_font(),
                tint(self.id.1),
            );
        }
    }
}

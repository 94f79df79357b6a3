//! The two handles that shape the curve between a key and the next.

use eframe::egui::{Modifiers, Pos2, Vec2, vec2};
use moorea_engine::unstable::{Curve as Family, Ease, Key};

use super::curve::Curve;
use crate::edit::eases;
use crate::edit::keys::{KeyId, KeySet};

/// With more selected keys than this, handles would only hide the curves.
const MOST_KEYS: usize = 40;
/// Two handles whose directions differ by less, in radians, are one straight line.
const IN_LINE: f32 = 0.05;

/// One control point of a tween, as it is on the screen.
#[derive(Clone, Copy)]
pub struct Handle {
    /// The key that starts the tween, and so holds its ease.
    pub tween: KeyId,
    /// The key that the handle sticks out from.
    pub key: KeyId,
    controls: [f64; 4],
    start: Pos2,
    end: Pos2,
}

impl Handle {
    pub fn is_outgoing(&self) -> bool {
        self.key == self.tween
    }

    pub fn anchor(&self) -> Pos2 {
        if self.is_outgoing() { self.start } else { self.end }
    }

    pub fn position(&self) -> Pos2 {
        let [x1, y1, x2, y2] = self.controls.map(|control| control as f32);
        self.start + (self.end - self.start) * if self.is_outgoing() { vec2(x1, y1) } else { vec2(x2, y2) }
    }

    fn arm(&self) -> Vec2 {
        self.position() - self.anchor()
    }

    /// The tween's ease with this handle at `position`, kept between its two keys in time.
    fn moved_to(&self, position: Pos2) -> Ease {
        let share = (position - self.start) / (self.end - self.start);
        let tidy = |share: f32| (f64::from(share).clamp(-1e3, 1e3) * 1e3).round() / 1e3;
        let (x, y) = (tidy(share.x).clamp(0.0, 1.0), tidy(share.y));
        let [x1, y1, x2, y2] = self.controls;
        Ease::Bezier(if self.is_outgoing() { [x, y, x2, y2] } else { [x1, y1, x, y] })
    }
}

/// Fitting takes too long to do on every frame, so the last few fits are kept.
#[derive(Default)]
pub struct Fits(Vec<(Ease, [f64; 4])>);

impl Fits {
    fn controls(&mut self, ease: &Ease) -> [f64; 4] {
        if let Some((_, controls)) = self.0.iter().find(|(known, _)| known == ease) {
            return *controls;
        }
        if self.0.len() > 4 * MOST_KEYS {
            self.0.clear();
        }
        let controls = eases::as_bezier(ease);
        self.0.push((ease.clone(), controls));
        controls
    }

    /// Both handles of every tween that starts or ends on a selected key.
    pub fn handles(&mut self, curves: &[Curve], selected: &KeySet) -> Vec<Handle> {
        let mut handles = Vec::new();
        for curve in curves.iter().filter(|_| selected.len() <= MOST_KEYS) {
            for pair in curve.keys_in_sight().windows(2) {
                let ids = [curve.key_id(&pair[0]), curve.key_id(&pair[1])];
                let (start, end) = (curve.point(&pair[0]), curve.point(&pair[1]));
                // An ease is a share of the way from one value to the next, so a level stretch has no shape.
                if ids.iter().any(|id| selected.contains(id)) && has_handles(&pair[0]) && (end.y - start.y).abs() > 0.01
                {
                    let controls = self.controls(&pair[0].ease);
                    handles.extend(ids.map(|key| Handle { tween: ids[0], key, controls, start, end }));
                }
            }
        }
        handles
    }
}

/// One Bézier cannot stand for a bounce or a swing.
fn has_handles(key: &Key) -> bool {
    !matches!(key.ease, Ease::Hold | Ease::Named(Family::Bounce | Family::Elastic, _))
}

/// A handle in the hand, and the one across its key if the two were in line.
pub struct HandleDrag {
    handle: Handle,
    opposite: Option<Handle>,
    /// From the pointer to the handle.
    grip: Vec2,
}

impl HandleDrag {
    pub fn new(handle: Handle, all: &[Handle], pressed: Pos2) -> Self {
        let in_line = |other: &&Handle| (other.arm().normalized() + handle.arm().normalized()).length() < IN_LINE;
        let opposite = all.iter().filter(|other| other.key == handle.key && other.tween != handle.tween).find(in_line);
        Self { handle, opposite: opposite.copied(), grip: handle.position() - pressed }
    }

    /// The new eases, by the keys that hold them. Shift keeps the handle level, and Alt leaves the opposite one be.
    pub fn eases(&self, pointer: Pos2, modifiers: Modifiers) -> Vec<(KeyId, Ease)> {
        let anchor = self.handle.anchor();
        let mut arm = pointer + self.grip - anchor;
        if modifiers.shift {
            arm.y = 0.0;
        }
        let mut eases = vec![(self.handle.tween, self.handle.moved_to(anchor + arm))];
        let points_its_way = if self.handle.is_outgoing() { arm.x > 1.0 } else { arm.x < -1.0 };
        if let Some(opposite) = self.opposite.filter(|_| !modifiers.alt && points_its_way) {
            let reach = arm.x.abs().min(self.handle.end.x - self.handle.start.x);
            let turned = vec2(opposite.arm().x, -arm.y * opposite.arm().x.abs() / reach);
            eases.push((opposite.tween, opposite.moved_to(anchor + turned)));
        }
        eases
    }
}

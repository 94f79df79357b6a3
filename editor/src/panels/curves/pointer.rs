//! Clicks and drags on the graph.

use eframe::egui::{Painter, PointerButton, Pos2, Rect, Response};

use super::curve::{Curve, CurveId};
use super::handles::{Handle, HandleDrag};
use crate::edit::eases;
use crate::edit::keys::{self, KeyId, KeySet};
use crate::panels::time::TimeAxis;
use crate::panels::time::keys::{self as picking, REACH};
use crate::state::Editor;
use crate::widgets::paint_selection_box;

/// A drag that stays this close to level, in points, changes no value.
const LEVEL: f32 = 3.0;

/// What the pointer is on.
#[derive(Clone, Copy)]
pub enum Hit {
    Key(KeyId),
    Handle(Handle),
    Line(CurveId),
}

impl Hit {
    /// Of things that lie on each other, that of the last curve wins, as it is drawn on top.
    pub fn at(position: Pos2, curves: &[Curve], handles: &[Handle]) -> Option<Self> {
        let nearest = |found: Vec<(f32, Self)>| {
            found.into_iter().rev().filter(|(distance, _)| *distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut points: Vec<_> =
            handles.iter().map(|each| (each.position().distance(position), Self::Handle(*each))).collect();
        for curve in curves {
            let keys = curve.keys_in_sight().iter();
            points.extend(keys.map(|key| (curve.point(key).distance(position), Self::Key(curve.key_id(key)))));
        }
        let lines =
            || curves.iter().filter_map(|curve| Some((curve.distance(position)?, Self::Line(curve.id)))).collect();
        nearest(points).or_else(|| nearest(lines())).map(|(_, hit)| hit)
    }

    pub fn curve(self) -> CurveId {
        match self {
            Self::Key(key) | Self::Handle(Handle { key, .. }) => (key.subject, key.channel),
            Self::Line(curve) => curve,
        }
    }
}

/// A drag in progress. The keys are those selected before it.
pub enum Drag {
    Keys { keys: KeySet, grabbed_frame: f64, pressed: Pos2 },
    Handle(Box<HandleDrag>),
    Box { keys: KeySet, grabbed_frame: f64, pressed: Pos2 },
}

/// Answers clicks, and starts a drag.
pub fn respond(
    editor: &mut Editor,
    response: &Response,
    axis: &TimeAxis,
    handles: &[Handle],
    hit: Option<Hit>,
    pressed: Pos2,
) -> Option<Drag> {
    let adding = picking::adds(response.ctx.input(|input| input.modifiers));
    let starts_drag = response.drag_started_by(PointerButton::Primary);
    let (selected, grabbed_frame) = (&mut editor.selection.keys, axis.frame(pressed.x));
    match hit {
        Some(Hit::Handle(handle)) => {
            return starts_drag.then(|| Drag::Handle(Box::new(HandleDrag::new(handle, handles, pressed))));
        }
        Some(Hit::Key(key)) => {
            if response.clicked() || ((starts_drag || response.secondary_clicked()) && !selected.contains(&key)) {
                picking::click(selected, [key].into(), adding);
            }
            return starts_drag.then(|| Drag::Keys { keys: selected.clone(), grabbed_frame, pressed });
        }
        _ if starts_drag => {
            return Some(Drag::Box {
                keys: if adding { selected.clone() } else { KeySet::new() },
                grabbed_frame,
                pressed,
            });
        }
        Some(Hit::Line((subject, channel))) if response.double_clicked() => {
            let frame = axis.nearest_frame(pressed.x);
            editor.move_keys("Add key", |document, action, _| {
                keys::add(document, action, subject, channel, frame).into_iter().collect()
            });
        }
        // The key before a stretch holds its ease, so that is what a click on the stretch selects.
        Some(Hit::Line((subject, channel))) if response.clicked() || response.secondary_clicked() => {
            let key = editor.action()?.track(subject, channel)?.keys_until(grabbed_frame).last()?;
            let key = KeyId::new(subject, channel, key.at);
            picking::click(&mut editor.selection.keys, [key].into(), adding);
        }
        None if response.clicked() && !adding => selected.clear(),
        _ => {}
    }
    None
}

impl Drag {
    /// Follows the pointer, and gives itself back while the drag goes on.
    pub fn update(self, editor: &mut Editor, axis: &TimeAxis, curves: &[Curve], painter: &Painter) -> Option<Self> {
        let (position, held) = picking::drag_position(painter.ctx())?;
        let (modifiers, action) = (painter.ctx().input(|input| input.modifiers), editor.action()?.id);
        match &self {
            Self::Keys { keys, grabbed_frame, pressed } => {
                let moved = position - *pressed;
                let sideways = moved.x.abs() > moved.y.abs();
                let frames = if modifiers.shift && !sideways { 0.0 } else { axis.frame(position.x) - grabbed_frame };
                let rise = if (modifiers.shift && sideways) || moved.y.abs() <= LEVEL { 0.0 } else { moved.y };
                editor.drag_keys("Move keys", |document| {
                    keys::change_numbers(document, action, keys, |key, number| raised(curves, key, number, rise));
                    keys::shift(document, action, keys, frames.round() as i64)
                })?;
            }
            Self::Handle(drag) => editor.drag("Shape curve", |document| {
                for (key, ease) in drag.eases(position, modifiers) {
                    eases::set(document, action, &[key].into(), &ease);
                }
            })?,
            Self::Box { keys, grabbed_frame, pressed } => {
                editor.hold_gesture().then_some(())?;
                let area = Rect::from_two_pos(Pos2::new(axis.x(*grabbed_frame), pressed.y), position);
                let mut selected = keys.to_vec();
                for curve in curves {
                    let inside = curve.track.keys().iter().filter(|key| area.contains(curve.point(key)));
                    selected.extend(inside.map(|key| curve.key_id(key)));
                }
                editor.selection.keys = selected.into_iter().collect();
                paint_selection_box(painter, area);
            }
        }
        held.then_some(self)
    }
}

/// A key's number after it has been dragged `points` down its curve's scale, in round steps.
fn raised(curves: &[Curve], key: KeyId, number: f64, points: f32) -> f64 {
    let curve = curves.iter().find(|curve| curve.id == (key.subject, key.channel));
    let Some(scale) = curve.filter(|_| points != 0.0).map(|curve| curve.scale) else { return number };
    let unit = 10f64.powi(scale.step(0.5).1 as i32);
    ((number + scale.number(points) - scale.number(0.0)) * unit).round() / unit
}

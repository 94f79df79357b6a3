//! Clicks and drags among the lanes.

use std::sync::Arc;

use eframe::egui::{Context, Painter, PointerButton, Pos2, Rect, Response, pos2};
use moorea_engine::unstable::{Action, Channel, Subject};

use super::Sheet;
use super::lanes::{self, Lane};
use super::marks::{self, Marks};
use crate::command::Command;
use crate::edit::keys::{self, KeySet};
use crate::edit::timing;
use crate::panels::time::keys as picking;
use crate::state::{Editor, Notice};
use crate::widgets::paint_selection_box;

/// A drag in progress. Each holds the selected keys as they were before it.
pub enum Drag {
    Move {
        keys: KeySet,
        grabbed_frame: f64,
        copies: bool,
    },
    /// One end of the selection's `extent` follows the pointer.
    Stretch {
        keys: KeySet,
        grabbed_frame: f64,
        extent: (f64, f64),
        moves_end: bool,
    },
    /// `corner` is a frame and a place among the rows, so that it stays put while they scroll.
    Box {
        keys: KeySet,
        corner: (f64, f32),
        adding: bool,
    },
}

impl Drag {
    /// Follows the pointer, and gives itself back while the drag goes on.
    pub fn update(self, editor: &mut Editor, sheet: &Sheet, painter: &Painter) -> Option<Self> {
        let (pointer, held) = picking::drag_position(painter.ctx())?;
        let action = editor.action()?.id;
        let frames_from = |grabbed: f64| (sheet.axis.frame(pointer.x) - grabbed).round();
        match &self {
            Self::Move { keys, grabbed_frame, copies } => {
                let frames = frames_from(*grabbed_frame) as i64;
                match copies {
                    true => {
                        editor.drag_keys("Duplicate keys", |document| keys::duplicate(document, action, keys, frames))
                    }
                    false => editor.drag_keys("Move keys", |document| keys::shift(document, action, keys, frames)),
                }?;
            }
            Self::Stretch { keys, grabbed_frame, extent: (first, last), moves_end } => {
                let frames = frames_from(*grabbed_frame);
                let (first, last) = match moves_end {
                    true => (*first, (last + frames).max(first + 1.0)),
                    false => ((first + frames).min(last - 1.0), *last),
                };
                editor.drag_keys("Stretch keys", |document| timing::stretch(document, action, keys, first, last))?;
                let between = |keys: &KeySet| keys.iter().filter(|key| key.frame().fract() != 0.0).count();
                if between(&editor.selection.keys) > between(keys) {
                    let text = "Some keys are now between frames, so that none is lost. Keys › Snap keys to frames rounds them.";
                    editor.notice = Some(Notice::Done(text.to_owned()));
                }
            }
            Self::Box { keys, corner, adding } => {
                editor.hold_gesture().then_some(())?;
                let boxed = select_in_box(editor, sheet, *corner, pointer, keys);
                let corner = pos2(sheet.axis.x(corner.0), sheet.y(corner.1));
                paint_selection_box(painter, Rect::from_two_pos(corner, pointer));
                // Selecting layers may change the rows, so it waits for the end.
                if !held {
                    picking::select_layers(editor, boxed, *adding);
                }
            }
        }
        held.then_some(self)
    }
}

/// Selects the keys in a box besides those `kept`, and returns the subjects of their rows.
fn select_in_box(editor: &mut Editor, sheet: &Sheet, corner: (f64, f32), pointer: Pos2, kept: &KeySet) -> Vec<Subject> {
    let Some(action) = editor.action() else { return Vec::new() };
    let (frame, place) = (sheet.axis.frame(pointer.x), sheet.place(pointer.y));
    // The summary stands for every row, so it counts only for a box that starts on it.
    let top = if corner.1 < 1.0 { 0 } else { (place.min(corner.1) as usize).max(1) };
    let (mut keys, mut subjects) = (kept.to_vec(), Vec::new());
    for lane in sheet.lanes.iter().take(place.max(corner.1) as usize + 1).skip(top) {
        let found = lane.keys_between(action, frame.min(corner.0), frame.max(corner.0));
        subjects.extend(lane.subject().filter(|_| !found.is_empty()));
        keys.extend(found);
    }
    editor.selection.keys = keys.into_iter().collect();
    subjects
}

/// What the pointer is on.
#[derive(Clone, Copy)]
pub struct Hit {
    pub lane: Lane,
    /// The frame of a mark.
    pub mark: Option<f64>,
}

impl Hit {
    pub fn at(position: Pos2, sheet: &Sheet, marks: &mut Marks, action: &Arc<Action>) -> Option<Self> {
        let lane = *sheet.lanes.get(sheet.place(position.y) as usize)?;
        Some(Self { lane, mark: marks::at(&marks.of(action, lane), &sheet.axis, position.x) })
    }
}

/// Answers clicks, and starts a drag.
#[derive(Default)]
pub struct Pointer {
    /// The last mark clicked, from which Shift selects a run.
    anchor: Option<(Lane, f64)>,
}

impl Pointer {
    pub fn respond(
        &mut self,
        editor: &mut Editor,
        sheet: &Sheet,
        response: &Response,
        hit: Option<Hit>,
        pressed: Pos2,
    ) -> Option<Drag> {
        let modifiers = response.ctx.input(|input| input.modifiers);
        let adding = picking::adds(modifiers);
        let mark = hit.and_then(|hit| Some((hit.lane, hit.mark?)));
        if response.drag_started_by(PointerButton::Primary) {
            let grabbed_frame = sheet.axis.frame(pressed.x);
            let Some((lane, frame)) = mark else {
                let keys = if adding { editor.selection.keys.clone() } else { KeySet::new() };
                return Some(Drag::Box { keys, corner: (grabbed_frame, sheet.place(pressed.y)), adding });
            };
            self.select_unless_selected(editor, &response.ctx, lane, frame);
            return Some(Drag::Move { keys: editor.selection.keys.clone(), grabbed_frame, copies: modifiers.alt });
        }
        let frame = sheet.axis.nearest_frame(pressed.x);
        match mark {
            Some((lane, frame)) if response.secondary_clicked() => {
                self.select_unless_selected(editor, &response.ctx, lane, frame)
            }
            Some((lane, frame)) if response.clicked() => {
                // Two quick clicks on different marks are not a double click.
                if response.double_clicked() && self.anchor == mark && !adding {
                    editor.playback.seek(frame.round() as u32);
                }
                self.select(editor, &response.ctx, lane, frame);
            }
            None if (response.clicked() || response.secondary_clicked()) && !adding => {
                let again = editor.playback.frame() == frame && self.anchor.take().is_none();
                editor.selection.keys.clear();
                picking::select_layers(editor, hit.and_then(|hit| hit.lane.subject()), false);
                editor.playback.seek(frame);
                if let Some(hit) = hit.filter(|_| again && response.double_clicked()) {
                    add_key(editor, hit.lane, frame);
                }
            }
            _ => {}
        }
        None
    }

    fn select_unless_selected(&mut self, editor: &mut Editor, ctx: &Context, lane: Lane, frame: f64) {
        let keys = editor.action().map(|action| lane.keys_between(action, frame, frame)).unwrap_or_default();
        // On the summary a drag must take the whole pose, though a part of it is selected.
        let is_selected = match lane {
            Lane::Summary => keys.is_subset(&editor.selection.keys),
            _ => !keys.is_disjoint(&editor.selection.keys),
        };
        if !is_selected {
            self.select(editor, ctx, lane, frame);
        }
    }

    /// Selects a mark. Ctrl adds or removes it, and Shift adds the run from the mark before on the same lane.
    fn select(&mut self, editor: &mut Editor, ctx: &Context, lane: Lane, frame: f64) {
        let modifiers = ctx.input(|input| input.modifiers);
        let anchor =
            self.anchor.replace((lane, frame)).filter(|_| modifiers.shift && !editor.selection.keys.is_empty());
        let from = anchor.filter(|(anchored, _)| *anchored == lane).map_or(frame, |(_, from)| from);
        let Some(keys) = editor.action().map(|action| lane.keys_between(action, from.min(frame), from.max(frame)))
        else {
            return;
        };
        picking::click(&mut editor.selection.keys, keys, picking::adds(modifiers));
        picking::select_layers(editor, lane.subject(), picking::adds(modifiers));
    }
}

/// Keys a lane as it stands at the playhead, which is at `frame`.
fn add_key(editor: &mut Editor, lane: Lane, frame: u32) {
    let Some(action) = editor.action() else { return };
    let tracks: Vec<(Subject, Channel)> = match lane {
        Lane::EVENTS => return editor.request(Command::AddEvent),
        Lane::ORDER => return editor.request(Command::KeyDrawOrder),
        Lane::Subject(Subject::Layer(_)) => return editor.request(Command::KeySelection),
        Lane::Subject(subject) => lanes::channels(editor.document().root(), action, subject)
            .into_iter()
            .map(|channel| (subject, channel))
            .collect(),
        Lane::Channel(subject, channel) => vec![(subject, channel)],
        Lane::Summary => action
            .all_tracks()
            .map(|(subject, channel, _)| (subject, channel))
            .filter(|(_, channel)| channel.tweens())
            .collect(),
    };
    editor.move_keys("Add keys", |document, action, _| {
        tracks
            .into_iter()
            .filter_map(|(subject, channel)| keys::add(document, action, subject, channel, frame))
            .collect()
    });
}

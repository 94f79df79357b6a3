//! What the user does, with the mouse and the keyboard. Each step checks that the editor did its work.

use std::error::Error;
use std::mem::take;
use std::ops::RangeInclusive;

use eframe::egui::{Pos2, pos2, vec2};
use glam::DVec2;
use moorea::command::Command;
use moorea::edit::keys;

use crate::Outcome;
use crate::window::{Window, check};

const LANE_HEIGHT: f32 = 20.0;
/// How many times the pointer moves in one scrub or drag.
const MOVES: u16 = 120;

impl Window {
    /// Drags the playhead through the action, to another frame with each move. Gives each frame's milliseconds.
    pub fn scrub(&mut self) -> Outcome<Vec<f64>> {
        let (ruler, end) = (self.find("Ruler")?, self.find("End of the action")?.center().x);
        let start = ruler.left() + 22.0;
        let at = |step: u16| pos2(start + (end - start) * f32::from(step) / f32::from(MOVES), ruler.top() + 6.0);
        self.frame_ms.clear();
        self.press(at(0));
        for step in 1..=MOVES {
            let before = self.picture()?;
            self.move_to(at(step));
            check(self.picture()? != before, "scrubbing left the picture as it was")?;
        }
        self.release(at(MOVES));
        Ok(take(&mut self.frame_ms))
    }

    /// The corners of every picture at the playhead. Posing them here spares the next frame, so it is charged.
    fn picture(&mut self) -> Outcome<Vec<DVec2>> {
        let scene = self.charge_last_frame(|window| Ok::<_, Box<dyn Error>>(window.editor()?.scene()?))?;
        Ok(scene.draw_list().parts().flat_map(|part| part.points()).collect())
    }

    /// Draws a box over some rows, from past the end of the action back until it holds `count` keys.
    pub fn select_keys(&mut self, rows: RangeInclusive<u8>, count: usize) -> Outcome {
        let start = pos2(self.find("End of the action")?.center().x + 60.0, self.row_y(*rows.start())?);
        let mut corner = pos2(start.x - 30.0, self.row_y(*rows.end())?);
        self.press(start);
        self.move_to(corner);
        while self.editor()?.selection.keys.len() < count {
            check(corner.x > 0.0, "the rows have too few keys")?;
            corner.x -= 2.0;
            self.move_to(corner);
        }
        self.release(corner);
        check(self.editor()?.selection.keys.len() >= count, "the box did not select the keys")
    }

    pub fn select_all_keys(&mut self) -> Outcome {
        let lanes = self.lanes()?;
        self.move_to(lanes.center());
        self.command(Command::SelectAll)?;
        let editor = self.editor()?;
        check(editor.action().is_some_and(|action| keys::all(action) == editor.selection.keys), "keys were left out")
    }

    /// Drags the selected keys by a mark on a row, to another frame with each move, and lets go.
    pub fn drag_keys(&mut self, row: u8) -> Outcome<Vec<f64>> {
        let (grabbed, points_a_frame) = self.selected_mark(row)?;
        let (count, steps) = (self.editor()?.selection.keys.len(), self.editor()?.history().steps_done());
        // Keys at the start can only go right. Either way it is to and fro, so that the view does not scroll.
        let way = if self.editor()?.selection.keys.iter().any(|key| key.frame() < 50.0) { 1.0 } else { -1.0 };
        let at = |step: u16| grabbed + vec2(way * points_a_frame.max(8.0) * f32::from(1 + step % 5), 0.0);
        self.frame_ms.clear();
        self.press(grabbed);
        for step in 0..MOVES {
            let before = self.editor()?.document().clone();
            self.move_to(at(step));
            check(*self.editor()?.document() != before, "a move left the keys where they were")?;
            // The document was shared, so that the frame did not pay for freeing it.
            self.charge_last_frame(|_| drop(before));
        }
        self.release(at(MOVES - 1));
        self.frame();
        let (history, selected) = (self.editor()?.history(), self.editor()?.selection.keys.len());
        check(history.steps_done() == steps + 1 && history.undo_name() == Some("Move keys"), "no step was made")?;
        check(selected == count, "the drag took other keys")?;
        Ok(take(&mut self.frame_ms))
    }

    /// Undoes and redoes the last step in turn, and leaves it undone. Each takes a frame, and one more to show.
    pub fn undo_and_redo(&mut self) -> Outcome<Vec<f64>> {
        self.frame_ms.clear();
        for command in [Command::Undo, Command::Redo].into_iter().cycle().take(21) {
            let before = self.editor()?.document().clone();
            self.command(command)?;
            self.frame();
            check(*self.editor()?.document() != before, "nothing was undone or redone")?;
        }
        Ok(take(&mut self.frame_ms))
    }

    /// Clicks about the timeline until exactly one key is selected, and moves it a frame later.
    pub fn move_one_key(&mut self, random: &mut fastrand::Rng) -> Outcome {
        let lanes = self.lanes()?;
        for _ in 0..100 {
            let share = vec2(0.05 + 0.7 * random.f32(), 0.3 + 0.6 * random.f32());
            self.press(lanes.lerp_inside(share));
            self.release(lanes.lerp_inside(share));
            if self.editor()?.selection.keys.len() == 1 {
                // A key that came in the frame after a click would wait for the next.
                self.frame();
                return self.command(Command::KeysLater);
            }
        }
        Err("no click selected a single key".into())
    }

    fn row_y(&mut self, row: u8) -> Outcome<f32> {
        Ok(self.lanes()?.top() + (f32::from(row) + 0.5) * LANE_HEIGHT)
    }

    /// Where a selected key is on a row, which is the summary or the first selected layer's, and a frame's width.
    fn selected_mark(&mut self, row: u8) -> Outcome<(Pos2, f32)> {
        let (zero, end) = (self.lanes()?.left() + 22.0, self.find("End of the action")?.center().x);
        let editor = self.editor()?;
        let points_a_frame = (end - zero) / editor.action().ok_or("there is no action")?.length as f32;
        let layer = editor.selection.layers().first().filter(|_| row > 0);
        let mut own = editor.selection.keys.iter().filter(|key| layer.is_none_or(|it| key.subject == (*it).into()));
        let frame = own.next().ok_or("no key is selected")?.frame() as f32;
        Ok((pos2(zero + frame * points_a_frame, self.row_y(row)?), points_a_frame))
    }
}

//! The tool that tries buttons as a visitor would. It changes nothing, and follows no link.

use std::rc::Rc;

use eframe::egui::{CursorIcon, Painter, Pos2, Response, Ui};
use moorea_engine::unstable::{ButtonState, Layer};

use super::Author;
use crate::command::Command;
use crate::panels::viewport::{Camera, notes};
use crate::state::{Editor, Notice, Scene};
use crate::theme::size;
use crate::widgets;

#[derive(Default)]
pub struct TryButtonsTool {
    /// The node of the button under the pointer.
    hovered: Option<usize>,
    /// That of the button on which the pointer went down.
    held: Option<usize>,
    playing: Option<PlayingState>,
}

struct PlayingState {
    state: ButtonState,
    started_secs: f64,
    frame: f64,
}

impl Author for TryButtonsTool {
    fn hint(&self) -> &'static str {
        "Point at a button and press it to see its states. Its link is shown, and not followed."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        Command::TryButtonsTool.labelled_button(ui, editor);
        Command::PlaySequence.labelled_button(ui, editor);
        ui.add_space(size::GAP);
        let none = "There is no button yet: select some art and choose Make button";
        widgets::side_note(ui, if editor.has_buttons() { "Point at a button, and press it" } else { none });
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let Ok(scene) = editor.posed_scene() else { return *self = Self::default() };
        let (pointer, now_secs) = ui.input(|input| (input.pointer.clone(), input.time));
        // The main action's pose answers, so a state that moves its art cannot flicker.
        let button_at = |point: Pos2| scene.pose().button_at(scene.rig(), camera.to_document(point));
        self.hovered = pointer.latest_pos().filter(|_| stage.contains_pointer()).and_then(button_at);
        if pointer.primary_pressed() {
            self.held = self.hovered;
        }
        let is_pressed = self.held.is_some() && self.held == self.hovered;
        if !pointer.primary_down()
            && let Some(layer) = self.held.take().filter(|_| is_pressed).and_then(|node| layer_of(&scene, node))
        {
            editor.notice = Some(Notice::Done(format!("Clicked {}", describe(layer))));
            ui.request_repaint();
        }
        if self.hovered.is_some() {
            ui.set_cursor_icon(CursorIcon::PointingHand);
        }
        let button = self.hovered.and_then(|node| scene.rig().buttons().into_iter().find(|it| it.node == node));
        let state = button.and_then(|it| it.pressed.filter(|_| is_pressed && pointer.primary_down()).or(it.hover));
        if self.play(&scene, state, now_secs) == Some(true) {
            ui.request_repaint();
        }
    }

    fn scene(&self, editor: &Editor) -> Option<Rc<Scene>> {
        let playing = self.playing.as_ref()?;
        Some(Rc::new(editor.posed_scene().ok()?.with_state(&playing.state, playing.frame)))
    }

    fn paint(&self, painter: &Painter, _: &Editor, scene: &Scene, _: &Camera, stage: &Response) {
        if let Some((layer, pointer)) = self.hovered.and_then(|node| layer_of(scene, node)).zip(stage.hover_pos()) {
            notes::paint_beside_pointer(painter, pointer, &describe(layer));
        }
    }
}

impl TryButtonsTool {
    /// Starts a state or goes on with it, and says whether it is still moving.
    fn play(&mut self, scene: &Scene, state: Option<ButtonState>, now_secs: f64) -> Option<bool> {
        let (before, state) = (self.playing.take(), state?);
        let started_secs = before.filter(|before| before.state == state).map_or(now_secs, |before| before.started_secs);
        let symbol = scene.rig().instances().get(state.instance)?.symbol();
        let action = symbol.action(state.action)?;
        let frame = action.pass_and_frame((now_secs - started_secs) * symbol.fps * action.speed).1;
        self.playing = Some(PlayingState { state, started_secs, frame });
        Some(frame < action.length.into())
    }
}

fn layer_of(scene: &Scene, node: usize) -> Option<&Layer> {
    Some(&scene.rig().nodes().get(node)?.layer)
}

fn describe(layer: &Layer) -> String {
    let Some(button) = &layer.button else { return String::new() };
    match &button.link {
        Some(link) => format!("“{}”, which goes to {}", button.label, link.as_str()),
        None => format!("“{}”, which has no link", button.label),
    }
}

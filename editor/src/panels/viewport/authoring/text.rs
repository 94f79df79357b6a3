//! The text tool: a click opens a field, and the stage shows what is typed in it.

use eframe::egui::{Area, CursorIcon, Frame, Id, Order, Painter, Pos2, Response, Ui, vec2};
use glam::DVec2;
use moorea_engine::unstable::art::Figure;

use super::Author;
use crate::panels::art as controls;
use crate::panels::viewport::{Camera, overlay};
use crate::state::{ArtKind, Editor, Scene, Tool, Typing, TypingInto};
use crate::theme::{color, size};
use crate::widgets;

const FIELD_WIDTH: f32 = 240.0;

#[derive(Default)]
pub struct TextTool {
    field: Option<Field>,
    /// A click that begins while the field or a list is open only closes it.
    was_open_at_press: bool,
}

struct Field {
    typing: Typing,
    has_had_focus: bool,
    /// Letters wait here while the fonts are being found.
    is_ahead_of_stage: bool,
    tool_afterwards: Tool,
}

/// A double-click under another tool: a text opens for typing, and a shape shows its handles.
pub fn open_art_at(editor: &mut Editor, point: DVec2) {
    let Some(layer) = editor.posed_scene().ok().and_then(|scene| scene.picture_at(point)) else { return };
    let tool = match editor.art_of(layer).map(|art| &art.figure) {
        Some(Figure::Rectangle(..)) => Tool::Rectangle,
        Some(Figure::Ellipse(_)) => Tool::Ellipse,
        Some(Figure::Text(_)) => Tool::Text,
        None => return,
    };
    editor.view.drawing.opened = (tool == Tool::Text).then_some((layer, editor.view.tool));
    editor.view.tool = tool;
    editor.selection.set_layers([layer]);
}

impl TextTool {
    fn open(&mut self, editor: &mut Editor, into: TypingInto, tool_afterwards: Tool) {
        editor.playback.pause();
        if let TypingInto::Layer(layer) = into {
            editor.selection.set_layers([layer]);
        } else {
            editor.view.drawing.text = editor.current_art(ArtKind::Text).clone();
            editor.selection.set_layers([]);
        }
        let typing = Typing::new(editor, into);
        self.field = Some(Field { typing, has_had_focus: false, is_ahead_of_stage: false, tool_afterwards });
    }
}

impl Field {
    /// Under the text, so that it hides none of it.
    fn place(&self, editor: &Editor, camera: &Camera) -> Pos2 {
        let bounds = editor.selection.primary().and_then(|layer| editor.posed_scene().ok()?.bounds(layer));
        let half_line =
            editor.view.drawing.text.text().map_or(0.0, |text| text.style.size * text.style.line_height / 2.0);
        let bottom = bounds.map(|bounds| bounds.at(0.5).with_y(bounds.max.y));
        let below = match self.typing.into {
            TypingInto::NewLayerAt(at) => at.with_y(bottom.map_or(at.y, |bottom| bottom.y).max(at.y + half_line)),
            TypingInto::Layer(_) => bottom.unwrap_or_default(),
        };
        camera.to_screen(below) + vec2(-FIELD_WIDTH / 2.0, size::PADDING)
    }

    /// False once the typing has ended.
    fn show(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera) -> bool {
        let (id, has_fonts) = (Id::unique("text on the stage"), controls::fonts(ui.ctx()).is_some());
        let area = Area::new(id.with("area")).order(Order::Foreground).constrain_to(camera.area);
        area.fixed_pos(self.place(editor, camera)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(FIELD_WIDTH);
                let field = controls::typing_field(ui, "Text on the stage", id, &mut self.typing.text);
                self.is_ahead_of_stage |= field.changed();
                if !self.has_had_focus {
                    widgets::focus_and_select(&field, &self.typing.text);
                    self.has_had_focus = !ui.is_sizing_pass();
                }
                widgets::side_note(ui, if has_fonts { "Enter adds a line. Esc finishes." } else { "Finding fonts…" });
            });
        });
        let goes_on = !self.has_had_focus || ui.memory(|memory| memory.has_focus(id));
        if self.is_ahead_of_stage && (has_fonts || !goes_on) {
            editor.type_text(&mut self.typing);
            self.is_ahead_of_stage = false;
            ui.request_repaint();
        }
        goes_on
    }
}

impl Author for TextTool {
    fn hint(&self) -> &'static str {
        "Click the stage to add text, or click a text to change it."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        controls::bar(ui, editor, ArtKind::Text, false);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        if stage.hovered() {
            ui.set_cursor_icon(CursorIcon::Text);
        }
        if ui.input(|input| input.pointer.primary_pressed()) {
            self.was_open_at_press = self.field.is_some() || ui.any_popup_open();
        }
        if let Some((layer, tool_afterwards)) = editor.view.drawing.opened.take() {
            self.open(editor, TypingInto::Layer(layer), tool_afterwards);
        } else if let Some(at) = stage.interact_pointer_pos().filter(|_| stage.clicked() && !self.was_open_at_press) {
            let point = camera.to_document(at);
            let under = editor.posed_scene().ok().and_then(|scene| scene.picture_at(point));
            let text = under.filter(|&layer| editor.art_of(layer).is_some_and(|art| art.text().is_some()));
            self.open(editor, text.map_or(TypingInto::NewLayerAt(point.round()), TypingInto::Layer), Tool::Text);
        }
        if let Some(ended) = self.field.take_if(|field| !field.show(ui, editor, camera)) {
            editor.view.tool = ended.tool_afterwards;
            ui.request_repaint();
        }
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, _: &Response) {
        overlay::paint_outlines(painter, scene, camera, &editor.selection, None);
        if let Some(Field { typing: Typing { into: TypingInto::NewLayerAt(at), .. }, .. }) = self.field
            && let Some(text) = editor.view.drawing.text.text().filter(|_| editor.selection.is_empty())
        {
            let caret = [-0.5, 0.5].map(|share| camera.to_screen(at + DVec2::Y * share * text.style.size));
            painter.line_segment(caret, (1.5, color::ACCENT_BRIGHT));
        }
    }
}

//! One image of the library: a thumbnail over a name.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Color32, Id, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use moorea_engine::unstable::{Document, Texture, TextureId};

use crate::command::in_local_keys;
use crate::edit::library;
use crate::theme::{self, color, size};
use crate::widgets::Thumbnails;

/// The least room that a tile takes.
pub const SIZE: Vec2 = vec2(72.0, 88.0);

pub fn label_rect(tile: Rect) -> Rect {
    tile.with_min_y(tile.bottom() - size::CONTROL).shrink2(vec2(size::GAP_SMALL, 0.0))
}

pub fn show(ui: &Ui, rect: Rect, id: TextureId, texture: &Texture, selected: bool, cache: &mut Thumbnails) -> Response {
    let response = ui.interact(rect, Id::unique(("library", id)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, format!("Image {}", texture.name)));
    let (fill, text) = match (selected, response.hovered()) {
        (true, _) => (color::ACCENT, color::TEXT_STRONG),
        (_, true) => (color::HOVER, color::TEXT_STRONG),
        _ => (Color32::TRANSPARENT, color::TEXT),
    };
    let focus = if response.has_focus() { Stroke::new(1.0, color::ACCENT_BRIGHT) } else { Stroke::NONE };
    ui.painter().rect(rect.shrink(1.0), size::RADIUS_POPUP, fill, focus, StrokeKind::Inside);
    let label = label_rect(rect);
    let frame = rect.shrink(size::GAP_SMALL).with_max_y(label.top());
    ui.painter().rect_filled(frame, size::RADIUS, color::STAGE_CHECKS[1]);
    cache.paint(ui, frame.shrink(size::GAP_SMALL), texture);

    let mut job = LayoutJob::simple_singleline(texture.name.clone(), theme::small_font(), text);
    job.wrap = TextWrapping::truncate_at_width(label.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley((label.center() - galley.size() / 2.0).round(), galley, text);
    response
}

/// The tooltip.
pub fn describe(ui: &mut Ui, document: &Document, id: TextureId, texture: &Texture) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.strong(&texture.name);
    let (size, picture) = (texture.size().round(), texture.picture());
    let missing = if picture.pixels().is_none() { ", which is missing" } else { "" };
    ui.weak(match texture.art() {
        Some(art) => format!("{}, {} × {}", crate::panels::art::title(art), size.x, size.y),
        None => format!("{} × {} from {}{missing}", size.x, size.y, picture.file()),
    });
    ui.weak(match library::users(document).get(&id).map_or(0, |layers| layers.len()) {
        0 => "No layer shows it".to_owned(),
        1 => "One layer shows it".to_owned(),
        count => format!("{count} layers show it"),
    });
    ui.weak(in_local_keys(ui, "Drag it to the stage; with Alt, onto a layer to swap that layer's image"));
}

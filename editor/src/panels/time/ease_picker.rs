//! The ease of the selected keys, and the presets to choose from, each with its picture.

use eframe::egui::{
    Align2, Color32, Painter, Popup, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use moorea_engine::unstable::{Curve, Direction, Ease};

use crate::edit::eases;
use crate::state::Editor;
use crate::theme::{self, color, icon, size};
use crate::wording::capitalised;

const TILE: Vec2 = vec2(52.0, 48.0);

/// A toolbar button that shows the selection's ease and opens the presets.
pub fn button(ui: &mut Ui, editor: &mut Editor) {
    let (any, shared) = selected_ease(editor);
    let response = ui.add_enabled_ui(any, |ui| paint_button(ui, any, shared.as_ref())).inner;
    let response = response
        .on_hover_text("How the selected keys move on to the next")
        .on_disabled_hover_text("Select keys to choose their ease");
    let chosen = Popup::menu(&response).show(|ui| presets(ui, shared.as_ref())).and_then(|shown| shown.inner);
    if let Some(ease) = chosen {
        editor.edit_keys("Change ease", |document, action, keys| eases::set(document, action, keys, &ease));
    }
}

/// Whether any selected key can have an ease, and the one that they all have.
fn selected_ease(editor: &Editor) -> (bool, Option<Ease>) {
    let tweening = editor.selection.keys.iter().filter(|key| key.channel.tweens());
    let mut eases = tweening.filter_map(|key| Some(&key.find(editor.action()?)?.ease));
    let first = eases.next();
    (first.is_some(), first.filter(|first| eases.all(|ease| ease == *first)).cloned())
}

fn paint_button(ui: &mut Ui, any: bool, ease: Option<&Ease>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(142.0, size::CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), "Ease"));
    let painter = ui.painter();
    painter.rect_filled(
        rect,
        size::RADIUS,
        if response.hovered() || response.has_focus() { color::HOVER } else { color::FIELD },
    );
    let picture = Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), vec2(14.0, 11.0));
    paint_ease(painter, picture, ease.unwrap_or(&Ease::Named(Curve::Cubic, Direction::InOut)), color::ACCENT_BRIGHT);
    let name = ease.map_or_else(|| if any { "Mixed eases" } else { "Ease" }.to_owned(), title);
    painter.text(rect.left_center() + vec2(28.0, 0.0), Align2::LEFT_CENTER, name, theme::body_font(), color::TEXT);
    icon::CARET_DOWN.paint_sized(painter, rect.right_center() - vec2(11.0, 0.0), size::TEXT_SMALL, color::TEXT_SUBDUED);
    response
}

/// A column for each family and a row for each direction, after a column of the plain ones.
fn presets(ui: &mut Ui, current: Option<&Ease>) -> Option<Ease> {
    const MARGIN: Vec2 = vec2(44.0, 20.0);
    let (area, _) = ui.allocate_exact_size(MARGIN + TILE * vec2(Curve::ALL.len() as f32 + 1.25, 3.0), Sense::hover());
    let cell = |column: f32, row: usize| Rect::from_min_size(area.min + MARGIN + TILE * vec2(column, row as f32), TILE);
    let caption = |position: Pos2, text: &str| {
        ui.painter().text(position, Align2::CENTER_CENTER, capitalised(text), theme::small_font(), color::TEXT_SUBDUED);
    };
    let above = |rect: Rect| rect.center_top() - vec2(0.0, MARGIN.y / 2.0);
    let mut tiles = Vec::new();
    for (row, (direction, name)) in Direction::ALL.into_iter().enumerate() {
        caption(cell(0.0, row).left_center() - vec2(MARGIN.x / 2.0, 0.0), name);
        let family =
            |(column, (curve, _)): (usize, (Curve, &str))| (cell(column as f32, row), Ease::Named(curve, direction));
        tiles.extend(Curve::ALL.into_iter().enumerate().map(family));
    }
    for (column, (_, name)) in Curve::ALL.into_iter().enumerate() {
        caption(above(cell(column as f32, 0)), name);
    }
    let plain = Curve::ALL.len() as f32 + 0.25;
    for (row, ease) in [(0, Ease::Linear), (2, Ease::Hold)] {
        caption(above(cell(plain, row)), &title(&ease));
        tiles.push((cell(plain, row), ease));
    }
    let clicked: Vec<_> =
        tiles.into_iter().filter(|(rect, ease)| tile(ui, *rect, ease, current == Some(ease))).collect();
    clicked.into_iter().next().map(|(_, ease)| ease)
}

fn tile(ui: &Ui, rect: Rect, ease: &Ease, is_current: bool) -> bool {
    let name = title(ease);
    let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_current, &name));
    let (fill, line) = match (is_current, response.hovered() || response.has_focus()) {
        (true, _) => (color::ACCENT, color::TEXT_STRONG),
        (false, true) => (color::PRESSED, color::TEXT_STRONG),
        (false, false) => (color::PANEL, color::ACCENT_BRIGHT),
    };
    ui.painter().rect_filled(rect.shrink(2.0), size::RADIUS, fill);
    paint_ease(ui.painter(), rect.shrink2(vec2(9.0, 12.0)), ease, line);
    response.on_hover_text(name).clicked()
}

fn paint_ease(painter: &Painter, rect: Rect, ease: &Ease, tint: Color32) {
    let point =
        |t: f32| pos2(rect.left() + rect.width() * t, rect.bottom() - rect.height() * ease.progress(t.into()) as f32);
    let mut points: Vec<_> = (0..=48_u8).map(|step| point(f32::from(step) / 48.0)).collect();
    if *ease == Ease::Hold {
        points.push(rect.right_top());
    }
    painter.line(points, (1.5, tint));
}

fn title(ease: &Ease) -> String {
    match ease {
        Ease::Bezier(_) => "Custom curve".to_owned(),
        Ease::Table(_) => "Imported curve".to_owned(),
        named => capitalised(&named.name().unwrap_or_default().replacen('-', " ", 1)),
    }
}

//! The controls for shapes and text, which the inspector and the drawing tools' bars share.

mod live;
mod paint;
mod text;

use eframe::egui::{Ui, vec2};
use moorea_engine::unstable::art::{Art, Figure};
use moorea_engine::unstable::{Document, Layer, LayerId, Shown};

use self::paint::Coat;
pub use self::text::{fonts, take_wish_for_fonts, typing_field};
use crate::edit::art;
use crate::state::{ArtKind, Editor};
use crate::theme::{Icon, icon, size};
use crate::widgets::{self, NumberField};

const BAR_FIELD: f32 = 64.0;
const BAR_FONT: f32 = 150.0;

/// The inspector's sections for what a layer shows, if that is a shape or a text.
pub fn sections(ui: &mut Ui, editor: &mut Editor, layer: LayerId) {
    let Some(art) = editor.art_of(layer).cloned() else { return };
    widgets::section(ui, title(&art), |ui| {
        match &art.figure {
            Figure::Text(text) => text::rows(ui, editor, layer, &text.style),
            _ => shape_rows(ui, editor, &art),
        }
        for coat in [Coat::Fill, Coat::Stroke] {
            ui.add_space(size::GAP_SMALL);
            ui.push_id(coat, |ui| paint::rows(ui, editor, &art, coat));
        }
    });
}

/// The most used of those controls, in a row above the stage.
pub fn bar(ui: &mut Ui, editor: &mut Editor, kind: ArtKind, has_corners: bool) {
    let art = editor.current_art(kind).clone();
    ui.spacing_mut().item_spacing.x = size::GAP_SMALL;
    for coat in [Coat::Fill, Coat::Stroke] {
        paint::swatch(ui, editor, &art, coat);
        ui.add_space(size::GAP_SMALL);
    }
    match &art.figure {
        Figure::Text(text) => ui.add_enabled_ui(fonts(ui.ctx()).is_some(), |ui| {
            sized(ui, BAR_FONT, |ui| text::font_list(ui, editor, "Tool font", &text.style));
            sized(ui, BAR_FIELD, |ui| text::font_size(ui, editor, "Tool text size", &text.style));
        }),
        Figure::Rectangle(_, radius) if has_corners => ui.scope(|ui| {
            ui.weak("Corners");
            sized(ui, BAR_FIELD, |ui| corners(ui, editor, "Tool corner radius", *radius));
        }),
        _ => return,
    };
}

pub fn title(art: &Art) -> &'static str {
    match art.figure {
        Figure::Rectangle(..) => "Rectangle",
        Figure::Ellipse(_) => "Ellipse",
        Figure::Text(_) => "Text",
    }
}

/// The icon of a layer that shows a shape or a text in its setup pose.
pub fn layer_icon(document: &Document, layer: &Layer) -> Option<Icon> {
    let Some(Shown::Texture(texture)) = layer.setup.image.filter(|_| layer.length.is_none()) else { return None };
    Some(match document.textures.get(&texture)?.art()?.figure {
        Figure::Rectangle(..) => icon::RECTANGLE,
        Figure::Ellipse(_) => icon::CIRCLE,
        Figure::Text(_) => icon::TEXT_T,
    })
}

fn shape_rows(ui: &mut Ui, editor: &mut Editor, shape: &Art) {
    let Ok(frame) = shape.figure.frame() else { return };
    widgets::property(ui, "Size", |ui| {
        let width = widgets::shared_width(ui, 2);
        for (axis, name, letter) in [(0, "Shape width", "W"), (1, "Shape height", "H")] {
            let field = NumberField::new(name, frame.size[axis]).prefix(letter).whole().range(1.0..=art::LONGEST_SIDE);
            let Some(change) = field.width(width).show(ui) else { continue };
            editor.change_art(ArtKind::Shape, "Resize shape", change.dragging, |shape| {
                if let Some(frame) = shape.figure.frame_mut() {
                    let mut size = frame.size;
                    size[axis] = change.value;
                    *frame = art::resized(*frame, size);
                }
            });
        }
    });
    if let Figure::Rectangle(_, radius) = shape.figure {
        widgets::property(ui, "Corners", |ui| corners(ui, editor, "Corner radius", radius));
    }
}

fn corners(ui: &mut Ui, editor: &mut Editor, name: &str, radius: f64) {
    let field = NumberField::new(name, radius).unit(" px").per_point(0.5).range(0.0..=art::LONGEST_SIDE / 2.0);
    let Some(change) = field.show(ui) else { return };
    editor.change_art(ArtKind::Shape, "Round corners", change.dragging, |shape| {
        if let Figure::Rectangle(_, radius) = &mut shape.figure {
            *radius = change.value;
        }
    });
}

/// Gives a control that would take the rest of a row only so much of it.
fn sized<R>(ui: &mut Ui, width: f32, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(width.max(size::CONTROL), size::CONTROL), *ui.layout(), control).inner
}

//! The draw order that one key sets.

use eframe::egui::{Sense, Ui, vec2};
use moorea_engine::unstable::{ActionId, LayerId};

use crate::edit::order;
use crate::panels::layer_icon;
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, Row, Switch};

/// A row on its way to another place in the list.
struct Carried(LayerId);

pub fn show(ui: &mut Ui, editor: &mut Editor, action: ActionId, frame: f64) {
    let document = editor.document().clone();
    widgets::section(ui, &format!("Draw order from frame {frame}"), |ui| {
        ui.weak("Front to back. Drag a layer to move it.");
        if widgets::toggle_button(ui, icon::ARROW_U_UP_LEFT, "Setup order", false).clicked() {
            let setup = order::setup(document.root());
            editor.edit("Change draw order", |document| order::set_key(document, action, frame, &setup));
        }
    });
    let mut order = order::at_frame(document.root(), action, frame);
    // A bare bone draws nothing, so its place says nothing.
    let draws = |id: &LayerId| {
        document
            .root()
            .layer(*id)
            .is_some_and(|layer| layer.length.is_none() || layer.setup.image.is_some() || !layer.displays.is_empty())
    };
    order.retain(draws);
    for (index, &id) in order.iter().enumerate() {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::hover());
        let Some(layer) = document.root().layer(id).filter(|_| ui.is_rect_visible(rect)) else { continue };
        let row = Row::new(&layer.name)
            .accessible_name(format!("Place of {}", layer.name))
            .icon(layer_icon(&document, layer));
        let row = row.switch(Switch { icon: icon::ARROW_DOWN, name: "Lower", on: false });
        let row = row.switch(Switch { icon: icon::ARROW_UP, name: "Raise", on: false });
        let shown = row.draggable().show_at(ui, rect, ui.make_persistent_id(id));
        shown.response.dnd_set_drag_payload(Carried(id));
        if let Some(carried) = shown.response.dnd_hover_payload::<Carried>().filter(|carried| carried.0 != id) {
            let from_above = order.iter().take(index).any(|other| *other == carried.0);
            ui.painter().hline(
                rect.x_range(),
                if from_above { rect.bottom() - 1.0 } else { rect.top() },
                (2.0, color::ACCENT_BRIGHT),
            );
        }
        let moved = match shown.switch_clicked {
            Some(0) => order.get(index + 1).map(|&other| (id, other)),
            Some(_) => index.checked_sub(1).and_then(|above| order.get(above)).map(|&other| (id, other)),
            None => shown.response.dnd_release_payload::<Carried>().map(|carried| (carried.0, id)),
        };
        if let Some((layer, other)) = moved {
            editor.edit("Change draw order", |document| order::key_move(document, action, frame, layer, other));
        }
    }
}

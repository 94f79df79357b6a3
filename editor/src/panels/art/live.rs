//! Whether a page may change a text.

use eframe::egui::Ui;
use moorea_engine::unstable::LayerId;

use crate::command::Command;
use crate::state::Editor;
use crate::widgets;

pub(super) fn rows(ui: &mut Ui, editor: &mut Editor, layer: LayerId) {
    let Some((was_live, name)) = editor.document().root().layer(layer).map(|it| (it.live, it.name.clone())) else {
        return;
    };
    let mut is_live = was_live;
    let checkbox = widgets::property(ui, "", |ui| ui.checkbox(&mut is_live, "Live text"));
    if checkbox.on_hover_text(Command::LiveText.hint()).changed() {
        let chosen = editor.selection.layers().to_vec();
        editor.edit("Change live text", |document| crate::edit::live_text::set(document, &chosen, is_live));
    }
    if was_live {
        let name = serde_json::Value::from(name);
        ui.weak(format!(
            "A page changes it with setText({name}, …), by the layer's name. Its viewers' fonts then apply."
        ));
    }
}

//! Whether a layer stays where it is while the camera of an exported page moves.

use eframe::egui::{Checkbox, Ui};
use moorea_engine::unstable::Layer;

use crate::edit::layers;
use crate::state::Editor;
use crate::widgets;

const TIP: &str = "It and its children stay in place while a large scene scrolls behind them";

/// The choice goes to every selected layer.
pub(super) fn row(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let root = editor.document().root();
    let holder = root.ancestors(layer.id).filter_map(|id| root.layer(id)).find(|it| it.fixed);
    let why_not = holder.filter(|_| !layer.fixed).map(|holder| format!("It is fixed along with “{}”", holder.name));
    let mut fixed = layer.fixed || why_not.is_some();
    let checkbox = widgets::property(ui, "Camera", |ui| {
        ui.add_enabled(why_not.is_none(), Checkbox::new(&mut fixed, "Fixed to screen"))
    });
    if checkbox.on_hover_text(TIP).on_disabled_hover_text(why_not.unwrap_or_default()).changed() {
        let selected = editor.selection.layers().to_vec();
        let name = if fixed { "Fix to screen" } else { "Release from screen" };
        editor.edit(name, |document| layers::set_fixed(document, &selected, fixed));
    }
}

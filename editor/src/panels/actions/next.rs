//! What happens at the end of an action.

use eframe::egui::Ui;

use crate::edit::actions;
use crate::state::Editor;
use crate::widgets;

/// A list for the current action: it loops, stops, or runs into another. `name` is what a screen reader says.
pub fn picker(ui: &mut Ui, editor: &mut Editor, name: &str) {
    let Some(action) = editor.action() else { return };
    let (id, loops) = (action.id, action.plays == 0);
    let next = action.next.as_deref().filter(|_| !loops);
    let then_play = |next: &str| format!("Play {next}");
    let current = next.map_or_else(|| if loops { "Loop" } else { "Stop" }.to_owned(), then_play);
    let mut chosen = None;
    widgets::drop_down(ui, name, &current, |ui| {
        for (label, would_loop) in [("Loop", true), ("Stop", false)] {
            if ui.selectable_label(next.is_none() && loops == would_loop, label).clicked() {
                chosen = Some((would_loop, None));
            }
        }
        for other in editor.document().root().actions.iter().filter(|other| other.id != id) {
            if ui.selectable_label(next == Some(&*other.name), then_play(&other.name)).clicked() {
                chosen = Some((false, Some(other.id)));
            }
        }
    });
    if let Some((loops, next)) = chosen {
        editor.edit("Change what follows", |document| {
            actions::set_next(document, id, next);
            actions::set_loops(document, id, loops);
        });
    }
}

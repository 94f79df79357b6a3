//! The undo steps. A click goes back, or forward, to just after one.

use eframe::egui::Ui;

use crate::state::Editor;
use crate::theme::icon;
use crate::widgets::{self, Row};

#[derive(Default)]
pub struct HistoryPanel {
    /// As last shown.
    steps_done: usize,
}

impl HistoryPanel {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let history = editor.history();
        let names: Vec<&str> = std::iter::once("Start").chain(history.names()).collect();
        let done = history.steps_done();
        let reveal = (std::mem::replace(&mut self.steps_done, done) != done).then_some(done);
        let mut chosen = None;
        widgets::list(ui, names.len(), reveal, |ui, index| {
            let Some(name) = names.get(index) else { return };
            let row = Row::new(name)
                .accessible_name(format!("Step {index}: {name}"))
                .icon(if index == 0 { icon::FILE } else { icon::CLOCK_COUNTER_CLOCKWISE })
                .note(if history.saved_at() == Some(index) && editor.path().is_some() { "saved" } else { "" });
            if row.selected(index == done).dimmed(index > done).show(ui).response.clicked() {
                chosen = Some(index);
            }
        });
        if let Some(steps) = chosen {
            editor.go_to_step(steps);
        }
    }
}

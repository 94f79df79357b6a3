//! The box that asks how far simplifying may move the picture.

use eframe::egui::{Key, Modal, Ui};

use crate::state::Editor;
use crate::widgets::{self, NumberField};

pub struct SimplifyBox {
    is_open: bool,
    tolerance_px: f64,
    is_accepted: bool,
    /// The last pass that drew it, as two panels may offer to.
    drawn_in_pass: u64,
}

impl Default for SimplifyBox {
    fn default() -> Self {
        Self { is_open: false, tolerance_px: 0.5, is_accepted: false, drawn_in_pass: 0 }
    }
}

impl SimplifyBox {
    pub fn open(&mut self) {
        self.is_open = true;
    }

    pub fn show(&mut self, ui: &Ui, editor: &Editor) {
        let pass = ui.ctx().cumulative_pass_nr();
        if !self.is_open || std::mem::replace(&mut self.drawn_in_pass, pass) == pass {
            return;
        }
        let modal = Modal::new(ui.make_persistent_id("simplify")).show(ui.ctx(), |ui| self.contents(ui, editor));
        self.is_accepted = modal.inner;
        self.is_open &= !(modal.inner || modal.should_close());
    }

    /// Returns whether the user said to go ahead.
    fn contents(&mut self, ui: &mut Ui, editor: &Editor) -> bool {
        ui.set_width(300.0);
        ui.heading("Simplify keys");
        let which = if editor.selection.keys.is_empty() { "the action's" } else { "the selected" };
        ui.weak(format!("Drops those of {which} keys without which nothing moves further than this."));
        let field = NumberField::new("Tolerance in pixels", self.tolerance_px).unit(" px").per_point(0.02);
        if let Some(change) = widgets::property(ui, "Tolerance", |ui| field.range(0.01..=100.0).show(ui)) {
            self.tolerance_px = change.value;
        }
        let mut accepted = ui.input(|input| input.key_pressed(Key::Enter));
        ui.horizontal(|ui| {
            widgets::right_aligned(ui, |ui| {
                let simplify = ui.add(widgets::primary_button("Simplify"));
                let cancelled = ui.add(widgets::secondary_button("Cancel")).clicked();
                accepted = (accepted || simplify.clicked()) && !cancelled;
                self.is_open = !cancelled;
            });
        });
        accepted
    }

    /// The tolerance in pixels, once, after the user has said to go ahead.
    pub fn take_tolerance(&mut self) -> Option<f64> {
        std::mem::take(&mut self.is_accepted).then_some(self.tolerance_px)
    }
}

//! Fields for numbers and names.

use std::cell::Cell;
use std::ops::RangeInclusive;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align2, ComboBox, Context, DragValue, Id, Key, Margin, Modifiers, Response, RichText, TextEdit, Ui, vec2,
};

use super::arithmetic::evaluate;
use crate::theme::{color, icon, size};

/// A number that is dragged, or typed as a sum.
#[must_use]
pub struct NumberField<'a> {
    name: &'a str,
    value: f64,
    prefix: &'a str,
    unit: &'a str,
    per_point: f64,
    decimals: usize,
    range: RangeInclusive<f64>,
    width: Option<f32>,
}

/// A new value from a field.
#[derive(Clone, Copy)]
pub struct FieldChange {
    pub value: f64,
    /// The pointer is still down, so more values will follow and belong to the same undo step.
    pub dragging: bool,
}

impl<'a> NumberField<'a> {
    /// `name` is what a screen reader says.
    pub fn new(name: &'a str, value: f64) -> Self {
        Self { name, value, prefix: "", unit: "", per_point: 1.0, decimals: 2, range: -1e6..=1e6, width: None }
    }

    pub fn prefix(self, prefix: &'a str) -> Self {
        Self { prefix, ..self }
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// How much the value changes for each point that the pointer is dragged.
    pub fn per_point(self, per_point: f64) -> Self {
        Self { per_point, ..self }
    }

    pub fn whole(self) -> Self {
        Self { decimals: 0, ..self }
    }

    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// Without this the field takes the width that is left.
    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Option<FieldChange> {
        let mut value = self.value;
        // egui may read the text again just after the field is left, which would apply `*2` twice.
        let (memory, pass, was_typed) = (ui.next_auto_id().with("typed"), ui.cumulative_pass_nr(), Cell::new(false));
        let is_echo = ui.data(|data| data.get_temp::<u64>(memory)).is_some_and(|typed_at| pass <= typed_at + 2);
        let mut field = DragValue::new(&mut value)
            .speed(self.per_point)
            .range(self.range)
            .clamp_existing_to_range(false)
            .custom_formatter(|value, _| format_number(value, self.decimals))
            .custom_parser(|text| {
                was_typed.set(true);
                evaluate(text.trim().trim_end_matches(self.unit.trim()), self.value).filter(|_| !is_echo)
            })
            .max_decimals(self.decimals)
            .update_while_editing(false)
            .clip_text(true)
            .suffix(self.unit);
        if !self.prefix.is_empty() {
            field = field.prefix(RichText::new(format!("{}  ", self.prefix)).color(color::TEXT_SUBDUED));
        }
        let width = self.width.unwrap_or_else(|| ui.available_width());
        let response = ui.add_sized(vec2(width, size::CONTROL), field).accessible_name(self.name);
        if was_typed.get() && !is_echo {
            ui.data_mut(|data| data.insert_temp(memory, pass));
            // The Enter that ends the typing must not also close a dialog before the result is seen.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        // Entering a field and leaving it must not round the value to what the field shows.
        let retyped = format_number(value, self.decimals) == format_number(self.value, self.decimals);
        let value = if self.decimals == 0 { value.round() } else { value };
        (response.changed() && value.is_finite() && !retyped)
            .then_some(FieldChange { value, dragging: response.dragged() })
    }
}

/// `value` with at most `decimals` decimals and no trailing zeros.
pub fn format_number(value: f64, decimals: usize) -> String {
    let unit = 10f64.powi(decimals as i32);
    // Adding zero turns a negative zero into a plain one.
    ((value * unit).round() / unit + 0.0).to_string()
}

/// One line of text across the width that is left.
pub fn text_field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    let field = TextEdit::singleline(text).margin(Margin::symmetric(6, 3)).align(Align2::LEFT_CENTER);
    ui.add_sized(vec2(ui.available_width(), size::CONTROL), field).accessible_name(name)
}

/// A list of choices that opens from a field, across the width that is left.
pub fn drop_down(ui: &mut Ui, name: &str, current: &str, choices: impl FnOnce(&mut Ui)) {
    let list = ComboBox::from_id_salt(name).selected_text(current).width(ui.available_width()).height(320.0).truncate();
    let list = list.icon(|ui, rect, _, _| icon::CARET_DOWN.paint_sized(ui.painter(), rect.center(), 10.0, color::TEXT));
    list.show_ui(ui, choices).response.accessible_name(name);
}

/// Gives the keyboard to the [`name_field`] of `subject` when it is next shown, with its text selected.
pub fn focus_name_field(ctx: &Context, subject: Id) {
    ctx.data_mut(|data| data.insert_temp(subject, WantsFocus));
}

#[derive(Clone, Default)]
struct WantsFocus;

/// Gives a text field the keyboard, so that typing replaces its `text`.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
    field.ctx.request_repaint();
}

/// Shows `current` and returns the new text once the user has finished changing it. Esc keeps the old text.
///
/// `subject` identifies what is being named, so that half-typed text never passes to something else.
pub fn name_field(ui: &mut Ui, name: &str, subject: Id, current: &str) -> Option<String> {
    line_field(ui, name, subject, current).filter(|text| !text.is_empty())
}

/// A [`name_field`] that may be emptied.
pub fn line_field(ui: &mut Ui, name: &str, subject: Id, current: &str) -> Option<String> {
    let mut text = ui.data(|data| data.get_temp::<String>(subject)).unwrap_or_else(|| current.to_owned());
    let response = text_field(ui, name, &mut text);
    if has_just_been_entered(&response) || ui.data_mut(|data| data.remove_temp::<WantsFocus>(subject)).is_some() {
        focus_and_select(&response, &text);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(subject, text));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(subject));
    let accepted = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    let text = text.trim();
    (accepted && text != current).then(|| text.to_owned())
}

/// Whether a click or Tab has just given a field the keyboard. A drag into it selects a part by itself.
fn has_just_been_entered(field: &Response) -> bool {
    let entering = field.id.with("entering");
    if field.gained_focus() {
        field.ctx.data_mut(|data| data.insert_temp(entering, ()));
    }
    !field.is_pointer_button_down_on()
        && field.ctx.data_mut(|data| data.remove_temp::<()>(entering)).is_some()
        && field.has_focus()
        && !field.drag_stopped()
}

#[cfg(test)]
mod tests {
    use super::format_number;

    #[test]
    fn numbers_have_no_trailing_zeros_and_no_negative_zero() {
        assert_eq!(format_number(12.5, 2), "12.5");
        assert_eq!(format_number(99.996, 2), "100");
        assert_eq!(format_number(-0.001, 2), "0");
    }
}

//! The one row of every list and tree.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::theme::{self, Icon, color, icon, size};

/// A full-width row: indent, fold triangle, icon, badges, label, and a note or switches at the right.
#[must_use]
pub struct Row<'a> {
    label: &'a str,
    accessible_name: Option<String>,
    icon: Option<Icon>,
    icon_tint: Option<Color32>,
    badges: Vec<Badge>,
    wash: Option<Color32>,
    note: Option<&'a str>,
    depth: usize,
    fold: Fold,
    switches: Vec<Switch>,
    selected: bool,
    dimmed: bool,
    sense: Sense,
}

/// What a row shows in front of its icon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// The row is in a flat list.
    None,
    /// The row is in a tree and has no children; it keeps the slot so that columns align.
    Leaf,
    Open,
    Closed,
}

/// A small button at a row's right end. It shows on hover, and always while it is `on`.
pub struct Switch {
    pub icon: Icon,
    pub name: &'static str,
    pub on: bool,
}

/// A mark in front of a row's label, which says `text` on hover.
pub struct Badge {
    pub icon: Icon,
    pub tint: Color32,
    pub text: String,
}

/// What the user did to a row.
pub struct RowResponse {
    pub response: Response,
    pub fold_clicked: bool,
    /// The index of the switch that was clicked, in the order they were added.
    pub switch_clicked: Option<usize>,
    /// Where the label is, for a field that renames in place.
    pub label_rect: Rect,
}

impl<'a> Row<'a> {
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            accessible_name: None,
            icon: None,
            icon_tint: None,
            badges: Vec::new(),
            wash: None,
            note: None,
            depth: 0,
            fold: Fold::None,
            switches: Vec::new(),
            selected: false,
            dimmed: false,
            sense: Sense::click(),
        }
    }

    /// Tells this row from one with the same label in another panel.
    pub fn accessible_name(self, name: String) -> Self {
        Self { accessible_name: Some(name), ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn icon_tint(self, icon_tint: Option<Color32>) -> Self {
        Self { icon_tint, ..self }
    }

    pub fn badge(mut self, badge: Badge) -> Self {
        self.badges.push(badge);
        self
    }

    /// Colours the row while it is neither selected nor under the pointer.
    pub fn wash(self, wash: Option<Color32>) -> Self {
        Self { wash, ..self }
    }

    pub fn note(self, note: &'a str) -> Self {
        Self { note: Some(note), ..self }
    }

    pub fn tree(self, depth: usize, fold: Fold) -> Self {
        Self { depth, fold, ..self }
    }

    /// Adds a switch to the left of those added before.
    pub fn switch(mut self, switch: Switch) -> Self {
        self.switches.push(switch);
        self
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    pub fn draggable(self) -> Self {
        Self { sense: Sense::click_and_drag(), ..self }
    }

    /// Shows the row below the previous one.
    pub fn show(self, ui: &mut Ui) -> RowResponse {
        let (_, response) = ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), self.sense);
        self.fill(ui, response)
    }

    /// Shows the row in `rect`, for a panel that lays out its own rows.
    pub fn show_at(self, ui: &mut Ui, rect: Rect, id: eframe::egui::Id) -> RowResponse {
        let response = ui.interact(rect, id, self.sense);
        self.fill(ui, response)
    }

    fn fill(self, ui: &Ui, response: Response) -> RowResponse {
        let name = self.accessible_name.as_deref().unwrap_or(self.label);
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), self.selected, name));
        let rect = response.rect;
        let hovered = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        let (background, text, detail) = self.colors(hovered);
        ui.painter().rect_filled(rect, 0.0, background);

        let mut free = rect.shrink2(vec2(size::GAP, 0.0));
        // A deep tree stops indenting before it pushes its labels out of sight.
        free.min.x += (self.depth as f32 * size::PADDING).min(rect.width() * 0.5);
        let fold_clicked = self.fold_button(ui, &response, &mut free, detail);
        if let Some(icon) = self.icon {
            let tint = self.icon_tint.filter(|_| !self.dimmed).unwrap_or(detail);
            icon.paint(ui.painter(), take_left(&mut free, size::INDENT).center(), tint);
            free.min.x += size::GAP_SMALL + 2.0;
        }
        self.paint_badges(ui, &response, &mut free);
        let switch_clicked = self.switch_buttons(ui, &response, &mut free, hovered, detail);
        if let Some(note) = self.note {
            let note_area = free.with_min_x(free.left() + free.width() * 0.35);
            free.max.x -= paint_text(ui, note, note_area, Align2::RIGHT_CENTER, detail) + size::GAP;
        }
        paint_text(ui, self.label, free, Align2::LEFT_CENTER, text);
        RowResponse { response, fold_clicked, switch_clicked, label_rect: free }
    }

    fn colors(&self, hovered: bool) -> (Color32, Color32, Color32) {
        match (self.selected, hovered, self.dimmed) {
            (true, ..) => (color::ACCENT, color::TEXT_STRONG, color::TEXT_STRONG),
            (_, true, _) => (color::ROW_HOVER, color::TEXT_STRONG, color::TEXT),
            (.., true) => (self.wash.unwrap_or_default(), color::TEXT_FAINT, color::TEXT_FAINT),
            _ => (self.wash.unwrap_or_default(), color::TEXT, color::TEXT_SUBDUED),
        }
    }

    fn paint_badges(&self, ui: &Ui, row: &Response, free: &mut Rect) {
        let name = self.accessible_name.as_deref().unwrap_or(self.label);
        for (index, badge) in self.badges.iter().enumerate() {
            let slot = take_left(free, size::INDENT);
            free.min.x += size::GAP_SMALL;
            badge.icon.paint(ui.painter(), slot.center(), if self.selected { color::TEXT_STRONG } else { badge.tint });
            let response = ui.interact(slot, row.id.with(("badge", index)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{name}: {}", badge.text)));
            response.on_hover_text(&badge.text);
        }
    }

    fn fold_button(&self, ui: &Ui, row: &Response, free: &mut Rect, tint: Color32) -> bool {
        if self.fold == Fold::None {
            return false;
        }
        let slot = take_left(free, size::INDENT);
        let (caret, verb) = match self.fold {
            Fold::Open => (icon::CARET_DOWN, "Fold"),
            Fold::Closed => (icon::CARET_RIGHT, "Unfold"),
            Fold::None | Fold::Leaf => return false,
        };
        caret.paint_sized(ui.painter(), slot.center(), size::TEXT_SMALL, tint);
        self.inner_button(ui, row, slot.expand2(vec2(3.0, 0.0)), verb).clicked()
    }

    fn switch_buttons(&self, ui: &Ui, row: &Response, free: &mut Rect, hovered: bool, tint: Color32) -> Option<usize> {
        let mut clicked = None;
        let mut right = free.right();
        for (index, switch) in self.switches.iter().enumerate() {
            let slot = Rect::from_x_y_ranges(right - size::CONTROL..=right, free.y_range());
            right = slot.left();
            let button = self.inner_button(ui, row, slot, switch.name).on_hover_text(switch.name);
            if hovered || switch.on || button.has_focus() {
                let tint = if button.hovered() { color::TEXT_STRONG } else { tint };
                switch.icon.paint(ui.painter(), slot.center(), tint);
                free.max.x = right;
            }
            if button.clicked() {
                clicked = Some(index);
            }
        }
        clicked
    }

    fn inner_button(&self, ui: &Ui, row: &Response, rect: Rect, verb: &str) -> Response {
        let response = ui.interact(rect, row.id.with(verb), Sense::click());
        let name = self.accessible_name.as_deref().unwrap_or(self.label);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}")));
        response
    }
}

fn take_left(free: &mut Rect, width: f32) -> Rect {
    let slot = free.with_max_x(free.left() + width);
    free.min.x += width;
    slot
}

/// Paints one line, cut short with an ellipsis to fit `area`, and returns its width.
fn paint_text(ui: &Ui, text: &str, area: Rect, align: Align2, tint: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), theme::body_font(), tint);
    job.wrap = TextWrapping::truncate_at_width(area.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let placed = align.align_size_within_rect(galley.size(), area);
    ui.painter().galley(pos2(placed.left().round(), placed.top().round()), galley, tint);
    placed.width()
}

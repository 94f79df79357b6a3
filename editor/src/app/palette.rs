//! The command palette: any command, found by typing.

use eframe::egui::{Align2, Context, Frame, Id, Key, Modal, Modifiers, Ui, vec2};

use super::menus;
use crate::command::Command;
use crate::dialogs::Outcome;
use crate::state::Editor;
use crate::theme::{color, icon, size};
use crate::widgets::{self, Row};

const WIDTH: f32 = 520.0;
const ROWS_IN_SIGHT: f32 = 12.0;

#[derive(Default)]
pub(super) struct Palette {
    search: String,
    /// Among the commands that match.
    chosen: usize,
}

impl Palette {
    pub fn show(&mut self, ctx: &Context, editor: &Editor) -> Outcome<Command> {
        let pressed = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape].map(pressed);
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 2.0 * size::TOP_BAR));
        let frame = Frame::popup(&ctx.global_style()).inner_margin(size::GAP);
        let modal = Modal::new(id).area(area).frame(frame).backdrop_color(color::SHADE).show(ctx, |ui| {
            ui.set_width(WIDTH);
            let field = widgets::search_field(ui, "Search commands", &mut self.search);
            field.request_focus();
            if field.changed() {
                // The field has drawn its hint from the text as it was.
                ui.request_repaint();
            }
            let found = matching(&self.search, editor);
            let moved = (self.chosen + usize::from(down)).saturating_sub(up.into());
            self.chosen = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };
            let clicked = self.list(ui, editor, &found, up || down || field.changed());
            clicked.or(found.get(self.chosen).copied().filter(|_| enter))
        });
        match modal.inner.filter(|command| command.is_enabled(editor)) {
            Some(command) => Outcome::Done(command),
            None if escape || modal.backdrop_response.clicked() => Outcome::Cancelled,
            None => Outcome::Pending,
        }
    }

    fn list(&self, ui: &mut Ui, editor: &Editor, found: &[Command], reveal: bool) -> Option<Command> {
        let mut clicked = None;
        ui.allocate_ui(vec2(WIDTH, ROWS_IN_SIGHT * size::ROW), |ui| {
            ui.set_min_height(ROWS_IN_SIGHT * size::ROW);
            widgets::list(ui, found.len(), reveal.then_some(self.chosen), |ui, index| {
                let Some(&command) = found.get(index) else { return };
                let shortcut = command.shortcut_text(ui.ctx()).unwrap_or_default();
                let row = Row::new(command.label()).icon(command.icon().unwrap_or(icon::NONE)).note(&shortcut);
                let row = row.selected(index == self.chosen).dimmed(!command.is_enabled(editor));
                if row.accessible_name(format!("Run {}", command.label())).show(ui).response.clicked() {
                    clicked = Some(command);
                }
            });
        });
        widgets::side_note(
            ui,
            &match found.get(self.chosen) {
                Some(command) if command.is_enabled(editor) => command.hint().to_owned(),
                Some(command) => format!("Not available now. {}", command.hint()),
                None => "No command has those words".to_owned(),
            },
        );
        clicked
    }
}

/// The best matches first: by the start of the label, by its words, then by the menu and the hint.
fn matching(search: &str, editor: &Editor) -> Vec<Command> {
    let start = search.trim().to_lowercase();
    let rank = |menu: &str, command: Command| {
        let label = command.label();
        let tests = [
            label.to_lowercase().starts_with(&start),
            start.split_whitespace().all(|typed| label.to_lowercase().split(' ').any(|word| word.starts_with(typed))),
            widgets::matches_search(label, search),
            widgets::matches_search(&format!("{menu} {label} {}", command.hint()), search),
        ];
        Some((tests.iter().position(|&passes| passes)?, !command.is_enabled(editor)))
    };
    let all = menus::commands().flat_map(|(menu, commands)| commands.into_iter().map(move |command| (menu, command)));
    let mut found: Vec<_> = all.filter_map(|(menu, command)| Some((rank(menu, command)?, command))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, command)| command).filter(|&command| command != Command::CommandPalette).collect()
}

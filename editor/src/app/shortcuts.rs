//! The sheet that lists every shortcut.

use eframe::egui::{Context, ScrollArea, Ui};

use super::menus;
use crate::command::Command;
use crate::dialogs::{Outcome, buttons, confirm_button, wide_dialog};
use crate::theme::{color, size};
use crate::widgets::{self, Row};

const COLUMNS: usize = 3;
const WIDTH: f32 = 960.0;
/// For the title, the search field, the button and the margins.
const HEIGHT_AROUND_LIST: f32 = 210.0;

/// A menu's title, and its commands with their shortcuts written out.
type Section = (&'static str, Vec<(Command, Vec<String>)>);

#[derive(Default)]
pub(super) struct ShortcutSheet {
    search: String,
}

impl ShortcutSheet {
    pub fn show(&mut self, ctx: &Context) -> Outcome<()> {
        let room = ctx.content_rect().size();
        wide_dialog(ctx, "Keyboard shortcuts", WIDTH.min(room.x - 4.0 * size::ROW), |ui| {
            widgets::search_field(ui, "Search shortcuts", &mut self.search);
            let sections = sections(ctx, &self.search);
            let height = (room.y - HEIGHT_AROUND_LIST).max(size::ROW);
            let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
            list.show(ui, |ui| {
                ui.columns(COLUMNS, |columns| {
                    for section in &sections {
                        let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                        shortest.into_iter().for_each(|column| show_section(column, section));
                    }
                });
            });
            if buttons(ui, |ui| confirm_button(ui, "Close", true)) { Outcome::Done(()) } else { Outcome::Pending }
        })
    }
}

fn show_section(ui: &mut Ui, (title, commands): &Section) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        ui.add_space(size::GAP);
        ui.colored_label(color::ACCENT_BRIGHT, *title);
    });
    for (command, keys) in commands {
        let keys = keys.join("  or  ");
        let row = Row::new(command.label()).note(&keys).accessible_name(format!("{}: {keys}", command.label()));
        row.show(ui).response.on_hover_text(command.hint());
    }
    ui.add_space(size::PADDING);
}

fn sections(ctx: &Context, search: &str) -> Vec<Section> {
    let is_listed = |(command, keys): &(Command, Vec<String>)| {
        !keys.is_empty() && widgets::matches_search(&format!("{} {}", command.label(), keys.join(" ")), search)
    };
    let section = |(title, commands): (_, Vec<Command>)| -> Section {
        let with_keys = commands.into_iter().map(|command| (command, command.shortcut_texts(ctx).collect()));
        (title, with_keys.filter(is_listed).collect())
    };
    menus::commands().map(section).filter(|(_, commands)| !commands.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use eframe::egui::os::OperatingSystem;

    use super::*;

    const TABLE_HEAD: &str = "| Menu | Command | Keys | Does |\n|---|---|---|---|\n";

    #[test]
    fn the_manual_lists_every_shortcut() {
        let ctx = Context::default();
        ctx.set_os(OperatingSystem::Windows);
        let mut table = TABLE_HEAD.to_owned();
        for (menu, commands) in sections(&ctx, "") {
            for (command, keys) in commands {
                table +=
                    &format!("| {menu} | {} | `{}` | {} |\n", command.label(), keys.join("` or `"), command.hint());
            }
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/shortcuts.md");
        let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let wanted = format!("{}{table}", page.split_once(TABLE_HEAD).unwrap().0);
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(path, &wanted).unwrap();
        } else {
            assert_eq!(page, wanted, "run this test with UPDATE_SNAPSHOTS=1 to rewrite the table");
        }
    }
}

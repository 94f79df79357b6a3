//! Turns key presses into commands.

use eframe::egui::{Context, Event, Key, Modifiers};

use super::Command;

/// Takes the key presses that are shortcuts out of this frame's input, and returns their commands.
///
/// While the user is `typing`, the text field keeps every key that it has a use for.
pub fn take_shortcuts(ctx: &Context, typing: bool) -> Vec<Command> {
    let mut commands = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Key { key, pressed: true, modifiers, .. } = *event else { return true };
            let command = command_for(key, modifiers).filter(|_| !(typing && edits_text(key, modifiers)));
            commands.extend(command);
            command.is_none()
        });
    });
    commands
}

/// A hint that is written with Ctrl and Alt, with the names that those keys have on this system.
pub fn in_local_keys(ctx: &Context, hint: &str) -> String {
    if ctx.os().is_mac() { hint.replace("Ctrl", "Cmd").replace("Alt", "Option") } else { hint.to_owned() }
}

fn command_for(key: Key, mut modifiers: Modifiers) -> Option<Command> {
    // Many keyboards need Shift to type a plus at all.
    modifiers.shift &= key != Key::Plus;
    Command::ALL.iter().copied().find(|command| {
        let mut shortcuts = command.shortcuts().iter();
        shortcuts.any(|shortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers))
    })
}

fn edits_text(key: Key, modifiers: Modifiers) -> bool {
    use Key::{A, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, C, Delete, End, Home, V, X, Y, Z};
    !modifiers.command
        || [A, C, V, X, Y, Z, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, End, Home].contains(&key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_name_the_keys_of_a_mac_on_a_mac() {
        use eframe::egui::os::OperatingSystem::{Mac, Windows};
        let ctx = Context::default();
        for (system, expected) in [(Mac, "Cmd+drag moves, Option copies"), (Windows, "Ctrl+drag moves, Alt copies")] {
            ctx.set_os(system);
            assert_eq!(in_local_keys(&ctx, "Ctrl+drag moves, Alt copies"), expected);
        }
    }

    #[test]
    fn modifiers_must_match_exactly() {
        assert_eq!(command_for(Key::S, Modifiers::NONE), Some(Command::ScaleTool));
        assert_eq!(command_for(Key::S, Modifiers::COMMAND), Some(Command::Save));
        assert_eq!(command_for(Key::S, Modifiers::COMMAND | Modifiers::SHIFT), Some(Command::SaveAs));
        assert_eq!(command_for(Key::S, Modifiers::ALT | Modifiers::SHIFT), None);
    }
}

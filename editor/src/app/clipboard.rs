//! Cutting, copying and pasting keys through the system's clipboard.

use eframe::egui::{Context, Event, ViewportCommand};
use moorea_engine::unstable::Subject;

use crate::command::Command;
use crate::edit::{clipboard, keys};
use crate::state::{Editor, Notice};

/// Acts on the clipboard's shortcuts, which arrive as events of their own and not as keys.
pub fn take_events(ctx: &Context, editor: &mut Editor) {
    let is_ours = |event: &mut Event| matches!(event, Event::Cut | Event::Copy | Event::Paste(_));
    for event in ctx.input_mut(|input| input.events.extract_if(.., is_ours).collect::<Vec<_>>()) {
        match event {
            Event::Paste(text) => paste(editor, &text),
            Event::Cut => editor.request(Command::CutKeys),
            _ => editor.request(Command::CopyKeys),
        }
    }
}

pub fn run(command: Command, ctx: &Context, editor: &mut Editor) {
    if command == Command::PasteKeys {
        // The text comes back as an event.
        return ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
    let Some(action) = editor.action() else { return };
    let mut chosen = editor.selection.keys.clone();
    if chosen.is_empty() {
        chosen = keys::all(action);
        chosen.retain(|key| matches!(key.subject, Subject::Layer(layer) if editor.selection.contains(layer)));
    }
    let Some(text) = clipboard::copy(editor.document(), action.id, &chosen) else {
        editor.notice = Some(Notice::Problem("The selected layers have no keys to copy".to_owned()));
        return;
    };
    ctx.copy_text(text);
    if command == Command::CutKeys {
        editor.edit_keys("Cut keys", keys::delete);
    } else {
        editor.notice = Some(Notice::Done(format!("Copied {}", keys::count_text(chosen.len()))));
    }
}

fn paste(editor: &mut Editor, text: &str) {
    let Some(action) = editor.action().map(|action| action.id) else {
        editor.notice = Some(Notice::Problem("Switch to Animate to paste keys".to_owned()));
        return;
    };
    let (frame, onto) = (editor.playback.frame(), editor.selection.layers().to_vec());
    let pasted = editor.try_edit("Paste keys", |document| clipboard::paste(document, action, frame, &onto, text));
    let Some(clipboard::Pasted { keys, left_out }) = pasted else { return };
    if let Some(reason) = left_out.first() {
        let others =
            if left_out.len() > 1 { format!(", and {} more like it", left_out.len() - 1) } else { String::new() };
        editor.notice = Some(Notice::Problem(format!("Not everything was pasted: {reason}{others}")));
    }
    editor.selection.keys = keys;
}

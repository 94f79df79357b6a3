//! Cutting, copying and pasting keys and layers through the system's clipboard.

use eframe::egui::{Context, Event, ViewportCommand};
use moorea_engine::unstable::{Document, Subject};

use super::App;
use crate::command::Command;
use crate::edit::clipboard::{self, layers::Pasted};
use crate::edit::{Progress, keys, layers};
use crate::state::{Editor, Notice};
use crate::wording::{counted, quoted_list};

impl App {
    /// Acts on the clipboard's shortcuts, which arrive as events of their own and not as keys.
    pub(super) fn take_clipboard_events(&mut self, ctx: &Context) {
        let is_ours = |event: &mut Event| matches!(event, Event::Cut | Event::Copy | Event::Paste(_));
        for event in ctx.input_mut(|input| input.events.extract_if(.., is_ours).collect::<Vec<_>>()) {
            let Some(editor) = self.editor_mut() else { return };
            match event {
                Event::Paste(text) if clipboard::layers::are_in(&text) => self.paste_layers(text),
                Event::Paste(text) => paste_keys(editor, &text),
                Event::Cut => editor.request(Command::Cut),
                _ => editor.request(Command::Copy),
            }
        }
    }

    /// Their pictures have to be decoded, which takes a while if they are large.
    fn paste_layers(&mut self, text: String) {
        let Some(site) = self.editor().map(Editor::site) else { return };
        let paste = move |document: &mut Document, _: &Progress| clipboard::layers::paste(document, &text, site);
        self.start_slow_edit("Pasting the layers", paste, |editor, edited| {
            let Some(pasted) = editor.edit_symbols("Paste layers", |document| edited.apply(document)) else { return };
            editor.notice.get_or_insert_with(|| Notice::Done(summary(&pasted)));
            editor.selection.set_layers(pasted.layers);
        });
    }
}

/// As with Delete, selected keys come before selected layers.
pub fn run(command: Command, ctx: &Context, editor: &mut Editor) {
    match command {
        // The text comes back as an event.
        Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
        Command::Cut | Command::Copy if editor.selection.keys.is_empty() => copy_layers(command, ctx, editor),
        _ => copy_keys(command, ctx, editor),
    }
}

fn copy_layers(command: Command, ctx: &Context, editor: &mut Editor) {
    let chosen = editor.selection.layers().to_vec();
    let count = counted(editor.selection.outermost(editor.document().root()).count(), "layer");
    let text = match clipboard::layers::copy(editor.document(), &chosen, editor.target(), editor.site()) {
        Ok(text) => text,
        Err(reason) => return editor.notice = Some(Notice::Problem(reason)),
    };
    if command == Command::Copy {
        editor.notice = Some(Notice::Done(format!("Copied {count}")));
    } else if editor.try_edit("Cut layers", |document| layers::delete(document, &chosen)).is_some() {
        editor.notice.get_or_insert(Notice::Done(format!("Cut {count}")));
    } else {
        return;
    }
    ctx.copy_text(text);
}

fn summary(Pasted { layers, companions, actions }: &Pasted) -> String {
    let mut text = format!("Pasted {}", counted(layers.len(), "layer"));
    if !companions.is_empty() {
        text += &format!(". Also needed: {}", quoted_list(companions));
    }
    if !actions.is_empty() {
        text += &format!(". Added {} for the keys: {}", counted(actions.len(), "action"), quoted_list(actions));
    }
    text
}

fn copy_keys(command: Command, ctx: &Context, editor: &mut Editor) {
    let Some(action) = editor.action() else { return };
    let mut chosen = editor.selection.keys.clone();
    if command == Command::CopyLayerKeys {
        chosen = keys::all(action);
        chosen.retain(|key| matches!(key.subject, Subject::Layer(layer) if editor.selection.contains(layer)));
    }
    let Some(text) = clipboard::keys::copy(editor.document(), action.id, &chosen) else {
        editor.notice = Some(Notice::Problem("The selected layers have no keys to copy".to_owned()));
        return;
    };
    ctx.copy_text(text);
    if command == Command::Cut {
        editor.edit_keys("Cut keys", keys::delete);
        // A second press must not go on to cut the layers.
        editor.selection.set_layers([]);
    }
    let verb = if command == Command::Cut { "Cut" } else { "Copied" };
    editor.notice = Some(Notice::Done(format!("{verb} {}", counted(chosen.len(), "key"))));
}

fn paste_keys(editor: &mut Editor, text: &str) {
    let Some(action) = editor.action().map(|action| action.id) else {
        let reason = if clipboard::keys::are_in(text) { "Switch to Animate to paste keys" } else { clipboard::NEITHER };
        editor.notice = Some(Notice::Problem(reason.to_owned()));
        return;
    };
    let (frame, onto) = (editor.playback.frame(), editor.selection.layers().to_vec());
    let pasted = editor.try_edit("Paste keys", |document| clipboard::keys::paste(document, action, frame, &onto, text));
    let Some(clipboard::keys::Pasted { keys, left_out }) = pasted else { return };
    if let Some(reason) = left_out.first() {
        let others =
            if left_out.len() > 1 { format!(", and {} more like it", left_out.len() - 1) } else { String::new() };
        editor.notice = Some(Notice::Problem(format!("Not everything was pasted: {reason}{others}")));
    }
    editor.selection.keys = keys;
}

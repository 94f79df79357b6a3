//! The commands of buttons, live text and sequences.

use moorea_engine::unstable::{Layer, LayerId};

use super::Command;
use crate::edit::buttons::{self, State};
use crate::edit::live_text;
use crate::state::{Editor, Mode, Tool};

impl Command {
    /// `None` for a command of another group.
    pub(super) fn can_run_on_campaign(self, editor: &Editor) -> Option<bool> {
        let (document, root) = (editor.document(), editor.document().root());
        Some(match self {
            Self::MakeButton => selected(editor).any(|layer| layer.button.is_none()),
            Self::RemoveButton => selected(editor).any(|layer| layer.button.is_some()),
            Self::LiveText => selected(editor).any(|layer| layer.live || document.shows_text(root, layer)),
            Self::PlaySequence => editor.action().is_some(),
            _ => return None,
        })
    }

    pub(super) fn run_on_campaign(self, editor: &mut Editor) {
        let (chosen, target) = (editor.selection.layers().to_vec(), editor.target());
        match self {
            Self::MakeButton => {
                editor.add_layers("Make button", |document| Ok(vec![buttons::make(document, &chosen, target)?]));
            }
            Self::RemoveButton => editor.edit("Remove button", |document| buttons::remove(document, &chosen)),
            Self::LiveText => {
                let is_live = !has_live_text(editor);
                editor.edit("Change live text", |document| live_text::set(document, &chosen, is_live));
            }
            Self::PlaySequence if editor.playback.sequence().is_some() => editor.stop_sequence(),
            Self::PlaySequence => editor.play_sequence(),
            Self::TryButtonsTool if editor.view.tool == Tool::TryButtons => {
                editor.view.tool = Tool::Move;
                editor.stop_sequence();
            }
            Self::TryButtonsTool => play_for_trying(editor),
            _ => {}
        }
    }
}

impl Editor {
    /// Whether the stage has a button, in a placed symbol or not.
    pub fn has_buttons(&self) -> bool {
        self.scene().is_ok_and(|scene| scene.rig().nodes().iter().any(|node| node.layer.button.is_some()))
    }

    /// Gives a button a new action, and opens that at its end with the button's art selected, ready for keys.
    pub fn add_button_state(&mut self, layer: LayerId, state: State) {
        let step = format!("New {} action", state.name());
        let Some(action) = self.edit(&step, |document| buttons::add_state(document, layer, state)) else { return };
        self.show_action(action);
        self.playback.seek(self.action().map_or(0, |action| action.length));
        let art = self.document().root().layer(layer).and_then(|layer| layer.parent);
        self.selection.set_layers([art.unwrap_or(layer)]);
    }
}

/// Whether any selected layer is live.
pub(super) fn has_live_text(editor: &Editor) -> bool {
    selected(editor).any(|layer| layer.live)
}

fn selected(editor: &Editor) -> impl Iterator<Item = &Layer> {
    editor.selection.layers().iter().filter_map(|&layer| editor.document().root().layer(layer))
}

/// Plays what a visitor would see under the states.
fn play_for_trying(editor: &mut Editor) {
    (editor.view.tool, editor.view.as_exported) = (Tool::TryButtons, false);
    let root = editor.document().root();
    let is_state = |name: &str| buttons::user_of(root, name).is_some();
    let is_elsewhere = editor.mode() == Mode::Setup || editor.action().is_some_and(|action| is_state(&action.name));
    let main = root.actions.iter().find(|action| !is_state(&action.name)).map(|action| action.id);
    if let Some(main) = main.filter(|_| is_elsewhere) {
        editor.show_action(main);
    }
    if !editor.playback.is_playing() {
        editor.play_sequence();
    }
}

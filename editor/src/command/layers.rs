//! The commands of the Layer menu.

use moorea_engine::unstable::{Document, Layer, LayerId};

use super::Command;
use crate::edit::order::{self, Restack};
use crate::edit::pose::Target;
use crate::edit::{layers, reparent, tree};
use crate::state::Editor;

impl Command {
    /// Whether what the command works on is there. True for a command of another menu.
    pub(super) fn has_its_layers(self, editor: &Editor) -> bool {
        let has_layers = editor.selection.primary().is_some();
        let all = || editor.document().root().layers.iter();
        match self {
            Self::GroupLayers
            | Self::MaskLayers
            | Self::ClipLayers
            | Self::DuplicateLayers
            | Self::RenameLayer
            | Self::SelectChildren
            | Self::HideLayers
            | Self::LockLayers
            | Self::BringToFront
            | Self::BringForward
            | Self::SendBackward
            | Self::SendToBack => has_layers,
            Self::Unparent => any_selected(editor, |layer| layer.parent.is_some()),
            Self::SoloLayers => has_layers || !editor.solo().is_empty(),
            Self::ShowAllLayers => !editor.solo().is_empty() || all().any(|layer| layer.hidden),
            Self::UnlockAllLayers => all().any(|layer| layer.locked),
            _ => true,
        }
    }

    pub(super) fn run_on_layers(self, editor: &mut Editor) {
        let (chosen, target) = (editor.selection.layers().to_vec(), editor.target());
        let all = |editor: &Editor| order::setup(editor.document().root());
        let family = |editor: &Editor| Vec::from_iter(layers::with_descendants(editor.document().root(), &chosen));
        match self {
            Self::NewLayer => editor.add_layers("New layer", |document| Ok(vec![tree::add_empty(document, "layer")])),
            Self::GroupLayers => {
                editor.add_layers("Group layers", |document| Ok(vec![tree::group(document, &chosen, target)?]))
            }
            Self::DuplicateLayers => {
                editor.add_layers("Duplicate layers", |document| Ok(tree::duplicate(document, &chosen)))
            }
            Self::MaskLayers => super::masks::mask_or_release(editor, &chosen),
            Self::ClipLayers => super::masks::clip_or_release(editor, &chosen),
            Self::Unparent => unparent(editor, &chosen),
            Self::SelectChildren => editor.selection.set_layers(family(editor)),
            Self::HideLayers => editor.set_hidden(&chosen, any_selected(editor, |layer| !layer.hidden)),
            Self::LockLayers => editor.set_locked(&chosen, any_selected(editor, |layer| !layer.locked)),
            Self::SoloLayers => editor.set_solo(if editor.solo() == chosen { Vec::new() } else { chosen }),
            Self::ShowAllLayers => {
                editor.set_solo(Vec::new());
                editor.set_hidden(&all(editor), false);
            }
            Self::UnlockAllLayers => editor.set_locked(&all(editor), false),
            Self::BringToFront => editor.restack(&family(editor), Restack::ToFront),
            Self::BringForward => editor.restack(&family(editor), Restack::Forward),
            Self::SendBackward => editor.restack(&family(editor), Restack::Backward),
            Self::SendToBack => editor.restack(&family(editor), Restack::ToBack),
            _ => {}
        }
    }
}

/// Steps that both a command and a gesture in a panel can make.
impl Editor {
    pub fn set_hidden(&mut self, chosen: &[LayerId], hidden: bool) {
        self.change_layers(if hidden { "Hide" } else { "Show" }, chosen, |layer| layer.hidden = hidden);
    }

    pub fn set_locked(&mut self, chosen: &[LayerId], locked: bool) {
        self.change_layers(if locked { "Lock" } else { "Unlock" }, chosen, |layer| layer.locked = locked);
    }

    pub fn restack(&mut self, chosen: &[LayerId], how: Restack) {
        let target = order::destination(self.document(), self.target());
        let name = if target == Target::Setup { "Change draw order" } else { "Key draw order" };
        self.edit(name, |document| order::restack(document, chosen, how, target));
    }

    /// Makes an edit, and selects the layers that it adds.
    pub fn add_layers(&mut self, name: &str, add: impl FnOnce(&mut Document) -> Result<Vec<LayerId>, String>) {
        if let Some(added) = self.try_edit(name, add) {
            self.selection.set_layers(added);
        }
    }

    fn change_layers(&mut self, verb: &str, chosen: &[LayerId], change: impl Fn(&mut Layer)) {
        let name = format!("{verb} {}", if chosen.len() == 1 { "layer" } else { "layers" });
        self.edit(&name, |document| chosen.iter().for_each(|&layer| layers::change(document, layer, &change)));
    }
}

fn any_selected(editor: &Editor, test: impl Fn(&Layer) -> bool) -> bool {
    editor.selection.layers().iter().filter_map(|&layer| editor.document().root().layer(layer)).any(test)
}

fn unparent(editor: &mut Editor, chosen: &[LayerId]) {
    let moment = editor.target();
    editor.try_edit("Change parent", |document| {
        reparent::outermost(document.root(), chosen).into_iter().try_for_each(|layer| {
            let grandparent = document.root().ancestors(layer).nth(1);
            reparent::set_parent(document, &[layer], grandparent, moment)
        })
    });
}

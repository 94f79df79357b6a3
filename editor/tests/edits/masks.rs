//! One random change to masks.

use fastrand::Rng;
use moorea::command::Command;
use moorea::edit::masks;
use moorea::state::Editor;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (root, chosen) = (editor.document().root(), editor.selection.layers().to_vec());
    let Some(any) = rng.choice(&root.layers).map(|layer| layer.id) else { return };
    let mask = rng.choice(root.layers.iter().filter_map(|layer| layer.mask).collect::<Vec<_>>());
    match (rng.u8(..6), mask) {
        (0, Some(mask)) => {
            editor.edit("show a mask", |document| masks::set_visible(document.root_mut(), mask, rng.bool()));
        }
        (1, Some(mask)) => {
            // What must keep masks sound, done to a mask or to what it masks.
            let masked = rng.choice(masks::masked_by(root, mask).map(|layer| layer.id).collect::<Vec<_>>()).unwrap();
            editor.selection.set_layers(rng.choice([vec![mask], vec![masked], vec![mask, masked]]).unwrap());
            let commands = [Command::Delete, Command::DuplicateLayers, Command::GroupLayers, Command::MaskLayers];
            rng.choice(commands).unwrap().run(editor);
        }
        (2, _) => {
            editor.add_mask("pick a mask", |document| masks::set(document, any, &chosen, rng.bool()).map(|()| any))
        }
        (3, _) => Command::ClipLayers.run(editor),
        _ => Command::MaskLayers.run(editor),
    }
}

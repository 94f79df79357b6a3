//! One random change to what is fixed to the screen.

use fastrand::Rng;
use moorea::edit::layers;
use moorea::state::Editor;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (chosen, fixed) = (editor.selection.layers().to_vec(), rng.u8(..3) > 0);
    editor.edit("fix to the screen", |document| layers::set_fixed(document, &chosen, fixed));
}

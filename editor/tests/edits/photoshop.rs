//! Imports a random version of one Photoshop file.

use fastrand::Rng;
use moorea::edit::photoshop;
use moorea::state::Editor;
use moorea_engine::unstable::psd::Artwork;

use crate::psd::*;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let mut some_layers = |names: &[(u32, &str)]| {
        let layer = |&(id, name)| {
            let rect = [rng.i32(-3..3), rng.i32(0..2), rng.i32(8..10), 8];
            let mut layer = filled(name, rect, rng.choice([RED, BLUE]).unwrap());
            layer.clipping = Some(rng.u8(..3) == 0);
            (rng.u8(..4) > 0).then(|| if rng.bool() { with_id(id, layer) } else { layer })
        };
        names.iter().filter_map(layer).collect::<Vec<_>>()
    };
    let (inner, mut layers) = (some_layers(&[(1, "a"), (2, "a"), (3, "")]), some_layers(&[(4, "手"), (5, "ball")]));
    layers.push(group("group", inner));
    let mut psd = canvas(layers);
    psd.width += f64::from(rng.u8(..2));
    let artwork = Artwork::read(&std::env::temp_dir().join("art.psd"), &bytes(&psd), &|_| Ok(())).unwrap();
    let earlier = photoshop::earlier_import(editor.document(), &artwork);
    editor.edit("import a PSD", |document| photoshop::import(document, &artwork, earlier).unwrap());
}

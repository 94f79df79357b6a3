//! A Photoshop file's clipping masks, as masks of the layers that show its pictures.

use moorea_engine::unstable::psd::Part;
use moorea_engine::unstable::{Became, Document, ImportedLayer, Layer, Symbol, TextureId};

use super::adding::setup_texture;
use super::{Report, image_of};
use crate::edit::masks;

/// Masks what the file has newly clipped, and releases what it no longer clips. A mask that the animator has
/// released, or replaced with one that is no picture of the file, stays so.
pub(super) fn follow(
    document: &mut Document,
    parts: &[Part],
    links: &[Option<Became>],
    earlier: &[ImportedLayer],
    report: &mut Report,
) {
    let texture_of = |index: usize| Some(image_of((*links.get(index)?)?)?.0);
    let pictures: Vec<_> = (0..parts.len()).filter_map(texture_of).collect();
    let earlier: Vec<_> = earlier.iter().filter_map(|old| Some((image_of(old.became)?.0, old.clipped))).collect();
    let is_of_file = |texture| pictures.contains(&texture) || earlier.iter().any(|(old, _)| *old == texture);
    let symbols: Vec<_> = document.symbols().map(|(id, _)| id).collect();
    for (index, part) in parts.iter().enumerate() {
        let Some(texture) = texture_of(index) else { continue };
        let (base, was_clipped) = (part.mask.and_then(texture_of), earlier.contains(&(texture, true)));
        for &id in symbols.iter().filter(|_| was_clipped || base.is_some()) {
            let Some(mut symbol) = document.symbol(id).map(|symbol| Symbol::clone(symbol)) else { continue };
            let is_stale = |layer: &&Layer| {
                let mask = layer.mask.and_then(|mask| setup_texture(symbol.layer(mask)?));
                mask != base && (!was_clipped || mask.is_some_and(is_of_file))
            };
            let stale: Vec<_> = showing(&symbol, texture).filter(is_stale).cloned().collect();
            if stale.is_empty() {
                continue;
            }
            let faults = stale.iter().filter_map(|layer| clip(&mut symbol, layer, base).err());
            report.warnings.extend(faults.map(|fault| format!("“{}” is not clipped: {fault}", part.name())));
            document.set_symbol(id, symbol);
            if ![&report.updated, &report.added].iter().any(|names| names.iter().any(|name| name == part.name())) {
                report.updated.push(part.name().to_owned());
            }
        }
    }
}

fn showing(symbol: &Symbol, texture: TextureId) -> impl Iterator<Item = &Layer> {
    symbol.layers.iter().map(AsRef::as_ref).filter(move |layer| setup_texture(layer) == Some(texture))
}

/// Of several layers that show the base, it takes the nearest, and a sibling first.
fn clip(symbol: &mut Symbol, layer: &Layer, base: Option<TextureId>) -> Result<(), String> {
    let Some(base) = base else {
        masks::release(symbol, &[layer.id]);
        return Ok(());
    };
    let place = |layer: &Layer| symbol.layer_index(layer.id).unwrap_or(0);
    let distance = |other: &&Layer| (other.parent != layer.parent, place(other).abs_diff(place(layer)));
    let base = showing(symbol, base).min_by_key(distance).ok_or("no layer beside it shows its base")?.id;
    masks::apply(symbol, base, &[layer.id], true)
}

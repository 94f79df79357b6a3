//! Adding the layers of a Photoshop file that the project does not have.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::psd::{Artwork, Part};
use moorea_engine::unstable::{
    Became, Document, Layer, LayerId, Pose, Rig, Shown, Symbol, SymbolId, TextureId, Transform,
};

use super::{Report, vector};
use crate::edit::{stage, symbols};

/// A picture of the file that the scene already shows.
struct Neighbour {
    /// In [`Artwork::parts`].
    index: usize,
    layer: LayerId,
    world_from_canvas: DAffine2,
}

/// Each goes into its group and its place in the order, and lies as it does in the file beside its nearest
/// neighbour, wherever that has been moved to.
///
/// They go into whichever symbol shows most of the file's other pictures, or else into the scene.
pub fn add_new(
    document: &mut Document,
    artwork: &Artwork,
    links: &mut [Option<Became>],
    report: &mut Report,
) -> Result<(), String> {
    let home = home(document, links);
    let mut inside = symbols::exchanged(document, home);
    add_to_scene(&mut inside, artwork, links, report)?;
    *document = symbols::exchanged(&inside, home);
    Ok(())
}

/// The scene wins a tie.
fn home(document: &Document, links: &[Option<Became>]) -> SymbolId {
    let linked = links.iter().flatten();
    let textures: Vec<_> = linked.filter_map(|link| super::image_of(*link)).map(|(texture, _)| texture).collect();
    let shown = |symbol: &Symbol| {
        let own: BTreeSet<_> = symbol.layers.iter().filter_map(|layer| setup_texture(layer)).collect();
        textures.iter().filter(|texture| own.contains(texture)).count()
    };
    document.symbols().min_by_key(|(_, symbol)| Reverse(shown(symbol))).map_or(SymbolId::ROOT, |(id, _)| id)
}

fn add_to_scene(
    document: &mut Document,
    artwork: &Artwork,
    links: &mut [Option<Became>],
    report: &mut Report,
) -> Result<(), String> {
    let is_blank = document.symbols().all(|(_, symbol)| symbol.layers.is_empty());
    if is_blank {
        [document.stage.width, document.stage.height] = artwork.canvas;
    }
    let rig = Rig::new(document)?;
    let pose = Pose::new(&rig);
    let neighbours: Vec<_> =
        (0..links.len()).filter_map(|index| neighbour(&rig, &pose, index, links[index]?)).collect();
    let world_of = |layer: &Arc<Layer>| Some((layer.id, pose.nodes().get(rig.node_of(layer.id)?)?.world));
    let mut worlds: HashMap<LayerId, DAffine2> = document.root().layers.iter().filter_map(world_of).collect();
    let centred = (stage::middle(&document.stage) - DVec2::from(artwork.canvas.map(f64::from)) / 2.0).round();
    let centred = if is_blank { -vector(document.stage.origin.map(i64::from)) } else { centred };

    let index_of = |document: &Document, layer| document.root().layer_index(layer).unwrap_or(0);
    let mut place = neighbours.first().map_or(0, |first| index_of(document, first.layer));
    for (index, is_new) in new_parts(&artwork.parts, links).into_iter().enumerate() {
        let part = &artwork.parts[index];
        if let Some(known) = neighbours.iter().find(|known| known.index == index) {
            place = index_of(document, known.layer) + 1;
        } else if is_new {
            let distance = |to: &&Neighbour| (artwork.parts[to.index].parent != part.parent, to.index.abs_diff(index));
            let nearest = neighbours.iter().min_by_key(distance).map(|nearest| nearest.world_from_canvas);
            let world =
                nearest.unwrap_or(DAffine2::from_translation(centred)) * DAffine2::from_translation(part.pivot());
            let (mut layer, imported) = part.to_layer(document);
            hang(&mut layer, world, part.parent.and_then(|parent| links[parent]), &worlds);
            worlds.insert(layer.id, world);
            links[index] = Some(imported.became);
            report.added.extend(part.picture.is_some().then(|| part.name().to_owned()));
            report.new_layers.push(layer.id);
            document.root_mut().layers.insert(place, Arc::new(layer));
            place += 1;
        }
    }
    Ok(())
}

/// Which parts to add. After the first import a group comes only with a new picture, so a deleted one stays away.
fn new_parts(parts: &[Part], links: &[Option<Became>]) -> Vec<bool> {
    let is_first = links.iter().all(Option::is_none);
    let mut is_new: Vec<_> = parts.iter().map(|part| is_first || part.picture.is_some()).collect();
    for (index, part) in parts.iter().enumerate().rev() {
        is_new[index] &= links[index].is_none();
        if let Some(parent) = part.parent {
            is_new[parent] |= is_new[index];
        }
    }
    is_new
}

/// Puts a layer at `world`, under its group unless that is scaled to nothing.
fn hang(layer: &mut Layer, world: DAffine2, group: Option<Became>, worlds: &HashMap<LayerId, DAffine2>) {
    let mut local = world;
    if let Some(Became::Group(group)) = group
        && let Some(parent) = worlds.get(&group).filter(|parent| parent.matrix2.determinant().abs() > 1e-9)
    {
        (layer.parent, local) = (Some(group), parent.inverse() * world);
    }
    layer.setup.transform = Transform::from_matrix(&local, &Transform::IDENTITY);
}

fn neighbour(rig: &Rig, pose: &Pose, index: usize, became: Became) -> Option<Neighbour> {
    let Became::Image { texture, corner } = became else { return None };
    let layer = rig.document().root().layers.iter().find(|layer| setup_texture(layer) == Some(texture))?.id;
    let image_from_canvas = DAffine2::from_scale(DVec2::splat(rig.document().textures.get(&texture)?.scale.recip()))
        * DAffine2::from_translation(-vector(corner));
    Some(Neighbour {
        index,
        layer,
        world_from_canvas: pose.display_world(rig, rig.node_of(layer)?) * image_from_canvas,
    })
}

pub(super) fn setup_texture(layer: &Layer) -> Option<TextureId> {
    match layer.setup.image? {
        Shown::Texture(texture) => Some(texture),
        Shown::Display(display) => layer.display(display)?.texture(),
    }
}

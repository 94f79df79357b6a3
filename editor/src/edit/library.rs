//! Renaming, replacing and deleting the images of the library.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{
    Channel, Display, DisplayKind, Document, Layer, LayerId, Picture, Region, Shown, Symbol, Texture, TextureId, Trim,
    Value, unique_name,
};

use super::pose::{self, Target};

/// The layers that may show each image, in the scene and in symbols. An unused image is not listed.
pub fn users(document: &Document) -> BTreeMap<TextureId, BTreeSet<LayerId>> {
    let mut users: BTreeMap<TextureId, BTreeSet<LayerId>> = BTreeMap::new();
    let mut add = |texture, layer| users.entry(texture).or_default().insert(layer);
    for (_, symbol) in document.symbols() {
        for layer in &symbol.layers {
            for texture in bare_textures(symbol, layer).chain(layer.displays.iter().filter_map(Display::texture)) {
                add(texture, layer.id);
            }
        }
    }
    for ((layer, shown), with) in document.skins.iter().flat_map(|skin| &skin.swaps) {
        for texture in with.iter().chain([shown]).copied().filter_map(bare) {
            add(texture, *layer);
        }
    }
    users
}

/// Renames an image, with a number after the name if another has it.
pub fn rename(document: &mut Document, id: TextureId, name: &str) {
    let Some(mut texture) = document.textures.get(&id).map(|texture| Texture::clone(texture)) else { return };
    texture.name = unique_name(name, |name| document.texture_named(name).is_some_and(|other| other != id));
    document.set_texture(id, texture);
}

/// Takes images out of the library.
///
/// # Errors
/// Names a layer that shows one of them, and changes nothing.
pub fn delete(document: &mut Document, textures: &[TextureId]) -> Result<(), String> {
    let users = users(document);
    for (id, texture) in document.textures.iter().filter(|(id, _)| textures.contains(id)) {
        let user = users.get(id).and_then(BTreeSet::first);
        if let Some(layer) = user.and_then(|&user| document.symbols().find_map(|(_, symbol)| symbol.layer(user))) {
            return Err(format!("“{}” cannot be deleted while the layer “{}” shows it", texture.name, layer.name));
        }
    }
    Arc::make_mut(&mut document.textures).retain(|id, _| !textures.contains(id));
    Ok(())
}

/// Takes out the images that nothing shows, and counts them.
pub fn delete_unused(document: &mut Document) -> usize {
    let (users, count) = (users(document), document.textures.len());
    Arc::make_mut(&mut document.textures).retain(|id, _| users.contains_key(id));
    count - document.textures.len()
}

/// Makes a layer show an image, in the setup pose or from a key on.
///
/// Where the layer places its images through displays, as an imported slot does, the new image takes the place of
/// the one that shows now.
pub fn swap(document: &mut Document, layer: LayerId, texture: TextureId, target: Target) {
    let Some(values) = pose::properties(document, layer, target) else { return };
    if document.textures.contains_key(&texture) {
        let placed = super::art::display_on_pivot(document, layer, &values, texture);
        let placed = placed.or_else(|| display_for(document, layer, values.image, texture));
        let shown = placed.unwrap_or(Shown::Texture(texture));
        // In a layer that never had an image, the pivot is still at its default and would be the picture's corner.
        let is_first = document.root().layer(layer).is_some_and(|layer| !ever_shows(document.root(), layer));
        if let Some(DVec2 { x, y }) = document.textures.get(&texture).map(|new| new.natural_pivot())
            && is_first
            && values.origin == DVec2::ZERO
        {
            pose::set_numbers(document, layer, Target::Setup, &[(Channel::OriginX, x), (Channel::OriginY, y)]);
        }
        pose::set(document, layer, target, Channel::Image, Value::Image(Some(shown)));
    }
}

/// Gives one image the whole of another picture. Other regions of its atlas are left alone.
///
/// No layer changes. A picture of another size is laid so that the pivot is at the same place in it, in proportion.
pub fn replace_picture(document: &mut Document, id: TextureId, picture: Arc<Picture>) {
    let Some(old) = document.textures.get(&id).cloned() else { return };
    let whole = Texture::whole("", Arc::clone(&picture)).region();
    let mut new = Texture::clone(&old).with_source(Arc::clone(&picture), whole);
    let is_cut_from_atlas = !is_whole(&old);
    match old.trim {
        _ if new.size() == old.size() => {}
        // Meshes are mapped to the trimmed part, so the same margin is cut again.
        Some(trim) if whole.size == trim.size && is_cut_from_atlas && has_mesh(document, id) => {
            new = new.with_source(picture, Region { corner: trim.offset, size: old.size() * old.scale, rotated: false })
        }
        _ if whole.size == old.full_size() => (new.trim, new.scale) = (None, 1.0),
        _ => {
            let (corner, size) =
                if is_cut_from_atlas { (DVec2::ZERO, old.full_size()) } else { (old.offset(), old.size()) };
            let pivot = pivot_of(document, id).unwrap_or(corner + size / 2.0);
            let offset = ((pivot - (pivot - corner) / size.max(DVec2::ONE) * new.size()) * old.scale).round();
            let trim = Trim { offset, size: (old.full_size() * old.scale).max(DVec2::ONE) };
            new.trim = (offset != DVec2::ZERO).then_some(trim);
        }
    }
    document.set_texture(id, new);
}

/// Puts a new version of a file in place of the `old` ones. Regions of an atlas keep their places in it.
pub fn reload(document: &mut Document, old: &[Arc<Picture>], new: &Arc<Picture>) {
    for (&id, texture) in Arc::clone(&document.textures).iter().filter(|(_, texture)| old.contains(texture.picture())) {
        if is_whole(texture) {
            replace_picture(document, id, Arc::clone(new));
        } else {
            document.set_texture(id, Texture::clone(texture).with_source(Arc::clone(new), texture.region()));
        }
    }
}

fn is_whole(texture: &Texture) -> bool {
    texture.region() == Texture::whole("", Arc::clone(texture.picture())).region()
}

pub(super) fn bare(shown: Shown) -> Option<TextureId> {
    if let Shown::Texture(id) = shown { Some(id) } else { None }
}

/// The textures that a layer shows without a display, in its setup pose or at any key.
pub(super) fn bare_textures<'a>(symbol: &'a Symbol, layer: &'a Layer) -> impl Iterator<Item = TextureId> {
    let tracks = symbol.actions.iter().filter_map(|action| action.track(layer.id, Channel::Image));
    let keys = tracks.flat_map(|track| track.keys());
    let keyed = keys.filter_map(|key| if let Value::Image(image) = key.value { image } else { None });
    layer.setup.image.into_iter().chain(keyed).filter_map(bare)
}

fn ever_shows(symbol: &Symbol, layer: &Layer) -> bool {
    !layer.displays.is_empty() || bare_textures(symbol, layer).next().is_some()
}

fn all_layers(document: &Document) -> impl Iterator<Item = (&Symbol, &Layer)> {
    document.symbols().flat_map(|(_, symbol)| symbol.layers.iter().map(move |layer| (&**symbol, &**layer)))
}

fn has_mesh(document: &Document, texture: TextureId) -> bool {
    let mut displays = all_layers(document).flat_map(|(_, layer)| &layer.displays);
    displays.any(|display| display.texture() == Some(texture) && !matches!(display.kind, DisplayKind::Image { .. }))
}

/// The point of the untrimmed image that the first layer to show it turns about.
fn pivot_of(document: &Document, texture: TextureId) -> Option<DVec2> {
    all_layers(document).find_map(|(symbol, layer)| {
        let display = layer.displays.iter().find(|display| display.kind == DisplayKind::Image { texture });
        let shown_bare = || bare_textures(symbol, layer).any(|shown| shown == texture).then_some(layer.setup.origin);
        display.map(|display| display.origin).or_else(shown_bare)
    })
}

/// The layer's display of `texture`, which is made like the current one if there is none.
fn display_for(document: &mut Document, layer: LayerId, current: Option<Shown>, texture: TextureId) -> Option<Shown> {
    if let Some(shown) = current.and_then(|current| super::photoshop::in_register(document, layer, current, texture)) {
        return Some(shown);
    }
    let owner = document.root().layer(layer)?;
    let drawn = current.and_then(|shown| if let Shown::Display(id) = shown { owner.display(id) } else { None });
    if let Some(known) = drawn.into_iter().chain(&owner.displays).find(|display| display.texture() == Some(texture)) {
        return Some(Shown::Display(known.id));
    }
    let (model, new) = (drawn?, document.textures.get(&texture)?);
    let old_size = document.textures.get(&model.texture()?)?.full_size();
    let name = unique_name(&new.name, |name| owner.displays.iter().any(|display| display.name == name));
    let (kind, origin) = match model.kind {
        DisplayKind::Mesh { .. } => (DisplayKind::SharedMesh { texture, source: model.id, deform: true }, model.origin),
        DisplayKind::SharedMesh { source, deform, .. } => {
            (DisplayKind::SharedMesh { texture, source, deform }, model.origin)
        }
        _ => (DisplayKind::Image { texture }, model.origin / old_size.max(DVec2::ONE) * new.full_size()),
    };
    let transform = model.transform;
    let display = Display { transform, origin, ..Display::new(document.new_id(), name, kind) };
    let id = display.id;
    document.root_mut().layer_mut(layer)?.displays.push(display);
    Some(Shown::Display(id))
}

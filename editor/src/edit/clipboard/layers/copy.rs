//! From layers to text.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use moorea_engine::Project;
use moorea_engine::unstable::{Document, Layer, LayerId, Skin, Symbol, SymbolId};

use super::{Clip, Original, Role, Site, with_needs};
use crate::edit::layers::with_descendants;
use crate::edit::pose::Target;
use crate::edit::posed::Posed;
use crate::edit::{graft, library, symbols};

/// The chosen layers with their children and all that they use. Their place on the stage is the one at `moment`.
///
/// # Errors
/// Says why the document cannot be played.
pub fn copy(document: &Document, chosen: &[LayerId], moment: Target, site: Site) -> Result<String, String> {
    let (root, posed) = (document.root(), Posed::at(document, moment)?);
    let family = with_descendants(root, chosen);
    let members = with_needs(root, &family, |_| false);
    let original = |layer: &Layer| Original(layer.id.0, layer.name.clone());
    let role = |layer: &Arc<Layer>| Role {
        original: original(layer),
        is_copied: family.contains(&layer.id),
        parent: layer.parent.and_then(|parent| root.layer(parent)).map(original),
        stage_from_parent: (site.stage_from_document * posed.world(layer.parent)).to_cols_array(),
    };
    let roles = root.layers.iter().filter(|layer| members.contains(&layer.id)).map(role).collect();

    let mut scene = graft::cutting(root, &members, &family);
    for layer in scene.layers.iter_mut().filter(|layer| layer.parent.is_some_and(|it| !members.contains(&it))) {
        Arc::make_mut(layer).parent = None;
    }
    let project = Project::from_document("layers", &alone(document, scene)).map_err(|error| error.to_string())?;
    let files = project.detached_files();
    let pictures = files.pictures().filter(|(_, picture)| picture.art().is_none());
    let pictures =
        pictures.filter_map(|(path, picture)| Some((path.to_owned(), BASE64_STANDARD.encode(picture.bytes()?))));
    let clip = Clip { pictures: pictures.collect(), project: files.text, source: site.project, roles };
    serde_json::to_string(&clip).map_err(|error| error.to_string())
}

/// A document of `scene`, with the symbols, skins and images of `document` that it uses.
fn alone(document: &Document, scene: Symbol) -> Document {
    let mut alone = Document::default();
    for id in symbols::held_by(document, &scene) {
        alone.set_symbol(id, document.symbol(id).map(|symbol| Symbol::clone(symbol)).unwrap_or_default());
    }
    alone.set_symbol(SymbolId::ROOT, scene);
    let layers: BTreeSet<_> = alone.symbols().flat_map(|(_, symbol)| &symbol.layers).map(|layer| layer.id).collect();
    for skin in &document.skins {
        let mut skin = Skin::clone(skin);
        skin.swaps.retain(|(layer, _), _| layers.contains(layer));
        alone.skins.extend((!skin.swaps.is_empty()).then(|| Arc::new(skin)));
    }
    alone.textures = Arc::clone(&document.textures);
    library::delete_unused(&mut alone);
    alone
}

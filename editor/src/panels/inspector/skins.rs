//! What each skin shows in place of the selected layer's image.

use eframe::egui::Ui;
use moorea_engine::unstable::{Document, Layer, LayerId, Shown, Skin, TextureId};

use super::appearance::image_name;
use crate::edit::skins;
use crate::state::Editor;
use crate::widgets;

enum Choice {
    Unchanged,
    Hidden,
    Layer(LayerId),
    Image(TextureId),
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let all = editor.document().skins.clone();
    let Some((_, shown)) = skins::slot(editor.document(), layer.id, editor.target()).ok().filter(|_| !all.is_empty())
    else {
        return;
    };
    widgets::section(ui, "In each skin", |ui| {
        for skin in &all {
            let choice = widgets::property(ui, &skin.name, |ui| choose(ui, editor.document(), skin, layer, shown));
            let (Some(choice), skin) = (choice, &skin.name) else { continue };
            editor.dress("Change skin", skin, &[layer.id], |document, slot| {
                match choice {
                    Choice::Unchanged => skins::clear(document, skin, slot),
                    Choice::Hidden => skins::set(document, skin, slot, None),
                    Choice::Layer(variant) => skins::assign_layer(document, skin, slot, variant)?,
                    Choice::Image(texture) => skins::assign(document, skin, slot, texture)?,
                }
                Ok(())
            });
        }
    });
}

fn choose(ui: &mut Ui, document: &Document, skin: &Skin, layer: &Layer, shown: Shown) -> Option<Choice> {
    let current = match skin.swaps.get(&(layer.id, shown)) {
        None => "Unchanged",
        Some(None) => "Hidden",
        Some(with) => image_name(document, layer, *with),
    };
    let mut chosen = None;
    widgets::drop_down(ui, &format!("Image in {}", skin.name), current, |ui| {
        let mut offer = |ui: &mut Ui, label: &str, choice| {
            if ui.selectable_label(label == current, label).clicked() {
                chosen = Some(choice);
            }
        };
        offer(ui, "Unchanged", Choice::Unchanged);
        offer(ui, "Hidden", Choice::Hidden);
        ui.separator();
        for variant in hidden_pictures(document).filter(|variant| variant.id != layer.id) {
            offer(ui, &format!("Layer {}, in its place", variant.name), Choice::Layer(variant.id));
        }
        for (id, texture) in document.textures.iter() {
            offer(ui, &texture.name, Choice::Image(*id));
        }
    });
    chosen
}

/// Layered art keeps its variants as hidden layers, or in hidden groups.
fn hidden_pictures(document: &Document) -> impl Iterator<Item = &Layer> {
    let root = document.root();
    let hidden: Vec<_> = root.layers.iter().filter(|layer| layer.hidden).map(|layer| layer.id).collect();
    let unseen = crate::edit::layers::with_descendants(root, &hidden);
    root.layers.iter().map(AsRef::as_ref).filter(move |it: &&Layer| it.setup.image.is_some() && unseen.contains(&it.id))
}

//! From keys to text.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use moorea_engine::unstable::art::Art;
use moorea_engine::unstable::{
    ActionId, Channel, DisplayId, Document, Ease, Event, Key, LayerId, Picture, Shown, Subject, Texture, TextureId,
    Value,
};

use super::{Clip, ClipEase, ClipEvent, ClipImage, ClipPicture, ClipTrack, ClipValue, LayerName, Owner};
use crate::edit::keys::{self, KeySet};

/// The chosen keys with the images that they show, timed from the first. `None` if there are none.
pub fn copy(document: &Document, action: ActionId, chosen: &KeySet) -> Option<String> {
    let action = document.root().action(action)?;
    let (first, last) = keys::extent(action, chosen)?;
    let start = first.floor();
    let mut copier = Copier { document, textures: BTreeSet::new() };
    let tracks = keys::by_track(action, chosen).into_iter();
    let tracks = tracks.filter_map(|(subject, channel, keys)| copier.track(subject, channel, &keys, start)).collect();
    let mut pictures = Vec::new();
    let textures = copier.textures.iter().filter_map(|id| document.textures.get(id));
    let images = textures.map(|texture| image(texture, &mut pictures)).collect();
    let pictures = pictures.into_iter().map(|picture| ClipPicture {
        file: picture.file().to_owned(),
        base64: picture.bytes().map(|bytes| BASE64_STANDARD.encode(bytes)),
        art: picture.art().map(Art::to_json),
    });
    serde_json::to_string(&Clip { length: (last - start).ceil() as u32, tracks, images, pictures: pictures.collect() })
        .ok()
}

struct Copier<'a> {
    document: &'a Document,
    /// Those that the keys so far show.
    textures: BTreeSet<TextureId>,
}

impl Copier<'_> {
    fn track(&mut self, subject: Subject, channel: Channel, keys: &[Key], start: f64) -> Option<ClipTrack> {
        let owner = match subject {
            Subject::Action => Owner::Action,
            Subject::Layer(layer) => Owner::Layer(self.layer_name(layer)?),
            Subject::Constraint(id) => {
                Owner::Constraint(self.document.root().constraints.iter().find(|each| each.id == id)?.name.clone())
            }
        };
        let key = |key: &Key| Some((key.at - start, self.value(subject, &key.value)?, ease(&key.ease)));
        let keys = keys.iter().filter_map(key).collect();
        Some(ClipTrack {
            owner,
            channel: channel.name().to_owned(),
            mesh: if let Channel::Deform(mesh) = channel { self.display_name(subject, mesh) } else { None },
            vertices: super::vertex_count(self.document, subject, channel),
            setup: keys::setup_value(self.document, subject, channel).and_then(|value| value.number()),
            keys,
        })
    }

    fn value(&mut self, subject: Subject, value: &Value) -> Option<ClipValue> {
        Some(match value {
            Value::Number(number) => ClipValue::Number(*number),
            Value::Tint(tint) => ClipValue::Tint(*tint),
            Value::Image(None) => ClipValue::Blank,
            Value::Image(Some(Shown::Texture(id))) => {
                self.textures.insert(*id);
                ClipValue::Image(self.document.textures.get(id)?.name.clone())
            }
            Value::Image(Some(Shown::Display(id))) => ClipValue::Display(self.display_name(subject, *id)?),
            Value::Offsets(offsets) => ClipValue::Offsets(offsets.iter().map(|offset| offset.to_array()).collect()),
            Value::Play(name) => ClipValue::Play(name.to_string()),
            Value::Flag(flag) => ClipValue::Flag(*flag),
            Value::Events(events) => ClipValue::Events(events.iter().map(|event| self.event(event)).collect()),
            Value::Order(layers) => ClipValue::Order(layers.iter().filter_map(|&id| self.layer_name(id)).collect()),
            Value::Unknown(extra) => ClipValue::Unknown((**extra).clone()),
        })
    }

    fn event(&self, event: &Event) -> ClipEvent {
        let Event { name, layer, data, extra } = event.clone();
        ClipEvent { name, layer: layer.and_then(|layer| self.layer_name(layer)), data, extra }
    }

    fn layer_name(&self, id: LayerId) -> Option<LayerName> {
        let name = &self.document.root().layer(id)?.name;
        let mut namesakes = self.document.root().layers.iter().filter(|layer| layer.name == *name);
        Some(LayerName(name.clone(), namesakes.position(|layer| layer.id == id)?))
    }

    fn display_name(&self, subject: Subject, display: DisplayId) -> Option<String> {
        let Subject::Layer(layer) = subject else { return None };
        Some(self.document.root().layer(layer)?.display(display)?.name.clone())
    }
}

fn ease(ease: &Ease) -> ClipEase {
    match ease {
        Ease::Bezier(controls) => ClipEase::Bezier(*controls),
        Ease::Table(samples) => ClipEase::Table(samples.to_vec()),
        named => ClipEase::Named(named.name().unwrap_or_default()),
    }
}

fn image<'a>(texture: &'a Texture, pictures: &mut Vec<&'a Arc<Picture>>) -> ClipImage {
    let picture = pictures.iter().position(|picture| *picture == texture.picture()).unwrap_or_else(|| {
        pictures.push(texture.picture());
        pictures.len() - 1
    });
    let region = texture.region();
    ClipImage {
        name: texture.name.clone(),
        picture,
        corner: region.corner.to_array(),
        size: region.size.to_array(),
        rotated: region.rotated,
        trim: texture.trim.map(|trim| [trim.offset.to_array(), trim.size.to_array()]),
        scale: texture.scale,
        abuts: texture.abuts(),
        fills_picture: texture.fills_picture(),
    }
}

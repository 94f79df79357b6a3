//! From text to keys. The text may come from anywhere, so all of it is checked.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec2;
use moorea_engine::unstable::art::Art;
use moorea_engine::unstable::{
    ActionId, Channel, DisplayId, Document, Ease, Event, Key, LayerId, Picture, Region, Shown, Subject, Texture,
    TextureId, Trim, Value, limits,
};

use super::{Clip, ClipEase, ClipEvent, ClipTrack, ClipValue, LayerName, Owner};
use crate::edit::actions;
use crate::edit::clipboard::NEITHER;
use crate::edit::keys::{self, KeyId, KeySet};

const DAMAGED: &str = "the copied keys are damaged";

/// What came of a paste.
pub struct Pasted {
    pub keys: KeySet,
    /// Why some keys were left out.
    pub left_out: BTreeSet<String>,
}

/// Puts copied keys into an action from `frame` on.
///
/// The keys of one layer go to every layer of `onto`, if there are any; all others go by name. Numbers keep their
/// distance from the setup pose. An image that the project has no namesake of is added to it.
///
/// # Errors
/// Says why not one key could be pasted.
pub fn paste(
    document: &mut Document,
    action: ActionId,
    frame: u32,
    onto: &[LayerId],
    text: &str,
) -> Result<Pasted, String> {
    let clip: Clip = serde_json::from_str(text).map_err(|_| NEITHER)?;
    let end = frame.checked_add(clip.length).filter(|end| *end <= limits::FRAMES);
    let end = end.ok_or_else(|| format!("The keys would end after frame {}", limits::FRAMES))?;
    let mut layers = clip.tracks.iter().map(|track| &track.owner).filter(|owner| matches!(owner, Owner::Layer(_)));
    let first_layer = layers.next();
    let onto = if layers.all(|layer| Some(layer) == first_layer) { onto } else { &[] };
    let mut paster = Paster { document, clip: &clip, pictures: HashMap::new(), left_out: BTreeSet::new() };
    let mut pasted = Vec::new();
    for track in &clip.tracks {
        for subject in paster.subjects(&track.owner, onto) {
            let Some((channel, keys)) = paster.keys(track, subject, frame.into()) else { continue };
            pasted.extend(keys.iter().map(|key| KeyId::new(subject, channel, key.at)));
            actions::change(paster.document, action, |action| {
                action.length = action.length.max(end);
                action.edit_track(subject, channel, |track| *track = keys::merged(track.keys().iter(), keys));
            });
        }
    }
    if pasted.is_empty() {
        return Err(format!("Nothing was pasted: {}", paster.left_out.first().map_or(DAMAGED, String::as_str)));
    }
    Ok(Pasted { keys: pasted.into_iter().collect(), left_out: paster.left_out })
}

struct Paster<'a> {
    document: &'a mut Document,
    clip: &'a Clip,
    /// The clip's pictures that have been decoded, by index.
    pictures: HashMap<usize, Arc<Picture>>,
    left_out: BTreeSet<String>,
}

impl Paster<'_> {
    fn noting<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|reason| self.left_out.insert(reason)).ok()
    }

    fn subjects(&mut self, owner: &Owner, onto: &[LayerId]) -> Vec<Subject> {
        let found = match owner {
            Owner::Layer(_) if !onto.is_empty() => return onto.iter().map(|&layer| layer.into()).collect(),
            Owner::Layer(name) => self.layer(name).map(Subject::Layer),
            Owner::Action => Ok(Subject::Action),
            Owner::Constraint(name) => {
                let found = self.document.root().constraints.iter().find(|each| each.name == *name);
                found.map(|each| each.id.into()).ok_or_else(|| format!("there is no constraint “{name}”"))
            }
        };
        self.noting(found).into_iter().collect()
    }

    fn layer(&self, LayerName(name, above): &LayerName) -> Result<LayerId, String> {
        let found = self.document.root().layers.iter().filter(|layer| layer.name == *name).nth(*above);
        found.map(|layer| layer.id).ok_or_else(|| format!("there is no layer “{name}”"))
    }

    fn display(&self, subject: Subject, name: &str) -> Result<DisplayId, String> {
        let layer = if let Subject::Layer(layer) = subject { self.document.root().layer(layer) } else { None };
        let layer = layer.ok_or(DAMAGED)?;
        let found = layer.displays.iter().find(|display| display.name == name);
        found.map(|display| display.id).ok_or_else(|| format!("“{}” has nothing to show called “{name}”", layer.name))
    }

    fn channel(&self, track: &ClipTrack, subject: Subject) -> Result<Channel, String> {
        if let Some(mesh) = &track.mesh {
            let channel = Channel::Deform(self.display(subject, mesh)?);
            return match super::vertex_count(self.document, subject, channel) {
                count @ Some(_) if count == track.vertices => Ok(channel),
                _ => Err(format!("“{mesh}” does not have the vertices that the deform keys were made for")),
            };
        }
        let own: &[Channel] = match subject {
            Subject::Action => &[Channel::Events, Channel::Order],
            Subject::Constraint(_) => &[Channel::Weight, Channel::Bend],
            Subject::Layer(_) => &[&Channel::NUMBERS[..], &[Channel::Tint, Channel::Image, Channel::Play]].concat(),
        };
        let found = own.iter().chain(&[Channel::Unknown]).find(|channel| channel.name() == track.channel);
        found.copied().ok_or_else(|| DAMAGED.to_owned())
    }

    fn keys(&mut self, track: &ClipTrack, subject: Subject, start: f64) -> Option<(Channel, Vec<Key>)> {
        let channel = self.channel(track, subject);
        let channel = self.noting(channel)?;
        let setup = keys::setup_value(self.document, subject, channel).and_then(|value| value.number());
        let key = |(at, value, clip_ease): &(f64, ClipValue, ClipEase)| {
            let key = self.value(subject, channel, value, track.setup.zip(setup)).and_then(|value| {
                let ease = if channel.tweens() { ease(clip_ease)? } else { Ease::Hold };
                check(&[at + start])?;
                Ok(Key::new(at + start, value, ease))
            });
            self.noting(key)
        };
        Some((channel, track.keys.iter().filter_map(key).collect::<Vec<_>>())).filter(|(_, keys)| !keys.is_empty())
    }

    fn value(
        &mut self,
        subject: Subject,
        channel: Channel,
        value: &ClipValue,
        setups: Option<(f64, f64)>,
    ) -> Result<Value, String> {
        Ok(match (channel, value) {
            (_, ClipValue::Number(number)) if channel == Channel::Weight || Channel::NUMBERS.contains(&channel) => {
                let number = setups.map_or(*number, |(from, to)| carried(channel, *number, from, to));
                check(&[number]).map(|()| Value::Number(number))?
            }
            (Channel::Tint, ClipValue::Tint(tint)) => check(tint).map(|()| Value::Tint(*tint))?,
            (Channel::Image, ClipValue::Blank) => Value::Image(None),
            (Channel::Image, ClipValue::Image(name)) => Value::Image(Some(Shown::Texture(self.texture(name)?))),
            (Channel::Image, ClipValue::Display(name)) => {
                Value::Image(Some(Shown::Display(self.display(subject, name)?)))
            }
            (Channel::Deform(_), ClipValue::Offsets(offsets)) => {
                check(offsets.as_flattened())?;
                Value::Offsets(offsets.iter().copied().map(DVec2::from).collect())
            }
            (Channel::Play, ClipValue::Play(name)) => Value::Play(name.as_str().into()),
            (Channel::Bend, ClipValue::Flag(flag)) => Value::Flag(*flag),
            (Channel::Events, ClipValue::Events(events)) if !events.is_empty() => {
                Value::Events(events.iter().map(|event| self.event(event)).collect())
            }
            (Channel::Order, ClipValue::Order(names)) => {
                let mut layers = names.iter().map(|name| self.layer(name)).collect::<Result<Vec<_>, _>>()?;
                let mut seen = BTreeSet::new();
                layers.retain(|layer| seen.insert(*layer));
                Value::Order(layers.into())
            }
            (Channel::Unknown, ClipValue::Unknown(extra)) => Value::Unknown(Arc::new(extra.clone())),
            _ => return Err(DAMAGED.to_owned()),
        })
    }

    fn event(&mut self, event: &ClipEvent) -> Event {
        let layer = event.layer.as_ref().map(|name| self.layer(name)).and_then(|found| self.noting(found));
        Event { name: event.name.clone(), layer, data: event.data.clone(), extra: event.extra.clone() }
    }

    fn texture(&mut self, name: &str) -> Result<TextureId, String> {
        if let Some(id) = self.document.texture_named(name) {
            return Ok(id);
        }
        let image = self.clip.images.iter().find(|image| image.name == name && image.scale > 0.0).ok_or(DAMAGED)?;
        check([image.corner, image.size, [image.scale; 2]].as_flattened())?;
        check(image.trim.unwrap_or_default().as_flattened())?;
        limits::check_area(name, image.size[0].abs(), image.size[1].abs())?;
        let region =
            Region { corner: image.corner.into(), size: DVec2::from(image.size).abs(), rotated: image.rotated };
        let picture = self.picture(image.picture)?;
        let texture =
            if image.fills_picture { Texture::whole(name, picture) } else { Texture::new(name, picture, region) };
        let mut texture = texture.with_abuts(image.abuts);
        texture.trim = image.trim.map(|[offset, size]| Trim { offset: offset.into(), size: size.into() });
        texture.scale = image.scale;
        Ok(self.document.add_texture(texture))
    }

    fn picture(&mut self, index: usize) -> Result<Arc<Picture>, String> {
        if let Some(picture) = self.pictures.get(&index) {
            return Ok(Arc::clone(picture));
        }
        let copied = self.clip.pictures.get(index).ok_or(DAMAGED)?;
        let picture = Arc::new(match (&copied.art, &copied.base64) {
            (Some(art), _) => Picture::from_art(Art::from_json(art).map_err(|_| DAMAGED)?)?,
            (None, Some(text)) => Picture::decode(&copied.file, BASE64_STANDARD.decode(text).map_err(|_| DAMAGED)?)?,
            (None, None) => Picture::missing(&copied.file),
        });
        self.pictures.insert(index, Arc::clone(&picture));
        Ok(picture)
    }
}

/// A number that was keyed on a layer whose setup value is `from`, for one whose setup value is `to`.
fn carried(channel: Channel, number: f64, from: f64, to: f64) -> f64 {
    match channel {
        _ if from == to => number,
        Channel::Alpha | Channel::Weight => number,
        Channel::ScaleX | Channel::ScaleY if from != 0.0 && to != 0.0 => number * to / from,
        _ => number + (to - from),
    }
}

fn ease(ease: &ClipEase) -> Result<Ease, String> {
    match ease {
        ClipEase::Named(name) => Ease::from_name(name).ok_or_else(|| DAMAGED.to_owned()),
        ClipEase::Bezier(controls @ [0.0..=1.0, _, 0.0..=1.0, _]) => check(controls).map(|()| Ease::Bezier(*controls)),
        ClipEase::Table(samples) if samples.len() >= 2 => check(samples).map(|()| Ease::Table(samples[..].into())),
        _ => Err(DAMAGED.to_owned()),
    }
}

fn check(numbers: &[f64]) -> Result<(), String> {
    if numbers.iter().all(|number| number.abs() <= limits::NUMBER) { Ok(()) } else { Err(DAMAGED.to_owned()) }
}

//! Reads classic Tahiti, cutting its one timeline into actions.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::{channel_names, check_length, read_editor_flags, read_stage, read_texture, unknown_with};
use super::pictures::find_classic_picture;
use crate::doc::{
    Action, Channel, ClassicLabels, Document, Ease, Extra, Key, Layer, Picture, Properties, Shown, Value, unique_name,
};
use crate::io::{Folder, Json, stem};
use crate::{Error, limits};

/// A layer's state over some frames of the one timeline. It is blank when `from` has no image.
#[derive(Clone)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
    pub from: Properties,
    /// What it tweens to, and reaches at `end`.
    pub to: Option<Properties>,
    pub extra: Extra,
}

impl Span {
    pub fn still(start: u32, end: u32, from: Properties) -> Self {
        Self { start, end, from, to: None, extra: Extra::new() }
    }

    /// Its values at a frame, or on the same straight line outside it.
    pub fn at(&self, frame: u32) -> Properties {
        let Some(to) = self.to else { return self.from };
        if frame == self.end {
            return Properties { image: self.from.image, ..to };
        }
        let progress = (f64::from(frame) - f64::from(self.start)) / f64::from(self.end - self.start);
        let mut values = self.from;
        for channel in Channel::CLASSIC {
            if let (Some(value), Some(to)) = (values.number_mut(channel), to.number(channel)) {
                *value += (to - *value) * progress;
            }
        }
        values
    }
}

/// Whether two states have the same numbers, rounding aside.
pub(super) fn same_numbers(a: &Properties, b: &Properties) -> bool {
    Channel::CLASSIC.iter().all(|c| a.number(*c).zip(b.number(*c)).is_some_and(|(a, b)| (a - b).abs() < 1e-7))
}

/// Ends each tween that does not run into the next span with a key on its last frame. The spans have no gaps.
pub(super) fn key_last_frames(spans: Vec<Span>) -> Vec<Span> {
    let mut result = Vec::with_capacity(spans.len());
    let mut spans = spans.into_iter().peekable();
    while let Some(span) = spans.next() {
        let next = spans.peek().filter(|next| next.from.image.is_some());
        let last = span.end - 1;
        match span.to.filter(|to| !next.is_some_and(|next| same_numbers(to, &next.from))) {
            None => result.push(span),
            Some(to) if last == span.start || same_numbers(&span.from, &to) => result.push(Span { to: None, ..span }),
            Some(_) => {
                let held = span.at(last);
                result.extend([Span { end: last, to: Some(held), ..span }, Span::still(last, last + 1, held)]);
            }
        }
    }
    result
}

pub fn read(json: Json, folder: &Folder, file: &str, warnings: &mut Vec<String>) -> Result<Document, Error> {
    check_length(json, "layers", limits::LAYERS)?;
    check_length(json, "actions", limits::NAMED_THINGS)?;
    let mut document = Document::default();
    document.extra = Arc::new(json.unknown(&["version", "layers", "texture", "stage", "actions", "picture", "export"]));
    read_stage(json, &mut document, warnings)?;
    document.stage.extra =
        json.get("stage").map(|stage| stage.unknown(&["width", "height", "fps"])).unwrap_or_default();
    let images = read_textures(json, folder, file, &mut document, warnings)?;

    let mut timelines = Vec::new();
    for entry in json.list("layers")? {
        let mut layer = Layer::new(document.new_id(), entry.text_or("name", "")?);
        layer.extra = entry.unknown(&["name", "frames", "image", "hidden", "locked"]);
        read_editor_flags(entry, &mut layer)?;
        let own_image = entry.optional("image", |name| image(&images, name))?.flatten();
        let spans = read_frames(entry, own_image, &images, warnings)?;
        let first = spans.iter().map(|span| span.from).find(|values| values.image.is_some());
        layer.setup = first.unwrap_or(Properties { image: own_image, ..Properties::default() });
        timelines.push((layer, spans));
    }

    let total = timelines.iter().filter_map(|(_, spans)| Some(spans.last()?.end)).max().unwrap_or(0);
    let mut actions = read_labels(json, total, &mut document, warnings)?;
    check_cuts(timelines.iter().map(|(_, spans)| &spans[..]), &actions)?;
    for (layer, mut spans) in timelines {
        if !spans.is_empty() || layer.setup.image.is_some() {
            spans.push(Span::still(spans.last().map_or(0, |span| span.end), u32::MAX, Properties::default()));
            let spans = key_last_frames(spans);
            actions.iter_mut().for_each(|(start, action)| cut(&spans, *start, &layer, action));
        }
        document.root_mut().layers.push(Arc::new(layer));
    }
    document.root_mut().actions = actions.into_iter().map(|(_, action)| Arc::new(action)).collect();
    Ok(document)
}

/// What each texture's name shows.
type Images<'a> = HashMap<&'a str, Shown>;

fn read_textures<'a>(
    json: Json<'a>,
    folder: &Folder,
    file: &str,
    document: &mut Document,
    warnings: &mut Vec<String>,
) -> Result<Images<'a>, Error> {
    let (textures, mut images) = (json.entries("texture")?, Images::new());
    if textures.is_empty() {
        return Ok(images);
    }
    let picture = match json.optional("picture", Json::text)?.or_else(|| find_classic_picture(folder, stem(file))) {
        Some(path) => folder.pictures([&*path], warnings)?.into_values().next().ok_or("it names no picture")?,
        None => {
            let wanted = format!("{}.png", stem(file));
            warnings.push(format!(
                "no picture was found, so images show as placeholders; put \"{wanted}\" beside the file"
            ));
            Arc::new(Picture::missing(wanted))
        }
    };
    for (name, entry) in textures {
        let mut texture = read_texture(name, entry, picture.clone(), false, warnings)?;
        texture.extra = entry.unknown(&["x", "y", "w", "h"]);
        let id = document.new_id();
        document.set_texture(id, texture);
        images.insert(name, Shown::Texture(id));
    }
    Ok(images)
}

fn image(images: &Images, name: Json) -> Result<Option<Shown>, Error> {
    let text = name.text()?;
    match images.get(&*text) {
        None if !text.is_empty() => Err(name.error(format!("\"texture\" has nothing named \"{text}\""))),
        found => Ok(found.copied()),
    }
}

fn read_frames(
    layer: Json,
    own_image: Option<Shown>,
    images: &Images,
    warnings: &mut Vec<String>,
) -> Result<Vec<Span>, Error> {
    let known_numbers = channel_names(&Channel::CLASSIC, &[]);
    let mut spans: Vec<Span> = Vec::new();
    let mut last_tweens = false;
    for frame in layer.list("frames")? {
        let mut from = Properties::default();
        if let Some(elem) = frame.optional("elem", Json::object)? {
            from.image = frame.optional("image", |name| image(images, name))?.flatten().or(own_image);
            for channel in Channel::CLASSIC {
                if let Some(number) = elem.optional(channel.name(), Json::number)? {
                    from.set(channel, &Value::Number(number));
                }
            }
        }
        if let Some(last) = spans.last_mut().filter(|_| last_tweens && from.image.is_some()) {
            last.to = Some(from);
        }
        last_tweens = frame.flag_or("tween", false)? && from.image.is_some();
        let start = spans.last().map_or(0, |span| span.end);
        let end = start + frame.require("duration")?.whole(limits::FRAMES)?;
        if end > limits::FRAMES {
            return Err(frame.error(format!("the timeline passes the limit of {} frames", limits::FRAMES)));
        }
        let extra = unknown_with(frame, &["tween", "duration", "image", "elem"], "elem", &known_numbers);
        if start == end {
            frame.warn(warnings, "it lasts no frames, so it is left out");
        }
        spans.push(Span { start, end, from, to: None, extra });
    }
    spans.retain(|span| span.end > span.start);
    Ok(spans)
}

/// The actions, without keys, each with its first frame.
fn read_labels(
    json: Json,
    total: u32,
    document: &mut Document,
    warnings: &mut Vec<String>,
) -> Result<Vec<(u32, Action)>, Error> {
    let label = |(name, frame): (&str, Json)| Ok((frame.whole(limits::FRAMES)?, name.to_owned()));
    let mut labels = json.entries("actions")?.into_iter().map(label).collect::<Result<Vec<_>, Error>>()?;
    labels.sort_by_key(|(start, _)| *start);
    let is_unlabelled = total > 0 && labels.first().is_none_or(|(start, _)| *start > 0);
    if is_unlabelled {
        labels.insert(0, (0, unique_name("default", |name| labels.iter().any(|(_, taken)| taken == name))));
    }

    let mut classic = ClassicLabels { names_picture: json.get("picture").is_some(), ..ClassicLabels::default() };
    let mut actions: Vec<(u32, Action)> = Vec::new();
    for (start, name) in &labels {
        let next = labels.get(labels.partition_point(|(other, _)| other <= start));
        let end = next.map_or(total, |(next, _)| total.min(*next));
        let action = Action::new(document.new_id(), name, end.saturating_sub(*start).max(1));
        if *start >= total {
            warnings.push(format!(
                "action \"{name}\" starts at frame {start}, and the timeline has {total} frames; it is empty"
            ));
            classic.past_the_end.insert(action.id, *start);
        } else if actions.last().is_some_and(|(before, _)| before == start) {
            classic.repeated.insert(action.id);
        }
        actions.push((*start, action));
    }
    classic.unlabelled = actions.first().filter(|_| is_unlabelled).map(|(_, action)| action.id);
    document.classic = Some(classic);
    Ok(actions)
}

/// The spans that touch the frames from `start` up to `end`.
fn spans_between(spans: &[Span], start: u32, end: u32) -> &[Span] {
    let range = spans.partition_point(|span| span.end <= start)..spans.partition_point(|span| span.start < end);
    spans.get(range).unwrap_or_default()
}

/// Every layer gets a keyframe at every label, so a short file could ask for very many.
fn check_cuts<'a>(timelines: impl Iterator<Item = &'a [Span]>, actions: &[(u32, Action)]) -> Result<(), String> {
    let mut keyframes = 0;
    for spans in timelines {
        let within = |(start, action): &(u32, Action)| spans_between(spans, *start, start + action.length).len().max(1);
        keyframes += actions.iter().map(within).sum::<usize>();
        if keyframes > limits::CLASSIC_KEYFRAMES {
            let limit = limits::CLASSIC_KEYFRAMES;
            return Err(format!("cut into actions, its layers have more than the limit of {limit} keyframes"));
        }
    }
    Ok(())
}

/// Keys one layer in an action that starts at frame `start` of the timeline.
fn cut(spans: &[Span], start: u32, layer: &Layer, action: &mut Action) {
    let end = start + action.length;
    let mut key = |frame: u32, channel, value, ease| {
        action.edit_track(layer.id, channel, |track| track.insert(Key::new((frame - start).into(), value, ease)));
    };
    for span in spans_between(spans, start, end) {
        let first = span.start.max(start);
        key(first, Channel::Image, Value::Image(span.from.image), Ease::Hold);
        if first == span.start && !span.extra.is_empty() {
            key(first, Channel::Unknown, Value::Unknown(Arc::new(span.extra.clone())), Ease::Hold);
        }
        if span.from.image.is_none() {
            continue;
        }
        let ease = if span.to.is_some() { Ease::Linear } else { Ease::Hold };
        let target = (span.to.is_some() && span.end >= end).then_some(end);
        for frame in std::iter::once(first).chain(target) {
            let values = span.at(frame);
            for (channel, value) in Channel::CLASSIC.into_iter().filter_map(|c| Some((c, values.get(c)?))) {
                key(frame, channel, value, ease.clone());
            }
        }
    }
}

//! Writes classic Tahiti, joining the actions into one timeline again.

use std::collections::BTreeSet;

use serde_json::Value as JsonValue;

use super::classic_read::{Span, key_last_frames, same_numbers};
use super::fields::Fields;
use crate::doc::{
    Action, Blend, Channel, Document, Ease, Extra, Inherit, Layer, Properties, Shown, Subject, Track, Value, World,
};
use crate::limits;

/// The first thing in a document that a classic file cannot hold, as a phrase such as "a parent". `None` means
/// that it is saved classic.
pub fn why_not_classic(document: &Document) -> Option<&'static str> {
    let scene = document.root();
    let textures = || document.textures.values();
    let frames: u64 = scene.actions.iter().map(|action| u64::from(action.length)).sum();
    let is_bare_label = |action: &Action| {
        action.length == 1 && document.classic.as_ref().is_some_and(|it| it.past_the_end.contains_key(&action.id))
    };
    let reasons = [
        (document.classic.is_none(), "version 2"),
        (textures().any(|texture| texture.picture().art().is_some()), "a shape or a text"),
        (textures().zip(textures().skip(1)).any(|(a, b)| a.picture() != b.picture()), "a second picture"),
        (textures().any(|t| t.trim.is_some() || t.scale != 1.0 || t.abuts() || t.region().rotated), "an image setting"),
        (document.stage.background.is_some(), "a stage colour"),
        (document.stage.origin != [0, 0], "a stage origin"),
        (document.symbols().count() > 1, "a symbol"),
        (!document.imports.is_empty(), "a Photoshop file's layers"),
        (!document.skins.is_empty(), "a skin"),
        (!scene.constraints.is_empty(), "a constraint"),
        (document.physics != World::default(), "a physics setting"),
        (frames > limits::FRAMES.into(), "a very long timeline"),
        (frames == 0 && scene.layers.iter().any(|layer| layer.setup.image.is_some()), "a pose with no action"),
        // Only the layers' frames say how long a classic timeline is.
        (
            scene.layers.is_empty() && !scene.actions.iter().all(|action| is_bare_label(action)),
            "an action with no layer",
        ),
    ];
    first_reason(reasons)
        .or_else(|| scene.layers.iter().find_map(|layer| layer_reason(layer)))
        .or_else(|| scene.actions.iter().find_map(|action| action_reason(action)))
}

fn first_reason<const N: usize>(reasons: [(bool, &'static str); N]) -> Option<&'static str> {
    reasons.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason)
}

fn layer_reason(layer: &Layer) -> Option<&'static str> {
    first_reason([
        (layer.parent.is_some(), "a parent"),
        (layer.length.is_some() || layer.bone_colour.is_some(), "a bone"),
        (layer.blend != Blend::Normal, "a blend mode"),
        (layer.body.is_some(), "a rigid body"),
        (layer.mask.is_some() || layer.visible_mask, "a mask"),
        (layer.live, "live text"),
        (layer.fixed, "a place fixed to the screen"),
        (layer.button.is_some(), "a button"),
        (layer.inherit != Inherit::default(), "an inherit flag"),
        (!layer.displays.is_empty(), "a display"),
        (layer.setup.transform.skew != 0.0, "skew"),
        (layer.setup.tint != [1.0; 3], "a tint"),
    ])
}

fn action_reason(action: &Action) -> Option<&'static str> {
    let track_reason = |(_, channel, track): (Subject, Channel, &Track)| {
        let keys = || track.keys().iter();
        let is_classic = Channel::CLASSIC.contains(&channel) || matches!(channel, Channel::Image | Channel::Unknown);
        first_reason([
            (channel == Channel::Skew, "skew"),
            (channel == Channel::Tint, "a tint"),
            (channel == Channel::Events, "an event"),
            (channel == Channel::Order, "a draw-order key"),
            (!is_classic, "a new kind of key"),
            (keys().any(|key| !matches!(key.ease, Ease::Hold | Ease::Linear)), "an ease"),
            (keys().any(|key| key.at.fract() != 0.0), "a key between frames"),
            (keys().any(|key| !(0.0..=action.length.into()).contains(&key.at)), "a key outside its action"),
        ])
    };
    let reasons = [
        (action.plays != 0, "an action that does not loop"),
        (action.next.is_some(), "a next action"),
        (action.speed != 1.0, "an action's speed"),
        (action.length == 0, "an action with no length"),
    ];
    first_reason(reasons).or_else(|| action.all_tracks().find_map(track_reason))
}

/// The file for a document that [`why_not_classic`] passes. `picture` names a picture that would not be found.
pub fn write(document: &Document, picture: Option<String>) -> Extra {
    let (timeline, labels) = lay_out(document);
    let mut spans: Vec<Vec<Span>> = document.root().layers.iter().map(|layer| layer_spans(layer, &timeline)).collect();
    trim_blank_ends(&mut spans);
    let layers: JsonValue =
        document.root().layers.iter().zip(&spans).map(|(layer, spans)| write_layer(document, layer, spans)).collect();
    let textures = document.textures.values().map(|texture| {
        // Old readers need the size, but a placeholder's is not the picture's.
        let is_unknown = texture.fills_picture() && texture.picture().pixels().is_none();
        let fields = if is_unknown { Fields::default() } else { Fields::default().region(texture.region()) };
        (texture.name.clone(), fields.with_unknown(&texture.extra).into())
    });
    let file = Fields::default()
        .set("layers", layers)
        .set("texture", textures.collect::<Extra>())
        .set("stage", Fields::stage(document).with_unknown(&document.stage.extra))
        .set("actions", labels)
        .maybe("picture", picture);
    file.with_unknown(&document.extra).0
}

/// The actions that take up frames, in order, and the labels of all.
fn lay_out(document: &Document) -> (Vec<&Action>, Extra) {
    let (scene, classic) = (document.root(), document.classic.clone().unwrap_or_default());
    let is_empty = |action: &Action| {
        let is_blank = |layer: &Layer| {
            layer.setup.keyed(action.tracks.get(&layer.id.into()).map(AsRef::as_ref), 0.0).image.is_none()
        };
        action.length == 1 && scene.layers.iter().all(|layer| is_blank(layer))
    };
    let late_label = |action: &Action| classic.past_the_end.get(&action.id).copied().filter(|_| is_empty(action));
    let on_timeline = scene.actions.iter().rposition(|action| late_label(action).is_none()).map_or(0, |last| last + 1);

    let (mut timeline, mut labels) = (Vec::<&Action>::new(), Extra::new());
    let (mut start, mut end) = (0, 0);
    for (index, action) in scene.actions.iter().enumerate() {
        let repeats = |before: &&Action| before.length == action.length && before.tracks == action.tracks;
        if index >= on_timeline {
            start = late_label(action).unwrap_or(0).max(start).max(end);
        } else if !(classic.repeated.contains(&action.id) && timeline.last().is_some_and(repeats)) {
            (start, end) = (end, end + action.length);
            timeline.push(action);
        }
        if !(index == 0 && classic.unlabelled == Some(action.id) && action.name == "default") {
            labels.insert(action.name.clone(), start.into());
        }
    }
    (timeline, labels)
}

/// A layer's frames over the whole timeline.
fn layer_spans(layer: &Layer, timeline: &[&Action]) -> Vec<Span> {
    let (mut spans, mut labels, mut start) = (Vec::new(), BTreeSet::new(), 0);
    for action in timeline {
        labels.insert(start);
        spans.extend(action_spans(layer, action, start));
        start += action.length;
    }
    let mut joined: Vec<Span> = Vec::new();
    for span in key_last_frames(spans) {
        let continues = |last: &&mut Span| {
            let same_line = || {
                same_numbers(&last.at(span.start), &span.from) && same_numbers(&last.at(span.end), &span.at(span.end))
            };
            let same_kind = last.from.image == span.from.image && last.to.is_some() == span.to.is_some();
            span.extra.is_empty()
                && same_kind
                && (span.from.image.is_none() || labels.contains(&span.start) && same_line())
        };
        match joined.last_mut().filter(continues) {
            Some(last) => (last.end, last.to) = (span.end, span.to),
            None => joined.push(span),
        }
    }
    joined
}

/// One span between each two moments at which any channel has a key.
fn action_spans(layer: &Layer, action: &Action, start: u32) -> Vec<Span> {
    let tracks = action.tracks.get(&layer.id.into()).map(AsRef::as_ref);
    let keys = tracks.into_iter().flatten().flat_map(|(_, track)| track.keys());
    let cuts: BTreeSet<u32> = keys.map(|key| key.at as u32).chain([0, action.length]).collect();
    let span = |(first, end): (&u32, &u32)| {
        let at = f64::from(*first);
        let mut span = Span::still(start + first, start + end, layer.setup.keyed(tracks, at));
        for (channel, track) in tracks.into_iter().flatten() {
            let passed = track.keys_until(at);
            let moves = passed.len() < track.keys().len() && passed.last().is_some_and(|key| key.ease == Ease::Linear);
            if let Some(Value::Unknown(extra)) = track.key_at(at).map(|key| &key.value) {
                span.extra = Extra::clone(extra);
            } else if moves
                && span.from.image.is_some()
                && let Some(number) = track.number(f64::from(*end))
            {
                span.to.get_or_insert(span.from).set(*channel, &Value::Number(number));
            }
        }
        span
    };
    cuts.iter().zip(cuts.iter().skip(1)).map(span).collect()
}

/// Drops blank last frames, except one that the timeline's length rests on.
fn trim_blank_ends(layers: &mut [Vec<Span>]) {
    let ends_blank =
        |spans: &Vec<Span>| spans.last().is_some_and(|span| span.from.image.is_none() && span.extra.is_empty());
    let keeper = layers.iter().all(ends_blank).then_some(0);
    for (index, spans) in layers.iter_mut().enumerate() {
        if ends_blank(spans) && keeper != Some(index) {
            spans.pop();
        }
    }
}

fn write_layer(document: &Document, layer: &Layer, spans: &[Span]) -> JsonValue {
    let name = |image: Option<Shown>| match image? {
        Shown::Texture(id) => Some(document.textures.get(&id)?.name.clone()),
        Shown::Display(_) => None,
    };
    let elem = |values: &Properties| {
        Channel::CLASSIC
            .iter()
            .fold(Fields::default(), |elem, c| elem.number(c.name(), values.number(*c).unwrap_or(0.0)))
    };
    let frame = |span: &Span| {
        let image = name(span.from.image);
        let elem = image.is_some().then(|| elem(&span.from));
        let frame = Fields::default().set("tween", span.to.is_some()).set("duration", span.end - span.start);
        frame.maybe("image", image).maybe("elem", elem).with_unknown(&span.extra)
    };
    // The plug-in's players read the image from the layer, and Hilo's from the frame. A blank frame that keeps an
    // `elem` for its unknown keys would show the layer's.
    let mut images = spans
        .iter()
        .filter(|span| span.from.image.is_some() || span.extra.contains_key("elem"))
        .map(|span| span.from.image);
    let only_image =
        images.next().unwrap_or(layer.setup.image).filter(|first| images.all(|image| image == Some(*first)));
    let fields = Fields::default().set("name", &*layer.name).maybe("image", name(only_image)).editor_flags(layer);
    fields.set("frames", spans.iter().map(frame).collect::<JsonValue>()).with_unknown(&layer.extra).into()
}

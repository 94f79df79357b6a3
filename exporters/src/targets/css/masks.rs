//! Masks, by CSS `mask`: an element that moves as the mask does, and inside it one that undoes that movement, so that
//! what is cut keeps the keys that it would have without a mask.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine as _;
use glam::DVec2;
use image::{Rgba, RgbaImage};

use super::SCOPE;
use super::keyframes::{self, Key, Track, track_of};
use super::keying::Keying;
use super::motion::{self, Body};
use super::mount::{Mount, Mover};
use super::take::Take;
use crate::flat::{Buttons, Film, Piece, Step, size_of};
use crate::{ExportError, PictureFormat};

/// Ends the class of the element that undoes another's transform.
const UNDOING: &str = "u";
/// A property, and the variable in [`SCOPE`] that is animated in its place while a mask moves askew. That keeps the
/// mask off the compositor, which would resample what it cuts on the way in and again on the way out.
const TRANSFORM: (&str, &str) = ("transform", "--\u{1}-t");
const OPACITY: (&str, &str) = ("opacity", "--\u{1}-o");
/// Browsers drop a custom property that is longer.
const LONGEST_ADDRESS: usize = 2_000_000;

/// Every run that a node cuts uses the same classes.
pub(super) struct Mask<'a> {
    node: usize,
    mount: Mount,
    /// That of its largest picture.
    size: DVec2,
    /// Indices of the film's pictures.
    pub pictures: BTreeSet<usize>,
    /// By index into [`Buttons::layers`].
    state_tracks: BTreeMap<usize, Vec<(usize, &'a Step)>>,
}

impl<'a> Mask<'a> {
    pub fn new(node: usize, film: &Film, buttons: &'a Buttons, takes: &[Take]) -> Self {
        let layers = buttons.layers.iter().enumerate().filter(|(_, layer)| layer.is_mask);
        let mut state_tracks: BTreeMap<_, _> = layers.map(|(at, layer)| (at, track_in(&layer.shots, node))).collect();
        state_tracks.retain(|_, track| !track.is_empty());

        let in_actions: Vec<_> = takes.iter().flat_map(|take| track_in(&take.masks, node)).collect();
        let pieces = || in_actions.iter().chain(state_tracks.values().flatten()).map(|(_, step)| &step.from);
        let pictures: BTreeSet<_> = pieces().map(|piece| piece.look.picture).collect();
        let size = pictures.iter().map(|picture| size_of(&film.pictures[*picture])).fold(DVec2::ZERO, DVec2::max);
        let body = Body::of_picture(size, pieces());
        let mount = Mount::new(format!("{SCOPE}-m{node}"), body, true);
        let mount = mount.in_states(film, buttons, node, state_tracks.keys().copied());
        Self { node, mount, size, pictures, state_tracks }
    }

    /// Puts it around `inside`. The outermost element also gets the classes `more`.
    pub fn html(&self, inside: &str, more: &[String]) -> String {
        let movers = self.mount.movers();
        let doing = movers.iter().enumerate().map(|(depth, it)| it.open("s", "", if depth == 0 { more } else { &[] }));
        let undoing = movers.iter().rev().map(|mover| mover.open("s", UNDOING, &[]));
        doing.chain(undoing).collect::<String>() + inside + &"</s>".repeat(2 * movers.len())
    }

    pub fn rules(&self) -> String {
        let origin =
            |mover: &Mover| format!(".{0},.{0}{UNDOING}{{{1}}}\n", mover.class, mover.body.origin_declaration());
        let (class, DVec2 { x: width, y: height }) = (&self.mount.class, self.size);
        let mask = "-webkit-mask:var(--m) no-repeat;mask:var(--m) no-repeat";
        let own = format!(".{class}{{width:{width}px;height:{height}px;{mask}}}\n");
        self.mount.movers().iter().map(origin).chain([own]).collect()
    }

    pub fn key_take(&self, keying: &mut Keying, take: &Take) {
        let track = track_in(&take.masks, self.node);
        if self.mount.has_states() {
            self.mount.key_around(keying, (take, &track), |_, _| true, key_pair);
            keying.show(&format!("{}{UNDOING}", self.mount.class));
        } else {
            key_pair(keying, &self.mount.class, &self.mount.body, &track);
        }
        key_picture(keying, &self.mount.acting_class(), &track);
    }

    pub fn key_state(&self, keying: &mut Keying, state: usize) {
        if let Some(track) = self.mount.layer_in(state).and_then(|layer| self.state_tracks.get(&layer)) {
            key_pair(keying, &self.mount.class, &self.mount.body, track);
            key_picture(keying, &self.mount.class, track);
        }
    }
}

fn track_in(shots: &[Vec<Step>], node: usize) -> Vec<(usize, &Step)> {
    let find = |shot| <[Step]>::iter(shot).find(|step| step.from.look.node == node);
    shots.iter().enumerate().filter_map(|(at, shot)| Some((at, find(shot)?))).collect()
}

/// Keys an element and the one that undoes it. A scale of 0 cannot be undone, so there it is hidden instead.
fn key_pair(keying: &mut Keying, class: &str, body: &Body, track: &Track) {
    let hidden =
        |piece: &Piece| Piece { alpha: if body.is_collapsed(piece) { 0.0 } else { piece.alpha }, ..piece.clone() };
    let steps: Vec<_> =
        track.iter().map(|(at, step)| (*at, Step { from: hidden(&step.from), to: hidden(&step.to) })).collect();
    let ([doing, undoing], inner) =
        (motion::transforms_and_inverses(body, track, keying.last_step), format!("{class}{UNDOING}"));
    let is_askew = |key: &Key| key.value.contains("deg");
    let is_painted = doing.iter().any(is_askew) && doing.windows(2).any(|pair| pair[0].value != pair[1].value);
    let opacities = keyframes::opacities(&track_of(&steps), keying.last_step);
    for (class, (property, variable), keys) in
        [(class, OPACITY, opacities), (class, TRANSFORM, doing), (&inner, TRANSFORM, undoing)]
    {
        keying.show(class);
        if is_painted {
            keying.set(class, property, keyframes::constant(&format!("var({variable})")));
        }
        keying.set(class, if is_painted { variable } else { property }, keys);
    }
}

/// The rules that let a browser tween the variables of [`TRANSFORM`] and [`OPACITY`].
pub(super) fn property_rules() -> String {
    let rule = |(name, syntax, initial)| {
        format!("@property {name}{{syntax:\"<{syntax}>\";inherits:false;initial-value:{initial}}}\n")
    };
    [(TRANSFORM.1, "transform-list", "scale(1)"), (OPACITY.1, "number", "1")].map(rule).concat()
}

fn key_picture(keying: &mut Keying, class: &str, track: &Track) {
    let pictures = track.iter().map(|(at, step)| (*at, format!("var(--m{})", step.from.look.picture)));
    keying.set(class, "--m", keyframes::stepped(pictures));
}

/// A `<style>` with each picture as a `data:` address, since a page opened from disk may not mask with a file.
pub(super) fn style_element(
    pictures: &BTreeMap<usize, RgbaImage>,
    format: PictureFormat,
    mut encode: impl FnMut(&RgbaImage) -> Result<Vec<u8>, ExportError>,
) -> Result<String, ExportError> {
    let mut variables = Vec::new();
    for (index, picture) in pictures {
        let address = base64::engine::general_purpose::STANDARD.encode(encode(picture)?);
        if address.len() > LONGEST_ADDRESS {
            let (width, height) = picture.dimensions();
            return Err(ExportError::Limit(format!(
                "a mask of {width} × {height} pixels takes more than the {LONGEST_ADDRESS} bytes that a browser \
                 allows; use a smaller image, or export at a lower scale"
            )));
        }
        variables.push(format!("--m{index}:url(data:image/{format};base64,{address})"));
    }
    Ok(if variables.is_empty() { String::new() } else { format!("<style>.{SCOPE}{{{}}}</style>", variables.join(";")) })
}

/// Some of the film's pictures without their colour, which a mask does not use.
pub(super) fn alpha_pictures(film: &Film, indices: BTreeSet<usize>) -> BTreeMap<usize, RgbaImage> {
    let alpha_of = |picture: &RgbaImage| {
        RgbaImage::from_fn(picture.width(), picture.height(), |x, y| Rgba([0, 0, 0, picture[(x, y)][3]]))
    };
    indices.into_iter().map(|index| (index, alpha_of(&film.pictures[index]))).collect()
}

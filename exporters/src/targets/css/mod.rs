//! The css target: an element for each slot of the draw order, and `@keyframes` that move them.

mod chain;
mod ease;
mod elements;
mod keyframes;
mod keying;
mod links;
mod masks;
mod motion;
mod mount;
mod order;
mod pages;
mod pictures;
mod poster;
mod sheet;
mod states;
mod take;
mod text;

use std::collections::BTreeSet;

use glam::DVec2;
use indexmap::IndexMap;
use moorea_engine::Part;
use moorea_engine::unstable::colour_text;

use crate::atlas::Atlas;
use crate::campaign::viewers_fonts;
use crate::flat::{Buttons, Clip, Film, Lack, folded_share};
use crate::prepare::{Prepared, Source};
use crate::text::{fill, identifier};
use crate::{ExportError, Note, Package, Progress};
use chain::Act;
use elements::Elements;
use order::Order;
use sheet::{Playing, Sheet};
use take::Take;

/// At a crease, a triangle shows the rim that should lie under its neighbour, and a group fades and blends as one
/// coat where the engine paints two. Nearly every real mesh has folds too small to see.
const MOST_FOLDED_SHARE: f64 = 0.02;
/// A browser draws between frames, so the middle of each is sampled too.
const STEPS_PER_FRAME: u32 = 2;
/// Stands for the prefix of private names, until everything that it is derived from is written.
const SCOPE: &str = "\u{1}";

/// All that is filmed. Each list begins with an entry for each clip.
struct Recording {
    clips: Vec<Clip>,
    classes: Vec<String>,
    followers: Vec<Option<usize>>,
    chains: Vec<Vec<Act>>,
    /// The posters' takes come after those of the clips.
    takes: Vec<Take>,
    /// The clips whose classes show each poster.
    posters: IndexMap<(usize, u32), Vec<usize>>,
    buttons: Buttons,
}

pub(super) fn package(prepared: &Prepared, progress: &Progress) -> Result<Package, ExportError> {
    let (source, format) = (&prepared.source, prepared.source.options.picture_format);
    let mut film = Film::new(prepared, lack_of, progress)?;
    film.is_uncut = states_meet_masks(source);
    let scenery = film.set_scenery_aside()?;
    let recording = Recording::new(&mut film, source)?;
    let order = Order::new(&source.rig, &scenery, &recording.buttons, &recording.takes);
    let elements = Elements::new(&film, &order, &recording.buttons, &recording.takes)?;

    let mut package = Package { notes: film.notes(|picture| Ok(format.encode(picture)?.len()))?, ..Package::default() };
    package.notes.extend(recording.buttons.states.iter().flat_map(|state| state.notes.clone()));
    package.notes.extend(live_text_notes(prepared, &elements));
    let mask_pictures = masks::alpha_pictures(&film, elements.mask_pictures());
    let sprites = || elements.sprites().map(|sprite| (sprite.origin, &*sprite.pixels));
    package.ledger = film.ledger(format, sprites().chain(mask_pictures.iter().map(|(at, pixels)| (*at, pixels))))?;
    let atlas = Atlas::pack(sprites().map(|(_, pixels)| pixels), Atlas::PAGE_SIDE);
    let page_files: Vec<_> = (0..atlas.pages.len()).map(|page| format!("atlas{page}.{format}")).collect();
    for (file, page) in page_files.iter().zip(&atlas.pages) {
        progress.check()?;
        let contents = package.ledger.encode(source, format, page)?;
        package.add(file, contents);
    }
    let encode = |picture: &_| progress.check().and_then(|()| package.ledger.encode(source, format, picture));
    let mask_style = masks::style_element(&mask_pictures, format, encode)?;

    let (rules, helpers) = recording.animate(source, &elements, progress)?;
    let css = [base_rules(source, &recording.buttons), elements.rules(&atlas, &page_files), rules].concat();
    let drawn = match source.options.fit {
        true => format!("<s class={SCOPE}-fit>{}</s>", elements.html()),
        false => elements.html(),
    };
    let first_class = recording.classes.first().map_or("", String::as_str);
    let html = format!("<div class=\"{SCOPE} {first_class}\">{mask_style}{drawn}{helpers}</div>\n");

    let scope = scope(package.files.values().map(Vec::as_slice).chain([css.as_bytes(), html.as_bytes()]));
    let (css, html) = (css.replace(SCOPE, &scope), html.replace(SCOPE, &scope));
    package.add("index.html", pages::index(source, &recording, &html)?);
    package.add("README.md", pages::readme(source, &recording, elements.live_layers().next())?);
    package.add("movie.css", css);
    package.add("movie.html", html);
    Ok(package)
}

impl Recording {
    fn new(film: &mut Film, source: &Source) -> Result<Self, ExportError> {
        let (clips, hold, fps) = (Clip::all(source), STEPS_PER_FRAME as usize, source.rig.document().fps());
        let followers = chain::followers(source, &clips);
        let chains = (0..clips.len()).map(|first| chain::acts(first, &clips, &followers, fps));
        let chains = chains.collect::<Result<Vec<_>, _>>()?;
        let mut buttons = film.buttons(&clips, |clip| (clip.moments(STEPS_PER_FRAME), hold))?;
        film.add_all_state_masks(&mut buttons, hold)?;

        let takes = clips.iter().map(|clip| Take::record(film, &buttons, clip, &clip.moments(STEPS_PER_FRAME)));
        let mut takes = takes.collect::<Result<Vec<_>, _>>()?;
        let posters = poster::choose(source.options.poster.as_ref(), &clips, &chains, &takes)?;
        for &(clip, frame) in posters.keys() {
            takes.push(Take::record(film, &buttons, &clips[clip], &[frame.into()])?);
        }
        let classes = action_classes(&identifier(&source.name), &clips);
        Ok(Self { clips, classes, followers, chains, takes, posters, buttons })
    }

    /// The rules that move the elements, and the elements of events and tints that those name.
    fn animate(
        &self,
        source: &Source,
        elements: &Elements,
        progress: &Progress,
    ) -> Result<(String, String), ExportError> {
        let (document, mut sheet) = (source.rig.document(), Sheet::default());
        let keyings = self.takes.iter().enumerate().map(|(index, take)| elements.key_take(index, take, progress));
        let mut keyings = keyings.collect::<Result<Vec<_>, _>>()?;
        let states = self.buttons.states.iter().enumerate();
        keyings.extend(states.map(|(index, state)| elements.key_state(index, state.moments.len().saturating_sub(1))));

        let playing = |clip: &usize| Playing { acts: &self.chains[*clip], keyings: &keyings };
        for (clip, class) in self.classes.iter().enumerate() {
            sheet.add_class(class, playing(&clip), &self.clips, &source.rig);
        }
        for (clips, poster) in self.posters.values().zip(&keyings[self.clips.len()..]) {
            let classes: Vec<_> = clips.iter().map(|clip| self.classes[*clip].as_str()).collect();
            sheet.add_poster(&classes, poster, clips.iter().map(playing));
        }
        let conditions = states::conditions(&self.buttons);
        for ((state, condition), index) in self.buttons.states.iter().zip(&conditions).zip(self.takes.len()..) {
            let acts = [Act::of_clip(index, &state.clip, document.fps())];
            sheet.add_state(condition, Playing { acts: &acts, keyings: &keyings });
        }
        let stage_size = DVec2::new(document.stage.width.into(), document.stage.height.into());
        Ok((
            states::rules(&conditions) + &sheet.rules(),
            sheet.html() + &keying::tint_filters(keyings.iter(), stage_size),
        ))
    }
}

/// A state may then bring to light what a mask hides in the actions.
fn states_meet_masks(source: &Source) -> bool {
    let states = source.buttons.iter().flat_map(|button| button.hover.iter().chain(&button.pressed));
    let mut nodes = states.flat_map(|state| &state.nodes).map(|node| &source.rig.nodes()[*node]);
    nodes.any(|node| node.is_mask || !node.masks.is_empty())
}

fn base_rules(source: &Source, buttons: &Buttons) -> String {
    let stage = &source.rig.document().stage;
    let values = [
        ("scope", SCOPE),
        ("width", &stage.width.to_string()),
        ("height", &stage.height.to_string()),
        ("background", &source.background.map_or("none".into(), colour_text)),
    ];
    let templates = [
        (true, include_str!("../../../page/css-base.css")),
        (source.options.fit, include_str!("../../../page/css-fit.css")),
        (!buttons.all.is_empty(), include_str!("../../../page/css-links.css")),
    ];
    templates.iter().filter(|(is_used, _)| *is_used).map(|(_, template)| fill(template, &values)).collect()
}

/// Says of each live layer what a page's template can change.
fn live_text_notes(prepared: &Prepared, elements: &Elements) -> Vec<Note> {
    let real = BTreeSet::from_iter(elements.live_layers());
    let masks = BTreeSet::from_iter(elements.mask_nodes().map(|node| prepared.source.rig.path(node)));
    let mut notes = Vec::new();
    for layer in prepared.movie.live_layers() {
        notes.extend(real.contains(layer).then(|| Note::Info(viewers_fonts(layer))));
        let fault = match (masks.contains(layer), real.contains(layer)) {
            (true, _) => "as a mask it keeps the lettering that is exported",
            (false, false) => "the page has no text for it, since it is a mesh or never shows",
            (false, true) => continue,
        };
        notes.push(Note::Other(format!("layer {layer:?} is live text, but {fault}")));
    }
    notes
}

fn lack_of(part: &Part) -> Option<Lack> {
    (folded_share(part) > MOST_FOLDED_SHARE).then_some(Lack::Fold)
}

/// `gecko-walk`. Actions whose names differ only in punctuation are told apart by a number.
fn action_classes(name: &str, clips: &[Clip]) -> Vec<String> {
    let mut classes = Vec::new();
    for (number, clip) in (1..).zip(clips) {
        let class = format!("{name}-{}", identifier(&clip.name));
        classes.push(if classes.contains(&class) { format!("{class}-{number}") } else { class });
    }
    classes
}

/// A prefix that only an equal export has, so that even two of one project share a page.
fn scope<'a>(contents: impl Iterator<Item = &'a [u8]>) -> String {
    let mut checksum = flate2::Crc::new();
    contents.for_each(|bytes| checksum.update(bytes));
    format!("m{:06x}", checksum.sum() >> 8)
}

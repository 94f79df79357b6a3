//! The flash target: one SWF timeline with a label for each action, and a bridge to the page.

mod avm;
mod bridge;
mod dresser;
mod library;
mod masks;
mod outline;
mod scripted;
mod switches;
mod timeline;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use swf::{Compression, FileAttributes, Fixed8, Header, Tag};

use super::page::DemoPage;
use super::unheld;
use crate::flat::{Buttons, Clip, Film, Staging, Step};
use crate::prepare::{Prepared, Source};
use crate::text::{fill, identifier, readme_literal};
use crate::{ExportError, Note, Package, PictureFormat, Progress, Target};
use bridge::Span;
use dresser::{Dresser, Moment};
use library::Library;
use masks::ClipTest;
use timeline::{Stills, Timeline};

/// Flash Player 10 raised the size of bitmaps, and still runs ActionScript 2.
const SWF_VERSION: u8 = 10;
const FRAME_RATES: std::ops::RangeInclusive<f64> = 0.01..=127.0;
const ADOBE_FRAMES: usize = 16_000;
const ADOBE_DEPTHS: usize = 16_000;
const ADOBE_SIDE: usize = 8191;
const ADOBE_PIXELS: usize = 16_777_215;

pub(super) fn package(prepared: &Prepared, progress: &Progress) -> Result<Package, ExportError> {
    let source = &prepared.source;
    let mut package = Package::default();
    if let Some(folder) = &source.options.ruffle {
        add_ruffle(&mut package, folder)?;
    }
    let swf = movie(prepared, progress, &mut package)?;
    package.add("movie.swf", swf);

    let demo = include_str!("../../../page/flash-demo.js");
    let scripts = format!("<script>\n{demo}startFlashDemo({});\n</script>", source.background.is_some());
    package.add("index.html", DemoPage { scripts: &scripts, ..DemoPage::default() }.html(source, Target::Flash)?);
    let first_action = source.actions.first().map_or("setup", |action| &action.name);
    let stage = &source.rig.document().stage;
    let values = [
        ("name", &*identifier(&source.name)),
        ("action", &readme_literal(first_action)?),
        ("width", &stage.width.to_string()),
        ("height", &stage.height.to_string()),
    ];
    package.add("README.md", fill(include_str!("../../../page/flash-readme.md"), &values));
    Ok(package)
}

fn movie(prepared: &Prepared, progress: &Progress, package: &mut Package) -> Result<Vec<u8>, ExportError> {
    let source = &prepared.source;
    let (fps, stage) = (source.rig.document().fps(), &source.rig.document().stage);
    let frame_rate = fps.clamp(*FRAME_RATES.start(), *FRAME_RATES.end());

    let clip_test = ClipTest::new(prepared);
    let mut film = Film::new(prepared, |part| clip_test.lack_of(part), progress)?;
    let scenery = film.set_scenery_aside()?;
    let (moments, buttons) = record(&mut film, source, fps / frame_rate)?;
    let notes = &mut package.notes;
    notes.extend(film.notes(|picture| Ok(library::compressed(picture)?.len()))?);
    notes.extend(clip_test.state_notes(&buttons, &moments));
    notes.extend(buttons.states.iter().flat_map(|state| state.notes.clone()).chain(unheld::live_text(source)));

    let drawn: BTreeSet<_> =
        drawn_steps(&moments, &buttons).chain(&scenery.steps).map(|step| step.from.look.picture).collect();
    package.ledger = film.ledger(PictureFormat::Png, drawn.iter().map(|at| (*at, &film.pictures[*at])))?;
    let mut library = Library::new(&film, &drawn)?;
    let mut dresser = Dresser::new(&mut library, &buttons)?;
    let dress = |moment| progress.check().and_then(|()| dresser.frame(moment));
    let frames: Vec<_> = moments.into_iter().map(dress).collect::<Result<_, _>>()?;
    let still = |step: &Step| dresser.piece(&step.from, &Staging::default());
    let items: Vec<_> = scenery.steps.iter().map(still).collect::<Result<_, _>>()?;
    let behind = |entry| scenery.behind(buttons.node_of(entry));
    let stills = Stills { items: &items, first_frame: bridge::OPENING_FRAMES, behind: &behind };
    let timeline = Timeline::with_stills(&frames, &stills, progress)?;

    let pages = library.page_sizes().chain([(stage.width as usize, stage.height as usize)]);
    let (side, pixels) = pages.fold((0, 0), |(side, pixels), (w, h)| (w.max(h).max(side), (w * h).max(pixels)));
    let limits = [
        (frames.len(), ADOBE_FRAMES, "frames"),
        (timeline.depth_count.max(library.most_triangles), ADOBE_DEPTHS, "layers or triangles of one mesh"),
        (side, ADOBE_SIDE, "pixels along a side of a picture or the stage"),
        (pixels, ADOBE_PIXELS, "pixels in a picture or the stage"),
    ];
    package.notes.extend(limits.iter().filter(|(count, most, _)| count > most).map(|(count, most, what)| {
        Note::Other(format!("the movie has {count} {what}; Adobe's player stops at {most}, though Ruffle does not"))
    }));

    let header = Header {
        compression: Compression::Zlib,
        version: SWF_VERSION,
        stage_size: library::rectangle(glam::DVec2::new(stage.width.into(), stage.height.into())),
        frame_rate: Fixed8::from_f64(frame_rate),
        num_frames: frames.len() as u16,
    };
    let background = source.background.map(|[r, g, b]| Tag::SetBackgroundColor(swf::Color { r, g, b, a: u8::MAX }));
    let opening = [Tag::FileAttributes(FileAttributes::empty())].into_iter().chain(background);
    let (plain, scripted) = library.into_characters();
    let scripted: Vec<Tag> = scripted.iter().map(|(id, it)| it.tag(*id, progress)).collect::<Result<_, _>>()?;
    let tags: Vec<Tag> = opening.chain(plain).chain(scripted).chain(timeline.tags).collect();
    let mut bytes = Vec::new();
    swf::write_swf(&header, &tags, &mut bytes).map_err(|cause| {
        ExportError::Limit(format!("a SWF file cannot hold this movie, as when a part is scaled past 16383×: {cause}"))
    })?;
    Ok(bytes)
}

/// Every frame of the main timeline, and the buttons. `pace` is the project's frames to one of the file's.
fn record(film: &mut Film, source: &Source, pace: f64) -> Result<(Vec<Moment>, Buttons), ExportError> {
    let clips = Clip::all(source);
    let spans = Span::lay_out(&clips, pace)?;
    let mut buttons = film.buttons(&clips, |state| (bridge::state_moments(state, pace), 1))?;
    film.add_state_masks(&mut buttons)?;
    let mut moments = bridge::opening(&spans, !buttons.all.is_empty())?;
    for span in &spans {
        moments.extend(span.moments(film, &buttons, span.scripts(source, &spans))?);
    }
    Ok((moments, buttons))
}

fn drawn_steps<'a>(moments: &'a [Moment], buttons: &'a Buttons) -> impl Iterator<Item = &'a Step> {
    let of_states = buttons.layers.iter().filter(|layer| !layer.is_mask).flat_map(|layer| &layer.shots);
    moments.iter().map(|moment| &moment.shot).chain(of_states).flatten()
}

/// Copies what a page loads, and the licences; not source maps, nor anything else that the folder holds.
fn add_ruffle(package: &mut Package, folder: &Path) -> Result<(), ExportError> {
    for entry in fs::read_dir(folder).map_err(ExportError::at(folder))? {
        let path = entry.map_err(ExportError::at(folder))?.path();
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
        let is_script = name.contains("ruffle") && name.ends_with(".js");
        if path.is_file() && (is_script || name.ends_with(".wasm") || name.starts_with("LICENSE")) {
            package.add(format!("ruffle/{name}"), fs::read(&path).map_err(ExportError::at(&path))?);
        }
    }
    if !package.files.contains_key("ruffle/ruffle.js") {
        return Err(ExportError::Options(format!("{}: there is no ruffle.js in this folder", folder.display())));
    }
    Ok(())
}

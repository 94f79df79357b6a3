//! Turns a project into a [`Movie`]: constraints, inherit flags and symbols become plain local keys.
//!
//! The hierarchy stays, so that games can cross-fade and move bones. Colours are multiplied out.

mod buttons;
mod curve;
mod digits;
mod draw;
mod error_model;
mod events;
mod fit;
mod geometry;
mod layout;
mod masks;
mod movie;
mod place;
mod reduce;
mod sampler;
mod scene;
mod texts;
mod trace;

use std::collections::BTreeSet;

use moorea_engine::unstable::{Action, Rig, colour_text};

use crate::atlas::Cutout;
use crate::excerpt::Excerpt;
use crate::prepare::{PackedTextures, Source};
use crate::{ExportError, Note, Progress};
pub use draw::ExportedView;
use layout::Layout;
pub use movie::Movie;
use movie::rounded;
use sampler::{Remainder, Sampler};
pub(crate) use scene::cropped_map_note;

/// The farthest that a baked point may be from the engine's, in stage pixels.
pub const TOLERANCE_PIXELS: f64 = 0.25;
/// `FORMAT` in `runtime/movie.js`.
const FORMAT: u32 = 3;
/// The part of an export's progress that baking takes.
const PROGRESS: std::ops::Range<f32> = 0.2..0.6;

/// Bakes the chosen actions, and packs the textures that they show.
pub(crate) fn bake(
    source: &Source,
    progress: &Progress,
    notes: &mut Vec<Note>,
) -> Result<(Movie, PackedTextures), ExportError> {
    let (rig, document) = (&source.rig, source.rig.document());
    let mut movie = Movie {
        format: FORMAT,
        width: document.stage.width,
        height: document.stage.height,
        origin: document.stage.origin,
        fps: document.fps(),
        background: source.background.map(colour_text),
        worn: source.options.skins.clone(),
        ..Movie::default()
    };
    let layout = Layout::new(rig, &source.pictured_actions(), buttons::carriers(source), &mut movie);
    masks::add_masks(rig, &layout, &mut movie);
    progress.begin(0.0, "Packing pictures")?;
    let textures = PackedTextures::new(document, &layout.textures, source.options.scale, progress)?;
    movie.images = images(rig, &textures);
    movie.texts = texts::live_texts(rig, &layout, &movie, source.options.scale);
    movie.modules.extend((!movie.texts.is_empty()).then_some("texts"));

    loop {
        let (must_detach, action_notes) = bake_actions(source, &layout, &mut movie, progress)?;
        if must_detach.is_empty() {
            movie.modules.extend((!movie.buttons.is_empty()).then_some("buttons"));
            movie.scene = scene::Scene::of(rig, &movie, source.options.camera);
            movie.modules.extend(movie.scene.is_some().then_some("scene"));
            notes.extend(action_notes);
            return Ok((movie, textures));
        }
        must_detach.into_iter().for_each(|layer| movie.layers[layer].parent = None);
    }
}

fn images(rig: &Rig, textures: &PackedTextures) -> Vec<movie::Image> {
    let inset = Cutout::BORDER - 1;
    let image = |(id, packed): (_, &crate::prepare::PackedTexture)| {
        let (cell, Cutout { corner, texel, .. }) = (packed.cell, &packed.cutout);
        let (width, height) = (cell.width - 2 * inset, cell.height - 2 * inset);
        let corner = corner + texel * f64::from(inset);
        let size = rig.document().textures.get(id).map(|texture| texture.full_size()).unwrap_or_default();
        movie::Image {
            page: cell.page,
            cell: [cell.x + inset, cell.y + inset, width, height],
            bounds: [corner.x, corner.y, texel.x * f64::from(width), texel.y * f64::from(height)]
                .map(|at| rounded(at, 3)),
            size: size.to_array().map(|side| rounded(side, 3)),
        }
    };
    textures.by_id.iter().map(image).collect()
}

/// Fills in the setup pose, the actions and the buttons. If it returns layers to detach, it must run again.
fn bake_actions(
    source: &Source,
    layout: &Layout,
    movie: &mut Movie,
    progress: &Progress,
) -> Result<(BTreeSet<usize>, Vec<Note>), ExportError> {
    let mut sampler = Sampler::new(&source.rig, layout, movie);
    movie.setup = sampler.setup(movie).into_iter().map(|value| rounded(value, 5)).collect();
    let (mut must_detach, mut notes) = (sampler.must_detach, Vec::new());
    let fitting = fit::Fitting::new(source);
    movie.actions.clear();
    for (index, action) in source.actions.iter().enumerate() {
        let Action { id, name, length, plays, speed, .. } = &**action;
        let share = index as f32 / source.actions.len() as f32;
        progress.begin(PROGRESS.start + (PROGRESS.end - PROGRESS.start) * share, format!("Baking {name}"))?;
        let moving = Excerpt::moving_in(&source.rig, action)?;
        let moving_layout = layout.of(&moving);
        let mut sampler = Sampler::new(&moving.rig, &moving_layout, movie);
        let mut sample =
            |tick, values: &mut [f64]| progress.check().map(|()| sampler.sample(movie, Some(*id), tick, values));
        let narrow = |layers: &[usize]| {
            let excerpt = Excerpt::placing(&source.rig, layers.iter().map(|it| movie.layers[*it].node), action)?;
            Ok(Some(Remainder { layout: layout.of(&excerpt), excerpt, action: *id, progress }))
        };
        let reduced = reduce::reduce(movie, &fitting, &moving_layout.layers(), *length, &mut sample, narrow);
        must_detach.extend(sampler.must_detach);
        let (tracks, error) = reduced.map_err(|error| match error {
            ExportError::Limit(cause) => ExportError::Limit(format!("action {name:?}: {cause}")),
            other => other,
        })?;
        if error > TOLERANCE_PIXELS {
            notes.push(Note::Other(format!(
                "action {name:?} is baked to within {error:.2} pixels, not {TOLERANCE_PIXELS}"
            )));
        }
        let events = events::events(source, layout, action);
        movie.actions.push(movie::Action {
            name: name.clone(),
            length: *length,
            plays: *plays,
            speed: *speed,
            next: source.next_of(action).map(|next| next.name.clone()),
            tracks,
            events,
        });
    }
    movie.buttons = buttons::bake(source, layout, movie, &fitting, progress, &mut must_detach, &mut notes)?;
    Ok((must_detach, notes))
}

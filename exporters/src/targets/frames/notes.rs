//! What rendered frames cannot show.

use image::Rgba;
use moorea_engine::unstable::DisplayKind;

use super::{Camera, Clip, Format};
use crate::bake::cropped_map_note;
use crate::prepare::Source;
use crate::targets::unheld::{self, listed};
use crate::{ExportError, Note};

/// A pixel that changes by more than this, in levels of 255, is seen to change.
const VISIBLE_LEVELS: u32 = 48;

/// To be asked once every clip has been shot.
pub(super) fn losses(
    source: &Source,
    format: Format,
    clips: &[Clip],
    camera: &mut Camera,
) -> Result<Vec<Note>, ExportError> {
    let mut notes = Vec::new();
    if format == Format::Mp4 && source.background.is_none() {
        let loss = "MP4 has no transparency, so the stage is shown on white; set a background to choose";
        notes.push(Note::Other(loss.to_owned()));
    }
    let blending = camera.blending.iter().filter(|_| !camera.is_opaque()).map(|node| {
        let layer = source.rig.path(*node);
        format!("layer {layer:?} blends only with the layers behind it, since the frames are clear; set a background")
    });
    // A game's sprites have to be clear, so a background is no cure for a sheet.
    notes.extend(blending.map(if format == Format::Sheet { Note::Info } else { Note::Other }));
    let missing = camera.textures.values().filter(|texture| texture.picture().pixels().is_none());
    let missing = missing.map(|texture| format!("image {:?} is missing, and is drawn as a placeholder", texture.name));
    notes.extend(missing.map(Note::Other));
    notes.extend(events(source, format).map(Note::Info));
    notes.extend(hit_areas(source).filter(|_| format == Format::Sheet).map(Note::Info));
    notes.extend(sequences(source, format).map(Note::Info));
    notes.extend(unheld::buttons(source).into_iter().chain(unheld::live_text(source)));
    notes.extend(cropped_map_note(&source.rig.document().stage, camera.list()));
    for clip in clips {
        let thinned = format!("has {:.1} frames a second, since browsers slow down a faster one", clip.fps());
        let of_clip = |loss: String| format!("action {:?} {loss}", clip.name());
        notes.extend(clip.is_thinned.then_some(thinned).map(of_clip).map(Note::Other));
        notes.extend(unreached_end(clip, camera)?.map(of_clip).map(Note::Info));
    }
    Ok(notes)
}

fn events(source: &Source, format: Format) -> Option<String> {
    let events = source.actions.iter().flat_map(|action| source.rig.events(action.id, &source.skins));
    let lead = match format {
        Format::Sheet => "engines ignore the events under \"playback\", so the game must fire these",
        _ => "pictures cannot hold events, so these are left out",
    };
    listed(lead, events.map(|timed| timed.event.name))
}

fn hit_areas(source: &Source) -> Option<String> {
    let nodes = source.rig.nodes().iter().enumerate();
    let with_areas =
        nodes.filter(|(_, node)| node.layer.displays.iter().any(|it| matches!(it.kind, DisplayKind::HitArea(_))));
    listed("a sheet cannot hold hit areas, so these are left out", with_areas.map(|(node, _)| source.rig.path(node)))
}

fn sequences(source: &Source, format: Format) -> Option<String> {
    let lead = match format {
        Format::Sheet => "engines ignore \"next\" under \"playback\", so the game must start what follows these",
        _ => "each action is rendered by itself, so these do not run on into the next",
    };
    let followed = source.actions.iter().filter(|action| source.rig.document().root().next_action(action).is_some());
    listed(lead, followed.map(|action| action.name.clone()))
}

/// An action that stops rests at its length, one step after its last picture.
fn unreached_end(clip: &Clip, camera: &mut Camera) -> Result<Option<String>, ExportError> {
    let Some(action) = clip.action.filter(|action| action.plays > 0) else { return Ok(None) };
    let (last, end) = (clip.frame(clip.count - 1), action.length);
    let (shown, resting) = (camera.draw(clip, last)?, camera.draw(clip, end.into())?);
    let weighted =
        |pixel: &Rgba<u8>| [pixel[0], pixel[1], pixel[2], 255].map(|it| u32::from(it) * u32::from(pixel[3]) / 255);
    let differs = |(a, b): (&Rgba<u8>, &Rgba<u8>)| {
        a != b && weighted(a).into_iter().zip(weighted(b)).any(|(a, b)| a.abs_diff(b) > VISIBLE_LEVELS)
    };
    let last = (last * 100.0).round() / 100.0;
    Ok(shown
        .pixels()
        .zip(resting.pixels())
        .any(differs)
        .then(|| format!("stops on frame {last}, short of its pose at {end}; lengthen the action to show that pose")))
}

//! The tahiti target: any project as flat classic Tahiti and one picture.

use std::collections::BTreeMap;

use glam::DVec2;
use image::RgbaImage;
use moorea_engine::unstable::{Geometry, Rig, colour_text, is_device_name, limits};
use moorea_engine::{Blend, Part};
use serde_json::{Map, Value, json};

use super::unheld;
use crate::atlas::{Atlas, Cutout};
use crate::flat::{Clip, Film, Lack, ON_FRAME_PIXELS, Stack, Step, size_of};
use crate::prepare::{Prepared, Source};
use crate::text::{fill, identifier, script_literal};
use crate::{ExportError, Note, Package, PictureFormat, Progress};

mod frames;

/// The side of the largest square picture that Moorea opens again.
const PICTURE_SIDE: u32 = limits::AREA.isqrt();
/// The share of it that packing can be counted on to fill.
const MOST_FULLNESS: f64 = 0.8;
/// A region keeps one clear pixel of its border, for a soft edge.
const INSET: u32 = Cutout::BORDER - 1;
/// Words that `var` cannot declare in a page, because the language or the window has them.
const TAKEN_NAMES: &str = "await break case catch class const continue debugger default delete do else enum export \
    extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof var void while with yield arguments eval \
    undefined NaN Infinity closed document frames history length location name navigator parent self status top window";

/// An action's part of the one timeline.
struct Scene {
    clip: Clip,
    start: usize,
    shots: Vec<Vec<Step>>,
}

pub(super) fn package(prepared: &Prepared, progress: &Progress) -> Result<Package, ExportError> {
    let source = &prepared.source;
    let (film, scenes) = record_to_fit(prepared, progress)?;
    let stack = Stack::new(scenes.iter().flat_map(|scene| &scene.shots));
    let (picture, texture) = pack(&film, &stack)?;

    let document = source.rig.document();
    let mut stage = json!({ "width": document.stage.width, "height": document.stage.height, "fps": frames::number(document.fps(), 6) });
    if let Some(colour) = source.background {
        stage["background"] = colour_text(colour).into();
    }
    let actions: Map<_, _> = scenes.iter().map(|scene| (scene.clip.name.clone(), scene.start.into())).collect();
    let layers = layers(&film, &stack, &scenes, &source.rig);
    let mut movie = json!({ "layers": layers, "texture": texture, "stage": stage, "actions": actions });
    let playback: Vec<_> = scenes.iter().filter_map(|scene| scene.playback(source)).collect();
    if !playback.is_empty() {
        movie["playback"] = playback.into();
    }

    // Old readers know only PNG.
    let mut notes = film.notes(|picture| Ok(PictureFormat::Png.encode(picture)?.len()))?;
    notes.extend(scenes.iter().flat_map(|scene| scene.notes(source)));
    notes.extend(unheld::buttons(source).into_iter().chain(unheld::live_text(source)));
    if film.prerender_scale < source.options.scale {
        let scale = film.prerender_scale;
        notes.push(Note::Other(format!(
            "frames are pre-rendered at {scale:.2}× to fit in one picture; export fewer actions to keep them sharp"
        )));
    }
    let shown = stack.slots().iter().map(|look| (look.picture, &film.pictures[look.picture]));
    let mut ledger = film.ledger(PictureFormat::Png, shown)?;
    let picture = ledger.encode(source, PictureFormat::Png, &picture)?;
    let mut package = Package { notes, ledger, ..Package::default() };
    let name = variable_name(&source.name);
    let (file, text) = match source.options.tahiti_script {
        false => (format!("{name}.json"), script_literal(&movie)?),
        true => (format!("{name}.js"), format!("var {name} = {};", with_undefined_blanks(&script_literal(&movie)?))),
    };
    package.add("README.md", fill(include_str!("../../../page/tahiti-readme.md"), &[("name", &name), ("file", &file)]));
    package.add(format!("{name}.png"), picture);
    package.add(file, text + "\n");
    Ok(package)
}

fn lack_of(part: &Part) -> Option<Lack> {
    let draw = part.draw();
    match &draw.geometry {
        _ if draw.blend != Blend::Normal => Some(Lack::Blend),
        _ if part.masks().len() > 0 => Some(Lack::Mask),
        Geometry::Mesh { .. } => Some(Lack::Mesh),
        Geometry::Quad(matrix) => {
            let slant_pixels = matrix.x_axis.normalize_or_zero().dot(matrix.y_axis) * draw.texture.size().y;
            let is_tinted = draw.tint.iter().any(|share| (share * 255.0).round() < 255.0);
            if slant_pixels.abs() > ON_FRAME_PIXELS { Some(Lack::Skew) } else { is_tinted.then_some(Lack::Tint) }
        }
    }
}

/// Records at the export's scale, and again at a lower one if the pre-rendered frames would overfill the picture.
fn record_to_fit<'a>(prepared: &'a Prepared, progress: &'a Progress) -> Result<(Film<'a>, Vec<Scene>), ExportError> {
    let mut film = Film::new(prepared, lack_of, progress)?;
    let mut scenes = record(&mut film, Clip::all(&prepared.source))?;
    let pixels: f64 = film.pictures.iter().map(|picture| size_of(picture).element_product()).sum();
    let fullness = pixels / f64::from(limits::AREA);
    if fullness > MOST_FULLNESS {
        film = Film::new(prepared, lack_of, progress)?;
        // Borders and plain images do not shrink, so it aims lower.
        film.prerender_scale *= (0.85 * MOST_FULLNESS / fullness).sqrt();
        scenes = record(&mut film, Clip::all(&prepared.source))?;
    }
    Ok((film, scenes))
}

/// The file has one frame rate, so an action with a speed is sampled anew.
fn record(film: &mut Film, clips: Vec<Clip>) -> Result<Vec<Scene>, ExportError> {
    let (mut scenes, mut start) = (Vec::new(), 0);
    for clip in clips {
        let count = (f64::from(clip.length) / clip.speed).round().max(1.0);
        if start as f64 + count > limits::FRAMES.into() {
            return Err(ExportError::Limit(format!(
                "the actions take more than a timeline's {} frames",
                limits::FRAMES
            )));
        }
        let moments: Vec<_> =
            (0..count as u32).map(|index| f64::from(index) * f64::from(clip.length) / count).collect();
        scenes.push(Scene { shots: film.record(&clip, &moments, 1)?, clip, start });
        start += moments.len();
    }
    Ok(scenes)
}

fn image_name(picture: usize) -> String {
    format!("img{}", picture + 1)
}

/// The one picture, and the file's `texture` section.
fn pack(film: &Film, stack: &Stack) -> Result<(RgbaImage, Map<String, Value>), ExportError> {
    let shown: BTreeMap<_, _> = stack.slots().iter().map(|look| (look.picture, &film.pictures[look.picture])).collect();
    let Atlas { mut pages, cells } = Atlas::pack(shown.values().copied(), PICTURE_SIDE);
    if pages.len() > 1 {
        return Err(ExportError::Limit(format!(
            "classic Tahiti has one picture, and this project's images and pre-rendered frames do not fit in \
             {PICTURE_SIDE} × {PICTURE_SIDE} pixels; export fewer actions, or at a lower scale"
        )));
    }
    let regions = shown.keys().zip(cells).map(|(picture, cell)| {
        let (w, h) = (cell.width - 2 * INSET, cell.height - 2 * INSET);
        (image_name(*picture), json!({ "x": cell.x + INSET, "y": cell.y + INSET, "w": w, "h": h }))
    });
    Ok((pages.pop().unwrap_or_else(|| RgbaImage::new(1, 1)), regions.collect()))
}

/// Top to bottom. Every layer lasts to the end, and there is always one, so that the timeline has its full length.
fn layers(film: &Film, stack: &Stack, scenes: &[Scene], rig: &Rig) -> Vec<Value> {
    let total = scenes.iter().map(|scene| scene.shots.len()).sum();
    let mut runs = vec![Vec::new(); stack.slots().len()];
    for scene in scenes {
        for (slot, track) in stack.tracks(&scene.shots) {
            runs[slot].push(track.into_iter().map(|(frame, step)| (scene.start + frame, step)).collect::<Vec<_>>());
        }
    }
    let layer = |(look, tracks): (&crate::flat::Look, Vec<Vec<_>>)| {
        let image = image_name(look.picture);
        let region = frames::Region {
            name: &image,
            corner: DVec2::splat(INSET.into()),
            end: size_of(&film.pictures[look.picture]),
        };
        json!({ "name": rig.path(look.node), "image": image, "frames": region.frames(&tracks, total) })
    };
    let mut layers: Vec<_> = stack.slots().iter().zip(runs).rev().map(layer).collect();
    if layers.is_empty() {
        layers.push(json!({ "name": "action", "frames": [{ "tween": false, "duration": total }] }));
    }
    layers
}

impl Scene {
    /// What the classic form has no word for, under a key that old readers pass over.
    fn playback(&self, source: &Source) -> Option<Value> {
        let Clip { name, length, plays, events, .. } = &self.clip;
        let event = |timed: &moorea_engine::unstable::TimedEvent| {
            let frame = frames::number(timed.frame * self.shots.len() as f64 / f64::from(*length).max(1.0), 4);
            let layer = timed.node.map(|node| source.rig.path(node));
            json!({ "frame": frame, "name": timed.event.name, "layer": layer, "data": timed.event.data })
        };
        let next = source.next_named(name);
        let mut entry =
            json!({ "action": name, "plays": plays, "events": events.iter().map(event).collect::<Vec<_>>() });
        if let Some(next) = next {
            entry["next"] = next.into();
        }
        (self.stops() || !events.is_empty() || next.is_some()).then_some(entry)
    }

    fn stops(&self) -> bool {
        self.clip.plays > 0 && self.clip.length > 0
    }

    fn notes(&self, source: &Source) -> impl Iterator<Item = Note> {
        let Clip { name, speed, events, .. } = &self.clip;
        let unread = "which classic readers ignore; the file lists this under \"playback\"";
        let remarks = [
            (self.stops(), format!("has a play count, {unread}")),
            (source.next_named(name).is_some(), format!("is followed by another, {unread}")),
            (!events.is_empty(), format!("has events, {unread}")),
            (*speed != 1.0, format!("has a speed of {speed}, so it becomes {} frames", self.shots.len())),
            (source.options.tahiti_script && name == "__proto__", "cannot be named in a script; rename it".to_owned()),
        ];
        let remarks = remarks.into_iter().filter(|(applies, _)| *applies);
        remarks.map(move |(_, remark)| Note::Other(format!("action {name:?} {remark}")))
    }
}

/// It is the stem of the file too.
fn variable_name(project: &str) -> String {
    let name = identifier(project);
    if is_device_name(&name) || TAKEN_NAMES.split(' ').any(|taken| taken == name) { name + "_movie" } else { name }
}

/// The plug-in spells out that a blank frame has no `elem`. In users' text, quotes are escaped and cannot match.
fn with_undefined_blanks(json: &str) -> String {
    let is_blank = |frame: &str| frame.split_once('}').is_some_and(|(fields, _)| !fields.contains("\"elem\""));
    let (layers, rest) = json.split_at(json.find("],\"texture\":").unwrap_or_default());
    let frames = layers.split("{\"tween\":").enumerate().map(|(index, frame)| match index > 0 && is_blank(frame) {
        true => frame.replacen('}', ",\"elem\":undefined}", 1),
        false => frame.to_owned(),
    });
    frames.collect::<Vec<_>>().join("{\"tween\":") + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_windows_reserves_is_avoided() {
        assert_eq!(["Aux", "auxiliary"].map(variable_name), ["Aux_movie", "auxiliary"]);
    }
}

//! What the runtime needs to know of a large movie: its extent, what is fixed, and its runs of still layers.

use glam::DVec2;
use moorea_engine::unstable::{Rig, Stage};
use moorea_engine::{Blend, DrawList};
use serde::Serialize;

use super::movie::{Action, Display, Movie, TICKS_PER_FRAME, Track, channel, rounded};
use super::place::Placed;
use crate::campaign::parent_or_host;
use crate::{Note, Target};

/// A map has more pixels than this outside the stage: two phone screens.
const LEAST_PIXELS_OUTSIDE: f64 = 2e6;
/// Or it is a stage of so many pixels, with so many pictures.
const HUGE_STAGE_PIXELS: f64 = 2048.0 * 2048.0;
const LEAST_PICTURES_ON_HUGE_STAGE: usize = 32;
/// Repairing a tile costs about as much as drawing a layer on this share of the frames.
const MOST_CHANGING_SHARE: f64 = 0.25;
/// Fewer layers are drawn as quickly as their tiles would be.
const LEAST_RUN_LENGTH: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Scene {
    /// Left, top, right and bottom of the stage and the still pictures, in stage pixels.
    bounds: [f64; 4],
    /// The layers that ignore the camera.
    fixed: Vec<usize>,
    /// Each lists layers back to front, between which no other picture ever comes.
    runs: Vec<Vec<usize>>,
}

impl Scene {
    /// `None` for a small movie with no fixed layer, unless the camera is wanted anyway.
    pub fn of(rig: &Rig, movie: &Movie, wants_camera: bool) -> Option<Self> {
        let is_fixed = |node| {
            let mut family = std::iter::successors(Some(node), |node| parent_or_host(rig, *node));
            family.any(|node| rig.nodes()[node].layer.fixed)
        };
        let mut shows = vec![false; movie.layers.len()];
        movie.displays.iter().for_each(|display| shows[display.layer] = true);
        let fixed: Vec<bool> = movie.layers.iter().zip(shows).map(|(it, shows)| shows && is_fixed(it.node)).collect();
        let pictures = settled_pictures(movie);
        if !wants_camera && !fixed.contains(&true) && !is_large(movie, &pictures) {
            return None;
        }
        let still: Vec<bool> = still_layers(movie).iter().zip(&fixed).map(|(still, fixed)| *still && !fixed).collect();
        let map = pictures.iter().filter(|(layer, _)| still[*layer]).map(|(_, rectangle)| *rectangle);
        let [low, high] = map.fold(stage_rectangle(movie), |[low, high], it| [low.min(it[0]), high.max(it[1])]);
        Some(Self {
            bounds: [low.x, low.y, high.x, high.y].map(|at| rounded(at, 2)),
            fixed: (0..fixed.len()).filter(|layer| fixed[*layer]).collect(),
            runs: runs(movie, &still),
        })
    }
}

impl Movie {
    /// Says what a target that has no camera does with a movie that wants one.
    pub(crate) fn camera_note(&self, target: Target) -> Option<Note> {
        let outcome = match target {
            Target::Dom | Target::Canvas | Target::WebGl | Target::Auto => return None,
            Target::Hilo | Target::Pixi | Target::DragonBones => {
                "the whole scene is drawn for the game to scroll, and fixed layers move with it"
            }
            _ => "it holds the whole scene but shows only the starting view",
        };
        self.scene.as_ref().map(|_| without_camera(outcome))
    }
}

fn without_camera(outcome: &str) -> Note {
    Note::Info(format!("{outcome}; only dom, canvas, webgl and auto have the camera"))
}

/// For the targets that render frames, and so bake no movie: says so if `list` is a map that the stage cuts short.
pub(crate) fn cropped_map_note(stage: &Stage, list: &DrawList) -> Option<Note> {
    let corner = -DVec2::from(stage.origin.map(f64::from));
    let stage = [corner, corner + DVec2::new(stage.width.into(), stage.height.into())];
    overflows(stage, list.parts().filter_map(|part| part.visible_box()))
        .then(|| without_camera("it shows the starting view, and the rest of the scene is left out"))
}

fn overflows(stage: Rectangle, pictures: impl Iterator<Item = Rectangle>) -> bool {
    let outside: f64 = pictures.map(|it| area(it) - area([it[0].max(stage[0]), it[1].min(stage[1])])).sum();
    outside > LEAST_PIXELS_OUTSIDE.max(area(stage))
}

/// Its top-left and bottom-right corners, in stage pixels.
type Rectangle = [DVec2; 2];

fn stage_rectangle(movie: &Movie) -> Rectangle {
    [DVec2::ZERO, DVec2::new(movie.width.into(), movie.height.into())]
}

fn area([low, high]: Rectangle) -> f64 {
    (high - low).max(DVec2::ZERO).element_product()
}

/// The layer and extent of each picture where the movie settles: in its first loop, or at the end of its first action.
fn settled_pictures(movie: &Movie) -> Vec<(usize, Rectangle)> {
    let (mut values, mut shown) = (Vec::new(), Vec::new());
    match movie.actions.iter().find(|action| action.plays == 0) {
        Some(action) => movie.sample(Some(action), 0.0, &mut values),
        None => movie.sample(movie.actions.first(), u32::MAX.into(), &mut values),
    }
    let placed = Placed::new(movie, &values);
    for (index, layer) in movie.layers.iter().enumerate() {
        let is_placed = layer.host.is_none_or(|(host, display)| shown[host] == Some(display));
        shown.push(placed.keyed_display(index).filter(|_| is_placed));
    }
    let displays = shown.into_iter().flatten().map(|display| &movie.displays[display]);
    let painted = displays.filter(|display| !movie.layers[display.layer].unpainted);
    painted.filter_map(|display| Some((display.layer, extent(&placed, display)?))).collect()
}

/// It leaves out the clear border that the atlas gives an image.
fn extent(placed: &Placed, display: &Display) -> Option<Rectangle> {
    let image = &placed.movie.images[display.image?];
    let corner = DVec2::from_slice(&image.bounds);
    let (low, high) =
        (corner.max(DVec2::ZERO), (corner + DVec2::from_slice(&image.bounds[2..])).min(image.size.into()));
    let corners = [low, high, low.with_x(high.x), high.with_x(low.x)];
    let points = match display.mesh {
        Some(_) => placed.points(display),
        None => corners.map(|corner| placed.display_world(display).transform_point2(corner)).into(),
    };
    let origin = DVec2::from(placed.movie.origin.map(f64::from));
    points.into_iter().map(|point| [point + origin; 2]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
}

/// Only pictures that never move count, so that what waits in the wings of a banner does not.
fn is_large(movie: &Movie, pictures: &[(usize, Rectangle)]) -> bool {
    let mut moves = vec![false; movie.layers.len()];
    for (value, _) in movie.actions.iter().flat_map(changes) {
        if let Some(moves) = moves.get_mut(value / channel::COUNT) {
            *moves |= value % channel::COUNT < channel::TINT;
        }
    }
    for (index, layer) in movie.layers.iter().enumerate() {
        moves[index] |= layer.parent.is_some_and(|parent| moves[parent]);
    }
    let resting = Vec::from_iter(pictures.iter().filter(|(layer, _)| !moves[*layer]).map(|(_, rectangle)| *rectangle));
    let stage = stage_rectangle(movie);
    overflows(stage, resting.iter().copied())
        || (area(stage) >= HUGE_STAGE_PIXELS && resting.len() >= LEAST_PICTURES_ON_HUGE_STAGE)
}

/// Each value that changes during an action, with the share of the action's frames on which it does.
fn changes(action: &Action) -> impl Iterator<Item = (usize, f64)> {
    let changing_ticks = |track: &Track, i: usize| -> f64 {
        let steps = |key: usize| track.steps[key * track.count + i];
        let changing = (1..track.ticks.len()).filter(|key| steps(*key) != steps(key - 1));
        changing.map(|key| f64::from((track.ticks[key] - track.ticks[key - 1]).max(TICKS_PER_FRAME))).sum()
    };
    let ticks = f64::from(action.length.max(1)) * f64::from(TICKS_PER_FRAME);
    let of_tracks = action
        .tracks
        .iter()
        .flat_map(move |track| (0..track.count).map(move |i| (track.start + i, changing_ticks(track, i) / ticks)));
    of_tracks.filter(|(_, share)| *share > 0.0)
}

/// For each layer, whether its picture seldom changes. Where there are loops only they count, since the rest pass.
fn still_layers(movie: &Movie) -> Vec<bool> {
    let has_loop = movie.actions.iter().any(|action| action.plays == 0);
    let mut is_busy = vec![false; movie.setup.len()];
    for (value, share) in movie.actions.iter().filter(|action| !has_loop || action.plays == 0).flat_map(changes) {
        is_busy[value] |= share > MOST_CHANGING_SHARE;
    }
    let (mut moves, mut flickers, mut still) = (Vec::new(), Vec::new(), Vec::new());
    for (layer, busy) in movie.layers.iter().zip(is_busy.chunks(channel::COUNT)) {
        let moved = busy[..channel::ORIGIN].contains(&true) || layer.parent.is_some_and(|parent| moves[parent]);
        let flickered = busy[channel::DISPLAY] || layer.host.is_some_and(|(host, _)| flickers[host]);
        moves.push(moved);
        flickers.push(flickered);
        still.push(!moved && !flickered && !busy[..channel::DEPTH].contains(&true));
    }
    for display in &movie.displays {
        let offsets = display.deform.zip(display.mesh).map(|(at, mesh)| at..at + movie.meshes[mesh].vertices.len());
        let is_bent = offsets.is_some_and(|offsets| is_busy[offsets].contains(&true));
        still[display.layer] &= !is_bent && !display.bones.iter().any(|bone| moves[*bone]);
    }
    still
}

/// A tile is laid on the picture like any part, so what blends, is cut or cuts stays out, and ends the run.
fn runs(movie: &Movie, still: &[bool]) -> Vec<Vec<usize>> {
    let depth_at = |layer: usize| layer * channel::COUNT + channel::DEPTH;
    let mut is_reordered = vec![false; movie.setup.len()];
    for track in movie.actions.iter().flat_map(|action| &action.tracks) {
        for (steps, value) in track.steps.iter().zip((track.start..track.start + track.count).cycle()) {
            is_reordered[value] |= (steps / track.steps_per_unit - movie.setup[value]).abs() > 0.5;
        }
    }
    let (mut is_pictured, mut cuts) = (vec![false; still.len()], vec![false; still.len()]);
    movie.displays.iter().for_each(|display| is_pictured[display.layer] |= display.image.is_some());
    movie.layers.iter().flat_map(|layer| &layer.masks).for_each(|mask| cuts[*mask] = true);
    let is_plain = |index: usize| {
        let layer = &movie.layers[index];
        still[index] && layer.blend == Blend::Normal && layer.masks.is_empty() && !layer.unpainted && !cuts[index]
    };

    let mut order: Vec<usize> = (0..still.len()).collect();
    order.sort_by_key(|layer| movie.setup[depth_at(*layer)] as i64);
    // Depths count through every layer, so nothing can come between neighbours that both keep theirs.
    let stretches = order.split(|layer| is_reordered[depth_at(*layer)] || (is_pictured[*layer] && !is_plain(*layer)));
    let pictured = stretches.map(|stretch| Vec::from_iter(stretch.iter().copied().filter(|layer| is_pictured[*layer])));
    pictured.filter(|run| run.len() >= LEAST_RUN_LENGTH).collect()
}

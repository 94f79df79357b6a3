//! Replaces the keys of dynamic bodies with their simulated motion.

use glam::{DAffine2, DMat2};
use moorea_engine::unstable::{
    Action, ActionId, BodyKind, Channel, Document, Ease, Inherit, Key, LayerId, Pose, Properties, Rig, Symbol, Track,
    Transform, limits,
};

use super::dynamic_layers;
use super::fit::fit;
use super::simulate::{Flight, Report, simulate};
use crate::edit::layers::name_of;
use crate::edit::pose::{self, Target};

/// A bake always writes these.
const MOTION: [Channel; 3] = [Channel::X, Channel::Y, Channel::Rotation];
/// It writes these only to undo a parent that would stretch the body.
const STRETCH: [Channel; 3] = [Channel::Skew, Channel::ScaleX, Channel::ScaleY];
/// Of the tolerance. Turning and stretching share the rest.
const POSITION_SHARE: f64 = 0.6;
/// The part of the progress that simulating takes.
const SIMULATION_SHARE: f64 = 0.8;

/// A document whose dynamic bodies have been keyed.
#[derive(Clone, Debug)]
pub struct Baked {
    pub document: Document,
    pub keys: usize,
    /// The action ends before every body has come to rest.
    pub is_cut_short: bool,
}

/// Bakes one action. On every frame, no point of a body is further from the simulation than the project's tolerance.
///
/// Only frame 0 of a dynamic body's motion is read, so baking again starts from the same place.
///
/// # Errors
/// Says why the bodies cannot be simulated.
pub fn bake(document: &Document, action: ActionId, report: Report) -> Result<Baked, String> {
    let root = document.root();
    let timing = root.action(action).ok_or("Rigid bodies are baked into an action: switch to Animate")?;
    refuse_conflicts(root)?;
    let mut held = document.clone();
    dynamic_layers(root).for_each(|layer| hold_start(&mut held, action, layer));
    let rig = Rig::new(&held)?;
    let mut flights = simulate(&rig, timing, &|done| report(done * SIMULATION_SHARE))?;
    if flights.is_empty() {
        return Err("No dynamic body is showing".to_owned());
    }

    let is_moving = |flight: &Flight| match flight.frames[..] {
        [.., (from, before), (to, after)] => from.distance(to) + (after - before).abs() * flight.reach > 0.1,
        _ => false,
    };
    let mut baked = Baked { document: document.clone(), keys: 0, is_cut_short: flights.iter().any(is_moving) };
    // A body inside another is keyed against its parent's baked keys, so that their errors do not add up.
    let depth = |flight: &Flight| root.ancestors(flight.layer).count();
    flights.sort_by_cached_key(depth);
    for level in flights.chunk_by(|a, b| depth(a) == depth(b)) {
        let paths = local_paths(&Rig::new(&held)?, timing, level, report)?;
        for (flight, path) in level.iter().zip(paths) {
            report(1.0)?;
            for (channel, track) in path.tracks(flight, document.physics.tolerance)? {
                baked.keys += set_track(&mut baked.document, action, flight.layer, channel, track.clone());
                set_track(&mut held, action, flight.layer, channel, track);
            }
        }
    }
    Ok(baked)
}

fn refuse_conflicts(root: &Symbol) -> Result<(), String> {
    let dynamic: Vec<LayerId> = dynamic_layers(root).collect();
    let name = |layer| name_of(root, layer);
    for constraint in &root.constraints {
        if let Some(layer) = constraint.turned_layers(root).into_iter().find(|layer| dynamic.contains(layer)) {
            return Err(format!("“{}” cannot be a dynamic body while “{}” turns it", name(layer), constraint.name));
        }
    }
    for layer in root.layers.iter().filter(|layer| layer.body.as_ref().is_some_and(|it| it.kind != BodyKind::Dynamic)) {
        if let Some(carrier) = root.ancestors(layer.id).find(|above| dynamic.contains(above)) {
            let (layer, carrier) = (&layer.name, name(carrier));
            return Err(format!("“{layer}” hangs from the dynamic body “{carrier}”, so it cannot be fixed or keyed"));
        }
    }
    Ok(())
}

/// Takes away a layer's motion after frame 0, which may be an earlier bake.
fn hold_start(document: &mut Document, action: ActionId, layer: LayerId) {
    for channel in MOTION {
        let start = pose::value(document, layer.into(), channel, Target::Key { action, frame: 0 });
        let track = start.into_iter().map(|value| Key::new(0.0, value, Ease::Linear)).collect();
        set_track(document, action, layer, channel, track);
    }
}

/// Returns how many keys it took: none for a channel that stays at its setup value.
fn set_track(document: &mut Document, action: ActionId, layer: LayerId, channel: Channel, track: Track) -> usize {
    let setup = pose::value(document, layer.into(), channel, Target::Setup);
    let track =
        if matches!(track.keys(), [only] if Some(&only.value) == setup.as_ref()) { Track::default() } else { track };
    let count = track.keys().len();
    if let Some(action) = document.root_mut().action_mut(action) {
        action.edit_track(layer, channel, |old| *old = track);
    }
    count
}

/// A flight in its layer's own numbers.
#[derive(Clone, Default)]
struct LocalPath {
    name: String,
    frames: Vec<Transform>,
    /// The layer's rotation and scale in the document, at frame 0.
    start: DMat2,
    /// The most stage pixels that a pixel of its position is.
    parent_scale: f64,
    /// The most by which its parent stretches one direction more than another.
    distortion: f64,
}

fn local_paths(rig: &Rig, action: &Action, flights: &[Flight], report: Report) -> Result<Vec<LocalPath>, String> {
    let (mut pose, mut paths) = (Pose::new(rig), vec![LocalPath::default(); flights.len()]);
    for frame in 0..=action.length {
        report(SIMULATION_SHARE + (1.0 - SIMULATION_SHARE) * f64::from(frame) / f64::from(action.frame_count()))?;
        pose.set(rig, Some(action.id), frame.into());
        for (path, flight) in paths.iter_mut().zip(flights) {
            rig.node_of(flight.layer).into_iter().for_each(|node| path.follow(flight, rig, &pose, node));
        }
    }
    Ok(paths)
}

impl LocalPath {
    /// Adds the next frame, at which `pose` is.
    fn follow(&mut self, flight: &Flight, rig: &Rig, pose: &Pose, node: usize) {
        let (layer, posed) = (&rig.nodes()[node].layer, &pose.nodes()[node]);
        let Some(&last) = self.frames.last() else {
            (self.name, self.start) = (layer.name.clone(), posed.world.matrix2);
            (self.parent_scale, self.distortion) = (1e-6, 1.0);
            return self.frames.push(posed.local.transform);
        };
        let parent = pose.parent_world(rig, node);
        let carrier = if layer.inherit.position { parent } else { DAffine2::IDENTITY };
        let inherited = match layer.inherit == Inherit::default() {
            true => parent.matrix2,
            false => posed.world.matrix2 * posed.local.transform.matrix().matrix2.inverse(),
        };
        let ((_, turned_before), (pivot, turned)) =
            (flight.frames[self.frames.len() - 1], flight.frames[self.frames.len()]);
        let matrix2 = inherited.inverse() * DMat2::from_angle(turned) * self.start;
        let local = DAffine2 { matrix2, translation: carrier.inverse().transform_point2(pivot) };
        let turn = (turned - turned_before).to_degrees() * inherited.determinant().signum();
        self.frames.push(Transform::from_matrix(&local, &Transform { rotation: last.rotation + turn, ..last }));
        self.parent_scale = self.parent_scale.max(most_stretch(carrier.matrix2));
        self.distortion = self.distortion.max(most_stretch(inherited).powi(2) / inherited.determinant().abs());
    }

    fn tracks(&self, flight: &Flight, tolerance: f64) -> Result<Vec<(Channel, Track)>, String> {
        let samples = |channel| -> Vec<f64> {
            let number = |&transform: &Transform| Properties { transform, ..Properties::default() }.number(channel);
            self.frames.iter().filter_map(number).collect()
        };
        let varies = |channel: &Channel| matches!(&samples(*channel)[..], [first, rest @ ..] if rest.iter().any(|it| (it - first).abs() > 1e-6));
        let channels: Vec<Channel> = MOTION.into_iter().chain(STRETCH.into_iter().filter(varies)).collect();
        let radians =
            tolerance * (1.0 - POSITION_SHARE) / (channels.len() - 2) as f64 / (flight.reach * self.distortion);
        let track = |channel: Channel| {
            let mut samples = samples(channel);
            if !samples.iter().all(|sample| sample.abs() <= limits::NUMBER) {
                return Err(format!(
                    "“{}” cannot be keyed: it flies too far, or its parent shrinks to nothing",
                    self.name
                ));
            }
            let allowance = match channel {
                Channel::X | Channel::Y => tolerance * POSITION_SHARE / std::f64::consts::SQRT_2 / self.parent_scale,
                Channel::Rotation | Channel::Skew => radians.to_degrees(),
                _ => radians * samples.iter().fold(f64::MAX, |least, scale| least.min(scale.abs())),
            };
            // Short numbers are easier to edit. Rounding takes a tenth of the allowance at most.
            let unit = 10f64.powf((5.0 / allowance).log10().ceil().clamp(0.0, 9.0));
            samples.iter_mut().skip(1).for_each(|sample| *sample = (*sample * unit).round() / unit + 0.0);
            Ok((channel, fit(&samples, 0.9 * allowance)))
        };
        channels.iter().copied().map(track).collect()
    }
}

/// The length of the longest vector that a matrix makes of a unit one.
fn most_stretch(DMat2 { x_axis, y_axis }: DMat2) -> f64 {
    ((x_axis - y_axis.perp()).length() + (x_axis + y_axis.perp()).length()) / 2.0
}

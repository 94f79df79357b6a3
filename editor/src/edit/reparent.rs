//! Giving layers another parent without moving them on the stage.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{
    Action, Channel, Document, Ease, Inherit, Key, LayerId, Properties, Symbol, Track, Transform, Value,
};

use super::pose::Target;
use super::posed::Posed;

/// Why a parent that [`can_adopt`] turns down is refused.
pub const CYCLE: &str = "A layer cannot hang from itself or from one of its children";
const POSITION: &[Channel] = &[Channel::X, Channel::Y];
const SHAPE: &[Channel] = &[Channel::Rotation, Channel::Skew, Channel::ScaleX, Channel::ScaleY];
/// Smaller differences are rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// Those of `layers` that no other of them carries.
pub fn outermost(symbol: &Symbol, layers: &[LayerId]) -> Vec<LayerId> {
    layers.iter().copied().filter(|&layer| !symbol.ancestors(layer).any(|above| layers.contains(&above))).collect()
}

/// Whether `parent` is neither one of `layers` nor below one.
pub fn can_adopt(symbol: &Symbol, parent: LayerId, layers: &[LayerId]) -> bool {
    !symbol.ancestors(parent).chain([parent]).any(|above| layers.contains(&above))
}

/// Hangs layers from `parent`. They stay where they are at `moment`: the setup pose and every key are carried into
/// the new parent's space as it stands then.
///
/// # Errors
/// Says why they cannot hang from it.
pub fn set_parent(
    document: &mut Document,
    layers: &[LayerId],
    parent: Option<LayerId>,
    moment: Target,
) -> Result<(), String> {
    if parent.is_some_and(|parent| !can_adopt(document.root(), parent, layers)) {
        return Err(CYCLE.to_owned());
    }
    let posed = Posed::at(document, moment)?;
    let mut edited = document.clone();
    for id in outermost(document.root(), layers) {
        let Some(layer) = document.root().layer(id).filter(|layer| layer.parent != parent) else { continue };
        let (old, new) = (posed.world(layer.parent), posed.world(parent));
        if new.matrix2.determinant().abs() < NEGLIGIBLE {
            return Err(format!("“{}” cannot keep its place in a parent that is scaled to nothing", layer.name));
        }
        carry(&mut edited, id, old, new, DAffine2::IDENTITY);
        super::layers::change(&mut edited, id, |layer| layer.parent = parent);
    }
    super::rig::ik::refuse_if_broken(posed.rig(), &edited)?;
    *document = edited;
    Ok(())
}

/// Converts a layer's setup pose and keys for a parent that stood at `old` and will stand at `new`, so that on the
/// stage the layer changes by `movement` alone.
pub(super) fn carry(document: &mut Document, id: LayerId, old: DAffine2, new: DAffine2, movement: DAffine2) {
    let Some(inherit) = document.root().layer(id).map(|layer| layer.inherit) else { return };
    let change = SpaceChange {
        position: if inherit.position { new.inverse() * movement * old } else { movement },
        shape: inherited(new.matrix2, inherit).inverse() * movement.matrix2 * inherited(old.matrix2, inherit),
    };
    change.apply(document.root_mut(), id);
}

/// The part of a parent's rotation and scale that a child follows.
fn inherited(parent: DMat2, inherit: Inherit) -> DMat2 {
    let turn = DMat2::from_angle(parent.x_axis.to_angle());
    match (inherit.rotation, inherit.scale) {
        (true, true) => parent,
        (true, false) => turn * DMat2::from_diagonal(DVec2::new(1.0, parent.determinant().signum())),
        (false, true) => parent * turn.transpose(),
        (false, false) => DMat2::IDENTITY,
    }
}

/// The new parent's space from the old one's.
struct SpaceChange {
    position: DAffine2,
    shape: DMat2,
}

impl SpaceChange {
    fn apply(&self, symbol: &mut Symbol, id: LayerId) {
        let Some(layer) = symbol.layer_mut(id) else { return };
        let setup = layer.setup;
        layer.setup = self.convert(setup);
        let axes = self.position.matrix2;
        let mixes_x_and_y = axes.x_axis.y.abs().max(axes.y_axis.x.abs()) > NEGLIGIBLE;
        let (x_axis, y_axis) = (self.shape.x_axis, self.shape.y_axis);
        let distorts = !x_axis.perp().abs_diff_eq(y_axis * self.shape.determinant().signum(), NEGLIGIBLE);
        for action in symbol.actions.iter_mut().filter(|action| action.tracks.contains_key(&id.into())) {
            for (channels, are_mixed) in [(POSITION, mixes_x_and_y), (SHAPE, distorts)] {
                for together in channels.chunks(if are_mixed { channels.len() } else { 1 }) {
                    self.convert_tracks(Arc::make_mut(action), id, setup, together);
                }
            }
        }
    }

    fn convert(&self, old: Properties) -> Properties {
        let own = old.transform;
        let position = self.position.transform_point2(own.position);
        let matrix = DAffine2 { matrix2: self.shape * own.matrix().matrix2, translation: position };
        let mut new = Properties { transform: Transform::from_matrix(&matrix, &self.without_distortion(own)), ..old };
        for &channel in POSITION.iter().chain(SHAPE) {
            if let Some(number) = new.number_mut(channel) {
                // Otherwise a skew of 0 would come back as 1e-15.
                *number = (*number / NEGLIGIBLE).round() / NEGLIGIBLE.recip().round() + 0.0;
            }
        }
        new
    }

    /// The angles and signs that `own` would have if the change only turned and mirrored, whole turns included.
    fn without_distortion(&self, own: Transform) -> Transform {
        let axis = self.shape.x_axis;
        if self.shape.determinant() >= 0.0 {
            return Transform { rotation: axis.to_angle().to_degrees() + own.rotation, ..own };
        }
        let flip = if axis.x < 0.0 { DVec2::new(-1.0, 1.0) } else { DVec2::new(1.0, -1.0) };
        let rotation = (axis * flip.x).to_angle().to_degrees() - own.rotation;
        Transform { rotation, skew: -own.skew, scale: own.scale * flip, ..own }
    }

    /// Converts channels whose new values depend on each other's old ones.
    fn convert_tracks(&self, action: &mut Action, layer: LayerId, setup: Properties, channels: &[Channel]) {
        let Some(old) = action.tracks.get(&layer.into()).cloned() else { return };
        let tracks: Vec<&Track> = channels.iter().filter_map(|channel| old.get(channel)).collect();
        let samples = shared_timing(&tracks, action.length);
        let samples: Vec<_> = samples.iter().map(|key| (key, self.convert(setup.keyed(Some(&old), key.at)))).collect();
        for &channel in channels {
            let key = |(key, values): &(&Key, Properties)| Some(Key { value: values.get(channel)?, ..Key::clone(key) });
            action.edit_track(layer, channel, |track| *track = samples.iter().filter_map(key).collect());
        }
    }
}

/// Times and eases that can stand for all of `tracks`: their own if they agree, or else a key on every frame.
fn shared_timing(tracks: &[&Track], length: u32) -> Vec<Key> {
    fn timing(track: &Track) -> impl Iterator<Item = (f64, &Ease)> {
        track.keys().iter().map(|key| (key.at, &key.ease))
    }
    let Some(first) = tracks.first() else { return Vec::new() };
    if tracks.iter().all(|track| timing(track).eq(timing(first))) {
        return first.keys().to_vec();
    }
    let tweens_at = |track: &Track, at: f64| {
        let passed = track.keys_until(at);
        passed.len() < track.keys().len() && passed.last().is_some_and(|key| key.ease != Ease::Hold)
    };
    let moving_frames = (0..=length).map(f64::from).filter(|&at| tracks.iter().any(|track| tweens_at(track, at)));
    let times = tracks.iter().flat_map(|track| timing(track)).map(|(at, _)| at).chain(moving_frames);
    let key = |at| {
        let ease = if tracks.iter().any(|track| tweens_at(track, at)) { Ease::Linear } else { Ease::Hold };
        Key::new(at, Value::Number(0.0), ease)
    };
    times.map(key).collect::<Track>().keys().to_vec()
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::{Pose, Rig};

    use super::*;
    use crate::edit::fixture::Fixture;
    use crate::edit::{layers, pose, tree};

    fn worlds(fixture: &Fixture) -> Vec<DAffine2> {
        let rig = Rig::new(&fixture.document).unwrap();
        let mut pose = Pose::new(&rig);
        let world = |frame: u32| {
            pose.set(&rig, Some(fixture.action), frame.into());
            pose.nodes()[rig.node_of(fixture.hand).unwrap()].world
        };
        (0..=24).map(world).collect()
    }

    /// Animates the hand with keys that do not line up, and hangs it from a still layer with these numbers.
    fn moved_under(rotation: f64, scale: [f64; 2], inherit: Inherit) -> Fixture {
        let mut fixture = Fixture::new();
        let keys =
            [(8, Channel::X, 50.0), (13, Channel::Y, -30.0), (20, Channel::Rotation, 720.0), (5, Channel::ScaleY, 2.0)];
        for (frame, channel, number) in keys {
            let target = fixture.at(frame);
            pose::set_numbers(&mut fixture.document, fixture.hand, target, &[(channel, number)]);
        }
        layers::change(&mut fixture.document, fixture.hand, |hand| hand.inherit = inherit);
        let parent = tree::add_empty(&mut fixture.document, "parent");
        let numbers = [(Channel::Rotation, rotation), (Channel::ScaleX, scale[0]), (Channel::ScaleY, scale[1])];
        pose::set_numbers(&mut fixture.document, parent, Target::Setup, &numbers);
        let before = worlds(&fixture);
        set_parent(&mut fixture.document, &[fixture.hand], Some(parent), Target::Setup).unwrap();
        for (frame, (before, after)) in before.iter().zip(worlds(&fixture)).enumerate() {
            assert!(before.abs_diff_eq(after, 1e-6), "{rotation}°, {scale:?}, {inherit:?}, frame {frame}");
        }
        fixture
    }

    #[test]
    fn every_frame_stays_in_place_under_turned_mirrored_and_stretched_parents() {
        for (rotation, scale) in [(0.0, [2.0, 2.0]), (130.0, [1.0, 1.0]), (20.0, [-1.0, 1.0]), (40.0, [3.0, 0.5])] {
            moved_under(rotation, scale, Inherit::default());
        }
    }

    #[test]
    fn a_layer_that_inherits_only_a_part_stays_in_place_too() {
        for (position, rotation, scale) in [(false, true, true), (true, false, true), (true, true, false)] {
            moved_under(40.0, [3.0, 0.5], Inherit { position, rotation, scale, reflection: true });
        }
    }

    #[test]
    fn keys_are_added_only_where_they_must_be_and_whole_turns_stay() {
        let fixture = moved_under(0.0, [-2.0, 2.0], Inherit::default());
        let action = fixture.document.root().action(fixture.action).unwrap();
        let numbers = |channel| {
            let keys = action.track(fixture.hand, channel).unwrap().keys().iter();
            keys.map(|key| key.value.number().unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(numbers(Channel::Rotation), [0.0, -720.0]);
        assert_eq!(numbers(Channel::X), [137.5, 112.5]);
    }

    #[test]
    fn a_layer_cannot_hang_from_its_child() {
        let Fixture { mut document, arm, hand, .. } = Fixture::new();
        assert!(set_parent(&mut document, &[arm], Some(hand), Target::Setup).is_err());
    }
}

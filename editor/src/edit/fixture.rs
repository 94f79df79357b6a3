//! A small document for tests.

use moorea_engine::unstable::{ActionId, Channel, Document, Layer, LayerId};

use super::actions;
use super::pose::Target;

/// An arm with a hand, and an action of 24 frames with no keys.
pub struct Fixture {
    pub document: Document,
    pub arm: LayerId,
    pub hand: LayerId,
    pub action: ActionId,
}

impl Fixture {
    pub fn new() -> Self {
        let mut document = Document::default();
        let (arm, hand) = (document.new_id(), document.new_id());
        let layers = [Layer { parent: Some(arm), ..Layer::new(hand, "hand") }, Layer::new(arm, "arm")];
        document.root_mut().layers.extend(layers.map(Into::into));
        let action = actions::add(&mut document, "wave", 24);
        Self { document, arm, hand, action }
    }

    /// With linear keys on the arm's x, each a frame and a number.
    pub fn with_x(keys: &[(f64, f64)]) -> Self {
        use moorea_engine::unstable::{Ease, Key, Value};
        let mut fixture = Self::new();
        let keys = keys.iter().map(|&(at, x)| Key::new(at, Value::Number(x), Ease::Linear));
        let action = fixture.document.root_mut().action_mut(fixture.action).unwrap();
        action.edit_track(fixture.arm, Channel::X, |track| *track = keys.collect());
        fixture
    }

    pub fn at(&self, frame: u32) -> Target {
        Target::Key { action: self.action, frame }
    }

    /// The frame and the number of each of the arm's keys.
    pub fn arm_keys(&self, channel: Channel) -> Vec<(f64, f64)> {
        let track = self.document.root().action(self.action).unwrap().track(self.arm, channel);
        track.iter().flat_map(|track| track.keys()).map(|key| (key.at, key.value.number().unwrap())).collect()
    }
}

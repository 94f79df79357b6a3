//! Posing: where a changed value goes, and the values that wait for a key while auto-key is off.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use moorea_engine::unstable::{ActionId, Channel, Document, LayerId, Properties, Subject, Value};

use super::{Editor, Scene};
use crate::edit::pose::{self, Change, Target};

/// Where a value would be keyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    action: ActionId,
    frame: u32,
    subject: Subject,
    channel: Channel,
}

impl Slot {
    fn new(target: Target, subject: Subject, channel: Channel) -> Option<Self> {
        let Target::Key { action, frame } = target else { return None };
        Some(Self { action, frame, subject, channel })
    }

    fn target(self) -> Target {
        Target::Key { action: self.action, frame: self.frame }
    }
}

/// Changes made with auto-key off. Each stays at its frame, outside the document, until it is keyed or discarded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unkeyed(BTreeMap<Slot, Value>);

impl Unkeyed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, target: Target, subject: Subject, channel: Channel) -> Option<&Value> {
        self.0.get(&Slot::new(target, subject, channel)?)
    }

    pub(super) fn has_deforms(&self) -> bool {
        self.0.keys().any(|slot| matches!(slot.channel, Channel::Deform(_)))
    }

    /// The actions and frames that have changes, in order.
    pub fn moments(&self) -> Vec<(ActionId, u32)> {
        let mut moments: Vec<_> = self.0.keys().map(|slot| (slot.action, slot.frame)).collect();
        moments.dedup();
        moments
    }

    /// Sets a key for each change that is `chosen`.
    pub fn key_into(&self, document: &mut Document, chosen: impl Fn(Target, Subject, Channel) -> bool) {
        for (slot, value) in self.0.iter().filter(|(slot, _)| chosen(slot.target(), slot.subject, slot.channel)) {
            pose::set(document, slot.subject, slot.target(), slot.channel, value.clone());
        }
    }

    /// Forgets the changes that the document now has, and those to something that is gone.
    pub(super) fn prune(&mut self, document: &Document) {
        self.0.retain(|slot, value| {
            pose::value(document, slot.subject, slot.channel, slot.target()).is_some_and(|keyed| keyed != *value)
                && pose::can_hold(document, slot.subject, value)
        });
    }
}

impl Editor {
    pub fn unkeyed(&self) -> &Unkeyed {
        &self.unkeyed
    }

    /// A channel's value at the playhead, keyed or not.
    pub fn value(&self, subject: impl Into<Subject>, channel: Channel) -> Option<Value> {
        let (subject, target) = (subject.into(), self.target());
        let unkeyed = self.unkeyed.get(target, subject, channel).cloned();
        unkeyed.or_else(|| pose::value(self.document(), subject, channel, target))
    }

    /// A layer's values at the playhead, keyed or not.
    pub fn values(&self, layer: LayerId) -> Option<Properties> {
        let target = self.target();
        let mut values = pose::properties(self.document(), layer, target)?;
        for (slot, value) in &self.unkeyed.0 {
            if slot.target() == target && slot.subject == layer.into() {
                values.set(slot.channel, value);
            }
        }
        Some(values)
    }

    /// Makes `changes` at the playhead as one undo step: to the setup pose, as keys, or unkeyed while auto-key is
    /// off. A channel that already has its value is left alone, unless it is an animated half of a dragged position.
    /// While `dragging` this is a [`Self::drag`].
    pub fn pose(&mut self, name: &str, dragging: bool, changes: &[Change]) -> Option<()> {
        if !dragging {
            self.finish_gesture();
        }
        // This goes back to how things were when the drag began.
        self.drag(name, |_| ())?;
        let target = self.target();
        let is_new = |change: &Change| self.value(change.subject, change.channel).as_ref() != Some(&change.value);
        let is_position = |change: &&Change| dragging && matches!(change.channel, Channel::X | Channel::Y);
        let moved: HashSet<_> =
            changes.iter().filter(is_position).filter(|it| is_new(it)).map(|it| it.subject).collect();
        for change in changes {
            // A foot that is dragged along the ground must stay there when the next key lifts it.
            let is_pinned = is_position(&change)
                && moved.contains(&change.subject)
                && self.action().is_some_and(|action| action.track(change.subject, change.channel).is_some());
            if is_pinned || self.value(change.subject, change.channel).as_ref() != Some(&change.value) {
                self.make(change, target);
            }
        }
        self.document_changed();
        if !dragging {
            self.finish_gesture();
        }
        Some(())
    }

    fn make(&mut self, change: &Change, target: Target) {
        let Change { subject, channel, value } = change.clone();
        if let Some(slot) = Slot::new(target, subject, channel) {
            if !self.view.auto_key {
                self.unkeyed.0.insert(slot, value);
                return;
            }
            self.unkeyed.0.remove(&slot);
        }
        pose::set(&mut self.document, subject, target, channel, value);
    }

    /// Drops every unkeyed change, as one undo step.
    pub fn discard_unkeyed(&mut self) {
        self.finish_gesture();
        self.drag("Discard unkeyed changes", |_| ());
        self.unkeyed = Unkeyed::default();
        self.document_changed();
        self.finish_gesture();
    }

    /// [`Self::scene`] with the unkeyed changes at the playhead, which only the viewport shows.
    ///
    /// # Errors
    /// Says why the document cannot be played.
    pub fn posed_scene(&self) -> Result<Rc<Scene>, String> {
        let target = self.target();
        let here = self.unkeyed.0.keys().find(|slot| slot.target() == target);
        let shows_unkeyed = here.is_some() && !self.playback.is_playing();
        if !shows_unkeyed {
            return self.scene_in_view();
        }
        let moment = (self.action().map(|action| action.id), self.playback.position());
        if let Some(scene) = self.unkeyed_scene.borrow().as_ref().filter(|scene| scene.is_at(moment)) {
            return Ok(Rc::clone(scene));
        }
        let mut document = self.document().clone();
        self.unkeyed.key_into(&mut document, |at, _, _| at == target);
        let mut scene = Scene::new(&self.soloed(document), &self.skins)?;
        scene.go_to(moment);
        Ok(Rc::clone(self.unkeyed_scene.borrow_mut().insert(Rc::new(scene))))
    }

    /// Chooses the skins that the viewport shows. The last one that replaces a thing wins.
    pub fn set_skins(&mut self, skins: Vec<String>) {
        self.skins = skins;
        self.outside.forget_picture();
        self.solo_scene.take();
        self.scene.take();
        self.unkeyed_scene.take();
    }
}

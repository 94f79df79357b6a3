//! Watching physics: a preview of rigid bodies in place of the document, and settings that change while it plays.

use std::rc::Rc;

use moorea_engine::unstable::Document;

use super::{Editor, Scene};

impl Editor {
    /// [`Self::edit_or_drag`] for a setting that is judged in motion, so playback goes on.
    pub fn tune(&mut self, name: &str, dragging: bool, edit: impl FnOnce(&mut Document)) {
        let playback = self.playback.clone();
        self.edit_or_drag(name, dragging, edit);
        self.playback = playback;
    }

    /// Another document in the viewport's skins and solo, to be posed by [`Self::follow_playhead`].
    ///
    /// # Errors
    /// Says why it cannot be played.
    pub fn scene_of(&self, document: Document) -> Result<Rc<Scene>, String> {
        Scene::new(&self.soloed(document), &self.skins).map(Rc::new)
    }

    pub fn follow_playhead(&self, scene: &mut Rc<Scene>) {
        let moment = (self.action().map(|action| action.id), self.playback.position());
        if !scene.is_at(moment) {
            Rc::make_mut(scene).go_to(moment);
        }
    }
}

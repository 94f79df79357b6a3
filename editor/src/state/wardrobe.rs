//! The skin that is being worked on.

use moorea_engine::unstable::Document;

use super::{Editor, Notice};

impl Editor {
    /// The one that the skin commands change: the last that was put on.
    pub fn current_skin(&self) -> Option<&str> {
        self.skins.iter().map(String::as_str).rfind(|name| self.document.skin(name).is_some())
    }

    /// [`Self::try_edit`] for an edit that may name a skin to wear. Putting it on is part of the undo step.
    pub fn edit_skins(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> Result<Option<String>, String>) {
        let mut document = self.document.clone();
        match edit(&mut document) {
            Ok(skin) => {
                self.finish_gesture();
                self.drag(name, |current| *current = document);
                if let Some(skin) = skin.filter(|skin| !self.skins.contains(skin)) {
                    self.set_skins(vec![skin]);
                }
                self.finish_gesture();
            }
            Err(reason) => self.notice = Some(Notice::Problem(reason)),
        }
    }
}

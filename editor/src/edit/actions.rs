//! Adding, naming and deleting actions.

use std::sync::Arc;

use moorea_engine::unstable::{Action, ActionId, Document, unique_name};

/// Adds an action with no keys, with a number after its name if that is taken.
pub fn add(document: &mut Document, name: &str, length: u32) -> ActionId {
    let name = unique_name(name, |name| document.root().action_named(name).is_some());
    let id = document.new_id();
    document.root_mut().actions.push(Arc::new(Action::new(id, name, length)));
    id
}

/// Adds an action two seconds long.
pub fn add_blank(document: &mut Document) -> ActionId {
    add(document, "action", (document.fps() * 2.0).round() as u32)
}

/// Renames an action, with a number after the name if another has it.
pub fn rename(document: &mut Document, id: ActionId, name: &str) {
    let name = unique_name(name, |name| document.root().action_named(name).is_some_and(|other| other.id != id));
    change(document, id, |action| action.name = name);
}

pub fn change(document: &mut Document, id: ActionId, change: impl FnOnce(&mut Action)) {
    if let Some(action) = document.root_mut().action_mut(id) {
        change(action);
    }
}

pub fn delete(document: &mut Document, id: ActionId) {
    document.root_mut().actions.retain(|action| action.id != id);
    if let Some(labels) = &mut document.classic {
        labels.past_the_end.remove(&id);
        labels.unlabelled = labels.unlabelled.filter(|&unlabelled| unlabelled != id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_unique() {
        let mut document = Document::default();
        let (walk, run) = (add(&mut document, "walk", 1), add(&mut document, "run", 1));
        rename(&mut document, walk, "walk");
        rename(&mut document, run, "walk");
        let names: Vec<_> = document.root().actions.iter().map(|action| action.name.as_str()).collect();
        assert_eq!(names, ["walk", "walk 2"]);
    }
}

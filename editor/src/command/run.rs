//! When each command is available, and what those that need no window do.

use super::Command;
use crate::edit::{actions, keys, layers, order};
use crate::state::{Editor, Mode, Notice, Tool};

impl Command {
    pub fn is_enabled(self, editor: &Editor) -> bool {
        if let Some(enabled) = super::timeline::is_enabled(self, editor).or_else(|| self.can_mesh(editor)) {
            return enabled;
        }
        if let Some(enabled) = self.can_simulate(editor).or_else(|| self.can_run_on_campaign(editor)) {
            return enabled;
        }
        match self {
            Self::Undo => editor.history().undo_name().is_some(),
            Self::Redo => editor.history().redo_name().is_some(),
            Self::Cut | Self::Copy | Self::Delete | Self::Deselect => !editor.selection.is_empty(),
            Self::PlayPause
            | Self::FirstFrame
            | Self::PreviousFrame
            | Self::NextFrame
            | Self::LastFrame
            | Self::DeleteAction => editor.action().is_some(),
            _ if !self.has_its_layers(editor) || !self.has_its_images(editor) => false,
            _ if !self.has_its_symbols(editor) || !self.has_its_skin(editor) => false,
            Self::ReimportPsd => !editor.document().imports.is_empty(),
            Self::EarlierVersions => editor.path().is_some(),
            Self::RelinkImages => editor.has_missing_pictures(),
            Self::ShowWarnings => !editor.warnings().is_empty(),
            _ => self.can_rig(editor).or_else(|| self.can_pose(editor)).unwrap_or(true),
        }
    }

    /// Whether a switch is on; `None` for a command that is not a switch.
    pub fn is_on(self, editor: &Editor) -> Option<bool> {
        if let Some(tool) = self.tool() {
            return Some(editor.view.tool == tool);
        }
        Some(match self {
            Self::AsExported => editor.view.as_exported,
            Self::SetupMode => editor.mode() == Mode::Setup,
            Self::AnimateMode => editor.mode() == Mode::Animate,
            Self::ShowBones => editor.view.show_bones,
            Self::KeepLevel => super::rigging::is_level(editor) == Some(true),
            Self::ShowColliders => editor.view.show_colliders,
            Self::PreviewBodies => editor.view.preview_bodies,
            Self::ShowHitAreas => editor.view.show_hit_areas,
            Self::Loop => editor.playback.looping,
            Self::PlaySequence => editor.playback.sequence().is_some(),
            Self::TryButtonsTool => editor.view.tool == Tool::TryButtons,
            Self::LiveText => super::campaign::has_live_text(editor),
            Self::ActionLoops => editor.action().is_some_and(|action| action.plays == 0),
            _ => return self.is_posing_switch_on(editor),
        })
    }

    /// Carries the command out, if it acts on the editor alone. The window and the panels have the others.
    pub fn run(self, editor: &mut Editor) {
        if self.run_on_mesh(editor) {
            return;
        }
        super::timeline::run(self, editor);
        let length = editor.action().map_or(0, |action| action.length);
        let frame = editor.playback.frame();
        if let Some(tool) = self.tool() {
            editor.view.tool = tool;
            // An old message would hide the tool's hint.
            editor.notice.take_if(|notice| !matches!(notice, Notice::Working(_)));
        }
        self.run_physics(editor);
        self.run_on_campaign(editor);
        self.run_posing(editor);
        self.run_rigging(editor);
        self.run_on_layers(editor);
        self.run_on_images(editor);
        self.run_on_symbols(editor);
        self.run_on_skins(editor);
        match self {
            Self::AsExported => editor.view.as_exported ^= true,
            Self::Undo => editor.undo(),
            Self::Redo => editor.redo(),
            Self::Delete => delete_selection(editor),
            Self::SelectAll => editor.selection.set_layers(order::setup(editor.document().root())),
            Self::Deselect => editor.selection.set_layers([]),

            Self::SetupMode => editor.set_mode(Mode::Setup),
            Self::AnimateMode if editor.document().root().actions.is_empty() => new_action(editor),
            Self::AnimateMode => editor.set_mode(Mode::Animate),
            Self::SwitchMode if editor.mode() == Mode::Setup => Self::AnimateMode.run(editor),
            Self::SwitchMode => editor.set_mode(Mode::Setup),

            Self::ShowBones => editor.view.show_bones ^= true,
            Self::ShowHitAreas => editor.view.show_hit_areas ^= true,
            Self::HitAreaTool => editor.view.show_hit_areas = true,

            Self::PlayPause if editor.playback.is_playing() => editor.playback.pause(),
            Self::PlayPause => editor.playback.play(length),
            Self::Loop => editor.playback.looping ^= true,
            Self::FirstFrame => editor.playback.seek(0),
            Self::PreviousFrame => editor.playback.seek(frame.saturating_sub(1)),
            Self::NextFrame => editor.playback.seek(frame + 1),
            Self::LastFrame => editor.playback.seek(length),

            Self::NewAction => new_action(editor),
            Self::DeleteAction => delete_action(editor),
            _ => {}
        }
    }
}

fn delete_selection(editor: &mut Editor) {
    let selection = editor.selection.clone();
    if let Some(action) = editor.action().map(|action| action.id).filter(|_| !selection.keys.is_empty()) {
        editor.edit("Delete keys", |document| keys::delete(document, action, &selection.keys));
        // A second press, or a key held too long, must not go on to delete the layers.
        editor.selection.set_layers([]);
    } else {
        editor.try_edit("Delete layers", |document| layers::delete(document, selection.layers()));
    }
}

fn new_action(editor: &mut Editor) {
    let action = editor.edit("New action", actions::add_blank);
    editor.show_action(action);
}

fn delete_action(editor: &mut Editor) {
    if let Some(action) = editor.action().map(|action| action.id) {
        editor.edit("Delete action", |document| actions::delete(document, action));
    }
}

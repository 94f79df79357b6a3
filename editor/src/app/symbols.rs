//! Making a symbol, breaking one apart, and importing another project as one.

use std::collections::BTreeSet;
use std::path::Path;

use moorea_engine::Project;
use moorea_engine::unstable::{Document, psd};

use super::prompts::Prompt;
use super::{App, photoshop};
use crate::dialogs::{Message, has_extension};
use crate::edit::symbols::Broken;
use crate::edit::{Progress, symbols};
use crate::state::Notice;
use crate::wording::{counted, quoted_list};

impl App {
    /// Every frame is compared, which takes a while in a large project.
    pub(super) fn begin_making_symbol(&mut self) {
        let Some(chosen) = self.editor().map(|editor| editor.selection.layers().to_vec()) else { return };
        let edit = move |document: &mut Document, progress: &Progress| symbols::make(document, &chosen, progress);
        self.start_slow_edit("Making the symbol", edit, |editor, edited| {
            editor.make_symbol(|document| edited.apply(document));
        });
    }

    pub(super) fn begin_breaking_apart(&mut self) {
        let Some(editor) = self.editor() else { return };
        let chosen = editor.selection.layers().iter();
        let placings: Vec<_> = chosen.filter_map(|&layer| Some((layer, editor.placing(layer)?.id))).collect();
        let edit = move |document: &mut Document, progress: &Progress| {
            let break_one = |(step, &(layer, display))| {
                progress.begin_step(step, placings.len());
                symbols::break_apart(document, layer, display, progress)
            };
            placings.iter().enumerate().map(break_one).collect::<Result<Vec<_>, _>>()
        };
        self.start_slow_edit_then("Breaking apart", edit, |app, edited| {
            let broken = app.editor_mut().and_then(|it| it.edit_symbols("Break apart", |it| edited.apply(it)));
            app.report_broken(&broken.unwrap_or_default());
        });
    }

    fn report_broken(&mut self, broken: &[Broken]) {
        let Some(editor) = self.editor_mut().filter(|_| !broken.is_empty()) else { return };
        editor.selection.set_layers(broken.iter().flat_map(|each| each.layers.iter().copied()));
        let mut text = format!("Broke {} apart", counted(broken.len(), "instance"));
        let unplayed: BTreeSet<_> = broken.iter().flat_map(|each| &each.unplayed).collect();
        if !unplayed.is_empty() {
            text += &format!(". Never played here, so only in the library's symbol: {}", quoted_list(unplayed));
        }
        editor.notice = Some(Notice::Done(text));
        let changes: Vec<_> = broken.iter().filter_map(|each| each.change.clone()).collect();
        if !changes.is_empty() {
            self.prompts.push(Prompt::Message(Message::warnings("Not everything could be kept", changes)));
        }
    }

    pub(super) fn begin_symbol_import(&mut self, path: &Path) {
        let (title, path) = (photoshop::reading(path), path.to_owned());
        let read = move |progress: &Progress| match has_extension(&path, psd::EXTENSIONS) {
            true => photoshop::open(&path, progress),
            false => Project::open(path).map_err(|error| error.to_string()),
        };
        self.start_watched_job(title, read, Self::finish_symbol_import);
    }

    fn finish_symbol_import(&mut self, read: Result<Project, String>) {
        let project = match read {
            Ok(project) => project,
            Err(cause) => return self.show_error("The file could not be imported", cause),
        };
        let Some(editor) = self.editor_mut() else { return };
        editor.import_symbol(project.document(), project.name());
        let mut warnings = project.warnings().to_vec();
        let armatures = project.details().armatures.len();
        if armatures > 1 {
            let name = project.name();
            warnings.push(format!("of the file's {armatures} armatures, \"{name}\" was imported, with those it nests"));
        }
        if !warnings.is_empty() {
            self.warn_about_file("Imported with warnings", warnings);
        }
    }
}

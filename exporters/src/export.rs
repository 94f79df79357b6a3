//! An export from start to end.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use moorea_engine::Project;
use moorea_engine::unstable::Document;

use crate::package::{edited_files, write_packages};
use crate::prepare::{Prepared, Source};
use crate::size;
use crate::targets::{frames, single_file};
use crate::{ExportError, ExportOptions, Package, Progress, Report, Target};

/// The part of an export's progress that comes before writing.
const BUILDING: f32 = 0.95;

/// Writes one package per target into `folder`, each in a subfolder named after its target.
///
/// It writes all of them or none, and never replaces or deletes a file that no export wrote.
pub fn export(project: &Project, options: &ExportOptions, folder: impl AsRef<Path>) -> Result<Report, ExportError> {
    export_document(project.document(), project.name(), options, folder.as_ref(), &Progress::default())
}

/// Like [`export`], for a snapshot of a document, while another thread watches `progress`.
pub fn export_document(
    document: &Document,
    name: &str,
    options: &ExportOptions,
    folder: &Path,
    progress: &Progress,
) -> Result<Report, ExportError> {
    Built::new(document, name, options, folder, progress)?.write(progress)
}

/// An export that has touched nothing in its folder yet.
#[derive(Debug)]
pub struct Built {
    /// What writing it will report.
    pub report: Report,
    folder: PathBuf,
    packages: Vec<(Target, Package)>,
}

impl Built {
    /// Makes every package.
    pub fn new(
        document: &Document,
        name: &str,
        options: &ExportOptions,
        folder: &Path,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let targets: IndexSet<_> = options.targets.iter().copied().collect();
        if targets.is_empty() {
            return Err(ExportError::Options("no target is chosen".to_owned()));
        }
        if folder.is_file() {
            return Err(ExportError::Options(format!("{} is a file, not a folder", folder.display())));
        }
        if targets.contains(&Target::Mp4) {
            frames::check_ffmpeg()?;
        }
        single_file::check(options)?;
        let new_source =
            || Source::new(document, name, options).map(|source| Source { is_for_writing: true, ..source });
        let source = new_source()?;
        let (mut prepared, mut packages) = (None, Vec::new());
        let share = BUILDING / targets.len() as f32;
        for (index, &target) in targets.iter().enumerate() {
            progress.enter(index as f32 * share, share);
            let mut package = match (frames::Format::of(target), &mut prepared) {
                (Some(format), _) => frames::package(&source, format, progress)?,
                (None, Some(prepared)) => baked_package(prepared, target, progress)?,
                (None, none) => {
                    baked_package(none.insert(Prepared::from_source(new_source()?, progress)?), target, progress)?
                }
            };
            package.notes.extend(options.palette.then(|| package.ledger.palette_note()));
            if options.single_file {
                single_file::fold(&mut package, &source, target)?;
            }
            let edited = edited_files(&folder.join(target.name()), &package)?;
            package.notes.extend(edited);
            packages.push((target, package));
        }
        progress.begin(1.0, "Measuring")?;
        let describe =
            |(target, package): &(Target, Package)| size::describe(*target, folder.join(target.name()), package);
        let mut report = Report { packages: packages.iter().map(describe).collect(), notes: Vec::new() };
        if let Some(prepared) = &prepared {
            report.notes.clone_from(&prepared.notes);
            size::point_at_oversized(prepared, &report.packages, &mut report.notes, progress)?;
        } else {
            report.notes = source.idle_notes();
        }
        Ok(Self { report, folder: folder.to_owned(), packages })
    }

    /// Writes all the packages or none.
    pub fn write(self, progress: &Progress) -> Result<Report, ExportError> {
        progress.enter(BUILDING, 1.0 - BUILDING);
        progress.begin(0.0, "Writing files")?;
        let named: Vec<_> = self.packages.iter().map(|(target, package)| (target.name(), package)).collect();
        write_packages(&self.folder, &named)?;
        Ok(self.report)
    }
}

fn baked_package(prepared: &Prepared, target: Target, progress: &Progress) -> Result<Package, ExportError> {
    progress.begin(0.7, format!("Building {target}"))?;
    prepared.package(target, progress)
}

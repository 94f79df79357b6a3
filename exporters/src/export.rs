//! An export from start to end.

use std::path::Path;

use indexmap::IndexSet;
use moorea_engine::Project;
use moorea_engine::unstable::Document;

use crate::package::write_packages;
use crate::prepare::Prepared;
use crate::{ExportError, ExportOptions, PackageReport, Progress, Report};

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
    let targets: IndexSet<_> = options.targets.iter().copied().collect();
    if targets.is_empty() {
        return Err(ExportError::Options("no target is chosen".to_owned()));
    }
    let prepared = Prepared::new(document, name, options, progress)?;
    let (mut packages, mut reports) = (Vec::new(), Vec::new());
    for (index, &target) in targets.iter().enumerate() {
        progress.begin(0.7 + 0.25 * index as f32 / targets.len() as f32, format!("Building {target}"))?;
        let package = prepared.package(target, progress)?;
        reports.push(PackageReport {
            target,
            folder: folder.join(target.name()),
            bytes: package.bytes(),
            gzipped_bytes: package.gzipped_bytes(),
            notes: package.notes.clone(),
        });
        packages.push((target.name(), package));
    }
    progress.begin(0.95, "Writing files")?;
    write_packages(folder, &packages.iter().map(|(name, package)| (*name, package)).collect::<Vec<_>>())?;
    Ok(Report { packages: reports, notes: prepared.notes })
}

//! `moorea preview`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::unstable::Preview;

use super::export::PackageArgs;
use super::{Choices, Failure, print, warn};

const WATCH_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Args)]
pub struct PreviewArgs {
    /// The project or rig
    file: PathBuf,
    /// The loopback port [default: a free one]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    package: PackageArgs,
}

impl PreviewArgs {
    /// Serves until the process is ended.
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let mut project = choices.open(&self.file)?;
        let mut seen = stamps(&self.file, &project);
        let options = self.package.options(choices, &project)?;
        let port = self.port.unwrap_or(0);
        let preview = Preview::start(port).map_err(|error| format!("cannot listen on port {port}: {error}"))?;
        preview.show(project.document(), project.name(), &options);
        print(&format!("{}\n", preview.url()))?;
        if !self.no_open
            && let Err(error) = open::that_detached(preview.url())
        {
            warn(&format!("no browser opened ({error}); open the address yourself"));
        }

        let mut is_broken = false;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = stamps(&self.file, &project);
            if std::mem::replace(&mut seen, now) == seen {
                continue;
            }
            // Warnings are not printed again: stderr may be a file in the very folder that is watched.
            match Project::open_with(&self.file, &choices.open_options()) {
                Ok(newer) if is_broken || newer.document() != project.document() => {
                    (project, is_broken) = (newer, false);
                    preview.show(project.document(), project.name(), &options);
                }
                Ok(_) => {}
                Err(error) => {
                    is_broken = true;
                    preview.show_problem(&error.to_string());
                }
            }
        }
    }
}

/// The time and size of every file that opening may read: those beside the project, and its pictures.
fn stamps(file: &Path, project: &Project) -> BTreeSet<(PathBuf, Option<SystemTime>, u64)> {
    let folder = Path::new(".").join(if file.is_dir() { file } else { file.parent().unwrap_or(file) });
    let beside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let pictures = project.document().textures.values().map(|texture| folder.join(texture.picture().file()));
    let stamp = |path: PathBuf| path.metadata().ok().map(|about| (path, about.modified().ok(), about.len()));
    beside.chain(pictures).filter_map(stamp).collect()
}

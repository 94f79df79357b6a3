//! `moorea preview`.

use std::path::PathBuf;

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::unstable::Preview;

use super::package::PackageArgs;
use super::watch::{WATCH_INTERVAL, stamps};
use super::{Choices, Failure, print, warn};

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
        let mut seen = stamps(&self.file, Some(&project));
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
            let now = stamps(&self.file, Some(&project));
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

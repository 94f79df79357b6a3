//! The flags that shape a package, in `export`, `preview` and `verify` alike.

use std::path::PathBuf;

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::{ExportOptions, PictureFormat};

use super::{Background, Choices, Failure, background, in_file};

#[derive(Args)]
pub struct PackageArgs {
    /// An action to include; repeat it for more [default: every one]
    #[arg(long = "action", value_name = "A")]
    pub actions: Vec<String>,
    /// Picture pixels to one stage pixel [default: 1]
    #[arg(long, value_name = "S", value_parser = scale)]
    scale: Option<f64>,
    /// How atlases are encoded: png or webp [default: png]
    #[arg(long, value_name = "FORMAT")]
    pictures: Option<PictureFormat>,
    /// Reduce PNG pictures to 256 colours, where that makes them smaller
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    palette: Option<bool>,
    /// A colour in place of the stage's own, or none
    #[arg(long, value_name = "RRGGBB", value_parser = background)]
    background: Option<Background>,
    /// A folder holding ruffle.js, which plays the flash package
    #[arg(long, value_name = "DIR")]
    ruffle: Option<PathBuf>,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale: &f64| (0.01..=8.0).contains(scale)).ok_or("expected a number from 0.01 to 8")
}

impl PackageArgs {
    pub(super) fn options(&self, choices: &Choices, project: &Project) -> Result<ExportOptions, Failure> {
        self.over(ExportOptions::default(), choices, project)
    }

    /// `options`, with each flag that was given in place of its setting.
    pub(super) fn over(
        &self,
        mut options: ExportOptions,
        choices: &Choices,
        project: &Project,
    ) -> Result<ExportOptions, Failure> {
        if let Some(folder) = self.ruffle.as_ref().filter(|folder| !folder.join("ruffle.js").is_file()) {
            return Err(in_file(folder, "there is no ruffle.js in this folder"));
        }
        if !self.actions.is_empty() {
            options.actions.clone_from(&self.actions);
        }
        if !choices.skins.is_empty() {
            let skins = project.document().skins_named(&choices.skins)?;
            options.skins = skins.iter().map(|skin| skin.name.clone()).collect();
        }
        if let Some(Background(colour)) = self.background {
            (options.background, options.transparent) = (colour, colour.is_none());
        }
        options.scale = self.scale.unwrap_or(options.scale);
        options.picture_format = self.pictures.unwrap_or(options.picture_format);
        options.palette = self.palette.unwrap_or(options.palette);
        // A project never chooses which of this machine's files are copied.
        options.ruffle.clone_from(&self.ruffle);
        Ok(options)
    }
}

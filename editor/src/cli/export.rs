//! `moorea export`.

use std::path::PathBuf;

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::{ExportError, ExportOptions, Module, PictureFormat, Target};

use super::{Choices, Failure, colour, in_file, print, warn};

#[derive(Args)]
pub struct ExportArgs {
    /// The project or rig
    file: PathBuf,
    #[arg(long, required = true, value_name = "T[,T…]", value_delimiter = ',', value_parser = targets, help = targets_help())]
    to: Vec<Targets>,
    /// The folder that gets one folder for each target
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// How scripts are loaded: standalone, esm, commonjs, amd, cmd or kissy
    #[arg(long, value_name = "M", default_value_t)]
    module: Module,
    /// Write the tahiti package as the Flash plug-in did: a script, `var name = {…};`
    #[arg(long)]
    tahiti_script: bool,
    #[command(flatten)]
    package: PackageArgs,
}

/// What shapes a package, in `export`, `preview` and `verify` alike.
#[derive(Args)]
pub struct PackageArgs {
    /// An action to include; repeat it for more [default: every one]
    #[arg(long = "action", value_name = "A")]
    actions: Vec<String>,
    /// Picture pixels to one stage pixel
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// How pictures are encoded: png or webp
    #[arg(long, value_name = "FORMAT", default_value_t)]
    pictures: PictureFormat,
    /// A colour in place of the stage's own
    #[arg(long, value_name = "RRGGBB", value_parser = colour)]
    background: Option<[u8; 3]>,
    /// A folder holding ruffle.js, which plays the flash package
    #[arg(long, value_name = "DIR")]
    ruffle: Option<PathBuf>,
}

/// The targets that one word names.
#[derive(Clone)]
struct Targets(Vec<Target>);

fn targets(word: &str) -> Result<Targets, ExportError> {
    Ok(Targets(if word == "all" { Target::FIVE.into() } else { vec![word.trim().parse()?] }))
}

fn targets_help() -> String {
    let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
    format!("The targets: {}; all is {}", names.join(", "), Target::FIVE.map(Target::name).join(","))
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale: &f64| (0.01..=8.0).contains(scale)).ok_or("expected a number from 0.01 to 8")
}

impl PackageArgs {
    pub(super) fn options(&self, choices: &Choices, project: &Project) -> Result<ExportOptions, Failure> {
        if let Some(folder) = self.ruffle.as_ref().filter(|folder| !folder.join("ruffle.js").is_file()) {
            return Err(in_file(folder, "there is no ruffle.js in this folder"));
        }
        let mut options = ExportOptions::default();
        options.actions.clone_from(&self.actions);
        options.skins = project.document().skins_named(&choices.skins)?.iter().map(|skin| skin.name.clone()).collect();
        options.scale = self.scale;
        options.picture_format = self.pictures;
        options.background = self.background;
        options.ruffle.clone_from(&self.ruffle);
        Ok(options)
    }
}

impl ExportArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let project = choices.open(&self.file)?;
        let mut options = self.package.options(choices, &project)?;
        options.targets = self.to.into_iter().flat_map(|targets| targets.0).collect();
        options.module = self.module;
        options.tahiti_script = self.tahiti_script;
        let report = moorea_exporters::export(&project, &options, &self.out)?;
        report.warnings().for_each(|warning| warn(&warning));
        print(&report.to_string())
    }
}

//! `moorea export`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use moorea_engine::Project;
use moorea_engine::unstable::absolute_path;
use moorea_exporters::unstable::{Built, ExportSettings, file_stem};
use moorea_exporters::{ExportError, ExportOptions, Module, PackageReport, PictureCost, Size, Target};
use serde_json::{Value, json};

use super::bar::with_progress;
use super::batch::{Batch, Outcome, Usage};
use super::campaign::CampaignArgs;
use super::package::PackageArgs;
use super::watch::{WATCH_INTERVAL, Watched, project_folder};
use super::{Choices, Exit, Failure};

#[derive(Args)]
#[command(after_help = "What a flag does not say comes from the settings that the project was last exported with.")]
pub struct ExportArgs {
    #[arg(long, value_name = "T[,T…]", value_delimiter = ',', value_parser = targets, help = targets_help())]
    to: Vec<Targets>,
    /// The folder that gets DIR/T/ for each target, or DIR/NAME/T/ when there are several files
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How scripts are loaded: standalone, esm, commonjs, amd, cmd or kissy [default: standalone]
    #[arg(long, value_name = "M")]
    module: Option<Module>,
    /// Frames a second of sheet, png, gif, apng and mp4 [default: the stage's]
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    fps: Option<f64>,
    /// Write the tahiti package as the Flash plug-in did: a script, `var name = {…};`
    #[arg(long)]
    tahiti_script: bool,
    /// Give the browser runtime its camera even for a small movie; a large one always has it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    camera: Option<bool>,
    #[command(flatten)]
    package: PackageArgs,
    #[command(flatten)]
    campaign: CampaignArgs,
    /// Print each package's bytes as a table, with every picture
    #[arg(long)]
    sizes: bool,
    /// Ignore the settings saved in the project
    #[arg(long)]
    no_saved: bool,
    /// Export again whenever a project or one of its pictures changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    batch: Batch,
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

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps: &f64| (1.0..=240.0).contains(fps)).ok_or("expected a number from 1 to 240")
}

/// For each package folder, the index of the file that writes it.
type Owners = BTreeMap<PathBuf, usize>;

impl ExportArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let clashes: Vec<_> = self.name_clashes().collect();
        if !clashes.is_empty() {
            return Exit::unless_zero(self.batch.report(clashes.into_iter())?);
        }
        let mut owners = Owners::new();
        let mut work = |index, project: &Project, outcome: &mut Outcome| {
            self.export(index, project, choices, &mut owners, outcome)
        };
        if !self.watch {
            return self.batch.run(choices, work);
        }
        let mut watched: Vec<_> = self.batch.files.iter().map(|file| Watched::new(file)).collect();
        let mut is_first_round = true;
        loop {
            let changed = watched.iter_mut().enumerate().filter_map(|(index, watched)| {
                let opened = watched.poll(choices)?;
                Some(Outcome::of(watched.file, opened, |project, outcome| work(index, project, outcome)))
            });
            let mut changed = changed.peekable();
            // Bad input may be mended while it is watched; bad usage cannot.
            if changed.peek().is_some() && self.batch.report(changed)? == 2 && is_first_round {
                return Exit::unless_zero(2);
            }
            is_first_round = false;
            std::thread::sleep(WATCH_INTERVAL);
        }
    }

    /// A failure for each file whose folder under `--out` would be an earlier one's, on a disk that ignores case.
    fn name_clashes(&self) -> impl Iterator<Item = Outcome> {
        let mut firsts = BTreeMap::new();
        self.batch.files.iter().filter(|_| self.out.is_some()).filter_map(move |file| {
            let name = folder_name(file);
            let first = firsts.insert(name.to_lowercase(), file)?.display();
            let cause = format!("{first} also takes the folder \"{name}\"; rename one, or export them in two calls");
            Some(Outcome::of(file, Err(Usage(cause).into()), |_, _| Ok(())))
        })
    }

    fn export(
        &self,
        index: usize,
        project: &Project,
        choices: &Choices,
        owners: &mut Owners,
        outcome: &mut Outcome,
    ) -> Result<(), Failure> {
        let mut settings = self.saved_settings(project, choices, &mut outcome.warnings);
        settings.options = self.package.over(settings.options, choices, project)?;
        let options = &mut settings.options;
        if !self.to.is_empty() {
            options.targets = self.to.iter().flat_map(|targets| targets.0.clone()).collect();
        } else if options.targets.is_empty() {
            return Err(Usage("pass --to, since no target is saved in the project".into()).into());
        }
        options.module = self.module.unwrap_or(options.module);
        options.fps = self.fps.or(options.fps);
        options.tahiti_script |= self.tahiti_script;
        options.camera = self.camera.unwrap_or(options.camera);
        self.campaign.apply(options, project, &mut outcome.warnings)?;
        let folder = self.destination(&self.batch.files[index], &settings)?;
        self.claim(index, &folder, &settings.options.targets, owners)?;

        let report = with_progress(|progress| {
            let built = Built::new(project.document(), project.name(), &settings.options, &folder, progress)?;
            outcome.warnings.extend(built.report.warnings());
            outcome.notes.extend(built.report.information());
            self.batch.hold_to_strictness(outcome)?;
            Ok::<_, Failure>(built.write(progress)?)
        })?;
        outcome.text = if self.sizes { format!("{report:#}") } else { report.to_string() };
        outcome.data.insert("packages".into(), report.packages.iter().map(describe).collect());
        Ok(())
    }

    /// With no targets and no folder, unless the project names them.
    fn saved_settings(&self, project: &Project, choices: &Choices, warnings: &mut Vec<String>) -> ExportSettings {
        let saved = Some(&project.details().export_settings).filter(|saved| !saved.is_null() && !self.no_saved);
        let read = saved.map(ExportSettings::read).transpose().unwrap_or_else(|error| {
            warnings.push(format!("the saved export settings are not used: {error}"));
            None
        });
        let names_targets = read.is_some() && saved.is_some_and(|saved| !saved["targets"].is_null());
        let mut settings = read.unwrap_or_default();
        if !names_targets {
            settings.options.targets.clear();
        }
        if self.asks_only_for_others(&settings.options.targets) {
            let (options, plain) = (&mut settings.options, ExportOptions::default());
            (options.actions, options.scale, options.fps) = (plain.actions, plain.scale, plain.fps);
            (options.background, options.transparent) = (plain.background, plain.transparent);
            (options.palette, options.single_file) = (plain.palette, plain.single_file);
        }
        // What a flag replaces is not missed.
        settings.options.actions.retain(|_| self.package.actions.is_empty());
        settings.options.skins.retain(|_| choices.skins.is_empty());
        settings.options.poster.take_if(|_| self.campaign.poster.is_some());
        let gone = settings.forget_missing(project.document());
        warnings.extend(gone.iter().map(|what| format!("the saved export settings name {what}, which is gone")));
        warnings.extend(actions_left_out(project, &settings.options.actions));
        settings
    }

    /// Whether the settings were saved for targets of which `--to` names none.
    fn asks_only_for_others(&self, saved: &[Target]) -> bool {
        let mut asked = self.to.iter().flat_map(|targets| &targets.0);
        !self.to.is_empty() && !saved.is_empty() && !asked.any(|target| saved.contains(target))
    }

    fn destination(&self, file: &Path, settings: &ExportSettings) -> Result<PathBuf, Usage> {
        let base = project_folder(file);
        match &self.out {
            Some(out) if self.batch.files.len() > 1 => Ok(out.join(folder_name(file))),
            Some(out) => Ok(out.clone()),
            None if settings.folder.trim().is_empty() => {
                Err(Usage("pass -o, since no folder is saved in the project".into()))
            }
            None if settings.stays_inside(base, &[base, Path::new(".")]) => Ok(settings.destination(base)),
            None => Err(Usage(format!(
                "pass -o, since the saved folder \"{}\" leads outside the project's folder and the current one",
                settings.folder
            ))),
        }
    }

    /// Keeps two projects that were saved with one folder from replacing each other's packages.
    fn claim(&self, index: usize, folder: &Path, targets: &[Target], owners: &mut Owners) -> Result<(), Failure> {
        owners.retain(|_, owner| *owner != index);
        for package in targets.iter().map(|target| folder.join(target.name())) {
            let owner = *owners.entry(absolute_path(&package)).or_insert(index);
            if owner != index {
                let (package, other) = (package.display(), self.batch.files[owner].display());
                return Err(format!("{other} is also exported to {package}; pass -o, or save another folder").into());
            }
        }
        Ok(())
    }
}

/// A warning, if the saved actions are not all of them.
fn actions_left_out(project: &Project, saved: &[String]) -> Option<String> {
    let left_out = project.actions().filter(|name| !saved.is_empty() && !saved.iter().any(|it| it == name));
    let names = Vec::from_iter(left_out.map(|name| format!("{name:?}"))).join(", ");
    (!names.is_empty()).then(|| format!("the saved export settings leave out {names}; --no-saved exports every action"))
}

/// The name of a file without its extension, or of a folder.
fn folder_name(file: &Path) -> String {
    let path = absolute_path(file);
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    file_stem(&name.unwrap_or_default().to_string_lossy())
}

fn describe(package: &PackageReport) -> Value {
    let PackageReport { target, folder, bytes, gzipped_bytes, breakdown, pictures, .. } = package;
    let size = |Size { bytes, gzipped_bytes, .. }| json!({ "bytes": bytes, "gzippedBytes": gzipped_bytes });
    let picture = |PictureCost { source, name, size, .. }: &PictureCost| json!({ "source": source.to_string(), "name": name, "bytes": size.bytes, "gzippedBytes": size.gzipped_bytes });
    let breakdown = json!({
        "pictures": size(breakdown.pictures),
        "keys": size(breakdown.keys),
        "code": size(breakdown.code),
        "rest": size(breakdown.rest),
    });
    json!({
        "target": target,
        "folder": folder.display().to_string(),
        "bytes": bytes,
        "gzippedBytes": gzipped_bytes,
        "breakdown": breakdown,
        "pictures": pictures.iter().map(picture).collect::<Value>(),
    })
}

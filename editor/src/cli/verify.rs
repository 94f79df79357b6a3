//! `moorea verify`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::unstable::{Comparison, Difference, Verifier, VerifyError};
use moorea_exporters::{ExportOptions, Note, Target};

use super::package::PackageArgs;
use super::{Choices, Failure, print, warn, write_png};

#[derive(Args)]
pub struct VerifyArgs {
    /// The project or rig
    file: PathBuf,
    /// A folder for each target's worst frame, the editor's, and their difference
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    package: PackageArgs,
}

/// An action, unless the project has none, and one of its frames.
type Moment<'a> = (Option<&'a str>, u32);

impl VerifyArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let project = choices.open(&self.file)?;
        let options = self.package.options(choices, &project)?;
        let moments = moments(&project, &options);
        let mut verifier = Verifier::start(project.document(), project.name(), &options)?;
        for note in verifier.notes() {
            match note {
                Note::Info(text) => eprintln!("note: {text}"),
                _ => warn(&note.to_string()),
            }
        }
        print(&format!(
            "{:<8}{:>6}{:>9}  {:<8} worst of {} frames\n",
            "target",
            "mean",
            "far off",
            "picture",
            moments.len()
        ))?;
        for target in Target::FIVE {
            match worst_frame(&mut verifier, target, &moments) {
                Ok(Some((moment, comparison))) => self.report(target, moment, comparison)?,
                Ok(None) => {}
                Err(error @ VerifyError::NoRuffle) => {
                    warn(&format!("flash is not checked: {error}; pass --ruffle DIR"))
                }
                Err(error) => return Err(format!("{target}: {error}").into()),
            }
        }
        Ok(())
    }

    fn report(&self, target: Target, (action, frame): Moment, comparison: Comparison) -> Result<(), Failure> {
        let Comparison { expected, actual, difference, .. } = comparison;
        let place = action.map_or("the setup pose".to_owned(), |action| format!("{action:?} at frame {frame}"));
        let verdict = if difference.is_match() { "same" } else { "differs" };
        print(&format!(
            "{target:<8}{:>6.2}{:>8.2}%  {verdict:<8} {place}\n",
            difference.mean_levels,
            difference.far_share * 100.0
        ))?;
        if !difference.is_match() {
            warn(&format!("{target} differs from the editor's picture in {place}: {difference}"));
        }
        let Some(folder) = &self.out else { return Ok(()) };
        let pictures = [("editor", &expected), ("browser", &actual), ("difference", &difference.image)];
        pictures.iter().try_for_each(|(kind, picture)| write_png(&folder.join(format!("{target}-{kind}.png")), picture))
    }
}

/// The first, middle and last frame of each chosen action.
fn moments<'a>(project: &'a Project, options: &ExportOptions) -> Vec<Moment<'a>> {
    let actions = project.document().root().actions.iter();
    let chosen = actions.filter(|action| options.actions.is_empty() || options.actions.contains(&action.name));
    let mut moments = Vec::new();
    for action in chosen {
        let frames = BTreeSet::from([0, action.frame_count() / 2, action.frame_count() - 1]);
        moments.extend(frames.into_iter().map(|frame| (Some(action.name.as_str()), frame)));
    }
    if moments.is_empty() { vec![(None, 0)] } else { moments }
}

fn worst_frame<'a>(
    verifier: &mut Verifier,
    target: Target,
    moments: &[Moment<'a>],
) -> Result<Option<(Moment<'a>, Comparison)>, VerifyError> {
    let badness = |Comparison { difference, .. }: &Comparison| {
        (difference.mean_levels / Difference::MAX_MEAN_LEVELS).max(difference.far_share / Difference::MAX_FAR_SHARE)
    };
    let mut worst: Option<(Moment, Comparison)> = None;
    for &(action, frame) in moments {
        let comparison = verifier.compare(target, action, frame.into())?;
        if worst.as_ref().is_none_or(|(_, worst)| badness(&comparison) > badness(worst)) {
            worst = Some(((action, frame), comparison));
        }
    }
    Ok(worst)
}

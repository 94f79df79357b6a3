//! The flags of `export` that shape a package for somebody else's page.

use clap::Args;
use moorea_engine::Project;
use moorea_exporters::{ExportOptions, Poster};

use super::Failure;

#[derive(Args)]
pub struct CampaignArgs {
    /// Write css, dom, canvas, webgl and auto as one index.html that holds the movie alone
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    single_file: Option<bool>,
    /// Scale the css target to the width of its container
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    fit: Option<bool>,
    /// What the css target shows to a visitor who prefers reduced motion
    #[arg(long, value_name = "ACTION[:FRAME]")]
    pub poster: Option<String>,
}

impl CampaignArgs {
    /// Puts each flag that was given in place of its setting. The actions must have been chosen.
    pub(super) fn apply(
        &self,
        options: &mut ExportOptions,
        project: &Project,
        warnings: &mut Vec<String>,
    ) -> Result<(), Failure> {
        options.single_file = self.single_file.unwrap_or(options.single_file);
        options.fit = self.fit.unwrap_or(options.fit);
        let is_exported = |poster: &Poster| options.actions.is_empty() || options.actions.contains(&poster.action);
        if let Some(text) = &self.poster {
            let poster = read_poster(text, project)?;
            if !is_exported(&poster) {
                return Err(format!("the poster's action {:?} is not exported", poster.action).into());
            }
            options.poster = Some(poster);
        } else if let Some(saved) = options.poster.take_if(|poster| !is_exported(poster)) {
            warnings.push(format!("the saved poster is not used, since {:?} is not exported", saved.action));
        }
        Ok(())
    }
}

/// A name may hold colons, so the last starts a frame only if an action comes before it and a number after.
fn read_poster(text: &str, project: &Project) -> Result<Poster, Failure> {
    let named = |name: &str| project.document().root().action_named(name);
    let split = text.rsplit_once(':').and_then(|(name, frame)| Some((named(name)?, frame)));
    let (action, frame) = match (split.map(|(action, frame)| (action, frame.parse::<u32>().ok())), named(text)) {
        (Some((action, frame @ Some(_))), _) | (Some((action, frame)), None) => (action, frame),
        (_, Some(action)) => (action, Some(0)),
        (None, None) => {
            let actions = Vec::from_iter(project.actions().map(|name| format!("{name:?}"))).join(", ");
            return Err(format!("the poster {text:?} names no action; the project has [{actions}]").into());
        }
    };
    let (name, length) = (&action.name, action.length);
    let frame = frame.filter(|frame| *frame <= length);
    let frame = frame.ok_or_else(|| format!("the poster {text:?} names no frame; {name:?} has 0 to {length}"))?;
    Ok(Poster::new(name, frame))
}

//! `moorea pose` and `moorea render`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use moorea_engine::unstable::{Action, Pose, pose_report};
use moorea_engine::{CpuRenderer, DrawList, Project, Renderer};

use super::{Choices, Failure, colour, in_file, print, write_png};

#[derive(Args)]
pub struct PoseArgs {
    /// The project or rig
    file: PathBuf,
    /// The action [default: every one]
    #[arg(long, value_name = "A")]
    action: Option<String>,
    /// The frame, counted from 0; it may have a fraction [default: every whole one]
    #[arg(long, value_name = "N", value_parser = frame)]
    frame: Option<f64>,
}

#[derive(Args)]
pub struct RenderArgs {
    /// The project or rig
    file: PathBuf,
    /// The action [default: the first, or the setup pose if there is none]
    #[arg(long, value_name = "A")]
    action: Option<String>,
    /// The frame, counted from 0; it may have a fraction
    #[arg(long, value_name = "N", value_parser = frame, default_value = "0")]
    frame: f64,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    out: PathBuf,
    /// What draws it; gpu needs a graphics driver
    #[arg(long, value_enum, default_value = "cpu")]
    renderer: RendererKind,
    /// A colour in place of the stage's own
    #[arg(long, value_name = "RRGGBB", value_parser = colour)]
    background: Option<[u8; 3]>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RendererKind {
    Cpu,
    Gpu,
}

fn frame(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|frame: &f64| frame.is_finite() && *frame >= 0.0).ok_or("expected a number, 0 or more")
}

/// The named action, or else all.
fn actions(project: &Project, name: Option<&str>) -> Result<Vec<Arc<Action>>, moorea_engine::Error> {
    let document = project.document();
    name.map_or_else(|| Ok(document.root().actions.clone()), |name| Ok(vec![document.action_named(name)?.clone()]))
}

/// Keeps the actions that reach a frame. It is an error if there were some and none does.
fn keep_reaching(actions: &mut Vec<Arc<Action>>, frame: f64) -> Result<(), String> {
    if let Some(longest) =
        actions.iter().max_by_key(|action| action.length).filter(|action| frame > action.length.into())
    {
        return Err(format!("there is no frame {frame}: action \"{}\" ends at {}", longest.name, longest.length));
    }
    actions.retain(|action| frame <= action.length.into());
    Ok(())
}

impl PoseArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let project = choices.open(&self.file)?;
        let mut actions = actions(&project, self.action.as_deref()).map_err(|error| in_file(&self.file, error))?;
        keep_reaching(&mut actions, self.frame.unwrap_or(0.0)).map_err(|error| in_file(&self.file, error))?;
        let skins = project.document().skins_named(&choices.skins)?;
        print(&format!("{}\n", pose_report(project.rig(), &skins, &actions, self.frame)))
    }
}

impl RenderArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let project = choices.open(&self.file)?;
        let mut actions = actions(&project, self.action.as_deref()).map_err(|error| in_file(&self.file, error))?;
        actions.truncate(1);
        keep_reaching(&mut actions, self.frame).map_err(|error| in_file(&self.file, error))?;

        let (mut pose, mut list) = (Pose::new(project.rig()), DrawList::default());
        pose.set_skins(&project.document().skins_named(&choices.skins)?);
        pose.set(project.rig(), actions.first().map(|action| action.id), self.frame);
        pose.draw(project.rig(), &mut list);
        let mut view = project.view();
        view.background = self.background.or(view.background);

        write_png(&self.out, &self.renderer.open()?.render(&list, &view)?.into_rgba())?;
        print(&format!("{}\n", self.out.display()))
    }
}

impl RendererKind {
    fn open(self) -> Result<Box<dyn Renderer>, Failure> {
        match self {
            Self::Cpu => Ok(Box::new(CpuRenderer::default())),
            #[cfg(feature = "window")]
            Self::Gpu => Ok(Box::new(moorea_engine::unstable::GpuRenderer::new()?)),
            #[cfg(not(feature = "window"))]
            Self::Gpu => {
                Err("this build has no gpu renderer; build with the default features, or use the cpu one".into())
            }
        }
    }
}

//! `moorea pose` and `moorea render`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use moorea_engine::unstable::{Action, Pose, write_pose_report};
use moorea_engine::{CpuRenderer, DrawList, Project, Renderer};

use super::watch::project_folder;
use super::{Background, Choices, Failure, background, in_file, print, print_with, write_png};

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
    #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
    out: PathBuf,
    /// What draws it; gpu needs a graphics driver
    #[arg(long, value_enum, default_value = "cpu")]
    renderer: RendererKind,
    /// A colour in place of the stage's own, or none
    #[arg(long, value_name = "RRGGBB", value_parser = background)]
    background: Option<Background>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RendererKind {
    Cpu,
    Gpu,
}

fn frame(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|frame: &f64| frame.is_finite() && *frame >= 0.0).ok_or("expected a number, 0 or more")
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_other_format = image::ImageFormat::from_path(&path).is_ok_and(|format| format != image::ImageFormat::Png);
    if is_other_format { Err("render writes PNG, so the name should end in .png") } else { Ok(path) }
}

/// Whether writing at `out` would replace one of a project's pictures, or be taken for a classic project's.
fn is_own_picture(project: &Project, file: &Path, out: &Path) -> bool {
    let new_place =
        |path: &Path| Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    // A file that exists may go by other names: through a link, or in another letter case.
    let place = |path: &Path| path.canonicalize().ok().or_else(|| new_place(path));
    let folder = project_folder(file);
    let pictures = project.document().textures.values().map(|texture| folder.join(texture.picture().file()));
    let namesake = project.document().classic.as_ref().map(|_| file.with_extension("png"));
    place(out).is_some_and(|out| pictures.chain(namesake).any(|picture| place(&picture).as_ref() == Some(&out)))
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
        print_with(|out| write_pose_report(out, project.rig(), &skins, &actions, self.frame))
    }
}

impl RenderArgs {
    pub(super) fn run(self, choices: &Choices) -> Result<(), Failure> {
        let project = choices.open(&self.file)?;
        let mut actions = actions(&project, self.action.as_deref()).map_err(|error| in_file(&self.file, error))?;
        actions.truncate(1);
        if is_own_picture(&project, &self.file, &self.out) {
            return Err(in_file(&self.out, "that is where the project's own picture goes; choose another name"));
        }
        keep_reaching(&mut actions, self.frame).map_err(|error| in_file(&self.file, error))?;

        let (mut pose, mut list) = (Pose::new(project.rig()), DrawList::default());
        pose.set_skins(&project.document().skins_named(&choices.skins)?);
        pose.set(project.rig(), actions.first().map(|action| action.id), self.frame);
        pose.draw(project.rig(), &mut list);
        let mut view = project.view();
        view.background = self.background.map_or(view.background, |Background(colour)| colour);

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

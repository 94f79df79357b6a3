//! The targets that hold rendered frames: sprite sheets, pictures and video.
//!
//! They need no baking. Each frame is drawn by the CPU renderer, handed to an encoder and dropped.

mod apng;
mod camera;
mod clip;
mod gif;
mod mp4;
mod notes;
mod palette;
mod region;
mod sheet;

use crate::prepare::Source;
use crate::size::{optimise_animation, optimise_frame};
use crate::text::fill;
use crate::{ExportError, Package, Progress, Target};
use camera::Camera;
use clip::Clip;
pub(crate) use mp4::check_ffmpeg;

/// How the frames are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Sheet,
    Png,
    Gif,
    Apng,
    Mp4,
}

impl Format {
    /// `None` for a target that holds keys.
    pub fn of(target: Target) -> Option<Self> {
        match target {
            Target::Sheet => Some(Self::Sheet),
            Target::Png => Some(Self::Png),
            Target::Gif => Some(Self::Gif),
            Target::Apng => Some(Self::Apng),
            Target::Mp4 => Some(Self::Mp4),
            _ => None,
        }
    }

    fn background(self, source: &Source) -> Option<[u8; 3]> {
        match self {
            // A sprite stands in the game's own scene, so the stage's colour stays behind.
            Self::Sheet => source.options.background,
            Self::Mp4 => source.background.or(Some(mp4::BACKGROUND)),
            Self::Png | Self::Gif | Self::Apng => source.background,
        }
    }
}

pub(crate) fn package(source: &Source, format: Format, progress: &Progress) -> Result<Package, ExportError> {
    let clips = Clip::all(source, format)?;
    let mut camera = Camera::new(source, format.background(source), progress);
    let renderings = if format == Format::Gif { gif::RENDERINGS } else { 1 };
    camera.plan(renderings * clips.iter().map(|clip| u64::from(clip.count)).sum::<u64>());

    let mut package = Package::default();
    if format == Format::Sheet {
        sheet::write(source, &clips, &mut camera, &mut package)?;
    } else {
        let mut listing = String::new();
        for clip in &clips {
            let files = write_clip(source, format, clip, &mut camera, &mut package)?;
            listing += &format!("    {files}: {clip}\n");
        }
        let size = format!("{} × {}", camera.size().0, camera.size().1);
        let values = [("name", &*crate::text::file_stem(&source.name)), ("size", &size), ("files", &listing)];
        package.add("README.md", fill(include_str!("../../../page/frames-readme.md"), &values));
    }
    package.notes.extend(notes::losses(source, format, &clips, &mut camera)?);
    Ok(package)
}

/// Adds one action's files, and returns what they are called.
fn write_clip(
    source: &Source,
    format: Format,
    clip: &Clip,
    camera: &mut Camera,
    package: &mut Package,
) -> Result<String, ExportError> {
    let (extension, contents) = match format {
        Format::Gif => ("gif", gif::encode(clip, camera, &mut package.notes)?),
        Format::Apng => ("png", optimise_animation(&apng::encode(clip, camera)?)?),
        Format::Mp4 => ("mp4", mp4::encode(clip, camera)?),
        Format::Png | Format::Sheet => return write_sequence(source, clip, camera, package),
    };
    let name = format!("{}.{extension}", clip.stem);
    package.ledger.weigh_frames(clip.name(), contents.len());
    package.add_large(&name, &contents)?;
    Ok(name)
}

fn write_sequence(
    source: &Source,
    clip: &Clip,
    camera: &mut Camera,
    package: &mut Package,
) -> Result<String, ExportError> {
    let name = |index| format!("{}.png", clip.picture_name(index));
    for index in 0..clip.count {
        let frame = camera.shoot(clip, index)?;
        let contents = package.ledger.with_palette(source, &frame, optimise_frame(&frame)?)?;
        package.ledger.weigh_frames(clip.name(), contents.len());
        package.add_large(&name(index), &contents)?;
    }
    Ok(format!("{} to {}", name(0), name(clip.count - 1)))
}

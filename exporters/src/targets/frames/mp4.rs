//! H.264 video, by piping frames to the ffmpeg on the PATH.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use image::RgbaImage;

use super::{Camera, Clip};
use crate::ExportError;

/// What a stage with no colour is shown on.
pub(super) const BACKGROUND: [u8; 3] = [255; 3];

/// ffmpeg would convert by BT.601 and say nothing, and players would then guess.
const COLOUR_FILTERS: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+bitexact,\
    format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// The bytes depend on the number of threads, so it does not follow the machine.
const ENCODING: &str = "-c:v libx264 -crf 16 -threads 4 -fflags +bitexact -movflags +faststart";

/// Fails with what to install, if ffmpeg does not start.
pub(crate) fn check_ffmpeg() -> Result<(), ExportError> {
    ffmpeg().arg("-version").status().map(drop).map_err(not_started)
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn not_started(error: io::Error) -> ExportError {
    ExportError::Encode(match error.kind() {
        io::ErrorKind::NotFound => {
            "mp4 needs ffmpeg, which is not on the PATH; install it (https://ffmpeg.org), or export to gif or apng"
                .into()
        }
        _ => format!("mp4 needs ffmpeg, which does not start: {error}"),
    })
}

pub(super) fn encode(clip: &Clip, camera: &mut Camera) -> Result<Vec<u8>, ExportError> {
    let scratch = tempfile::tempdir().map_err(ExportError::at(&std::env::temp_dir()))?;
    let (video, log) = (scratch.path().join("video.mp4"), scratch.path().join("log"));
    // Colour is stored for each two by two pixels.
    let size = (camera.size().0.next_multiple_of(2), camera.size().1.next_multiple_of(2));
    let mut child = start(size, clip.asked_fps, &video, &log)?;
    let fed = feed(&mut child, clip, camera, size);
    if fed.is_err() {
        // It may have ended already.
        let _ = child.kill();
    }
    let status = child.wait().map_err(not_started)?;
    if !(fed? && status.success()) {
        let log = fs::read_to_string(&log).unwrap_or_default();
        let cause = log.lines().next().map_or(status.to_string(), str::to_owned);
        return Err(ExportError::Encode(format!("ffmpeg cannot write {:?} as MP4: {cause}", clip.name())));
    }
    fs::read(&video).map_err(ExportError::at(&video))
}

fn start((width, height): (u32, u32), fps: f64, video: &Path, log: &Path) -> Result<Child, ExportError> {
    let input = format!("-loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0");
    let mut command = ffmpeg();
    command.args(input.split(' ')).args(["-vf", COLOUR_FILTERS]).args(ENCODING.split(' ')).arg(video);
    // A pipe that nobody reads meanwhile could fill, and stop it.
    let log = File::create(log).map_err(ExportError::at(log))?;
    command.stdin(Stdio::piped()).stderr(log).spawn().map_err(not_started)
}

/// Returns whether ffmpeg took every frame.
fn feed(child: &mut Child, clip: &Clip, camera: &mut Camera, size: (u32, u32)) -> Result<bool, ExportError> {
    let Some(mut pipe) = child.stdin.take() else { return Ok(false) };
    for index in 0..clip.count {
        if pipe.write_all(&extended(camera.shoot(clip, index)?, size)).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Repeats the last column and row to reach a size.
fn extended(picture: RgbaImage, (width, height): (u32, u32)) -> RgbaImage {
    if picture.dimensions() == (width, height) {
        return picture;
    }
    RgbaImage::from_fn(width, height, |x, y| picture[(x.min(picture.width() - 1), y.min(picture.height() - 1))])
}

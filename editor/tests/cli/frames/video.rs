//! MP4, as ffmpeg reads it back.

use std::path::Path;
use std::process::Command;

use image::RgbaImage;
use serde_json::{Value, json};

use super::{Bench, manual_command, toy};

pub fn decode_with_ffmpeg(file: &Path, (width, height): (u32, u32)) -> Vec<RgbaImage> {
    let raw = "-vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -".split(' ');
    let output = Command::new("ffmpeg").args(["-loglevel", "error", "-i"]).arg(file).args(raw).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let frames = output.stdout.chunks((width * height * 4) as usize);
    frames.map(|bytes| RgbaImage::from_raw(width, height, bytes.to_vec()).unwrap()).collect()
}

#[track_caller]
fn assert_stream(file: &Path, expected: Value) {
    let output = Command::new("ffprobe").args(["-show_streams", "-of", "json"]).arg(file).output().unwrap();
    let probe: Value = serde_json::from_slice(&output.stdout).unwrap();
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&probe["streams"][0][key], value, "{key}");
    }
}

#[test]
fn a_video_has_even_sides_true_colours_and_every_play() {
    let bench = Bench::new(&toy());
    bench.run("export toy.json --to mp4 -o out --action hop");
    bench.run("export toy.json --to png -o out --action hop --background ffffff");
    let stream = json!({ "codec_name": "h264", "pix_fmt": "yuv420p", "color_space": "bt709", "width": 82, "height": 62,
        "r_frame_rate": "24/1", "duration": "1.750000" });
    assert_stream(&bench.path("out/mp4/hop.mp4"), stream);

    let (pictures, frames) =
        (bench.sequence("out", "hop"), decode_with_ffmpeg(&bench.path("out/mp4/hop.mp4"), (82, 62)));
    assert_eq!(frames.len(), 3 * 14);
    for (index, (expected, actual)) in pictures.iter().cycle().zip(&frames).enumerate() {
        let off =
            |x, y| (0..3).map(|channel| expected[(x, y)][channel].abs_diff(actual[(x, y)][channel])).max().unwrap();
        // White, and the post's green, which the wrong matrix would move by 20 levels.
        assert!(off(2, 2) <= 2 && off(40, 46) <= 8, "frame {index}: {:?}", actual[(40, 46)]);
        // Edges lose colour to the format, so it is told from the other frames by being nearest.
        let distance = |picture: &&RgbaImage| {
            let row = (0..81).map(|x| u32::from(picture[(x, 30)][1].abs_diff(actual[(x, 30)][1])));
            row.sum::<u32>()
        };
        assert!(pictures.iter().min_by_key(distance) == Some(expected), "frame {index}");
    }
}

#[test]
fn the_manuals_video_has_the_frame_rate_asked_for() {
    let bench = Bench::with_gecko();
    bench.run(manual_command("--to mp4"));
    let stream = json!({ "width": 480, "height": 450, "r_frame_rate": "30/1", "duration": "1.000000" });
    assert_stream(&bench.path("share/mp4/walk.mp4"), stream);
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_ffmpeg_is_named_and_nothing_is_written() {
    use std::os::unix::fs::PermissionsExt;

    let bench = Bench::new(&toy());
    let attempt = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moorea"));
        command.args("export toy.json --to gif,mp4 -o out".split(' ')).current_dir(bench.path(""));
        let output = command.env("PATH", bench.path("bin")).output().unwrap();
        assert!(output.status.code() == Some(1) && !bench.path("out").exists());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(attempt().starts_with("error: mp4 needs ffmpeg, which is not on the PATH; install it"));
    bench.write("bin/ffmpeg", "#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n");
    std::fs::set_permissions(bench.path("bin/ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(attempt(), "error: ffmpeg cannot write \"roll\" as MP4: Unknown encoder 'libx264'\n");
}

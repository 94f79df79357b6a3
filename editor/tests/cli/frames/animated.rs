//! GIF and APNG, in Chromium's decoder and in another.

use std::fs::File;
use std::io::BufReader;

use base64::Engine;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};
use moorea_exporters::unstable::{Browser, Server};

use super::video::decode_with_ffmpeg;
use super::{Bench, assert_close, manual_command, toy};

struct Decoder {
    browser: Browser,
    _server: Server,
}

struct Played {
    plays: u64,
    milliseconds: Vec<f64>,
    frames: Vec<RgbaImage>,
}

impl Decoder {
    fn new(bench: &Bench) -> Self {
        bench.write("blank.html", "<!doctype html>");
        let (server, mut browser) = (bench.serve(), Browser::launch().unwrap());
        browser.open(&format!("{}blank.html", server.url())).unwrap();
        browser.evaluate(include_str!("decode.js")).unwrap();
        Self { browser, _server: server }
    }

    fn play(&mut self, file: &str) -> Played {
        let answer = self.browser.evaluate(&format!("decodePicture({file:?})")).unwrap();
        let frames = answer["frames"].as_array().unwrap().iter();
        let decode = |text: &str| base64::engine::general_purpose::STANDARD.decode(text).unwrap();
        let picture = |text: &str| image::load_from_memory(&decode(text)).unwrap().into_rgba8();
        Played {
            plays: answer["plays"].as_u64().unwrap(),
            milliseconds: frames.clone().map(|frame| frame["milliseconds"].as_f64().unwrap()).collect(),
            frames: frames.map(|frame| picture(frame["png"].as_str().unwrap())).collect(),
        }
    }
}

impl Played {
    fn timing(&self) -> (usize, f64, u64) {
        (self.frames.len(), self.milliseconds.iter().sum(), self.plays)
    }
}

/// On black, and with its alpha as it is, since a canvas forgets the colour of what is almost clear.
fn premultiplied(picture: &RgbaImage) -> Vec<f64> {
    let weighted = |[red, green, blue, alpha]: [f64; 4]| [red, green, blue, 255.0].map(|level| level * alpha / 255.0);
    picture.pixels().flat_map(|pixel| weighted(pixel.0.map(f64::from))).collect()
}

#[track_caller]
fn assert_within(levels: f64, expected: &[RgbaImage], actual: &[RgbaImage]) {
    assert_eq!(expected.len(), actual.len());
    for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
        let pairs = premultiplied(expected).into_iter().zip(premultiplied(actual));
        let worst = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(worst <= levels && expected.dimensions() == actual.dimensions(), "frame {index} is off by {worst}");
    }
}

fn with_hard_edges(mut picture: RgbaImage) -> RgbaImage {
    picture.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 });
    picture
}

#[test]
fn clear_pictures_keep_their_duration_and_plays_and_leave_no_trail() {
    let bench = Bench::new(&toy());
    bench.run("export toy.json --to png,gif,apng -o out");
    let mut decoder = Decoder::new(&bench);
    for (action, count, gif_ms, apng_ms, plays) in
        [("roll", 12, 500.0, 500.0, 0), ("hop", 14, 580.0, 583.0, 3), ("still", 4, 170.0, 167.0, 1)]
    {
        let expected = bench.sequence("out", action);
        let apng = decoder.play(&format!("out/apng/{action}.png"));
        assert_eq!(apng.timing(), (count, apng_ms, plays), "{action}");
        assert_within(1.0, &expected, &apng.frames);
        let file = BufReader::new(File::open(bench.path(&format!("out/apng/{action}.png"))).unwrap());
        let frames = PngDecoder::new(file).unwrap().apng().unwrap().into_frames();
        assert!(frames.map(|frame| frame.unwrap().into_buffer()).eq(expected.clone()), "APNG is lossless");

        let hard: Vec<_> = expected.into_iter().map(with_hard_edges).collect();
        let gif = decoder.play(&format!("out/gif/{action}.gif"));
        assert_eq!(gif.timing(), (count, gif_ms, plays), "{action}");
        assert_within(16.0, &hard, &gif.frames);
        assert_within(0.0, &gif.frames, &decode_with_ffmpeg(&bench.path(&format!("out/gif/{action}.gif")), (81, 61)));
    }

    bench.run("export toy.json --to gif,apng -o fast --fps 120 --action roll");
    assert_eq!(decoder.play("fast/gif/roll.gif").timing(), (25, 500.0, 0));
    assert_eq!(decoder.play("fast/apng/roll.png").timing(), (45, 500.0, 0));
}

#[test]
fn the_manuals_gif_has_the_right_colours_and_does_not_flicker() {
    let (bench, command) = (Bench::with_gecko(), manual_command("--to gif"));
    bench.run(command);
    bench.run(&command.replace("gif,apng -o share", "png -o exact"));
    let (expected, mut decoder) = (bench.sequence("exact", "walk"), Decoder::new(&bench));
    let (gif, apng) = (decoder.play("share/gif/walk.gif"), decoder.play("share/apng/walk.png"));
    assert_eq!([gif.timing(), apng.timing()], [(24, 1000.0, 0); 2]);
    assert!(apng.frames == expected);

    let mut shown_as = std::collections::HashMap::new();
    for (expected, actual) in expected.iter().zip(&gif.frames) {
        assert_close("gif", expected, actual, [0x17, 0x65, 0x7a]);
        assert_eq!(actual[(0, 0)].0, [0x17, 0x65, 0x7a, 255], "the background is exact");
        let mut pairs = expected.pixels().zip(actual.pixels()).filter(|(exact, _)| **exact != expected[(0, 0)]);
        assert!(pairs.all(|(exact, shown)| *shown_as.entry(*exact).or_insert(*shown) == *shown), "a colour changes");
    }
    assert!(shown_as.len() > 1000, "there are more colours than a palette holds");
}

#[test]
fn a_gif_with_too_many_colours_says_so() {
    let mut project = toy();
    project["texture"]["post"] = serde_json::json!({ "file": "rainbow.png" });
    let bench = Bench::new(&project);
    let rainbow = RgbaImage::from_fn(40, 30, |x, y| image::Rgba([x as u8 * 6, y as u8 * 8, (x * y * 37) as u8, 255]));
    rainbow.save(bench.path("rainbow.png")).unwrap();
    let warnings = bench.run("export toy.json --to gif -o out --action still");
    assert!(warnings.contains("gif: action \"still\" has more colours than GIF holds"), "{warnings}");
}

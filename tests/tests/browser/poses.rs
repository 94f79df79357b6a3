//! The runtime's poses are the engine's, between frames too.

use glam::DVec2;
use moorea_engine::unstable::{Document, Geometry, Rig};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, TOLERANCE_PIXELS};
use serde_json::json;

use crate::fixture::{OUTFITS, showcase};
use crate::harness::*;

/// Layer, colour, blend, matrix and vertices of each part, through a renderer of the user's own.
const RECORD: &str = "(action, skins, frames) => {
    let parts;
    const renderer = {
        element: document.createElement('div'),
        begin: () => (parts = []),
        draw: (part) => parts.push(structuredClone([part.layer, part.color, part.blend, part.vertices])),
    };
    const stage = new demo.runtime.Stage(document.body, { renderer, autoTick: false, pixelRatio: 1 });
    const player = stage.add(demo.player.movie).play(action).setSkins(skins);
    const poses = frames.map((frame) => (player.seek(frame), stage.tick(0), parts));
    stage.destroy();
    return poses;
}";

type RecordedPart = (String, [f64; 4], String, Vec<f64>);

/// Checks every `step` frames of an action, and returns the farthest that a point strays.
pub fn check_poses(browser: &mut Browser, document: &Document, action: &str, skins: &[&str], step: f64) -> f64 {
    let length = f64::from(document.root().action_named(action).unwrap().length);
    let frames: Vec<f64> = (0..).map(|i| f64::from(i) * step).take_while(|frame| *frame <= length).collect();
    let recorded = browser.evaluate(&format!("({RECORD})(...{})", json!([action, skins, frames]))).unwrap();
    let recorded: Vec<Vec<RecordedPart>> = serde_json::from_value(recorded).unwrap();
    let (rig, origin) = (Rig::new(document).unwrap(), DVec2::from(document.stage.origin.map(f64::from)));
    let mut farthest: f64 = 0.0;
    for (frame, actual) in frames.into_iter().zip(recorded) {
        let list = engine_list(document, action, frame, skins);
        let mut actual = actual.into_iter().peekable();
        for part in list.parts() {
            let draw = part.draw();
            let name = rig.path(draw.node);
            let label = format!("{name} at {action} {frame} in {skins:?}");
            // What is too faint to see may be rounded to nothing, and the other way about.
            while actual.next_if(|(layer, colour, ..)| *layer != name && colour[3] < 0.004).is_some() {}
            let Some((_, colour, blend, vertices)) = actual.next_if(|(layer, ..)| *layer == name) else {
                assert!(draw.alpha < 0.004, "{label} is missing or out of order");
                continue;
            };
            let expected_colour = draw.tint.into_iter().chain([draw.alpha]);
            assert!(expected_colour.zip(colour).all(|(a, b)| (a - b).abs() < 0.004), "{label} has colour {colour:?}");
            assert_eq!(blend, draw.blend.name(), "{label}");
            let expected = match draw.geometry {
                Geometry::Mesh { .. } => part.points().collect(),
                Geometry::Quad(matrix) => painted_corners(&part).map(|corner| matrix.transform_point2(corner)).to_vec(),
            };
            assert_eq!(expected.len() * 4, vertices.len(), "{label}");
            for (expected, actual) in expected.into_iter().zip(vertices.chunks(4)) {
                let distance = (expected + origin).distance(DVec2::from_slice(actual));
                assert!(distance <= TOLERANCE_PIXELS, "{label} is {distance} pixels off");
                farthest = farthest.max(distance);
            }
        }
        assert!(actual.all(|(_, colour, ..)| colour[3] < 0.004), "too much is drawn at {action} {frame} in {skins:?}");
    }
    farthest
}

/// The corners of an image's painted texels, grown by one, in its region's document pixels.
fn painted_corners(part: &moorea_engine::Part) -> [DVec2; 4] {
    let (bitmap, size) = (part.bitmap(), part.draw().texture.size());
    let (width, border) = (bitmap.width() as usize, f64::from(bitmap.border()));
    let painted = bitmap.texels().iter().enumerate().filter(|(_, texel)| texel[3] > 0);
    let places = painted.map(|(i, _)| DVec2::new((i % width) as f64, (i / width) as f64) - border);
    let (low, high) = places.map(|at| (at, at + 1.0)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let texel = size / (DVec2::new(width as f64, bitmap.height().into()) - 2.0 * border);
    let (low, high) = ((low - 1.0) * texel, (high + 1.0) * texel);
    [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
}

#[test]
fn the_runtime_poses_as_the_engine_does_on_and_between_frames() {
    let document = showcase();
    let export = Export::new(&document, &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "main");
    for skins in OUTFITS {
        for (action, step) in [("main", 1.0), ("main", 0.173), ("once", 0.7)] {
            let farthest = check_poses(&mut browser, &document, action, skins, step);
            println!("{action} {skins:?} every {step}: {farthest:.3} px");
        }
    }
}

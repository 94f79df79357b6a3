//! The runtime's poses are the engine's, between frames too.

use glam::DVec2;
use moorea_engine::unstable::{Draw, Geometry};
use moorea_engine::{Event, Play, Player, Project};
use moorea_exporters::Target;
use moorea_exporters::unstable::{Browser, Cutout, Prepared, TOLERANCE_PIXELS};
use serde_json::json;

use crate::fixture::{OUTFITS, showcase};
use crate::harness::*;

/// Layer, colour, blend, matrix and vertices of each part, through a renderer of the user's own.
const RECORD: &str = "(action, skins, frames) => {
    let parts;
    const renderer = {
        element: document.createElement('div'),
        begin: () => (parts = []),
        draw: (part) => parts.push(structuredClone([part.layer, part.color, part.blend, [...part.vertices]])),
    };
    const stage = new demo.runtime.Stage(document.body, { renderer, autoTick: false, pixelRatio: 1 });
    const player = stage.add(demo.player.movie).play(action).setSkins(skins);
    const poses = frames.map((frame) => (player.seek(frame), stage.tick(0), parts));
    stage.destroy();
    return poses;
}";

type RecordedPart = (String, [f64; 4], String, Vec<f64>);

/// Checks every `step` frames of an action, and returns the farthest that a point strays.
pub fn check_poses(browser: &mut Browser, prepared: &Prepared, action: &str, skins: &[&str], step: f64) -> f64 {
    let (rig, document) = (&prepared.source.rig, prepared.source.rig.document());
    let length = f64::from(document.root().action_named(action).unwrap().length);
    let frames: Vec<f64> = (0..).map(|i| f64::from(i) * step).take_while(|frame| *frame <= length).collect();
    let recorded = browser.evaluate(&format!("({RECORD})(...{})", json!([action, skins, frames]))).unwrap();
    let recorded: Vec<Vec<RecordedPart>> = serde_json::from_value(recorded).unwrap();
    let origin = DVec2::from(document.stage.origin.map(f64::from));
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
                Geometry::Quad(matrix) => {
                    quad_corners(prepared, draw).map(|corner| matrix.transform_point2(corner)).to_vec()
                }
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

/// The corners of the quad that covers a packed image, in its region's document pixels.
fn quad_corners(prepared: &Prepared, draw: &Draw) -> [DVec2; 4] {
    let Cutout { pixels, corner, texel, .. } = &prepared.textures.by_id[&draw.texture_id].cutout;
    let inner = DVec2::new(pixels.width().into(), pixels.height().into()) - 2.0;
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| corner - draw.texture.offset() + (at * inner + 1.0) * texel)
}

#[test]
fn the_runtime_poses_as_the_engine_does_on_and_between_frames() {
    let document = showcase();
    let export = Export::new(&document, &options(&[Target::Canvas]));
    let mut browser = export.open(Target::Canvas, "main");
    let prepared = prepare(&document, |_| {});
    for skins in OUTFITS {
        for (action, step) in [("main", 1.0), ("main", 0.173), ("once", 0.7)] {
            let farthest = check_poses(&mut browser, &prepared, action, skins, step);
            println!("{action} {skins:?} every {step}: {farthest:.3} px");
        }
    }
}

#[test]
fn the_runtime_plays_fades_and_queues_as_the_engines_player_does() {
    let document = showcase();
    let export = Export::new(&document, &options(&[Target::Canvas]));
    let mut random = fastrand::Rng::with_seed(7);
    let steps: Vec<f64> = (0..60).map(|_| random.f64() * 0.1).collect();
    let script = format!(
        "const player = demo.player.play('main', {{ speed: 1.5 }}), heard = [];
        player.on('event', ({{ name }}) => heard.push(name));
        for (const type of ['loop', 'complete']) player.on(type, ({{ action }}) => heard.push(`${{type}} ${{action}}`));
        {}.map((seconds, step) => {{
            if (step === 20) player.play('once', {{ fade: 0.3 }}).queue('main', {{ fade: 0.4 }});
            demo.stage.tick(seconds);
            return [heard.splice(0), player.getTransform('elbow').world];
        }})",
        json!(steps)
    );
    let played = export.open(Target::Canvas, "main").evaluate(&script).unwrap();
    let played: Vec<(Vec<String>, [f64; 6])> = serde_json::from_value(played).unwrap();

    let mut player = Player::new(&Project::from_document("sample", &document).unwrap());
    player.play("main", Play::default()).unwrap();
    player.set_speed(1.5);
    for (step, (seconds, (heard, world))) in steps.into_iter().zip(played).enumerate() {
        if step == 20 {
            player.play("once", Play::default().fade(0.3)).unwrap();
            player.queue("main", Play::default().fade(0.4)).unwrap();
        }
        let describe = |event| match event {
            Event::Keyed { name, .. } => name.to_owned(),
            Event::Looped(action) => format!("loop {action}"),
            Event::Finished(action) => format!("complete {action}"),
            other => panic!("the runtime has no {other:?}"),
        };
        assert_eq!(heard, player.advance(seconds).map(describe).collect::<Vec<_>>(), "step {step}");
        let expected = DVec2::from_slice(&player.layer_transform("elbow").unwrap()[4..]) + DVec2::new(20.0, 10.0);
        assert!(expected.distance(DVec2::from_slice(&world[4..])) <= TOLERANCE_PIXELS, "step {step}: {world:?}");
    }
}

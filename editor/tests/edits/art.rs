//! One random change to shapes and text.

use fastrand::Rng;
use glam::DVec2;
use moorea::edit::art;
use moorea::state::{ArtKind, Editor, Typing, TypingInto};
use moorea_engine::unstable::Extra;
use moorea_engine::unstable::art::{Align, Art, Course, Figure, Frame, Gradient, Paint};

const WORDS: [&str; 5] = ["ball", "手 <b> & \"c\"", "two\nlines", " ", "7"];

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (target, position) = (editor.target(), DVec2::new(rng.f64() * 99.0, 20.0));
    let frame = Frame { corner: DVec2::splat(rng.i8(-20..5).into()), size: DVec2::new(rng.u8(1..50).into(), 12.0) };
    let layers = editor.document().root().layers.iter().map(|layer| layer.id);
    let drawn = layers.filter_map(|layer| {
        art::shown(editor.document(), layer, target, &[]).map(|(texture, art)| (layer, texture, ArtKind::of(art)))
    });
    let Some((layer, texture, kind)) = rng.choice(drawn.collect::<Vec<_>>()).filter(|_| rng.u8(..4) > 0) else {
        return add(editor, rng, frame, position);
    };
    editor.selection.set_layers([layer]);
    let (fill, stroke, share, align) = (paint(rng), paint(rng), rng.f64(), rng.choice(Align::ALL).unwrap());
    match (rng.bool(), kind) {
        (true, ArtKind::Shape) => {
            editor.try_edit("reframe", |document| art::reframe(document, layer, texture, frame));
        }
        (true, ArtKind::Text) => type_into(editor, rng, TypingInto::Layer(layer)),
        (false, _) => editor.change_art(kind, "restyle", false, |art| {
            (art.fill, art.stroke, art.stroke_width) = (fill.clone(), stroke.clone(), share * 5.0);
            if let Figure::Text(text) = &mut art.figure {
                (text.style.size, text.style.bold, text.style.align) = (5.0 + share * 20.0, share < 0.5, align);
            }
        }),
    }
}

fn add(editor: &mut Editor, rng: &mut Rng, frame: Frame, position: DVec2) {
    let figure = match rng.u8(..3) {
        0 => Figure::Rectangle(frame, rng.f64() * 9.0),
        1 => Figure::Ellipse(frame),
        _ => return type_into(editor, rng, TypingInto::NewLayerAt(position)),
    };
    editor.try_edit("draw", |document| art::add(document, Art::filled(figure, [9, 99, 200, 255]), position));
}

fn type_into(editor: &mut Editor, rng: &mut Rng, into: TypingInto) {
    let mut typing = Typing::new(editor, into);
    for _ in 0..2 {
        typing.text = rng.choice(WORDS).unwrap().to_owned();
        editor.type_text(&mut typing);
    }
}

fn paint(rng: &mut Rng) -> Option<Paint> {
    let course = match rng.u8(..4) {
        0 => return None,
        1 => return Some(Paint::Solid(rng.u32(..).to_be_bytes())),
        2 => Course::Linear { degrees: rng.f64() * 360.0 },
        _ => Course::Radial { center: DVec2::new(rng.f64(), 0.5), radius: 0.1 + rng.f64() },
    };
    let stops = (0..rng.u8(2..5)).map(|_| (rng.f64(), rng.u32(..).to_be_bytes())).collect();
    Some(Paint::Gradient(Gradient { course, stops, extra: Extra::new() }))
}

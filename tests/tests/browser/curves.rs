//! Packed curves: what Rust fits and writes, the runtime unpacks and plays.

use moorea_engine::DrawList;
use moorea_engine::unstable::{Channel, Curve, Direction, Document, Ease, LayerId, SymbolId};
use moorea_exporters::unstable::Prepared;
use moorea_exporters::{Note, Target};
use serde_json::json;

use crate::fixture::{Builder, slab};
use crate::harness::*;
use crate::poses::check_poses;

const LENGTH: u32 = 40;

fn scene(fill: impl FnOnce(&mut Builder)) -> Document {
    let mut document = Document::default();
    document.add_texture(slab("red", [240, 60, 40]));
    fill(&mut Builder::new(&mut document, SymbolId::ROOT, "main", LENGTH));
    document
}

/// As DragonBones plays a curve over ten frames.
fn table() -> Ease {
    Ease::Table([0.0, 0.01, 0.05, 0.3, 0.32, 0.6, 0.61, 0.9, 1.1, 1.05, 0.97, 0.99, 1.0].into())
}

fn every_ease() -> Vec<Ease> {
    let named = Curve::ALL.into_iter().flat_map(|(curve, _)| Direction::ALL.map(|(way, _)| Ease::Named(curve, way)));
    // A circle is upright at one end, where no keys a tick apart can follow it.
    let named = named.filter(|ease| !matches!(ease, Ease::Named(Curve::Circ, _)));
    named.chain([Ease::Hold, Ease::Linear, Ease::Bezier([0.3, -0.4, 0.6, 1.5]), table()]).collect()
}

/// A layer for each ease, in chains of three, with keys on and between frames, and near and far.
fn menagerie() -> Document {
    scene(|scene| {
        let (mut random, mut parent) = (fastrand::Rng::with_seed(3), None::<LayerId>);
        for (index, ease) in every_ease().into_iter().enumerate() {
            let layer = scene.image(&format!("layer {index}"), parent.filter(|_| index % 3 > 0), 30.0, 10.0, "red");
            let channels = [(Channel::X, 0.0, 90.0), (Channel::Rotation, 0.0, 40.0), (Channel::ScaleY, 1.0, 0.3)];
            for (channel, middle, swing) in channels {
                let key = |at| (at, middle + swing * (random.f64() * 2.0 - 1.0));
                scene.numbers(layer, channel, ease.clone(), &[0.0, 10.0, 20.0, 30.25, 38.6].map(key));
            }
            scene.numbers(layer, Channel::Alpha, ease, &[(5.0, 80.0), (25.0, 40.0)]);
            parent = Some(layer);
        }
        let far = scene.image("far", None, 0.0, 0.0, "red");
        scene.numbers(far, Channel::Y, Ease::Linear, &[(0.0, -20_000.0), (40.0, 30_000.0)]);
    })
}

fn packed_text(prepared: &Prepared) -> String {
    json!(*prepared.movie)["actions"][0]["tracks"].as_str().unwrap().to_owned()
}

#[test]
fn every_ease_plays_within_the_tolerance_from_the_keys_that_rust_checked() {
    let document = menagerie();
    // What is written is fitted more thoroughly than a preview, so both are played.
    let (written, previewed) = (Export::new(&document, &options(&[Target::Canvas])), prepare(&document, |_| {}));
    assert!(!written.report.notes.iter().any(|note| matches!(note, Note::Other(_))), "{:?}", written.report.notes);
    let mut browser = written.open(Target::Canvas, "main");
    check_poses(&mut browser, &previewed, "main", &[], 0.137);

    let load = format!(
        "demo.runtime.load({}, Object.values(mooreaAtlases)[0]).then((movie) => {{
            demo.player = demo.stage.add(movie);
            return movie.actions[0].tracks.reduce((sum, {{ keys, count }}) => sum + keys.length / (count + 1), 0);
        }})",
        json!(*previewed.movie)
    );
    assert_eq!(browser.evaluate(&load).unwrap(), json!(previewed.movie.key_count()));
    check_poses(&mut browser, &previewed, "main", &[], 0.137);
}

#[test]
fn a_tween_is_one_segment_whatever_keys_it_unpacks_to() {
    let bake = |ease: Ease| {
        let document = scene(|scene| {
            let layer = scene.image("only", None, 0.0, 0.0, "red");
            scene.numbers(layer, Channel::X, ease, &[(0.0, 0.0), (10.0, 300.0), (20.0, 0.0), (30.0, 300.0)]);
        });
        let prepared = prepare(&document, |_| {});
        (packed_text(&prepared), prepared.movie.key_count())
    };
    let (straight, straight_keys) = bake(Ease::Linear);
    assert_eq!(straight_keys, 4);
    for ease in [Ease::Named(Curve::Sine, Direction::InOut), Ease::Named(Curve::Quad, Direction::In)] {
        let (eased, keys) = bake(ease);
        assert!(eased.len() == straight.len() + 1 && keys > 40, "{eased} beside {straight}, with {keys} keys");
    }
    let (held, held_keys) = bake(Ease::Hold);
    assert_eq!((held.len(), held_keys), (straight.len() + 1, 7));
}

#[test]
fn a_rest_between_two_moves_does_not_tremble() {
    let document = scene(|scene| {
        let layer = scene.image("only", None, 0.0, 0.0, "red");
        let ease = Ease::Bezier([0.5, 0.0, 0.3, 1.0]);
        scene.numbers(layer, Channel::X, ease, &[(0.0, 0.0), (12.0, 3.3), (20.0, 3.3), (32.0, 7.0)]);
    });
    let (view, mut list) = (prepare(&document, |_| {}).exported_view().unwrap(), DrawList::default());
    let mut corner = |frame: u32| {
        view.draw(Some("main"), frame.into(), &[""; 0], &mut list);
        list.parts().flat_map(|part| part.points()).next().unwrap()
    };
    let resting = corner(12);
    assert!((13..=20).all(|frame| corner(frame) == resting));
    assert!(corner(32).x > resting.x + 3.0);
}

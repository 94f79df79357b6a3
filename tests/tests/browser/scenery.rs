//! Layers that nothing moves cost no time a frame, and keep their places among those that move.

use moorea_engine::unstable::{Channel, Document, Ease, SymbolId};
use moorea_exporters::Target;

use crate::fixture::{Builder, slab};
use crate::harness::*;

fn slabs() -> Document {
    let mut document = Document::default();
    (document.stage.width, document.stage.height) = (200, 120);
    for (name, colour) in [("red", [240, 60, 40]), ("green", [40, 210, 90]), ("blue", [50, 90, 250])] {
        document.add_texture(slab(name, colour));
    }
    document
}

/// Still and moving layers in turn, all overlapping. Some move in only one action, and one parts a masked run.
pub fn sandwich() -> Document {
    let mut document = slabs();
    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", 12);
    let colours = ["red", "green", "blue"].into_iter().cycle();
    let add = |(index, colour)| {
        scene.image(&format!("{index}"), None, 30.0 + 9.0 * f64::from(index), 30.0 + 4.0 * f64::from(index), colour)
    };
    let layers: Vec<_> = (0..11).zip(colours).map(add).collect();
    scene.edit(layers[0]).setup.alpha = 60.0;
    scene.edit(layers[2]).setup.tint = [1.0, 0.5, 0.5];
    let mask = scene.image("mask", None, 95.0, 60.0, "red");
    [7, 9].into_iter().for_each(|index| scene.edit(layers[index]).mask = Some(mask));
    scene.numbers(layers[1], Channel::X, Ease::Linear, &[(0.0, 20.0), (12.0, 90.0)]);
    scene.numbers(layers[5], Channel::Alpha, Ease::Hold, &[(0.0, 0.0), (4.0, 100.0)]);
    let other = &mut Builder::new(&mut document, SymbolId::ROOT, "other", 9);
    other.numbers(layers[3], Channel::Y, Ease::Linear, &[(0.0, 30.0), (9.0, 60.0)]);
    document
}

#[test]
fn a_thousand_still_layers_export_over_twelve_thousand_frames() {
    let mut document = slabs();
    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", 12_000);
    let layers: Vec<_> =
        (0..1001).map(|index| scene.image(&format!("{index}"), None, f64::from(index % 200), 50.0, "red")).collect();
    scene.numbers(layers[500], Channel::X, Ease::Linear, &[(0.0, 0.0), (12_000.0, 200.0)]);

    let export = Export::new(&document, &options(&[Target::Css, Target::Canvas, Target::Flash]));
    let text = |name| std::fs::read_to_string(export.file(Target::Css, name)).unwrap();
    assert_eq!(text("movie.html").matches("<i ").count(), 1001);
    // The mover's, and the clock's.
    assert_eq!(text("movie.css").matches("@keyframes").count(), 2);
    let swf = swf::decompress_swf(&std::fs::read(export.file(Target::Flash, "movie.swf")).unwrap()[..]).unwrap();
    let is_new = |tag: &&swf::Tag| match tag {
        swf::Tag::PlaceObject(placed) => matches!(placed.action, swf::PlaceObjectAction::Place(_)),
        _ => false,
    };
    assert_eq!(swf::parse_swf(&swf).unwrap().tags.iter().filter(is_new).count(), 1001);
}

//! A project with one square for each thing that masks can do.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::*;

use crate::fixture::{Builder, add_fold, new_symbol, slab, strip};

pub const SQUARE_SIDE: u32 = 120;
pub const COLUMNS: u32 = 4;

/// Adds layers to the one that stands at the middle of a square.
type AddCase = fn(&mut Builder, LayerId);

/// In rows, from the top left.
pub const CASES: [(&str, AddCase); 12] = [
    ("soft", add_soft),
    ("masked mask", add_masked_mask),
    ("add", |scene, at| add_blend(scene, at, Blend::Add)),
    ("multiply", |scene, at| add_blend(scene, at, Blend::Multiply)),
    ("screen", |scene, at| add_blend(scene, at, Blend::Screen)),
    ("symbol", add_symbol),
    ("visible", add_visible),
    ("split run", add_split_run),
    ("mesh mask", add_mesh_mask),
    ("skinned", add_skinned),
    ("vanishing", add_vanishing),
    ("switched off", add_switched_off),
];

/// Its actions are `main`, and three that move only the soft mask: `left`, `right`, and `between` them.
pub fn masked_squares() -> Document {
    let mut document = Document::default();
    (document.stage.width, document.stage.height) = (COLUMNS * SQUARE_SIDE, 3 * SQUARE_SIDE);
    // The masks have no red, since only their alpha may count.
    document.add_texture(round("soft", |radius| (40.0 - radius) / 28.0));
    document.add_texture(round("ring", |radius| (38.0 - radius).min(radius - 14.0)));
    let plaid = |x: u32, y: u32| {
        Rgba([250 - x as u8, 40 + 2 * y as u8, if (x / 12).is_multiple_of(2) { 60 } else { 140 }, 255])
    };
    document.add_texture(texture("plaid", RgbaImage::from_fn(80, 80, plaid)));
    document.add_texture(slab("slab", [60, 220, 250]));
    document.skins = ["ringed", "bare"].map(|name| Arc::new(Skin { name: name.into(), ..Skin::default() })).into();

    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", 24);
    for (index, (name, add)) in (0..).zip(CASES) {
        let middle = (dvec2((index % COLUMNS).into(), (index / COLUMNS).into()) + 0.5) * f64::from(SQUARE_SIDE);
        let square = scene.layer(name, None, middle.x, middle.y);
        add(scene, square);
    }
    let spot = document.root().layers.iter().find(|layer| layer.name == "spot").unwrap().id;
    for (action, x) in [("left", -20.0), ("between", 0.0), ("right", 20.0)] {
        Builder::new(&mut document, SymbolId::ROOT, action, 24).numbers(spot, Channel::X, Ease::Hold, &[(0.0, x)]);
    }
    document
}

pub fn texture(name: &str, pixels: RgbaImage) -> Texture {
    Texture::whole(name, Arc::new(Picture::from_pixels(format!("{name}.png"), pixels).unwrap()))
}

fn round(name: &str, alpha_at: fn(f64) -> f64) -> Texture {
    let pixel = |x: u32, y: u32| {
        let alpha = alpha_at((dvec2(x.into(), y.into()) - 39.5).length()).clamp(0.0, 1.0);
        Rgba([0, 70, 200, (alpha * 255.0) as u8])
    };
    texture(name, RgbaImage::from_fn(80, 80, pixel))
}

/// An image that turns about its middle.
fn centred(scene: &mut Builder, name: &str, parent: Option<LayerId>, image: &str, mask: Option<LayerId>) -> LayerId {
    let id = scene.image(name, parent, 0.0, 0.0, image);
    let layer = scene.edit(id);
    (layer.setup.origin, layer.mask) = (if image == "slab" { dvec2(32.0, 14.0) } else { DVec2::splat(40.0) }, mask);
    id
}

fn tween(scene: &mut Builder, layer: LayerId, channel: Channel, from: f64, to: f64) {
    scene.numbers(layer, channel, Ease::Linear, &[(0.0, from), (24.0, to)]);
}

/// Two parts that overlap fade out as one picture. The mask passes the stage's edge.
fn add_soft(scene: &mut Builder, at: LayerId) {
    let spot = centred(scene, "spot", Some(at), "soft", None);
    tween(scene, spot, Channel::X, -35.0, 20.0);
    tween(scene, spot, Channel::Alpha, 100.0, 60.0);
    let cloth = centred(scene, "lit", Some(at), "plaid", Some(spot));
    tween(scene, cloth, Channel::X, -30.0, 0.0);
    let over = centred(scene, "lit slab", Some(at), "slab", Some(spot));
    tween(scene, over, Channel::Rotation, 0.0, 90.0);
    scene.edit(over).setup.tint = [1.0, 0.6, 0.9];
}

/// Both masks lie in front of what they cut.
fn add_masked_mask(scene: &mut Builder, at: LayerId) {
    let cloth = centred(scene, "twice cut", Some(at), "plaid", None);
    let outer = centred(scene, "outer", Some(at), "soft", None);
    let inner = centred(scene, "inner", Some(at), "ring", Some(outer));
    scene.edit(cloth).mask = Some(inner);
    scene.edit(inner).setup.transform.scale = dvec2(-1.3, 0.8);
    tween(scene, inner, Channel::Rotation, 10.0, 100.0);
    tween(scene, outer, Channel::Y, -15.0, 15.0);
}

fn add_blend(scene: &mut Builder, at: LayerId, blend: Blend) {
    centred(scene, "backdrop", Some(at), "plaid", None);
    let mask = centred(scene, "window", Some(at), "soft", None);
    tween(scene, mask, Channel::ScaleX, 0.9, 1.4);
    for (blend, angle) in [(Blend::Normal, 90.0), (blend, 0.0), (blend, 30.0)] {
        let part = centred(scene, "blended", Some(at), "slab", Some(mask));
        scene.edit(part).blend = blend;
        scene.edit(part).setup.transform.scale = DVec2::splat(1.5);
        tween(scene, part, Channel::Rotation, angle, angle + 40.0);
    }
}

/// A masked symbol with a mask of its own.
fn add_symbol(scene: &mut Builder, at: LayerId) {
    let symbol = new_symbol(scene.document, "badge", 24.0);
    let badge = &mut Builder::new(scene.document, symbol, "shine", 24);
    let ring = centred(badge, "ring", None, "ring", None);
    tween(badge, ring, Channel::X, -10.0, 10.0);
    centred(badge, "face", None, "plaid", Some(ring));
    centred(badge, "band", None, "slab", None);

    let mask = centred(scene, "vignette", Some(at), "soft", None);
    let host = scene.layer("badge", Some(at), 4.0, 0.0);
    scene.display(host, DisplayKind::Symbol { symbol, action: None, offset: 0.0 });
    scene.edit(host).mask = Some(mask);
    tween(scene, host, Channel::Rotation, 0.0, 50.0);
}

/// A shine across a title, whose own tint and blend are not those of its mask.
fn add_visible(scene: &mut Builder, at: LayerId) {
    let title = centred(scene, "title", Some(at), "ring", None);
    let layer = scene.edit(title);
    (layer.visible_mask, layer.blend, layer.setup.tint) = (true, Blend::Multiply, [1.0, 1.0, 0.5]);
    let shine = centred(scene, "shine", Some(at), "slab", Some(title));
    scene.edit(shine).setup.transform.rotation = 70.0;
    tween(scene, shine, Channel::X, -25.0, 25.0);
}

/// From frame 12, an unmasked part lies between two that are masked, and those two change places. The mask is a few
/// pixels, stretched, which must not blur what it cuts.
fn add_split_run(scene: &mut Builder, at: LayerId) {
    let ramp = RgbaImage::from_fn(3, 12, |x, _| Rgba([0, 0, 0, 255 - 90 * x as u8]));
    scene.document.add_texture(texture("ramp", ramp));
    let mask = centred(scene, "shared", Some(at), "ramp", None);
    scene.edit(mask).setup.origin = dvec2(1.5, 6.0);
    scene.edit(mask).setup.transform.scale = dvec2(22.0, 5.0);
    tween(scene, mask, Channel::Rotation, 0.0, 35.0);
    let back = centred(scene, "back", Some(at), "slab", Some(mask));
    let front = centred(scene, "front", Some(at), "plaid", Some(mask));
    let loose = centred(scene, "loose", Some(at), "slab", None);
    scene.edit(loose).setup.transform.rotation = 90.0;
    scene.edit(loose).setup.tint = [1.0, 0.2, 0.2];
    scene.keys(Subject::Action, Channel::Order, Ease::Hold, &[(12.0, Value::Order([back, loose, front].into()))]);
}

fn folding_mesh(scene: &mut Builder, name: &str, at: LayerId, image: &str) -> LayerId {
    let (layer, texture) = (scene.layer(name, Some(at), -54.0, -25.0), scene.texture(image));
    let display = scene.display(layer, DisplayKind::Mesh { texture, mesh: Arc::new(strip()) });
    scene.edit(layer).setup.transform.scale = dvec2(0.9, 1.2);
    add_fold(scene, layer, display, 20.0);
    layer
}

fn add_mesh_mask(scene: &mut Builder, at: LayerId) {
    let mask = folding_mesh(scene, "ribbon", at, "slab");
    scene.edit(mask).blend = Blend::Add;
    centred(scene, "under ribbon", Some(at), "plaid", Some(mask));
}

/// A masked mesh, whose mask one skin changes and the other takes away.
fn add_skinned(scene: &mut Builder, at: LayerId) {
    let mask = centred(scene, "outfit", Some(at), "soft", None);
    let ring = Shown::Texture(scene.texture("ring"));
    scene.swap(0, mask, Some(ring));
    scene.swap(1, mask, None);
    let flag = folding_mesh(scene, "flag", at, "slab");
    scene.edit(flag).mask = Some(mask);
    let pole = centred(scene, "pole", Some(at), "slab", None);
    scene.edit(pole).setup.transform.position.y = 42.0;
}

/// The mask shows no image on frame 6, is clear on frame 13 and flat on frame 18. A child and a hit area are spared.
fn add_vanishing(scene: &mut Builder, at: LayerId) {
    let mask = centred(scene, "blink", Some(at), "ring", None);
    let ring = Some(Shown::Texture(scene.texture("ring")));
    scene.edit(mask).setup.transform.rotation = 40.0;
    scene.keys(mask, Channel::Image, Ease::Hold, &[(5.0, Value::Image(None)), (8.0, Value::Image(ring))]);
    scene.numbers(mask, Channel::Alpha, Ease::Hold, &[(0.0, 100.0), (12.0, 0.0), (15.0, 100.0)]);
    scene.numbers(mask, Channel::ScaleX, Ease::Hold, &[(0.0, 1.0), (17.0, 0.0), (20.0, 1.0)]);
    let cloth = centred(scene, "blinking", Some(at), "plaid", Some(mask));
    centred(scene, "child", Some(cloth), "slab", None);
    let touch = scene.layer("touch", Some(at), 0.0, 0.0);
    scene.display(touch, DisplayKind::HitArea(HitShape::Rectangle(DVec2::splat(110.0))));
    scene.edit(touch).mask = Some(mask);
}

/// A hidden mask cuts nothing. A symbol is no picture, so as a mask it hides everything, itself included.
fn add_switched_off(scene: &mut Builder, at: LayerId) {
    let hidden = centred(scene, "hidden", Some(at), "ring", None);
    scene.edit(hidden).hidden = true;
    centred(scene, "whole", Some(at), "plaid", Some(hidden));

    let symbol = new_symbol(scene.document, "stamp", 24.0);
    centred(&mut Builder::new(scene.document, symbol, "rest", 1), "ink", None, "soft", None);
    let stamp = scene.layer("stamp", Some(at), 0.0, 0.0);
    scene.display(stamp, DisplayKind::Symbol { symbol, action: None, offset: 0.0 });
    centred(scene, "stamped", Some(at), "slab", Some(stamp));
}

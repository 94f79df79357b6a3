//! A project that uses everything that the engine plays.

use std::sync::Arc;

use glam::{DAffine2, DVec2, dvec2};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::*;
use serde_json::json;

/// Of `main`, which loops. `once` is half as long.
pub const LENGTH: u32 = 24;
/// Each stack that the tests wear.
pub const OUTFITS: [&[&str]; 4] = [&[], &["night"], &["night", "armed"], &["armed", "night"]];

/// Adds layers in front of one another, and keys them in one action.
pub struct Builder<'a> {
    pub document: &'a mut Document,
    symbol: SymbolId,
    action: ActionId,
}

impl<'a> Builder<'a> {
    pub fn new(document: &'a mut Document, symbol: SymbolId, action: &str, length: u32) -> Self {
        let id = document.new_id();
        document.symbol_mut(symbol).unwrap().actions.push(Arc::new(Action::new(id, action, length)));
        Self { document, symbol, action: id }
    }

    fn symbol(&mut self) -> &mut Symbol {
        self.document.symbol_mut(self.symbol).unwrap()
    }

    pub fn edit(&mut self, layer: LayerId) -> &mut Layer {
        self.symbol().layer_mut(layer).unwrap()
    }

    pub fn layer(&mut self, name: &str, parent: Option<LayerId>, x: f64, y: f64) -> LayerId {
        let mut layer = Layer::new(self.document.new_id(), name);
        (layer.parent, layer.setup.transform.position) = (parent, dvec2(x, y));
        let id = layer.id;
        self.symbol().layers.insert(0, Arc::new(layer));
        id
    }

    pub fn image(&mut self, name: &str, parent: Option<LayerId>, x: f64, y: f64, texture: &str) -> LayerId {
        let (layer, shown) = (self.layer(name, parent, x, y), Shown::Texture(self.texture(texture)));
        self.edit(layer).setup.image = Some(shown);
        self.edit(layer).setup.origin = dvec2(10.0, 14.0);
        layer
    }

    pub fn texture(&self, name: &str) -> TextureId {
        self.document.texture_named(name).unwrap()
    }

    /// The first display of a layer is the one that it shows.
    pub fn display(&mut self, layer: LayerId, kind: DisplayKind) -> DisplayId {
        let id: DisplayId = self.document.new_id();
        self.edit(layer).displays.push(Display::new(id, format!("display {}", id.0), kind));
        self.edit(layer).setup.image.get_or_insert(Shown::Display(id));
        id
    }

    pub fn keys(&mut self, subject: impl Into<Subject>, channel: Channel, ease: Ease, keys: &[(f64, Value)]) {
        let action = self.action;
        let track = keys.iter().map(|(at, value)| Key::new(*at, value.clone(), ease.clone())).collect();
        self.symbol().action_mut(action).unwrap().edit_track(subject, channel, |old| *old = track);
    }

    pub fn numbers(&mut self, subject: impl Into<Subject>, channel: Channel, ease: Ease, keys: &[(f64, f64)]) {
        self.keys(subject, channel, ease, &keys.iter().map(|(at, n)| (*at, Value::Number(*n))).collect::<Vec<_>>());
    }

    fn events(&mut self, events: &[(f64, &str)]) {
        let event = |name: &str| Event { name: name.into(), data: json!({ "of": name }), ..Event::default() };
        let keys: Vec<_> = events.iter().map(|(at, name)| (*at, Value::Events([event(name)].into()))).collect();
        self.keys(Subject::Action, Channel::Events, Ease::Hold, &keys);
    }

    pub fn swap(&mut self, skin: usize, layer: LayerId, shown: Option<Shown>) {
        let keyed = self.edit(layer).setup.image.unwrap();
        Arc::make_mut(&mut self.document.skins[skin]).swaps.insert((layer, keyed), shown);
    }
}

/// A striped, rounded slab with a clear margin, which fades to a third of its alpha toward the right.
pub fn slab(name: &str, colour: [u8; 3]) -> Texture {
    let pixels = RgbaImage::from_fn(64, 28, |x, y| {
        let beyond = (dvec2(f64::from(x) - 31.5, f64::from(y) - 13.5).abs() - dvec2(20.0, 3.0)).max(DVec2::ZERO);
        let alpha = (9.0 - beyond.length()).clamp(0.0, 1.0) * (1.5 - f64::from(x) / 55.0).min(1.0);
        let [red, green, blue] = colour.map(|level| if (x + y) / 6 % 2 == 0 { level } else { level / 2 + 60 });
        Rgba([red, green, blue, (alpha * 255.0) as u8])
    });
    Texture::whole(name, Arc::new(Picture::from_pixels(format!("{name}.png"), pixels).unwrap()))
}

pub fn showcase() -> Document {
    let mut document = Document::default();
    (document.stage.width, document.stage.height, document.stage.origin) = (400, 300, [20, 10]);
    for (name, colour) in
        [("red", [240, 60, 40]), ("green", [40, 210, 90]), ("blue", [50, 90, 250]), ("white", [250; 3])]
    {
        document.add_texture(slab(name, colour));
    }
    let mut trimmed = slab("trimmed", [230, 200, 40]);
    (trimmed.trim, trimmed.scale) = (Some(Trim { offset: dvec2(6.0, 3.0), size: dvec2(80.0, 40.0) }), 1.25);
    document.add_texture(trimmed);
    document.skins = ["night", "armed"].map(|name| Arc::new(Skin { name: name.into(), ..Skin::default() })).into();

    let (spinner, flag) = (spinner(&mut document), flag(&mut document));
    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", LENGTH);
    let shoulder = add_arm(scene);
    add_leg(scene);
    add_looks(scene);
    add_meshes(scene);
    add_symbols(scene, spinner, flag);
    add_hit_areas(scene);
    scene.events(&[(0.0, "start"), (10.0, "step"), (24.0, "end")]);

    let once = &mut Builder::new(&mut document, SymbolId::ROOT, "once", LENGTH / 2);
    once.numbers(shoulder, Channel::X, Ease::Linear, &[(0.0, 100.0), (12.0, 160.0)]);
    let id = once.action;
    once.symbol().action_mut(id).unwrap().plays = 1;
    document
}

/// A chain with every kind of ease, whose last link ignores a parent that collapses.
fn add_arm(scene: &mut Builder) -> LayerId {
    let shoulder = scene.image("shoulder", None, 40.0, 50.0, "red");
    let elbow = scene.image("elbow", Some(shoulder), 44.0, 0.0, "green");
    let wrist = scene.image("wrist", Some(elbow), 44.0, 0.0, "trimmed");
    let lamp = scene.image("lamp", Some(wrist), 40.0, 0.0, "blue");
    scene.edit(lamp).inherit = Inherit { scale: false, rotation: false, ..Inherit::default() };
    let bounce = Ease::Named(Curve::Bounce, Direction::Out);
    scene.numbers(shoulder, Channel::Rotation, Ease::Bezier([0.6, 0.0, 0.2, 1.0]), &[(0.0, -10.0), (24.0, 35.0)]);
    scene.numbers(elbow, Channel::Rotation, bounce, &[(2.0, 0.0), (20.0, 380.0)]);
    scene.numbers(elbow, Channel::Skew, Ease::Table([0.0, 0.8, 0.7, 1.0].into()), &[(0.0, 0.0), (10.0, 25.0)]);
    scene.numbers(wrist, Channel::ScaleX, Ease::Linear, &[(14.0, 1.0), (16.0, -1.0)]);
    scene.numbers(wrist, Channel::Y, Ease::Hold, &[(0.0, 0.0), (6.0, 12.0), (7.0, 24.0), (8.4, 0.0)]);
    shoulder
}

/// IK, under a parent that shrinks to nothing and back.
fn add_leg(scene: &mut Builder) {
    let hip = scene.layer("hip", None, 230.0, 30.0);
    for channel in [Channel::ScaleX, Channel::ScaleY] {
        scene.numbers(hip, channel, Ease::Linear, &[(1.0, 1.0), (2.0, 0.0), (3.0, 1.0)]);
    }
    let thigh = scene.image("thigh", Some(hip), 0.0, 0.0, "blue");
    let shin = scene.image("shin", Some(thigh), 44.0, 0.0, "red");
    (scene.edit(thigh).length, scene.edit(shin).length) = (Some(44.0), Some(44.0));
    let target = scene.layer("target", None, 290.0, 60.0);
    scene.numbers(target, Channel::X, Ease::Linear, &[(0.0, 330.0), (24.0, 230.0)]);
    let id: ConstraintId = scene.document.new_id();
    let kind = ConstraintKind::Ik(Ik { bone: shin, two_bones: true, target, weight: 1.0, bend_positive: true });
    scene.symbol().constraints.push(Constraint { id, name: "leg".into(), kind, extra: Extra::new() });
    scene.keys(id, Channel::Bend, Ease::Hold, &[(18.0, Value::Flag(false))]);
}

/// Tint, alpha, blends, and keys for image, origin and order.
fn add_looks(scene: &mut Builder) {
    let group = scene.layer("group", None, 10.0, 150.0);
    let [back, front] = [("back", 0.0, "white"), ("front", 14.0, "red")]
        .map(|(name, at, texture)| scene.image(name, Some(group), at, at / 2.0, texture));
    scene.keys(
        group,
        Channel::Tint,
        Ease::Linear,
        &[(0.0, Value::Tint([1.0; 3])), (20.0, Value::Tint([1.0, 0.5, 0.2]))],
    );
    scene.numbers(group, Channel::Alpha, Ease::Linear, &[(4.0, 100.0), (24.0, 60.0)]);
    scene.numbers(back, Channel::OriginX, Ease::Linear, &[(0.0, 10.0), (24.0, 0.0)]);
    let green = Some(Shown::Texture(scene.texture("green")));
    scene.keys(
        front,
        Channel::Image,
        Ease::Hold,
        &[(5.0, Value::Image(green)), (9.0, Value::Image(None)), (11.0, Value::Image(green))],
    );
    scene.keys(Subject::Action, Channel::Order, Ease::Hold, &[(12.0, Value::Order([back, front].into()))]);
    let blue = Some(Shown::Texture(scene.texture("blue")));
    scene.swap(0, back, blue);
    scene.swap(1, back, None);

    for (blend, x) in [(Blend::Add, 100.0), (Blend::Multiply, 170.0), (Blend::Screen, 240.0)] {
        let under = scene.image("under", None, x, 150.0, "blue");
        let over = scene.image(blend.name(), Some(under), 4.0, 4.0, "trimmed");
        scene.edit(over).blend = blend;
        scene.numbers(over, Channel::Rotation, Ease::Linear, &[(0.0, 0.0), (24.0, 40.0)]);
    }
    let hidden = scene.image("hidden", None, 300.0, 150.0, "red");
    scene.edit(hidden).hidden = true;
    scene.image("inside hidden", Some(hidden), 0.0, 0.0, "red");
}

/// Five pairs of vertices, 120 × 40.
pub fn strip() -> Mesh {
    let uvs: Vec<DVec2> = (0..10).map(|i| dvec2(f64::from(i / 2) / 4.0, f64::from(i % 2))).collect();
    let vertices = uvs.iter().map(|uv| uv * dvec2(120.0, 40.0)).collect();
    Mesh { vertices, uvs, triangles: (0..8).map(|i| [i, i + 1, i + 2]).collect(), ..Mesh::default() }
}

/// The far end of a strip folds back over the rest.
pub fn add_fold(builder: &mut Builder, layer: LayerId, display: DisplayId, frame: f64) {
    let folded = (0..10).map(|i| dvec2(-45.0, 6.0) * f64::from((i / 2 - 2).max(0))).collect();
    let keys = [(0.0, Value::Offsets([].into())), (frame, Value::Offsets(folded))];
    builder.keys(layer, Channel::Deform(display), Ease::Named(Curve::Sine, Direction::InOut), &keys);
}

fn add_meshes(scene: &mut Builder) {
    let cloth = scene.layer("cloth", None, 0.0, 200.0);
    let texture = scene.texture("trimmed");
    let source = scene.display(cloth, DisplayKind::Mesh { texture, mesh: Arc::new(strip()) });
    scene.edit(cloth).displays[0].transform.rotation = 8.0;
    scene.edit(cloth).setup.tint = [0.7, 1.0, 0.9];
    add_fold(scene, cloth, source, 20.0);
    let texture = scene.texture("blue");
    let shared = scene.display(cloth, DisplayKind::SharedMesh { texture, source, deform: true });
    scene.swap(0, cloth, Some(Shown::Display(shared)));

    let base = scene.layer("tail", None, 130.0, 220.0);
    let tip = scene.layer("tip", Some(base), 60.0, 0.0);
    scene.numbers(tip, Channel::Rotation, Ease::Linear, &[(0.0, -40.0), (24.0, 45.0)]);
    let bind = |layer, x: f64| Binding { layer, bone_from_mesh: DAffine2::from_translation(dvec2(-x, -20.0)) };
    // They add up to a little under 1, as weights from other tools do.
    let pulls = |i: u32| {
        [(0, 0.98 - f64::from(i / 2) * 0.245), (1, f64::from(i / 2) * 0.245)]
            .map(|(bone, weight)| Influence { bone, weight })
    };
    let skinning =
        Skinning { bones: vec![bind(base, 0.0), bind(tip, 60.0)], weights: (0..10).map(|i| pulls(i).into()).collect() };
    let (skin, texture) = (scene.layer("tail", Some(base), 0.0, 0.0), scene.texture("green"));
    let display = scene
        .display(skin, DisplayKind::Mesh { texture, mesh: Arc::new(Mesh { skinning: Some(skinning), ..strip() }) });
    scene.keys(
        skin,
        Channel::Deform(display),
        Ease::Linear,
        &[(0.0, Value::Offsets([].into())), (24.0, Value::Offsets([dvec2(-9.0, -9.0)].into()))],
    );
}

pub fn new_symbol(document: &mut Document, name: &str, fps: f64) -> SymbolId {
    let id = document.new_id();
    document.set_symbol(id, Symbol { name: name.into(), fps, ..Symbol::default() });
    id
}

/// Its frames fall between the scene's.
fn spinner(document: &mut Document) -> SymbolId {
    let id = new_symbol(document, "spinner", 10.0);
    let spin = &mut Builder::new(document, id, "spin", 4);
    let blade = spin.image("blade", None, 0.0, 0.0, "white");
    spin.numbers(blade, Channel::Rotation, Ease::Linear, &[(0.0, 0.0), (4.0, 200.0)]);
    let red = Some(Shown::Texture(spin.texture("red")));
    spin.keys(blade, Channel::Image, Ease::Hold, &[(3.0, Value::Image(red))]);
    Builder::new(document, id, "rest", 2).events(&[(1.0, "rested")]);
    id
}

fn flag(document: &mut Document) -> SymbolId {
    let id = new_symbol(document, "flag", 24.0);
    let wave = &mut Builder::new(document, id, "wave", 10);
    let (layer, texture) = (wave.layer("cloth", None, -60.0, -20.0), wave.texture("red"));
    let display = wave.display(layer, DisplayKind::Mesh { texture, mesh: Arc::new(strip()) });
    add_fold(wave, layer, display, 10.0);
    id
}

fn add_symbols(scene: &mut Builder, spinner: SymbolId, flag: SymbolId) {
    let place = |symbol| DisplayKind::Symbol { symbol, action: None, offset: 0.0 };
    let fan = scene.layer("fan", None, 320.0, 220.0);
    scene.display(fan, place(spinner));
    scene.edit(fan).displays[0].transform.scale = dvec2(-0.9, 0.9);
    scene.edit(fan).setup.origin = dvec2(5.0, 3.0);
    scene.edit(fan).setup.alpha = 80.0;
    scene.keys(fan, Channel::Play, Ease::Hold, &[(20.0, Value::Play("rest".into()))]);

    let hand = scene.layer("hand", None, 310.0, 110.0);
    scene.display(hand, DisplayKind::Empty);
    scene.edit(hand).blend = Blend::Screen;
    let (flag, lantern) = (scene.display(hand, place(flag)), Shown::Texture(scene.texture("green")));
    scene.swap(1, hand, Some(Shown::Display(flag)));
    scene.swap(0, hand, Some(lantern));
}

/// An ellipse, and a polygon with a notch, over nothing that is drawn.
fn add_hit_areas(scene: &mut Builder) {
    let button = scene.layer("button", None, 350.0, 10.0);
    scene.display(button, DisplayKind::HitArea(HitShape::Ellipse(dvec2(40.0, 20.0))));
    let notched = scene.layer("notched", None, 170.0, -5.0);
    let corners = [(0.0, 0.0), (30.0, 0.0), (30.0, 20.0), (15.0, 5.0), (0.0, 20.0)].map(DVec2::from);
    scene.display(notched, DisplayKind::HitArea(HitShape::Polygon(corners.into())));
}

/// Two tiles that meet on a fraction of a pixel, too large to share an atlas page.
pub fn tiled_floor() -> Document {
    let mut document = Document::default();
    (document.stage.width, document.stage.height) = (200, 100);
    for (name, blue) in [("left", 40), ("right", 250)] {
        let pixels = RgbaImage::from_fn(1100, 1100, |x, y| Rgba([x as u8, y as u8, blue, 255]));
        let picture = Picture::from_pixels(format!("{name}.png"), pixels).unwrap();
        document.add_texture(Texture::whole(name, Arc::new(picture)).with_abuts(true));
    }
    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", 1);
    scene.image("left", None, -999.5, -500.0, "left");
    scene.image("right", None, 100.5, -500.0, "right");
    document
}

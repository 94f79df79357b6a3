//! A town of 1920 × 1600 pixels, from (-400, -300), behind a stage of 400 × 300.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::*;

use super::Shot;
use crate::fixture::{Builder, slab, strip};

/// In the world.
pub const SHOP: DVec2 = dvec2(900.0, 700.0);
/// On the stage.
pub const MENU: DVec2 = dvec2(360.0, 30.0);
pub const PLOT_COUNT: u32 = 120;

/// Back to front: a run of plots, a walker, a run of trees with a mesh, what blends and is masked, and the interface.
/// The editor's picture of it is what a camera at `shot` should show of the one at [`Shot::START`].
pub fn town(Shot(x, y, zoom): Shot) -> Document {
    let mut document = Document::default();
    (document.stage.width, document.stage.height) = (400, 300);
    for (name, green) in [("lawn", 200), ("road", 90)] {
        let pixels = RgbaImage::from_fn(160, 160, |x, y| Rgba([x as u8, green, 60 + y as u8, 255]));
        let picture = Picture::from_pixels(format!("{name}.png"), pixels).unwrap();
        document.add_texture(Texture::whole(name, Arc::new(picture)).with_abuts(true));
    }
    for (name, colour) in [("red", [240, 60, 40]), ("blue", [50, 90, 250]), ("white", [250; 3])] {
        document.add_texture(slab(name, colour));
    }
    document.skins = vec![Arc::new(Skin { name: "winter".into(), ..Skin::default() })].into_iter().collect();

    let scene = &mut Builder::new(&mut document, SymbolId::ROOT, "main", 24);
    let world = scene.layer("world", None, -x * zoom, -y * zoom);
    scene.edit(world).setup.transform.scale = DVec2::splat(zoom);
    for index in 0..PLOT_COUNT {
        let at = dvec2((index % 12).into(), (index / 12).into()) * 160.0 - dvec2(400.0, 300.0);
        let texture = if index.is_multiple_of(5) { "road" } else { "lawn" };
        let plot = scene.image(&format!("plot {index}"), Some(world), at.x, at.y, texture);
        scene.edit(plot).setup.origin = DVec2::ZERO;
    }
    let walker = scene.image("walker", Some(world), 100.0, 100.0, "white");
    scene.numbers(walker, Channel::X, Ease::Linear, &[(0.0, 100.0), (24.0, 1060.0)]);
    scene.numbers(walker, Channel::Y, Ease::Linear, &[(0.0, 100.0), (24.0, 820.0)]);
    add_trees(scene, world);
    add_lights(scene, world);

    add_button(scene, "shop", world, SHOP);
    let interface = scene.layer("interface", None, 0.0, 0.0);
    scene.edit(interface).fixed = true;
    add_button(scene, "menu", interface, MENU);
    document
}

/// `tree 0` lies over the corner of four tiles, and blinks. The rest are turned, tinted and faded.
fn add_trees(scene: &mut Builder, world: LayerId) {
    let [blue, white] = ["blue", "white"].map(|name| Some(Shown::Texture(scene.texture(name))));
    for index in 0..60_u32 {
        let at =
            dvec2(f64::from((index * 373 + 890) % 1900), f64::from((index * 251 + 810) % 1500)) - dvec2(390.3, 299.6);
        let tree = scene.image(&format!("tree {index}"), Some(world), at.x, at.y, "red");
        let setup = &mut scene.edit(tree).setup;
        (setup.transform.rotation, setup.transform.scale) = (f64::from(index * 37), DVec2::splat(2.0));
        (setup.alpha, setup.tint[1]) = (100.0 - f64::from(index % 3) * 20.0, 1.0 - f64::from(index % 2) * 0.5);
        if index == 0 {
            scene.keys(tree, Channel::Image, Ease::Hold, &[(12.0, Value::Image(blue))]);
        } else if index.is_multiple_of(2) {
            scene.swap(0, tree, white);
        }
    }
    let (bridge, texture) = (scene.layer("bridge", Some(world), 450.3, 420.2), scene.texture("blue"));
    scene.display(bridge, DisplayKind::Mesh { texture, mesh: Arc::new(strip()) });
    scene.edit(bridge).setup.transform.rotation = 50.0;
}

/// A glow, and a fixed window on a row of flags that scrolls behind it.
fn add_lights(scene: &mut Builder, world: LayerId) {
    let glow = scene.image("glow", Some(world), 520.0, 500.0, "blue");
    scene.edit(glow).blend = Blend::Add;
    let window = scene.image("window", None, 100.0, 200.0, "white");
    (scene.edit(window).fixed, scene.edit(window).setup.transform.scale) = (true, DVec2::splat(4.0));
    for index in 0..20 {
        let flag = scene.image(&format!("flag {index}"), Some(world), f64::from(index * 60), 600.0, "blue");
        scene.edit(flag).mask = Some(window);
    }
}

/// A hit area of 40 × 40 about `at`, over a picture called `NAME sign`.
fn add_button(scene: &mut Builder, name: &str, parent: LayerId, at: DVec2) {
    scene.image(&format!("{name} sign"), Some(parent), at.x - 20.0, at.y, "white");
    let area = scene.layer(name, Some(parent), at.x, at.y);
    scene.display(area, DisplayKind::HitArea(HitShape::Rectangle(DVec2::splat(40.0))));
    scene.edit(area).button = Some(Button { label: name.into(), ..Button::default() });
}

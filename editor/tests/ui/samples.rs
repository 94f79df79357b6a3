//! The samples in the window. After changing the gifts, run these with `UPDATE_SNAPSHOTS=1` to bake them again.

use eframe::egui::{Key, Rect, vec2};
use egui_kittest::kittest::Queryable;
use moorea::edit::physics::bake::bake;
use moorea::state::Notice;
use moorea_engine::Project;
use moorea_engine::unstable::{BodyKind, Channel};

use crate::driver::Driver;

const GIFTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/gifts/gifts.json");

#[test]
fn baking_the_gifts_again_gives_their_saved_keys() {
    let mut driver = Driver::new();
    let saved = Project::open(GIFTS).unwrap();
    saved.save(driver.path("gifts.json")).unwrap();
    driver.drop_file("gifts.json");
    driver.click("Rig");
    driver.simulate("Bake rigid bodies");
    assert!(matches!(driver.editor().notice, Some(Notice::Done(_))), "{:?}", driver.editor().notice);
    driver.ctrl(Key::S);
    let baked = Project::open(driver.path("gifts.json")).unwrap();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        baked.save(GIFTS).unwrap();
        return;
    }

    // Without their keys too, so that a bake which did nothing cannot pass.
    let (root, mut unkeyed) = (saved.document().root(), saved.document().clone());
    let drop = &root.actions[0];
    let falling = root.layers.iter().filter(|it| it.body.as_ref().is_some_and(|body| body.kind == BodyKind::Dynamic));
    for layer in falling {
        assert!(drop.track(layer.id, Channel::Y).unwrap().keys().len() > 3, "{} does not bounce", layer.name);
        unkeyed.root_mut().action_mut(drop.id).unwrap().tracks.remove(&layer.id.into());
    }
    let afresh = bake(&unkeyed, drop.id, &|_| Ok(())).unwrap();
    assert!(!afresh.is_cut_short, "the gifts are still moving at the end");
    for document in [baked.document(), &afresh.document] {
        assert!(document.root().actions[0].tracks == drop.tracks);
    }
}

#[test]
fn the_smallest_window_shows_every_sample_whole() {
    let (mut driver, size) = (Driver::new(), vec2(900.0, 560.0));
    driver.harness.set_size(size);
    driver.settle();
    let rect_of = |label| driver.harness.get_by_label(label).rect();
    let above_recent = Rect::from_min_size(Default::default(), size).with_max_y(rect_of("Recent").top());
    assert!(above_recent.height() < size.y - 150.0, "no room is left for recent files");
    for sample in moorea_samples::ALL {
        assert!(above_recent.contains_rect(rect_of(sample.title)), "{}", sample.title);
    }
}

#[test]
fn a_sample_opens_on_its_poster() {
    let mut driver = Driver::new();
    driver.click("Banner");
    let editor = driver.editor();
    assert_eq!((editor.action().unwrap().name.as_str(), editor.playback.frame()), ("loop", 30));
    assert!(!editor.has_unsaved_changes());
}

#[test]
fn a_project_opens_at_the_top_of_its_layers_wherever_the_last_was_scrolled_to() {
    let mut driver = Driver::new();
    driver.click("Fox");
    let top = driver.center_of("Layer root");
    driver.move_to(top);
    driver.scroll_down(200.0);
    assert!(!driver.shows("Layer root"));
    driver.ctrl(Key::W);
    driver.click("Fox");
    assert_eq!(driver.center_of("Layer root"), top);
}

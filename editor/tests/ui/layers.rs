//! The Layers panel and the Layer menu.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::DAffine2;
use moorea::edit::order;
use moorea::edit::pose::Target;
use moorea_engine::unstable::{Channel, Subject};

use crate::driver::{Driver, MIDDLE};

/// From front to back: bow, lid, box.
fn three_layers() -> Driver {
    let mut driver = Driver::with_box();
    driver.drop_picture("lid");
    driver.drop_picture("bow");
    driver
}

/// Drags a row to `below` points under the middle of another.
fn drag_row(driver: &mut Driver, dragged: &str, onto: &str, below: f32) {
    let [from, to] = [dragged, onto].map(|name| driver.center_of(&format!("Layer {name}")));
    driver.drag(from, to + vec2(0.0, below));
}

fn order_at(driver: &Driver, target: Target) -> Vec<&str> {
    let root = driver.document().root();
    order::at(root, target).into_iter().map(|id| root.layer(id).unwrap().name.as_str()).collect()
}

fn parent<'a>(driver: &'a Driver, name: &str) -> Option<&'a str> {
    let root = driver.document().root();
    Some(&root.layer(root.layer(driver.layer(name))?.parent?)?.name)
}

fn world(driver: &Driver, name: &str) -> DAffine2 {
    driver.editor().scene().unwrap().layer_pose(driver.layer(name)).unwrap().world
}

#[test]
fn a_row_dropped_on_another_hangs_from_it_and_stays_in_place() {
    let mut driver = three_layers();
    driver.click("Layer box");
    driver.enter("Rotation", "30");
    driver.enter("Position X", "100");
    let before = world(&driver, "bow");
    drag_row(&mut driver, "bow", "box", 0.0);
    assert_eq!((parent(&driver, "bow"), driver.steps().last()), (Some("box"), Some(&"Change parent")));
    assert!(world(&driver, "bow").abs_diff_eq(before, 1e-6));
    assert_eq!(order_at(&driver, Target::Setup), ["bow", "lid", "box"]);

    drag_row(&mut driver, "box", "bow", 0.0);
    assert_eq!(parent(&driver, "box"), None, "not from its own child");
    drag_row(&mut driver, "bow", "bow", 100.0);
    assert_eq!(parent(&driver, "bow"), None, "below the list is the top level");
    assert!(world(&driver, "bow").abs_diff_eq(before, 1e-6));
}

#[test]
fn a_row_dropped_between_its_siblings_changes_the_setup_order() {
    let mut driver = three_layers();
    drag_row(&mut driver, "box", "lid", -10.0);
    assert_eq!(order_at(&driver, Target::Setup), ["bow", "box", "lid"]);
}

#[test]
fn esc_cancels_the_drag_of_a_row() {
    let mut driver = three_layers();
    let (before, onto) = (driver.document().clone(), driver.center_of("Layer box"));
    driver.press_at(driver.center_of("Layer bow"));
    driver.move_to(onto);
    driver.move_to(onto + vec2(1.0, 0.0));
    driver.key(Key::Escape);
    driver.release_at(onto);
    assert_eq!(*driver.document(), before);
}

#[test]
fn the_draw_order_is_stacked_at_the_start_and_keyed_later() {
    let mut driver = three_layers();
    driver.click("Order of drawing");
    drag_row(&mut driver, "bow", "box", 5.0);
    assert_eq!(order_at(&driver, Target::Setup), ["lid", "box", "bow"]);
    assert!(driver.editor().action().unwrap().track(Subject::Action, Channel::Order).is_none());

    let start = driver.editor().target();
    driver.key(Key::Period);
    assert!(driver.shows("Dragging keys the order at frame 1"));
    drag_row(&mut driver, "box", "lid", -5.0);
    assert_eq!(order_at(&driver, driver.editor().target()), ["box", "lid", "bow"]);
    assert_eq!(order_at(&driver, start), ["lid", "box", "bow"]);
    driver.ctrl(Key::ArrowDown);
    assert_eq!(order_at(&driver, driver.editor().target()), ["lid", "box", "bow"]);
    assert_eq!(driver.steps()[3..], ["Change draw order", "Key draw order", "Key draw order"]);
}

#[test]
fn f2_renames_in_place_and_esc_keeps_the_name() {
    let mut driver = Driver::with_box();
    for (name, key) in [("boîte", Key::Enter), ("mistake", Key::Escape)] {
        driver.key(Key::F2);
        driver.harness.event(Event::Text(name.to_owned()));
        driver.key(key);
    }
    assert_eq!(driver.editor().selection.layers(), [driver.layer("boîte")]);
    assert_eq!(driver.steps(), ["Import images", "Rename layer"]);
}

#[test]
fn the_context_menu_acts_on_the_row_under_it() {
    let mut driver = three_layers();
    driver.click("Layer lid");
    driver.enter("Opacity", "50");
    driver.click("Layer bow");
    let row = driver.center_of("Layer lid");
    driver.move_to(row);
    driver.button(PointerButton::Secondary, row, true);
    driver.button(PointerButton::Secondary, row, false);
    driver.settle();
    driver.click("Duplicate layers");
    assert_eq!(order_at(&driver, Target::Setup), ["bow", "lid 2", "lid", "box"]);
    assert_eq!(driver.keys("lid 2", Channel::Alpha), [(0.0, 50.0)]);
    assert_eq!(driver.editor().selection.layers(), [driver.layer("lid 2")]);
}

#[test]
fn grouping_and_ungrouping_move_nothing() {
    let mut driver = three_layers();
    driver.click_with(Modifiers::COMMAND, "Layer lid");
    driver.ctrl(Key::G);
    assert_eq!(["bow", "lid", "box"].map(|name| parent(&driver, name)), [Some("group"), Some("group"), None]);
    assert_eq!(world(&driver, "lid").translation, MIDDLE);
    driver.click("Layer lid");
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    assert_eq!((parent(&driver, "lid"), world(&driver, "lid").translation), (None, MIDDLE));
}

#[test]
fn solo_changes_the_view_and_not_the_project() {
    let mut driver = three_layers();
    drag_row(&mut driver, "lid", "box", 0.0);
    let before = driver.document().clone();
    driver.click("Solo Layer lid");
    let scene = driver.editor().posed_scene().unwrap();
    assert_eq!((scene.draw_list().parts().count(), scene.picture_at(MIDDLE)), (1, Some(driver.layer("lid"))));
    assert_eq!(*driver.editor().project().unwrap().document(), before);
    driver.click("End solo");
    assert_eq!(driver.editor().posed_scene().unwrap().draw_list().parts().count(), 3);
}

#[test]
fn a_locked_layer_lets_clicks_through() {
    let mut driver = three_layers();
    driver.click("Lock Layer bow");
    driver.key(Key::Escape);
    driver.click_at(driver.on_screen(MIDDLE));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("lid")]);
    driver.key(Key::Escape);
    driver.click("Layer");
    driver.click("Unlock all layers");
    assert!(driver.document().root().layers.iter().all(|layer| !layer.locked));
}

#[test]
fn a_search_looks_inside_folded_layers() {
    let mut driver = three_layers();
    drag_row(&mut driver, "lid", "box", 0.0);
    driver.click("Layer bow");
    driver.click("Fold Layer box");
    assert!(!driver.shows("Layer lid"));
    driver.ctrl(Key::F);
    driver.harness.event(Event::Text("LI".to_owned()));
    driver.settle();
    assert_eq!(["Layer lid", "Layer box", "Layer bow"].map(|row| driver.shows(row)), [true, true, false]);
    driver.key(Key::Escape);
    assert!(driver.shows("Layer bow"));
}

#[test]
fn the_context_menu_scrolls_to_its_end_in_the_smallest_window() {
    let (mut driver, size) = (three_layers(), vec2(900.0, 560.0));
    driver.harness.set_size(size);
    driver.settle();
    let row = driver.center_of("Layer bow");
    driver.move_to(row);
    [true, false].into_iter().for_each(|pressed| driver.button(PointerButton::Secondary, row, pressed));
    driver.settle();
    driver.harness.get_by_label("Send to back").scroll_to_me();
    driver.settle();
    assert!(driver.center_of("Send to back").y < size.y);
    driver.click("Send to back");
    assert_eq!(order_at(&driver, Target::Setup), ["lid", "box", "bow"]);
}

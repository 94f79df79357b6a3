//! Cutting, copying and pasting layers, and what Ctrl+C takes.

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton};
use moorea::state::Notice;
use moorea_engine::unstable::Channel;

use crate::driver::Driver;
use crate::symbols::drawn;
use crate::timeline::{KEYS, with_keys};

impl Driver {
    /// Sends a cut or a copy, and returns what reaches the system's clipboard.
    pub fn clipboard_after(&mut self, event: Event) -> String {
        self.harness.event(event);
        self.harness.step();
        let commands = self.harness.output().platform_output.commands.clone();
        self.settle();
        commands
            .into_iter()
            .find_map(|it| if let OutputCommand::CopyText(text) = it { Some(text) } else { None })
            .unwrap()
    }

    /// Presses Alt+C.
    pub fn copy_keys_of_layers(&mut self) -> String {
        let modifiers = Modifiers::ALT;
        self.clipboard_after(Event::Key { key: Key::C, physical_key: None, pressed: true, repeat: false, modifiers })
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }

    fn said(&self) -> &str {
        let Some(Notice::Done(text)) = &self.editor().notice else { panic!("{:?}", self.editor().notice) };
        text
    }
}

#[test]
fn copy_takes_selected_keys_or_else_layers_and_says_which() {
    let mut driver = with_keys();
    driver.click("Edit");
    assert!(driver.shows("Copy layers") && driver.shows("Cut layers"));
    driver.key(Key::Escape);
    let text = driver.clipboard_after(Event::Copy);
    assert_eq!(driver.said(), "Copied 1 layer");
    driver.paste(&text);
    assert_eq!((driver.steps().last(), driver.said()), (Some(&"Paste layers"), "Pasted 1 layer"));
    assert_eq!(driver.editor().selection.layers(), [driver.layer("box 2")]);
    assert_eq!((driver.keys("box 2", Channel::Rotation), driver.document().textures.len()), (KEYS.to_vec(), 1));

    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    driver.click("Edit");
    assert!(driver.shows("Cut keys") && !driver.shows("Cut layers"));
    driver.key(Key::Escape);
    driver.clipboard_after(Event::Cut);
    assert_eq!(driver.said(), "Cut 6 keys");
    assert!(driver.editor().selection.is_empty(), "a second Ctrl+X would cut the layers");
    assert_eq!(driver.document().root().layers.len(), 2);
}

#[test]
fn a_layers_menu_cuts_the_layer_even_while_keys_are_selected() {
    let mut driver = with_keys();
    driver.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    let row = driver.center_of("Layer box");
    driver.move_to(row);
    [true, false].into_iter().for_each(|pressed| driver.button(PointerButton::Secondary, row, pressed));
    driver.settle();
    driver.click("Cut layers");
    assert_eq!((driver.steps().last(), driver.document().root().layers.len()), (Some(&"Cut layers"), 0));
}

#[test]
fn a_layer_reaches_another_window_with_its_picture_and_keys_even_in_setup() {
    let mut source = with_keys();
    let text = source.clipboard_after(Event::Copy);
    let mut driver = Driver::new();
    driver.click("New project");
    driver.click("Setup");
    driver.paste(&text);
    assert_eq!(drawn(driver.reopened().document(), &[], 0, 5), drawn(source.document(), &[], 0, 5));
    driver.paste("some words");
    assert_eq!(driver.refusal(), "The clipboard holds neither layers nor keys");
}

#[test]
fn a_layer_is_cut_from_the_scene_and_pasted_into_a_symbol_but_its_instance_is_not() {
    let mut driver = Driver::with_box();
    driver.key(Key::F8);
    let instance = driver.clipboard_after(Event::Copy);
    driver.drop_picture("lid");
    let before = drawn(driver.document(), &[], 0, 0);
    let lid = driver.clipboard_after(Event::Cut);
    driver.click("Layer box");
    driver.ctrl(Key::F8);
    driver.paste(&instance);
    assert!(driver.refusal().starts_with("A symbol cannot contain itself"));
    driver.paste(&lid);
    let whole = driver.editor().whole_document();
    assert_eq!((whole.root().layers.len(), drawn(whole, &[], 0, 0)), (1, before));
}

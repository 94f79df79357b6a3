//! Drives the real interface with egui_kittest, and asserts on the document.
#![cfg(feature = "window")]
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod actions;
mod arranging;
mod bones;
mod buttons;
mod character;
mod clipboard;
mod curves;
mod dope_sheet;
mod driver;
mod exporting;
mod files;
mod hit_areas;
mod illustrations;
mod keying;
mod layers;
mod library;
mod live_text;
mod look;
mod masks;
mod meshes;
mod pacing;
mod panels;
mod photoshop;
mod physics;
mod posing;
#[path = "../support/psd.rs"]
mod psd;
mod recovery;
mod relinking;
mod samples;
mod saving;
mod scenes;
mod sequences;
mod shapes;
mod shell;
mod shipping;
mod size;
mod skins;
mod symbols;
mod timeline;
mod tutorial;
mod viewport;
mod waiting;

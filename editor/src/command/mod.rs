//! Commands: declared in `table`, carried out in `run`, and offered through `controls` and `keyboard`.
//!
//! A new command takes a line in the table, a place in `app/menus.rs`, and an arm where it belongs: in
//! [`Command::run`] if it needs only the editor, in `Panels::run` if it changes a panel, or in `App::run_on_project`
//! if it opens a dialog.

mod campaign;
mod controls;
mod images;
mod keyboard;
mod layers;
mod masks;
mod meshes;
mod physics;
mod posing;
mod rigging;
mod run;
mod skins;
mod symbols;
mod table;
mod timeline;
mod tools;

pub use keyboard::{in_local_keys, take_shortcuts};
pub use meshes::MeshWork;
pub use table::Command;

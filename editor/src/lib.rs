//! The editor's window. This library exists for the `moorea` binary and its tests; it is not a public API.
//!
//! | Module | Job |
//! |---|---|
//! | `edit` | plain functions that change a document |
//! | `state` | the open project, its history, the selection and the playhead; needs no window |
//! | `backup` | autosaves and earlier versions, in the data folder |
//! | `command` | the table behind menus, shortcuts and buttons |
//! | `theme`, `widgets` | the look |
//! | `panels`, `dialogs` | what is on the screen |
//! | `app` | the frame loop, and opening, saving and closing |
#![cfg(feature = "window")]
#![doc(hidden)]

pub mod app;
mod backup;
pub mod command;
pub mod dialogs;
pub mod edit;
mod launch;
pub mod panels;
mod preferences;
pub mod state;
mod task;
pub mod theme;
mod widgets;
mod wording;

pub use launch::run;

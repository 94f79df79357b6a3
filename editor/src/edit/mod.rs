//! Edits: plain functions that change a [`Document`](moorea_engine::unstable::Document) and know nothing of the
//! window or of undo. An id that names nothing changes nothing.

pub mod actions;
pub mod arrange;
pub mod art;
pub mod buttons;
pub mod clipboard;
pub mod cycle;
pub mod eases;
pub mod events;
mod graft;
pub mod hit_areas;
pub mod images;
mod key_set;
pub mod keys;
pub mod layers;
pub mod library;
pub mod live_text;
pub mod masks;
pub mod mesh;
mod new_ids;
pub mod order;
pub mod photoshop;
pub mod physics;
pub mod pose;
mod posed;
mod progress;
pub mod relink;
pub mod reparent;
pub mod rig;
pub mod sequence;
pub mod simplify;
pub mod skins;
pub mod stage;
pub mod symbols;
pub mod timing;
pub mod tree;

pub use progress::Progress;

#[cfg(test)]
pub(crate) mod fixture;

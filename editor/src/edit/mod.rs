//! Edits: plain functions that change a [`Document`](moorea_engine::unstable::Document) and know nothing of the
//! window or of undo. An id that names nothing changes nothing.

pub mod actions;
pub mod arrange;
pub mod clipboard;
pub mod eases;
pub mod events;
pub mod images;
pub mod keys;
pub mod layers;
pub mod order_keys;
pub mod pose;
pub mod simplify;
pub mod timing;

#[cfg(test)]
pub(crate) mod fixture;

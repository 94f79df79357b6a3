//! Edits: plain functions that change a [`Document`](moorea_engine::unstable::Document) and know nothing of the
//! window or of undo. An id that names nothing changes nothing.

pub mod actions;
pub mod arrange;
pub mod clipboard;
pub mod eases;
pub mod events;
pub mod images;
pub mod keys;
pub mod order_keys;
pub mod simplify;
pub mod timing;
pub mod layers;
pub mod pose;

#[cfg(test)]
pub(crate) mod fixture;

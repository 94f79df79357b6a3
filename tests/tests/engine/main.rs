//! The engine, through files and its public API: both Tahiti forms, posing, the player and the renderers.
#![allow(clippy::unwrap_used)]

mod art;
mod buttons;
mod classic;
mod errors;
mod formats;
mod masks;
mod mutation;
mod ordinary;
mod player;
mod posing;
mod renderers;
mod reuse;
mod samples;
mod saving;
mod schema;
mod sequences;
mod springs;
mod support;
mod version2;

//! Exports, played in a real browser and held to the engine's poses and pictures.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod api;
mod bake;
mod banner;
mod buttons;
mod campaign;
mod css;
mod css_campaign;
mod dragonbones;
mod engines;
mod fixture;
mod flash;
mod flat;
mod harness;
mod live_text;
mod masks;
mod modules;
mod packages;
mod pictures;
mod poses;
mod rigs;
mod scenes;
mod sequence;
mod shop;
mod single_file;
mod tahiti;

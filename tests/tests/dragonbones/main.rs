//! DragonBones rigs open as projects that move as the DragonBones runtime plays them.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod corpus;
mod faults;
mod files;
mod keys;
mod oddities;
mod oracle;
mod random;
mod rigs;

//! The `moorea` binary.

fn main() {}

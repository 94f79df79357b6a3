//! Tahiti, classic and version 2.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| moorea_fuzz::exercise("project.json", bytes, &[]));

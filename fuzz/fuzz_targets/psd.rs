//! A Photoshop file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| moorea_fuzz::exercise("art.psd", bytes, &[]));

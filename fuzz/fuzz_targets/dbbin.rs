//! A binary DragonBones skeleton.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| moorea_fuzz::exercise("rig_ske.dbbin", bytes, &[]));

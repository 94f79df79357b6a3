//! A DragonBones skeleton in JSON and, after a zero byte, its atlas.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |byte| *byte == 0);
    let (skeleton, atlas) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    moorea_fuzz::exercise("rig_ske.json", skeleton, &[("rig_tex.json", atlas)]);
});

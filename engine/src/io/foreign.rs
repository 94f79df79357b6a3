//! Names the files that people take for ones that Moorea opens, with what to do instead.

use super::{Json, extension};

const LOTTIE: &str =
    "it is a Lottie animation, which Moorea does not read; export its artwork as SVG or PNG and import that";
const SPINE: &str =
    "it is a Spine skeleton, which Moorea does not read; convert it to DragonBones, or import its images";
const FLASH: &str =
    "it is a Flash or Animate file, which Moorea does not read; export it as Tahiti or DragonBones JSON";
const PICTURE: &str = "it is a picture; open the Tahiti or DragonBones file that goes with it";

/// Why a file does not open, if its name or its first bytes tell.
pub fn foreign_file(name: &str, bytes: &[u8]) -> Option<&'static str> {
    Some(match (extension(name).as_str(), bytes) {
        ("lottie" | "tgs", _) => LOTTIE,
        ("spine" | "skel", _) => SPINE,
        ("atlas", _) => "it is a Spine atlas, which Moorea does not read; import the picture beside it",
        ("fla" | "xfl", _) | (_, [b'F' | b'C' | b'Z', b'W', b'S', ..]) => FLASH,
        (_, [b'R', b'I', b'V', b'E', ..]) => "it is a Rive file, which Moorea does not read",
        (_, [b'R', b'a', b'r', b'!', ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [0x1f, 0x8b, ..]) => {
            "it is an archive other than a zip; unpack it first"
        }
        ("svg", _) => PICTURE,
        _ if image::guess_format(bytes).is_ok() => PICTURE,
        _ => return None,
    })
}

/// Why JSON does not open, if it is another tool's.
pub fn foreign_json(json: Json) -> Option<&'static str> {
    let has = |keys: &[&str]| keys.iter().all(|key| json.get(key).is_some());
    if has(&["layers", "fr"]) && (has(&["op"]) || has(&["v"])) {
        Some(LOTTIE)
    } else if has(&["armature"]) || has(&["layers"]) {
        None
    } else if has(&["bones"]) && (has(&["skeleton"]) || has(&["slots"]) || has(&["animations"])) {
        Some(SPINE)
    } else if has(&["frames", "meta"]) {
        Some("it is a sprite sheet's list of frames, which Moorea does not read; import the picture beside it")
    } else {
        None
    }
}

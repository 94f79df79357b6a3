//! How large a project may be. Each is far above real use, and keeps a damaged file from exhausting the machine.
//! `docs/limits.md` lists them for users.

/// Bytes in one file, and in all that a zip archive unpacks to.
pub const FILE_BYTES: u64 = 256 << 20;
/// Bytes in a JSON or SVG file.
pub const TEXT_BYTES: usize = 64 << 20;
/// Values in a JSON file. A list or an object counts as four, which is about what it takes in memory.
pub const JSON_VALUES: usize = 6_000_000;
/// Lists and objects inside one another, or the elements of an SVG.
pub const NESTING: usize = 100;
/// Entries in a zip archive.
pub const ZIP_ENTRIES: usize = 20_000;
/// Pixels along one side of a stage, picture or texture.
pub const SIDE: u32 = 16_384;
/// Pixels in a stage, picture or texture.
pub const AREA: u32 = 8192 * 8192;
/// Pixels in all of a project's pictures, and again in all of its textures.
pub const PIXELS: u64 = 4 * AREA as u64;
/// Bytes in all of a project's picture files.
pub const PICTURE_BYTES: u64 = 2 * FILE_BYTES;
/// Elements in an SVG, counting each use of one.
pub const SVG_ELEMENTS: usize = 100_000;
/// Layers, counting those of every placed symbol.
pub const LAYERS: usize = 100_000;
/// Displays and constraints, counting those of every placed symbol.
pub const DISPLAYS: usize = 1_000_000;
/// Vertices, triangles and weights, counting those of every placed symbol.
pub const MESH_ITEMS: usize = 10_000_000;
/// Parents above a layer.
pub const PARENT_DEPTH: usize = 1000;
/// Symbols inside symbols.
pub const SYMBOL_DEPTH: usize = 16;
/// Masks over one layer, counting the masks' own and those of the layers that place it.
pub const MASKS: usize = 8;
/// Actions in a symbol, constraints in a symbol, or skins in a project.
pub const NAMED_THINGS: usize = 5000;
/// Layers times actions and draw-order keys, each of which has a place for every layer.
pub const LAYER_PLACES: usize = 20_000_000;
/// Frames in an action, or in a classic timeline.
pub const FRAMES: u32 = 100_000;
/// Keyframes of a classic file, once every layer is cut at every label.
pub const CLASSIC_KEYFRAMES: usize = 400_000;
/// Numbers that the keys and meshes of a DragonBones file stand for.
pub const EXPANDED_NUMBERS: usize = 20_000_000;
/// Vertices in a mesh.
pub const VERTICES: usize = 65_535;
/// Characters in a text.
pub const CHARACTERS: usize = 2000;
/// The size of any number in a file.
pub const NUMBER: f64 = 1e9;

/// Says why `what` is too large, if it is.
pub fn check_area(what: &str, width: f64, height: f64) -> Result<(), String> {
    if width.max(height) > f64::from(SIDE) || width * height > f64::from(AREA) {
        return Err(format!("{what} is {width} × {height} pixels; the limit is {SIDE} a side and {AREA} in all"));
    }
    Ok(())
}

/// Says why `what`, a plural, hold too many pixels together, if they do.
pub fn check_pixels(what: &str, pixels: f64) -> Result<(), String> {
    if pixels > PIXELS as f64 {
        return Err(format!("{what} hold more than the limit of {PIXELS} pixels in all; use fewer or smaller ones"));
    }
    Ok(())
}

/// Says that there are too many of `things`, if there are.
pub fn check_count(things: &str, count: usize, limit: usize) -> Result<(), String> {
    if count > limit { Err(format!("there are {count} {things}; the limit is {limit}")) } else { Ok(()) }
}

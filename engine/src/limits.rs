//! How large a project may be. Each is far above real use, and keeps a damaged file from exhausting the machine.

/// Bytes in one file.
pub const FILE_BYTES: u64 = 256 << 20;
/// Pixels along one side of a stage, picture or texture.
pub const SIDE: u32 = 16_384;
/// Pixels in a stage, picture or texture.
pub const AREA: u32 = 8192 * 8192;
/// Layers, counting those of every placed symbol.
pub const LAYERS: usize = 100_000;
/// Symbols inside symbols.
pub const SYMBOL_DEPTH: usize = 16;
/// Frames in an action, or in a classic timeline.
pub const FRAMES: u32 = 100_000;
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
